"""Fitting a regression that has a few large effects and families of small ones.

The large ones are found by forward selection, as in Friedman's adaptive regression splines (1991). How small a
family's are is found from the evidence (MacKay, 1992), so those that have no effect fade away.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.domains.corpus.game.regression import FACTORS, ONE, Floats, Regression

EVIDENCE = 3.2  # in standard errors, that a weight needs to be added
WIDE = 6.0  # the variance that is expected of a weight that is needed
RIDGE, NEGLIGIBLE = 1 / WIDE, 0.03
MOST_ROUNDS, MOST_CHOSEN, MOST_PARENTS = 16, 1000, 24
MOST_TERMS = 4000  # with the families' of both sides
FEWEST_CASES = 12
HEAVY = (
    0.6  # the share of a weight's square that is added to its variance, which gives the priors heavy tails
)
DOGMA = 1.5  # a family's expected variance counts for so many well-known weights
STEPS, RESIZINGS = 25, 3

Term = tuple[int, ...]
Blend = Mapping[Term, float]
"""A sum of terms that share one weight."""
Prior = dict[Term, Floats]
"""Each term's variance for each output, which is 0 where it has no weight."""

Loss = Callable[[Floats], tuple[float, Floats, Floats]]
"""From outputs, [output, case], to the negative log-likelihood and its first and second derivatives."""


class Family(NamedTuple):
    """Effects on one output that are likely to be of one size."""

    members: Sequence[Blend]
    variance: float  # that is expected of their weights, before the data is seen


def allow(prior: Prior, terms: Iterable[Term], variances: Floats) -> None:
    for term in terms:
        prior[term] = np.maximum(prior.get(term, 0), variances).astype(np.float32)


def constant(outputs: int) -> Regression:
    return Regression(np.full((1, FACTORS), ONE), np.zeros((1, outputs), np.float32))


def regression_of(weights: Mapping[Term, Floats]) -> Regression:
    terms = np.array([(*term, *[ONE] * (FACTORS - len(term))) for term in weights], np.int64)
    return Regression(terms, np.array(list(weights.values()), np.float32))


def select(
    inputs: Floats,
    loss: Loss,
    prior: Prior,
    stems: Sequence[Term],
    families: Sequence[Family],
    least_support: float,
) -> dict[Term, Floats]:
    """From the terms of `prior`, each round gives each output what it lacks most. The families bear on the last.

    A new term is an input times one of the `stems`, or times a term that was chosen before. The families are left
    out where the log of their Bayes factor is below `least_support`.
    """
    outputs, fit = len(prior[()]), _Fit(inputs, loss, prior, families)
    by_case, chosen = np.ascontiguousarray(inputs[:ONE].T), list[Term]()
    for _ in range(2 if families else 1):
        slope, curvature = fit.improve()
    for _ in range(MOST_ROUNDS if by_case.size else 0):
        parents = list(
            dict.fromkeys([(), *stems, *[term for term in chosen if len(term) < FACTORS][-MOST_PARENTS:]])
        )
        derivatives = np.ascontiguousarray(np.stack([slope.T, curvature.T]))
        gains = np.stack([_gains(_product(inputs, parent), by_case, derivatives) for parent in parents])
        # There are many more products of three to find by chance, so they need more evidence.
        gains -= np.array([len(parent) for parent in parents])[:, None, None]
        before = len(chosen)
        for output in range(outputs):
            parent, place = np.unravel_index(gains[:, :, output].argmax(), gains.shape[:2])
            term = (*parents[parent], int(place))
            if gains[parent, place, output] >= EVIDENCE**2 and len(prior) < MOST_CHOSEN:
                allow(prior, (parents[parent], term), np.eye(outputs, dtype=np.float32)[output] * WIDE)
                chosen.append(term)
        slope, curvature = fit.improve()
        if len(chosen) == before:
            break
    if fit.support < least_support:
        (fit := _Fit(inputs, loss, prior, [])).improve()
        fit.improve()
    return fit.weights()


def _product(inputs: Floats, term: Term) -> Floats:
    product: Floats = inputs[list(term)].prod(axis=0)
    return product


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


