"""The state of a policy: a decision tree that asks only what changes the best move."""

from typing import NamedTuple

import numpy as np

from dialman.domains.corpus.game.regression import Inputs, Integers
from dialman.domains.corpus.game.talk import TURNS
from dialman.domains.corpus.learning.batch import Choices
from dialman.domains.corpus.learning.planning import Plan

SEEMS = 50  # the only belief that a question is about, since finer ones make longer rules and no better
FEWEST_PLANNED = 30  # choices in a situation
WORTH_ASKING = 0.1  # over the depth squared: the share of the gain on the speakers that a question must add
FOCUS = 1.0


class _Branch(NamedTuple):
    worth: float
    question: int = 0
    answers: "tuple[_Branch, _Branch] | None" = None


def grow(plan: Plan, inputs: Inputs, side: int, real: Choices, experience: int, depth: int) -> Integers:
    """The nodes of `Situations`. The tree is grown to tell good moves apart, and pruned by what that gains."""
    from sklearn.tree import DecisionTreeRegressor

    askable = (inputs.levels - inputs.floors == 1) & ((inputs.measures >= TURNS) | (inputs.levels == SEEMS))
    askable &= inputs.measures != TURNS + 1 - side  # one count of turns is enough
    questions = np.stack([inputs.measures, inputs.levels], axis=1)[askable]
    gains = np.where(plan.supported, plan.values - plan.usual[:, None], 0)
    if not len(gains) or not len(questions):
        return np.zeros((0, 4), np.int64)
    best = gains.max(axis=1, keepdims=True)
    # Among bad moves, how bad they are makes no difference.
    merits = np.exp((gains - best) / (FOCUS * float(best.mean()) + 1e-9)) * plan.supported
    answers, real_answers = (
        each[:, questions[:, 0]] >= questions[:, 1].astype(np.int16)
        for each in (plan.measures, real.measures)
    )
    grown = (
        DecisionTreeRegressor(max_depth=depth, min_samples_leaf=FEWEST_PLANNED, random_state=0)
        .fit(answers, merits)
        .tree_
    )
    price, moves = WORTH_ASKING / depth**2 * float(best.sum()), gains.shape[1]

    def pruned(node: int, cases: Integers, real_cases: Integers) -> _Branch:
        trusted = np.bincount(real.kinds[real_cases], minlength=moves)[:moves] >= experience
        leaf = _Branch(float(gains[cases].sum(axis=0)[trusted].max(initial=plan.least_gain * len(cases))))
        if (question := int(grown.feature[node])) < 0:
            return leaf
        said, really = answers[cases, question], real_answers[real_cases, question]
        below = pruned(grown.children_left[node], cases[~said], real_cases[~really])
        above = pruned(grown.children_right[node], cases[said], real_cases[really])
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

    numbered(pruned(0, np.arange(len(gains)), np.arange(len(real.kinds))))
    return np.array(nodes, np.int64).reshape(-1, 4)
