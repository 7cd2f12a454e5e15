"""The negotiation paper's game: one issue of three options, whose points both sides know."""

from dataclasses import dataclass

from dialman.core.chance import Random
from dialman.core.game import View
from dialman.core.rules import NOBODY, Nothing, Record, floats, ints
from dialman.core.solvable import SolvableGame
from dialman.domains.negotiation.game.table import (
    PARTIES,
    Table,
    Terms,
    clear_table,
    is_coherent,
    perform,
)

OPTIONS = 3
FREE_TURNS = 10
_OFFERS = 2 * OPTIONS + 1  # none, or an option from either side


@dataclass
class Payoffs(Record):
    points: list[float] = floats(2 * OPTIONS)  # [side * OPTIONS + option]
    no_deal: list[float] = floats(2)
    # Each side's shaping of the reward that it learns from.
    free_start: list[int] = ints(2)  # whether the acts of the first turns cost nothing
    incoherence_penalty: list[float] = floats(2)


@dataclass
class StanceTable(Table):
    early_acts: int = 0  # the acts of the free turns


StanceView = View[StanceTable, Nothing]
Secrets = tuple[Nothing, Nothing]


@dataclass
class StanceGame(SolvableGame[StanceTable, Nothing]):
    terms: Terms
    payoffs: Payoffs
    late: int  # from this clock reading, a side cannot count on facing another offer

    def new_state(self) -> StanceTable:
        return StanceTable()

    def start(self, state: StanceTable, secrets: Secrets, rng: Random, first: int) -> None:
        clear_table(state, rng, first)
        state.early_acts = 0

    def is_legal(self, state: StanceTable, kind: int, about: int) -> bool:
        return is_coherent(state, kind)

    def play(self, state: StanceTable, secrets: Secrets, rng: Random, kind: int, about: int) -> None:
        early = state.turns < FREE_TURNS
        perform(self.terms, state, kind, about)
        state.early_acts = state.acts if early else state.early_acts

    def outcome(self, state: StanceTable, secrets: Secrets, side: int) -> float:
        if state.agreed:
            return self.payoffs.points[side * OPTIONS + state.settled - 1]
        return self.payoffs.no_deal[side] if state.over else 0.0

    def score(self, state: StanceTable, secrets: Secrets, side: int) -> float:
        return self.outcome(state, secrets, side) - self.terms.act_cost * state.acts

    def reward(self, state: StanceTable, secrets: Secrets, side: int) -> float:
        refund = self.terms.act_cost * state.early_acts * self.payoffs.free_start[side]
        penalty = self.payoffs.incoherence_penalty[side] * state.incoherent[side]
        return self.score(state, secrets, side) + refund - penalty

    def openers(self) -> list[int]:
        return [0, 1]

    def eras(self) -> list[int]:
        return sorted({0, self.late, self.terms.act_limit - 1, self.terms.act_limit})

    def state_key(self, state: StanceTable, side: int) -> int:
        key = state.speaker * PARTIES + state.argument_by - NOBODY
        key = (key * 2 + state.last_answer) * 2 + (state.turn_acts > 0)
        key = key * _OFFERS + (0 if state.offer_by == NOBODY else state.offer + OPTIONS * state.offer_by)
        return key * (FREE_TURNS + 1) + min(state.turns, FREE_TURNS) * self.payoffs.free_start[side]
