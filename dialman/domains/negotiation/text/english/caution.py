"""Signs that a commitment needs a question, however sure the tagger is."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from dialman.domains.negotiation.text.english.leftovers import has_leftovers
from dialman.domains.negotiation.text.english.proposal import OFFERING
from dialman.domains.negotiation.text.english.table import Package, Table
from dialman.language.tagger import Kind, Stretch, Word

_REFUSING = re.compile(  # a bound, as in "I can not go above", is an offer
    r"\b(?:no (?:way|chance)|never|(?:i|we) (?:\w+ )?not(?! (?:mind|against|argu|object|oppos|fight|say no)))"
    r"(?: (?!(?:than|above|below|over|under|past|beyond|but|so|unless|without|i (?:will|can)|how)\b)[a-z]+)+$"
)
RECAP = re.compile(r"(?:ok |wait )?(?:, )?so .*\?$")
_ABOUT_THEIR_OFFER = re.compile(rf"(?={RECAP.pattern}).*?so (?:id|i would|that|you are|you want|you would)\b")


def is_suspect(
    stretches: Sequence[Stretch], packages: Sequence[Package], offer: Sequence[Word], table: Table
) -> bool:
    """Whether the terms may be only quoted, or only some of those that were meant."""
    text = " ".join(stretch.text for stretch in stretches)
    is_quoted = _ABOUT_THEIR_OFFER.match(text) or _is_in_a_question(stretches)
    return bool(is_quoted) or has_leftovers(stretches, packages, offer, table)


def is_refused(offer: Sequence[Word]) -> bool:
    """Whether the first term is under a refusal, as in "no way I am leaving with 1 water"."""
    before = takewhile(lambda word: word.kind is Kind.PLAIN, offer)
    return bool(_REFUSING.search(" ".join(word.text for word in before)))


def _is_in_a_question(stretches: Sequence[Stretch]) -> bool:
    """As the terms are in "why is mine 550 and yours 450"."""
    return any(
        first.label == "askwhy" and first.words[-1].text not in ".,;!?" and second.label in OFFERING
        for first, second in pairwise(stretches)
    )
