"""Guesses at what the partner keeps to itself, so that a review judges by what the player could know."""

import math
from dataclasses import dataclass

from dialman.core.chance import Random
from dialman.core.guesser import Guesser
from dialman.core.play import Match, Position, view_of
from dialman.core.rules import rule
from dialman.domains.negotiation.agents.trading.kalman import clear_filter, learn_from_offer
from dialman.domains.negotiation.agents.trading.limits import draw_limits
from dialman.domains.negotiation.agents.trading.listening import forget_conduct, prepare, think
from dialman.domains.negotiation.agents.trading.prior import Prior
from dialman.domains.negotiation.agents.trading.random_points import Outline, use_random_points
from dialman.domains.negotiation.agents.trading.reciprocity import note_position, note_turn
from dialman.domains.negotiation.agents.trading.tactics import (
    aspiration,
    draw_tactic,
    follow_tactic,
    weigh_offer,
)
from dialman.domains.negotiation.agents.trading.users import SimulatedTrader
from dialman.domains.negotiation.game.history import OFFERS_KEPT, TradingTable
from dialman.domains.negotiation.game.market import Market, elapsed, turns_left
from dialman.domains.negotiation.game.preferences import (
    Preferences,
    shuffle_priorities,
    use_written_points,
    utility,
)
from dialman.domains.negotiation.game.table import is_whole, merged
from dialman.domains.negotiation.game.trading import TradingGame, TradingView

# How far off, in the partner's own utility, each kind of evidence may be before it counts against a guess.
OPENING_SLACK, STEP_SLACK, DEMAND_SLACK, REFUSAL_SLACK, STATEMENT_SLACK = 0.15, 0.08, 0.05, 0.02, 0.02
USUAL_STEP = 0.03


@dataclass
class PolicyGuesser(Guesser[TradingTable, Preferences]):
    """A policy has secret limits too."""

    game: TradingGame
    outline: Outline
    prior: Prior  # the partner's own, about the player

    def redraw(self, match: Match, position: Position) -> None:
        market, view, mind = self.game.market, view_of(position, 1 - match.side), position.partner
        own, said, offered = view.private, view.state.said[view.side], view.state.said[match.side]
        _redraw_points(self.game, self.outline, view, position.rng)
        # It weighs afresh what the player has offered. What it makes of the player's points depends on its own
        # only where it is told nothing.
        forget_conduct(mind, own)
        mind.conduct.sacrifice, mind.conduct.stalled = 0.0, float(offered.repeats)
        if not self.prior.told:
            clear_filter(market, self.prior, own, mind.belief)
            for place in range(min(offered.offer_count, OFFERS_KEPT)):
                time = elapsed(market, view.state) * (place + 1) / offered.offer_count
                learn_from_offer(market, self.prior, own, mind.belief, offered.offers[place], time)
        mind.humblest = offered.last_offer if is_whole(market, offered.last_offer) else 0
        think(market, self.prior, view, mind)
        draw_limits(market, self.prior, own, mind, position.rng)
        for place in range(min(offered.offer_count, OFFERS_KEPT)):
            package = merged(market, mind.estimate.best, offered.offers[place])
            worth = utility(market, own, package)
            mind.conduct.best_package = package if worth > mind.conduct.best else mind.conduct.best_package
            note_turn(market, mind.conduct)
            note_position(market, mind, worth)
        for _ in range(offered.repeats):
            note_turn(market, mind.conduct)
        # A new offer since the player's last new one has answered that.
        mind.conduct.unanswered &= said.repeats >= offered.repeats + (view.state.speaker != view.side)
        mind.level = utility(market, own, merged(market, own.best, said.last_offer))
        mind.level = mind.level if mind.level > own.reservation else 1.0
        prepare(market, self.prior, view, mind, turns_left(market, view.state))

    def negative_log_likelihood(self, match: Match, position: Position) -> float:
        return _surprise_at_acts(
            self.game.market, view_of(position, 1 - match.side), position.partner.conduct.best
        )


@dataclass
class UserGuesser(Guesser[TradingTable, Preferences]):
    """A simulated user has a secret tactic too."""

    game: TradingGame
    user: SimulatedTrader

    def redraw(self, match: Match, position: Position) -> None:
        market, view, memory = self.game.market, view_of(position, 1 - match.side), position.partner
        offered = view.state.said[match.side]
        _redraw_points(self.game, self.user.outline, view, position.rng)
        draw_tactic(
            self.user.population.profiles[memory.profile], view.private.reservation, memory, position.rng
        )
        for place in range(min(offered.offer_count, OFFERS_KEPT)):
            if is_whole(market, offered.offers[place]):
                weigh_offer(
                    memory, offered.offers[place], utility(market, view.private, offered.offers[place])
                )
                follow_tactic(market, view, memory)
        memory.stalled = offered.repeats

    def negative_log_likelihood(self, match: Match, position: Position) -> float:
        market, view, memory = self.game.market, view_of(position, 1 - match.side), position.partner
        badness, last = (
            _surprise_at_acts(market, view, memory.most_received),
            view.state.said[view.side].last_offer,
        )
        if not is_whole(market, last):
            return badness
        wanted = aspiration(market, self.user.population.profiles[memory.profile], view, memory)
        return badness + _surprise(utility(market, view.private, last) - wanted, DEMAND_SLACK)


@rule
def _redraw_points(game: TradingGame, outline: Outline, view: TradingView, rng: Random) -> None:
    if game.market.divided:
        shuffle_priorities(game.market, view.private, rng)
        use_written_points(game.market, game.written[view.side], view.private)
    else:
        use_random_points(game.market, outline, view.private, rng)


@rule
def _surprise_at_acts(market: Market, view: TradingView, most_received: float) -> float:
    """How badly the partner's points explain its offers, statements and refusals."""
    own, said = view.private, view.state.said[view.side]
    badness, last = 0.0, -1.0
    for place in range(min(said.offer_count, OFFERS_KEPT)):
        if is_whole(market, said.offers[place]):
            asked = utility(market, own, said.offers[place])
            badness += (
                _surprise(1 - asked, OPENING_SLACK)
                if last < 0
                else _surprise(last - asked - USUAL_STEP, STEP_SLACK)
            )
            badness += _surprise(max(own.reservation - asked, 0.0), REFUSAL_SLACK)
            last = asked
    for issue in range(market.issues):
        if said.stated[issue]:
            badness += _surprise(
                own.weight[issue] - own.weight[own.order[said.stated[issue] - 1]], STATEMENT_SLACK
            )
    if is_whole(market, said.last_offer) and view.state.speaker != view.side:
        badness += _surprise(max(most_received - utility(market, own, said.last_offer), 0.0), REFUSAL_SLACK)
    return badness


@rule
def _surprise(error: float, slack: float) -> float:
    """Student's t with three degrees of freedom, whose long tails forgive one odd act."""
    return 2 * math.log(1 + error * error / (3 * slack * slack))
