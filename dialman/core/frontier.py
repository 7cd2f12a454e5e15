"""The packages of a negotiation as points in a plane, found issue by issue and never by listing them all."""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.core.dialogue import Package, Stakes

Points = NDArray[np.float64]  # [package, (one side's points, the other's)]

MOST_PLOTTED = 4096
# Only points that are almost zero-sum give a frontier near this size. A longer one is thinned evenly.
MOST_ON_FRONTIER = 1_000_000
SAMPLES = 60  # of a range, or of a stretch of it
_DECIMALS = 9  # so that 0.1 + 0.2 and 0.3 are one value


class Frontier(NamedTuple):
    """The Pareto frontier, from the other side's best package to this side's."""

    stakes: Stakes
    points: Points
    origins: list[NDArray[np.intp]]  # for each issue, where each kept sum stood among that issue's sums

    def package(self, position: int) -> Package:
        chosen = {}
        for (issue, options), origin in zip(
            reversed(self.stakes.points.items()), reversed(self.origins), strict=True
        ):
            position, option = divmod(int(origin[position]), len(options))
            chosen[issue] = list(options)[option]
        return dict(reversed(chosen.items()))


def worth(stakes: Stakes, package: Package | None) -> tuple[float, float]:
    if package is None:
        return stakes.no_deal
    mine, theirs = sum(
        (_points(stakes, issue, [option])[0] for issue, option in package.items()), np.zeros(2)
    )
    return round(float(mine), _DECIMALS), round(float(theirs), _DECIMALS)


def _points(stakes: Stakes, issue: str, options: list[str]) -> Points:
    known = stakes.points[issue]
    if issue not in stakes.ranges:
        return np.array([known[option] for option in options])
    at, wanted = np.array(list(known), float), np.array(options, float)
    return np.column_stack([np.interp(wanted, at, column) for column in zip(*known.values(), strict=True)])


def sampled(stakes: Stakes, *packages: Package | None, zoom: int = 0, count: int = SAMPLES) -> Stakes:
    """With more values of each range: those of `packages`, even between two steps, and about `count` round ones.

    These span the range or, with each `zoom`, a stretch around the last package that is ten times shorter.
    """
    points = dict(stakes.points)
    for issue, scale in stakes.ranges.items():
        named = [package[issue] for package in packages if package and issue in package]
        stride = max(scale.stride(count) // 10**zoom, 1) if count else len(scale)
        reach = stride * count // 2 if zoom else len(scale)
        middle = round(scale.position(Decimal(named[-1]))) if zoom else 0
        even = range(max(middle - reach, 0), min(middle + reach + 1, len(scale)), stride)
        options = sorted({*points[issue], *named, *(scale[place] for place in even)}, key=Decimal)
        pairs = _points(stakes, issue, options).round(_DECIMALS).tolist()
        points[issue] = {
            option: (mine, theirs) for option, (mine, theirs) in zip(options, pairs, strict=True)
        }
    return stakes._replace(points=points)


def search(stakes: Stakes, choose: Callable[[Points], int], start: Package | None = None) -> Package:
    """The package that `choose` picks from the frontier. It closes in on a range's value, never listing them all."""
    longest = max((scale.stride(SAMPLES) for scale in stakes.ranges.values()), default=0)
    package = start
    for zoom in range(len(str(longest)) + 1 if longest > 1 else 1):
        best = frontier(sampled(stakes, start, package, zoom=zoom))
        package = best.package(choose(best.points))
    assert package is not None
    return package


def fairest(stakes: Stakes) -> Package:
    """The package whose smaller gain over no deal is the largest."""
    return search(stakes, lambda points: int((points - stakes.no_deal).min(axis=1).argmax()))


def frontier(stakes: Stakes) -> Frontier:
    """Points add up, so a package that is beaten on some issues is beaten whatever the others hold."""
    points, origins = np.zeros((1, 2)), []
    for options in stakes.points.values():
        most = max(MOST_ON_FRONTIER // len(options), 2)
        rows = evenly(len(points), most)
        sums = _sums(points[rows], options)
        kept = _unbeaten(sums)
        points = sums[kept]
        origins.append(rows[kept // len(options)] * len(options) + kept % len(options))
    return Frontier(stakes, points, origins)


def cloud(stakes: Stakes) -> Points:
    """Every package or, where there are more than `MOST_PLOTTED`, one for each cell of a grid over them."""
    points = np.zeros((1, 2))
    for options in stakes.points.values():
        points = np.unique(_sums(points, options), axis=0)
        if len(points) > MOST_PLOTTED:
            cells = int(MOST_PLOTTED**0.5)
            spans = np.maximum(np.ptp(points, axis=0), 10.0**-_DECIMALS)
            column, row = np.rint((points - points.min(axis=0)) / spans * (cells - 1)).T
            points = points[np.unique(column * cells + row, return_index=True)[1]]
    return points


def evenly(length: int, most: int) -> NDArray[np.intp]:
    """At most `most` positions, spread over a list from its first to its last."""
    return np.linspace(0, length - 1, min(length, most)).round().astype(np.intp)


def _sums(points: Points, options: dict[str, tuple[float, float]]) -> Points:
    sums: Points = points[:, None, :] + np.array(list(options.values()))
    return sums.reshape(-1, 2).round(_DECIMALS)


def _unbeaten(points: Points) -> NDArray[np.intp]:
    order = np.lexsort((-points[:, 1], -points[:, 0]))
    theirs = points[order, 1]
    record = np.concatenate([[True], theirs[1:] > np.maximum.accumulate(theirs)[:-1]])
    kept: NDArray[np.intp] = order[record][::-1]
    return kept
