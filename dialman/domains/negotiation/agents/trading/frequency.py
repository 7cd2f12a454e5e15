"""A second opinion on a partner whose orders are unknown: it likes the options that it keeps offering.

This is the frequency model of HardHeaded (van Krimpen, Looije and Hajizadeh, 2013).
"""

from dialman.core.rules import rule
from dialman.domains.negotiation.game.history import OFFERS_KEPT, History
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.preferences import TINY, Preferences, total
from dialman.domains.negotiation.game.table import option_of

RECENT_OFFERS = 6


@rule
def fill_rarity(market: Market, own: Preferences, partner: History, rarity: list[float]) -> float:
    """By slot, 0 for an issue's commonest option, and more where the partner seldom varies. No issue may be a range.

    It returns the highest total among the partner's recent offers.
    """
    count, steadiness = min(partner.offer_count, OFFERS_KEPT), TINY
    for issue in range(market.issues):
        first, end = own.first_slot[issue], own.first_slot[issue + 1]
        for slot in range(first, end):
            rarity[slot] = 0.0
        for place in range(count):
            option = option_of(market, partner.offers[place], issue)
            rarity[first + max(option, 0)] += option >= 0
        most, steady = TINY, 0.0
        for slot in range(first, end):
            most, steady = max(most, rarity[slot]), steady + rarity[slot] * rarity[slot]
        for slot in range(first, end):
            rarity[slot] = steady * (1 - rarity[slot] / most)
        steadiness += steady
    for slot in range(own.first_slot[market.issues]):
        rarity[slot] /= steadiness
    highest = 0.0
    for place in range(max(partner.offer_count - RECENT_OFFERS, 0), partner.offer_count):
        highest = max(highest, total(market, own, rarity, partner.offers[place % OFFERS_KEPT]))
    return highest
