"""First offers against final results: prices in a haggle, and otherwise each student's own points."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from dialman.classroom.drawings import MARGIN, Axis, Mark, merged
from dialman.classroom.results import Result
from dialman.core.zone import ends
from dialman.review.debrief import Point

WIDTH, HEIGHT = 640, 480
LEFT, BOTTOM = 130, HEIGHT - 76  # of the frame
NO_DEAL = BOTTOM - MARGIN  # the pixel of a row of its own, below every deal


class Mean(NamedTuple):
    first: bool  # these students made the first offer of their dialogues
    deals: int
    value: float


class Anchors(NamedTuple):
    """The students of one role who made an offer."""

    role: str
    across: Axis
    up: Axis
    marks: list[Mark]
    no_deals: bool
    means: list[Mean]


def anchors(results: Sequence[Result]) -> list[Anchors]:
    roles = results[0].scenario.roles
    return [chart for side in range(len(roles)) if (chart := _of_side(results, side))]


def _of_side(results: Sequence[Result], side: int) -> Anchors | None:
    role = results[0].scenario.roles[side]
    own = [(row.opening, result) for result in results for row in result.rows if row.role == role]
    opened = [(opening, result) for opening, result in own if opening is not None]
    if not opened:
        return None
    finals = [result.measure(result.deal, side) for _, result in opened if result.deal]
    no_deals = len(finals) < len(opened)
    across = Axis.over((opening for opening, _ in opened), LEFT + MARGIN, WIDTH - 2 * MARGIN)
    # Against the whole zone of agreement, a small difference looks small.
    assert results[0].stakes
    zone = [results[0].measure(end, side) for end in ends(results[0].stakes)]
    up = Axis.over([*finals, *zone], NO_DEAL - 2 * MARGIN * no_deals, MARGIN)
    points: dict[Point, list[Result]] = {}
    for opening, result in opened:
        y = up.at(result.measure(result.deal, side)) if result.deal else NO_DEAL
        points.setdefault((across.at(opening), y), []).append(result)
    means = []
    for first in (True, False):
        group = [result for _, result in own if result.opener and (result.opener == role) == first]
        if values := [result.measure(result.deal, side) for result in group if result.deal]:
            mean = fmean(values)
            means.append(Mean(first, len(values), round(mean, 0 if abs(mean) >= 100 else 2)))
    return Anchors(role, across, up, merged(points), no_deals, means)
