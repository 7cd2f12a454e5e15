import numpy as np

from reader.stored import packed, save_mean, trained


def test_the_mean_of_two_runs_has_the_words_of_the_last(tmp_path):
    paths = [tmp_path / f"{name}.npz" for name in ("first", "last", "mean")]
    for path, size in zip(paths, (1, 3), strict=False):
        weights = {
            "layer": np.full((400, 400), size),
            "bias": np.full(2, size),
            "words.weight": np.ones(size),
        }
        np.savez(path, **packed(weights))
    save_mean(paths[:2], paths[2])
    mean = trained(paths[2])
    assert mean.keys() == {"layer", "bias"}
    assert all(np.allclose(matrix, 2) for matrix in mean.values())
    with np.load(paths[2]) as stored:
        assert stored["layer"].dtype == np.int8 and len(stored["words.weight"]) == 3
