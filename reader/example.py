"""A line that a tagger learns from, and where the public corpora are."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dialman.language.numbers import in_digits
from dialman.language.tagger import Word
from dialman.language.tokens import tokenize
from dialman.language.words import unnamed

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


class Example(NamedTuple):
    words: list[Word]  # one with no role teaches none
    labels: list[set[str]]  # those that each word may have
    traits: Mapping[str, float]  # the chance of those that are known
    somewhere: tuple[set[str], ...] = ()  # for each, some word has one of its labels


def plain_words(text: str, role: str) -> list[Word]:
    words = [unnamed(token) for token in in_digits(tokenize(text), prices=True)]
    for word in words:
        word.role = role
    return words
