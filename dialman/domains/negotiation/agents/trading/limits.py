"""What a principled negotiator aims for, and the least that it takes.

Amounts are gains over no deal, in its own utility. *Room* is its greatest gain.
"""

import math

from dialman.core.chance import Random, uniform
from dialman.core.rules import rule
from dialman.domains.negotiation.agents.trading.menu import even_split
from dialman.domains.negotiation.agents.trading.mind import Mind
from dialman.domains.negotiation.agents.trading.prior import Prior
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.preferences import TINY, Preferences
from dialman.domains.negotiation.game.trading import NO_OFFER

# Where one issue outweighs the rest, nothing tells how wide the zone of agreement is, so no split is known to be
# lopsided. A scenario turns into such a haggle between these two weights of its top issue.
TRADING_WEIGHT, HAGGLING_WEIGHT = 0.6, 0.85
USUAL_RESERVATION, HIGHEST_RESERVATION = 0.22, 0.9  # assumed of the partner
USUAL_TRADES = 0.35  # what different priorities usually add to an even split
UNTOLD_SPLIT = 0.68  # the most that is expected of an even split before the partner's orders are known
LARGEST_FIRST_SPLIT = 0.45  # of its room; more than that rests on guesses at the partner's weights

# These vary from one dialogue to the next: the lowest value, and the width of the spread.
OPENING = (0.78, 0.12)  # of its room
FIRST_LIMIT = (0.86, 0.08)  # of the even split as it first looks, which is before any trades have been found
LATER_LIMIT = (0.62, 0.18)  # of the even split as it looks now
PATIENCE = (1.0, 0.4)  # of the usual
# In a haggle, as shares of its room.
TARGET = (0.06, 0.14)  # which it holds out for until its last offer
GENEROUS = (0.11, 0.11)
LAST_LIMIT = (0.002, 0.018)  # most draws are near the low end, since the zone may be narrow

RANGE_MODESTY = 0.22  # off the opening, since a range's far end is no serious price
PATIENT_TURNS, PATIENT_SHARE = 5.0, 0.28  # the usual patience is the larger; the second is of the rounds
CARE_OPENING, CARE_FAIR = 0.5, 0.6  # the shares of each that full care gives up
EARLY_AMBITION = 0.1  # of its room, over its target; time wears it off
SHARE_OF_HEADING = 0.5  # that it claims of the gain that the partner's steps are heading for
TELLING_LEAP = 0.05  # of its room
BRIDGEABLE = 0.3  # of the way that the partner has come; one who ends further off than that is not met
# It takes this much from anyone: a share of the way from an even split to its best, or of its greatest gain.
GENEROUS_SHARE, NEARLY_ALL = 0.45, 0.9
PARTING_SHARE = 0.15  # in place of the first, once the alternative is no deal
# An opportunist's windfall: its lead over the partner's recent offers, and over an even split in 25 rounds or fewer.
WINDFALL_JUMP, WINDFALL_MARGIN, WINDFALL_ROUNDS = 0.2, 0.05, 25
ERRATIC = 0.05  # the share of recent offers that were worse than the one before


@rule
def drawn(spread: tuple[float, float], draw: float) -> float:
    return spread[0] + spread[1] * draw


@rule
def share(value: float) -> float:
    return min(max(value, 0.0), 1.0)


@rule
def draw_limits(market: Market, prior: Prior, own: Preferences, mind: Mind, rng: Random) -> None:
    """The menu must be the one made from the prior, which nothing that the partner says can bend."""
    care, top, room = mind.character.care, own.order[0], 1 - mind.floor
    mind.first_split = even_split(
        mind.menu, mind.floor, min(max(mind.floor, USUAL_RESERVATION), HIGHEST_RESERVATION)
    )
    if not prior.told:
        mind.first_split = min(mind.first_split, UNTOLD_SPLIT)
    mind.haggling = share((own.weight[top] - TRADING_WEIGHT) / (HAGGLING_WEIGHT - TRADING_WEIGHT))
    mind.toughness = uniform(rng)
    trading = drawn(FIRST_LIMIT, mind.toughness) * min(
        mind.first_split - mind.floor, LARGEST_FIRST_SPLIT * room
    )
    haggling = drawn(LAST_LIMIT, mind.toughness**3) * room
    mind.limit = mind.floor + max((1 - mind.haggling) * (1 - care) * trading, haggling)
    opening = drawn(OPENING, uniform(rng)) - RANGE_MODESTY * mind.haggling * (market.ranges >> top & 1)
    mind.opening = mind.floor + room * opening * (1 - CARE_OPENING * care)
    usual = max(PATIENT_TURNS, PATIENT_SHARE * market.rounds)
    mind.patience = usual * (drawn(PATIENCE, uniform(rng)) + care)
    mind.credulous = uniform(rng) < 0.5


