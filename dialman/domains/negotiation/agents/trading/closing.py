"""The last offers: each maximises its gain times the chance of a yes, on a different guess at the partner's give."""

import math

from dialman.core.rules import rule
from dialman.domains.negotiation.agents.trading.frequency import fill_rarity
from dialman.domains.negotiation.agents.trading.kalman import predict
from dialman.domains.negotiation.agents.trading.menu import kindest_at, use_slack
from dialman.domains.negotiation.agents.trading.mind import CLOSERS, Mind
from dialman.domains.negotiation.agents.trading.prior import Prior
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.preferences import TINY, total, utility
from dialman.domains.negotiation.game.table import is_whole
from dialman.domains.negotiation.game.trading import TradingView

GIVE = (0.2, 0.07, -0.05, -0.16)  # by closer: how much less than it asks the partner is supposed to take
LIKELIEST = 2  # of those
WHIM = 0.08**2  # the variance of the partner's answer, beside that of the estimate
OWN_OFFER_BONUS = 0.03  # a partner is a little readier to take what it has offered itself
REFUSED = 0.08  # and less ready to take what it has just turned down
# Told nothing, a regression on programs' true points blends the filter's shortfall with that in rarity.
FILTER_WEIGHT, RARITY_WEIGHT, FEW_OFFERS_WEIGHT, BLEND_OFFSET = 0.75, 0.27, -0.17, 0.01
LOGISTIC_SCALE = 1.7  # makes the logistic curve close to the normal distribution's
FALLBACK_SHARE = 0.75  # of the partner's best offer, that it counts on while it has another try
BETWEEN = 6  # steps from its least to its most, which are candidates where a range can reach any level


@rule
def package_at(market: Market, view: TradingView, mind: Mind, level: float) -> int:
    package = kindest_at(view.private, mind.menu, level - TINY)
    return (
        use_slack(market, view.private, mind.estimate.utility, package, 0, level)
        if market.ranges
        else package
    )


@rule
def plan_closers(market: Market, prior: Prior, view: TradingView, mind: Mind, left: int) -> None:
    """For a turn with `left` turns to go."""
    own, menu, sure = view.private, mind.menu, view.private.reservation
    if left > 2 and mind.conduct.best > mind.least:
        sure += FALLBACK_SHARE * (mind.conduct.best - sure)
    highest = package_at(market, view, mind, min(mind.most, mind.level) if mind.character.principled else 1.0)
    ceiling = utility(market, own, highest)
    for closer in range(CLOSERS):
        mind.closers[closer], mind.closer_gains[closer] = highest, 0.0
    stepping = market.ranges != 0 and mind.character.principled
    partner = view.state.said[1 - view.side]
    blending = not prior.ordered and partner.offer_count > 1
    rarest = fill_rarity(market, own, partner, mind.rarity) if blending else 0.0
    for place in range(-2, BETWEEN + 1 if stepping else menu.size):
        if place < 0:
            latest = view.state.offer if view.state.offer_by == 1 - view.side else 0
            package = mind.conduct.best_package if place == -1 else latest
        elif stepping:
            package = package_at(
                market, view, mind, mind.least + (ceiling - mind.least) * (place / BETWEEN) ** 2
            )
        else:
            package = menu.packages[place]
        worth = menu.own[place] if place >= 0 and not stepping else utility(market, own, package)
        if not mind.least - TINY <= worth <= ceiling + TINY or worth <= sure or not is_whole(market, package):
            continue
        shortfall, variance = predict(market, prior, own, mind.belief, package)
        if blending:
            shortfall = FILTER_WEIGHT * shortfall + FEW_OFFERS_WEIGHT / partner.offer_count + BLEND_OFFSET
            shortfall += RARITY_WEIGHT * (total(market, own, mind.rarity, package) - rarest)
        shortfall += REFUSED * (package == view.state.said[view.side].last_offer) - OWN_OFFER_BONUS * (
            place < 0
        )
        scale = LOGISTIC_SCALE / math.sqrt(variance + WHIM)
        for closer in range(CLOSERS):
            expected = (worth - sure) / (1 + math.exp(min((shortfall - GIVE[closer]) * scale, 50.0)))
            if expected > mind.closer_gains[closer]:
                mind.closers[closer], mind.closer_gains[closer] = package, expected
    mind.prospect = sure + mind.closer_gains[LIKELIEST]
