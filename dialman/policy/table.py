"""A policy: a Q-table over a script's named features and moves, and how it was made."""

from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from dialman.core.dialogue import Dialogue
from dialman.core.domain import CHARACTER, Occupant, Scenario
from dialman.core.offline import Choose
from dialman.core.recipe import Recipe, Settings, Spaces
from dialman.corpus.format import Decision
from dialman.policy.agent import QAgent, QTable, best_move
from dialman.users.source import UserSource

UNTRAINED = "untrained"


def default_name(scenario: Scenario, side: int, settings: Settings) -> str:
    """SCENARIO-ROLE, and then the character unless it is the default one."""
    name, character = f"{scenario.name}-{scenario.roles[side]}", settings.get(CHARACTER)
    return name if character in (None, *scenario.characters()[:1]) else f"{name}-{character}"


class Training(msgspec.Struct, frozen=True, kw_only=True):
    """How a policy was made."""

    recipe: Recipe
    seed: int
    dialogues: int  # fewer than the recipe's where it was stopped
    against: list[str]
    corpus: str
    model: str | None = None
    group: str | None = None
    users_fingerprint: str  # of the rules and the fitted users, as the trainer saw them
    curve: list[float] = []  # the mean reward, exploration included, in each hundredth of the training


@dataclass
class Policy:
    name: str
    scenario: Scenario
    side: int
    spaces: Spaces
    table: QTable
    training: Training
    fingerprint: str = ""  # the start of its file's checksum
    note: str = ""  # what whoever opens it should be told

    @classmethod
    def untrained(cls, scenario: Scenario, side: int, settings: Settings | None = None) -> "Policy":
        """An empty table, which leaves every move to the script."""
        recipe = scenario.recipe(side, None).changed(settings, experience=1)
        spaces = scenario.spaces(side, scenario.settled(recipe.settings))
        training = Training(recipe=recipe, seed=0, dialogues=0, against=[], corpus="", users_fingerprint="")
        return cls(UNTRAINED, scenario, side, spaces, QTable.empty(spaces.rows, len(spaces.moves)), training)

    @property
    def role(self) -> str:
        return self.scenario.roles[self.side]

    @property
    def recipe(self) -> Recipe:
        return self.training.recipe

    @property
    def settings(self) -> dict[str, str]:
        return self.scenario.settled(self.recipe.settings)

    @property
    def values(self) -> NDArray[np.float64]:
        return self.table.values

    @property
    def visits(self) -> NDArray[np.uint32]:
        return self.table.visits

    @property
    def occupant(self) -> Occupant:
        return Occupant(self.settings)

    def agent(self, users: UserSource | None = None) -> QAgent[Any, Any, Any]:
        return QAgent(self.scenario.script(self.side, self.settings), self.table)

    def chooser(self) -> Choose:
        return cache(partial(best_move, self.table))

    def decide(self, dialogue: Dialogue) -> tuple[int, Decision]:
        """The move for the dialogue's speaker, and the grounds for it."""
        script, view, memory = dialogue.speakers_script()
        move, fallback = QAgent(script, self.table).choose(view, memory)
        row, allowed = int(script.observe(view, memory)), dialogue.allowed()
        moves, visits = self.spaces.moves, self.visits[row].tolist()
        values = {
            moves[option]: round(value, 2) if visits[option] >= max(self.table.experience, 1) else None
            for option, value in enumerate(self.values[row].tolist())
            if allowed >> option & 1
        }
        return int(move), Decision(
            moves[move], 1, self.spaces.describe(row), values, sum(visits), bool(fallback)
        )
