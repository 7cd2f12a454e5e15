"""A place in a logged dialogue, which replay moves forward and back."""

from bisect import bisect_left

import msgspec

from dialman.core.dialogue import Dialogue
from dialman.corpus.format import Transcript, Turn
from dialman.errors import InputError
from dialman.policy.table import Policy
from dialman.runtime.replay import Difference, Log, Step


class Tape:
    def __init__(self, log: Log, number: int, policy: Policy | None = None) -> None:
        self.log, self.number, self.policy = log, number, policy
        self.viewer = log.viewer(number)
        self._turns = list(map(self.viewer.turn, self.transcript.turns))
        found = {each.step: each for each in log.differences(number, policy)} if policy else {}
        self.steps: list[Step] = []
        self.differences: dict[int, Difference] = {}  # by position in `steps`
        for place, step in enumerate(log.steps(number, policy)):
            if step.decision and not self.viewer.sees_mind(step.role):
                step = step._replace(decision=None)
            if place in found:
                self.differences[len(self.steps)] = found[place]
            if step.implicit and not (step.decision or place in found):
                # Nobody chose this end of a turn, so there is nothing to stop for.
                self.steps[-1] = self.steps[-1]._replace(after=step.after)
            else:
                self.steps.append(step)
        self.position = 0

    @classmethod
    def latest(cls, log: Log, policy: Policy | None = None) -> "Tape":
        """The last dialogue in which something was said."""
        for number in reversed(range(len(log.dialogues))):
            if log.dialogues[number].turns:
                return cls(log, number, policy)
        raise InputError(f"Nothing was said in {log.path}. Choose another log.")

    @property
    def transcript(self) -> Transcript:
        return self.log.dialogues[self.number]

    @property
    def step(self) -> Step:
        return self.steps[self.position]

    @property
    def dialogue(self) -> Dialogue | None:
        return self.step.after

    @property
    def at_end(self) -> bool:
        return self.position == len(self.steps) - 1

    def go(self, position: int) -> None:
        self.position = max(min(position, len(self.steps) - 1), 0)

    def go_to_turn(self, turn: int) -> None:
        """To the turn's last act."""
        self.go(self._start_of(turn + 1) - 1)

    def turns(self) -> list[Turn]:
        """What has been said so far. The last turn may be cut short."""
        place = self.step.turn
        whole, made = self._turns[place], self.position - self._start_of(place) + 1
        text = whole.text[:made] if isinstance(whole.text, list) else whole.text
        cut = msgspec.structs.replace(whole, acts=whole.acts[:made], text=text)
        return [*self._turns[:place], cut]

    def neighbour(self, direction: int) -> int | None:
        """The next or the previous dialogue in which something was said."""
        numbers = range(self.number + direction, len(self.log.dialogues) if direction > 0 else -1, direction)
        return next((number for number in numbers if self.log.dialogues[number].turns), None)

    def _start_of(self, turn: int) -> int:
        return bisect_left(self.steps, turn, key=lambda step: step.turn)
