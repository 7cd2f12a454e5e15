"""The receptionist's agents: a policy's script, and the simulated ones that keep to a fixed strategy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dialman.core.agent import Speech, in_turn
from dialman.core.chance import Random
from dialman.core.recipe import Feature, Spaces
from dialman.core.rules import NOBODY, Nothing, Record, rule
from dialman.core.solvable import SolvableScript, SolvableUser
from dialman.domains.booking.agents.questions import (
    ASK_WHAT_TO_CHANGE,
    CONFIRM,
    EXPLICIT,
    FLEXIBLE,
    IMPLICIT,
    NONE,
    OPTION_COUNTS,
    PAPER_MOVES_A_SLOT,
    READ_BACK,
    REQUEST,
    put_question,
    question_for,
    scripted_move,
)
from dialman.domains.booking.game.desk import (
    ANSWERED,
    CHECK_UNANSWERED,
    OFFER_UNANSWERED,
    REQUEST_UNANSWERED,
    BookingView,
    Desk,
    Secret,
    count,
    focus,
    lowest,
    position,
)

MOST_PAPER_SLOTS = 6
FALLBACK = "Asks for the first missing slot, offers alternatives to a taken one, then reads all back."

REQUESTS, OFFERS, _CHOICES, _ECHOES = 0b00000011, 0b11111100, 0b11110000, 0b10101010
_STATUSES = ("empty", "filled", "confirmed")
OTHERS_MISSING = Feature("other slots missing", ("0", "1", "2 or more"))
UNANSWERED = Feature("left unanswered", ("nothing", "a request", "an offer", "a confirmation"))
_SUMMARY = (
    Feature("its trouble", ("none", "denied", "unavailable", "options wanted")),
    OTHERS_MISSING,
    Feature("slots not said back", ("0", "1", "2", "3 or more")),
    Feature("slots confirmed only implicitly", ("0", "1", "2 or more")),
    Feature("a value changed unasked", ("no", "yes")),
    UNANSWERED,
)
_TROUBLES, _MISSING, _UNCHECKED, _UNCONFIRMED, _SUSPECTS, _STALLS = (len(each.values) for each in _SUMMARY)


def receptionist_spaces(slots: Sequence[str], paper: bool) -> Spaces:
    def questions(slot: str) -> list[str]:
        plain = [f"request {slot}", *(f"offer {options} for {slot}" for options in OPTION_COUNTS)]
        return [f"{echo}{question}" for question in plain for echo in ("", "confirm implicitly, ")]

    if paper:
        moves = [move for slot in slots for move in (*questions(slot), f"confirm {slot} explicitly")]
        features = tuple(Feature(slot, _STATUSES) for slot in slots)
        return Spaces(features, (*moves, "read back", "confirm implicitly, read back"), FALLBACK)
    moves = [*questions("next slot"), "confirm explicitly", "read back", "ask what to change"]
    return Spaces((Feature("next slot", ("none", *slots)), *_SUMMARY), tuple(moves), FALLBACK)


@dataclass
class ReceptionistScript(SolvableScript[Desk, Secret, Nothing]):
    """It needs no memory, since the desk holds all that a receptionist knows."""

    paper: bool  # the paper's state, and its moves unmasked
    confirmation: int  # a fixed way to confirm, or NOBODY
    strategy: int  # one of the Wizard's to keep to, or FLEXIBLE

    def observe(self, view: BookingView, memory: Nothing) -> int:
        return _paper_row(view.state) if self.paper else _summary_row(view.state)

    def allowed(self, view: BookingView, memory: Nothing) -> int:
        if self.paper:
            return (1 << (PAPER_MOVES_A_SLOT * view.state.slots + 2)) - 1
        if self.strategy != FLEXIBLE:
            return 1 << scripted_move(view.state, self.strategy)
        return action_mask(view.state, self.confirmation)

    def fallback(self, view: BookingView, memory: Nothing) -> int:
        move = scripted_move(view.state, FLEXIBLE)
        if self.paper:
            if move == READ_BACK:
                return PAPER_MOVES_A_SLOT * view.state.slots
            return PAPER_MOVES_A_SLOT * position(focus(view.state)) + (move if move < CONFIRM else REQUEST)
        mask = self.allowed(view, memory)
        return move if (mask >> move) & 1 else position(mask)

    def make(self, view: BookingView, memory: Nothing, move: int, speech: Speech) -> None:
        put_question(view.state, question_for(view.state, move, self.paper), speech)


@rule
def _paper_row(desk: Desk) -> int:
    row = 0
    for slot in range(desk.slots):
        row = len(_STATUSES) * row + ((desk.filled >> slot) & 1) + ((desk.checked >> slot) & 1)
    return row


@rule
def _summary_row(desk: Desk) -> int:
    next_slot = focus(desk)
    row = position(next_slot) + 1 if next_slot else 0
    row = _TROUBLES * row + (3 if desk.wanted else 2 if desk.taken else 1 if desk.doubted else 0)
    row = _MISSING * row + min(count(desk.every_slot & ~desk.filled & ~next_slot), _MISSING - 1)
    row = _UNCHECKED * row + min(count(desk.filled & ~desk.checked), _UNCHECKED - 1)
    row = _UNCONFIRMED * row + min(count(desk.checked & ~desk.confirmed), _UNCONFIRMED - 1)
    row = _SUSPECTS * row + (1 if desk.suspect else 0)
    return _STALLS * row + desk.stalled


@rule
def action_mask(desk: Desk, confirmation: int) -> int:
    """Answer the patient, ask only for what is needed, and reword an unanswered question."""
    if desk.wanted or desk.taken:
        mask = _CHOICES
    elif desk.doubted != lowest(desk.doubted) and desk.stalled == ANSWERED:
        return 1 << ASK_WHAT_TO_CHANGE
    else:
        mask = REQUESTS | OFFERS if focus(desk) else 1 << READ_BACK
        if desk.stalled == REQUEST_UNANSWERED:
            mask &= ~REQUESTS
        if desk.stalled == OFFER_UNANSWERED:
            mask &= ~OFFERS
        if desk.filled & ~desk.confirmed and not desk.doubted and desk.stalled != CHECK_UNANSWERED:
            if confirmation == EXPLICIT:
                return 1 << CONFIRM
            if confirmation == NOBODY:
                mask |= 1 << CONFIRM
    if not desk.filled & ~desk.checked & ~desk.doubted or confirmation in (NONE, EXPLICIT):
        return mask & ~_ECHOES
    return mask & (_ECHOES | 1 << READ_BACK) if confirmation == IMPLICIT else mask


@dataclass
class Strategy(Record):
    profile: int = FLEXIBLE


@dataclass
class SimulatedReceptionist(SolvableUser[Desk, Secret, Strategy]):
    profiles: NDArray[np.int64]

    def new_memory(self) -> Strategy:
        return Strategy()

    def begin(self, view: BookingView, memory: Strategy, rng: Random) -> None:
        memory.profile = in_turn(self.profiles, rng)

    def speak(self, view: BookingView, memory: Strategy, rng: Random, speech: Speech) -> None:
        self.react(view, memory, 0, speech)

    def react(self, view: BookingView, memory: Strategy, choice: int, speech: Speech) -> None:
        put_question(
            view.state, question_for(view.state, scripted_move(view.state, memory.profile), False), speech
        )

    def choices(self, view: BookingView, memory: Strategy) -> int:
        return 1

    def chance(self, view: BookingView, memory: Strategy, choice: int) -> float:
        return 1.0

    def key(self, view: BookingView, memory: Strategy) -> int:
        return memory.profile
