"""A user model as scoring sees it: many dialogues in step, each with odds for its next act."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from dialman.progress import report_progress
from dialman.users.automaton import ActAutomaton
from dialman.users.sequences import ActSequences, Integers

States = NDArray[Any]  # one row for each dialogue
Odds = NDArray[np.float64]
BATCH = 4096


class Predictor(Protocol):
    def start(self, dialogues: int) -> States: ...

    def odds(self, states: States) -> Odds: ...

    def advance(self, states: States, symbols: Integers) -> States: ...


class Lookup(NamedTuple):
    """An automaton as a predictor."""

    automaton: ActAutomaton

    def start(self, dialogues: int) -> States:
        return np.zeros(dialogues, np.int64)

    def odds(self, states: States) -> Odds:
        return self.automaton.odds[states]

    def advance(self, states: States, symbols: Integers) -> States:
        return self.automaton.successor[states, symbols]


def walk(model: Predictor, sequences: ActSequences) -> Iterator[tuple[Integers, States]]:
    """Positions in `sequences.symbols`, a batch at a time, with the model's state before each."""
    longest_first, starts = np.argsort(-sequences.lengths, kind="stable"), sequences.starts()
    for first in range(0, len(longest_first), BATCH):
        batch = longest_first[first : first + BATCH]
        positions, lengths, states = starts[batch], sequences.lengths[batch], model.start(len(batch))
        for going in np.searchsorted(-lengths, -np.arange(lengths[0])):
            positions, states = positions[:going], states[:going]
            yield positions, states
            states, positions = model.advance(states, sequences.symbols[positions]), positions + 1


def chances(model: Predictor, sequences: ActSequences) -> Odds:
    """The probability that the model gave to each symbol that counts."""
    found = np.empty(len(sequences.symbols))
    for positions, states in walk(model, sequences):
        found[positions] = model.odds(states)[np.arange(len(states)), sequences.symbols[positions]]
    return found[sequences.counted]


def perplexity(found: Odds) -> float:
    return float(np.exp(-np.log(found).mean()))


def draw(odds: Odds, random: np.random.Generator) -> Integers:
    """One symbol from each row, whatever the row sums to."""
    running = odds.cumsum(axis=1)
    return np.asarray((running[:, :-1] <= random.random((len(odds), 1)) * running[:, -1:]).sum(axis=1))


def _sampler(model: Predictor, random: np.random.Generator) -> Callable[[States], Integers]:
    if not isinstance(model, Lookup):
        return lambda states: draw(model.odds(states), random)
    # Context c's running odds are laid between c and c + 1, so a draw is one search, however many symbols.
    contexts, symbols = model.automaton.odds.shape
    line = (model.automaton.odds.cumsum(axis=1) + np.arange(contexts)[:, None]).ravel()

    def sample(states: States) -> Integers:
        found = np.searchsorted(line, states + random.random(len(states)), "right") - states * symbols
        return np.asarray(found.clip(0, symbols - 1))

    return sample


def simulate(
    model: Predictor, dialogues: int, longest: int, end: int | None, random: np.random.Generator
) -> ActSequences:
    """Dialogues in which the model plays both sides, until it says `end` or reaches the limit."""
    said, going, states = np.full((dialogues, longest), -1), np.arange(dialogues), model.start(dialogues)
    sample = _sampler(model, random)
    for place in range(longest):
        report_progress("Simulating dialogues", place, longest)
        said[going, place] = symbols = sample(states)
        more = symbols != end
        going, states = going[more], model.advance(states[more], symbols[more])
        if not len(going):
            break
    return ActSequences(said[said >= 0], (said >= 0).sum(axis=1), np.ones((said >= 0).sum(), bool))
