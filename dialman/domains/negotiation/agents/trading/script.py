"""A policy's part in trading."""

from dataclasses import dataclass

from dialman.core.agent import Script, Speech, say
from dialman.core.chance import Random
from dialman.domains.negotiation.agents.trading import features, mind, moves, talk
from dialman.domains.negotiation.agents.trading.estimate import Prior
from dialman.domains.negotiation.agents.trading.moves import TraderMemory
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.preferences import Preferences
from dialman.domains.negotiation.game.table import ACCEPT, OFFER, REJECT, RELEASE, WALK_AWAY
from dialman.domains.negotiation.game.trading import TradingTable, TradingView

ACTS_NEEDED_TO_REMARK = 4


@dataclass
class TraderScript(Script[TradingTable, Preferences, TraderMemory]):
    market: Market
    prior: Prior
    care: float

    def new_memory(self) -> TraderMemory:
        return TraderMemory()

    def begin(self, view: TradingView, memory: TraderMemory, rng: Random) -> None:
        memory.planned_at, memory.mind.care = -1, self.care
        mind.clear_mind(self.prior, memory.mind)

    def hear(self, view: TradingView, memory: TraderMemory, kind: int, about: int) -> None:
        mind.hear(self.market, self.prior, view, memory.mind, kind, about)

    def observe(self, view: TradingView, memory: TraderMemory) -> int:
        moves.plan(self.market, self.prior, view, memory)
        return features.row(self.market, view, memory)

    def allowed(self, view: TradingView, memory: TraderMemory) -> int:
        moves.plan(self.market, self.prior, view, memory)
        return memory.mask

    def fallback(self, view: TradingView, memory: TraderMemory) -> int:
        moves.plan(self.market, self.prior, view, memory)
        return moves.scripted_move(self.market, view, memory)

    def make(self, view: TradingView, memory: TraderMemory, move: int, speech: Speech) -> None:
        """All but the acceptance of part of a package are a whole turn."""
        market = self.market
        moves.plan(market, self.prior, view, memory)
        if move == moves.ACCEPT:
            say(speech, ACCEPT)
            return
        if view.state.offer_by == 1 - view.side:
            say(speech, REJECT)
        if move == moves.REFUSE:
            say(speech, WALK_AWAY)
            return
        if market.act_limit - view.state.clock >= ACTS_NEEDED_TO_REMARK:
            talk.answer_question(market, view, speech)
            talk.remark(market, view, memory.mind.menu, memory.packages[move], speech)
        say(speech, OFFER, memory.packages[move])
        say(speech, RELEASE)
