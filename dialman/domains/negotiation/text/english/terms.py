"""The terms of an offer, as they are gathered from its words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from dialman.domains.negotiation.text.english.scale import Amount
from dialman.domains.negotiation.text.english.table import Package
from dialman.language.tagger import Kind, Word
from dialman.language.thesaurus import PLAIN_WORDS
from dialman.language.units import MONEY, PERCENT, first_unit, unit_of

UNCHANGED = re.compile(
    r"(?:the )?(?:rest|everything else|else|otherwise) (?:(?:can|stays?|is|remains?) )*"
    r"(?:the same|unchanged|as (?:it is|is|before|in|i|we|you))\b"
)
CHATTY = 16  # in an offer of this many words, other things are named only in passing
_IDLE = ("stray", "no", "new")
_TIMES = {"once": 1, "twice": 2}
_FRACTIONS = {"half": 50, "quarter": 25, "quarters": 25}  # in percent
_NTH = {"second": 2, "third": 3, "fourth": 4, "fifth": 5, "tenth": 10}  # "a third set", "a fifth of the firm"
_COUNTS = {
    "a": 1,
    "an": 1,
    "one": 1,
    "another": 1,
    "single": 1,
    "both": 2,
    "couple": 2,
    "pair": 2,
    "no": 0,
    "none": 0,
    "nothing": 0,
}


@dataclass(slots=True)
class Terms:
    package: Package = field(default_factory=dict)
    certainty: float = 1.0
    unread: list[str] = field(default_factory=list)  # words that seem to be terms, and fit no issue
    wished: list[str] = field(default_factory=list)  # issues of which more is asked, with no amount to add to
    question: str = ""  # about the first term that is unclear
    unclear: list[str] = field(default_factory=list)  # the issues that it asks about
    choices: list[str] = field(default_factory=list)  # the options that it lists, where not all
    from_own: Package = field(
        default_factory=dict
    )  # the package, if its changes may be to the speaker's offer

    def ask(self, question: str, *issues: str, choices: Sequence[str] = ()) -> None:
        if not self.question:
            self.question, self.unclear, self.choices = question, list(issues), list(choices)

    def rely_on(self, chance: float) -> None:
        self.certainty = min(self.certainty, chance)


def is_meant(word: Word) -> bool:
    """Whether the word is part of what is proposed, and not only mentioned."""
    if word.kind is Kind.OPTION:
        return word.chance("no") < 0.5 and (word.chance("stray") < 0.9 or " " in word.text)
    return word.chance(*_IDLE) < 0.5


def role_of(word: Word) -> str:
    """Its likeliest part in the proposal."""
    return max((role for role in word.chances if role not in _IDLE), key=word.chances.__getitem__)


def issues_of(word: Word) -> list[str]:
    return list(dict.fromkeys(meaning.topic for meaning in word.meanings))


def is_halfway(word: Word) -> bool:
    return word.text == "halfway" or (is_meant(word) and role_of(word) == "half")


def is_exceeded(words: Sequence[Word], place: int) -> bool:
    """Whether a value is only a bound, as in "more than 9". "No more than 9" offers it."""
    before = [word.text for word in words[:place] if word.text != "dollar"]
    return before[-1:] == ["than"] and not {"no", "not", "never", "nothing"} & {*before}


def count_of(word: Word) -> Decimal | None:
    return Decimal(_COUNTS[word.text]) if word.text in _COUNTS else word.value


def amount_at(words: Sequence[Word], place: int) -> Amount | None:
    """The number there, with the unit beside it."""
    ahead = [word.text for word in words[place : place + 3]]
    if ahead[:2] == ["half", "a"] and (unit := first_unit(ahead[2:])):
        return Amount(Decimal("0.5"), unit)
    if ahead[0] in _TIMES:
        return Amount(Decimal(_TIMES[ahead[0]]))
    if ahead[0] == "a" and "".join(ahead[1:2]) in _NTH:
        return None
    if place and words[place - 1].text == "a" and ahead[0] in _NTH and len(ahead) > 1:
        if ahead[1:] == ["of", "the"]:
            return Amount(Decimal(100) / _NTH[ahead[0]], PERCENT)
        return Amount(Decimal(_NTH[ahead[0]])) if words[place + 1].kind is Kind.TOPIC else None
    if ahead[0] in _FRACTIONS:
        times = words[place - 1].value if place and ahead[0].endswith("s") else None
        return Amount(_FRACTIONS[ahead[0]] * (times or Decimal(1)), PERCENT)
    is_part = {*ahead[1:2]} & _FRACTIONS.keys() - {"half"} or (place and words[place - 1].text == "half")
    if is_part or (value := count_of(words[place])) is None:
        return None
    before = [word.text for word in words[max(0, place - 2) : place]]
    if ahead[1:2] in (["bills"], ["notes"]):  # "two $100 bills"
        counts = [word.value for word in words[max(0, place - 2) : place] if word.value]
        return Amount(value * (counts[-1] if counts else 1), MONEY)
    # "$" comes before its number, and "dollars" after.
    if before and before[-1] in ("dollar", "euro", "pound") and not before[0][0].isdigit():
        return Amount(value, MONEY)
    behind = [part for word in words[place + 1 : place + 3] for part in word.text.split()]
    behind = behind[1:] if behind[:1] in (["more"], ["extra"], ["less"], ["fewer"], ["of"]) else behind
    if behind and unit_of(behind[0]) and value > 400 and unit_of(behind[0]) != MONEY:
        return Amount(value)  # "90,000 year" is a salary for a year
    sign = behind and unit_of(behind[0]) == MONEY and "".join(behind[1:2])[:1].isdigit()
    return Amount(value, None if sign else first_unit(behind[:1]))


def unknown_terms(words: Sequence[Word], demand: re.Pattern[str] | None = None) -> list[str]:
    """Words that seem to name something to be agreed. One that goes with a known name only describes it.

    With `demand`, only those that follow it.
    """
    found = []
    for place, word in enumerate(words):
        if word.kind is not Kind.PLAIN or word.chance("new") < 0.9 or word.text in PLAIN_WORDS:
            continue
        beside = {other.kind for other in words[max(0, place - 1) : place + 2]}
        before = " ".join(other.text for other in words[:place])
        if len(word.text) > 1 and not unit_of(word.text) and not beside & {Kind.TOPIC, Kind.OPTION}:
            found += [word.text] * bool(demand is None or demand.search(before))
    return found
