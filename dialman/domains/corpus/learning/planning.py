"""Finding good moves in the simulator, by fitted Q(λ) over all the measures, within the data's support."""

from typing import NamedTuple

import numpy as np

from dialman.core.agent import MOST_MOVES
from dialman.core.offline import CarryOn
from dialman.core.recipe import Recipe
from dialman.domains.corpus.game.regression import Floats, Integers, Measures
from dialman.domains.corpus.game.talk import SO_FAR, block
from dialman.domains.corpus.learning.batch import (
    Batch,
    Choices,
    Choose,
    Flags,
    Rewards,
    drawn,
    earned,
    play_on,
)
from dialman.domains.corpus.learning.descent import Network
from dialman.domains.corpus.learning.experience import Experience
from dialman.domains.corpus.learning.simulator import Simulator

STAGES, LARGEST_STAGE, PASSES = 20, 5000, 2
LEAST_GAIN = 0.02  # as a share of the standard deviation of the real rewards
CAUTION, MOST_REPEATS = 0.3, 12


class Plan(NamedTuple):
    """Choices that a good policy meets, with what each move is worth in them."""

    measures: Measures
    values: Floats  # [choice, move]
    supported: Flags  # [choice, move]
    usual: Floats  # [choice]: what the speakers' own moves are worth
    least_gain: float = 0.0  # over that, for which a move is worth a rule

    def joined(self, other: "Plan") -> "Plan":
        return self._replace(
            measures=np.concatenate([self.measures, other.measures]),
            values=np.concatenate([self.values, other.values]),
            supported=np.concatenate([self.supported, other.supported]),
            usual=np.concatenate([self.usual, other.usual]),
        )


class Planner:
    def __init__(self, simulator: Simulator, side: int, experience: Experience, seed: int) -> None:
        (game, habits), real = simulator, experience.real
        self.game, self._habits, self.side, self.own = game, habits, side, habits[side]
        self.experience, self._scale = experience, experience.spread
        self._random = np.random.default_rng(seed)
        moves, self._examples = min(self.own.possible.shape[1], MOST_MOVES), max(len(real.kinds), 1)
        self._network = Network(len(game.inputs.levels) + 1, moves, self._random)
        self._counts = block(game.alphabet, SO_FAR) + game.alphabet.starts[side] + np.arange(moves)
        real = real.only(real.kinds < moves)
        self._repeats = np.full(
            (moves, MOST_REPEATS + 1), 0.5, np.float32
        )  # how often each was made for the nth time
        earlier = real.measures[np.arange(len(real.kinds)), self._counts[real.kinds]]
        np.add.at(self._repeats, (real.kinds, np.minimum(earlier, MOST_REPEATS)), 1)
        self.curve: list[float] = []
        self.played = 0

    def learn(self, recipe: Recipe, carry_on: CarryOn) -> None:
        stages = min(max(STAGES, recipe.dialogues // LARGEST_STAGE), recipe.dialogues)
        for stage in range(stages):
            if not carry_on(self.played, self.curve):
                return
            share, count = stage / max(stages - 1, 1), recipe.dialogues * (stage + 1) // stages - self.played
            exploration, step = (
                first ** (1 - share) * last**share for first, last in (recipe.exploration, recipe.step)
            )
            totals, choices = self.play(count, self.moves, exploration if stage else 1.0, self._random)
            if len(choices.kinds):
                self._improve(choices, totals, recipe, step)
            self.played += count
            self.curve.append(float(totals.mean()))

    def plan(self, measures: Measures) -> Plan:
        inputs = self.game.inputs.of(measures)
        chances = self.own.chances(inputs, measures)
        values = self._network.values(inputs.T)
        values += self._credit(measures, chances) - self._margins(measures, chances)
        values *= self._scale
        weights = chances[:, :MOST_MOVES] * (supported := self.own.supported(chances)) + 1e-20
        usual = (values * weights).sum(axis=1) / weights.sum(axis=1)
        return Plan(measures, values, supported, usual, LEAST_GAIN * self._scale)

    def moves(self, measures: Measures, inputs: Floats, chances: Floats) -> Integers:
        return self._best(
            self._network.values(inputs.T) - self._margins(measures, chances), measures, chances
        )

    def play(
        self, count: int, choose: Choose, exploration: float, random: np.random.Generator
    ) -> tuple[Rewards, Choices]:
        def exploring(measures: Measures, inputs: Floats, chances: Floats) -> Integers:
            moves, strays = choose(measures, inputs, chances), random.random(len(measures)) < exploration
            moves[strays] = drawn(self.own.supported(chances[strays]).astype(np.float32), random)
            return moves

        batch = Batch.opened(self.game, count, random)
        choices = play_on(batch, self._habits, self.side, exploring, random)
        return batch.scores(self.side), choices

    def _credit(self, measures: Measures, chances: Floats) -> Floats:
        return self.experience.credit(measures, chances)[:, :MOST_MOVES]

    def _best(self, values: Floats, measures: Measures, chances: Floats) -> Integers:
        """The credit steers choices but is never passed back, or it would be a reason for going on and on."""
        best: Integers = np.where(
            self.own.supported(chances), values + self._credit(measures, chances), -np.inf
        ).argmax(axis=1)
        return best

    def _margins(self, measures: Measures, chances: Floats) -> Floats:
        """For the simulator's error, where the speakers seldom made a move here, or so many times."""
        repeats = self._repeats[
            np.arange(len(self._counts)), np.minimum(measures[:, self._counts], MOST_REPEATS)
        ]
        cases = np.minimum(self._examples * np.maximum(chances[:, :MOST_MOVES], self.own.rarest), repeats)
        # The best known move has none, or else the margins would add up to a reason for ending early.
        margins: Floats = CAUTION * (cases**-0.5 - cases.max(axis=1, keepdims=True) ** -0.5)
        return margins

    def _improve(self, choices: Choices, totals: Rewards, recipe: Recipe, step: float) -> None:
        inputs, last = self.game.inputs.of(choices.measures), choices.last
        chances = self.own.chances(inputs, choices.measures)
        before, inputs = earned(self.game, choices.measures, self.side), np.ascontiguousarray(inputs.T)
        values, each = self._network.values(inputs), np.arange(len(last))
        made, cautious = values[each, choices.kinds], values - self._margins(choices.measures, chances)
        best = cautious[each, self._best(cautious, choices.measures, chances)]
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
