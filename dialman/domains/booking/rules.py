"""The booking desk: what is known of each slot, what a patient's turn does to that, and the rewards.

These rules know a slot's status, never its value. A set of slots is a whole number with a bit for each.
"""

from dataclasses import dataclass

from dialman.domains.kernel import NOBODY, ExactState, rule

MOST_SLOTS = 12
RECEPTIONIST, PATIENT = 0, 1
EVERYTHING = -1  # the slots that a bare yes is about

# What the last question was, where the patient's reply changed nothing.
ANSWERED, REQUEST_UNANSWERED, OFFER_UNANSWERED, CHECK_UNANSWERED = range(4)


@dataclass
class Terms:
    """A scenario's numbers, with the receptionist's settings."""

    slots: int = 0
    every_slot: int = 0
    exchanges: int = 0  # the deadline
    filled: float = 0.0
    confirmed: float = 0.0
    booked: float = 0.0
    exchange: float = 0.0
    wrong_order: float = 0.0
    misunderstanding: float = 0.0  # the chance that a value is misheard
    overlook_implicit: float = 0.0
    overlook_explicit: float = 0.0
    taken: float = 0.0  # the chance that a simulated patient asks for a time that is not free
    strict: bool = False  # the reward of the paper's first experiment
    paper: bool = False  # the paper's state, and its moves unmasked
    confirmation: int = NOBODY  # a fixed way to confirm
    wizard: int = NOBODY  # a fixed strategy


@dataclass
class Desk(ExactState):
    """`clock` counts turns from the receptionist's first, and `acts` counts (speech act, task) pairs."""

    exchanges: int = 0
    out_of_order: int = 0
    walked_away: bool = False
    stalled: int = ANSWERED

    held: int = 0
    checked: int = 0  # held, and said back to the patient
    confirmed: int = 0  # checked, and agreed to
    doubted: int = 0  # held, but among several values that got one bare no
    suspect: int = 0  # held, but heard differently before, and with no word of a change
    taken: int = 0  # asked for, but not free
    wanted: int = 0  # the patient asked what is free
    wrong: int = 0  # misheard, which only the patient can know

    # The receptionist's turn.
    asked: int = 0
    options: int = 0  # offered for the asked slots; 0 for a request
    echoed: int = 0  # confirmed implicitly
    checking: int = 0  # confirmed explicitly, or read back
    reading_back: bool = False
    puzzling: bool = False  # it confirms something that was never said

    # The patient's turn.
    given: int = 0
    affirmed: int = 0
    denied: int = 0
    said_no: bool = False  # without naming a slot
    queried: int = 0
    said_goodbye: bool = False

    # The simulated patient.
    context: int = 0
    prompt: int = 0
    shift: int = 0
    mass: float = 1.0


@rule
def lowest(slots: int) -> int:
    return slots & -slots


@rule
def count(slots: int) -> int:
    total = 0
    while slots:
        slots &= slots - 1
        total += 1
    return total


@rule
def position(slots: int) -> int:
    """The number of the first of these slots, or 0 where there is none."""
    return count(lowest(slots) - 1) if slots else 0


@rule
def focus(terms: Terms, desk: Desk) -> int:
    """The slot that most needs a question, or 0."""
    return lowest(desk.wanted or desk.taken or desk.doubted or terms.every_slot & ~desk.held)


@rule
def clear_desk(desk: Desk, first: int) -> None:
    desk.speaker = desk.clock = PATIENT if first == PATIENT else RECEPTIONIST
    desk.over = desk.agreed = desk.walked_away = False
    desk.acts = desk.heard = desk.exchanges = desk.out_of_order = desk.stalled = 0
    desk.held = desk.checked = desk.confirmed = desk.doubted = desk.taken = desk.wanted = desk.wrong = 0
    desk.suspect = desk.incoherent[0] = desk.incoherent[1] = 0
    _clear_turns(desk)


@rule
def _clear_turns(desk: Desk) -> None:
    desk.asked = desk.options = desk.echoed = desk.checking = 0
    desk.given = desk.affirmed = desk.denied = desk.queried = 0
    desk.reading_back = desk.puzzling = desk.said_no = desk.said_goodbye = False


@rule
def end_turn(terms: Terms, desk: Desk) -> None:
    if desk.speaker == PATIENT:
        desk.exchanges += 1
        _clear_turns(desk)
    elif (lowest(desk.asked) - 1) & ~desk.held and desk.asked:
        desk.out_of_order += 1
    desk.speaker = 1 - desk.speaker
    desk.clock += 1
    desk.over = desk.agreed or desk.walked_away or desk.clock >= 2 * terms.exchanges


