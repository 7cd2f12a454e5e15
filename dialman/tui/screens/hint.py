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
from dialman.review.report import worth_words
from dialman.review.results import Hint, Option
from dialman.tui.lines import BAD, GOOD, MUTED, STRONG, plain
from dialman.tui.screens.dialogs import Dialog


class HintDialog(Dialog[str]):
    """Its result is the chosen move as it would be typed."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+t", "close")]

    def __init__(self, case: Case) -> None:
        super().__init__()
        self._case = case
        self.hint: Hint | None = None
        self._against, self._options, self._basis = Static("Thinking…"), OptionList(compact=True), Static()

    def compose(self) -> ComposeResult:
        with self.box("Hint", "↑↓ choose · enter use · esc close"):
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
        self._against.update(plain(f"Best moves for {hint.role}, against {hint.against}:"))
        self._options.set_options(_entry(rank, option) for rank, option in enumerate(hint.options, 1))
        self._options.highlighted = lines.index(chosen) if chosen in lines else 0
        self._basis.update(plain(hint.basis + " Looking further…" * hint.provisional, MUTED))

    def on_option_list_option_selected(self, selected: OptionList.OptionSelected) -> None:
        assert self.hint
        self.close(self.hint.options[selected.option_index].line)


def _entry(rank: int, option: Option) -> Content:
    worth = plain(f"{worth_words(option).capitalize()}.", MUTED if option.value is None else GOOD)
    return Content.assemble(plain(f"{rank}. {option.shown}", STRONG), "\n", worth, " ", plain(option.reason))
