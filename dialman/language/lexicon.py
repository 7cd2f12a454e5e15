"""What a scenario tells the reader of English about itself."""

from collections.abc import Mapping
from decimal import Decimal
from types import MappingProxyType
from typing import NamedTuple

from dialman.language.numbers import number


class Range(NamedTuple):
    """Every number from `low` to `high`, both included, that is a whole number of steps above `low`."""

    low: Decimal
    high: Decimal
    step: Decimal


class Topic(NamedTuple):
    """An issue or a slot."""

    name: str
    options: tuple[str, ...]  # empty for a range
    synonyms: dict[str, tuple[str, ...]]  # other words for the topic's name and for its options
    favourite: str | None = None  # the speaker's best option
    divided: bool = False  # the options count units that the speaker keeps; the rest go to the other side
    reasons: tuple[str, ...] = ()  # sentences that argue about it, whose words help to recognise others
    range: Range | None = None
    unit: str = ""  # of a range, such as "$", "%" or "months"
    labels: Mapping[str, str] = MappingProxyType({})  # how sentences say the topic's name and its options

    @property
    def extent(self) -> tuple[Decimal, Decimal] | None:
        """The least and the greatest of the options that are numbers."""
        values = self.range[:2] if self.range else [n for n in map(number, self.options) if n is not None]
        return (min(values), max(values)) if values else None


class Lexicon(NamedTuple):
    kinds: tuple[str, ...]  # the long names of the acts that the speaker has
    topics: tuple[Topic, ...]
