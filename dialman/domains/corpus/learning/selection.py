"""Fitting a regression by forward selection, as in Friedman's adaptive regression splines (1991)."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from dialman.domains.corpus.game.regression import FACTORS, ONE, Floats, Regression

EVIDENCE = 3.0  # in standard errors, that a weight needs to be added
WIDE, NARROW = 6.0, 0.6  # the variances that are expected of a weight that is needed, and of one that may be
RIDGE, NEGLIGIBLE = 1 / WIDE, 0.03
MOST_ROUNDS, MOST_TERMS, MOST_PARENTS = 16, 1100, 24
FEWEST_CASES = 12

Term = tuple[int, ...]
Prior = dict[Term, Floats]
"""Each term's variance for each output, which is 0 where it has no weight."""

Loss = Callable[[Floats], tuple[float, Floats, Floats]]
"""From outputs, [output, case], to the negative log-likelihood and its first and second derivatives."""


def allow(prior: Prior, terms: Iterable[Term], variances: Floats) -> None:
    for term in terms:
        if term in prior or len(prior) < MOST_TERMS:
            prior[term] = np.maximum(prior.get(term, 0), variances).astype(np.float32)


def constant(outputs: int) -> Regression:
    return Regression(np.full((1, FACTORS), ONE), np.zeros((1, outputs), np.float32))


def select(inputs: Floats, loss: Loss, prior: Prior, stems: Sequence[Term]) -> Regression:
    """From the terms of `prior`, the first of which is the constant. Each round gives each output what it lacks most.

    A new term is an input times one of the `stems`, or times a term that was chosen before.
    """
    outputs = len(prior[()])
    by_case, chosen = np.ascontiguousarray(inputs[:ONE].T), list[Term]()
    regression = _refitted(prior, constant(outputs), inputs, loss)
    for _ in range(MOST_ROUNDS if by_case.size else 0):
        _, slope, curvature = loss(regression.outputs(inputs).T)
        parents = list(
            dict.fromkeys([(), *stems, *[term for term in chosen if len(term) < FACTORS][-MOST_PARENTS:]])
        )
        derivatives = np.ascontiguousarray(np.stack([slope.T, curvature.T]))
        gains = np.stack(
            [_gains(inputs[list(parent)].prod(axis=0), by_case, derivatives) for parent in parents]
        )
        # There are many more products of three to find by chance, so they need more evidence.
        gains -= np.array([len(parent) for parent in parents])[:, None, None]
        before = len(chosen)
        for output in range(outputs):
            parent, place = np.unravel_index(gains[:, :, output].argmax(), gains.shape[:2])
            term = (*parents[parent], int(place))
            if gains[parent, place, output] >= EVIDENCE**2:
                allow(prior, (parents[parent], term), np.eye(outputs, dtype=np.float32)[output] * WIDE)
                chosen.append(term)
        if len(chosen) == before:
            break
        regression = _refitted(prior, regression, inputs, loss)
    return _refitted(prior, regression, inputs, loss)


def _gains(parent: Floats, by_case: Floats, derivatives: Floats) -> Floats:
    """[input, output]: the score test for adding the parent times that input, beside the parent itself."""
    cases = np.flatnonzero(parent)
    if len(cases) < FEWEST_CASES:
        return np.zeros((by_case.shape[1], derivatives.shape[2]), np.float32)
    given, scale = by_case[cases], parent[cases, None]
    slope, curvature = derivatives[0, cases] * scale, derivatives[1, cases] * scale**2
    total = curvature.sum(axis=0) + RIDGE
    mean = given.T @ curvature / total
    pull = given.T @ slope - mean * slope.sum(axis=0)
    # The outer product of the slopes guards against a single surprise, where an act is rare.
    square = given * given
    spread = np.maximum(square.T @ curvature - mean**2 * total, 0)
    slope *= slope
    observed = square.T @ slope - 2 * mean * (given.T @ slope) + mean**2 * slope.sum(axis=0)
    gains: Floats = pull**2 / ((spread + np.maximum(observed, spread)) / 2 + RIDGE)
    return gains


def _refitted(prior: Prior, last: Regression, inputs: Floats, loss: Loss) -> Regression:
    """The priors have heavy tails: a weight that came out large last time is held back less."""
    from scipy.optimize import minimize

    variances = np.array(list(prior.values()))
    terms = np.array([(*term, *[ONE] * (FACTORS - len(term))) for term in prior], np.int64)
    regression, mask = Regression(terms, np.zeros_like(variances)), variances > 0
    weights, products = regression.weights, regression.products(inputs)
    weights[: len(last.weights)] = last.weights
    ridges = 1 / (variances + weights**2 / 2)[mask]
    scales = (
        (products**2 @ loss(weights.T @ products)[2].T)[mask] + ridges + 1
    ) ** -0.5  # even out the steps

    def objective(scaled: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights[mask] = flat = scaled * scales
        value, slope, _ = loss(weights.T @ products)
        return value + float(ridges @ flat**2) / 2, ((products @ slope.T)[mask] + ridges * flat) * scales

    found = minimize(objective, weights[mask] / scales, jac=True, method="L-BFGS-B", options={"maxiter": 25})
    weights[mask] = found.x * scales
    return regression
