"""The opportunist, told nothing, against NegMAS's negotiators and ports of ANAC finalists, inside NegMAS.

    pip install negmas==0.16.0 negmas-negolog==0.3.0 negmas-genius-agents==0.3.0
    python benchmarks/negmas_field.py [--rounds 20] [--scenarios 64] [--cache FOLDER]
    python benchmarks/negmas_field.py --rate

Each player meets the whole field in each scenario, opening against half of it. Every peer plays the first
scenarios, and the weaker ones then drop out. The design was tuned on seeds below 2000, and never against HELD_OUT.
"""

import argparse
import signal
import time
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path

import negmas_genius_agents as genius
import negmas_negolog as negolog
import numpy as np
import random_scenarios
from negmas import SAOMechanism, make_issue, make_os, sao
from negmas.helpers.rand import seed_all
from negmas.preferences import LinearAdditiveUtilityFunction
from scipy import stats
from sitting import Sitting

from dialman.core.domain import CHARACTER
from dialman.policy.file import general_policy
from dialman.policy.table import Policy
from dialman.scenarios import load_scenario
from dialman.training.train import train

TUNED = {
    "Boulware": sao.BoulwareTBNegotiator,
    "Atlas3": negolog.Atlas3Agent,
    "PonPoko": negolog.PonPokoAgent,
    "YXAgent": negolog.YXAgent,
    "AgentGG": negolog.AgentGG,
    "MiCRO": negolog.MICROAgent,
    "Hybrid": negolog.HybridAgent,
    "HardHeaded": negolog.HardHeaded,
    "ParsCat": negolog.ParsCatAgent,
    "SAGA": negolog.SAGAAgent,
    "TheFawkes": genius.TheFawkes,
}
HELD_OUT = {
    "Aspiration 2": partial(
        sao.AspirationNegotiator, aspiration_type=2.0
    ),  # NegMAS's best setting of its curve
    "Rubick": negolog.Rubick,
    "AhBuNe": negolog.AhBuNeAgent,
    "Lucky2022": negolog.LuckyAgent2022,
    "ParsAgent": negolog.ParsAgent,
    "AgentLG": genius.AgentLG,
    "OMAC": genius.OMACAgent,
    "Yushu": genius.Yushu,
    "Agreeable2018": genius.AgreeableAgent2018,
    "TheNegotiator": genius.TheNegotiatorReloaded,
    "CUHKAgent": genius.CUHKAgent,
}
FIELD = TUNED | HELD_OUT
KINDS = (random_scenarios.anac_shaped, random_scenarios.opposed)
STAGES = ((1 / 12, 8), (1 / 3, 3), (1, 1))  # the share of the scenarios, and how many peers go on after it
CPU_SECONDS = 5  # for a dialogue; some ports search for ever for an offer that does not exist


class Guest(sao.SAOCallNegotiator):
    """A policy in NegMAS. It hears offers as typed lines, as it would from a person."""

    def __init__(self, policy):
        super().__init__()
        self.sitting, self.started = Sitting(policy), False

    def __call__(self, state, dest=None):
        offer, acts = state.current_offer, []
        if not self.started:
            acts, self.started = self.sitting.start(0, first=1 if offer else 0), True
        if offer:
            acts = self.sitting.say("offer " + " ".join(f"i{at}={option}" for at, option in enumerate(offer)))
        for act in acts:
            if act.kind == "accept":
                return sao.SAOResponse(sao.ResponseType.ACCEPT_OFFER, offer)
            if act.kind == "offer":
                return sao.SAOResponse(
                    sao.ResponseType.REJECT_OFFER, tuple(word for _, word in act.arguments)
                )
        return sao.SAOResponse(sao.ResponseType.END_NEGOTIATION, None)


def mechanism_for(scenario, negotiators, opening):
    """Each issue's values are scaled to a best of 1 beside its weight, as the ports expect."""
    space = make_os([make_issue(list(options), name) for name, options in scenario.issues.items()])
    mechanism = SAOMechanism(outcome_space=space, n_steps=scenario.market.rounds)
    for negotiator, role in [*zip(negotiators, scenario.spec.roles.values(), strict=True)][
        :: 1 if opening else -1
    ]:
        rows = [np.array(role.points[issue]) / 100 for issue in scenario.issues]
        values = [
            dict(zip(options, (row / row.max()).tolist(), strict=True))
            for options, row in zip(scenario.issues.values(), rows, strict=True)
        ]
        weights = [float(row.max()) for row in rows]
        utility = LinearAdditiveUtilityFunction(
            values, weights, outcome_space=space, reserved_value=role.no_deal / 100
        )
        mechanism.add(negotiator, ufun=utility)
    return mechanism


