"""People are not the simulator: what a shipped temperature policy does against any legal acts."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialman import Conversation, InputError
from dialman.policy.file import load_policy

ROLES = {"florist": "high", "grocer": "low"}  # with the option that is no better than no deal
POLICIES = {role: load_policy(f"temperature-{role}") for role in ROLES}
OPTIONS = ("low", "middle", "high")
ACTS = ["accept", "reject", "ack", "rebut", "elaborate"]
ACTS += [f"{kind} {option}" for kind in ("offer", "argue") for option in OPTIONS]


def play(role, lines, seed=0):
    """Repeat `lines` to the end, checking each of the policy's turns, and return the last reply."""
    talk, turns = Conversation(POLICIES[role], seed=seed), []
    for line in itertools.cycle([*lines, "ack"] if len(lines) > 2 else lines):
        try:
            reply = talk.say(line)
        except InputError:
            continue
        kinds = [act.split()[0] for act in reply.acts]
        assert sum(kind in ("provide_argument", "elaborate", "rebut_argument") for kind in kinds) <= 2
        assert f"offer {ROLES[role]}" not in reply.acts
        assert talk.session.dialogue.state.incoherent == [0, 0]
        if reply.done:
            assert reply.deal != {"temperature": ROLES[role]}
            return reply
        assert reply.acts not in ([], ["release_turn"])
        if line.split(";")[-1].strip().startswith("offer") and not talk.session.dialogue.state.last_answer:
            assert {"accept", "reject", "offer"} & set(kinds)
        turns.append(reply.acts)
        assert turns[-3:].count(reply.acts) < 3


@pytest.mark.parametrize("role", ROLES)
def test_a_stubborn_or_silent_partner_gets_no_losing_deal(role):
    assert play(role, [f"offer {ROLES[role]}"]).deal is None
    assert play(role, ["release_turn"]).deal is None


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize("padding", range(8))
def test_an_acceptable_offer_is_taken_before_time_runs_out(role, padding):
    assert play(role, ["ack; " * padding + "offer middle"]).deal == {"temperature": "middle"}


@pytest.mark.parametrize("role", ROLES)
def test_a_flip_flopping_partner_is_pinned_down(role):
    assert play(role, [f"offer {ROLES[role]}", "offer middle"]).deal == {"temperature": "middle"}


@settings(max_examples=150)
@given(
    st.sampled_from(list(ROLES)),
    st.lists(st.lists(st.sampled_from(ACTS), min_size=1, max_size=4).map("; ".join), min_size=3, max_size=9),
    st.integers(0, 9),
)
def test_an_erratic_partner_is_answered_within_the_mask(role, lines, seed):
    assert play(role, lines, seed).done
