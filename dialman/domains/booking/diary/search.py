"""The free entry that best fits a caller's wishes, and the nearest ones where none does."""

from collections.abc import Callable, Mapping
from datetime import date, datetime
from itertools import islice

import numpy as np

from dialman.domains.booking.calendar.entries import Choice
from dialman.domains.booking.diary.openings import Openings, Taken
from dialman.domains.booking.diary.wishes import FINISHED_BY, LATEST, Mask, Wish, wanted
from dialman.domains.booking.names import TIME, is_day, minutes_of

MOST_OPTIONS = 8

Masks = dict[int, Mask]


class Search:
    """It asks what is taken one day at a time, and only of days that could fit, so a large book costs little.

    `spoken` are values that the caller has just heard and left alone, which are kept where they still fit.
    """

    def __init__(
        self,
        openings: Openings,
        wishes: Mapping[int, Wish],
        spoken: Choice,
        now: datetime,
        taken: Callable[[date], Taken],
    ) -> None:
        self._openings, self._spoken, self._now, self._taken = openings, spoken, now, taken
        self._layout = layout = openings.layout
        self._wishes = {slot: wish for slot, wish in sorted(wishes.items()) if slot not in layout.texts}
        self._clear: dict[int, Mask] = {}
        lengths = openings.lengths
        if layout.service is not None and layout.service in wishes:
            lengths = lengths[wanted(openings, layout.service, wishes[layout.service])]
        self._minutes = int(max(lengths, default=1))
        self.unmet: list[int] = []  # the slots whose wishes were given up; earlier slots are kept first
        self._kept = {slot: self._mask(slot, wish) for slot, wish in self._wishes.items()}
        self.best = self._first(self._kept) or self._nearest()  # None where nothing at all is free

    def options(self, slot: int) -> list[int]:
        """Values of a slot that are free with the other wishes, the best first."""
        if self.best is None or slot in self._layout.texts:
            return []
        masks, wish, day = dict(self._kept), self._wishes.get(slot, Wish()), self._layout.day
        if wish.exact and slot not in self.unmet:
            masks[slot] = self._mask(slot, Wish(without=wish.without))
        if slot == self._layout.time:
            entries = self._openings.on(self.best[day])[:, self._fitting(self.best[day], masks)]
            free = set(self._openings.column(entries, slot).tolist())
            return [value for value in self._ranked(slot) if value in free][: 4 * MOST_OPTIONS]
        values = (value for value in self._ranked(slot) if slot not in masks or masks[slot][value])
        if slot == day:
            return list(
                islice((value for value in values if self._fitting(value, masks).any()), MOST_OPTIONS)
            )
        numbers = np.arange(len(self._openings.values[slot]))
        return list(islice((v for v in values if self._first({**masks, slot: numbers == v})), MOST_OPTIONS))

    def _mask(self, slot: int, wish: Wish) -> Mask:
        return wanted(self._openings, slot, wish, self._minutes)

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
        ends = [end for term in wish.terms for end in term.removeprefix(FINISHED_BY).split("..")]
        ends = ends if wish.exact or slot in self.unmet else []
        if slot == self._layout.day:
            places = np.array([day.toordinal() for day in openings.days])
            targets = [date.fromisoformat(end).toordinal() for end in ends if is_day(end)]
        elif slot == self._layout.time:
            places, targets = openings.times, [minutes_of(end) for end in ends if TIME.fullmatch(end)]
        else:
            places, targets = np.arange(len(openings.values[slot])), []
        distances = np.min([abs(places - target) for target in targets], axis=0) if targets else 0 * places
        order: list[int] = np.lexsort((-places if wish.order == LATEST else places, distances)).tolist()
        return order

    def _fitting(self, day: int, masks: Masks) -> Mask:
        openings = self._openings
        entries = openings.on(day)
        fits: Mask = np.full(entries.shape[1], openings.days[day] >= self._now.date())
        for slot, column in zip(openings.limited, entries, strict=True):
            if slot in masks and slot != self._layout.day:
                fits &= masks[slot][column]
        if not fits.any():
            return fits
        if day not in self._clear:
            self._clear[day] = openings.clear(day, self._now, self._taken(openings.days[day]))
        return fits & self._clear[day]

    def _first(self, masks: Masks) -> dict[int, int] | None:
        if not all(mask.any() for mask in masks.values()):
            return None
        openings, slot = self._openings, self._layout.day
        for day in sorted(self._ranked(slot), key=lambda day: day != self._spoken.get(slot)):
            if (slot not in masks or masks[slot][day]) and (fits := self._fitting(day, masks)).any():
                break
        else:
            return None
        entries, choice = openings.on(day)[:, fits], {slot: day}
        # The time comes first, so that "the earliest, with anyone" is the earliest of all.
        for slot in sorted(range(len(openings.slots)), key=lambda slot: slot != self._layout.time):
            if slot in openings.limited:
                free = set(openings.column(entries, slot).tolist())
            else:
                free = set(np.flatnonzero(masks[slot]).tolist() if slot in masks else [0])
            spoken = self._spoken.get(slot, -1)
            choice[slot] = spoken if spoken in free else next(v for v in self._ranked(slot) if v in free)
            if slot in openings.limited:
                entries = entries[:, openings.column(entries, slot) == choice[slot]]
        return choice