class _Fit:
    """The likeliest weights, for a prior that may gain terms."""

    def __init__(self, inputs: Floats, loss: Loss, prior: Prior, families: Sequence[Family]) -> None:
        self._inputs, self._loss, self._prior = inputs, loss, prior
        self._members = [member for family in families for member in family.members]
        self._blends = np.zeros((len(self._members), inputs.shape[1]), np.float32)
        for blend, member in zip(self._blends, self._members, strict=True):
            for term, share in member.items():
                blend += share * _product(inputs, term)
        self._family = np.repeat(np.arange(len(families)), [len(family.members) for family in families])
        self.support = 0.0  # the log of the Bayes factor for the families, against their having no effect
        self._expected = self._sizes = np.array([family.variance for family in families])
        self._large, self._small = (
            np.zeros((0, len(prior[()])), np.float32),
            np.zeros(len(self._members), np.float32),
        )

    def weights(self) -> dict[Term, Floats]:
        weights = defaultdict(
            lambda: np.zeros_like(self._prior[()]), zip(self._prior, self._large, strict=True)
        )
        for member, weight in zip(self._members, self._small, strict=True):
            for term, share in member.items():
                weights[term][-1] += share * weight
        return weights

    def improve(self) -> tuple[Floats, Floats]:
        """Gives the loss's derivatives at the new weights."""
        from scipy.optimize import minimize

        regression = regression_of(self._prior)
        terms, variances = regression
        products, free = regression.products(self._inputs), variances > 0
        large = self._large = np.pad(self._large, ((0, len(terms) - len(self._large)), (0, 0)))
        small, blends = self._small, self._blends

        def loss() -> tuple[float, Floats, Floats]:
            outputs = large.T @ products
            outputs[-1] += small @ blends
            return self._loss(outputs)

        weights, curvature = np.append(large[free], small), loss()[2]
        ridges = 1 / (np.append(variances[free], self._sizes[self._family]) + weights**2 * HEAVY)
        # These even out the steps.
        scales = (
            np.append((products**2 @ curvature.T)[free], blends**2 @ curvature[-1]) + ridges + 1
        ) ** -0.5

        def objective(scaled: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            large[free], small[:] = np.split(flat := scaled * scales, [free.sum()])
            value, slope, _ = loss()
            slopes = np.append((products @ slope.T)[free], blends @ slope[-1])
            return value + float(ridges @ flat**2) / 2, (slopes + ridges * flat) * scales

        found = minimize(objective, weights / scales, jac=True, method="L-BFGS-B", options={"maxiter": STEPS})
        large[free], small[:] = np.split(found.x * scales, [free.sum()])
        _, slope, curvature = loss()
        if len(small):
            self._resize(slope[-1], curvature[-1], products[variances[:, -1] > 0])
        return slope, curvature

    def _resize(self, slope: Floats, curvature: Floats, others: Floats) -> None:
        """MacKay's update of each family's variance, with the loss taken as a quadratic."""
        cases = curvature > curvature.mean() / 10
        given = np.vstack([self._blends[:, cases], others[:, cases]]) * curvature[cases] ** 0.5
        count, hessian = len(self._small), (given @ given.T).astype(float)
        pull = hessian[:, :count] @ self._small - np.append(self._blends @ slope, others @ slope)
        for _ in range(RESIZINGS):
            variances = np.append(self._sizes[self._family], np.full(len(others), WIDE))
            covariance = np.linalg.inv(hessian + np.diag(1 / variances))
            squares, known = (
                np.bincount(self._family, each[:count], len(self._sizes))
                for each in ((covariance @ pull) ** 2, 1 - covariance.diagonal() / variances)
            )
            self._sizes = (squares + DOGMA * self._expected) / (known + DOGMA)
        # The Savage-Dickey ratio: how much less likely the data has made it that all their weights are 0.
        means, own = (covariance @ pull)[:count], covariance[:count, :count]
        shrinkage = np.linalg.slogdet(own)[1] - np.log(variances[:count]).sum()
        self.support = float(means @ np.linalg.solve(own, means) + shrinkage) / 2
