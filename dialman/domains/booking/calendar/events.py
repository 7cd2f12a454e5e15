"""The events of an iCalendar file, as times that are taken."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import MAXYEAR, UTC, date, datetime, time, timedelta, tzinfo
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import icalendar
import numpy as np
import recurring_ical_events

from dialman.domains.booking.calendar.entries import Calendar
from dialman.domains.booking.calendar.spans import (
    MINUTES_A_DAY,
    day_minutes,
    overlapping,
    slot_of,
    time_minutes,
    usual_length,
)
from dialman.domains.booking.names import TIME, is_day
from dialman.errors import InputError
from dialman.files import MEGABYTE, read_text
from dialman.text import one_line, quoted

LARGEST_FILE = 32 * MEGABYTE
_TIMING = {"DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID", "FREEBUSY", None}
_MARGIN = timedelta(days=2)  # more than any two time zones differ


class Span(NamedTuple):
    """On the clock of the scenario's time zone."""

    start: datetime
    end: datetime


def dated_slots(path: Path, values: Sequence[Sequence[str]]) -> list[int]:
    """The slot of days, and then that of times if there is one."""
    day, clock = slot_of(values, is_day), slot_of(values, TIME.fullmatch)
    if day is None or not all(values):
        raise InputError(
            f"{path} is an iCalendar file, whose events say only what is taken. List what can be booked under "
            '[slots], with one slot of dates, such as: day = ["2030-03-25"] and time = ["09:00", "09:30"]'
        )
    return [day] if clock is None else [day, clock]


def without_events(
    calendar: Calendar, values: Sequence[Sequence[str]], path: Path, zone: str | None, duration: int | None
) -> Calendar:
    """The entries that meet no event. Without a slot of times, an entry is its whole day."""
    day, *clock = dated_slots(path, values)
    starts, usual = day_minutes(values[day])[calendar.entries[calendar.limited.index(day)]], MINUTES_A_DAY
    for slot in clock:
        times = time_minutes(values[slot])
        starts = starts + times[calendar.entries[calendar.limited.index(slot)]]
        usual = usual_length(times)
    days = sorted(map(date.fromisoformat, values[day]))
    spans = taken_spans(path, days[0], days[-1], zone)
    first = np.array([math.floor(_minutes(span.start)) for span in spans], np.int64)
    last = np.array([math.ceil(_minutes(span.end)) for span in spans], np.int64)
    ends = starts + (duration if duration and clock else usual)
    # An event with no length still takes the moment at which it starts.
    free = ~overlapping(starts, ends, first, np.maximum(last, first + 1))
    return calendar._replace(entries=calendar.entries[:, free])


def events_by_day(path: Path, first: date, last: date, zone: str | None) -> dict[date, list[Span]]:
    days: dict[date, list[Span]] = {}
    for start, end in taken_spans(path, first, last, zone):
        span = Span(start, max(end, start + timedelta(minutes=1)))
        for day in range(max(start.toordinal(), first.toordinal()), min(end.date(), last).toordinal() + 1):
            days.setdefault(date.fromordinal(day), []).append(span)
    return days


def taken_spans(path: Path, first: date, last: date, zone: str | None) -> list[Span]:
    """Every occurrence on or near these days, other than those that are cancelled or marked as free."""
    text = read_text(path, LARGEST_FILE, "calendar")
    try:
        calendars = icalendar.Calendar.from_ical(text.encode(), multiple=True)
        if not calendars or not text.rstrip().upper().endswith("END:VCALENDAR"):
            raise ValueError("it does not end with END:VCALENDAR")
        moments = [span for one in calendars for span in _occurrences(one, first - _MARGIN, last + _MARGIN)]
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        raise InputError(
            f"{path} cannot be read as iCalendar: {one_line(str(error))[:200]}. Mend it, or export it again."
        ) from None
    zones = {moment.tzinfo for span in moments for moment in span if isinstance(moment, datetime)}
    local = _local_zone(path, zone or calendars[0].get("X-WR-TIMEZONE"), set(filter(None, zones)))
    return [_span_on_clock(start, end, local) for start, end in moments]


