"""What a trading policy sees. Every feature is relative, so a table is as small for any scenario."""

from dialman.core.recipe import Feature
from dialman.core.rules import rule
from dialman.domains.negotiation.agents.trading.mind import TINY, Menu
from dialman.domains.negotiation.agents.trading.moves import MATCH, TraderMemory, demand, on_table
from dialman.domains.negotiation.game.market import Market, elapsed, total, turns_left
from dialman.domains.negotiation.game.trading import TradingView

_QUARTERS = ("first quarter", "second quarter", "third quarter", "last quarter")
FEATURES = (
    Feature("time", (*_QUARTERS, "three turns left", "two turns left", "one turn left", "last word")),
    Feature("partner names priorities", ("no", "yes")),
    Feature("partner's different offers", ("fewer than ours", "about as many", "more than ours")),
    Feature("partner's new offers in a row", ("none", "one or two", "more")),
    Feature("partner has conceded", ("nothing", "a little", "a fair amount", "a lot")),
    Feature("their offer", ("none or poor", "low", "fair", "high")),
    Feature("within reach", ("too early to say", "little", "some", "much", "nearly all")),
)
_, _TALKS, _LEADS, _STREAKS, _CONCESSIONS, _OFFERS, _REACHES = (len(feature.values) for feature in FEATURES)
_LAST_WORD = len(FEATURES[0].values) - 1
ENDGAME = 7  # turns of both sides
# Where each feature's value changes.
CONCESSION_BOUNDS, OFFER_BOUNDS, REACH_BOUNDS = (0.03, 0.18, 0.36), (0.2, 0.45, 0.7), (0.3, 0.55, 0.8)


@rule
def row(market: Market, view: TradingView, memory: TraderMemory) -> int:
    table, menu, left = view.state, memory.mind.menu, turns_left(market, view.state)
    partner = table.said[1 - view.side]
    lead = partner.offer_count - table.said[view.side].offer_count
    offer = reach = 0
    if menu.size and not table.last_answer:
        offer = _band(_part_of_best(view, menu, on_table(market, view)), OFFER_BOUNDS)
        if left <= ENDGAME:
            matching = total(market, view.private.utility, memory.packages[MATCH])
            reach = 1 + _band(_part_of_best(view, menu, matching), REACH_BOUNDS)
    at = _LAST_WORD - left // 2 if left <= ENDGAME else min(int(4 * elapsed(market, table)), 3)
    at = at * _TALKS + int(partner.statements > 0)
    at = at * _LEADS + int(lead > -2) + int(lead > 1)
    at = at * _STREAKS + int(partner.streak > 0) + int(partner.streak > 2)
    at = at * _CONCESSIONS + _band(1 - demand(market, view, menu), CONCESSION_BOUNDS)
    return (at * _OFFERS + offer) * _REACHES + reach


@rule
def _band(value: float, bounds: tuple[float, float, float]) -> int:
    return int(value > bounds[0]) + int(value > bounds[1]) + int(value > bounds[2])


@rule
def _part_of_best(view: TradingView, menu: Menu, utility: float) -> float:
    """0 for no deal, and 1 for the top of the menu."""
    reservation = max(view.private.reservation, 0.0)
    return (utility - reservation) / max(menu.own[0] - reservation, TINY)
