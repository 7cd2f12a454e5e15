"""The default partner gives nothing for nothing, and returns what it is given. Any allowed move must keep to that."""

import random
from itertools import product

import pytest

import dialman
from dialman.core.frontier import worth
from dialman.domains.negotiation.agents.trading import moves
from dialman.domains.negotiation.agents.trading.motives import Reaction, reaction
from dialman.scenarios import load_scenario, scenario_from

SHOP = load_scenario("shop")
# The grocer's offers. The florist gets 0, 16, 30, 52 and 70 points, the last being the Nash point.
STEPS = [
    f"offer temperature={temperature} design=market rent=60 advertising={advertising}"
    for temperature, advertising in [
        ("high", "separate"),
        ("high", "flyers"),
        ("high", "joint"),
        ("middle", "joint"),
        ("low", "joint"),
    ]
]


@pytest.fixture
def talk(begin, say):
    """The grocer's lines against a florist that picks among its allowed moves at random, or by `choose`."""

    def play(lines, seed, choose=None, scenario=SHOP, character="individualist"):
        dialogue, draw, turns = begin(scenario, seed=seed, character=character), random.Random(seed), []
        for line in lines:
            if not dialogue.over:
                say(dialogue, line)
                turns.append([])
            while dialogue.speaker == 0 and not dialogue.over:
                allowed = [move for move in range(len(moves.MOVES)) if dialogue.allowed() >> move & 1]
                for act in dialogue.acts_of((choose or draw.choice)(allowed)):
                    dialogue.perform(act)
                    turns[-1].append(act.kind)
        return dialogue, turns

    return play


def firmest(allowed):
    return next(move for move in (moves.STAND_FIRM, moves.TRADE, *allowed) if move in allowed)


def asking(dialogue):
    return worth(dialogue.stakes(0), dialogue.package(0))[0]


@pytest.mark.parametrize(
    "line", ["reject", "argue rent; argue design", "threaten", STEPS[4], f"argue rent; {STEPS[4]}"]
)
def test_a_stonewaller_gets_nothing_is_warned_and_is_left(talk, line):
    for seed in range(5):
        dialogue, turns = talk(["greet", *[line] * 18], seed)
        assert dialogue.state.walked_away and turns[-1][-1] == "walk_away"
        assert any("threaten" in turn for turn in turns[:-2])
        assert dialogue.memory(0).level >= 0.8


def test_concessions_must_be_returned(talk):
    for seed in range(5):
        moved, held = (talk(lines, seed, firmest)[0] for lines in (STEPS[:4], STEPS[:1] * 4))
        assert asking(moved) < asking(held)


def test_arguments_help_only_someone_who_moves(talk):
    def most(lines, words):
        return talk([f"{words}{line}" for line in lines], 0, firmest)[0].memory(0).most

    for lines, least, greatest in ((STEPS[:3], 0.02, 1), (STEPS[:1] * 3, -0.02, 0.02)):
        assert least < most(lines, "") - most(lines, "argue rent; argue design; ") < greatest


def test_a_lopsided_deal_is_refused_at_the_deadline_except_by_the_opportunist(talk):
    lines = (
        [STEPS[0]] * 4
        + [STEPS[1]] * 5
        + [STEPS[2]] * 5
        + ["offer temperature=low design=market rent=60 advertising=separate"] * 6
    )
    for seed in range(5):
        assert not talk(lines, seed)[0].deal()  # 40 points, against 30 for no deal
        assert talk(lines, seed, firmest, character="opportunist")[0].score(0) == pytest.approx(40)


@pytest.mark.parametrize("name", ["shop", "campsite", "job-offer"])
def test_its_limit_varies_and_is_never_under_six_tenths_of_its_nash_gain(begin, name):
    scenario = load_scenario(name)
    for side in (0, 1):
        limits = set()
        for seed in range(12):
            dialogue = begin(scenario, seed=seed, side=side)
            stakes, own = dialogue.stakes(side), dialogue.view(side).private
            gains = [
                [sum(pair[at] for pair in package) - stakes.no_deal[at] for at in (0, 1)]
                for package in product(*(row.values() for row in stakes.points.values()))
            ]
            nash = max(gains, key=lambda gain: (max(gain[0], 0) * max(gain[1], 0), gain[0]))[0]
            limits.add(limit := (dialogue.memory(side).limit - own.reservation) * own.span)
            assert limit >= 0.6 * nash
        assert len(limits) == 12


def test_priorities_that_offers_belie_are_doubted(talk, say):
    gives_design = "offer temperature=high design=garden rent=60 advertising=separate"
    for claim, doubted in (("design", True), ("rent", False)):
        dialogue, _ = talk([f"state {claim}; {gives_design}"], 0, firmest)
        say(dialogue, gives_design)
        assert (
            reaction(SHOP.market, dialogue.view(0), dialogue.memory(0)) is Reaction.DOUBTS_PRIORITIES
        ) == doubted
        assert (dialogue.memory(0).goodwill == 0) == doubted


