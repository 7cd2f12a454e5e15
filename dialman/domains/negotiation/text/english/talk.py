"""What a negotiator says besides offers, answers and reasons: questions, priorities and threats."""

import re
from collections.abc import Sequence
from itertools import pairwise

from dialman.acts import Act, Argument
from dialman.domains.negotiation.text.english.allusions import (
    alluded_to,
    closest,
    issues_in,
    sole,
)
from dialman.domains.negotiation.text.english.reasons import ASIDES, argument_in
from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.terms import issues_of
from dialman.language.tagger import Kind, Stretch, Tagged, Word

_QUESTIONS = {
    "askpref": "ask_preference",
    "askwhy": "ask_reason",
    "askoffer": "ask_offer",
    "askmove": "ask_concession",
}
_BARE = {"alternative": "cite_alternative", "threat": "threaten", "greet": "greet"}
_ENDING = re.compile(
    r"\b(?:or|otherwise|else|if|unless|final|last|leav\w+|walk\w*|out|off|done|gone|elsewhere|deal|nothing)\b"
)
_MATTERING = frozenset(["matter", "matters", "important", "priority", "care"])
_BESIDES = re.compile(r"\b(?:after|besides|apart from|other than|aside from)\b")
_RANKING = frozenset(["then", "followed"])
_TRAIT = 0.5  # the least chance at which a line is taken to have one
_FAINT = 0.65  # beside other stretches, one that is less likely than this says nothing


def talk_in(tagged: Tagged, table: Table) -> list[Act]:
    acts: list[Act] = []
    telling = [stretch for stretch in tagged.stretches if stretch.label not in ASIDES]
    surest = max((stretch.chance(stretch.label) for stretch in telling), default=0)
    asks_needs = table.divided and tagged.traits["askpref"] > _TRAIT
    for stretch in tagged.stretches:
        label, named = stretch.label, issues_in(stretch.words, table)
        if label == "askoffer" and asks_needs:
            label = "askpref"
        if label == "askpref" and _asks_which(stretch.words) and not table.divided:
            label = "askoffer"
        if label == "question" and named and stretch.chance("askoffer", "askpref") > 0.2:
            label = "askoffer"
        elif stretch.chance(stretch.label, *["reason"] * (label == "prefer")) < min(_FAINT, surest):
            continue
        if label == "askoffer" and _asks_the_price_of_a_term(stretch, table):
            label = "askmove"
        if label == "askoffer" and "budget" in stretch.text.split():
            named = alluded_to([word for word in stretch.words if word.kind is Kind.PLAIN], table) or named
        if label in _QUESTIONS:
            about = named[:1] or alluded_to(stretch.words, table)
            about *= not (label == "askpref" and _BESIDES.search(stretch.text))
            about = about or (sole(table.raised, table) if label == "askwhy" else [])
            acts.append(_about(_QUESTIONS[label], *about[: len(table.scales) - 1]))
        elif label in ("prefer", "indifferent"):
            kind = "state_preference" if label == "prefer" else "state_indifference"
            unbeaten = [word for word in stretch.words if word.chance("no") < 0.5]  # in a comparison
            issues = (
                named
                or table.asked[:1]
                or alluded_to(unbeaten, table)
                or closest(unbeaten, table)
                or sole(issues_in(tagged.words, table) or table.raised, table)
            )
            issues = [*issues[:1], *_ranked_next(stretch.words)] if label == "prefer" else issues
            acts += [_about(kind, issue) for issue in issues]
        elif label == "alternative" and "cite_alternative" not in table.kinds:
            name = (named or list(table.scales))[0]
            acts.append(Act("provide_argument", (Argument(name, table.scales[name].topic.favourite or ""),)))
        elif label == "threat" and _only_stands_firm(stretch, tagged):
            continue
        elif label in _BARE:
            acts.append(Act(_BARE[label]))
        elif label == "rebut":
            acts.append(Act("rebut_argument"))
    # "The rent. Everything else is secondary" is not indifferent to the rent.
    acts = [
        act
        for act in acts
        if act.kind != "state_indifference" or act._replace(kind="state_preference") not in acts
    ]
    if asks_needs and not any(act.kind.startswith("ask_") for act in acts):
        acts.append(Act("ask_preference"))
    return [*argument_in(tagged, table), *acts]


def _ranked_next(words: Sequence[Word]) -> list[str]:
    """As the title is in "salary first, then the title"."""
    named = [place for place, word in enumerate(words) if word.kind is Kind.TOPIC]
    is_ranked = len(named) > 1 and any(word.text in _RANKING for word in words[named[0] : named[1]])
    is_ranked = is_ranked and not any(word.text in ("more", "less") for word in words)  # "than", misspelt
    return issues_of(words[named[1]])[:1] if is_ranked else []


def _asks_which(words: Sequence[Word]) -> bool:
    """ "Which day suits you?" asks for a value, and not for how much the day matters."""
    which = any(word.text in ("which", "what") and name.kind is Kind.TOPIC for word, name in pairwise(words))
    return which and not _MATTERING & {word.text for word in words}


def _asks_the_price_of_a_term(question: Stretch, table: Table) -> bool:
    """ "What would it take to get the joint campaign?" wants a trade, and not the partner's position again."""
    return bool(table.theirs and re.search(r"\bwhat (?:would|will) it take\b", question.text))


def _only_stands_firm(threat: Stretch, tagged: Tagged) -> bool:
    """Beside an offer, "and no lower" is part of it, unless the speaker talks of an end."""
    return any(stretch.label == "offer" for stretch in tagged.stretches) and not _ENDING.search(threat.text)


def _about(kind: str, *issues: str) -> Act:
    return Act(kind, tuple(Argument("", issue) for issue in issues))
