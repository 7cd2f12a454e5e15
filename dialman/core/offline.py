"""What a domain adds where it learns from real dialogues, and can judge a player by them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.core.recipe import Recipe
from dialman.users.source import UserSource

Choose = Callable[[int, int], int]
"""From a row and a mask to a move, or to a negative number where the script's fallback is to choose."""

CarryOn = Callable[[int, list[float]], bool]
"""Is told the dialogues played and the learning curve so far, and says whether to go on."""


class Evidence(NamedTuple):
    """What real dialogues say of a player. These become fields of its score."""

    corpus_reward: float  # what the corpus's own speakers earned
    corpus_ci95: float
    held_out_dialogues: int = 0
    held_out_reward: float | None = None
    held_out_ci95: float | None = None


class Offline(ABC):
    """A scenario that is also this has the learner `offline`."""

    @abstractmethod
    def remade(self, users: UserSource) -> dict[str, Any] | None:
        """The data of this scenario as made from another corpus or group; None where `users` are its own."""

    @abstractmethod
    def learn(
        self, side: int, recipe: Recipe, seed: int, carry_on: CarryOn
    ) -> tuple[NDArray[np.float64], NDArray[np.uint32]]:
        """A Q-table's values and visits."""

    @abstractmethod
    def evidence(self, side: int, choose: Choose | None, users: UserSource, seed: int) -> Evidence:
        """For whoever makes these choices or, with none, for the simulated user."""

    @abstractmethod
    def account(self, side: int, choose: Choose, visits: NDArray[np.uint32]) -> dict[str, list[str]]:
        """The strategy of a table from `learn`, as sentences under headings."""
