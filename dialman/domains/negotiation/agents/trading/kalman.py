"""A Kalman filter over the partner's offers and refusals.

The unknowns are what the partner loses at each knot, against its favourite option, and last how much it has
conceded in all. A new offer says that its losses add up to about that concession, and a refusal that they add up
to more.
"""

import math
from dataclasses import dataclass

from dialman.core.rules import NOBODY, Record, floats, rule
from dialman.domains.negotiation.agents.trading.prior import MOST_KNOTS, Prior
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.preferences import TINY, Preferences, look_up, utility
from dialman.domains.negotiation.game.table import is_whole, option_of

UNKNOWNS = MOST_KNOTS + 1

# The prior, in shares of an issue's usual weight.
WEIGHT_VARIANCE, ORDERED_VARIANCE, UNORDERED_VARIANCE = 0.35, 0.2, 0.136
FIRST_CHOICE_LOSS, OTHER_LOSS = 0.08, 0.65
# By where the partner's first choice lies in our own order: the chance that the two orders are opposed, or the same.
ALIKE_AT_OUR_WORST, ALIKE_AT_OUR_BEST, ALIKE_ELSEWHERE = 0.5, 0.35, 0.1
ALIKE_ALL_ROUND = 0.92  # where its first choice is our worst on every issue
# An option that offers keep passing over is probably disliked: its loss moves this share of the way to this size.
SHUNNING, MOST_SHUNNED = 0.07, 1.3
CONFLICT = 0.2  # of our utility; the further under it a first offer is, the more it looks like that
USUAL_CHOICE = 0.3  # of the way up our own order

# The concession: at the start, and how it grows over a whole dialogue and with each new offer.
OPENING, OPENING_VARIANCE = 0.02, 0.08**2
GROWTH, GROWTH_VARIANCE = 0.18, 0.02
STEP, STEP_VARIANCE = 0.005, 0.01**2
OFFER_NOISE, REFUSAL_NOISE = 0.06**2, 0.07**2
# In standard deviations. A refusal may be a bluff, so none counts for much; and most are no news.
MOST_SURPRISING_REFUSAL, EXPECTED_REFUSAL = -2.0, 1.5


@dataclass
class Filter(Record):
    size: int = 0
    mean: list[float] = floats(UNKNOWNS)
    covariance: list[float] = floats(UNKNOWNS * UNKNOWNS)
    named: int = 0  # a bit for each issue on which the partner's first choice, or its order, is known
    seen: int = 0  # a bit for each knot of an unordered issue that the partner has offered
    heard_at: float = 0.0  # the time of its newest offer
    drift: float = 0.0  # how far the losses have moved since they were last used
    reading: list[float] = floats(UNKNOWNS)  # scratch space, as is `gain`
    gain: list[float] = floats(UNKNOWNS)


@rule
def clear_filter(market: Market, prior: Prior, own: Preferences, belief: Filter) -> None:
    size = belief.size = prior.first_knot[market.issues] + 1
    for at in range(size * size):
        belief.covariance[at] = 0.0
    for issue in range(market.issues):
        _start_issue(prior, own, belief, issue, NOBODY, 0.0)
    belief.mean[size - 1], belief.covariance[size * size - 1] = OPENING, OPENING_VARIANCE
    belief.named, belief.seen, belief.heard_at = prior.ordered, 0, 0.0


@rule
def _start_issue(
    prior: Prior, own: Preferences, belief: Filter, issue: int, choice: int, conflict: float
) -> None:
    """What can be guessed of an issue from its order, or else from the slot that the partner first asks for.

    `conflict` is 1 where it asks for our worst on every issue, which suggests that all the orders are opposed.
    """
    alike = 1.0
    size, first, usual = belief.size, prior.first_knot[issue], prior.usual_weight[issue]
    count, ordered, loss = prior.first_knot[issue + 1] - first, prior.ordered >> issue & 1, belief.gain
    for knot in range(count):
        loss[knot] = (knot + 1) / count
    if not ordered:
        scale = 1 / max(own.weight[issue], TINY)
        height = USUAL_CHOICE if choice == NOBODY else own.utility[choice] * scale
        alike = (
            ALIKE_AT_OUR_WORST + conflict * (ALIKE_ALL_ROUND - ALIKE_AT_OUR_WORST)
            if height < TINY
            else ALIKE_AT_OUR_BEST
            if height > 1 - TINY
            else ALIKE_ELSEWHERE
        )
        for slot in range(own.first_slot[issue], own.first_slot[issue + 1]):
            distance = abs(own.utility[slot] * scale - height)
            loss[int(prior.place[slot] - 0.5)] = alike * distance + (1 - alike) * OTHER_LOSS
        if choice != NOBODY:
            loss[int(prior.place[choice] - 0.5)] = FIRST_CHOICE_LOSS
    for row in range(count):
        belief.mean[first + row] = usual * loss[row]
        for other in range(0 if ordered else size):
            belief.covariance[(first + row) * size + other] = belief.covariance[
                other * size + first + row
            ] = 0.0
    for row in range(count):
        for column in range(count):
            both = loss[row] * loss[column]
            # In a known order, it is a Brownian bridge from the favourite option to the worst.
            spacing = alike * ORDERED_VARIANCE * (min(loss[row], loss[column]) - both)
            spacing += (1 - alike) * UNORDERED_VARIANCE * min(2 * loss[row], 1.0) * (row == column)
            belief.covariance[(first + row) * size + first + column] = usual**2 * (
                WEIGHT_VARIANCE * both + spacing
            )


