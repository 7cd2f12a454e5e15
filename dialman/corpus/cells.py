"""What every reader of tables gives: numbered rows of cells, as text."""

import datetime
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from dialman.errors import InputError
from dialman.files import MEGABYTE

LARGEST_TABLE = 1024 * MEGABYTE  # for a workbook, once unpacked
MOST_CELLS = 50_000_000  # in one sheet, counting the empty ones before each row's last
UNSAVED = "#UNSAVED!"  # stands for a formula whose value the workbook does not hold
BROKEN = frozenset(
    {UNSAVED, "#N/A", "#NAME?"}
    | {f"#{error}!" for error in ("REF", "VALUE", "DIV/0", "NUM", "NULL", "SPILL", "CALC", "ERROR")}
)

# The line where a row starts, from 1, and its cells without spaces around them. Rows may differ in length.
PlainRow = tuple[int, list[str]]


class Sheet(NamedTuple):
    name: str
    visible: bool
    rows: Iterator[PlainRow]


def too_large(path: Path) -> InputError:
    return InputError(
        f"{path} is too large: the limits are {LARGEST_TABLE // MEGABYTE} MB unpacked and "
        f"{MOST_CELLS:,} cells in a sheet. Split it, or save the table alone as CSV."
    )


def cell_name(line: int, column: int) -> str:
    """Such as C2. Columns count from 0."""
    letters = ""
    while column >= 0:
        letters, column = chr(65 + column % 26) + letters, column // 26 - 1
    return f"{letters}{line}"


def shown(value: object) -> str:
    """A typed cell as text: whole numbers without a fraction, dates and times in ISO 8601."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime | datetime.time):
        precision = "milliseconds" if value.microsecond else "seconds" if value.second else "minutes"
        return value.isoformat(timespec=precision).replace("T", " ").removesuffix(" 00:00")
    return "" if value is None else str(value)
