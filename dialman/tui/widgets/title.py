"""The line at the top of every screen."""

from textual.content import Content
from textual.widget import Widget

from dialman.tui.lines import ACCENT, MUTED, STRONG, plain


class Title(Widget):
    ALLOW_SELECT = False
    _subject = _detail = ""

    def show(self, subject: str, detail: str = "") -> None:
        if (subject, detail) != (self._subject, self._detail):
            self._subject, self._detail = subject, detail
            self.refresh()

    def render(self) -> Content:
        name, width = Content.styled("dialman  ", f"bold {ACCENT}"), self.size.width
        detail = plain(self._detail, MUTED).truncate(max(width - 24, 1), ellipsis=True)
        room = max(width - detail.cell_length - 2, 1)
        return (name + plain(self._subject, STRONG)).truncate(room, ellipsis=True, pad=True) + "  " + detail
