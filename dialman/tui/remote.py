"""The app on a terminal that is somewhere else, such as in a browser. Many can run in one event loop."""

import asyncio
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar

from textual import constants, events
from textual._xterm_parser import XTermParser  # Textual has no public way to turn typed text into keys
from textual.binding import BindingType
from textual.driver import Driver
from textual.filter import LineFilter
from textual.geometry import Size
from textual.message import Message

from dialman.runtime.student import StudentSession
from dialman.tui.screens.student import StudentScreen
from dialman.tui.themed import ThemedApp

SMALLEST, LARGEST = Size(40, 12), Size(250, 80)
# The alternate screen, no cursor, clicks and the wheel but no other motion, and bracketed paste.
_SET_UP = "\x1b[?1049h\x1b[?25l\x1b[?1000h\x1b[?1006h\x1b[?2004h"


def fitted(columns: int, rows: int) -> Size:
    return Size(
        min(max(columns, SMALLEST.width), LARGEST.width), min(max(rows, SMALLEST.height), LARGEST.height)
    )


class RemoteDriver(Driver):
    _app: "StudentApp"

    def write(self, data: str) -> None:
        self._app.send(data)

    def start_application_mode(self) -> None:
        self.write(_SET_UP)
        self._app.terminal = self
        self._parser = XTermParser()

    def disable_input(self) -> None:
        pass

    def stop_application_mode(self) -> None:
        pass

    def send_message(self, message: Message) -> None:
        self._app.post_message(message)

    def resize(self, size: Size) -> None:
        self._size = size
        self.process_message(events.Resize(size, size))

    def type(self, text: str) -> None:
        if text:  # to the parser, nothing is the end of all input
            self._pass_on(self._parser.feed(text))
        if text.endswith("\x1b"):  # the Escape key, unless the rest of a sequence follows at once
            self._loop.call_later(constants.ESCAPE_DELAY, lambda: self._pass_on(self._parser.tick()))

    def _pass_on(self, messages: Iterable[Message]) -> None:
        for message in messages:
            # Other sequences could set the size, for one, past its limits.
            if isinstance(message, events.Key | events.Paste | events.MouseEvent):
                self.process_message(message)


class StudentApp(ThemedApp, inherit_bindings=False):
    """One student's dialogue, and no way to anything else: no palette, home screen, file or quitting."""

    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    NOTIFICATION_TIMEOUT = 12
    BINDINGS: ClassVar[list[BindingType]] = []
    terminal: RemoteDriver

    def __init__(self, session: StudentSession, send: Callable[[str], object]) -> None:
        super().__init__(partial(StudentScreen, session))
        self.driver_class, self.send = RemoteDriver, send
        self.error_console.file = sys.__stderr__ or sys.stderr  # another app may have the usual one
        self.painted = asyncio.Event()

    def get_line_filters(self) -> Sequence[LineFilter]:
        """None is needed for our themes in true colour, and they are a tenth of the painting."""
        return ()

    def on_ready(self) -> None:
        self.painted.set()
