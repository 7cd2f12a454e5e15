"""The agent that plays a Q-table: the best trusted move, or else its script's."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.core.agent import Scripted, Speech
from dialman.core.chance import Random
from dialman.core.game import M, P, S, View
from dialman.core.rules import rule

NO_MOVE = -1


class QTable(NamedTuple):
    values: NDArray[np.float64]  # [row, move]
    visits: NDArray[np.uint32]
    experience: int  # the visits that a move needs before its value is trusted

    @classmethod
    def empty(cls, rows: int, moves: int, experience: int = 1) -> "QTable":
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


@dataclass
class QAgent(Scripted[S, P, M]):
    table: QTable

    def choose(self, view: View[S, P], memory: M) -> tuple[int, bool]:
        """The move, and whether the script chose it from among several."""
        allowed = self.script.allowed(view, memory)
        move = best_move(self.table, self.script.observe(view, memory), allowed)
        if move != NO_MOVE:
            return move, False
        return self.script.fallback(view, memory), allowed & (allowed - 1) != 0

    def speak(self, view: View[S, P], memory: M, rng: Random, speech: Speech) -> None:
        move, speech.by_fallback = self.choose(view, memory)
        self.script.make(view, memory, move, speech)
