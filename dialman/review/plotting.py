"""A chart in a terminal's cells. Marks differ in shape, so they need no colour."""

import math
import re
import threading
from collections.abc import Iterator

from dialman.review.charts import LIMITS, Chart, Layer, Mark
from dialman.text import one_line, rough

SIGNS: dict[Mark, str] = {
    "curve": "•",
    "costly": "?",
    "turning": "!",
    "package": "·",
    "frontier": "+",
    "mine": "o",
    "theirs": "x",
    "better": "*",
    "nash": "N",
    "deal": "D",
    "my_limit": "═",
    "their_limit": "╌",
}
UPRIGHT = "║"  # a limit that runs up the chart
SMALLEST = (24, 7)
Row = list[tuple[str, Mark | None]]
"""Stretches of text, each with the mark that it draws."""

_FRAME = 3  # rows, with the figures under it
_LINED = ("curve", "mine", "theirs")
_UNDER = ("curve", "package", *LIMITS)
_PLOTEXT = threading.Lock()  # it draws on one global figure
# Each mark is drawn in a numbered colour, by which it is known again in plotext's text.
_COLOURS = {mark: number for number, mark in enumerate(SIGNS, 100)}
_MARKS = {f"38;5;{number}": mark for mark, number in _COLOURS.items()}


def chart_text(chart: Chart, width: int, height: int) -> str:
    return "\n".join("".join(text for text, _ in row).rstrip() for row in chart_rows(chart, width, height))


def chart_rows(chart: Chart, width: int, height: int) -> list[Row]:
    """The chart with its key in `width` by `height` cells, or in `SMALLEST`. It has no escape codes."""
    import plotext

    width = max(width, SMALLEST[0])
    key = _key(chart, width)
    height = max(height - len(key), SMALLEST[1] - 1)
    with _PLOTEXT:
        plotext.clear_figure()
        plotext.limit_size(False, False)
        plotext.plot_size(width, height)
        # Every line goes down before any mark, so that none hides one.
        for layer, marker, draw in [
            *((layer, _sign(layer), plotext.scatter) for layer in chart.layers if layer.mark == "package"),
            *((layer, _sign(layer), plotext.plot) for layer in chart.layers if layer.mark in LIMITS),
            *((layer, "braille", plotext.plot) for layer in chart.layers if layer.mark in _LINED),
            *((layer, _sign(layer), plotext.scatter) for layer in chart.layers if layer.mark not in _UNDER),
        ]:
            draw(*zip(*layer.points, strict=True), marker=marker, color=_COLOURS[layer.mark])
        plotext.xlim(*chart.span(0))
        upward = chart.ticks(1, min(max(height // 3, 3), 7))
        plotext.ylim(*_on_whole_rows(*chart.span(1), upward, height - _FRAME))
        for place, ticks in ((plotext.xticks, chart.ticks(0, width // 9)), (plotext.yticks, upward)):
            place(ticks, [rough(tick) for tick in ticks])
        drawn = plotext.build()
    return [*(list(_stretches(line)) for line in drawn.splitlines()), *key]


def _on_whole_rows(low: float, high: float, ticks: list[float], rows: int) -> tuple[float, float]:
    """The span, widened a little so that the ticks are equally many rows apart."""
    for apart in range(rows, 1, -1) if len(ticks) > 1 else ():
        row = (ticks[1] - ticks[0]) / apart
        bottom = ticks[0] - math.ceil((ticks[0] - low) / row) * row
        if (top := bottom + (rows - 1) * row) >= high:
            return bottom, top
    return low, high


def _sign(layer: Layer) -> str:
    is_upright = layer.mark in LIMITS and layer.points[0][0] == layer.points[-1][0]
    return UPRIGHT if is_upright else SIGNS[layer.mark]


def _stretches(line: str) -> Iterator[tuple[str, Mark | None]]:
    for code, text in re.findall(r"(?:\x1b\[([\d;]*)m)*([^\x1b]*)", line):
        yield text, _MARKS.get(code)


def _key(chart: Chart, width: int) -> list[Row]:
    entries: list[tuple[str, Mark | None, str]] = [("↑", None, chart.up), ("→", None, chart.across)]
    entries += [(_sign(layer), layer.mark, layer.label) for layer in chart.layers if layer.label]
    rows: list[Row] = []
    for sign, mark, label in entries:
        words = f" {one_line(label)}"[: width - 1]
        if rows and sum(len(text) for text, _ in rows[-1]) + len(words) + 4 <= width:
            rows[-1] += [("   ", None), (sign, mark), (words, None)]
        else:
            rows.append([(sign, mark), (words, None)])
    return rows
