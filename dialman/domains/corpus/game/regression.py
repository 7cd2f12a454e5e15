"""Predictions from the measures of a dialogue, as sums of a few products."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.core.rules import rule

FACTORS, ONE = 3, -1  # a term with fewer factors has ONE for the rest

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]
Measures = NDArray[np.int16]  # [dialogue, measure]


class Inputs(NamedTuple):
    """Each rises from 0 to 1 as a measure goes from a floor to a level."""

    measures: Integers
    floors: Integers
    levels: Integers

    def of(self, measures: Measures) -> Floats:
        """[input, dialogue], with a last row of ones."""
        rows = np.ones((len(self.levels) + 1, len(measures)), np.float32)
        rows[:ONE] = np.ascontiguousarray(measures.T)[self.measures]
        rows[:ONE] -= self.floors.astype(np.float32)[:, None]
        rows[:ONE] /= (self.levels - self.floors).astype(np.float32)[:, None]
        return rows.clip(0, 1, out=rows)


class Regression(NamedTuple):
    terms: Integers  # [term]: the inputs that it multiplies
    weights: Floats  # [term, output]

    def products(self, inputs: Floats) -> Floats:
        products: Floats = inputs[self.terms[:, 0]] * inputs[self.terms[:, 1]] * inputs[self.terms[:, 2]]
        return products

    def outputs(self, inputs: Floats) -> Floats:
        """[dialogue, output]"""
        return self.products(inputs).T @ self.weights


@rule
def predict(regression: Regression, inputs: Inputs, measures: list[int], outputs: list[float]) -> None:
    """`Regression.outputs` for one dialogue."""
    for output in range(regression.weights.shape[1]):
        outputs[output] = 0.0
    for term in range(len(regression.terms)):
        product = 1.0
        for factor in range(FACTORS):
            place = regression.terms[term, factor]
            if place != ONE and product > 0:
                floor = inputs.floors[place]
                product *= min(
                    (measures[inputs.measures[place]] - floor) / (inputs.levels[place] - floor), 1.0
                )
        if product > 0:
            for output in range(regression.weights.shape[1]):
                outputs[output] += float(product * regression.weights[term, output])
