"""The two charts of a review, and their drawing in a terminal. Marks differ in shape, so need no colour."""

import threading
from typing import Literal, NamedTuple

import numpy as np

from dialman.review.debrief import Debrief, Point
from dialman.review.results import COSTLY, Review
from dialman.text import one_line, rough

Mark = Literal["curve", "costly", "turning", "package", "frontier", "mine", "theirs", "better", "deal"]
SIGNS: dict[Mark, str] = {
    "curve": "•",
    "costly": "?",
    "turning": "!",
    "package": "·",
    "frontier": "+",
    "mine": "o",
    "theirs": "x",
    "better": "*",
    "deal": "D",
}
SMALLEST = (24, 7)
_PLOTEXT = threading.Lock()  # it draws on one global figure


class Layer(NamedTuple):
    mark: Mark
    label: str
    points: list[Point]
    joined: bool = False


class Chart(NamedTuple):
    across: str
    up: str
    layers: list[Layer]  # later ones are drawn on top; none is empty

    def span(self, axis: int) -> tuple[float, float]:
        values = [point[axis] for layer in self.layers for point in layer.points]
        low, high = min(values), max(values)
        return (low, high) if high - low >= 1e-6 else (low - axis, high + 1)

    def ticks(self, axis: int, most: int) -> list[float]:
        """Round numbers within the span, `most` of them at most."""
        low, high = self.span(axis)
        unit = 10.0 ** np.floor(np.log10((high - low) / most))
        step = next(unit * times for times in (1, 2, 5, 10, 20) if (high - low) / (unit * times) < most)
        step = max(step, 1.0) if high - low >= 1 else step
        counts = range(int(np.ceil(low / step)), int(np.floor(high / step)) + 1)
        return [float(count * step) for count in counts] or [low, high]


def reward_chart(review: Review) -> Chart:
    costly = [step for step in review.steps if step.judgement and step.judgement.verdict in COSTLY]
    layers = [
        Layer("curve", "", list(enumerate(review.expected)), joined=True),
        Layer("costly", "costly move", [(step.turn + 1, step.expected) for step in costly]),
        Layer("turning", "turning point", [(step.turn + 1, step.expected) for step in review.turning_points]),
    ]
    return Chart("turn", f"{review.role}'s expected reward", [layer for layer in layers if layer.points])


def frontier_chart(debrief: Debrief) -> Chart:
    (me, other), left = debrief.roles, debrief.unclaimed
    mine, theirs = ([offer.points for offer in debrief.offers if offer.role == role] for role in (me, other))
    layers = [
        Layer("package", "package", debrief.packages),
        Layer("frontier", "Pareto frontier", debrief.frontier, joined=True),
        Layer("mine", f"{me}'s offers", mine, joined=True),
        Layer("theirs", f"{other}'s offers", theirs, joined=True),
        Layer(
            "better",
            f"better for {'both' if left and all(left.gains) else 'one'}",
            [left.points] if left else [],
        ),
        Layer("deal", "deal" if debrief.deal else "no deal", [debrief.result]),
    ]
    return Chart(f"{me}'s points", f"{other}'s points", [layer for layer in layers if layer.points])


def chart_text(chart: Chart, width: int, height: int) -> str:
    """The chart with its key in `width` by `height` cells, or in `SMALLEST`. It has no escape codes."""
    import plotext

    width = max(width, SMALLEST[0])
    key = _key(chart, width)
    height = max(height - len(key), SMALLEST[1] - 1)
    with _PLOTEXT:
        plotext.clear_figure()
        plotext.limit_size(False, False)
        plotext.plot_size(width, height)
        for layer in chart.layers:
            across, up = zip(*layer.points, strict=True)
            if layer.mark == "curve":
                plotext.plot(across, up, marker="braille")
            else:
                plotext.scatter(across, up, marker=SIGNS[layer.mark])
        plotext.xlim(*chart.span(0))
        plotext.ylim(*chart.span(1))
        for axis, place, most in ((0, plotext.xticks, width // 9), (1, plotext.yticks, max(height // 2, 3))):
            ticks = chart.ticks(axis, most)
            place(ticks, [rough(tick) for tick in ticks])
        drawn = plotext.uncolorize(plotext.build())
    return "\n".join([*(line.rstrip() for line in drawn.splitlines()), *key])


def _key(chart: Chart, width: int) -> list[str]:
    marks = [f"{SIGNS[layer.mark]} {layer.label}" for layer in chart.layers if layer.label]
    lines: list[str] = []
    for entry in (one_line(entry)[:width] for entry in [f"↑ {chart.up}", f"→ {chart.across}", *marks]):
        if lines and len(lines[-1]) + len(entry) + 3 <= width:
            lines[-1] += f"   {entry}"
        else:
            lines.append(entry)
    return lines
