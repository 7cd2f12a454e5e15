"""A side's estimate of the other's points, from its offers and statements: a Kalman filter.

The unknowns are *slopes*, the value that the partner loses along each stretch from its favourite option of an
issue to its worst, and then how much it has conceded in all, and at what pace. Each new offer says that the
losses in it add up to about what has been conceded by now. Each statement says what an issue weighs.
"""

import numpy as np

from dialman.domains.kernel import rule
from dialman.domains.negotiation.rules import MOST_ISSUES
from dialman.domains.negotiation.trading.records import SLOTS, UNKNOWNS, Bargain, Market, slot_of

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


def set_prior(market: Market, side: int) -> None:
    """Fill in what can be guessed about `side` from the order of its options."""
    base = side * MOST_ISSUES
    last_rungs = np.array(market.last_rung[base : base + market.issues])
    slopes = np.minimum(last_rungs, 1 if market.divided else MOST_SLOPES_IN_AN_ISSUE)
    sizes = last_rungs if market.divided else last_rungs > 0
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
    size = len(issue) + 2
    covariance = np.diag([*np.zeros(len(issue)), OPENING[1], PACE[1]])
    covariance[:-2, :-2] = between[np.ix_(issue, issue)] * np.outer(part, part) + within

    market.unknowns[side] = size
    for field, start, values in (
        (market.slopes, base, slopes),
        (market.first_slope, base, np.cumsum(slopes) - slopes),
        (market.usual_weight, base, weights),
        (market.standing, base, standing),
        (market.prior_mean, side * UNKNOWNS, np.array([*weights[issue] * part, OPENING[0], PACE[0]])),
        (market.prior_covariance, side * UNKNOWNS * UNKNOWNS, covariance.ravel()),
    ):
        field[start : start + len(values)] = values.tolist()


@rule
def forget(market: Market, state: Bargain, partner: int) -> None:
    """Go back to the prior. `mean` and `covariance` are kept under the side that they are about."""
    size = market.unknowns[partner]
    for at in range(partner * UNKNOWNS, partner * UNKNOWNS + size):
        state.mean[at] = market.prior_mean[at]
    for at in range(partner * UNKNOWNS * UNKNOWNS, partner * UNKNOWNS * UNKNOWNS + size * size):
        state.covariance[at] = market.prior_covariance[at]


@rule
def _descent(market: Market, partner: int, issue: int, slot: int) -> float:
    """How many of the issue's slopes lie between the partner's favourite option and this one."""
    at = partner * MOST_ISSUES + issue
    return market.rung[slot] * market.slopes[at] / max(market.last_rung[at], 1)


@rule
def learn_from_offer(market: Market, state: Bargain, partner: int, package: int) -> None:
    size = market.unknowns[partner]
    _let_time_pass(state, partner, size)
    for issue in range(market.issues):
        at = partner * MOST_ISSUES + issue
        descent = _descent(market, partner, issue, slot_of(market, partner, package, issue))
        for slope in range(market.slopes[at]):
            state.reading[market.first_slope[at] + slope] = min(max(descent - slope, 0.0), 1.0)
    state.reading[size - 2], state.reading[size - 1] = -1.0, 0.0
    _update(state, partner, size, 0.0, OFFER_NOISE)


@rule
def learn_from_statement(market: Market, state: Bargain, partner: int, issue: int, rank: int) -> None:
    size, at = market.unknowns[partner], partner * MOST_ISSUES + issue
    usual = market.usual_weight[at]
    if usual == 0:
        return
    for unknown in range(size):
        state.reading[unknown] = 1.0 if 0 <= unknown - market.first_slope[at] < market.slopes[at] else 0.0
    noise = usual * usual * (DIVIDED_STATEMENT_NOISE if market.divided else STATEMENT_NOISE)
    _update(state, partner, size, usual * market.standing[partner * MOST_ISSUES + rank], noise)


@rule
def _let_time_pass(state: Bargain, partner: int, size: int) -> None:
    """Add the pace to the concession, and grow less sure of both."""
    covariance, base = state.covariance, partner * UNKNOWNS * UNKNOWNS
    conceded, pace = size - 2, size - 1
    state.mean[partner * UNKNOWNS + conceded] += state.mean[partner * UNKNOWNS + pace]
    for other in range(size):
        covariance[base + conceded * size + other] += covariance[base + pace * size + other]
    for other in range(size):
        covariance[base + other * size + conceded] += covariance[base + other * size + pace]
    covariance[base + conceded * size + conceded] += CONCESSION_NOISE
    covariance[base + pace * size + pace] += PACE_NOISE


@rule
def _update(state: Bargain, partner: int, size: int, observed: float, noise: float) -> None:
    """Learn that the unknowns, weighted by `state.reading`, add up to about `observed`."""
    mean, covariance, reading, gain = state.mean, state.covariance, state.reading, state.gain
    first, base = partner * UNKNOWNS, partner * UNKNOWNS * UNKNOWNS
    surprise, variance = observed, noise
    for row in range(size):
        shared = 0.0
        for column in range(size):
            shared += covariance[base + row * size + column] * reading[column]
        gain[row] = shared
        variance += shared * reading[row]
        surprise -= mean[first + row] * reading[row]
    for row in range(size):
        step = gain[row] / variance
        mean[first + row] += step * surprise
        for column in range(size):
            covariance[base + row * size + column] -= step * gain[column]


@rule
def estimate_issue(market: Market, state: Bargain, partner: int, issue: int, scale: float) -> float:
    """Put the partner's likely values for an issue, times `scale`, in the other side's `liking`.

    Returns the highest of them.
    """
    at = partner * MOST_ISSUES + issue
    slopes, sizes, highest = market.slopes[at], state.gain, 0.0
    for slope in range(slopes):
        unknown = partner * UNKNOWNS + market.first_slope[at] + slope
        sizes[slope] = scale * max(state.mean[unknown], LEAST_SLOPE * market.prior_mean[unknown])
        highest += sizes[slope]
    for slot in range(market.first_slot[issue], market.first_slot[issue + 1]):
        descent, value = _descent(market, partner, issue, partner * SLOTS + slot), 0.0
        for slope in range(slopes):
            value += sizes[slope] * min(max(slope + 1 - descent, 0.0), 1.0)
        state.liking[(1 - partner) * SLOTS + slot] = value
    return highest
