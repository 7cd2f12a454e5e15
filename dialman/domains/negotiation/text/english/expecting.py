"""What the tagger does not see: what is likely after the partner's last turn, and whether terms were found."""

import re
from collections import Counter
from collections.abc import Sequence

from dialman.domains.negotiation.text.english.proposal import OFFERING, proposal_in
from dialman.domains.negotiation.text.english.reasons import SAID_BEFORE
from dialman.domains.negotiation.text.english.scale import Amount
from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.terms import is_meant, role_of
from dialman.language.tagger import Kind, Stretch, Word, relabelled

# Log-odds, which are added to the tagger's own.
_AFTER = {
    "ask_preference": {"prefer": 2.0, "indifferent": 2.0},
    "ask_offer": {"offer": 1.5},
    "ask_reason": {"reason": 2.0},
    "offer": {"accept": 0.5, "reject": 0.5},
}
_AFTER_A_REASON = {"rebut": 2.0, "agree": 1.0}
_WITH_NO_REASON = {"rebut": -2.0, "agree": -1.0}
_WITH_NO_NEW_OFFER = {"reject": -1.0, "accept": -1.0}
_WITH_NO_OFFER = {"keep": -2.0, "askmove": -1.0}
_WITH_NEW_VALUES = {"reject": -1.0, "offer": 0.5}
_WITH_THEIR_VALUES = {"reject": 1.0, "offer": -0.5}

_FORETELLING = re.compile(r"\bthe \w+ (?:will|would|are going to|is going to)\b")
_OF_THE_TALKS = re.compile(r"\b(?:i|we|me|you|deal|offer|talks?|negotiations?|answer|job|sale|price)\b")
_WANTING_NONE = re.compile(r"(?:i|we) do not (?:want|need) any \w+(?: [.!])?")

_NEAR = 1.4  # as a ratio
_PLAINLY = 0.75  # a stretch that is less likely than this must be borne out


def mark_sums(line: str, words: Sequence[Word], table: Table) -> None:
    """2020 is no year where it has a comma, or where the offers so far or the issue are of that size."""
    sizes = [
        float(size)
        for name, scale in table.scales.items()
        for size in (
            *(scale.extent or ()),
            *(scale.value(side.get(name, "")) for side in (table.own, table.theirs)),
        )
        if size
    ]
    for word in words:
        if word.value:
            is_near = any(1 / _NEAR < size / float(word.value) < _NEAR for size in sizes)
            word.is_sum = is_near or f"{word.value:,}" in line


def leaning(words: Sequence[Word], table: Table) -> Counter[str]:
    odds = Counter[str]()
    if table.is_unknown:
        return odds
    for kind in table.heard & _AFTER.keys():
        odds.update(_AFTER[kind])
    odds.update(_AFTER_A_REASON if table.argued else _WITH_NO_REASON)
    odds.update({} if "offer" in table.heard else _WITH_NO_NEW_OFFER)
    odds.update({} if table.theirs else _WITH_NO_OFFER)
    values = [terms for word in words if (terms := _terms_for(word, table))]
    if values and table.theirs and not table.divided:
        # People quote the partner's values to complain of them, and bring new ones to offer them.
        echoes = [bool(terms & table.theirs.items()) for terms in values]
        odds.update(_WITH_THEIR_VALUES if all(echoes) else {} if any(echoes) else _WITH_NEW_VALUES)
    return odds


def _terms_for(word: Word, table: Table) -> set[tuple[str, str]]:
    """Those that the word could be."""
    if word.value is None:
        return {(issue, option) for issue, option in word.meanings if option}
    options = {name: scale.option(Amount(word.value)) for name, scale in table.scales.items()}
    return {(name, option) for name, option in options.items() if option}


def borne_out(stretches: Sequence[Stretch], table: Table) -> list[Stretch]:
    """A doubtful offer with no terms is whatever is next most likely, and so is a doubtful remark with some."""
    stretches = [part for stretch in stretches for part in _corrected(stretch, table)]
    chances = [stretch.chance(*OFFERING) for stretch in stretches if stretch.label in OFFERING]
    if max(chances, default=1) >= _PLAINLY or _has_terms(stretches, table):
        return list(stretches)
    barred = (*OFFERING, "keep")
    # It does not become an acceptance, as that would be the worse mistake.
    return [
        part
        for stretch in stretches
        for part in (relabelled(stretch, *barred, "accept") if stretch.label in barred else [stretch])
    ]


def _corrected(stretch: Stretch, table: Table) -> list[Stretch]:
    """Cut anew, where its words cannot bear its label. What others will do is no threat of the speaker's."""
    text = SAID_BEFORE.sub("", stretch.text)
    if stretch.label == "threat" and _FORETELLING.search(text) and not _OF_THE_TALKS.search(text):
        return relabelled(stretch, "threat", "alternative", "leave")
    wants_none = (
        table.divided and _WANTING_NONE.fullmatch(stretch.text) and stretch.words[5].kind is Kind.TOPIC
    )
    is_wrong = (stretch.label == "reject" and wants_none) or _hides_terms(stretch)
    return relabelled(stretch, stretch.label) if is_wrong else [stretch]


def _hides_terms(stretch: Stretch) -> bool:
    """Whether a doubtful remark has an amount or an owner, asks nothing, and is otherwise likeliest an offer."""
    if stretch.label not in ("question", "indifferent") or stretch.chance(stretch.label) >= _PLAINLY:
        return False
    runner_up = max(stretch.chances.keys() - {stretch.label}, key=stretch.chances.__getitem__)
    has_term = any(
        (word.kind is Kind.NUMBER and is_meant(word)) or role_of(word) in ("me", "you")
        for word in stretch.words
        if word.kind is not Kind.PLAIN
    )
    return runner_up == "offer" and has_term and stretch.words[-1].text != "?"


def _has_terms(stretches: Sequence[Stretch], table: Table) -> bool:
    drafts, chance, _ = proposal_in(stretches, table)
    return any(
        terms.package or terms.unread or terms.wished or (terms.question and chance > 0.5) for terms in drafts
    )
