"""The packages that a line proposes, gathered from its stretches."""

import re
from collections.abc import Sequence
from copy import copy
from statistics import fmean
from typing import NamedTuple

from dialman.domains.negotiation.text.english.offers import terms_in
from dialman.domains.negotiation.text.english.shares import shares_in
from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.terms import Terms, is_meant, issues_of
from dialman.language.tagger import Kind, Stretch, Word

OFFERING = ("offer", "or")
_OBJECTING = ("reject", "rebut", "askwhy", "question")

_BACKGROUND = re.compile(
    r"(?:because|seeing as|given (?:that|our|your|my)|no agreement|(?:can|will) not be \d+"
    r"|(?:i|we) (?:will|can|do) not (?:agree|accept)|your (?:\w+ )?(?:suggestion|offer|proposal) of"
    r"|(?:i|we|you) (?:have )?(?:just |already )?(?:gave|given|asked|wanted)|i have worked)\b"
)
_EITHER_WAY = re.compile(r"\b(?:either (?:way|case)|both cases|(?:for|in|with) both|regardless)\b")
_EARNING = re.compile(
    r"\b(?:average|usual|typical) \w+ (?:of|for) an? \* is\b"
    r"|\* (?:(?:here|do|does|not|only|usually|normally|all) )*(?:make|earn|get)s? (?:[a-z]+ ){0,3}\d{2}"
)
_SEEMING = {Kind.NUMBER: 0.5, Kind.TOPIC: 0.5, Kind.OPTION: 0.7}  # an option's name is often a common word
_CLAUSE_ENDS = frozenset([",", ".", ";", "!", "?", "so", "but", "if", "now", "how"])


class Proposal(NamedTuple):
    drafts: list[Terms]  # one for each package
    chance: float  # that they are proposed at all
    words: Sequence[Word] = ()


def proposal_in(stretches: Sequence[Stretch], table: Table) -> Proposal:
    packages = _packages(_offering(stretches))
    for package in packages:
        _mark_background(package)
        _mark_subjects(package)
    table = copy(table)
    if packages:
        _note_mentions(stretches, packages[0][0], table)
    shared = _either_way(packages[-1]) if len(packages) > 1 else []
    apart = [rest for words in packages if (rest := [word for word in words if word not in shared])]
    drafts = [terms_of(words, table) for words in apart[:1]]
    drafts += [_alternative(words, apart[0], drafts[0], table) for words in apart[1:]]
    for terms in drafts if shared else ():
        terms.package = terms_of(shared, table).package | terms.package
    words = [word for package in packages for word in package if word.labels]
    # The chance is judged at the words that carry terms, where there are any.
    telling = [word for word in words if is_meant(word)] or words
    counts = [word for word in telling if word.kind is Kind.NUMBER and word.chance("me", "you") > 0.8]
    is_division = table.divided and len(counts) > 1 and len(drafts[0].package) > 1
    chances = [_offered(word) for word in (counts if is_division else telling)]
    return Proposal(drafts, fmean(chances or [0]), words)


def terms_of(words: Sequence[Word], table: Table) -> Terms:
    return shares_in(words, table) if table.divided else terms_in(words, table)


def _note_mentions(stretches: Sequence[Stretch], opening: Word, table: Table) -> None:
    words = [word for stretch in stretches for word in stretch.words]
    before, anywhere = (
        [issues_of(word)[0] for word in part if word.kind is Kind.TOPIC]
        for part in (words[: words.index(opening)], words)
    )
    table.named_before = before[-1] if before else None
    table.mentioned = before[-1:] or list(dict.fromkeys(anywhere))


def _offered(word: Word) -> float:
    """A count has an owner only in an offer, even one that is worded as a need: "I need 2 logs for the night"."""
    owned = word.chance("me", "you") * _chance(word, "reason", "prefer") * (word.kind is Kind.NUMBER)
    return _chance(word, *OFFERING, "accept", "keep", "threat") + owned


def _chance(word: Word, *labels: str) -> float:
    return sum(word.labels[label] for label in labels)


