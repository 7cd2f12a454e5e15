"""Fitting the simulator: what to count, how each side speaks, and what a column will hold."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from dialman.acts import MOST_ACTS_IN_A_TURN
from dialman.domains.corpus.agents.speakers import DOUBT, Habits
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
from dialman.domains.corpus.learning.batch import Batch, Choices, Flags, Rewards
from dialman.domains.corpus.learning.effects import MOST_CUES, beliefs, families, places, steps
from dialman.domains.corpus.learning.episodes import Episode
from dialman.domains.corpus.learning.selection import (
    NEGLIGIBLE,
    WIDE,
    Prior,
    Term,
    allow,
    constant,
    regression_of,
    select,
)

MOST_INPUTS = 260
LEVELS, BELIEF_LEVELS = (1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 30, 50, 80), (10, 30, 50, 70, 90)
FEWEST_CASES = 8  # on each side of a level
MOST_FITTED = 8_000_000  # choices times inputs, twice over with hidden types; of more, an even sample is used
FEWEST_OUTCOMES = 3  # in reply to an act, for it to be one that asks for them
TYPED = 1.0  # the variance that is expected of a type's effect on a reply
WORTH_POWER = (
    0.7  # what persuades raises the odds of the lesser outcomes too, and a little more than by their worth
)
COLUMN_VARIANCE = 0.1  # of an effect on a column, in its standard deviations, for each of one on log-odds
OVERFITTED = (
    80  # dialogues' worth of a column's variance is added to its errors, which fitting makes too small
)
# Outcomes are few and tell little, so small effects on them get the benefit of the doubt.
OUTCOME_SUPPORT, COLUMN_SUPPORT = -2.0, 0.0
UNLIKELY = 0.02  # the belief below which a type is taken not to have made a choice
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


def fit_habits(game: Talking, side: int, both: Sequence[Choices], endings: Measures, longest: int) -> Habits:
    choices, kinds = both[side], len(places(game, SO_FAR, side))
    possible = np.zeros((2, kinds), bool)
    possible[np.minimum(choices.measures[:, LENGTH], 1), choices.kinds] = possible[1, RELEASE] = True
    possible[0, RELEASE] |= not possible[0].any()
    rarest = float(np.clip(SUPPORT / max(len(choices.kinds), 1) ** 0.5, *RAREST))
    if not len(choices.kinds):
        return Habits(constant(kinds), possible, longest, rarest)
    stride = (
        len(choices.kinds)
        * (2 if game.alphabet.revealing[side] else 1)
        * len(game.inputs.levels)
        // MOST_FITTED
        + 1
    )
    replies = _Replies(
        game, side, choices.only(choices.dialogues % stride == choices.dialogues[0] % stride), possible
    )

    prior, each_kind = Prior(), (np.arange(kinds + 2) < kinds).astype(np.float32)
    heard, begun = places(game, LAST_TURN, 1 - side), places(game, THIS_TURN, side)
    cues = [*steps(game, heard), *steps(game, begun), *steps(game, [LENGTH])]
    typed, effects = list(product(cues[:MOST_CUES], beliefs(game))), []
    allow(prior, [(), *zip(cues)], WIDE * each_kind)
    if replies.types > 1:
        allow(prior, typed, TYPED * each_kind)
    if replies.good.any():
        asking = [cue for cue in cues if replies.inputs[cue] @ replies.good >= FEWEST_OUTCOMES][:MOST_CUES]
        allow(prior, [(), *zip(asking)], WIDE * np.eye(kinds + 2, dtype=np.float32)[-1])
        effects = families(game, 1 - side, both, endings, asking)
    weights = select(replies.inputs, replies.loss, prior, [*zip(cues), *typed], effects, OUTCOME_SUPPORT)
    return Habits(replies.odds(weights), possible, longest, rarest)


class _Replies:
    """One side's choices, each once for each hidden type that may have made it.

    A partner who may be of a type that agrees and may be of one that never does is not halfway in log-odds: however
    well the first is persuaded, the second still refuses. So the types' chances are mixed, and not their odds.
    """

    def __init__(self, game: Talking, side: int, choices: Choices, possible: Flags) -> None:
        own, kinds = slice(*game.alphabet.starts[side : side + 2]), possible.shape[1]
        self.types = len(game.alphabet.priors) if game.alphabet.revealing[side] else 1
        self._beliefs = {
            ramp: int(game.inputs.measures[ramp]) - BELIEFS for ramp in beliefs(game) if self.types > 1
        }
        shares = choices.measures[:, BELIEFS : BELIEFS + self.types] + np.float32(DOUBT)
        shares /= shares.sum(axis=1, keepdims=True)
        self._choices, types = np.nonzero(shares >= UNLIKELY)
        self._shares, self._kinds = shares[self._choices, types], choices.kinds[self._choices]
        measures = choices.measures[self._choices]
        self.inputs = game.inputs.of(measures)
        for ramp, each in self._beliefs.items():
            self.inputs[ramp] = types == each
        self._barred = (
            np.where(possible.T, 0, -1e4).astype(np.float32)[:, np.minimum(measures[:, LENGTH], 1)].copy()
        )
        # Two more outputs raise the odds of the bad endings, and of the good outcomes by their worth.
        worth = game.payoffs.rewards[1 - side, own].clip(0) * possible.any(axis=0)
        bad = (worth == 0) & (game.ends[own] | (np.arange(kinds) == LEAVE))
        self._joint = np.array([bad, (worth / (worth.max() or 1)) ** WORTH_POWER], np.float32)
        self.good = (worth > 0)[self._kinds] * self._shares

    def loss(self, outputs: Floats) -> tuple[float, Floats, Floats]:
        joint, made = self._joint, (self._kinds, np.arange(len(self._kinds)))
        logs = outputs[:-2] + joint.T @ outputs[-2:] + self._barred
        chances = np.exp(np.maximum(logs - logs.max(axis=0), -30))
        chances /= chances.sum(axis=0)
        parts = self._shares * chances[made]
        likelihoods = np.bincount(self._choices, parts)
        parts /= likelihoods[self._choices]
        squares, chances = (np.vstack([chances, joint**power @ chances]) for power in (2, 1))
        curvature = np.maximum(squares - chances**2, 0)
        chances[made] -= 1
        chances[-2:] -= joint[:, self._kinds]
        return -float(np.log(likelihoods).sum()), chances * parts, curvature * parts

    def odds(self, weights: Mapping[Term, Floats]) -> Regression:
        """With outputs for each type, in place of terms for each."""
        merged = defaultdict[Term, Floats](lambda: np.zeros((self.types, self._joint.shape[1]), np.float32))
        for term, own in weights.items():
            types = {self._beliefs[factor] for factor in term if factor in self._beliefs}
            if len(types) < 2:
                rest = tuple(sorted(factor for factor in term if factor not in self._beliefs))
                merged[rest][list(types) or slice(None)] += own[:-2] + own[-2:] @ self._joint
        kept = {term: (own * (abs(own) >= NEGLIGIBLE)).ravel() for term, own in merged.items()}
        return regression_of({term: own for term, own in kept.items() if own.any() or not term})


def fit_columns(game: Talking, choices: Sequence[Choices], endings: Measures, columns: Rewards) -> Regression:
    """`columns` is [dialogue, side], and NaN where it is blank."""
    weights: dict[Term, Floats] = {(): np.zeros(2, np.float32)}
    for side, column in enumerate(columns.T):
        known = column[~np.isnan(column)]
        weights[()][side] = known.mean()
        if not known.std():
            continue
        targets = ((known - known.mean()) / known.std()).astype(np.float32)

        def loss(outputs: Floats, targets: Floats = targets) -> tuple[float, Floats, Floats]:
            """Of a normal distribution, whose variance is that of the errors."""
            noise = float(((outputs - targets) ** 2).mean()) + min(OVERFITTED / len(targets), 0.5)
            return (
                len(targets) * math.log(noise) / 2,
                (outputs - targets) / noise,
                np.full_like(outputs, 1 / noise),
            )

        effects = [
            each._replace(variance=each.variance * COLUMN_VARIANCE)
            for each in families(game, side, choices, endings)
        ]
        inputs = game.inputs.of(endings[~np.isnan(column)])
        for term, weight in select(
            inputs, loss, {(): np.full(1, WIDE, np.float32)}, [], effects, COLUMN_SUPPORT
        ).items():
            weights.setdefault(term, np.zeros(2, np.float32))[side] += weight[0] * known.std()
    return regression_of(weights)
