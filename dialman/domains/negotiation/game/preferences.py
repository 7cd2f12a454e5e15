"""One side's true points for a dialogue: as written, by an order of priority, or at random."""

import math
from dataclasses import dataclass

from dialman.core.chance import Random, below, uniform
from dialman.core.rules import Record, floats, ints, rule
from dialman.domains.negotiation.game.market import Market, rank_of, weight
from dialman.domains.negotiation.game.table import MOST_ISSUES, MOST_OPTIONS

LEAST_RESERVATION, MOST_RESERVATION = 0.1, 0.4  # of a side with random points
ISSUE_EVENNESS = 0.4
SMALLEST_SIZE = 1e-3


@dataclass
class WrittenPoints(Record):
    """One side's, from the scenario's file."""

    points: list[float] = floats(MOST_OPTIONS)  # of divided issues, the units kept
    no_deal: float = 0.0


@dataclass
class Preferences(Record):
    """A side's secret. Utility runs from 0, for its worst package, to 1 for its best."""

    utility: list[float] = floats(MOST_OPTIONS)
    reservation: float = 0.0  # the utility of no deal
    worst: float = 0.0  # the points for a utility of 0
    span: float = 0.0  # the points between utilities of 0 and 1
    order: list[int] = ints(MOST_ISSUES)  # the issues, the most important first


@rule
def shuffle_priorities(market: Market, own: Preferences, rng: Random) -> None:
    for issue in range(market.issues):
        place = below(rng, issue + 1)
        own.order[issue] = own.order[place]
        own.order[place] = issue


@rule
def use_written_points(market: Market, written: WrittenPoints, own: Preferences, side: int) -> None:
    """Where issues are divided, `own.order` says what a unit of each is worth."""
    worst = span = 0.0
    for rank in range(market.issues):
        issue = own.order[rank] if market.divided else rank
        unit = market.priorities[rank] if market.divided else 1.0
        first, end = market.first_option[issue], market.first_option[issue + 1]
        best = least = written.points[first]
        for index in range(first, end):
            best, least = max(best, written.points[index]), min(least, written.points[index])
        for index in range(first, end):
            own.utility[index] = (written.points[index] - least) * unit
        worst += least * unit
        span += (best - least) * unit
    own.worst, own.span = worst, span if span > 0 else 1.0
    own.reservation = (written.no_deal - worst) / own.span
    for index in range(market.first_option[market.issues]):
        own.utility[index] /= own.span
    if not market.divided:
        _sort_issues(market, own, side)


@rule
def use_random_points(market: Market, own: Preferences, side: int, rng: Random, heights: list[float]) -> None:
    """Keep only the order of the side's options, and the scale of its points. `heights` is scratch space."""
    evenness, whole = uniform(rng), 0.0
    for issue in range(market.issues):
        last = market.last_rank[side * MOST_ISSUES + issue]
        heights[last] = 0.0
        for rank in range(last - 1, -1, -1):
            heights[rank] = heights[rank + 1] + _random_size(rng, evenness)
        scale = _random_size(rng, ISSUE_EVENNESS) / heights[0] if last else 0.0
        whole += scale * heights[0]
        for index in range(market.first_option[issue], market.first_option[issue + 1]):
            own.utility[index] = scale * heights[rank_of(market, side, index)]
    for index in range(market.first_option[market.issues]):
        own.utility[index] /= whole if whole > 0 else 1.0
    spread = MOST_RESERVATION - LEAST_RESERVATION
    own.reservation = LEAST_RESERVATION + spread * uniform(rng) if whole > 0 else -1.0
    _sort_issues(market, own, side)


@rule
def _random_size(rng: Random, evenness: float) -> float:
    """With no evenness, such sizes over their sum are spread uniformly over all the ways to share out 1."""
    return evenness + SMALLEST_SIZE - math.log(1 - uniform(rng))


@rule
def _sort_issues(market: Market, own: Preferences, side: int) -> None:
    for issue in range(market.issues):
        place, its = issue, weight(market, own.utility, side, issue)
        while place > 0 and weight(market, own.utility, side, own.order[place - 1]) < its:
            own.order[place] = own.order[place - 1]
            place -= 1
        own.order[place] = issue
