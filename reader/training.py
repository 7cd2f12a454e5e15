"""Fine-tuning a tagger, whatever its labels and roles are."""

import argparse
import random
import time
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path

import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from dialman.language.encoder import START
from dialman.language.tagger import Kind, pieces_of
from reader.example import Example
from reader.network import Network

WORDS_IN_A_BATCH = 500
STEP = 4e-4
NEW_STEP = 1e-3  # for the parts that were not pretrained
SMOOTHING = 0.02


def batches(lines: list[Example], rng: random.Random) -> Iterator[list[Example]]:
    """Lines of like length go together, so that little is padding."""
    made: list[list[Example]] = [[]]
    for line in sorted(lines, key=lambda line: len(line.words) * rng.uniform(0.8, 1.2)):
        if (len(made[-1]) + 1) * (len(line.words) + 3) > WORDS_IN_A_BATCH:
            made.append([])
        made[-1].append(line)
    rng.shuffle(made)
    yield from filter(None, made)


def padded(rows: list, filler: float = 0) -> torch.Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=filler)


def word_states(network: Network, batch: list[Example]) -> torch.Tensor:
    """The state at each word's first piece."""
    ids, kinds, starts = [], [], []
    for line in batch:
        ids.append([network.pieces.ids[START]])
        kinds.append([int(Kind.PLAIN)])
        starts.append([])
        for word in line.words:
            pieces = pieces_of(word, network.pieces)
            starts[-1].append(len(ids[-1]))
            ids[-1] += pieces
            kinds[-1] += [int(word.kind)] * len(pieces)
    with torch.autocast("cpu", torch.bfloat16):
        state = network(padded(ids), padded(kinds), padded([[True] * len(row) for row in ids]))
    return state.float()[torch.arange(len(batch))[:, None], padded(starts)]


def loss_of(network: Network, batch: list[Example], progress: float) -> torch.Tensor:
    state = word_states(network, batch)
    present = padded([[True] * len(line.words) for line in batch])
    chances = network.labels(state).log_softmax(-1)
    allowed = padded([[_flags(network, labels) for labels in line.labels] for line in batch], True)
    possible = chances.masked_fill(~allowed, -1e4)
    wrong = -possible.logsumexp(-1) - SMOOTHING * chances.mean(-1)
    # Where a corpus leaves a word's label open, the word learns more and more from the rest of its clause.
    clauses = padded([_clauses(line) for line in batch], -1)
    together = (clauses[:, :, None] == clauses[:, None, :]).float()
    consensus = (together @ possible.detach().softmax(-1) * allowed) ** 3
    consensus = consensus / consensus.sum(-1, keepdim=True)
    wrong -= 0.5 * progress * (consensus * chances).sum(-1) * (allowed.sum(-1) > 1)
    # A short line counts for more than its few words.
    loss = ((wrong * present).sum(1) / present.sum(1).sqrt()).sum() / 3
    for row, line in enumerate(batch):
        for labels in line.somewhere:
            likeliest = chances[row, : len(line.words), _flags(network, labels)].logsumexp(-1)
            loss -= 0.3 * likeliest.topk(min(4, len(line.words))).values.mean()

    roles = padded(
        [
            [network.names["roles"].index(word.role) if word.role else -100 for word in line.words]
            for line in batch
        ],
        -100,
    )
    loss += functional.cross_entropy(network.roles(state).transpose(1, 2), roles, reduction="sum")

    traits = network.traits(state).masked_fill(~present[..., None], -1e4).amax(1)
    truth = torch.tensor(
        [[float(line.traits.get(trait, 0)) for trait in network.names["traits"]] for line in batch]
    )
    known = torch.tensor(
        [[float(trait in line.traits) for trait in network.names["traits"]] for line in batch]
    )
    loss += functional.binary_cross_entropy_with_logits(traits, truth, known, reduction="sum")
    return loss / 32


def _clauses(line: Example) -> list[int]:
    """The number of each word's clause, as far as punctuation shows."""
    ends = (word.text in ".,!?;" for word in line.words[:-1])
    return list(accumulate(ends, initial=0))


def _flags(network: Network, labels: set[str]) -> list[bool]:
    return [label in labels for label in network.names["labels"]]


def _steps(network: Network) -> list[dict]:
    """The lower a layer, the more slowly it leaves what it was pretrained to."""
    steps = {layer: STEP * 0.75**depth for depth, layer in enumerate(reversed(network.layers))}
    steps |= dict.fromkeys((network.places, network.norm), min(steps.values()))
    steps |= dict.fromkeys((network.kinds, network.labels, network.roles, network.traits), NEW_STEP)
    return [{"params": list(part.parameters()), "peak": step} for part, step in steps.items()]


def seeded(seed: int) -> random.Random:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    return random.Random(seed)


def fit(
    network: Network, lines_of_a_pass: Callable[[], list[Example]], passes: int, rng: random.Random
) -> None:
    optimiser = torch.optim.AdamW(_steps(network), betas=(0.9, 0.98), fused=True)
    for done in range(passes):
        todo, total = list(batches(lines_of_a_pass(), rng)), 0.0
        for position, batch in enumerate(todo):
            progress = (done + position / len(todo)) / passes
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(progress / 0.05, 1 - progress)
            loss = loss_of(network, batch, progress)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
            optimiser.step()
            total += loss.item()
        print(
            f"Pass {done + 1} of {passes}: loss {total / len(todo):.3f}, {time.process_time():.0f} s",
            flush=True,
        )


def run(
    train: Callable[[int, int, int, Path | None], Network],
    description: str | None,
    weights: Path,
    *,
    layers: int,
    passes: int,
) -> None:
    """The command line of a script whose `train` takes the layers, the passes, the seed and a start."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--layers", type=int, default=layers)
    parser.add_argument("--passes", type=int, default=passes)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start", type=Path, help="weights to go on from, in place of the pretrained ones")
    parser.add_argument("-o", "--output", type=Path, default=weights)
    options = parser.parse_args()
    train(options.layers, options.passes, options.seed, options.start).save(options.output)
