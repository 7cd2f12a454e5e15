"""What the real dialogues say of a side's moves with no simulator, by G-estimation (Robins, 2004).

Where a move has no effect, a speaker's making it more than was to be expected says nothing of what follows.
"""

from functools import cached_property

import numpy as np

from dialman.domains.corpus.game.regression import Floats, Measures
from dialman.domains.corpus.game.talk import LENGTH, SO_FAR
from dialman.domains.corpus.learning.batch import Choices, Rewards, earned
from dialman.domains.corpus.learning.effects import MOST_CUES, beliefs, places, steps
from dialman.domains.corpus.learning.simulator import Simulator

SIGNIFICANCE = 0.03  # the share of corpora with no effects that may seem to have one
MOST_CHOICES = 30_000
RIDGE = 100
KNACK_VARIANCE = 0.04  # that is expected, where a reward's is 1
OUTGROWN = 500  # dialogues, from which the simulator knows half of what the speakers' knack could tell
RARE = 0.01  # chances below this are not told apart


class Experience:
    def __init__(self, simulator: Simulator, side: int, real: Choices, scores: Rewards) -> None:
        self.real, self.spread = real, float(scores.std()) or 1.0
        self._game, self._side, self._dialogues = simulator.game, side, len(scores)
        some = real.only(real.dialogues % (len(real.kinds) // MOST_CHOICES + 1) == 0)
        self._some, self._inputs = some, self._game.inputs.of(some.measures)
        begun = some.measures[:, LENGTH] > 0
        self._chances = simulator.habits[side].chances(self._inputs, some.measures)
        made = np.eye(self._chances.shape[1], dtype=np.float32)[some.kinds]
        self._surprises = made - self._chances
        self._usual = np.stack(
            [made[begun == each].sum(axis=0) / max((begun == each).sum(), 1) for each in (0, 1)]
        )
        self._followed = self._unexpected(scores)

    def _unexpected(self, scores: Rewards) -> Rewards:
        """What followed each choice, less what its position led one to expect.

        The columns are the rest of the reward, the reward until the next turn, and whether there was no next turn.
        """
        some, inputs = self._some, self._inputs
        closing = np.flatnonzero(some.last | (np.roll(some.measures[:, LENGTH], -1) == 0))
        closing = closing[np.searchsorted(closing, np.arange(len(some.kinds)))]
        before, total = earned(self._game, some.measures, self._side), scores[some.dialogues]
        soon = np.where(ended := some.last[closing], total, np.roll(before, -1)[closing])
        followed: Rewards = np.stack(
            [(total - before) / self.spread, (soon - before) / self.spread, ended], axis=1
        )
        followed -= followed.sum(axis=0) / max(len(followed), 1)
        weights = np.linalg.solve(inputs @ inputs.T + RIDGE * np.eye(len(inputs)), inputs @ followed)
        followed -= inputs.T @ weights
        return followed

    def matters(self) -> bool:
        """Whether some move changes what follows, with all partners or with those of a type or who said something."""
        from scipy.special import chdtrc

        if not len(self._followed):
            return False
        traits = self._inputs[
            beliefs(self._game) + steps(self._game, places(self._game, SO_FAR, 1 - self._side))[:MOST_CUES]
        ]
        tests = []
        for followed in self._followed.T:
            effects = self._surprises * followed[:, None]
            sums = self._by_dialogue(effects)
            fitted, _, rank, _ = np.linalg.lstsq(sums, np.ones(len(sums)), rcond=1e-4)
            tests.append(chdtrc(max(rank, 1), max(sums.sum(axis=0) @ fitted, 0)))
            each = np.hstack(
                [sums, *(self._by_dialogue(effects * (trait - trait.mean())[:, None]) for trait in traits)]
            )
            tests.append(
                each.shape[1] * chdtrc(1, (each.sum(axis=0) ** 2 / ((each**2).sum(axis=0) + 1e-9)).max())
            )
        return bool(min(tests) * len(tests) < SIGNIFICANCE)

    def credit(self, measures: Measures, chances: Floats) -> Floats:
        """For each move that the speakers make more here than elsewhere, as far as such moves of theirs paid."""
        credit: Floats = self._knack * self._lifts(measures, chances)
        return credit

    @cached_property
    def _knack(self) -> float:
        """What a move earned for each unit of its lift, which is the log of how much likelier it was than usual."""
        lifts = self._lifts(self._some.measures, self._chances)[
            np.arange(len(self._chances)), self._some.kinds
        ]
        size, rest = lifts @ lifts + 1e-9, self._followed[:, 0]
        slope = lifts @ rest / size
        doubt = (self._by_dialogue(lifts * (rest - slope * lifts)) ** 2).sum() / size**2
        return float(max(slope, 0) / (1 + doubt / KNACK_VARIANCE) / (1 + self._dialogues / OUTGROWN))

    def _lifts(self, measures: Measures, chances: Floats) -> Floats:
        lifts = np.log((chances + RARE) / (self._usual[np.minimum(measures[:, LENGTH], 1)] + RARE))
        centred: Floats = (lifts - (lifts * chances).sum(axis=1, keepdims=True)).astype(np.float32)
        return centred

    def _by_dialogue(self, values: Rewards) -> Rewards:
        return np.add.reduceat(values, np.flatnonzero(np.roll(self._some.last, 1)))
