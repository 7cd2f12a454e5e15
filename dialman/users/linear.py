"""The linear feature combination model: a softmax over weighted features of the whole dialogue so far.

The features are how often and how lately each act was made, the dialogue's length, and the log-odds of
three n-grams. With the other weights at zero it is their geometric mean, which is where fitting starts.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dialman.users.automaton import ActAutomaton
from dialman.users.ngram import count_grams, fit_ngram
from dialman.users.predictor import Odds, States, walk
from dialman.users.sequences import ActSequences, Integers

Floats = NDArray[np.float32]

ORDERS = (2, 3, 5)
FADING = np.array([1, 0, 0.5, 0.8, 0.93], np.float32)  # what is left of an act's trace after one more act
TRACKED = 64  # symbols with traces of their own: the commonest. The others share one
LENGTHS = np.array([1, 2, 3, 4, 6, 8, 11, 14, 17, 20, 24, 28, 32, 38, 44, 52, 60, 72, 90, 120], np.float32)
MOST_EXAMPLES = 40_000  # that the weights are fitted to; the n-grams count the whole corpus
MOST_CELLS = 4_000_000  # of examples × symbols
PARTS = 4
EPOCHS, BATCH, STEP, PRIOR = 12, 256, 0.02, 20.0
# A state's columns: a context for each n-gram, the dialogue's length, and then the traces.
_LENGTH, _TRACES = len(ORDERS), len(ORDERS) + 1


@dataclass(frozen=True)
class Linear:
    ngrams: list[ActAutomaton]
    slot: Integers  # each symbol's place among the tracked
    weights: Floats  # [feature, symbol]
    trust: Floats  # the weight of each n-gram's log-odds

    @property
    def slots(self) -> int:
        return min(len(self.slot), TRACKED + 1)

    def start(self, dialogues: int) -> States:
        return np.zeros((dialogues, _TRACES + len(FADING) * self.slots), np.float32)

    def advance(self, states: States, symbols: Integers) -> States:
        following = states.copy()
        for column, ngram in enumerate(self.ngrams):
            following[:, column] = ngram.successor[states[:, column].astype(np.int64), symbols]
        following[:, _LENGTH] += 1
        following[:, _TRACES:] *= FADING.repeat(self.slots)
        columns = _TRACES + self.slot[symbols, None] + self.slots * np.arange(len(FADING))
        following[np.arange(len(states))[:, None], columns] += 1
        return following

    def features(self, states: States) -> Floats:
        counts, lately = states[:, _TRACES : _TRACES + self.slots], states[:, _TRACES + self.slots :]
        marks = [np.ones((len(states), 1), bool), states[:, _LENGTH, None] >= LENGTHS, counts > 0]
        return np.concatenate([*marks, np.log1p(counts), lately], axis=1, dtype=np.float32)

    def log_odds(self, states: States) -> Floats:
        """[state, n-gram, symbol]"""
        rows = [ngram.odds[states[:, column].astype(np.int64)] for column, ngram in enumerate(self.ngrams)]
        return np.log(np.stack(rows, axis=1), dtype=np.float32)

    def odds(self, states: States) -> Odds:
        scores = self.trust @ self.log_odds(states) + self.features(states) @ self.weights
        return _softmax(scores.astype(np.float64))


def _softmax(scores: States) -> States:
    odds = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -40))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def fit_linear(sequences: ActSequences, symbols: int) -> Linear:
    random = np.random.default_rng(0)
    rank = np.argsort(np.argsort(-np.bincount(sequences.symbols, minlength=symbols), kind="stable"))
    even = np.full(len(ORDERS), 1 / len(ORDERS), np.float32)
    model = Linear(_ngrams(sequences, symbols), np.minimum(rank, TRACKED), np.zeros(0, np.float32), even)
    model = replace(model, weights=np.zeros((model.features(model.start(1)).shape[1], symbols), np.float32))
    sequences = sequences.counting(sequences.counted)
    return _descend(model, *_examples(model, sequences, random), random) if len(sequences.symbols) else model


def _ngrams(sequences: ActSequences, symbols: int) -> list[ActAutomaton]:
    grams = count_grams(sequences, max(ORDERS))
    return [fit_ngram(grams, symbols, order) for order in ORDERS]


def _examples(
    model: Linear, sequences: ActSequences, random: np.random.Generator
) -> tuple[Floats, Floats, Integers]:
    """Features, log-odds and what was said. An n-gram never predicts a dialogue that it has counted."""
    most = min(MOST_EXAMPLES, MOST_CELLS // len(model.slot))
    share = most / sequences.counted.sum()
    order = np.repeat(random.permutation(len(sequences.lengths)), sequences.lengths)
    sampled = (order < share * len(sequences.lengths)) & (sequences.places() < most)
    part = order % (PARTS if share > 1 / PARTS else 1)
    features, log_odds, said = [], [], []
    for held in np.unique(part[sampled]):
        mine = sampled & (part == held)
        rest = replace(model, ngrams=_ngrams(sequences.counting(~mine), len(model.slot)))
        some = sequences.counting(mine)
        for positions, states in walk(rest, some):
            wanted = some.counted[positions]
            features.append(rest.features(states[wanted]))
            log_odds.append(rest.log_odds(states[wanted]))
            said.append(some.symbols[positions[wanted]])
    return np.concatenate(features), np.concatenate(log_odds), np.concatenate(said)


def _descend(
    model: Linear, features: Floats, log_odds: Floats, said: Integers, random: np.random.Generator
) -> Linear:
    """Adam on the log-likelihood, with a Gaussian prior about the start and a step that falls to zero."""
    mean = features.mean(axis=0)
    mean[0] = 0  # the constant feature
    features -= mean
    moved = np.zeros(len(ORDERS) + model.weights.size, np.float32)
    trust, weights = moved[: len(ORDERS)], moved[len(ORDERS) :].reshape(model.weights.shape)
    drift, spread = np.zeros_like(moved), np.zeros_like(moved)
    steps = max(150, EPOCHS * len(said) // BATCH)
    for step in range(1, steps + 1):
        batch = random.integers(len(said), size=BATCH)
        seen, logs = features[batch], log_odds[batch]
        error = _softmax((model.trust + trust) @ logs + seen @ weights)
        error[np.arange(BATCH), said[batch]] -= 1
        slope = np.append(np.einsum("bos,bs->o", logs, error), seen.T @ error) / BATCH
        slope += PRIOR / len(said) * moved
        drift += 0.1 * (slope - drift)
        spread += max(0.01, 1 / step) * (slope**2 - spread)
        moved -= STEP * (1 - step / steps) * drift / (np.sqrt(spread) + 1e-6)
    weights[0] -= mean @ weights
    return replace(model, weights=weights, trust=model.trust + trust)
