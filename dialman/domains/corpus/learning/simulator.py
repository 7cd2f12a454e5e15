"""All that is fitted to a corpus, as a game and two sides' habits. It holds none of the corpus's text."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.core.rules import NOBODY
from dialman.domains.corpus.agents.speakers import Habits
from dialman.domains.corpus.game.regression import Inputs, Integers, Measures, Regression
from dialman.domains.corpus.game.talk import (
    LAST_TURN,
    MOST_TALLIES,
    SO_FAR,
    TALLIES,
    Alphabet,
    Payoffs,
    Talking,
    block,
)
from dialman.domains.corpus.learning import fitting
from dialman.domains.corpus.learning.batch import Batch, Choices, Rewards, earned, predicted_column
from dialman.domains.corpus.learning.episodes import Episode, Labels, named
from dialman.domains.corpus.learning.pairs import MOST_DIALOGUES, Pair, telling_orders, telling_replies
from dialman.domains.corpus.learning.selection import constant
from dialman.domains.corpus.learning.types import Types, find_types
from dialman.domains.corpus.spec import Spec
from dialman.progress import report_progress
from dialman.text import folded

MOST_CELLS = 100_000_000  # acts times measures; of a larger corpus, an even sample is used
MOST_AT_ONCE = 5000  # dialogues
MOST_CASES = 50_000  # of each side, from which the inputs are chosen


class Simulator(NamedTuple):
    game: Talking
    habits: tuple[Habits, Habits]

    def replayed(self, episodes: Sequence[Episode]) -> tuple[Batch, list[Choices]]:
        return fitting.replayed(self.game, episodes, [own.longest for own in self.habits])

    def refitted(self, episodes: Sequence[Episode], side: int) -> "Simulator":
        """With the habits of `side`, and the columns, learned from these dialogues alone."""
        (endings, choices), game, habits = self.replayed(episodes), self.game, list(self.habits)
        columns, ranges = _columns(episodes)
        if ranges.any():
            payoffs = game.payoffs._replace(
                columns=fitting.fit_columns(game, choices, endings.measures, columns), ranges=ranges
            )
            game = replace(game, payoffs=payoffs)
        habits[side] = fitting.fit_habits(game, side, choices, endings.measures, habits[side].longest)
        return Simulator(game, (habits[0], habits[1]))

    def real_scores(self, episodes: Sequence[Episode], side: int) -> Rewards:
        """What the speakers earned. Where a column is blank, its prediction stands in."""
        if len(episodes) > MOST_AT_ONCE:
            starts = range(0, len(episodes), MOST_AT_ONCE)
            return np.concatenate([self.real_scores(episodes[at : at + MOST_AT_ONCE], side) for at in starts])
        return self.scores_at(self.replayed(episodes)[0].measures, episodes, side)

    def scores_at(self, endings: Measures, episodes: Sequence[Episode], side: int) -> Rewards:
        columns: Rewards = np.array([episode.columns[side] for episode in episodes])
        columns = np.where(np.isnan(columns), predicted_column(self.game, endings, side), columns)
        return earned(self.game, endings, side) + columns


def starts_of(labels: Labels) -> Integers:
    return np.cumsum([0, *map(len, labels)])


def game_of(
    spec: Spec,
    labels: Labels,
    pairs: Sequence[tuple[int, int]],
    types: Types,
    inputs: Inputs,
    columns: Regression,
    ranges: NDArray[np.float64],
    second_opens: float,
) -> Talking:
    symbols = [(folded(role), label) for role, own in zip(spec.roles, labels, strict=True) for label in own]

    def meant(names: Sequence[str], by: str = "") -> NDArray[np.bool_]:
        return np.array(
            [
                folded(by) in ("", role) and any(named(name, label) for name in names)
                for role, label in symbols
            ]
        )

    tallies = [meant(count.acts, count.role) for count in spec.features.values()]
    tallies += [np.arange(len(symbols)) == reply for _, reply in pairs]
    cues = np.array([NOBODY] * len(spec.features) + [cue for cue, _ in pairs], np.int64)
    evidence = np.zeros((len(symbols), len(symbols), len(types.priors)), np.int64)
    for cue, reply, said in types.evidence:
        evidence[cue or slice(None), reply] = said
    tallied = np.array(tallies, bool).reshape(-1, len(symbols)).T.copy()
    starts = starts_of(labels)
    by_side = (np.logical_or.reduceat(each, starts[:2]) for each in (tallied, evidence.any(axis=(0, 2))))
    alphabet = Alphabet(starts, tallied, cues, np.array(types.priors, np.int64), evidence, *by_side)
    rewards = np.zeros((2, len(symbols)))
    for side, role in enumerate(spec.roles.values()):
        for name in sorted(role.rewards, key=len):  # a whole label comes after its act's name, and wins
            rewards[side, meant([name])] = role.rewards[name]
    costs = np.array([role.turn_cost for role in spec.roles.values()], float)
    ends, pleasing = meant(spec.ends), (rewards > 0).any(axis=0) & (rewards >= 0).all(axis=0)
    successes = np.where((pleasing & ends).any(), pleasing & ends, pleasing)
    payoffs = Payoffs(rewards, meant(spec.once), costs, columns, ranges)
    return Talking(alphabet, inputs, payoffs, ends, successes, spec.rounds, second_opens)


def extras_of(spec: Spec, game: Talking) -> Integers:
    first = block(game.alphabet, TALLIES)
    extras = [(first + place, count.most) for place, count in enumerate(spec.features.values())]
    return np.array(extras, np.int64).reshape(-1, 2)


def within_memory(episodes: list[Episode], labels: Labels) -> list[Episode]:
    acts = sum(len(turn) for episode in episodes for turn in episode.turns)
    cells = acts * (TALLIES * sum(map(len, labels)) + MOST_TALLIES)
    return episodes[:: cells // MOST_CELLS + 1]


def _pairs(spec: Spec, game: Talking, episodes: Sequence[Episode]) -> list[Pair]:
    """For each tally that the data calls for, its cue and the symbol that it counts."""
    alphabet, some = game.alphabet, episodes[:MOST_DIALOGUES]
    pairs = [
        (block(alphabet, LAST_TURN) + cue, reply) for cue, reply in telling_replies(some, alphabet.starts)
    ]
    endings = fitting.replayed(game, some, (0, 0))[0].measures
    for side in (0, 1):
        if spec.role(side).has_goal:
            columns = np.nan_to_num(
                [episode.columns[side] for episode in some], nan=game.payoffs.ranges[side].mean()
            )
            orders = telling_orders(some, alphabet.starts, side, earned(game, endings, side) + columns)
            pairs += [(block(alphabet, SO_FAR) + first, second) for first, second in orders]
    return pairs


def _columns(episodes: Sequence[Episode]) -> tuple[Rewards, Rewards]:
    """By dialogue and side, and then each side's least and most."""
    columns = np.array([episode.columns for episode in episodes])
    columns[:, np.isnan(columns).all(axis=0)] = 0
    return columns, np.stack([np.nanmin(columns, axis=0), np.nanmax(columns, axis=0)], axis=1)


