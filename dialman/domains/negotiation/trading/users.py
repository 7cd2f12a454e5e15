"""Simulated partners that trade. A profile sets their character, and each draws its own tactic.

The act model decides what they remark on. Their tactic decides what they offer and accept.
"""

import math
from typing import NamedTuple

from dialman.domains.kernel import below, rule, uniform
from dialman.domains.negotiation.rules import (
    ACCEPT,
    ARGUE,
    ASK,
    GREET,
    KINDS,
    OFFER,
    REBUT,
    REJECT,
    RELEASE,
    STATE,
    WALK_AWAY,
    coherent_kinds,
)
from dialman.domains.negotiation.scenario import NO_LIMIT
from dialman.domains.negotiation.trading.menu import persuasion, refresh_menu
from dialman.domains.negotiation.trading.moves import on_table, part_on_table
from dialman.domains.negotiation.trading.records import (
    LEVELS,
    TINY,
    Bargain,
    Market,
    elapsed,
    say,
    total,
    turns_left,
)
from dialman.domains.negotiation.trading.talk import answer_question, argue, ask, state_priority
from dialman.users.automaton import ActAutomaton

TACTICS = ("concedes with time", "mirrors recent moves", "returns concessions", "trades offer for offer")
WITH_TIME, MIRRORING, TIT_FOR_TAT, OFFER_FOR_OFFER = range(len(TACTICS))


class User(NamedTuple):
    care: float
    openness: float
    patience: int
    tactics: range = range(len(TACTICS))
    talks: bool = True


USERS = {
    "individualist": User(care=0.0, openness=0.2, patience=4),
    "collectivist": User(care=0.5, openness=0.6, patience=6),
    "altruist": User(care=0.75, openness=1.0, patience=8),
    # These two only exchange offers, as negotiating programs do.
    "timed": User(0.0, 0.0, NO_LIMIT, range(WITH_TIME, MIRRORING), talks=False),
    "reciprocal": User(0.0, 0.0, NO_LIMIT, range(MIRRORING, len(TACTICS)), talks=False),
}

MOST_REMARKS = 2
CONCESSION_BY_CARE = 0.4  # of the way to no deal, by the deadline
CONCESSION_BY_PERSUASION = 0.35
_KINDS = len(KINDS)
_BUSINESS = 1 << OFFER | 1 << ACCEPT | 1 << REJECT | 1 << RELEASE | 1 << WALK_AWAY


@rule
def draw_ways(market: Market, state: Bargain, side: int) -> None:
    profile = state.profile[side]
    talks = market.user_talks[profile]
    state.openness[side] = market.user_openness[profile]
    state.tactic[side] = market.user_tactics[profile] + below(state, market.user_tactic_count[profile])
    state.temper[side], state.limit[side] = uniform(state), uniform(state)
    state.trades[side] = int(uniform(state) < (0.7 if talks else 0.0) or state.tactic[side] == TIT_FOR_TAT)
    state.unhurried[side] = int(uniform(state) < (0.3 if talks else 0.9))
    state.attentive[side] = state.trades[side]


@rule
def _tactical_demand(market: Market, state: Bargain, side: int) -> float:
    partner, tactic, temper = 1 - side, state.tactic[side], state.temper[side]
    time = elapsed(market, state) * 0.96  # nobody gives away everything, even at the end
    floor = max(state.floor[side], 0.0)
    if tactic == WITH_TIME:  # Faratin, Sierra and Jennings's curves, from conceder to Boulware
        return 1 - (1 - floor) * math.pow(time, math.exp(3.4 * temper - 1.5))
    if tactic == OFFER_FOR_OFFER:  # as in de Jonge's MiCRO
        step = min(state.offer_count[partner], state.offer_count[side], state.menu_size[side] - 1)
        return state.menu_own[side * LEVELS + step]
    limit = floor + (1 - floor) * (0.3 + 0.45 * state.limit[side])
    if tactic == MIRRORING:
        timed = 1 - (1 - limit) * time
        last = total(market, state.value, side, state.last_offer[side]) if state.last_offer[side] else 1.0
        mirrored = min(last - (0.5 + 0.5 * time) * (1.5 - temper) * state.swing[partner], 1.0)
        return time * time * timed + (1 - time * time) * mirrored
    kindest = state.kindest_offer[partner]
    received = total(market, state.value, side, kindest) - state.first_given[partner] if kindest else 0.0
    returned = min(received * (2.5 - 1.5 * temper), 1.0)
    if turns_left(market, state) <= 2:
        returned += (1 - returned) * 0.5
    return 1 - (1 - limit) * returned


