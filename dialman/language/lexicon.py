"""What a scenario tells the reader of English about itself."""

from collections.abc import Mapping
from decimal import Decimal
from types import MappingProxyType
from typing import NamedTuple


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
    labels: Mapping[str, str] = MappingProxyType({})  # how sentences say the topic's name and its options


class Lexicon(NamedTuple):
    kinds: tuple[str, ...]  # the long names of the acts that the speaker has
    topics: tuple[Topic, ...]
