"""What a scenario has learned from its corpus, as policies and logs keep it: numbers and labels, and no text."""

from collections.abc import Sequence

import msgspec
import numpy as np

from dialman.acts import MOST_ACTS_IN_A_TURN, RELEASE_TURN
from dialman.domains.corpus.agents.speakers import DEEPEST, Habits
from dialman.domains.corpus.game.regression import FACTORS, ONE, Inputs, Integers, Regression
from dialman.domains.corpus.game.talk import (
    BELIEFS,
    FIRST_BLOCK,
    FIRST_LABEL,
    MOST_EVIDENCE,
    MOST_KINDS,
    MOST_TALLIES,
    MOST_TYPES,
    RELEASE,
    TALLIES,
    TURNS,
    block,
)
from dialman.domains.corpus.learning.episodes import END_DIALOGUE, Labels
from dialman.domains.corpus.learning.fitting import MOST_INPUTS
from dialman.domains.corpus.learning.selection import MOST_TERMS
from dialman.domains.corpus.learning.simulator import Simulator, game_of
from dialman.domains.corpus.learning.types import Types
from dialman.domains.corpus.spec import Spec

Terms = list[tuple[tuple[int, int, int], list[tuple[int, float]]]]
"""A regression: each term's inputs, and its weights by output, where they are not 0."""


class Side(msgspec.Struct):
    labels: list[str]
    odds: Terms
    possible: list[list[bool]]
    longest: int
    rarest: float
    types: int  # that its odds are given for
    column: tuple[float, float]  # its least and most
    reward: tuple[float, float] = (0.0, 0.0)  # the speakers' mean, and half of its 95% interval
    made: list[float] = []  # how often the speakers chose each kind in a dialogue
    matters: bool = False  # the data shows that its acts change its reward
    nodes: list[tuple[int, int, int, int]] = []

    def tree(self) -> Integers:
        return np.array(self.nodes, np.int64).reshape(-1, 4)


class Study(msgspec.Struct):
    dialogues: int  # that it was learned from
    second_opens: float
    pairs: list[tuple[int, int]]
    types: Types
    inputs: list[tuple[int, int, int]]
    columns: Terms
    sides: tuple[Side, Side]

    @classmethod
    def of(cls, simulator: Simulator, types: Types, labels: Labels, dialogues: int) -> "Study":
        game, payoffs = simulator.game, simulator.game.payoffs
        first, second = (
            Side(
                list(own),
                _packed(habits.odds),
                habits.possible.tolist(),
                habits.longest,
                habits.rarest,
                habits.odds.weights.shape[1] // len(own),
                tuple(column),
            )
            for own, habits, column in zip(labels, simulator.habits, payoffs.ranges.tolist(), strict=True)
        )
        tallies = zip(game.alphabet.cues.tolist(), game.alphabet.tallied.argmax(axis=0).tolist(), strict=True)
        pairs = [(cue, reply) for cue, reply in tallies if cue >= 0]
        inputs = list(map(tuple, np.stack(game.inputs, axis=1).tolist()))
        return cls(
            dialogues, game.second_opens, pairs, types, inputs, _packed(payoffs.columns), (first, second)
        )

    def simulator(self, spec: Spec) -> Simulator:
        """Raises `ValueError` where the numbers are unsound, since compiled code does not check them."""
        labels, count = [side.labels for side in self.sides], len(self.inputs)
        _require(all(own[:FIRST_LABEL] == [RELEASE_TURN.kind, END_DIALOGUE] for own in labels))
        _require(
            max(map(len, labels)) <= MOST_KINDS
            and len(self.pairs) + len(spec.features) <= MOST_TALLIES
            and count <= MOST_INPUTS
        )
        types, pairs = (
            self.types,
            [
                *((0, symbol) for _, symbol in self.pairs),
                *self.types.signs,
                *(each[:2] for each in self.types.evidence),
            ],
        )
        _require(all(0 <= symbol < sum(map(len, labels)) for pair in pairs for symbol in pair))
        _require(len(types.signs) == len(types.priors) <= MOST_TYPES)
        _require(
            all(
                abs(each) <= MOST_EVIDENCE
                for _, _, said in [(0, 0, types.priors), *types.evidence]
                for each in said
            )
        )
        inputs = Inputs(*np.array(self.inputs, np.int64).reshape(-1, 3).T.copy())
        columns = _unpacked(self.columns, count, 2)
        ranges = np.array([side.column for side in self.sides], float)
        game = game_of(spec, labels, self.pairs, types, inputs, columns, ranges, self.second_opens)
        width = block(game.alphabet, TALLIES) + len(game.alphabet.cues)
        _require(bool(np.isfinite(ranges).all()))
        _require(
            all(BELIEFS <= measure < width and 0 <= floor < level for measure, floor, level in self.inputs)
        )
        _require(all(not BELIEFS + len(types.priors) <= measure < TURNS for measure, _, _ in self.inputs))
        _require(all(FIRST_BLOCK <= cue < block(game.alphabet, TALLIES) for cue, _ in self.pairs))
        for side in self.sides:
            _require(len(side.made) in (0, len(side.labels)))
            _require(side.types == 1 or side.types == len(types.priors) > 0)
            _check_tree(side.nodes, {(measure, level) for measure, _, level in self.inputs})
        return Simulator(game, (_habits(self.sides[0], count), _habits(self.sides[1], count)))


def _habits(side: Side, inputs: int) -> Habits:
    possible = np.array(side.possible, bool).reshape(2, len(side.labels))
    _require(possible[0].any() and possible[1, RELEASE])
    _require(1 <= side.longest <= MOST_ACTS_IN_A_TURN and 0 < side.rarest <= 1)
    return Habits(
        _unpacked(side.odds, inputs, side.types * len(side.labels)), possible, side.longest, side.rarest
    )


def _check_tree(nodes: Sequence[tuple[int, int, int, int]], questions: set[tuple[int, int]]) -> None:
    """Every node but the first, and every leaf, is reached once, and from an earlier node."""
    _require({node[:2] for node in nodes} <= questions)
    _require(all(child < 0 or child > place for place, node in enumerate(nodes) for child in node[2:]))
    depths = {0: 1}
    for place, node in enumerate(nodes):
        depths |= {child: depths.get(place, 0) + 1 for child in node[2:] if child >= 0}
    _require(max(depths.values()) <= DEEPEST)
    children = sorted(child for node in nodes for child in node[2:])
    _require(not nodes or children == [*range(-len(nodes) - 1, 0), *range(1, len(nodes))])


def _packed(regression: Regression) -> Terms:
    return [
        (tuple(term), [(output, float(f"{weight:.5g}")) for output, weight in enumerate(weights) if weight])
        for term, weights in zip(regression.terms.tolist(), regression.weights.tolist(), strict=True)
    ]


def _unpacked(terms: Terms, inputs: int, outputs: int) -> Regression:
    _require(len(terms) <= MOST_TERMS and all(ONE <= factor < inputs for term, _ in terms for factor in term))
    weights = np.zeros((len(terms), outputs), np.float32)
    for place, (_, own) in enumerate(terms):
        for output, weight in own:
            _require(0 <= output < outputs and abs(weight) < 1e30)
            weights[place, output] = weight
    return Regression(np.array([term for term, _ in terms], np.int64).reshape(-1, FACTORS), weights)


def _require(sound: bool) -> None:
    if not sound:
        raise ValueError
