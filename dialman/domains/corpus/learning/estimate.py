"""What a player would earn against the real partners, estimated from dialogues that it did not learn from.

The estimate is doubly robust (Kallus and Uehara, 2020). It starts from the simulator's value. Each real reply then
shows by how much the simulator was wrong at that point, and these errors are added up with weights that make the
real choices resemble the player's own (as in Hirshberg and Wager, 2021).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dialman.core.agent import MOST_MOVES
from dialman.core.offline import Choose
from dialman.domains.corpus.agents.speakers import Situations
from dialman.domains.corpus.game.regression import ONE, Floats, Integers, Measures
from dialman.domains.corpus.game.talk import LEAVE, LENGTH, RELEASE, THIS_TURN
from dialman.domains.corpus.learning.batch import (
    Batch,
    Choices,
    Flags,
    Rewards,
    drawn,
    make,
    play_on,
    rows_of,
)
from dialman.domains.corpus.learning.effects import places
from dialman.domains.corpus.learning.episodes import Episode
from dialman.domains.corpus.learning.simulator import MOST_AT_ONCE, Simulator

DIALOGUES = 3000  # that show where the player goes
CHOICES = 400_000  # that are simulated to value the real ones
# The simulator's error in a row, and for an input, is taken to be that of a mean of so many replies for each
# dialogue that it learned from. For a move as a whole, only the held-out replies count.
ROW_PRIOR, INPUT_PRIOR = 0.02, 0.2
FEW_TURNS = 30


def margin(variance: float, count: int) -> float:
    """Half the width of a 95% interval."""
    from scipy.special import stdtrit

    return float(stdtrit(max(count - 1, 1), 0.975) * variance**0.5)


def mean_of(scores: Rewards) -> tuple[float, float]:
    return float(scores.mean()), margin(float(scores.var()) / max(len(scores) - 1, 1), len(scores))


class Turns(NamedTuple):
    closing: Integers  # the place of each one's last choice
    measures: Measures  # before its first
    acts: Flags  # [turn, kind], with RELEASE only for an empty one
    last: Flags  # in its dialogue


class Player:
    """Whoever makes these choices, in the simulator."""

    def __init__(
        self, simulator: Simulator, side: int, situations: Situations, choose: Choose, seed: int
    ) -> None:
        self.simulator, self.side, self.situations, self._choose = simulator, side, situations, choose
        self._own, self._random = simulator.habits[side], np.random.default_rng(seed)

    def dialogues(self) -> tuple[Rewards, Choices]:
        batch = Batch.opened(self.simulator.game, DIALOGUES, self._random)
        choices = play_on(batch, self.simulator.habits, self.side, self.moves, self._random)
        return batch.scores(self.side), choices

    def values(self, measures: Measures, repeats: Integers, kinds: Integers | None = None) -> Rewards:
        """The mean total of playing on from each of its positions, after the given act if there is one."""
        starts, sums = np.repeat(np.arange(len(measures)), repeats), np.zeros(len(measures))
        for some in np.array_split(starts, len(starts) // MOST_AT_ONCE + 1):
            batch = Batch(self.simulator.game, np.full(len(some), self.side), measures[some])
            if kinds is not None:
                make(batch, self.side, np.arange(len(some)), kinds[some], self._own.longest)
            play_on(batch, self.simulator.habits, self.side, self.moves, self._random)
            np.add.at(sums, some, batch.scores(self.side))
        return sums / repeats

    def turns(self, choices: Choices) -> "Turns":
        lengths, game = choices.measures[:, LENGTH], self.simulator.game
        closing = np.flatnonzero(
            (lengths + 1 >= self._own.longest) | np.isin(choices.kinds, (RELEASE, LEAVE))
        )
        acts = choices.measures[closing][:, places(game, THIS_TURN, self.side)] > 0
        acts[np.arange(len(closing)), choices.kinds[closing]] = True
        acts[:, RELEASE] = lengths[closing] + choices.kinds[closing] == 0
        return Turns(closing, choices.measures[closing - lengths[closing]], acts, choices.last[closing])

    def moves(self, measures: Measures, inputs: Floats, chances: Floats) -> Integers:
        supported = self._own.supported(chances)
        masks, rows = supported @ (1 << np.arange(supported.shape[1])), rows_of(self.situations, measures)
        moves = np.array(list(map(self._choose, rows.tolist(), masks.tolist())), np.int64)
        moves[moves < 0] = drawn((chances[:, :MOST_MOVES] * supported)[moves < 0], self._random)
        return moves


class Estimate(NamedTuple):
    mean: float
    margin: float  # half of its 95% interval
    least: float  # that any dialogue earned, real or simulated
    most: float


def estimate(player: Player, episodes: Sequence[Episode], taught: int) -> Estimate:
    """Of the player's mean reward. The simulator learned from `taught` dialogues."""
    simulator, side, count = player.simulator, player.side, len(episodes)
    scores, real = simulator.real_scores(episodes, side), simulator.replayed(episodes)[1][side]
    simulated_scores, simulated = player.dialogues()
    playouts = CHOICES / max(len(simulated.kinds) / DIALOGUES, 1) / 2

    # Each real dialogue is worth what the simulator makes of it from the player's first choice...
    totals, first = scores.copy(), real.only(np.roll(real.last, 1))
    repeats = np.full(len(first.kinds), int(playouts / 8 / count) + 1)
    totals[first.dialogues] = player.values(first.measures, repeats)

    # ...and the weighted errors.
    turns = player.turns(real)
    weights, groups, unseen = _balancing(player, turns, player.turns(simulated), taught)
    closing, groups, weights = (each[weights != 0] for each in (turns.closing, groups, weights))
    tested = real.only(closing)
    repeats = np.ceil(playouts * np.abs(weights) / (np.abs(weights).sum() or 1)).astype(np.int64)
    dialogues, goes_on = tested.dialogues, ~real.last[closing]
    after = scores[dialogues]
    after[goes_on] = player.values(real.measures[closing[goes_on] + 1], repeats[goes_on])
    errors = after - player.values(tested.measures, repeats, tested.kinds)
    np.add.at(totals, dialogues, count * weights * errors)

    # A few replies can agree by chance, so each move's noise also leans on the spread of the totals.
    spread, variance = max(scores.var(), simulated_scores.var()), float(totals.var()) / max(count - 1, 1)
    for kind, doubt in unseen.items():
        own = groups == kind
        shares = weights[own] ** 2
        effective = shares.sum() ** 2 / ((shares**2).sum() or 1)
        observed = shares @ errors[own] ** 2 / (shares.sum() or 1)
        noise = (effective * observed + spread) / (effective + 1)
        variance += doubt * noise + max(noise - observed, 0) * shares.sum()
    least, most = min(scores.min(), simulated_scores.min()), max(scores.max(), simulated_scores.max())
    return Estimate(float(np.clip(totals.mean(), least, most)), margin(variance, count), least, most)


