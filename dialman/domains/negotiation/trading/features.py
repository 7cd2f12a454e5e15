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

FEATURES = (
    Feature(
        "time",
        (
            "early",
            "second quarter",
            "third quarter",
            "late",
            "three turns",
            "two turns",
            "last offer",
            "last word",
        ),
    ),
    Feature("partner talks", ("no", "yes")),
    Feature("partner's new offers", ("far fewer", "fewer", "in step", "more", "far more")),
    Feature("partner has conceded", ("nothing", "a little", "a fair amount", "a lot")),
    Feature("their offer", ("none or poor", "low", "fair", "high")),
    Feature("within reach", ("little", "some", "much", "nearly all")),
)
_TIMES, _TALKS, _LEADS, _CONCEDED, _OFFERS, _REACHES = (len(feature.values) for feature in FEATURES)


@rule
def _time(market: Market, state: Bargain) -> int:
    left = turns_left(market, state)
    if left <= 1:
        return 7
    if left <= 7:
        return 7 - left // 2
    return min(int(4 * elapsed(market, state)), 3)


@rule
def row(market: Market, state: Bargain) -> int:
    plan(market, state)
    side = state.speaker
    partner = 1 - side
    lead = state.offer_count[partner] - state.offer_count[side]
    conceded = 1 - demand(market, state)
    offer = reach = 0.0
    if state.menu_size[side] and not state.last_answer:
        floor = max(state.floor[side], 0.0)
        room = max(state.menu_own[side * LEVELS] - floor, TINY)
        offer = (on_table(market, state) - floor) / room
        reach = (total(market, state.value, side, state.choice[MATCH]) - floor) / room
    at = _time(market, state)
    at = at * _TALKS + int(state.statements[partner] > 0)
    at = at * _LEADS + int(lead > -4) + int(lead > -1) + int(lead > 1) + int(lead > 4)
    at = at * _CONCEDED + int(conceded > 0.03) + int(conceded > 0.18) + int(conceded > 0.36)
    at = at * _OFFERS + int(offer > 0.2) + int(offer > 0.45) + int(offer > 0.7)
    return at * _REACHES + int(reach > 0.3) + int(reach > 0.55) + int(reach > 0.8)
