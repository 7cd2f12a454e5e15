"""Model-written lines as people type them, read as chat and `dialman parse` read them."""

import json
from functools import cache
from pathlib import Path

import pytest

from dialman.cli.parse import answer
from dialman.runtime.opening import open_session
from dialman.scenarios import load_scenario

CASES = Path(__file__).with_name("cases")
LINES = [json.loads(line) for line in (CASES / "negotiation.jsonl").read_text(encoding="utf-8").splitlines()]


@cache
def opening(name, role):
    scenario = load_scenario(str(CASES / name) if name.endswith(".toml") else name)
    return scenario.opening(scenario.side(role))


def parse(speaker, text, after=""):
    return answer(opening(*speaker.split()), json.dumps({"text": text, "after": after}), 1)


@pytest.mark.parametrize("line", LINES, ids=lambda line: line["text"])
def test_a_line_has_the_wanted_acts_and_commits_to_nothing_else(line):
    """In `want`, || parts readings that are each right, and ? is a question."""
    acts = set(parse(f"{line['scenario']} {line['role']}", line["text"], line["after"])["acts"] or ["?"])
    commitments = {act for act in acts if act.startswith(("offer", "accept", "walk_away"))}
    readings = [set(filter(None, reading.split("; "))) for reading in line["want"].split(" || ")]
    assert any(commitments <= wanted <= acts for wanted in readings), acts


@pytest.mark.parametrize(
    ("speaker", "after", "text", "acts"),
    [
        ("used-car buyer", "offer 12000", "ill give you a third of that", "offer 4000"),
        ("used-car seller", "offer 4000", "double it and we can talk", "offer 8000"),
        ("job-offer candidate", "offer pension=10", "double the pension", "offer pension=20"),
        ("job-offer employer", "offer pension=20", "i am prepared to halve the pension", "offer pension=10"),
        ("shop grocer", "", "I propose 40% of the rent from the florist", "offer rent=40"),
        ("shop florist", "", "I propose 40% of the rent from the florist", "offer rent=40"),
        ("shop grocer", "", "all I ask is 60% from you on the rent", "offer rent=60"),
        ("shop florist", "", "how about medium heat", "offer temperature=middle"),
        ("campsite first", "", "i would like 2 extra water", "offer water=2"),
        ("campsite first", "", "i would like 2 food and a log", "offer food=2 firewood=1"),
        ("temperature grocer", "offer middle", "👍", "accept"),
    ],
)
def test_terms_that_take_working_out(speaker, after, text, acts):
    assert parse(speaker, text, after)["acts"][-1:] == [acts]


def test_a_second_sum_is_added_and_asked_about():
    assert "$7,500" in parse("used-car buyer", "7000 now and 500 next month", "offer 9000")["error"]


def test_a_sweetener_is_named_and_the_price_stands():
    line = "9000 and I'll throw in the roof rack"
    reply = parse("used-car seller", line)
    assert reply["acts"] == ["offer 9000"] and "roof rack" in reply["note"]
    assert "note" not in parse("used-car seller", "9000 if you pick it up today")
    with open_session("used-car", partner="human", first="seller", seed=0, log=False) as session:
        session.say(line)
        assert session.notes == [reply["note"]]


def last_turn(*lines):
    with open_session("job-offer", partner="human", first="employer", seed=0, log=False) as session:
        for line in lines:
            session.say(line)
        return session.turns[-1].acts[-1]


def test_terms_that_both_have_offered_stay_in():
    offers = "offer salary=60000 hours=9 car=no", "offer salary=120000 hours=9 car=yes"
    assert last_turn(*offers, "how about 90k") == "offer salary=90000 hours=9"
    assert last_turn(*offers, "offer salary=90000") == "offer salary=90000"


@pytest.mark.parametrize(
    ("line", "salary"), [("my offer stands", 60000), ("90k then, everything else the same", 90000)]
)
def test_the_speakers_own_offer_is_taken_up_again(line, salary):
    assert last_turn("offer salary=60000 car=no", "reject", line) == f"offer salary={salary} car=no"


def test_an_offer_that_they_have_left_can_be_proposed_to_them():
    offers = "offer hours=10", "offer salary=90000", "reject", "offer salary=120000"
    with open_session("job-offer", partner="human", first="employer", seed=0, log=False) as session:
        for offer in offers:
            session.say(offer)
        assert (
            session.preview("I'll take your previous offer").unread == "Are you offering a salary of 90,000?"
        )
