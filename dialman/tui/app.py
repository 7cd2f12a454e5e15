"""The app in a terminal: its palette, and the three ways in."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from dialman.files import StrPath
from dialman.tui import themes
from dialman.tui.screens.base import BaseScreen, Play
from dialman.tui.themed import ThemedApp

if TYPE_CHECKING:
    from dialman.policy.table import Policy
    from dialman.runtime.session import Session


class DialmanApp(ThemedApp):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", "Quit", priority=True, show=False),
        Binding("ctrl+p", "command_palette", "All", priority=True, show=False, tooltip="All commands"),
    ]

    def __init__(self, first: Callable[[], BaseScreen]) -> None:
        super().__init__(first, themes.COLOURLESS if "NO_COLOR" in os.environ else themes.remembered())

    def on_mount(self) -> None:
        if not self.no_color:
            self.watch(self, "theme", themes.remember, init=False)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, BaseScreen):
            for key, binding in screen.commands():
                run = partial(screen.run_action, binding.action)
                yield SystemCommand(binding.description, f"{binding.tooltip} ({key})", run)
        yield SystemCommand("Home", "Choose a scenario, browse past dialogues or train", self.action_home)
        if not self.no_color:
            yield SystemCommand("Theme", "Choose among all themes", self.action_change_theme)
        yield SystemCommand("Quit", "Leave dialman (^c)", self.action_quit)

    def on_play(self, play: Play) -> None:
        from dialman.tui.screens.dialogs import Wait

        self.push_screen(
            Wait(play.opening), lambda session: session and self.push_screen(screen_for(session))
        )

    def action_home(self) -> None:
        from dialman.tui.home.screen import HomeScreen

        for screen in self.screen_stack:
            if isinstance(screen, HomeScreen):
                screen.pop_until_active()
                return
        self.push_screen(HomeScreen())


def screen_for(session: "Session") -> BaseScreen:
    from dialman.tui.screens.chat import ChatScreen
    from dialman.tui.screens.watch import WatchScreen

    return WatchScreen(session) if session.watching else ChatScreen(session)


def run_home() -> None:
    from dialman.tui.home.screen import HomeScreen

    _run(HomeScreen)


def run_chat(session: "Session") -> None:
    _run(partial(screen_for, session))


def run_replay(path: StrPath | None, policy: "Policy | None" = None) -> None:
    from dialman.runtime.replay import open_log
    from dialman.tui.screens.replay import ReplayScreen
    from dialman.tui.tape import Tape

    # Read before the screen opens, so that a bad file gets its one line.
    _run(partial(ReplayScreen, Tape.latest(open_log(path), policy)))


def _run(first: Callable[[], BaseScreen]) -> None:
    app = DialmanApp(first)
    app.run()
    if app.return_code:
        raise SystemExit(app.return_code)
