"""The receptionist's script for real dates. It names no slot, so that one Q-table serves any business."""

from dataclasses import dataclass

from dialman.core.recipe import Feature, Spaces
from dialman.core.rules import Nothing, rule
from dialman.domains.booking.agents.questions import FLEXIBLE, KEEP_BEST_FIT, OFFER_FOUR, scripted_move
from dialman.domains.booking.agents.receptionist import (
    OFFERS,
    OTHERS_MISSING,
    REQUESTS,
    UNANSWERED,
    ReceptionistScript,
    action_mask,
    receptionist_spaces,
)
from dialman.domains.booking.game.call import limited
from dialman.domains.booking.game.desk import REQUEST_UNANSWERED, BookingView, Desk, count, focus

_FEATURES = (
    Feature("next slot", ("none", "a choice", "a person", "the day", "the time", "free text")),
    Feature("its trouble", ("none", "denied", "unavailable", "options wanted", "a range", "a pick declined")),
    Feature("openings that fit", ("1", "2", "3 or 4", "5 to 8", "more")),
    OTHERS_MISSING,
    Feature("other ranges open", ("0", "1", "2 or more")),
    Feature("slots not said back", ("none", "some")),
    UNANSWERED,
)
_, _TROUBLES, _OPENINGS, _MISSING, _RANGES, _UNCHECKED, _STALLS = (len(each.values) for each in _FEATURES)

CALL_SPACES = Spaces(
    _FEATURES,
    (*receptionist_spaces((), paper=False).moves, "keep the best fit"),
    "Asks for the first missing slot, offers times within a range and alternatives to what is taken, keeps the "
    "best fit for any other range, then reads all back.",
)


@dataclass
class CallScript(ReceptionistScript):
    def observe(self, view: BookingView, memory: Nothing) -> int:
        desk = view.state
        slot = focus(desk)
        row = _TROUBLES * _kind(desk, slot) + _trouble(desk, slot)
        row = _OPENINGS * row + _openings(desk.openings if slot & limited(desk) else 0)
        row = _MISSING * row + min(count(desk.every_slot & ~desk.filled & ~slot), _MISSING - 1)
        row = _RANGES * row + min(count(desk.loose & ~slot), _RANGES - 1)
        row = _UNCHECKED * row + (1 if desk.filled & ~desk.checked else 0)
        return _STALLS * row + desk.stalled

    def allowed(self, view: BookingView, memory: Nothing) -> int:
        """Whether to ask or to offer is open for whatever the book limits. The rest is asked for."""
        desk = view.state
        if self.strategy != FLEXIBLE:
            return 1 << scripted_move(desk, self.strategy)
        mask, slot = action_mask(desk, self.confirmation), focus(desk)
        if desk.wanted or desk.taken or not mask & (REQUESTS | OFFERS):
            return mask
        if slot & desk.loose and not desk.doubted:
            return mask | 1 << KEEP_BEST_FIT
        if desk.stalled == REQUEST_UNANSWERED:
            return mask
        if not (slot & limited(desk) and desk.openings) or (slot == desk.person and desk.openings > 4):
            return mask & ~OFFERS
        # Staff are offered all together, so that none is favoured.
        return mask & ~(OFFERS & ((1 << OFFER_FOUR) - 1)) if slot == desk.person else mask


@rule
def _trouble(desk: Desk, slot: int) -> int:
    if desk.wanted or desk.taken or desk.doubted:
        return 3 if desk.wanted else 2 if desk.taken else 1
    return 4 + count(slot & desk.declined) if slot & desk.loose else 0


@rule
def _openings(counted: int) -> int:
    return 4 if not 0 < counted <= 8 else 3 if counted > 4 else min(counted, 3) - 1


@rule
def _kind(desk: Desk, slot: int) -> int:
    if slot & limited(desk):
        return 2 if slot == desk.person else 3 if slot == desk.day else 4
    return 5 if slot & desk.texts else count(slot)
