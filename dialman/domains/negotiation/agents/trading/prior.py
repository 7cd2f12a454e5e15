"""What a side is told, or can guess, about its partner's points before a word is said."""

from dataclasses import dataclass

import numpy as np

from dialman.core.rules import Record, floats, ints
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.preferences import MOST_SLOTS, WrittenPoints
from dialman.domains.negotiation.game.table import MOST_ISSUES

MOST_KNOTS = 63
ORDERED_KNOTS = 3  # for an issue whose order is known, and for a range
ENOUGH_STEPS = 4.0


@dataclass
class Prior(Record):
    """The partner's points are estimated at a few *knots* of each issue, and in straight lines between them."""

    told: bool = True  # the order of the partner's options
    first_knot: list[int] = ints(MOST_ISSUES + 1)
    place: list[float] = floats(MOST_SLOTS)  # among the issue's knots, counted from 1; at 0 nothing is lost
    ordered: int = 0  # a bit for each issue whose knots lie in the partner's order
    usual_weight: list[float] = floats(MOST_ISSUES)
    standing: list[float] = floats(MOST_ISSUES)  # by rank: an issue's weight over its usual one
    enough_steps: float = (
        ENOUGH_STEPS  # to show good faith; fewer where there are few options to step through
    )


def prior_from(market: Market, own: WrittenPoints, heights: list[float], *, told: bool) -> Prior:
    """`heights` is the partner's order where it is `told`, and otherwise the reverse of the side's own.

    That guess is used for ranges alone, since two sides nearly always pull opposite ways on a number.
    """
    issues = range(market.issues)
    rows = [np.array(heights[own.first_slot[issue] : own.first_slot[issue + 1]]) for issue in issues]
    ordered = [told or bool(market.ranges >> issue & 1) for issue in issues]
    counts = [
        (1 if market.divided else min(len(row) - 1, ORDERED_KNOTS)) if known else len(row)
        for row, known in zip(rows, ordered, strict=True)
    ]
    while sum(counts) > MOST_KNOTS:
        counts[counts.index(max(counts))] -= 1

    prior = Prior(told=told, ordered=sum(known << issue for issue, known in enumerate(ordered)))
    prior.first_knot[1 : market.issues + 1] = np.cumsum(counts).tolist()
    for issue, (row, count) in enumerate(zip(rows, counts, strict=True)):
        places = count * (1 - row) if ordered[issue] else np.linspace(1, count, len(row))
        prior.place[own.first_slot[issue] : own.first_slot[issue + 1]] = places.tolist()

    steps = np.array(market.options[: market.issues]) - 1
    sizes = steps if market.divided else np.array([np.ptp(row) > 0 for row in rows]) if told else steps > 0
    prior.usual_weight[: market.issues] = (sizes / max(sizes.sum(), 1)).tolist()
    if market.divided:
        priorities = np.array(market.priorities[: market.issues])
        standing = priorities / (priorities.mean() or 1)
    else:  # halfway between equal weights and the expected sorted parts of a stick broken at random
        standing = (1 + np.cumsum(1 / np.arange(market.issues, 0, -1))[::-1]) / 2
    prior.standing[: market.issues] = standing.tolist()
    prior.enough_steps = float(np.clip(min(steps.sum(), market.rounds - 1) / 2, 1, ENOUGH_STEPS))
    return prior
