"""The booking game: what each act does to the desk, and the rewards. Chat and training both play these acts."""

from dataclasses import dataclass

from dialman.core.chance import Random, uniform
from dialman.core.game import clear_state
from dialman.core.rules import rule
from dialman.core.solvable import SolvableGame, hashed
from dialman.domains.booking.game.desk import (
    EVERYTHING,
    MOST_SLOTS,
    PATIENT,
    RECEPTIONIST,
    Desk,
    Secret,
    Terms,
    count,
    focus,
    heeded,
    lowest,
    mark_taken,
    take_in,
)

# The kinds of act. Each is about a set of slots, unless a comment says otherwise.
REQUEST, ECHO, CHECK, READ_BACK, UNAVAILABLE, GREET, APOLOGISE = range(7)
OFFER = 7  # see `offer_of`
GIVE, YES, NO, QUERY, GOODBYE, WALK_AWAY = range(8, 14)
REMARKS = 14  # how many acts that bear on no slot
# The rest are not spoken, and count as no act.
CHANGE = 15  # those of the given slots whose values are new
ASK_FOR_TAKEN = 16
ACTION = 17  # the symbol of a simulated patient's turn, in its user model
RELEASE = 18  # BY_CHANCE or AS_NOTED

# Whether the game draws what is misheard or taken, or a notepad has found that with the values.
BY_CHANCE, AS_NOTED = 0, 1
MISQUOTED = 1 << MOST_SLOTS  # in a confirmation: a value other than the one that was heard

LISTENING = 0.05  # of an exchange, for each further option that a caller has to hear

Secrets = tuple[Secret, Secret]


@rule
def offer_of(slots: int, options: int) -> int:
    """What an offer is about: so many options for each of these slots."""
    return options << MOST_SLOTS | slots


@rule
def offered(about: int) -> tuple[int, int]:
    return about & (MISQUOTED - 1), about >> MOST_SLOTS


@dataclass
class BookingGame(SolvableGame[Desk, Secret]):
    terms: Terms

    def new_state(self) -> Desk:
        return Desk()

    def new_secrets(self) -> Secret:
        return Secret()

    def start(self, state: Desk, secrets: Secrets, rng: Random, first: int) -> None:
        start_booking(self.terms, state, secrets, first)

    def play(self, state: Desk, secrets: Secrets, rng: Random, kind: int, about: int) -> None:
        play_act(self.terms, state, secrets, rng, kind, about)

    def outcome(self, state: Desk, secrets: Secrets, side: int) -> float:
        """Table 1's rewards do not add up here: a booking scores in place of its slots, so 190 is the best."""
        booked = self.terms.booked_reward
        if state.agreed:
            return booked * (state.bookings + (-1 if secrets[PATIENT].misheard else 1))
        return booked * state.bookings + self.terms.filled_reward * count(state.filled) if state.over else 0.0

    def score(self, state: Desk, secrets: Secrets, side: int) -> float:
        exchanges = state.exchanges + LISTENING * state.listed
        return self.outcome(state, secrets, side) - self.terms.exchange_cost * exchanges

    def reward(self, state: Desk, secrets: Secrets, side: int) -> float:
        terms = self.terms
        if not (terms.strict and side == RECEPTIONIST):
            return self.score(state, secrets, side)
        slots = terms.filled_reward * count(state.filled & ~state.checked)
        slots += terms.confirmed_reward * count(state.checked)
        booking = self.outcome(state, secrets, side) if state.agreed else 0.0
        return (
            slots
            + booking
            - terms.wrong_order_cost * state.out_of_order
            - terms.exchange_cost * state.exchanges
        )

    def openers(self) -> list[int]:
        """None with misunderstanding, as beliefs about which values are wrong are too many to list."""
        return [] if self.terms.misunderstanding else [RECEPTIONIST]

    def eras(self) -> list[int]:
        return [0, 2 * self.terms.exchanges - 1]

    def state_key(self, state: Desk, side: int) -> int:
        flags = (state.puzzling * 2 + state.reading_back) * 2 + state.speaker
        key = 0
        for part in (
            (state.filled << MOST_SLOTS | state.checked) << MOST_SLOTS | state.confirmed,
            (state.doubted << MOST_SLOTS | state.suspect) << MOST_SLOTS | state.taken,
            (state.asked << MOST_SLOTS | state.echoed) << MOST_SLOTS | state.checking,
            state.options << MOST_SLOTS | state.wanted,
            state.stalled << MOST_SLOTS | flags,
        ):
            key = hashed(key, part)
        return key


