"""What a caller would accept for each slot.

A term is a value, a weekday, a range such as `14:00..16:00` or `2027-01-11..` with both ends included, a time to be
finished by such as `by-16:00`, or one of `OPEN_TERMS`. A time's term may hold only on certain days, as in
`friday@..11:59`, and then its mask has a row for each day.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.domains.booking.diary.openings import Openings
from dialman.domains.booking.names import TIME, is_day, minutes_of
from dialman.language.tokens import WEEKDAYS

ANY, EARLIEST, LATEST = OPEN_TERMS = ("any", "earliest", "latest")
FINISHED_BY = "by-"
ON = "@"

Mask = NDArray[np.bool_]


class Wish(NamedTuple):
    exact: str = ""  # a single value, which may be one that the calendar lacks
    within: tuple[tuple[str, ...], ...] = ()  # a value must fit one term of each group
    without: tuple[str, ...] = ()

    @property
    def is_given(self) -> bool:
        """An exclusion alone leaves the slot to be asked for."""
        return bool(self.exact or self.within)

    @property
    def terms(self) -> list[str]:
        return [self.exact] if self.exact else [term for group in self.within for term in group]

    @property
    def is_range(self) -> bool:
        """Not one of which any value will do, nor one whose earliest or latest is wanted."""
        return bool(self.within) and not self.order and ANY not in self.within[-1]

    @property
    def order(self) -> str:
        return next((term for term in reversed(self.terms) if term in (EARLIEST, LATEST)), "")


def is_term(openings: Openings, slot: int, term: str) -> bool:
    ends = [end for end in term.split("..", 1) if end]
    if term in OPEN_TERMS:
        return True
    if slot == openings.layout.day:
        return term in WEEKDAYS or (bool(ends) and all(len(end) == 10 and is_day(end) for end in ends))
    if slot == openings.layout.time and ON in term:
        days, _, hours = term.partition(ON)
        return (
            ON not in hours
            and {days, hours}.isdisjoint(OPEN_TERMS)
            and is_term(openings, openings.layout.day, days)
            and is_term(openings, slot, hours)
        )
    if slot == openings.layout.time:
        ends = [term.removeprefix(FINISHED_BY)] if term.startswith(FINISHED_BY) else ends
        return bool(ends) and all(map(TIME.fullmatch, ends))
    return term in openings.values[slot]


def fitting(
    openings: Openings, slot: int, terms: Sequence[str], minutes: int = 1, *, busy: bool = False
) -> Mask:
    """The values that fit any term, for a booking of this length. One must not run into hours that are `busy`."""
    values = np.array(openings.values[slot])
    mask = np.zeros(len(values), bool)
    is_day_slot, is_time_slot = slot == openings.layout.day, slot == openings.layout.time
    for term in terms:
        first, is_range, last = term.partition("..")
        if term in OPEN_TERMS and term not in openings.values[slot]:
            mask[:] = True
        elif is_time_slot and ON in term:
            days, _, hours = term.partition(ON)
            mask = mask | _rows(openings, [days]) & fitting(openings, slot, [hours], minutes, busy=busy)
        elif is_day_slot and term in WEEKDAYS:
            mask |= [WEEKDAYS[day.weekday()] == term for day in openings.days]
        elif is_time_slot and term.startswith(FINISHED_BY):
            mask |= openings.times + minutes <= minutes_of(term.removeprefix(FINISHED_BY))
        elif is_time_slot and is_range and busy and first:
            mask |= (openings.times + minutes > minutes_of(first)) & (values <= (last or "~"))
        elif is_range and (is_day_slot or is_time_slot):
            mask |= (values >= first) & (values <= (last or "~"))
        else:
            mask |= values == term
    return mask


def wanted(openings: Openings, slot: int, wish: Wish, minutes: int = 1) -> Mask:
    """A value that is asked for outright counts although it was ruled out before, unless only for certain days."""
    if wish.exact:
        mask = np.array([value == wish.exact for value in openings.values[slot]])
        paired = [term for term in wish.without if ON in term]
        return mask & ~fitting(openings, slot, paired, minutes, busy=True) if paired else mask
    mask = ~fitting(openings, slot, wish.without, minutes, busy=True)
    for group in wish.within:
        fits = fitting(openings, slot, group, minutes)
        mask = mask & (fits | ~_rows(openings, days_of(group)) if fits.ndim > 1 else fits)
    return mask


def merged(groups: Iterable[Sequence[str]]) -> list[tuple[str, ...]]:
    """The same wish with its ranges as one range, and its lists of weekdays as one list."""
    own = [tuple(group) for group in groups]
    ranges = [group for group in own if len(group) == 1 and ".." in group[0] and ON not in group[0]]
    weekdays = [group for group in own if group and {*group} <= {*WEEKDAYS}]
    ends = [group[0].split("..") for group in ranges]
    first = max((first for first, _ in ends), default="")
    last = min((last for _, last in ends if last), default="")
    shared = tuple(day for day in WEEKDAYS if all(day in group for group in weekdays))
    one: dict[tuple[str, ...], tuple[str, ...]] = {}
    one |= dict.fromkeys(ranges, (f"{first}..{last}",)) if first <= (last or "~") else {}
    one |= dict.fromkeys(weekdays, shared) if shared and weekdays[1:] else {}
    return list(dict.fromkeys(one.get(group, group) for group in own))


def days_of(terms: Sequence[str]) -> list[str]:
    """Those to which a time's terms are tied."""
    return [term.partition(ON)[0] for term in terms if ON in term]


def _rows(openings: Openings, days: Sequence[str]) -> Mask:
    return fitting(openings, openings.layout.day, days)[:, None]
