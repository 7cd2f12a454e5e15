"""The coach's guesses, in plain Python: they use what was said, and nothing that was not."""

import copy

import numpy as np
import pytest

from dialman.acts import parse_turn
from dialman.core.agent import Speech
from dialman.core.dialogue import Setup
from dialman.core.domain import Occupant
from dialman.core.rules import NOBODY
from dialman.policy.table import Policy
from dialman.review.playouts import guess, play_out
from dialman.review.turns import make
from dialman.scenarios import load_scenario, scenario_from

LEASE = {
    "kind": "negotiation",
    "name": "lease",
    "rounds": 8,
    "issues": {"rent": ["low", "middle", "high"], "term": ["short", "medium", "long"]},
    "roles": {
        "tenant": {"no_deal": 25, "points": {"rent": [60, 30, 0], "term": [40, 20, 0]}},
        "landlord": {"no_deal": 20, "points": {"rent": [0, 10, 20], "term": [0, 50, 80]}},
    },
}
TURNS = ["offer rent=low term=short", "offer rent=high term=long", "offer rent=middle term=short"]


def after(scenario, turns, profile=NOBODY, seed=0):
    match = scenario.match([Occupant(scenario.settled({})), Occupant(scenario.settled({}), profile)])
    for side in (0, 1) if profile == NOBODY else (0,):
        match = match.seating(side, Policy.untrained(scenario, side).agent())
    dialogue = scenario.start(match, Setup(seed, 0))
    for line in turns:
        dialogue = make(dialogue, [dialogue.resolve(act) for act in parse_turn(f"{line}; release_turn")])
    return dialogue


def guessed(dialogue, count):
    positions, badness = [dialogue.position.copy() for _ in range(count)], np.zeros(count)
    guess(dialogue.match, dialogue.guesser(), positions, np.arange(count), badness)
    return positions, badness


@pytest.mark.parametrize("profile", [NOBODY, 0, 4])
def test_the_partners_true_points_and_ways_do_not_reach_the_play_outs(profile):
    other = copy.deepcopy(LEASE)
    other["roles"]["landlord"] = {"no_deal": 60, "points": {"rent": [0, 85, 90], "term": [0, 1, 10]}}
    found = []
    for seed, data in enumerate([LEASE, other]):
        scenario = scenario_from(data, "lease")
        dialogue = after(scenario, [*TURNS, "offer rent=middle term=long"], profile, seed)
        # The seed draws the partner's ways, but the player's own limits too, which are no secret from it.
        dialogue.position.player = after(
            scenario, [*TURNS, "offer rent=middle term=long"], profile, 0
        ).position.player
        (positions, badness), scores = guessed(dialogue, 20), np.zeros(20)
        play_out(dialogue.match, positions, Speech(), np.arange(20), scores)
        found.append([*badness, *scores])
    assert found[0] == found[1]
    assert len(set(scores)) > 1


@pytest.mark.parametrize(
    ("said", "heavier"),
    [("offer rent=low term=long", 1), ("offer rent=high term=short", 0), ("state_preference rent", 0)],
)
def test_guesses_that_fit_give_weight_to_what_the_partner_keeps_or_names(said, heavier):
    positions, badness = guessed(after(scenario_from(LEASE, "lease"), [*TURNS, said]), 200)
    first_issue = [positions[place].secrets[1].order[0] for place in np.argsort(badness)[:30]]
    assert first_issue.count(heavier) >= 27


def test_a_receptionist_does_not_know_what_was_misheard():
    data = {**load_scenario("appointment").data, "misunderstanding": 0.25}
    turns = ["request_info", "provide_info professional=physiotherapist"]
    dialogue = after(scenario_from(data, "appointment"), turns)
    positions, _ = guessed(dialogue, 400)
    assert np.mean([position.secrets[1].misheard for position in positions]) == pytest.approx(0.25, abs=0.07)
