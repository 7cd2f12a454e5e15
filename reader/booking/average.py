"""Average the weights of taggers that went on from one start, which evens out each run's own misreadings.

python -m reader.booking.average first.npz second.npz
"""

import argparse
from pathlib import Path

import torch

from dialman.domains.booking.text.english.weights import WEIGHTS
from reader.booking.train import untrained

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("weights", type=Path, nargs="+")
    parser.add_argument("--layers", type=int, default=4)
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    network, states = untrained(options.layers), []
    for path in options.weights:
        network.resume(path)
        states.append({name: tensor.clone() for name, tensor in network.state_dict().items()})
    network.load_state_dict({name: torch.stack([own[name] for own in states]).mean(0) for name in states[0]})
    network.save(options.output)
