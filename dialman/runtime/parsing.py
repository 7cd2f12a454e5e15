"""Reading single lines as speech acts, outside any dialogue."""

from collections.abc import Sequence

from dialman.acts import parse_turn
from dialman.core.dialogue import Dialogue
from dialman.language.reading import Context
from dialman.runtime.reading import acts_in


def parsed(dialogue: Dialogue, text: str, after: str | Sequence[str]) -> list[str]:
    """`after` is the partner's last turn, as typed acts."""
    heard = parse_turn(after if isinstance(after, str) else ";".join(after))
    return [str(act) for act in acts_in(dialogue, text, Context.following(heard))]
