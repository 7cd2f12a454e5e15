"""Signs that a commitment needs a question, however sure the tagger is."""

import re
from collections.abc import Sequence
from itertools import pairwise

from dialman.domains.negotiation.text.english.leftovers import has_leftovers
from dialman.domains.negotiation.text.english.proposal import OFFERING
from dialman.domains.negotiation.text.english.table import Package
from dialman.language.tagger import Stretch, Word

_ASSENT = re.compile(
    r"\b(?:accept\w*|agree\w*|deal|done|sold|settled|sign\w*|shake|y[eau]\w{0,2}|ok\w*|k+|sure|al+right|right|fi+ne"
    r"|good|great|perfect\w*|excellent|lovely|brilliant|wonderful|awesome|cool|fair|reasonable|happy|glad|works?"
    r"|suits?|take|do|go|live|can|yours|win|in|on|well|absolutely|definitely|course|it is|why not|got"
    r"|welcome|hired|congrat\w+)\b"
)
_SCORN = re.compile(r"\b(?:as if|you wish|dream on|nice try|yes right|joking|kidding|no|pass)[ .!?]*$")
_EMBEDDING = re.compile(r"\bno way that\b|\bwhether\b|\bhalfway there\b|^why (?!not|do not)[^.,?]*[.?]?$")
RECAP = re.compile(r"(?:ok |wait )?(?:, )?so .*\?$")
_ABOUT_THEIR_OFFER = re.compile(rf"(?={RECAP.pattern}).*?so (?:id|i would|that|you are|you want|you would)\b")


def has_assent(text: str) -> bool:
    """The tagger takes many a short line that it does not know for a yes, such as "flip it"."""
    return bool(_ASSENT.search(text))


def is_suspect(stretches: Sequence[Stretch], packages: Sequence[Package], offer: Sequence[Word]) -> bool:
    """Whether the terms may be only quoted, or only some of those that were meant."""
    text = " ".join(stretch.text for stretch in stretches)
    is_quoted = _is_scorned(stretches[-1]) or _is_embedded(stretches) or _ABOUT_THEIR_OFFER.match(text)
    return bool(is_quoted) or has_leftovers(stretches, packages, offer)


def _is_scorned(last: Stretch) -> bool:
    scorn = _SCORN.search(last.text)
    return bool(scorn and last.label in OFFERING and last.text[: scorn.start()].endswith((", ", "? ")))


def _is_embedded(stretches: Sequence[Stretch]) -> bool:
    """As the terms are in "there is no way that you get the car" and "why is mine 550 and yours 450"."""
    return bool(_EMBEDDING.search(" ".join(stretch.text for stretch in stretches))) or any(
        first.label == "askwhy" and first.words[-1].text not in ".,;!?" and second.label in OFFERING
        for first, second in pairwise(stretches)
    )
