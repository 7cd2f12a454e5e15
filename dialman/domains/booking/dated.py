"""A booking scenario with real dates, whose calls know today's date and may have a ledger."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self
from zoneinfo import ZoneInfo

import msgspec
import numpy as np

from dialman.acts import Act
from dialman.core.dialogue import Facts, Setup
from dialman.core.domain import General, Occupant, Scenario
from dialman.core.play import Match
from dialman.core.recipe import Recipe, Settings, Spaces
from dialman.core.records import Outside, Records
from dialman.core.rules import NOBODY
from dialman.domains.booking import live
from dialman.domains.booking.agents.call_script import CALL_SPACES, CallScript
from dialman.domains.booking.agents.callers import NEAR_DAYS, SimulatedCaller
from dialman.domains.booking.agents.patient import PatientScript
from dialman.domains.booking.agents.questions import IMPLICIT
from dialman.domains.booking.agents.receptionist import ReceptionistScript, SimulatedReceptionist
from dialman.domains.booking.agents.users import SimulatedPatient
from dialman.domains.booking.calendar.details import Detail
from dialman.domains.booking.calendar.entries import Calendar
from dialman.domains.booking.diary.busy import Span
from dialman.domains.booking.diary.closures import closures
from dialman.domains.booking.diary.layout import Layout
from dialman.domains.booking.diary.ledger import Ledger
from dialman.domains.booking.diary.openings import Openings
from dialman.domains.booking.diary.outlook import Outlook
from dialman.domains.booking.game.call import CallGame, Diary
from dialman.domains.booking.game.desk import PATIENT, RECEPTIONIST
from dialman.domains.booking.game.notepad import bits
from dialman.domains.booking.scenario import BookingScenario
from dialman.domains.booking.spec import Rewards, Spec
from dialman.domains.booking.text.call import acts
from dialman.domains.booking.text.call.dialogue import CallDialogue
from dialman.domains.booking.text.call.wording import CallWording
from dialman.domains.booking.text.dialogue import BookingDialogue
from dialman.domains.booking.text.vocabulary import Vocabulary
from dialman.errors import InputError
from dialman.text import quoted
from dialman.users.source import UserSource

if TYPE_CHECKING:
    from dialman.language.reading import Context

YEARS = range(1900, 9000)
WISHES = "wishes"  # the state that sees ranges and openings
GENERAL_NAMES = ("booking-receptionist", "booking-caller")  # by side
GENERAL_BOOKED = 300.0  # what a booking was worth in their training


class DatedScenario(BookingScenario):
    """A dialogue's own `scenario` is a twin of this one as it stands on that day, with `openings`."""

    PROVENANCE = (
        "From the corpus, simulated callers take the kinds of reply that each age group gives to a question. Their "
        "wishes, what suits them and how full the book is are drawn by assumed chances."
    )

    openings: Openings
    day: date | None = None

    def __init__(self, spec: Spec, calendar: Calendar, layout: Layout, *, from_file: bool) -> None:
        super().__init__(spec, calendar)
        self.layout, self._from_file = layout, from_file
        self._twins: dict[date, Self] = {}

    def setting_choices(self) -> dict[str, tuple[str, ...]]:
        """A policy that names no state has the first, which is all that older ones knew."""
        choices = super().setting_choices()
        return choices | {"state": (*choices["state"], WISHES)}

    def recipe(self, side: int, preset: str | None) -> Recipe:
        recipe = super().recipe(side, preset)
        return recipe.changed({"state": WISHES}) if side == RECEPTIONIST and preset is None else recipe

    def general(self, side: int, settings: Settings) -> General | None:
        if side == RECEPTIONIST and (settings["state"] != WISHES or settings["reward"] != "flexible"):
            return None
        scale = self.spec.rewards.exchange / Rewards().exchange or 1.0
        return General(GENERAL_NAMES[side], self._booked_reward - scale * GENERAL_BOOKED, scale)

    def spaces(self, side: int, settings: Settings) -> Spaces:
        if side == RECEPTIONIST and settings.get("state") == WISHES:
            return CALL_SPACES
        return super().spaces(side, settings)

    def script(self, side: int, settings: Settings) -> ReceptionistScript | PatientScript:
        script = super().script(side, settings)
        if not isinstance(script, ReceptionistScript) or settings["state"] != WISHES:
            return script
        # Where nothing is misheard, no reward would teach it to say wishes back, which people need.
        if script.confirmation == NOBODY and not float(settings["misunderstanding"]):
            script = replace(script, confirmation=IMPLICIT)
        return CallScript(**vars(script))

    def game(self, occupants: Sequence[Occupant]) -> CallGame:
        return CallGame(super().game(occupants).terms, self._diary)

    def simulated_user(
        self, side: int, profiles: Sequence[int], users: UserSource | None
    ) -> SimulatedReceptionist | SimulatedPatient:
        user = super().simulated_user(side, profiles, users)
        return SimulatedCaller(**vars(user), diary=self._diary) if side == PATIENT else user

    @cached_property
    def _diary(self) -> Diary:
        layout, sizes = self.layout, np.array(self.calendar.sizes, np.int64)
        sizes[layout.day] = NEAR_DAYS if self.spec.hours else min(sizes[layout.day], NEAR_DAYS)
        person, day, time = (
            0 if slot is None else 1 << slot for slot in (layout.resource, layout.day, layout.time)
        )
        return Diary(person, day, time, bits(layout.texts), sizes)

    @cached_property
    def _details(self) -> dict[str, Detail]:
        return {
            name: Detail.unpacked(self.calendar, packed) for name, packed in (self.spec.details or {}).items()
        }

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
            facts = {**dict.fromkeys(self._details, ""), **(self.spec.facts or {})}  # all that can be asked
            spec = msgspec.structs.replace(self.spec, slots=slots, facts=facts)
            twin.words = Vocabulary(spec, twin.openings.calendar)
            twin.words.wording, twin.values = (
                CallWording(spec, self.layout, day, self._details),
                twin.words.values,
            )
            self._twins.clear()
            self._twins[day] = twin
        return twin

    def start(self, match: Match, setup: Setup) -> BookingDialogue:
        if not setup.today or any(setup.priorities):  # a log from before dates were known
            return super().start(match, setup)
        twin = self.on((now := _moment(setup.today)).date())
        if isinstance(match.agent(PATIENT), SimulatedPatient) and not twin.openings.calendar.is_free({}):
            raise InputError("Nothing is free from today on, so a simulated caller has nothing to ask for.")
        return CallDialogue(twin, twin.words, twin.openings, now, match, setup)

    def understand(self, text: str, side: int, context: "Context") -> list[Act]:
        if self.day is None:
            return super().understand(text, side, context)
        from dialman.domains.booking.text.english.call import dated_setting, read_call
        from dialman.domains.booking.text.english.receptionist import receptionist_acts

        if side != PATIENT:
            return receptionist_acts(text, dated_setting(self.words, self.layout, self.day, context))
        return read_call(text, self.words, self.layout, self.day, context)

    def paraphrase(self, act: Act) -> str:
        wording = CallWording(self.spec, self.layout, self.day or _moment(self.today()).date(), {})
        known = act.kind in ("leave_unclear", "ask_meaning") or all(
            (name or word) in self.slots for name, word in act.arguments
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
        if self.folder:
            self._closures(self.folder, _moment(self.today()).date())

    def ledger(self) -> Ledger:
        if not (self.spec.bookings and self.folder):
            raise InputError(f'{self.name} has no ledger. Name one at its top: bookings = "bookings.db"')
        return Ledger(self.folder / self.spec.bookings)

    def records(self, outside: Outside, people: Sequence[int], key: str | None = None) -> Records | None:
        if PATIENT not in people:  # no simulated caller ever books
            return None
        spec = self.spec
        needs_folder = spec.events or spec.diaries or (spec.bookings and outside.store is None)
        live.check_key(key, outside.store)
        folder = live.home(self.name, key, self.folder, from_file=self._from_file) if needs_folder else None
        book = live.book_from(outside.store, folder / spec.bookings if folder and spec.bookings else None)

        def look() -> Outlook:
            now = _moment(self.today(outside.today))
            return Outlook(now, book, self._closures(folder, now.date()))

        return live.LiveDiary(live.key_for(folder, outside.store), book, look, _reading_on)

    def _closures(self, folder: Path | None, today: date) -> Callable[[date], list[Span]]:
        spec = self.spec
        names = {**({"": spec.events} if spec.events else {}), **(spec.diaries or {})}
        files = {who: folder / name for who, name in names.items()} if folder else {}
        last = max(self.on(today).openings.days) if files else today
        return closures(files, today, max(last, today), spec.time_zone)


def _reading_on(scenario: Scenario, day: date) -> Scenario:
    """In a call that is resumed on a later day, "tomorrow" is counted from that day."""
    twin = copy.copy(scenario)
    assert isinstance(twin, DatedScenario)
    twin.day = day
    return twin


def _moment(text: str) -> datetime:
    try:
        if (moment := datetime.fromisoformat(text)).year in YEARS:
            return moment.replace(tzinfo=None)
    except ValueError:
        pass
    raise InputError(f"Today cannot be {quoted(text)}. Write a date such as 2027-03-10.")
