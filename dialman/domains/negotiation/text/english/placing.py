"""Which issue each value in an offer belongs to."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dialman.domains.negotiation.text.english.scale import Amount, Scale
from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.terms import amount_at, issues_of, role_of
from dialman.language.tagger import Kind, Word
from dialman.language.thesaurus import SCALE_WORDS
from dialman.language.units import MONEY, PERCENT, unit_of

CHANGES = ("up", "down", "me+", "you+")
_BREAKS = frozenset([",", ".", ";", "!", "?", "and", "but", "if", "with", "plus", "or"])
# The evidence for an issue is a sum of these.
_IS_OPTION, _AS_SHORTHAND, _AMONG_OPTIONS, _NEAR_OPTIONS = 4.0, 2.5, 1.5, 0.5
_NAMED, _SAME_UNIT, _ASKED_ABOUT, _IN_PLAY = 5.0, 2.0, 1.0, 0.6
_MAIN = 1.6  # enough to outweigh a listed option of a lesser sum
_TAKEN = 2.5  # against an issue that already has a value
_CLEAR_LEAD = 0.5


class Placed(NamedTuple):
    place: int
    issues: list[str]  # several where it could as well be any, and none where it fits nowhere


def place_values(words: Sequence[Word], places: Sequence[int], table: Table) -> list[Placed]:
    """The plainest value goes first, and its issue is then less likely for the others."""
    evidence = {place: dict(_evidence(words, place, table)) for place in places}
    placed = []
    while evidence:
        place = max(evidence, key=lambda place: _lead(evidence[place]))
        scores = evidence.pop(place)
        best = max(scores.values(), default=0)
        issues = [name for name, score in scores.items() if score > best - _CLEAR_LEAD]
        placed.append(Placed(place, issues))
        for others in evidence.values() if len(issues) == 1 else ():
            if issues[0] in others:
                others[issues[0]] -= _TAKEN
    return sorted(placed)


def _lead(scores: dict[str, float]) -> float:
    best, second, *_ = [*sorted(scores.values(), reverse=True), 0, 0]
    return best - second


def _evidence(words: Sequence[Word], place: int, table: Table) -> Iterator[tuple[str, float]]:
    word, amount = words[place], amount_at(words, place)
    for name, scale in table.scales.items():
        named = nearness(words, place, name)
        if word.kind is Kind.OPTION:
            # "A low rent" is about the rent, even where only the temperature has a low.
            borrowed = word.text in SCALE_WORDS and named > 0.9 and scale.extent
            fit = _IS_OPTION if name in issues_of(word) or borrowed else None
        elif word.text in ("yes", "no", "none"):
            fit = _IS_OPTION if named and (scale.present if word.text == "yes" else scale.absent) else None
        elif amount is None:
            fit = None
        elif role_of(word) in CHANGES:
            fit = _fit_of_change(amount, scale)
        else:
            fit = _fit(amount, scale, 1 if _measures(words, place, name) else named)
        if amount and fit is not None and _measures(words, place, name):
            fit += _NAMED
        if fit is not None:
            fit += _NAMED * named + (_unit_evidence(amount, scale, table) if amount else 0)
            fit += 2 * _ASKED_ABOUT * (name in table.doubted) + _ASKED_ABOUT * (name in table.asked)
            fit += _MAIN * (
                name == table.main_sum and word.kind is Kind.NUMBER and _is_bare_sum(words, place, table)
            )
            yield name, fit + _IN_PLAY * (name in table.offered)


def _is_bare_sum(words: Sequence[Word], place: int, table: Table) -> bool:
    """Whether it could be another issue's sum too, and neither its words nor a question say that it is."""
    amount = amount_at(words, place)
    others = [name for name, scale in table.scales.items() if scale.unit == MONEY and name != table.main_sum]
    return (
        bool(amount and amount.unit in (None, MONEY) and others)
        and not {*others} & {*table.asked, *table.doubted[:1]}
        and not any(nearness(words, place, name) > 0.5 for name in others)
    )


