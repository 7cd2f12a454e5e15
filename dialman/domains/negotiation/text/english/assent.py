"""How far a line says yes, and to which of the partner's terms."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from dialman.domains.negotiation.text.english.allusions import issues_in
from dialman.domains.negotiation.text.english.proposal import terms_of
from dialman.domains.negotiation.text.english.table import Package, Table
from dialman.domains.negotiation.text.english.terms import is_meant
from dialman.language.tagger import Kind, Stretch, Word

_ASSENT = re.compile(
    r"\b(?:accept\w*|agree\w*|deal|done|sold|settled|sign\w*|shake|y[eau]\w{0,2}|ok\w*|k+|sure|al+right|right|fi+ne"
    r"|good|great|perfect\w*|excellent|lovely|brilliant|wonderful|awesome|cool|fair|reasonable|happy|glad|works?"
    r"|suits?|take|do|go|live|can|yours|win|in|on|well|absolutely|definitely|course|it is|why not|got"
    r"|welcome|hired|congrat\w+)\b"
)
# No score is trusted against a reservation that follows the last word of assent.
_FIRM_ASSENT = re.compile(r"\b(?:accept|agreed?|deal|fine|good|ok|sure|take|works|yes|do)\b")
_RESERVATION = re.compile(r"\b(?:but|if|unless|except|no|whatever|cancel)\b")
_MOCK_ASSENT = re.compile(
    r"^yes (?:, )?right\b|\bwould accept\W*$|\bnot say no\W*$|^you said\b|\byou know it\b"
)
_YES_IF = re.compile(
    r"(?:(?:ok|fine|yes|sure|deal|agreed|i accept) (?:[,.] )?)+if(?: (?!(?:not|no|but|and|or)\b)\w+)+(?: [.!])*"
)
_PLAIN_YES = re.compile(
    r"(?:(?:ok|fine|yes|sure|agreed|perfect|great|good)\b|(?:i|we) (?:will |can )?(?:accept|agree)\b"
    r"|.* (?:is|are|sounds?) (?:fine|ok|good|great|acceptable)\b)"
)
_PROVISO = re.compile(
    r"\b(?:but|if|unless|only|except|however|though|in (?:return|exchange)|for (?:it|that)|then|means?)\b"
)
_THE_OTHERS = re.compile(r"\b(?:rest|else|everything|all|otherwise|deal)\b")
KEEPING = 0.3  # in a word or two, too few to make a stretch
_BARE = 3  # words


def has_assent(text: str) -> bool:
    """The tagger takes many a short line that it does not know for a yes, such as "flip it"."""
    return bool(_ASSENT.search(text))


def is_reserved(text: str) -> bool:
    _, *following = _FIRM_ASSENT.split(text)
    return bool(_MOCK_ASSENT.search(text) or (following and _RESERVATION.search(following[-1])))


def kept_of(theirs: Package, words: Sequence[Word], changes: Package, table: Table) -> Package:
    """Of the partner's terms, "the salary is fine, but..." keeps only the one that it names."""
    agreeing = dropwhile(lambda word: word.labels["keep"] + word.labels["accept"] < KEEPING, words[::-1])
    agreed = list(agreeing)
    if any(word.kind is not Kind.TOPIC and word.labels["offer"] > 0.5 and is_meant(word) for word in agreed):
        return theirs  # the change came first, as in "50 less and I'm in"
    named = issues_in(agreed, table)
    is_changed = any((theirs | changes).get(name) != theirs.get(name) for name in named)
    if not named or is_changed or _THE_OTHERS.search(" ".join(word.text for word in words)):
        return theirs
    return {name: option for name, option in theirs.items() if name in named}


def is_met_condition(text: str) -> bool:
    """Whether a line whose terms the partner has already offered is a yes that only makes sure of them."""
    return bool(_YES_IF.fullmatch(text))


def after_agreeing(stretches: Sequence[Stretch], package: Package, table: Table) -> Package:
    """The new terms, where a first sentence takes all of the partner's and nothing makes that depend on them."""
    words, theirs = [word for stretch in stretches for word in stretch.words], table.offered
    first = list(takewhile(lambda word: word.text not in (".", "!"), words))
    opening, text = (" ".join(word.text for word in part) for part in (first, words))
    if not table.is_open or table.divided or len(table.standing) > 1 or not theirs.items() < package.items():
        return {}
    if not _PLAIN_YES.match(opening) or "?" in opening or is_reserved(opening) or _PROVISO.search(text):
        return {}
    taken, raised = (terms_of(part, table).package for part in (first, words[len(first) :]))
    if (taken or len(first) > _BARE) and (taken != theirs or raised.keys() & theirs):
        return {}  # their terms are then part of a counter-offer
    return {name: option for name, option in package.items() if name not in theirs}
