"""The simulated patient: a model over whole turns, with a part for each profile. `fitting.py` makes it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.core.agent import Speech, in_turn, say
from dialman.core.chance import Random, uniform
from dialman.core.rules import Record, rule
from dialman.core.solvable import SolvableUser
from dialman.domains.booking.agents.patient import give, mistakes
from dialman.domains.booking.game import booking
from dialman.domains.booking.game.desk import (
    EVERYTHING,
    PATIENT,
    RECEPTIONIST,
    BookingView,
    Desk,
    Secret,
    focus,
    heeded,
    position,
)

Integers = NDArray[np.int64]

# The questions that a simulated patient tells apart. The offers are of one, two, and more options.
REQUESTED, OFFERED_ONE, OFFERED_TWO, OFFERED_MORE, CHECKED, READ = range(6)
# The columns of `effects`, and of `prompts`.
GIVES, REPEATS, QUERIES, YES, NO, GOODBYE, REMARKS = range(7)
REPLIES, PROMPT_SYMBOL, SHIFT = range(3)
UNKNOWN = 0  # the symbol for whatever the corpus lacks, such as the correction of a misheard value
PUZZLED = 0  # the row of `replies` for a question that makes no sense, whose only reply is UNKNOWN
CORRECTION = 0  # in place of a column of `replies`


class PatientModel(NamedTuple):
    """A prompt is a receptionist's action in the corpus, and a patient replies only in ways seen after it.

    Where the corpus has other slots than the scenario, a shift moves a reply onto the slot in question.
    """

    odds: NDArray[np.float64]  # [context, symbol]
    successor: Integers  # [context, symbol]
    starts: Integers  # [profile]: its first context
    prompts: Integers  # [profile, question, slot, echoed]: a row of `replies`, a symbol and a shift
    replies: Integers  # [prompt]: their number, then their symbols
    effects: Integers  # [symbol]
    forms: Integers  # for each distinct action of a patient: the profile, symbol, uses, then its pairs


class Overlooking(NamedTuple):
    """How often a patient misses a wrong value that is said back."""

    implicit: float
    explicit: float


@dataclass
class PatientMemory(Record):
    profile: int = 0
    context: int = 0
    prompt: int = 0
    shift: int = 0
    mass: float = 1.0  # of the prompt's replies
    seed: int = 0  # from which a caller's wishes follow


@dataclass
class SimulatedPatient(SolvableUser[Desk, Secret, PatientMemory]):
    """A choice is twice a reply's place, plus one where the patient asks for a time that is taken."""

    profiles: Integers
    model: PatientModel
    overlooking: Overlooking

    def new_memory(self) -> PatientMemory:
        return PatientMemory()

    def begin(self, view: BookingView, memory: PatientMemory, rng: Random) -> None:
        memory.profile, memory.seed = in_turn(self.profiles, rng), rng.state
        memory.context = self.model.starts[memory.profile]
        if view.state.speaker == PATIENT:
            _take_prompt(self.model, view.state, memory)

    def hear(self, view: BookingView, memory: PatientMemory, kind: int, about: int) -> None:
        if kind == booking.ACTION:
            memory.context = self.model.successor[memory.context, about]
        elif kind == booking.RELEASE and view.state.speaker == RECEPTIONIST:
            _take_prompt(self.model, view.state, memory)

    def speak(self, view: BookingView, memory: PatientMemory, rng: Random, speech: Speech) -> None:
        reply = self.draw_reply(view, memory, rng)
        given = given_in(self.model, view, memory, reply)
        taken = uniform(rng) < taken_chance(view.state, given & heeded(view.state))
        say_reply(self.model, view, memory, reply, given, taken, speech)

    def draw_reply(self, view: BookingView, memory: PatientMemory, rng: Random) -> int:
        """A column of `replies`, or CORRECTION."""
        model, explicit = self.model, view.private.misheard & view.state.checking
        if mistakes(view) and uniform(rng) >= (
            self.overlooking.explicit if explicit else self.overlooking.implicit
        ):
            return CORRECTION
        left, last = uniform(rng) * memory.mass, int(model.replies[memory.prompt, 0])
        for reply in range(1, last):
            left -= model.odds[memory.context, model.replies[memory.prompt, reply]]
            if left < 0:
                return reply
        return last

    def choices(self, view: BookingView, memory: PatientMemory) -> int:
        return 2 * int(self.model.replies[memory.prompt, 0])

    def chance(self, view: BookingView, memory: PatientMemory, choice: int) -> float:
        model, reply = self.model, choice // 2 + 1
        taken = taken_chance(view.state, given_in(model, view, memory, reply) & heeded(view.state))
        odds = float(model.odds[memory.context, model.replies[memory.prompt, reply]])
        return odds / memory.mass * (taken if choice & 1 else 1 - taken)

    def react(self, view: BookingView, memory: PatientMemory, choice: int, speech: Speech) -> None:
        reply = choice // 2 + 1
        given = given_in(self.model, view, memory, reply)
        say_reply(self.model, view, memory, reply, given, choice & 1 == 1, speech)

    def key(self, view: BookingView, memory: PatientMemory) -> int:
        return memory.context * len(self.model.starts) + memory.profile


