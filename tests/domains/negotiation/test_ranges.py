import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialman.acts import Act
from dialman.errors import InputError
from dialman.review.debrief import unclaimed
from dialman.runtime.opening import open_session
from dialman.scenarios import load_scenario, scenario_from

SALE = {
    "kind": "negotiation",
    "issues": {"price": {"from": 3000, "to": 15000, "step": 50}, "tyres": ["old", "new"]},
    "roles": {
        "seller": {"no_deal": 0, "points": {"price": [[3000, -4000], [15000, 8000]], "tyres": [0, -200]}},
        "buyer": {"no_deal": 0, "points": {"price": [[3000, 6400], [15000, -5600]], "tyres": [0, 500]}},
    },
}


def sale(span=None, pairs=None):
    data = copy.deepcopy(SALE)
    data["issues"]["price"] = span or data["issues"]["price"]
    data["roles"]["buyer"]["points"]["price"] = pairs or data["roles"]["buyer"]["points"]["price"]
    return scenario_from(data, "sale")


def haggle(least, most, **more):
    roles = {"seller": {"at_least": least}, "buyer": {"at_most": most}}
    return scenario_from({"kind": "negotiation", "roles": roles, **more}, "haggle")


@pytest.mark.parametrize(
    ("span", "pairs", "message"),
    [
        ({"from": 3000}, None, "both its ends"),
        ({"from": 9, "to": 3}, None, "runs upward"),
        ({"from": 3000, "to": 15000, "step": 0}, None, "runs upward"),
        ({"from": 3000, "to": 15000, "step": 7}, None, "miss 15,000"),
        ({"from": 3000, "to": 15000, "step": 0.01}, None, "1,200,000 steps"),
        ({"from": 3000, "to": float("nan")}, None, "use numbers"),
        ({"form": 3000, "to": 15000}, None, "Did you mean from"),
        (None, [6400, -5600], "two or more \\[value, points\\] pairs"),
        (None, [[3000, 1], [9000, 0]], "not the whole range"),
        (None, [[3000, 1], [3000, 2], [15000, 0]], "there twice"),
    ],
)
def test_a_faulty_range_is_explained(span, pairs, message):
    with pytest.raises(InputError, match=message):
        sale(span, pairs)


def test_points_lie_on_straight_lines_between_pairs_in_any_order():
    scenario = sale(pairs=[[15000, 0], [3000, 900], [6000, 300]])
    worths = [scenario.opening().worth(scenario.pack({"price": price}, 1), 1) for price in ("4500", "10500")]
    assert worths == [600, 150]


@pytest.mark.parametrize("typed", ["price=7850", "price=7,850", "price $7,850", "7850.00"])
def test_a_value_is_written_in_one_way(typed):
    assert str(sale().opening().resolve(Act.parse(f"offer {typed}"))) == "offer price=7850"


@pytest.mark.parametrize(("typed", "advice"), [("7860", "7,850 or 7,900"), ("99", "from 3,000 to 15,000")])
def test_a_value_off_the_range_gets_the_nearest(typed, advice):
    with pytest.raises(InputError, match=advice):
        sale().opening().resolve(Act.parse(f"offer price={typed}"))


def test_completion_never_lists_a_range():
    assert sale().opening().completions(Act("offer")) == ["price=", "tyres=old", "tyres=new"]


@given(st.integers(1, 3 * 10**8), st.integers(1, 3 * 10**8))
def test_a_haggle_scores_the_distance_from_each_limit(least, most):
    scenario = haggle(least, most)
    dialogue, scale = scenario.opening(), scenario.ranges["price"]
    assert scale.low < min(least, most) <= max(least, most) < scale.high
    package, price = scenario.pack({"price": scale[7]}, 0), float(scale[7])
    assert [dialogue.worth(package, side) for side in (0, 1)] == pytest.approx([price - least, most - price])


def test_the_public_range_does_not_tell_nearby_limits_apart():
    assert haggle(7100, 8800).ranges == haggle(7900, 8700).ranges


def test_limits_that_leave_no_room_get_a_warning_and_a_narrow_zone_none():
    assert "between the limits" in haggle(800_002, 800_000).warnings()[0]
    assert haggle(800_000, 800_020).warnings() == []


def test_two_sellers_are_refused():
    with pytest.raises(InputError, match="one each"):
        scenario_from({"kind": "negotiation", "roles": {"a": {"at_least": 1}, "b": {"at_least": 2}}}, "x")


def test_the_briefing_gives_ones_own_limit_alone():
    briefing = load_scenario("used-car").opening().briefing(1)
    assert "your limit is $9,400" in briefing
    assert "7,600" not in briefing


def test_the_unclaimed_trade_splits_its_gain_evenly_by_the_price():
    # New tyres cost the seller 200 and are worth 500 to the buyer, so 350 more gives each 150.
    left = unclaimed(sale().opening().stakes(0), {"price": "8000", "tyres": "old"})
    assert (left.package, left.gains) == ({"price": "8350", "tyres": "new"}, (150, 150))


def test_a_narrow_zone_in_a_long_range_is_found():
    stakes = haggle(654_321, 654_325, issues={"price": {"from": 0, "to": 1_000_000}}).opening().stakes(0)
    assert unclaimed(stakes, None).package == {"price": "654323"}


def test_a_haggle_ends_in_a_deal_between_the_limits():
    session = open_session("used-car", seed=0, log=False)
    for price in range(7000, 9400, 200):
        if not session.done:
            session.say(f"offer {price}")
    assert 7600 < int(session.dialogue.deal()["price"]) < 9400
