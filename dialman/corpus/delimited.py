"""Rows of text tables. Spreadsheets quote their cells; other programs write quotation marks as they are."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TextIO

from dialman.corpus.cells import LARGEST_TABLE, PlainRow
from dialman.errors import InputError
from dialman.files import MEGABYTE, explained
from dialman.progress import report_progress
from dialman.text import quoted

SAMPLE = 1 << 16
NOT_IN_PROSE = "\t|"  # separators that need no quoting, so that many programs do none


class NotTextError(InputError):
    """A file's bytes are not text in the encoding that it was read with."""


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
                if "\0" in file.read(SAMPLE):
                    raise NotTextError(
                        f"{path} holds NUL bytes, so it is not {encoding or 'UTF-8'} text. Save it as UTF-8."
                    )
                file.seek(0)
                yield file
        except UnicodeError:
            raise NotTextError(f"{path} is not {encoding or 'UTF-8'} text. Save it as UTF-8.") from None


class _Layout(NamedTuple):
    separator: str
    width: int  # of most rows
    values: set[tuple[int, str]]  # the column and text of each cell in the opening lines that lack quotes

    def literal(self, line: str) -> list[str]:
        """One line's cells, where quotation marks count only if they enclose a whole cell."""
        cells = [cell.strip() for cell in line.split(self.separator)]
        return [
            re.sub(r'["\\]"', '"', cell[1:-1]) if re.fullmatch(r'"([^"]|["\\]")*"', cell) else cell
            for cell in cells
        ]

    def swallows(self, lines: list[str], cells: list[str]) -> bool:
        """Whether a stray quotation mark, closed by a later one, has made one cell of several."""
        rows, unquoted = list(map(self.literal, lines)), self.separator in NOT_IN_PROSE
        if len(rows) == 1:
            return unquoted and len(cells) < len(rows[0]) == self.width
        for column, cell in enumerate(cells):
            opening, *later = [piece.split(self.separator) for piece in re.split("\r\n?|\n", cell)]
            if not later or self.separator not in cell:
                continue
            if unquoted and all(len(row) == self.width for row in rows):
                return True
            # Prose may have as many commas as a row, but hardly a speaker or a label in its own column.
            within = list(enumerate(opening))[1:] if column == 0 else []
            within += [pair for piece in later for pair in enumerate(piece[:-1])]
            known = self.values | set(enumerate(cells[:column]))
            wide = len(rows[-1]) >= self.width - unquoted
            if wide and any(text.strip() and (place, text.strip()) in known for place, text in within):
                return True
        return False


def delimited_rows(path: Path, encoding: str | None) -> Iterator[PlainRow]:
    with opened_text(path, encoding) as file:
        waiting = deque(file.readlines(SAMPLE))
        # Excel reads a first line such as `sep=;` as the separator.
        named = re.fullmatch(r'"?sep=([^\r\n"])"?\s*', waiting[0], re.IGNORECASE) if waiting else None
        if named:
            waiting.popleft()
            waiting.extend(file.readlines(SAMPLE))
        layout, line = _layout(list(waiting)[:200], named[1] if named else "\t;,|"), 2 if named else 1
        separator, width, size = layout.separator, layout.width, path.stat().st_size
        taken: list[str] = []  # the lines of the row that is being read

        def lines() -> Iterator[str]:
            while waiting:
                taken.append(text := waiting.popleft())
                if not waiting:
                    waiting.extend(file.readlines(SAMPLE))
                    report_progress(f"Reading {path.name}", file.buffer.tell(), size)
                yield text

        while True:
            try:
                for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True):
                    if (len(taken) > 1 or len(cells) < width) and layout.swallows(taken, cells):
                        raise csv.Error(f"it would take in the rows up to line {line + len(taken) - 1}")
                    if any(cells := list(map(str.strip, cells))):
                        yield line, cells
                    line += len(taken)
                    taken.clear()
                return
            except csv.Error as error:
                cells = layout.literal(taken[0])
                paired = taken[0].count('"') % 2 == 0 and len(cells) == width
                if separator not in NOT_IN_PROSE and not paired:
                    raise InputError(
                        f"{path}, line {line}: a quotation mark is unpaired, or a cell is too long "
                        f"({error}). Mend the line, or save the table as xlsx."
                    ) from None
                yield line, cells
                line += 1
                waiting.extendleft(reversed(taken[1:]))
                taken.clear()


def _layout(sample: list[str], separators: str) -> _Layout:
    """The separator that gives the most rows of one width. Of equals, commas are likeliest to be prose."""

    def evenness(separator: str) -> tuple[float, int]:
        readings = [Counter[int]()]
        with suppress(csv.Error):
            readings[0].update(map(len, csv.reader(sample, delimiter=separator, skipinitialspace=True)))
        if separator in NOT_IN_PROSE:
            readings.append(Counter(line.count(separator) + 1 for line in sample))
        shapes = ((rows, widths.total(), width) for widths in readings for width, rows in widths.items())
        return max(
            ((rows * rows / total, width) for rows, total, width in shapes if width > 1), default=(0, 0)
        )

    best = max(separators, key=evenness)
    if not (width := evenness(best)[1]) and "," in separators:
        best = ","
    rows = (line.split(best) for line in sample if '"' not in line)
    values = {cell for row in rows if len(row) == width for cell in enumerate(map(str.strip, row))}
    return _Layout(best, width, values)
