"""The times at which a booking could start, day by day, before anything has been booked."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.domains.booking.calendar.entries import MOST_ENTRIES, Calendar, Choice, Entries
from dialman.domains.booking.calendar.spans import (
    MINUTES_A_DAY,
    Minutes,
    overlapping,
    time_minutes,
    usual_length,
)
from dialman.domains.booking.diary.busy import DAYS_REMEMBERED, Busy, Span
from dialman.domains.booking.diary.hours import USUAL_STEP
from dialman.domains.booking.diary.layout import USUAL_DAYS_AHEAD, Layout
from dialman.domains.booking.spec import Spec
from dialman.errors import InputError

_APART = 8 * MINUTES_A_DAY  # so that the spans of two resources never meet


class _Day(NamedTuple):
    """A day's entries, with their minutes on one line that has a stretch for each resource."""

    entries: Entries
    starts: bytes  # of `Minutes`, so that they can be a key
    ends: bytes


class Openings:
    """With opening hours, the scenario's calendar is of one week, which is repeated from `today` on."""

    def __init__(self, spec: Spec, calendar: Calendar, layout: Layout, today: date) -> None:
        self.layout, self.slots = layout, list(spec.slots)
        self.values: list[list[str]] = [list(values) for values in spec.slots.values()]
        self.times = np.zeros(1, np.int64) if layout.time is None else time_minutes(self.values[layout.time])
        step = MINUTES_A_DAY if layout.time is None else usual_length(self.times)
        step = (spec.duration or USUAL_STEP) if spec.hours else step
        usual = step if layout.time is None else spec.duration or step
        durations = next(iter((spec.durations or {}).values()), {})
        services = [""] if layout.service is None else self.values[layout.service]
        self.lengths = np.array([durations.get(service, usual) for service in services], np.int64)
        for slot in (layout.day, layout.time, layout.resource, layout.service):
            calendar = calendar if slot is None else _limiting(calendar, slot)
        self.limited = calendar.limited
        entries = self._long_enough(calendar.entries, step, usual) if durations else calendar.entries
        entries = entries[:, np.argsort(self.column(entries, layout.day), kind="stable")]
        clock = self.times[self.column(entries, layout.time)]
        length = self.lengths[self.column(entries, layout.service)]
        self.overnight = bool((clock + length > MINUTES_A_DAY).any())
        starts = clock + _APART * self.column(entries, layout.resource)
        edges = np.searchsorted(self.column(entries, layout.day), range(1, calendar.sizes[layout.day]))
        parts = (np.split(part, edges, -1) for part in (entries, starts, starts + length))
        self._by_day = [
            _Day(own, first.tobytes(), last.tobytes()) for own, first, last in zip(*parts, strict=True)
        ]
        if spec.hours:
            self._repeat_week(today, spec.days_ahead or USUAL_DAYS_AHEAD)
        self.days = [date.fromisoformat(day) for day in self.values[layout.day]]
        self.ordinals = np.array([day.toordinal() for day in self.days])
        self.open_days = np.array([day.entries.size > 0 for day in self._by_day])
        self.calendar = self._from(today, entries[:, :0])
        self._resources = () if layout.resource is None else tuple(self.values[layout.resource])

    def column(self, entries: Entries, slot: int | None) -> Minutes:
        """Each entry's value of a slot, or 0 where the scenario has no such slot."""
        if slot is None:
            return np.zeros(entries.shape[1], np.int64)
        return np.array(entries[self.limited.index(slot)], np.int64)

    def free(self, day: int, now: datetime, busy: Sequence[Busy], morrow: Sequence[Busy]) -> Entries:
        """A day's entries that are still to come, and meet nothing that is taken on it or on the next."""
        entries, starts, ends = self._by_day[day]
        left = _untaken(starts, ends, self._resources, tuple(busy), tuple(morrow))
        if self.days[day] == now.date() and self.layout.time is not None:
            left = left[_minutes(starts)[left] % _APART >= 60 * now.hour + now.minute]
        return entries.take(left, axis=1)

    def used(self, day: int, free: Entries) -> list[int]:
        """For each resource, how many of its entries on a day are not among the free ones."""
        every, left = (
            np.bincount(self.column(entries, self.layout.resource), minlength=len(self._resources))
            for entries in (self._by_day[day].entries, free)
        )
        return list((every - left).tolist())

    def span(self, choice: Choice) -> Span:
        """Whom a whole choice makes busy, and when."""
        day, clock, resource, service, _ = self.layout
        minutes = 0 if clock is None else int(self.times[choice[clock]])
        start = datetime.combine(self.days[choice[day]], time()) + timedelta(minutes=minutes)
        length = timedelta(minutes=int(self.lengths[0 if service is None else choice[service]]))
        return "" if resource is None else self.values[resource][choice[resource]], start, start + length

    def _long_enough(self, entries: Entries, step: int, usual: int) -> Entries:
        """A long service needs the entries after its own to be free too."""
        layout, lengths = self.layout, self.lengths[self.column(entries, self.layout.service)]
        whose = self.column(entries, layout.resource) * len(self.values[layout.day])
        starts = (whose + self.column(entries, layout.day)) * _APART + self.times[
            self.column(entries, layout.time)
        ]
        fits = np.ones(len(starts), bool)
        for later in range(step, int(self.lengths.max()), step):
            fits &= (lengths <= later - step + usual) | np.isin(starts + later, starts)
        return entries[:, fits]

    def _repeat_week(self, today: date, days_ahead: int) -> None:
        days = [today + timedelta(days=later) for later in range(days_ahead + 1)]
        self._by_day = [self._by_day[day.weekday()] for day in days]
        if sum(day.entries.shape[1] for day in self._by_day) > MOST_ENTRIES:
            raise InputError(f"These hours give over {MOST_ENTRIES:,} entries. Lower days_ahead.")
        self.values[self.layout.day] = [day.isoformat() for day in days]

    def _from(self, today: date, none: Entries) -> Calendar:
        days = np.flatnonzero(self.ordinals >= today.toordinal()).astype(np.uint32)
        parts = [self._by_day[day].entries for day in days]
        entries = np.concatenate([none, *parts], axis=1)
        entries[self.limited.index(self.layout.day)] = days.repeat([part.shape[1] for part in parts])
        return Calendar(tuple(map(len, self.values)), self.limited, entries)


