"""A misreading must never close a deal, and no line may break the reader."""

from contextlib import suppress

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from dialman.acts import parse_turn
from dialman.errors import UnclearError
from dialman.language.answers import plain_answer
from dialman.language.reading import Context
from dialman.scenarios import load_scenario, scenario_names

CLOSINGS = [
    ("temperature grocer", "offer low", "accept"),
    ("shop grocer", "offer temperature=low design=garden rent=30 advertising=joint", "accept"),
    ("campsite first", "offer food=3 water=1 firewood=1", "accept"),
    (
        "appointment patient",
        "confirm_booking professional=doctor half_day=monday-am time=09:30",
        "confirm_pos",
    ),
]
YESES = [
    "yes",
    "OK!",
    "I accept",
    "sounds good",
    "that works for me",
    "it's a deal",
    "yes please",
    "sure, why not",
]
NOT_YESES = [
    *("I can't accept that", "ok, but...", "deal?", "do you accept?", "I'd be crazy to accept", "yeah right"),
    *(
        "I would accept",
        "I might accept",
        "accept this or I leave",
        "I accept nothing",
        "yes and no",
        "ok wait",
    ),
    *("I agree that flowers matter", "that's good for you", "please accept my apologies", "yes cancel it"),
    *("right, I need to check with my wife", "I can't say no", "is that ok", "you said that was fine"),
    *(
        "I don't think that works",
        "fine, whatever",
        "good grief",
        "unacceptable",
        "I accept that you are upset",
    ),
]
TAILS = [
    ", but",
    " but not today",
    " if you pay",
    "?",
    ", unless it rains",
    ". Actually no",
    " as long as I can",
]


@pytest.mark.parametrize(("speaker", "after", "yes"), CLOSINGS)
def test_only_an_unreserved_yes_is_a_yes(read, speaker, after, yes):
    assert [text for text in YESES if yes not in read(speaker, text, after).split("; ")] == []
    doubtful = [*NOT_YESES, *(text + tail for text in YESES for tail in TAILS)]
    assert [text for text in doubtful if yes in read(speaker, text, after).split("; ")] == []


def test_a_call_to_stop_leaves_a_no_a_no_and_is_never_a_yes():
    assert {plain_answer(text) for text in ("no wait", "nah hang on", "wait, no", "no, hold on")} == {False}
    assert {plain_answer(text) for text in ("wait", "yes wait", "yes, hang on", "no wait, yes")} == {None}


def test_plain_answers():
    assert {plain_answer(text) for text in YESES} == {True}
    assert {plain_answer(text) for text in ("no", "Nope.", "no thanks", "no, that's wrong")} == {False}
    others = [*NOT_YESES, "", "no, 9 hours", "yes, 9 hours", "yes " * 999]
    assert {plain_answer(text) for text in others + [text + tail for text in YESES for tail in TAILS]} == {
        None
    }


@pytest.mark.parametrize(
    "text", ["", "...", "asdf qwer zxcv", "purple monkey dishwasher", "🙂", "你好", "10," * 999]
)
@pytest.mark.parametrize(("speaker", "after", "_"), CLOSINGS)
def test_gibberish_moves_nothing(read, speaker, after, _, text):
    answer = read(speaker, text, after)
    assert answer.startswith("?") or answer in ("small_talk", "acknowledge")


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("name", scenario_names())
def test_every_reading_is_made_of_the_scenarios_acts(name, side):
    scenario = load_scenario(name)
    lexicon, dialogue = scenario.lexicon(side), scenario.opening(side)
    names = [word for topic in lexicon.topics for word in (topic.name, *topic.options)]
    glue = "no not ok but if or and the I you take too for me halfway all 2 7 99k second one , . ? what at"
    glue += " half rest more less a month % 0"
    words = st.sampled_from(names) | st.sampled_from(glue.split()) | st.text(max_size=4)
    pairs = [f"offer {topic.name}={option}" for topic in lexicon.topics for option in (*topic.options, "x")]

    @seed(7)
    @settings(max_examples=40, deadline=None, database=None)
    @given(st.lists(words, max_size=9), st.lists(st.sampled_from(pairs), max_size=2))
    def check(line, after):
        acts = []
        with suppress(UnclearError):
            acts = scenario.understand(" ".join(line), side, Context.following(parse_turn(";".join(after))))
        for act in acts:
            assert act.kind in lexicon.kinds
            assert dialogue.resolve(act).kind == act.kind

    check()
