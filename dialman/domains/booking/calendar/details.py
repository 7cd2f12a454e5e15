"""A calendar's other columns, such as a price or a room, which a caller can ask about."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from dialman.domains.booking.calendar.entries import Calendar, Choice, Entries
from dialman.domains.booking.spec import PackedDetail


class Detail(NamedTuple):
    """The free entries, with one more slot, whose values are the column's texts."""

    texts: list[str]
    entries: Calendar

    @classmethod
    def of(cls, calendar: Calendar, cells: Sequence[str], column: Entries) -> Self:
        """Only what free entries say is kept, since a taken row's cell may be a customer's."""
        used, places = np.unique(column, return_inverse=True)
        entries = np.vstack([calendar.entries, places]).astype(np.uint32)
        return cls([cells[cell] for cell in used], Calendar(*_widened(calendar, len(used)), entries))

    @classmethod
    def unpacked(cls, calendar: Calendar, packed: PackedDetail) -> Self:
        """Raises `ValueError` where it is damaged."""
        return cls(packed.texts, Calendar.unpacked(*_widened(calendar, len(packed.texts)), packed.entries))

    def packed(self) -> PackedDetail:
        return PackedDetail(self.texts, self.entries.packed())

    def given(self, choice: Choice) -> list[str]:
        """The texts of the entries that have these values."""
        return [self.texts[text] for text in self.entries.options(self.entries.limited[-1], choice)]


def _widened(calendar: Calendar, texts: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    return (*calendar.sizes, max(texts, 1)), (*calendar.limited, len(calendar.sizes))
