"""Fitting the simulator: what to count, how each side speaks, and what a column will hold."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from dialman.acts import MOST_ACTS_IN_A_TURN
from dialman.domains.corpus.agents.speakers import Habits
from dialman.domains.corpus.game.regression import Floats, Inputs, Measures, Regression
from dialman.domains.corpus.game.talk import (
    BELIEFS,
    CERTAIN,
    LAST_TURN,
    LEAVE,
    LENGTH,
    RELEASE,
    SO_FAR,
    TALLIES,
    THIS_TURN,
    TURNS,
    Talking,
    block,
)
from dialman.domains.corpus.learning.batch import Batch, Choices, Rewards
from dialman.domains.corpus.learning.episodes import Episode
from dialman.domains.corpus.learning.selection import (
    NARROW,
    NEGLIGIBLE,
    WIDE,
    Prior,
    Term,
    allow,
    constant,
    select,
)

MOST_INPUTS = 260
LEVELS, BELIEF_LEVELS = (1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 30, 50, 80), (10, 30, 50, 70, 90)
FEWEST_CASES = 8  # on each side of a level
MOST_FITTED = 8_000_000  # choices times inputs; of more, an even sample is used
MOST_STEMS = 10  # the commonest cues, whose effect may differ by type
FEWEST_OUTCOMES, TYPED = 3, 0.6
COLUMN_VARIANCE = 0.005  # that is expected of one act's effect on a column, as a share of the column's own
SUPPORT = 0.7  # divided by the root of the number of examples: the least chance of a supported move
RAREST = (0.01, 0.05)


def longest_turn(episodes: Sequence[Episode], side: int) -> int:
    turns = (turn for episode in episodes for turn in episode.turns[side ^ episode.opener :: 2])
    return min(max((len(turn) - (RELEASE in turn) for turn in turns), default=1) or 1, MOST_ACTS_IN_A_TURN)


def replayed(
    game: Talking, episodes: Sequence[Episode], longest: Sequence[int]
) -> tuple[Batch, list[Choices]]:
    """Real dialogues at their ends, and each side's choices in them."""
    batch = Batch(game, np.array([episode.opener for episode in episodes], np.int64))
    kinds = np.array([kind for episode in episodes for turn in episode.turns for kind in turn], np.int64)
    lengths = np.array([sum(map(len, episode.turns)) for episode in episodes], np.int64)
    places, steps = lengths.cumsum() - lengths, (list[Choices](), list[Choices]())
    while not batch.over.all():
        for side in (0, 1):
            which = np.flatnonzero(~batch.over & (batch.speakers == side))
            step = Choices(which, batch.measures[which], kinds[places[which]])
            steps[side].append(step.only(step.measures[:, LENGTH] < longest[side]))
            batch.play(side, which, step.kinds)
            places[which] += 1
    return batch, [Choices.joined(own, batch.measures.shape[1]) for own in steps]


def chosen_inputs(game: Talking, measures: Measures) -> Inputs:
    """A step at each level that parts these cases evenly enough and repeats no other, and ramps up to some."""
    found: dict[bytes | int, tuple[int, int, int]] = {}
    for measure, column in enumerate(np.ascontiguousarray(measures.T)[BELIEFS:], BELIEFS):
        for level in BELIEF_LEVELS if measure < TURNS else LEVELS:
            reached = column >= level
            if (count := int(reached.sum())) < FEWEST_CASES:
                break
            if (fewer := min(count, len(column) - count)) >= FEWEST_CASES:
                # The acts that are being answered are needed under their own names.
                is_cue = level == 1 and block(game.alphabet, THIS_TURN) <= measure < block(
                    game.alphabet, TALLIES
                )
                found.setdefault(
                    measure if is_cue else np.packbits(reached).tobytes(), (-fewer, measure, level)
                )
    inputs: dict[tuple[int, int, int], None] = {}
    for _, measure, level in sorted(found.values()):
        ramp = CERTAIN if measure < TURNS else level if level in (2, 3, 5, 8, 20) else 0
        inputs |= dict.fromkeys([(measure, level - 1, level), *[(measure, 0, ramp)] * bool(ramp)])
    return Inputs(*np.array(list(inputs)[:MOST_INPUTS], np.int64).reshape(-1, 3).T.copy())


