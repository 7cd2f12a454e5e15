"""A tagger's weights as a file, and the mean of several such files.

python -m reader.stored EARLIER.npz LATER.npz -o MEAN.npz

Runs that go on from the same weights make different mistakes, and their mean makes fewer (Wortsman et al., 2022).
"""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

WORDS = "words.weight"
_LARGE = 100_000  # a matrix with more numbers than this is stored in bytes


def packed(weights: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    stored = dict(weights)
    for name, matrix in weights.items():
        if matrix.size > _LARGE:
            # Words stand coarser steps than layers do, and then compress well.
            steps = 15 if name == WORDS else 63
            scale = stored[f"{name}.scale"] = np.abs(matrix).max(axis=1, keepdims=True) / steps
            stored[name] = np.round(matrix / scale).astype(np.int8)
    return stored


def trained(path: Path) -> dict[str, np.ndarray]:
    """The weights that training changes, which the words' vectors are not."""
    with np.load(path, allow_pickle=False) as stored:
        names = (name for name in stored if not name.startswith((WORDS, "pieces", "names.")))
        return {
            name: stored[name] * stored.get(f"{name}.scale", 1)
            for name in names
            if not name.endswith(".scale")
        }


def save_mean(paths: Sequence[Path], output: Path) -> None:
    """It has the words of the last, which was trained on the most lines."""
    runs = [trained(path) for path in paths]
    mean = {name: np.mean([run[name] for run in runs], axis=0) for name in runs[-1]}
    with np.load(paths[-1], allow_pickle=False) as last:
        stored = dict(last) | packed(mean)
    np.savez_compressed(output, **stored)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("weights", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    save_mean(options.weights, options.output)
