"""Scoring policies against simulated users, all on the same random draws."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from statistics import NormalDist
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from dialman.domains.kernel import World
from dialman.policy.table import NO_MOVE, Policy, QTable, best_move, is_forced
from dialman.training.dialogues import await_turn, check_run, open_dialogue, profile_numbers, world_for
from dialman.training.solver import ceiling
from dialman.users.source import UserSource

TOTAL, OUTCOME, ACTIONS, INCOHERENT, AGREED, MOVES, FALLBACKS, LEAD = range(8)
MEASURES = 8
MEMO_LINES = 4096
TESTING = 1 << 62  # flips a bit of the seed, so that no test dialogue repeats a training one


class Score(msgspec.Struct, kw_only=True):
    """Means for each dialogue. Each `ci95` is half the width of a 95% interval."""

    policy: str
    against: str
    dialogues: int
    total_reward: float
    ci95: float
    outcome_reward: float
    outcome_ci95: float = 0.0
    actions: float
    actions_ci95: float = 0.0
    incoherent: float
    incoherent_ci95: float = 0.0
    agreement_rate: float
    fallback_rate: float = 0.0  # of the policy's moves
    lead: float | None = None  # over the first policy compared, dialogue by dialogue
    lead_ci95: float | None = None
    ceiling: float | None = None  # the best total against this profile, when told which it is
    hidden_ceiling: float | None = None  # the best mean total over the profiles compared, when not told


def empty_memo() -> NDArray[np.int64]:
    return np.zeros((MEMO_LINES, 3), np.int64)  # no mask is 0, so no line matches yet


def play(
    world: World,
    state: Any,
    table: QTable,
    side: int,
    profile: int,
    seed: int,
    first: int,
    measures: Any,
    memo: Any,
) -> None:
    """Fill a column of `measures` for each dialogue. `memo` keeps the best move for a row and a mask."""
    for column in range(measures.shape[1]):
        open_dialogue(world, state, side, profile, seed, first + column)
        moves = fallbacks = 0
        while True:
            await_turn(world, state, side, None)
            if state.over:
                break
            row, allowed = world.observe(state), world.allowed(state)
            line = row & (MEMO_LINES - 1)
            if memo[line, 0] != row or memo[line, 1] != allowed:
                memo[line, 0], memo[line, 1], memo[line, 2] = row, allowed, best_move(table, row, allowed)
            move = memo[line, 2]
            if move == NO_MOVE:
                move = world.fallback(state)
                fallbacks += not is_forced(allowed)
            world.move(state, move)
            moves += 1
        measures[TOTAL, column] = world.score(state, side)
        measures[OUTCOME, column] = world.outcome(state, side)
        measures[ACTIONS, column] = state.acts
        measures[INCOHERENT, column] = state.incoherent[side]
        measures[AGREED, column] = state.agreed
        measures[MOVES, column] = moves
        measures[FALLBACKS, column] = fallbacks


def evaluate(
    policy: Policy,
    against: Sequence[str] = (),
    *,
    users: UserSource | None = None,
    dialogues: int = 2000,
    seed: int = 0,
) -> list[Score]:
    return compare([policy], against, users=users, dialogues=dialogues, seed=seed)


def compare(
    policies: Sequence[Policy],
    against: Sequence[str] = (),
    *,
    users: UserSource | None = None,
    dialogues: int = 2000,
    seed: int = 0,
    threads: int | None = None,
    ceilings: bool = False,
) -> list[Score]:
    """Scores by policy, then by profile, for policies of one scenario and role."""
    from dialman.training import jit

    check_run(dialogues, seed)
    scenario, side = policies[0].scenario, policies[0].side
    users = users or UserSource(scenario.corpus(testing=True))
    profiles = profile_numbers(scenario, side, against)
    settings = [tuple(policy.settings.items()) for policy in policies]
    worlds = {own: world_for(scenario, side, dict(own), users) for own in set(settings)}
    loop, blank = jit.compiled(play, worlds[settings[0]]), worlds[settings[0]].blank()
    compiled = {own: jit.as_compiled(world) for own, world in worlds.items()}
    # The blocks depend on the number of dialogues alone, so any number of threads adds up the same sums.
    block = min(max(dialogues // 16, 2000), 50_000)

    def moments(job: tuple[int, int]) -> NDArray[np.float64]:
        profile, first = job
        state = jit.as_record(blank)
        measures = np.empty((len(policies), MEASURES, min(block, dialogues - first)))
        for policy, own, out in zip(policies, settings, measures, strict=True):
            loop(compiled[own], state, policy.table, side, profile, seed ^ TESTING, first, out, empty_memo())
        measures[:, LEAD] = measures[:, TOTAL] - measures[0, TOTAL]
        return np.stack([measures.sum(axis=2), np.einsum("pmd,pmd->pm", measures, measures)], axis=1)

    jobs = [(profile, first) for profile in profiles for first in range(0, dialogues, block)]
    moments((profiles[0], dialogues))  # compiles here, where Ctrl-C can stop it
    with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
        blocks = list(pool.map(moments, jobs))
    sums = np.reshape(blocks, (len(profiles), -1, len(policies), 2, MEASURES)).sum(axis=1)
    names = tuple(scenario.profiles(1 - side)[profile] for profile in profiles)

    @cache
    def best(yardstick: tuple[tuple[str, str], ...], among: tuple[str, ...]) -> float | None:
        return ceiling(scenario, side, dict(yardstick), among, users) if ceilings else None

    scores = []
    for column, policy in enumerate(policies):
        yardstick = tuple(scenario.yardstick(policy.settings).items())
        for row, name in enumerate(names):
            score = summarised(policy.name, name, dialogues, sums[row, column], paired=column > 0)
            score.ceiling, score.hidden_ceiling = best(yardstick, (name,)), best(yardstick, names)
            scores.append(score)
    return scores


def summarised(
    policy: str, against: str, dialogues: int, sums: NDArray[np.float64], *, paired: bool
) -> Score:
    means, squares = sums / dialogues
    error = np.sqrt(np.maximum(squares - means**2, 0) / max(dialogues - 1, 1))
    mean, margin = means.tolist(), (NormalDist().inv_cdf(0.975) * error).tolist()
    return Score(
        policy=policy,
        against=against,
        dialogues=dialogues,
        total_reward=mean[TOTAL],
        ci95=margin[TOTAL],
        outcome_reward=mean[OUTCOME],
        outcome_ci95=margin[OUTCOME],
        actions=mean[ACTIONS],
        actions_ci95=margin[ACTIONS],
        incoherent=mean[INCOHERENT],
        incoherent_ci95=margin[INCOHERENT],
        agreement_rate=mean[AGREED],
        fallback_rate=mean[FALLBACKS] / (mean[MOVES] or 1),
        lead=mean[LEAD] if paired else None,
        lead_ci95=margin[LEAD] if paired else None,
    )
