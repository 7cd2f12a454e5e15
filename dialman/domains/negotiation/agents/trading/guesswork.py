"""Guesses at what the partner keeps to itself, so that a review judges by what the player could know."""

import math
from dataclasses import dataclass

from dialman.core.chance import Random
from dialman.core.guesser import Guesser
from dialman.core.play import Match, Position, view_of
from dialman.core.rules import rule
from dialman.domains.negotiation.agents.trading.menu import refresh_menu
from dialman.domains.negotiation.agents.trading.mind import SWING_MEMORY, Mind, weigh_offer
from dialman.domains.negotiation.agents.trading.tactics import OFFER_FOR_OFFER, aspiration, draw_tactic
from dialman.domains.negotiation.agents.trading.users import SimulatedTrader
from dialman.domains.negotiation.game.market import Market, total, weight
from dialman.domains.negotiation.game.preferences import (
    Preferences,
    shuffle_priorities,
    use_random_points,
    use_written_points,
)
from dialman.domains.negotiation.game.table import is_whole
from dialman.domains.negotiation.game.trading import OFFERS_KEPT, TradingGame, TradingTable, TradingView

# How far off, in the partner's own utility, each kind of evidence may be before it counts against a guess.
OPENING_SLACK, STEP_SLACK, DEMAND_SLACK, REFUSAL_SLACK, STATEMENT_SLACK = 0.15, 0.08, 0.05, 0.02, 0.02
USUAL_STEP = 0.03

TradingMatch = Match[TradingTable, Preferences]
TradingPosition = Position[TradingTable, Preferences]


@dataclass
class PolicyGuesser(Guesser[TradingTable, Preferences]):
    game: TradingGame

    def redraw(self, match: TradingMatch, position: TradingPosition) -> None:
        _redraw_points(self.game, view_of(position, 1 - match.side), position.partner.mind, position.rng)
        position.partner.planned_at = -1

    def negative_log_likelihood(self, match: TradingMatch, position: TradingPosition) -> float:
        return _surprise_at_acts(self.game.market, view_of(position, 1 - match.side), position.partner.mind)


@dataclass
class UserGuesser(Guesser[TradingTable, Preferences]):
    """A simulated user has a secret tactic too."""

    game: TradingGame
    user: SimulatedTrader

    def redraw(self, match: TradingMatch, position: TradingPosition) -> None:
        memory = position.partner
        _redraw_points(self.game, view_of(position, 1 - match.side), memory.mind, position.rng)
        draw_tactic(self.user.population.profiles[memory.profile], memory, position.rng)

    def negative_log_likelihood(self, match: TradingMatch, position: TradingPosition) -> float:
        market, view, memory = self.game.market, view_of(position, 1 - match.side), position.partner
        badness, last = _surprise_at_acts(market, view, memory.mind), view.state.said[view.side].last_offer
        if not last:
            return badness
        memory.mind.menu.own[0] = 1.0  # all that the other tactics need of a menu
        if memory.tactic == OFFER_FOR_OFFER:
            refresh_menu(market, self.user.prior, view, memory.mind)
            if not memory.mind.menu.size:
                return math.inf
        gap = total(market, view.private.utility, last) - aspiration(market, view, memory)
        return badness + _surprise(gap, DEMAND_SLACK)


@rule
def _redraw_points(game: TradingGame, view: TradingView, mind: Mind, rng: Random) -> None:
    """Give the partner new points, as training does, and let it weigh afresh what it was offered."""
    market, own, offered = game.market, view.private, view.state.said[1 - view.side]
    if market.divided:
        shuffle_priorities(market, own, rng)
        use_written_points(market, game.written[view.side], own, view.side)
    else:
        use_random_points(market, own, view.side, rng, mind.menu.partner_utility)
    mind.menu.stale, mind.swing = True, 0.0
    last, count = 0, min(offered.offer_count, OFFERS_KEPT)
    for place in range(count + 1):
        package = offered.offers[place] if place < count else offered.last_offer
        if is_whole(market, package) and package != last:
            weigh_offer(market, own.utility, mind, package, last)
            last = package
    mind.swing *= SWING_MEMORY ** max(offered.repeats - 1, 0)


@rule
def _surprise_at_acts(market: Market, view: TradingView, mind: Mind) -> float:
    """How badly the partner's points explain its offers, statements and refusals."""
    own, said = view.private, view.state.said[view.side]
    badness, last = 0.0, -1.0
    for place in range(min(said.offer_count, OFFERS_KEPT)):
        if is_whole(market, said.offers[place]):
            asked = total(market, own.utility, said.offers[place])
            badness += (
                _surprise(1 - asked, OPENING_SLACK)
                if last < 0
                else _surprise(last - asked - USUAL_STEP, STEP_SLACK)
            )
            badness += _surprise(max(own.reservation - asked, 0.0), REFUSAL_SLACK)
            last = asked
    for issue in range(market.issues):
        if said.stated[issue]:
            rightful = weight(market, own.utility, view.side, own.order[said.stated[issue] - 1])
            badness += _surprise(weight(market, own.utility, view.side, issue) - rightful, STATEMENT_SLACK)
    if said.last_offer and mind.best_received and view.state.speaker != view.side:
        passed_up = total(market, own.utility, mind.best_received) - total(
            market, own.utility, said.last_offer
        )
        badness += _surprise(max(passed_up, 0.0), REFUSAL_SLACK)
    return badness


@rule
def _surprise(error: float, slack: float) -> float:
    """Student's t with three degrees of freedom, whose long tails forgive one odd act."""
    return 2 * math.log(1 + error * error / (3 * slack * slack))
