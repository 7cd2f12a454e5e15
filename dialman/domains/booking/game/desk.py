"""The booking desk: what is known of each slot, and what a patient's turn does to that.

These rules know a slot's status, never its value. A set of slots is a whole number with a bit for each.
"""

from dataclasses import dataclass

from dialman.core.game import View
from dialman.core.rules import Record, rule
from dialman.core.solvable import ClockedState

MOST_SLOTS = 12
RECEPTIONIST, PATIENT = 0, 1
EVERYTHING = -1  # the slots that a bare yes is about

# What the last question was, where the patient's reply changed nothing.
ANSWERED, REQUEST_UNANSWERED, OFFER_UNANSWERED, CHECK_UNANSWERED = range(4)


@dataclass
class Terms(Record):
    """A scenario's numbers, and the protocol that the occupants of its seats keep to."""

    slots: int = 0
    exchanges: int = 0  # the deadline
    filled_reward: float = 0.0
    confirmed_reward: float = 0.0
    booked_reward: float = 0.0
    exchange_cost: float = 0.0
    wrong_order_cost: float = 0.0
    strict: bool = False  # the receptionist learns from the reward of the paper's first experiment
    misunderstanding: float = 0.0  # the chance that a value is misheard
    busy: float = 0.0  # the chance that a time chosen blindly is not free
    system_initiative: bool = False  # slots that have not been reached are ignored, as the Wizard does
    repetition_confirms: bool = True  # the same value twice is as good as a yes
    yes_takes_first: bool = False  # of several options, as a corpus's yes has to


@dataclass
class Desk(ClockedState):
    """`clock` counts turns from the receptionist's first, and `acts` counts (speech act, task) pairs."""

    # Those of the terms that agents go by.
    slots: int = 0
    every_slot: int = 0
    busy: float = 0.0
    system_initiative: bool = False

    exchanges: int = 0
    out_of_order: int = 0
    walked_away: bool = False
    stalled: int = ANSWERED

    filled: int = 0
    checked: int = 0  # filled, and said back to the patient
    confirmed: int = 0  # checked, and agreed to
    doubted: int = 0  # filled, but among several values that got one bare no
    suspect: int = 0  # filled, but heard differently before, and with no word of a change
    taken: int = 0  # asked for, but not free
    wanted: int = 0  # the patient asked what is free

    # Only a call about real dates has these. See `call.py`.
    person: int = 0
    day: int = 0
    time: int = 0
    texts: int = 0
    ranged: int = 0  # given as a range
    loose: int = 0  # filled from a range, of which the caller has heard no value yet
    kept: int = 0  # loose, but left until the read-back
    waived: int = 0  # given as any, the earliest or the latest
    excluded: int = 0  # with something ruled out
    declined: int = 0  # ranges from which the receptionist's pick was turned down
    bookings: int = 0  # made earlier in the call
    listed: int = 0  # the options so far that came after the first of their offer
    openings: int = 0  # the free values that fit for the slot in focus, or 0 where they were not counted

    # The receptionist's turn.
    asked: int = 0
    options: int = 0  # offered for the asked slots; 0 for a request
    echoed: int = 0  # confirmed implicitly
    checking: int = 0  # confirmed explicitly, or read back
    reading_back: bool = False
    puzzling: bool = False  # it confirms something that was never said

    # The patient's turn.
    given: int = 0
    changed: int = 0  # given, with a value that is news to the receptionist
    affirmed: int = 0
    denied: int = 0
    said_no: bool = False
    queried: int = 0
    asked_for_taken: bool = False
    said_goodbye: bool = False
    ranging: int = 0
    waiving: int = 0
    excluding: int = 0


@dataclass
class Secret(Record):
    misheard: int = 0  # the filled slots that have a wrong value, which only the patient can know
    fullness: float = 0.0  # the share of a simulated book that is taken, or 0 until it is drawn


BookingView = View[Desk, Secret]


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
def focus(desk: Desk) -> int:
    """The slot that most needs a question, or 0."""
    return lowest(
        desk.wanted or desk.taken or desk.doubted or desk.every_slot & ~desk.filled | desk.loose & ~desk.kept
    )


@rule
def heeded(desk: Desk) -> int:
    """The slots that the receptionist listens for."""
    return desk.filled | desk.taken | desk.asked if desk.system_initiative else desk.every_slot


@rule
def accepted(terms: Terms, desk: Desk) -> int:
    """The slots for which a yes takes the option offered."""
    if desk.options == 0 or desk.said_no or (desk.options > 1 and not terms.yes_takes_first):
        return 0
    return desk.affirmed & desk.asked & ~desk.given & ~desk.denied


@rule
def take_in(terms: Terms, desk: Desk, secret: Secret) -> None:
    """Bring the slots up to date with the patient's whole turn, so that "yes, but at ten" books nothing."""
    given, chosen = desk.given & heeded(desk), accepted(terms, desk)
    changed, rejected, doubted = desk.changed & given, desk.denied & (desk.filled | desk.taken) & ~given, 0
    if desk.said_no and not (changed or desk.denied or desk.options):
        doubted = (desk.checking or desk.echoed) & ~given
        if doubted == lowest(doubted):
            rejected, doubted = doubted, 0
    upset = changed | chosen | rejected | doubted

    # To correct one of several values is to let the others stand.
    answered = desk.checking & (EVERYTHING if (changed | rejected) & desk.checking else given)
    if not (desk.reading_back or desk.said_no):
        answered |= desk.checking & desk.affirmed
    if terms.repetition_confirms:
        answered |= given & desk.filled
    suspect = 0 if desk.said_no else changed & desk.filled & ~desk.doubted & ~desk.asked
    reassured = desk.doubted & (EVERYTHING if changed | chosen | rejected else given | desk.affirmed)

    desk.filled = (desk.filled | given | chosen) & ~rejected
    desk.taken &= ~(given | chosen | rejected)
    desk.doubted = (desk.doubted & ~reassured) | doubted
    desk.confirmed = ((desk.confirmed | answered) & ~upset) | chosen
    desk.checked = ((desk.checked | desk.echoed) & ~upset) | desk.confirmed
    desk.suspect = ((desk.suspect & ~upset) | suspect) & ~desk.confirmed
    secret.misheard &= desk.filled & ~chosen
    desk.wanted = desk.queried & ~given & heeded(desk)
    if desk.queried == EVERYTHING:
        desk.wanted = 0
        desk.wanted = focus(desk) or (0 if given else 1 << (desk.slots - 1))

    unreserved = not (upset or desk.said_no or desk.denied or desk.wanted)
    desk.agreed = desk.reading_back and unreserved and desk.checking & desk.affirmed == desk.every_slot
    spoke = given or desk.affirmed or desk.queried
    desk.walked_away = desk.said_goodbye and not spoke
    if upset or answered or reassured or desk.wanted:
        desk.stalled = ANSWERED
    elif desk.asked:
        desk.stalled = OFFER_UNANSWERED if desk.options else REQUEST_UNANSWERED
    else:
        desk.stalled = CHECK_UNANSWERED if desk.checking else ANSWERED


@rule
def mark_taken(desk: Desk, secret: Secret, taken: int) -> None:
    """Of all that the patient has asked for, exactly these slots are not free."""
    desk.filled = (desk.filled | desk.taken) & ~taken
    desk.taken = taken
    desk.checked &= ~taken
    desk.confirmed &= ~taken
    desk.doubted &= ~taken
    desk.suspect &= ~taken
    secret.misheard &= ~taken
