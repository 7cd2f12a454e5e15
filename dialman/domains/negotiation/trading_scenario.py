"""A scenario without `stances`, turned into the trading game and its agents."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from dialman.core.chance import Random
from dialman.core.dialogue import Dialogue, Setup
from dialman.core.domain import CHARACTER, General, Occupant
from dialman.core.play import Match
from dialman.core.recipe import Recipe, Settings, Spaces
from dialman.domains.negotiation import checks
from dialman.domains.negotiation.agents.trading import features, moves
from dialman.domains.negotiation.agents.trading.mind import CHARACTERS
from dialman.domains.negotiation.agents.trading.prior import prior_from
from dialman.domains.negotiation.agents.trading.random_points import Outline
from dialman.domains.negotiation.agents.trading.script import TraderScript
from dialman.domains.negotiation.agents.trading.tactics import PROFILES, Profile, draw_tactic
from dialman.domains.negotiation.agents.trading.users import Population, SimulatedTrader
from dialman.domains.negotiation.game.market import ACTS_IN_A_ROUND, Market
from dialman.domains.negotiation.game.preferences import (
    Preferences,
    WrittenPoints,
    heights,
    use_written_points,
    written_points,
)
from dialman.domains.negotiation.game.trading import TradingGame
from dialman.domains.negotiation.text.scenario import NegotiationScenario
from dialman.domains.negotiation.text.trading_dialogue import TradingDialogue
from dialman.errors import InputError
from dialman.text import listed, pick
from dialman.users.source import UserSource

if TYPE_CHECKING:
    from dialman.core.feedback import Feedback
    from dialman.corpus.format import Transcript

MOST_DIALOGUES, FEWEST_DIALOGUES = 150_000, 200
TRAINING_WORK = 3_000_000_000  # about three seconds; larger scenarios get fewer dialogues
WORK_IN_A_TURN, WORK_FOR_A_SLOT = 400, 40
_OWN_STREAM = 1 << 20  # of the draws for a side's limits, apart from any that a dialogue uses
GENERAL_GAIN = 100  # from no deal to the best package, in the points of a general policy's table


class TradingScenario(NegotiationScenario):
    SELFISH = MappingProxyType({CHARACTER: "opportunist"})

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
        return {CHARACTER: tuple(CHARACTERS), "start": ("general", "empty")}

    def recipe(self, side: int, preset: str | None) -> Recipe:
        if preset is not None:
            raise InputError(
                f"{self.name} has no presets: they are for scenarios with stances. Leave it out."
            )
        turn = WORK_IN_A_TURN + WORK_FOR_A_SLOT * self._written[side].first_slot[len(self.issues)]
        dialogues = round(TRAINING_WORK // (turn * self.market.rounds), -2)
        return Recipe(
            learner="rollouts",
            dialogues=max(FEWEST_DIALOGUES, min(dialogues, MOST_DIALOGUES)),
            exploration=(0.2, 0.05),
            step=(0.0005, 0.0005),
            trace_decay=0.9,
            experience=40,
        )

    def spaces(self, side: int, settings: Settings) -> Spaces:
        return Spaces(features.FEATURES, moves.MOVES, moves.FALLBACK)

    def general(self, side: int, settings: Settings) -> General | None:
        if settings["start"] == "empty":
            return None
        own = self._preferences(side)
        gain = own.worst + own.span - self.no_deal[side]
        return General(
            f"trading-{settings[CHARACTER]}", self.no_deal[side], (gain if gain > 0 else 1) / GENERAL_GAIN
        )

    def game(self, occupants: Sequence[Occupant]) -> TradingGame:
        first, second = (CHARACTERS[settings[CHARACTER]].care for settings, _ in occupants)
        return TradingGame(self.market, self._written, (first, second))

    def script(self, side: int, settings: Settings) -> TraderScript:
        own, partners = self._written[side], self._partners_heights(side, self._written[side])
        prior = prior_from(self.market, own, partners, told=self._told)
        return TraderScript(self.market, prior, CHARACTERS[settings[CHARACTER]])

    def simulated_user(self, side: int, profiles: Sequence[int], users: UserSource | None) -> SimulatedTrader:
        # Padded to one length, so that all scenarios share their compiled code.
        padding = [Profile()] * (checks.MOST_PROFILES + len(PROFILES) - len(self.users))
        population, numbers = Population((*self.users.values(), *padding)), np.array(profiles, np.int64)
        return SimulatedTrader(self.market, self.outline(side), population, numbers, self.act_model(users))

    def outline(self, side: int) -> Outline:
        """What the other side may assume of the points of `side`."""
        order = self._partners_heights(1 - side, self._written[side])
        return Outline(self._told, order, self._preferences(1 - side).reservation)

    def start(self, match: Match, setup: Setup) -> TradingDialogue:
        """Outside training, a simulated user has its role's own points. So each side makes up its mind again."""
        dialogue = TradingDialogue(self, match, setup)
        for side, priorities in enumerate(setup.priorities):
            agent, view, memory = match.agent(side), dialogue.view(side), dialogue.memory(side)
            if priorities:
                view.private.order[: len(self.issues)] = self._order(priorities)
            use_written_points(self.market, self._written[side], view.private)
            rng = Random.seeded(setup.seed, _OWN_STREAM + side)
            if isinstance(agent, SimulatedTrader):
                draw_tactic(agent.population.profiles[memory.profile], view.private.reservation, memory, rng)
            else:
                agent.begin(view, memory, rng)
        return dialogue

    def feedback(self, opening: Dialogue, transcript: "Transcript", side: int) -> "Feedback":
        from dialman.domains.negotiation.coaching.feedback import feedback

        return feedback(self, opening, transcript, side)

    @cached_property
    def market(self) -> Market:
        terms = self.terms
        market = Market(**vars(terms), divided=bool(self.spec.priorities))
        market.rounds = min(terms.turn_limit // 2, terms.act_limit // ACTS_IN_A_ROUND + 1)
        market.ranges = sum((issue in self.ranges) << position for position, issue in enumerate(self.issues))
        market.priorities[: len(self.spec.priorities)] = sorted(
            map(float, self.spec.priorities), reverse=True
        )
        return market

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

    @property
    def _told(self) -> bool:
        """Everyone knows that the other wants more of a divided issue."""
        return self.spec.known == "orders" or bool(self.spec.priorities)

    @cached_property
    def _written(self) -> tuple[WrittenPoints, WrittenPoints]:
        first, second = (
            written_points(self.market, self.corners(side), self.no_deal[side]) for side in (0, 1)
        )
        return first, second

    def _preferences(self, side: int) -> Preferences:
        own = Preferences()
        own.order[: len(self.issues)] = range(len(self.issues))
        use_written_points(self.market, self._written[side], own)
        return own

    def _partners_heights(self, side: int, slots: WrittenPoints) -> list[float]:
        """The partner's order as far as `side` is told it. Told nothing, it guesses the reverse of its own."""
        if self._told:
            return heights(self.market, self.corners(1 - side), slots)
        return [1 - height for height in heights(self.market, self.corners(side), slots)]