def _unit_evidence(amount: Amount, scale: Scale, table: Table) -> float:
    if scale.counts(amount):
        return _SAME_UNIT * (1 if amount.unit == scale.unit else 0.6)
    return -_SAME_UNIT * any(other.counts(amount) for other in table.scales.values())


def _measures(words: Sequence[Word], place: int, issue: str) -> bool:
    """As the length does in "two months deposit", whatever the deposit is counted in."""
    unit, name, following, *_ = [*words[place + 1 : place + 4], Word("."), Word("."), Word(".")]
    is_named = name.kind is Kind.TOPIC and issue in issues_of(name)
    return is_named and unit_of(unit.text) not in (None, MONEY, PERCENT) and following.text in _BREAKS


def _fit(amount: Amount, scale: Scale, named: float) -> float | None:
    if scale.option(amount):
        return _IS_OPTION - bool(scale.topic.range)
    if not scale.extent or (value := scale.in_own_unit(amount)) is None:
        return 0 if named > 0.9 and scale.extent else None
    if as_shorthand(amount, scale):
        return _AS_SHORTHAND
    low, high = scale.extent
    if low <= value <= high:
        return _AMONG_OPTIONS
    if low / 3 <= value <= high * 3:
        return _NEAR_OPTIONS
    return -_IS_OPTION / 2 if named or (amount.unit and scale.unit) else None


def _fit_of_change(amount: Amount, scale: Scale) -> float | None:
    if not scale.extent:
        return None
    if amount.unit == PERCENT:
        # Alone, "20% less" is of a sum of money, whatever else is counted in percent.
        return _IS_OPTION + _SAME_UNIT if scale.unit == MONEY else _AMONG_OPTIONS
    value, (low, high) = scale.in_own_unit(amount), scale.extent
    if value is None:
        return None
    is_step = (high - low) / 100 <= value <= high - low
    return _IS_OPTION + _IN_PLAY * (scale.unit == MONEY) if is_step else _NEAR_OPTIONS


def as_shorthand(amount: Amount, scale: Scale) -> str | None:
    """People leave off the thousands, as in "90" for 90,000, and the point, as in "eighteen fifty"."""
    if amount.unit not in (None, MONEY) or not scale.extent:
        return None
    if scale.unit == MONEY and scale.extent[1] < 100 < amount.value and amount.value % 100:
        return scale.option(Amount(amount.value / 100))
    return scale.option(Amount(amount.value * 1000)) if amount.value < scale.extent[0] / 10 else None


def nearness(words: Sequence[Word], place: int, issue: str) -> float:
    """From 0 to 1, how plainly the issue's name goes with the value at `place`."""
    start, end = place, place + 1
    while start and words[start - 1].text not in _BREAKS:
        start -= 1
    while end < len(words) and words[end].text not in _BREAKS:
        end += 1
    # In "rent 900 deposit 500" names come first, and in "900 rent 500 deposit" last.
    marked = [
        word.kind for word in words[start:end] if word.kind is not Kind.PLAIN and word.chance("stray") < 0.5
    ]
    names_lead = marked[:1] == [Kind.TOPIC]
    best = 0.0
    for at, word in enumerate(words):
        if word.kind is Kind.TOPIC and issue in issues_of(word):
            between = words[min(at, place) + 1 : max(at, place)]
            gap = sum(
                other.text not in (PERCENT, "dollar", "euro", "pound", "of", "the") for other in between
            )
            near = max(0.3, 1 - 0.12 * gap) * (1 if (at < place) == names_lead or len(marked) < 3 else 0.6)
            near *= 1 if start <= at < end else 0.4
            near *= 0.4 if any(other.kind is not Kind.PLAIN for other in between) else 1
            best = max(best, near * (1 - 0.6 * word.chance("stray")))
    return best
