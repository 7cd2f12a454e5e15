"""The review of one seat's moves, the debrief, and exporting both."""

import asyncio
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static, TabbedContent, TabPane

from dialman.errors import InputError
from dialman.files import unused_path
from dialman.outputs import KeptFileError
from dialman.review import background, export, report
from dialman.review.case import Case
from dialman.review.charts import Layer, frontier_chart, reward_chart
from dialman.review.debrief import Debrief
from dialman.review.first_look import first_look
from dialman.review.results import Review, Step, Verdict
from dialman.review.text import blocks_text
from dialman.runtime.log import file_name
from dialman.text import harmless, rough
from dialman.tui.lines import BAD, GOOD, MUTED, SIDES, STRONG, WARNING, Lines, cell, heading, plain, spaced
from dialman.tui.screens.base import BaseScreen
from dialman.tui.screens.dialogs import Ask
from dialman.tui.widgets.chart import ChartView
from dialman.tui.widgets.page import Page
from dialman.tui.widgets.rows import Rows

WAITING = "Playing out each move… The first review of a kind of scenario takes up to a minute."
VERDICTS: dict[Verdict, tuple[str, str]] = {
    "best": ("✓ best", GOOD),
    "good": ("✓ good", GOOD),
    "inaccuracy": ("? inexact", WARNING),
    "mistake": ("? mistake", BAD),
    "blunder": ("? blunder", f"bold {BAD}"),
    "unsure": ("~ unsure", MUTED),
}


class ReviewScreen(BaseScreen):
    """Its result is the turn that the reader wants to go to."""

    AUTO_FOCUS = "Rows"
    HELP = (
        "Each of your turns is judged against the best one found, by what you could know then and against the "
        "partner who was seated. The graph is your expected reward after each turn. The debrief reveals both "
        "sides' points, and what a better trade would have claimed."
    )
    OTHER_KEYS: ClassVar = [("↑ ↓", "Choose a turn"), ("enter", "Open that turn in replay, to play it again")]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("1", "tab('moves')", "Moves", tooltip="The graph, and each move's cost"),
        Binding("2", "tab('debrief')", "Debrief", tooltip="Both sides' points, and the Pareto frontier"),
        Binding("3", "tab('report')", "Report", tooltip="The whole review as text"),
        Binding("n", "turning_point", "Turning point", tooltip="Go to the next turning point"),
        Binding("e", "export", "Export", tooltip="Save the review as HTML or Markdown"),
        Binding("q", "back", show=False),
    ]

    def __init__(self, case: Case) -> None:
        super().__init__()
        self.case, self.debrief = case, case.debrief()
        self.review: Review | None = None
        self._overview, self._comment = Static(plain(WAITING), id="overview"), Static(id="comment")
        self._chart, self._moves, self._report = ChartView(), Rows(title="Moves", id="turns"), Page()
        self._first_look, self._judged = Static(id="first-look"), Horizontal(self._chart, self._moves)

    def body(self) -> ComposeResult:
        with TabbedContent():
            with TabPane("1 Moves", id="moves"):
                yield self._overview
                yield self._first_look
                yield self._judged
                yield self._comment
            if debrief := self.debrief:
                with TabPane("2 Debrief", id="debrief"):
                    yield Static(plain(f"{report.result_words(debrief)} {report.unclaimed_words(debrief)}"))
                    frontier = ChartView()
                    frontier.show(frontier_chart(debrief))
                    yield Horizontal(frontier, Page(lambda width: _stakes(debrief, width), id="stakes"))
            with TabPane("3 Report", id="report"):
                yield self._report

    def on_mount(self) -> None:
        self.title_bar.show(f"Review: {self.case.scenario.title}", f"for {self.case.role}")
        self._judged.display = False
        self._report.show(lambda width: [plain(WAITING, MUTED)])
        self.run_worker(self._judge())

    async def _judge(self) -> None:
        try:
            thorough = asyncio.wrap_future(background.review(self.case))
            blocks = await asyncio.to_thread(first_look, self.case)
            self._first_look.update(Content(harmless(blocks_text(blocks, self.size.width - 4, 0))))
            self.review = review = await thorough
        except InputError as error:
            self._overview.update(plain(f"✗ {error}", BAD))
            return
        self._first_look.display, self._judged.display = False, True
        if self.query_one(TabbedContent).active == "moves":
            self._moves.focus()
        self._overview.update(plain(report.overview(review)))
        own = [step for step in review.steps if step.judgement]
        worst = max(own, key=lambda step: step.judgement.cost if step.judgement else 0, default=None)
        self._moves.fill(len(review.steps), self._move, worst.turn if worst else 0)
        blocks = report.whole_blocks(review)
        self._report.show(
            lambda width: [Content(line) for line in blocks_text(blocks, width, 16).splitlines()]
        )
        self.on_rows_moved()
        self.refresh_bindings()

    def _move(self, position: int, width: int) -> Content:
        assert self.review
        step, roomy = self.review.steps[position], width >= 56
        side = SIDES[self.case.scenario.roles.index(step.role)]
        start = Content(f"{step.turn + 1:>2}{'!' if step.turning_point else ' '}")
        start += cell(step.role if width >= 46 else step.role[:3], 8 if width >= 46 else 3, side) + " "
        verdict = _verdict(step, roomy)
        return start + cell(step.shown, width - start.cell_length - verdict.cell_length) + verdict

    def on_rows_moved(self) -> None:
        if not (self.review and self.review.steps):
            return
        step, chart = self.review.steps[self._moves.cursor], reward_chart(self.review)
        here = Layer("curve", "", [(step.turn + 1, end) for end in chart.span(1)], joined=True)
        self._chart.show(chart._replace(layers=[here, *chart.layers]))
        said = plain(f"“{step.text}”", MUTED) if step.text and self.tall else Content()
        self._comment.update(Content("\n").join([plain(report.comment(self.review, step)), said]))

    def on_rows_chosen(self) -> None:
        self.dismiss(self._moves.cursor)

    def on_tabbed_content_tab_activated(self, activated: TabbedContent.TabActivated) -> None:
        activated.pane.query(Page).first().focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "tab":
            return parameters != ("debrief",) or self.debrief is not None
        if action == "turning_point":
            return bool(self.review and self.review.turning_points)
        return self.review is not None if action == "export" else super().check_action(action, parameters)

    def action_tab(self, name: str) -> None:
        self.set_focus(None)
        self.query_one(TabbedContent).active = name
        self.query_one(f"#{name}").query(Page).first().focus()

    def action_turning_point(self) -> None:
        assert self.review
        turns, here = [step.turn for step in self.review.turning_points], self._moves.cursor
        self.action_tab("moves")
        self._moves.action_move(next((turn for turn in turns if turn > here), turns[0]) - here)

    def action_export(self) -> None:
        name = unused_path(Path(f"{file_name(self.case.scenario.name)}-review.html"))
        question = "Save as which file? End its name with .html for a page, or .md for Markdown."
        self.app.push_screen(Ask("Export", question, self._save, str(name)))

    def _save(self, name: str) -> Path:
        assert self.review
        path = Path(name)
        try:
            export.save([self.review], path)
        except KeptFileError as error:
            raise InputError(f"{error.cause} Choose another name.") from None
        self.tell(f"Saved {path.absolute()}")
        return path


