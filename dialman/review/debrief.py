"""What a finished negotiation was worth to both sides, and what it could have been worth."""

import math
from collections.abc import Sequence
from itertools import pairwise

import msgspec
import numpy as np

from dialman.core.domain import Dialogue, Package, Stakes
from dialman.review.frontier import Frontier, cloud, evenly, frontier, worth

MOST_FRONTIER_POINTS = 400

Point = tuple[float, float]
"""The reviewed side's points, then the other's."""


class Offer(msgspec.Struct, frozen=True):
    turn: int  # from 0
    role: str
    package: Package
    points: Point


class Unclaimed(msgspec.Struct, frozen=True):
    """The package that adds most to both sides' points together, and leaves neither worse off."""

    package: Package
    points: Point
    gains: Point
    changes: dict[str, tuple[str, str]]  # by issue, the deal's option and this one; empty with no deal

    @property
    def value(self) -> float:
        return sum(self.gains)


class Debrief(msgspec.Struct, frozen=True):
    """Packages are in the words of the reviewed side, which comes first in every pair."""

    roles: tuple[str, str]
    points: dict[str, dict[str, Point]]  # by issue and option
    no_deal: Point
    count: int  # of packages
    packages: list[Point]  # thinned, like the frontier, where there are too many to plot
    frontier: list[Point]
    offers: list[Offer]
    deal: Package | None
    result: Point  # the deal's points, or those of no deal
    unclaimed: Unclaimed | None  # None where neither side could gain without the other losing


def debrief(positions: Sequence[Dialogue], side: int) -> Debrief | None:
    """From the dialogue before each turn and after the last. None until it is over, or without packages."""
    final = positions[-1]
    stakes = final.stakes(side)
    if stakes is None or not final.over:
        return None
    best, deal, roles = frontier(stakes), deal_of(final, side), final.scenario.roles
    return Debrief(
        roles=(roles[side], roles[1 - side]),
        points=stakes.points,
        no_deal=stakes.no_deal,
        count=math.prod(map(len, stakes.points.values())),
        packages=[(x, y) for x, y in cloud(stakes).tolist()],
        frontier=[(x, y) for x, y in best.points[evenly(len(best.points), MOST_FRONTIER_POINTS)].tolist()],
        offers=_offers(positions, side, stakes),
        deal=deal,
        result=worth(stakes, deal),
        unclaimed=unclaimed(best, deal),
    )


def deal_of(final: Dialogue, side: int) -> Package | None:
    return final.package(side) if final.deal() else None


def unclaimed(best: Frontier, deal: Package | None) -> Unclaimed | None:
    gains = best.points - worth(best.stakes, deal)
    better = np.flatnonzero((gains >= 0).all(axis=1) & (gains > 0).any(axis=1))
    if not len(better):
        return None
    # Among equal totals, the most even split.
    chosen = int(better[np.lexsort((gains[better].min(axis=1), gains[better].sum(axis=1).round(6)))[-1]])
    package = best.package(chosen)
    # An issue that is worth the same either way is no part of the trade.
    for issue, option in (deal or {}).items():
        if best.stakes.points[issue][option] == best.stakes.points[issue][package[issue]]:
            package[issue] = option
    changes = {issue: (old, package[issue]) for issue, old in (deal or {}).items() if old != package[issue]}
    mine, theirs = gains[chosen].round(6).tolist()
    return Unclaimed(package, worth(best.stakes, package), (mine, theirs), changes)


def _offers(positions: Sequence[Dialogue], side: int, stakes: Stakes) -> list[Offer]:
    """Each whole package that a turn put on the table."""
    offers = []
    for turn, (before, after) in enumerate(pairwise(positions)):
        package = after.package(side)
        if package and package != before.package(side) and len(package) == len(stakes.points):
            offers.append(Offer(turn, before.scenario.roles[before.speaker], package, worth(stakes, package)))
    return offers
