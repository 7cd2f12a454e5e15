import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from dialman.language.numbers import in_digits
from dialman.language.spelling import Speller
from dialman.language.tokens import tokenize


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


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("two and a half thousand", "2500"),
        ("one and a half grand", "1500"),
        ("half a million", "500000"),
        ("a million and a half", "1500000"),
        ("two fifty", "250"),
        ("twelve twenty five", "1225"),
        ("seventy five hundred", "7500"),
        ("two point five k", "2500"),
        ("1,5k", "1500"),
        ("hundred", "100"),
        ("a grand", "1000"),
        ("a couple of hundred", "200"),
        ("sixty forty", "60 40"),
    ],
)
def test_prices_as_they_are_spoken(text, value):
    assert " ".join(in_digits(tokenize(text), prices=True)) == value


def test_a_time_is_no_price():
    assert plain("two fifty") == "2 50"