@rule
def aspiration(market: Market, state: Bargain, side: int) -> float:
    """The least that a simulated user would settle for now."""
    generosity = (
        CONCESSION_BY_CARE * market.user_care[state.profile[side]] * math.sqrt(elapsed(market, state))
    )
    swayed = CONCESSION_BY_PERSUASION * state.openness[side] * persuasion(market, state, 1 - side)
    floor = max(state.floor[side], 0.0)
    wanted = min(_tactical_demand(market, state, side), state.menu_own[side * LEVELS])
    return floor + (wanted - floor) * (1 - generosity) * (1 - swayed)


@rule
def _package_for(state: Bargain, side: int, wanted: float) -> int:
    """The place on the menu of the last package worth `wanted`, or of the partner's best among those."""
    best = side * LEVELS
    for at in range(best, best + state.menu_size[side]):
        if state.menu_own[at] < wanted - TINY:
            break
        if not state.trades[side] or state.menu_theirs[at] > state.menu_theirs[best]:
            best = at
    return best


@rule
def compose_turn(market: Market, model: ActAutomaton, state: Bargain) -> None:
    """Put a simulated user's next acts in the outbox."""
    side = state.speaker
    profile, facing, left = state.profile[side], state.offer_by == 1 - side, turns_left(market, state)
    refresh_menu(market, state, side)
    least = state.floor[side] + 2 * TINY
    wanted = aspiration(market, state, side) if state.menu_size[side] else least
    if left <= 1 and not state.unhurried[side]:
        wanted = least
    elif left == 0:
        wanted = max(wanted, _own_last_offer(market, state, side))
    if max(on_table(market, state), part_on_table(market, state) - 0.05) >= max(wanted - TINY, least):
        say(state, ACCEPT, 0)
        return
    if facing:
        say(state, REJECT, 0)
    if state.menu_size[side] == 0 or state.stalled[1 - side] >= market.user_patience[profile]:
        say(state, WALK_AWAY, 0)
        return
    package = state.menu[_package_for(state, side, aspiration(market, state, side))]
    if market.user_talks[profile]:
        _remarks(market, model, state, package)
    if left > 1 or not state.unhurried[side] or not facing:
        say(state, OFFER, package)
    say(state, RELEASE, 0)


@rule
def _own_last_offer(market: Market, state: Bargain, side: int) -> float:
    return total(market, state.value, side, state.last_offer[side]) if state.last_offer[side] else 0.0


@rule
def _remarks(market: Market, model: ActAutomaton, state: Bargain, package: int) -> None:
    """Follow the act model until it comes to business."""
    side, context = state.speaker, state.context
    kinds = coherent_kinds(state)
    if answer_question(market, state) or state.statements[side] >= market.issues - 1:
        kinds &= ~(1 << STATE)
    if state.turns > 1:
        kinds &= ~(1 << GREET)
    if state.statements[1 - side] >= market.issues - 1:
        kinds &= ~(1 << ASK)
    for _ in range(MOST_REMARKS):
        kind = _draw_kind(model, state, context, kinds)
        if _BUSINESS >> kind & 1:
            return
        if kind == ARGUE:
            argue(market, state, package)
        elif kind == ASK:
            ask(market, state)
        elif kind == STATE:
            state_priority(market, state, 0)
        else:
            say(state, kind, 0)
        if kind <= REBUT:
            kinds &= ~(1 << REBUT)  # their argument is no longer on the table
        kinds &= ~(1 << kind)
        context = model.successor[context, side * _KINDS + kind]


@rule
def _draw_kind(model: ActAutomaton, state: Bargain, context: int, kinds: int) -> int:
    first, mass = state.speaker * _KINDS, 0.0
    for kind in range(_KINDS):
        mass += model.odds[context, first + kind] * (kinds >> kind & 1)
    mass *= uniform(state)
    for kind in range(_KINDS):
        mass -= model.odds[context, first + kind] * (kinds >> kind & 1)
        if mass < 0:
            return kind
    return RELEASE
