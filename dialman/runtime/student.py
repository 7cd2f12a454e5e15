"""A student's session in a class: one fixed seat at a meeting, under the teacher's rules."""

from collections.abc import Callable
from typing import NoReturn, Protocol

import msgspec

from dialman.acts import Act
from dialman.core.dialogue import Dialogue
from dialman.corpus.format import Turn
from dialman.errors import IllegalActError
from dialman.language.reading import Doubt, DoubtError
from dialman.runtime.meeting import Meeting
from dialman.runtime.plain_words import paraphrased
from dialman.runtime.reading import Reader, yes_or_no
from dialman.runtime.reply import Reply
from dialman.runtime.session import Session
from dialman.runtime.viewer import Viewer

NO_HINTS = "Your teacher has not allowed hints."


class Rules(Protocol):
    """What the teacher allows just now."""

    paused: bool  # nobody may speak, though a deal may still be confirmed
    hints: bool
    released: bool  # a finished dialogue has no secrets, and its review is open


class StudentSession(Session):
    """It outlasts the student's connections. `announce` tells everyone who looks that the meeting has changed."""

    def __init__(self, meeting: Meeting, side: int, rules: Rules, announce: Callable[[], object]) -> None:
        self.rules, self._announce = rules, announce
        self.partner: StudentSession | None = None
        self.on_change: Callable[[], object] | None = None  # set while a screen shows it
        self.draft = ""  # what was typed and not yet said when the last connection ended
        self.taken_back: list[Turn] = []  # by a no to the read-back, until the next turn
        self._vouched = False  # an offer of theirs was read back before it was sent
        super().__init__(meeting, side)

    @property
    def at_keyboard(self) -> list[str]:
        return [self.scenario.roles[self._side]]

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.start.seats, self.role, practice=True, revealed=self.done and self.rules.released)

    @property
    def connected(self) -> bool:
        return self.on_change is not None

    @property
    def waiting(self) -> str:
        if self.done or self.pending_deal:
            return ""
        if self.meeting.pending_deal:
            return f"Waiting for {self.name(1 - self.side)} to confirm the deal."
        if self.rules.paused:
            return "Wait for your teacher to start the talks."
        return "" if self.dialogue.speaker == self.side else f"It is {self.name(1 - self.side)}'s turn."

    def name(self, side: int) -> str:
        seat = self.players[side].seat
        return seat.name if seat.kind == "human" else "dialman"

    def seen(self, turn: Turn) -> Turn:
        """The reading of a partner's reason names their best option, so only their terms are spelt out."""
        if turn.english and turn.role != self.role and not self.viewer.revealed:
            public = self.dialogue.COMMITTING | self.dialogue.LEAVING
            return msgspec.structs.replace(turn, acts=[act for act in turn.acts if act.split()[0] in public])
        return msgspec.structs.replace(turn, decisions=()) if turn.decisions else turn

    def say(self, line: str) -> Reply:
        if self.done:
            raise IllegalActError("The dialogue is over.")
        before = self.turns[:]
        reply = super().say(line)
        if self._asks_first and (made := self.turns[len(before) :]):
            self._vouched = self._vouched or self._has_offer(made[0])
            if self._vouched and self.pending_deal and made[-1].role != self.role:
                reply = super().say("yes")
        for session in filter(None, (self, self.partner)):
            session.taken_back = before[len(self.turns) :]
        self._announce()
        return reply

    def record_hint(self) -> None:
        if not self.rules.hints:
            raise IllegalActError(NO_HINTS)
        super().record_hint()

    def undo(self) -> NoReturn:
        raise IllegalActError("In a class, what is said cannot be taken back.")

    def new(self, seed: int | None = None) -> NoReturn:
        raise IllegalActError("In a class, there is one dialogue for each student.")

    def close(self) -> None:
        """The meeting stays open for the next connection."""

    @property
    def _asks_first(self) -> bool:
        """A no to the read-back takes an offer back. Against the policy, that would find its limit by trial."""
        return not self.partner and self.role in self.meeting.undos

    def _has_offer(self, turn: Turn) -> bool:
        return any(
            act.kind in self.dialogue.COMMITTING and act.arguments for act in map(Act.parse, turn.acts)
        )

    def _read(self, line: str, reader: Reader) -> tuple[Turn, Dialogue, str | None]:
        turn, after, unread = super()._read(line, reader)
        asked = self._doubt and yes_or_no(self.dialogue, line)
        if self._asks_first and turn.english and self._has_offer(turn) and not asked:
            terms = paraphrased(self.scenario, turn.acts)
            question = f"Do you mean to {terms}? If that is accepted, it binds. Answer yes or no."
            raise DoubtError(Doubt(question, line, [Act.parse(act) for act in turn.acts]))
        return turn, after, unread