def _minutes(packed: bytes) -> Minutes:
    return np.frombuffer(packed, np.int64)


@lru_cache(maxsize=DAYS_REMEMBERED)
def _untaken(
    starts: bytes, ends: bytes, resources: tuple[str, ...], busy: tuple[Busy, ...], morrow: tuple[Busy, ...]
) -> NDArray[np.intp]:
    """The places of a day's spans that meet nothing. All calls share this, so a full day is worked out once."""
    first, last = _minutes(starts), _minutes(ends)
    taken = np.zeros(len(first), bool)
    for each in busy:
        taken |= _meeting(first, last, resources, each)
    for each in morrow:
        taken |= _meeting(first - MINUTES_A_DAY, last - MINUTES_A_DAY, resources, each)
    return np.flatnonzero(~taken)


def _meeting(starts: Minutes, ends: Minutes, resources: tuple[str, ...], busy: Busy) -> NDArray[np.bool_]:
    names, (who, first, last) = busy.names.split("\n"), busy.rows
    if not resources:
        return overlapping(starts, ends, first, last)
    numbers = {name: number for number, name in enumerate(resources)}  # any other is off the line
    stretch = _APART * np.array([numbers.get(name, -1) for name in names], np.int64).take(who)
    meets = overlapping(starts, ends, stretch + first, stretch + last)
    if "" in names:
        shared, own = who == names.index(""), (starts + MINUTES_A_DAY) // _APART * _APART
        meets |= overlapping(starts - own, ends - own, first[shared], last[shared])
    return meets


def _limiting(calendar: Calendar, slot: int) -> Calendar:
    """The same calendar, with a column for `slot`."""
    if slot in calendar.limited:
        return calendar
    size, count = calendar.sizes[slot], calendar.entries.shape[1]
    if size * count > 4 * MOST_ENTRIES:
        raise InputError("The calendar has too many entries for these slots. Keep the nearest dates only.")
    column = np.tile(np.arange(size, dtype=np.uint32), count)
    entries = np.vstack([np.repeat(calendar.entries, size, axis=1), column])
    return calendar._replace(limited=(*calendar.limited, slot), entries=entries)
