"""The coach's guesses, in plain Python: they use what was said, and nothing that was not."""

import copy

import numpy as np
import pytest

from dialman.acts import parse_turn
from dialman.domains.interface import Setup
from dialman.domains.kernel import NOBODY
from dialman.policy.table import QTable
from dialman.review.playouts import guess, play_out
from dialman.review.turns import make
from dialman.scenarios import load_scenario, scenario_from

LEASE = {
    "kind": "negotiation",
    "name": "lease",
    "rounds": 6,
    "issues": {"rent": ["low", "middle", "high"], "term": ["short", "medium", "long"]},
    "roles": {
        "tenant": {"no_deal": 25, "points": {"rent": [60, 30, 0], "term": [40, 20, 0]}},
        "landlord": {"no_deal": 20, "points": {"rent": [0, 10, 20], "term": [0, 50, 80]}},
    },
}
TURNS = ["offer rent=low term=short", "offer rent=high term=long", "offer rent=middle term=short"]


def after(scenario, turns, profile=NOBODY, seed=0, **settings):
    world = scenario.world((scenario.settled(settings), scenario.settled({})), None)
    dialogue = scenario.start(world, Setup(seed, 0, (NOBODY, profile)))
    for line in turns:
        dialogue = make(dialogue, [dialogue.resolve(act) for act in parse_turn(f"{line}; release_turn")])
    return dialogue


def guessed(dialogue, count):
    states, misfits = [dialogue.state.copy() for _ in range(count)], np.zeros(count)
    guess(dialogue.world, states, 1, np.arange(count), misfits)
    return states, misfits


@pytest.mark.parametrize("profile", [NOBODY, 0, 4])
def test_the_partners_true_points_and_ways_do_not_reach_the_play_outs(profile):
    other = copy.deepcopy(LEASE)
    other["roles"]["landlord"] = {"no_deal": 60, "points": {"rent": [0, 85, 90], "term": [0, 1, 10]}}
    found = []
    for seed, data in enumerate([LEASE, other]):
        scenario = scenario_from(data, "lease")
        dialogue = after(scenario, [*TURNS, "offer rent=middle term=long"], profile, seed)
        sight = scenario.sight(0, scenario.settled({}))
        table, scores = QTable.empty(sight.rows, len(sight.moves), 1), np.zeros(20)
        states, misfits = guessed(dialogue, len(scores))
        play_out(dialogue.world, states, table, table, 0, scores)
        found.append([*misfits, *scores])
    assert found[0] == found[1]
    assert len(set(scores)) > 1


@pytest.mark.parametrize(
    ("said", "heavier"),
    [("offer rent=low term=long", 1), ("offer rent=high term=short", 0), ("state_preference rent", 0)],
)
def test_guesses_that_fit_give_weight_to_what_the_partner_keeps_or_names(said, heavier):
    states, misfits = guessed(after(scenario_from(LEASE, "lease"), [*TURNS, said]), 200)
    first_issue = [states[place].order[len(states[place].order) // 2] for place in np.argsort(misfits)[:30]]
    assert first_issue.count(heavier) >= 27


def test_a_receptionist_does_not_know_what_was_misheard():
    data = {**load_scenario("appointment").data, "misunderstanding": 0.25}
    turns = ["request_info", "provide_info professional=physiotherapist"]
    dialogue = after(scenario_from(data, "appointment"), turns)
    assert dialogue.has_secrets()
    states, _ = guessed(dialogue, 400)
    assert np.mean([state.wrong for state in states]) == pytest.approx(0.25, abs=0.07)