def give_up(*_):
    raise TimeoutError


def play(scenario, ours, theirs, opening):
    """Our utility, or NaN where a port failed. Such a pairing is left out for every player."""
    mechanism = mechanism_for(scenario, (ours, theirs), opening)
    utility = ours.ufun
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
    try:
        state = mechanism.run()
    except Exception:
        return np.nan
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return np.nan if state.has_error else float(utility(state.agreement))


def against_field(player, seed, rounds, cache):
    """The player's utility against each opponent. A peer's is kept in `cache`, since it never changes."""
    path = cache / f"{player}-{seed}-{rounds}.npy" if cache and player in FIELD else None
    with suppress(OSError, TypeError):
        return np.load(path)
    scenario, settings = (
        KINDS[seed % 2](seed // 2, rounds=rounds, known="nothing"),
        {CHARACTER: "opportunist"},
    )
    make = FIELD.get(player) or partial(
        Guest, (general_policy if player == "dialman" else Policy.untrained)(scenario, 0, settings)
    )
    utilities = []
    for place, other in enumerate(FIELD.values()):
        seed_all(seed)
        utilities.append(play(scenario, make(), other(), (seed // 2 + place) % 2))
    if path:
        np.save(path, utilities)
    return np.array(utilities)


def tournament(options):
    seeds, peers = range(2 * options.seed, 2 * options.seed + options.scenarios), options.peers or list(FIELD)
    results = {}

    def table(player, count):
        rows = results.setdefault(player, [])
        rows += [
            against_field(player, seed, options.rounds, options.cache) for seed in seeds[len(rows) : count]
        ]
        return np.array(rows)

    for share, kept in STAGES:
        means = {peer: np.nanmean(table(peer, max(round(share * len(seeds)), 2))) for peer in peers}
        peers = sorted(peers, key=means.get, reverse=True)[:kept]
    finalists = [player for player, rows in results.items() if len(rows) == len(seeds)]
    players = [*options.players, *finalists]
    utility = np.array([table(player, len(seeds)) for player in players])  # [player, scenario, opponent]
    failed = np.isnan(utility).any(axis=0)
    ours = np.isnan(utility[0]).sum()
    print(
        f"{options.rounds} rounds: {failed.sum()} of {failed.size} pairings failed, {ours} with {players[0]}"
    )
    utility[:, failed] = np.nan
    parts = {
        "all": utility,
        "ANAC-shaped": utility[:, ::2],
        "opposed": utility[:, 1::2],
        "tuned field": utility[:, :, : len(TUNED)],
        "held-out field": utility[:, :, len(TUNED) :],
    }
    for name, part in parts.items():
        by_scenario = np.nanmean(part, axis=2)
        best = len(options.players) + by_scenario[len(options.players) :].mean(axis=1).argmax()
        lead = by_scenario[0] - by_scenario[best]
        low, high = stats.ttest_1samp(lead, 0).confidence_interval()
        means = ", ".join(
            f"{player} {mean:.3f}" for player, mean in zip(players, by_scenario.mean(axis=1), strict=True)
        )
        print(f"{name}: {means}. Lead over {players[best]}: {lead.mean():+.3f} ±{(high - low) / 2:.3f}")


def rate():
    """Training against NegMAS's quickest negotiators merely playing, in CPU time on one core."""
    for scenario in map(load_scenario, ("shop", "job-offer")):
        train(scenario, 0, recipe=scenario.recipe(0, None).changed(dialogues=100))  # compiles
        started = time.process_time()
        ours = train(scenario, 0).training.dialogues / (time.process_time() - started)
        started, dialogues = time.process_time(), 500
        for number in range(dialogues):
            mechanism_for(scenario, (sao.BoulwareTBNegotiator(), sao.LinearTBNegotiator()), number % 2).run()
        theirs = dialogues / (time.process_time() - started)
        print(
            f"{scenario.name}: {ours:,.0f} dialogues a second against {theirs:,.0f}, or {ours / theirs:,.0f} times"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--scenarios", type=int, default=64, help="half of each kind")
    parser.add_argument("--seed", type=int, default=9000, help="of the first scenario of each kind")
    parser.add_argument(
        "--players", nargs="+", choices=("dialman", "script", *FIELD), default=["dialman", "script"]
    )
    parser.add_argument("--peers", nargs="+", choices=FIELD, help="those to compare with [default: all]")
    parser.add_argument("--cache", type=Path, help="a folder for the peers' results")
    parser.add_argument("--rate", action="store_true", help="compare the dialogues a second")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGVTALRM, give_up)
    rate() if arguments.rate else tournament(arguments)
