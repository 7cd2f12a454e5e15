"""Whether the default partner rewards skill: python benchmarks/skill.py [people|haggles|itself|exploit|lead]...

A gain is over no deal, as a share of that side's gain at the Nash point. All partners here are programs.
"""

import os
import sys
from itertools import product

import numpy as np
import people
import random_scenarios
from sitting import Sitting

from dialman.core.domain import CHARACTER
from dialman.policy.file import general_policy
from dialman.policy.table import Policy
from dialman.scenarios import load_scenario
from dialman.training.evaluate import compare
from dialman.training.exploit import best_response

SHIPPED = ("shop", "campsite", "job-offer")
SEEDS, RANDOM = 24, 48
FIRST_SEED = int(os.environ.get("FIRST_SEED", "9000"))


def results(sittings, script):
    """The mean of the person's gain, of the policy's and of agreement. The seed decides who opens."""
    return np.mean([people.play(sitting, script, seed) for seed, sitting in enumerate(sittings)], axis=0)


def seated(scenario, role, make=general_policy):
    """The person has `role`."""
    sitting = Sitting(make(scenario, 1 - scenario.side(role), {}))
    sitting.start(0)
    return sitting


def tables(make):
    """Sittings with the policies that `make` gives, for each shipped role and each kind of random scenario."""
    columns = {
        f"{name} {role}": [seated(load_scenario(name), role, make)] * SEEDS
        for name in SHIPPED
        for role in load_scenario(name).roles
    }
    for kind in (random_scenarios.opposed, random_scenarios.anac_shaped):
        sittings = (seated(kind(seed), "them", make) for seed in range(FIRST_SEED, FIRST_SEED + RANDOM))
        columns[kind.__name__] = [sitting for sitting in sittings if has_trades(people.desk_for(sitting))]
    return columns


def gains():
    columns = tables(general_policy)
    print(f"{'':22}", *(f"{name[-14:]:>14}" for name in columns))
    rows = [
        (name, script, columns) for name, script in (people.SKILLED | people.IN_TURN | people.STEADY).items()
    ]
    for name, script, seats in [("skilled, untrained", people.skilled, tables(Policy.untrained)), *rows]:
        ends = (results(sittings, script) for sittings in seats.values())
        print(
            f"{name:22}", *(f"{gain:.2f}/{left:.2f} {agreed:4.0%}" for gain, left, agreed in ends), flush=True
        )
    for name, scripts in people.TRICKS.items():
        best = (
            max(
                results(sittings[:12] if len({*sittings}) == 1 else sittings, script)[0] for script in scripts
            )
            for sittings in columns.values()
        )
        print(f"{name:22}", *(f"{gain:14.2f}" for gain in best), flush=True)
    print(
        "Cells are the person's gain, then the policy's and the share of deals. A trick is at its best level."
    )


def itself():
    """The general policy in both seats."""
    haggles = [random_scenarios.haggle(seed) for seed in range(FIRST_SEED, FIRST_SEED + RANDOM)]
    columns = tables(general_policy) | {
        "used-car": [seated(load_scenario("used-car"), "buyer")] * SEEDS,
        "haggle": [seated(scenario, "them") for scenario in haggles],
    }
    for name, sittings in columns.items():
        agreed = 0
        for seed, sitting in enumerate(sittings):
            other = general_policy(sitting.scenario, sitting.side, {})
            sitting.start(seed)
            while not sitting.dialogue.over:
                sitting.turn_of(other)
                sitting.turn_of(sitting.policy)
            agreed += sitting.dialogue.state.agreed
        print(f"{name}: {agreed} of {len(sittings)} agree")


def has_trades(desk):
    return len(desk.issues) > 1 and min(desk.gain[desk.nash], desk.their_gain[desk.nash]) > 0


def haggles():
    for rounds, (name, script) in product((8, 20), people.HAGGLERS.items()):
        scenarios = (
            random_scenarios.haggle(seed, rounds=rounds) for seed in range(FIRST_SEED, FIRST_SEED + 50)
        )
        gain, left, agreed = results([seated(scenario, "them") for scenario in scenarios], script)
        print(f"{rounds:2} rounds, {name:24} gains {gain:.2f} and leaves {left:.2f}; {agreed:.0%} agree")
    car = load_scenario("used-car")
    for role, (name, script) in product(car.roles, people.HAGGLERS.items()):
        sitting = seated(car, role)
        gains = [people.play(sitting, script, seed)[0] for seed in range(SEEDS)]
        print(
            f"used-car {role}, {name:24} gains {np.mean(gains):.2f}, from {min(gains):.2f} to {max(gains):.2f}"
        )


def exploit():
    """Against a trained best response. No partner at all can get a deal under its limit."""
    for name, side in product(SHIPPED, (0, 1)):
        scenario = load_scenario(name)
        policy = general_policy(scenario, side, {})
        sitting, response, ends, limits = Sitting(policy), best_response(policy), [], []
        for seed in range(100):
            sitting.start(seed)
            desk, own = people.desk_for(sitting), sitting.dialogue.view(side).private
            limits.append(
                (sitting.dialogue.memory(side).limit - own.reservation)
                * own.span
                / desk.their_gain[desk.nash]
            )
            while not sitting.dialogue.over:
                sitting.turn_of(response)
                sitting.turn_of(policy)
            if sitting.dialogue.deal():
                gains = (sitting.dialogue.score(seat) - scenario.no_deal[seat] for seat in (side, 1 - side))
                ends.append(np.array([*gains]) / (desk.their_gain[desk.nash], desk.gain[desk.nash]))
        (kept, taken), worst = np.mean(ends, axis=0), np.min(ends, axis=0)[0]
        print(
            f"{name} {scenario.roles[side]}: in {len(ends)} deals of 100 it gains {kept:.2f}, at worst {worst:.2f}, "
            f"and the best response {taken:.2f}. Its lowest limit is {min(limits):.2f}.",
            flush=True,
        )


def lead():
    """The general policies against their scripts, on the same draws, against every profile."""
    for character, known in (("individualist", "orders"), ("opportunist", "nothing")):
        groups = {
            name: [(load_scenario(name), side) for side in (0, 1)] for name in SHIPPED if known == "orders"
        }
        for kind in (random_scenarios.opposed, random_scenarios.anac_shaped):
            groups[kind.__name__] = [(kind(FIRST_SEED + seed, known=known), 0) for seed in range(16)]
        for name, seats in groups.items():
            trained = untrained = margin = 0.0
            for scenario, side in seats:
                for score in compare(
                    [general_policy(scenario, side, {CHARACTER: character})], dialogues=8000 // len(seats)
                ):
                    trained += score.total_reward - scenario.no_deal[side]
                    untrained += score.untrained_reward - scenario.no_deal[side]
                    margin += score.untrained_lead_ci95 / len(seats) ** 0.5
            print(
                f"{character}, {name}: gains {trained / untrained - 1:+.1%} ±{margin / untrained:.1%} over its script"
            )


if __name__ == "__main__":
    parts = {"people": gains, "haggles": haggles, "itself": itself, "exploit": exploit, "lead": lead}
    for part in sys.argv[1:] or parts:
        parts[part]()
