"""The review of one seat: the coach's words, the offers, and on request each move's cost."""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar, Literal

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static, TabbedContent, TabPane

from dialman.errors import InputError
from dialman.files import unused_path
from dialman.outputs import KeptFileError
from dialman.review import background, export, opening, report
from dialman.review.case import Case
from dialman.review.charts import Layer, offers_chart, reward_chart
from dialman.review.first_look import first_look, unusual_moves
from dialman.review.results import Review
from dialman.review.text import blocks_text
from dialman.runtime.log import file_name
from dialman.tui.lines import BAD, MUTED, SIDES, Lines, paragraph, plain, spaced
from dialman.tui.review_lines import move_line, stakes_lines, words_lines
from dialman.tui.screens.base import BaseScreen
from dialman.tui.screens.dialogs import Ask
from dialman.tui.widgets.chart import ChartView
from dialman.tui.widgets.page import Page
from dialman.tui.widgets.rows import Rows

WAITING = "Playing out each move… The first review of a kind of scenario takes up to a minute."
NOT_YET = "To learn what each move cost, press 3."
PlayOuts = Literal["needed", "asked", "never"]


class ReviewScreen(BaseScreen):
    """Its result is the turn that the reader wants to go to.

    Play-outs take a second process. They start when the figures are `asked` for, or also where the lessons have
    `needed` them, or `never`. Without `saving`, the screen reaches no file.
    """

    AUTO_FOCUS = "#words"
    HELP = (
        "The coach says how it went, and what to do next time. Once a negotiation has ended, a chart shows the "
        "offers beside both sides' limits. In the figures, each of your turns is judged against the best one "
        "found, by what you could know then."
    )
    OTHER_KEYS: ClassVar = [
        ("↑ ↓", "Scroll, or choose a turn"),
        ("enter", "Leave, for that turn in replay if there is one"),
    ]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("1", "tab('coach')", "Coach", tooltip="How it went, and what to do next time"),
        Binding("2", "offers", "Offers", tooltip="The chart of offers, and both sides' points"),
        Binding("3,f", "figures('moves')", "Figures", tooltip="Each move's cost, with its interval"),
        Binding("4", "figures('report')", "Report", tooltip="The whole review as text"),
        Binding("n", "turning_point", "Turning point", tooltip="Go to the next turning point"),
        Binding("e", "export", "Export", tooltip="Save the review as HTML or Markdown"),
        Binding("q", "back", show=False),
    ]

    def __init__(self, case: Case, *, saving: bool = True, play_outs: PlayOuts = "needed") -> None:
        super().__init__()
        self.case, self.look = case, first_look(case)
        self.review: Review | None = None
        self._saving, self._play_outs, self._judging = saving, play_outs, False
        self._status = NOT_YET * (play_outs != "never")  # of lessons that need play-outs
        self._words = Page(self._coachs_words, id="words")
        self._overview, self._comment = Static(plain(WAITING), id="overview"), Static(id="comment")
        self._chart, self._moves = ChartView(), Rows(title="Moves", id="turns")
        self._report = Page(lambda width: paragraph(WAITING, width, MUTED))

    def body(self) -> ComposeResult:
        debrief = self.look.debrief
        with TabbedContent():
            with TabPane("1 Coach", id="coach"), Horizontal():
                yield self._words
                if debrief:
                    yield ChartView(offers_chart(debrief), id="beside")
            if debrief:
                with TabPane("2 Offers", id="offers"):
                    points = Page(lambda width: stakes_lines(debrief, width), id="stakes")
                    yield Horizontal(ChartView(offers_chart(debrief)), points)
            if self._play_outs != "never":
                with TabPane("3 Figures", id="moves"):
                    yield self._overview
                    yield Horizontal(self._chart, self._moves)
                    yield self._comment
                with TabPane("4 Report", id="report"):
                    yield self._report

    def on_mount(self) -> None:
        self.title_bar.show(f"Review: {self.case.scenario.title}", f"for {self.case.role}")
        if self.look.provisional:
            self.run_worker(self._look_further())
            if self._play_outs == "needed":
                self._start_judging()

    def _coachs_words(self, width: int) -> Lines:
        status = paragraph(self._status, width, MUTED) if self.look.provisional else []
        return spaced(words_lines(opening.feedback_blocks(self.look), width), status)

    async def _look_further(self) -> None:
        try:
            lessons = await asyncio.to_thread(unusual_moves, self.case)
        except InputError as error:
            self.complain(error)
            return
        if self.look.provisional:
            self.look = replace(self.look, feedback=replace(self.look.feedback, lessons=lessons))
            self._words.redraw()

    def _start_judging(self) -> None:
        if not self._judging:
            self._judging, self._status = True, WAITING
            self._words.redraw()
            self.run_worker(self._judge())

    async def _judge(self) -> None:
        try:
            self.look = self.review = review = await asyncio.wrap_future(background.review(self.case))
        except InputError as error:
            self._status = f"✗ {error}"
            self._overview.update(plain(self._status, BAD))
            self._report.show(lambda width: paragraph(self._status, width, BAD))
            self._words.redraw()
            return
        self._words.redraw()
        self._overview.update(plain(report.overview(review)))
        own = [step for step in review.steps if step.judgement]
        worst = max(own, key=lambda step: step.judgement.cost if step.judgement else 0, default=None)
        self._moves.fill(len(review.steps), self._move, worst.turn if worst else 0)
        blocks = report.review_blocks(review, figures=True)
        self._report.show(
            lambda width: [Content(line) for line in blocks_text(blocks, width, 16).splitlines()]
        )
        self.on_rows_moved()
        self.refresh_bindings()

    def _move(self, position: int, width: int) -> Content:
        assert self.review
        step = self.review.steps[position]
        return move_line(step, width, SIDES[self.case.scenario.roles.index(step.role)])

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
        if activated.pane.id in ("moves", "report"):
            self._start_judging()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        possible = {
            "offers": self.look.debrief is not None,
            "figures": self._play_outs != "never",
            "turning_point": bool(self.review and self.review.turning_points),
            "export": self._saving,
        }
        return possible.get(action, super().check_action(action, parameters))

    def commands(self, *, only_now: bool = True) -> Iterator[tuple[str, Binding]]:
        """Not even the help names what is switched off."""
        return super().commands(only_now=only_now or not self._saving or self._play_outs == "never")

    def action_tab(self, name: str) -> None:
        self.set_focus(None)
        self.query_one(TabbedContent).active = name
        self.query_one(f"#{name}").query(Page).first().focus()

    def action_offers(self) -> None:
        self.action_tab("offers")

    def action_figures(self, name: str) -> None:
        self.action_tab(name)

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
        path = Path(name)
        try:
            export.save([self.look], path)
        except KeptFileError as error:
            raise InputError(f"{error.cause} Choose another name.") from None
        self.tell(f"Saved {path.absolute()}")
        return path
