"""What a trading policy sees. Every feature is relative, so a table is as small for any scenario."""

from dialman.domains.interface import Feature
from dialman.domains.kernel import rule
from dialman.domains.negotiation.trading.moves import MATCH, demand, on_table, plan
from dialman.domains.negotiation.trading.records import (
    LEVELS,
    TINY,
    Bargain,
    Market,
    elapsed,
    total,
    turns_left,
)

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


@rule
def row(market: Market, state: Bargain) -> int:
    plan(market, state)
    side, left = state.speaker, turns_left(market, state)
    partner = 1 - side
    lead, streak = state.offer_count[partner] - state.offer_count[side], state.streak[partner]
    conceded = 1 - demand(market, state)
    offer = reach = 0
    if state.menu_size[side] and not state.last_answer:
        offered = _part_of_best(state, on_table(market, state))
        offer = int(offered > 0.2) + int(offered > 0.45) + int(offered > 0.7)
        if left <= ENDGAME:
            matching = _part_of_best(state, total(market, state.value, side, state.choice[MATCH]))
            reach = 1 + int(matching > 0.3) + int(matching > 0.55) + int(matching > 0.8)
    at = _LAST_WORD - left // 2 if left <= ENDGAME else min(int(4 * elapsed(market, state)), 3)
    at = at * _TALKS + int(state.statements[partner] > 0)
    at = at * _LEADS + int(lead > -2) + int(lead > 1)
    at = at * _STREAKS + int(streak > 0) + int(streak > 2)
    at = at * _CONCESSIONS + int(conceded > 0.03) + int(conceded > 0.18) + int(conceded > 0.36)
    return (at * _OFFERS + offer) * _REACHES + reach


@rule
def _part_of_best(state: Bargain, value: float) -> float:
    """0 for no deal, and 1 for the top of the speaker's menu."""
    floor = max(state.floor[state.speaker], 0.0)
    return (value - floor) / max(state.menu_own[state.speaker * LEVELS] - floor, TINY)