def test_a_threat_that_is_not_kept_costs_goodwill(talk):
    once, again = (
        [f"argue rent; {STEPS[0]}", f"threaten; {STEPS[1]}", last]
        for last in (STEPS[1], f"threaten; {STEPS[1]}")
    )
    assert talk(again, 0, firmest)[0].memory(0).goodwill < talk(once, 0, firmest)[0].memory(0).goodwill


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("ask", "state_preference temperature"),
        ("ask design", "state_indifference design"),
        ("ask_reason rent", "provide_argument rent=30"),
        ("small_talk", "small_talk"),
    ],
)
def test_it_answers_what_was_asked(begin, say, question, answer):
    dialogue = begin(SHOP)
    say(dialogue, question)
    assert answer in map(str, dialogue.acts_of(moves.TRADE))


def test_on_a_range_token_steps_earn_token_steps_and_a_generous_offer_is_taken(talk):
    car = load_scenario("used-car")
    for seed in range(4):
        crept, _ = talk([f"offer price={7750 + 10 * turn}" for turn in range(21)], seed, scenario=car)
        assert not crept.deal() and crept.memory(0).level > crept.memory(0).opening - 0.1
        assert talk(["offer price=9400"] * 21, seed, scenario=car)[0].deal() == {"price": "9400"}


def softest(allowed):
    return next(move for move in (moves.ACCEPT, moves.MATCH, moves.CONCEDE, *allowed) if move in allowed)


def test_waiting_after_a_few_steps_earns_no_more_than_an_even_split(talk):
    for seed in range(5):
        dialogue, turns = talk([*STEPS[:3], *STEPS[3:4] * 17], seed, softest)
        assert any("threaten" in turn for turn in turns) and not dialogue.deal()
        assert dialogue.memory(0).level >= 0.7 - 1e-9


def test_a_lie_loses_what_it_bought(talk):
    lines = [f"state design; argue design; argue design; {STEPS[0]}", *STEPS[1:3]]
    belying = "offer temperature=high design=garden rent=60 advertising=flyers"
    for seed in range(3):
        believed, caught = (talk([*lines, *more], seed, softest)[0] for more in ([belying], [belying] * 2))
        assert asking(caught) > asking(believed)


def test_steps_from_an_absurd_opening_earn_less_until_they_are_serious(talk):
    car = load_scenario("used-car")
    for seed in range(4):
        far, near = (
            talk([f"offer price={start + 400 * turn}" for turn in range(6)], seed, softest, car)[0].memory(0)
            for start in (3000, 5400)
        )
        assert far.opening - far.level < 0.75 * (near.opening - near.level)


def test_a_last_leap_to_just_over_its_limit_is_refused(talk):
    lines = [f"offer price={price}" for price in (*range(6000, 6550, 50), 7700)]
    for seed in range(6):
        assert not talk(lines, seed, softest, load_scenario("used-car"))[0].deal()


def test_an_amendment_that_suits_it_is_offered_back_whole(talk):
    for seed in range(4):
        offered = talk([*STEPS[:3], "offer temperature=low rent=40"], seed, firmest)[0].package(0)
        assert offered == {"temperature": "low", "design": "market", "rent": "40", "advertising": "joint"}


def test_a_haggle_ends_at_different_prices(talk):
    car = load_scenario("used-car")
    lines = [f"argue; offer price={min(6000 + 300 * turn, 9300)}" for turn in range(13)]
    prices = [int(talk(lines, seed, softest, car)[0].deal()["price"]) for seed in range(12)]
    assert max(prices) - min(prices) >= 300  # a sixth of the zone of agreement


def test_it_does_not_argue_for_what_it_has_been_given(begin, say):
    dialogue = begin(SHOP)
    say(dialogue, "argue rent; offer temperature=low design=market rent=60 advertising=separate")
    assert "provide_argument advertising=joint" in map(str, dialogue.acts_of(moves.ARGUE))


def test_a_step_on_one_issue_is_a_concession_and_not_a_request(talk):
    for seed in range(4):
        held, amended = (
            talk([f"argue rent; {STEPS[2]}", last], seed, firmest)[0]
            for last in ("pass", "offer temperature=middle")
        )
        assert amended.package(0)["temperature"] == "low" and asking(amended) < asking(held)


def test_a_generous_offer_is_taken_from_someone_who_never_moves(talk):
    line = "offer temperature=low design=market rent=30 advertising=joint"  # all but its least issue
    for seed in range(5):
        assert talk([line, line], seed, firmest)[0].deal()


def test_a_first_price_is_answered_with_a_step_and_a_repeated_one_is_not(talk):
    car = load_scenario("used-car")
    for seed in range(5):
        opened, answered, repeated = (
            asking(talk(["greet", *["offer 6500"] * count], seed, firmest, car)[0]) for count in range(3)
        )
        assert opened > answered == repeated


