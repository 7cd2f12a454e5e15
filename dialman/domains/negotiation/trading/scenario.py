"""A scenario without `stances`, turned into a market."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

from dialman.domains.interface import Recipe, Settings, Setup, Sight
from dialman.domains.kernel import World, seeded
from dialman.domains.negotiation.rules import MOST_ISSUES
from dialman.domains.negotiation.scenario import NegotiationScenario
from dialman.domains.negotiation.trading import estimate, features, moves, points
from dialman.domains.negotiation.trading.dialogue import TradingDialogue
from dialman.domains.negotiation.trading.records import LEVELS, SLOTS, Market
from dialman.domains.negotiation.trading.users import USERS, User
from dialman.domains.negotiation.trading.world import TradingWorld
from dialman.errors import InputError
from dialman.text import listed, pick
from dialman.users.source import UserSource

CHARACTERS = ("individualist", "collectivist", "altruist")
MOST_DIALOGUES, FEWEST_DIALOGUES = 200_000, 200
TRAINING_STEPS = 5_000_000_000  # of the menu's inner loop, about; larger scenarios get fewer dialogues


class TradingScenario(NegotiationScenario):
    @cached_property
    def users(self) -> dict[str, User]:
        users = dict(USERS)
        for name, profile in self.spec.profiles.items():
            given = {
                trait: value
                for trait in profile.__struct_fields__
                if (value := getattr(profile, trait)) is not None
            }
            users[name] = USERS["individualist"]._replace(**given)
        return users

    def profiles(self, side: int) -> tuple[str, ...]:
        return tuple(self.users)

    def setting_choices(self) -> dict[str, tuple[str, ...]]:
        return {"character": CHARACTERS}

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

    def sight(self, side: int, settings: Settings) -> Sight:
        return Sight(features.FEATURES, moves.MOVES, moves.FALLBACK)

    def world(self, settings: tuple[Settings, Settings], users: UserSource | None) -> TradingWorld:
        market = replace(self._market, care=[USERS[own["character"]].care for own in settings])
        return TradingWorld(market, self.act_model(users))

    def start(self, world: World, setup: Setup) -> TradingDialogue:
        """Outside training, a simulated user has its role's own points, and every seat can be advised."""
        state = world.blank()
        state.luck, state.profile = seeded(setup.seed, 0), list(setup.profiles)
        world.begin(state, setup.first)
        for side, priorities in enumerate(setup.priorities):
            if priorities:
                state.order[side * MOST_ISSUES : side * MOST_ISSUES + len(self.issues)] = self._order(
                    priorities
                )
            points.use_written_points(self._market, state, side)
            state.attentive[side] = 1
        return TradingDialogue(self, world, state, setup.seed)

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

    def _written(self, side: int) -> list[list[float]]:
        if self.spec.priorities:
            return [[float(units) for units in self.options(issue, side)] for issue in self.issues]
        table = self.spec.roles[self.roles[side]].points
        return [[float(points) for points in table[issue]] for issue in self.issues]

    @cached_property
    def _market(self) -> Market:
        sizes = [len(options) for options in self.issues.values()]
        market = Market(
            **vars(self.terms), widest=sizes.index(max(sizes)), divided=bool(self.spec.priorities)
        )
        market.first_slot[: len(sizes) + 1] = accumulate(sizes, initial=0)
        market.priorities[: len(self.spec.priorities)] = sorted(
            map(float, self.spec.priorities), reverse=True
        )
        for side in range(2):
            for issue, row in enumerate(self._written(side)):
                rungs = {points: rung for rung, points in enumerate(sorted(set(row), reverse=True))}
                first = side * SLOTS + market.first_slot[issue]
                market.written[first : first + len(row)] = row
                market.rung[first : first + len(row)] = [rungs[points] for points in row]
                market.last_rung[side * MOST_ISSUES + issue] = len(rungs) - 1
            estimate.set_prior(market, side)
        for profile, user in enumerate(self.users.values()):
            market.user_care[profile], market.user_openness[profile] = user.care, user.openness
            market.user_patience[profile], market.user_talks[profile] = user.patience, user.talks
            market.user_tactics[profile], market.user_tactic_count[profile] = (
                user.tactics.start,
                len(user.tactics),
            )
        return market
