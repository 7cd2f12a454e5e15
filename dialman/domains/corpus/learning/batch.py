"""Many dialogues at once, as arrays. Learning plays millions of acts, and must not wait for a compiler."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.domains.corpus.agents.speakers import Habits, Situations, row_of
from dialman.domains.corpus.game import talk
from dialman.domains.corpus.game.regression import Floats, Integers, Measures
from dialman.domains.corpus.game.talk import LENGTH, RELEASE, TALLIES, Number, Talking, block

Rewards = NDArray[np.float64]
Flags = NDArray[np.bool_]
Choose = Callable[[Measures, Floats, Floats], Integers]
"""A move for each dialogue, from its measures, its inputs and the chances of its speakers' acts."""


class _Counts:
    """Dialogues' measures as the rules take them. They ask for one measure of all, or for one of each."""

    def __init__(self, measures: Measures) -> None:
        self.by_measure, self._each = measures.T.copy(), np.arange(len(measures))

    def __getitem__(self, measure: Number) -> Number:
        return self.by_measure[(measure, self._each) if type(measure) is np.ndarray else measure]

    def __setitem__(self, measure: Number, value: Number) -> None:
        self.by_measure[(measure, self._each) if type(measure) is np.ndarray else measure] = value


class Batch:
    """`Talking`, for many dialogues."""

    def __init__(self, game: Talking, speakers: Integers, measures: Measures | None = None) -> None:
        width = block(game.alphabet, TALLIES) + len(game.alphabet.cues)
        self.game, self.speakers = game, speakers.copy()
        self.measures = np.zeros((len(speakers), width), np.int16) if measures is None else measures.copy()
        self.over = np.zeros(len(speakers), bool)
        if measures is None:
            talk.begin(game.alphabet, self.measures.T)

    @classmethod
    def opened(cls, game: Talking, count: int, random: np.random.Generator) -> "Batch":
        return cls(game, (random.random(count) < game.second_opens).astype(np.int64))

    def play(self, side: int, which: Integers, kinds: Integers) -> None:
        """One act in each of these dialogues, in all of which `side` is to speak."""
        if len(rows := which[kinds != RELEASE]):
            counts = _Counts(self.measures[rows])
            self.over[rows] = talk.count(self.game.alphabet, counts, side, kinds[kinds != RELEASE])
            self.measures[rows] = counts.by_measure.T
        if len(rows := which[kinds == RELEASE]):
            self.over[rows] = talk.release(self.game, by_measure := self.measures[rows].T.copy(), side)
            self.measures[rows], self.speakers[rows] = by_measure.T, 1 - side

    def scores(self, side: int) -> Rewards:
        """The totals of dialogues that are over."""
        return earned(self.game, self.measures, side) + predicted_column(self.game, self.measures, side)


def earned(game: Talking, measures: Measures, side: int) -> Rewards:
    total: Rewards = talk.earnings(game, measures.T, side)
    return total


def predicted_column(game: Talking, measures: Measures, side: int) -> Rewards:
    column: Rewards = np.zeros(len(measures))
    if np.ptp(game.payoffs.ranges[side]):
        column += game.payoffs.columns.outputs(game.inputs.of(measures))[:, side]
    column[:] = talk.within_range(game.payoffs, side, column)
    return column


class Choices(NamedTuple):
    """One side's decisions, each dialogue's together and in order."""

    dialogues: Integers
    measures: Measures  # just before
    kinds: Integers

    @classmethod
    def joined(cls, steps: Sequence["Choices"], width: int) -> "Choices":
        nothing = cls(np.zeros(0, np.int64), np.zeros((0, width), np.int16), np.zeros(0, np.int64))
        whole = cls(*map(np.concatenate, zip(nothing, *steps, strict=True)))
        return whole.only(np.argsort(whole.dialogues, kind="stable"))

    def only(self, which: Integers | Flags) -> "Choices":
        return Choices(self.dialogues[which], self.measures[which], self.kinds[which])

    @property
    def last(self) -> Flags:
        """Whether each is its dialogue's last."""
        return np.diff(self.dialogues, append=-1).astype(bool)


def drawn(weights: NDArray[np.floating], random: np.random.Generator) -> Integers:
    """A column for each row, in proportion to its weight."""
    sums = weights.cumsum(axis=1)
    columns: Integers = (sums > sums[:, -1:] * random.random((len(sums), 1))).argmax(axis=1)
    return columns


def play_on(
    batch: Batch, habits: Sequence[Habits], side: int, choose: Choose, random: np.random.Generator
) -> Choices:
    """Finish the dialogues, with `choose` for `side` and a simulated user for the other."""
    steps = []
    while not batch.over.all():
        for speaker, own in enumerate(habits):
            which = np.flatnonzero(~batch.over & (batch.speakers == speaker))
            if not len(which):
                continue
            measures = batch.measures[which]
            inputs = batch.game.inputs.of(measures)
            chances = own.chances(inputs, measures)
            kinds = choose(measures, inputs, chances) if speaker == side else drawn(chances, random)
            if speaker == side:
                steps.append(Choices(which, measures, kinds))
            make(batch, speaker, which, kinds, own.longest)
    return Choices.joined(steps, batch.measures.shape[1])


def make(batch: Batch, side: int, which: Integers, kinds: Integers, longest: int) -> None:
    """Play these acts, and release the turns that are then as long as any can be."""
    batch.play(side, which, kinds)
    full = which[~batch.over[which] & (batch.measures[which, LENGTH] >= longest)]
    batch.play(side, full, np.full(len(full), RELEASE))


def rows_of(situations: Situations, measures: Measures) -> Integers:
    rows: Integers = row_of(situations, _Counts(measures))
    return rows
