"""A booking scenario: its slots, its calendar, and the settings of a policy for it."""

import math
from functools import cached_property
from pathlib import Path
from typing import Any

from dialman.domains.booking import checks, patients
from dialman.domains.booking.calendar import Calendar
from dialman.domains.booking.dialogue import BookingDialogue
from dialman.domains.booking.kinds import HELP, KINDS, long_name
from dialman.domains.booking.moves import (
    CONFIRMATIONS,
    MOST_PAPER_SLOTS,
    PATIENT_SIGHT,
    RECEPTIONISTS,
    WIZARDS,
    receptionist_sight,
)
from dialman.domains.booking.names import value_name
from dialman.domains.booking.rules import PATIENT, RECEPTIONIST, Desk, Terms
from dialman.domains.booking.spec import Spec
from dialman.domains.booking.wording import Wording
from dialman.domains.booking.world import BookingWorld
from dialman.domains.interface import Dialogue, Facts, Recipe, Scenario, Settings, Setup, Sight
from dialman.domains.kernel import World, seeded
from dialman.errors import InputError
from dialman.language.lexicon import Lexicon, Topic
from dialman.text import figure, listed, quoted
from dialman.users.source import UserSource

_RATES = {"misunderstanding": checks.MOST_MISUNDERSTANDING, "asks_for_taken": 1.0}  # and their limits

DEFAULT_RECIPE = Recipe(
    dialogues=1_000_000, exploration=(0.6, 0.2), step=(0.005, 0.0001), trace_decay=0.1, experience=50
)
# The paper gives only the learner and the number of dialogues. The rest is tuned for its unmasked state.
PAPER_RECIPE = Recipe(
    learner="sarsa",
    dialogues=30_000,
    exploration=(0.3, 0.02),
    step=(0.1, 0.005),
    trace_decay=0.5,
    discount=0.95,
    experience=1,
    settings={"state": "paper", "asks_for_taken": "0"},
)


def build(data: dict[str, Any], origin: str, folder: Path | None) -> Scenario:
    return BookingScenario(*checks.checked(data, origin, folder))


