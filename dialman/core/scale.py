"""Evenly spaced numbers, which serve as an issue's options without ever being listed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import overload

_NUMBER = re.compile(r"-?\d{1,20}(\.\d{1,20})?")
ROUND_STEPS: list[int] = [digit * 10**power for power in range(7) for digit in (1, 2, 5)]


def decimal(number: float) -> Decimal:
    """The number as it was written: 0.1, and not the nearest binary fraction."""
    return Decimal(repr(number))


def number_in(word: str) -> Decimal | None:
    return Decimal(word) if _NUMBER.fullmatch(word) else None


@dataclass(frozen=True)
class Scale(Sequence[str]):
    """Each number is written in one way, with no separators or trailing zeros."""

    low: Decimal
    high: Decimal
    step: Decimal

    def __len__(self) -> int:
        return int((self.high - self.low) / self.step) + 1

    @overload
    def __getitem__(self, position: int) -> str: ...
    @overload
    def __getitem__(self, position: slice) -> Sequence[str]: ...
    def __getitem__(self, position: int | slice) -> str | Sequence[str]:
        places = range(len(self))[position]
        if isinstance(places, range):
            return [self[place] for place in places]
        return format((self.low + places * self.step).normalize() + 0, "f")

    def __contains__(self, word: object) -> bool:
        number = number_in(word) if isinstance(word, str) else None
        return number is not None and self.low <= number <= self.high and not (number - self.low) % self.step

    def index(self, word: str, start: int = 0, stop: int = 0) -> int:
        if word not in self:
            raise ValueError(word)
        return round(self.position(Decimal(word)))

    def position(self, number: Decimal) -> float:
        """It is fractional between two steps, and may lie beyond either end."""
        return float((number - self.low) / self.step)

    def stride(self, most: int) -> int:
        """The least round number of steps that crosses the scale in `most` strides."""
        return next(steps for steps in ROUND_STEPS if steps * most >= len(self) - 1)
