"""A small BERT encoder (Devlin et al., 2019) in NumPy, with its word pieces."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

HEADS = 12
START, UNKNOWN, MASK = "[CLS]", "[UNK]", "[MASK]"
_MOST_PIECES_IN_A_WORD = 4
_BLOCK = 64  # columns of a matrix that stay in the processor's cache while a line is multiplied by them


class Pieces:
    """WordPiece: a word is cut greedily into the longest pieces that are known."""

    def __init__(self, pieces: Sequence[str]) -> None:
        self.ids = {piece: position for position, piece in enumerate(pieces)}

    def of(self, word: str) -> list[int]:
        found: list[int] = []
        while word and len(found) < _MOST_PIECES_IN_A_WORD:
            starts = (("##" if found else "") + word[:end] for end in range(min(len(word), 20), 0, -1))
            if (piece := next((start for start in starts if start in self.ids), None)) is None:
                return [self.ids[UNKNOWN]]
            found.append(self.ids[piece])
            word = word[len(piece.removeprefix("##")) :]
        return found


class Encoder:
    """`stored` has each large matrix in bytes, beside a `.scale` for each of its rows."""

    def __init__(self, stored: Mapping[str, NDArray[Any]]) -> None:
        self.pieces = Pieces(stored["pieces"].tobytes().decode().split("\n"))
        self._words, self._word_scales = stored["words.weight"], stored["words.weight.scale"]
        self._weights = {
            name: _restored(stored, name)
            for name in stored
            if not name.startswith(("words.", "pieces", "names.")) and not name.endswith(".scale")
        }
        self._blocks = {
            name: _in_blocks(self._weights.pop(name))
            for name in list(self._weights)
            if name.startswith("layers.") and self._weights[name].ndim == 2
        }
        self._layers = sum(name.endswith(".attend.weight") for name in self._blocks)

    def embedded(self, ids: Sequence[int]) -> Floats:
        rows = list(ids)
        vectors: Floats = self._words[rows] * self._word_scales[rows]
        return vectors

    def __call__(self, ids: Sequence[int], kinds: Sequence[int]) -> Floats:
        """A vector for each piece, in the light of all the others."""
        weights = self._weights
        state = (
            self.embedded(ids) + weights["places.weight"][: len(ids)] + weights["kinds.weight"][list(kinds)]
        )
        state = self._normed("norm", state)
        for layer in (f"layers.{position}." for position in range(self._layers)):
            heads = self.linear(layer + "attend", state).reshape(len(ids), 3, HEADS, -1)
            query, key, value = heads.transpose(1, 2, 0, 3)
            attention = softmax(query @ key.transpose(0, 2, 1) / query.shape[-1] ** 0.5)
            gathered = (attention @ value).transpose(1, 0, 2).reshape(len(ids), -1)
            state = self._normed(layer + "first_norm", state + self.linear(layer + "merge", gathered))
            wide = _gelu(self.linear(layer + "widen", state))
            state = self._normed(layer + "second_norm", state + self.linear(layer + "narrow", wide))
        return state

    def linear(self, name: str, state: Floats) -> Floats:
        weight, bias = f"{name}.weight", self._weights[f"{name}.bias"]
        if weight not in self._blocks:
            return state @ self._weights[weight].T + bias
        return (state @ self._blocks[weight]).transpose(1, 0, 2).reshape(len(state), -1) + bias

    def _normed(self, name: str, state: Floats) -> Floats:
        centred = state - state.mean(axis=-1, keepdims=True)
        spread = np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + 1e-5)
        normed: Floats = centred / spread * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]
        return normed


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    chances: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return chances


def _gelu(state: Floats) -> Floats:
    """The tanh form, of Hendrycks and Gimpel (2016)."""
    gated: Floats = 0.5 * state * (1 + np.tanh(0.7978846 * state * (1 + 0.044715 * state * state)))
    return gated


def _in_blocks(weights: Floats) -> Floats:
    return np.ascontiguousarray(weights.reshape(-1, _BLOCK, weights.shape[1]).transpose(0, 2, 1))


def _restored(stored: Mapping[str, NDArray[Any]], name: str) -> Floats:
    weights: Floats = stored[name].astype(np.float32)
    if f"{name}.scale" in stored:
        weights *= stored[f"{name}.scale"]
    return weights
