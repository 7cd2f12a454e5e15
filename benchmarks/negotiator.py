"""How good the temperature policies are: python benchmarks/negotiator.py [seeds|harm|rate|tuning]..."""

import sys
import time
from functools import cache
from itertools import product
from statistics import fmean

from dialman.acts import MOST_ACTS_IN_A_TURN
from dialman.core.play import begin, perform, view_of
from dialman.domains.negotiation.agents.stance.script import MOVES
from dialman.domains.negotiation.game.table import ACCEPT, OFFER, REJECT, RELEASE, is_coherent
from dialman.policy.file import load_policy
from dialman.scenarios import load_scenario
from dialman.training.evaluate import compare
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
                f"untrained {fmean(score.untrained_reward for score in scores[:3]):.1f}; "
                f"altruist outcome {min(score.outcome_reward for score in altruist):.1f}, "
                f"total {min(score.total_reward for score in altruist):.1f}; "
                f"agreement {min(score.agreement_rate for score in scores):.2%}; "
                f"incoherent {max(score.incoherent for score in scores):g}"
            )


def most_harm(policy, bargaining):
    """The lowest total that any legal partner can force, checking the mask's promises on every path.

    A `bargaining` partner must end each turn with an acceptable offer of its own on the table.
    """
    side, agent, known = policy.side, policy.agent(), {}
    match = SCENARIO.match([policy.occupant] * 2, side=side)
    game, script = match.game, agent.script

    def acceptable(offer):
        return script.aims.acceptable >> (offer - 1) & 1

    def following(position, kind, about):
        perform(match, later := position.copy(), kind, about)
        return later

    def lowest(position):
        state, memory = position.state, position.player
        if state.over:
            assert not state.agreed or acceptable(state.settled)
            return game.score(state, position.secrets, side)
        key = (game.state_key(state, side), script.key(view_of(position, side), memory), state.clock)
        key += (state.turn_acts, repr(memory.persuasion))
        if key not in known:
            known[key] = policy_moves(position) if state.speaker == side else partner_moves(position)
        return known[key]

    def policy_moves(position):
        state = position.state
        kind, about = MOVES[agent.choose(view_of(position, side), position.player)[0]]
        assert is_coherent(state, kind) and state.turn_arguments <= 2
        assert kind != RELEASE or (state.turn_acts and state.offer_by != 1 - side)
        assert kind != OFFER or acceptable(about)
        return lowest(following(position, kind, about))

    def partner_moves(position):
        state, totals = position.state, [float("inf")]
        offering = state.offer_by == 1 - side and acceptable(state.offer)
        for kind, about in MOVES:
            if not is_coherent(state, kind) or (state.turn_acts == MOST_ACTS_IN_A_TURN and kind != RELEASE):
                continue
            later = following(position, kind, about)
            if bargaining and not later.state.agreed and (later.state.over or later.state.speaker == side):
                still_offering = offering and kind not in (OFFER, ACCEPT, REJECT)
                if not (still_offering or (kind == OFFER and acceptable(about))):
                    continue
            totals.append(lowest(later))
        return min(totals)

    def opening(first):
        begin(match, position := match.new_position(), first)
        return position

    return min(lowest(opening(first)) for first in game.openers()), len(known)


def harm():
    for role, bargaining in product(SCENARIO.roles, (False, True)):
        total, states = most_harm(load_policy(f"temperature-{role}"), bargaining)
        partner = "one that always offers an acceptable deal" if bargaining else "any partner"
        print(f"{role} against {partner}: at worst {total:g}; the promises held in all {states:,} states")


def rate():
    """The default policy against every profile, and the paper's against the one that it was trained with."""
    paper = train(SCENARIO, 0, recipe=SCENARIO.recipe(0, "paper"), against=["collectivist"])
    cases = {"default": (load_policy("temperature-florist"), []), "paper's": (paper, ["collectivist"])}
    for (name, (policy, against)), threads in product(cases.items(), (1, 2)):
        compare([policy], against)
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
            compare(
                [train(SCENARIO, side, recipe=recipe, against=[profile], seed=seed)],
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
