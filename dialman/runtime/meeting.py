"""A live dialogue between two seats: its turns, its log, and when its deal binds."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from dialman.core.chance import LARGEST_SEED
from dialman.core.dialogue import Dialogue, Package
from dialman.core.domain import Scenario
from dialman.core.play import Match
from dialman.core.records import Records
from dialman.corpus.format import Confirm, End, Hint, Line, Practice, Start, Transcript, Turn, Undo
from dialman.errors import InputError
from dialman.runtime.draft import TurnDraft
from dialman.runtime.log import LogWriter
from dialman.runtime.reading import yes_or_no
from dialman.runtime.replay import positions
from dialman.runtime.seats import Player, begin, match_of

if TYPE_CHECKING:
    from dialman.runtime.model.interpreter import Interpreter

MOST_MOVES_IN_A_TURN = 64  # a player that never lets go has its turn released for it

Made = tuple[Turn, Dialogue]
"""A turn, and the dialogue after it."""


class Plan(NamedTuple):
    """How a dialogue begins."""

    seed: int
    first: str | None = None
    priorities: Mapping[str, Sequence[str]] = {}
    practice: bool = False
    today: str | None = None  # with no date, each dialogue reads the clock

    @classmethod
    def of(cls, start: Start) -> "Plan":
        return cls(start.seed or 0, start.first, start.priorities, start.practice, start.given_date)


class Past(NamedTuple):
    """The part of a logged dialogue that a meeting goes on from."""

    transcript: Transcript
    in_place: bool  # the meeting's log holds it already


class Meeting:
    """`turns` is the transcript and `dialogue` the state after it; read them, and change neither.

    Programs answer a person's turn at once. Whatever raises `InputError` has changed nothing, here or in the log.
    """

    start: Start
    players: tuple[Player, Player]
    turns: list[Turn]
    undos: tuple[str, ...]  # as in a `Transcript`
    _end: End | None
    confirmed: set[str]  # the roles that have said yes to the deal, which is no turn
    _plan: Plan
    _withdrawn: tuple[tuple[int, Turn], ...]

    def __init__(
        self,
        scenario: Scenario,
        players: tuple[Player, Player],
        plan: Plan,
        *,
        log: LogWriter | None = None,
        past: Past | None = None,
        records: Records | None = None,
        interpreter: "Interpreter | None" = None,
        apart: bool = False,
    ) -> None:
        """Two people who sit `apart`, each at a keyboard, both confirm every deal."""
        self.scenario, self.records, self.interpreter = scenario, records, interpreter
        self._lineup, self._log, self._matches = players, log, dict[str, Match]()
        self.both_confirm = apart and all(player.is_person for player in players)
        self._begin(plan, past)

    @property
    def dialogue(self) -> Dialogue:
        return self._states[-1]

    @property
    def done(self) -> bool:
        """Whether the dialogue is over, and any deal is bound."""
        return self._end is not None

    @property
    def pending_deal(self) -> Package | None:
        """The deal that waits for a plain yes or no."""
        return self.dialogue.deal() if self.dialogue.over and not self.done else None

    @property
    def transcript(self) -> Transcript:
        return Transcript(self.start, self.turns[:], self._end, withdrawn=self._withdrawn)

    @property
    def log_path(self) -> Path | None:
        """Where the log is, once there is one."""
        return self._log.path if self._log else None

    def last_turn_of(self, roles: Sequence[str]) -> int:
        """Its place in `turns`, or -1."""
        places = reversed(range(len(self.turns)))
        return next((place for place in places if self.turns[place].role in roles), -1)

    def add(self, turn: Turn, after: Dialogue) -> None:
        """A person's turn, with whatever answers it."""
        try:
            self._extend([(turn, after), *_answers(self.players, after, self._plan.seed)])
        except InputError:
            if self.records:
                self.records.take_back(after)
            raise

    def step(self) -> None:
        """Have the speaker, who is a program, make one turn."""
        self._extend([_turn_of(self.players, self.dialogue, self._plan.seed)])

    def confirm(self, role: str) -> None:
        """Say yes to the pending deal."""
        confirmed = self.confirmed | {role}
        end = None if self.both_confirm and len(confirmed) < 2 else End(self.pending_deal)
        self._write([end or Confirm(role)])
        self._end, self.confirmed = end, confirmed

    def stop(self) -> None:
        """Call time on a dialogue that is not over."""
        self._write([end := End(None, stopped=True)])
        self._end, self._states[-1] = end, self.dialogue.stopped()

    def take_back(self, keep: int) -> None:
        """All but the first `keep` turns, and any yes to a deal."""
        if self.records:
            self.records.take_back(self.dialogue)
        try:
            self._write([Undo(keep)])
        except InputError:
            if self.records:
                self.records.keep(self.dialogue)
            raise
        if self.confirmed and not self.done:
            self._withdrawn += tuple(enumerate(self.turns[keep : keep + 1], keep))
        self.undos += tuple(turn.role for turn in self.turns[keep : keep + 1])
        del self.turns[keep:], self._states[keep + 1 :]
        self._end, self.confirmed = None, set()

    def record_hint(self, role: str) -> None:
        if self._log:
            self._log.amend(Hint(role))

    def set_practice(self, on: bool) -> None:
        """Hide the partner's mind until the end, or show it, in this dialogue and those that follow."""
        if self._log:
            self._log.amend(Practice(on))
        self.start = msgspec.structs.replace(self.start, practice=on)
        self._plan = self._plan._replace(practice=on)

    def new(self, seed: int | None = None) -> None:
        """Start another dialogue in the same log, by default with the next seed."""
        self._begin(self._plan._replace(seed=(self._plan.seed + 1) & LARGEST_SEED if seed is None else seed))

    def close(self) -> None:
        if self._log:
            self._log.close()

    def _begin(self, plan: Plan, past: Past | None = None) -> None:
        players = (self._lineup[0].drawn(plan.seed), self._lineup[1].drawn(plan.seed))
        start = self._start(plan, players, past.transcript.start.today if past else plan.today)
        if (key := repr(start.seats)) not in self._matches:
            self._matches[key] = match_of(self.scenario, start, simulating=True)
        earlier = past.transcript if past else Transcript(start)
        states = positions(begin(self.scenario, start, self._matches[key]), earlier)
        answers = _answers(players, states[-1], plan.seed)
        turns = [*earlier.turns, *self._worded(start, earlier.turns, states[-1], answers)]
        states += [after for _, after in answers]
        end = None if earlier.end else self._ending(players, turns, states[-2:])
        lines: list[Line] = [*turns[len(earlier.turns) :]] if past and past.in_place else [start, *turns]
        self._write([*lines, end] if end else lines, worth_keeping=bool(end))
        self.start, self.players, self.turns, self._states = start, players, turns, states
        self._end, self._plan = earlier.end or end, plan
        self.confirmed, self.undos, self._withdrawn = set(earlier.confirmed), earlier.undos, earlier.withdrawn

    def _start(self, plan: Plan, players: tuple[Player, Player], today: str | None) -> Start:
        now = time.strftime("%Y-%m-%dT%H:%M:%S%z")
        return Start(
            f"{now[:19]}-{plan.seed}",
            seats={role: player.seat for role, player in zip(self.scenario.roles, players, strict=True)},
            seed=plan.seed,
            first=plan.first,
            priorities={role: list(order) for role, order in plan.priorities.items()},
            started=now,
            practice=plan.practice,
            today=self.scenario.today() if today is None else today,
            records=self.records.key if self.records else "",
        )

    def _extend(self, made: list[Made]) -> None:
        turns = self._worded(self.start, self.turns, self.dialogue, made)
        states = [after for _, after in made]
        end = self._ending(self.players, self.turns + turns, [self.dialogue, *states][-2:])
        self._write([*turns, end] if end else turns)
        self.turns += turns
        self._states += states
        self._end = end

    def _worded(self, start: Start, past: Sequence[Turn], dialogue: Dialogue, made: list[Made]) -> list[Turn]:
        if self.interpreter:
            return self.interpreter.word(start, past, dialogue, made)
        return [turn for turn, _ in made]

    def _write(self, lines: Sequence[Line], *, worth_keeping: bool = True) -> None:
        if self._log:
            self._log.write(lines, worth_keeping=worth_keeping)

    def _ending(self, players: Sequence[Player], turns: list[Turn], states: list[Dialogue]) -> End | None:
        """Where the dialogue is over, with no deal left to confirm. `states` flank the last turn."""
        binds = states[-1].over and self._binds_at_once(players, turns, states[0], states[-1])
        return End(states[-1].deal()) if binds else None

    def _binds_at_once(
        self, players: Sequence[Player], turns: list[Turn], before: Dialogue, after: Dialogue
    ) -> bool:
        people = [role for role, player in zip(self.scenario.roles, players, strict=True) if player.is_person]
        if after.deal() is None or not people or after.CONFIRMS_ITSELF:
            return True
        if self.both_confirm:
            return False
        closing = turns[-1]
        if closing.role in people and closing.english:
            return before.read_back() == after.deal() and yes_or_no(after, closing.said) is True
        for role in people:
            for turn in reversed(turns):
                if turn.role == role and any(act.split()[0] in after.COMMITTING for act in turn.acts):
                    if turn.english:
                        return False
                    break
        return not after.assembled()


def _answers(players: tuple[Player, Player], dialogue: Dialogue, seed: int) -> list[Made]:
    """The turns until a person is next to speak. A deadline can give one side two in a row."""
    answers = []
    seated = any(player.is_person for player in players)
    while seated and not dialogue.over and not players[dialogue.speaker].is_person:
        turn, dialogue = _turn_of(players, dialogue, seed)
        answers.append((turn, dialogue))
    return answers


def _turn_of(players: tuple[Player, Player], dialogue: Dialogue, seed: int) -> Made:
    draft = TurnDraft(dialogue)
    for _ in range(MOST_MOVES_IN_A_TURN):
        players[draft.side].speak(draft, seed)
        if not draft.is_open:
            break
    return draft.finish(), draft.dialogue
