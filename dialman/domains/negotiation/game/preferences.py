"""One side's secret points. Utility runs from 0, for its worst package, to 1 for its best.

An issue's options are held in *slots*. A listed issue has a slot for each option. A range has a few dozen, among
them every corner of the side's own points, so the utilities between two slots lie on a straight line.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dialman.core.chance import Random, below
from dialman.core.rules import Record, floats, ints, rule
from dialman.core.scale import ROUND_STEPS
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.table import MOST_ISSUES, MOST_OPTIONS, option_of

MOST_CORNERS = 32  # of a range's points
EVEN_SLOTS = 32  # at most, at round numbers of a range, besides two for each corner
MOST_SLOTS = 2 * MOST_OPTIONS  # at most ten long ranges fit in a package
ORDER_SAMPLES = 1025  # of a range, among which a value's place in a side's order is found
TINY = 1e-9  # utilities closer than this are equal

Corners = Sequence[tuple[float, float]]
"""One side's points for one issue: (position, points) pairs, joined by straight lines."""


@dataclass
class Preferences(Record):
    first_slot: list[int] = ints(MOST_ISSUES + 1)
    option: list[int] = ints(MOST_SLOTS)  # that each slot stands for
    utility: list[float] = floats(MOST_SLOTS)
    reservation: float = 0.0  # the utility of no deal
    worst: float = 0.0  # the points for a utility of 0
    span: float = 0.0  # the points between utilities of 0 and 1
    best: int = 0  # package
    weight: list[float] = floats(MOST_ISSUES)
    order: list[int] = ints(MOST_ISSUES)  # the issues, the most important first


@dataclass
class WrittenPoints(Record):
    """One side's, from the scenario's file."""

    first_slot: list[int] = ints(MOST_ISSUES + 1)
    option: list[int] = ints(MOST_SLOTS)
    points: list[float] = floats(MOST_SLOTS)  # above the issue's worst; of divided issues, the units kept
    worst: float = 0.0
    no_deal: float = 0.0

    def options_of(self, issue: int) -> list[int]:
        return self.option[self.first_slot[issue] : self.first_slot[issue + 1]]


def written_points(market: Market, corners: Sequence[Corners], no_deal: float) -> WrittenPoints:
    written = WrittenPoints(no_deal=no_deal)
    for issue, pairs in enumerate(corners):
        positions = np.array([position for position, _ in pairs])
        step = next(step for step in ROUND_STEPS if step * EVEN_SLOTS >= market.options[issue])
        even = range(0, market.options[issue], step)
        options = sorted({int(at) for at in (*even, *np.floor(positions), *np.ceil(positions))})
        points = points_at(pairs, options)
        first = written.first_slot[issue]
        end = written.first_slot[issue + 1] = first + len(options)
        written.option[first:end], written.points[first:end] = options, (points - points.min()).tolist()
        written.worst += float(points.min())
    return written


def points_at(corners: Corners, options: Sequence[float] | NDArray[np.float64]) -> NDArray[np.float64]:
    positions, points = zip(*corners, strict=True)
    return np.asarray(np.interp(options, positions, points))


def heights(market: Market, corners: Sequence[Corners], written: WrittenPoints) -> list[float]:
    """The order alone of some points, at the slots of `written`: 0 for an issue's worst option, 1 for its best."""
    found: list[float] = []
    for issue, pairs in enumerate(corners):
        count = market.options[issue]
        sample = np.linspace(0, count - 1, min(count, ORDER_SAMPLES) if market.ranges >> issue & 1 else count)
        levels = np.array(sorted(set(points_at(pairs, sample).tolist())))
        points = points_at(pairs, written.options_of(issue))
        found += np.interp(points, levels, np.linspace(1, 0, len(levels))[::-1]).tolist()
    return found + [0.0] * (MOST_SLOTS - len(found))


@rule
def slot_below(market: Market, own: Preferences, issue: int, option: int) -> int:
    """The option's slot or, between two slots of a range, the lower."""
    slot, last = own.first_slot[issue], own.first_slot[issue + 1] - 1
    if not market.ranges >> issue & 1:
        return slot + option
    while slot < last:
        middle = (slot + last + 1) >> 1
        if own.option[middle] <= option:
            slot = middle
        else:
            last = middle - 1
    return slot


@rule
def look_up(market: Market, own: Preferences, column: list[float], issue: int, option: int) -> float:
    """An option's entry in a column that has one for each slot."""
    slot = slot_below(market, own, issue, option)
    beyond = option - own.option[slot]
    if beyond == 0:
        return column[slot]
    return column[slot] + (column[slot + 1] - column[slot]) * beyond / (
        own.option[slot + 1] - own.option[slot]
    )


@rule
def term(market: Market, own: Preferences, column: list[float], package: int, issue: int) -> float:
    """One issue's part of a package's `total`."""
    option = option_of(market, package, issue)
    return look_up(market, own, column, issue, option) if option >= 0 else 0.0


@rule
def change(market: Market, own: Preferences, column: list[float], old: int, new: int, issue: int) -> float:
    """By how much one issue's part grows from one package to another."""
    if not (old ^ new) & market.field[issue]:
        return 0.0
    return term(market, own, column, new, issue) - term(market, own, column, old, issue)


@rule
def total(market: Market, own: Preferences, column: list[float], package: int) -> float:
    """The sum of a column over the issues that a package names."""
    amount = 0.0
    for issue in range(market.issues):
        option = option_of(market, package, issue)
        if option >= 0 and market.ranges:
            amount += look_up(market, own, column, issue, option)
        elif option >= 0:  # the same, but this sum is the commonest work of all
            amount += column[own.first_slot[issue] + option]
    return amount


@rule
def utility(market: Market, own: Preferences, package: int) -> float:
    return total(market, own, own.utility, package)


@rule
def shuffle_priorities(market: Market, own: Preferences, rng: Random) -> None:
    for issue in range(market.issues):
        place = below(rng, issue + 1)
        own.order[issue] = own.order[place]
        own.order[place] = issue


@rule
def use_written_points(market: Market, written: WrittenPoints, own: Preferences) -> None:
    """Where issues are divided, `own.order` says what a unit of each is worth."""
    for rank in range(market.issues):
        issue = own.order[rank] if market.divided else rank
        unit = market.priorities[rank] if market.divided else 1.0
        own.first_slot[issue + 1] = written.first_slot[issue + 1]
        for slot in range(written.first_slot[issue], written.first_slot[issue + 1]):
            own.option[slot], own.utility[slot] = written.option[slot], written.points[slot] * unit
    own.worst, own.span = written.worst, normalise(market, own)
    own.reservation = (written.no_deal - own.worst) / own.span


@rule
def normalise(market: Market, own: Preferences) -> float:
    """Make the best package's utility 1, and fill in what follows from the utilities. Returns the divisor."""
    span, own.best = 0.0, 0
    for issue in range(market.issues):
        best = own.first_slot[issue]
        for slot in range(best, own.first_slot[issue + 1]):
            best = slot if own.utility[slot] > own.utility[best] else best
        own.best |= (own.option[best] + 1) << market.shift[issue]
        own.weight[issue] = own.utility[best]
        span += own.utility[best]
        if not market.divided:
            place = issue
            while place > 0 and own.weight[own.order[place - 1]] < own.weight[issue]:
                own.order[place] = own.order[place - 1]
                place -= 1
            own.order[place] = issue
    span = span if span > 0 else 1.0
    for slot in range(own.first_slot[market.issues]):
        own.utility[slot] /= span
    for issue in range(market.issues):
        own.weight[issue] /= span
    return span
