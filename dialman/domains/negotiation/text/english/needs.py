"""A second opinion on whether a line about goods tells of a need: a regression on its words and pairs of words."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from math import exp, hypot
from pathlib import Path

import numpy as np

from dialman.language.tagger import Kind, Word

WEIGHTS = Path(__file__).with_name("needs.npz")
_MASKS = {Kind.TOPIC: "<name>", Kind.OPTION: "<name>", Kind.NUMBER: "<number>"}


def phrases_in(words: Sequence[Word]) -> list[str]:
    """Names are masked, so that it serves any goods."""
    texts = [_MASKS.get(word.kind, word.text) for word in words]
    return sorted({*texts, *map(" ".join, pairwise(texts))})


def chance_of_need(words: Sequence[Word]) -> float:
    known, bias = _regression()
    found = [known[phrase] for phrase in phrases_in(words) if phrase in known]
    length = hypot(*(rarity for rarity, _ in found)) or 1
    return 1 / (1 + exp(-bias - sum(rarity * weight for rarity, weight in found) / length))


@cache
def _regression() -> tuple[dict[str, tuple[float, float]], float]:
    """Each phrase's inverse document frequency and weight, and the bias."""
    with np.load(WEIGHTS, allow_pickle=False) as file:
        pairs = zip(file["rarities"].tolist(), file["weights"].tolist(), strict=True)
        return dict(zip(file["phrases"].tolist(), pairs, strict=True)), float(file["bias"])
