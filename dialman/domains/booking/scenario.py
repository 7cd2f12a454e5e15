"""A booking scenario: its slots, its calendar, and the settings of a policy for it."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from dialman.acts import Act
from dialman.core.dialogue import Facts, Setup
from dialman.core.domain import Occupant, Scenario
from dialman.core.play import Match
from dialman.core.recipe import Recipe, Settings, Spaces
from dialman.core.rules import NOBODY
from dialman.domains.booking import checks
from dialman.domains.booking.agents import fitting
from dialman.domains.booking.agents.patient import PATIENT_SPACES, PatientScript
from dialman.domains.booking.agents.questions import CONFIRMATIONS, FLEXIBLE, RECEPTIONISTS, WIZARDS
from dialman.domains.booking.agents.receptionist import (
    MOST_PAPER_SLOTS,
    ReceptionistScript,
    SimulatedReceptionist,
    receptionist_spaces,
)
from dialman.domains.booking.agents.users import Overlooking, SimulatedPatient
from dialman.domains.booking.calendar.entries import Calendar
from dialman.domains.booking.game.booking import BookingGame
from dialman.domains.booking.game.desk import PATIENT, RECEPTIONIST, Terms
from dialman.domains.booking.game.kinds import HELP, KINDS, long_name
from dialman.domains.booking.spec import Spec
from dialman.domains.booking.text.dialogue import BookingDialogue
from dialman.domains.booking.text.vocabulary import Vocabulary
from dialman.errors import InputError
from dialman.language.lexicon import Lexicon
from dialman.text import figure, listed, quoted
from dialman.users.source import UserSource

if TYPE_CHECKING:
    from dialman.language.reading import Context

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


class BookingScenario(Scenario):
    USUAL_CORPUS = "appointments"
    PROVENANCE = (
        "From the corpus, simulated users take the kinds of reply that each age group gives to a question. Which "
        "values they want, and so what they accept, come from their profiles and the scenario. To learn all of it "
        "from data, see: dialman new --from"
    )

    def __init__(self, spec: Spec, calendar: Calendar) -> None:
        self.spec, self.calendar, self.data = spec, calendar, checks.stored(spec)
        self.name, self.title = spec.name, spec.title or spec.name
        self.roles = (spec.roles[RECEPTIONIST], spec.roles[PATIENT])
        self.words = Vocabulary(spec, calendar)
        self.slots, self.values = self.words.slots, self.words.values

    def warnings(self) -> list[str]:
        found = []
        for slot, (name, values) in enumerate(zip(self.slots, self.values, strict=True)):
            free = set(self.calendar.options(slot, {}).tolist())
            if never := [value for number, value in enumerate(values) if number not in free]:
                found.append(f"slots.{name}: nothing is free for {listed(never)}.")
        if self._booked_reward <= self.spec.rewards.filled * len(self.slots):
            found.append("rewards.booked: a booking is worth no more than its filled slots. Raise it.")
        return found

    def notes_on_resuming(self) -> list[str]:
        stale = (
            "This books from the log's copy of the calendar, so it may offer a time that has been taken since. "
            "To use today's calendar, start a new chat with the scenario."
        )
        return [stale] if self.spec.packed.slots else []

    def act_help(self) -> Facts:
        choice: dict[int, int] = {}
        for slot in range(len(self.slots)):
            choice[slot] = int(self.words.calendar.options(slot, choice)[0])
        words = [f"{self.slots[slot]}={self.values[slot][value]}" for slot, value in choice.items()]
        samples = {"whole": " ".join(words[:2]), "pair": words[-1], "slot": self.slots[-1]}
        return [
            (f"{kind} {pattern.format_map(samples)}".strip(), meaning.format_map(samples))
            for kind, (pattern, meaning) in HELP.items()
        ]

    def is_act(self, word: str) -> bool:
        return long_name(word) is not None

    def lexicon(self, side: int) -> Lexicon:
        return Lexicon(KINDS[side], self.words.topics)

    def understand(self, text: str, side: int, context: "Context") -> list[Act]:
        from dialman.domains.booking.text.english.turn import read_turn

        return read_turn(text, self.lexicon(side), context, self.words.wording.label)

    def profiles(self, side: int) -> tuple[str, ...]:
        return RECEPTIONISTS if side == RECEPTIONIST else fitting.PATIENTS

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

    def spaces(self, side: int, settings: Settings) -> Spaces:
        if side == PATIENT:
            return PATIENT_SPACES
        return receptionist_spaces(self.slots, settings.get("state") == "paper")

    @property
    def _booked_reward(self) -> float:
        rewards = self.spec.rewards
        return float(rewards.filled * (len(self.slots) + 1) if rewards.booked is None else rewards.booked)

    def game(self, occupants: Sequence[Occupant]) -> BookingGame:
        """The receptionist's settings rule. A patient's rate counts where the other's is the scenario's."""
        (own, strategy), (theirs, patient) = occupants
        usual, rewards, slots = self.settled({}), self.spec.rewards, len(self.slots)
        rates = {name: float((theirs if own[name] == usual[name] else own)[name]) for name in _RATES}
        terms = Terms(
            slots=slots,
            exchanges=self.spec.exchanges or max(30, 10 * slots),
            filled_reward=float(rewards.filled),
            confirmed_reward=float(rewards.confirmed),
            booked_reward=self._booked_reward,
            exchange_cost=float(rewards.exchange),
            wrong_order_cost=float(rewards.wrong_order),
            strict=own["reward"] == "strict",
            misunderstanding=rates["misunderstanding"],
            busy=rates["asks_for_taken"],
            system_initiative=own["strategy"] in WIZARDS or strategy not in (NOBODY, FLEXIBLE),
            repetition_confirms=own["state"] != "paper",
            yes_takes_first=patient != NOBODY,
        )
        return BookingGame(terms)

    def script(self, side: int, settings: Settings) -> ReceptionistScript | PatientScript:
        if side == PATIENT:
            return PatientScript()
        way, strategy = settings["confirmation"], settings["strategy"]
        return ReceptionistScript(
            paper=settings["state"] == "paper",
            confirmation=CONFIRMATIONS.index(way) if way in CONFIRMATIONS else NOBODY,
            strategy=RECEPTIONISTS.index(strategy) if strategy in WIZARDS else FLEXIBLE,
        )

    def simulated_user(
        self, side: int, profiles: Sequence[int], users: UserSource | None
    ) -> SimulatedReceptionist | SimulatedPatient:
        if side == RECEPTIONIST:
            return SimulatedReceptionist(np.array(profiles, np.int64))
        model = fitting.fitted(users, self.roles, self.slots) if users else fitting.absent(len(self.slots))
        overlooking = Overlooking(self.spec.overlooked.implicit, self.spec.overlooked.explicit)
        return SimulatedPatient(np.array(profiles, np.int64), model, overlooking)

    def start(self, match: Match, setup: Setup) -> BookingDialogue:
        if any(setup.priorities):
            raise InputError(f"{self.name} is a booking, which has no priorities. Leave them out.")
        return BookingDialogue(self, self.words, match, setup)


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