@rule
def start_booking(terms: Terms, desk: Desk, secrets: Secrets, first: int) -> None:
    clear_state(desk, PATIENT if first == PATIENT else RECEPTIONIST)
    desk.slots, desk.every_slot = terms.slots, (1 << terms.slots) - 1
    desk.busy, desk.system_initiative = terms.busy, terms.system_initiative
    desk.clock, desk.walked_away = desk.speaker, False
    desk.exchanges = desk.out_of_order = desk.listed = desk.bookings = 0
    clear_slots(desk, secrets[PATIENT])
    _clear_turns(desk)


@rule
def clear_slots(desk: Desk, secret: Secret) -> None:
    desk.filled = desk.checked = desk.confirmed = desk.doubted = desk.suspect = desk.taken = desk.wanted = 0
    desk.ranged = desk.loose = desk.kept = desk.waived = desk.excluded = desk.declined = desk.openings = 0
    desk.stalled = secret.misheard = 0


@rule
def is_over(terms: Terms, desk: Desk) -> bool:
    return desk.agreed or desk.walked_away or desk.clock >= 2 * terms.exchanges


@rule
def play_act(terms: Terms, desk: Desk, secrets: Secrets, rng: Random, kind: int, about: int) -> None:
    if kind == RELEASE:
        if desk.speaker == PATIENT:
            _end_answer(terms, desk, secrets[PATIENT], rng, about == BY_CHANCE)
        elif (lowest(desk.asked) - 1) & ~desk.filled and desk.asked:
            desk.out_of_order += 1
        desk.speaker = 1 - desk.speaker
        desk.clock += 1
        desk.over = is_over(terms, desk)
        return
    desk.acts += _pairs(desk, kind, about)
    if kind == WALK_AWAY:
        desk.over = desk.walked_away = True
        desk.exchanges += desk.speaker == PATIENT
    elif desk.speaker == PATIENT:
        _note_answer(desk, kind, about)
    else:
        _note_question(desk, kind, about)


@rule
def _clear_turns(desk: Desk) -> None:
    desk.asked = desk.options = desk.echoed = desk.checking = 0
    desk.given = desk.changed = desk.affirmed = desk.denied = desk.queried = 0
    desk.ranging = desk.waiving = desk.excluding = 0
    desk.reading_back = desk.puzzling = desk.said_no = desk.asked_for_taken = desk.said_goodbye = False


@rule
def _pairs(desk: Desk, kind: int, about: int) -> int:
    """How many of the paper's (speech act, task) pairs an act is."""
    if kind >= REMARKS:
        return about if kind == REMARKS else 0
    if kind == OFFER:
        slots, options = offered(about)
        return count(slots) * options
    return 1 if kind == READ_BACK or about == EVERYTHING else max(count(about & desk.every_slot), 1)


@rule
def _note_question(desk: Desk, kind: int, about: int) -> None:
    if kind == REQUEST and not desk.options:
        desk.asked |= about or focus(desk)
    elif kind == OFFER:
        desk.asked, desk.options = offered(about)
    elif ECHO <= kind <= READ_BACK:
        if not about or about & ~desk.filled or (kind == READ_BACK and desk.filled != desk.every_slot):
            desk.incoherent[RECEPTIONIST] += 1
            desk.puzzling = True
        if kind == ECHO:
            desk.echoed |= about & desk.filled
        else:
            desk.checking |= about & desk.filled
            desk.reading_back |= kind == READ_BACK


@rule
def _note_answer(desk: Desk, kind: int, about: int) -> None:
    if kind == GIVE:
        desk.given |= about
    elif kind == CHANGE:
        desk.changed |= about
    elif kind == YES:
        desk.affirmed |= about
    elif kind == NO:
        desk.said_no = True
        desk.denied |= about
    elif kind == QUERY:
        desk.queried |= about
    elif kind == ASK_FOR_TAKEN:
        desk.asked_for_taken = True
    elif kind == GOODBYE:
        desk.said_goodbye = True


@rule
def _end_answer(terms: Terms, desk: Desk, secret: Secret, rng: Random, by_chance: bool) -> None:
    given = desk.given & heeded(desk)
    secret.misheard &= ~given
    if by_chance and terms.misunderstanding > 0:
        for slot in range(desk.slots):
            if (given >> slot) & 1 and uniform(rng) < terms.misunderstanding:
                secret.misheard |= 1 << slot
                desk.changed |= 1 << slot
    take_in(terms, desk, secret)
    if desk.asked_for_taken:
        mark_taken(desk, secret, 1 << (desk.slots - 1))
    desk.exchanges += 1
    _clear_turns(desk)
