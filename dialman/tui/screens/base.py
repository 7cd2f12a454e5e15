"""What every screen has: a title, a footer of keys, help, and a way to report bad input."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Footer

from dialman.errors import InputError
from dialman.text import harmless
from dialman.tui.lines import ACCENT, Lines, heading, labelled, paragraph, spaced
from dialman.tui.widgets.title import Title

if TYPE_CHECKING:
    from dialman.runtime.partners import Report
    from dialman.runtime.session import Session

WIDE = 130  # columns from which there is room for a third panel
TALL = 32


@dataclass
class Play(Message):
    """Asks the app to open a session, which may have to train a partner first, and then its screen."""

    opening: "Callable[[Report], Session]"


class BaseScreen(Screen[Any]):
    """A binding with a tooltip appears in the palette and in the help."""

    HELP = ""
    OTHER_KEYS: ClassVar[list[tuple[str, str]]] = []
    WITHOUT_KEYS: ClassVar[frozenset[str]] = frozenset()  # of those that it inherits
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f1,question_mark", "help", "Help", tooltip="What this screen does, and its keys"),
        Binding("escape", "back", "Back", show=False, tooltip="Return to the screen before"),
        Binding(
            "f9", "app.toggle_dark", "Light or dark", show=False, tooltip="Switch between light and dark"
        ),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.title_bar = Title()
        for key in self.WITHOUT_KEYS:
            del self._bindings.key_to_bindings[key]

    def compose(self) -> ComposeResult:
        yield self.title_bar
        yield from self.body()
        yield Footer(compact=True)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    @property
    def wide(self) -> bool:
        return self.app.size.width >= WIDE

    @property
    def tall(self) -> bool:
        return self.app.size.height >= TALL

    def commands(self, *, only_now: bool = True) -> Iterator[tuple[str, Binding]]:
        """The key and binding of each command, this screen's own first."""
        classes = [each for each in type(self).__mro__ if issubclass(each, BaseScreen)]
        taken = set(self.WITHOUT_KEYS)
        for binding in (binding for each in classes for binding in vars(each).get("BINDINGS", ())):
            shown = binding.tooltip and binding.key not in taken
            taken.add(binding.key)
            if shown and (not only_now or self.check_action(binding.action.split("(")[0], ())):
                yield self.app.get_key_display(binding.with_key(binding.key.split(",")[0])), binding

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "back" or self is not self.app.screen_stack[0]

    def tell(self, text: str) -> None:
        self.notify(harmless(text), markup=False)

    def complain(self, error: InputError) -> None:
        self.notify(harmless(str(error)), title="Not done", severity="error", timeout=10, markup=False)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.complain(error)

    def help_sections(self, width: int) -> list[Lines]:
        keys = [(key, binding.tooltip) for key, binding in self.commands(only_now=False)]
        keys = [*self.OTHER_KEYS, *keys]
        keys += [("^p", "Search all commands"), ("^c", "Quit")] * self.app.use_command_palette
        return [
            paragraph(self.HELP, width),
            [heading("Keys (^ is Ctrl)", width), *labelled(keys, width, f"bold {ACCENT}")],
        ]

    def action_help(self) -> None:
        from dialman.tui.screens.dialogs import Sheet

        self.app.push_screen(Sheet("Help", lambda width: spaced(*self.help_sections(width))))

    def action_back(self) -> None:
        if self.check_action("back", ()):
            self.dismiss()