@rule
def taken_chance(desk: Desk, given: int) -> float:
    """The last slot may turn out taken as the patient completes a booking with a value of their own."""
    own = given & 1 << (desk.slots - 1) & ~desk.filled & ~(desk.asked if desk.options else 0)
    return desk.busy if own and desk.filled | given == desk.every_slot else 0.0


@rule
def _shifted(slots: int, shift: int) -> int:
    return slots << shift if shift >= 0 else slots >> -shift


@rule
def _take_prompt(model: PatientModel, desk: Desk, memory: PatientMemory) -> None:
    """Take in the receptionist's turn. Silence counts as a request."""
    question = min(desk.options, OFFERED_MORE) if desk.asked or not desk.checking else CHECKED
    slot, echoed = position(desk.asked or desk.checking or focus(desk)), 1 if desk.echoed else 0
    at = (memory.profile, READ if desk.reading_back else question, slot, echoed)
    memory.prompt = PUZZLED if desk.puzzling else model.prompts[at][REPLIES]
    memory.context = model.successor[memory.context, model.prompts[at][PROMPT_SYMBOL]]
    memory.shift, memory.mass = int(model.prompts[at][SHIFT]), 0.0
    for reply in range(1, model.replies[memory.prompt, 0] + 1):
        memory.mass += model.odds[memory.context, model.replies[memory.prompt, reply]]


@rule
def given_in(model: PatientModel, view: BookingView, memory: PatientMemory, reply: int) -> int:
    if reply == CORRECTION:
        return mistakes(view)
    symbol = model.replies[memory.prompt, reply]
    repeated = _shifted(model.effects[symbol, REPEATS], memory.shift) & view.state.filled
    return (_shifted(model.effects[symbol, GIVES], memory.shift) | repeated) & view.state.every_slot


@rule
def say_reply(
    model: PatientModel,
    view: BookingView,
    memory: PatientMemory,
    reply: int,
    given: int,
    taken: bool,
    speech: Speech,
) -> None:
    symbol = UNKNOWN if reply == CORRECTION else model.replies[memory.prompt, reply]
    said_no = reply == CORRECTION or model.effects[symbol, NO] != 0
    if model.effects[symbol, YES]:
        say(speech, booking.YES, EVERYTHING)
    if said_no:
        say(speech, booking.NO)
    give(view, given, said_no, speech)
    if taken:
        say(speech, booking.ASK_FOR_TAKEN)
    queried = _shifted(model.effects[symbol, QUERIES], memory.shift)
    if queried:
        say(speech, booking.QUERY, queried)
    if model.effects[symbol, GOODBYE]:
        say(speech, booking.GOODBYE)
    if model.effects[symbol, REMARKS] and reply != CORRECTION:
        say(speech, booking.REMARKS, model.effects[symbol, REMARKS])
    say(speech, booking.ACTION, symbol)
    say(speech, booking.RELEASE)
