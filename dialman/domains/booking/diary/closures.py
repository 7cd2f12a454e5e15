"""What takes time besides bookings: the events of iCalendar files, and the hour that the clocks skip."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cache, lru_cache
from pathlib import Path
from zoneinfo import ZoneInfo

from dialman.domains.booking.diary.busy import Span

_A_DAY, _A_STEP = timedelta(days=1), timedelta(minutes=15)  # clocks change by whole quarters of an hour


def closures(
    files: Mapping[str, Path], first: date, last: date, zone: str | None
) -> Callable[[date], list[Span]]:
    """For each day from `first` to `last`, as the files are now. They are by resource, with "" for everyone."""
    diaries = {
        name: _events(path, _version(path), first, last + _A_DAY, zone) for name, path in files.items()
    }
    local = ZoneInfo(zone) if zone else None

    def on(day: date) -> list[Span]:
        events = [(name, *span) for name, days in diaries.items() for span in days.get(day, ())]
        return [*events, *_skipped(day, local)]

    return on


def _version(path: Path) -> tuple[int, ...]:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else ()


@lru_cache(maxsize=256)
def _events(
    path: Path, version: tuple[int, ...], first: date, last: date, zone: str | None
) -> Mapping[date, Sequence[tuple[datetime, datetime]]]:
    from dialman.domains.booking.calendar.events import events_by_day

    return events_by_day(path, first, last, zone)


@cache
def _skipped(day: date, zone: tzinfo | None) -> list[Span]:
    midnight = datetime.combine(day, time(), zone)
    if (midnight + _A_DAY).timestamp() - midnight.timestamp() >= _A_DAY.total_seconds():
        return []
    moments = (midnight + step * _A_STEP for step in range(_A_DAY // _A_STEP))
    missing = [
        at.replace(tzinfo=None) for at in moments if datetime.fromtimestamp(at.timestamp(), zone) != at
    ]
    return [("", at, at + _A_STEP) for at in missing]