def reconciled(estimates: Sequence[Estimate]) -> tuple[float, float]:
    """The middle and half the width of an interval, from estimates on the same dialogues.

    It widens by as much as they disagree, and is cut to the rewards that a dialogue can earn.
    """
    means, margins, least, most = np.array(estimates).T
    half = np.hypot(margins.mean(), np.ptp(means) / 2)
    low, high = max(means.mean() - half, least.min()), min(means.mean() + half, most.max())
    return float(low + high) / 2, float(high - low) / 2


def _balancing(
    player: Player, real: Turns, simulated: Turns, taught: int
) -> tuple[Rewards, Integers, dict[int, float]]:
    """A weight for each real turn, by ridge regression among those with the same main act, and that act.

    A turn's main act is the one that most often ends a dialogue. For each comes the variance that is left where no
    real turn is like the player's, as a multiple of one reply's.
    """
    weights, unseen, inputs = np.zeros(len(real.acts)), {}, player.simulator.game.inputs
    leaves = player.situations._replace(extras=player.situations.extras[:0])
    decisive = 1 + simulated.acts[simulated.last].sum(axis=0) / (simulated.acts.sum(axis=0) + FEW_TURNS)
    real_mains, mains = ((turns.acts * decisive).argmax(axis=1) for turns in (real, simulated))

    def features(turns: Turns, which: Flags, main: int) -> Rewards:
        rows = np.eye(len(leaves.nodes) + 1)[rows_of(leaves, measures := turns.measures[which])]
        scaled = [
            np.hstack([rows, np.delete(turns.acts[which], main, axis=1)]) / (ROW_PRIOR * taught) ** 0.5,
            inputs.of(measures)[:ONE].T / (INPUT_PRIOR * taught) ** 0.5,
        ]
        return np.hstack([np.ones((len(measures), 1)), *scaled])

    for main in np.unique(mains).tolist():
        wanted = features(simulated, mains == main, main).sum(axis=0) / DIALOGUES
        given = features(real, real_mains == main, main)
        solved = np.linalg.solve(given.T @ given + np.eye(len(wanted)), wanted)
        weights[real_mains == main], unseen[main] = given @ solved, float(solved @ solved)
    return weights, real_mains, unseen
