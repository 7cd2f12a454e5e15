"""An opponent model: the partner's utilities, estimated from its offers and statements by a Kalman filter.

The unknowns are *slopes*, the utility that the partner loses along each stretch from its favourite option of an
issue to its worst, and then how much it has conceded in all, and at what pace. Each new offer says that the
losses in it add up to about what has been conceded by now. Each statement says what an issue weighs.
"""

from dataclasses import dataclass

import numpy as np

from dialman.core.rules import Record, floats, ints, rule
from dialman.domains.negotiation.game.market import Market, option_index, rank_of
from dialman.domains.negotiation.game.table import MOST_ISSUES

UNKNOWNS = 32  # the most packages have 29 slopes at most; the partner's concession and its pace are two more
MOST_SLOPES_IN_AN_ISSUE = 3
LEAST_SLOPE = 0.02  # of its usual size: the order of the options is known, whatever the offers suggest
WEIGHT_CONCENTRATION = 2.5  # of the Dirichlet distributions that the prior has the moments of
SPACING_CONCENTRATION = 2.0
# Variances.
OFFER_NOISE = 0.03**2
CONCESSION_NOISE = 0.04**2
PACE_NOISE = 0.012**2
STATEMENT_NOISE = 0.2**2  # relative to the issue's usual weight
DIVIDED_STATEMENT_NOISE = 0.02**2  # the points for each rank are public
OPENING = (0.0, 0.15**2)  # the mean and variance of the concession before the first offer
PACE = (0.03, 0.02**2)


@dataclass
class Prior(Record):
    """What can be guessed about the partner from the order of its options."""

    partner: int = 0
    unknowns: int = 0
    first_slope: list[int] = ints(MOST_ISSUES)
    slopes: list[int] = ints(MOST_ISSUES)
    usual_weight: list[float] = floats(MOST_ISSUES)
    standing: list[float] = floats(MOST_ISSUES)  # by rank: an issue's weight over its usual one
    mean: list[float] = floats(UNKNOWNS)
    covariance: list[float] = floats(UNKNOWNS * UNKNOWNS)


@dataclass
class Estimate(Record):
    mean: list[float] = floats(UNKNOWNS)
    covariance: list[float] = floats(UNKNOWNS * UNKNOWNS)
    # Scratch space.
    observation: list[float] = floats(UNKNOWNS)
    gain: list[float] = floats(UNKNOWNS)


def prior_about(market: Market, partner: int) -> Prior:
    last_ranks = np.array(market.last_rank[partner * MOST_ISSUES :][: market.issues])
    slopes = np.minimum(last_ranks, 1 if market.divided else MOST_SLOPES_IN_AN_ISSUE)
    sizes = last_ranks if market.divided else last_ranks > 0
    weights, count = sizes / max(sizes.sum(), 1), max(int(np.count_nonzero(sizes)), 1)
    if market.divided:
        priorities = np.array(market.priorities[: market.issues])
        standing = priorities / (priorities.mean() or 1)
        spread = standing.var() / max(count - 1, 1)
    else:
        # Halfway between equal weights and the expected sorted parts of a stick broken at random.
        standing = (1 + np.cumsum(1 / np.arange(count, 0, -1))[::-1]) / 2
        spread = 1 / (count * WEIGHT_CONCENTRATION + 1)
    between = (np.diag(weights) - np.outer(weights, weights)) * spread
    issue = np.repeat(np.arange(market.issues), slopes)
    part = 1 / slopes[issue]
    within = (np.diag(part) - np.outer(part, part) * (issue[:, None] == issue)) * (
        (weights**2 + between.diagonal())[issue] / (slopes[issue] * SPACING_CONCENTRATION + 1)
    )
    covariance = np.diag([*np.zeros(len(issue)), OPENING[1], PACE[1]])
    covariance[:-2, :-2] = between[np.ix_(issue, issue)] * np.outer(part, part) + within
    prior = Prior(partner, unknowns=len(issue) + 2)
    for field, values in (
        (prior.slopes, slopes),
        (prior.first_slope, np.cumsum(slopes) - slopes),
        (prior.usual_weight, weights),
        (prior.standing, standing),
        (prior.mean, np.array([*weights[issue] * part, OPENING[0], PACE[0]])),
        (prior.covariance, covariance.ravel()),
    ):
        field[: len(values)] = values.tolist()
    return prior


