"""Dialogues as sequences of numbered acts, in the form of the negotiation paper's Table 1."""

import functools
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.acts import RELEASE_TURN, Act
from dialman.corpus.format import Transcript
from dialman.text import folded
from dialman.users.groups import Group

Integers = NDArray[np.int64]
Symbol = tuple[str, str]  # a role and a kind of act
RELEASE = RELEASE_TURN.kind
END: Symbol = ("", "end of dialogue")
MOST_REMEMBERED = 100_000
_Turn = tuple[list[int], int, list[str]]  # its symbols, the release that ends them, and the kinds left out


@functools.lru_cache(4096)
def _kind(word: str) -> str:
    return Act.parse(word).kind


class ActSequences(NamedTuple):
    symbols: Integers  # every dialogue's, end to end
    lengths: Integers
    counted: NDArray[np.bool_]  # which symbols are learned from or scored; the others are only history

    @classmethod
    def of(cls, sequences: Iterable[Sequence[int]]) -> "ActSequences":
        rows = list(sequences)
        symbols = np.fromiter(chain.from_iterable(rows), np.int64)
        return cls(symbols, np.array([len(row) for row in rows], np.int64), np.ones(len(symbols), bool))

    def starts(self) -> Integers:
        return np.cumsum(self.lengths) - self.lengths

    def dialogue_of(self) -> Integers:
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def places(self) -> Integers:
        """Each symbol's position within its dialogue."""
        return np.arange(len(self.symbols)) - np.repeat(self.starts(), self.lengths)

    def counting(self, mask: NDArray[np.bool_]) -> "ActSequences":
        """Only the symbols in `mask` count, and dialogues with none that count are left out."""
        counted = self.counted & mask
        dialogue = self.dialogue_of()
        wanted = np.bincount(dialogue[counted], minlength=len(self.lengths)) > 0
        return ActSequences(self.symbols[wanted[dialogue]], self.lengths[wanted], counted[wanted[dialogue]])


class Encoder:
    """Numbers symbols as it meets them. Acts of a kind outside `kinds` are left out, and counted."""

    def __init__(self, kinds: Collection[str] | None = None, *, ending: bool = False) -> None:
        self.alphabet: dict[Symbol, int] = {END: 0} if ending else {}
        self.left_out: Counter[str] = Counter()
        self.partial = 0  # dialogues that do not count, as they are partly annotated and others are whole
        self.one_sided = 0  # dialogues that do not count, as they have only one of their speakers' acts
        self._kinds, self._ending = kinds, ending
        self._known: dict[tuple[str, ...], _Turn] = {}

    def encode(self, dialogues: Iterable[Transcript], group: Group | None = None) -> ActSequences:
        """One sequence for each dialogue. The acts of those outside `group` do not count."""
        symbols, lengths, partial, one_sided, skipped = array("q"), [], [], [], array("q")
        for dialogue in dialogues:
            sequence = self._sequence(dialogue)
            if group and (outsiders := {folded(role) for role in group.outsiders(dialogue)}):
                theirs = {number for (role, _), number in self.alphabet.items() if role in outsiders}
                skipped.extend(place for place, one in enumerate(sequence, len(symbols)) if one in theirs)
            symbols.fromlist(sequence)
            lengths.append(len(sequence))
            partial.append(dialogue.start.partial)
            one_sided.append(dialogue.only_annotated_role() is not None)
        is_partial, is_one_sided = np.array(partial, bool), np.array(one_sided, bool)
        if not (~is_partial & ~is_one_sided & (np.array(lengths) > 0)).any():
            is_partial[:] = False
        self.partial = int(is_partial.sum())
        self.one_sided = int((is_one_sided & ~is_partial).sum())
        counted = np.repeat(~is_partial & ~is_one_sided, lengths)
        counted[np.array(skipped, np.int64)] = False
        return ActSequences(np.array(symbols, np.int64), np.array(lengths, np.int64), counted)

    def _sequence(self, dialogue: Transcript) -> list[int]:
        """A turn without acts is skipped, and one speaker's turns in a row are joined."""
        sequence: list[int] = []
        known, closing = self._known, -1
        for turn in dialogue.turns:
            said = (turn.role, *turn.acts)
            numbers, release, unwanted = known.get(said) or self._meet(said)
            if unwanted:
                self.left_out.update(unwanted)
            if numbers:
                if release == closing:
                    sequence.pop()
                sequence += numbers
                closing = release
        return [*sequence, self.alphabet[END]] if self._ending and sequence else sequence

    def _meet(self, said: tuple[str, ...]) -> _Turn:
        role, kinds = said[0], [_kind(act.partition(" ")[0]) for act in said[1:]]
        acts = [kind for kind in kinds if kind not in (RELEASE, "")]
        wanted = [kind for kind in acts if self._kinds is None or kind in self._kinds]
        numbers = [self._number(role, kind) for kind in (*wanted, RELEASE) if wanted or RELEASE in kinds]
        if len(self._known) > MOST_REMEMBERED:
            self._known.clear()
        self._known[said] = (
            numbers,
            numbers[-1] if numbers else -1,
            [kind for kind in acts if kind not in wanted],
        )
        return self._known[said]

    def _number(self, role: str, kind: str) -> int:
        return self.alphabet.setdefault((folded(role), kind), len(self.alphabet))
