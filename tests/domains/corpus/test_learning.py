import random
from statistics import fmean

import numpy as np
import pytest

import dialman
from dialman.acts import RELEASE_TURN, Act
from dialman.corpus.format import Start, Transcript, Turn
from dialman.domains.corpus.game.talk import LENGTH
from dialman.domains.corpus.learning.batch import Batch, Choices, rows_of
from dialman.domains.corpus.learning.estimate import Estimate, Player, reconciled
from dialman.domains.corpus.text.strategy import needed
from dialman.policy.portrait import portrait
from dialman.runtime.opening import open_session
from dialman.users.fitting import report
from dialman.users.source import UserSource


def evidence(scenario, choose):
    return scenario.evidence(0, choose, UserSource(scenario.corpus(testing=True)), 0)


@pytest.mark.parametrize("colour", ["red", "blue"])
def test_the_policy_asks_and_then_shows_the_colour_that_was_named(shop, colour):
    session = open_session(dialman.train(shop, "seller"), seed=0, log=False)
    assert session.reply.acts == ["ask"]
    assert session.say(f"like_{colour}").acts == [f"show_{colour}"]
    assert session.say("buy").deal == {"outcome": "buy"}
    assert session.dialogue.score(0) == 80


def test_held_out_dialogues_show_the_gain_over_the_speakers(shop, visits):
    found = evidence(shop, dialman.train(shop, "seller").chooser())
    earned = fmean(100 * (turns[-1].acts == ["buy"]) - 5 * len(turns) for turns in visits)
    assert found.corpus_reward == pytest.approx(earned)
    assert found.held_out_dialogues == 80
    assert (
        earned
        < found.held_out_reward - found.held_out_ci95
        < 80
        < found.held_out_reward + found.held_out_ci95
    )


def test_the_estimate_follows_the_real_dialogues_where_the_simulator_is_wrong(shop, visits, written):
    refusing = [[*turns[:-1], Turn("buyer", ["leave"])] for turns in visits]
    other = UserSource(str(written(refusing).with_suffix(".jsonl")))
    found = shop.evidence(0, dialman.train(shop, "seller").chooser(), other, 0)
    assert (
        found.held_out_reward - found.held_out_ci95 < -20 < found.held_out_reward + found.held_out_ci95 < 50
    )


def test_nobody_agrees_where_nobody_did(visits, written):
    lost = [turns for turns in visits if turns[-1].acts != ["buy"]]
    scenario = dialman.load_scenario(written(lost, ('"buy", ', ""), ("buy = 100", "leave = -5")))
    for seed in range(20):
        assert dialman.watch(scenario, "speaker", "speaker", seed=seed).deal is None


def test_a_move_that_the_data_hardly_has_is_not_made(visits, written):
    lucky = [[Turn("seller", ["bribe"]), Turn("buyer", ["buy"])]] * 2
    policy = dialman.train(written(lucky + visits), "seller")
    assert open_session(policy, seed=0, log=False).reply.acts == ["ask"]


def test_a_column_is_a_reward(visits, written):
    rated = [
        Transcript(Start(str(n), {"buyer": {"Tip": 2 + 3 * (turns[0].acts == ["chat"])}}), turns)
        for n, turns in enumerate(visits)
    ]
    path = written(rated, ("rewards = { buy = 100 }", 'column = "tip"'), ("turn_cost = 10", ""))
    policy = dialman.train(path, "seller")
    assert open_session(policy, seed=0, log=False).reply.acts == ["chat"]
    found = evidence(policy.scenario, policy.chooser())
    assert found.corpus_reward < found.held_out_reward - found.held_out_ci95
    assert found.held_out_reward + found.held_out_ci95 == pytest.approx(5)


