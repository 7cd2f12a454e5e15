"""A chart that fills its place."""

from textual.content import Content
from textual.widget import Widget

from dialman.review.charts import Chart, Mark
from dialman.review.plotting import chart_rows
from dialman.tui.lines import ACCENT, BAD, GOOD, MUTED, SIDES, WARNING, paragraph

_STYLES: dict[Mark | None, str] = {
    "curve": SIDES[0],
    "my_limit": SIDES[1],
    "their_limit": SIDES[0],
    "nash": f"bold reverse {GOOD}",
    "costly": f"bold {WARNING}",
    "turning": f"bold {BAD}",
    "frontier": GOOD,
    "mine": f"bold {SIDES[1]}",
    "theirs": f"bold {SIDES[0]}",
    "better": f"bold {GOOD}",
    "deal": f"bold reverse {ACCENT}",
}


class ChartView(Widget):
    ALLOW_SELECT = False

    def __init__(self, chart: Chart | None = None, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._chart, self._waiting = chart, ""

    def show(self, chart: Chart | None, waiting: str = "") -> None:
        self._chart, self._waiting = chart, waiting
        self.refresh()

    def render(self) -> Content:
        if self._chart is None:
            return Content("\n").join(paragraph(self._waiting, self.size.width, MUTED))
        return Content("\n").join(
            Content.assemble(*((text, _STYLES.get(mark, MUTED)) for text, mark in row))
            for row in chart_rows(self._chart, *self.size)
        )