def fit_habits(game: Talking, side: int, choices: Choices, longest: int) -> Habits:
    starts, count = game.alphabet.starts, len(choices.kinds)
    kinds, begun = int(starts[side + 1] - starts[side]), (choices.measures[:, LENGTH] > 0).astype(int)
    possible = np.zeros((2, kinds), bool)
    possible[begun, choices.kinds] = possible[1, RELEASE] = True
    possible[0, RELEASE] |= not possible[0].any()
    rarest = float(np.clip(SUPPORT / max(count, 1) ** 0.5, *RAREST))
    if not count:
        return Habits(constant(kinds), possible, longest, rarest)
    stride = count * len(game.inputs.levels) // MOST_FITTED + 1
    choices, begun = (
        choices.only(kept := choices.dialogues % stride == choices.dialogues[0] % stride),
        begun[kept],
    )
    barred = np.ascontiguousarray(np.where(possible, 0, -1e4).astype(np.float32)[begun].T)
    made, own = (choices.kinds, np.arange(len(begun))), slice(starts[side], starts[side + 1])
    # Two more outputs raise the odds of the good outcomes, by their worth, and of all the other endings.
    worth = game.payoffs.rewards[1 - side, own].clip(0) * possible.any(axis=0)
    good = worth > 0
    joint = np.array(
        [worth / (worth.max() or 1), ~good & (game.ends[own] | (np.arange(kinds) == LEAVE))], np.float32
    )

    def loss(outputs: Floats) -> tuple[float, Floats, Floats]:
        logs = outputs[:kinds] + joint.T @ outputs[kinds:] + barred
        logs -= logs.max(axis=0)
        chances = np.exp(np.maximum(logs, -30))
        totals = chances.sum(axis=0)
        chances /= totals
        squares, chances = (np.vstack([chances, joint**power @ chances]) for power in (2, 1))
        curvature = np.maximum(squares - chances**2, 0)
        chances[made] -= 1
        chances[kinds:] -= joint[:, choices.kinds]
        return float((np.log(totals) - logs[made]).sum(dtype=float)), chances, curvature

    inputs, prior = game.inputs.of(choices.measures), Prior()
    each_kind, good_outcomes = np.arange(kinds + 2) < kinds, np.arange(kinds + 2) == kinds
    cues = [*_firsts(game, LAST_TURN, 1 - side), *_firsts(game, THIS_TURN, side), *_steps(game, [LENGTH])]
    typed = list(product(cues[:MOST_STEMS], _beliefs(game)))
    allow(prior, [(), *zip(cues)], WIDE * each_kind)
    if good.any():
        asking = [cue for cue in cues if inputs[cue] @ good[choices.kinds] >= FEWEST_OUTCOMES][:MOST_STEMS]
        asked = product(asking, [*_beliefs(game), *_firsts(game, SO_FAR, side)[:MOST_STEMS]])
        allow(prior, [*_persuasion(game, 1 - side), *asked], NARROW * good_outcomes)
        allow(prior, _matching(game, 1 - side), NARROW / 2 * good_outcomes)
    if game.payoffs.rewards[1 - side].any():
        allow(prior, typed, TYPED * each_kind)
    terms, weights = select(inputs, loss, prior, [*zip(cues), *typed])
    weights = weights[:, :kinds] + weights[:, kinds:] @ joint
    weights[np.abs(weights) < NEGLIGIBLE] = 0
    odds = Regression(terms[weights.any(axis=1)], weights[weights.any(axis=1)])
    return Habits(odds, possible, longest, rarest)


def _steps(game: Talking, measures: Sequence[int]) -> list[int]:
    """The inputs that tell whether these measures are above 0."""
    return np.flatnonzero(np.isin(game.inputs.measures, measures) & (game.inputs.levels == 1)).tolist()


def _places(game: Talking, which: int, side: int) -> range:
    first, starts = block(game.alphabet, which), game.alphabet.starts
    return range(first + starts[side], first + starts[side + 1])


def _deeds(game: Talking, side: int) -> list[int]:
    """The measures that count the acts of `side`, and their orders."""
    counts = _places(game, SO_FAR, side)
    return [
        *counts,
        *(block(game.alphabet, TALLIES) + np.flatnonzero(np.isin(game.alphabet.cues, counts))).tolist(),
    ]


def _firsts(game: Talking, which: int, side: int) -> list[int]:
    return _steps(game, _places(game, which, side))


def _beliefs(game: Talking) -> list[int]:
    return np.flatnonzero((game.inputs.measures < TURNS) & (game.inputs.floors == 0)).tolist()


def _persuasion(game: Talking, side: int) -> list[Term]:
    """What may bear on an outcome a little: each act so far, and those of `side` with each type of partner."""
    measures, floors, levels = game.inputs
    counted = (floors == 0) & (levels <= 3)
    own, others = (
        np.flatnonzero(counted & np.isin(measures, _deeds(game, each))).tolist() for each in (side, 1 - side)
    )
    return [*zip(own + others), *product(_beliefs(game), own[: 3 * MOST_STEMS])]


def _matching(game: Talking, side: int) -> Iterable[Term]:
    """Each act of `side`, where the partner has said something at any time, such as what they need."""
    measures, floors, levels = game.inputs
    own = np.flatnonzero((floors == 0) & (levels <= 2) & np.isin(measures, _deeds(game, side)))
    return product(_firsts(game, SO_FAR, 1 - side)[:MOST_STEMS], own[: 3 * MOST_STEMS].tolist())


def fit_columns(game: Talking, endings: Measures, columns: Rewards) -> Regression:
    """`columns` is [dialogue, side], and NaN where it is blank."""
    mean, spread = np.nanmean(columns, axis=0), np.maximum(np.nanstd(columns, axis=0), 1e-9)
    known = ~np.isnan(columns.T)
    targets = np.nan_to_num((columns - mean) / spread).T.astype(np.float32)

    def loss(outputs: Floats) -> tuple[float, Floats, Floats]:
        """Of a normal distribution, whose variance is that of the errors."""
        errors, counts = (outputs - targets) * known, known.sum(axis=1, keepdims=True)
        noise = (errors**2).sum(axis=1, keepdims=True) / counts + 0.01
        return (
            float((counts * np.log(noise)).sum() / 2),
            (errors / noise).astype(np.float32),
            (known / noise).astype(np.float32),
        )

    prior = Prior()
    allow(prior, [()], np.full(2, WIDE, np.float32))
    allow(prior, _persuasion(game, int(spread[1] > spread[0])), np.full(2, COLUMN_VARIANCE, np.float32))
    regression = select(game.inputs.of(endings), loss, prior, [])
    regression.weights[:] *= spread
    regression.weights[0] += mean
    return regression
