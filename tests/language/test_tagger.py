from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dialman.language.encoder import UNKNOWN, Pieces
from dialman.language.tagger import _best_path


def test_a_word_is_cut_into_its_longest_pieces():
    pieces = Pieces([UNKNOWN, "hag", "haggle", "##r", "##rs", "##s"])
    assert pieces.of("hagglers") == [2, 4]
    assert pieces.of("haggling") == [0]


@given(st.integers(0, 10_000), st.integers(1, 5))
def test_the_best_path_is_the_best_of_all_paths(seed, length):
    rng = np.random.default_rng(seed)
    chances, costs = rng.dirichlet([0.5] * 3, length), rng.uniform(0, 3, length - 1)

    def score(path):
        return np.log(chances[range(length), path] + 1e-9).sum() - costs @ (np.diff(path) != 0)

    assert tuple(_best_path(chances, list(costs))) == max(product(range(3), repeat=length), key=score)
