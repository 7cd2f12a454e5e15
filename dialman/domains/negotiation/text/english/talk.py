"""What a negotiator says besides offers and answers: reasons, questions, priorities and small talk."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from dialman.acts import Act, Argument
from dialman.domains.negotiation.text.english.allusions import (
    alluded_to,
    issues_for,
    telling_words,
    tokens_in,
)
from dialman.domains.negotiation.text.english.scale import Scale
from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.terms import issues_of
from dialman.domains.negotiation.text.english.weights import tagger
from dialman.language.numbers import in_digits
from dialman.language.tagger import Kind, Stretch, Tagged, Word
from dialman.language.tokens import tokenize
from dialman.language.vocabulary import stem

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
_REASON = 0.8  # more, as talk about terms is easily taken for one where no goods are divided
_REASONED = 0.3  # enough, for a refusal of some length
_HINTED = 0.1  # enough, where the line does nothing else
_BARE_NEED = 8  # words, as in "oh no, I need the food too"
_FAINT = 0.65  # beside other stretches, one that is less likely than this says nothing
_SAME_REASON = 0.75  # the share of its words that an earlier line had
_CLEARLY_CLOSER = 0.08  # in cosine
_ASIDES = ("chat", "greet", "ack", "yes")


def talk_in(tagged: Tagged, table: Table) -> list[Act]:
    acts: list[Act] = []
    telling = [stretch for stretch in tagged.stretches if stretch.label not in _ASIDES]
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
            about = about or (_sole(table.raised, table) if label == "askwhy" else [])
            acts.append(_about(_QUESTIONS[label], *about[: len(table.scales) - 1]))
        elif label in ("prefer", "indifferent"):
            kind = "state_preference" if label == "prefer" else "state_indifference"
            unbeaten = [word for word in stretch.words if word.chance("no") < 0.5]  # in a comparison
            issues = (
                named
                or table.asked[:1]
                or alluded_to(unbeaten, table)
                or _closest(unbeaten, table, _CLEARLY_CLOSER)
                or _sole(issues_in(_words(tagged.stretches), table) or table.raised, table)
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
    return [*_argument(tagged, table), *acts]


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


def _words(stretches: Sequence[Stretch]) -> list[Word]:
    return [word for stretch in stretches for word in stretch.words]


def _sole(issues: list[str], table: Table) -> list[str]:
    return issues if len(issues) == 1 else list(table.scales) if len(table.scales) == 1 else []


def _about(kind: str, *issues: str) -> Act:
    return Act(kind, tuple(Argument("", issue) for issue in issues))


def _argument(tagged: Tagged, table: Table) -> Iterator[Act]:
    """At most one for a line, and none for a reason that has been given before."""
    reasons = [stretch for stretch in tagged.stretches if stretch.label == "reason"]
    if not _gives_a_reason(tagged, reasons, table) and not (reasons := _reasoned_refusals(tagged)):
        return
    words = _words(reasons or [max(tagged.stretches, key=lambda stretch: stretch.chance("reason", "prefer"))])
    if _is_repeated(words, table):
        return
    wishes = _words([stretch for stretch in tagged.stretches if stretch.label == "prefer"])
    issues = (
        issues_in(words, table)
        or issues_in(wishes, table)
        or _sole(issues_in(_words(tagged.stretches), table), table)
        or _sole(table.asked, table)
        or [issue for word in words if word.kind is Kind.TOPIC for issue in issues_of(word)]
        or _closest(words, table, _CLEARLY_CLOSER)
        or table.priorities
        or _closest(words, table, 0)
        or list(table.scales)
    )
    if option := _argued_for(words, table.scales[issues[0]], table):
        yield Act("provide_argument", (Argument(issues[0], option),))


def _reasoned_refusals(tagged: Tagged) -> list[Stretch]:
    """A stretch has one label, though "our singer can't manage three sets" both refuses and says why."""
    return [
        stretch
        for stretch in tagged.stretches
        if stretch.label == "reject" and len(stretch.words) > _BARE_NEED
        if max(tagged.traits["reason"], stretch.chance("reason")) > _REASONED
    ]


def _gives_a_reason(tagged: Tagged, reasons: Sequence[Stretch], table: Table) -> bool:
    """Where goods are divided, the line as a whole can be a reason. Elsewhere some words must give one."""
    labels, chance = {stretch.label for stretch in tagged.stretches}, tagged.traits["reason"]
    if table.divided:
        may_have_one = "nonsense" not in labels and len(_words(tagged.stretches)) > _BARE_NEED
        return chance > _TRAIT and bool(reasons or may_have_one)
    return bool(reasons) and chance > (_HINTED if labels <= {"reason", *_ASIDES} else _REASON)


def _argued_for(words: Sequence[Word], scale: Scale, table: Table) -> str | None:
    """The speaker's best, unless the reason speaks for a compromise."""
    against = (scale.opposite(), table.theirs.get(scale.name))
    for word in words:
        for issue, option in word.meanings if word.chance("plain") > 0.8 else ():
            if issue == scale.name and option and option not in against:
                return option
    return scale.topic.favourite


@lru_cache(maxsize=256)
def _telling_in(text: str) -> list[str]:
    return sorted(telling_words(tokenize(text)))


def _is_repeated(words: Sequence[Word], table: Table) -> bool:
    said = telling_words(tokens_in(words)) or set(tokens_in(words))
    for line in table.earlier:
        tokens = in_digits(tokenize(line), prices=True)
        if len(said & {*tokens, *map(stem, tokens)}) >= _SAME_REASON * len(said):
            return True
    return False


def _closest(words: Sequence[Word], table: Table, lead: float) -> list[str]:
    """The issue whose name and stock arguments are most like the reason, where one has that `lead`."""
    said = sorted(telling_words(tokens_in(words)))
    if len(table.scales) == 1 or not said:
        return _sole([], table)
    scores = []
    for name, scale in table.scales.items():
        known = _telling_in(" ".join([scale.label, *scale.topic.reasons])) or [name]
        likeness = tagger().likeness(said, known).max(axis=1)
        scores.append((float((likeness**2).mean()), name))
    (best, name), (second, _), *_ = [*sorted(scores, reverse=True), (0.0, "")]
    return [name] if best - second >= lead else []
