"""A small neural network, fitted by gradient descent. Planning uses it, and no policy keeps it."""

import numpy as np

from dialman.domains.corpus.game.regression import Floats, Integers

UNITS, BATCH = 64, 256
MOMENTUM, MEMORY = 0.9, 0.99


class Network:
    """One layer of rectified units, which gives a value for each move."""

    def __init__(self, inputs: int, moves: int, random: np.random.Generator) -> None:
        self._random, self._steps = random, 0
        # The last output is common to all moves, so that each of the others has only a difference to learn.
        first, second = random.normal(0, inputs**-0.5, (inputs, UNITS)), np.zeros((UNITS, moves + 1))
        self._weights = [first.astype(np.float32), second.astype(np.float32)]
        self._means, self._squares = ([np.zeros_like(each) for each in self._weights] for _ in range(2))

    def values(self, inputs: Floats) -> Floats:
        """From [case, input] to [case, move]."""
        outputs = np.maximum(inputs @ self._weights[0], 0) @ self._weights[1]
        values: Floats = outputs[:, :-1] + outputs[:, -1:]
        return values

    def fit(self, inputs: Floats, moves: Integers, targets: Floats, rate: float) -> None:
        """One pass, in a random order."""
        first, second = self._weights
        for chosen in np.array_split(self._random.permutation(len(moves)), len(moves) // BATCH + 1):
            given, places = inputs[chosen], (np.arange(len(chosen)), moves[chosen])
            units = np.maximum(given @ first, 0)
            outputs = units @ second
            wrong = np.zeros_like(outputs)
            wrong[places] = wrong[:, -1] = (outputs[places] + outputs[:, -1] - targets[chosen]) / BATCH
            self._step([given.T @ (wrong @ second.T * (units > 0)), units.T @ wrong], rate)

    def _step(self, gradient: list[Floats], rate: float) -> None:
        """Adam (Kingma and Ba, 2015)."""
        self._steps += 1
        rate *= (1 - MEMORY**self._steps) ** 0.5 / (1 - MOMENTUM**self._steps)
        for weights, slope, mean, square in zip(
            self._weights, gradient, self._means, self._squares, strict=True
        ):
            slope += 1e-12  # keeps the averages from numbers so small that they are slow
            mean += (1 - MOMENTUM) * (slope - mean)
            square += (1 - MEMORY) * (slope * slope - square)
            weights -= rate * mean / (np.sqrt(square) + 1e-4)
