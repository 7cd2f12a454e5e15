"""How fast the coach is, and whether its judgements hold: `python benchmarks/coach.py [DIALOGUES]`.

The default policy plays the last role against each kind of partner, and is then reviewed. Its own moves should
cost little, and the reward that the review expects halfway through should be the reward that it goes on to get.
"""

import statistics
import sys
import time

import numpy as np

from dialman.core.dialogue import Stakes
from dialman.core.frontier import cloud, frontier
from dialman.review import coach
from dialman.review.case import Case
from dialman.review.results import COSTLY
from dialman.runtime.opening import open_session
from dialman.runtime.partners import default_policy
from dialman.scenarios import load_scenario
from dialman.tables import table_text

PARTNERS = [
    ("temperature", "individualist"),
    ("temperature", "collectivist"),
    ("temperature", "altruist"),
    ("shop", None),
    ("shop", "collectivist"),
    ("campsite", None),
    ("job-offer", "timed"),
    ("appointment", None),
]


def timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def row(name: str, partner: str | None, dialogues: int) -> list[object]:
    player = default_policy(load_scenario(name), 1)
    hints, reviews, moves, errors = [], [], [], []
    for seed in range(dialogues):
        session = open_session(name, player=player, partner=partner, seed=seed, log=False)
        while not session.done:
            session.step()
        case = Case.of(session, 1)
        review, seconds = timed(coach.review, case)
        own = [step for step in review.steps if step.judgement]
        if own:
            hints.append(timed(coach.quick_hint, case.until(own[0].turn))[1])
            reviews.append(seconds / len(own))
        moves += [step.judgement for step in own]
        errors.append(review.expected[len(review.steps) // 2] - review.score)
    margin = 1.96 * statistics.stdev(errors) / dialogues**0.5
    return [
        name,
        partner or "default policy",
        f"{statistics.median(hints):.2f}",
        f"{statistics.median(reviews):.2f}",
        f"{statistics.fmean(move.cost for move in moves):.1f}",
        f"{sum(move.verdict in COSTLY for move in moves) / len(moves):.0%}",
        f"{statistics.fmean(errors):+.1f} ± {margin:.1f}",
    ]


def debrief_seconds(rows: np.ndarray) -> float:
    points = {
        str(issue): {str(option): (x, y) for option, (x, y) in enumerate(row)}
        for issue, row in enumerate(rows)
    }
    stakes = Stakes(points, (0, 0))
    return timed(frontier, stakes)[1] + timed(cloud, stakes)[1]


def main() -> None:
    dialogues = int(sys.argv[1]) if sys.argv[1:] else 10
    columns = [
        "Scenario",
        "Partner",
        "First hint, s",
        "Review, s a move",
        "Mean cost",
        "Costly",
        "Expected − got",
    ]
    print(table_text(columns, [row(name, partner, dialogues) for name, partner in PARTNERS]))
    points = np.random.default_rng(0).random((6, 10, 2))
    print(f"Frontier and plot of 1,000,000 packages: {debrief_seconds(points):.3f} s")
    print(f"The same, all on the frontier: {debrief_seconds(points[..., :1] * [1, -1]):.3f} s")


if __name__ == "__main__":
    main()
