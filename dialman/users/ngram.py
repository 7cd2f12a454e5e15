"""N-gram user models: counts of short runs of acts, smoothed by backing off to shorter histories."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.users.automaton import ActAutomaton
from dialman.users.sequences import ActSequences, Integers

ORDERS = {"bigram": 2, "trigram": 3, "4-gram": 4, "5-gram": 5}
START, UNKNOWN = -1, -2  # in a history: the dialogue's start, and what lies before it or was not kept
DISCOUNT, GROWTH = 0.7, 0.35
STRENGTH = (0, 0, 0, 3, 8)  # by length of history: the made-up observations that follow the shorter one
MOST_CELLS = 4_000_000  # of contexts × symbols; beyond it the rarest contexts back off


class Grams(NamedTuple):
    """Runs of symbols, newest first: column 0 is the symbol said, and the others are its history."""

    runs: Integers
    counts: Integers


def count_grams(sequences: ActSequences, order: int) -> Grams:
    symbols, places = sequences.symbols, sequences.places()
    width = int(symbols.max(initial=0)) + 1 - UNKNOWN
    # A run is a number whose digits are its symbols, and whose last bit says whether it counts.
    keys = np.zeros(len(symbols), np.int64 if width**order < 1 << 62 else object)
    for back in range(order):
        digits = np.roll(symbols, back)
        digits[places < back] = UNKNOWN
        digits[places == back - 1] = START
        keys *= width
        keys += digits - UNKNOWN
    keys, counts = np.unique(keys * 2 + sequences.counted, return_counts=True)
    runs = np.stack([keys // (2 * width**back) % width + UNKNOWN for back in reversed(range(order))], axis=1)
    # A run that does not count stays, at zero: its history is the way to longer ones that do count.
    return Grams(runs.astype(np.int64), counts * (keys % 2 == 1))


class _Level(NamedTuple):
    """The contexts of one length. Each is a shorter context with one older symbol before it."""

    shorter: Integers
    oldest: Integers
    of_run: Integers  # each run's context at this level, or -1 where it has none


def fit_ngram(grams: Grams, symbols: int, order: int) -> ActAutomaton:
    """Interpolated back-off with power-law discounts, which generalise Kneser-Ney's.

    A count c gives up DISCOUNT × c^GROWTH to the shorter history, and counts there as c^GROWTH.
    """
    levels = _levels(grams, symbols, order)
    odds = [np.full((1, symbols), 1 / symbols)]
    for level, counts, strength in zip(
        levels, _back_off_counts(grams, levels, symbols), STRENGTH, strict=False
    ):
        given_up = DISCOUNT * counts**GROWTH
        total = counts.sum(axis=1, keepdims=True) + strength
        spare = given_up.sum(axis=1, keepdims=True) + strength + (total == 0)
        odds.append((counts - given_up + spare * odds[-1][level.shorter]) / (total + (total == 0)))
    successor, start = _successors(levels, symbols)
    # A dialogue starts in context 0, so that context and the start's change places.
    swap = np.arange(len(successor))
    swap[[0, start]] = start, 0
    return ActAutomaton(np.concatenate(odds[1:])[swap], swap[successor[swap]])


def _levels(grams: Grams, symbols: int, order: int) -> list[_Level]:
    root, width, least = np.zeros(1, np.int64), symbols - START, 0
    while True:
        levels = [_Level(root, root, np.zeros(len(grams.counts), np.int64))]
        for older in grams.runs.T[1:order]:
            extended = np.flatnonzero((levels[-1].of_run >= 0) & (older != UNKNOWN))
            keys, which = np.unique(
                levels[-1].of_run[extended] * width + older[extended] - START, return_inverse=True
            )
            kept = np.bincount(which, grams.counts[extended], len(keys)) >= least
            kept |= len(levels) == 1 and (len(keys) + 1) * symbols <= MOST_CELLS  # the bigram's go last
            of_run = np.full(len(older), -1)
            of_run[extended] = np.where(kept, np.cumsum(kept) - 1, -1)[which]
            levels.append(_Level(keys[kept] // width, keys[kept] % width + START, of_run))
        if sum(len(level.shorter) for level in levels) * symbols <= max(MOST_CELLS, symbols):
            return levels
        least = 2 * least or 2


def _back_off_counts(grams: Grams, levels: list[_Level], symbols: int) -> list[NDArray[np.float64]]:
    tables: list[NDArray[np.float64]] = []
    placed = np.zeros(len(grams.counts), bool)
    for depth in reversed(range(len(levels))):
        level = levels[depth]
        own = (level.of_run >= 0) & ~placed
        placed |= own
        counts = np.zeros((len(level.shorter), symbols))
        np.add.at(counts, (level.of_run[own], grams.runs[own, 0]), grams.counts[own])
        if tables:
            np.add.at(counts, levels[depth + 1].shorter, tables[0] ** GROWTH)
        tables.insert(0, counts)
    return tables


def _successors(levels: list[_Level], symbols: int) -> tuple[Integers, int]:
    """For each context and symbol, the longest known context that follows; and the start's context."""
    offsets = np.cumsum([0, *(len(level.shorter) for level in levels)])
    width = symbols - START
    keys = np.concatenate(
        [[-1]] + [(lv.shorter + offsets[d]) * width + lv.oldest - START for d, lv in enumerate(levels[1:])]
    )

    def extended(contexts: Integers, older: Integers | int) -> Integers:
        """Each context with one older symbol, or -1 where that is not known."""
        wanted = contexts * width + older - START
        found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        return np.where((keys[found] == wanted) & (contexts >= 0), found, -1)

    whole = extended(np.zeros((1, symbols), np.int64), np.arange(symbols))  # a context and a symbol, entire
    tables = [np.maximum(whole, 0)]
    for level in levels[1:]:
        whole = extended(whole[level.shorter], level.oldest[:, None])
        tables.append(np.where(whole >= 0, whole, tables[-1][level.shorter]))
    return np.concatenate(tables), max(int(extended(np.zeros(1, np.int64), START)[0]), 0)
