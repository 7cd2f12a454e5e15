"""Dialogues from a table with a row for each act or utterance."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

from dialman.corpus.columns import Columns, Named, find_columns, plain
from dialman.corpus.format import Attribute, Transcript
from dialman.corpus.labels import NO_LABEL
from dialman.corpus.mapping import key
from dialman.corpus.rows import Assembler
from dialman.corpus.tables import Row
from dialman.text import quoted

ROWS_ABOVE_HEADER = 50
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d{1,17}([eE][+-]\d\d)?)?")
_WHOLE = re.compile(r"(\d+)[.,]0+")


def find_header(rows: Iterable[Row], named: Named, above: list[Row]) -> Columns | None:
    """Reads up to the header, and adds the rows before it to `above`."""
    for row in islice(rows, ROWS_ABOVE_HEADER + 1):
        if columns := find_columns(row.cells, named):
            return columns
        above.append(row)
    return None


def read_table(rows: Iterable[Row], columns: Columns, assembler: Assembler) -> list[Transcript]:
    width, others = len(columns.headings), columns.others()
    # A column that the table lacks is read from an empty cell past the last.
    of_dialogue, of_text, of_person, of_turn = (
        width if column is None else column
        for column in (columns.dialogue, columns.text, columns.participant, columns.turn)
    )
    people = _People(columns, [column for column in (of_person, *others) if column < width], assembler)
    dialogue, turn, last_line, blocks = "", 0.0, 0, 0
    for line, cells in rows:
        if any(cells[width:]):
            assembler.note("Rows with more cells than the header, left out", line)
            continue
        cells += [""] * (width + 1 - len(cells))
        speaker, labels = cells[columns.speaker], ";".join([cells[column] for column in columns.acts])
        if speaker == columns.headings[columns.speaker] and cells[:width] == columns.headings:
            continue
        if not speaker:
            assembler.note("Rows without a speaker, left out", line)
            continue
        if columns.dialogue is None:
            restarted = cells[of_turn] in ("0", "1") and float(cells[of_turn]) < turn
            blocks += not blocks or restarted or (columns.turn is None and line > last_line)
            dialogue, last_line = str(blocks), line + 1 + "".join(cells).count("\n")
        elif cells[of_dialogue]:
            dialogue = cells[of_dialogue]
        elif dialogue:
            assembler.note("Rows without a dialogue, given to the one above", line)
        else:
            assembler.note("Rows without a dialogue, left out", line)
            continue
        if cells[of_turn].isdecimal():
            turn = float(cells[of_turn])
        elif dialogue not in assembler.drafts:
            turn = 0
        if whole := speaker[-1] == "0" and _WHOLE.fullmatch(speaker):
            speaker = whole[1]
        role = assembler.add(line, dialogue, speaker, labels, cells[of_text], turn)
        people.add(line, dialogue, role, cells)
    people.settle()
    return assembler.dialogues()


class _People:
    """Any other column is an attribute, if it mostly stays the same for each participant in a dialogue."""

    def __init__(self, columns: Columns, kept: list[int], assembler: Assembler) -> None:
        self.columns, self.kept, self.assembler = columns, kept, assembler
        self.values: dict[tuple[str, str], list[str]] = {}
        self.changes: dict[int, dict[tuple[str, str], int]] = {column: {} for column in kept}
        self.first_lines: dict[tuple[str, str], int] = {}
        self.repeated: set[tuple[str, str]] = set()

    def add(self, line: int, dialogue: str, role: str, cells: list[str]) -> None:
        if not self.kept:
            return
        who, found = (dialogue, role), [cells[column] for column in self.kept]
        known = self.values.setdefault(who, found)
        if known is found:
            self.first_lines[who] = line
            return
        self.repeated.add(who)
        if known != found:
            for place, (old, new) in enumerate(zip(known, found, strict=True)):
                known[place] = old or new
                if old and new and key(old) != key(new) and _typed(old) != _typed(new):
                    self.changes[self.kept[place]].setdefault(who, line)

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
            if len(lines) > max(1, len(self.repeated) / 10):
                self.assembler.note(f"Column {quoted(heading)} varies for a participant, left out", lines[0])
                continue
            for line in lines:
                self.assembler.note(f"Column {quoted(heading)} changes, and its first value is kept", line)
            if column != self.columns.participant:
                self._check_numbers(place, heading)
            # `id` is the participant's, so another column of that name must not pass for it.
            name = plain(heading) if plain(heading) != "id" else "id_column"
            names[place] = "id" if column == self.columns.participant else name
        for (dialogue, role), values in self.values.items():
            found = {name: values[place] for place, name in names.items()}
            if known := {
                n: v if n == "id" else _typed(v) for n, v in found.items() if v.casefold() not in NO_LABEL
            }:
                self.assembler.drafts[dialogue].participants[role] = known


@functools.lru_cache(4096)
def _typed(cell: str) -> Attribute:
    cell = unicodedata.normalize("NFKC", cell)
    # 1,234 could be either a thousand or a fraction, so it stays as text.
    if not _NUMBER.fullmatch(cell) or re.search(r",\d{3}$", cell):
        return cell
    number = float(cell.replace(",", "."))
    return int(number) if number.is_integer() else number
