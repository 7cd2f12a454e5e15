"""Scoring Python functions beside Q-tables: the same loop and the same random draws, but not compiled."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dialman.domains.interface import Scenario, Sight
from dialman.domains.kernel import World
from dialman.policy.table import Policy, QTable
from dialman.training.dialogues import check_run, profile_numbers, world_for
from dialman.training.evaluate import (
    FALLBACKS,
    LEAD,
    MEASURES,
    TESTING,
    TOTAL,
    Score,
    empty_memo,
    play,
    summarised,
)
from dialman.users.source import UserSource

Ask = Callable[[Sight, int, int], int]
"""From a sight, its row and the move mask, to a move."""


class _Asking:
    """A world whose fallback is a function. With a table that trusts no move, the function makes them all."""

    def __init__(self, world: World, sight: Sight, ask: Ask) -> None:
        self._world, self._sight, self._ask = world, sight, ask

    def __getattr__(self, name: str) -> Any:
        return getattr(self._world, name)

    def fallback(self, state: Any) -> int:
        return self._ask(self._sight, self._world.observe(state), self._world.allowed(state))


def compare_uncompiled(
    scenario: Scenario,
    side: int,
    players: Sequence[tuple[str, Policy | Ask]],
    against: Sequence[str],
    users: UserSource,
    dialogues: int,
    seed: int,
) -> list[Score]:
    """As `evaluate.compare`, for named policies and functions."""
    check_run(dialogues, seed)
    profiles, scores = profile_numbers(scenario, side, against), []
    first_totals: dict[int, Any] = {}
    for place, (name, player) in enumerate(players):
        settings = player.settings if isinstance(player, Policy) else scenario.settled({})
        world: Any = world_for(scenario, side, settings, users)
        if isinstance(player, Policy):
            table = player.table
        else:
            sight = scenario.sight(side, settings)
            world, table = _Asking(world, sight, player), QTable.empty(sight.rows, 0, 1)
        for profile in profiles:
            measures = np.zeros((MEASURES, dialogues))
            play(world, world.blank(), table, side, profile, seed ^ TESTING, 0, measures, empty_memo())
            measures[FALLBACKS] *= isinstance(player, Policy)
            measures[LEAD] = measures[TOTAL] - first_totals.setdefault(profile, measures[TOTAL])
            sums = np.stack([measures.sum(axis=1), (measures**2).sum(axis=1)])
            partner = scenario.profiles(1 - side)[profile]
            scores.append(summarised(name, partner, dialogues, sums, paired=place > 0))
    return scores
