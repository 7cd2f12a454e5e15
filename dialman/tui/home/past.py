"""Past dialogues: a list of any length, of which only the rows in view are read."""

import asyncio
import time
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from dialman.runtime.history import Entry, list_logs, search
from dialman.runtime.replay import open_log
from dialman.runtime.resuming import Sequel, resume
from dialman.text import counted
from dialman.tui.lines import GOOD, MUTED, WARNING, cell, plain
from dialman.tui.screens.base import Play
from dialman.tui.screens.dialogs import Wait
from dialman.tui.widgets.prompt import LineInput
from dialman.tui.widgets.rows import Rows

SEARCHED_AT_ONCE = 200  # logs, between which the screen gets its turn
OUTCOMES = {"unfinished": ("…", WARNING), "no deal": ("✗", MUTED), "unreadable": ("?", MUTED)}


class PastTab(Widget):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "move(-10)", show=False),
        Binding("pagedown", "move(10)", show=False),
        Binding("enter", "replay", "Replay", priority=True),
        Binding("ctrl+r", "resume", "Resume"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._entries: list[Entry] = []
        self.found: list[Entry] = []
        self._query = LineInput(placeholder="Search by scenario, partner, outcome or anything that was said")
        self.rows, self._detail = Rows(), Static(id="detail")
        self.rows.can_focus = False

    def compose(self) -> ComposeResult:
        yield self._query
        yield self.rows
        yield self._detail

    def reload(self) -> None:
        self._entries = list_logs()
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self.run_worker(self._search, exclusive=True)  # type: ignore[arg-type]

    async def _search(self) -> None:
        query, found = self._query.value, []
        for start in range(0, len(self._entries), SEARCHED_AT_ONCE):
            found += search(self._entries[start : start + SEARCHED_AT_ONCE], query)
            await asyncio.sleep(0)
        self.found = found
        empty = (
            "No dialogue has those words."
            if self._entries
            else "Nothing yet. Your dialogues will be kept here."
        )
        self.rows.fill(len(found), self._row, empty=empty)
        total = counted(len(self._entries), "log")
        self.rows.border_title = f"{len(found):,} of {total}" if query.strip() else total
        self.on_rows_moved()

    def _row(self, position: int, width: int) -> Content:
        entry = self.found[position]
        summary = entry.summary
        sign, style = OUTCOMES.get(summary.outcome, ("✓", GOOD))
        start = Content.assemble(
            (time.strftime("%Y-%m-%d %H:%M  ", time.localtime(entry.modified)), MUTED),
            cell(summary.scenario or entry.path.name, 13),
            cell(summary.players, 48, MUTED) if width > 120 else "",
            (f"{summary.turns:>4} turn{'s' if summary.turns != 1 else ' '}  ", MUTED),
        )
        return start + cell(f"{sign} {summary.outcome}", width - start.cell_length, style)

    def on_rows_moved(self) -> None:
        lines = []
        if self.found:
            entry = self.found[self.rows.cursor]
            count = entry.summary.dialogues
            lines = [
                f"{entry.summary.players}{f' · the last of {count} dialogues' * (count > 1)}",
                entry.path.name,
            ]
        self._detail.update(Content("\n").join(plain(line, MUTED) for line in lines), layout=False)

    def on_rows_chosen(self) -> None:
        self.action_replay()

    def action_move(self, step: int) -> None:
        self.rows.action_move(step)

    def action_replay(self) -> None:
        from dialman.tui.screens.replay import ReplayScreen
        from dialman.tui.tape import Tape

        if path := self._path():
            opening = Wait(lambda report: Tape.latest(open_log(path)))
            self.app.push_screen(opening, lambda tape: tape and self.app.push_screen(ReplayScreen(tape)))

    def action_resume(self) -> None:
        if self.found and not self.found[self.rows.cursor].summary.unfinished:
            self.notify("That dialogue is finished. To play part of it again, replay it and press t.")
        elif path := self._path():
            self.post_message(Play(lambda report: resume(open_log(path), Sequel(progress=report))))

    def _path(self) -> Path | None:
        return self.found[self.rows.cursor].path if self.found else None
