"""Speech acts for people who write English, and who should not have to read `issue=option`."""

import re
from collections.abc import Sequence
from contextlib import suppress

from dialman.acts import Act, parse_turn
from dialman.core.dialogue import Dialogue
from dialman.core.domain import Scenario
from dialman.corpus.format import Turn
from dialman.errors import InputError
from dialman.language.reading import Context
from dialman.runtime.reading import acts_in


def paraphrased(scenario: Scenario, acts: Sequence[str]) -> str:
    return "; ".join(scenario.paraphrase(Act.parse(act)) for act in acts)


def uses_notation(line: str, turn: Turn) -> bool:
    """Whether a line that was read as `turn` is in act syntax. "accept" and "offer 900" are English too."""
    if turn.english or "=" in line or "_" in line:
        return not turn.english
    return any(act in line and re.fullmatch(r"\w+ [^\W\d]\S*", act) for act in turn.acts)


def without_notation(dialogue: Dialogue, line: str) -> str:
    """Typed acts respelt as in "offer rent low, term long", where that reads back as the same acts."""
    acts = parse_turn(line)
    terms = (", ".join(f"{name} {value}".strip() for name, value in act.arguments) for act in acts)
    respelt = "; ".join(f"{act.kind} {named}".strip() for act, named in zip(acts, terms, strict=True))
    respelt = respelt.replace(", or, ", " or ").replace("_", " ")
    with suppress(InputError):
        if acts_in(dialogue, respelt, Context()) == acts_in(dialogue, line, Context()):
            return respelt
    return line
