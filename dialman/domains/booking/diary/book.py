"""A booking, and what the receptionist needs of the book that holds them."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Protocol, runtime_checkable

# With no vowels, a reference is never a word, and nothing looks like 0 or 1.
_LETTERS, _DIGITS = "BCDFGHJKMNPQRSTVWXZ", "23456789"
REFERENCE = rf"[{_LETTERS}][{_LETTERS}{_DIGITS}]{{4}}[- ]?[{_LETTERS}{_DIGITS}]{{5}}"


@dataclass(frozen=True)
class Booking:
    """Times are on the clock of the scenario's time zone, and `end` is the first minute that is free again."""

    reference: str
    resource: str  # who or what is busy, or "" for the whole business
    start: datetime
    end: datetime
    values: dict[str, str]  # by slot


@runtime_checkable
class Book(Protocol):
    """Where bookings are kept. A program may give its own database as `bookings=`."""

    def taken(self, day: date, other_than: str) -> Iterable[tuple[str, datetime, datetime]]:
        """The resource, start and end of each booking that touches `day`, but for the one with this reference."""

    def find(self, reference: str) -> Booking | None: ...

    def put(self, booking: Booking) -> bool:
        """Add it, in place of any with its reference, unless it overlaps another of the same resource.

        The check and the write must be one transaction. Returns whether it was written.
        """

    def remove(self, reference: str) -> None: ...


def new_reference() -> str:
    """One of 10^14, drawn by the operating system, so that a dialogue's seed tells nothing of it."""
    rest = "".join(secrets.choice(_LETTERS + _DIGITS) for _ in range(9))
    return reference_in(secrets.choice(_LETTERS) + rest)


def reference_in(text: str) -> str:
    letters = "".join(filter(str.isalnum, text)).upper()
    return f"{letters[:5]}-{letters[5:]}"
