"""The zone of agreement: the packages that both sides would rather have than no deal."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dialman.core.dialogue import Package, Stakes
from dialman.core.frontier import Points, fairest, search, worth
from dialman.core.scale import Scale


class Limit(NamedTuple):
    """The worst value of a range that is as good as no deal."""

    place: int  # on the range's scale
    wants_more: bool


def limit(stakes: Stakes, whose: int) -> Limit | None:
    """Where the only issue is a range, and the points of that member of each pair run one way along it."""
    if len(stakes.points) > 1 or not stakes.ranges:
        return None
    [(issue, scale)] = stakes.ranges.items()
    corners = [(scale.index(at), pair[whose]) for at, pair in stakes.points[issue].items()]
    wants_more, least = corners[-1][1] > corners[0][1], stakes.no_deal[whose]
    corners = corners if wants_more else corners[::-1]
    if any(after < before for (_, before), (_, after) in pairwise(corners)) or corners[-1][1] < least:
        return None
    for (start, below), (end, above) in pairwise(corners):
        if below < least <= above:
            place = round(start + (end - start) * (least - below) / (above - below), 6)
            return Limit(math.ceil(place) if wants_more else math.floor(place), wants_more)
    return Limit(corners[0][0], wants_more)


def limits(stakes: Stakes) -> tuple[Limit, Limit] | None:
    """Both sides' limits, where they pull opposite ways on one range, as in a haggle."""
    mine, theirs = limit(stakes, 0), limit(stakes, 1)
    return (mine, theirs) if mine and theirs and mine.wants_more != theirs.wants_more else None


def only_range(stakes: Stakes) -> tuple[str, Scale]:
    return next(iter(stakes.ranges.items()))


def best_for(stakes: Stakes, whose: int, others_gain: float = 0.0) -> Package:
    """The best package for one of the pair that gains the other this much, or as near to it as can be."""

    def choose(points: Points) -> int:
        shortfall = np.minimum(points[:, 1 - whose] - stakes.no_deal[1 - whose] - others_gain, 0).round(6)
        return int(np.lexsort((points[:, whose], shortfall))[-1])

    return search(stakes, choose)


def ends(stakes: Stakes) -> tuple[Package, Package]:
    """Each side's best package that the other could accept."""
    if both := limits(stakes):
        issue, scale = only_range(stakes)
        return {issue: scale[both[1].place]}, {issue: scale[both[0].place]}
    return best_for(stakes, 0), best_for(stakes, 1)


def claimed(deal: Package, best: Package, worst: Package) -> float:
    """How much of a haggle's zone, from 0 to 1, the deal gives the side for which these are its ends."""
    price, most, least = (float(*each.values()) for each in (deal, best, worst))
    return min(max((price - least) / (most - least), 0.0), 1.0)


def nash(stakes: Stakes) -> Package | None:
    """The package with the largest product of gains over no deal (Nash, 1950). None where both cannot gain."""

    def choose(points: Points) -> int:
        gains = points - stakes.no_deal
        least = gains.min(axis=1)
        return int(np.where(least > 0, gains.prod(axis=1), least).argmax())

    package = search(stakes, choose)
    return package if min(np.subtract(worth(stakes, package), stakes.no_deal)) > 0 else None


def improvement(stakes: Stakes, deal: Package | None) -> Package | None:
    """The package that adds most to both sides' points together, and leaves neither worse off."""
    result = worth(stakes, deal)

    def choose(points: Points) -> int:
        """Of those that leave neither side worse off, the largest total and then the most even split."""
        gains = points - result
        least = gains.min(axis=1)
        return int(np.lexsort((least, gains.sum(axis=1).round(6), least >= 0))[-1])

    package = search(stakes, choose, deal or fairest(stakes))
    gains = np.subtract(worth(stakes, package), result).round(6)
    if gains.min() < 0 or gains.max() <= 0:
        return None
    # An issue that is worth the same either way is no part of the trade.
    for issue, option in (deal or {}).items():
        if worth(stakes, {issue: option}) == worth(stakes, {issue: package[issue]}):
            package[issue] = option
    return package
