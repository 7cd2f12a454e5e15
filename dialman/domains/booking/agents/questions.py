"""The receptionist's moves, the question that each stands for, and the fixed strategies that choose among them."""

from typing import NamedTuple

from dialman.core.agent import Speech, say
from dialman.core.rules import rule
from dialman.domains.booking.game import booking
from dialman.domains.booking.game.desk import (
    ANSWERED,
    CHECK_UNANSWERED,
    OFFER_UNANSWERED,
    REQUEST_UNANSWERED,
    Desk,
    focus,
    lowest,
)

CONFIRMATIONS = ("none", "implicit", "explicit")
NONE, IMPLICIT, EXPLICIT = range(len(CONFIRMATIONS))
OPTION_COUNTS = (1, 2, 4)
WIZARDS = tuple(f"wizard-{options}-{way}" for options in OPTION_COUNTS for way in CONFIRMATIONS)
RECEPTIONISTS = ("flexible", *WIZARDS)
FLEXIBLE = 0

# Moves 0 to 7 ask about the slot in focus: a request, then offers of 1, 2 and 4 options. Adding ECHO to one
# of them puts an implicit confirmation before it.
REQUEST, ECHO, OFFER_ONE, OFFER_FOUR, CONFIRM, READ_BACK, ASK_WHAT_TO_CHANGE = 0, 1, 2, 6, 8, 9, 10
KEEP_BEST_FIT = 11  # leave a range as it is, and go on to what is missing or to the read-back
# The paper's moves are 0 to 8 for each slot in turn, then the read-back without and with an echo.
PAPER_MOVES_A_SLOT = 9
_WAYS = len(CONFIRMATIONS)


class Question(NamedTuple):
    """A receptionist's turn, in the terms of `Desk`."""

    echoed: int
    asked: int
    options: int
    checking: int
    reading_back: bool


@rule
def question_for(desk: Desk, move: int, paper: bool) -> Question:
    slot, to_echo, to_check = focus(desk), desk.filled & ~desk.checked & ~desk.doubted, desk.filled
    echo = move < CONFIRM and move & ECHO != 0
    if paper:
        # The paper's corpus has no act that confirms several slots at once.
        slot, to_echo = 1 << (move // PAPER_MOVES_A_SLOT), lowest(to_echo)
        move %= PAPER_MOVES_A_SLOT
        echo = move & ECHO != 0
        to_check &= slot
        if slot > desk.every_slot:
            move = READ_BACK
    else:
        to_check &= ~desk.confirmed
    echoed = to_echo if echo else 0
    if move < CONFIRM:
        options = 0 if slot & desk.texts else (1 << (move // 2)) >> 1
        return Question(echoed, slot, min(options, desk.openings or options), 0, False)
    if move == KEEP_BEST_FIT:
        if desk.every_slot & ~desk.filled:
            return Question(to_echo, lowest(desk.every_slot & ~desk.filled), 0, 0, False)
        move = READ_BACK
    if move == ASK_WHAT_TO_CHANGE:
        return Question(echoed, desk.doubted, 0, 0, False)
    return Question(echoed, 0, 0, desk.filled if move == READ_BACK else to_check, move == READ_BACK)


@rule
def put_question(desk: Desk, question: Question, speech: Speech) -> None:
    if desk.clock < 2:
        say(speech, booking.GREET)
    if desk.stalled == CHECK_UNANSWERED and question.checking:
        say(speech, booking.APOLOGISE)
    if question.echoed:
        say(speech, booking.ECHO, question.echoed)
    if desk.taken and desk.stalled == ANSWERED:
        say(speech, booking.UNAVAILABLE, lowest(desk.taken))
    if question.options:
        say(speech, booking.OFFER, booking.offer_of(question.asked, question.options))
    elif question.asked:
        say(speech, booking.REQUEST, question.asked)
    else:
        say(speech, booking.READ_BACK if question.reading_back else booking.CHECK, question.checking)
    say(speech, booking.RELEASE)


@rule
def scripted_move(desk: Desk, strategy: int) -> int:
    """The move of one of RECEPTIONISTS. A Wizard offers options, and asks outright where none was chosen."""
    is_wizard = strategy != FLEXIBLE
    offer = OFFER_ONE + 2 * ((strategy - 1) // _WAYS) if is_wizard else OFFER_FOUR
    confirmation = (strategy - 1) % _WAYS if is_wizard else IMPLICIT
    echo = ECHO if confirmation == IMPLICIT and desk.filled & ~desk.checked & ~desk.doubted else 0
    if desk.wanted or desk.taken:
        return offer + echo
    if desk.doubted != lowest(desk.doubted) and desk.stalled == ANSWERED:
        return ASK_WHAT_TO_CHANGE
    unconfirmed = desk.filled & ~desk.confirmed and not desk.doubted
    if confirmation == EXPLICIT and unconfirmed and desk.stalled != CHECK_UNANSWERED:
        return CONFIRM
    if not focus(desk):
        return READ_BACK
    if focus(desk) & desk.loose and not is_wizard:
        has_choice = focus(desk) & (desk.time | desk.declined) and desk.openings > 1
        return offer + echo if has_choice and desk.stalled != OFFER_UNANSWERED else KEEP_BEST_FIT
    offering = desk.stalled != OFFER_UNANSWERED if is_wizard else desk.stalled == REQUEST_UNANSWERED
    return (offer if offering else REQUEST) + echo
