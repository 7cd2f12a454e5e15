"""Shipped act counts: all that is kept of a public corpus, and enough to fit any n-gram."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import msgspec
import numpy as np

from dialman.corpus.format import Transcript
from dialman.files import shipped_folder, shipped_names
from dialman.users.ngram import ORDERS, UNKNOWN, Grams, count_grams
from dialman.users.sequences import RELEASE, Encoder, Symbol

SUFFIX = ".counts.json"


class ActCounts(msgspec.Struct):
    about: dict[str, str]
    roles: tuple[str, str]
    dialogues: int
    symbols: list[Symbol]
    runs: list[tuple[int, int, int, int, int, int]]  # a 5-gram, newest symbol first, and then its count

    @classmethod
    def of(
        cls, dialogues: Iterable[Transcript], roles: tuple[str, str], about: dict[str, str]
    ) -> "ActCounts":
        encoder = Encoder()
        sequences = encoder.encode(dialogues)
        runs = np.column_stack(count_grams(sequences, max(ORDERS.values()))).tolist()
        return cls(about, roles, int((sequences.lengths > 0).sum()), list(encoder.alphabet), runs)

    def totals(self) -> Counter[Symbol]:
        totals: Counter[Symbol] = Counter()
        for run in self.runs:
            totals[self.symbols[run[0]]] += run[-1]
        return totals

    def left_out(self, kinds: Collection[str]) -> Counter[str]:
        left_out: Counter[str] = Counter()
        for (_, kind), count in self.totals().items():
            if kind not in kinds:
                left_out[kind] += count
        return left_out

    def grams(self, numbers: Sequence[int]) -> Grams:
        """The runs with each symbol renumbered. Those numbered UNKNOWN are cut out of the histories."""
        array = np.array(self.runs)
        # The two negative markers index from the end, and stand for themselves.
        runs = np.array([*numbers, -2, -1])[array[:, :-1]]
        kept = runs[:, 0] != UNKNOWN
        # A turn that lost all its acts is no evidence that people pass.
        closes = np.array([kind == RELEASE for _, kind in self.symbols] + [False, True])[array[:, :-1]]
        order = np.argsort(runs == UNKNOWN, axis=1, kind="stable")
        runs, closes = np.take_along_axis(runs, order, 1), np.take_along_axis(closes, order, 1)
        kept &= ~(closes[:, 0] & closes[:, 1] & (order[:, 1] != 1))
        return Grams(runs[kept], array[kept, -1])


def count_names() -> list[str]:
    return shipped_names("corpora", SUFFIX)


def shipped_counts(name: str) -> ActCounts | None:
    if name.casefold() not in count_names():
        return None
    path = shipped_folder("corpora") / f"{name.casefold()}{SUFFIX}"
    return msgspec.json.decode(path.read_bytes(), type=ActCounts)
