"""A class under way: its meetings, who is where, and what the teacher can do about it."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from dialman.classroom.roster import Student
from dialman.core.domain import Scenario
from dialman.corpus.format import Seat
from dialman.errors import InputError
from dialman.files import explained
from dialman.places import make_private
from dialman.runtime.log import LogWriter
from dialman.runtime.meeting import Meeting, Past, Plan
from dialman.runtime.partners import Report, seat
from dialman.runtime.replay import open_log
from dialman.runtime.resuming import returning
from dialman.runtime.seats import Player, seats_of
from dialman.runtime.student import StudentSession
from dialman.serve.register import Register, Table
from dialman.serve.seating import paired
from dialman.text import listed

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


class Room:
    """`tell` gets a line for the teacher whenever a dialogue ends."""

    def __init__(
        self,
        folder: Path,
        scenario: Scenario,
        register: Register,
        tell: Callable[[str], object],
        progress: Report | None = None,
    ) -> None:
        self.folder, self.scenario, self.register, self.tell = folder, scenario, register, tell
        # Either role's policy may be needed later, to stand in or to coach, and training it then would halt the class.
        self._programs = {
            role: seat(None, scenario, side, character=register.character, progress=progress)
            for side, role in enumerate(scenario.roles)
        }
        self._sessions: dict[str, StudentSession] = {}
        self._joined: set[str] = set()
        self._ended: set[int] = set()
        with explained(folder, "write"):
            make_private(folder / "logs")
        for table in register.tables:
            if (path := self._log(table)).exists() and _whole_lines(path):
                self._open(table, self._past(table))

    def join(self, name: str) -> StudentSession:
        if name not in self._sessions:
            self._open(self._table_of(name), None)
        self._joined.add(name)
        return self._sessions[name]

    def refresh(self, name: str) -> None:
        """Show a student's coming or going at their table."""
        self._changed(self._table_of(name))

    def standings(self) -> list[Standing]:
        return [self._standing(table, role) for table in self.register.tables for role in table.seats]

    def set_rules(self, *, hints: bool, released: bool) -> None:
        self.register.hints, self.register.released = hints, released
        self.register.save(self.folder)
        for table in self.register.tables:
            self._changed(table)

    def waiting(self) -> list[Standing]:
        """Those whose partners have not come."""
        return [each for each in self.standings() if each.stage == "waiting for a partner"]

    def reseat_waiting(self) -> None:
        """Pair them with each other, or give them the policy.

        Nobody changes role, since they have read its points. Whoever comes later faces the policy.
        """
        waiting = self.waiting()
        given_up = [self._table_of(each.name) for each in waiting]
        absent = [
            {role: name}
            for table in given_up
            for role, name in table.seats.items()
            if name not in self._joined
        ]
        students = [Student(each.name, each.role) for each in waiting]
        self.register.seat([*paired(students, self.scenario.roles, self.scenario.roles[1]), *absent])
        self.register.tables = [table for table in self.register.tables if table not in given_up]
        self.register.save(self.folder)
        for table in given_up:
            for name in table.seats.values():
                self._sessions.pop(name).meeting.close()
            with explained(self._log(table), "write"):
                self._log(table).rename(self._log(table).with_suffix(".abandoned"))

    def close(self) -> None:
        for session in self._sessions.values():
            session.meeting.close()

    def _table_of(self, name: str) -> Table:
        return next(table for table in self.register.tables if name in table.seats.values())

    def _log(self, table: Table) -> Path:
        return self.folder / "logs" / f"{table.number:03}.jsonl"

    def _past(self, table: Table) -> Past | None:
        log = open_log(self._log(table))
        if not log.dialogues:
            return None
        log.steps(-1)  # refuses a log that was altered
        seats = log.dialogues[-1].start.seats
        if {role: each.name for role, each in seats.items() if each.kind == "human"} != table.seats:
            raise InputError(
                f"{log.path} is not the log of {listed(table.seats.values(), 'and')}. Restore it."
            )
        return Past(log.dialogues[-1], in_place=True)

    def _open(self, table: Table, past: Past | None) -> None:
        scenario, path = self.scenario, self._log(table)
        if past:
            start = past.transcript.start
            players = [returning(was, scenario, side) for side, was in enumerate(seats_of(scenario, start))]
            spoken = {turn.role for turn in past.transcript.turns}
            self._joined |= {name for role, name in table.seats.items() if role in spoken}
        else:
            players = [
                Player(Seat("human", table.seats[role])) if role in table.seats else self._programs[role]
                for role in scenario.roles
            ]
        meeting = Meeting(
            scenario,
            (players[0], players[1]),
            Plan.of(past.transcript.start) if past else Plan(table.seed, practice=True),
            log=LogWriter(scenario, path, continued=path.exists() and path.stat().st_size > 0),
            past=past,
            apart=True,
        )
        sessions = {
            name: StudentSession(meeting, scenario.side(role), self.register, partial(self._changed, table))
            for role, name in table.seats.items()
        }
        if len(sessions) == 2:
            one, other = sessions.values()
            one.partner, other.partner = other, one
        self._sessions |= sessions
        if meeting.done:
            self._ended.add(table.number)
            self._joined |= sessions.keys()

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
        if name not in self._joined or not (session := self._sessions.get(name)):
            return Standing(name, role, partner, "not joined")
        stage: Stage = "negotiating"
        if session.done:
            stage = "agreed" if session.dialogue.deal() else "no deal"
        elif session.meeting.pending_deal:
            stage = "confirming"
        elif partner and partner not in self._joined:
            stage = "waiting for a partner"
        turns = sum(turn.role == role for turn in session.turns)
        return Standing(
            name, role, partner, stage, session.connected, not (session.done or session.waiting), turns
        )


def _whole_lines(path: Path) -> int:
    """The log's size, less a last line that a crash has torn. Nobody was shown that line, so it is cut off."""
    with explained(path, "write"):
        size = path.read_bytes().rfind(b"\n") + 1
        if size < path.stat().st_size:
            os.truncate(path, size)
    return size
