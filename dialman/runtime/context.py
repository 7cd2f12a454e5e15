"""What those who read or word a turn are told of the turns before it."""

from collections.abc import Sequence

from dialman.acts import Act
from dialman.corpus.format import Start, Turn
from dialman.language.reading import Context, Doubt, Remark


def context_for(role: str, turns: Sequence[Turn], doubt: Doubt | None = None) -> Context:
    remarks = [
        Remark(turn.role == role, [Act.parse(act) for act in turn.acts], turn.said if turn.english else "")
        for turn in turns
    ]
    return Context(remarks, doubt)


def last_words(start: Start, turns: Sequence[Turn]) -> str:
    """The last turn as a language model may hear it. What a person typed as acts is never sent."""
    sent = (turn.said for turn in turns[-1:] if turn.english or start.seats[turn.role].kind != "human")
    return next(sent, "")
