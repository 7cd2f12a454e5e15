"""What training and evaluation share: the limits of a run, and playing it in pieces that can be interrupted."""

import time
from collections.abc import Iterator

from dialman.core.chance import LARGEST_SEED
from dialman.errors import InputError

MOST_DIALOGUES = 2_000_000_000
CHUNK_SECONDS = 0.1  # compiled code cannot be interrupted, so it returns this often
FIRST_CHUNK, MOST_GROWTH = 4, 50


def check_run(dialogues: int, seed: int) -> None:
    if not 1 <= dialogues <= MOST_DIALOGUES:
        raise InputError(f"The number of dialogues must be from 1 to {MOST_DIALOGUES:,}, not {dialogues}.")
    if not 0 <= seed <= LARGEST_SEED:
        raise InputError(f"The seed must be from 0 to {LARGEST_SEED}, not {seed}.")


def chunks(total: int) -> Iterator[tuple[int, int]]:
    """The start and the end of each piece, sized by how long the caller took over the last."""
    first, size = 0, FIRST_CHUNK
    while first < total:
        last, started = min(first + size, total), time.perf_counter()
        yield first, last
        growth = min(MOST_GROWTH, CHUNK_SECONDS / (time.perf_counter() - started + 1e-6))
        first, size = last, int(size * growth) + 1
