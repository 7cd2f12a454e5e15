"""Rows of text tables and workbooks, as spreadsheets and annotation tools save them."""

from collections.abc import Iterator
from pathlib import Path

from dialman.corpus.cells import PlainRow, Sheet
from dialman.corpus.delimited import delimited_rows
from dialman.files import StrPath

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def all_sheets(path: Path, encoding: str | None = None) -> Iterator[Sheet]:
    if path.suffix.casefold() in WORKBOOKS:
        from dialman.corpus.workbooks import workbook_sheets

        yield from workbook_sheets(path)
    else:
        yield Sheet("", True, delimited_rows(path, encoding))


def read_sheets(
    path: StrPath, hidden: list[str], encoding: str | None = None
) -> Iterator[tuple[str, Iterator[PlainRow]]]:
    """Each visible sheet's name and its rows that are not empty. A text table is one sheet without a name.

    The names of hidden sheets are added to `hidden`, for the caller to report. A sheet's rows must be read
    before the next sheet is asked for.
    """
    for sheet in all_sheets(Path(path), encoding):
        if sheet.visible:
            yield sheet.name, sheet.rows
        else:
            hidden.append(sheet.name)
