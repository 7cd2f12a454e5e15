"""The estimate of the partner's utilities: what its offers show, set against what it says of its priorities."""

from dataclasses import dataclass

from dialman.core.rules import NOBODY, Record, floats, rule
from dialman.domains.negotiation.agents.trading.kalman import Filter
from dialman.domains.negotiation.agents.trading.prior import Prior
from dialman.domains.negotiation.game.history import ARGUMENTS_THAT_COUNT, History
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.preferences import MOST_SLOTS, TINY, Preferences, look_up, term
from dialman.domains.negotiation.game.table import MOST_ISSUES, is_whole, option_of

LEAST_STEP = 0.02  # of the usual weight, between two knots whose order is known whatever the offers suggest
BELIEF_IN_STATEMENTS, BELIEF_IN_SILENCE = 0.6, 0.4  # the second is for the issues that it did not name
WEIGHT_PER_ARGUMENT = 0.15
# An offer belies a priority if it gives away this much of that issue, and keeps this much more of the lesser ones.
GIVEN_AWAY, KEPT_MORE = 0.55, 0.35
NEEDLESS_SACRIFICE = (
    0.05  # of its utility as claimed, by which its own offer is worse than one that it refused
)


@dataclass
class Estimate(Record):
    utility: list[float] = floats(MOST_SLOTS)
    weight: list[float] = floats(MOST_ISSUES)
    best: int = 0  # package


@rule
def knows_points(market: Market, partner: History) -> bool:
    """Where the points for each rank are public, naming the order gives them away."""
    return market.divided and partner.statements >= market.issues - 1


@rule
def conclude(
    market: Market,
    prior: Prior,
    own: Preferences,
    belief: Filter,
    partner: History,
    trusted: bool,
    estimate: Estimate,
) -> None:
    belief.drift, estimate.best, seen, claimed = 0.0, 0, TINY, TINY
    losses, spans = belief.gain, belief.reading
    for issue in range(market.issues):
        first, count = prior.first_knot[issue], prior.first_knot[issue + 1] - prior.first_knot[issue]
        losses[0] = 0.0
        for knot in range(count):
            least = (
                losses[knot] + LEAST_STEP * prior.usual_weight[issue] if prior.ordered >> issue & 1 else 0.0
            )
            losses[knot + 1] = max(belief.mean[first + knot], least)
        best, worst = own.first_slot[issue], 0.0
        for slot in range(best, own.first_slot[issue + 1]):
            knot = int(prior.place[slot])
            loss = losses[knot] + (prior.place[slot] - knot) * (losses[min(knot + 1, count)] - losses[knot])
            estimate.utility[slot], worst = loss, max(worst, loss)
            best = slot if loss < estimate.utility[best] else best
        for slot in range(own.first_slot[issue], own.first_slot[issue + 1]):
            estimate.utility[slot] = worst - estimate.utility[slot]
        estimate.best |= (own.option[best] + 1) << market.shift[issue]
        spans[issue] = estimate.utility[best]
        seen += spans[issue]
    for issue in range(market.issues):
        weight = spans[issue] / seen
        estimate.weight[issue] = (
            _as_claimed(market, prior, partner, issue, weight) if trusted and weight > 0 else weight
        )
        claimed += estimate.weight[issue]
    for issue in range(market.issues):
        estimate.weight[issue] /= claimed
        scale = estimate.weight[issue] / max(spans[issue], TINY)
        for slot in range(own.first_slot[issue], own.first_slot[issue + 1]):
            estimate.utility[slot] *= scale


@rule
def _claimed_weight(market: Market, prior: Prior, partner: History, issue: int) -> float:
    """What an issue would usually weigh, at the rank that the partner's statements give it."""
    standing = 0.0
    if partner.stated[issue]:
        standing = prior.standing[partner.stated[issue] - 1]
    elif partner.indifferent >> issue & 1:
        standing = prior.standing[market.issues - 1]
    else:
        for later in range(partner.statements, market.issues):
            standing += prior.standing[later] / (market.issues - partner.statements)
    return standing * prior.usual_weight[issue]


@rule
def _as_claimed(market: Market, prior: Prior, partner: History, issue: int, weight: float) -> float:
    """Move the weight that offers show towards what the partner's statements and arguments claim."""
    rank, belief = partner.stated[issue], BELIEF_IN_STATEMENTS
    if not rank and not partner.indifferent >> issue & 1:
        belief = BELIEF_IN_SILENCE if partner.statements or market.divided else 0.0
    if knows_points(market, partner) or (market.divided and rank > 0):
        belief = 1.0
    weight *= 1 + WEIGHT_PER_ARGUMENT * min(partner.argued[issue + 1], ARGUMENTS_THAT_COUNT)
    return weight + belief * (_claimed_weight(market, prior, partner, issue) - weight)


@rule
def belies_priorities(
    market: Market,
    prior: Prior,
    own: Preferences,
    estimate: Estimate,
    partner: History,
    offer: int,
    refused: int,
) -> bool:
    """Whether an offer gives away the issue said to matter most, where one who meant it would not have.

    It keeps issues that were not named instead, or by the partner's own claims it is worse than what it `refused`.
    """
    top, kept_of_top, kept, others, sacrifice = NOBODY, 1.0, 0.0, 0, 0.0
    comparable = is_whole(market, offer) and is_whole(market, refused)
    for issue in range(market.issues):
        option = option_of(market, offer, issue)
        if option < 0 or estimate.weight[issue] <= TINY:
            continue
        share = look_up(market, own, estimate.utility, issue, option) / estimate.weight[issue]
        if partner.stated[issue] == 1:
            top, kept_of_top = issue, share
        elif not partner.stated[issue]:
            kept, others = kept + share, others + 1
        if comparable:
            had = term(market, own, estimate.utility, refused, issue) / estimate.weight[issue]
            sacrifice += _claimed_weight(market, prior, partner, issue) * (had - share)
    if kept_of_top >= 1 - GIVEN_AWAY:
        return False
    # To give up the issue that we want most may be a sound trade, whatever else they keep.
    keeps_lesser = top != own.order[0] and kept > (kept_of_top + KEPT_MORE) * others
    return keeps_lesser or sacrifice > NEEDLESS_SACRIFICE
