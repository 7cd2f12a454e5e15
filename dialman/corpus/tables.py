"""Rows of CSV, TSV and Excel tables, as spreadsheets save them."""

import csv
import datetime
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TextIO

from dialman.errors import InputError
from dialman.files import MEGABYTE, StrPath, explained
from dialman.text import one_line, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
LARGEST_TABLE = 1024 * MEGABYTE  # for a workbook, once unpacked
MOST_CELLS = 50_000_000  # in one sheet, counting the empty ones between its corners
SAMPLE = 1 << 16
_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')


class Row(NamedTuple):
    line: int  # where the row starts, from 1
    cells: list[str]  # without spaces around them


PlainRow = tuple[int, list[str]]  # a Row without its names, which are slow to make by the million


def read_rows(path: StrPath, encoding: str | None = None) -> Iterator[Row]:
    """The rows that are not empty, of a text table or of a workbook's first sheet that has any."""
    for _, rows in read_sheets(path, encoding):
        if first := next(rows, None):
            yield from map(Row._make, chain([first], rows))
            return


def read_sheets(path: StrPath, encoding: str | None = None) -> Iterator[tuple[str, Iterator[PlainRow]]]:
    """Each sheet's name and rows. A text table is one sheet without a name."""
    file = Path(path)
    if file.suffix.casefold() in WORKBOOKS:
        yield from _workbook(file)
    else:
        yield "", _text_rows(file, encoding)


@contextmanager
def opened_text(path: Path, encoding: str | None) -> Iterator[TextIO]:
    codec = "utf-8-sig" if (encoding or "utf-8").casefold() in ("utf-8", "utf8") else encoding
    with explained(path, "read"):
        if path.stat().st_size > LARGEST_TABLE:
            raise InputError(f"{path} is too large: the limit is {LARGEST_TABLE // MEGABYTE} MB. Split it.")
        try:
            file = path.open(encoding=codec, newline="")
        except LookupError:
            raise InputError(f"There is no encoding {quoted(str(encoding))}. Try cp1252 or utf-16.") from None
        try:
            with file:
                yield file
        except UnicodeError:
            raise NotTextError(
                f"{path} is not {encoding or 'UTF-8'} text. Save it as CSV UTF-8 or xlsx."
            ) from None


class NotTextError(InputError):
    """A file's bytes are not text in the encoding that it was read with."""


def _text_rows(path: Path, encoding: str | None) -> Iterator[PlainRow]:
    with opened_text(path, encoding) as file:
        sample = file.readlines(SAMPLE)
        if any("\0" in line for line in sample):
            raise NotTextError(
                f"{path} holds NUL bytes, so it is not UTF-8 text. Save it as CSV UTF-8 or xlsx."
            )
        # Excel reads a first line such as `sep=;` as the separator.
        named = re.fullmatch(r'"?sep=([^\r\n"])"?\s*', sample[0], re.IGNORECASE) if sample else None
        separator, done, quoting = named[1] if named else _separator(sample), int(bool(named)), True
        while True:
            file.seek(0)
            skipped, lines = done, islice(file, done, None)
            reader = csv.reader(
                lines,
                delimiter=separator,
                quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
                skipinitialspace=True,
                strict=True,
            )
            try:
                for cells in map(list, map(partial(map, str.strip), reader)):
                    if any(cells):
                        yield done + 1, cells
                    done = skipped + reader.line_num
                return
            except csv.Error as error:
                if separator != "\t" or not quoting:
                    raise InputError(
                        f"{path}, line {done + 1}: a quotation mark is unpaired, or a cell is too long "
                        f"({error}). Mend the line, or save the table again from a spreadsheet."
                    ) from None
                quoting = False  # many programs write tab-separated text with its quotation marks as they are


def _separator(sample: list[str]) -> str:
    """The separator that gives the most rows of one width. Of equals, commas are likeliest to be prose."""

    def evenness(separator: str) -> tuple[int, int]:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            widths.update(map(len, csv.reader(sample[:200], delimiter=separator, skipinitialspace=True)))
        return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))

    best = max("\t;,|", key=evenness)
    return best if any(evenness(best)) else ","


def _workbook(path: Path) -> Iterator[tuple[str, Iterator[PlainRow]]]:
    import python_calamine

    with explained(path, "read"), path.open("rb") as file:
        try:
            _check_size(path)
            book = python_calamine.CalamineWorkbook.from_filelike(file)
            for name in book.sheet_names:
                yield (
                    name,
                    _sheet_rows(
                        book.get_sheet_by_name(name, load_merged_cells=path.suffix.casefold() != ".ods")
                    ),
                )
        except (python_calamine.CalamineError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(
                f"{path} is damaged, locked or not a workbook ({one_line(str(error))}). Save it as xlsx."
            ) from None


def _check_size(path: Path) -> None:
    """A sheet is held whole in memory, so what would not fit is refused first."""
    size, cells = path.stat().st_size, 0
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
            for name in archive.namelist():
                with archive.open(name) as part:
                    if corner := _DIMENSION.search(part.read(4096)):
                        columns = sum((letter - 64) * 26**i for i, letter in enumerate(corner[1][::-1]))
                        cells = max(cells, columns * int(corner[2]))
    if size > LARGEST_TABLE or cells > MOST_CELLS:
        raise InputError(
            f"{path} is too large: the limits are {LARGEST_TABLE // MEGABYTE} MB unpacked and "
            f"{MOST_CELLS:,} cells in a sheet. Save the table alone as CSV."
        )


def _sheet_rows(sheet: "CalamineSheet") -> Iterator[PlainRow]:
    rows = sheet.to_python(skip_empty_area=False)
    # A cell merged downwards stands for each of its rows.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    for line, values in enumerate(rows, 1):
        if any(cells := [value.strip() if isinstance(value, str) else _shown(value) for value in values]):
            yield line, cells


def _shown(value: object) -> str:
    """A typed cell as text: whole numbers without a fraction, dates and times in ISO 8601."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime | datetime.time):
        return value.isoformat(timespec="seconds" if value.second else "minutes").replace("T", " ")
    return str(value)
