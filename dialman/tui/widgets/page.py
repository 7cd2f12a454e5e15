"""Scrolling text of any length, of which only the visible lines are drawn."""

from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from dialman.tui.lines import BLANK, Drawing, Lines, plain


class Page(ScrollView, can_focus=True):
    ALLOW_SELECT = False

    def __init__(self, drawing: Drawing | None = None, *, title: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self.lines: Lines = []
        self._drawing = drawing
        self._drawn_for = Size(0, 0)
        if title:
            self.border_title = plain(title)

    @property
    def text_width(self) -> int:
        """The width beside the scrollbar, whose place is always kept so that text does not jump."""
        return max(self.size.width - 1, 0)

    def show(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self.redraw()

    def redraw(self) -> None:
        if self._drawing and self.text_width:
            self.lines = self._drawing(self.text_width)
            self.set_length(len(self.lines))

    def set_length(self, lines: int) -> None:
        self.virtual_size = Size(0, lines)
        self.refresh()

    def on_resize(self) -> None:
        if self.size != self._drawn_for:
            self._drawn_for = self.size
            self.redraw()

    def line(self, number: int) -> Content:
        return self.lines[number] if number < len(self.lines) else BLANK

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        content = self.line(self.scroll_offset.y + y).truncate(width)
        if not content:
            return Strip.blank(width, self.rich_style)
        return Visual.to_strips(self, content, width, 1, self.visual_style, apply_selection=False, pad=True)[
            0
        ]
