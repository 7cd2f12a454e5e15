"""Speech acts as values, and the syntax that they are typed in."""

import re
from functools import lru_cache
from typing import NamedTuple

from dialman.text import folded

MOST_ACTS_IN_A_TURN = 8
LONGEST_LINE = 4000


class Argument(NamedTuple):
    """`name=value`, or a bare word, which has no name."""

    name: str
    value: str

    def __str__(self) -> str:
        return f"{self.name}={self.value}" if self.name else self.value


class Act(NamedTuple):
    kind: str
    arguments: tuple[Argument, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.kind, *map(str, self.arguments)])

    @classmethod
    @lru_cache(4096)  # reading a line looks back over every act of its dialogue
    def parse(cls, text: str) -> "Act":
        """Split one typed act into its words. Whether they mean anything is the domain's to say."""
        joined = "=".join(part.strip() for part in folded(text).split("="))
        # A comma separates words, as in the paper's `offer,middle`, except within a number.
        kind, *words = re.sub(r"(?<!\d),|,(?!\d{3})", " ", joined).split() or [""]
        return cls(kind, tuple(Argument(*word.rpartition("=")[::2]) for word in words))


class ActKinds(NamedTuple):
    """The kinds of act that a corpus's labels may name without a mapping."""

    names: frozenset[str] = frozenset()
    taking_a_word: frozenset[str] = frozenset()  # those whose value may follow a comma, as in `offer,middle`

    def joined(self, other: "ActKinds") -> "ActKinds":
        return ActKinds(self.names | other.names, self.taking_a_word | other.taking_a_word)


RELEASE_TURN = Act("release_turn")


def parse_turn(line: str) -> list[Act]:
    return [Act.parse(part) for part in line.split(";") if part.strip()]
