"""Train the tagger that reads a caller's English, and write the weights that dialman ships.

pip install -e ".[reader]"
python -m reader.booking.train
"""

import re
from pathlib import Path

from dialman.domains.booking.text.english.weights import WEIGHTS
from reader.booking.examples import LABELS, PATTERNS, ROLES, written
from reader.booking.variety import Variety
from reader.network import Network
from reader.training import fit, run, seeded

LINES_IN_A_PASS = 12_000


def train(layers: int, passes: int, seed: int, start: Path | None) -> Network:
    rng, lines = seeded(seed), written()
    words = set(re.findall(r"[a-z]+|\d+|[,.;!?]", f"{lines} {PATTERNS} 2012 5000 300"))
    network = Network(words, layers, {"labels": LABELS, "roles": ROLES, "traits": ()})
    if start:
        network.resume(start)
    variety = Variety(lines, rng)
    fit(network, lambda: variety(LINES_IN_A_PASS), passes, rng)
    return network


if __name__ == "__main__":
    run(train, __doc__, WEIGHTS, layers=4, passes=22)
