"""Simulated partners that trade."""

import pytest

from dialman.core import play
from dialman.core.chance import Random
from dialman.core.domain import Occupant
from dialman.core.frontier import worth
from dialman.policy.table import Policy
from dialman.scenarios import load_scenario

GREEDY = "offer temperature=low design=garden rent=30 advertising=joint"
SHOP = load_scenario("shop")


def scripted(dialogue):
    return Policy.untrained(SHOP, 0).decide(dialogue)[0]


def reply(dialogue):
    acts = []
    while dialogue.speaker == 1 and not dialogue.over:
        for act in dialogue.simulated_acts(Random.seeded(dialogue.seed, dialogue.state.turns)):
            acts.append(act)
            dialogue.perform(act)
    return acts


@pytest.mark.parametrize("profile", ["individualist", "collectivist", "altruist"])
def test_they_answer_questions_truthfully(begin, say, profile):
    dialogue = begin(SHOP, first=0, profile=profile)
    for issue in ("rent", "design"):  # worth 40 and 30 to the grocer
        say(dialogue, "ask")
        assert f"state_preference {issue}" in map(str, reply(dialogue))


@pytest.mark.parametrize("patience", [1, 3, 5])
def test_they_walk_away_when_stalled(flat, begin, say, patience):
    scenario = flat(profiles={"hasty": {"patience": patience}})
    dialogue, turns = begin(scenario, first=0, profile="hasty"), 0
    while not dialogue.over:
        say(dialogue, "offer rent=low term=short pets=yes")
        last, turns = reply(dialogue)[-1], turns + 1
    assert (last.kind, turns) == ("walk_away", 1 + patience)


def test_arguments_move_them_according_to_their_norm(begin, say):
    def won_by_arguing(profile):
        won = 0
        for seed in range(20):
            for sign, talk in ((-1, "greet"), (1, "argue temperature; argue advertising")):
                dialogue = begin(SHOP, first=0, profile=profile, seed=seed)
                for _ in range(2):
                    say(dialogue, f"{talk}; {GREEDY}")
                    reply(dialogue)
                won += sign * worth(dialogue.stakes(0), dialogue.package(0))[0]
        return won

    won = [won_by_arguing(profile) for profile in ("timed", "individualist", "collectivist", "altruist")]
    assert 0 == won[0] < won[1] < won[2] < won[3]


@pytest.mark.parametrize("profile", SHOP.profiles(1))
def test_they_are_coherent_and_never_settle_for_less_than_no_deal(begin, profile):
    for seed in range(8):
        dialogue = begin(SHOP, first=seed % 2, profile=profile, seed=seed)
        while not dialogue.over:
            for act in dialogue.acts_of(scripted(dialogue)) if dialogue.speaker == 0 else []:
                dialogue.perform(act)
            reply(dialogue)
        assert dialogue.state.incoherent == [0, 0]
        assert dialogue.deal() is None or min(worth(dialogue.stakes(0), dialogue.deal())) > 30


def test_in_training_only_the_order_of_their_options_is_kept():
    match, tops = SHOP.match([Occupant(SHOP.settled({}), 0), Occupant(SHOP.settled({}))]), set()
    for seed in range(40):
        position = match.new_position()
        position.rng = Random.seeded(seed)
        play.begin(match, position, 0)
        first = position.secrets[0].first_slot
        rows = [position.secrets[0].utility[first[issue] : first[issue + 1]] for issue in range(4)]
        assert all(row == sorted(row, reverse=True) for row in rows)  # the florist's favourites come first
        assert sum(row[0] for row in rows) == pytest.approx(1)
        tops.add(max(range(4), key=lambda issue: rows[issue][0]))
    assert tops == {0, 1, 2, 3}
