"""The offer builder. It is handed both sides' points, and keeps only the builder's own."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Button, Static

from dialman.core.dialogue import Dialogue, Package, Stakes
from dialman.core.frontier import worth
from dialman.core.scale import number_in
from dialman.text import figure, rough
from dialman.tui.lines import ACCENT, BAD, GOOD, MUTED, STRONG, bar, cell, plain
from dialman.tui.screens.dialogs import Dialog
from dialman.tui.widgets.rows import Rows

WIDEST_NAME = 20
STRIDES = 150  # key presses, at most, from one end of a range to the other


class OfferBuilder(Dialog[str]):
    """Its result is the offer as it would be typed."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "change(-1)", priority=True),
        Binding("right", "change(1)", priority=True),
        Binding("plus", "add", priority=True),
        Binding("enter", "finish", priority=True),
    ]

    def __init__(self, stakes: Stakes, dialogue: Dialogue, side: int) -> None:
        super().__init__()
        self._stakes, self._dialogue, self._value = stakes, dialogue, dialogue.scenario.value
        self._points = {
            issue: {option: mine for option, (mine, _) in options.items()}
            for issue, options in stakes.points.items()
        }
        self._on_table = dialogue.package(side) or {}
        self._chosen = {
            issue: self._on_table.get(issue) or max(options, key=options.__getitem__)
            for issue, options in self._points.items()
        }
        self._kept: list[Package] = []  # earlier packages of the same offer
        self._digits = ""  # of a number that is being typed for a range
        self._issue_width = min(max(map(len, self._points)), WIDEST_NAME) + 1
        names = (self._value(issue, option) for issue, options in self._points.items() for option in options)
        self._option_width = min(max(map(len, names)) + 3 * bool(stakes.ranges), WIDEST_NAME)
        self._rows, self._summary = Rows(), Static()

    @property
    def _issue(self) -> str:
        return list(self._points)[self._rows.cursor]

    def compose(self) -> ComposeResult:
        typing, adding = " · 0-9 type" * bool(self._stakes.ranges), " · + or" * self._may_add()
        with self.box("Build an offer", f"↑↓ issue · ←→ option{typing}{adding} · enter use · esc"):
            yield self._rows
            yield self._summary
            yield Button("Use this offer", variant="primary", compact=True, action="screen.finish")

    def on_mount(self) -> None:
        self._rows.styles.height = min(len(self._points), 10)
        self._rows.fill(len(self._points), self._row)
        self._sum_up()

    def _worth(self, package: Package) -> float:
        return worth(self._stakes, package)[0]

    def _row(self, position: int, width: int) -> Content:
        issue = list(self._points)[position]
        option, options = self._chosen[issue], self._points[issue]
        widest = max(max(each.values()) - min(each.values()) for each in self._points.values())
        points, typing = self._worth({issue: option}), self._digits and issue == self._issue
        start = Content.assemble(
            cell(issue, self._issue_width),
            ("◂ ", ACCENT),
            cell(f"{self._digits}▏" if typing else self._value(issue, option), self._option_width, STRONG),
            (" ▸", ACCENT),
            f" {rough(points):>7} ",
        )
        share = (points - min(options.values())) / (widest or 1)
        return start + bar(share, max(width - start.cell_length, 0), GOOD)

    def _sum_up(self) -> None:
        issue, points, no_deal = self._issue, self._worth(self._chosen), self._stakes.no_deal[0]
        # Between a range's ends are the other side's corners too, which are secret.
        scale = self._stakes.ranges.get(issue)
        shown = [scale[0], scale[-1]] if scale else self._points[issue]
        options = (" to " if scale else ", ").join(
            f"{self._value(issue, option)} = {figure(self._points[issue][option])}" for option in shown
        )
        others = [f"No deal: {figure(no_deal)}"]
        if self._on_table.keys() == self._points.keys():
            others.append(f"On the table: {figure(self._worth(self._on_table))}")
        others.append(f"Your best: {figure(sum(max(each.values()) for each in self._points.values()))}")
        losing = points < no_deal
        total = f"Your points: {figure(points)}{', which is worse than no deal' * losing}"
        lines = [
            plain(f"{issue}: {options}", MUTED).truncate(200, ellipsis=True),
            *(
                plain(f"Or: {self._dialogue.scenario.describe(kept)} ({figure(self._worth(kept))})")
                for kept in self._kept
            ),
            Content(),
            plain(total, f"bold {BAD if losing else GOOD}"),
            plain(" · ".join(others), MUTED),
        ]
        self._summary.update(Content("\n").join(lines))

    def on_rows_moved(self) -> None:
        self._digits = ""
        self._rows.refresh()
        self._sum_up()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._rows:
            column = event.screen_x - self._rows.content_region.x - 2 - self._issue_width
            if -1 <= column <= self._option_width + 4:
                self.action_change(-1 if column <= 1 else 1)

    def on_key(self, event: events.Key) -> None:
        """A range's value can be typed. It becomes the nearest that the range has."""
        scale, typed = self._stakes.ranges.get(self._issue), event.character or ""
        if scale and (event.key == "backspace" or (typed and typed in "0123456789.-")):
            self._digits = (
                self._digits[:-1] if event.key == "backspace" else (self._digits + typed)[:WIDEST_NAME]
            )
            if (number := number_in(self._digits)) is not None:
                self._chosen[self._issue] = scale[min(max(round(scale.position(number)), 0), len(scale) - 1)]
            self._rows.refresh()
            self._sum_up()

    def action_change(self, step: int) -> None:
        issue, now = self._issue, self._chosen[self._issue]
        if scale := self._stakes.ranges.get(issue):
            stride = scale.stride(STRIDES)
            place = (
                scale.index(now) // stride + 1 if step > 0 else (scale.index(now) - 1) // stride
            ) * stride
            self._chosen[issue] = scale[min(max(place, 0), len(scale) - 1)]
        else:
            options = list(self._points[issue])
            self._chosen[issue] = options[(options.index(now) + step) % len(options)]
        self.on_rows_moved()

    def _may_add(self) -> bool:
        return len(self._kept) + 1 < self._dialogue.most_packages

    def action_add(self) -> None:
        """Keep this package, and build another for the partner to choose from."""
        if self._may_add() and self._chosen not in self._kept:
            self._kept.append(dict(self._chosen))
            self._sum_up()

    def action_finish(self) -> None:
        others = [] if self._chosen in self._kept else [self._chosen]
        self.close(str(self._dialogue.proposal(*self._kept, *others)))
