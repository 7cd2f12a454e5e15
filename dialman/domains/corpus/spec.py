"""A corpus scenario's file, and what can be wrong with it before the corpus is read."""

import math
from typing import Any

import msgspec

from dialman.core.shape import Mistakes, shaped, within
from dialman.text import figure, folded, listed

MOST_ROUNDS, MOST_COUNTED, MOST_COMBINATIONS = 200, 20, 256
LARGEST_REWARD = 1e9
SITUATION = "situation"


class Role(msgspec.Struct, kw_only=True, omit_defaults=True):
    turn_cost: float = 0.0
    rewards: dict[str, float] = {}
    column: str = ""
    column_weight: float = 1.0

    @property
    def has_goal(self) -> bool:
        return bool(self.turn_cost or self.column or any(self.rewards.values()))

    def in_words(self) -> str:
        terms = [f"{act} is worth {figure(reward)}" for act, reward in self.rewards.items() if reward]
        weight = f", times {figure(self.column_weight)}," * (self.column_weight != 1)
        terms += [f"{self.column}{weight} is added at the end"] * bool(self.column)
        terms += [f"each turn costs {figure(self.turn_cost)}"] * bool(self.turn_cost)
        return listed(terms, "and") if terms else ""


class Count(msgspec.Struct, kw_only=True, omit_defaults=True):
    """A feature of the user's own: how often some acts have been made."""

    acts: list[str]
    role: str = ""
    most: int = 1


class Spec(msgspec.Struct, kw_only=True, omit_defaults=True):
    kind: str
    name: str = ""
    title: str = ""
    briefing: str = ""
    corpus: str
    test_corpus: str = ""
    group: str = ""
    rounds: int = 20
    ends: list[str] = []
    once: list[str] = []
    roles: dict[str, Role]
    features: dict[str, Count] = {}

    def role(self, side: int) -> Role:
        return list(self.roles.values())[side]

    @property
    def leaver(self) -> int:
        """The side that is taken to have left where a dialogue just stops. A policy must not choose that."""
        return int(self.role(0).has_goal or not self.role(1).has_goal)


def checked(data: dict[str, Any], mistakes: Mistakes) -> Spec:
    spec = shaped(data, Spec, mistakes)
    mistakes.bounded("rounds", spec.rounds, 1, MOST_ROUNDS)
    if not spec.corpus.strip():
        mistakes.add("corpus", "this is empty. Name a file from: dialman corpus import")
    roles = [folded(name) for name in spec.roles]
    if len(roles) != 2 or roles[0] == roles[1]:
        mistakes.add("roles", "a dialogue has two roles. Give each a table, such as [roles.agent]")
    for name, role in spec.roles.items():
        numbers = {within("rewards", act): reward for act, reward in role.rewards.items()}
        for key, number in {
            "turn_cost": role.turn_cost,
            "column_weight": role.column_weight,
            **numbers,
        }.items():
            mistakes.bounded(f"{within('roles', name)}.{key}", number, -LARGEST_REWARD, LARGEST_REWARD)
    for name, count in spec.features.items():
        mistakes.bounded(f"{within('features', name)}.most", count.most, 1, MOST_COUNTED)
        if count.role and folded(count.role) not in roles:
            mistakes.unknown(f"{within('features', name)}.role", count.role, roles, "role")
        if name == SITUATION:
            mistakes.add(within("features", name), "the state that is found has this name. Choose another.")
    if math.prod(count.most + 1 for count in spec.features.values()) > MOST_COMBINATIONS:
        mistakes.add(
            "features",
            f"their values may have {MOST_COMBINATIONS} combinations. Remove one, or lower `most`.",
        )
    mistakes.report()
    return spec
