"""What a policy sees and can do, and how it is trained."""

import math
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import msgspec

Settings = Mapping[str, str]
"""A domain's choices for one policy: what it sees, its mask, its reward, its character."""


class Feature(NamedTuple):
    name: str
    values: tuple[str, ...]


class Spaces(NamedTuple):
    """A script's observation and action spaces, by name. A row counts through the features, the last fastest."""

    features: tuple[Feature, ...]
    moves: tuple[str, ...]
    fallback: str  # what `Script.fallback` does, in a sentence

    @property
    def rows(self) -> int:
        return math.prod(len(feature.values) for feature in self.features)

    def describe(self, row: int) -> dict[str, str]:
        described = {}
        for name, values in reversed(self.features):
            row, value = divmod(row, len(values))
            described[name] = values[value]
        return dict(reversed(described.items()))

    def named(self, mask: int) -> list[str]:
        return [name for move, name in enumerate(self.moves) if mask >> move & 1]


class Recipe(msgspec.Struct, frozen=True, kw_only=True):
    """How to train. Exploration and step size move geometrically from their first value to their second."""

    learner: Literal["sarsa", "q", "rollouts", "exact", "offline"] = "q"
    dialogues: int
    exploration: tuple[float, float]
    step: tuple[float, float]
    averaging: bool = True  # a pair's step is at least 1 / its visits, so start values leave no bias
    trace_decay: float
    discount: float = 1.0
    experience: int = 10  # the visits that make a move trusted; where none is, the fallback acts
    settings: dict[str, str] = {}

    def changed(self, settings: Settings | None = None, **fields: Any) -> "Recipe":
        """The recipe with these settings added, and the fields that are not None replaced."""
        given = {name: value for name, value in fields.items() if value is not None}
        return msgspec.structs.replace(self, settings={**self.settings, **(settings or {})}, **given)
