"""The dialogue so far: each act with its sentence."""

from collections.abc import Callable, Sequence

from textual.content import Content

from dialman.corpus.format import Turn
from dialman.tui.lines import BLANK, MUTED, SIDES, WARNING, Drawing, Lines, plain, wrapped
from dialman.tui.widgets.page import Page


class Transcript(Page, can_focus=False):
    """Follows new text only while the reader is at the bottom."""

    def __init__(self, roles: Sequence[str]) -> None:
        super().__init__(title="Dialogue")
        self.roles = list(roles)
        self.you: Sequence[str] = ()  # the roles that people play
        self._turns: list[Turn] = []
        self._ends: list[int] = []  # where each turn's lines end, after the opening's
        self._opening: Drawing = lambda width: []
        self._ending: Drawing = lambda width: []
        self._seen: Callable[[Turn], Turn] | None = None
        self._words: Callable[[Sequence[str]], str] | None = None
        self._following = True

    def use_words(self, words: Callable[[Sequence[str]], str] | None) -> None:
        """With `words`, no acts are shown, and a line of English is followed by what was understood."""
        if words != self._words:
            self._words = words
            self.redraw()

    def begin(self, opening: Drawing) -> None:
        self._opening, self._turns, self._following = opening, [], True
        self.redraw()

    def show_turns(
        self,
        turns: Sequence[Turn],
        closing: Drawing | None = None,
        seen: Callable[[Turn], Turn] | None = None,
    ) -> None:
        """Only the turns after the last one that is already shown are laid out, each as it is `seen`."""
        self._seen = seen
        kept = min(len(turns), len(self._turns))
        while kept and turns[kept - 1] is not self._turns[kept - 1]:
            kept -= 1
        self._turns[kept:] = turns[kept:]
        self._ending = closing or (lambda width: [])
        if self._ends:
            self._lay_out(kept)

    def follow(self) -> None:
        self._following = True
        self.scroll_end(animate=False, immediate=True, force=True)

    def redraw(self) -> None:
        if self.text_width:
            self.lines = self._opening(self.text_width)
            self._ends = [len(self.lines)]
            self._lay_out(0)

    def _lay_out(self, kept: int) -> None:
        following = self._following
        del self.lines[self._ends[kept] :], self._ends[kept + 1 :]
        for turn in self._turns[kept:]:
            self.lines += [BLANK] * bool(self.lines) + self._turn_lines(
                self._seen(turn) if self._seen else turn
            )
            self._ends.append(len(self.lines))
        if closing := self._ending(self.text_width):
            self.lines += [BLANK] * bool(self.lines) + closing
        self.set_length(len(self.lines))
        self.refresh()
        if following:
            self.follow()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._following = new_value >= self.max_scroll_y
        self.border_subtitle = None if self._following else "↓ more below"

    def _turn_lines(self, turn: Turn) -> Lines:
        colour = SIDES[self.roles.index(turn.role) % 2] if turn.role in self.roles else ""
        name = plain(turn.role + " (you)" * (turn.role in self.you), f"bold {colour}")
        if any(decision.fallback for decision in turn.decisions):
            name += Content.styled("  fallback", WARNING)
        if self._words:
            said = [(turn.said, self._words(turn.acts) if turn.english and turn.acts else "")]
        elif isinstance(turn.text, list) and len(turn.text) == len(turn.acts):
            said = list(zip(turn.text, turn.acts, strict=True))
        else:
            said = [(turn.said, "; ".join(turn.acts))]
        edge, width = Content.styled("▎", colour), self.text_width - 1
        return [edge + line for line in (name, *(line for pair in said for line in _said(*pair, width)))]


def _said(sentence: str, acts: str, width: int) -> Lines:
    """The acts follow their sentence on its last line, where they fit."""
    lines = [Content(line) for line in wrapped(sentence, width)] if sentence else []
    tags = [Content.styled(line, MUTED) for line in wrapped(f"‹{acts}›", width)] if acts else []
    if lines and len(tags) == 1 and lines[-1].cell_length + 1 + tags[0].cell_length <= width:
        return [*lines[:-1], Content.assemble(lines[-1], " ", tags[0])]
    return lines + tags
