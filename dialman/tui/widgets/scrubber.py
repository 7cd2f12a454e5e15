"""Where a replay stands, as a track that can be clicked."""

from collections.abc import Collection
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from dialman.tui.lines import ACCENT, MUTED, STRONG, WARNING


class Scrubber(Widget):
    ALLOW_SELECT = False
    _position, _count, _place = 0, 1, ""
    _marks: Collection[int] = ()

    @dataclass
    class Sought(Message):
        position: int

    def show(self, position: int, count: int, marks: Collection[int], place: str) -> None:
        self._position, self._count, self._marks, self._place = position, count, marks, place
        self.refresh()

    def _column(self, position: int) -> int:
        return round(position / max(self._count - 1, 1) * (self.size.width - 1))

    def render(self) -> Content:
        here = self._column(self._position)
        track = [
            ("━", ACCENT) if column < here else ("─", MUTED) for column in range(max(self.size.width, 1))
        ]
        for mark in self._marks:
            track[self._column(mark)] = ("≠", WARNING)
        track[here] = ("●", ACCENT)
        return Content.assemble(
            *track, (f"\nAct {self._position + 1} of {self._count}", STRONG), (f" · {self._place}", MUTED)
        )

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            self.post_message(self.Sought(round(offset.x / max(self.size.width - 1, 1) * (self._count - 1))))
