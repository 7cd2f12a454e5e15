"""The rules. Two sides take turns of any acts of their own, and the state counts what has been said."""

import math
from dataclasses import dataclass
from typing import NamedTuple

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


class Alphabet(NamedTuple):
    starts: Integers  # each side's first symbol, and then the number of symbols
    tallied: NDArray[np.bool_]  # [symbol, tally]: whether the tally counts it
    cues: Integers  # [tally]: the measure that must be above 0 for it to count, or NOBODY
    priors: Integers  # [type]: the evidence for it at the start
    evidence: Integers  # [cue, symbol, type]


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
    closing: bool = False  # the dialogue ends with this turn
    earned: list[float] = floats(2)
    columns: list[float] = floats(2)  # scratch space


@dataclass
class Talking(Game[Talk, Nothing]):
    """`learning.batch` plays the same rules on arrays, and a test holds the two together."""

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
        for each in range(len(self.alphabet.priors)):
            state.measures[EVIDENCE + each] = int(self.alphabet.priors[each])
        _believe(len(self.alphabet.priors), state.measures)
        state.closing = False
        state.earned[0] = state.earned[1] = 0.0

    def play(self, state: Talk, secrets: tuple[Nothing, Nothing], rng: Random, kind: int, about: int) -> None:
        measures, symbol = state.measures, self.alphabet.starts[state.speaker] + kind
        state.acts += 1
        if measures[LENGTH] == 0 and kind != LEAVE:
            measures[TURNS + state.speaker] += 1
        if kind == RELEASE:
            _close_turn(self.alphabet, measures, state.speaker)
            state.over = state.closing or measures[TURNS] + measures[TURNS + 1] >= 2 * self.rounds
            state.speaker = 1 - state.speaker
        else:
            if not (self.payoffs.once[symbol] and measures[block(self.alphabet, SO_FAR) + symbol]):
                for side in range(2):
                    state.earned[side] += float(self.payoffs.rewards[side, symbol])
            _count(self.alphabet, measures, symbol)
            state.closing = state.closing or bool(self.ends[symbol])
            state.agreed = state.agreed or bool(self.successes[symbol])
            state.over = kind == LEAVE
        if state.over:
            _add_columns(self.payoffs, self.inputs, state)

    def outcome(self, state: Talk, secrets: tuple[Nothing, Nothing], side: int) -> float:
        return state.earned[side] if state.over else 0.0

    def score(self, state: Talk, secrets: tuple[Nothing, Nothing], side: int) -> float:
        return state.earned[side] - float(self.payoffs.turn_costs[side]) * state.measures[TURNS + side]


@rule
def _count(alphabet: Alphabet, measures: list[int], symbol: int) -> None:
    measures[LENGTH] += 1
    measures[block(alphabet, SO_FAR) + symbol] += 1
    measures[block(alphabet, THIS_TURN) + symbol] += 1
    for tally in range(len(alphabet.cues)):
        cue = alphabet.cues[tally]
        if alphabet.tallied[symbol, tally] and (cue == NOBODY or measures[cue]):
            measures[block(alphabet, TALLIES) + tally] += 1
    measures[LATEST] = int(symbol)
    if measures[block(alphabet, THIS_TURN) + symbol] == 1:
        for each in range(len(alphabet.priors)):
            evidence = measures[EVIDENCE + each] + int(alphabet.evidence[measures[CUE], symbol, each])
            measures[EVIDENCE + each] = min(max(evidence, -MOST_EVIDENCE), MOST_EVIDENCE)
        _believe(len(alphabet.priors), measures)


@rule
def _believe(types: int, measures: list[int]) -> None:
    total = 0.0
    for each in range(types):
        total += math.exp(measures[EVIDENCE + each] / NAT)
    for each in range(types):
        measures[BELIEFS + each] = int(CERTAIN * math.exp(measures[EVIDENCE + each] / NAT) / total + 0.499)


@rule
def _close_turn(alphabet: Alphabet, measures: list[int], side: int) -> None:
    measures[LENGTH], measures[CUE] = 0, measures[LATEST]
    for symbol in range(alphabet.starts[side], alphabet.starts[side + 1]):
        measures[block(alphabet, LAST_TURN) + symbol] = measures[block(alphabet, THIS_TURN) + symbol]
        measures[block(alphabet, THIS_TURN) + symbol] = 0


@rule
def _add_columns(payoffs: Payoffs, inputs: Inputs, state: Talk) -> None:
    predict(payoffs.columns, inputs, state.measures, state.columns)
    for side in range(2):
        state.earned[side] += float(
            min(max(state.columns[side], payoffs.ranges[side, 0]), payoffs.ranges[side, 1])
        )
