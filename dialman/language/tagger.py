"""The learned part of the reader: what each stretch of a line does, and what part each word plays in it.

It knows no domain. A file of weights, which a script in `reader/` writes, names its own labels and roles.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum
from functools import lru_cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from dialman.language.encoder import MASK, START, Encoder, Floats, Pieces, softmax
from dialman.language.numbers import digits
from dialman.language.vocabulary import Meaning

MOST_PIECES = 512
# What a change of label costs, in nats, so that one stray word makes no stretch.
_SWITCH, _SWITCH_AT_A_JOIN = 7.0, 1.5
_JOINS = frozenset(
    ["and", "but", "so", "or", "because", "since", "cause", "otherwise", "i", "how", "what", "can"]
)


class Kind(IntEnum):
    PLAIN = 0
    TOPIC = 1
    OPTION = 2
    NUMBER = 3


@dataclass(slots=True, eq=False)
class Word:
    """A word, a number, or a whole phrase that is one of the scenario's names."""

    text: str
    kind: Kind = Kind.PLAIN
    meanings: tuple[Meaning, ...] = ()
    value: Decimal | None = None
    is_sum: bool = False  # a number that is known to be no year, though it looks like one
    role: str = ""  # in training, the true one
    chances: dict[str, float] = field(default_factory=dict)  # of every role, once it is tagged
    labels: dict[str, float] = field(default_factory=dict)  # the chance of every label, at this word

    def chance(self, *roles: str) -> float:
        return sum(self.chances.get(role, role == "stray" and not self.chances) for role in roles)


class Stretch(NamedTuple):
    """Words that together do one thing."""

    label: str
    words: list[Word]
    chances: dict[str, float]  # of every label

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    def chance(self, *labels: str) -> float:
        return sum(self.chances[label] for label in labels)


class Tagged(NamedTuple):
    stretches: list[Stretch]
    traits: dict[str, float]  # the chance that the line as a whole has each

    @property
    def words(self) -> list[Word]:
        return [word for stretch in self.stretches for word in stretch.words]


def pieces_of(word: Word, pieces: Pieces) -> list[int]:
    """Only a number's size shows, and a name shows only where it is made of ordinary words."""
    if word.value is not None:
        return pieces.of(_size(abs(word.value), word.is_sum))
    found = [piece for part in word.text.split() for piece in pieces.of(part)]
    if word.kind is not Kind.PLAIN and len(found) > min(3, len(word.text.split()) + 1):
        return [pieces.ids[MASK]]
    return found


def _size(value: Decimal, is_sum: bool) -> str:
    if value <= 3 and value == int(value):
        return digits(value)
    if 1950 < value < 2035 and value % 50 and not is_sum:
        return "2012"  # most likely a year
    return "8" if value < 13 else "40" if value < 100 else "300" if value < 1000 else "5000"


class Tagger:
    def __init__(self, path: Path) -> None:
        with np.load(path, allow_pickle=False) as file:
            stored = dict(file)
        self._encoder = Encoder(stored)
        self._threads = ThreadpoolController()
        self._direction = lru_cache(maxsize=4096)(self._unit_vector)
        self._states = lru_cache(maxsize=64)(
            self._encode
        )  # a line is read as it is typed, and when it is sent
        self._labels, self._roles, self._traits = (
            stored[f"names.{head}"].tolist() for head in ("labels", "roles", "traits")
        )

    def knows(self, word: str) -> bool:
        return word in self._encoder.pieces.ids

    def likeness(self, words: Sequence[str], others: Sequence[str]) -> Floats:
        """The cosine between each of `words` and each of `others`, out of context."""
        rows, columns = (np.array([self._direction(word) for word in side]) for side in (words, others))
        cosines: Floats = rows @ columns.T
        return cosines

    def _unit_vector(self, word: str) -> Floats:
        vector = self._encoder.embedded(self._encoder.pieces.of(word)).mean(axis=0)
        direction: Floats = vector / np.linalg.norm(vector)
        return direction

    def _encode(self, ids: tuple[int, ...], kinds: tuple[int, ...]) -> Floats:
        # More threads gain nothing on a line, and wait for one another where the machine is busy.
        with self._threads.limit(limits=1):
            return self._encoder(ids, kinds)

    def tag(self, words: Sequence[Word], leaning: Mapping[str, float] | None = None) -> Tagged:
        """Cut `words` into stretches, and give each word its role. `leaning` adds to the log-odds of labels."""
        encoder = self._encoder
        ids, kinds, starts = [encoder.pieces.ids[START]], [int(Kind.PLAIN)], []
        for word in words:
            pieces = pieces_of(word, encoder.pieces)[: (MOST_PIECES - 1) // len(words)]
            starts.append(len(ids))
            ids += pieces
            kinds += [word.kind] * len(pieces)
        state = self._states(tuple(ids), tuple(kinds))[starts]
        for word, chances in zip(words, softmax(encoder.linear("roles", state)), strict=True):
            word.chances = dict(zip(self._roles, chances.tolist(), strict=True))
        odds = np.array([(leaning or {}).get(label, 0) for label in self._labels], np.float32)
        for word, chances in zip(words, softmax(encoder.linear("labels", state) + odds), strict=True):
            word.labels = dict(zip(self._labels, chances.tolist(), strict=True))
        traits = 1 / (1 + np.exp(-encoder.linear("traits", state).max(axis=0)))
        return Tagged(_stretches(words), dict(zip(self._traits, traits.tolist(), strict=True)))


def relabelled(stretch: Stretch, *barred: str) -> list[Stretch]:
    """Its words cut anew, once it is known that they have none of those labels."""
    for word in stretch.words:
        left = 1 - sum(word.labels[label] for label in barred) + 1e-6
        word.labels = {label: chance / left * (label not in barred) for label, chance in word.labels.items()}
    return _stretches(stretch.words)


def _stretches(words: Sequence[Word]) -> list[Stretch]:
    names, chances = list(words[0].labels), np.array([list(word.labels.values()) for word in words])
    stretches = []
    for label, run in groupby(enumerate(_best_path(chances, _switch_costs(words))), key=lambda step: step[1]):
        places = [place for place, _ in run]
        mean = dict(zip(names, chances[places].mean(axis=0).tolist(), strict=True))
        stretches.append(Stretch(names[label], [words[place] for place in places], mean))
    return stretches


def _switch_costs(words: Sequence[Word]) -> list[float]:
    """What it costs to begin a stretch after each word."""
    return [
        _SWITCH_AT_A_JOIN if word.text in ".,;!?" or following.text in _JOINS else _SWITCH
        for word, following in pairwise(words)
    ]


def _best_path(chances: Floats, costs: Sequence[float]) -> list[int]:
    """Viterbi's algorithm, where a change costs the same whatever the two labels."""
    scores = np.log(chances + 1e-9)
    for place, cost in enumerate(costs):
        scores[place + 1] += np.maximum(scores[place], scores[place].max() - cost)
    path = [int(scores[-1].argmax())]
    for before, cost in zip(scores[-2::-1], costs[::-1], strict=True):
        path.append(path[-1] if before[path[-1]] >= before.max() - cost else int(before.argmax()))
    return path[::-1]
