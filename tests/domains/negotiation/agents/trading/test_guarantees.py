"""What a trading policy does whatever its partner does, and whatever its table holds."""

import random
from collections import Counter
from itertools import cycle, product, repeat

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialman.core.agent import Speech
from dialman.core.frontier import worth
from dialman.core.play import deliver
from dialman.policy.file import load_policy
from dialman.scenarios import scenario_from
from dialman.training.train import train

SHIPPED = [
    "shop-florist",
    "campsite-second-collectivist",
    "job-offer-employer-altruist",
    "shop-grocer-opportunist",
]


def offer(package):
    return "offer " + " ".join(f"{issue}={option}" for issue, option in package.items())


def any_package(scenario, draw):
    return {issue: draw.choice(options) for issue, options in scenario.issues.items()}


def stubborn(scenario, draw):
    return repeat(offer(any_package(scenario, draw)))


def silent(scenario, draw):
    return repeat("")


def flip_flopping(scenario, draw):
    lines = [
        f"state {draw.choice([*scenario.issues])}; {offer(any_package(scenario, draw))}" for _ in range(2)
    ]
    return cycle(lines)


def erratic(scenario, draw):
    while True:
        package, issue = any_package(scenario, draw), draw.choice([*scenario.issues])
        part = {issue: package[issue]}
        acts = [
            offer(package),
            offer(part),
            f"argue {issue}={package[issue]}",
            f"state {issue}",
            f"ask {issue}",
        ]
        acts += [
            "ask",
            "reject",
            "rebut",
            "elaborate",
            "greet",
            "ack",
            "threaten",
            "cite_alternative",
            "small_talk",
        ]
        acts += [
            f"{kind} {issue}" for kind in ("ask_reason", "ask_offer", "ask_concession", "state_indifference")
        ]
        acts += [f"{offer(part)} or {offer(any_package(scenario, draw)).removeprefix('offer ')}"]
        yield "; ".join(draw.choices(acts, k=draw.randrange(5)))


PARTNERS = [stubborn, silent, flip_flopping, erratic]


def check_dialogue(dialogue, side, choose, lines, say):
    """Play to the end, checking each of `side`'s turns. Returns them."""
    stakes, turns, scenario = dialogue.stakes(side), [], dialogue.scenario

    def beats_no_deal(package):
        words = scenario.unpack(package, side)
        return len(words) == len(stakes.points) and worth(stakes, words)[0] > stakes.no_deal[0]

    while not dialogue.over:
        if dialogue.speaker != side:
            say(dialogue, next(lines))
            continue
        state, turn = dialogue.state, []
        while dialogue.speaker == side and not dialogue.over:
            for act in dialogue.acts_of(choose(dialogue)):
                assert dialogue.refusal(act) is None
                dialogue.perform(act)
                assert act.kind != "offer" or all(map(beats_no_deal, state.choices[: state.choice_count]))
                turn.append(act)
        kinds = Counter(act.kind for act in turn)
        assert turn[0].kind != "release_turn" and len(turn) <= 8
        assert kinds["provide_argument"] <= 2
        turns.append(tuple(turn))
    assert not dialogue.deal() or beats_no_deal(dialogue.state.settled)
    assert dialogue.state.incoherent[side] == 0
    return turns


def check_policy(policy, begin, say, seeds):
    for partner, seed in product(PARTNERS, seeds):
        dialogue = begin(
            policy.scenario, seed % 2, seed=seed, character=policy.settings["character"], side=policy.side
        )
        lines = partner(policy.scenario, random.Random(seed))
        check_dialogue(dialogue, policy.side, lambda now: policy.decide(now)[0], lines, say)


@pytest.fixture(scope="module")
def trained(flat):
    return train(flat(), 0, recipe=flat().recipe(0, None).changed({"start": "empty"}, dialogues=5000))


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_policies_keep_their_manners(name, begin, say):
    check_policy(load_policy(name), begin, say, range(2))


