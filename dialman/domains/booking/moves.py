"""What each side's policy sees and may do, and the Wizard's fixed strategies."""

from collections.abc import Sequence

from dialman.domains.booking.rules import (
    ANSWERED,
    CHECK_UNANSWERED,
    OFFER_UNANSWERED,
    RECEPTIONIST,
    REQUEST_UNANSWERED,
    Desk,
    Terms,
    count,
    focus,
    lowest,
    position,
)
from dialman.domains.interface import Feature, Sight
from dialman.domains.kernel import NOBODY, rule

CONFIRMATIONS = ("none", "implicit", "explicit")
NONE, IMPLICIT, EXPLICIT = range(3)
WIZARDS = tuple(f"wizard-{options}-{way}" for options in (1, 2, 4) for way in CONFIRMATIONS)
RECEPTIONISTS = ("flexible", *WIZARDS)

# Moves 0 to 7 ask about the slot in focus: a request, then offers of 1, 2 and 4 options. Adding ECHO to one
# of them puts an implicit confirmation before it.
REQUEST, ECHO, OFFER_ONE, OFFER_FOUR, CONFIRM, READ_BACK, ASK_WHAT_TO_CHANGE = 0, 1, 2, 6, 8, 9, 10
_REQUESTS, _OFFERS, _CHOICES, _ECHOES = 0b00000011, 0b11111100, 0b11110000, 0b10101010
# The paper's moves are 0 to 8 for each slot in turn, then the read-back without and with an echo.
PAPER_MOVES_A_SLOT = 9
MOST_PAPER_SLOTS = 6

ANSWER, GIVE_EVERYTHING, AGREE, CORRECT = range(4)


def receptionist_sight(slots: Sequence[str], paper: bool) -> Sight:
    def questions(slot: str) -> list[str]:
        plain = [f"request {slot}", *(f"offer {options} for {slot}" for options in (1, 2, 4))]
        return [f"{echo}{question}" for question in plain for echo in ("", "confirm implicitly, ")]

    fallback = "Asks for the first missing slot, offers alternatives to a taken one, then reads all back."
    if paper:
        features = tuple(Feature(slot, ("empty", "filled", "confirmed")) for slot in slots)
        moves = [move for slot in slots for move in (*questions(slot), f"confirm {slot} explicitly")]
        return Sight(features, (*moves, "read back", "confirm implicitly, read back"), fallback)
    features = (
        Feature("next slot", ("none", *slots)),
        Feature("its trouble", ("none", "denied", "unavailable", "options wanted")),
        Feature("other slots missing", ("0", "1", "2 or more")),
        Feature("slots not said back", ("0", "1", "2", "3 or more")),
        Feature("slots confirmed only implicitly", ("0", "1", "2 or more")),
        Feature("a value changed unasked", ("no", "yes")),
        Feature("left unanswered", ("nothing", "a request", "an offer", "a confirmation")),
    )
    return Sight(
        features, (*questions("next slot"), "confirm explicitly", "read back", "ask what to change"), fallback
    )


PATIENT_SIGHT = Sight(
    (
        Feature("question", ("none", "request", "offer", "confirmation", "read-back")),
        Feature("other slots missing", ("no", "yes")),
    ),
    ("answer", "give everything", "agree", "correct"),
    "Corrects a mistake, agrees to a confirmation, and otherwise gives all that is missing.",
)


@rule
def receptionist_row(terms: Terms, desk: Desk) -> int:
    row = 0
    if terms.paper:
        for slot in range(terms.slots):
            row = 3 * row + ((desk.held >> slot) & 1) + ((desk.checked >> slot) & 1)
        return row
    next_slot = focus(terms, desk)
    row = position(next_slot) + 1 if next_slot else 0
    row = 4 * row + (3 if desk.wanted else 2 if desk.taken else 1 if desk.doubted else 0)
    row = 3 * row + min(count(terms.every_slot & ~desk.held & ~next_slot), 2)
    row = 4 * row + min(count(desk.held & ~desk.checked), 3)
    row = 3 * row + min(count(desk.checked & ~desk.confirmed), 2)
    row = 2 * row + (1 if desk.suspect else 0)
    return 4 * row + desk.stalled


