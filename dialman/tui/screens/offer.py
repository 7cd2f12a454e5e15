"""The offer builder. It is handed both sides' points, and keeps only the builder's own."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Button, Static

from dialman.acts import Act
from dialman.core.domain import Package, Stakes
from dialman.text import figure
from dialman.tui.lines import ACCENT, BAD, GOOD, MUTED, STRONG, bar, cell, plain
from dialman.tui.screens.dialogs import Dialog
from dialman.tui.widgets.rows import Rows

WIDEST_NAME = 20


class OfferBuilder(Dialog[str]):
    """Its result is the offer as it would be typed."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "change(-1)", priority=True),
        Binding("right", "change(1)", priority=True),
        Binding("enter", "finish", priority=True),
    ]

    def __init__(self, stakes: Stakes, on_table: Package, proposal: Callable[[Package], Act]) -> None:
        super().__init__()
        self._proposal = proposal
        self._points = {
            issue: {option: mine for option, (mine, _) in options.items()}
            for issue, options in stakes.points.items()
        }
        self._no_deal, self._on_table = stakes.no_deal[0], on_table
        self._chosen = {
            issue: on_table.get(issue) or max(options, key=options.__getitem__)
            for issue, options in self._points.items()
        }
        self._issue_width = min(max(map(len, self._points)), WIDEST_NAME) + 1
        self._option_width = min(
            max(len(name) for each in self._points.values() for name in each), WIDEST_NAME
        )
        self._rows, self._summary = Rows(), Static()

    def compose(self) -> ComposeResult:
        with self.box("Build an offer", "↑↓ issue · ←→ option · enter use · esc cancel"):
            yield self._rows
            yield self._summary
            yield Button("Use this offer", variant="primary", compact=True, action="screen.finish")

    def on_mount(self) -> None:
        self._rows.styles.height = min(len(self._points), 10)
        self._rows.fill(len(self._points), self._row)
        self._sum_up()

    def _worth(self, package: Package) -> float:
        return sum(self._points[issue][option] for issue, option in package.items())

    def _row(self, position: int, width: int) -> Content:
        issue = list(self._points)[position]
        option, options = self._chosen[issue], self._points[issue]
        widest = max(max(each.values()) - min(each.values()) for each in self._points.values())
        start = Content.assemble(
            cell(issue, self._issue_width),
            ("◂ ", ACCENT),
            cell(option, self._option_width, STRONG),
            (" ▸", ACCENT),
            f" {options[option]:>7.4g} ",
        )
        share = (options[option] - min(options.values())) / (widest or 1)
        return start + bar(share, max(width - start.cell_length, 0), GOOD)

    def _sum_up(self) -> None:
        issue, worth = list(self._points)[self._rows.cursor], self._worth(self._chosen)
        options = ", ".join(f"{option} = {figure(points)}" for option, points in self._points[issue].items())
        others = [f"No deal: {figure(self._no_deal)}"]
        if self._on_table.keys() == self._points.keys():
            others.append(f"On the table: {figure(self._worth(self._on_table))}")
        others.append(f"Your best: {figure(sum(max(each.values()) for each in self._points.values()))}")
        losing = worth < self._no_deal
        total = f"Your points: {figure(worth)}{', which is worse than no deal' * losing}"
        lines = [
            plain(f"{issue}: {options}", MUTED).truncate(200, ellipsis=True),
            Content(),
            plain(total, f"bold {BAD if losing else GOOD}"),
            plain(" · ".join(others), MUTED),
        ]
        self._summary.update(Content("\n").join(lines))

    def on_rows_moved(self) -> None:
        self._sum_up()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._rows:
            column = event.screen_x - self._rows.content_region.x - 2 - self._issue_width
            if -1 <= column <= self._option_width + 4:
                self.action_change(-1 if column <= 1 else 1)

    def action_change(self, step: int) -> None:
        issue = list(self._points)[self._rows.cursor]
        options = list(self._points[issue])
        self._chosen[issue] = options[(options.index(self._chosen[issue]) + step) % len(options)]
        self._rows.refresh()
        self._sum_up()

    def action_finish(self) -> None:
        self.close(str(self._proposal(self._chosen)))
