"""Speaking as the corpus's speakers did: the simulated user, and the script of a policy."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.core.agent import MOST_MOVES, Agent, Script, Speech, say
from dialman.core.chance import LARGEST_SEED, Random, below, reseed, uniform
from dialman.core.game import View
from dialman.core.rules import Nothing, Record, floats, part, rule
from dialman.domains.corpus.game.regression import Floats, Inputs, Integers, Measures, Regression, predict
from dialman.domains.corpus.game.talk import (
    BELIEFS,
    LENGTH,
    MOST_KINDS,
    MOST_TYPES,
    RELEASE,
    Counts,
    Number,
    Talk,
)

Seen = View[Talk, Nothing]
DOUBT = 0.25  # added to each belief, which is rounded to a whole percent
DEEPEST = 8  # questions on the way to a situation


class Habits(NamedTuple):
    """How one side's speakers chose their next act."""

    odds: Regression  # gives the log-odds of each kind, once for each hidden type where this side has those
    possible: NDArray[np.bool_]  # [whether the turn has begun, kind]: some speaker did it
    longest: int  # turn, in acts
    rarest: float  # the least chance of a move that the data supports

    def chances(self, inputs: Floats, measures: Measures) -> Floats:
        """[dialogue, kind]: each type's, weighted by the belief in it."""
        kinds = self.possible.shape[1]
        types = self.odds.weights.shape[1] // kinds
        odds = (self.odds.weights.T @ self.odds.products(inputs)).reshape(types, kinds, len(measures))
        odds = np.where(self.possible.T[:, np.minimum(measures[:, LENGTH], 1)], odds, -np.inf)
        odds = np.exp(odds - odds.max(axis=1, keepdims=True))
        shares = (measures[:, BELIEFS : BELIEFS + types].T + np.float32(DOUBT)) / odds.sum(axis=1)
        mixed = (odds * shares[:, None]).sum(axis=0)
        chances: Floats = (mixed / mixed.sum(axis=0)).T
        return chances

    def supported(self, chances: Floats) -> NDArray[np.bool_]:
        moves = chances[:, :MOST_MOVES]
        supported: NDArray[np.bool_] = moves >= np.minimum(self.rarest, moves.max(axis=1, keepdims=True))
        return supported


@dataclass
class Chances(Record):
    """Scratch space for the chance of each kind of act."""

    of: list[float] = floats(MOST_KINDS)
    odds: list[float] = floats(MOST_TYPES * MOST_KINDS)


@rule
def weigh(habits: Habits, inputs: Inputs, state: Talk, chances: Chances) -> None:
    """`Habits.chances` for one dialogue."""
    kinds, length = habits.possible.shape[1], state.measures[LENGTH]
    for kind in range(kinds):
        chances.of[kind] = 1.0 if length >= habits.longest and kind == RELEASE else 0.0
    if length >= habits.longest:
        return
    predict(habits.odds, inputs, state.measures, chances.odds)
    possible, types, whole = habits.possible[min(length, 1)], habits.odds.weights.shape[1] // kinds, 0.0
    for each in range(types):
        whole += state.measures[BELIEFS + each] + DOUBT
    for each in range(types):
        odds, first, highest, total = chances.odds, each * kinds, -math.inf, 0.0
        for kind in range(kinds):
            if possible[kind]:
                highest = max(highest, odds[first + kind])
        for kind in range(kinds):
            odds[first + kind] = math.exp(odds[first + kind] - highest) if possible[kind] else 0.0
            total += odds[first + kind]
        share = float(state.measures[BELIEFS + each] + DOUBT) / whole / total
        for kind in range(kinds):
            chances.of[kind] += share * odds[first + kind]


@rule
def _draw(chances: Chances, kinds: int, least: float, rng: Random) -> int:
    """One of the first `kinds` that has at least the `least` chance."""
    drawn, total = RELEASE, 0.0
    for kind in range(kinds):
        chance = chances.of[kind]
        if chance > 0 and chance >= least:
            total += chance
            drawn = kind if uniform(rng) * total < chance else drawn
    return drawn


@rule
def _say(habits: Habits, state: Talk, kind: int, speech: Speech) -> None:
    say(speech, kind)
    if kind != RELEASE and state.measures[LENGTH] + 1 >= habits.longest:
        say(speech, RELEASE)


@dataclass
class Speaker(Agent[Talk, Nothing, Chances]):
    habits: Habits
    inputs: Inputs

    def new_memory(self) -> Chances:
        return Chances()

    def speak(self, view: Seen, memory: Chances, rng: Random, speech: Speech) -> None:
        weigh(self.habits, self.inputs, view.state, memory)
        _say(self.habits, view.state, _draw(memory, self.habits.possible.shape[1], 0.0, rng), speech)


class Situations(NamedTuple):
    """A decision tree whose leaves, with the user's own features, are the rows of a Q-table."""

    nodes: Integers  # [node]: its measure, its level, and where to go below and from that level; leaf n is -1 - n
    extras: Integers  # [feature]: its measure, and the most that it counts


@rule
def row_of(situations: Situations, measures: Counts) -> Number:
    nodes, extras = situations.nodes, situations.extras
    node = 0 * measures[LENGTH] - int(len(nodes) == 0)
    for _ in range(DEEPEST if len(nodes) else 0):
        at = np.maximum(node, 0)
        child = nodes[at, 2 + (measures[nodes[at, 0]] >= nodes[at, 1])]
        node = node + (node >= 0) * (child - node)
    row = np.int64(-1 - node)
    for extra in range(len(extras)):
        row = row * (extras[extra, 1] + 1) + np.minimum(measures[extras[extra, 0]], extras[extra, 1])
    return row


@dataclass
class Notes(Record):
    seed: int = 0  # of the fallback's draws, which follow from it and the place in the dialogue
    rng: Random = part(Random)
    chances: Chances = part(Chances)


@dataclass
class CorpusScript(Script[Talk, Nothing, Notes]):
    habits: Habits
    inputs: Inputs
    situations: Situations

    def new_memory(self) -> Notes:
        return Notes()

    def begin(self, view: Seen, memory: Notes, rng: Random) -> None:
        memory.seed = below(rng, LARGEST_SEED >> 32)

    def observe(self, view: Seen, memory: Notes) -> int:
        return int(row_of(self.situations, view.state.measures))

    def allowed(self, view: Seen, memory: Notes) -> int:
        least, mask = self.least_chance(view, memory), 0
        for move in range(min(self.habits.possible.shape[1], MOST_MOVES)):
            mask |= int(memory.chances.of[move] >= least) << move
        return mask

    def fallback(self, view: Seen, memory: Notes) -> int:
        """Drawn, since always making the commonest move can be far worse than what people did."""
        least = self.least_chance(view, memory)
        reseed(memory.rng, memory.seed, view.state.acts)
        return _draw(memory.chances, min(self.habits.possible.shape[1], MOST_MOVES), least, memory.rng)

    def make(self, view: Seen, memory: Notes, move: int, speech: Speech) -> None:
        _say(self.habits, view.state, move, speech)

    def least_chance(self, view: Seen, memory: Notes) -> float:
        """Weigh the moves, and give the chance from which one is supported. The likeliest always is."""
        weigh(self.habits, self.inputs, view.state, memory.chances)
        highest = 0.0
        for move in range(min(self.habits.possible.shape[1], MOST_MOVES)):
            highest = max(highest, memory.chances.of[move])
        return min(self.habits.rarest, highest)
