"""From a sentence to the chances of each act, by logistic regression on the TF-IDF of its words and word pairs."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from dialman.text import folded

MOST_TERMS, PENALTY, TOLERANCE = 8000, 0.05, 1e-3
STEM = 5  # letters, by which a word's other forms are known
_WORD = re.compile(r"[\u2e80-\u9fff]|\w+|[?!$]")  # Chinese and Japanese have no spaces


def _words(text: str) -> list[str]:
    return _WORD.findall(re.sub(r"\d+", "0", folded(text)))


def _terms(text: str, cue: str) -> list[str]:
    words = _words(text)
    stems = [f"{word[:STEM]}-" for word in words if len(word) >= STEM]
    return list(dict.fromkeys([*words, *stems, *map(" ".join, pairwise(["^", *words])), f"after: {cue}"]))


class Classifier:
    def __init__(self, examples: Sequence[tuple[str, str, Sequence[int]]], kinds: int) -> None:
        """Each example is a text, the partner's act before it, and its own acts."""
        self._vectors, self._kinds = TfidfVectorizer(analyzer=list, max_features=MOST_TERMS), kinds
        given = self._vectors.fit_transform([_terms(text, cue) for text, cue, _ in examples])
        rows, acts, shares = zip(
            *((row, act, 1 / len(own)) for row, (*_, own) in enumerate(examples) for act in own), strict=True
        )
        model = (
            LogisticRegression(C=1 / PENALTY, fit_intercept=False, tol=TOLERANCE)
            if len(set(acts)) > 1
            else DummyClassifier()
        )
        self._model = model.fit(given[list(rows)], acts, shares)

    def chances(self, text: str, cue: str) -> NDArray[np.float64] | None:
        """None where fewer than half of its words are known."""
        words = [word for word in _words(text) if word.isalnum()]
        terms = self._vectors.vocabulary_
        known = sum(word in terms or f"{word[:STEM]}-" in terms for word in words)
        if not known or 2 * known < len(words):
            return None
        chances = np.zeros(self._kinds)
        chances[self._model.classes_] = self._model.predict_proba(
            self._vectors.transform([_terms(text, cue)])
        )[0]
        return chances
