"""Choosing the pairs of acts that are worth a tally: replies that tell something, and orders that matter."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from dialman.domains.corpus.game.regression import Integers
from dialman.domains.corpus.game.talk import FIRST_LABEL
from dialman.domains.corpus.learning.batch import Rewards
from dialman.domains.corpus.learning.episodes import Episode

MOST_REPLIES, MOST_ORDERS = 24, 8
FEWEST_CASES, MOST_DIALOGUES = 8, 5000
SURPRISE, DIFFERENCE = 3.0, 2.0  # in standard errors

Pair = tuple[int, int]


def _symbols(episode: Episode, starts: Integers) -> list[list[int]]:
    firsts = starts.tolist()
    return [
        [firsts[(episode.opener + place) % 2] + kind for kind in turn if kind >= FIRST_LABEL]
        for place, turn in enumerate(episode.turns)
    ]


def _best(scores: Rewards, least: float, most: int) -> list[Pair]:
    best = np.argsort(-scores, axis=None, kind="stable")[:most].tolist()
    return [divmod(place, len(scores)) for place in best if scores.flat[place] >= least]


def telling_replies(episodes: Sequence[Episode], starts: Integers) -> list[Pair]:
    """Symbols, and replies to them that are no coincidence."""
    pairs = Counter[Pair]()
    for episode in episodes:
        for cues, replies in pairwise(map(set, _symbols(episode, starts))):
            pairs.update(product(cues, replies))
    counts = np.zeros((starts[2], starts[2]))
    for pair, count in pairs.items():
        counts[pair] = count
    totals = np.repeat(np.add.reduceat(counts.sum(axis=1), starts[:2]), np.diff(starts))
    expected = np.outer(counts.sum(axis=1) / np.maximum(totals, 1), counts.sum(axis=0))
    expected *= np.not_equal.outer(*[np.arange(starts[2]) < starts[1]] * 2)
    return _best(
        (counts - expected) / np.sqrt(expected + 1) * (counts >= FEWEST_CASES), SURPRISE, MOST_REPLIES
    )


def telling_orders(episodes: Sequence[Episode], starts: Integers, side: int, outcomes: Rewards) -> list[Pair]:
    """Two acts of `side`, where dialogues that have both end differently if the second ever follows the first."""
    size = starts[2]
    counts, sums = np.zeros((2, 2, size, size))  # [whether it follows, first, second]
    for episode, outcome in zip(episodes, outcomes.tolist(), strict=True):
        said = [symbol for turn in _symbols(episode, starts)[side ^ episode.opener :: 2] for symbol in turn]
        lasts = {symbol: place for place, symbol in enumerate(said)}
        own = np.array(list(lasts), int)
        follows = np.less.outer([said.index(symbol) for symbol in lasts], list(lasts.values())).astype(int)
        counts[follows, own[:, None], own] += 1
        sums[follows, own[:, None], own] += outcome
    enough, counts = (counts >= FEWEST_CASES).all(axis=0) & ~np.eye(size, dtype=bool), np.maximum(counts, 1)
    means, error = sums / counts, (outcomes.std() or 1) * np.sqrt((1 / counts).sum(axis=0))
    return _best(np.abs(means[1] - means[0]) / error * enough, DIFFERENCE, MOST_ORDERS)
