"""What a scenario tells the reader of English about itself."""

from typing import NamedTuple


class Topic(NamedTuple):
    """An issue or a slot."""

    name: str
    options: tuple[str, ...]
    synonyms: dict[str, tuple[str, ...]]  # other words for the topic's name and for its options
    favourite: str | None = None  # the speaker's best option
    divided: bool = False  # the options count units that the speaker keeps; the rest go to the other side
    reasons: tuple[str, ...] = ()  # sentences that argue about it, whose words help to recognise others


class Lexicon(NamedTuple):
    kinds: tuple[str, ...]  # the long names of the acts that the speaker has
    topics: tuple[Topic, ...]
