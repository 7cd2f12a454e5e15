"""Whether the terms that were read account for the whole line.

The tagger is as sure of its wrong offers as of its right ones. What gives them away is a word left over, which
points to an issue that the offer leaves out.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from dialman.domains.negotiation.text.english.allusions import alluded_to, telling_words, tokens_in
from dialman.domains.negotiation.text.english.proposal import OFFERING
from dialman.domains.negotiation.text.english.table import Package, Table
from dialman.domains.negotiation.text.english.terms import CHATTY, is_meant, issues_of
from dialman.domains.negotiation.text.english.trades import EXTREMES
from dialman.language.tagger import Kind, Stretch, Word

_JOINS = ("and", "but", "plus", "with", ",", ".", "!", "?")
_SETTING = re.compile(r"(?:we |you )?(?:keep|leave|set|turn) (?:it|things) (?!at that|there|simple|fair)\w")
_POINTING = ("this", "that")
_DESCRIBING = ("is", "pays", "has", "comes")  # as in "the job is 10 hours a day"
_TERSE = 5  # words. A longer part with no term is a remark
_MAYBE_OFFERED, _NAMED, _IDLE = 0.25, 0.1, 0.85


def has_leftovers(
    stretches: Sequence[Stretch], packages: Sequence[Package], offer: Sequence[Word], table: Table
) -> bool:
    offered = {name for package in packages for name in package}
    leftovers = [*_values(stretches)]
    if len(offer) < CHATTY:
        leftovers += _names(offer, table)
    return any(issues and not offered & {*issues} for issues in leftovers) or _has_unread_condition(
        offer, table
    )


def unread_parts(offer: Sequence[Word], packages: Sequence[Package], table: Table) -> list[str]:
    """Those that seem to set an issue that the offer leaves out, as in "40% of the rent and keep it toasty"."""
    missing, found = table.scales.keys() - {name for package in packages for name in package}, []
    for is_join, run in groupby(offer, key=lambda word: word.text in _JOINS):
        part = list(run)
        if is_join or len(part) > _TERSE or any(word.kind is not Kind.PLAIN for word in part):
            continue
        text = " ".join(word.text for word in part)
        if missing and packages and (_SETTING.match(text) or missing & {*alluded_to(part, table)}):
            found.append(text)
    return found if len(offer) < CHATTY else []


def _values(stretches: Sequence[Stretch]) -> Iterator[list[str]]:
    """The issues of each condition, and of each option or extreme that may be offered."""
    for stretch in stretches:
        is_condition = stretch.label not in OFFERING and stretch.words[0].text == "if"
        for before, word in pairwise(stretch.words):
            if before.text in EXTREMES and word.kind is Kind.TOPIC and stretch.label != "reject":
                yield issues_of(word)
        for word in stretch.words:
            is_value = word.kind is Kind.OPTION and word.chance("no", "stray") < _IDLE
            if is_condition or (is_value and word.labels["offer"] > _MAYBE_OFFERED):
                yield issues_of(word)


def _names(offer: Sequence[Word], table: Table) -> Iterator[list[str]]:
    """The issues that the offer names as its terms. An extra is seldom named for any other reason."""
    texts = ["", *(word.text for word in offer), ""]
    for previous, word, following in zip(texts, offer, texts[2:], strict=False):
        if word.kind is not Kind.TOPIC or previous in _POINTING or following in _DESCRIBING:
            continue
        is_extra = table.scales[issues_of(word)[0]].present and word.chance("no") < 0.5
        if is_extra or word.chance("stray", "no") < _NAMED:
            yield issues_of(word)


def _has_unread_condition(offer: Sequence[Word], table: Table) -> bool:
    """As "the basic plan if nobody is fired" has. In a haggle, or over goods, such a condition can be no term."""
    texts = [word.text for word in offer]
    if "if" not in texts[1:] or len(table.scales) == 1 or table.divided:
        return False
    condition = offer[texts.index("if", 1) + 1 :]
    has_terms = any(word.kind is not Kind.PLAIN or is_meant(word) for word in condition)
    return (
        not has_terms and len(telling_words(tokens_in(condition))) > 1
    )  # "if that suits you" is only polite