@rule
def generous_level(market: Market, mind: Mind, even: float, parting: bool) -> float:
    """Above which it takes an offer even from someone who has never moved. `even` is its gain at an even split."""
    room = 1 - mind.floor
    if mind.haggling == 1 and market.ranges:
        return mind.floor + drawn(GENEROUS, mind.toughness) * room * (1 - mind.character.care)
    gain = even + (PARTING_SHARE if parting else GENEROUS_SHARE) * (room - even)
    return mind.floor + min(gain, NEARLY_ALL * room)


@rule
def windfall(market: Market, mind: Mind) -> float:
    """The level above which an opportunist takes an offer at once.

    Where offers scatter, an unusually good one is a lucky draw, which its maker may neither repeat nor accept later.
    """
    conduct = mind.conduct
    if conduct.retreats <= ERRATIC or conduct.talks:
        return -NO_OFFER
    margin = WINDFALL_MARGIN * math.sqrt(max(market.rounds / WINDFALL_ROUNDS, 1.0))
    return max(mind.split + margin, conduct.recent + WINDFALL_JUMP, conduct.best - TINY)


@rule
def heading(mind: Mind, left: int) -> float:
    """What the partner's last offer will gain it, at the partner's present pace. It may be a loss."""
    conduct = mind.conduct
    if conduct.first == NO_OFFER:
        return -1.0
    return conduct.latest + max(conduct.pace, 0.0) * (left // 2) - mind.floor


@rule
def fair_gain(market: Market, prior: Prior, mind: Mind, time: float, left: int) -> float:
    """Its gain at an even split. In a haggle over a range, only the partner's steps hint at where that lies."""
    first, room = max(mind.first_split - mind.floor, 0.0), 1 - mind.floor
    trades = USUAL_TRADES * min(first, room - first) * (1 - mind.haggling) * (not market.divided)
    # False priorities make the pie look smaller than expected, and generous offers larger. Half of either is believed.
    # Told nothing, it has little to expect, and goes by what it has seen.
    split = (mind.split + mind.first_split + trades) / 2 if prior.told else max(mind.split, mind.first_split)
    fair = max(split - mind.floor, 0.0)
    if market.ranges:
        target = room * (drawn(TARGET, mind.toughness) + EARLY_AMBITION * (1 - time))
        hinted = min(SHARE_OF_HEADING * heading(mind, left), drawn(GENEROUS, mind.toughness) * room)
        fair += mind.haggling * (max(target, hinted) - fair)
    return fair * (1 - CARE_FAIR * mind.character.care)


@rule
def haggling_limit(mind: Mind, left: int, parting: bool) -> float:
    """It gives up its target only when `parting`, and only for someone whose steps end near its value of no deal."""
    conduct, target = (
        mind.conduct,
        drawn(TARGET, mind.toughness) * (1 - mind.floor) * (1 - mind.character.care),
    )
    if not parting or conduct.first == NO_OFFER:
        return target
    ending = heading(mind, left)
    if ending > 0:
        limit = min(target, SHARE_OF_HEADING * ending)
    else:
        limit = target * share(-ending / max(BRIDGEABLE * (conduct.best - conduct.first), TINY))
    # Someone who creeps and then leaps was not near their own limit.
    return max(limit, target * share(conduct.leap / (TELLING_LEAP * (1 - mind.floor))))