def test_so_does_a_policy_that_a_user_trains(trained, begin, say):
    check_policy(trained, begin, say, range(10))


@st.composite
def scenarios(draw):
    """Small and often awkward: ties, shared interests, no deal above or below everything, deadlines in acts."""
    sizes = draw(st.lists(st.integers(2, 5), min_size=1, max_size=3))
    issues = {f"i{at}": list("abcde")[:size] for at, size in enumerate(sizes)}
    roles = {
        role: {
            "no_deal": draw(st.integers(-20, 20)),
            "points": {
                issue: [draw(st.integers(-5, 10)) for _ in options] for issue, options in issues.items()
            },
        }
        for role in "xy"
    }
    deadline = draw(
        st.sampled_from([{"rounds": 1}, {"rounds": 9}, {"acts": 11}, {"acts": 40, "act_cost": 1}])
    )
    fields = {"known": draw(st.sampled_from(["orders", "nothing"])), **deadline}
    return scenario_from(
        {"kind": "negotiation", "name": "any", "issues": issues, "roles": roles, **fields}, "any"
    )


@settings(max_examples=200)
@given(
    scenarios(),
    st.sampled_from(PARTNERS),
    st.sampled_from(["individualist", "altruist", "opportunist"]),
    st.integers(0, 999),
)
def test_the_mask_alone_keeps_them_in_any_scenario(begin, say, scenario, partner, character, seed):
    draw = random.Random(seed)

    def any_move(dialogue):
        allowed, (script, view, memory) = dialogue.allowed(), dialogue.speakers_script()
        assert allowed >> script.fallback(view, memory) & 1
        return draw.choice([move for move in range(allowed.bit_length()) if allowed >> move & 1])

    check_dialogue(begin(scenario, seed % 2, character=character), 0, any_move, partner(scenario, draw), say)


OTHER_LANDLORD = {"no_deal": 700, "points": {"rent": [-5, 1, 900], "term": [3, 4], "pets": [0, 80, 81]}}


def test_the_partners_private_points_cannot_affect_what_is_learned(flat, trained):
    twin = train(flat(OTHER_LANDLORD), 0, recipe=trained.recipe)
    assert np.array_equal(twin.values, trained.values)


def test_told_nothing_not_even_the_partners_orders_can(flat):
    reversed_points = {issue: row[::-1] for issue, row in OTHER_LANDLORD["points"].items()}
    recipe = flat().recipe(0, None).changed({"start": "empty"}, dialogues=2000)
    one, other = (
        train(flat(own, known="nothing"), 0, recipe=recipe) for own in (None, {"points": reversed_points})
    )
    assert one.visits.any() and np.array_equal(one.values, other.values)


@pytest.mark.parametrize("character", ["individualist", "opportunist"])
def test_nor_what_a_policy_says(flat, trained, begin, say, character):
    for partner, seed in product(PARTNERS, range(4)):
        ours, twins = (
            check_dialogue(
                begin(scenario, seed % 2, character=character),
                0,
                lambda now: trained.decide(now)[0],
                partner(scenario, random.Random(seed)),
                say,
            )
            for scenario in (flat(), flat(OTHER_LANDLORD))
        )
        assert ours == twins


def test_a_move_leaves_nothing_in_the_state_that_its_acts_would_not(flat, trained, begin, say):
    """Training makes moves, and chat makes their acts."""
    for seed in range(10):
        moved, spoken = begin(flat(), 0), begin(flat(), 0)
        lines = erratic(flat(), random.Random(seed))
        while not moved.over:
            if moved.speaker == 1:
                line = next(lines)
                say(moved, line), say(spoken, line)
                continue
            move, decision = trained.decide(moved)
            assert trained.decide(spoken.copy()) == (move, decision)
            for act in spoken.acts_of(move):
                spoken.perform(act)
            (script, view, memory), speech = moved.speakers_script(), Speech()
            script.make(view, memory, move, speech)
            deliver(moved.match, moved.position, speech)
        assert spoken.over and spoken.deal() == moved.deal()
