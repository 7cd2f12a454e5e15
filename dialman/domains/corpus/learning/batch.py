"""Many dialogues at once, as arrays. Learning plays millions of acts, and must not wait for a compiler."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.core.rules import NOBODY
from dialman.domains.corpus.agents.speakers import Habits, Situations
from dialman.domains.corpus.game.regression import Floats, Integers, Measures
from dialman.domains.corpus.game.talk import (
    BELIEFS,
    CERTAIN,
    CUE,
    EVIDENCE,
    LAST_TURN,
    LATEST,
    LEAVE,
    LENGTH,
    MOST_EVIDENCE,
    NAT,
    RELEASE,
    SO_FAR,
    TALLIES,
    THIS_TURN,
    TURNS,
    Talking,
    block,
)

Rewards = NDArray[np.float64]
Flags = NDArray[np.bool_]
Choose = Callable[[Measures, Floats, Floats], Integers]
"""A move for each dialogue, from its measures, its inputs and the chances of its speakers' acts."""


class Batch:
    """`Talking`, for many dialogues."""

    def __init__(self, game: Talking, speakers: Integers, measures: Measures | None = None) -> None:
        width = block(game.alphabet, TALLIES) + len(game.alphabet.cues)
        self.game, self.speakers = game, speakers.copy()
        self.measures = np.zeros((len(speakers), width), np.int16) if measures is None else measures.copy()
        self.over = np.zeros(len(speakers), bool)
        if measures is None:
            self._add_evidence(np.arange(len(speakers)), game.alphabet.priors)

    @classmethod
    def opened(cls, game: Talking, count: int, random: np.random.Generator) -> "Batch":
        return cls(game, (random.random(count) < game.second_opens).astype(np.int64))

    def play(self, side: int, which: Integers, kinds: Integers) -> None:
        """One act in each of these dialogues, in all of which `side` is to speak."""
        alphabet, measures = self.game.alphabet, self.measures
        so_far, now, last, tallies = (
            block(alphabet, each) for each in (SO_FAR, THIS_TURN, LAST_TURN, TALLIES)
        )
        start, end = alphabet.starts[side : side + 2]
        measures[which, TURNS + side] += (measures[which, LENGTH] == 0) & (kinds != LEAVE)
        self.over[which] = kinds == LEAVE

        rows, symbols = which[kinds != RELEASE], start + kinds[kinds != RELEASE]
        for measure in (LENGTH, so_far + symbols, now + symbols):
            measures[rows, measure] += 1
        places, tally = np.nonzero(alphabet.tallied[symbols])
        cues = alphabet.cues[tally]
        measures[rows[places], tallies + tally] += (cues == NOBODY) | (measures[rows[places], cues] > 0)

        measures[rows, LATEST], fresh = symbols, measures[rows, now + symbols] == 1
        self._add_evidence(rows[fresh], alphabet.evidence[measures[rows[fresh], CUE], symbols[fresh]])

        rows = which[kinds == RELEASE]
        measures[rows, CUE] = measures[rows, LATEST]
        measures[rows, last + start : last + end] = said = measures[rows, now + start : now + end]
        measures[rows, now + start : now + end] = measures[rows, LENGTH] = 0
        late = measures[rows, TURNS] + measures[rows, TURNS + 1] >= 2 * self.game.rounds
        self.over[rows] = late | said[:, self.game.ends[start:end]].any(axis=1)
        self.speakers[rows] = 1 - side

    def _add_evidence(self, rows: Integers, evidence: Integers) -> None:
        types = evidence.shape[-1]
        if evidence.any():
            total = (self.measures[rows, EVIDENCE : EVIDENCE + types] + evidence).clip(
                -MOST_EVIDENCE, MOST_EVIDENCE
            )
            self.measures[rows, EVIDENCE : EVIDENCE + types], odds = total, np.exp(total / NAT)
            self.measures[rows, BELIEFS : BELIEFS + types] = (
                CERTAIN * odds / odds.sum(axis=1, keepdims=True) + 0.499
            )

    def scores(self, side: int) -> Rewards:
        """The totals of dialogues that are over."""
        return earned(self.game, self.measures, side) + predicted_column(self.game, self.measures, side)


def earned(game: Talking, measures: Measures, side: int) -> Rewards:
    """From acts and turns so far."""
    payoffs, counts = (
        game.payoffs,
        measures[:, block(game.alphabet, SO_FAR) : block(game.alphabet, THIS_TURN)],
    )
    paid = np.flatnonzero(payoffs.rewards[side])
    rewarded = np.where(payoffs.once[paid], counts[:, paid] > 0, counts[:, paid])
    total: Rewards = (
        rewarded @ payoffs.rewards[side, paid] - payoffs.turn_costs[side] * measures[:, TURNS + side]
    )
    return total


def predicted_column(game: Talking, measures: Measures, side: int) -> Rewards:
    least, most = game.payoffs.ranges[side]
    if least == most:
        return np.full(len(measures), least)
    return game.payoffs.columns.outputs(game.inputs.of(measures))[:, side].astype(float).clip(least, most)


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
            measures = batch.measures[which]
            inputs = batch.game.inputs.of(measures)
            chances = own.chances(inputs, measures[:, LENGTH] > 0)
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
    """`CorpusScript.observe`, for many dialogues."""
    nodes = np.full(len(measures), 0 if len(situations.nodes) else -1)
    while len(inner := np.flatnonzero(nodes >= 0)):
        measure, level, below, above = situations.nodes[nodes[inner]].T
        nodes[inner] = np.where(measures[inner, measure] >= level, above, below)
    rows: Integers = -1 - nodes
    for measure, most in situations.extras:
        rows = rows * (most + 1) + np.minimum(measures[:, measure], most)
    return rows
