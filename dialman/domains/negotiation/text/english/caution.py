"""Signs that a commitment needs a question, however sure the tagger is."""

import re
from collections.abc import Sequence
from itertools import pairwise

from dialman.domains.negotiation.text.english.proposal import OFFERING
from dialman.domains.negotiation.text.english.table import Package
from dialman.domains.negotiation.text.english.terms import CHATTY, issues_of
from dialman.language.tagger import Kind, Stretch, Word

_ASSENT = re.compile(
    r"\b(?:accept\w*|agree\w*|deal|done|sold|settled|sign\w*|shake|y[eau]\w{0,2}|ok\w*|k+|sure|al+right|right|fi+ne"
    r"|good|great|perfect\w*|excellent|lovely|brilliant|wonderful|awesome|cool|fair|reasonable|happy|glad|works?"
    r"|suits?|take|do|go|live|can|yours|win|in|on|well|absolutely|definitely|course|it is|why not|got"
    r"|welcome|hired|congrat\w+)\b"
)
_SCORN = re.compile(
    r"\b(?:as if|come on|you wish|dream on|nice try|yes right|joking|kidding|no|pass)[ .!?]*$"
)
_EMBEDDING = re.compile(r"\bno way that\b|\bhalfway there\b|^why (?!not|do not)[^.,?]*[.?]?$")
_POINTING = ("this", "that")
_DESCRIBING = ("is", "pays", "has", "comes")  # as in "the job is 10 hours a day"
_MAYBE_OFFERED, _NAMED, _IDLE = 0.25, 0.1, 0.85


def has_assent(text: str) -> bool:
    """The tagger takes many a short line that it does not know for a yes, such as "flip it"."""
    return bool(_ASSENT.search(text))


def is_suspect(stretches: Sequence[Stretch], packages: Sequence[Package], offer: Sequence[Word]) -> bool:
    """Whether the terms may be only quoted, or only some of those that were meant."""
    offered = {name for package in packages for name in package}
    is_quoted = _is_scorned(stretches[-1]) or _is_embedded(stretches)
    return is_quoted or _omits(stretches, offered) or _names_more(offer, offered)


def _names_more(offer: Sequence[Word], offered: set[str]) -> bool:
    """Whether the offer names an issue as one of its terms, and no value was found for it."""
    texts = ["", *(word.text for word in offer), ""]
    return len(offer) < CHATTY and any(
        word.kind is Kind.TOPIC and word.chance("stray", "no") < _NAMED and not offered & {*issues_of(word)}
        for previous, word, following in zip(texts, offer, texts[2:], strict=False)
        if previous not in _POINTING and following not in _DESCRIBING
    )


def _is_scorned(last: Stretch) -> bool:
    scorn = _SCORN.search(last.text)
    return bool(scorn and last.label in OFFERING and last.text[: scorn.start()].endswith((", ", "? ")))


def _is_embedded(stretches: Sequence[Stretch]) -> bool:
    """As the terms are in "there is no way that you get the car" and "why is mine 550 and yours 450"."""
    return bool(_EMBEDDING.search(" ".join(stretch.text for stretch in stretches))) or any(
        first.label == "askwhy" and first.words[-1].text not in ".,;!?" and second.label in OFFERING
        for first, second in pairwise(stretches)
    )


def _omits(stretches: Sequence[Stretch], offered: set[str]) -> bool:
    """Whether a condition, or an option that may be offered, is of an issue that the offer leaves out."""
    for stretch in stretches:
        is_condition = stretch.label not in OFFERING and stretch.words[0].text in ("if", "provided")
        for word in stretch.words:
            may_be_offered = (
                word.kind is Kind.OPTION
                and word.chance("no", "stray") < _IDLE
                and word.labels["offer"] > _MAYBE_OFFERED
            )
            if word.meanings and (is_condition or may_be_offered) and not offered & {*issues_of(word)}:
                return True
    return False
