"""What a reader of English is given besides the line, and what it gives back."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from dialman.acts import Act
from dialman.errors import UnclearError

NOT_FOLLOWED = "I did not follow that. Can you say it another way?"


class Remark(NamedTuple):
    """An earlier turn, with divided options as its speaker said them."""

    own: bool  # made by the one who speaks now
    acts: Sequence[Act]
    text: str = ""


class Doubt(NamedTuple):
    """A question about a line, with what its answer will need."""

    question: str
    line: str = ""
    guess: Sequence[Act] = ()  # what a yes would mean
    sure: Sequence[Act] = ()  # the rest of the line, which commits to nothing
    topics: Sequence[str] = ()  # what the question is about
    terms: Mapping[str, str] = MappingProxyType({})  # those that were read
    otherwise: "Doubt | Sequence[Act]" = ()  # what to ask after a no, or what a no would mean
    choices: Sequence[str] = ()  # the options that the question lists, where not all of the topic's


class DoubtError(UnclearError):
    def __init__(self, doubt: Doubt) -> None:
        super().__init__(doubt.question)
        self.doubt = doubt


class Context(NamedTuple):
    remarks: Sequence[Remark] = ()  # the oldest first
    doubt: Doubt | None = None  # what the speaker has just been asked

    @classmethod
    def following(cls, acts: Sequence[Act]) -> "Context":
        """Where nothing is known but the partner's last turn."""
        return cls([Remark(False, acts)])

    @property
    def after(self) -> Sequence[Act]:
        """The partner's last turn."""
        return next((remark.acts for remark in reversed(self.remarks) if not remark.own), ())
