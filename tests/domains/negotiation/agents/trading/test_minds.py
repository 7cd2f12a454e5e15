"""The estimate of the partner, the menu, persuasion and character."""

import random
from itertools import permutations, product

import numpy as np
import pytest

from dialman import InputError
from dialman.core.frontier import worth
from dialman.domains.negotiation.agents.trading import moves
from dialman.domains.negotiation.agents.trading.menu import LEVELS
from dialman.domains.negotiation.game.preferences import total
from dialman.scenarios import load_scenario, scenario_from


def offered(dialogue, move=moves.TRADE):
    return dict(next(act for act in dialogue.acts_of(move) if act.kind == "offer").arguments)


def test_issues_weigh_the_same_until_something_is_heard(flat, begin):
    assert begin(flat()).estimate(0) == pytest.approx(dict.fromkeys(["rent", "term", "pets"], 1 / 3))


def test_what_the_partner_gives_up_first_matters_least_to_it(flat, begin, say):
    dialogue = begin(flat())
    for rent, pets in [("high", "no"), ("high", "cats"), ("high", "yes"), ("middle", "yes")]:
        say(dialogue, f"offer rent={rent} term=long pets={pets}")
        say(dialogue, "reject")
    estimate = dialogue.estimate(0)
    assert estimate["pets"] < estimate["rent"] and estimate["pets"] < estimate["term"]


@pytest.mark.parametrize("order", list(permutations(["food", "water", "firewood"])))
def test_two_statements_give_away_a_campers_points(begin, say, order):
    dialogue = begin(load_scenario("campsite"))
    say(dialogue, f"state {order[0]}; state {order[1]}")
    assert dialogue.estimate(0) == pytest.approx(
        dict(zip(order, [5 / 12, 4 / 12, 3 / 12], strict=True)), abs=0.01
    )


def test_priorities_can_be_fixed_only_where_they_are_drawn(flat, begin):
    dialogue = begin(load_scenario("campsite"), priorities=((), ("water", "firewood", "food")))
    assert dialogue.points(1) == [[9, 6, 3, 0], [15, 10, 5, 0], [12, 8, 4, 0]]
    with pytest.raises(InputError, match="once each"):
        begin(load_scenario("campsite"), priorities=(("water", "water", "food"), ()))
    with pytest.raises(InputError, match="fixed"):
        begin(flat(), priorities=(("rent", "term", "pets"), ()))


@pytest.mark.parametrize("seed", range(5))
def test_the_menu_misses_no_trade_that_listing_every_package_finds(begin, seed):
    draw, issues = random.Random(seed), {f"i{at}": list("abcde") for at in range(4)}
    points = [{issue: sorted(draw.sample(range(40), 5), reverse=down) for issue in issues} for down in (0, 1)]
    roles = {role: {"no_deal": -1, "points": own} for role, own in zip("xy", points, strict=True)}
    scenario = scenario_from(
        {"kind": "negotiation", "name": "wide", "issues": issues, "roles": roles}, "wide"
    )
    dialogue = begin(scenario, first=0)
    own, mind = dialogue.view(0).private, dialogue.memory(0)
    menu = np.array([mind.menu.own, mind.menu.theirs])[:, : mind.menu.size].T
    for options in product(*issues.values()):
        package = scenario.pack(dict(zip(issues, options, strict=True)), 0)
        values = np.array(
            [total(scenario.market, own, column, package) for column in (own.utility, mind.estimate.utility)]
        )
        assert (menu >= values - 2 / LEVELS).all(axis=1).any()


def test_an_offer_on_one_issue_tells_the_partners_order_where_nothing_is_known(flat, begin, say):
    for wanted, other in (("cats", "no"), ("no", "cats")):
        dialogue = begin(flat(known="nothing"))
        say(dialogue, f"offer pets={wanted}")
        own, theirs, scenario = (
            dialogue.view(0).private,
            dialogue.memory(0).estimate.utility,
            dialogue.scenario,
        )
        liked, disliked = (
            total(scenario.market, own, theirs, scenario.pack({"pets": word}, 0)) for word in (wanted, other)
        )
        assert liked > disliked


def test_only_two_arguments_in_a_turn_count(flat, begin, say):
    two, many = begin(flat()), begin(flat())
    say(two, "argue rent; argue term")
    say(many, "argue rent; argue term; argue pets; elaborate; argue rent")
    assert many.mind(0) == two.mind(0) != begin(flat()).mind(0)


def test_a_kinder_character_opens_more_generously(begin):
    shop, given = load_scenario("shop"), []
    for character in ("individualist", "collectivist", "altruist"):
        dialogue = begin(shop, first=0, character=character)
        given.append(worth(dialogue.stakes(0), offered(dialogue))[1])
    assert given[0] < given[1] < given[2]


@pytest.mark.parametrize(
    ("character", "reward"), [("individualist", 80), ("collectivist", 72.5), ("altruist", 68.75)]
)
def test_a_characters_reward_blends_the_two_gains(flat, begin, say, character, reward):
    # The tenant gains 80 - 25 = 55 and the landlord 60 - 20 = 40, weighed 1:0, 1:1 and 1:3, on top of 25.
    dialogue = begin(flat(), character=character)
    say(dialogue, "offer rent=low term=long pets=yes")
    say(dialogue, "accept")
    assert dialogue.game.reward(dialogue.state, dialogue.position.secrets, 0) == pytest.approx(reward)
    assert dialogue.score(0) == pytest.approx(80)


def test_a_request_on_one_issue_is_granted_only_where_the_others_pay_for_it(begin, say):
    for request, granted in (("design=mixed", True), ("temperature=high", False)):
        dialogue = begin(load_scenario("shop"), seed=1, character="collectivist")
        say(dialogue, f"offer {request}")
        assert not dialogue.allowed() >> moves.ACCEPT & 1
        issue, option = request.split("=")
        assert (offered(dialogue)[issue] == option) == granted


def test_a_settled_issue_can_be_reopened(flat, begin, say):
    dialogue = begin(flat(), first=0)
    say(dialogue, "offer rent=low term=short pets=yes")
    say(dialogue, "offer rent=low")
    assert dialogue.allowed() == 1 << moves.ACCEPT  # it has just offered that itself
    say(dialogue, "accept; offer term=short")
    say(dialogue, "offer rent=high term=short pets=yes")
    say(dialogue, "accept")
    assert dialogue.deal() == {"rent": "high", "term": "short", "pets": "yes"}


def test_it_takes_the_best_of_several_packages(flat, begin, say):
    dialogue = begin(flat())
    say(dialogue, "offer rent=high term=long pets=no or rent=low term=short pets=yes")
    assert dialogue.allowed() == 1 << moves.ACCEPT
    dialogue.perform(*dialogue.acts_of(moves.ACCEPT))
    assert dialogue.deal() == {"rent": "low", "term": "short", "pets": "yes"}


def test_each_allowed_move_is_recognised_from_its_acts(flat, begin, say):
    dialogue = begin(flat())
    say(dialogue, "greet; offer rent=high term=long pets=yes")
    for move in (moves.ASK, moves.ARGUE, moves.TRADE, moves.CONCEDE):
        assert dialogue.allowed() >> move & 1
        acts = dialogue.acts_of(move)
        nearest, covered = dialogue.nearest_move(acts)
        assert (dialogue.acts_of(nearest), covered) == (acts, len(acts))
