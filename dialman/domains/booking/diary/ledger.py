"""The book as an SQLite file, which any number of threads and processes may share."""

import json
import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from pathlib import Path

from dialman.domains.booking.diary.book import Booking
from dialman.errors import InputError

SECONDS_TO_WAIT = 30
_APPLICATION = 0x6469616C  # "dial"
_A_DAY = timedelta(days=1)  # no booking is longer, which bounds a search of the index
_TABLES = (
    "CREATE TABLE bookings (reference TEXT PRIMARY KEY, resource TEXT NOT NULL, "
    "starts TEXT NOT NULL, ends TEXT NOT NULL, slots TEXT NOT NULL)",
    "CREATE INDEX by_time ON bookings (starts, ends, resource, reference)",
    f"PRAGMA application_id = {_APPLICATION}",
)
_MEETING = "FROM bookings WHERE starts > ? AND starts < ? AND ends > ? AND reference != ?"


class Ledger:
    """The file is made by the first booking, and only its owner can read it."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def taken(self, day: date, other_than: str) -> list[tuple[str, datetime, datetime]]:
        start, read = datetime(day.year, day.month, day.day), datetime.fromisoformat
        query = f"SELECT resource, starts, ends {_MEETING}"
        rows = self._rows(query, *_bounds(start, start + _A_DAY), other_than)
        return [(resource, read(starts), read(ends)) for resource, starts, ends in rows]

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
                database.execute("INSERT OR REPLACE INTO bookings VALUES (?, ?, ?, ?, ?)", row)
        return not clash

    def remove(self, reference: str) -> None:
        with self._writing() as database:
            database.execute("DELETE FROM bookings WHERE reference = ?", (reference,))

    def _rows(self, query: str, *values: str) -> list[tuple[str, ...]]:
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


def _booking(row: tuple[str, ...]) -> Booking:
    reference, resource, starts, ends, slots = row
    start, end = map(datetime.fromisoformat, (starts, ends))
    return Booking(reference, resource, start, end, json.loads(slots))
