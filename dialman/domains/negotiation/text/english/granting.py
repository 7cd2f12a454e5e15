"""Ways to grant or name a term, which the tagger takes for a preference, a complaint or small talk."""

import re

from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.terms import issues_of
from dialman.language.tagger import Kind, Stretch, Word

_SUITS = re.compile(
    r"(?:the |a )?VALUE (?:(?:is|are|would be|sounds) (?:great|fine|good|ok|perfect)|works|suits (?:me|us))"
    r"(?: (?:for|with|by) (?:me|us))?(?: too| as well)?[ .!]*"
)
_BARE = re.compile(r"(?:no )?NEW(?: [?.])?")
_MOVE_TO = re.compile(r"\b(?:down|up|it|go|come) to (?:dollar |euro |pound )?NEW")
_NO_BUT = re.compile(r"no(?: way| chance| thanks)? [,.] (?:VALUE|NEW)(?: please)?[ .!]*")
_MAYBE = 0.25
_UNDERTAKES = re.compile(
    r"(?:i|we) (?:can|will|could) (?:(?:do|handle|arrange|sort) (?:the )?)?EXTRA (?:myself|ourselves)[ .!,]*"
)


def as_granted(stretch: Stretch, table: Table, *, is_alone: bool) -> Stretch:
    """ "Sunday is great for us", "we can do the cleanup ourselves" and "55?" as offers."""
    shape = " ".join(_shape(word, table) for word in stretch.words).replace("no EXTRA", "VALUE")
    undertakes = _UNDERTAKES.fullmatch(shape)
    if not (undertakes or _offers_a_value(stretch, shape, table) or (is_alone and _BARE.fullmatch(shape))):
        return stretch
    chances = dict.fromkeys(stretch.chances, 0.0) | {"offer": 1.0}
    for word in stretch.words:
        word.labels = chances
        if undertakes and word.kind is Kind.TOPIC:
            word.chances = {"you": 1.0}  # doing it oneself gives way
    return Stretch("offer", stretch.words, chances)


def _offers_a_value(stretch: Stretch, shape: str, table: Table) -> bool:
    if stretch.label == "askmove" and _MOVE_TO.search(shape):
        return True
    if stretch.label == "reject" and _NO_BUT.fullmatch(shape):
        return not table.theirs.items() & {meaning for word in stretch.words for meaning in word.meanings}
    if stretch.label in ("question", "chat") and shape.startswith(("VALUE", "NEW")):
        return stretch.words[0].labels["offer"] > _MAYBE or bool(_SUITS.fullmatch(shape))
    return stretch.label != "accept" and bool(_SUITS.fullmatch(shape))


def _shape(word: Word, table: Table) -> str:
    """NEW is a number that the partner has not offered."""
    if word.kind is Kind.OPTION:
        return "VALUE"
    if word.value is not None and not table.divided:
        theirs = (table.scales[name].value(option) for name, option in table.theirs.items())
        return word.text if {word.value, 1000 * word.value} & {*theirs} else "NEW"
    is_extra = word.kind is Kind.TOPIC and not table.divided and table.scales[issues_of(word)[0]].present
    return "EXTRA" if is_extra else word.text
