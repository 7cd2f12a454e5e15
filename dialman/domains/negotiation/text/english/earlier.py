"""Lines that build on an earlier offer: the speaker's own, or one that the partner has since left."""

import re
from collections.abc import Sequence

from dialman.domains.negotiation.text.english.table import Package, Table
from dialman.domains.negotiation.text.english.terms import UNCHANGED
from dialman.language.reading import DoubtError

OWN_OFFER = re.compile(
    r"\b(?:my|our) (?:last|previous|earlier|original|first) (?:offer|proposal|quote)\b|\bmine to\b"
    r"|\bas in (?:my|our)\b|\b(?:(?:rest|else|others?|terms) (?:\w+ )?as|(?:of|from|to) what) (?:i|we) (?:just |have )?"
    r"(?:said|proposed|offered|suggested|quoted|asked)\b"
)
_AS_BEFORE = re.compile(r"\b(?:before|again|last time|same)\b")
_SAME_TERMS = re.compile(r"\bsame terms\b")
_POINTS_TO_THEIRS = re.compile(
    r"\b(?:your|yours|you said|as you|ok|fine|yes|good|deal|instead|but|almost|take|as is)\b"
)
_THEIR_OLD_OFFER = re.compile(
    r"\b(?:take|accept|have|back to|go with) your (?:(previous|earlier|old)|first|original) (?:offer|proposal|one)\b"
)


def builds_on_own(text: str, change: Package, table: Table) -> bool:
    """A change that the partner's offer already has can only be to the speaker's."""
    if OWN_OFFER.search(text) or (change.items() <= table.offered.items() and _AS_BEFORE.search(text)):
        return True
    return keeps_the_rest(text) and not table.is_open


def keeps_the_rest(text: str) -> bool:
    return bool(UNCHANGED.search(text) or _SAME_TERMS.search(text))


def ask_whose_rest(text: str, changes: Sequence[Package], table: Table) -> None:
    """Raises `DoubtError` where "everything else the same" can mean either side's offer."""
    own, theirs = ([rest | change for change in changes] for rest in (table.own, table.offered))
    if table.own.keys() - changes[0].keys() and own != theirs and not _POINTS_TO_THEIRS.search(text):
        raise DoubtError(table.doubt_of_offering(own)._replace(otherwise=table.doubt_of_offering(theirs)))


def ask_about_old_offer(text: str, table: Table) -> None:
    """Raises `DoubtError` for "I'll take your previous offer", which can now only be proposed to them."""
    if (old := _THEIR_OLD_OFFER.search(text)) and table.withdrawn and len(table.standing) == 1:
        package = table.withdrawn[-1 if old[1] else 0]
        raise DoubtError(table.doubt_of_offering([package]))


def is_out_of_turn(package: Package, table: Table) -> bool:
    """Whether a haggler's price goes back on their last one, or past the partner's."""
    if len(table.scales) > 1 or not (table.own and table.theirs):
        return False
    ((name, scale),) = table.scales.items()
    price, *ends = (scale.value(offer.get(name, "")) for offer in (package, table.own, table.theirs))
    known = [end for end in ends if end is not None]
    return price is not None and len(known) == 2 and not min(known) <= price <= max(known)