def fit_simulator(spec: Spec, labels: Labels, episodes: Sequence[Episode]) -> tuple[Simulator, Types]:
    types = find_types(episodes, starts_of(labels), [side for side in (0, 1) if spec.role(1 - side).has_goal])
    longest = [fitting.longest_turn(episodes, side) for side in (0, 1)]
    columns, ranges = _columns(episodes)
    second_opens = float(np.mean([episode.opener for episode in episodes]))
    rest = (types, Inputs(*np.zeros((3, 0), np.int64)), constant(2), ranges, second_opens)
    game = game_of(spec, labels, _pairs(spec, game_of(spec, labels, [], *rest), episodes), *rest)

    endings, choices = fitting.replayed(game, episodes, longest)
    cases = [own.measures for own in choices] + [endings.measures] * bool(ranges.any())
    game.inputs = fitting.chosen_inputs(
        game, np.vstack([own[:: len(own) // MOST_CASES + 1] for own in cases])
    )
    if ranges.any():
        game.payoffs = game.payoffs._replace(
            columns=fitting.fit_columns(game, choices, endings.measures, columns)
        )
    habits = []
    for side in (0, 1):
        report_progress("Fitting the simulated users", side, 2)
        habits.append(fitting.fit_habits(game, side, choices, endings.measures, longest[side]))
    return Simulator(game, (habits[0], habits[1])), types
