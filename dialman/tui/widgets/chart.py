"""A chart that fills its place."""

from textual.content import Content
from textual.widget import Widget

from dialman.review.charts import SIGNS, Chart, Mark, chart_text
from dialman.tui.lines import ACCENT, BAD, GOOD, MUTED, SIDES, WARNING, paragraph

_STYLES: dict[Mark, str] = {
    "costly": f"bold {WARNING}",
    "turning": f"bold {BAD}",
    "frontier": GOOD,
    "mine": f"bold {SIDES[1]}",
    "theirs": f"bold {SIDES[0]}",
    "better": f"bold {GOOD}",
    "deal": f"bold reverse {ACCENT}",
}
_BRAILLE = "[\u2801-\u28ff]+"


class ChartView(Widget):
    ALLOW_SELECT = False
    _chart: Chart | None = None
    _waiting = ""

    def show(self, chart: Chart | None, waiting: str = "") -> None:
        self._chart, self._waiting = chart, waiting
        self.refresh()

    def render(self) -> Content:
        if self._chart is None:
            return Content("\n").join(paragraph(self._waiting, self.size.width, MUTED))
        lines = chart_text(self._chart, *self.size).splitlines()
        return Content("\n").join(map(_coloured, lines))


def _coloured(line: str) -> Content:
    """Marks have their own shapes, so colour only helps."""
    content = Content.styled(line, MUTED)
    plotted = line.endswith("│")
    for mark, style in _STYLES.items():
        sign = f"[{SIGNS[mark]}]"
        pattern = f"{sign}(?=[^┤]*│$)" if plotted else f"(?:^|(?<=   )){sign}(?= \\w)"
        content = content.highlight_regex(pattern, style=style)
    return content.highlight_regex(_BRAILLE, style=SIDES[0])
