"""Scrolling text of any length, of which only the visible lines are drawn."""

from itertools import zip_longest

from textual.cache import LRUCache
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
        self._strips: LRUCache[object, Strip] = LRUCache(500)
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
            before, self.lines = self.lines, self._drawing(self.text_width)
            self.set_length(len(self.lines))
            for number, (old, new) in enumerate(zip_longest(before, self.lines, fillvalue=BLANK)):
                if not old.is_same(new):
                    self.refresh_lines(number)

    def set_length(self, lines: int) -> None:
        # Text that fits keeps one size, so that a change to it lays nothing out again.
        self.virtual_size = Size(0, lines if lines > self.size.height or self.styles.is_auto_height else 1)

    def on_resize(self) -> None:
        if self.size != self._drawn_for:
            self._drawn_for = self.size
            self.redraw()

    def line(self, number: int) -> Content:
        return self.lines[number] if number < len(self.lines) else BLANK

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def render_line(self, y: int) -> Strip:
        # After a reply most lines have only moved, and drawing them again would be half of the delay.
        content, width = self.line(self.scroll_offset.y + y), self.size.width
        key = (content.plain, tuple(content.spans), width)
        if (strip := self._strips.get(key)) is None:
            visible = content.truncate(width, pad=True)
            strips = Visual.to_strips(self, visible, width, 1, self.visual_style, apply_selection=False)
            strip = self._strips[key] = strips[0] if strips else Strip.blank(width, self.rich_style)
        return strip