@rule
def forget(prior: Prior, estimate: Estimate) -> None:
    for at in range(prior.unknowns):
        estimate.mean[at] = prior.mean[at]
    for at in range(prior.unknowns * prior.unknowns):
        estimate.covariance[at] = prior.covariance[at]


@rule
def _descent(market: Market, prior: Prior, issue: int, index: int) -> float:
    """How many of the issue's slopes lie between the partner's favourite option and this one."""
    last_rank = market.last_rank[prior.partner * MOST_ISSUES + issue]
    return rank_of(market, prior.partner, index) * prior.slopes[issue] / max(last_rank, 1)


@rule
def learn_from_offer(market: Market, prior: Prior, estimate: Estimate, package: int) -> None:
    size = prior.unknowns
    _let_time_pass(estimate, size)
    for issue in range(market.issues):
        descent = _descent(market, prior, issue, option_index(market, package, issue))
        for slope in range(prior.slopes[issue]):
            estimate.observation[prior.first_slope[issue] + slope] = min(max(descent - slope, 0.0), 1.0)
    estimate.observation[size - 2], estimate.observation[size - 1] = -1.0, 0.0
    _update(estimate, size, 0.0, OFFER_NOISE)


@rule
def learn_from_statement(market: Market, prior: Prior, estimate: Estimate, issue: int, rank: int) -> None:
    usual = prior.usual_weight[issue]
    if usual == 0:
        return
    for unknown in range(prior.unknowns):
        estimate.observation[unknown] = (
            1.0 if 0 <= unknown - prior.first_slope[issue] < prior.slopes[issue] else 0.0
        )
    noise = usual * usual * (DIVIDED_STATEMENT_NOISE if market.divided else STATEMENT_NOISE)
    _update(estimate, prior.unknowns, usual * prior.standing[rank], noise)


@rule
def _let_time_pass(estimate: Estimate, size: int) -> None:
    """Add the pace to the concession, and grow less sure of both."""
    covariance, conceded, pace = estimate.covariance, size - 2, size - 1
    estimate.mean[conceded] += estimate.mean[pace]
    for other in range(size):
        covariance[conceded * size + other] += covariance[pace * size + other]
    for other in range(size):
        covariance[other * size + conceded] += covariance[other * size + pace]
    covariance[conceded * size + conceded] += CONCESSION_NOISE
    covariance[pace * size + pace] += PACE_NOISE


@rule
def _update(estimate: Estimate, size: int, observed: float, noise: float) -> None:
    """Learn that the unknowns, weighted by `estimate.observation`, add up to about `observed`."""
    mean, covariance, observation, gain = (
        estimate.mean,
        estimate.covariance,
        estimate.observation,
        estimate.gain,
    )
    surprise, variance = observed, noise
    for row in range(size):
        shared = 0.0
        for column in range(size):
            shared += covariance[row * size + column] * observation[column]
        gain[row] = shared
        variance += shared * observation[row]
        surprise -= mean[row] * observation[row]
    for row in range(size):
        step = gain[row] / variance
        mean[row] += step * surprise
        for column in range(size):
            covariance[row * size + column] -= step * gain[column]


@rule
def estimate_issue(
    market: Market, prior: Prior, estimate: Estimate, issue: int, scale: float, utilities: list[float]
) -> float:
    """Put the partner's likely utilities for an issue, times `scale`, in `utilities`, and return the highest."""
    slopes, sizes, highest = prior.slopes[issue], estimate.gain, 0.0
    for slope in range(slopes):
        unknown = prior.first_slope[issue] + slope
        sizes[slope] = scale * max(estimate.mean[unknown], LEAST_SLOPE * prior.mean[unknown])
        highest += sizes[slope]
    for index in range(market.first_option[issue], market.first_option[issue + 1]):
        descent, utility = _descent(market, prior, issue, index), 0.0
        for slope in range(slopes):
            utility += sizes[slope] * min(max(slope + 1 - descent, 0.0), 1.0)
        utilities[index] = utility
    return highest