def _offering(stretches: Sequence[Stretch]) -> list[Stretch]:
    """Those labelled so, a neighbour that may be more of one, and any with a value that seems offered."""
    sure = {place for place, stretch in enumerate(stretches) if stretch.label in OFFERING}
    found = []
    for place, stretch in enumerate(stretches):
        values = [word for word in stretch.words if word.kind is not Kind.PLAIN and is_meant(word)]
        goes_on = {place - 1, place + 1} & sure and stretch.chance(*OFFERING) > 0.25
        goes_on = goes_on or (
            sure and stretch.label in ("prefer", "reason") and any(map(_is_claimed, values))
        )
        seems_offered = goes_on or any(_chance(word, *OFFERING) > _SEEMING[word.kind] for word in values)
        is_ultimatum = stretch.label == "threat" and values and "or" in _following(values[-1], stretch)
        if place in sure or is_ultimatum or (seems_offered and stretch.label not in _OBJECTING):
            found.append(stretch)
    return found


def _is_claimed(word: Word) -> bool:
    return word.kind is Kind.NUMBER and word.chance("me") > 0.8


def _following(word: Word, stretch: Stretch) -> list[str]:
    return [other.text for other in stretch.words[stretch.words.index(word) + 1 :]]


def _packages(stretches: Sequence[Stretch]) -> list[list[Word]]:
    packages: list[list[Word]] = [[]]
    for stretch in stretches:
        for place, word in enumerate(stretch.words):
            if stretch.label == "or" and (place == 0 or (word.text == "or" and place > 1)):
                packages.append([])
            elif place == 0 and packages[-1]:
                packages[-1].append(Word("."))
            packages[-1].append(word)
    return [words for words in packages if words]


def _either_way(words: Sequence[Word]) -> list[Word]:
    """The last sentence, where it is about every package: "March either way"."""
    ends = [place for place, word in enumerate(words[:-1]) if word.text in (".", ";")]
    last = list(words[ends[-1] + 1 :]) if ends else []
    return last if _EITHER_WAY.search(" ".join(word.text for word in last)) else []


def _mark_background(words: Sequence[Word]) -> None:
    """In "because I gave you the car, I need 10 hours", only the hours are proposed."""
    background, is_background, is_supposed = [], False, False
    for place, word in enumerate(words):
        goes_on_a_reason = word.text == "who" and (place == 0 or words[place - 1].text == ".")
        if goes_on_a_reason or _BACKGROUND.match(" ".join(other.text for other in words[place : place + 4])):
            is_supposed = place > 0 and words[place - 1].text == "if"
            is_background = not is_supposed
        elif word.text in _CLAUSE_ENDS:
            is_background = is_supposed = False
        if is_supposed and word.kind is not Kind.PLAIN and word.chance("no") > 0.5:
            word.chances = {"plain": 1.0}  # "if I gave you the car" does propose it
        background += [word] * is_background
    if any(word.kind is not Kind.PLAIN and is_meant(word) and word not in background for word in words):
        for word in background:
            word.chances = dict.fromkeys(word.chances, 0.0) | {"no": 1.0}


def _mark_subjects(words: Sequence[Word]) -> None:
    """In "programmers make 60,000 here", only the sum is proposed."""
    for place, word in enumerate(words):
        if word.kind is Kind.OPTION:
            around = " ".join(
                "*" if other is word else other.text for other in words[max(0, place - 4) : place + 10]
            )
            word.chances = {"no": 1.0} if _EARNING.search(around) else word.chances


def _alternative(words: Sequence[Word], opening: Sequence[Word], first: Terms, table: Table) -> Terms:
    """A later package leaves out what the first has made plain."""
    table = copy(table)
    table.asked = list(first.package)
    terms, texts = terms_of(words, table), [word.text for word in opening]
    if "either" in texts[1:]:  # "120k, and either the car or the pension"
        terms.package = terms_of(opening[: texts.index("either")], table).package | terms.package
    missing = [table.scales[name] for name in first.package if name not in terms.package]
    extras = [
        (scale.name, scale.present, scale.absent) for scale in missing if scale.present and scale.absent
    ]
    ending = re.search(r"\b(with|without)(?: one| it)?\W*$", " ".join(word.text for word in words))
    if len(extras) == 1 and ending:  # "1,000 with parking, or 900 without"
        name, present, absent = extras[0]
        terms.package[name] = present if ending[1] == "with" else absent
    return terms
