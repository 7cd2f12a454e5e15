"""From a sentence to the chances of each act, by logistic regression on the TF-IDF of its words and word pairs."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax, softmax

from dialman.text import folded

MOST_TERMS, MOST_STEPS = 8000, 40
PENALTY = 0.05
STEM = 5  # letters, by which a word's other forms are known
_WORD = re.compile(r"[\u2e80-\u9fff]|\w+|[?!$]")  # Chinese and Japanese have no spaces


def _terms(text: str, cue: str) -> list[str]:
    words = _WORD.findall(re.sub(r"\d+", "0", folded(text)))
    stems = [f"{word[:STEM]}-" for word in words if len(word) >= STEM]
    return list(dict.fromkeys([*words, *stems, *map(" ".join, pairwise(["^", *words])), f"after: {cue}"]))


class Classifier:
    def __init__(self, examples: Sequence[tuple[str, str, Sequence[int]]], kinds: int) -> None:
        """Each example is a text, the partner's act before it, and its own acts."""
        terms = [_terms(text, cue) for text, cue, _ in examples]
        common = Counter(term for own in terms for term in own).most_common(MOST_TERMS)
        self._places = {term: place for place, (term, _) in enumerate(common)}
        self._rarities = 1 + np.log((1 + len(terms)) / (1 + np.array([count for _, count in common])))
        given, wanted = self._matrix(terms), np.zeros((len(examples), kinds))
        for row, (_, _, own) in enumerate(examples):
            wanted[row, list(own)] = 1 / len(own)

        def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            weights = flat.reshape(-1, kinds)
            logs = log_softmax(given @ weights, axis=1)
            slope = given.T @ (np.exp(logs) - wanted) + PENALTY * weights
            return PENALTY * float(flat @ flat) / 2 - float((logs * wanted).sum()), slope.ravel()

        options = {"maxiter": MOST_STEPS, "maxcor": 3}
        found = minimize(loss, np.zeros(len(common) * kinds), jac=True, method="L-BFGS-B", options=options)
        self._weights = found.x.reshape(-1, kinds)

    def chances(self, text: str, cue: str) -> NDArray[np.float64] | None:
        """None where fewer than half of its words are known."""
        words = [word for word in _WORD.findall(re.sub(r"\d+", "0", folded(text))) if word.isalnum()]
        known = sum(word in self._places or f"{word[:STEM]}-" in self._places for word in words)
        if not known or 2 * known < len(words):
            return None
        chances: NDArray[np.float64] = softmax(self._matrix([_terms(text, cue)]) @ self._weights, axis=1)[0]
        return chances

    def _matrix(self, terms: Sequence[Sequence[str]]) -> csr_array:
        cells = [
            (row, self._places[term]) for row, own in enumerate(terms) for term in own if term in self._places
        ]
        rows, columns = np.array(cells).T
        values = self._rarities[columns]
        values /= np.sqrt(np.bincount(rows, values**2))[rows]
        return csr_array((values, (rows, columns)), shape=(len(terms), len(self._places)))
