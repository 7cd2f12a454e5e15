"""The state of a policy: a decision tree that asks only what changes the best move. And the table over it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.core.agent import MOST_MOVES
from dialman.core.recipe import Spaces
from dialman.domains.corpus.agents.speakers import Situations
from dialman.domains.corpus.game.regression import Inputs, Integers
from dialman.domains.corpus.learning.batch import Choices, rows_of
from dialman.domains.corpus.learning.planning import Plan

DEEPEST = 9
FEWEST_PLANNED, FEWEST_REAL = 30, 4  # choices in a situation
WORTH_ASKING = 0.001  # the share of the whole gain over the speakers that a question must add
FOCUS = 1.0


class _Branch(NamedTuple):
    worth: float
    question: int = 0
    answers: "tuple[_Branch, _Branch] | None" = None


def grow(plan: Plan, inputs: Inputs, real: Choices, experience: int) -> Integers:
    """The nodes of `Situations`. The tree is grown to tell good moves apart, and pruned by what that gains."""
    gains = np.where(plan.supported, plan.values - plan.usual[:, None], 0)
    best = gains.max(axis=1, keepdims=True)
    # Among bad moves, how bad they are makes no difference.
    merits = np.exp((gains - best) / (FOCUS * float(best.sum()) / max(len(best), 1) + 1e-9)) * plan.supported
    questions = np.stack([inputs.measures, inputs.levels], axis=1)[inputs.levels - inputs.floors == 1]
    answers, real_answers = (
        each[:, questions[:, 0]] >= questions[:, 1].astype(np.int16)
        for each in (plan.measures, real.measures)
    )
    price, moves = WORTH_ASKING * float(best.sum()), gains.shape[1]

    def branch(cases: Integers, real_cases: Integers, depth: int) -> _Branch:
        trusted = np.bincount(real.kinds[real_cases], minlength=moves)[:moves] >= experience
        leaf = _Branch(float(gains[cases].sum(axis=0)[trusted].max()) if trusted.any() else 0.0)
        if depth == DEEPEST or best[cases].sum() - leaf.worth <= price:
            return leaf
        given, own = answers[cases].astype(np.float32), merits[cases] - merits[cases].mean(axis=0)
        yes, real_yes = given.sum(axis=0), real_answers[real_cases].sum(axis=0)
        askable = (np.minimum(yes, len(cases) - yes) >= FEWEST_PLANNED) & (
            np.minimum(real_yes, len(real_cases) - real_yes) >= FEWEST_REAL
        )
        if not askable.any():
            return leaf
        explained = ((given.T @ own) ** 2).sum(axis=1) / np.maximum(yes * (len(cases) - yes), 1)
        question = int(np.where(askable, explained, -1).argmax())
        said, really = answers[cases, question], real_answers[real_cases, question]
        below = branch(cases[~said], real_cases[~really], depth + 1)
        above = branch(cases[said], real_cases[really], depth + 1)
        worth = below.worth + above.worth - price
        return _Branch(worth, question, (below, above)) if worth > leaf.worth else leaf

    nodes: list[list[int]] = []
    leaves: list[_Branch] = []

    def numbered(tree: _Branch) -> int:
        if not tree.answers:
            leaves.append(tree)
            return -len(leaves)
        place = len(nodes)
        nodes.append(questions[tree.question].tolist())
        nodes[place] += [numbered(answer) for answer in tree.answers]
        return place

    if len(gains):
        numbered(branch(np.arange(len(gains)), np.arange(len(real.kinds)), 0))
    return np.array(nodes, np.int64).reshape(-1, 4)


def table_of(
    plan: Plan, situations: Situations, spaces: Spaces, real: Choices
) -> tuple[NDArray[np.float64], NDArray[np.uint32]]:
    """Each move's mean value in each row, and how often the corpus's speakers made it there."""
    shape, leaves = (spaces.rows, len(spaces.moves)), len(situations.nodes) + 1
    rows, worth = (
        rows_of(situations, plan.measures),
        np.where(plan.supported, plan.values, plan.usual[:, None]),
    )
    sums, counts, visits = (
        np.zeros(shape),
        np.bincount(rows, minlength=spaces.rows),
        np.zeros(shape, np.uint32),
    )
    np.add.at(sums, rows, worth)
    # A row that the user's own features make rare leans on its whole situation.
    whole = (
        sums.reshape(leaves, -1, shape[1]).sum(axis=1)
        / np.maximum(counts.reshape(leaves, -1).sum(axis=1), 1)[:, None]
    )
    values = (sums + whole.repeat(spaces.rows // leaves, axis=0)) / (counts[:, None] + 1)
    real = real.only(real.kinds < MOST_MOVES)
    np.add.at(visits, (rows_of(situations, real.measures), real.kinds), 1)
    return values, visits
