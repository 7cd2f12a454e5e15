"""Ways to grant a term, which the tagger takes for a preference, a complaint or small talk."""

import re

from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.terms import issues_of
from dialman.language.tagger import Kind, Stretch, Word

_SUITS = re.compile(
    r"(?:the |a )?VALUE (?:(?:is|are|would be|sounds) (?:great|fine|good|ok|perfect)|works|suits (?:me|us))"
    r"(?: (?:for|with|by) (?:me|us))?(?: too| as well)?[ .!]*"
)
_UNDERTAKES = re.compile(
    r"(?:i|we) (?:can|will|could) (?:(?:do|handle|arrange|sort) (?:the )?)?EXTRA (?:myself|ourselves)[ .!,]*"
)


def as_granted(stretch: Stretch, table: Table) -> Stretch:
    """ "Sunday is great for us" and "we can do the cleanup ourselves" as offers, and any other as it is."""
    shape = " ".join(_shape(word, table) for word in stretch.words).replace("no EXTRA", "VALUE")
    undertakes = _UNDERTAKES.fullmatch(shape)
    if not undertakes and (stretch.label == "accept" or not _SUITS.fullmatch(shape)):
        return stretch
    chances = dict.fromkeys(stretch.chances, 0.0) | {"offer": 1.0}
    for word in stretch.words:
        word.labels = chances
        if undertakes and word.kind is Kind.TOPIC:
            word.chances = {"you": 1.0}  # doing it oneself gives way
    return Stretch("offer", stretch.words, chances)


def _shape(word: Word, table: Table) -> str:
    if word.kind is Kind.OPTION:
        return "VALUE"
    is_extra = word.kind is Kind.TOPIC and not table.divided and table.scales[issues_of(word)[0]].present
    return "EXTRA" if is_extra else word.text
