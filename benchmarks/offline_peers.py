"""Other learners for `corpus_policies.py`. Each has the whole corpus, and gives a function that chooses moves.

They see the turn's number, the count of each act, and the acts of this turn and of both last turns.
"""

import contextlib
import io
import time

import numpy as np

from dialman.domains.corpus.game.talk import TALLIES, TURNS, block
from dialman.domains.corpus.learning.batch import earned
from dialman.domains.corpus.learning.episodes import episodes_of

CHECKPOINTS = 5
DISCOUNT = 0.9  # without one, both kinds put off the close and do worse


class Transitions:
    def __init__(self, scenario):
        simulator = self.simulator = scenario.simulator
        episodes = list(episodes_of(scenario.material.dialogues, scenario.spec, scenario.labels))
        real = self.real = simulator.replayed(episodes)[1][0]
        before, totals = earned(simulator.game, real.measures, 0), simulator.real_scores(episodes, 0)
        self.rewards = (np.where(real.last, totals[real.dialogues], np.roll(before, -1)) - before) / 100
        self.kinds, self.actions = np.unique(real.kinds, return_inverse=True)

    def seen(self, measures):
        return measures[:, TURNS : block(self.simulator.game.alphabet, TALLIES)].astype(np.float32)


def boosted_trees(data):
    """Fitted Q-iteration, which leaves out the moves that dialman does."""
    from sklearn.ensemble import HistGradientBoostingRegressor

    (game, (habits, _)), real, count = data.simulator, data.real, len(data.kinds)

    def given(measures, actions):
        return np.hstack([data.seen(measures), np.eye(count)[actions]])

    def values(measures, chances):
        each = [trees.predict(given(measures, np.full(len(measures), action))) for action in range(count)]
        return np.where(habits.supported(chances)[:, data.kinds], np.stack(each, axis=1), -np.inf)

    chances, later = habits.chances(game.inputs.of(real.measures), real.measures), 0
    for _ in range(game.rounds):
        trees = HistGradientBoostingRegressor(max_iter=40, max_leaf_nodes=12, early_stopping=False)
        trees.fit(given(real.measures, data.actions), data.rewards + DISCOUNT * later)
        later = np.where(real.last, 0, np.roll(values(real.measures, chances).max(axis=1), -1))
    return lambda measures, _, chances: data.kinds[values(measures, chances).argmax(axis=1)]


def d3rlpy_checkpoints(data, name, steps):
    """After each fifth of the steps, the function and the CPU seconds of training so far."""
    import d3rlpy

    algos, common = d3rlpy.algos, {"batch_size": 128, "learning_rate": 1e-3}
    common["encoder_factory"] = d3rlpy.models.VectorEncoderFactory([64, 64])
    learning = {"gamma": DISCOUNT, "target_update_interval": 100, **common}
    config = {
        "CQL": algos.DiscreteCQLConfig(alpha=0.05, **learning),
        "BCQ": algos.DiscreteBCQConfig(action_flexibility=0.3, **learning),
    }[name]
    with contextlib.redirect_stdout(io.StringIO()):
        d3rlpy.seed(0)
        dataset = d3rlpy.dataset.MDPDataset(
            data.seen(data.real.measures), data.actions, data.rewards, data.real.last
        )
        learner, seconds = config.create(), 0.0
        logs = d3rlpy.logging.NoopAdapterFactory()
        epochs = learner.fitter(
            dataset, steps, steps // CHECKPOINTS, show_progress=False, logger_adapter=logs
        )
    for _ in range(CHECKPOINTS):
        started = time.process_time()
        with contextlib.redirect_stdout(io.StringIO()):
            next(epochs)
        seconds += time.process_time() - started
        yield (lambda measures, *_: data.kinds[learner.predict(data.seen(measures))]), seconds
