"""A trading scenario as training sees it."""

from typing import NamedTuple

from dialman.domains.kernel import NOBODY
from dialman.domains.negotiation.rules import ACCEPT, KINDS, REJECT, clear_table
from dialman.domains.negotiation.trading import features, guesswork, hearing, moves, points, users
from dialman.domains.negotiation.trading.records import Bargain, Market, total
from dialman.users.automaton import ActAutomaton

_KINDS = len(KINDS)


class TradingWorld(NamedTuple):
    market: Market
    model: ActAutomaton

    def blank(self) -> Bargain:
        return Bargain()

    def begin(self, state: Bargain, first: int) -> None:
        """A simulated user gets random points, so that no policy can learn those in the file."""
        market = self.market
        clear_table(state, first)
        hearing.clear_minds(market, state)
        for side in range(2):
            points.shuffle_priorities(market, state, side)
            points.use_written_points(market, state, side)
            state.openness[side] = 1.0
        for side in range(2):
            if state.profile[side] != NOBODY:
                users.draw_ways(market, state, side)
                if not market.divided:
                    points.use_random_points(market, state, side)

    def enact(self, state: Bargain, kind: int, about: int) -> None:
        state.context = self.model.successor[state.context, state.speaker * _KINDS + kind]
        hearing.enact(self.market, state, kind, about)

    def deliver(self, state: Bargain) -> None:
        """Make the acts in the outbox, and cut it short where the deadline does."""
        side = state.speaker
        for made in range(state.outbox_size):
            kind = state.outbox_kind[made]
            if state.over or state.speaker != side or (state.last_answer and not ACCEPT <= kind <= REJECT):
                state.outbox_size = made
                return
            self.enact(state, kind, state.outbox_about[made])

    def observe(self, state: Bargain) -> int:
        return features.row(self.market, state)

    def allowed(self, state: Bargain) -> int:
        moves.plan(self.market, state)
        return state.mask

    def fallback(self, state: Bargain) -> int:
        return moves.fallback_move(self.market, state)

    def move(self, state: Bargain, move: int) -> None:
        state.outbox_size = 0
        moves.compose(self.market, state, move)
        self.deliver(state)

    def simulate(self, state: Bargain) -> None:
        state.outbox_size = 0
        users.compose_turn(self.market, self.model, state)
        self.deliver(state)

    def redraw(self, state: Bargain, partner: int) -> None:
        guesswork.redraw(self.market, state, partner)

    def misfit(self, state: Bargain, partner: int) -> float:
        return guesswork.misfit(self.market, state, partner)

    def outcome(self, state: Bargain, side: int) -> float:
        if state.agreed:
            return state.worst[side] + state.span[side] * total(self.market, state.value, side, state.settled)
        return self.market.no_deal[side] if state.over else 0.0

    def score(self, state: Bargain, side: int) -> float:
        return self.outcome(state, side) - self.market.act_cost * state.acts

    def reward(self, state: Bargain, side: int) -> float:
        """A caring character trains on a blend of both sides' gains over no deal, each on its own scale."""
        market, partner, reward = self.market, 1 - side, self.score(state, side)
        if state.agreed and market.care[side] > 0:
            own = total(market, state.value, side, state.settled) - state.floor[side]
            theirs = total(market, state.value, partner, state.settled) - state.floor[partner]
            reward += market.care[side] * state.span[side] * (theirs - own)
        return reward
