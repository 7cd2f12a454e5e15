"""Guesses at what the partner keeps to itself, so that a review judges by what the player could know."""

import math

from dialman.domains.kernel import NOBODY, rule
from dialman.domains.negotiation.rules import MOST_ISSUES, is_whole
from dialman.domains.negotiation.trading import points, users
from dialman.domains.negotiation.trading.hearing import SWING_MEMORY
from dialman.domains.negotiation.trading.menu import refresh_menu
from dialman.domains.negotiation.trading.records import LEVELS, MEMORY, Bargain, Market, total, weight

# How far off, in the partner's own value, each kind of evidence may be before it counts against a guess.
OPENING_SLACK, STEP_SLACK, DEMAND_SLACK, REFUSAL_SLACK, STATEMENT_SLACK = 0.15, 0.08, 0.05, 0.02, 0.02
USUAL_STEP = 0.03


@rule
def redraw(market: Market, state: Bargain, partner: int) -> None:
    """Give the partner new points and ways, as training does, and let it weigh afresh what it was offered."""
    if market.divided:
        points.shuffle_priorities(market, state, partner)
        points.use_written_points(market, state, partner)
    else:
        points.use_random_points(market, state, partner)
    if state.profile[partner] != NOBODY:
        users.draw_ways(market, state, partner)
    state.attentive[partner] = state.stale[0] = state.stale[1] = 1
    state.planned_at = -1

    side, last, most = 1 - partner, -1.0, -1.0
    state.swing[side] = 0.0
    count = min(state.offer_count[side], MEMORY)
    for place in range(count + 1):
        package = state.offers[side * MEMORY + place] if place < count else state.last_offer[side]
        if not is_whole(market, package):
            continue
        given = total(market, state.value, partner, package)
        if last < 0:
            state.first_given[side] = given
        elif place < count or given != last:
            state.swing[side] = SWING_MEMORY * state.swing[side] + (1 - SWING_MEMORY) * (given - last)
        if given > most:
            most, state.kindest_offer[side] = given, package
        last = given
    state.swing[side] *= SWING_MEMORY ** max(state.repeats[side] - 1, 0)


@rule
def misfit(market: Market, state: Bargain, partner: int) -> float:
    """How badly the partner's points and ways explain its acts: minus the log of a rough likelihood."""
    badness, last = 0.0, -1.0
    for at in range(partner * MEMORY, partner * MEMORY + min(state.offer_count[partner], MEMORY)):
        if is_whole(market, state.offers[at]):
            asked = total(market, state.value, partner, state.offers[at])
            badness += (
                _surprise(1 - asked, OPENING_SLACK)
                if last < 0
                else _surprise(last - asked - USUAL_STEP, STEP_SLACK)
            )
            badness += _surprise(max(state.floor[partner] - asked, 0.0), REFUSAL_SLACK)
            last = asked
    for issue in range(market.issues):
        rank = state.stated[partner * MOST_ISSUES + issue]
        if rank:
            rightful = state.order[partner * MOST_ISSUES + rank - 1]
            gap = weight(market, state.value, partner, partner, issue)
            badness += _surprise(
                gap - weight(market, state.value, partner, partner, rightful), STATEMENT_SLACK
            )
    if not state.last_offer[partner]:
        return badness
    demand = total(market, state.value, partner, state.last_offer[partner])
    refused = state.kindest_offer[1 - partner]
    if refused and state.speaker != partner:
        badness += _surprise(max(total(market, state.value, partner, refused) - demand, 0.0), REFUSAL_SLACK)
    if state.profile[partner] != NOBODY:
        state.menu_own[partner * LEVELS] = 1.0  # all that the other tactics need of a menu
        if state.tactic[partner] == users.OFFER_FOR_OFFER:
            refresh_menu(market, state, partner)
            if not state.menu_size[partner]:
                return math.inf
        badness += _surprise(demand - users.aspiration(market, state, partner), DEMAND_SLACK)
    return badness


@rule
def _surprise(error: float, slack: float) -> float:
    """Student's t with three degrees of freedom, whose long tails forgive one odd act."""
    return 2 * math.log(1 + error * error / (3 * slack * slack))
