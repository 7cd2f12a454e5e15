"""Lines that build on an earlier offer: the speaker's own, or one that the partner has since left."""

import re
from collections.abc import Sequence

from dialman.domains.negotiation.text.english.table import Package, Table
from dialman.domains.negotiation.text.english.terms import UNCHANGED, Terms
from dialman.language.reading import DoubtError

OWN_OFFER = re.compile(
    r"\b(?:my|our) (?:last|previous|earlier|original|first) (?:offer|proposal|quote)\b|\bmine to\b"
    r"|\bas in (?:my|our)\b|\b(?:(?:rest|else|other\w*|terms) (?:\w+ )?(?:as|like)|(?:of|from|to) what) (?:i|we) "
    r"(?:just |have )?(?:said|had|put|\w+ed)\b|\b(?:my|mine (?:on|for)) (?:everything else|the rest)\b"
    r"|\b(?:my|our) (?:offer|proposal|terms|package) (?:, )?(?:but|minus|plus|except|with|without)\b"
    r"|\brest of (?:mine|my (?:offer|terms))\b|^what (?:i|we) \w+ed\b"
)
_AS_BEFORE = re.compile(r"\b(?:before|again|last time|same)\b")
_IN_ADDITION = re.compile(r"\b(?:as well(?! as)|also|on top)\b|\btoo\W*$")
_SAME_TERMS = re.compile(r"\bsame (?:terms|thing|deal|offer|package)\b|\bnothing else changes\b")
_YES_ON_CONDITION = re.compile(
    r"^(?:ok|fine|yes|sure|deal|agreed|(?:i|we) (?:will )?(?:accept|agree|sign))"
    r" (?:, )?(?:but )?(?:only )?if\b(?!.*\?$)"
    r"|\b(?:do|take|accept) all (?:of )?(?:that|this)\b"
    r"|\band (?:ill|i|we|you|it|were) (?:\w+ ){0,2}(?:sign|a deal|(?:in|there|done|got a \w+)\W*$)"
    r"|^(?:everything|all) (?:you|yours)\b[^.]*\b(?:except|apart from)\b"
)
_POINTS_TO_THEIRS = re.compile(
    r"\b(?:your|yours|you said|as you|ok|fine|yes|good|deal|instead|but|almost|take|as is)\b"
)
_POINTS_BACK = re.compile(
    r"\b(?:the same|(?<!pay )(?<!cover )(?<!get )the rest|(?:everything|nothing|all) else|other terms"
    r"|unchanged|(?:as|like) (?:before|earlier)|you (?:have|got) (?:got )?yourself)\b"
)
_THEIR_OLD_OFFER = re.compile(
    r"\b(?:take|accept|have|back to|go with) your (?:(previous|earlier|old)|first|original) (?:offer|proposal|one)\b"
)


def builds_on_own(text: str, change: Package, table: Table) -> bool:
    """A change that the partner's offer already has can only be to the speaker's."""
    if OWN_OFFER.search(text) or (change.items() <= table.offered.items() and _AS_BEFORE.search(text)):
        return True
    return not table.is_open and bool(keeps_the_rest(text) or _IN_ADDITION.search(text))


def agrees_on_condition(text: str) -> bool:
    """As "fine if I get a chair" and "40 less and I'll sign" do, which keep the rest of the partner's offer."""
    return bool(_YES_ON_CONDITION.search(text))


def keeps_the_rest(text: str) -> bool:
    return bool(UNCHANGED.search(text) or _SAME_TERMS.search(text))


def whose_base(text: str, terms: Terms, table: Table) -> Package:
    """Raises `DoubtError` where "one more for me" can count from either side's offer."""
    if OWN_OFFER.search(text):
        return terms.from_own
    if agrees_on_condition(text) or _POINTS_TO_THEIRS.search(text):
        return terms.package
    own, theirs = (table.doubt_of_offering([package]) for package in (terms.from_own, terms.package))
    raise DoubtError(own._replace(otherwise=theirs))


def ask_whose_rest(text: str, changes: Sequence[Package], table: Table) -> None:
    """Raises `DoubtError` where "everything else the same" can mean either side's offer."""
    own, theirs = ([rest | change for change in changes] for rest in (table.own, table.offered))
    if table.own.keys() - changes[0].keys() and own != theirs and not _POINTS_TO_THEIRS.search(text):
        raise DoubtError(table.doubt_of_offering(own)._replace(otherwise=table.doubt_of_offering(theirs)))


def ask_about_the_rest(text: str, packages: Sequence[Package], table: Table, *, may_keep: bool) -> None:
    """Raises `DoubtError` where words point back to an offer, and none of its other terms were taken over."""
    rest = table.offered if table.is_open else table.own
    if (may_keep or _POINTS_BACK.search(text)) and rest.keys() - packages[0].keys():
        whole = table.doubt_of_offering([rest | package for package in packages])
        raise DoubtError(whole._replace(otherwise=table.doubt_of_offering(packages)))


def ask_about_old_offer(text: str, table: Table) -> None:
    """Raises `DoubtError` for "I'll take your previous offer", which can now only be proposed to them."""
    if (old := _THEIR_OLD_OFFER.search(text)) and table.withdrawn and len(table.standing) == 1:
        package = table.withdrawn[-1 if old[1] else 0]
        raise DoubtError(table.doubt_of_offering([package]))


def is_out_of_turn(package: Package, table: Table) -> bool:
    """Whether a haggler's price goes back on their last one, or past the partner's."""
    if len(table.scales) > 1 or not table.theirs:
        return False
    ((name, scale),) = table.scales.items()
    price, own, theirs = (scale.value(offer.get(name, "")) for offer in (package, table.own, table.theirs))
    if price is None or theirs is None:
        return False
    if own is None:
        return price < theirs if scale.likes_more() else price > theirs
    return not min(own, theirs) <= price <= max(own, theirs)
