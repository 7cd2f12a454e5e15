"""A ledger's bookings as rows, as CSV and as iCalendar."""

import csv
import hashlib
import io
from collections.abc import Sequence
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from dialman.domains.booking.diary.book import Booking
from dialman.text import folded, no_formula


def rows(bookings: Sequence[Booking], slots: Sequence[str]) -> list[list[str]]:
    """A header, and then each booking. A slot that the scenario no longer has keeps its column."""
    names = list(dict.fromkeys([*slots, *(name for booking in bookings for name in booking.values)]))
    body = [
        [
            b.reference,
            f"{b.start:%Y-%m-%d %H:%M}",
            f"{b.end:%Y-%m-%d %H:%M}",
            *(b.values.get(n, "") for n in names),
        ]
        for b in bookings
    ]
    return [["reference", "start", "end", *names], *body]


def by_one_customer(bookings: Sequence[Booking], slots: Sequence[str], now: datetime) -> list[list[Booking]]:
    """Coming bookings that agree in these slots, such as the name and the number, wherever there are several."""
    groups: dict[tuple[str, ...], list[Booking]] = {}
    for booking in bookings:
        key = tuple("".join(filter(str.isalnum, folded(booking.values.get(slot, "")))) for slot in slots)
        if booking.end > now and any(key):
            groups.setdefault(key, []).append(booking)
    return [group for group in groups.values() if len(group) > 1]


def as_csv(bookings: Sequence[Booking], slots: Sequence[str]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(no_formula, row) for row in rows(bookings, slots))
    return text.getvalue().encode("utf-8-sig")  # by which Excel knows the encoding


def as_icalendar(bookings: Sequence[Booking], zone: str | None) -> bytes:
    """With no time zone, times are on the reader's own clock. A calendar is often shared, so it has no references."""
    import icalendar

    calendar = icalendar.Calendar(prodid="-//dialman//bookings//EN", version="2.0")
    for booking in bookings:
        event = icalendar.Event()
        event.add("uid", f"{hashlib.sha256(booking.reference.encode()).hexdigest()[:32]}@dialman")
        event.add("dtstamp", datetime.now(UTC))
        for name, moment in (("dtstart", booking.start), ("dtend", booking.end)):
            event.add(name, moment.replace(tzinfo=ZoneInfo(zone)).astimezone(UTC) if zone else moment)
        timing = (f"{booking.start:%Y-%m-%d}", f"{booking.start:%H:%M}")
        event.add("summary", ", ".join(value for value in booking.values.values() if value not in timing))
        calendar.add_component(event)
    return bytes(calendar.to_ical())
