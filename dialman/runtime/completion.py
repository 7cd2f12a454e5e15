"""Completion of the acts that are legal now, for plain mode and the TUI alike."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from dialman.acts import LONGEST_LINE, MOST_ACTS_IN_A_TURN, Act, parse_turn
from dialman.errors import InputError
from dialman.runtime.draft import TurnDraft
from dialman.runtime.session import Session
from dialman.text import folded, harmless

if TYPE_CHECKING:
    from prompt_toolkit.completion import Completer


class Suggestions(NamedTuple):
    words: list[str]
    replaces: int  # how many characters before the cursor a word takes the place of


def suggest(session: Session, typed: str, commands: Sequence[str] = ()) -> Suggestions:
    """What could finish the last word of `typed`, the text before the cursor. `commands` start with `/`."""
    earlier, _, part = typed.rpartition(";")
    started, _, word = part.replace(",", " ").lstrip().rpartition(" ")
    if typed.lstrip().startswith("/") or session.done or session.watching or session.waiting:
        choices = [] if started or earlier else list(commands)
    elif session.pending_deal:
        choices = [] if started or earlier else ["yes", "no"]
    else:
        choices = _legal(session, earlier, started) if len(typed) <= LONGEST_LINE else []
    start = folded(word)
    fitting = (choice for choice in choices if choice.startswith(start) or f"={start}" in choice)
    return Suggestions([harmless(choice) for choice in fitting], len(word))


def _legal(session: Session, earlier: str, started: str) -> list[str]:
    """The acts before the last `;` are played first, since they change what is legal."""
    draft, acts = TurnDraft(session.dialogue, worded=False), parse_turn(earlier)
    with suppress(InputError):
        for act in acts[:MOST_ACTS_IN_A_TURN]:
            if draft.is_open:
                draft.make(draft.dialogue.resolve(act))
        if draft.is_open and len(acts) < MOST_ACTS_IN_A_TURN:
            return draft.dialogue.completions(Act.parse(started) if started.strip() else None)
    return []


def completer(session: Callable[[], Session], commands: Sequence[str] = ()) -> "Completer":
    """`suggest` for prompt_toolkit, which is imported only here because it is slow to load."""
    from prompt_toolkit.completion import CompleteEvent, Completer, Completion
    from prompt_toolkit.document import Document

    class ActCompleter(Completer):
        def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
            words, replaces = suggest(session(), document.text_before_cursor, commands)
            return (Completion(word, -replaces) for word in words)

    return ActCompleter()
