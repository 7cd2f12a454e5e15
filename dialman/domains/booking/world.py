"""A booking as training, evaluation and the exact solver play it: statuses and chances, without values."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.domains.booking.guesswork import redraw_misheard
from dialman.domains.booking.moves import (
    AGREE,
    CORRECT,
    GIVE_EVERYTHING,
    ask,
    mistakes,
    patient_gives,
    patient_mask,
    receptionist_fallback,
    receptionist_mask,
    receptionist_row,
    scripted_move,
)
from dialman.domains.booking.rules import (
    EVERYTHING,
    PATIENT,
    RECEPTIONIST,
    Desk,
    Terms,
    clear_desk,
    count,
    end_turn,
    flexible_outcome,
    focus,
    hear,
    heeded,
    mark_taken,
    position,
    strict_total,
)
from dialman.domains.kernel import NOBODY, rule, uniform

Integers = NDArray[np.int64]

# The questions that a simulated patient tells apart. The offers are of one, two, and more options.
REQUESTED, OFFERED_ONE, OFFERED_TWO, OFFERED_MORE, CHECKED, READ = range(6)
# The columns of `effects`.
GIVES, REPEATS, QUERIES, YES, NO, GOODBYE, PAIRS = range(7)
PUZZLED = 0  # the row of `replies` for a question that makes no sense: symbol 0, which tells nothing


@rule
def shifted(slots: int, shift: int) -> int:
    return slots << shift if shift >= 0 else slots >> -shift


@rule
def question(desk: Desk) -> int:
    if desk.reading_back:
        return READ
    return min(desk.options, OFFERED_MORE) if desk.asked or not desk.checking else CHECKED


@rule
def prompt_patient(world: "BookingWorld", desk: Desk) -> None:
    """Let a simulated patient take in the receptionist's turn. Silence counts as a request."""
    profile = desk.profile[PATIENT]
    if profile == NOBODY:
        return
    slot = position(desk.asked or desk.checking or focus(world.terms, desk))
    kind, echoed = question(desk), 1 if desk.echoed else 0
    desk.prompt = PUZZLED if desk.puzzling else world.prompts[profile, kind, slot, echoed, 0]
    desk.context = world.successor[desk.context, world.prompts[profile, kind, slot, echoed, 1]]
    desk.shift = world.prompts[profile, kind, slot, echoed, 2]
    desk.mass = 0.0
    for reply in range(1, world.replies[desk.prompt, 0] + 1):
        desk.mass += world.odds[desk.context, world.replies[desk.prompt, reply]]


@rule
def draw_reply(world: "BookingWorld", desk: Desk) -> int:
    """A column of `replies`; or 0, to correct a mistake."""
    overlooked = (
        world.terms.overlook_explicit if desk.wrong & desk.checking else world.terms.overlook_implicit
    )
    if mistakes(desk) and uniform(desk) >= overlooked:
        return 0
    left, last = uniform(desk) * desk.mass, int(world.replies[desk.prompt, 0])
    for reply in range(1, last):
        left -= world.odds[desk.context, world.replies[desk.prompt, reply]]
        if left < 0:
            return reply
    return last


@rule
def reply_gives(world: "BookingWorld", desk: Desk, reply: int) -> int:
    if reply == 0:
        return mistakes(desk)
    symbol = world.replies[desk.prompt, reply]
    repeated = shifted(world.effects[symbol, REPEATS], desk.shift) & desk.held
    return (shifted(world.effects[symbol, GIVES], desk.shift) | repeated) & world.terms.every_slot


@rule
def taken_chance(terms: Terms, desk: Desk, given: int) -> float:
    """The last slot may turn out taken as the patient completes a booking with a value of their own."""
    last = 1 << (terms.slots - 1)
    own = given & last & ~desk.held & ~(desk.asked if desk.options else 0)
    return terms.taken if own and desk.held | given == terms.every_slot else 0.0


