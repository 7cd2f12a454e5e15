"""Numbers are shown as people write them, and a name is the same however its accents are stored."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialman
from dialman.runtime.replay import open_log
from dialman.text import figure, folded, rough


def apart(text):
    return unicodedata.normalize("NFD", text)


def negotiation(folder, options, buyer, seller, spell=str):
    path = folder / "mine.toml"
    text = f"""kind = "negotiation"
        issues = {{ "café" = {options} }}
        roles."élève" = {{ no_deal = {min(buyer) - 1}, points = {{ "café" = {buyer} }} }}
        roles."gérant" = {{ no_deal = {min(seller) - 1}, points = {{ "café" = {seller} }} }}"""
    path.write_text(spell(text), "utf-8")
    return path


@pytest.mark.parametrize(
    ("value", "shown"),
    [(-1234567, "-1,234,567"), (12500.0, "12,500"), (0.1 + 0.2, "0.3"), (1e-5, "0.00001"), (-1e-12, "0")],
)
def test_figures(value, shown):
    assert figure(value) == shown


@given(st.integers(-(10**13), 10**13))
def test_whole_numbers_are_shown_exactly(value):
    assert figure(value) == rough(value) == f"{value:,}"


@given(st.text())
def test_folding_ignores_how_accents_are_stored(text):
    assert folded(apart(text)) == folded(text)


def test_a_briefing_shows_large_points_in_full(tmp_path):
    path = negotiation(tmp_path, [1, 2], [-1234567, 12500], [2, 1])
    briefing = dialman.Conversation(path, role="élève", partner="human").session.dialogue.briefing(0)
    assert "1 = -1,234,567, 2 = 12,500" in briefing


@pytest.mark.parametrize(("saved", "typed"), [(apart, str), (str, apart)])
def test_accents_match_however_they_are_saved_and_typed(tmp_path, saved, typed):
    path = negotiation(tmp_path, ["crème", "thé"], [1, 2], [2, 1], saved)
    talk = dialman.Conversation(path, role=typed("élève"), first=typed("élève"), partner="human")
    talk.say(typed("offer café=crème"))
    assert talk.say("accept").deal == {"café": "crème"}


def test_a_log_whose_names_have_their_accents_apart_opens(tmp_path):
    path, log = negotiation(tmp_path, ["crème", "thé"], [1, 2], [2, 1]), tmp_path / "log.jsonl"
    with dialman.Conversation(path, role="élève", first="élève", partner="human", log=log) as talk:
        talk.say("offer thé")
        talk.say("accept")
    log.write_text(apart(log.read_text("utf-8")), "utf-8")
    assert open_log(log).steps(0)[-1].after.deal() == {"café": "thé"}


@pytest.mark.parametrize(
    ("line", "option"),
    [("how about 5", "5"), ("how about -5", "-5"), ("how about minus five", "-5"), ("how about −5?", "-5")],
)
def test_a_sign_is_part_of_its_number(tmp_path, line, option):
    path = negotiation(tmp_path, [-5, 0, 5], [1, 2, 3], [3, 2, 1])
    talk = dialman.Conversation(path, role="élève", first="élève", partner="human")
    talk.say(line)
    assert talk.say("accept").confirm == {"café": option}
