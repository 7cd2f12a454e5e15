"""Tables as plain text, and as CSV."""

import csv
import io
import re
import shutil
import sys
from collections.abc import Iterable, Sequence

from dialman.text import figure, harmless, no_formula

_NUMBER = re.compile(r"[-+−–\d.,%± ()]*")


def table_text(
    columns: Sequence[str],
    rows: Iterable[Sequence[object]],
    title: str | None = None,
    width: int | None = None,
) -> str:
    """Numbers line up on the right. Cells wrap in a terminal or at `width`, and are never markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [[harmless(str(cell)) for cell in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for position, column in enumerate(columns):
        numeric = all(_NUMBER.fullmatch(row[position]) for row in cells)
        table.add_column(Text(harmless(column)), justify="right" if numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    width = width or (shutil.get_terminal_size().columns if sys.stdout.isatty() else 10_000)
    console = Console(width=width, color_system=None)
    with console.capture() as captured:
        console.print(table)
    lines = [line.rstrip() for line in captured.get().splitlines()]
    return "\n".join([harmless(title), *lines] if title else lines)


def table_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte order mark, without which Excel misreads names that are not ASCII."""
    text = io.StringIO()
    csv.writer(text).writerows([columns, *(map(_cell, row) for row in rows)])
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, float):
        return figure(value, 9, grouped=False)
    return no_formula(value) if isinstance(value, str) else value
