"""The sheets of Excel workbooks."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, BinaryIO
from xml.etree.ElementTree import iterparse

import python_calamine

from dialman.corpus.cells import LARGEST_TABLE, MOST_CELLS, UNSAVED, PlainRow, Sheet, shown, too_large
from dialman.corpus.opendocument import CONTENT, opendocument_sheets
from dialman.errors import InputError
from dialman.files import MEGABYTE, explained
from dialman.progress import report_progress
from dialman.text import one_line

SMALL_GRID = 1_000_000  # cells that may be held however few are filled
Merge = tuple[int, int, int]  # a merged cell's column, and its top and bottom rows, all from 0
_COLUMN, _ROW = re.compile(rb' r="([A-Z]{1,3})\d'), re.compile(rb'row r="(\d{1,9})"')
_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]+(\d{1,7})"')
_ERROR, _NO_VALUE = b' t="e"', re.compile(rb"(?:</f>|<f [^>]*/>)(?:<v ?/>|<v></v>)?</c>")
_DAMAGE = (
    *(python_calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
    *(SyntaxError, LookupError, ValueError, TypeError, OverflowError),  # what XML and its values raise
)


def workbook_sheets(path: Path) -> Iterator[Sheet]:
    with _refusing_damage(path), path.open("rb") as file:
        for sheet in _sheets(path, file):
            yield sheet._replace(rows=_within_limits(path, sheet.rows))


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        with explained(path, "read"):
            yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"{path} is damaged, locked or not a workbook ({one_line(str(error))}). Save it as xlsx."
        ) from None


def _within_limits(path: Path, rows: Iterator[PlainRow]) -> Iterator[PlainRow]:
    cells = 0
    with _refusing_damage(path):
        for row in rows:
            if (cells := cells + len(row[1])) > MOST_CELLS:
                raise too_large(path)
            yield row


def _sheets(path: Path, file: BinaryIO) -> Iterator[Sheet]:
    if path.stat().st_size > LARGEST_TABLE:
        raise too_large(path)
    if not zipfile.is_zipfile(path):
        yield from _whole_sheets(file)
        return
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > LARGEST_TABLE:
            raise too_large(path)
        if CONTENT in archive.namelist():
            yield from opendocument_sheets(path, archive)
        elif any(
            _needs_streaming(archive, part) for part in archive.infolist() if "sheets/" in part.filename
        ):
            yield from _streamed_sheets(file, archive)
        else:
            yield from _whole_sheets(file)


def _blocks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A part's XML in pieces that overlap, so that every tag is whole in one of them."""
    with archive.open(name) as part:
        block = b""
        while more := part.read(MEGABYTE):
            report_progress("Opening the workbook", part.tell(), archive.getinfo(name).file_size)
            yield (block := block[-100:] + more)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1])) - 1


def _needs_streaming(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bool:
    """Whether calamine would read a broken cell as empty, or hold a grid much larger than the content."""
    columns = rows = 0
    for block in _blocks(archive, part.filename):
        if _ERROR in block or (b"<f" in block and _NO_VALUE.search(block)):
            return True
        columns = max([columns, *map(_column_number, set(_COLUMN.findall(block)))])
        rows = max([rows, *map(int, _ROW.findall(block))])
    return (columns + 1) * rows > min(MOST_CELLS, max(SMALL_GRID, part.file_size // 8))


def _whole_sheets(file: BinaryIO) -> Iterator[Sheet]:
    """calamine is fast, but holds a sheet as a grid that reaches its furthest cell."""
    book = python_calamine.CalamineWorkbook.from_filelike(file)

    def rows(name: str) -> Iterator[PlainRow]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merges = [(left, top, bottom) for (top, left), (bottom, _) in sheet.merged_cell_ranges]
        yield from _rows(name, sheet.to_python(skip_empty_area=False), sheet.total_height, merges)

    for about in book.sheets_metadata:
        if about.typ == python_calamine.SheetTypeEnum.WorkSheet:
            yield Sheet(
                about.name, about.visible == python_calamine.SheetVisibleEnum.Visible, rows(about.name)
            )


def _streamed_sheets(file: BinaryIO, archive: zipfile.ZipFile) -> Iterator[Sheet]:
    """openpyxl is slow, but holds one row at a time."""
    import openpyxl

    def rows(sheet: Any) -> Iterator[PlainRow]:
        height = sheet.max_row or 0
        sheet.reset_dimensions()
        merges = [
            (_column_number(left), int(top) - 1, int(bottom) - 1)
            for block in _blocks(archive, sheet._worksheet_path)
            for left, top, bottom in _MERGE.findall(block)
        ]
        unsaved = _unsaved_formulas(archive, sheet._worksheet_path)
        grid = (
            [UNSAVED if (line, column) in unsaved else value for column, value in enumerate(values)]
            if unsaved
            else values
            for line, values in enumerate(sheet.iter_rows(values_only=True), 1)
        )
        yield from _rows(sheet.title, map(_trimmed, grid), height, merges)

    # Its warnings are of what would be lost in saving the workbook.
    warnings.filterwarnings("ignore", module="openpyxl")
    with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
        for sheet in book.worksheets:
            yield Sheet(sheet.title, sheet.sheet_state == "visible", rows(sheet))


def _unsaved_formulas(archive: zipfile.ZipFile, name: str) -> set[tuple[int, int]]:
    """The line and column of each formula that was never calculated. One that gave "" has the type str."""
    found: set[tuple[int, int]] = set()
    if any(map(_NO_VALUE.search, _blocks(archive, name))):
        with archive.open(name) as part:
            for _, row in iterparse(part):
                if row.tag.endswith("}row"):
                    for cell in row.iterfind("{*}c[@r]/{*}f/.."):
                        if cell.get("t") != "str" and not cell.findtext("{*}v"):
                            letters = cell.attrib["r"].rstrip("0123456789")
                            found.add(
                                (int(cell.attrib["r"][len(letters) :]), _column_number(letters.encode()))
                            )
                    row.clear()
    return found


def _trimmed(values: Sequence[object]) -> Sequence[object]:
    """Without the cells at the end that are only formatted."""
    filled, end = len(values) - values.count(None), 0
    while filled:
        filled -= values[end] is not None
        end += 1
    return values[:end]


def _rows(
    name: str, grid: Iterable[Sequence[object]], height: int, merges: list[Merge]
) -> Iterator[PlainRow]:
    """A cell merged downwards stands for each of its rows that holds anything else."""
    starting: dict[int, list[Merge]] = {}
    for merge in merges:
        starting.setdefault(merge[1], []).append(merge)
    carried: dict[int, tuple[int, str]] = {}  # by column: the bottom row and the text
    for number, values in enumerate(grid):
        if not number % 1000:
            report_progress(f"Reading sheet {name}", number, height)
        if not values or not any(cells := list(map(shown, values))):
            continue
        for column, _, bottom in starting.get(number, ()):
            if column < len(cells):
                carried[column] = bottom, cells[column]
        for column, (bottom, text) in carried.items():
            if number <= bottom:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        yield number + 1, cells
