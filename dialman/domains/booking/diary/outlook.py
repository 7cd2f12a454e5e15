"""What a call can see beyond its scenario, and the note of it that a log keeps."""

from collections.abc import Callable
from datetime import date, datetime
from typing import NamedTuple

from msgspec import Struct

from dialman.domains.booking.diary.book import Book, Booking
from dialman.domains.booking.diary.openings import Taken


class Outlook(NamedTuple):
    now: datetime
    book: Book | None = None
    events: Callable[[date], Taken] = lambda day: ()

    def taken(self, day: date, own: str) -> Taken:
        """A call's own booking is not in its way, whether it is being moved or was made just before a crash."""
        return [*self.events(day), *(self.book.taken(day, own) if self.book is not None else ())]


class Finding(Struct, omit_defaults=True):
    """All that one turn of a caller's learned from an outlook. Slots and values are numbers."""

    best: list[int] = []  # a value for each slot, or none where nothing at all is free
    unmet: list[int] = []
    options: dict[int, list[int]] = {}
    reference: str = ""  # for this call's booking, where there is a book
    held: Booking | None = None  # the one whose reference the caller gave
    today: date | None = None
