"""Finding good moves in the simulator, by fitted Q(λ) over all the measures, within the data's support."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dialman.core.agent import MOST_MOVES
from dialman.core.offline import CarryOn
from dialman.core.recipe import Recipe
from dialman.domains.corpus.agents.speakers import Habits
from dialman.domains.corpus.game.regression import Floats, Integers, Measures
from dialman.domains.corpus.game.talk import LENGTH, SO_FAR, Talking, block
from dialman.domains.corpus.learning.batch import Batch, Choices, Flags, Rewards, drawn, earned, play_on
from dialman.domains.corpus.learning.descent import Network

STAGES, LARGEST_STAGE, PASSES = 20, 5000, 2
CAUTION, MOST_REPEATS = 0.3, 12
STRAYING = 0.15  # the share of random moves in those choices, since the table will stray too
SAMPLE = 30_000  # of the policy's choices, from which its table is made


class Plan(NamedTuple):
    """Choices that a good policy meets, with what each move is worth in them."""

    measures: Measures
    values: Floats  # [choice, move]
    supported: Flags  # [choice, move]
    usual: Floats  # [choice]: what the speakers' own moves are worth


class Planner:
    def __init__(self, game: Talking, habits: Sequence[Habits], side: int, real: Choices, seed: int) -> None:
        self._game, self._habits, self._side, self._own = game, habits, side, habits[side]
        self._random = np.random.default_rng(seed)
        moves, self._examples = min(self._own.possible.shape[1], MOST_MOVES), max(len(real.kinds), 1)
        self._network = Network(len(game.inputs.levels) + 1, moves, self._random)
        self._counts = block(game.alphabet, SO_FAR) + game.alphabet.starts[side] + np.arange(moves)
        real = real.only(real.kinds < moves)
        self._repeats = np.full(
            (moves, MOST_REPEATS + 1), 0.5, np.float32
        )  # how often each was made for the nth time
        earlier = real.measures[np.arange(len(real.kinds)), self._counts[real.kinds]]
        np.add.at(self._repeats, (real.kinds, np.minimum(earlier, MOST_REPEATS)), 1)
        batch = Batch.opened(game, 500, self._random)
        choices = play_on(
            batch, habits, side, lambda _, __, chances: drawn(chances, self._random), self._random
        )
        self._scale = float(batch.scores(side).std()) or 1.0
        self._length = max(len(choices.kinds) / 500, 1)

    def learn(self, recipe: Recipe, carry_on: CarryOn) -> list[float] | None:
        """The learning curve, or None where it was stopped."""
        stages = min(max(STAGES, recipe.dialogues // LARGEST_STAGE), recipe.dialogues)
        curve: list[float] = []
        while carry_on(done := recipe.dialogues * len(curve) // stages, curve) and len(curve) < stages:
            share, count = (
                len(curve) / max(stages - 1, 1),
                recipe.dialogues * (len(curve) + 1) // stages - done,
            )
            exploration, step = (
                first ** (1 - share) * last**share for first, last in (recipe.exploration, recipe.step)
            )
            batch, choices = self._play(count, exploration if curve else 1.0)
            totals = batch.scores(self._side)
            curve.append(float(totals.mean()))
            if len(choices.kinds):
                self._improve(choices, totals, recipe, step)
        return curve if len(curve) == stages else None

    def plan(self) -> Plan:
        _, choices = self._play(int(SAMPLE / self._length) + 1, STRAYING)
        inputs = self._game.inputs.of(choices.measures)
        chances = self._own.chances(inputs, choices.measures[:, LENGTH] > 0)
        values, supported = (
            self._values(choices.measures, inputs, chances) * self._scale,
            self._own.supported(chances),
        )
        weights = chances[:, :MOST_MOVES] * supported + 1e-20
        return Plan(choices.measures, values, supported, (values * weights).sum(axis=1) / weights.sum(axis=1))

    def _values(self, measures: Measures, inputs: Floats, chances: Floats) -> Floats:
        """Less a margin for the simulator's error, where the speakers seldom made a move here, or so many times."""
        repeats = self._repeats[
            np.arange(len(self._counts)), np.minimum(measures[:, self._counts], MOST_REPEATS)
        ]
        cases = np.minimum(self._examples * np.maximum(chances[:, :MOST_MOVES], self._own.rarest), repeats)
        # The best known move has none, or else the margins would add up to a reason for ending early.
        margins = CAUTION * (cases**-0.5 - cases.max(axis=1, keepdims=True) ** -0.5)
        values: Floats = self._network.values(inputs.T) - margins
        return values

    def _play(self, count: int, exploration: float) -> tuple[Batch, Choices]:
        def choose(measures: Measures, inputs: Floats, chances: Floats) -> Integers:
            supported = self._own.supported(chances)
            best: Integers = np.where(supported, self._values(measures, inputs, chances), -np.inf).argmax(
                axis=1
            )
            exploring = self._random.random(len(best)) < exploration
            best[exploring] = drawn(supported[exploring].astype(np.float32), self._random)
            return best

        batch = Batch.opened(self._game, count, self._random)
        return batch, play_on(batch, self._habits, self._side, choose, self._random)

    def _improve(self, choices: Choices, totals: Rewards, recipe: Recipe, step: float) -> None:
        inputs, last = self._game.inputs.of(choices.measures), choices.last
        chances = self._own.chances(inputs, choices.measures[:, LENGTH] > 0)
        best = np.where(
            self._own.supported(chances), self._values(choices.measures, inputs, chances), -np.inf
        ).max(axis=1)
        before, inputs = earned(self._game, choices.measures, self._side), np.ascontiguousarray(inputs.T)
        made = self._network.values(inputs)[np.arange(len(best)), choices.kinds]
        targets = (
            (np.where(last, totals[choices.dialogues], np.roll(before, -1)) - before) / self._scale
        ).astype(np.float32)
        # From each dialogue's end backwards. A later move's surprise counts, but not its being exploratory.
        later = np.flatnonzero(last)
        while len(later := later[(later > 0) & ~last[later - 1]]):
            surprise = targets[later] - made[later]
            targets[later - 1] += recipe.discount * (best[later] + recipe.trace_decay * surprise)
            later -= 1
        for _ in range(PASSES):
            self._network.fit(inputs, choices.kinds, targets, step)
