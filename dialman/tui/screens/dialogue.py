"""The layout that chatting, watching and replaying share: briefing, transcript and state."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from dialman.tui.lines import Lines, spaced
from dialman.tui.screens.base import BaseScreen
from dialman.tui.widgets.page import Page
from dialman.tui.widgets.transcript import Transcript

FEW_MOVES = 3  # whose Q-values leave room for the state on a short screen


class DialogueScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f2", "mind", "Mind", tooltip="Show the partner's mind, state and every Q-value"),
        Binding("f3", "briefing", "Briefing", show=False, tooltip="Read the briefing and the points"),
        Binding("pageup", "read(-1)", "Scroll up", show=False, priority=True, tooltip="Read earlier turns"),
        Binding("pagedown", "read(1)", "Scroll down", show=False, priority=True, tooltip="Read later turns"),
    ]

    def __init__(self, roles: Sequence[str]) -> None:
        super().__init__()
        self.transcript = Transcript(roles)
        self.briefing_page = Page(self.briefing, title="Briefing", id="briefing")
        self.sidebar = Page(self._sidebar, id="sidebar")
        self.briefing_page.can_focus = self.sidebar.can_focus = False

    def body(self) -> ComposeResult:
        yield Horizontal(self.briefing_page, self.transcript, self.sidebar)
        yield from self.controls()

    def controls(self) -> ComposeResult:
        raise NotImplementedError

    def briefing(self, width: int) -> Lines:
        raise NotImplementedError

    def sections(self, width: int, most_moves: int | None) -> list[Lines]:
        """What stands beside the transcript."""
        raise NotImplementedError

    def mind_sections(self, width: int) -> list[Lines]:
        raise NotImplementedError

    def _sidebar(self, width: int) -> Lines:
        if self.tall:
            return spaced(*self.sections(width, None))
        sections = self.sections(width, FEW_MOVES)
        airy = spaced(*sections)
        return airy if len(airy) <= self.sidebar.size.height else [line for each in sections for line in each]

    def action_read(self, pages: int) -> None:
        self.transcript.scroll_relative(y=pages * (self.transcript.size.height - 2), animate=False)

    def action_mind(self) -> None:
        from dialman.tui.screens.dialogs import Sheet

        self.app.push_screen(Sheet("Mind", lambda width: spaced(*self.mind_sections(width))))

    def action_briefing(self) -> None:
        from dialman.tui.screens.dialogs import Sheet

        self.app.push_screen(Sheet("Briefing", self.briefing))
