"""What a coach says to one seat of a dialogue. None of it has act syntax or intervals."""

import textwrap

import msgspec

from dialman.corpus.format import Turn
from dialman.text import one_line

LONGEST_QUOTE = 200
BELOW_WALK_AWAY = "Took a deal worse than no deal"  # a title that a deal alone can earn, with no dialogue


class Lesson(msgspec.Struct, frozen=True, kw_only=True):
    """One thing to do differently next time."""

    kind: str  # a name that programs can rely on
    title: str  # the mistake in a few words, the same for every lesson of its kind
    turn: int  # from 0
    quote: str  # what the player said then
    happened: str  # why that was a mistake, and what it cost
    cost: float | None  # in the player's points, where it is known; the costs of two lessons may overlap
    advice: str
    better: str  # a sentence to say in that turn
    line: str  # that sentence as typed acts
    faulted: tuple[int, ...] = ()  # the turns that were wrong by what the player knew at the time


class Feedback(msgspec.Struct, frozen=True):
    went: str  # how it went, in a few sentences
    lessons: list[Lesson]  # the most important first
    praise: list[str] = []  # what was done well, a sentence each


def quote(turn: Turn | str) -> str:
    """A turn's words, cut short where they are long."""
    text = one_line(turn if isinstance(turn, str) else turn.said)
    return text if len(text) <= LONGEST_QUOTE else f"{textwrap.wrap(text, LONGEST_QUOTE - 1)[0]}…"
