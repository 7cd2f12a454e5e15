"""Whether a line gives a new reason, and what it argues for."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from dialman.acts import Act, Argument
from dialman.domains.negotiation.text.english.allusions import (
    closest,
    issues_for,
    issues_in,
    sole,
    telling_words,
    tokens_in,
)
from dialman.domains.negotiation.text.english.scale import Scale
from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.terms import issues_of
from dialman.language.numbers import in_digits
from dialman.language.tagger import Kind, Stretch, Tagged, Word
from dialman.language.tokens import tokenize
from dialman.language.vocabulary import roots, stem

ASIDES = ("chat", "greet", "ack", "yes")
SAID_BEFORE = re.compile(
    r"\b(?:as|like) (?:i|we) (?:have |already |just |keep )*(?:said|say|saying|mentioned|told you|explained)\b"
    r"|\b(?:i|we) (?:have )?already (?:said|mentioned|told you|explained)\b|\bi repeat\b"
)
_NEGATING = frozenset(["no", "not", "never", "without", "enough", "unless"])
_LIKELY = 0.5  # the least chance at which a line about goods is taken to give one
_REASON = 0.8  # more, as talk about terms is easily taken for one where no goods are divided
_REASONED = 0.3  # enough, for a refusal of some length
_HINTED = 0.1  # enough, where the line does nothing else
_BARE_NEED = 8  # words, as in "oh no, I need the food too"
_SAME_REASON = 0.75  # the share of its words that an earlier line had
_OWNED_UP = 0.25  # enough, where the speaker says that it is a repeat


def argument_in(tagged: Tagged, table: Table) -> Iterator[Act]:
    """At most one for a line, and none for a reason that has been given before."""
    reasons = [
        stretch
        for before, stretch in pairwise([None, *tagged.stretches])
        if stretch and stretch.label == "reason" and not _rests_on_nothing(stretch, before, table)
    ]
    if not _gives_a_reason(tagged, reasons, table) and not (reasons := _reasoned_refusals(tagged)):
        return
    words = _words(reasons or [max(tagged.stretches, key=lambda stretch: stretch.chance("reason", "prefer"))])
    if _is_repeated(words, tagged, table):
        return
    issue = _issue_of(words, tagged, table)
    if option := _argued_for(words, table.scales[issue], table):
        yield Act("provide_argument", (Argument(issue, option),))


def _words(stretches: Sequence[Stretch]) -> list[Word]:
    return [word for stretch in stretches for word in stretch.words]


def _rests_on_nothing(stretch: Stretch, before: Stretch | None, table: Table) -> bool:
    """What follows "so" is only as good as what it follows: "the sun is out, so you should pay more"."""
    is_concluded = stretch.words[0].text in ("so", "therefore", "hence") and not table.divided
    return is_concluded and before is not None and before.label in ("chat", "nonsense")


def _issue_of(words: Sequence[Word], tagged: Tagged, table: Table) -> str:
    """With no sign of any, it is the main sum or else the first issue, of those that are still to be won."""
    wishes = _words([stretch for stretch in tagged.stretches if stretch.label == "prefer"])
    sized = {name for word in words if word.chance("stray") < 0.5 for name in issues_for(word, table)}
    main = [table.main_sum] if table.main_sum else []
    unwon = [name for name, scale in table.scales.items() if table.theirs.get(name) != scale.topic.favourite]
    return (
        issues_in(words, table)
        or [name for name in main if name in sized]
        or issues_in(wishes, table)
        or sole(issues_in(tagged.words, table), table)
        or sole(table.asked, table)
        or [issue for word in words if word.kind is Kind.TOPIC for issue in issues_of(word)]
        or closest(words, table)
        or table.priorities
        or [name for name in main if name in unwon]
        or closest(words, table, 0)
        or unwon
        or list(table.scales)
    )[0]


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
        may_have_one = "nonsense" not in labels and len(tagged.words) > _BARE_NEED
        return bool(reasons or may_have_one) and chance > _LIKELY
    return bool(reasons) and chance > (_HINTED if labels <= {"reason", *ASIDES} else _REASON)


def _argued_for(words: Sequence[Word], scale: Scale, table: Table) -> str | None:
    """The speaker's best, unless the reason speaks for a compromise or against that very option."""
    named = [
        (word, option) for word in words for issue, option in word.meanings if issue == scale.name and option
    ]
    wanted = [option for word, option in named if word.chance("plain") > 0.8]
    feared = [option for word, option in named if word.chance("no") > 0.9]
    best = scale.topic.favourite
    if best in feared and best not in wanted and not _NEGATING & {word.text for word in words}:
        return next(iter(wanted), scale.opposite())
    against = (scale.opposite(), table.theirs.get(scale.name))
    return next((option for option in wanted if option not in against), best)


def _is_repeated(words: Sequence[Word], tagged: Tagged, table: Table) -> bool:
    tokens = SAID_BEFORE.sub("", " ".join(tokens_in(words))).split()
    said = telling_words(tokens) or set(tokens)
    needed = _OWNED_UP if SAID_BEFORE.search(" ".join(tokens_in(tagged.words))) else _SAME_REASON
    for line in table.earlier:
        earlier = in_digits(tokenize(line), prices=True)
        known = {root for token in earlier for root in (token, *roots(stem(token)))}
        if sum(bool(roots(word) & known) for word in said) >= needed * len(said):
            return True
    return False