def _occurrences(calendar: Any, first: date, last: date) -> Iterator[tuple[date, date]]:
    seen = set()
    for event in calendar.walk("VEVENT"):
        _check_event(event)
        _settle_last_occurrence(event)
        identity = (str(event.get("UID")), str(event.get("SEQUENCE", 0)))
        if "RECURRENCE-ID" not in event:
            if identity in seen:  # the library would keep only one of the two
                event.pop("UID", None)
            seen.add(identity)
    for event in recurring_ical_events.of(calendar).between(first, last):
        status, transparency = (str(event.get(name, "")).strip().upper() for name in ("STATUS", "TRANSP"))
        if status != "CANCELLED" and transparency != "TRANSPARENT":
            start, end = event["DTSTART"].dt, event["DTEND"].dt
            yield start, end + timedelta(days=1) if end == start and not isinstance(end, datetime) else end
    for listing in calendar.walk("VFREEBUSY"):
        for name, period in listing.property_items():
            if name == "FREEBUSY" and period.params.get("FBTYPE", "").upper() != "FREE":
                yield period.start, period.end


def _settle_last_occurrence(event: Any) -> None:
    """An UNTIL with no time counts its whole day, and one with no zone is on the event's own clock."""
    start = event["DTSTART"].dt
    for name, rule in event.property_items(recursive=False):
        if name == "RRULE" and "UNTIL" in rule and isinstance(start, datetime):
            until = rule["UNTIL"][0]
            if not isinstance(until, datetime):
                until = datetime.combine(until, time(23, 59, 59))
            if start.tzinfo and not until.tzinfo and until.year < MAXYEAR:
                until = until.replace(tzinfo=start.tzinfo).astimezone(UTC)
            rule["UNTIL"] = [until]


def _check_event(event: Any) -> None:
    """The libraries pass over some of what they cannot read, which would leave its time free."""
    title = f"the event {quoted(str(event['SUMMARY']))}" if event.get("SUMMARY") else "an event"
    with suppress(LookupError, ValueError, AttributeError):  # the start may be what is wrong
        title += f" on {event['DTSTART'].dt:%Y-%m-%d}"
    for name, problem in event.errors:
        if name in _TIMING:
            raise ValueError(f"{title} is damaged ({problem})")
    if "DTSTART" not in event:
        raise ValueError(f"{title} has no start")
    for name, value in event.property_items(recursive=False):
        if name == "RRULE" and {"SECONDLY", "MINUTELY"} & set(value.get("FREQ", ())):
            raise ValueError(f"{title} repeats more often than hourly")
        naive = name in ("DTSTART", "DTEND") and isinstance(value.dt, datetime) and not value.dt.tzinfo
        if naive and "TZID" in value.params:
            raise ValueError(f"{title} has the unknown time zone {quoted(value.params['TZID'])}")


def _local_zone(path: Path, name: str | None, used: set[tzinfo]) -> tzinfo:
    """The named zone, or else the events' own. Exports use UTC wherever their owner lives."""
    example = 'such as: time_zone = "Europe/London"'
    if name:
        try:
            return ZoneInfo(name)
        except (ValueError, LookupError, OSError):
            raise InputError(f"There is no time zone {quoted(name)}. Name one, {example}") from None
    own = {str(zone): zone for zone in used if str(zone) != "UTC"}
    if used and len(own) != 1:
        raise InputError(
            f"{path} gives its times in {'several time zones' if own else 'UTC'}. "
            f"Name your own at the top of the scenario, {example}"
        )
    return next(iter(own.values()), UTC)


def _span_on_clock(start: date, end: date, zone: tzinfo) -> Span:
    """Where the clocks go back, an event can end at an earlier reading than it began."""
    return Span(*sorted((_on_clock(start, zone), _on_clock(end, zone))))


def _on_clock(moment: date, zone: tzinfo) -> datetime:
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time())
    return moment.astimezone(zone).replace(tzinfo=None) if moment.tzinfo else moment


def _minutes(moment: datetime) -> float:
    return moment.toordinal() * MINUTES_A_DAY + moment.hour * 60 + moment.minute + moment.second / 60
