"""The book as an SQLite file, which any number of threads and processes may share."""

import json
import sqlite3
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np

from dialman.domains.booking.diary.book import Booking
from dialman.domains.booking.diary.busy import Busy, Span
from dialman.errors import InputError

SECONDS_TO_WAIT = 30
_APPLICATION = 0x6469616C  # "dial"
_A_DAY = timedelta(days=1)  # no booking is longer, which bounds a search of the index
_STALE = "INSERT OR REPLACE INTO days (day) VALUES (date({0}.starts)), (date({0}.ends));"
_TABLES = (
    "CREATE TABLE bookings (reference TEXT PRIMARY KEY, resource TEXT NOT NULL, "
    "starts TEXT NOT NULL, ends TEXT NOT NULL, slots TEXT NOT NULL)",
    "CREATE INDEX by_time ON bookings (starts, ends, resource, reference)",
    # A summary of each day's bookings. The triggers empty it, so that it is right after edits by any program.
    "CREATE TABLE days (day TEXT PRIMARY KEY, resources TEXT, spans BLOB)",
    "CREATE INDEX stale ON days (day) WHERE spans IS NULL",
    f"CREATE TRIGGER added AFTER INSERT ON bookings BEGIN {_STALE.format('new')} END",
    f"CREATE TRIGGER removed AFTER DELETE ON bookings BEGIN {_STALE.format('old')} END",
    f"CREATE TRIGGER changed AFTER UPDATE ON bookings BEGIN {_STALE.format('old')} {_STALE.format('new')} END",
    f"PRAGMA application_id = {_APPLICATION}",
)
_MEETING = "FROM bookings WHERE starts > ? AND starts < ? AND ends > ? AND reference != ?"
_TAKEN = f"SELECT resource, starts, ends {_MEETING}"
_REMOVE = "DELETE FROM bookings WHERE reference = ?"
_BETWEEN_NAMES = "\n"


class Ledger:
    """The file is made by the first booking, and only its owner can read it."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def taken(self, day: date, other_than: str) -> list[Span]:
        return list(map(_span, self._rows(_TAKEN, *_whole(day), other_than)))

    def busy(self, days: Sequence[date], other_than: str) -> list[Busy]:
        """As `taken` says for each of these days, but from their summaries wherever those serve."""
        query = (
            "SELECT day, resources, CASE WHEN day IN (date(starts), date(ends)) THEN NULL ELSE spans END "
            f"FROM days LEFT JOIN bookings ON reference = ? WHERE day IN ({', '.join('?' * len(days))})"
        )
        found, dates = {}, [day.isoformat() for day in days]
        for day, names, spans in self._rows(query, other_than, *dates):
            if spans is None:
                found[day] = Busy.of(own := date.fromisoformat(day), self.taken(own, other_than))
            else:
                found[day] = Busy(
                    tuple(names.split(_BETWEEN_NAMES)), np.frombuffer(spans, "<i4").reshape(3, -1)
                )
        nothing = Busy.of(date.min, ())
        return [found.get(day, nothing) for day in dates]

    def find(self, reference: str) -> Booking | None:
        return next(map(_booking, self._rows("SELECT * FROM bookings WHERE reference = ?", reference)), None)

    def bookings(self) -> list[Booking]:
        return list(map(_booking, self._rows("SELECT * FROM bookings ORDER BY starts, resource")))

    def put(self, booking: Booking) -> bool:
        with self._writing() as database:
            clash = database.execute(
                f"SELECT 1 {_MEETING} AND (resource IN (?, '') OR ? = '')",
                (*_bounds(booking.start, booking.end), booking.reference, booking.resource, booking.resource),
            ).fetchall()
            if not clash:
                times, slots = map(_text, (booking.start, booking.end)), json.dumps(booking.values)
                row = (booking.reference, booking.resource, *times, slots)
                database.execute(_REMOVE, (booking.reference,))
                database.execute("INSERT INTO bookings VALUES (?, ?, ?, ?, ?)", row)
        return not clash

    def remove(self, reference: str) -> None:
        with self._writing() as database:
            database.execute(_REMOVE, (reference,))

    def _rows(self, query: str, *values: str) -> list[Any]:
        if not self.path.exists():
            return []
        with self._opened() as database:
            return database.execute(query, values).fetchall() if self._has_tables(database) else []

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._opened() as database, database:
            database.execute("BEGIN IMMEDIATE")  # so that nobody writes between a check and its write
            for statement in () if self._has_tables(database) else _TABLES:
                database.execute(statement)
            yield database
            for (day,) in database.execute(
                "SELECT day FROM days WHERE spans IS NULL AND day NOT NULL"
            ).fetchall():
                rows = database.execute(_TAKEN, (*_whole(date.fromisoformat(day)), ""))
                names, spans = Busy.of(date.fromisoformat(day), map(_span, rows))
                summary = (_BETWEEN_NAMES.join(names), spans.astype("<i4").tobytes(), day)
                database.execute("UPDATE days SET resources = ?, spans = ? WHERE day = ?", summary)

    def _has_tables(self, database: sqlite3.Connection) -> bool:
        query = "SELECT application_id, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id"
        [(application, tables)] = database.execute(query).fetchall()
        if tables and application != _APPLICATION:
            raise InputError(f"{self.path} is another program's database. Name a new file for the bookings.")
        return bool(tables)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                if self._connection is None:
                    if not self.path.exists():
                        self.path.touch(0o600)
                    self._connection = sqlite3.connect(
                        self.path, SECONDS_TO_WAIT, isolation_level=None, check_same_thread=False
                    )
                    weakref.finalize(self, self._connection.close)
                yield self._connection
            except (sqlite3.Error, OSError) as error:
                raise InputError(
                    f"The ledger {self.path} cannot be used ({error}), so nothing was changed. "
                    "Check that it is a ledger, that it can be written, and that no program holds it."
                ) from None


def _text(moment: datetime) -> str:
    return moment.isoformat(timespec="minutes")


def _bounds(start: datetime, end: datetime) -> tuple[str, str, str]:
    return _text(start - _A_DAY), _text(end), _text(start)


def _whole(day: date) -> tuple[str, str, str]:
    midnight = datetime(day.year, day.month, day.day)
    return _bounds(midnight, midnight + _A_DAY)


def _span(row: tuple[str, str, str]) -> Span:
    return row[0], datetime.fromisoformat(row[1]), datetime.fromisoformat(row[2])


def _booking(row: tuple[str, ...]) -> Booking:
    reference, resource, starts, ends, slots = row
    start, end = map(datetime.fromisoformat, (starts, ends))
    return Booking(reference, resource, start, end, json.loads(slots))
