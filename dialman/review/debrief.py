"""What a finished negotiation was worth to both sides, and what it could have been worth."""

import math
from collections.abc import Sequence

import msgspec
import numpy as np

from dialman.acts import Act
from dialman.core.dialogue import Dialogue, Package, Stakes
from dialman.core.frontier import cloud, evenly, frontier, sampled, worth
from dialman.core.zone import improvement, limits, nash, only_range
from dialman.corpus.format import Turn
from dialman.text import joined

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


class Nash(msgspec.Struct, frozen=True):
    """The package with the largest product of the two sides' gains over no deal."""

    package: Package
    points: Point


class Haggle(msgspec.Struct, frozen=True):
    """Where the only issue is a range, on which the two sides pull opposite ways."""

    issue: str
    limits: tuple[str, str]  # each side's worst value that is as good as no deal
    overlap: bool  # there is a zone of agreement


class Debrief(msgspec.Struct, frozen=True):
    """Packages are in the words of the reviewed side, which comes first in every pair."""

    roles: tuple[str, str]
    points: dict[str, dict[str, Point]]  # by issue and option; of a range, a few values
    no_deal: Point
    count: int  # of packages
    packages: list[Point]  # thinned, like the frontier, where there are too many to plot
    frontier: list[Point]
    offers: list[Offer]
    deal: Package | None
    result: Point  # the deal's points, or those of no deal
    unclaimed: Unclaimed | None  # None where neither side could gain without the other losing
    # By issue and option, each that is named here as people write it: alone, and with its issue.
    words: dict[str, dict[str, tuple[str, str]]] = {}
    turns: int = 0
    nash: Nash | None = None  # None where both sides cannot gain
    haggle: Haggle | None = None
    divided: bool = False  # a package names the reviewed side's share

    @property
    def at_nash(self) -> bool:
        return bool(self.deal and self.nash and self.nash.points == self.result)

    def value(self, issue: str, option: str) -> str:
        return self.words[issue][option][0]

    def describe(self, package: Package) -> str:
        return (
            joined([self.words[issue][option][1] for issue, option in package.items()])
            + " for you" * self.divided
        )


def round_of(turn: int) -> int:
    """As chat counts them: from 1, with a turn for each side."""
    return turn // 2 + 1


def debrief(positions: Sequence[Dialogue], turns: Sequence[Turn], side: int) -> Debrief | None:
    """From the dialogue before each turn and after the last. None until it is over, or without packages."""
    final = positions[-1]
    stakes = final.stakes(side)
    if stakes is None or not final.over:
        return None
    deal, roles = deal_of(final, side), final.scenario.roles
    left, plotted = unclaimed(stakes, deal), sampled(stakes, deal)
    shown = sampled(stakes, deal, left.package if left else None, count=0).points
    offers = offers_made(positions[1:], turns, side, stakes)
    fair, haggle = nash(stakes), _haggle(stakes)
    marked = [fair, *({haggle.issue: limit} for limit in haggle.limits)] if haggle else [fair]
    named = sampled(
        stakes._replace(points=shown), *marked, *(offer.package for offer in offers), count=0
    ).points
    return Debrief(
        roles=(roles[side], roles[1 - side]),
        points=shown,
        no_deal=stakes.no_deal,
        count=math.prod(len(stakes.ranges.get(issue, options)) for issue, options in stakes.points.items()),
        packages=[(x, y) for x, y in cloud(plotted).tolist()],
        frontier=thinned_frontier(plotted),
        offers=offers,
        deal=deal,
        result=worth(stakes, deal),
        unclaimed=left,
        words={issue: {option: _words(final, issue, option) for option in named[issue]} for issue in named},
        turns=len(turns),
        nash=Nash(fair, worth(stakes, fair)) if fair else None,
        haggle=haggle,
        divided=final.scenario.divides,
    )


def thinned_frontier(plotted: Stakes) -> list[Point]:
    points = frontier(plotted).points
    return [(x, y) for x, y in points[evenly(len(points), MOST_FRONTIER_POINTS)].tolist()]


def _haggle(stakes: Stakes) -> Haggle | None:
    if not (both := limits(stakes)):
        return None
    (issue, scale), (mine, theirs) = only_range(stakes), both
    overlap = mine.place <= theirs.place if mine.wants_more else theirs.place <= mine.place
    return Haggle(issue, (scale[mine.place], scale[theirs.place]), overlap)


def _words(dialogue: Dialogue, issue: str, option: str) -> tuple[str, str]:
    return dialogue.scenario.value(issue, option), dialogue.scenario.describe({issue: option})


def deal_of(final: Dialogue, side: int) -> Package | None:
    return final.package(side) if final.deal() else None


def unclaimed(stakes: Stakes, deal: Package | None) -> Unclaimed | None:
    if (package := improvement(stakes, deal)) is None:
        return None
    mine, theirs = np.subtract(worth(stakes, package), worth(stakes, deal)).round(6).tolist()
    changes = {issue: (old, package[issue]) for issue, old in (deal or {}).items() if old != package[issue]}
    return Unclaimed(package, worth(stakes, package), (mine, theirs), changes)


def offers_made(
    after_turns: Sequence[Dialogue], turns: Sequence[Turn], side: int, stakes: Stakes
) -> list[Offer]:
    """An offer on some issues keeps the speaker's earlier terms on the rest, and is left out until it has all."""
    offers = []
    stands: dict[str, Package] = {}
    for place, (turn, after) in enumerate(zip(turns, after_turns, strict=True)):
        offering = {Act.parse(act).kind for act in turn.acts} & after.COMMITTING - after.ANSWERS.keys()
        if offering and (terms := after.package(side)):
            stand = stands[turn.role] = stands.get(turn.role, {}) | terms
            if len(stand) == len(stakes.points):
                package = {issue: stand[issue] for issue in stakes.points}
                offers.append(Offer(place, turn.role, package, worth(stakes, package)))
    return offers
