"""The simulated caller: a simulated patient who has wishes. The corpus gives their manner, and not their wishes.

No corpus that we have records wishes, so the chances below are assumed.
"""

from dataclasses import dataclass

from dialman.core.agent import Speech, say
from dialman.core.chance import Random, random_state, uniform
from dialman.core.rules import rule
from dialman.domains.booking.agents.patient import give, rethought
from dialman.domains.booking.agents.users import (
    CORRECTION,
    NO,
    PatientMemory,
    PatientModel,
    SimulatedPatient,
    given_in,
    say_reply,
)
from dialman.domains.booking.game import booking
from dialman.domains.booking.game.call import EXCLUDE, RANGE, RANGE_SHARE, WAIVE, Diary, limited
from dialman.domains.booking.game.desk import BookingView, Desk, count, lowest, position

EXACT, IN_A_RANGE, ALL_BUT_ONE, ANY, EARLIEST, LATEST = range(6)
# The chance of each kind of wish: for a person, for the day and for the time.
CHANCES = (
    (0.45, 0.0, 0.1, 0.45, 0.0, 0.0),
    (0.45, 0.3, 0.08, 0.05, 0.12, 0.0),
    (0.35, 0.4, 0.05, 0.08, 0.07, 0.05),
)
SUITS = 0.45  # a value within a range, or one offered in place of a wish, as in the synthetic corpus
NEIGHBOUR_SUITS = 0.2  # the value next to one that did not
NAMES_ANOTHER = 0.3  # of refusals, as in the synthetic corpus; half the rest are a bare no
ASKS_BACK = 0.4  # what is free, when asked to narrow a range
NEAR_DAYS = 18  # the open days that a caller has in mind, so that a range is about a week
_MOST_DRAWS = 30


@dataclass
class SimulatedCaller(SimulatedPatient):
    diary: Diary

    def speak(self, view: BookingView, memory: PatientMemory, rng: Random, speech: Speech) -> None:
        desk, reply = view.state, self.draw_reply(view, memory, rng)
        unsuited = 0 if reply == CORRECTION else _unsuited(desk, rng)
        if unsuited:
            _turn_down(view, unsuited, rng, speech)
            return
        if desk.asked & desk.loose and not desk.options and reply != CORRECTION and uniform(rng) < ASKS_BACK:
            say(speech, booking.QUERY, desk.asked)
            say(speech, booking.RELEASE)
            return
        if desk.options and reply != CORRECTION:
            suits = uniform(rng) < _offer_suits(self.diary, desk, memory)
            for _ in range(_MOST_DRAWS):  # for a reply of the corpus's that says so
                if reply == CORRECTION or _says_no(self.model, memory, reply) != suits:
                    break
                reply = self.draw_reply(view, memory, rng)
        given = given_in(self.model, view, memory, reply)
        if reply != CORRECTION:
            given = _say_wishes(desk, memory, given, _says_no(self.model, memory, reply), speech)
        say_reply(self.model, view, memory, reply, given, False, speech)


@rule
def wish_for(desk: Desk, memory: PatientMemory, slot: int) -> int:
    """The kind of wish that the caller has for a slot, all through the call."""
    if not slot & limited(desk):
        return EXACT
    chances = CHANCES[0 if slot == desk.person else 1 if slot == desk.day else 2]
    left = (random_state(memory.seed, slot) & 0xFFFF) / 0x10000
    for kind in range(LATEST):
        left -= chances[kind]
        if left < 0:
            return kind
    return LATEST


@rule
def _says_no(model: PatientModel, memory: PatientMemory, reply: int) -> bool:
    return bool(model.effects[model.replies[memory.prompt, reply], NO] != 0)


@rule
def _unsuited(desk: Desk, rng: Random) -> int:
    """The first slot, if any, for which the receptionist's pick from a range does not suit."""
    if desk.asked & desk.doubted & desk.ranged:  # it was asked what its bare no was about
        return lowest(desk.doubted & desk.ranged)
    picked = desk.checking & desk.loose
    while picked and uniform(rng) < (NEIGHBOUR_SUITS if lowest(picked) & desk.declined else SUITS):
        picked &= picked - 1
    return lowest(picked)


@rule
def _turn_down(view: BookingView, slot: int, rng: Random, speech: Speech) -> None:
    way = uniform(rng)
    if way < NAMES_ANOTHER:
        say(speech, booking.NO)
        give(view, slot, True, speech)
    elif way < (1 + NAMES_ANOTHER) / 2 and view.state.checking:
        say(speech, booking.NO)
    else:
        say(speech, EXCLUDE, slot)
        say(speech, RANGE, slot)
        give(view, slot, True, speech)
    say(speech, booking.RELEASE)


@rule
def _offer_suits(diary: Diary, desk: Desk, memory: PatientMemory) -> float:
    """One who has said what they want, or hears all that is free, makes do. Others hold out for their wish."""
    slot = lowest(desk.asked)
    kind = wish_for(desk, memory, slot)
    if kind > IN_A_RANGE:
        return 1.0
    makes_do = slot & (desk.loose | desk.taken | desk.wanted) or desk.options == desk.openings
    each = SUITS if makes_do else SUITS * RANGE_SHARE * (kind == IN_A_RANGE)
    return float(max(1 - (1 - each) ** desk.options, desk.options / diary.sizes[position(slot)]))


@rule
def _say_wishes(desk: Desk, memory: PatientMemory, given: int, said_no: bool, speech: Speech) -> int:
    """Say how the slots of a reply are given, and return those that still are: an exclusion fills nothing."""
    picked = desk.asked if desk.options and not said_no else 0
    own = given & rethought(desk, said_no) & ~picked & ~desk.filled
    for _ in range(count(own)):
        slot = lowest(own)
        own &= ~slot
        kind = wish_for(desk, memory, slot)
        if kind == ALL_BUT_ONE and not slot & desk.excluded:
            say(speech, EXCLUDE, slot)
            if slot != desk.person:
                given &= ~slot
        if kind != EXACT and given & slot:
            say(speech, RANGE if kind == IN_A_RANGE else WAIVE, slot)
    return given
