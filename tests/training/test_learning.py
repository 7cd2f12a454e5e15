"""The learning rules on a corridor small enough to follow on paper, and training as a whole."""

from statistics import fmean
from typing import NamedTuple

import numpy as np
import pytest

from dialman.domains.kernel import State
from dialman.policy.file import pack
from dialman.policy.table import QTable
from dialman.scenarios import load_scenario
from dialman.training import train as training
from dialman.training.dialogues import world_for
from dialman.training.evaluate import compare, evaluate
from dialman.training.learning import Learner, learn
from dialman.training.train import Learning, learner_for, train
from dialman.users.source import UserSource

TEMPERATURE = load_scenario("temperature")
PAPER, USERS = TEMPERATURE.recipe(0, "paper"), UserSource("temperature")


class Corridor(NamedTuple):
    """Three moves of any kind, then a reward of 8."""

    def begin(self, state, first):
        state.acts, state.over = 0, False

    def observe(self, state):
        return state.acts

    def allowed(self, state):
        return 0b11

    def move(self, state, move):
        state.acts += 1
        state.over = state.acts == 3

    def reward(self, state, side):
        return 8.0 * state.over


def one_dialogue(table, exploration=0.0, **settings):
    learner = Learner(dialogues=1, exploration=[exploration], step=[0.5], trace_decay=0.5, **settings)
    learn(Corridor(), State(), table, None, learner, [0], 0, 1)
    return table.values


def test_an_eligibility_trace_passes_the_reward_back():
    # The only error is 8, at the end. Each step back shrinks step × error by λ × discount.
    assert one_dialogue(QTable.empty(3, 2, 0))[:, 0].tolist() == [1, 2, 4]
    assert one_dialogue(QTable.empty(3, 2, 0), discount=0.5)[:, 0].tolist() == [0.25, 1, 4]


def test_q_lambda_cuts_the_trace_at_an_exploring_move():
    for seed in range(8):
        table = QTable.empty(3, 2, 0)
        values = one_dialogue(table, exploration=1.0, off_policy=True, seed=seed).sum(axis=1)
        greedy = table.visits[:, 0]
        assert values.tolist() == [1 * greedy[1] * greedy[2], 2 * greedy[2], 4]


def test_averaging_leaves_no_trace_of_the_start_values():
    table = QTable(np.full((3, 2), 99.0), np.zeros((3, 2), np.uint32), 1)
    assert one_dialogue(table, averaging=True)[table.visits > 0].tolist() == [8, 8, 8]


def test_compiled_and_plain_python_learn_the_same_table():
    recipe = TEMPERATURE.recipe(0, None).changed(dialogues=150)
    world = world_for(TEMPERATURE, 0, recipe.settings, USERS)
    sight = TEMPERATURE.sight(0, TEMPERATURE.settled({}))
    plain, compiled = (QTable.empty(sight.rows, 12, 1) for _ in range(2))
    learn(world, world.blank(), plain, None, learner_for(recipe, 0, 3), [0, 1, 2], 0, 150)
    Learning(world, compiled, None, learner_for(recipe, 0, 3), [0, 1, 2]).run(None, None)
    assert plain.visits.sum() > 1000
    assert np.array_equal(plain.visits, compiled.visits)
    assert np.allclose(plain.values, compiled.values)


def test_the_seed_alone_decides_the_bytes(monkeypatch):
    first = pack(train(TEMPERATURE, 0, recipe=PAPER, seed=4))
    monkeypatch.setattr(training, "FIRST_CHUNK", 7)
    assert pack(train(TEMPERATURE, 0, recipe=PAPER, seed=4)) == first
    assert not np.array_equal(*(train(TEMPERATURE, 0, recipe=PAPER, seed=seed).values for seed in (4, 5)))


def test_stopping_keeps_what_was_learned():
    seen = []
    policy = train(TEMPERATURE, 0, progress=seen.append, stop=lambda: len(seen) > 2)
    assert 0 < policy.training.dialogues == seen[-1].done < policy.recipe.dialogues
    assert policy.visits.any()


@pytest.mark.parametrize("side", [0, 1])
def test_the_default_policy_wins_the_altruist_and_nears_the_ceiling(side):
    scores = compare([train(TEMPERATURE, side, seed=11)], users=USERS, dialogues=20_000, ceilings=True)
    assert fmean(score.total_reward for score in scores) >= 0.98 * scores[0].hidden_ceiling
    assert scores[2].outcome_reward >= 780 and scores[2].total_reward >= 590
    assert all(score.agreement_rate >= 0.99 and score.incoherent == 0 for score in scores)


def test_scores_do_not_depend_on_threads_and_pair_their_draws():
    policy = train(TEMPERATURE, 0, recipe=PAPER, against=["collectivist"])
    alone, together = (compare([policy, policy], dialogues=9001, threads=threads) for threads in (1, 3))
    assert alone == together
    assert [(score.lead, score.lead_ci95) for score in alone[3:]] == [(0, 0)] * 3
    assert alone[1].total_reward == pytest.approx(alone[1].outcome_reward - 10 * alone[1].actions)


def test_the_interval_covers_the_mean_about_95_times_in_100():
    policy = train(TEMPERATURE, 0, recipe=PAPER, against=["collectivist"])
    truth = evaluate(policy, ["collectivist"], dialogues=400_000)[0].total_reward
    samples = [evaluate(policy, ["collectivist"], dialogues=500, seed=seed)[0] for seed in range(1, 101)]
    assert 87 <= sum(abs(score.total_reward - truth) <= score.ci95 for score in samples) < 100
