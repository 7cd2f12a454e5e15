"""What reaches the server, judged on the bodies of the requests."""

import json

from dialman import Conversation
from dialman.runtime.opening import open_session
from dialman.scenarios import scenario_from


def lease(landlord, tenant):
    roles = {
        name: {
            "no_deal": no_deal,
            "briefing": f"Secret of the {name}.",
            "points": {"rent": rent, "term": term},
        }
        for name, (no_deal, rent, term) in (("landlord", landlord), ("tenant", tenant))
    }
    issues = {"rent": ["low", "middle", "high"], "term": ["short", "long"]}
    return scenario_from({"kind": "negotiation", "name": "lease", "issues": issues, "roles": roles}, "lease")


LANDLORD, TENANT = (2113, [0, 2517, 4339], [0, 5741]), (2531, [7013, 4057, 0], [3067, 0])


def test_no_points_briefing_or_mind_is_sent(server):
    scenario = lease(LANDLORD, TENANT)
    talk = Conversation(scenario, role="tenant", first="landlord", seed=1, language_model=server.model())
    for line in (
        "What matters most to you?",
        "How about a low rent and a short term?",
        "I am short of money",
    ):
        talk.say(line)
    sent = json.dumps(server.requests)
    assert len(server.readings) == 3 < len(server.requests)
    for secret in (2113, 2517, 4339, 5741, 2531, 7013, 4057, 3067, 4339 + 5741, 7013 + 3067):
        assert str(secret) not in sent
        assert f"{secret:,}" not in sent
    assert "Secret" not in sent
    assert talk.session.name(0) not in sent


def test_a_request_to_read_is_the_same_whatever_the_points(server):
    for tenant in (TENANT, (10, [0, 5, 9], [0, 90])):
        seats = {"role": "tenant", "first": "tenant", "partner": "human", "log": False}
        open_session(lease(LANDLORD, tenant), **seats, language_model=server.model()).say("Maybe a low rent?")
    first, second = server.requests
    assert first == second


def test_a_caller_s_request_shows_nothing_of_the_calendar(server):
    seats = {"role": "patient", "first": "patient", "partner": "human", "log": False}
    session = open_session("appointment", **seats, language_model=server.model())
    session.say("I need to see somebody soon about my knee")
    sent = json.dumps(server.readings)
    assert server.readings
    assert not any(value in sent for value in session.scenario.lexicon(1).topics[-1].options)


def test_typed_acts_and_unsent_lines_are_never_sent(server):
    seats = {"role": "employer", "first": "employer", "partner": "human", "log": False}
    session = open_session("job-offer", **seats, language_model=server.model())
    session.preview("What about 60,000?")
    session.say("offer salary=60000")
    assert server.requests == []
    session.say("What matters most to you?")
    assert len(server.requests) == 1
    assert "60" not in json.dumps(server.requests)