@rule
def heeded(terms: Terms, desk: Desk) -> int:
    """The slots that the receptionist listens for. The Wizard ignores those that it has not reached."""
    if terms.wizard != NOBODY or desk.profile[RECEPTIONIST] > 0:
        return desk.held | desk.taken | desk.asked
    return terms.every_slot


@rule
def accepted(desk: Desk) -> int:
    """The slots for which a yes takes the option offered. Of several, a simulated patient takes the first."""
    if desk.options == 0 or desk.said_no or (desk.options > 1 and desk.profile[PATIENT] == NOBODY):
        return 0
    return desk.affirmed & desk.asked & ~desk.given & ~desk.denied


@rule
def hear(terms: Terms, desk: Desk, changed: int) -> None:
    """Take in the patient's turn. `changed` are the given slots whose values are news to the receptionist."""
    given, chosen = desk.given & heeded(terms, desk), accepted(desk)
    rejected, doubted = desk.denied & (desk.held | desk.taken) & ~given, 0
    if desk.said_no and not (changed or desk.denied or desk.options):
        doubted = (desk.checking or desk.echoed) & ~given
        if doubted == lowest(doubted):
            rejected, doubted = doubted, 0
    upset = changed | chosen | rejected | doubted
    # To correct one of several values is to let the others stand.
    answered = desk.checking & (EVERYTHING if (changed | rejected) & desk.checking else given)
    if not (desk.reading_back or desk.said_no):
        answered |= desk.checking & desk.affirmed
    if not terms.paper:
        answered |= given & desk.held  # the same value twice is as good as a yes
    suspect = 0 if desk.said_no else changed & desk.held & ~desk.doubted & ~desk.asked
    reassured = desk.doubted & (EVERYTHING if changed | chosen | rejected else given | desk.affirmed)

    desk.held = (desk.held | given | chosen) & ~rejected
    desk.taken &= ~(given | chosen | rejected)
    desk.doubted = (desk.doubted & ~reassured) | doubted
    desk.confirmed = ((desk.confirmed | answered) & ~upset) | chosen
    desk.checked = ((desk.checked | desk.echoed) & ~upset) | desk.confirmed
    desk.suspect = ((desk.suspect & ~upset) | suspect) & ~desk.confirmed
    desk.wrong &= desk.held & ~chosen
    desk.wanted = desk.queried & ~given & heeded(terms, desk)
    if desk.queried == EVERYTHING:
        desk.wanted = 0
        desk.wanted = focus(terms, desk) or (0 if given else 1 << (terms.slots - 1))

    unreserved = not (upset or desk.said_no or desk.denied or desk.wanted)
    desk.agreed = desk.reading_back and unreserved and desk.checking & desk.affirmed == terms.every_slot
    spoke = given or desk.affirmed or desk.queried
    desk.walked_away = desk.said_goodbye and not spoke
    if upset or answered or reassured or desk.wanted:
        desk.stalled = ANSWERED
    elif desk.asked:
        desk.stalled = OFFER_UNANSWERED if desk.options else REQUEST_UNANSWERED
    else:
        desk.stalled = CHECK_UNANSWERED if desk.checking else ANSWERED


@rule
def mark_taken(desk: Desk, taken: int) -> None:
    """Of all that the patient has asked for, exactly these slots are not free."""
    desk.held = (desk.held | desk.taken) & ~taken
    desk.taken = taken
    desk.checked &= ~taken
    desk.confirmed &= ~taken
    desk.doubted &= ~taken
    desk.suspect &= ~taken
    desk.wrong &= ~taken


@rule
def flexible_outcome(terms: Terms, desk: Desk) -> float:
    """Table 1's rewards do not add up here: a booking scores in place of its slots, so 190 is the best."""
    if desk.agreed:
        return -terms.booked if desk.wrong else terms.booked
    return terms.filled * count(desk.held) if desk.over else 0.0


@rule
def strict_total(terms: Terms, desk: Desk) -> float:
    slots = terms.filled * count(desk.held & ~desk.checked) + terms.confirmed * count(desk.checked)
    booking = flexible_outcome(terms, desk) if desk.agreed else 0.0
    return slots + booking - terms.wrong_order * desk.out_of_order - terms.exchange * desk.exchanges
