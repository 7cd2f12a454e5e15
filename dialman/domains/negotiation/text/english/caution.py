"""Signs that a commitment needs a question, however sure the tagger is."""

import re
from collections.abc import Sequence
from itertools import pairwise

from dialman.domains.negotiation.text.english.leftovers import has_leftovers
from dialman.domains.negotiation.text.english.proposal import OFFERING
from dialman.domains.negotiation.text.english.table import Package, Table
from dialman.language.tagger import Stretch, Word

_ASSENT = re.compile(
    r"\b(?:accept\w*|agree\w*|deal|done|sold|settled|sign\w*|shake|y[eau]\w{0,2}|ok\w*|k+|sure|al+right|right|fi+ne"
    r"|good|great|perfect\w*|excellent|lovely|brilliant|wonderful|awesome|cool|fair|reasonable|happy|glad|works?"
    r"|suits?|take|do|go|live|can|yours|win|in|on|well|absolutely|definitely|course|it is|why not|got"
    r"|welcome|hired|congrat\w+)\b"
)
RECAP = re.compile(r"(?:ok |wait )?(?:, )?so .*\?$")
_ABOUT_THEIR_OFFER = re.compile(rf"(?={RECAP.pattern}).*?so (?:id|i would|that|you are|you want|you would)\b")


def has_assent(text: str) -> bool:
    """The tagger takes many a short line that it does not know for a yes, such as "flip it"."""
    return bool(_ASSENT.search(text))


def is_suspect(
    stretches: Sequence[Stretch], packages: Sequence[Package], offer: Sequence[Word], table: Table
) -> bool:
    """Whether the terms may be only quoted, or only some of those that were meant."""
    text = " ".join(stretch.text for stretch in stretches)
    is_quoted = _ABOUT_THEIR_OFFER.match(text) or _is_in_a_question(stretches)
    return bool(is_quoted) or has_leftovers(stretches, packages, offer, table)


def _is_in_a_question(stretches: Sequence[Stretch]) -> bool:
    """As the terms are in "why is mine 550 and yours 450"."""
    return any(
        first.label == "askwhy" and first.words[-1].text not in ".,;!?" and second.label in OFFERING
        for first, second in pairwise(stretches)
    )
