"""The book as an SQLite file, which any number of threads and processes may share."""

import json
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from dialman.domains.booking.diary.book import Booking
from dialman.domains.booking.diary.busy import Busy, Span, summarised
from dialman.errors import InputError

T = TypeVar("T")

SECONDS_TO_WAIT = 30
_APPLICATION = 0x6469616C  # "dial"
_A_DAY = timedelta(days=1)  # no booking is longer, which bounds a search of the index
_STALE = "INSERT OR REPLACE INTO days (day) VALUES (date({0}.starts)), (date({0}.ends));"
# What each version of the file adds to the one before.
_VERSIONS = (
    (
        "CREATE TABLE bookings (reference TEXT PRIMARY KEY, resource TEXT NOT NULL, "
        "starts TEXT NOT NULL, ends TEXT NOT NULL, slots TEXT NOT NULL)",
        "CREATE INDEX by_time ON bookings (starts, ends, resource, reference)",
        f"PRAGMA application_id = {_APPLICATION}",
    ),
    (  # A summary of each day. The triggers empty it, so that it is never wrong after another program's edit.
        "CREATE TABLE IF NOT EXISTS days (day TEXT PRIMARY KEY, resources TEXT, spans BLOB)",
        "CREATE INDEX IF NOT EXISTS stale ON days (day) WHERE spans IS NULL",
        f"CREATE TRIGGER IF NOT EXISTS added AFTER INSERT ON bookings BEGIN {_STALE.format('new')} END",
        f"CREATE TRIGGER IF NOT EXISTS removed AFTER DELETE ON bookings BEGIN {_STALE.format('old')} END",
        "CREATE TRIGGER IF NOT EXISTS changed AFTER UPDATE ON bookings "
        f"BEGIN {_STALE.format('old')} {_STALE.format('new')} END",
        "INSERT OR REPLACE INTO days (day) SELECT date(starts) FROM bookings UNION SELECT date(ends) FROM bookings",
    ),
)
_COLUMNS = "reference, resource, starts, ends, slots"
_MEETING = "FROM bookings WHERE starts > ? AND starts < ? AND ends > ? AND reference != ?"
_TAKEN = f"SELECT resource, starts, ends {_MEETING}"
_REMOVE = "DELETE FROM bookings WHERE reference = ?"


class Ledger:
    """The file is made by the first booking, and only its owner can read it."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def taken(self, day: date, other_than: str) -> list[Span]:
        return self._read(_span, _TAKEN, *_whole(day), other_than)

    def busy(self, days: Sequence[date], other_than: str) -> list[Busy]:
        """As `taken` says for each of these days, but from their summaries wherever those serve."""
        query = (
            "SELECT day, resources, CASE WHEN day IN (date(starts), date(ends)) THEN NULL ELSE spans END "
            f"FROM days LEFT JOIN bookings ON reference = ? WHERE day IN ({', '.join('?' * len(days))})"
        )
        if not self.path.exists():
            return [Busy.of(day, ()) for day in days]
        with self._opened() as database:
            summaries: dict[str, Busy | None] = dict.fromkeys(map(str, days))
            if self._version(database) == len(_VERSIONS):
                rows = database.execute(query, (other_than, *summaries)).fetchall()
                summaries = dict.fromkeys(summaries, Busy.of(date.min, ()))
                summaries |= {day: summarised(names, spans) for day, names, spans in rows}
        return [summaries[str(day)] or Busy.of(day, self.taken(day, other_than)) for day in days]

    def find(self, reference: str) -> Booking | None:
        found = self._read(_booking, f"SELECT {_COLUMNS} FROM bookings WHERE reference = ?", reference)
        return found[0] if found else None

    def bookings(self) -> list[Booking]:
        return self._read(_booking, f"SELECT {_COLUMNS} FROM bookings ORDER BY starts, resource")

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
                database.execute(f"INSERT INTO bookings ({_COLUMNS}) VALUES (?, ?, ?, ?, ?)", row)
        return not clash

    def remove(self, reference: str) -> None:
        with self._writing() as database:
            database.execute(_REMOVE, (reference,))

    def _read(self, convert: Callable[[Any], T], query: str, *values: str) -> list[T]:
        if not self.path.exists():
            return []
        with self._opened() as database:
            rows = database.execute(query, values).fetchall() if self._version(database) else []
            return list(map(convert, rows))

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._opened() as database, database:
            database.execute("BEGIN IMMEDIATE")  # so that nobody writes between a check and its write
            if additions := _VERSIONS[self._version(database) :]:
                for statement in (statement for version in additions for statement in version):
                    database.execute(statement)
                database.execute(f"PRAGMA user_version = {len(_VERSIONS)}")
            yield database
            _summarise(database)

    def _version(self, database: sqlite3.Connection) -> int:
        """0 for an empty file."""
        [(application, version, tables)] = database.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchall()
        if tables and application != _APPLICATION:
            raise InputError(f"{self.path} is another program's database. Name a new file for the bookings.")
        if version > len(_VERSIONS):
            raise InputError(
                f"The ledger {self.path} has the newer version {version}. Upgrade dialman to use it."
            )
        return max(int(version), 1) if tables else 0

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
            except InputError:
                raise
            except (sqlite3.Error, OSError, ValueError, TypeError) as error:
                raise InputError(
                    f"The ledger {self.path} cannot be used ({error}), so nothing was changed. "
                    "Check that it is a sound ledger, that it can be written, and that no program holds it."
                ) from None


def _summarise(database: sqlite3.Connection) -> None:
    for (written,) in database.execute(
        "SELECT day FROM days WHERE spans IS NULL AND day NOT NULL"
    ).fetchall():
        day = date.fromisoformat(written)
        busy = Busy.of(day, map(_span, database.execute(_TAKEN, (*_whole(day), ""))))
        database.execute("UPDATE days SET resources = ?, spans = ? WHERE day = ?", (*busy, written))


def _text(moment: datetime) -> str:
    return moment.isoformat(timespec="minutes")


def _bounds(start: datetime, end: datetime) -> tuple[str, str, str]:
    return _text(start - _A_DAY), _text(end), _text(start)


def _whole(day: date) -> tuple[str, str, str]:
    midnight = datetime(day.year, day.month, day.day)
    return _bounds(midnight, midnight + _A_DAY)


def _span(row: Sequence[str]) -> Span:
    return row[0], datetime.fromisoformat(row[1]), datetime.fromisoformat(row[2])


def _booking(row: Sequence[str]) -> Booking:
    return Booking(row[0], *_span(row[1:]), msgspec.json.decode(row[4], type=dict[str, str]))
