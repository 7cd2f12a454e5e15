"""The free entry that best fits a caller's wishes, and the nearest ones where none does."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from itertools import islice

import numpy as np

from dialman.domains.booking.calendar.entries import Choice, Entries
from dialman.domains.booking.diary.busy import Busy
from dialman.domains.booking.diary.openings import Openings
from dialman.domains.booking.diary.wishes import FINISHED_BY, LATEST, ON, Mask, Wish, wanted
from dialman.domains.booking.names import TIME, is_day, minutes_of

MOST_OPTIONS = 9  # a policy tells eight from more
_MOST_AT_ONCE = 32  # days

Masks = dict[int, Mask]


class Search:
    """It asks what is taken only of days that could fit, and of few at first, so a large book costs little.

    `spoken` are values that the caller has just heard and left alone, which are kept where they still fit.
    `near` is the day of a booking that is being moved.
    """

    def __init__(
        self,
        openings: Openings,
        wishes: Mapping[int, Wish],
        spoken: Choice,
        now: datetime,
        busy: Callable[[Sequence[date]], list[list[Busy]]],
        near: date | None = None,
    ) -> None:
        self._near = near
        self._openings, self._spoken, self._now, self._busy = openings, spoken, now, busy
        self._layout = layout = openings.layout
        self._wishes = {slot: wish for slot, wish in sorted(wishes.items()) if slot not in layout.texts}
        self._free: dict[int, Entries] = {}  # by day
        self._coming = openings.open_days & (openings.ordinals >= now.toordinal())
        lengths = openings.lengths
        if layout.service is not None and layout.service in wishes:
            lengths = lengths[wanted(openings, layout.service, wishes[layout.service])]
        self._minutes = int(max(lengths, default=1))
        self.unmet: list[int] = []  # the slots whose wishes were given up; earlier slots are kept first
        self._kept = {slot: self._mask(slot, wish) for slot, wish in self._wishes.items()}
        self.best = self._first(self._kept) or self._nearest()  # None where nothing at all is free

    def options(self, slot: int) -> list[int]:
        """Values of a slot that are free with the other wishes, the best first. Times are those of one day."""
        openings, layout = self._openings, self._layout
        if self.best is None or slot in layout.texts:
            return []
        masks, wish = dict(self._kept), self._wishes.get(slot, Wish())
        if wish.exact and slot not in self.unmet:
            masks[slot] = self._mask(slot, Wish(without=wish.without))
        if slot == layout.day:
            return [day for day, _ in islice(self._days(self._ranked(slot), masks), MOST_OPTIONS)]
        values = [value for value in self._ranked(slot) if slot not in masks or masks[slot][..., value].any()]
        if slot in openings.limited:
            free: set[int] = set()
            days = [self.best[layout.day]] if slot == layout.time else self._ranked(layout.day)
            for _, entries in self._days(days, masks):
                free.update(openings.column(entries, slot).tolist())
                if len(free) >= min(len(values), MOST_OPTIONS):
                    break
            values = [value for value in values if value in free]
        return values[: MOST_OPTIONS * (4 if slot == layout.time else 1)]

    def _mask(self, slot: int, wish: Wish) -> Mask:
        """A day and a time that are both asked for outright count, whatever was ruled out."""
        is_outright = wish.exact and self._wishes.get(self._layout.day, Wish()).exact
        return wanted(self._openings, slot, Wish(wish.exact) if is_outright else wish, self._minutes)

    def _nearest(self) -> dict[int, int] | None:
        asked = self._kept
        self._kept = {
            slot: self._mask(slot, Wish(without=wish.without)) for slot, wish in self._wishes.items()
        }
        if not (best := self._first(self._kept)):
            self._kept = {}
            if not (best := self._first({})):
                return None
        for slot, mask in asked.items():
            if found := self._first({**self._kept, slot: mask}):
                self._kept[slot], best = mask, found
            else:
                self.unmet.append(slot)
        return best

    def _ranked(self, slot: int) -> list[int]:
        """By nearness to a day or time that was asked for, or else from the earliest."""
        openings, wish = self._openings, self._wishes.get(slot, Wish())
        ends = [
            end for term in wish.terms for end in term.split(ON)[-1].removeprefix(FINISHED_BY).split("..")
        ]
        ends = ends if wish.exact or slot in self.unmet else []
        if slot == self._layout.day:
            places = openings.ordinals
            targets = [date.fromisoformat(end).toordinal() for end in ends if is_day(end)]
            if self._near and not (targets or wish.order):
                targets = [self._near.toordinal()]
        elif slot == self._layout.time:
            places, targets = openings.times, [minutes_of(end) for end in ends if TIME.fullmatch(end)]
        else:
            places, targets = np.arange(len(openings.values[slot])), []
        distances = np.min([abs(places - target) for target in targets], axis=0) if targets else 0 * places
        order: list[int] = np.lexsort((-places if wish.order == LATEST else places, distances)).tolist()
        return order

    def _days(self, order: Sequence[int], masks: Masks) -> Iterator[tuple[int, Entries]]:
        """Each of these days on which something fits and is free, with those entries."""
        openings, slot = self._openings, self._layout.day
        possible = (self._coming & masks.get(slot, True)).tolist()
        days = [day for day in order if possible[day]]
        narrow = [
            (row, masks[other])
            for row, other in enumerate(openings.limited)
            if other != slot and other in masks and not masks[other].all()
        ]
        for place, day in enumerate(days):
            if day not in self._free:
                self._look_up(
                    [
                        later
                        for later in days[place:][: min(place + 1, _MOST_AT_ONCE)]
                        if later not in self._free
                    ]
                )
            entries = self._free[day]
            for row, mask in narrow:
                if entries.size:
                    entries = entries.compress(
                        (mask[day] if mask.ndim > 1 else mask).take(entries[row]), axis=1
                    )
            if entries.size:
                yield day, entries

    def _look_up(self, days: Sequence[int]) -> None:
        openings = self._openings
        dates = [openings.days[day] for day in days]
        next_dates = [day + timedelta(days=1) for day in dates]
        morrows = self._busy(next_dates) if openings.overnight else [[] for _ in days]
        for day, busy, morrow in zip(days, self._busy(dates), morrows, strict=True):
            self._free[day] = openings.free(day, self._now, busy, morrow)

    def _first(self, masks: Masks) -> dict[int, int] | None:
        if not all(mask.any() for mask in masks.values()):
            return None
        openings, slot = self._openings, self._layout.day
        heard = [self._spoken[slot]] if slot in self._spoken else []
        if not (found := next(self._days([*heard, *self._ranked(slot)], masks), None)):
            return None
        choice, entries = {slot: found[0]}, found[1]
        # The time comes first, so that "the earliest, with anyone" is the earliest of all.
        for slot in sorted(
            {*range(len(openings.slots))} - {*choice}, key=lambda s: (s != self._layout.time, s)
        ):
            if slot in openings.limited:
                free = set(openings.column(entries, slot).tolist())
            else:
                free = set(np.flatnonzero(masks[slot]).tolist() if slot in masks else [0])
            spoken = self._spoken.get(slot, -1)
            ranked = [value for value in self._ranked(slot) if value in free]
            if slot == self._layout.resource:  # so that the work is shared
                ranked.sort(key=openings.used(found[0], self._free[found[0]]).__getitem__)
            choice[slot] = spoken if spoken in free else ranked[0]
            if slot in openings.limited:
                entries = entries[:, openings.column(entries, slot) == choice[slot]]
        return choice
