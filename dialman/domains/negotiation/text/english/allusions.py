"""Which issue some words are about, whether or not they name one."""

import re
from collections.abc import Sequence
from functools import lru_cache

from dialman.domains.negotiation.text.english.placing import as_shorthand
from dialman.domains.negotiation.text.english.scale import Amount, Scale
from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.terms import issues_of
from dialman.domains.negotiation.text.english.weights import tagger
from dialman.language.tagger import Kind, Word
from dialman.language.thesaurus import PLAIN_WORDS, other_words
from dialman.language.tokens import tokenize
from dialman.language.units import MONEY, PERCENT
from dialman.language.vocabulary import stem

_ALIKE, _CLEARLY_CLOSER = 0.5, 0.08  # in cosine
# How people ask about each kind of issue. The last three are known by a word of their name.
_ASKING = {
    "money": re.compile(r"\bhow much (?!do(?:es)? .*(?:matter|care)|more|less|time)|\bbudget\b"),
    "time": re.compile(r"\bhow long\b|\blength\b|\bduration\b"),
    "destination location venue place city": re.compile(
        r"\bwhere\b(?! (?:\w+ ){1,2}(?:move|give|stand|bend|flex))"
    ),
    "date day night start deadline": re.compile(r"^when\b|\bhow (?:soon|urgent)\b"),
    "travel transport": re.compile(r"\bget(?:ting)? there\b"),
}


def issues_in(words: Sequence[Word], table: Table) -> list[str]:
    """The issues that are spoken of, by name or else by a value. The loser of a comparison is left out."""
    meant = [word for word in words if word.kind is not Kind.PLAIN and word.chance("stray") < 0.8]
    named = [issues_of(word)[0] for word in meant if word.kind is Kind.TOPIC and word.chance("no") < 0.5]
    valued = [
        issues[0]
        for word in meant
        if word.kind is not Kind.TOPIC and len(issues := issues_for(word, table)) == 1
    ]
    return list(dict.fromkeys(named or valued))


def sole(issues: list[str], table: Table) -> list[str]:
    return issues if len(issues) == 1 else list(table.scales) if len(table.scales) == 1 else []


def alluded_to(words: Sequence[Word], table: Table) -> list[str]:
    """The issue that has a name much like one of the words, as "design" is like "decorate"."""
    if loosely := [issues_of(word)[0] for word in words if word.kind is Kind.TOPIC]:
        return loosely[:1]
    text = " ".join(word.text for word in words)
    kinds = {kind for kinds, asking in _ASKING.items() if asking.search(text) for kind in kinds.split()}
    if len(fitting := [name for name, scale in table.scales.items() if kinds & _kinds_of(scale)]) == 1:
        return fitting
    if not (said := sorted(telling_words(tokens_in(words)))):
        return []
    scores = {}
    for name, scale in table.scales.items():
        names = [name, scale.label, *scale.topic.synonyms.get(name, ()), *other_words(name, name)]
        names += [word for option in scale.topic.options for word in other_words(name, option)]
        known = [word for word in names if word.isalpha()]
        known += telling_words(tokenize(" ".join([scale.label, *scale.topic.options])))
        scores[name] = tagger().likeness(said, known or [name]).max()
    return [max(scores, key=scores.__getitem__)] * bool(max(scores.values()) > _ALIKE)


def closest(words: Sequence[Word], table: Table, lead: float = _CLEARLY_CLOSER) -> list[str]:
    """The issue whose name and stock arguments are most like the reason, where one has that `lead`."""
    said = sorted(telling_words(tokens_in(words)))
    if len(table.scales) == 1 or not said:
        return sole([], table)
    scores = []
    for name, scale in table.scales.items():
        known = _telling_in(" ".join([scale.label, *scale.topic.reasons])) or [name]
        likeness = tagger().likeness(said, known).max(axis=1)
        scores.append((float((likeness**2).mean()), name))
    (best, name), (second, _), *_ = [*sorted(scores, reverse=True), (0.0, "")]
    return [name] if best - second >= lead else []


@lru_cache(maxsize=256)
def _telling_in(text: str) -> list[str]:
    return sorted(telling_words(tokenize(text)))


def _kinds_of(scale: Scale) -> set[str]:
    if scale.unit in (None, PERCENT):
        return set(re.split("[-_]", scale.name))
    return {"money" if scale.unit == MONEY else "time"}


def issues_for(word: Word, table: Table) -> list[str]:
    """Those that the word names, or that have numbers of its size."""
    if word.value is None or table.divided:
        return issues_of(word)
    return [
        name
        for name, scale in table.scales.items()
        if (scale.extent and scale.extent[0] <= word.value <= scale.extent[1])
        or as_shorthand(Amount(word.value), scale)
    ]


def telling_words(tokens: Sequence[str]) -> set[str]:
    """The words that say what a sentence is about."""
    return {stem(token) for token in tokens if len(token) > 3 and token.isalpha()} - PLAIN_WORDS


def tokens_in(words: Sequence[Word]) -> list[str]:
    return [token for word in words for token in word.text.split()]
