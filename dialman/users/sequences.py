"""Dialogues as sequences of numbered acts, in the form of the negotiation paper's Table 1."""

from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.acts import RELEASE_TURN, Act
from dialman.corpus.format import Transcript
from dialman.users.groups import Group

Integers = NDArray[np.int64]
Symbol = tuple[str, str]  # a role and a kind of act
RELEASE = RELEASE_TURN.kind
END: Symbol = ("", "end of dialogue")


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
        self.partial = (
            0  # dialogues that do not count, as they are only partly annotated and others are whole
        )
        self._kinds, self._ending = kinds, ending
        self._known: dict[tuple[str, str], int | str] = {}

    def encode(self, dialogues: Iterable[Transcript], group: Group | None = None) -> ActSequences:
        """One sequence for each dialogue. The acts of those outside `group` do not count."""
        symbols, lengths, counted = array("q"), array("q"), bytearray()
        partial = []
        for dialogue in dialogues:
            partial.append(dialogue.start.partial)
            outsiders = group.outsiders(dialogue) if group else ()
            before = len(symbols)
            for role, turn in self._turns(dialogue):
                symbols.extend(turn)
                counted += (b"\0" if role in outsiders else b"\1") * len(turn)
            if self._ending and len(symbols) > before:
                symbols.append(self.alphabet[END])
                counted.append(1)
            lengths.append(len(symbols) - before)
        whole = np.ones(len(partial), bool) if all(partial) else ~np.array(partial)
        self.partial += int((~whole).sum())
        wanted = np.array(counted, bool) & np.repeat(whole, lengths)
        return ActSequences(np.array(symbols, np.int64), np.array(lengths, np.int64), wanted)

    def _turns(self, dialogue: Transcript) -> list[tuple[str, list[int]]]:
        """Each closed turn. A turn without acts is skipped, and one speaker's turns in a row are joined."""
        turns: list[tuple[str, list[int]]] = []
        known = self._known
        for turn in dialogue.turns:
            role, numbers, passed = turn.role, [], False
            for act in turn.acts:
                key = role, act.partition(" ")[0]
                number = known[key] if key in known else self._meet(*key)
                if isinstance(number, int):
                    numbers.append(number)
                elif number == RELEASE:
                    passed = True
                else:
                    self.left_out[number] += 1
            if turns and turns[-1][0] == role:
                turns[-1][1].extend(numbers)
            elif numbers or passed:
                turns.append((role, numbers))
        for role, numbers in turns:
            numbers.append(self._number(role, RELEASE))
        return turns

    def _meet(self, role: str, word: str) -> int | str:
        """The symbol's number, or the kind's name where it gets none here."""
        kind = Act.parse(word).kind
        wanted = kind not in (RELEASE, "") and (self._kinds is None or kind in self._kinds)
        found = self._known[role, word] = self._number(role, kind) if wanted else kind
        return found

    def _number(self, role: str, kind: str) -> int:
        return self.alphabet.setdefault((role.casefold(), kind), len(self.alphabet))
