"""The times at which a booking could start, day by day, before anything has been booked."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta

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
from dialman.domains.booking.diary.layout import USUAL_DAYS_AHEAD, USUAL_STEP, Layout
from dialman.domains.booking.spec import Spec
from dialman.errors import InputError

Taken = Iterable[tuple[str, datetime, datetime]]
"""Who is busy, or "" for everyone, from when and until when."""

_APART = 8 * MINUTES_A_DAY  # so that the spans of two resources never meet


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
        edges = np.searchsorted(self.column(entries, layout.day), range(1, calendar.sizes[layout.day]))
        self._by_day = np.split(entries, edges, axis=1)
        if spec.hours:
            self._repeat_week(today, spec.days_ahead or USUAL_DAYS_AHEAD)
        self.days = [date.fromisoformat(day) for day in self.values[layout.day]]
        self.in_order = sorted(range(len(self.days)), key=self.days.__getitem__)
        ahead = [entries[:, :0], *(self._by_day[day] for day in self.in_order if self.days[day] >= today)]
        self.calendar = Calendar(tuple(map(len, self.values)), self.limited, np.concatenate(ahead, axis=1))
        resources = [] if layout.resource is None else self.values[layout.resource]
        self._resources = {name: number for number, name in enumerate(resources)}

    def column(self, entries: Entries, slot: int | None) -> Minutes:
        """Each entry's value of a slot, or 0 where the scenario has no such slot."""
        if slot is None:
            return np.zeros(entries.shape[1], np.int64)
        return np.array(entries[self.limited.index(slot)], np.int64)

    def on(self, day: int) -> Entries:
        return self._by_day[day]

    def clear(self, day: int, now: datetime, taken: Taken) -> NDArray[np.bool_]:
        """Which of a day's entries are still to come, and meet nothing that is taken."""
        entries, midnight = self.on(day), datetime.combine(self.days[day], time())
        starts = self.times[self.column(entries, self.layout.time)]
        spans = []
        for name, start, end in taken:
            first = max((start - midnight).total_seconds() // 60, 0)
            last = min(-((midnight - end).total_seconds() // 60), 2 * MINUTES_A_DAY)
            everyone = not name or not self._resources
            for who in range(len(self._resources) or 1) if everyone else [self._resources.get(name, -1)]:
                spans.append((who * _APART + first, who * _APART + last))
        begun = (now - midnight).total_seconds() / 60
        coming = starts >= (begun if self.layout.time is not None else begun - MINUTES_A_DAY)
        starts = starts + _APART * self.column(entries, self.layout.resource)
        ends = starts + self.lengths[self.column(entries, self.layout.service)]
        return coming & ~overlapping(starts, ends, *np.array(spans, np.int64).reshape(-1, 2).T)

    def span(self, choice: Choice) -> tuple[str, datetime, datetime]:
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
        if sum(self._by_day[day.weekday()].shape[1] for day in days) > MOST_ENTRIES:
            raise InputError(f"These hours give over {MOST_ENTRIES:,} entries. Lower days_ahead.")
        self._by_day = [self._by_day[day.weekday()].copy() for day in days]
        for number, entries in enumerate(self._by_day):
            entries[self.limited.index(self.layout.day)] = number
        self.values[self.layout.day] = [day.isoformat() for day in days]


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