def test_a_batch_plays_as_single_dialogues_do(written):
    """On ragged dialogues: either side opens, turns have any number of acts, and some just stop."""
    luck, acts = (
        random.Random(1),
        {"seller": ["ask", "chat", "gift size=big"], "buyer": ["hmm", "no", "buy", "leave"]},
    )

    def ragged(number):
        roles, liking = luck.sample(list(acts), 2) * 4, luck.choice([(9, 1, 0.3, 0.3), (1, 9, 0.3, 0.3)])
        turns = [
            Turn(
                role,
                luck.choices(
                    acts[role],
                    liking[: len(acts[role])] if role == "buyer" else None,
                    k=luck.choice([1, 1, 3]),
                ),
            )
            for role in roles[: luck.randint(2, 8)]
        ]
        return Transcript(Start(str(number), {"seller": {"tip": len(turns)}}), turns)

    changes = (
        ("buy = 100 }", 'buy = 100, gift = -7 }\ncolumn = "tip"'),
        ("rounds = 4", 'rounds = 4\nonce = ["gift"]'),
    )
    feature = ("[roles.buyer]", '[roles.buyer]\n[features.talk]\nacts = ["ask", "hmm"]\nmost = 2')
    scenario = dialman.load_scenario(written([*map(ragged, range(200))], *changes, feature))
    game, habits = scenario.simulator
    assert len(game.alphabet.priors) > 1
    for seed in range(20):
        dialogue = scenario.opening(seed=seed)
        batch = Batch(game, np.array([dialogue.speaker]))
        while not dialogue.over:
            side, (script, view, memory) = dialogue.speaker, dialogue.speakers_script()
            assert script.observe(view, memory) == rows_of(scenario.situations(side), batch.measures)[0]
            act = RELEASE_TURN
            if batch.measures[0, LENGTH] < habits[side].longest:
                chances = habits[side].chances(game.inputs.of(batch.measures), batch.measures)
                supported = np.flatnonzero(habits[side].supported(chances)[0])
                assert dialogue.allowed() == sum(1 << move for move in supported.tolist())
                act = Act.parse(scenario.labels[side][luck.choice(supported)])
            batch.play(side, np.array([0]), np.array([dialogue.encode(act)[0][0]]))
            dialogue.perform(act)
            assert dialogue.state.measures[: batch.measures.shape[1]] == batch.measures[0].tolist()
            assert dialogue.over == batch.over[0]
        assert dialogue.score(0) == pytest.approx(batch.scores(0)[0], abs=1e-3)


@pytest.mark.parametrize("count", [1, 3, 12])
def test_a_tiny_corpus_trains_and_claims_nothing(visits, written, count):
    few = [turns for turns in visits if turns[-1].acts == ["buy"]][:count]
    policy = dialman.train(written(few, (', "leave"', "")), "seller")
    assert dialman.watch(policy.scenario, policy, "speaker", seed=0).end
    found = evidence(policy.scenario, policy.chooser())
    assert (
        count < 10
        if found.held_out_reward is None
        else found.held_out_reward - found.held_out_ci95 <= found.corpus_reward
    )


def test_estimates_that_disagree_give_an_interval_that_holds_both():
    assert reconciled([Estimate(80, 3, 0, 100), Estimate(72, 3, 0, 100)]) == (76, 5)


def test_an_interval_keeps_to_the_rewards_that_can_be_earned():
    assert reconciled([Estimate(90, 30, 0, 100)]) == (80, 20)
    assert reconciled([Estimate(40, 115, -15, 99), Estimate(60, 115, -10, 95)]) == (42, 57)


def test_where_acts_have_no_effect_the_policy_keeps_to_the_speakers(written, caplog):
    luck = random.Random(0)

    def unmoved():
        turns = []
        while len(turns) < 8 and (not turns or turns[-1].acts[0] in ("laugh", "hmm")):
            act = luck.choice(["ask", "joke", "show"])
            reply = luck.choice(["buy", "leave", *["laugh" if act == "joke" else "hmm"] * 4])
            turns += [Turn("seller", [act]), Turn("buyer", [reply])]
        return turns

    report.cache_clear()
    policy = dialman.train(written([unmoved() for _ in range(300)]), "seller")
    assert "does not show that the seller's acts change its reward" in caplog.text
    assert {open_session(policy, seed=n, log=False).reply.acts[0] for n in range(20)} == {
        "ask",
        "joke",
        "show",
    }
    ((told,),) = portrait(policy).account.values()
    assert "only does as the speakers did" in told


