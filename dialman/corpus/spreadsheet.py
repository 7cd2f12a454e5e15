"""Dialogues from a table with a row for each act or utterance."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from itertools import islice
from operator import eq, itemgetter

from dialman.corpus.cells import PlainRow
from dialman.corpus.columns import Columns, Named, find_columns, plain
from dialman.corpus.format import Attribute, Transcript
from dialman.corpus.labels import NO_LABEL
from dialman.corpus.mapping import key
from dialman.corpus.rows import Assembler, Converted
from dialman.text import quoted

ROWS_ABOVE_HEADER = 50
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d{1,17}([eE][+-]\d\d)?)?")
_WHOLE = re.compile(r"^(\d+)[.,]0+$")
Speaker = tuple[str, str]  # a dialogue and a role


def find_header(rows: Iterable[PlainRow], named: Named, above: list[PlainRow]) -> Columns | None:
    """Reads up to the header, and adds the rows before it to `above`."""
    for row in islice(rows, ROWS_ABOVE_HEADER + 1):
        if columns := find_columns(row[1], named):
            return columns
        above.append(row)
    return None


def guess_dialogue(columns: Columns, opening: list[PlainRow]) -> Columns:
    """With no better heading, `id` names the dialogue if it repeats. Otherwise it only numbers the rows."""
    for column in columns.others() if columns.dialogue is None else ():
        ids = [cells[column : column + 1] for _, cells in opening]
        if plain(columns.headings[column]) == "id" and any(map(eq, ids, ids[1:])):
            return columns._replace(dialogue=column)
    return columns


def read_table(rows: Iterable[PlainRow], columns: Columns, assembler: Assembler) -> list[Transcript]:
    width = len(columns.headings)
    # A column that the table lacks is read from an empty cell past the last.
    of_dialogue, of_text, of_person, of_turn = (
        width if column is None else column
        for column in (columns.dialogue, columns.text, columns.participant, columns.turn)
    )
    people = _People(columns, [c for c in (of_person, *columns.others()) if c < width], assembler)
    said_in, person_in = itemgetter(columns.speaker, *columns.acts), itemgetter(*people.kept, width, width)
    known: dict[tuple[str, ...], Converted] = {}
    cast: dict[str, tuple[str, ...]] = {}  # the cells about each role in its last row of this dialogue
    dialogue, turn, next_line = "", 0, 0
    for line, cells in rows:
        if len(cells) != width:
            if any(cells[width:]):
                assembler.note("Rows with more cells than the header, left out", line)
                continue
            cells[len(cells) :] = [""] * (width - len(cells))
            del cells[width:]
        cells.append("")
        if (converted := known.get(said := said_in(cells))) is None:
            if said == said_in(columns.headings):
                continue  # the header again, as where tables were pasted together
            if not said[0]:
                assembler.note("Rows without a speaker, left out", line)
                continue
            converted = known[said] = assembler.convert(line, _WHOLE.sub(r"\1", said[0]), ";".join(said[1:]))
        if cells[of_dialogue] != dialogue or not dialogue:
            if cells[of_dialogue]:
                dialogue = cells[of_dialogue]
            elif columns.dialogue is None:
                restarted = cells[of_turn] in ("0", "1") and int(cells[of_turn]) < turn
                if not dialogue or restarted or (columns.turn is None and line > next_line):
                    dialogue = str(len(assembler.rows) + 1)
                next_line = line + 1 + "".join(cells).count("\n")
            elif dialogue:
                assembler.note("Rows without a dialogue, given to the one above", line)
            else:
                assembler.note("Rows without a dialogue, left out", line)
                continue
            earlier, cast = assembler.rows[dialogue], {}
            turn = earlier[-1][0] if earlier else 0
        if cells[of_turn] and cells[of_turn].isdecimal():
            turn = int(cells[of_turn][:18])
        role, acts, findings = converted
        if findings:
            for finding in findings:
                assembler.note(finding, line)
        earlier.append((turn, role, acts, cells[of_text]))
        if cast.get(role) != (person := person_in(cells)):
            cast[role] = person
            people.add(line, (dialogue, role), person)
    people.settle()
    return assembler.dialogues()


class _People:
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
        given = {
            who: found[place] for who, found in self.values.items() if found[place].casefold() not in NO_LABEL
        }
        words = [who for who, cell in given.items() if isinstance(_typed(cell), str)]
        for who in words if len(words) < len(given) / 2 else ():
            self.assembler.note(
                f"Not a number in column {quoted(heading)}, kept as text", self.first_lines[who]
            )

    def settle(self) -> None:
        names = {}
        for place, column in enumerate(self.kept):
            heading, lines = self.columns.headings[column], list(self.changes[column].values())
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
        for (dialogue, role), values in self.values.items():
            if values not in described:
                described[values] = {
                    name: values[place] if name == "id" else _typed(values[place])
                    for place, name in names.items()
                    if values[place].casefold() not in NO_LABEL
                }
            if described[values]:
                self.assembler.participants[dialogue][role] = described[values].copy()


@functools.lru_cache(4096)
def _typed(cell: str) -> Attribute:
    cell = unicodedata.normalize("NFKC", cell)
    # 1,234 could be either a thousand or a fraction, so it stays as text.
    if not _NUMBER.fullmatch(cell) or re.search(r",\d{3}$", cell):
        return cell
    number = float(cell.replace(",", "."))
    return int(number) if number.is_integer() else number
