"""From the sheets of one file to its dialogues."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from dialman.acts import ActKinds
from dialman.corpus.cells import PlainRow
from dialman.corpus.columns import Named
from dialman.corpus.findings import Findings, UnrecognisedError
from dialman.corpus.format import Transcript
from dialman.corpus.header import OPENING_ROWS, ROWS_ABOVE_HEADER, find_header
from dialman.corpus.mapping import Mapping
from dialman.corpus.rows import Assembler
from dialman.corpus.spreadsheet import Table, uses_na_as_tag
from dialman.text import listed, quoted


class TableImport(NamedTuple):
    named: Named
    header: bool | None
    findings: Findings
    mapping_for: Callable[[str], Mapping]  # is told how the table was read

    def read(self, name: str, sheets: Iterable[tuple[str, Iterator[PlainRow]]]) -> Iterator[Transcript]:
        unread: dict[str, list[PlainRow]] = {}
        read_any = False
        for sheet, rows in sheets:
            place, opening = f"{name}, sheet {sheet}" if sheet else name, list(islice(rows, OPENING_ROWS))
            if not (found := find_header(opening, self.named, self.header)):
                unread |= {place: opening[:ROWS_ABOVE_HEADER]} if opening else {}
                continue
            read_any, (columns, start) = True, found
            assembler = Assembler(self.mapping_for(f"table ({columns})"), self.findings, place)
            if uses_na_as_tag(columns, opening[start:]):
                assembler.labels = assembler.labels.joined(ActKinds(frozenset({"na"})))
            headed = any(columns.headings)
            for line, _ in opening[: start - headed]:
                assembler.note("Rows above the header, passed over", line)
            if headed and self.header is None and self.named.all_by_number():
                assembler.note("Taken as a header (if it is none, add --no-header)", opening[start - 1][0])
            if not columns.dialogue and opening[start:]:
                self.findings.add("No dialogue column (name one with --dialogue-column)", place)
            yield from Table(columns, assembler).read(chain(opening[start:], rows))
        if not read_any:
            raise UnrecognisedError(self._no_header(name, [row for rows in unread.values() for row in rows]))
        for place in unread:
            self.findings.add("Sheets without speaker and act columns, passed over", place)

    def _no_header(self, name: str, rows: list[PlainRow]) -> str:
        if not rows:
            return f"{name} has no rows, or only on hidden sheets. It should have a row for each act."
        line, cells = max(rows, key=lambda row: sum(map(bool, row[1])))
        wanted = f" and with {listed(map(quoted, self.named.names()), 'and')}" if any(self.named) else ""
        columns = listed((f"{quoted(cell)} ({n})" for n, cell in enumerate(cells, 1) if cell), "and")
        return (
            f"{name} has no header with a speaker and an act{wanted}. {f'Line {line}' if line else 'It'} has "
            f"{columns}. Give the columns by heading or by number, with --speaker-column, --act-column and "
            "--dialogue-column."
        )