def _verdict(step: Step, roomy: bool) -> Content:
    words, style = VERDICTS[step.judgement.verdict] if step.judgement else ("", "")
    cost = f"-{rough(step.judgement.cost)}" if step.judgement and step.judgement.better else ""
    if roomy:
        return Content.styled(f" {words:<10}{cost:>6}", style)
    return Content.styled(f" {words[:2] + cost if cost else words}" if words else "", style)


def _stakes(debrief: Debrief, width: int) -> Lines:
    """Both sides' points, then the path of offers."""
    pairs = [pair for options in debrief.points.values() for pair in options.values()]
    pairs += [debrief.no_deal, *(offer.points for offer in debrief.offers)]
    digits = max(len(rough(each)) for pair in pairs for each in pair)
    column = max(min(max(map(len, debrief.roles)), width // 3), digits, 5) + 1

    def row(name: str, cells: tuple[str, str], style: str = "") -> Content:
        figures = "".join(f" {each[: column - 1]:>{column - 1}}" for each in cells)
        return (cell(name, width - 2 * column) + Content(figures)).stylize(style or "none")

    def points(name: str, pair: tuple[float, float], style: str = "") -> Content:
        return row(name, (rough(pair[0]), rough(pair[1])), style)

    better = debrief.unclaimed.package if debrief.unclaimed else {}
    rows = [heading("Both sides' points", width), row("", debrief.roles, MUTED)]
    for issue, options in debrief.points.items():
        rows.append(plain(issue, STRONG))
        for option, pair in options.items():
            agreed = (debrief.deal or {}).get(issue) == option
            mark, style = (
                ("D", STRONG) if agreed else ("*", GOOD) if better.get(issue) == option else ("·", MUTED)
            )
            rows.append(points(f"{mark} {debrief.value(issue, option)}", pair, style))
    offers = [points(f"{offer.turn + 1}. {offer.role}", offer.points) for offer in debrief.offers]
    return spaced(
        [*rows, points("no deal", debrief.no_deal)],
        offers and [heading("The path of offers", width), *offers],
    )
