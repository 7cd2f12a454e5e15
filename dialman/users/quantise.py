"""The linear model as an automaton, which is what training and the exact solver read."""

import numpy as np

from dialman.progress import report_progress
from dialman.users.automaton import ActAutomaton
from dialman.users.linear import Floats, Linear
from dialman.users.predictor import States, walk
from dialman.users.sequences import ActSequences, Integers

MOST_CONTEXTS = 3000
MOST_CELLS = 200_000
LIKENESS = 12.0  # how much a difference in next-act odds weighs against one in features


def as_automaton(model: Linear, sequences: ActSequences) -> ActAutomaton:
    """The model has endless states. Some from the corpus become contexts, with their exact odds, and each
    symbol leads to the context most like the true next state among those that end with that symbol."""
    symbols = len(model.slot)
    states, last = _contexts(model, sequences, min(MOST_CONTEXTS, MOST_CELLS // symbols))
    importance = np.linalg.norm(model.weights, axis=1)

    def located(some: States) -> Floats:
        parts = [model.features(some) * importance, LIKENESS * np.sqrt(model.odds(some))]
        return np.concatenate(parts, axis=1, dtype=np.float32)

    places, successor = located(states), np.empty((len(states), symbols), np.int64)
    for symbol in range(symbols):
        report_progress("Making an automaton of the linear model", symbol, symbols)
        choices = np.flatnonzero(last == symbol)
        if len(choices) == 1:
            successor[:, symbol] = choices[0]
            continue
        following = located(model.advance(states, np.full(len(states), symbol)))
        distance = (places[choices] ** 2).sum(axis=1) - 2 * following @ places[choices].T
        successor[:, symbol] = choices[distance.argmin(axis=1)]
    return ActAutomaton(model.odds(states), successor)


def _contexts(model: Linear, sequences: ActSequences, most: int) -> tuple[States, Integers]:
    """The start, the state after each opening symbol and a sample of later ones, with their last symbols."""
    every = np.arange(len(model.slot))
    states, last = [model.start(1), model.advance(model.start(len(every)), every)], [np.array([-1]), every]
    chosen = np.random.default_rng(0).random(len(sequences.symbols)) * sequences.counted.sum() < most
    sample = sequences.counting(chosen)
    for positions, before in walk(model, sample):
        wanted = sample.counted[positions]
        last.append(sample.symbols[positions[wanted]])
        states.append(model.advance(before[wanted], last[-1]))
    rows = np.column_stack([np.concatenate(last), np.concatenate(states)])
    first = np.sort(np.unique(rows, axis=0, return_index=True)[1])
    return np.concatenate(states)[first], np.concatenate(last)[first]