@rule
def receptionist_mask(terms: Terms, desk: Desk) -> int:
    """Good manners: answer the patient, ask only for what is needed, and reword an unanswered question."""
    if terms.paper:
        return (1 << (PAPER_MOVES_A_SLOT * terms.slots + 2)) - 1
    if terms.wizard != NOBODY:
        return 1 << scripted_move(terms, desk, terms.wizard + 1)
    if desk.wanted or desk.taken:
        mask = _CHOICES
    elif desk.doubted != lowest(desk.doubted) and desk.stalled == ANSWERED:
        return 1 << ASK_WHAT_TO_CHANGE
    else:
        mask = _REQUESTS | _OFFERS if focus(terms, desk) else 1 << READ_BACK
        if desk.stalled == REQUEST_UNANSWERED:
            mask &= ~_REQUESTS
        if desk.stalled == OFFER_UNANSWERED:
            mask &= ~_OFFERS
        if desk.held & ~desk.confirmed and not desk.doubted and desk.stalled != CHECK_UNANSWERED:
            if terms.confirmation == EXPLICIT:
                return 1 << CONFIRM
            if terms.confirmation == NOBODY:
                mask |= 1 << CONFIRM
    if not desk.held & ~desk.checked & ~desk.doubted or terms.confirmation in (NONE, EXPLICIT):
        return mask & ~_ECHOES
    return mask & (_ECHOES | 1 << READ_BACK) if terms.confirmation == IMPLICIT else mask


@rule
def scripted_move(terms: Terms, desk: Desk, profile: int) -> int:
    """The move of one of RECEPTIONISTS. A Wizard offers options, and asks outright where none was chosen."""
    is_wizard = profile > 0
    offer = OFFER_ONE + 2 * ((profile - 1) // 3) if is_wizard else OFFER_FOUR
    confirmation = (profile - 1) % 3 if is_wizard else IMPLICIT
    echo = ECHO if confirmation == IMPLICIT and desk.held & ~desk.checked & ~desk.doubted else 0
    if desk.wanted or desk.taken:
        return offer + echo
    if desk.doubted != lowest(desk.doubted) and desk.stalled == ANSWERED:
        return ASK_WHAT_TO_CHANGE
    unconfirmed = desk.held & ~desk.confirmed and not desk.doubted
    if confirmation == EXPLICIT and unconfirmed and desk.stalled != CHECK_UNANSWERED:
        return CONFIRM
    if not focus(terms, desk):
        return READ_BACK
    offering = desk.stalled != OFFER_UNANSWERED if is_wizard else desk.stalled == REQUEST_UNANSWERED
    return (offer if offering else REQUEST) + echo


@rule
def receptionist_fallback(terms: Terms, desk: Desk) -> int:
    move = scripted_move(terms, desk, 0)
    if terms.paper:
        if move == READ_BACK:
            return PAPER_MOVES_A_SLOT * terms.slots
        return PAPER_MOVES_A_SLOT * position(focus(terms, desk)) + (move if move < CONFIRM else REQUEST)
    mask = receptionist_mask(terms, desk)
    return move if (mask >> move) & 1 else position(mask)


@rule
def ask(terms: Terms, desk: Desk, move: int, paper: bool) -> None:
    """Set the receptionist's turn to what a move stands for."""
    slot, to_echo, to_check = focus(terms, desk), desk.held & ~desk.checked & ~desk.doubted, desk.held
    echo = move < CONFIRM and move & ECHO != 0
    if paper:
        # The paper's corpus has no act that confirms several slots at once.
        slot, to_echo = 1 << (move // PAPER_MOVES_A_SLOT), lowest(to_echo)
        move %= PAPER_MOVES_A_SLOT
        echo = move & ECHO != 0
        to_check &= slot
        if slot > terms.every_slot:
            move = READ_BACK
    else:
        to_check &= ~desk.confirmed
    desk.echoed = to_echo if echo else 0
    desk.reading_back = move == READ_BACK
    if move < CONFIRM:
        desk.asked, desk.options = slot, (1 << (move // 2)) >> 1
    elif move == CONFIRM:
        desk.checking = to_check
    elif move == READ_BACK:
        desk.checking = desk.held
    else:
        desk.asked = desk.doubted
    desk.puzzling = desk.held != terms.every_slot if desk.reading_back else not desk.asked | desk.checking
    desk.incoherent[RECEPTIONIST] += desk.puzzling


@rule
def mistakes(desk: Desk) -> int:
    """The wrong values that the patient has just heard."""
    return desk.wrong & (desk.echoed | desk.checking)


@rule
def patient_mask(terms: Terms, desk: Desk) -> int:
    if mistakes(desk):
        return 1 << CORRECT
    mask = 1 << ANSWER if desk.asked else 0
    if terms.every_slot & ~desk.held & ~desk.asked and not desk.checking:
        mask |= 1 << GIVE_EVERYTHING
    return mask | 1 << AGREE if desk.options == 1 or not mask else mask


@rule
def patient_gives(terms: Terms, desk: Desk, move: int) -> int:
    if move == CORRECT:
        return mistakes(desk)
    if move == GIVE_EVERYTHING:
        return desk.asked | (terms.every_slot & ~desk.held)
    return desk.asked if move == ANSWER else 0
