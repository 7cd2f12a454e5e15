"""The rules. Two sides take turns of any acts of their own, and the state counts what has been said.

The rules on `Counts` never branch on a dialogue's own numbers, so each serves one dialogue or an array of them.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.core.chance import Random, uniform
from dialman.core.game import Game, State, clear_state
from dialman.core.rules import NOBODY, Nothing, floats, ints, rule
from dialman.domains.corpus.game.regression import Inputs, Integers, Regression, predict

# An act's kind is its place among its side's. These two come before the corpus's labels.
RELEASE, LEAVE, FIRST_LABEL = range(3)
MOST_KINDS, MOST_TALLIES, MOST_TYPES = 128, 64, 6
NAT, MOST_EVIDENCE, CERTAIN = 32, 10_000, 100  # evidence and beliefs are whole numbers too

# The measures are the latest symbol (a kind of act by one side), the one that ended the turn before, the evidence
# for each hidden type and the belief in it, each side's turns and the acts in this turn. Then come three blocks
# with a place for each symbol, and the tallies.
LATEST, CUE, EVIDENCE = range(3)
BELIEFS = EVIDENCE + MOST_TYPES
TURNS = BELIEFS + MOST_TYPES
LENGTH, FIRST_BLOCK = TURNS + 2, TURNS + 3
SO_FAR, THIS_TURN, LAST_TURN, TALLIES = range(4)
MOST_MEASURES = FIRST_BLOCK + TALLIES * 2 * MOST_KINDS + MOST_TALLIES

Number = Any  # or an array with one for each dialogue
Counts = Any  # gives a `Number` for each measure


class Alphabet(NamedTuple):
    starts: Integers  # each side's first symbol, and then the number of symbols
    tallied: NDArray[np.bool_]  # [symbol, tally]: whether the tally counts it
    cues: Integers  # [tally]: the measure that must be above 0 for it to count, or NOBODY
    priors: Integers  # [type]: the evidence for it at the start
    evidence: Integers  # [cue, symbol, type]
    tallying: NDArray[np.bool_]  # [side, tally]: whether the tally counts any of its symbols
    revealing: NDArray[np.bool_]  # [side]: whether any of its symbols is evidence


@rule
def block(alphabet: Alphabet, which: int) -> int:
    return int(FIRST_BLOCK + which * alphabet.starts[2])


class Payoffs(NamedTuple):
    rewards: NDArray[np.float64]  # [side, symbol]
    once: NDArray[np.bool_]  # [symbol]: only its first use is rewarded
    turn_costs: NDArray[np.float64]  # [side]
    columns: Regression  # predicts what each side gets from its column
    ranges: NDArray[np.float64]  # [side]: the least and the most that its column gave


@dataclass
class Talk(State):
    measures: list[int] = ints(MOST_MEASURES)
    columns: list[float] = floats(2)  # what each side gets from its column, once the dialogue is over


@dataclass
class Talking(Game[Talk, Nothing]):
    alphabet: Alphabet
    inputs: Inputs
    payoffs: Payoffs
    ends: NDArray[np.bool_]  # [symbol]
    successes: NDArray[np.bool_]  # [symbol]: it counts as agreement
    rounds: int
    second_opens: float  # the share of dialogues that side 1 opens

    def new_state(self) -> Talk:
        return Talk()

    def start(self, state: Talk, secrets: tuple[Nothing, Nothing], rng: Random, first: int) -> None:
        drawn = int(uniform(rng) < self.second_opens)
        clear_state(state, drawn if first == NOBODY else first)
        for measure in range(MOST_MEASURES):
            state.measures[measure] = 0
        begin(self.alphabet, state.measures)
        state.columns[0] = state.columns[1] = 0.0

    def play(self, state: Talk, secrets: tuple[Nothing, Nothing], rng: Random, kind: int, about: int) -> None:
        state.acts += 1
        if kind == RELEASE:
            state.over = bool(release(self, state.measures, state.speaker))
            state.speaker = 1 - state.speaker
        else:
            state.over = bool(count(self.alphabet, state.measures, state.speaker, kind))
            state.agreed = state.agreed or bool(self.successes[self.alphabet.starts[state.speaker] + kind])
        if state.over:
            predict(self.payoffs.columns, self.inputs, state.measures, state.columns)
            for side in range(2):
                state.columns[side] = float(within_range(self.payoffs, side, state.columns[side]))

    def outcome(self, state: Talk, secrets: tuple[Nothing, Nothing], side: int) -> float:
        return float(_rewards(self, state.measures, side)) + state.columns[side] if state.over else 0.0

    def score(self, state: Talk, secrets: tuple[Nothing, Nothing], side: int) -> float:
        return float(earnings(self, state.measures, side)) + state.columns[side]


@rule
def begin(alphabet: Alphabet, measures: Counts) -> None:
    for each in range(len(alphabet.priors)):
        measures[EVIDENCE + each] = alphabet.priors[each]
    _believe(len(alphabet.priors), measures)


@rule
def count(alphabet: Alphabet, measures: Counts, side: int, kind: Number) -> Number:
    """Record an act, and tell whether the dialogue is then over."""
    symbol = alphabet.starts[side] + kind
    measures[TURNS + side] += (measures[LENGTH] == 0) & (kind != LEAVE)
    measures[LENGTH] += 1
    measures[block(alphabet, SO_FAR) + symbol] += 1
    measures[block(alphabet, THIS_TURN) + symbol] += 1
    measures[LATEST], tallies = symbol, block(alphabet, TALLIES)
    for tally in range(len(alphabet.cues)):
        if alphabet.tallying[side, tally]:
            counted, cue = alphabet.tallied[:, tally][symbol], alphabet.cues[tally]
            measures[tallies + tally] += counted if cue == NOBODY else counted & (measures[cue] > 0)
    if alphabet.revealing[side]:
        _add_evidence(alphabet, measures, symbol)
    return kind == LEAVE


@rule
def _add_evidence(alphabet: Alphabet, measures: Counts, symbol: Number) -> None:
    fresh, cue = measures[block(alphabet, THIS_TURN) + symbol] == 1, measures[CUE]
    for each in range(len(alphabet.priors)):
        evidence = measures[EVIDENCE + each] + fresh * alphabet.evidence[cue, symbol, each]
        measures[EVIDENCE + each] = np.minimum(np.maximum(evidence, -MOST_EVIDENCE), MOST_EVIDENCE)
    _believe(len(alphabet.priors), measures)


@rule
def _believe(types: int, measures: Counts) -> None:
    total = 0.0
    for each in range(types):
        total += np.exp(measures[EVIDENCE + each] / NAT)
    for each in range(types):
        measures[BELIEFS + each] = np.int64(CERTAIN * np.exp(measures[EVIDENCE + each] / NAT) / total + 0.499)


@rule
def release(game: Talking, measures: Counts, side: int) -> Number:
    """Close a turn, and tell whether the dialogue is then over."""
    now, last = block(game.alphabet, THIS_TURN), block(game.alphabet, LAST_TURN)
    measures[TURNS + side] += measures[LENGTH] == 0
    measures[LENGTH], measures[CUE] = 0, measures[LATEST]
    over = measures[TURNS] + measures[TURNS + 1] >= 2 * game.rounds
    for symbol in range(game.alphabet.starts[side], game.alphabet.starts[side + 1]):
        if game.ends[symbol]:
            over |= measures[now + symbol] > 0
        measures[last + symbol] = measures[now + symbol]
        measures[now + symbol] = 0
    return over


@rule
def earnings(game: Talking, measures: Counts, side: int) -> Number:
    """From acts and turns so far."""
    return _rewards(game, measures, side) - game.payoffs.turn_costs[side] * measures[TURNS + side]


@rule
def _rewards(game: Talking, measures: Counts, side: int) -> Number:
    total = 0.0
    for symbol in range(game.alphabet.starts[2]):
        reward = game.payoffs.rewards[side, symbol]
        if reward != 0:
            made = measures[block(game.alphabet, SO_FAR) + symbol]
            total += reward * (np.minimum(made, 1) if game.payoffs.once[symbol] else made)
    return total


@rule
def within_range(payoffs: Payoffs, side: int, column: Number) -> Number:
    return np.minimum(np.maximum(column, payoffs.ranges[side, 0]), payoffs.ranges[side, 1])
