"""Participants' attributes, from a table's other columns."""

import functools
import re
import unicodedata

from dialman.corpus.columns import Columns, plain
from dialman.corpus.format import Attribute
from dialman.corpus.labels import MISSING
from dialman.corpus.mapping import key
from dialman.corpus.rows import Assembler
from dialman.text import quoted

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d{1,17}([eE][+-]\d\d)?)?")
Speaker = tuple[str, str]  # a dialogue and a role


class People:
    """Any other column is an attribute, if it mostly stays the same for each participant in a dialogue."""

    def __init__(self, columns: Columns, kept: list[int], assembler: Assembler) -> None:
        self.columns, self.kept, self.assembler = columns, kept, assembler
        self.values: dict[Speaker, tuple[str, ...]] = {}
        self.first_lines: dict[Speaker, int] = {}
        self.changes: dict[int, dict[Speaker, int]] = {column: {} for column in kept}

    def add(self, line: int, who: Speaker, found: tuple[str, ...]) -> None:
        if who not in self.values:
            self.values[who], self.first_lines[who] = found, line
            return
        known = self.values[who]
        for column, old, new in zip(self.kept, known, found, strict=False):
            differs = old != new and old and new and who not in self.changes[column]
            if differs and key(old) != key(new) and _typed(old) != _typed(new):
                self.changes[column][who] = line
        if "" in known[: len(self.kept)]:
            self.values[who] = tuple(old or new for old, new in zip(known, found, strict=True))

    def _check_numbers(self, place: int, heading: str) -> None:
        given = {who: found[place] for who, found in self.values.items() if found[place] not in MISSING}
        words = [who for who, cell in given.items() if isinstance(_typed(cell), str)]
        for who in words if len(words) < len(given) / 2 else ():
            self.assembler.note(
                f"Not a number in column {quoted(heading)}, kept as text", self.first_lines[who]
            )

    def settle(self) -> dict[str, dict[str, dict[str, Attribute]]]:
        """By dialogue and role, each participant's attributes."""
        names = {}
        for place, column in enumerate(self.kept):
            heading, lines = self.columns.name(column), sorted(self.changes[column].values())
            if lines and column == self.columns.time:
                continue
            if len(lines) > max(1, len(self.values) / 10):
                self.assembler.note(f"Column {quoted(heading)} varies for a participant, left out", lines[0])
                continue
            for line in lines:
                self.assembler.note(f"Column {quoted(heading)} changes, and its first value is kept", line)
            if column != self.columns.participant:
                self._check_numbers(place, heading)
            # `id` is the participant's, so another column of that name must not pass for it.
            name = plain(heading) if plain(heading) != "id" else "id_column"
            names[place] = "id" if column == self.columns.participant else name
        described: dict[tuple[str, ...], dict[str, Attribute]] = {}  # one person is in many dialogues
        casts: dict[str, dict[str, dict[str, Attribute]]] = {}
        for (dialogue, role), values in self.values.items():
            if values not in described:
                described[values] = {
                    name: values[place] if name == "id" else _typed(values[place])
                    for place, name in names.items()
                    if values[place] not in MISSING
                }
            if described[values]:
                casts.setdefault(dialogue, {})[role] = described[values].copy()
        return casts


@functools.lru_cache(4096)
def _typed(cell: str) -> Attribute:
    cell = unicodedata.normalize("NFKC", cell)
    # 1,234 could be either a thousand or a fraction, so it stays as text.
    if not _NUMBER.fullmatch(cell) or re.search(r",\d{3}$", cell):
        return cell
    number = float(cell.replace(",", "."))
    return int(number) if number.is_integer() else number
