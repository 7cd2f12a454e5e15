"""The linear feature combination model: a softmax over weighted features of the whole dialogue so far.

The features are how often and how lately each act was made, the dialogue's length, and the log-odds of
three n-grams. With the other weights at zero it is their geometric mean, which is where fitting starts.
"""

import functools
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.progress import part_of, report_progress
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
FEWEST_DIALOGUES = 40  # that examples are drawn from, where the corpus has as many
AMPLE = 150  # examples for each symbol. With fewer, some are held back to calibrate the model
FEWEST_HELD_OUT = 20
TASK = "Fitting the linear model"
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
        rows = [logs[states[:, column].astype(np.int64)] for column, logs in enumerate(self._logs)]
        return np.stack(rows, axis=1)

    @functools.cached_property
    def _logs(self) -> list[Floats]:
        return [np.log(ngram.odds, dtype=np.float32) for ngram in self.ngrams]

    def odds(self, states: States) -> Odds:
        scores = self.trust @ self.log_odds(states) + self.features(states) @ self.weights
        return _softmax(scores.astype(np.float64))


def _softmax(scores: States) -> States:
    odds: States = scores - scores.max(axis=1, keepdims=True)
    np.exp(np.maximum(odds, -40, out=odds), out=odds)
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def fit_linear(sequences: ActSequences, symbols: int) -> Linear:
    random = np.random.default_rng(0)
    rank = np.argsort(np.argsort(-np.bincount(sequences.symbols, minlength=symbols), kind="stable"))
    even = np.full(len(ORDERS), 1 / len(ORDERS), np.float32)
    model = Linear(_ngrams(sequences, symbols), np.minimum(rank, TRACKED), np.zeros(0, np.float32), even)
    model = replace(model, weights=np.zeros((model.features(model.start(1)).shape[1], symbols), np.float32))
    sequences = sequences.counting(sequences.counted)
    if not len(sequences.symbols):
        return model
    with part_of(TASK, 0, 2):
        examples = _examples(model, sequences, random)
    with part_of(TASK, 1, 2):
        held_out = _for_calibration(examples)
        if len(examples.said) >= AMPLE * symbols or min(held_out.sum(), (~held_out).sum()) < FEWEST_HELD_OUT:
            return _descend(model, examples, random)
        return _calibrated(_descend(model, examples.only(~held_out), random), examples.only(held_out))


def _ngrams(sequences: ActSequences, symbols: int) -> list[ActAutomaton]:
    grams = count_grams(sequences, max(ORDERS))
    return [fit_ngram(grams, symbols, order) for order in ORDERS]


class _Examples(NamedTuple):
    features: Floats
    log_odds: Floats
    said: Integers
    dialogue: Integers

    def only(self, wanted: NDArray[np.bool_]) -> "_Examples":
        return _Examples(
            self.features[wanted], self.log_odds[wanted], self.said[wanted], self.dialogue[wanted]
        )


def _examples(model: Linear, sequences: ActSequences, random: np.random.Generator) -> _Examples:
    """An n-gram never predicts a dialogue that it has counted."""
    most, dialogues = min(MOST_EXAMPLES, MOST_CELLS // len(model.slot)), len(sequences.lengths)
    needed = most / sequences.counted.sum()
    share = max(needed, min(1, FEWEST_DIALOGUES / dialogues))
    order = np.repeat(random.permutation(dialogues), sequences.lengths)
    sampled = (order < share * dialogues) & (sequences.places() < most)
    chosen = sampled
    if needed < share:  # a few long dialogues would teach only their own speakers' ways
        chosen = sampled & (random.random(len(order)) * (sampled & sequences.counted).sum() < most)
    part = order % (PARTS if share > 1 / PARTS else 1)
    found, parts = [], np.unique(part[chosen])
    for number, left_out in enumerate(parts):
        report_progress(TASK, number, len(parts))
        rest = replace(
            model, ngrams=_ngrams(sequences.counting(~sampled | (part != left_out)), len(model.slot))
        )
        mine = chosen & (part == left_out)
        some = sequences.counting(mine)
        dialogue = np.zeros(len(some.symbols), np.int64)
        dialogue[some.counted] = order[mine & sequences.counted]
        for positions, states in walk(rest, some):
            if (wanted := some.counted[positions]).any():
                before, at = states[wanted], positions[wanted]
                found.append((rest.features(before), rest.log_odds(before), some.symbols[at], dialogue[at]))
    if not found:
        nothing, none = model.start(0), np.zeros(0, np.int64)
        return _Examples(model.features(nothing), model.log_odds(nothing), none, none)
    return _Examples(*map(np.concatenate, zip(*found, strict=True)))


def _for_calibration(examples: _Examples) -> NDArray[np.bool_]:
    """About a fifth of the dialogues, or the end of the only one."""
    dialogues = np.unique(examples.dialogue)
    if len(dialogues) > 1:
        return np.isin(examples.dialogue, dialogues[::5])
    return np.arange(len(examples.said)) >= 0.8 * len(examples.said)


def _calibrated(model: Linear, held_out: _Examples) -> Linear:
    """Weights that are fitted to few examples of each symbol are too sure. Examples that they have not seen
    decide how far to trust them and each n-gram. The bigram alone is one of the choices."""
    from scipy.optimize import minimize

    opinions = np.concatenate([held_out.log_odds, (held_out.features @ model.weights)[:, None]], axis=1)
    of_said = opinions[np.arange(len(held_out.said)), :, held_out.said].sum(axis=0)

    def loss(trust: Odds) -> tuple[float, Odds]:
        odds = _softmax(trust.astype(np.float32) @ opinions)
        surprise = -np.log(odds[np.arange(len(odds)), held_out.said], dtype=np.float64).sum()
        slope = (opinions @ odds[:, :, None]).sum(axis=(0, 2), dtype=np.float64) - of_said
        return surprise + ((trust - bigram) ** 2).sum(), slope + 2 * (trust - bigram)

    bigram = np.eye(len(ORDERS) + 1)[0]
    bounds = [(None, None)] * len(ORDERS) + [(0, 1)]
    best = minimize(loss, bigram, jac=True, bounds=bounds, options={"maxfun": 30}).x.astype(np.float32)
    return replace(model, weights=model.weights * best[-1], trust=best[:-1])


def _descend(model: Linear, examples: _Examples, random: np.random.Generator) -> Linear:
    """Adam on the log-likelihood, with a Gaussian prior about the start and a step that falls to zero."""
    features, log_odds, said, _ = examples
    if not len(said):
        return model
    mean = features.mean(axis=0)
    mean[0] = 0  # the constant feature
    features -= mean
    moved = np.zeros(len(ORDERS) + model.weights.size, np.float32)
    trust, weights = moved[: len(ORDERS)], moved[len(ORDERS) :].reshape(model.weights.shape)
    drift, spread = np.zeros_like(moved), np.zeros_like(moved)
    steps = max(150, EPOCHS * len(said) // BATCH)
    for step in range(1, steps + 1):
        report_progress(TASK, step, steps)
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
