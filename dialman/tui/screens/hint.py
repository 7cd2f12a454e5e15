"""The best moves now: a quick look at once, and a thorough one when it is ready."""

import asyncio
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList, Static

from dialman.errors import InputError
from dialman.review import background, coach
from dialman.review.case import Case
from dialman.review.report import hint_heading, worth_words
from dialman.review.results import Hint, Option
from dialman.tui.lines import BAD, GOOD, MUTED, STRONG, plain
from dialman.tui.screens.dialogs import Dialog


class HintDialog(Dialog[Option]):
    """Its result is the chosen move. Someone who writes English sees the figures only on asking."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+t", "close"), Binding("f", "figures")]

    def __init__(self, case: Case) -> None:
        super().__init__()
        self._case, self._asked_for_figures = case, False
        self.hint: Hint | None = None
        self._against, self._options, self._basis = Static("Thinking…"), OptionList(compact=True), Static()

    def compose(self) -> ComposeResult:
        with self.box("Hint", f"↑↓ choose · enter use{' · f figures' * self._case.plain} · esc close"):
            yield self._against
            yield self._options
            yield self._basis

    def on_mount(self) -> None:
        self.run_worker(self._think())

    async def _think(self) -> None:
        try:
            hint = await asyncio.to_thread(coach.quick_hint, self._case)
            self._show(hint)
            if hint.provisional:
                self._show(await asyncio.wrap_future(background.hint(self._case)))
        except InputError as error:
            self._basis.update(plain(f"✗ {error}", BAD))

    def _show(self, hint: Hint) -> None:
        lines, place = [option.line for option in hint.options], self._options.highlighted
        # A move that the reader went to stays under the cursor when the order changes.
        chosen = self.hint.options[place].line if self.hint and place else None
        self.hint = hint
        figures = self._asked_for_figures or not hint.in_english
        self._against.update(plain(hint_heading(hint, figures=figures)))
        self._options.set_options(
            _entry(rank, option, figures) for rank, option in enumerate(hint.options, 1)
        )
        self._options.highlighted = lines.index(chosen) if chosen in lines else 0
        self._basis.update(plain(hint.basis * figures + " Looking further…" * hint.provisional, MUTED))

    def action_figures(self) -> None:
        self._asked_for_figures = not self._asked_for_figures
        if self.hint:
            self._show(self.hint)

    def on_option_list_option_selected(self, selected: OptionList.OptionSelected) -> None:
        assert self.hint
        self.close(self.hint.options[selected.option_index])


def _entry(rank: int, option: Option, figures: bool) -> Content:
    worth = plain(f"{worth_words(option).capitalize()}.", MUTED if option.value is None else GOOD) + " "
    move = plain(f"{rank}. {option.shown}", STRONG)
    return Content.assemble(move, "\n", worth if figures else "", plain(option.reason))
