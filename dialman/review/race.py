"""Finding the best of several turns by playing them out, and dropping those that are clearly behind."""

import math
import time
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from dialman.review.playouts import Futures, Scores
from dialman.review.turns import Plan

FEWEST_TO_DROP = 30  # play-outs; fewer can miss a rare disaster and so look certain
_Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    mean: float
    margin: float  # half of its 95% interval

    @classmethod
    def of(cls, scores: Scores) -> "Estimate":
        return cls(float(scores.mean()), _Z * float(scores.std(ddof=1)) / math.sqrt(len(scores)))


def race(
    futures: Futures,
    plans: Sequence[Plan],
    batches: Sequence[int],
    most_acts: float,
    deadline: float = math.inf,
) -> dict[Plan, Scores]:
    """Each plan's scores, the best plan first. `batches` are the running totals of play-outs.

    No batch starts once `most_acts` have been played. One that is cut short by the deadline, which is in this
    thread's CPU time, is dropped, so there may be nothing to return.
    """
    scores: dict[Plan, Scores] = {}
    running, done = list(plans), 0
    for total in batches:
        if futures.acts_played > most_acts:
            break
        batch = {}
        for plan in running:
            if time.thread_time() > deadline:
                return _ranked(scores)
            batch[plan] = np.append(scores.get(plan, []), futures.scores(plan, range(done, total)))
        scores.update(batch)
        leader = max(batch.values(), key=np.mean)
        gaps = {plan: Estimate.of(leader - batch[plan]) for plan in running}
        running = [
            plan for plan, gap in gaps.items() if total < FEWEST_TO_DROP or gap.mean <= 1.5 * gap.margin
        ]
        done = total
    return _ranked(scores)


def _ranked(scores: dict[Plan, Scores]) -> dict[Plan, Scores]:
    """Plans that were dropped are placed by their gap to the leader on the play-outs that both had."""
    if not scores:
        return {}
    leader = max(scores.values(), key=lambda own: (len(own), own.mean()))
    level = {
        plan: own + (leader.mean() - leader[: len(own)].mean()) * (own.std() > 0)
        for plan, own in scores.items()
    }
    return dict(sorted(level.items(), key=lambda item: (-round(item[1].mean(), 6), len(item[0].acts))))