@rule
def _draw_misheard(terms: Terms, desk: Desk, given: int) -> int:
    misheard = 0
    if terms.misunderstanding > 0:
        for slot in range(terms.slots):
            if (given >> slot) & 1 and uniform(desk) < terms.misunderstanding:
                misheard |= 1 << slot
    return misheard


@rule
def rethought(desk: Desk, said_no: bool) -> int:
    """The slots for which a simulated patient, if they name one, names a new value."""
    refused = desk.checking | desk.echoed if said_no else 0
    return ~desk.held | desk.doubted | refused | (desk.asked if desk.options else 0)


@rule
def _finish_reply(terms: Terms, desk: Desk, misheard: int, taken: int) -> None:
    given = desk.given & heeded(terms, desk)
    changed = given & (rethought(desk, desk.said_no) | desk.wrong | misheard)
    desk.wrong = (desk.wrong & ~given) | (misheard & given)
    hear(terms, desk, changed)
    if taken:
        mark_taken(desk, 1 << (terms.slots - 1))
    end_turn(terms, desk)


@rule
def _speak(world: "BookingWorld", desk: Desk, move: int, paper: bool) -> None:
    ask(world.terms, desk, move, paper)
    checks = 1 if desk.reading_back else count(desk.checking)
    desk.acts += count(desk.asked) * max(desk.options, 1) + count(desk.echoed) + checks
    desk.heard = move
    end_turn(world.terms, desk)
    prompt_patient(world, desk)


@rule
def _reply(world: "BookingWorld", desk: Desk, reply: int, misheard: int, taken: int) -> None:
    # Symbol 0 stands for whatever the corpus lacks, as it does a correction of a misheard value.
    symbol = world.replies[desk.prompt, reply] if reply else 0
    desk.given = reply_gives(world, desk, reply)
    desk.queried = shifted(world.effects[symbol, QUERIES], desk.shift)
    desk.affirmed = EVERYTHING if world.effects[symbol, YES] else 0
    desk.said_no = reply == 0 or world.effects[symbol, NO] != 0
    desk.said_goodbye = world.effects[symbol, GOODBYE] != 0
    desk.acts += world.effects[symbol, PAIRS] if reply else 1 + count(desk.given)
    desk.context = world.successor[desk.context, symbol]
    desk.heard = 2 * symbol + taken
    _finish_reply(world.terms, desk, misheard, taken)


