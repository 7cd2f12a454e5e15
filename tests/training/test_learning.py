"""The learning rules on a corridor small enough to follow on paper, and training as a whole."""

import tomllib
from dataclasses import dataclass
from statistics import fmean

import numpy as np
import pytest

from dialman import InputError
from dialman.core import Game, Script, Speech, State, clear_state, say
from dialman.core.agent import External
from dialman.core.play import Match
from dialman.policy.agent import QTable
from dialman.policy.contestants import contestants
from dialman.policy.file import pack
from dialman.scenarios import load_scenario, scenario_from
from dialman.training import runs
from dialman.training.evaluate import compare
from dialman.training.learning import Learner, learn
from dialman.training.matches import training_matches
from dialman.training.rollouts import Comparison, learn_by_rollouts
from dialman.training.train import Learning, learner_for, train
from dialman.users.source import UserSource

TEMPERATURE = load_scenario("temperature")
PAPER, USERS = TEMPERATURE.recipe(0, "paper"), UserSource("temperature")


class Corridor(Game):
    """Three moves of any kind, then a reward of 8."""

    def new_state(self):
        return State()

    def start(self, state, secrets, rng, first):
        clear_state(state, 0)

    def play(self, state, secrets, rng, kind, about):
        state.acts += 1
        state.over = state.acts == 3

    def outcome(self, state, secrets, side):
        return 8.0 * state.over


@dataclass
class Walker(Script):
    mask: int = 0b11

    def observe(self, view, memory):
        return view.state.acts

    def allowed(self, view, memory):
        return self.mask

    def fallback(self, view, memory):
        return 0

    def make(self, view, memory, move, speech):
        say(speech, move)


def one_dialogue(table, exploration=0.0, mask=0b11, **settings):
    learner = Learner(dialogues=1, exploration=[exploration], step=[0.5], trace_decay=0.5, **settings)
    match = Match(Corridor(), 0, External(Walker(mask)), External(Walker()))
    learn(match, match.new_position(), Speech(), table, learner, 0, 1)
    return table.values


@pytest.mark.parametrize(("rows", "mask"), [(3, 0), (3, 0b100), (2, 0b11)])
def test_a_scripts_mistake_stops_training_instead_of_hanging_it(rows, mask):
    with pytest.raises(InputError, match="A script"):
        one_dialogue(QTable.empty(rows, 2), mask=mask)


def test_points_a_billion_times_apart_leave_a_move_to_make():
    scenario = scenario_from(
        tomllib.loads("""
        kind = "negotiation"
        name = "lopsided"
        issues = { p = ["a1", "a2", "a3"], q = ["b1", "b2"], r = ["c1", "c2", "c3"] }
        roles.seller = { no_deal = 5e8, points = { p = [0, 5e8, 1e9], q = [0, 1], r = [0, 1, 2] } }
        roles.buyer = { no_deal = 1, points = { p = [2, 1, 0], q = [1e9, 0], r = [2, 1, 0] } }
        """),
        "lopsided",
    )
    for side in (0, 1):
        assert train(
            scenario, side, recipe=scenario.recipe(side, None).changed(dialogues=20_000)
        ).visits.any()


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


@pytest.mark.parametrize(
    ("name", "side", "settings", "dialogues"),
    [
        ("temperature", 0, {}, 150),
        ("shop", 1, {}, 15),
        ("campsite", 0, {"character": "altruist"}, 25),
        ("appointment", 0, {"misunderstanding": "0.2"}, 150),
        ("appointment", 1, {"misunderstanding": "0.2"}, 150),
    ],
)
def test_compiled_and_plain_python_learn_the_same_table(name, side, settings, dialogues):
    scenario = load_scenario(name)
    recipe, settings = scenario.recipe(side, None).changed(dialogues=dialogues), scenario.settled(settings)
    partners, users = contestants((), scenario, 1 - side), UserSource(scenario.corpus(testing=False))
    match = training_matches(scenario, side, settings, partners, users)[0]
    spaces = scenario.spaces(side, settings)
    plain, compiled = (QTable.empty(spaces.rows, len(spaces.moves)) for _ in range(2))
    comparing = recipe.learner == "rollouts"
    loop, scratch = (learn_by_rollouts, [Comparison(match.new_position())]) if comparing else (learn, [])
    loop(match, match.new_position(), Speech(), plain, learner_for(recipe, 3), *scratch, 0, dialogues)
    Learning([match], compiled, learner_for(recipe, 3)).run(None, None)
    assert plain.visits.sum() > dialogues / 2
    assert np.array_equal(plain.visits, compiled.visits)
    assert np.allclose(plain.values, compiled.values)


def test_the_seed_alone_decides_the_bytes(monkeypatch):
    first = pack(train(TEMPERATURE, 0, recipe=PAPER, seed=4))
    monkeypatch.setattr(runs, "FIRST_CHUNK", 7)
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
    assert all(score.fallback_rate < 0.01 for score in scores)  # the table did this, and not the script


@pytest.mark.parametrize("side", [0, 1])
def test_a_policy_learns_that_a_collectivist_needs_no_arguing(side):
    policy = train(TEMPERATURE, side, against="collectivist", seed=11)
    [score] = compare([policy], "collectivist", users=USERS, dialogues=20_000, ceilings=True)
    assert score.total_reward >= 0.99 * score.ceiling > 1.4 * score.untrained_reward


def test_scores_do_not_depend_on_threads_and_pair_their_draws():
    policy = train(TEMPERATURE, 0, recipe=PAPER, against=["collectivist"])
    alone, together = (compare([policy, policy], dialogues=9001, threads=threads) for threads in (1, 3))
    assert alone == together
    assert [(score.lead, score.lead_ci95) for score in alone[3:]] == [(0, 0)] * 3
    assert alone[1].total_reward == pytest.approx(alone[1].outcome_reward - 10 * alone[1].actions)


def test_the_interval_covers_the_mean_about_95_times_in_100():
    policy = train(TEMPERATURE, 0, recipe=PAPER, against=["collectivist"])
    truth = compare([policy], ["collectivist"], dialogues=400_000)[0].total_reward
    samples = [compare([policy], ["collectivist"], dialogues=500, seed=seed)[0] for seed in range(1, 101)]
    assert 87 <= sum(abs(score.total_reward - truth) <= score.ci95 for score in samples) < 100