class BookingScenario(Scenario):
    USUAL_CORPUS = "appointments"

    def __init__(self, spec: Spec, calendar: Calendar) -> None:
        self.spec, self.calendar, self.data = spec, calendar, checks.stored(spec)
        self.name, self.title = spec.name, spec.title or spec.name
        self.roles = (spec.roles[RECEPTIONIST], spec.roles[PATIENT])
        self.slots = tuple(spec.slots)
        self.values: tuple[tuple[str, ...], ...] = tuple(map(tuple, spec.slots.values()))
        self.wording = Wording(spec)

    @cached_property
    def numbers(self) -> list[dict[str, int]]:
        """For each slot, its values' positions, by name and by each synonym that only one value has."""
        tables = []
        for slot, values in zip(self.slots, self.values, strict=True):
            numbers = {value: number for number, value in enumerate(values)}
            owners: dict[str, set[int]] = {}
            for value, others in self._synonyms(slot).items():
                for other in others if value in numbers else ():
                    owners.setdefault(value_name(other), set()).add(numbers[value])
            tables.append({word: min(own) for word, own in owners.items() if len(own) == 1} | numbers)
        return tables

    def _synonyms(self, slot: str) -> dict[str, tuple[str, ...]]:
        labels, synonyms = self.spec.labels.get(slot, {}), self.spec.synonyms.get(slot, {})
        return {
            word: (*synonyms.get(word, ()), *([labels[word].removeprefix("the ")] if word in labels else []))
            for word in {**synonyms, **labels}
        }

    def warnings(self) -> list[str]:
        found = []
        for slot, (name, values) in enumerate(zip(self.slots, self.values, strict=True)):
            free = set(self.calendar.options(slot, {}).tolist())
            if never := [value for number, value in enumerate(values) if number not in free]:
                found.append(f"slots.{name}: nothing is free for {listed(never)}.")
        terms = self._terms(self.settled({}))
        if terms.booked <= terms.filled * terms.slots:
            found.append("rewards.booked: a booking is worth no more than its filled slots. Raise it.")
        return found

    def act_help(self) -> Facts:
        choice: dict[int, int] = {}
        for slot in range(len(self.slots)):
            choice[slot] = int(self.calendar.options(slot, choice)[0])
        words = [f"{self.slots[slot]}={self.values[slot][value]}" for slot, value in choice.items()]
        samples = {"whole": " ".join(words[:2]), "pair": words[-1], "slot": self.slots[-1]}
        return [
            (f"{kind} {pattern.format_map(samples)}".strip(), meaning.format_map(samples))
            for kind, (pattern, meaning) in HELP.items()
        ]

    def is_act(self, word: str) -> bool:
        return long_name(word) is not None

    @cached_property
    def _topics(self) -> tuple[Topic, ...]:
        return tuple(
            Topic(slot, values, self._synonyms(slot))
            for slot, values in zip(self.slots, self.values, strict=True)
        )

    def lexicon(self, side: int) -> Lexicon:
        return Lexicon(KINDS[side], self._topics)

    def profiles(self, side: int) -> tuple[str, ...]:
        return RECEPTIONISTS if side == RECEPTIONIST else patients.PATIENTS

    def setting_choices(self) -> dict[str, tuple[str, ...]]:
        rates = {name: (figure(getattr(self.spec, name)), "0", "0.1", "0.2", "0.3") for name in _RATES}
        return {
            "reward": ("flexible", "strict"),
            "state": ("summary", "paper"),
            "confirmation": ("learned", *CONFIRMATIONS),
            "strategy": ("learned", *WIZARDS),
            **{name: tuple(dict.fromkeys(values)) for name, values in rates.items()},
        }

    def settled(self, settings: Settings) -> dict[str, str]:
        """A rate may be any share, such as 0.15 or 15%, and not only one of the choices."""
        settled = super().settled({name: value for name, value in settings.items() if name not in _RATES})
        settled |= {name: _rate(name, settings[name]) for name in _RATES if name in settings}
        if settled["state"] == "paper":
            if len(self.slots) > MOST_PAPER_SLOTS:
                raise InputError(f"The paper's state serves {MOST_PAPER_SLOTS} slots at most. Leave it out.")
            if settled["confirmation"] != "learned" or settled["strategy"] != "learned":
                raise InputError("The paper's state has no mask, so it takes no confirmation or strategy.")
        return settled

    def yardstick(self, settings: Settings) -> Settings:
        """Every policy is tested on the flexible reward, and a fixed strategy is one of the mask's many."""
        return {**settings, "reward": "flexible", "confirmation": "learned", "strategy": "learned"}

    def recipe(self, side: int, preset: str | None) -> Recipe:
        if preset is None:
            return DEFAULT_RECIPE
        if preset.casefold() != "paper" or side != RECEPTIONIST:
            raise InputError(
                f"There is no preset {quoted(preset)} for the {self.roles[side]}. "
                f"The only one is paper, for the {self.roles[RECEPTIONIST]}."
            )
        return PAPER_RECIPE

    def sight(self, side: int, settings: Settings) -> Sight:
        if side == PATIENT:
            return PATIENT_SIGHT
        return receptionist_sight(self.slots, settings.get("state") == "paper")

    def _terms(self, settings: Settings) -> Terms:
        spec, rewards, slots = self.spec, self.spec.rewards, len(self.slots)
        return Terms(
            slots=slots,
            every_slot=(1 << slots) - 1,
            exchanges=spec.exchanges or max(30, 10 * slots),
            filled=float(rewards.filled),
            confirmed=float(rewards.confirmed),
            booked=float(rewards.filled * (slots + 1) if rewards.booked is None else rewards.booked),
            exchange=float(rewards.exchange),
            wrong_order=float(rewards.wrong_order),
            misunderstanding=float(settings["misunderstanding"]),
            overlook_implicit=float(spec.overlooked.implicit),
            overlook_explicit=float(spec.overlooked.explicit),
            taken=float(settings["asks_for_taken"]),
            strict=settings["reward"] == "strict",
            paper=settings["state"] == "paper",
            confirmation=("learned", *CONFIRMATIONS).index(settings["confirmation"]) - 1,
            wizard=("learned", *WIZARDS).index(settings["strategy"]) - 1,
        )

    def world(self, settings: tuple[Settings, Settings], users: UserSource | None) -> World:
        """The receptionist's settings rule. A patient's rate counts where the other's is the scenario's."""
        usual, own = self.settled({}), self.settled(settings[RECEPTIONIST])
        theirs = self.settled(settings[PATIENT])
        terms = self._terms(own | {name: theirs[name] for name in _RATES if own[name] == usual[name]})
        tables = patients.fitted(users, self.roles, self.slots) if users else patients.absent(terms.slots)
        return BookingWorld(terms, *tables)

    def start(self, world: World, setup: Setup) -> Dialogue:
        assert isinstance(world, BookingWorld)
        if any(setup.priorities):
            raise InputError(f"{self.name} is a booking, which has no priorities. Leave them out.")
        desk = Desk(luck=seeded(setup.seed, 0), profile=list(setup.profiles))
        world.begin(desk, setup.first)
        return BookingDialogue(self, world, desk, setup.seed)


def _rate(name: str, text: str) -> str:
    try:
        rate = float(text.strip().removesuffix("%")) / (100 if text.strip().endswith("%") else 1)
    except ValueError:
        rate = math.nan
    if not 0 <= rate <= _RATES[name]:
        raise InputError(
            f"{name} cannot be {quoted(text)}. Give 0 to {figure(_RATES[name])}, such as 0.2 or 20%."
        )
    return figure(rate)
