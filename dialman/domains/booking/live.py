"""A live call's clock, events and book. Nothing else in dialman writes a booking."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Any

from dialman.core.dialogue import Dialogue
from dialman.core.domain import Scenario
from dialman.core.records import Records
from dialman.domains.booking.diary.book import Book
from dialman.domains.booking.diary.openings import Taken
from dialman.domains.booking.diary.outlook import Outlook
from dialman.domains.booking.text.call.dialogue import CallDialogue
from dialman.errors import IllegalActError, InputError

Span = tuple[str, datetime, datetime]


class LiveDiary(Records):
    def __init__(
        self,
        key: str,
        clock: Callable[[], datetime],
        book: Book | None,
        events: Callable[[date], Taken],
        reading_on: Callable[[Scenario, date], Scenario],
    ) -> None:
        self.key, self._clock, self._book, self._events, self._reading_on = (
            key,
            clock,
            book,
            events,
            reading_on,
        )
        # What the book has refused, so that a book whose `taken` lags behind cannot have it offered again.
        self._refused: list[Span] = []

    def attached(self, dialogue: Dialogue[Any, Any]) -> Dialogue[Any, Any]:
        twin, now = dialogue.copy(), self._clock()
        if isinstance(twin, CallDialogue):
            twin.outlook = Outlook(now, self._book, self._taken)
            twin.scenario = self._reading_on(twin.scenario, now.date())
        return twin

    def _taken(self, day: date) -> Taken:
        near = [span for span in self._refused if abs(span[1].date() - day) <= timedelta(days=1)]
        return [*self._events(day), *near]

    def keep(self, dialogue: Dialogue[Any, Any]) -> bool:
        if not isinstance(dialogue, CallDialogue):
            return True
        dialogue.outlook = None  # so that hints and copies of this position never reach the book
        if self._book is not None and (booking := dialogue.booking()) and not self._book.put(booking):
            if (span := (booking.resource, booking.start, booking.end)) in self._refused:
                raise InputError("The book refuses this booking, so nothing was booked.")
            self._refused.append(span)
            return False
        if self._book is not None and (cancelled := dialogue.cancelled):
            self._book.remove(cancelled.reference)
        self._refused = []
        return True

    def take_back(self, dialogue: Dialogue[Any, Any]) -> None:
        if self._book is None or not isinstance(dialogue, CallDialogue):
            return
        made, was = dialogue.booking(), dialogue.finding.held
        if not (settled := made or dialogue.cancelled):
            return
        if self._book.find(settled.reference) != made:
            raise IllegalActError("That cannot be undone, as another call has changed the booking since.")
        if was is None:
            self._book.remove(settled.reference)
        elif not self._book.put(was):
            raise IllegalActError("That cannot be undone, as somebody else has booked the old time since.")
