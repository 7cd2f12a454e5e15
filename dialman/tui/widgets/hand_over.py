"""What stands in place of the prompt while two people change places."""

import time

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from dialman.tui.lines import MUTED, WARNING, plain

# An Enter that is doubled or held down comes from the person who is leaving.
PAUSE_SECONDS = 0.6


class HandOver(Static, can_focus=True):
    class Taken(Message):
        """The next person says that they alone are looking."""

    def __init__(self) -> None:
        super().__init__()
        self._last_enter = 0.0

    def ask(self, role: str) -> None:
        lines = [
            plain(f"Pass the keyboard to the {role}.", f"bold {WARNING}"),
            plain(f"Press Enter when only the {role} can see the screen.", MUTED),
        ]
        self.update(Content("\n").join(lines))
        self.display, self._last_enter = True, time.monotonic()
        self.screen.set_focus(self)

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.stop()
            before, self._last_enter = self._last_enter, time.monotonic()
            if self._last_enter - before >= PAUSE_SECONDS:
                self.post_message(self.Taken())
