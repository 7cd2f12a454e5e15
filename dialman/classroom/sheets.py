"""A teacher's spreadsheet as rows under a header, wherever that header stands."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from dialman.corpus.cells import BROKEN, cell_name
from dialman.corpus.header import ROWS_ABOVE_HEADER
from dialman.corpus.tables import read_sheets
from dialman.errors import InputError
from dialman.text import composed, one_line, quoted

MOST_ROWS = 5000
LONGEST_NAME = 100
_TOTAL = re.compile(r"(?i)((grand )?totals?|sum|count|average|avg|mean|median|points possible)[:.]?")


class Entry(NamedTuple):
    within: str  # empty, or such as "sheet 'Monday', "
    line: int
    cells: dict[str, str]  # by field, for each column that the header has
    columns: list[tuple[str, str | None, str]]  # each one's heading, field and cell, with those of no field

    @property
    def place(self) -> str:
        return f"{self.within}line {self.line}"


def entries(
    path: Path, field_of: Callable[[str], str | None], is_header: Callable[[Sequence[str]], bool]
) -> list[Entry] | None:
    """The rows of every visible sheet that has a header, or None where no sheet has one.

    `field_of` names the field under a heading, and `is_header` says whether a row's fields make a header.
    """
    found: list[Entry] | None = None
    for sheet, rows in read_sheets(path, []):
        within = f"sheet {quoted(sheet)}, " if sheet else ""
        opening = list(islice(rows, ROWS_ABOVE_HEADER + 2))
        named = [[field_of(cell) for cell in cells] for _, cells in opening]
        headers = [place for place, fields in enumerate(named) if is_header(list(filter(None, fields)))]
        if not headers:
            continue
        place = headers[0]
        if place + 1 in headers and sum(map(bool, opening[place][1])) == 1:  # a title, such as "Students"
            place += 1
        (line, headings), fields = opening[place], named[place]
        _refuse_repeats(f"{path}, {within}line {line}", headings, fields)
        body = _body(path, within, headings, fields, chain(opening[place + 1 :], rows))
        found = [*(found or []), *islice(body, MOST_ROWS + 1)]
        if len(found) > MOST_ROWS:
            raise InputError(f"{path} has too many rows: the limit is {MOST_ROWS:,}. Split it.")
    return found


def _refuse_repeats(place: str, headings: list[str], fields: list[str | None]) -> None:
    for column, field in enumerate(fields):
        if field and (first := fields.index(field)) < column:
            raise InputError(
                f"{place}: the columns {quoted(headings[first])} and {quoted(headings[column])} "
                "stand for the same thing. Remove or rename one."
            )


def _body(
    path: Path,
    within: str,
    headings: list[str],
    fields: list[str | None],
    rows: Iterator[tuple[int, list[str]]],
) -> Iterator[Entry]:
    columns: Mapping[str, int] = {field: column for column, field in enumerate(fields) if field}
    titles = list(map(_tidy, headings))
    for line, row in rows:
        row += [""] * (len(headings) - len(row))
        cells = {field: row[column] for field, column in columns.items()}
        if all(cells[field] == headings[column] for field, column in columns.items()):
            continue  # the header again, above another group
        if _TOTAL.fullmatch(row[0]):
            continue
        # A workbook's cells cannot slip, but an unquoted comma in a text table moves all that follow it.
        if not within and any(row[len(headings) :]):
            raise InputError(
                f"{path}, line {line} has more cells than the header. "
                "Put quotation marks round a name or a number that holds a comma."
            )
        for field, cell in cells.items():
            if cell in BROKEN:
                place = f"{path}, {within}cell {cell_name(line, columns[field])}"
                raise InputError(f"{place} holds a broken formula. Type its value.")
        every = list(zip(titles, fields, map(_tidy, row), strict=False))
        yield Entry(within, line, {field: cell for _, field, cell in every if field}, every)


def _tidy(cell: str) -> str:
    return composed(one_line(cell))


def checked_name(name: str) -> str:
    if name and not any(map(str.isalnum, name)):
        raise InputError(f"{quoted(name)} is not a name. Type the student's, or remove the row.")
    if len(name) > LONGEST_NAME:
        raise InputError(
            f"{quoted(name)} is too long: a name may have {LONGEST_NAME} characters. Shorten it."
        )
    return name
