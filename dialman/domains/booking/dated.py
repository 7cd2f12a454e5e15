"""A booking scenario with real dates, whose calls know today's date and may have a ledger."""

import copy
import hashlib
import os
from collections.abc import Callable, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self
from zoneinfo import ZoneInfo

import msgspec

from dialman import places
from dialman.acts import Act
from dialman.core.dialogue import Facts, Setup
from dialman.core.domain import Scenario
from dialman.core.play import Match
from dialman.core.records import Outside, Records
from dialman.domains.booking.agents.users import SimulatedPatient
from dialman.domains.booking.calendar.entries import Calendar
from dialman.domains.booking.diary.book import Book
from dialman.domains.booking.diary.layout import Layout
from dialman.domains.booking.diary.ledger import Ledger
from dialman.domains.booking.diary.openings import Openings, Taken
from dialman.domains.booking.game.desk import PATIENT
from dialman.domains.booking.live import LiveDiary
from dialman.domains.booking.scenario import BookingScenario
from dialman.domains.booking.spec import Spec
from dialman.domains.booking.text.call import acts
from dialman.domains.booking.text.call.dialogue import CallDialogue
from dialman.domains.booking.text.call.wording import CallWording
from dialman.domains.booking.text.dialogue import BookingDialogue
from dialman.domains.booking.text.vocabulary import Vocabulary
from dialman.errors import InputError
from dialman.text import quoted

if TYPE_CHECKING:
    from dialman.language.reading import Context

YEARS = range(1900, 9000)
_GIVEN = "given"  # begins the key of a call whose book was not the scenario's own


