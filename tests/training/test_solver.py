from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest

from dialman.core import play
from dialman.core.agent import Speech
from dialman.domains.negotiation.agents.stance.users import cumulative_odds
from dialman.domains.negotiation.game.table import ACCEPT, OFFER, PAPER_KINDS, RELEASE
from dialman.policy.contestants import Profile
from dialman.scenarios import load_scenario, scenario_from
from dialman.training.evaluate import compare
from dialman.training.matches import learners_matches
from dialman.training.solver import ceiling, solve
from dialman.training.train import train
from dialman.users.automaton import ActAutomaton
from dialman.users.source import UserSource

TEMPERATURE, USERS = load_scenario("temperature"), UserSource("temperature")
INDIVIDUALIST, COLLECTIVIST, ALTRUIST = range(3)


def matches(scenario, settings, profiles, users=None):
    partners = [Profile(scenario, 1, profile) for profile in profiles]
    return learners_matches(scenario, 0, scenario.settled(settings), partners, users)


def against_a_terse_user(manners, profiles):
    """The grocer says one thing a turn: an answer to an offer, or else an offer of its own."""
    odds, successor = np.full((3, 2 * PAPER_KINDS), 1e-12), np.zeros((3, 2 * PAPER_KINDS), np.int64)
    odds[[0, 1, 2], [PAPER_KINDS + OFFER, PAPER_KINDS + ACCEPT, PAPER_KINDS + RELEASE]] = 1
    successor[:, OFFER] = successor[1, :PAPER_KINDS] = 1
    successor[:, PAPER_KINDS:] = 2
    successor[:, PAPER_KINDS + RELEASE] = 0
    terse = {"cumulative": cumulative_odds(ActAutomaton(odds, successor), 1), "successor": successor}
    usual = matches(TEMPERATURE, {"manners": manners}, profiles)
    return [match._replace(partner=replace(match.partner, **terse)) for match in usual]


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
    assert solve(against_a_terse_user("off", profiles)).value() == pytest.approx(best)


def test_the_mask_splits_the_monologue():
    # Two turns of two arguments: one more release, and the grocer's offer and release between them.
    # An opening offer now costs three acts, since it must be answered.
    assert solve(against_a_terse_user("on", [ALTRUIST])).value() == pytest.approx(800 - 110 - 15)


def plain_search(match, position):
    """Expectimax over whole histories, which shares nothing with the solver."""
    if position.state.over:
        return match.game.score(position.state, position.secrets, 0)
    view, script, user = play.view_of(position, position.state.speaker), match.player.script, match.partner
    if view.side == 0:
        memory, say = position.player, script.make
        chances = [script.allowed(view, memory) >> move & 1 for move in range(12)]
    else:
        memory, say = position.partner, user.react
        chances = [user.chance(view, memory, choice) for choice in range(PAPER_KINDS)]
    values = []
    for choice in np.flatnonzero(chances).tolist():
        say(view, memory, choice, speech := Speech())
        play.deliver(match, following := position.copy(), speech)
        values.append(chances[choice] * plain_search(match, following))
    return max(values) if view.side == 0 else sum(values)


def test_a_short_deadline_agrees_with_plain_search():
    scenario = scenario_from({**TEMPERATURE.data, "acts": 5}, "a short game")
    [match], searched = matches(scenario, {}, [COLLECTIVIST], USERS), 0
    for opener in (0, 1):
        play.begin(match, position := match.new_position(), opener)
        searched += plain_search(match, position) / 2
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
