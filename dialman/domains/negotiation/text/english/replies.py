"""Lines of a few words that make sense only as the answer to a question."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from dialman.acts import Act, Argument
from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.terms import issues_of
from dialman.language.numbers import in_digits, number
from dialman.language.reading import Doubt, DoubtError
from dialman.language.tagger import Kind, Stretch, Word
from dialman.language.thesaurus import ORDINALS
from dialman.language.tokens import tokenize

_POINTING = re.compile(
    r"(?:(?:ok|oh|sorry|i mean|i meant|the|,) )*(\w+)(?: (?:1|one|option|please|then|[.!,]))*"
)
_SIZES = dict.fromkeys(("low", "small", "cheap", "short"), 0) | dict.fromkeys(
    ("high", "bigg", "larg", "long"), -1
)


def named_in_answer(stretches: Sequence[Stretch], table: Table) -> list[Act]:
    """An issue and little else, after "What matters most?"."""
    words = stretches[0].words
    marked = [word for word in words if word.kind is not Kind.PLAIN]
    is_short = (
        len(stretches) == 1 and len(words) <= 4 and not {"?", "no", "not"} & {word.text for word in words}
    )
    if not (is_short and "ask_preference" in table.heard and [word.kind for word in marked] == [Kind.TOPIC]):
        return []
    if stretches[0].label not in ("offer", "askoffer", "question", "chat") or marked[0].chance("with") > 0.9:
        return []
    return [Act("state_preference", (Argument("", issues_of(marked[0])[0]),))]


def issue_alone(words: Sequence[Word], doubt: Doubt) -> str | None:
    """The answer to "Is that about the hours or the pension?"."""
    if issue := _by_place(_pointer(words), doubt.topics):
        return issue
    marked = [word for word in words if word.kind is not Kind.PLAIN]
    if len(words) > 5 or len(marked) != 1 or marked[0].kind is not Kind.TOPIC:
        return None
    return next((issue for issue in issues_of(marked[0]) if issue in doubt.topics), None)


def option_pointed_to(words: Sequence[Word], doubt: Doubt, table: Table) -> str | None:
    """ "The last" or "the lower one" of those that a question listed. Raises `DoubtError` if it fits several."""
    scale, pointer = table.scales[doubt.topics[0]], _pointer(words)
    if table.divided and len(words) == 1 and words[0].text in scale.topic.options:
        return words[0].text  # a bare "one" would pass for a pronoun
    if table.divided or (scale.topic.range and not doubt.choices):
        return None
    options = list(doubt.choices or scale.topic.options)
    size = re.fullmatch(r"(\w+)(er|est)", pointer)
    if not size or size[1] not in _SIZES:
        return _by_place(pointer, options)
    values = {option: value for option in options if (value := scale.value(option)) is not None}
    rising = sorted(values, key=values.__getitem__) or [
        option for option in scale.rising if option in options
    ]
    if size[2] == "er" and len(rising) > 2:
        rising = _either_side(doubt.line, {option: values[option] for option in rising if option in values})
    if not rising:
        raise DoubtError(doubt)
    return rising[_SIZES[size[1]]]


def _pointer(words: Sequence[Word]) -> str:
    pointing = _POINTING.fullmatch(" ".join(word.text for word in words))
    return pointing[1] if pointing else ""


def _by_place(pointer: str, listed: Sequence[str]) -> str | None:
    place = 1 if pointer == "middle" and len(listed) == 3 else ORDINALS.get(pointer, len(listed))
    return listed[place] if place < len(listed) else None


def _either_side(line: str, rising: dict[str, Decimal]) -> list[str]:
    """The two options between which a number of the line falls."""
    said = [value for token in in_digits(tokenize(line), prices=True) if (value := number(token))]
    pairs = [
        [low, high]
        for low, high in pairwise(rising)
        if any(rising[low] < value < rising[high] for value in said)
    ]
    return pairs[0] if len(pairs) == 1 else []
