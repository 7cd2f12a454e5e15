"""Where the marks of a class's charts go. No deal is drawn over another: close ones are stacked or counted."""

import heapq
import math
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from dialman.classroom.results import SETTINGS, Result, Setting
from dialman.core.dialogue import Stakes
from dialman.core.frontier import cloud, sampled, worth
from dialman.core.zone import limits, nash, only_range
from dialman.review.charts import round_ticks
from dialman.review.debrief import Point, thinned_frontier
from dialman.text import figure

MARGIN = 28  # keeps a mark at either end of an axis clear of the frame
DOT, COUNTED_DOT = 11, 17  # radii
STACK_ROOM = 380  # the height that the tallest stack of prices may have
RADII = (20, 15, 11, 8, 6)  # of a price's mark: the first at which the stacks fit
FEW_DEALS = 12
LABEL = 240  # the width of a limit's label


class Axis(NamedTuple):
    low: float
    high: float
    start: float  # the pixel of `low`
    end: float

    @classmethod
    def over(cls, values: Iterable[float], start: float, end: float) -> "Axis":
        low, high = min(known := list(values)), max(known)
        return cls(low, high, start, end) if high - low > 1e-6 else cls(low - 1, high + 1, start, end)

    def at(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    def ticks(self, gap: float, words: Callable[[float], str] = figure) -> list[tuple[float, str]]:
        """Round values with their pixels, at least `gap` pixels apart."""
        most = max(int(abs(self.end - self.start) / gap), 2)
        return [(self.at(value), words(value)) for value in round_ticks(self.low, self.high, most)]

    def dots(self, rows: Iterable[Sequence[float]]) -> list[list[tuple[float, float]]]:
        """For each row of values, pixels and radii. Those that would overlap make one dot with their area."""
        grouped = [_close(sorted(map(self.at, values))) for values in rows]
        unit = min(7, 20 / math.sqrt(max(len(group) for groups in grouped for group in groups)))
        return [
            [(round(fmean(group), 1), round(max(unit * math.sqrt(len(group)), 4), 1)) for group in groups]
            for groups in grouped
        ]


def _close(pixels: Sequence[float]) -> list[list[float]]:
    """Runs of rising pixels that one dot would cover, the longest first."""
    groups: list[list[float]] = []
    for x in pixels:
        if not groups or x - groups[-1][0] >= DOT:
            groups.append([])
        groups[-1].append(x)
    return sorted(groups, key=len, reverse=True)


class Mark(NamedTuple):
    x: float
    y: float
    radius: float
    results: list[Result]

    @property
    def slices(self) -> list[tuple[Setting, str]]:
        """Each setting's share of a pie, as the outline of an SVG path."""
        counts, found, done = Counter(result.setting for result in self.results), [], 0
        for setting in filter(counts.get, SETTINGS):
            start, end, wide = (
                self._rim(done),
                self._rim(done + counts[setting]),
                counts[setting] > counts.total() / 2,
            )
            found.append(
                (setting, f"M{self.x} {self.y}L{start}A{self.radius} {self.radius} 0 {wide:d} 1 {end}z")
            )
            done += counts[setting]
        return found

    def _rim(self, deals: int) -> str:
        angle = math.tau * deals / len(self.results)
        return f"{self.x + self.radius * math.sin(angle):.1f} {self.y - self.radius * math.cos(angle):.1f}"


class Plane(NamedTuple):
    """Deals by both sides' points, among all that could have been agreed."""

    width: int
    height: int
    across: Axis
    up: Axis
    packages: list[Point]  # in pixels, like the rest
    frontiers: list[list[Point]]
    no_deal: Point
    nash: Point | None
    marks: list[Mark]
    results: Sequence[Result]


def frontier_of(stakes: Stakes) -> tuple[Point, ...]:
    return tuple(thinned_frontier(sampled(stakes)))


def plane(results: Sequence[Result], frontiers: Sequence[Sequence[Point]], width: int, height: int) -> Plane:
    stakes = results[0].stakes
    assert stakes
    packages = cloud(sampled(stakes)).tolist()
    every = [*packages, *(result.points for result in results), stakes.no_deal]
    across = Axis.over((x for x, _ in every), 110 + MARGIN, width - MARGIN)
    up = Axis.over((y for _, y in every), height - 76 - MARGIN, MARGIN)

    def pixels(points: Iterable[Sequence[float]]) -> list[Point]:
        return [(across.at(x), up.at(y)) for x, y in points]

    deals: dict[Point, list[Result]] = {}
    for result in results:
        if result.deal:
            deals.setdefault(pixels([result.points])[0], []).append(result)
    [no_deal], lines = pixels([stakes.no_deal]), list(map(pixels, frontiers))
    fair = nash(stakes) if len(frontiers) == 1 else None
    ring = pixels([worth(stakes, fair)])[0] if fair else None
    return Plane(width, height, across, up, pixels(packages), lines, no_deal, ring, merged(deals), results)


def merged(deals: dict[Point, list[Result]]) -> list[Mark]:
    """A deal whose mark would overlap another is counted in that one. The commonest points keep their places."""
    marks: list[Mark] = []
    for (x, y), results in sorted(deals.items(), key=lambda each: (-len(each[1]), each[0])):
        radius = DOT if len(results) == 1 else COUNTED_DOT
        gaps = [math.dist((x, y), mark[:2]) - mark.radius for mark in marks]
        if gaps and min(gaps) < radius * 0.7:
            near = gaps.index(min(gaps))
            marks[near] = marks[near]._replace(radius=COUNTED_DOT, results=marks[near].results + results)
        else:
            marks.append(Mark(x, y, radius, results))
    return marks


class Dot(NamedTuple):
    x: float
    level: int  # from 0 at the bottom
    result: Result


class Stack(NamedTuple):
    """Deals whose marks touch those beside them, or stand on them."""

    dots: list[Dot]

    @property
    def x(self) -> float:
        return round(fmean(dot.x for dot in self.dots), 1)

    @property
    def commonest(self) -> list[Dot]:
        """Those at the price that most of them share."""
        return max((list(same) for _, same in groupby(self.dots, lambda dot: dot.result.deal)), key=len)

    @property
    def height(self) -> int:
        return max(dot.level for dot in self.dots) + 1

    @property
    def results(self) -> list[Result]:
        return [dot.result for dot in self.dots]


class PriceLine(NamedTuple):
    """A haggle's deals by price, with each side's limit."""

    axis: Axis
    limits: list[float]  # by side
    labels: list[float]  # their pixels
    zone: tuple[float, float] | None  # of agreement
    stacks: list[Stack]
    radius: float
    pitch: float  # from one deal of a stack to the next; under a diameter only where very many share a price


def price_line(results: Sequence[Result], width: int) -> PriceLine:
    stakes = results[0].stakes
    assert stakes
    (issue, scale), both = only_range(stakes), limits(stakes)
    assert both
    prices = [float(scale[limit.place]) for limit in both]
    least, most = prices if both[0].wants_more else prices[::-1]
    deals = [(float(r.deal[issue]), r) for r in results if r.deal]
    deals.sort(key=lambda deal: (deal[0], SETTINGS.index(deal[1].setting)))
    tight = Axis.over([*prices, *(price for price, _ in deals)], 0, width)
    spare = (tight.high - tight.low) / 12
    axis = Axis(tight.low - spare, tight.high + spare, MARGIN, width - MARGIN)
    pixels = [axis.at(price) for price in prices]
    for radius in RADII[len(deals) > FEW_DEALS :]:
        stacks = _stacked([(axis.at(price), r) for price, r in deals], 2 * radius + 2)
        tallest = max((stack.height for stack in stacks), default=1)
        if tallest * (2 * radius + 2) <= STACK_ROOM:
            break
    zone = (least, most) if least <= most else None
    return PriceLine(
        axis, prices, _labels(pixels, width), zone, stacks, radius, min(2 * radius + 2, STACK_ROOM / tallest)
    )


def _stacked(deals: Sequence[tuple[float, Result]], width: float) -> list[Stack]:
    """From rising pixels. Each deal stands at its own price, on the lowest level that has room there."""
    stacks: list[Stack] = []
    near: deque[Dot] = deque()
    free: list[int] = []
    for x, result in deals:
        while near and x - near[0].x >= width:
            heapq.heappush(free, near.popleft().level)
        if not near:
            stacks.append(Stack([]))
        near.append(Dot(x, heapq.heappop(free) if free else len(near), result))
        stacks[-1].dots.append(near[-1])
    return stacks


def _labels(pixels: Sequence[float], width: int) -> list[float]:
    """The middles of the two limits' labels, as near to their lines as they fit."""
    low, high = sorted(pixels)
    low -= max(LABEL - (high - low), 0) / 2
    low = min(max(low, LABEL / 2), width - 1.5 * LABEL)
    high = min(max(high, low + LABEL), width - LABEL / 2)
    return [low, high] if pixels[0] <= pixels[1] else [high, low]
