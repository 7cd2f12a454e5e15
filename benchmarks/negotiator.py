"""How good the temperature policies are: python benchmarks/negotiator.py [seeds|harm|rate|tuning]..."""

import sys
import time
from functools import cache
from itertools import product
from statistics import fmean

from dialman.domains.kernel import NOBODY
from dialman.domains.negotiation.rules import ACCEPT, OFFER, REJECT, RELEASE, coherent_kinds
from dialman.training.dialogues import world_for

from dialman.policy.file import load_policy
from dialman.policy.table import NO_MOVE, best_move
from dialman.scenarios import load_scenario
from dialman.training.evaluate import compare, evaluate
from dialman.training.train import train
from dialman.users.source import UserSource

SCENARIO = load_scenario("temperature")


def seeds():
    """The worst of ten seeds of the default recipe, which learns from dialogues alone."""
    for side, role in enumerate(SCENARIO.roles):
        policies = [train(SCENARIO, side, seed=seed) for seed in range(10)]
        for corpus in ("temperature", "temperature-reversed"):
            scores = compare(policies, users=UserSource(corpus), dialogues=100_000, ceilings=True)
            worst = min(fmean(score.total_reward for score in scores[at : at + 3]) for at in range(0, 30, 3))
            best, altruist = scores[0].hidden_ceiling, scores[2::3]
            print(
                f"{role}, {corpus}: {worst:.1f} of {best:.1f} ({worst / best:.1%}); "
                f"altruist outcome {min(score.outcome_reward for score in altruist):.1f}, "
                f"total {min(score.total_reward for score in altruist):.1f}; "
                f"agreement {min(score.agreement_rate for score in scores):.2%}; "
                f"incoherent {max(score.incoherent for score in scores):g}"
            )


def most_harm(policy, bargaining):
    """The lowest total that any legal partner can force, checking manners on every path.

    A `bargaining` partner must end each turn with an acceptable offer of its own on the table.
    """
    side, world = policy.side, world_for(SCENARIO, policy.side, {}, None)
    game, known = world.game, {}

    def following(state, move):
        world.move(later := state.copy(), move)
        return later

    def lowest(state):
        if state.over:
            assert not state.agreed or world.outcome(state, side) > world.terms.no_deal[side]
            return world.score(state, side)
        key = (world.key(state, side), state.clock, state.turn_acts, *state.counter[4 - 4 * side :][:3])
        key += (state.persuaded[1 - side],)
        if key not in known:
            known[key] = policy_moves(state) if state.speaker == side else partner_moves(state)
        return known[key]

    def policy_moves(state):
        move = best_move(policy.table, world.observe(state), world.allowed(state))
        move = world.fallback(state) if move == NO_MOVE else move
        kind, about = game.move_kind[move], game.move_about[move]
        assert coherent_kinds(state) >> kind & 1 and state.turn_arguments <= 2
        assert kind != RELEASE or (state.turn_acts and state.offer_by != 1 - side)
        assert kind != OFFER or game.acceptable[side] >> (about - 1) & 1
        return lowest(following(state, move))

    def partner_moves(state):
        offering = state.offer_by == 1 - side and game.acceptable[side] >> (state.offer - 1) & 1
        totals = [float("inf")]
        for move, kind in enumerate(game.move_kind):
            later = following(state, move)
            if not coherent_kinds(state) >> kind & 1 or (state.turn_acts == 8 and kind != RELEASE):
                continue
            if bargaining and not later.agreed and (later.over or later.speaker == side):
                still_offering = offering and kind not in (OFFER, ACCEPT, REJECT)
                if not (still_offering or (kind == OFFER and game.acceptable[side] >> (later.offer - 1) & 1)):
                    continue
            totals.append(lowest(later))
        return min(totals)

    return min(lowest(state) for _, state in world.openings(side, NOBODY)), len(known)


def harm():
    for role, bargaining in product(SCENARIO.roles, (False, True)):
        total, states = most_harm(load_policy(f"temperature-{role}"), bargaining)
        partner = "one that always offers an acceptable deal" if bargaining else "any partner"
        print(f"{role} against {partner}: at worst {total:g}; manners held in all {states:,} states")


def rate():
    """The default policy against every profile, and the paper's against the one that it was trained with."""
    paper = train(SCENARIO, 0, recipe=SCENARIO.recipe(0, "paper"), against=["collectivist"])
    cases = {"default": (load_policy("temperature-florist"), []), "paper's": (paper, ["collectivist"])}
    for (name, (policy, against)), threads in product(cases.items(), (1, 2)):
        evaluate(policy)
        started = time.perf_counter()
        scores = compare([policy], against, dialogues=3_000_000, threads=threads)
        per_second = sum(score.dialogues for score in scores) / (time.perf_counter() - started)
        acts = fmean(score.actions for score in scores)
        print(f"{name} policy, {threads} threads: {per_second:,.0f} dialogues a second, of {acts:.1f} acts")


def tuning():
    """The paper's missing settings, on the training users and on seeds that the study does not use."""

    @cache
    def total(step, trace_decay, discount):
        recipe = SCENARIO.recipe(0, "paper").changed(
            step=(step, step), trace_decay=trace_decay, discount=discount
        )
        return fmean(
            evaluate(
                train(SCENARIO, side, recipe=recipe, against=[profile], seed=seed),
                [profile],
                users=UserSource("temperature"),
                dialogues=500,
            )[0].total_reward
            for side, profile, seed in product((0, 1), SCENARIO.profiles(0), range(100, 103))
        )

    grid = product((0.01, 0.03, 0.1, 0.3), (0.3, 0.6, 0.9), (0.9, 0.97, 1.0))
    for settings in sorted(grid, key=lambda settings: -total(*settings))[:5]:
        print("step {}, λ {}, discount {}:".format(*settings), f"{total(*settings):.0f}")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["seeds", "harm", "rate"]:
        {"seeds": seeds, "harm": harm, "rate": rate, "tuning": tuning}[name]()
