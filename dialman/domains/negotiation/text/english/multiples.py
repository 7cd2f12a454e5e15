"""Terms that multiply the partner's: "double the pension", "a third of that"."""

import re
from collections.abc import Sequence
from decimal import Decimal

from dialman.domains.negotiation.text.english.scale import Amount
from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.terms import Terms, issues_of
from dialman.language.tagger import Kind, Word
from dialman.language.units import MONEY

_TIMES = {"double": 2, "twice": 2, "triple": 3, "treble": 3}
_PARTS = {"half": 2, "third": 3, "thirds": 3, "quarter": 4, "quarters": 4}
_OF_THEIRS = re.compile(r"(?:of )?(?:that|this|what|your|the asking)\b")
_NO_MULTIPLE = re.compile(r"twice (?!that|what|your|the|as)|double (?:check|room|bed)")


def add_multiples(words: Sequence[Word], table: Table, terms: Terms) -> list[Word]:
    """Add them to `terms`, and give back the other words."""
    for place, word in enumerate(words):
        named = [other for other in words[place + 1 : place + 4] if other.kind is Kind.TOPIC][:1]
        if word.kind is not Kind.PLAIN or not (factor := _factor(words, place)):
            continue
        sums = [name for name, scale in table.scales.items() if scale.unit == MONEY or len(table.scales) == 1]
        for name in issues_of(named[0])[:1] if named else sums[:1]:
            scale, (times, parts) = table.scales[name], factor
            if (start := scale.value(table.start(scale, True) or "")) is None:
                terms.ask(scale.question(), name)
            elif option := scale.option(Amount(scale.rounded(start * times / parts))):
                terms.package[name] = option
            else:
                terms.ask(scale.question(), name)
            used = [*words[place - (times > 1 < parts) : place + 1], *named]
            return [other for other in words if other not in used]
    return list(words)


def _factor(words: Sequence[Word], place: int) -> tuple[Decimal, int] | None:
    """As a numerator and a denominator."""
    text, following = words[place].text, " ".join(word.text for word in words[place + 1 : place + 4])
    if text in _TIMES and not _NO_MULTIPLE.match(f"{text} {following}"):
        return Decimal(_TIMES[text]), 1
    if text == "halve":
        return Decimal(1), 2
    if text in _PARTS and _OF_THEIRS.match(following):
        count = words[place - 1].value if place and text.endswith("s") else None
        return count or Decimal(1), _PARTS[text]
    return None
