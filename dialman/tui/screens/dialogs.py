"""Small windows over a screen: something to read, a line to type, and a wait."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from dialman.errors import InputError
from dialman.text import harmless
from dialman.tui.background import in_background
from dialman.tui.lines import BAD, Drawing, plain
from dialman.tui.widgets.page import Page
from dialman.tui.widgets.prompt import LineInput

if TYPE_CHECKING:
    from dialman.runtime.partners import Report
    from dialman.training.train import Progress

Result = TypeVar("Result")


class Dialog(ModalScreen[Result | None], Generic[Result]):
    """Escape, or a click outside it, closes it with no result."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "Close")]

    def box(self, title: str, keys: str) -> VerticalGroup:
        box = VerticalGroup(classes="box")
        box.border_title, box.border_subtitle = plain(title), plain(keys)
        return box

    def close(self, result: Result | None = None) -> None:
        if self.is_active:
            self.dismiss(result)

    def action_close(self) -> None:
        self.close()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.close()


class Sheet(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,q,f1,f2,f3", "close", "Close")]

    def __init__(self, title: str, drawing: Drawing) -> None:
        super().__init__()
        self._title, self._drawing = title, drawing

    def compose(self) -> ComposeResult:
        with self.box(self._title, "↑↓ scroll · esc close"):
            yield Page(self._drawing)


class Ask(Dialog[Result]):
    """Asks until `use` takes the answer without an `InputError`."""

    def __init__(self, title: str, question: str, use: Callable[[str], Result], answer: str = "") -> None:
        super().__init__()
        self._title, self._question, self._use, self._answer = title, question, use, answer

    def compose(self) -> ComposeResult:
        with self.box(self._title, "enter go on · esc cancel"):
            yield Static(plain(self._question))
            yield LineInput(self._answer)
            yield Static(id="problem")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            # A file dropped on a terminal arrives in quotes.
            if answer := event.value.strip().strip("'\""):
                self.close(self._use(os.path.expanduser(answer)))  # noqa: PTH111 (Path's raises on ~nobody)
        except InputError as error:
            self.query_one("#problem", Static).update(plain(f"✗ {error}", BAD))


class Abandoned(InputError):
    """Nobody is waiting any more."""


class Wait(Dialog[Result]):
    """Shown while a partner is made ready, which can mean training it."""

    def __init__(self, work: "Callable[[Report], Result]") -> None:
        super().__init__()
        self._work, self._status = work, Static("Taking seats…")

    def compose(self) -> ComposeResult:
        with self.box("One moment", "esc cancel"):
            yield self._status

    def on_mount(self) -> None:
        in_background(self, lambda: self._work(self._report), self._finish, self._fail)

    def _finish(self, result: Result) -> None:
        if self.is_active:
            self.dismiss(result)
        else:  # the palette covers it
            self.set_timer(0.1, lambda: self._finish(result))

    def _report(self, progress: "Progress") -> None:
        if not self.is_attached:
            raise Abandoned
        share = progress.done / max(progress.total, 1)
        self.call_later(self._status.update, f"Training your partner, which is needed only once: {share:.0%}")

    def _fail(self, error: InputError) -> None:
        self.query_one(".box").border_title = "Not done"
        self._status.update(Content.styled(harmless(f"✗ {error}"), BAD))
