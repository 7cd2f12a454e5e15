"""What every app has: the styles, the themes, and a first screen."""

from collections.abc import Callable
from typing import Any

from textual.app import App
from textual.screen import Screen

from dialman.tui import themes
from dialman.tui.screens.base import TALL, WIDE, BaseScreen


class ThemedApp(App[None]):
    TITLE = "dialman"
    CSS_PATH = themes.STYLES
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (TALL, "-tall")]  # noqa: RUF012

    def __init__(self, first: Callable[[], BaseScreen], theme: str = themes.DARK.name) -> None:
        # Without `ansi_color`, Textual answers NO_COLOR with shades of grey.
        super().__init__(ansi_color=True if theme == themes.COLOURLESS else None)
        self._first = first
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        # Assigning the theme would have every style read twice before the first frame.
        self.set_reactive(App.theme, theme if theme in self.available_themes else themes.DARK.name)
        self.stylesheet.set_variables(self.get_css_variables())
        self.animation_level = "none"

    def get_default_screen(self) -> Screen[Any]:
        return self._first()

    def action_toggle_dark(self) -> None:
        if not self.no_color:
            self.theme = (themes.LIGHT if self.current_theme.dark else themes.DARK).name
