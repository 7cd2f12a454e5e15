"""Where bare `dialman` starts."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import TabbedContent, TabPane

from dialman.tui.home.past import PastTab
from dialman.tui.home.play import PlayTab
from dialman.tui.home.train import TrainTab
from dialman.tui.screens.base import BaseScreen

FIRST_FOCUS = {"play": "#start", "past": "PastTab Input", "learn": "#train"}


class HomeScreen(BaseScreen):
    AUTO_FOCUS = FIRST_FOCUS["play"]
    HELP = (
        "Press Enter to start a dialogue with the choices shown. Past dialogues can be searched, replayed and "
        "resumed. Under Train, a policy learns against simulated users, and then you can play it."
    )
    OTHER_KEYS: ClassVar = [
        ("↑ ↓ tab", "Go to another field"),
        ("← →", "Change a field"),
        ("enter", "Open a field's choices, press a button, or replay a past dialogue"),
        ("^r", "Resume a past dialogue"),
    ]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f2", "tab('play')", "Play", tooltip="Choose a scenario, a role and a partner"),
        Binding("f3", "tab('past')", "Past dialogues", tooltip="Browse and search your logs"),
        Binding("f4", "tab('learn')", "Train", tooltip="Train a policy, and watch it learn"),
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", show=False),
    ]

    def body(self) -> ComposeResult:
        with TabbedContent():
            yield TabPane("Play", PlayTab(), id="play")
            yield TabPane("Past dialogues", PastTab(), id="past")
            yield TabPane("Train", TrainTab(), id="learn")

    def on_mount(self) -> None:
        self.title_bar.show("Negotiate, review, train")

    def on_screen_resume(self) -> None:
        self._bring_up_to_date()

    def on_tabbed_content_tab_activated(self, activated: TabbedContent.TabActivated) -> None:
        self._bring_up_to_date()
        self.query_one(FIRST_FOCUS[activated.tabbed_content.active]).focus()

    def _bring_up_to_date(self) -> None:
        active = self.query_one(TabbedContent).active
        if active == "past":
            self.query_one(PastTab).reload()
        elif active == "play":
            self.query_one(PlayTab).draw_again()

    def action_tab(self, name: str) -> None:
        if self.query_one(TabbedContent).active != name:
            self.set_focus(None)  # or the focus would bring its own tab back
            self.query_one(TabbedContent).active = name
