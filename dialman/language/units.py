"""What a number counts: money, percent or a length of time."""

from collections.abc import Iterable
from decimal import Decimal

MONEY, PERCENT = "money", "percent"
_CURRENCIES = frozenset(["dollar", "euro", "pound", "quid", "buck"])
# Each length of time, in the smaller units that it is a whole number of.
_TIMES: dict[str, dict[str, int]] = {
    "minute": {},
    "hour": {"minute": 60},
    "day": {},
    "night": {},
    "week": {"day": 7, "night": 7},
    "fortnight": {"week": 2, "day": 14, "night": 14},
    "month": {"week": 4, "day": 30},
    "year": {"month": 12, "week": 52},
}
_SHORT = {"min": "minute", "h": "hour", "wk": "week", "mo": "month", "mth": "month", "yr": "year"}


def unit_of(word: str) -> str | None:
    word = word.removesuffix("s")
    if word in _CURRENCIES:
        return MONEY
    word = _SHORT.get(word, word)
    return word if word == PERCENT or word in _TIMES else None


def first_unit(words: Iterable[str]) -> str | None:
    return next(filter(None, map(unit_of, words)), None)


def converted(value: Decimal, unit: str, wanted: str) -> Decimal | None:
    """`value` in another unit, or None where it cannot be said in that."""
    if unit == wanted:
        return value
    if wanted in _TIMES.get(unit, {}):
        return value * _TIMES[unit][wanted]
    return value / _TIMES[wanted][unit] if unit in _TIMES.get(wanted, {}) else None
