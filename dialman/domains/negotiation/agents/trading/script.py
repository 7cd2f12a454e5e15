"""A policy's part in trading."""

from dataclasses import dataclass

from dialman.core.agent import Script, Speech, say
from dialman.core.chance import Random
from dialman.domains.negotiation.agents.trading import features, moves, talk
from dialman.domains.negotiation.agents.trading.listening import begin_mind, hear_own_turn, hear_partners_turn
from dialman.domains.negotiation.agents.trading.mind import Character, Mind
from dialman.domains.negotiation.agents.trading.packages import offer_of
from dialman.domains.negotiation.agents.trading.prior import Prior
from dialman.domains.negotiation.game.history import TradingTable
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.preferences import Preferences
from dialman.domains.negotiation.game.table import (
    ACCEPT,
    ASK,
    OFFER,
    OR,
    REJECT,
    RELEASE,
    THREATEN,
    WALK_AWAY,
)
from dialman.domains.negotiation.game.trading import NO_OFFER, TradingView, best_choice


@dataclass
class TraderScript(Script[TradingTable, Preferences, Mind]):
    market: Market
    prior: Prior
    character: Character

    def new_memory(self) -> Mind:
        return Mind()

    def begin(self, view: TradingView, memory: Mind, rng: Random) -> None:
        memory.character.care, memory.character.principled = self.character.care, self.character.principled
        begin_mind(self.market, self.prior, view, memory, rng)

    def hear(self, view: TradingView, memory: Mind, kind: int, about: int) -> None:
        if kind == RELEASE and view.state.speaker == view.side:
            hear_own_turn(self.market, view, memory)
        elif kind == RELEASE:
            hear_partners_turn(self.market, self.prior, view, memory)

    def observe(self, view: TradingView, memory: Mind) -> int:
        return features.row(self.market, view, memory, moves.allowed_moves(self.market, view, memory))

    def allowed(self, view: TradingView, memory: Mind) -> int:
        return moves.allowed_moves(self.market, view, memory)

    def fallback(self, view: TradingView, memory: Mind) -> int:
        return moves.scripted_move(self.market, view, memory, moves.allowed_moves(self.market, view, memory))

    def make(self, view: TradingView, memory: Mind, move: int, speech: Speech) -> None:
        """A remark, or the acceptance of part of a package, leaves the turn open for an offer."""
        market, table = self.market, view.state
        choice, offered = best_choice(market, view)
        ending = move == moves.LEAVE or (move == moves.ACCEPT and offered != NO_OFFER)
        if (
            not ending
            and table.turn_acts == 0
            and market.act_limit - table.clock >= moves.ACTS_NEEDED_TO_REMARK
        ):
            talk.answer(market, view, True, speech)
        if move == moves.ACCEPT:
            say(speech, ACCEPT, choice if table.choice_count > 1 else 0)
        elif offered != NO_OFFER or (move == moves.LEAVE and table.offer_by == 1 - view.side):
            say(speech, REJECT, 0)
        if move == moves.LEAVE:
            say(speech, WALK_AWAY, 0)
        elif move == moves.ARGUE:
            plan = offer_of(
                market, view, memory, moves.CONCEDE if memory.conduct.unanswered else moves.TRADE
            )[0]
            talk.argue(market, view, talk.first_difference(market, memory.request, plan), plan, speech)
        elif move in (moves.ASK, moves.WARN):
            say(speech, ASK if move == moves.ASK else THREATEN, 0)
        elif move != moves.ACCEPT:
            package, other = offer_of(market, view, memory, move)
            say(speech, OFFER, package)
            if other:
                say(speech, OR, other)
            say(speech, RELEASE, 0)
