"""A class under way: who is where, and what the teacher can do about it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from dialman.classroom.roster import Student
from dialman.core.domain import Scenario
from dialman.corpus.format import Transcript
from dialman.runtime.meeting import Meeting
from dialman.runtime.partners import Report
from dialman.runtime.student import StudentSession
from dialman.serve.meetings import Meetings
from dialman.serve.register import Register, Table
from dialman.serve.seating import Seats, paired
from dialman.text import listed

Rule = Literal["paused", "hints", "released"]
Stage = Literal["not joined", "waiting for a partner", "negotiating", "confirming", "agreed", "no deal"]


class Standing(NamedTuple):
    """Where one student has got to."""

    name: str
    role: str
    partner: str | None  # or else the policy
    stage: Stage
    connected: bool = False
    to_speak: bool = False
    turns: int = 0  # their own
    deserted: bool = False  # their partner spoke, and has gone
    undos: int = 0

    @property
    def has_finished(self) -> bool:
        return self.stage in ("agreed", "no deal")


class Room:
    """`tell` gets a line for the teacher whenever a dialogue ends.

    Nobody ever changes role, since they have read its points.
    """

    def __init__(
        self,
        folder: Path,
        scenario: Scenario,
        register: Register,
        tell: Callable[[str], object],
        progress: Report | None = None,
    ) -> None:
        self.folder, self.scenario, self.register, self.tell = folder, scenario, register, tell
        self._meetings = Meetings(folder / "logs", scenario, register.character, progress)
        self._sessions: dict[str, StudentSession] = {}

        self._ended: set[int] = set()
        for table in register.tables:
            if meeting := self._meetings.logged(table):
                self._open(table, meeting)

    def join(self, name: str) -> StudentSession:
        if name not in self._sessions:
            self._open(table := self._table_of(name), self._meetings.new(table))

        return self._sessions[name]

    def refresh(self, name: str) -> None:
        """Show a student's coming or going at their table."""
        self._changed(self._table_of(name))

    def standings(self) -> list[Standing]:
        return [self._standing(table, role) for table in self.register.tables for role in table.seats]

    def session(self, name: str) -> StudentSession | None:
        return self._sessions.get(name)

    def set_rule(self, rule: Rule, on: bool) -> None:
        setattr(self.register, rule, on)
        self.register.save(self.folder)
        for table in self.register.tables:
            self._changed(table)

    def call_time(self) -> None:
        """End every dialogue that a student has spoken in. A deal that has been read back may still be confirmed."""
        for session in self._sessions.values():
            if not session.dialogue.over and session.meeting.last_turn_of([session.role]) >= 0:
                session.meeting.stop()
        self.set_rule("paused", True)

    def reseat(self, waiting: Sequence[Standing]) -> None:
        """Pair those whose partners have not come with each other, or give them the policy."""
        students = [Student(each.name, each.role) for each in waiting]
        self.register.seat(paired(students, self.scenario.roles, self.scenario.roles[1]))
        self._give_up(waiting)
        for each in waiting:
            self._tell_of_partner(each.name)

    def stand_in(self, deserted: Standing) -> None:
        """Let the policy go on in the place of a partner who has gone."""
        meeting = self._sessions[deserted.name].meeting
        # An acceptance that was not confirmed binds nobody.
        turns = meeting.turns[:-1] if meeting.pending_deal else meeting.turns[:]
        (table,) = self.register.seat([{deserted.role: deserted.name}])
        sequel = self._meetings.new(table, Transcript(meeting.start, turns))
        self._give_up([deserted])
        self._open(table, sequel)
        self._tell_of_partner(deserted.name)

    def close(self) -> None:
        for session in self._sessions.values():
            session.meeting.close()

    def _table_of(self, name: str) -> Table:
        """The first, while a student is between two."""
        return next(table for table in self.register.tables if name in table.seats.values())

    def _tell_of_partner(self, name: str) -> None:
        session = self.join(name)
        session.note(f"Your teacher has given you a new partner: {session.name(1 - session.side)}.")

    def _give_up(self, moved: Sequence[Standing]) -> None:
        """Their former partners start afresh against the policy, if they come."""
        former = [self._table_of(each.name) for each in moved]
        left: list[Seats] = [
            {role: name for role, name in table.seats.items() if role != each.role}
            for each, table in zip(moved, former, strict=True)
        ]
        self.register.seat(left)
        self.register.tables = [table for table in self.register.tables if table not in former]
        self.register.save(self.folder)
        for table in former:
            for name in table.seats.values():
                self._sessions.pop(name).meeting.close()
            self._meetings.abandon(table)

    def _open(self, table: Table, meeting: Meeting) -> None:
        announce = partial(self._changed, table)
        sessions = {
            name: StudentSession(meeting, self.scenario.side(role), self.register, announce)
            for role, name in table.seats.items()
        }
        if len(sessions) == 2:
            one, other = sessions.values()
            one.partner, other.partner = other, one
        self._sessions |= sessions

        if meeting.done:
            self._ended.add(table.number)

    def _changed(self, table: Table) -> None:
        sessions = [self._sessions[name] for name in table.seats.values() if name in self._sessions]
        for session in sessions:
            if session.on_change:
                session.on_change()
        if sessions and sessions[0].done and table.number not in self._ended:
            self._ended.add(table.number)
            outcome = "agreed" if sessions[0].dialogue.deal() else "no deal"
            self.tell(f"{listed(table.seats.values(), 'and')}: {outcome}")

    def _standing(self, table: Table, role: str) -> Standing:
        name = table.seats[role]
        partner = next((other for other in table.seats.values() if other != name), None)
        if not (session := self._sessions.get(name)):
            return Standing(name, role, partner, "not joined")
        turns = sum(turn.role == role for turn in session.turns)
        away = session.partner is not None and not session.partner.connected
        stage: Stage = "confirming" if session.meeting.pending_deal else "negotiating"
        if session.done:
            stage = "agreed" if session.dialogue.deal() else "no deal"
        elif not (session.connected or turns):
            stage = "not joined"  # or only for a look, as when the link arrived
        elif away and session.connected and turns == len(session.turns):
            stage = "waiting for a partner"
        deserted = away and session.connected and stage in ("negotiating", "confirming")
        undos = session.meeting.undos.count(role)
        return Standing(
            name, role, partner, stage, session.connected, not session.waiting, turns, deserted, undos
        )
