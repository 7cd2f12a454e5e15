"""Which combinations of values are free."""

import base64
import math
import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MOST_ENTRIES = 2_000_000

Entries = NDArray[np.uint32]
Choice = Mapping[int, int]
"""Values by slot, each as its position in the scenario."""

Block = Mapping[int, Sequence[int]]


class Calendar(NamedTuple):
    sizes: tuple[int, ...]  # how many values each slot has
    limited: tuple[int, ...]  # the slots that entries name; any value of another slot is free
    entries: Entries  # [limited slot, entry]

    def _matching(self, choice: Choice) -> NDArray[np.bool_]:
        matching = np.ones(self.entries.shape[1], bool)
        for slot, column in zip(self.limited, self.entries, strict=True):
            if slot in choice:
                matching &= column == choice[slot]
        return matching

    def is_free(self, choice: Choice) -> bool:
        """Whether some entry has all these values."""
        return bool(self._matching(choice).any())

    def options(self, slot: int, choice: Choice) -> NDArray[np.intp]:
        """The values of `slot` that are free with the other slots' values in `choice`."""
        matching = self._matching({other: value for other, value in choice.items() if other != slot})
        if slot not in self.limited:
            return np.arange(self.sizes[slot] if matching.any() else 0)
        return np.flatnonzero(np.bincount(self.entries[self.limited.index(slot)][matching]))

    def conflicts(self, choice: Choice) -> list[int]:
        """The slots to give up so that the rest are free. Earlier slots are kept first."""
        kept: dict[int, int] = {}
        for slot in sorted(choice):
            if self.is_free({**kept, slot: choice[slot]}):
                kept[slot] = choice[slot]
        return [slot for slot in choice if slot not in kept]

    def without(self, block: Block) -> "Calendar":
        inside = np.ones(self.entries.shape[1], bool)
        for slot, values in block.items():
            inside &= np.isin(self.entries[self.limited.index(slot)], values)
        return self._replace(entries=self.entries[:, ~inside])

    def packed(self) -> str:
        """Entries as text. Differences between neighbours in sorted order compress to almost nothing."""
        ordered = self.entries[:, np.lexsort(self.entries[::-1])]
        steps = np.diff(ordered, prepend=np.zeros((len(ordered), 1), np.uint32)).astype("<u4")
        return base64.b64encode(zlib.compress(steps.tobytes())).decode()

    @classmethod
    def unpacked(cls, sizes: Sequence[int], limited: Sequence[int], text: str) -> "Calendar":
        """Raises `ValueError` where the text is damaged."""
        stream = zlib.decompressobj()
        try:
            content = stream.decompress(base64.b64decode(text), 4 * len(limited) * MOST_ENTRIES + 1)
        except zlib.error:
            raise ValueError from None
        entries = np.frombuffer(content, "<u4").reshape(len(limited), -1).cumsum(axis=1, dtype=np.uint32)
        if not stream.eof or (entries.max(axis=1, initial=0) >= [sizes[slot] for slot in limited]).any():
            raise ValueError
        return cls(tuple(sizes), tuple(limited), entries)

    @classmethod
    def of_blocks(cls, sizes: Sequence[int], limited: Sequence[int], blocks: Sequence[Block]) -> "Calendar":
        """Raises `ValueError` where the blocks hold too many entries."""
        axes = [[block.get(slot, range(sizes[slot])) for slot in limited] for block in blocks]
        counts = [math.prod(map(len, block)) for block in axes]
        if sum(counts) > MOST_ENTRIES:
            raise ValueError
        parts = [
            np.array(np.meshgrid(*block, indexing="ij"), np.uint32).reshape(len(limited), entries)
            for block, entries in zip(axes, counts, strict=True)
        ]
        return cls(tuple(sizes), tuple(limited), np.concatenate(parts, axis=1))
