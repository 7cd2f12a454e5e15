"""Random points for a simulated user, so that no policy can learn those in the file."""

import math
from dataclasses import dataclass

from dialman.core.chance import Random, uniform
from dialman.core.rules import Record, floats, rule
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.preferences import MOST_SLOTS, TINY, Preferences, normalise

LEAST_WEIGHT = 0.25  # added to exponential draws, which alone would spread the weights uniformly
# Where nothing is told: the chance that all orders are opposed, or else those of each. The rest are shuffled.
ALL_OPPOSED, OPPOSED, SAME = 0.4, 0.3, 0.08
RESERVATION = (0.1, 0.3)  # the lowest, and the width of the spread
LIKE_THE_OTHERS, LIKENESS = (
    0.5,
    0.2,
)  # the chance that no deal is worth about the same to both, and how nearly
NARROWEST_ZONE, WIDEST_ZONE = 0.02, 0.6  # of agreement on a single issue


@dataclass
class Outline(Record):
    """All that the other side may assume of a simulated user's points."""

    told: bool = True
    heights: list[float] = floats(
        MOST_SLOTS
    )  # its order if that is told, or else the reverse of the other side's
    other_reservation: float = 0.0


@rule
def use_random_points(market: Market, outline: Outline, own: Preferences, rng: Random) -> None:
    evenness, mixed = uniform(rng), not outline.told and uniform(rng) > ALL_OPPOSED
    for issue in range(market.issues):
        first, end = own.first_slot[issue], own.first_slot[issue + 1]
        weight, order, least, most = LEAST_WEIGHT - math.log(1 - uniform(rng)), uniform(rng), 1 / TINY, 0.0
        low, middle, high = evenness + uniform(rng), evenness + uniform(rng), evenness + uniform(rng)
        if market.ranges >> issue & 1:
            low, middle, high, order = 1.0, 1.0, 1.0, 0.0
        for slot in range(first, end):
            height = outline.heights[slot]
            if mixed and order > OPPOSED:
                height = 1 - height if order < OPPOSED + SAME else uniform(rng)
            thirds = 3 * height
            points = (
                low * min(thirds, 1.0) + middle * min(max(thirds - 1, 0.0), 1.0) + high * max(thirds - 2, 0.0)
            )
            own.utility[slot], least, most = points, min(least, points), max(most, points)
        for slot in range(first, end):
            own.utility[slot] = (own.utility[slot] - least) * weight / max(most - least, TINY)
    normalise(market, own)
    kind, draw = uniform(rng), uniform(rng)
    if own.weight[own.order[0]] == 0:
        own.reservation = -1.0  # every package is as good as any other
    elif market.issues == 1:
        zone = NARROWEST_ZONE * (WIDEST_ZONE / NARROWEST_ZONE) ** draw
        own.reservation = max(1 - max(outline.other_reservation, 0.0) - zone, 0.0)
    elif kind < LIKE_THE_OTHERS:
        own.reservation = min(outline.other_reservation + LIKENESS * (draw - 0.5), 1 - LIKENESS / 2)
    else:
        own.reservation = RESERVATION[0] + RESERVATION[1] * draw
