"""What may bear a little on how a dialogue turns out. A small corpus shows such effects only in families."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from dialman.domains.corpus.game.regression import Measures
from dialman.domains.corpus.game.talk import (
    BELIEFS,
    CERTAIN,
    FIRST_LABEL,
    LAST_TURN,
    LENGTH,
    SO_FAR,
    TALLIES,
    TURNS,
    Talking,
    block,
)
from dialman.domains.corpus.learning.batch import Choices, Rewards
from dialman.domains.corpus.learning.selection import Blend, Family, Term

MOST_CUES, MOST_DEEDS = 10, 30  # the commonest, whose effects may depend on something else
SMOOTHING = 10  # what is seen with one type of partner leans on so many cases with any
FEW_TIMES, TWICE = 3, 2  # the counts beyond which an act adds nothing, alone and together with something else


def steps(game: Talking, measures: Sequence[int]) -> list[int]:
    """The inputs that tell whether these measures are above 0."""
    return np.flatnonzero(np.isin(game.inputs.measures, measures) & (game.inputs.levels == 1)).tolist()


def places(game: Talking, which: int, side: int) -> range:
    first, starts = block(game.alphabet, which), game.alphabet.starts
    return range(first + starts[side], first + starts[side + 1])


def beliefs(game: Talking) -> list[int]:
    return np.flatnonzero((game.inputs.measures < TURNS) & (game.inputs.floors == 0)).tolist()


def _ramps(game: Talking, measures: Sequence[int], most: int) -> list[int]:
    counted = (
        np.isin(game.inputs.measures, measures) & (game.inputs.floors == 0) & (game.inputs.levels <= most)
    )
    return np.flatnonzero(counted).tolist()[: MOST_DEEDS * 2]


def _family(terms: Iterable[Term], variance: float) -> Family:
    return Family([{term: 1.0} for term in terms], variance)


def families(
    game: Talking, side: int, choices: Sequence[Choices], endings: Measures, asking: Sequence[int] = ()
) -> list[Family]:
    """For the outcome of `side`, in log-odds. `asking` are the inputs for its acts that the outcome is a reply to."""
    counts, said = places(game, SO_FAR, side), places(game, SO_FAR, 1 - side)
    orders = (block(game.alphabet, TALLIES) + np.flatnonzero(np.isin(game.alphabet.cues, counts))).tolist()
    told, types = steps(game, said)[:MOST_CUES], beliefs(game)
    return [
        _family(zip(_ramps(game, counts, FEW_TIMES)), 0.5),
        _family(zip(_ramps(game, orders, TWICE)), 0.4),
        _family(zip(_ramps(game, said, FEW_TIMES)), 0.15),
        _family(product(types, _ramps(game, [*counts, *orders], FEW_TIMES)[:MOST_DEEDS]), 0.4),
        _family(product(told, _ramps(game, [*counts, *orders], TWICE)[:MOST_DEEDS]), 0.2),
        _family(product(asking, types) if asking else zip(types), 2.0),
        _family(product(asking, told), 0.15),
        *_likings(game, side, choices, endings),
    ]


def _likings(game: Talking, side: int, choices: Sequence[Choices], endings: Measures) -> list[Family]:
    """Acts that get the same replies, from everyone or from a type of partner, may well do the same good.

    Replies are many and outcomes are few, so one weight for each reply is learned far sooner than one for each act
    and type. There is one more for the acts that the speakers kept for a type, in case they knew why.
    """
    (measures, _, levels), own, replies = game.inputs, choices[side], choices[1 - side]
    counts, types = places(game, SO_FAR, side), slice(BELIEFS, BELIEFS + len(game.alphabet.priors))
    longest_last = sorted(_ramps(game, counts, FEW_TIMES), key=levels.__getitem__)
    ramps = {int(measures[ramp]) - counts[0]: ramp for ramp in longest_last}

    def for_all(effects: Rewards) -> Blend:
        return {(ramp,): effects[act] * levels[ramp] for act, ramp in ramps.items()}

    def by_type(effects: Rewards) -> Blend:
        return {
            (belief, *term): share
            for belief in beliefs(game)
            for term, share in for_all(effects[:, measures[belief] - BELIEFS]).items()
        }

    cues = replies.measures[:, places(game, LAST_TURN, side)] > 0  # [reply, act]
    shares = endings[replies.dialogues, types] / CERTAIN  # [reply, type]
    opening, ends = replies.measures[:, LENGTH] == 0, game.ends[game.alphabet.starts[1 - side] :]
    asked, asked_of = cues[opening].sum(axis=0), cues[opening].T @ shares[opening]
    general, particular = [], []
    for kind in [each for each in np.unique(replies.kinds) if each >= FIRST_LABEL and not ends[each]][
        :MOST_DEEDS
    ]:
        given = replies.kinds == kind
        usual = cues[given].sum(axis=0) / np.maximum(asked, 1)
        general.append(for_all(usual - usual @ asked / max(asked.sum(), 1)))
        particular.append(
            by_type((cues[given].T @ shares[given] - asked_of * usual[:, None]) / (asked_of + SMOOTHING))
        )
    made = np.zeros(asked_of.shape)
    np.add.at(made, own.kinds, own.measures[:, types] / CERTAIN)
    evenly = np.outer(made.sum(axis=1), made.sum(axis=0)) / (made.sum() or 1)
    kept = by_type(np.log((made + SMOOTHING) / (evenly + SMOOTHING)))
    return [Family(general, 1.0), Family(particular, 6.0), Family([kept], 3.0)]
