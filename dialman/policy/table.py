"""A policy: a Q-table over named features and moves, and how it chooses."""

from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from dialman.corpus.format import Decision
from dialman.domains.interface import Dialogue, Recipe, Scenario, Sight
from dialman.domains.kernel import rule

NO_MOVE = -1


class QTable(NamedTuple):
    values: NDArray[np.float64]  # [row, move]
    visits: NDArray[np.uint32]
    experience: int  # the visits that a move needs before its value is trusted

    @classmethod
    def empty(cls, rows: int, moves: int, experience: int) -> "QTable":
        return cls(np.zeros((rows, moves)), np.zeros((rows, moves), np.uint32), experience)


@rule
def best_move(table: QTable, row: int, allowed: int) -> int:
    """The allowed, trusted move of the highest value, the first among equals; else NO_MOVE."""
    values, visits = table.values[row], table.visits[row]
    best, highest = NO_MOVE, -np.inf
    for move in range(len(values)):
        if (allowed >> move) & 1 and visits[move] >= table.experience:
            best = move if values[move] > highest else best
            highest = max(highest, values[move])
    return best


@rule
def is_forced(allowed: int) -> bool:
    return allowed & (allowed - 1) == 0


class Training(msgspec.Struct, frozen=True, kw_only=True):
    """How a policy was made."""

    recipe: Recipe
    seed: int
    dialogues: int  # fewer than the recipe's where it was stopped
    against: list[str]
    corpus: str
    model: str | None = None
    group: str | None = None
    users_fingerprint: str  # of the rules and the fitted users, as the trainer saw them
    curve: list[float] = []  # the mean reward, exploration included, in each hundredth of the training


@dataclass
class Policy:
    name: str
    scenario: Scenario
    side: int
    sight: Sight
    table: QTable
    training: Training
    fingerprint: str = ""  # the start of its file's checksum

    @property
    def role(self) -> str:
        return self.scenario.roles[self.side]

    @property
    def recipe(self) -> Recipe:
        return self.training.recipe

    @property
    def settings(self) -> dict[str, str]:
        return self.scenario.settled(self.recipe.settings)

    @property
    def values(self) -> NDArray[np.float64]:
        return self.table.values

    @property
    def visits(self) -> NDArray[np.uint32]:
        return self.table.visits

    def decide(self, dialogue: Dialogue) -> tuple[int, Decision]:
        """The move for the dialogue's speaker, and the grounds for it."""
        world, state = dialogue.world, dialogue.state
        row, allowed = int(world.observe(state)), int(world.allowed(state))
        move = best_move(self.table, row, allowed)
        fallback = move == NO_MOVE and not is_forced(allowed)
        if move == NO_MOVE:
            move = int(world.fallback(state))
        moves, visits = self.sight.moves, self.visits[row].tolist()
        values = {
            moves[option]: round(value, 2) if visits[option] >= max(self.table.experience, 1) else None
            for option, value in enumerate(self.values[row].tolist())
            if allowed >> option & 1
        }
        return move, Decision(moves[move], 1, self.sight.describe(row), values, sum(visits), fallback)