def scenario_of(**issues):
    """Each issue has the points of both roles."""
    data = {
        "kind": "negotiation",
        "rounds": 8,
        "issues": {issue: [f"o{at}" for at in range(len(own))] for issue, (own, _) in issues.items()},
        "roles": {
            role: {"no_deal": 30, "points": {issue: both[side] for issue, both in issues.items()}}
            for side, role in enumerate(("designer", "client"))
        },
    }
    return scenario_from(data, "design")


@pytest.mark.parametrize(
    "scenario",
    [
        scenario_of(fee=([0, 10, 20, 30, 40], [80, 60, 40, 20, 0]), time=([0, 35, 60], [20, 10, 0])),
        load_scenario("used-car"),
    ],
)
def test_two_partners_who_each_move_only_in_turn_still_agree(scenario):
    assert all(dialman.watch(scenario, "general", "general", seed=seed).deal for seed in range(6))


@pytest.mark.parametrize(("lead", "times"), [("", 2), ("greet; ", 1)])
def test_withdrawn_steps_lose_what_they_had_bought(talk, lead, times):
    for seed in range(5):
        moved, reneged = (
            asking(talk([lead + STEPS[0], *lines], seed, softest)[0])
            for lines in (STEPS[1:4], STEPS[1:4] + STEPS[:1] * times)
        )
        assert moved < 80 <= reneged


def test_a_trade_that_misses_its_mark_is_no_withdrawal(talk):
    worse = "offer temperature=high design=garden rent=30 advertising=joint"  # 60 points
    lines = ["greet; " + STEPS[0], "offer temperature=low design=market rent=50 advertising=joint", worse]
    assert not talk(lines, 0, firmest)[0].memory(0).conduct.reneged


def test_it_does_not_leave_an_offer_that_is_well_over_an_even_split(talk):
    gives_80 = "offer temperature=low design=plain rent=50 advertising=joint"
    assert all(talk([gives_80] * 12, seed, firmest)[0].deal() for seed in range(8))


def test_it_takes_no_loss_even_where_nothing_could_gain(talk, flat):
    best = "offer rent=low term=short pets=yes"
    roles = {**flat().data["roles"], "tenant": {**flat().data["roles"]["tenant"], "no_deal": 150}}
    assert not talk([best], 0, scenario=flat(rounds=1, roles=roles))[0].deal()


def test_talk_does_not_bring_the_warning_forward(talk):
    for seed in range(5):
        silent, arguing = (
            ["threaten" in turn for turn in talk([lead + STEPS[0]] * 12, seed)[1]].index(True)
            for lead in ("", "argue rent; ")
        )
        assert arguing == silent


def test_a_threat_is_a_bluff_when_it_is_repeated_or_given_up_but_not_before_an_opening(talk):
    for lines, bluffs in [
        (["cite_alternative; threaten", STEPS[0]], 0),
        ([f"threaten; {STEPS[0]}", STEPS[0], f"threaten; {STEPS[0]}"], 1),
        ([f"threaten; {STEPS[0]}", STEPS[2]], 1),
    ]:
        assert talk(lines, 0, firmest)[0].memory(0).conduct.bluffs == bluffs


def test_a_reopened_term_does_not_close_the_deal_on_its_old_value(begin, say):
    dialogue = begin(SHOP, first=0)
    for line in ("offer design=garden", "accept", "pass", STEPS[0], "reject"):
        say(dialogue, line)
    say(dialogue, "offer temperature=low rent=30 advertising=joint")
    assert not dialogue.allowed() >> moves.ACCEPT & 1 and not dialogue.settled()


def test_earlier_terms_of_a_turn_go_with_each_package(begin, say):
    dialogue = begin(SHOP)
    say(
        dialogue,
        "offer temperature=high design=market; offer rent=30 advertising=joint or rent=60 advertising=flyers",
    )
    assert [len(SHOP.unpack(choice, 1)) for choice in dialogue.choices()] == [4, 4]


def test_a_choice_made_with_the_last_act_keeps_both_packages(begin, say, flat):
    dialogue = begin(flat(acts=4, rounds=None))
    say(
        dialogue,
        "greet; argue rent; argue term; offer rent=high term=long pets=no or rent=low term=short pets=yes",
    )
    assert dialogue.state.last_answer and len(dialogue.choices()) == 2


def test_an_opportunist_takes_a_lucky_draw_but_waits_out_a_steady_fall(talk):
    gives_82 = "offer temperature=low design=garden rent=60 advertising=joint"
    scattered, steady = [STEPS[1], STEPS[2], STEPS[0], STEPS[1], gives_82], [*STEPS[:4], gives_82]
    assert talk(scattered, 0, firmest, character="opportunist")[0].deal()
    assert not talk(steady, 0, firmest, character="opportunist")[0].deal()