class BookingWorld(NamedTuple):
    """The terms, and the simulated patients: an automaton over whole turns, with a part for each profile.

    A prompt is a receptionist's action in the corpus, and a patient replies only in ways seen after it.
    Where the corpus has other slots than the scenario, a shift moves a reply onto the slot in question.
    """

    terms: Terms
    odds: NDArray[np.float64]  # [context, symbol]
    successor: Integers  # [context, symbol]
    starts: Integers  # [profile]: its first context
    prompts: Integers  # [profile, question, slot, echoed]: a row of `replies`, a symbol and a shift
    replies: Integers  # [prompt]: their number, then their symbols
    effects: Integers  # [symbol]
    forms: Integers  # for each distinct action of a patient: the profile, symbol, uses, then its pairs

    def blank(self) -> Desk:
        return Desk()

    def begin(self, state: Desk, first: int) -> None:
        clear_desk(state, first)
        state.context = self.starts[max(state.profile[PATIENT], 0)]
        if first == PATIENT:
            prompt_patient(self, state)

    def redraw(self, state: Desk, partner: int) -> None:
        redraw_misheard(self.terms, state, partner)

    def misfit(self, state: Desk, partner: int) -> float:
        return 0.0

    def observe(self, state: Desk) -> int:
        if state.speaker == RECEPTIONIST:
            return receptionist_row(self.terms, state)
        heard = 4 if state.reading_back else 3 if state.checking else 2 if state.options else 1
        others = self.terms.every_slot & ~state.held & ~state.asked
        return 2 * (heard if state.asked | state.checking else 0) + (1 if others else 0)

    def allowed(self, state: Desk) -> int:
        if state.speaker == RECEPTIONIST:
            return receptionist_mask(self.terms, state)
        return patient_mask(self.terms, state)

    def fallback(self, state: Desk) -> int:
        if state.speaker == RECEPTIONIST:
            return receptionist_fallback(self.terms, state)
        mask = patient_mask(self.terms, state)
        return GIVE_EVERYTHING if (mask >> GIVE_EVERYTHING) & 1 else position(mask)

    def move(self, state: Desk, move: int) -> None:
        """A patient's move draws whether it is misheard, where that can happen."""
        terms = self.terms
        if state.speaker == RECEPTIONIST:
            _speak(self, state, move, terms.paper)
            return
        state.given = patient_gives(terms, state, move)
        state.affirmed = EVERYTHING if move == AGREE else 0
        state.said_no = move == CORRECT
        state.acts += count(state.given) + (1 if move >= AGREE else 0)
        _finish_reply(terms, state, _draw_misheard(terms, state, state.given), 0)

    def simulate(self, state: Desk) -> None:
        if state.speaker == RECEPTIONIST:
            self.react(state, 0)
            return
        reply = draw_reply(self, state)
        given = reply_gives(self, state, reply) & heeded(self.terms, state)
        taken = 1 if uniform(state) < taken_chance(self.terms, state, given) else 0
        _reply(self, state, reply, _draw_misheard(self.terms, state, given), taken)

    def outcome(self, state: Desk, side: int) -> float:
        return flexible_outcome(self.terms, state)

    def score(self, state: Desk, side: int) -> float:
        return flexible_outcome(self.terms, state) - self.terms.exchange * state.exchanges

    def reward(self, state: Desk, side: int) -> float:
        if self.terms.strict and side == RECEPTIONIST:
            return strict_total(self.terms, state)
        return self.score(state, side)

    def choices(self, state: Desk) -> int:
        """A patient's choice is twice their reply's place, plus one where they ask for a taken value."""
        return 1 if state.speaker == RECEPTIONIST else 2 * int(self.replies[state.prompt, 0])

    def chance(self, state: Desk, choice: int) -> float:
        if state.speaker == RECEPTIONIST:
            return 1.0
        reply = choice // 2 + 1
        given = reply_gives(self, state, reply) & heeded(self.terms, state)
        taken = taken_chance(self.terms, state, given)
        odds = float(self.odds[state.context, self.replies[state.prompt, reply]])
        return odds / state.mass * (taken if choice & 1 else 1 - taken)

    def react(self, state: Desk, choice: int) -> None:
        if state.speaker == RECEPTIONIST:
            _speak(self, state, scripted_move(self.terms, state, state.profile[RECEPTIONIST]), False)
        else:
            _reply(self, state, choice // 2 + 1, 0, choice & 1)

    def key(self, state: Desk, side: int) -> int:
        """Twelve slots' statuses outgrow 63 bits, so this is two hashes of 31."""
        turn = 8 * (8 * state.stalled + state.options) + 4 * state.puzzling + 2 * state.reading_back
        ending = 2 * state.over + state.agreed
        first, second = 1, 1
        for part in (
            (state.held * 4096 + state.checked) * 64 + 4 * (state.profile[1 - side] + 1) + ending,
            (state.confirmed * 4096 + state.doubted) * 4096 + state.suspect,
            state.taken * 4096 + state.wanted,
            (state.asked * 4096 + state.echoed) * 4096 + state.checking,
            state.context * 256 + turn + state.speaker,
        ):
            first = (first * 1103515245 + part) % 2147483647
            second = (second * 1597334677 + part) % 2147483629
        return int(first << 31 | second)

    def eras(self) -> list[int]:
        return [0, 2 * self.terms.exchanges - 1]

    def openings(self, side: int, profile: int) -> list[tuple[float, Desk]]:
        """None with misunderstanding, as beliefs about which values are wrong are too many to list."""
        if self.terms.misunderstanding:
            return []
        desk = Desk(profile=[NOBODY, profile] if side == RECEPTIONIST else [profile, NOBODY])
        self.begin(desk, RECEPTIONIST)
        return [(1.0, desk)]
