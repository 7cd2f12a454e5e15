"""Negotiation over packages, where each side keeps its points to itself."""

from dataclasses import dataclass

from dialman.core.chance import Random
from dialman.core.game import Game, View
from dialman.core.rules import rule
from dialman.domains.negotiation.game.history import MOST_CHOICES, TradingTable, clear_history, record
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.preferences import (
    Preferences,
    WrittenPoints,
    shuffle_priorities,
    use_written_points,
    utility,
)
from dialman.domains.negotiation.game.table import (
    ACCEPT,
    OFFER,
    OR,
    clear_table,
    fields_of,
    is_coherent,
    is_whole,
    merged,
    perform,
)

NO_OFFER = -1e30  # as a utility

TradingView = View[TradingTable, Preferences]
Secrets = tuple[Preferences, Preferences]


@dataclass
class TradingGame(Game[TradingTable, Preferences]):
    market: Market
    written: tuple[WrittenPoints, WrittenPoints]
    care: tuple[float, float]  # the weight that each side's character gives the other

    def new_state(self) -> TradingTable:
        return TradingTable()

    def new_secrets(self) -> Preferences:
        return Preferences()

    def start(self, state: TradingTable, secrets: Secrets, rng: Random, first: int) -> None:
        clear_table(state, rng, first)
        state.choice_count = 0
        for side in range(2):
            clear_history(self.market, state.said[side])
            shuffle_priorities(self.market, secrets[side], rng)
            use_written_points(self.market, self.written[side], secrets[side])

    def is_legal(self, state: TradingTable, kind: int, about: int) -> bool:
        return is_coherent(state, kind)

    def play(self, state: TradingTable, secrets: Secrets, rng: Random, kind: int, about: int) -> None:
        play_act(self.market, state, kind, about)

    def outcome(self, state: TradingTable, secrets: Secrets, side: int) -> float:
        own = secrets[side]
        if state.agreed:
            return own.worst + own.span * utility(self.market, own, state.settled)
        return self.written[side].no_deal if state.over else 0.0

    def score(self, state: TradingTable, secrets: Secrets, side: int) -> float:
        return self.outcome(state, secrets, side) - self.market.act_cost * state.acts

    def reward(self, state: TradingTable, secrets: Secrets, side: int) -> float:
        """A caring character learns from a blend of both sides' gains over no deal, each on its own scale."""
        own, other, reward = secrets[side], secrets[1 - side], self.score(state, secrets, side)
        if state.agreed and self.care[side] > 0:
            mine = utility(self.market, own, state.settled) - own.reservation
            theirs = utility(self.market, other, state.settled) - other.reservation
            reward += self.care[side] * own.span * (theirs - mine)
        return reward


@rule
def play_act(market: Market, table: TradingTable, kind: int, about: int) -> None:
    """`perform`, with offers of several packages and both sides' histories."""
    if kind == OR:
        if (table.turn_offered or table.last_answer) and table.choice_count < MOST_CHOICES:
            # Terms from earlier in the turn go with every package.
            earlier = table.offer & ~fields_of(market, table.said[table.offer_by].about[OFFER])
            table.choices[table.choice_count] = merged(market, earlier, about)
            table.choice_count += 1
        return
    if kind == ACCEPT and table.offer_by == 1 - table.speaker:
        for choice in range(table.choice_count):
            if table.choices[choice] == about:
                table.offer = about
    record(market, table, kind, about)
    perform(market, table, kind, about)
    if kind == OFFER:
        table.choices[0], table.choice_count = table.offer, 1


@rule
def still_settled(market: Market, table: TradingTable) -> int:
    """The settled terms, less those that a side has since reopened by offering something else."""
    settled = table.settled
    for issue in range(market.issues if settled else 0):
        field = market.field[issue]
        if ((settled ^ table.said[0].position) | (settled ^ table.said[1].position)) & field:
            settled &= ~field
    return settled


@rule
def best_choice(market: Market, view: TradingView) -> tuple[int, float]:
    """The best of the packages that the partner has on the table, and its utility if it would close the deal."""
    table, best, most = view.state, 0, NO_OFFER
    for choice in range(table.choice_count if table.offer_by == 1 - view.side else 0):
        package = table.choices[choice]
        package = merged(market, still_settled(market, table), package) if table.settled else package
        worth = utility(market, view.private, package) if is_whole(market, package) else NO_OFFER
        if worth > most:
            best, most = table.choices[choice], worth
    return best, most