class DatedScenario(BookingScenario):
    """A dialogue's own `scenario` is a twin of this one as it stands on that day, with `openings`."""

    openings: Openings
    day: date | None = None

    def __init__(self, spec: Spec, calendar: Calendar, layout: Layout, *, from_file: bool) -> None:
        super().__init__(spec, calendar)
        self.layout, self._from_file = layout, from_file
        self._twins: dict[date, Self] = {}
        self._events: dict[tuple[Path, int, date], Callable[[date], Taken]] = {}

    def today(self, given: object = None) -> str:
        if given is None:
            zone = ZoneInfo(self.spec.time_zone) if self.spec.time_zone else None
            return f"{datetime.now(zone):%Y-%m-%dT%H:%M}"
        return _moment(str(given)).date().isoformat()

    def on(self, day: date) -> Self:
        if not (twin := self._twins.get(day)):
            twin = copy.copy(self)
            twin.day, twin.openings = day, Openings(self.spec, self.calendar, self.layout, day)
            slots = dict(zip(self.slots, twin.openings.values, strict=True))
            spec = msgspec.structs.replace(self.spec, slots=slots)
            twin.words = Vocabulary(spec, twin.openings.calendar)
            twin.words.wording, twin.values = CallWording(spec, self.layout, day), twin.words.values
            self._twins.clear()
            self._twins[day] = twin
        return twin

    def start(self, match: Match, setup: Setup) -> BookingDialogue:
        if not setup.today or any(setup.priorities):  # a log from before dates were known
            return super().start(match, setup)
        twin = self.on((now := _moment(setup.today)).date())
        if not isinstance(match.agent(PATIENT), SimulatedPatient):
            return CallDialogue(twin, twin.words, twin.openings, now, match, setup)
        if not twin.openings.calendar.is_free({}):
            raise InputError("Nothing is free from today on, so a simulated caller has nothing to ask for.")
        return BookingDialogue(twin, twin.words, match, setup)

    def understand(self, text: str, side: int, context: "Context") -> list[Act]:
        if side != PATIENT or self.day is None:
            return super().understand(text, side, context)
        from dialman.domains.booking.text.call.english.line import read_line

        return read_line(text, self.words, self.layout, self.day, context)

    def paraphrase(self, act: Act) -> str:
        wording = CallWording(self.spec, self.layout, self.day or _moment(self.today()).date())
        known = act.kind in ("leave_unclear", "ask_meaning") or all(
            name in self.slots for name, _ in act.arguments
        )
        return (known and wording.paraphrase(act)) or super().paraphrase(act)

    def is_act(self, word: str) -> bool:
        return word in acts.KINDS or super().is_act(word)

    def act_help(self) -> Facts:
        twin = self.on(self.day or _moment(self.today()).date())
        usual = BookingScenario.act_help(twin) if twin.openings.calendar.is_free({}) else []
        return [*usual, *acts.help_for(self.slots[self.layout.day])]

    def warnings(self) -> list[str]:
        if not self.on(_moment(self.today()).date()).openings.calendar.is_free({}):
            return ["slots: nothing is free from today on, so every caller is turned away. Add dates."]
        return [warning for warning in super().warnings() if not (self.spec.hours and "slots.day" in warning)]

    def rehearse(self) -> None:
        if self.spec.events and self.folder:
            self._events_in(self.folder / self.spec.events, _moment(self.today()).date())

    def ledger(self) -> Ledger:
        if not (self.spec.bookings and self.folder):
            raise InputError(f'{self.name} has no ledger. Name one at its top: bookings = "bookings.db"')
        return Ledger(self.folder / self.spec.bookings)

    def records(self, outside: Outside, people: Sequence[int], key: str | None = None) -> Records | None:
        if PATIENT not in people:  # no simulated caller ever books
            return None
        today, store, spec = outside.today, outside.store, self.spec
        needs_folder = spec.events or (spec.bookings and store is None)
        if store is None and key and key.startswith(_GIVEN):
            raise InputError("This call kept its bookings in a book that it was given. Give bookings= again.")
        folder = self._home(key and key.removeprefix(_GIVEN)) if needs_folder else None
        if isinstance(store, str | os.PathLike):
            book: Book | None = Ledger(Path(store))
        elif store is None or isinstance(store, Book):
            book = (
                store
                if store is not None
                else Ledger(folder / spec.bookings)
                if folder and spec.bookings
                else None
            )
        else:
            raise InputError("bookings takes a path, or an object with taken, find, put and remove.")

        def clock() -> datetime:
            return _moment(self.today(today))

        def events(day: date) -> Taken:
            return (
                self._events_in(folder / spec.events, clock().date())(day) if folder and spec.events else ()
            )

        key = _GIVEN * (store is not None) + (_key(folder) if folder else "")
        return LiveDiary(key, clock, book, events, _reading_on)

    def _home(self, key: str | None) -> Path:
        """The folder of the scenario's file. A log has only its key, and a policy has nothing."""
        if self._from_file and self.folder:
            places.remember(_key(self.folder), self.folder)
            return self.folder
        for folder in [*places.recall(key or ""), *filter(None, [self.folder])]:
            if key == _key(folder) and folder.is_dir():
                return folder
        remedy = (
            "Resume it in Python with bookings=, or start a new call"
            if key
            else "Name the scenario's file too"
        )
        raise InputError(
            f"The folder of {self.name}, with its ledger and calendar, is not known here. {remedy}."
        )

    def _events_in(self, path: Path, today: date) -> Callable[[date], Taken]:
        """The file is read again when it has changed, so that a service which runs for days sees new events."""
        from dialman.domains.booking.calendar.events import events_by_day

        version = (path, path.stat().st_mtime_ns if path.exists() else 0, today)
        if not (events := self._events.get(version)):
            days = events_by_day(path, today, self.on(today).openings.days[-1], self.spec.time_zone)

            def events(day: date) -> Taken:
                return [("", *span) for span in days.get(day, ())]

            self._events = {version: events}
        return events


def _reading_on(scenario: Scenario, day: date) -> Scenario:
    """In a call that is resumed on a later day, "tomorrow" is counted from that day."""
    twin = copy.copy(scenario)
    assert isinstance(twin, DatedScenario)
    twin.day = day
    return twin


def _key(folder: Path) -> str:
    return hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:16]


def _moment(text: str) -> datetime:
    try:
        if (moment := datetime.fromisoformat(text)).year in YEARS:
            return moment.replace(tzinfo=None)
    except ValueError:
        pass
    raise InputError(f"Today cannot be {quoted(text)}. Write a date such as 2027-03-10.")
