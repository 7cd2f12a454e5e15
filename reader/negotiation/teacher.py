"""Traits for the CaSiNo lines that have none, from a regression on those that have.

The tagger learns a few hundred questions by heart before it learns what they share. A regression does not, so its
guesses at twice as many other lines are worth learning from (Hinton et al., 2015).
"""

import numpy as np
import torch
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from reader.example import Example
from reader.network import Network
from reader.training import word_states

_LINES_AT_ONCE = 32


def guessed_traits(
    pretrained: Network, known: list[Example], others: list[Example]
) -> list[dict[str, float]]:
    """The chance of each trait in each of `others`."""
    lines = known + others
    phrases = TfidfVectorizer(ngram_range=(1, 3), token_pattern=r"\S+", min_df=2, sublinear_tf=True)
    texts = [" ".join(word.text for word in line.words) for line in lines]
    features = hstack([phrases.fit_transform(texts), _embedded(pretrained, lines)]).tocsr()
    guesses: list[dict[str, float]] = [{} for _ in others]
    for trait in known[0].traits:
        regression = LogisticRegression(C=5, class_weight="balanced", max_iter=1000)
        regression.fit(features[: len(known)], [line.traits[trait] for line in known])
        for guess, chance in zip(
            guesses, regression.predict_proba(features[len(known) :])[:, 1], strict=True
        ):
            guess[trait] = float(chance)
    return guesses


@torch.no_grad()
def _embedded(network: Network, lines: list[Example]) -> np.ndarray:
    """The direction of each line's mean state."""
    network.eval()
    means = np.zeros((len(lines), network.words.embedding_dim))
    order = sorted(range(len(lines)), key=lambda place: len(lines[place].words))
    for start in range(0, len(order), _LINES_AT_ONCE):
        places = order[start : start + _LINES_AT_ONCE]
        for place, states in zip(
            places, word_states(network, [lines[place] for place in places]), strict=True
        ):
            means[place] = states[: len(lines[place].words)].mean(0).numpy()
    network.train()
    return means / np.linalg.norm(means, axis=1, keepdims=True)
