"""The shipped policies with people."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialman import Conversation, InputError
from dialman.acts import Act
from dialman.policy.file import load_policy
from dialman.scenarios import load_scenario

APPOINTMENT = load_scenario("appointment")
VALUES = dict(zip(APPOINTMENT.slots, APPOINTMENT.values, strict=True))
EVERYTHING = "provide_info professional=physiotherapist half_day=monday-am time=09:30"


def is_free(deal):
    """From the scenario's blocks as written, not from its calendar."""

    def inside(name):
        blocks = APPOINTMENT.data[name]
        return any(all(deal[slot] in values for slot, values in block.items()) for block in blocks)

    return inside("free") and not inside("taken")


@pytest.mark.parametrize("name", ["appointment-receptionist", "appointment-patient", "restaurant-host"])
def test_a_shipped_policy_is_for_the_shipped_scenario(name):
    policy = load_policy(name)
    assert policy.scenario.fingerprint == load_scenario(policy.scenario.name).fingerprint


@pytest.mark.parametrize("first", ["receptionist", "patient"])
def test_everything_at_once_is_booked_in_two_exchanges(first):
    chat = Conversation("appointment", first=first, seed=1)
    assert chat.say(EVERYTHING).confirm == dict(Act.parse(EVERYTHING).arguments)
    reply = chat.say("confirm_pos")
    assert (reply.done, reply.deal) == (True, dict(Act.parse(EVERYTHING).arguments))


def test_a_scenario_with_five_slots_books_too():
    chat = Conversation("restaurant", seed=1)
    chat.say("provide_info party=4 area=terrace day=friday time=19:00")
    chat.say("provide_info birthday")
    wanted = {"party": "4", "occasion": "birthday", "area": "terrace", "day": "friday", "time": "19:00"}
    assert chat.say("yes").deal == wanted


def test_a_taken_time_gets_the_nearest_free_ones():
    reply = Conversation("appointment", seed=1).say(EVERYTHING.replace("09:30", "10:30"))
    assert "inform_unavailable time=10:30" in reply.acts
    assert {"10:00", "11:00"} <= {value for _, value in Act.parse(reply.acts[-1]).arguments}


def test_a_bare_no_to_the_read_back_asks_what_to_change_and_keeps_the_rest():
    chat = Conversation("appointment", seed=1)
    chat.say(EVERYTHING)
    assert chat.say("confirm_neg").text.startswith("What should I change")
    expected = {"professional": "physiotherapist", "half_day": "tuesday-am", "time": "09:30"}
    assert chat.say("provide_info tuesday-am").confirm == expected


def test_asking_what_is_free_gets_a_choice():
    chat = Conversation("appointment", seed=1)
    chat.say("provide_info physiotherapist monday-am")
    for _ in range(3):
        assert chat.say("request_info time").acts[-1].count("time=") > 1


def test_a_wizard_ignores_what_is_volunteered():
    chat = Conversation("appointment", partner="wizard-2-explicit", seed=1)
    assert chat.opening.acts[-1].count("professional=") == 2
    assert chat.say(EVERYTHING).acts == ["confirm_explicit professional=physiotherapist"]
    assert chat.say("confirm_pos").acts == ["offer half_day=monday-am half_day=monday-pm"]


def test_a_person_can_be_the_receptionist():
    chat = Conversation("appointment", role="receptionist", seed=1)
    wanted = dict(Act.parse(chat.say("greet; request_info professional").acts[0]).arguments)
    assert chat.say("confirm_booking").deal == wanted


pairs = st.sampled_from([(slot, value) for slot, values in VALUES.items() for value in values])
giving = st.lists(pairs, min_size=1, max_size=3, unique_by=lambda pair: pair[0])
others = st.sampled_from(
    ["confirm_pos", "confirm_neg", "thank", "pass", *(f"confirm_neg {s}" for s in VALUES)]
)


@settings(max_examples=80, deadline=None, derandomize=True)
@given(st.lists(giving | others, max_size=12), giving)
def test_whatever_is_said_the_booking_is_free_and_is_what_was_last_asked_for(turns, last):
    chat = Conversation("appointment", seed=3)
    reply, asked_for, upset = chat.opening, {}, False
    for turn in [*turns, last, *[None] * 12]:
        question = Act.parse(reply.acts[-1])
        slot = question.arguments[0].name or question.arguments[0].value
        upset |= any(act.startswith("inform_unavailable") for act in reply.acts)
        assert upset or question.kind not in ("request_info", "offer") or slot not in asked_for
        if turn is None:  # from here on, go along with the receptionist
            suggested = question.arguments[0] if question.kind == "offer" else (slot, VALUES[slot][1])
            turn = "confirm_pos" if question.kind.startswith("confirm") else [suggested]
        line = turn if isinstance(turn, str) else "provide_info " + " ".join(map("=".join, turn))
        try:
            reply = chat.say(line)
        except InputError:
            continue
        upset |= line.startswith("confirm_neg")
        if isinstance(turn, list):
            asked_for |= dict(turn)
        elif turn == "confirm_pos" and question.kind == "offer" and len(question.arguments) == 1:
            asked_for |= dict(question.arguments)
        if reply.done:
            break
    assert reply.deal == asked_for
    assert is_free(reply.deal)
