"""A list with a cursor, whose rows are made only when they come into view."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region
from textual.message import Message

from dialman.tui.lines import BLANK, MUTED, plain
from dialman.tui.widgets.page import Page

Row = Callable[[int, int], Content]
"""A row from its position and a width."""


class Rows(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "leap(-1)", show=False),
        Binding("pagedown", "leap(1)", show=False),
        Binding("home", "move(-1000000000)", show=False),
        Binding("end", "move(1000000000)", show=False),
        Binding("enter", "choose", show=False),
    ]

    @dataclass
    class Moved(Message):
        rows: "Rows"

        @property
        def control(self) -> "Rows":
            return self.rows

    @dataclass
    class Chosen(Message):
        """Enter, or a double click."""

        rows: "Rows"

        @property
        def control(self) -> "Rows":
            return self.rows

    def __init__(self, *, title: str = "", id: str | None = None) -> None:
        super().__init__(title=title, id=id)
        self.count = self.cursor = 0
        self._row: Row = lambda position, width: BLANK
        self._empty = ""

    def fill(self, count: int, row: Row, cursor: int = 0, empty: str = "") -> None:
        self.count, self._row, self._empty = count, row, empty
        self.set_length(count)
        self._place(cursor)

    def redraw(self) -> None:
        self.set_length(self.count)
        self._place(self.cursor)

    def line(self, number: int) -> Content:
        if number >= self.count:
            return BLANK if number else plain(self._empty, MUTED)
        width, here = self.text_width - 2, number == self.cursor
        row = Content("▸ " if here else "  ") + self._row(number, width).truncate(max(width, 1), pad=True)
        if not here:
            return row
        return row.stylize_before("bold on $block-cursor-background" if self.has_focus else "bold on $panel")

    def _place(self, cursor: int) -> None:
        self.cursor = max(min(cursor, self.count - 1), 0)
        self.scroll_to_region(Region(0, self.cursor, 1, 1), animate=False, immediate=True, force=True)
        self.refresh()

    def action_move(self, step: int) -> None:
        before = self.cursor
        self._place(before + step)
        if self.cursor != before:
            self.post_message(self.Moved(self))

    def action_leap(self, pages: int) -> None:
        self.action_move(pages * self.size.height)

    def action_choose(self) -> None:
        if self.count:
            self.post_message(self.Chosen(self))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (position := offset.y + self.scroll_offset.y) < self.count:
            self.action_move(position - self.cursor)
            if event.chain == 2:
                self.action_choose()
