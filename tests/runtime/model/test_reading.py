import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

from dialman import InputError
from dialman.runtime.opening import open_session
from tests.runtime.model.mock_server import schema_of

WHOLE = "offer salary=120000 position=qa hours=8 pension=20 promotion=fast car=yes"


@pytest.fixture
def employer(server, facing):
    return facing(
        WHOLE, scenario="job-offer", role="employer", first="candidate", language_model=server.model()
    )


def said(session, line):
    """The person's acts, or the question after a ?."""
    before = len(session.turns)
    try:
        session.say(line)
    except InputError as question:
        assert len(session.turns) == before
        return f"? {question}"
    return "; ".join(session.turns[before].acts)


def menu(server):
    choices = schema_of(server.readings[-1])["properties"]["acts"]["items"]["anyOf"]
    fields = [choice["properties"] for choice in choices]
    return {each["act"]["enum"][0]: each.get("about", {}).get("items", {}).get("enum") for each in fields}


def test_the_schema_has_the_legal_acts_and_the_values_that_the_line_holds(server, facing):
    session = facing(WHOLE, scenario="job-offer", role="employer", language_model=server.model())
    session.say("Hello there, how are you?")
    assert not {"accept", "reject", "offer"} & menu(server).keys()
    session.say("How about ninety thousand?")
    assert menu(server)["offer"] == ["salary=90000"]
    assert menu(server)["accept"] is None


def test_the_model_has_its_way_in_what_commits_to_nothing(server, employer):
    server.acts = "ask_preference pension"
    assert said(employer, "Tell me about your golden years") == "ask_preference pension"
    assert employer.turns[1].said == "Tell me about your golden years"


@pytest.mark.parametrize(
    "acts",
    [
        "offer salary=60000",
        "offer salary=90000 hours=10",
        "offer salary=95000",
        "offer",
        "bribe",
        "walk_away; greet",
        "elaborate",
    ],
)
def test_a_reading_that_invents_or_could_not_be_typed_is_void(server, employer, acts):
    server.acts = acts
    assert said(employer, "How about 90,000?") == "offer salary=90000"


@pytest.mark.parametrize(
    ("acts", "question"),
    [("accept", "accept a salary of 120,000"), ("walk_away", "leave"), ("offer salary=120000", "120,000")],
)
@pytest.mark.parametrize("answer", ["yes", "no"])
def test_what_only_the_model_takes_for_a_commitment_is_asked_about(server, employer, acts, question, answer):
    server.acts = acts
    asked = said(employer, "120k is far too much")
    assert re.match(rf"\? Do you mean to .*{question}", asked)
    assert "=" not in asked
    assert said(employer, answer) == (acts if answer == "yes" else "reject")
    assert employer.turns[1].said == "120k is far too much"


def test_where_the_two_differ_each_reading_is_put_in_turn(server, employer):
    server.acts = "accept"
    assert "90,000" in said(employer, "How about 90,000?")
    assert "accept a salary of 120,000" in said(employer, "no")
    assert "nothing was passed on" in said(employer, "no")


def test_what_both_read_needs_no_question(server, employer):
    server.acts = "accept"
    assert said(employer, "Tough terms. I accept your offer") == "accept"
    assert len(server.readings) == 1
    assert employer.pending_deal


def test_a_number_in_a_range_must_be_in_the_line_or_follow_from_it(server, facing):
    seats = {"scenario": "used-car", "role": "buyer", "first": "seller"}
    session = facing("offer price=9000", **seats, language_model=server.model())
    server.acts = "offer price=7950"
    assert said(session, "I could pay 7,850").endswith("7850")
    assert menu(server)["offer"] == ["price=7850"]


def test_a_repeated_line_is_left_to_the_built_in_reader(server, employer):
    server.acts = "provide_argument salary"
    assert said(employer, "Because bananas").startswith("provide_argument")
    assert not said(employer, "Because bananas").startswith("provide_argument")


def test_between_two_people_a_difference_blocks_no_line(server):
    seats = {"role": "employer", "first": "employer", "partner": "human", "log": False}
    server.acts = "walk_away"
    session = open_session("job-offer", **seats, language_model=server.model())
    assert said(session, "How about 90,000?") == "offer salary=90000"


def test_in_a_booking_the_model_reads_what_the_rules_cannot_and_ends_nothing(server, facing):
    seats = {"scenario": "appointment", "role": "patient", "first": "receptionist"}
    session = facing("request_info professional", **seats, language_model=server.model())
    server.acts = "goodbye"
    assert "ends the dialogue" in said(session, "Zounds, gadzooks")
    server.acts = "provide_info professional=doctor"
    assert said(session, "Zounds, gadzooks").startswith("?")
    server.acts = "request_info professional"
    assert said(session, "Zounds, gadzooks") == "request_info professional"


@pytest.fixture
def canvass(monkeypatch):
    """The domain of docs/domains.md, which has no English of its own."""
    page = (Path(__file__).parents[3] / "docs/domains.md").read_text()
    module = ModuleType("canvass")
    monkeypatch.setitem(sys.modules, "canvass", module)
    exec(re.search("```python\n(.*?)```", page, re.DOTALL)[1], vars(module))
    return module.Canvass({"kind": "canvass", "name": "canvass"}, "canvass", None)


def test_a_domain_with_no_english_gets_some(server, canvass):
    seats = {"role": canvass.roles[0], "partner": canvass.profiles(1)[0], "seed": 1, "log": False}
    session = open_session(canvass, **seats, language_model=server.model())
    server.acts = "tell_story"
    assert said(session, "Let me tell you about the puppy we rescued") == "tell_story"
    assert session.turns[-1].said.startswith("Hmm.")
    server.acts = "ask 5"
    assert said(session, "Could you spare a little?").startswith("?")
    assert said(session, "Could you spare five pounds?") == "ask 5"
