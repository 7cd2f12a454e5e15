"""Whether the terms that were read account for the whole line.

The tagger is as sure of its wrong offers as of its right ones. What gives them away is a word left over, which
points to an issue that the offer leaves out.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from dialman.domains.negotiation.text.english.proposal import OFFERING
from dialman.domains.negotiation.text.english.table import Package
from dialman.domains.negotiation.text.english.terms import CHATTY, issues_of
from dialman.language.tagger import Kind, Stretch, Word

_POINTING = ("this", "that")
_DESCRIBING = ("is", "pays", "has", "comes")  # as in "the job is 10 hours a day"
_LATER = frozenset(["later", "after", "afterwards", "discuss", "talk"])
_BREAKS = frozenset([",", ".", ";", "!", "?", "and", "but", "if"])
_MAYBE_OFFERED, _NAMED, _IDLE = 0.25, 0.1, 0.85


def has_leftovers(stretches: Sequence[Stretch], packages: Sequence[Package], offer: Sequence[Word]) -> bool:
    offered = {name for package in packages for name in package}
    leftovers = [*_values(stretches)]
    if len(offer) < CHATTY:
        leftovers += _names(offer)
    return _is_put_off(offer) or any(issues and not offered & {*issues} for issues in leftovers)


def _values(stretches: Sequence[Stretch]) -> Iterator[list[str]]:
    """The issues of each condition, and of each option that may be offered."""
    for stretch in stretches:
        is_condition = stretch.label not in OFFERING and stretch.words[0].text == "if"
        for word in stretch.words:
            is_value = word.kind is Kind.OPTION and word.chance("no", "stray") < _IDLE
            if is_condition or (is_value and word.labels["offer"] > _MAYBE_OFFERED):
                yield issues_of(word)


def _names(offer: Sequence[Word]) -> Iterator[list[str]]:
    """The issues that the offer names as its terms."""
    texts = ["", *(word.text for word in offer), ""]
    for previous, word, following in zip(texts, offer, texts[2:], strict=False):
        is_term = word.kind is Kind.TOPIC and word.chance("stray", "no") < _NAMED
        if is_term and previous not in _POINTING and following not in _DESCRIBING:
            yield issues_of(word)


def _is_put_off(offer: Sequence[Word]) -> bool:
    """Whether an issue that was read as a term is only left for later: "the wood we figure out after"."""
    for _, run in groupby(offer, key=lambda word: word.text in _BREAKS):
        clause = list(run)
        is_traded = any(word.kind is Kind.TOPIC and word.chance("me", "you") > 0.5 for word in clause)
        if is_traded and _LATER & {word.text for word in clause}:
            return True
    return False
