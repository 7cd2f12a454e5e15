"""What a trading policy sees. Every feature is relative, so one table serves any scenario.

A row also tells which moves are allowed, so that the values in it are learned from the same situations.
"""

from dialman.core.recipe import Feature
from dialman.core.rules import rule
from dialman.domains.negotiation.agents.trading.mind import CLOSING_TURNS, Mind
from dialman.domains.negotiation.agents.trading.moves import (
    ACCEPT,
    ARGUE,
    ASK,
    STALLED,
    STAND_FIRM,
    WARN,
    worth_taking,
)
from dialman.domains.negotiation.game.market import Market, elapsed, turns_left
from dialman.domains.negotiation.game.trading import TradingView

_ENDGAME = ("three turns left", "last offer but one", "last offer", "last word")
FEATURES = (
    Feature("time", ("early", "middle", "late", "very late", *_ENDGAME)),
    Feature("length of talks", ("short", "usual", "long")),
    Feature("partner", ("only makes offers", "talks", "threatens", "talks but stalls")),
    Feature("partner has conceded", ("nothing", "a little", "a fair amount", "a lot")),
    Feature("partner's offers", ("repeat", "change at times", "keep changing", "go back and forth")),
    Feature("their offer", ("none worth taking", "poor", "fair", "good", "very good")),
    Feature("remark", ("none open", "may ask", "may argue", "may argue further", "may warn")),
    Feature("partner is moving", ("no", "yes")),
    Feature("may stand firm", ("no", "yes")),
)
_, _LENGTHS, _PARTNERS, _CONCESSIONS, _PATTERNS, _OFFERS, _REMARKS, _MOVEMENTS, _FIRMNESS = (
    len(feature.values) for feature in FEATURES
)
_LAST_WORD = len(FEATURES[0].values) - 1

# The values at which each feature turns to its next.
TIMES = (0.3, 0.6, 0.8)
ROUNDS = (9, 44)
CONCEDED = (0.07, 0.16, 0.26)
MOVING = 1.2  # recent steps, in the closing turns; before them, it is whether the partner has just moved
NOVELTY, RETREATS = (0.3, 0.75), 0.2
EDGES = (-0.07, 0.0, 0.07)  # of an offer over the least that the script would take
FEW_ARGUMENTS = 3


@rule
def _band(value: float, bounds: tuple[float, float, float]) -> int:
    return int(value > bounds[0]) + int(value > bounds[1]) + int(value > bounds[2])


@rule
def row(market: Market, view: TradingView, mind: Mind, mask: int) -> int:
    conduct, left = mind.conduct, turns_left(market, view.state)
    time, offer = _band(elapsed(market, view.state), TIMES), 0
    if left <= CLOSING_TURNS:
        time = _LAST_WORD - min(max(left - 1, 0), len(_ENDGAME) - 1)
    if mask >> ACCEPT & 1:
        offer = 1 + _band(conduct.latest - worth_taking(market, view, mind), EDGES)
    partner = 0 if not conduct.talks else 3 if conduct.stalled >= STALLED else 2 if conduct.threatened else 1
    pattern = (
        3
        if conduct.retreats > RETREATS
        else int(conduct.novelty > NOVELTY[0]) + int(conduct.novelty > NOVELTY[1])
    )
    arguing = (mask >> ARGUE & 1) * (2 + int(view.state.said[view.side].arguments > FEW_ARGUMENTS))
    remark = 4 if mask >> WARN & 1 else 1 if mask >> ASK & 1 else arguing
    moving = conduct.moved if left > CLOSING_TURNS else conduct.momentum > MOVING

    at = time * _LENGTHS + int(market.rounds > ROUNDS[0]) + int(market.rounds > ROUNDS[1])
    at = (at * _PARTNERS + partner) * _CONCESSIONS + _band(conduct.conceded, CONCEDED)
    at = (at * _PATTERNS + pattern) * _OFFERS + offer
    at = (at * _REMARKS + remark) * _MOVEMENTS + int(moving)
    return at * _FIRMNESS + (mask >> STAND_FIRM & 1)
