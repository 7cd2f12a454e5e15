"""A fitted user model in the one form that sampling, training and the exact solver read."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class ActAutomaton(NamedTuple):
    """A distribution over the next symbol for each context. A dialogue starts in context 0."""

    odds: NDArray[np.float64]  # [context, symbol]; each row is positive and sums to 1
    successor: NDArray[np.int64]  # [context, symbol]: the context once that symbol is heard

    @classmethod
    def uniform(cls, symbols: int) -> "ActAutomaton":
        return cls(np.full((1, symbols), 1 / symbols), np.zeros((1, symbols), np.int64))
