"""Each side's true points for one dialogue: as written, by an order of priority, or at random."""

import math

from dialman.domains.kernel import below, rule, uniform
from dialman.domains.negotiation.rules import MOST_ISSUES
from dialman.domains.negotiation.trading.records import SLOTS, Bargain, Market, weight

LEAST_FLOOR, MOST_FLOOR = 0.1, 0.4  # what no deal is worth to a side with random points


@rule
def shuffle_priorities(market: Market, state: Bargain, side: int) -> None:
    base = side * MOST_ISSUES
    for issue in range(market.issues):
        place = base + below(state, issue + 1)
        state.order[base + issue] = state.order[place]
        state.order[place] = issue


@rule
def use_written_points(market: Market, state: Bargain, side: int) -> None:
    """Where issues are divided, `state.order` says what a unit of each is worth."""
    worst = span = 0.0
    for rank in range(market.issues):
        issue = state.order[side * MOST_ISSUES + rank] if market.divided else rank
        unit = market.priorities[rank] if market.divided else 1.0
        first = side * SLOTS + market.first_slot[issue]
        best = least = market.written[first]
        for slot in range(first, first + market.options[issue]):
            best, least = max(best, market.written[slot]), min(least, market.written[slot])
        for slot in range(first, first + market.options[issue]):
            state.value[slot] = (market.written[slot] - least) * unit
        worst += least * unit
        span += (best - least) * unit
    state.worst[side], state.span[side] = worst, span if span > 0 else 1.0
    state.floor[side] = (market.no_deal[side] - worst) / state.span[side]
    for slot in range(side * SLOTS, side * SLOTS + market.first_slot[market.issues]):
        state.value[slot] /= state.span[side]
    if not market.divided:
        _sort_issues(market, state, side)


@rule
def use_random_points(market: Market, state: Bargain, side: int) -> None:
    """Keep only the order of the side's options, and the scale that its points are shown in."""
    base, evenness, whole = side * SLOTS, uniform(state), 0.0
    heights = state.liking  # scratch until the first menu is made
    for issue in range(market.issues):
        last = market.last_rung[side * MOST_ISSUES + issue]
        heights[last] = 0.0
        for rung in range(last - 1, -1, -1):
            heights[rung] = heights[rung + 1] + _random_size(state, evenness)
        scale = _random_size(state, 0.4) / heights[0] if last else 0.0
        whole += scale * heights[0]
        for slot in range(base + market.first_slot[issue], base + market.first_slot[issue + 1]):
            state.value[slot] = scale * heights[market.rung[slot]]
    for slot in range(base, base + market.first_slot[market.issues]):
        state.value[slot] /= whole if whole > 0 else 1.0
    state.floor[side] = LEAST_FLOOR + (MOST_FLOOR - LEAST_FLOOR) * uniform(state) if whole > 0 else -1.0
    _sort_issues(market, state, side)


@rule
def _random_size(state: Bargain, evenness: float) -> float:
    """With no evenness, such sizes over their sum are spread uniformly over all the ways to share out 1."""
    return evenness + 1e-3 - math.log(1 - uniform(state))


@rule
def _sort_issues(market: Market, state: Bargain, side: int) -> None:
    base = side * MOST_ISSUES
    for issue in range(market.issues):
        place, its = base + issue, weight(market, state.value, side, side, issue)
        while place > base and weight(market, state.value, side, side, state.order[place - 1]) < its:
            state.order[place] = state.order[place - 1]
            place -= 1
        state.order[place] = issue
