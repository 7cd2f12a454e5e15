"""Dialogues from a table with a row for each act or utterance."""

import functools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import itemgetter

from dialman.corpus.cells import BROKEN, PlainRow, cell_name
from dialman.corpus.columns import Columns
from dialman.corpus.format import Transcript
from dialman.corpus.labels import MISSING
from dialman.corpus.order import dotted_numbers, in_order, moment, separated
from dialman.corpus.people import People
from dialman.corpus.rows import LINE, Assembler, Converted, Said
from dialman.progress import report_progress
from dialman.text import quoted

_WHOLE = re.compile(r"^(\d+)[.,]0+$")
Name = tuple[str, ...]  # a dialogue's cell in each of the columns that name it
_turn_number = functools.lru_cache(4096)(moment)


def uses_na_as_tag(columns: Columns, opening: list[PlainRow]) -> bool:
    """`NA` is how R writes a gap, except among other short tags in capitals, such as SD and QY."""
    labels = {cell for _, cells in opening for cell in cells[columns.acts[0] :][:1]} - MISSING
    short = [label for label in labels if len(label) <= 2 and label.isupper()]
    return len(columns.acts) == 1 and len(short) > len(labels) / 2


class Table:
    def __init__(self, columns: Columns, assembler: Assembler) -> None:
        self.columns, self.assembler = columns, assembler
        kept = [column for column in (columns.participant, *columns.others()) if column is not None]
        self._people = People(columns, kept, assembler)
        self._blocks: dict[Name, list[list[Said]]] = {}  # the runs of rows that have each name
        self._untimed: set[int] = set()  # lines
        self._dotted: dict[int, str] = {}  # by line, the cells such as 1.10 that number the rows

    def read(self, rows: Iterable[PlainRow]) -> list[Transcript]:
        self._gather(rows)
        self._renumber()
        dialogues = list(self._dialogues())
        casts = self._people.settle()
        for dialogue in dialogues:
            dialogue.start.participants = casts.get(dialogue.start.id, {})
        self.assembler.check_roles(dialogues)
        return dialogues

    def _gather(self, rows: Iterable[PlainRow]) -> None:
        columns, note, width = self.columns, self.assembler.note, len(self.columns.headings)
        # A column that the table lacks is read from an empty cell past the last.
        of_text, of_turn, of_time = (
            width if c is None else c for c in (columns.text, columns.turn, columns.time)
        )
        said_in, name_in = (
            itemgetter(columns.speaker, *columns.acts),
            itemgetter(*columns.dialogue, width, width),
        )
        person_in = itemgetter(*self._people.kept, width, width)
        of_number = of_time if columns.turn is None and columns.counts_rows(columns.time) else of_turn
        known: dict[tuple[str, ...], Converted] = {}
        cast: dict[str, tuple[str, ...]] = {}  # each role's last cells, which its next row shares if it can
        name: Name = ()
        block: list[Said] = []
        turn, time, next_line = 0.0, 0.0, 0
        for line, cells in rows:
            if len(cells) != width:
                if any(cells[width:]):
                    note("Rows with more cells than the header, left out", line)
                    continue
                cells = (cells + [""] * width)[:width]
            if not BROKEN.isdisjoint(cells):
                self._empty_broken(cells, line)
            cells.append("")
            if (converted := known.get(said := said_in(cells))) is None:
                if not said[0]:
                    note("Rows without a speaker, left out", line)
                    continue
                if said == said_in(columns.headings):
                    continue  # the header again, as where tables were pasted together
                speaker = _WHOLE.sub(r"\1", said[0])
                converted = known[said] = self.assembler.convert(line, speaker, ";".join(said[1:]))
            if not converted[1] and of_text < width and not cells[of_text] and not any(said[1:]):
                note("Rows with neither a label nor text, left out", line)
                next_line = line + 1
                continue
            number = _turn_number(cells[of_turn]) if cells[of_turn] else None
            if not columns.dialogue:
                # Numbers that fall back where another speaker's rows begin are put in order later.
                restarted = number in (0, 1) and number < turn and len(cast) > 1
                gap = columns.turn is None and line > next_line and (columns.time is None or len(cast) > 1)
                following = (str(len(self._blocks) + 1),) if not name or restarted or gap else name
                next_line = line + 1 + "".join(cells).count("\n")
            elif (following := name_in(cells)) != name and not (
                following := self._filled(following, name, line)
            ):
                continue
            if following != name:
                name, block, cast, blocks = following, [], {}, self._blocks.setdefault(following, [])
                turn, time = blocks[-1][-1][:2] if blocks else (0, 0)
                blocks.append(block)
            if "." in cells[of_number]:
                self._dotted[line] = cells[of_number]
            if number is not None:
                turn = number
            if of_time < width:
                if (when := moment(cells[of_time])) is None:
                    self._untimed.add(line)
                else:
                    time = when
            role, acts, findings = converted
            for finding in findings:
                note(finding, line)
            if cast.get(role) != (person := person_in(cells)):
                cast[role] = person
            block.append((turn, time, role, acts, cells[of_text], line, cast[role]))

    def _empty_broken(self, cells: list[str], line: int) -> None:
        for column, cell in enumerate(cells):
            if cell in BROKEN and not (cell in MISSING and column in self.columns.acts):
                cells[column] = ""
                self.assembler.findings.add(
                    "Cells with an error or a formula with no saved value, read as empty",
                    f"{self.assembler.place}, cell {cell_name(line, column)}",
                )

    def _renumber(self) -> None:
        if not (numbers := dotted_numbers(self._dotted)):
            return
        for block in chain.from_iterable(self._blocks.values()):
            number, was = 0.0, None
            for place, row in enumerate(block):
                turn, time = row[:2]
                own = time if self.columns.turn is None else turn
                # A row with no number of its own stays with the one above.
                number, was = numbers.get(row[LINE], number if own == was else own), own
                block[place] = (
                    (turn, number, *row[2:]) if self.columns.turn is None else (number, time, *row[2:])
                )

    def _filled(self, cells: Name, above: Name, line: int) -> Name:
        """An empty cell stands for the one above it."""
        if not any(cells):
            fate = "given to the one above" if above else "left out"
            self.assembler.note(f"Rows without a dialogue, {fate}", line)
            return above
        return tuple(_WHOLE.sub(r"\1", cell) or old for cell, old in zip(cells, above or cells, strict=True))

    def _dialogues(self) -> Iterator[Transcript]:
        last, total = max(len(self.columns.dialogue) - 1, 0), len(self._blocks)
        shared = len({name[last] for name in self._blocks}) < total
        used: Counter[str] = Counter()
        for number, name in enumerate(list(self._blocks)):
            report_progress(f"Putting {self.assembler.place} in order", number, total)
            own = "/".join(filter(None, name)) if shared else name[last]
            for rows in self._parts(own, self._blocks.pop(name)):
                used[own] += 1
                unique = own if used[own] == 1 else f"{own} ({used[own]})"
                cast: dict[str, tuple[str, ...]] = {}
                for _, _, role, _, _, line, person in rows if self._people.kept else ():
                    if cast.get(role) is not person:
                        cast[role] = person
                        self._people.add(line, (unique, role), person)
                yield self.assembler.dialogue(unique, rows)

    def _parts(self, name: str, blocks: list[list[Said]]) -> Iterator[list[Said]]:
        def note(finding: str) -> None:
            self.assembler.findings.add(finding, f"{self.assembler.place}, dialogue {name}")

        for rows in separated(blocks, self.columns.participant is not None, note):
            timed = self.columns.time is not None
            if self._untimed and (lines := [row[LINE] for row in rows if row[LINE] in self._untimed]):
                timed, heading = len(lines) < len(rows) / 2, quoted(self.columns.name(self.columns.time or 0))
                if timed:
                    for line in lines:
                        self.assembler.note(
                            f"Rows without a time in {heading}, kept after the one above", line
                        )
                else:
                    note(f"Dialogues without readable times in {heading}, not ordered by them")
            yield from in_order(rows, timed, note)
