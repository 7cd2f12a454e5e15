"""A line as the words that the tagger takes, with the scenario's names and the numbers marked."""

import re
from collections.abc import Callable
from itertools import pairwise

from dialman.language.clock import time_at
from dialman.language.numbers import digits, in_digits, number
from dialman.language.tagger import Kind, Word
from dialman.language.tokens import tokens_of
from dialman.language.units import MONEY, unit_of
from dialman.language.vocabulary import Meaning, Span, Vocabulary

_SHORTEST_PART = 2  # letters
_MILLION = 1_000_000
_HUNDREDTHS = ("cent", "cents", "p", "pence")
_RATIO = re.compile(r"\b([3-9]\d):(\d\d)\b")  # "60:40" is no time
_AND_A_HALF = re.compile(r"\b(?:an?|(\w+)) (hour|day|week|month|year)s? and a half\b", re.IGNORECASE)
_NUMBERED = re.compile(
    r"(?<!\S)(?:[1-9]\)(?=.* [2-9]\))|(?<=\S )[2-9]\)(?= \w))"
)  # as in "1) warm 2) flyers"
_MISSPELT_THAN = re.compile(r"\b(more|less|higher|lower|better) then (?=[$€£]?\d)", re.IGNORECASE)


def words_of(text: str, vocabulary: Vocabulary, is_word: Callable[[str], bool]) -> list[Word]:
    """What `is_word` knows is taken for a form of a name, or for a typo, only beside the rest of that name."""
    text = _RATIO.sub(r"\1 \2", _MISSPELT_THAN.sub(r"\1 than ", text))
    text = _AND_A_HALF.sub(
        lambda half: f"{half[1] or 'one'} and a half {half[2]}s", _NUMBERED.sub(" , ", text)
    )
    if vocabulary.signed:
        text = re.sub(r"(?<![\w%])[-−](?=\d)", " minus ", text)
    tokens = _as_names(tokens_of(text), vocabulary, is_word)
    tokens = _joined(in_digits(tokens, prices=True), vocabulary)
    spans = {span.start: span for span in vocabulary.spans(tokens) if not _is_currency(span, tokens)}
    words, at = [], 0
    while at < len(tokens):
        if span := spans.get(at) or _time_at(tokens, at, vocabulary):
            kind = Kind.OPTION if any(meaning.option for meaning in span.meanings) else Kind.TOPIC
            words.append(Word(" ".join(tokens[at : span.end]), kind, span.meanings))
        else:
            words.append(unnamed(tokens[at]))
        at = span.end if span else at + 1
    return words


def _as_names(tokens: list[str], vocabulary: Vocabulary, is_word: Callable[[str], bool]) -> list[str]:
    """With other forms of the scenario's names, and slips for them, written as those names."""
    tokens = [
        token if is_word(token) else vocabulary.kindred(token) or vocabulary.speller.mended(token)
        for token in tokens
    ]
    for at, (first, second) in enumerate(pairwise(tokens)):
        tokens[at + 1] = vocabulary.completed(first, second) or second
        if (named := vocabulary.meanings(second)) and (option := vocabulary.kindred(first)):
            meant = vocabulary.meanings(option)[0]
            if meant.option and Meaning(meant.topic) in named:  # "fully soundproofed"
                tokens[at] = option
    return tokens


def _time_at(tokens: list[str], at: int, vocabulary: Vocabulary) -> Span | None:
    """A time of day that is one of the options, such as "2pm" for 14:00."""
    if not (vocabulary.times and (time := time_at(tokens, at))):
        return None
    meanings = tuple(meaning for minutes in time.readings for meaning in vocabulary.times.get(minutes, ()))
    is_a_time = time.certain or not vocabulary.numbers
    return Span(at, at + time.length, meanings) if meanings and is_a_time else None


def _is_currency(span: Span, tokens: list[str]) -> bool:
    """Beside a number it is that number's unit, even where the scenario has it as a name for the price."""
    beside = tokens[max(0, span.start - 1) : span.end + 1]
    return span.end == span.start + 1 and unit_of(tokens[span.start]) == MONEY and any(map(number, beside))


def unnamed(token: str) -> Word:
    value = number(token)
    return Word(token, Kind.PLAIN if value is None else Kind.NUMBER, value=value)


def _joined(tokens: list[str], vocabulary: Vocabulary) -> list[str]:
    """ "minus 5", "2m" and "1 500" as one number each, where the scenario has such numbers.

    "Clean up" or "mid-roll" is one word where that is one of the scenario's names.
    """
    joined: list[str] = []
    for token in tokens:
        previous, value = "".join(joined[-1:]), number(token)
        if value and vocabulary.signed and previous in ("minus", "negative"):
            joined[-1] = digits(-value)
        elif token in _HUNDREDTHS and (count := number(previous)):
            joined[-1:] = [digits(count / 100), "dollar"]
        elif token == "m" and (count := number(previous)) and vocabulary.spans_number(int(count * _MILLION)):
            joined[-1] = digits(count * _MILLION)
        elif (
            re.fullmatch(r"[0-9]{1,3} [0-9]{3}", f"{previous} {token}")
            and vocabulary.spans_number(int(previous + token))
            and not vocabulary.spans_number(int(previous))
        ) or _is_compound(previous, token, vocabulary):
            joined[-1] += token
        else:
            joined.append(token)
    return joined


def _is_compound(first: str, second: str, vocabulary: Vocabulary) -> bool:
    is_long = min(len(first), len(second)) >= _SHORTEST_PART and (first + second).isalpha()
    return is_long and bool(vocabulary.meanings(first + second)) and not vocabulary.meanings(first, second)
