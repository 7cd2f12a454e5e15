"""What the tagger does not see: what is likely after the partner's last turn, and whether terms were found."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from dialman.domains.negotiation.text.english.granting import as_granted
from dialman.domains.negotiation.text.english.proposal import OFFERING, proposal_in
from dialman.domains.negotiation.text.english.scale import Amount
from dialman.domains.negotiation.text.english.table import Table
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

_OPPOSITES = {"prefer": "indifferent", "indifferent": "prefer"}
_DENIED_OF_ANOTHER = re.compile(r"(?:\w+ ){1,4}(?:is|are|does|do) not[ .!]*")
_NEAR = 1.4  # as a ratio
_PLAINLY = 0.75  # a stretch that is less likely than this must be borne out
_PARTING = re.compile(
    r"\b(?:goodbye|leav\w+|walk\w*|done|out|off|over|deal|luck|best|thanks|pass|else\w*|other|another|end\w*)\b"
)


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
    """A doubtful offer with no terms, or departure with no word of parting, is whatever is next most likely."""
    stretches = [as_granted(stretch, table, is_alone=len(stretches) == 1) for stretch in stretches]
    stretches[1:] = [_in_contrast(*pair) for pair in pairwise(stretches)]
    if _is_doubtful(stretches, *OFFERING) and not _has_terms(stretches, table):
        stretches = _without(stretches, *OFFERING, "keep")
    if _is_doubtful(stretches, "leave") and not any(_PARTING.search(stretch.text) for stretch in stretches):
        stretches = _without(stretches, "leave")
    return stretches


def _in_contrast(previous: Stretch, stretch: Stretch) -> Stretch:
    """In "the salary matters. The car does not", the second part says the opposite of the first."""
    label = _OPPOSITES.get(previous.label)
    if not (
        label
        and _DENIED_OF_ANOTHER.fullmatch(stretch.text)
        and Kind.TOPIC in {word.kind for word in stretch.words}
    ):
        return stretch
    if label == "prefer" and " not " in previous.text:  # "the car does not matter. The pension does not"
        return stretch
    return Stretch(label, stretch.words, dict.fromkeys(stretch.chances, 0.0) | {label: 1.0})


def _is_doubtful(stretches: Sequence[Stretch], *labels: str) -> bool:
    chances = [stretch.chance(*labels) for stretch in stretches if stretch.label in labels]
    return max(chances, default=1) < _PLAINLY


def _has_terms(stretches: Sequence[Stretch], table: Table) -> bool:
    drafts, chance, _ = proposal_in(stretches, table)
    return any(
        terms.package or terms.unread or terms.wished or (terms.question and chance > 0.5) for terms in drafts
    )


def _without(stretches: Sequence[Stretch], *labels: str) -> list[Stretch]:
    """Nor do they become an acceptance, as that would be the worse mistake."""
    return [
        part
        for stretch in stretches
        for part in (relabelled(stretch, *labels, "accept") if stretch.label in labels else [stretch])
    ]
