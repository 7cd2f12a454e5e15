import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from dialman.language.spelling import Speller
from dialman.language.tokens import in_digits, tokenize


def plain(text):
    return " ".join(in_digits(tokenize(text)))


@pytest.mark.parametrize(
    "text",
    ["120000", "120,000", "120 000", "120.000", "120K", "120 grand", "0.12 million", "１２００００",
     "a hundred and twenty thousand", "one hundred twenty thousand"],
)  # fmt: skip
def test_ways_to_write_a_number(text):
    assert plain(text) == "120000"


@seed(7)
@settings(database=None)
@given(st.integers(1, 10**9))
def test_separators_and_scales(value):
    assert plain(f"{value:,}") == str(value)
    assert plain(f"{value}k") == str(value * 1000)


def test_contractions_and_pronouns():
    assert plain("I can’t, it's 9am") == "i can not , it is 9 morning"
    assert plain("one hour, the second one") == "1 hour , the second one"


def test_typos_are_mended_and_real_words_are_not():
    speller = Speller(["salary", "high", "hour", "water", "rent"])
    assert [speller.mended(word) for word in ("slary", "hihg", "watar")] == ["salary", "high", "water"]
    real = ["house", "later", "went", "except", "higher"]
    assert [speller.mended(word) for word in real] == real
