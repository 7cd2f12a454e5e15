"""Learning by rollouts, general policies, and best responses."""

import numpy as np
import pytest

import dialman
from dialman import InputError
from dialman.policy.agent import QTable
from dialman.policy.file import general_policy, load_policy, policy_names
from dialman.policy.table import default_name
from dialman.scenarios import load_scenario, scenario_from, scenario_names
from dialman.training.evaluate import compare
from dialman.training.rollouts import favour, update
from dialman.training.train import train
from dialman.training.variation import varied

SHOP = load_scenario("shop")


def test_a_first_comparison_sets_the_values_and_a_later_one_moves_them_part_of_the_way():
    table = QTable.empty(1, 3)
    update(table, 0, 0b011, [10.0, 20.0, 0.0], 0.0)
    assert table.values[0, :2].tolist() == [10, 20] and table.visits[0].tolist() == [1, 1, 0]
    update(table, 0, 0b011, [20.0, 20.0, 0.0], 0.0)  # the step is 1.5 / 2.5
    assert table.values[0, :2] == pytest.approx([16, 20])


def test_a_move_that_is_allowed_only_in_good_times_gains_no_edge_from_that():
    table = QTable.empty(1, 3)
    for _ in range(50):
        update(table, 0, 0b011, [0.0, 5.0, 0.0], 0.0)
        update(table, 0, 0b111, [100.0, 105.0, 102.0], 0.0)
    assert table.values[0].argsort().tolist() == [0, 2, 1]


@pytest.mark.parametrize(("edge", "least", "most"), [(0, 0, 25), (2, 90, 100)])
def test_the_scripts_move_is_kept_against_luck_but_not_against_a_real_edge(edge, least, most):
    """Each of 100 rows has 400 comparisons with a spread of 10, so its standard error is 0.5."""
    table, draw = QTable.empty(100, 2), np.random.default_rng(0)
    for (row, _), luck in np.ndenumerate(draw.normal(edge, 10, (100, 400))):
        favour(table, row, 0b11, returns := [0.0, luck], 0)
        update(table, row, 0b11, returns, 0.0)
    assert least <= table.values.argmax(axis=1).sum() <= most


def test_from_an_empty_table_it_learns_what_the_script_does_not_know():
    """The script gives an altruist as much as anyone else, though it would settle for less."""
    recipe = SHOP.recipe(0, None).changed({"start": "empty", "character": "opportunist"}, dialogues=60_000)
    score = compare([train(SHOP, 0, recipe=recipe, against="altruist")], "altruist")[0]
    assert score.total_reward - score.untrained_reward > 2 * score.untrained_lead_ci95


def test_training_starts_from_the_general_policy_unless_told_not_to():
    general, recipe = general_policy(SHOP, 0, {}), SHOP.recipe(0, None).changed(dialogues=10)
    assert np.mean(train(SHOP, 0, recipe=recipe).values == general.values) > 0.999
    assert (
        0
        < train(SHOP, 0, recipe=recipe.changed({"start": "empty"})).visits.sum()
        <= 10
        < general.visits.sum()
    )


def test_a_general_policys_values_are_in_the_scenarios_points():
    roles = {
        name: {
            **role,
            "no_deal": 10 * role["no_deal"],
            "points": {issue: [10 * each for each in row] for issue, row in role["points"].items()},
        }
        for name, role in SHOP.data["roles"].items()
    }
    usual, tenfold = (
        general_policy(each, 0, {}) for each in (SHOP, scenario_from(SHOP.data | {"roles": roles}, "shop"))
    )
    assert np.allclose(10 * usual.values, tenfold.values, atol=1e-3)
    assert 30 < np.median(usual.values[usual.visits > 100]) < 100  # no deal, and the best package


def test_every_role_and_character_of_a_shipped_scenario_has_a_name():
    names = {
        default_name(scenario, side, {"character": character})
        for scenario in map(load_scenario, scenario_names())
        for side in (0, 1)
        for character in scenario.characters()
    }
    assert names <= set(policy_names())
    policy = load_policy("job-offer-employer-altruist")
    assert (policy.scenario.name, policy.role, policy.settings["character"]) == (
        "job-offer",
        "employer",
        "altruist",
    )


def test_a_setting_of_temporal_difference_learning_chooses_that_learner():
    assert varied(SHOP, 0, None, {"exploration": "0.1"}).learner == "q"
    with pytest.raises(InputError, match="has no exploration"):
        varied(SHOP, 0, None, {"learner": "rollouts", "exploration": "0.1"})


def test_a_best_response_gets_more_from_the_opportunist_than_from_the_default():
    default, opportunist = dialman.evaluate(
        "shop-florist", "shop-florist-opportunist", exploit=True, dialogues=200
    )
    assert opportunist.partner_reward > default.partner_reward
    assert default.total_reward >= 30 + 0.6 * 40 * default.agreement_rate  # its Nash gain is 40
    with pytest.raises(InputError, match="cannot go with against"):
        dialman.evaluate("shop-florist", exploit=True, against="timed")
