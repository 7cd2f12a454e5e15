"""Numbers as people say them: "90k", "two and a half thousand", "a couple hundred", "two fifty"."""

import re
from decimal import Decimal

from dialman.language.tokens import WEEKDAYS

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_UNITS.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "k": 1000, "grand": 1000}
_SCALES |= dict.fromkeys(("million", "mil"), 1_000_000)
_VAGUE = {("a",): "1", ("half", "a"): "0.5", ("a", "couple"): "2", ("a", "couple", "of"): "2"}
_VAGUE |= {("a", "quarter", "of", "a"): "0.25", ("three", "quarters", "of", "a"): "0.75"}
# After these, "one" is a pronoun.
_BEFORE_PRONOUN = re.compile(
    r"that|this|the|which|no|any|another|other|without|first|second|third|fourth|last|middle|\w+(?:ier|est)"
    r"|later|morning|afternoon|\w+day"
)
_LONGEST = 12  # words in a number


def number(token: str) -> Decimal | None:
    return Decimal(token) if re.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?", token) else None


def digits(value: Decimal, separator: str = "") -> str:
    return f"{value.normalize():{separator}f}"


def in_digits(tokens: list[str], *, prices: bool = False) -> list[str]:
    """Write "ninety thousand" and "90 k" as 90000, and "am" and "pm" after a time or a day as words.

    With `prices`, "two fifty" is 250. Without, it stays two numbers, as it may be a time.
    """
    written: list[str] = []
    at = 0
    while at < len(tokens):
        token, previous = tokens[at], written[-1] if written else ""
        value, end = _number_at(tokens, at, prices)
        if token in ("am", "pm") and (previous in WEEKDAYS or re.fullmatch(r"\d\d?(?:[:.]?\d\d)?", previous)):
            token = "morning" if token == "am" else "afternoon"
        elif token == "one" and end == at + 1 and _BEFORE_PRONOUN.fullmatch(previous):
            pass
        elif value is not None and (end > at + 1 or not token[0].isdigit()):
            token = digits(value)
        written.append(token)
        at = max(end, at + 1)
    return written


def _first_part(tokens: list[str], at: int) -> tuple[Decimal | None, int]:
    for words, value in _VAGUE.items():
        end = at + len(words)
        if tuple(tokens[at:end]) == words and "".join(tokens[end : end + 1]) in _SCALES:
            return Decimal(value), end
    if tokens[at] in NUMBER_WORDS:
        return Decimal(NUMBER_WORDS[tokens[at]]), at + 1
    if tokens[at] in ("hundred", "thousand", "million"):
        return Decimal(1), at
    return number(tokens[at]), at + 1


def _number_at(tokens: list[str], at: int, prices: bool) -> tuple[Decimal | None, int]:
    """The number that starts at `at`, and where it ends."""
    part, end = _first_part(tokens, at)
    if part is None:
        return None, at
    total, scale = Decimal(0), 1
    while end < min(len(tokens), at + _LONGEST):
        word, previous, following = tokens[end], tokens[end - 1], "".join(tokens[end + 1 : end + 2])
        if word in _SCALES and part:
            scale = _SCALES[word]
            part *= scale
            if scale >= 1000:
                total, part = total + part, Decimal(0)
        elif tokens[end : end + 3] == ["and", "a", "half"]:
            part += Decimal(scale if previous in _SCALES else 1) / 2
            end += 2
        elif word == "point" and NUMBER_WORDS.get(following, 10) < 10:
            part += Decimal(NUMBER_WORDS[following]) / 10
            end += 1
        elif word in NUMBER_WORDS and (
            previous in ("hundred", "thousand", "million", "and")
            or (NUMBER_WORDS.get(previous, 0) >= 20 and NUMBER_WORDS[word] < 10)
        ):
            part += NUMBER_WORDS[word]
        elif prices and _drops_its_hundred(previous, word) and part < 100:
            part = 100 * part + NUMBER_WORDS[word]
        elif not (word == "and" and previous in ("hundred", "thousand") and following in NUMBER_WORDS):
            break
        end += 1
    return total + part, end


def _drops_its_hundred(previous: str, word: str) -> bool:
    """As "two fifty" does. "Sixty forty" is a split."""
    return 0 < NUMBER_WORDS.get(previous, 0) < 20 and NUMBER_WORDS.get(word, 0) >= 10
