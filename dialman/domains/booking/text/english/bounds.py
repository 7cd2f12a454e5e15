"""Ranges of days and times, from mentions that the tagger has found to be their ends."""

from collections.abc import Sequence
from datetime import date, timedelta

from dialman.domains.booking.diary.wishes import FINISHED_BY
from dialman.domains.booking.names import TIME, is_day
from dialman.domains.booking.text.english.named import BOUNDS, Named, stepped
from dialman.language.tokens import WEEKDAYS

ENGAGEMENT = 60  # the minutes that "a meeting at 10" is taken to last
_OPENING, _CLOSING = ("after", "beyond", "from"), ("before", "by", "done")


def next_such(weekday: str, start: date) -> date:
    return start + timedelta((WEEKDAYS.index(weekday) - start.weekday()) % 7)


def are_apart(terms: Sequence[str]) -> bool:
    """Whether no day or time can fit all of these terms. Weekdays are left out of account."""
    ends = [
        ("", stepped(term.removeprefix(FINISHED_BY), -1))
        if term.startswith(FINISHED_BY)
        else term.split("..")
        for term in terms
        if term not in WEEKDAYS
    ]
    return bool(ends) and max(own[0] for own in ends) > min(own[-1] or "~" for own in ends)


def with_journey(found: Sequence[Named], lengths: Sequence[int]) -> list[Named]:
    """A length beside a bound, as in "I finish at 1 and it's a 20 minute walk", is time to be left free."""
    minutes = max((length for length in lengths if length <= ENGAGEMENT), default=0)

    def moved(named: Named) -> Named:
        sign = (named.role in _OPENING) - (named.role in _CLOSING)
        is_clock = TIME.fullmatch("".join(named.terms))
        return named._replace(terms=(stepped(named.terms[0], sign * minutes),)) if is_clock else named

    return [moved(named) for named in found] if minutes else list(found)


def as_ranges(found: Sequence[Named], today: date) -> list[Named]:
    """With each bound, or pair of bounds, as a range that is wanted or not."""
    ranged: list[Named] = []
    start: Named | None = None  # the bound just before, which this one may close
    for named in found:
        if named.question or not named.terms:
            ranged.append(named)
        elif named.role == "busy":
            is_time = TIME.fullmatch(named.terms[0])
            terms = (
                (f"{named.terms[0]}..{stepped(named.terms[0], ENGAGEMENT - 1)}",) if is_time else named.terms
            )
            ranged.append(named._replace(role="not", terms=terms))
        elif named.role not in BOUNDS:
            ranged.append(named)
        elif start and start.slot == named.slot and (pair := _pair(start, named, today)):
            ranged[-1] = pair
        else:
            ranged.append(_single(named, today))
        start = named if named.role in (*_OPENING, "since") and named.terms and not named.question else None
    return ranged


def _ends(named: Named, today: date) -> tuple[str, str]:
    if named.terms[0] in WEEKDAYS:
        start = next_such(named.terms[0], today)
        return str(start), str(next_such(named.terms[-1], start))
    first, is_range, last = named.terms[0].partition("..")
    return (first or "00:00", last or "23:59") if is_range else (first, first)


def _limit(named: Named, today: date) -> str:
    """The first or the last value of the range."""
    first, last = _ends(named, today)
    if named.role in ("after", "beyond"):
        return stepped(last, ENGAGEMENT if named.role == "beyond" and not is_day(last) else 1)
    if named.role == "before" or (named.role == "till" and not is_day(last) and first == last):
        return stepped(first, -1)
    return first if named.role in ("from", "since") else last


def _single(named: Named, today: date) -> Named:
    limit = _limit(named, today)
    if named.role == "done" and not is_day(limit):
        term = FINISHED_BY + limit
    else:
        term = f"{limit}.." if named.role in (*_OPENING, "since") else f"..{limit}"
    return named._replace(
        role="not" if named.role in ("since", "till") else "want", terms=(term,), weekday=""
    )


def _pair(start: Named, end: Named, today: date) -> Named | None:
    is_out = start.role == "since" or end.role == "till"
    if end.role not in (*_CLOSING, "till"):
        return None
    pair = start._replace(role="not" if is_out else "want", weekday="")
    if start.weekday and end.weekday and start.role in ("from", "since") and end.role in ("by", "till"):
        first, last = WEEKDAYS.index(start.weekday), WEEKDAYS.index(end.weekday)
        return pair._replace(terms=tuple(WEEKDAYS[(first + n) % 7] for n in range((last - first) % 7 + 1)))
    if end.role == "done" and not is_out and not is_day(end.terms[0]):
        return None  # it depends on how long the booking lasts, so it stays a wish of its own
    low, high = _limit(start, today), _limit(end._replace(role="till") if is_out else end, today)
    if high < low and end.weekday:
        high = stepped(high, 7)
    return pair._replace(terms=(f"{low}..{high}",)) if low <= high else None
