"""Where a person types: completion, history, and what the line is understood as."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.reactive import Reactive
from textual.widgets import Input, Static

from dialman.acts import LONGEST_LINE
from dialman.runtime.completion import Suggestions, suggest
from dialman.runtime.session import Session
from dialman.text import listed, one_line
from dialman.tui.lines import ACCENT, BAD, GOOD, MUTED, WARNING, Lines, paragraph, plain

MOST_ADVICE_LINES = 5
HELP = [
    ("enter", "Say the line, which ends your turn"),
    ("tab", "Complete with what is legal now; again for the next choice"),
    ("↑ ↓", "Earlier lines"),
]
_EDITS = {binding.key: binding.action for binding in Binding.make_bindings(Input.BINDINGS)}


class LineInput(Input):
    """One line, into which all the lines of a paste go."""

    # Its place never changes, and otherwise every key would lay the whole screen out and paint it again.
    virtual_size = Reactive(Size(0, 0), layout=False)

    def __init__(self, value: str = "", placeholder: str = "", id: str | None = None) -> None:
        super().__init__(one_line(value), placeholder, select_on_focus=False, id=id)
        self.cursor_blink = False

    def joined(self, lines: list[str]) -> str:
        return " ".join(lines)

    def _on_paste(self, event: events.Paste) -> None:
        event.prevent_default().stop()
        # One character past the limit is kept, so that an over-long line is refused and not cut short.
        lines = [one_line(line) for line in event.text[: 4 * LONGEST_LINE].splitlines() if line.strip()]
        self.replace(self.joined(lines)[: LONGEST_LINE + 1], *self.selection)


class TurnInput(LineInput):
    @dataclass
    class Said(Message):
        line: str

    def __init__(self, session: Session, commands: Sequence[str]) -> None:
        super().__init__()
        self.max_length = LONGEST_LINE + 1  # one more, so that an over-long line is refused and not cut short
        self._session, self._commands = session, commands
        self._history: list[str] = []
        self._recalled, self._draft = 0, ""
        self._cycle: tuple[str, Suggestions, int] | None = None  # the line that Tab left, and its choice

    def joined(self, lines: list[str]) -> str:
        acts = all(self._session.scenario.is_act(line.split()[0]) for line in lines)
        return "; ".join(line.rstrip(";") for line in lines) if acts else " ".join(lines)

    def put(self, line: str) -> None:
        self.value = one_line(line) + " " * line.endswith(" ")
        self.cursor_position = len(self.value)

    def forget(self) -> None:
        """Before another person types here."""
        self.value, self._history, self._recalled, self._draft = "", [], 0, ""

    def choices(self) -> tuple[Suggestions, int]:
        """The completions, and the place of the one that Tab has put in the line, or -1."""
        if self._cycle and self._cycle[0] == self.value:
            return self._cycle[1:]
        return suggest(self._session, self.value[: self.cursor_position], self._commands), -1

    def complete(self, place: int, *, final: bool) -> None:
        (words, replaces), _ = self.choices()
        word = words[place] + " " * (final and not words[place].endswith("="))
        self.replace(word, max(self.cursor_position - replaces, 0), self.cursor_position)
        self._cycle = None if final else (self.value, Suggestions(words, len(word)), place)

    async def on_key(self, event: events.Key) -> None:
        # Not bindings, which would run after any characters that arrive in the same burst, as over a network.
        if event.key == "enter":
            self._send()
        elif event.key in ("tab", "shift+tab"):
            (words, _), place = self.choices()
            if words:
                place = place + 1 if event.key == "tab" else max(place, 0) - 1
                self.complete(place % len(words), final=len(words) == 1)
        elif event.key in ("up", "down"):
            self._recall(1 if event.key == "up" else -1)
        elif event.key in _EDITS:
            await self.run_action(_EDITS[event.key])
        else:
            return
        event.prevent_default().stop()

    def _send(self) -> None:
        line, self.value, self._recalled, self._cycle = self.value.strip(), "", 0, None
        if line and [line] != self._history[-1:]:
            self._history.append(line)
        self.post_message(self.Said(line))

    def _recall(self, back: int) -> None:
        if not self._recalled:
            self._draft = self.value
        self._recalled = max(min(self._recalled + back, len(self._history)), 0)
        self.put(self._history[-self._recalled] if self._recalled else self._draft)


class Prompt(VerticalGroup):
    def __init__(self, session: Session, commands: Sequence[str]) -> None:
        super().__init__()
        self._session = session
        self.input = TurnInput(session, commands)
        self._advice = Static(id="advice")
        self._shown: Lines = []
        self._refusal: tuple[str, str] | None = None  # a line, and why it was refused
        self._preview = lru_cache(1)(session.preview)  # a burst of keys asks about one line many times
        self._spans: list[tuple[range, int]] = []  # each completion's columns and place

    def compose(self) -> ComposeResult:
        yield self.input
        yield self._advice

    def refuse(self, line: str, why: str) -> None:
        """Give the line back to be mended, unless the next is being typed already."""
        if not self.input.value:
            self.input.put(line)
        self._refusal = (self.input.value, why)
        self._preview.cache_clear()
        self.advise()

    def reset(self) -> None:
        """After the dialogue has changed."""
        self._refusal = None
        self._preview.cache_clear()
        self.input.placeholder = one_line(self.placeholder())
        self.advise()

    def placeholder(self) -> str:
        session = self._session
        if session.done:
            return "Enter for the review"
        return (
            "yes or no" if session.pending_deal else f"Speak as {session.role}, in your own words or in acts"
        )

    def idle_advice(self, width: int) -> Lines:
        """What stands under the prompt while there is no line to read."""
        session = self._session
        if session.done:
            return [
                plain("It is over. Enter reviews it, ^n starts another, and ^z takes a line back.", MUTED)
            ]
        if not session.shows_acts:
            return paragraph(
                "Say what you would say. Ctrl-T gives a hint, and F5 shows speech acts.", width, MUTED
            )
        return [
            plain(f"Try {_fitting(session.dialogue.examples(), width - 26)}. Ctrl-T gives a hint.", MUTED)
        ]

    def on_input_changed(self) -> None:
        self.typed()

    def typed(self) -> None:
        self.advise()

    def on_resize(self) -> None:
        self.advise()

    def advise(self) -> None:
        width = max(self.size.width - 4, 20)
        self._spans = []
        if self._refusal and self._refusal[0] == self.input.value:
            line, why = self._refusal
            mark, style = ("?", WARNING) if "?" in why and not line else ("✗", BAD)
            lines = paragraph(f"{mark} {why}", width, style)[:MOST_ADVICE_LINES]
        else:
            self._refusal = None
            choices = self._choices(width)
            lines = self._reading(width, unfinished=bool(choices))
            if choices and len(lines) > 1 and self.input.value.strip():
                # While the line is whole enough to be read, its reading matters more.
                lines, self._spans = lines[:MOST_ADVICE_LINES], []
            else:
                lines = [*(lines[:1] or [Content()]), choices] if choices else lines[:MOST_ADVICE_LINES]
        self.show_advice(lines)

    def show_advice(self, lines: Lines) -> None:
        if not Content("\n").join(lines).is_same(Content("\n").join(self._shown)):
            moved = max(len(lines), 2) != max(len(self._shown), 2)
            self._shown = lines
            self._advice.update(Content("\n").join(lines), layout=moved)

    def _reading(self, width: int, *, unfinished: bool) -> Lines:
        session, line = self._session, self.input.value.strip()
        if line.startswith("/"):
            return []
        if not line and session.pending_deal:
            return [plain("Nothing is agreed until you answer yes.", WARNING)]
        if not line or session.done:
            return self.idle_advice(width)
        if unfinished and " " not in line and not session.scenario.is_act(line):
            return []  # the start of an act's name, which must not wait for the reader of English
        acts, english, problem, unread = self._preview(line)
        if unread:
            return paragraph(f"This would go as words alone, and move nothing. {unread}", width, WARNING)[:2]
        if problem:
            return [] if unfinished else paragraph(f"? {problem}", width, MUTED)[:2]
        as_acts = session.pending_deal or (self._is_notation() and not english)
        return paragraph(f"Understood as: {'; '.join(acts) if as_acts else session.words(acts)}", width, GOOD)

    def _is_notation(self) -> bool:
        return self.input.value.startswith("/") or "=" in self.input.value or "_" in self.input.value

    def _choices(self, width: int) -> Content:
        (words, _), chosen = self.input.choices()
        if not words or (self._session.done and not self.input.value):
            return Content()
        if not (self._session.shows_acts or self._session.pending_deal or chosen >= 0 or self._is_notation()):
            return Content()
        first = 0
        while sum(len(word) + 2 for word in words[first : chosen + 1]) > width - 8 and first < chosen:
            first += 1
        line = Content.styled("Tab ", f"bold {ACCENT}")
        for place, word in enumerate(words[first:], first):
            start, shown = line.cell_length, plain(word, "bold reverse" if place == chosen else "")
            if place > first and start + shown.cell_length + 3 > width:
                return line + Content.styled(" …", MUTED)
            line += Content.assemble(" ", shown, " ")
            self._spans.append((range(start, line.cell_length), place))
        return line

    def on_click(self, event: events.Click) -> None:
        offset = event.screen_offset - self._advice.content_region.offset
        for columns, place in self._spans if offset.y == 1 else ():
            if offset.x in columns:
                self.input.complete(place, final=True)


def _fitting(examples: list[str], width: int) -> str:
    kept: list[str] = []
    for example in examples:
        if len(listed(f"‹{each}›" for each in [*kept, example])) <= width:
            kept.append(example)
    return listed(f"‹{each}›" for each in kept or examples[:1])
