"""What a call can see beyond its scenario, and the note of it that a log keeps."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

import msgspec

from dialman.domains.booking.diary.book import Book, Booking
from dialman.domains.booking.diary.busy import Busy, Span
from dialman.domains.booking.diary.ledger import Ledger
from dialman.errors import InputError


class Outlook(NamedTuple):
    now: datetime
    book: Book | None = None
    events: Callable[[date], Iterable[Span]] = lambda day: ()

    def find(self, reference: str) -> Booking | None:
        """One that is over is nobody's to change."""
        held = self.book.find(reference) if self.book is not None and reference else None
        return held if held and held.end > self.now and held.start.date() >= self.now.date() else None

    def closed(self, day: date) -> list[tuple[int, int]]:
        """The minutes of a day in which an event closes the whole business."""
        _, firsts, lasts = Busy.of(day, [span for span in self.events(day) if not span[0]]).rows.tolist()
        return list(zip(firsts, lasts, strict=True))

    def busy(self, days: Sequence[date], own: str, also: Sequence[Span]) -> list[list[Busy]]:
        """A call's `own` booking is not in its way, whether it is being moved or was made just before a crash."""
        if isinstance(self.book, Ledger):
            booked = [[busy] for busy in self.book.busy(days, own)]
        else:
            book = self.book
            booked = [[] if book is None else [Busy.of(day, book.taken(day, own))] for day in days]
        for day, busy in zip(days, booked, strict=True):
            if others := [*self.events(day), *also]:
                busy.append(Busy.of(day, others))
        return booked


class Finding(msgspec.Struct, omit_defaults=True):
    """All that one turn of a caller's learned from an outlook. Slots and values are numbers."""

    best: list[int] = []  # a value for each slot, or none where nothing at all is free
    unmet: list[int] = []
    options: dict[int, list[int]] = {}
    reference: str = ""  # for the booking in hand, where there is a book
    held: Booking | None = None  # the one whose reference the caller gave
    today: date | None = None
    # The minutes that events take of a day that was asked about.
    closed: dict[date, list[tuple[int, int]]] = {}
    following: "Finding | None" = None  # for the call's next booking, where this turn settled one


def logged_finding(logged: Mapping[str, Any], sizes: Sequence[int]) -> Finding:
    """`sizes` says how many values each slot has."""

    def is_sound(finding: Finding) -> bool:
        chosen = [*enumerate(finding.best), *((slot, 0) for slot in finding.unmet)]
        chosen += [(slot, value) for slot, values in finding.options.items() for value in values]
        return (
            len(finding.best) in (0, len(sizes))
            and all(0 <= slot < len(sizes) and 0 <= value < sizes[slot] for slot, value in chosen)
            and (finding.following is None or is_sound(finding.following))
        )

    try:
        if is_sound(finding := msgspec.convert(logged, Finding, str_keys=True)):
            return finding
    except msgspec.ValidationError:
        pass
    raise InputError("What it found in the calendar is not of this scenario.")
