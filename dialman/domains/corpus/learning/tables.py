"""From a planner's values to a tree and a Q-table that play as well, as in VIPER (Bastani et al., 2018).

A table that cannot tell two positions apart may go round in circles, which the planner never does. So it is made
again, with the choices that it met itself, and the one that does best in the simulator is kept.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.core.agent import MOST_MOVES
from dialman.domains.corpus.agents.speakers import DEEPEST, Situations
from dialman.domains.corpus.game.regression import Floats, Integers, Measures
from dialman.domains.corpus.learning.batch import Choices, Choose, drawn, rows_of
from dialman.domains.corpus.learning.planning import Plan, Planner
from dialman.domains.corpus.learning.states import grow

DEPTHS = (4, 5, 5, 6, 7, DEEPEST)  # of the tree in each round
REMAKES = 4  # rounds for a tree that is given
BREVITY = 0.002  # the share of the real rewards' standard deviation that each row must earn
SAMPLE = 4000  # choices of a table in each round. The planner adds three times as many
STRAYING = 0.1  # the share of random moves among them
TRIAL = 2000  # dialogues that try a table


class Table(NamedTuple):
    values: NDArray[np.float64]
    visits: NDArray[np.uint32]


class Distiller:
    def __init__(self, planner: Planner, experience: int, seed: int) -> None:
        """`experience` is the number of real choices from which a move is trusted."""
        self.planner, self._experience, self._random = planner, experience, np.random.default_rng([seed, 1])
        self._real = planner.experience.real

    @cached_property
    def found(self) -> tuple[Plan, Situations]:
        """A state, and the plan that it was grown from."""

        def grown(plan: Plan, attempt: int) -> Situations:
            inputs, side = self.planner.game.inputs, self.planner.side
            nodes = grow(plan, inputs, side, self._real, self._experience, DEPTHS[attempt])
            return Situations(nodes, np.zeros((0, 2), np.int64))

        return self._best(grown, len(DEPTHS))

    def gain(self) -> float:
        """Of the table that was found, over the speakers, in standard deviations of the real rewards."""
        random = np.random.default_rng(1)
        usual = self.planner.play(TRIAL, lambda _, __, chances: drawn(chances, random), 0, random)[0].mean()
        return float(self._reward(*self.found) - usual) / self.planner.experience.spread

    def table(self, situations: Situations, *, found_here: bool) -> tuple[Table, float]:
        """With what it earns in the simulator."""
        plan = (self.found if found_here else self._best(lambda *_: situations, REMAKES))[0]
        reward = self._reward(plan, situations)
        return table_of(plan, situations, self._real, self._experience), reward

    def _best(
        self, situations_for: Callable[[Plan, int], Situations], rounds: int
    ) -> tuple[Plan, Situations]:
        dialogues, tried = int(SAMPLE * self._real.last.mean()) + 1, []

        def met(count: int, choose: Choose) -> Plan:
            return self.planner.plan(self.planner.play(count, choose, STRAYING, self._random)[1].measures)

        plan = met(3 * dialogues, self.planner.moves)
        for attempt in range(rounds):
            situations = situations_for(plan, attempt)
            tried.append((plan, situations, self._reward(plan, situations)))
            if attempt + 1 < rounds:
                plan = plan.joined(met(dialogues, self._following(plan, situations, self._random)))
        price = BREVITY * self.planner.experience.spread
        return max(tried, key=lambda each: each[2] - price * len(each[1].nodes))[:2]

    def _reward(self, plan: Plan, situations: Situations) -> float:
        random = np.random.default_rng(0)
        return float(self.planner.play(TRIAL, self._following(plan, situations, random), 0, random)[0].mean())

    def _following(self, plan: Plan, situations: Situations, random: np.random.Generator) -> Choose:
        values, visits = table_of(plan, situations, self._real, self._experience)

        def choose(measures: Measures, inputs: Floats, chances: Floats) -> Integers:
            rows, supported = rows_of(situations, measures), self.planner.own.supported(chances)
            trusted = supported & (visits[rows] >= self._experience)
            best = np.where(trusted, values[rows], -np.inf).argmax(axis=1)
            return np.where(trusted.any(axis=1), best, drawn(chances[:, :MOST_MOVES] * supported, random))

        return choose


def table_of(plan: Plan, situations: Situations, real: Choices, experience: int) -> Table:
    """Each move's mean value in each row, and how often the corpus's speakers made it there.

    A row in which no move gains on the speakers has no visits, which leaves it to them.
    """
    leaves = len(situations.nodes) + 1
    shape = (leaves * int((situations.extras[:, 1] + 1).prod()), plan.values.shape[1])
    rows = rows_of(situations, plan.measures)
    worth = np.column_stack(
        [np.where(plan.supported, plan.values, plan.usual[:, None]), plan.usual, np.ones(len(rows))]
    )
    sums = np.stack([np.bincount(rows, each, shape[0]) for each in worth.T], axis=1).astype(float)
    # A row that the user's own features make rare leans on its whole situation.
    whole = sums.reshape(leaves, -1, sums.shape[1]).sum(axis=1)
    sums += (whole / np.maximum(whole[:, -1:], 1)).repeat(shape[0] // leaves, axis=0)
    values, usual = np.split(sums[:, :-1] / np.maximum(sums[:, -1:], 1), [-1], axis=1)
    real, visits = real.only(real.kinds < MOST_MOVES), np.zeros(shape, np.uint32)
    np.add.at(visits, (rows_of(situations, real.measures), real.kinds), 1)
    visits[~((visits >= experience) & (values - usual > plan.least_gain)).any(axis=1)] = 0
    return Table(values, visits)
