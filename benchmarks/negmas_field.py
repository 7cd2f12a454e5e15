"""The default policy against NegMAS's own negotiators, inside NegMAS.

    pip install negmas==0.16.0
    python benchmarks/negmas_field.py [--scenarios 40] [--seed 7000]

A policy is trained for each random scenario. It, and each negotiator in its place, then meets all six
negotiators, once opening and once answering. The design was tuned on seeds below 1000.
"""

import argparse
import random
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from negmas import SAOMechanism, make_issue, make_os, sao
from negmas.preferences import LinearAdditiveUtilityFunction
from scipy import stats

from dialman import Conversation
from dialman.acts import Act
from dialman.scenarios import scenario_from
from dialman.training.train import train

ROUNDS = 20
FIELD = {
    "Boulware": sao.BoulwareTBNegotiator,
    "Linear": sao.LinearTBNegotiator,
    "Conceder": sao.ConcederTBNegotiator,
    "NiceTitForTat": sao.NiceTitForTatNegotiator,
    "Hybrid": sao.HybridNegotiator,
    "MiCRO": sao.MiCRONegotiator,
}


def random_scenario(seed):
    """Opposed orders, different top priorities, a best package of 100 and no deal worth 20 to 30."""
    draw = np.random.default_rng(seed)
    issues, options = ((3, 4), (4, 3))[seed % 2]
    weights = draw.dirichlet([2] * issues, 2)
    while weights[0].argmax() == weights[1].argmax():
        weights = draw.dirichlet([2] * issues, 2)
    roles = {}
    for role, own, direction in zip(("us", "them"), weights, (1, -1), strict=True):
        heights = [np.array([0, *np.sort(draw.uniform(0.1, 0.9, options - 2)), 1]) for _ in own]
        points = {f"i{at}": (100 * own[at] * heights[at])[::direction].tolist() for at in range(issues)}
        roles[role] = {"no_deal": draw.uniform(20, 30), "points": points}
    names = {f"i{at}": [f"o{option}" for option in range(options)] for at in range(issues)}
    data = {
        "kind": "negotiation",
        "name": f"random-{seed}",
        "rounds": ROUNDS,
        "issues": names,
        "roles": roles,
    }
    return scenario_from(data, data["name"])


class Guest(sao.SAOCallNegotiator):
    """A policy in NegMAS. It hears offers as typed lines, as it would from a person."""

    def __init__(self, policy):
        super().__init__()
        self.policy, self.talk = policy, None

    def __call__(self, state, dest=None):
        offer = state.current_offer
        if self.talk is None:
            self.talk = Conversation(self.policy, first="them" if offer else "us", seed=0)
        if offer:
            reply = self.talk.say("offer " + " ".join(f"i{at}={option}" for at, option in enumerate(offer)))
        else:
            reply = self.talk.opening
        for act in map(Act.parse, reply.acts):
            if act.kind == "accept":
                return sao.SAOResponse(sao.ResponseType.ACCEPT_OFFER, offer)
            if act.kind == "offer":
                return sao.SAOResponse(
                    sao.ResponseType.REJECT_OFFER, tuple(word for _, word in act.arguments)
                )
        return sao.SAOResponse(sao.ResponseType.END_NEGOTIATION, None)


def play(scenario, ours, theirs, opening):
    """Our utility, and whether there was a deal."""
    space = make_os([make_issue(list(options), name) for name, options in scenario.issues.items()])
    utilities = [
        LinearAdditiveUtilityFunction(
            [
                {option: points / 100 for option, points in zip(options, role.points[issue], strict=True)}
                for issue, options in scenario.issues.items()
            ],
            weights=[1.0] * len(scenario.issues),
            outcome_space=space,
            reserved_value=role.no_deal / 100,
        )
        for role in scenario.spec.roles.values()
    ]
    mechanism = SAOMechanism(outcome_space=space, n_steps=ROUNDS)
    for negotiator, utility in [*zip((ours, theirs), utilities, strict=True)][:: 1 if opening else -1]:
        mechanism.add(negotiator, ufun=utility)
    state = mechanism.run()
    if state.has_error:
        raise RuntimeError(state.error_details)
    return float(utilities[0](state.agreement)), state.agreement is not None


def against_field(scenario, make, seed):
    """[opponent, seat, utility or agreement]"""
    random.seed(seed)  # NegMAS draws from the global generators
    np.random.seed(seed)
    return [
        [play(scenario, make(), other(), opening) for opening in (True, False)] for other in FIELD.values()
    ]


def tournament(seed):
    scenario = random_scenario(seed)
    policy = train(scenario, 0)
    print(".", end="", file=sys.stderr, flush=True)
    return [against_field(scenario, make, seed) for make in (lambda: Guest(policy), *FIELD.values())]


def report(results):
    """`results` is [scenario, player, opponent, seat, utility or agreement], the policy being player 0."""
    utility, names = results[..., 0], ["dialman", *FIELD]
    print(f"\n{'':14}{'mean':>7}{'agreed':>8}", *(f"{name[:8]:>8}" for name in FIELD))
    for player, name in enumerate(names):
        by_opponent = (f"{mean:8.3f}" for mean in utility[:, player].mean(axis=(0, 2)))
        print(
            f"{name:14}{utility[:, player].mean():7.3f}{results[:, player, ..., 1].mean():8.1%}", *by_opponent
        )
    by_scenario = utility.mean(axis=(2, 3))
    best = 1 + by_scenario[:, 1:].mean(axis=0).argmax()
    lead = by_scenario[:, 0] - by_scenario[:, best]
    low, high = stats.ttest_1samp(lead, 0).confidence_interval()
    print(
        f"Lead over {names[best]}: {lead.mean():+.3f} (95% interval {low:+.3f} to {high:+.3f}, by scenario)"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--scenarios", type=int, default=40)
    parser.add_argument("--seed", type=int, default=7000, help="of the first scenario")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        report(np.array(list(pool.map(tournament, range(options.seed, options.seed + options.scenarios)))))