def test_acts_that_end_a_dialogue_are_not_taken_to_change_a_column_of_noise(visits, written):
    luck = random.Random(0)
    rated = [
        Transcript(Start(str(n), {"buyer": {"tip": luck.random()}}), turns) for n, turns in enumerate(visits)
    ]
    path = written(rated, ("rewards = { buy = 100 }", 'column = "tip"'), ("turn_cost = 10", ""))
    assert not dialman.train(path, "seller").visits.any()


def test_an_effect_that_is_opposite_for_two_kinds_of_partner_is_found(written):
    """Every dialogue is as long as any other, and no act is better on average."""
    luck = random.Random(0)

    def rated(number):
        liked, shown = luck.choices(["red", "blue"], k=2)
        acts = ["ask", f"like_{liked}", f"show_{shown}", "leave"]
        turns = [Turn(role, [act]) for role, act in zip(["seller", "buyer"] * 2, acts, strict=True)]
        return Transcript(Start(str(number), {"buyer": {"tip": luck.gauss(2 * (liked == shown), 1)}}), turns)

    path = written([*map(rated, range(200))], ("rewards = { buy = 100 }", 'column = "tip"'), ('"buy", ', ""))
    policy = dialman.train(path, "seller")
    for colour in ("red", "blue"):
        assert open_session(policy, seed=0, log=False).say(f"like_{colour}").acts == [f"show_{colour}"]


def test_the_learning_curve_ends_at_what_the_table_earns(shop):
    policy = dialman.train(shop, "seller")
    player = Player(shop.simulator, 0, shop.situations(0), policy.chooser(), 1)
    assert policy.training.curve[-1] == pytest.approx(player.dialogues()[0].mean(), abs=2)


def test_the_default_policy_is_the_same_from_a_cached_study(visits, written):
    path = written(visits[:150])
    assert dialman.train(path, "seller").fingerprint == dialman.train(path, "seller").fingerprint
    assert open_session(dialman.train(path, "seller", seed=3), seed=0, log=False).reply.acts == ["ask"]


def test_a_rule_is_told_without_the_denials_that_change_nothing():
    measures = np.array([[1, 0, 0], [1, 1, 0], [1, 0, 1], [0, 0, 0]], np.int16)
    choices, alike = Choices(np.arange(4), measures, np.zeros(4, int)), np.array([True, True, False, True])
    assert needed({0: (1, None), 1: (0, 0), 2: (0, 0)}, choices, alike) == {0: (1, None), 2: (0, 0)}


def test_a_code_for_no_answer_is_warned_of(visits, written):
    rated = [
        Transcript(Start(str(n), {"buyer": {"rating_1_10": n % 10 or -99}}), turns)
        for n, turns in enumerate(visits)
    ]
    (found,) = dialman.load_scenario(
        written(rated, ("turn_cost = 10", 'column = "Rating (1-10)"'))
    ).warnings()
    assert "is -99 in 40 dialogues" in found


def test_a_copy_under_other_ids_is_not_held_out(shop, visits, written):
    def held_out(dialogues):
        renamed = [Transcript(Start(f"T{n}"), turns) for n, turns in enumerate(dialogues)]
        return shop.evidence(
            0, None, UserSource(str(written(renamed).with_suffix(".jsonl"))), 0
        ).held_out_dialogues

    luck = random.Random(5)
    fresh = [[Turn(turn.role, turn.acts, f"{luck.random()}") for turn in turns] for turns in visits]
    assert held_out(visits) == 80
    assert held_out(fresh) == 400


def test_blanks_in_a_column_are_reported(visits, written, caplog):
    rated = [
        Transcript(Start(str(n), {"buyer": {"tip": len(turns)} if n % 4 else {}}), turns)
        for n, turns in enumerate(visits)
    ]
    dialman.train(written(rated, ("rewards = { buy = 100 }", 'column = "tip"')), "seller")
    assert "tip is blank in 100 of 400 dialogues" in caplog.text


def test_a_label_can_be_typed_as_the_spreadsheet_had_it(visits, written):
    renamed = [
        [Turn(turn.role, [turn.acts[0].replace("hmm", "ask_to_wait")]) for turn in turns] for turns in visits
    ]
    session = open_session(
        written(renamed), role="buyer", partner="speaker", seed=0, log=False, first="buyer"
    )
    session.say("Ask to Wait")
    assert session.turns[0].acts == ["ask_to_wait"]
