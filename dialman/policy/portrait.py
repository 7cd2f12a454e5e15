"""What a policy is and does."""

import msgspec
import numpy as np

from dialman.core.offline import Offline
from dialman.policy.agent import NO_MOVE, best_move
from dialman.policy.table import Policy, Training

HABITS = 12


class Habit(msgspec.Struct):
    state: dict[str, str]
    move: str
    value: float
    visits: int


class Portrait(msgspec.Struct):
    name: str
    fingerprint: str
    scenario: str
    scenario_fingerprint: str
    role: str
    settings: dict[str, str]
    features: dict[str, tuple[str, ...]]
    moves: tuple[str, ...]
    states: int
    states_visited: int
    fallback: str
    training: Training
    habits: list[Habit]  # the best move in the most visited states that left a choice
    account: dict[str, list[str]]  # the strategy in words, where the domain can tell it


def portrait(policy: Policy) -> Portrait:
    spaces, visits = policy.spaces, policy.visits.sum(axis=1, dtype=np.int64)
    open_visits = visits * ((policy.visits > 0).sum(axis=1) > 1)
    table = policy.table._replace(experience=max(policy.table.experience, 1))
    habits = [
        Habit(
            spaces.describe(row),
            spaces.moves[move],
            round(float(policy.values[row, move]), 2),
            int(visits[row]),
        )
        for row in np.argsort(-open_visits, kind="stable")[:HABITS].tolist()
        if open_visits[row] and (move := best_move(table, row, -1)) != NO_MOVE
    ]
    account = {}
    if isinstance(policy.scenario, Offline) and policy.recipe.learner == "offline":
        account = policy.scenario.account(policy.side, policy.chooser(), policy.visits)
    return Portrait(
        policy.name,
        policy.fingerprint,
        policy.scenario.name,
        policy.scenario.fingerprint,
        policy.role,
        policy.settings,
        dict(spaces.features),
        spaces.moves,
        spaces.rows,
        int(np.count_nonzero(visits)),
        spaces.fallback,
        policy.training,
        habits,
        account,
    )
