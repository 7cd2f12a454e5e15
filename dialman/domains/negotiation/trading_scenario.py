"""A scenario without `stances`, turned into the trading game and its agents."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

import msgspec
import numpy as np

from dialman.core.domain import CHARACTER, Occupant, Setup
from dialman.core.play import Match
from dialman.core.recipe import Recipe, Settings, Spaces
from dialman.domains.negotiation import checks
from dialman.domains.negotiation.agents.trading import features, moves
from dialman.domains.negotiation.agents.trading.estimate import prior_about
from dialman.domains.negotiation.agents.trading.mind import LEVELS
from dialman.domains.negotiation.agents.trading.script import TraderScript
from dialman.domains.negotiation.agents.trading.tactics import PROFILES, Profile
from dialman.domains.negotiation.agents.trading.users import Population, SimulatedTrader
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.preferences import WrittenPoints, use_written_points
from dialman.domains.negotiation.game.table import MOST_ISSUES, MOST_OPTIONS
from dialman.domains.negotiation.game.trading import TradingGame
from dialman.domains.negotiation.text.scenario import NegotiationScenario
from dialman.domains.negotiation.text.trading_dialogue import TradingDialogue
from dialman.errors import InputError
from dialman.text import listed, pick
from dialman.users.source import UserSource

CHARACTERS = ("individualist", "collectivist", "altruist")
MOST_DIALOGUES, FEWEST_DIALOGUES = 200_000, 200
TRAINING_STEPS = 5_000_000_000  # of the menu's inner loop, about; larger scenarios get fewer dialogues


class TradingScenario(NegotiationScenario):
    @cached_property
    def users(self) -> dict[str, Profile]:
        users = dict(PROFILES)
        for name, profile in self.spec.profiles.items():
            given = {
                trait: value for trait, value in msgspec.structs.asdict(profile).items() if value is not None
            }
            users[name] = replace(PROFILES["individualist"], **given)
        return users

    def profiles(self, side: int) -> tuple[str, ...]:
        return tuple(self.users)

    def setting_choices(self) -> dict[str, tuple[str, ...]]:
        return {CHARACTER: CHARACTERS}

    def recipe(self, side: int, preset: str | None) -> Recipe:
        if preset is not None:
            raise InputError(
                f"{self.name} has no presets: they are for scenarios with stances. Leave it out."
            )
        sizes = sorted(map(len, self.issues.values()))
        estimating = 250 * max(len(sizes), 4)
        turn = estimating + 10 * sum(sizes) + LEVELS * sum(sizes[:-1])
        turns = min(self.terms.turn_limit // 2, self.terms.act_limit // 4 + 1)
        dialogues = max(FEWEST_DIALOGUES, min(round(TRAINING_STEPS // (turn * turns), -2), MOST_DIALOGUES))
        return Recipe(dialogues=dialogues, exploration=(0.4, 0.08), step=(0.01, 0.002), trace_decay=0.8)

    def spaces(self, side: int, settings: Settings) -> Spaces:
        return Spaces(features.FEATURES, moves.MOVES, moves.FALLBACK)

    def game(self, occupants: Sequence[Occupant]) -> TradingGame:
        first, second = (PROFILES[settings[CHARACTER]].care for settings, _ in occupants)
        return TradingGame(self._market, (self._written(0), self._written(1)), (first, second))

    def script(self, side: int, settings: Settings) -> TraderScript:
        return TraderScript(
            self._market, prior_about(self._market, 1 - side), PROFILES[settings[CHARACTER]].care
        )

    def simulated_user(self, side: int, profiles: Sequence[int], users: UserSource | None) -> SimulatedTrader:
        # Padded to one length, so that all scenarios share their compiled code.
        padding = [Profile()] * (checks.MOST_PROFILES + len(PROFILES) - len(self.users))
        population, prior = Population((*self.users.values(), *padding)), prior_about(self._market, 1 - side)
        return SimulatedTrader(
            self._market, prior, population, np.array(profiles, np.int64), self.act_model(users)
        )

    def start(self, match: Match, setup: Setup) -> TradingDialogue:
        """Outside training, a simulated user has its role's own points, and an estimate to show."""
        dialogue = TradingDialogue(self, match, setup)
        for side, priorities in enumerate(setup.priorities):
            own = dialogue.position.secrets[side]
            if priorities:
                own.order[: len(self.issues)] = self._order(priorities)
            use_written_points(self._market, dialogue.game.written[side], own, side)
            dialogue.memory(side).mind.attentive = True
        return dialogue

    def _order(self, priorities: Sequence[str]) -> list[int]:
        if not self.spec.priorities:
            raise InputError(
                f"The points of {self.name} are fixed, so there are no priorities to set. Leave them out."
            )
        order = [pick(issue, list(self.issues), "issue") for issue in priorities]
        if sorted(order) != list(range(len(self.issues))):
            raise InputError(
                f"Priorities must name {listed(self.issues, 'and')} once each, the most important first, "
                f"such as: {','.join(self.issues)}"
            )
        return order

    def _points(self, side: int) -> list[list[float]]:
        if self.spec.priorities:
            return [[float(units) for units in self.options(issue, side)] for issue in self.issues]
        table = self.spec.roles[self.roles[side]].points
        return [[float(points) for points in table[issue]] for issue in self.issues]

    def _written(self, side: int) -> WrittenPoints:
        return WrittenPoints([points for row in self._points(side) for points in row], self.no_deal[side])

    @cached_property
    def _market(self) -> Market:
        sizes = [len(options) for options in self.issues.values()]
        market = Market(
            **vars(self.terms), widest=sizes.index(max(sizes)), divided=bool(self.spec.priorities)
        )
        market.first_option[: len(sizes) + 1] = accumulate(sizes, initial=0)
        market.priorities[: len(self.spec.priorities)] = sorted(
            map(float, self.spec.priorities), reverse=True
        )
        for side in range(2):
            for issue, row in enumerate(self._points(side)):
                ranks = {points: rank for rank, points in enumerate(sorted(set(row), reverse=True))}
                first = side * MOST_OPTIONS + market.first_option[issue]
                market.option_rank[first : first + len(row)] = [ranks[points] for points in row]
                market.last_rank[side * MOST_ISSUES + issue] = len(ranks) - 1
        return market
