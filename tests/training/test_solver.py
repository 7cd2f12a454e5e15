from statistics import fmean

import numpy as np
import pytest

from dialman.domains.negotiation.rules import ACCEPT, OFFER, PAPER_KINDS, RELEASE
from dialman.domains.negotiation.stance.world import cumulative_odds
from dialman.scenarios import load_scenario, scenario_from
from dialman.training.dialogues import world_for
from dialman.training.evaluate import compare
from dialman.training.solver import ceiling, solve
from dialman.training.train import train
from dialman.users.automaton import ActAutomaton
from dialman.users.source import UserSource

TEMPERATURE, USERS = load_scenario("temperature"), UserSource("temperature")
INDIVIDUALIST, COLLECTIVIST, ALTRUIST = range(3)


def against_a_terse_user(manners):
    """The grocer says one thing a turn: an answer to an offer, or else an offer of its own."""
    odds, successor = np.full((3, 2 * PAPER_KINDS), 1e-12), np.zeros((3, 2 * PAPER_KINDS), np.int64)
    odds[[0, 1, 2], [PAPER_KINDS + OFFER, PAPER_KINDS + ACCEPT, PAPER_KINDS + RELEASE]] = 1
    successor[:, OFFER] = successor[1, :PAPER_KINDS] = 1
    successor[:, PAPER_KINDS:] = 2
    successor[:, PAPER_KINDS + RELEASE] = 0
    world = world_for(TEMPERATURE, 0, {"manners": manners}, None)
    return world._replace(cumulative=cumulative_odds(ActAutomaton(odds, successor)), successor=successor)


@pytest.mark.parametrize(
    ("profiles", "best"),
    [
        # Offer, release, accept, release, whoever opens.
        ([COLLECTIVIST], 400 - 40),
        # Four arguments more; and half the time the grocer first spends two acts on an offer.
        ([INDIVIDUALIST], 400 - 80 - 10),
        ([ALTRUIST], 800 - 80 - 10),
        # Four arguments and a release, then accept whatever the grocer offers: nine acts.
        ([COLLECTIVIST, ALTRUIST], fmean([400, 800]) - 90 - 10),
    ],
)
def test_cases_worked_on_paper(profiles, best):
    assert solve(against_a_terse_user("off"), 0, profiles).value() == pytest.approx(best)


def test_the_mask_splits_the_monologue():
    # Two turns of two arguments: one more release, and the grocer's offer and release between them.
    # An opening offer now costs three acts, since it must be answered.
    assert solve(against_a_terse_user("on"), 0, [ALTRUIST]).value() == pytest.approx(800 - 110 - 15)


def plain_search(world, state):
    """Expectimax over whole histories, which shares nothing with the solver."""
    if state.over:
        return world.score(state, 0)
    if state.speaker == 0:
        steps = [(1, world.move, move) for move in range(12) if world.allowed(state) >> move & 1]
    else:
        steps = [(world.chance(state, choice), world.react, choice) for choice in range(PAPER_KINDS)]
    values = []
    for chance, step, choice in steps:
        if chance:
            step(following := state.copy(), choice)
            values.append(chance * plain_search(world, following))
    return max(values) if state.speaker == 0 else sum(values)


def test_a_short_deadline_agrees_with_plain_search():
    scenario = scenario_from({**TEMPERATURE.data, "acts": 5}, "a short game")
    world = world_for(scenario, 0, {}, USERS)
    searched = sum(chance * plain_search(world, state) for chance, state in world.openings(0, COLLECTIVIST))
    assert ceiling(scenario, 0, {}, ["collectivist"], USERS) == pytest.approx(searched)


@pytest.mark.parametrize("against", [["individualist"], []])
def test_the_solvers_policy_earns_its_ceiling_in_simulation(against):
    policy = train(
        TEMPERATURE, 1, recipe=TEMPERATURE.recipe(1, None).changed(learner="exact"), against=against
    )
    scores = compare([policy], against, users=USERS, dialogues=100_000, ceilings=True)
    assert fmean(score.total_reward for score in scores) == pytest.approx(scores[0].hidden_ceiling, abs=1)


def test_several_issues_have_no_ceiling():
    assert ceiling(load_scenario("shop"), 0, {}, [], UserSource("casino")) is None
