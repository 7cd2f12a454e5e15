"""A live call's clock, events and book, and how a log finds them again. Nothing else in dialman writes a booking."""

import hashlib
import os
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

from dialman import places
from dialman.core.dialogue import Dialogue
from dialman.core.domain import Scenario
from dialman.core.records import Records
from dialman.domains.booking.diary.book import Book, Booking
from dialman.domains.booking.diary.busy import Span
from dialman.domains.booking.diary.ledger import Ledger
from dialman.domains.booking.diary.outlook import Outlook
from dialman.domains.booking.text.call.dialogue import CallDialogue
from dialman.errors import IllegalActError, InputError

_GIVEN = "given"  # begins the key of a call whose book was not the scenario's own


class LiveDiary(Records):
    def __init__(
        self,
        key: str,
        book: Book | None,
        look: Callable[[], Outlook],
        reading_on: Callable[[Scenario, date], Scenario],
    ) -> None:
        self.key, self._book, self._look, self._reading_on = key, book, look, reading_on
        # What the book has refused, so that a book whose `taken` lags behind cannot have it offered again.
        self._refused: list[Span] = []

    def attached(self, dialogue: Dialogue[Any, Any]) -> Dialogue[Any, Any]:
        twin, outlook = dialogue.copy(), self._look()
        if isinstance(twin, CallDialogue):
            twin.outlook = outlook._replace(events=lambda day: [*outlook.events(day), *self._refused])
            twin.scenario = self._reading_on(twin.scenario, outlook.now.date())
        return twin

    def keep(self, dialogue: Dialogue[Any, Any]) -> bool:
        if not isinstance(dialogue, CallDialogue):
            return True
        dialogue.outlook = None  # so that hints and copies of this position never reach the book
        if self._book is not None and dialogue.settled:
            made, was = dialogue.settled
            if made and not _put(self._book, made):
                if (span := (made.resource, made.start, made.end)) in self._refused:
                    raise InputError("The book refuses this booking, so nothing was booked.")
                self._refused.append(span)
                return False
            if was and not made:
                self._book.remove(was.reference)
        self._refused = []
        return True

    def lost_line(self, before: Dialogue[Any, Any], after: Dialogue[Any, Any] | None) -> str:
        """A call that goes on tells of a booking by itself, and lets the caller change it."""
        if self._book is None or not isinstance(before, CallDialogue):
            return ""
        if isinstance(after, CallDialogue) and after.settled:
            return ""
        held = before.finding.held
        if held and before.errand.is_put:
            is_lost = self._book.find(held.reference) is None
        elif (put := before.read_back()) and (after is None or after.over):
            written = self._book.find(held.reference if held else before.finding.reference)
            is_lost = written is not None and written != held and written.values == put
        else:
            is_lost = False
        return "yes" * is_lost

    def take_back(self, dialogue: Dialogue[Any, Any]) -> None:
        if self._book is None or not isinstance(dialogue, CallDialogue) or not dialogue.settled:
            return
        made, was = dialogue.settled
        reference = next(booking.reference for booking in (made, was) if booking)
        if self._book.find(reference) != made:
            raise IllegalActError("That cannot be undone, as another call has changed the booking since.")
        if was is None:
            self._book.remove(reference)
        elif not _put(self._book, was):
            raise IllegalActError("That cannot be undone, as somebody else has booked the old time since.")


def _put(book: Book, booking: Booking) -> bool:
    if (written := book.put(booking)) is None:  # which must not pass for a time that was taken
        raise InputError(
            "The book's put returned None. Return True where it wrote the booking, and else False."
        )
    return written


def book_from(store: object, own: Path | None) -> Book | None:
    """The one that a program gave, or else the scenario's `own` ledger."""
    if store is None:
        return None if own is None else Ledger(own)
    if isinstance(store, str | os.PathLike):
        return Ledger(Path(store))
    if not isinstance(store, Book):
        raise InputError("bookings takes a path, or an object with taken, find, put and remove.")
    return store


def key_for(folder: Path | None, store: object = None) -> str:
    """What a log keeps in place of a path."""
    digest = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:16] if folder else ""
    return digest if store is None else _GIVEN + digest


def check_key(key: str | None, store: object) -> None:
    if store is None and key and key.startswith(_GIVEN):
        raise InputError("This call kept its bookings in a book that it was given. Give bookings= again.")


def home(name: str, key: str | None, folder: Path | None, *, from_file: bool) -> Path:
    """The folder of the scenario's file. Where it came from a log, `folder` is the log's, and only a guess."""
    if from_file and folder:
        places.remember(key_for(folder), folder)
        return folder
    digest = (key or "").removeprefix(_GIVEN)
    for guess in [*places.recall(digest), *filter(None, [folder])]:
        if digest == key_for(guess) and guess.is_dir():
            return guess
    remedy = (
        "Resume it in Python with bookings=, or start a new call"
        if digest
        else "Name the scenario's file too"
    )
    raise InputError(f"The folder of {name}, with its ledger and calendar, is not known here. {remedy}.")