@rule
def learn_from_offer(
    market: Market, prior: Prior, own: Preferences, belief: Filter, package: int, time: float
) -> None:
    """An offer on some issues is taken to leave the partner its favourite option of the others."""
    conflict = (1 - min(utility(market, own, package) / CONFLICT, 1.0)) * is_whole(market, package)
    for issue in range(market.issues):
        if prior.ordered >> issue & 1 or not package & market.field[issue]:
            continue
        slot, first = own.first_slot[issue] + option_of(market, package, issue), prior.first_knot[issue]
        if not belief.named >> issue & 1:
            _start_issue(prior, own, belief, issue, slot, conflict)
            belief.named |= 1 << issue
            belief.drift = 1.0
        belief.seen |= 1 << (first + int(prior.place[slot] - 0.5))
        for knot in range(first, prior.first_knot[issue + 1]):
            if not belief.seen >> knot & 1:
                belief.mean[knot] += SHUNNING * max(
                    MOST_SHUNNED * prior.usual_weight[issue] - belief.mean[knot], 0.0
                )
    passed, belief.heard_at = time - belief.heard_at, time
    belief.mean[belief.size - 1] += GROWTH * passed + STEP
    belief.covariance[belief.size * belief.size - 1] += GROWTH_VARIANCE * passed + STEP_VARIANCE
    shortfall, variance = predict(market, prior, own, belief, package)
    _correct(belief, -shortfall / (variance + OFFER_NOISE), 1 / (variance + OFFER_NOISE))


@rule
def breadth(market: Market, prior: Prior, belief: Filter) -> float:
    """Where orders are unknown, the share of the options besides its first choices that the partner has offered.

    It is -1 where there are none.
    """
    seen = options = 0
    for issue in range(market.issues):
        if belief.named >> issue & 1 and not prior.ordered >> issue & 1:
            seen, options = seen - 1, options - 1
            for knot in range(prior.first_knot[issue], prior.first_knot[issue + 1]):
                seen, options = seen + (belief.seen >> knot & 1), options + 1
    return seen / options if options else -1.0


@rule
def learn_from_refusal(market: Market, prior: Prior, own: Preferences, belief: Filter, package: int) -> None:
    """Take the mean and variance of the belief, once it is cut off where the package would have been enough."""
    shortfall, variance = predict(market, prior, own, belief, package)
    spread = math.sqrt(variance + REFUSAL_NOISE)
    score = max(shortfall / spread, MOST_SURPRISING_REFUSAL)
    if score < EXPECTED_REFUSAL:
        mills_ratio = math.exp(-score * score / 2) * math.sqrt(2 / math.pi) / math.erfc(-score / math.sqrt(2))
        _correct(belief, mills_ratio / spread, mills_ratio * (mills_ratio + score) / (spread * spread))


@rule
def predict(
    market: Market, prior: Prior, own: Preferences, belief: Filter, package: int
) -> tuple[float, float]:
    """The mean and variance of how far a package falls short of what the partner asks.

    It leaves the covariance of that with each unknown in `gain`.
    """
    size, reading, gain = belief.size, belief.reading, belief.gain
    for knot in range(size):
        reading[knot] = gain[knot] = 0.0
    for issue in range(market.issues):
        option = option_of(market, package, issue)
        place = look_up(market, own, prior.place, issue, option) if option >= 0 else 0.0
        knot, beyond = prior.first_knot[issue] + int(place), place - int(place)
        if place >= 1:
            reading[knot - 1] += 1 - beyond
        reading[knot] += beyond
    reading[size - 1] = -1.0
    shortfall = variance = 0.0
    for row in range(size):
        share = reading[row]
        if share != 0:
            shortfall += share * belief.mean[row]
            for column in range(size):
                gain[column] += share * belief.covariance[row * size + column]
    for row in range(size):
        variance += reading[row] * gain[row]
    return shortfall, max(variance, 0.0)


@rule
def _correct(belief: Filter, shift: float, shrink: float) -> None:
    size, gain = belief.size, belief.gain
    for row in range(size):
        belief.mean[row] += shift * gain[row]
        belief.drift += abs(shift * gain[row]) * (row < size - 1)
        step = shrink * gain[row]
        for column in range(size):
            belief.covariance[row * size + column] -= step * gain[column]
