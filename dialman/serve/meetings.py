"""Each table's meeting, new or as its log left it."""

import os
from pathlib import Path

from dialman.core.domain import Scenario
from dialman.corpus.format import Seat, Transcript
from dialman.errors import InputError
from dialman.files import explained, unused_path
from dialman.places import make_private
from dialman.runtime.log import LogWriter
from dialman.runtime.meeting import Meeting, Past, Plan
from dialman.runtime.partners import Report, seat
from dialman.runtime.replay import open_log
from dialman.runtime.resuming import returning
from dialman.runtime.seats import Player, seats_of
from dialman.serve.register import Table
from dialman.text import listed


class Meetings:
    def __init__(
        self, logs: Path, scenario: Scenario, character: str | None, progress: Report | None
    ) -> None:
        self._logs, self._scenario = logs, scenario
        # Either role's policy may be needed later, to stand in or to coach, and training it then would halt the class.
        self._programs = [
            seat(None, scenario, side, character=character, progress=progress) for side in (0, 1)
        ]
        with explained(logs, "write"):
            make_private(logs)

    def new(self, table: Table, earlier: Transcript | None = None) -> Meeting:
        """From the start, or going on from another table's turns."""
        players = [
            Player(Seat("human", table.seats[role])) if role in table.seats else program
            for role, program in zip(self._scenario.roles, self._programs, strict=True)
        ]
        return self._meeting(table, players, Past(earlier, in_place=False) if earlier else None)

    def logged(self, table: Table) -> Meeting | None:
        path = self._log(table)
        if not (path.exists() and _cut_to_whole_lines(path) and (log := open_log(path)).dialogues):
            return None
        log.steps(-1)  # refuses a log that was altered
        start = log.dialogues[-1].start
        students = {role: each.name for role, each in start.seats.items() if each.kind == "human"}
        if students != table.seats:
            raise InputError(f"{path} is not the log of {listed(table.seats.values(), 'and')}. Restore it.")
        seats = seats_of(self._scenario, start)
        players = [returning(was, self._scenario, side) for side, was in enumerate(seats)]
        return self._meeting(table, players, Past(log.dialogues[-1], in_place=True))

    def abandon(self, table: Table) -> None:
        abandon(self._log(table))

    def _log(self, table: Table) -> Path:
        return self._logs / f"{table.number:03}.jsonl"

    def _meeting(self, table: Table, players: list[Player], past: Past | None) -> Meeting:
        path = self._log(table)
        return Meeting(
            self._scenario,
            (players[0], players[1]),
            Plan.of(past.transcript.start) if past else Plan(table.seed, practice=True),
            log=LogWriter(self._scenario, path, continued=path.exists() and path.stat().st_size > 0),
            past=past,
            apart=True,
        )


def abandon(log: Path) -> None:
    """Keep it, under a name that no summary counts."""
    with explained(log, "write"):
        log.rename(unused_path(log.with_suffix(".abandoned")))


def _cut_to_whole_lines(path: Path) -> int:
    """Nobody was shown a last line that a crash has torn. Returns the size that is left."""
    with explained(path, "write"):
        size = path.read_bytes().rfind(b"\n") + 1
        if size < path.stat().st_size:
            os.truncate(path, size)
    return size
