"""A sweep's results: a tidy CSV file, which is also the record of what has been done."""

import csv
import io
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from dialman.errors import InputError
from dialman.files import MEGABYTE, explained, read_text, writing

LARGEST_FILE = 256 * MEGABYTE
MEASURES = {
    "tested_against": "against",
    **{name: name for name in ("total_reward", "ci95", "outcome_reward", "actions", "incoherent")},
    **{name: name for name in ("agreement_rate", "fallback_rate")},
}
"""The columns that evaluation fills, each with its field of `Score`."""

Row = dict[str, str]


class SweepFile:
    """Rows by run. They are saved in the grid's `order`, after those of earlier grids, which are kept."""

    def __init__(self, path: Path, columns: list[str], order: Sequence[str]) -> None:
        self._path, self._columns = path, columns
        self._places = {key: place for place, key in enumerate(order)}
        self._next_save = 0.0
        self.rows: dict[str, list[Row]] = {}
        for row in self._read():
            self.rows.setdefault(row["run"], []).append(row)

    def add(self, rows: list[Row]) -> None:
        self.rows[rows[0]["run"]] = rows
        if time.monotonic() >= self._next_save:
            self._save()

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Save first, to find a path that cannot be written before any work is done, and save last."""
        self._save()
        try:
            yield
        finally:
            self._save()

    def _save(self) -> None:
        started, text = time.monotonic(), io.StringIO()
        writer = csv.DictWriter(text, self._columns, lineterminator="\n")
        writer.writeheader()
        for key in sorted(self.rows, key=lambda key: self._places.get(key, -1)):
            writer.writerows(self.rows[key])
        with writing(self._path) as file:
            file.write(text.getvalue().encode())
        # The whole file is replaced each time, so saving is held to a tenth of the time.
        self._next_save = started + 10 * (time.monotonic() - started)

    def _read(self) -> list[Row]:
        with explained(self._path, "read"):
            if not self._path.exists():
                return []
            if not self._path.is_file():
                raise InputError(f"{self._path} is not a file that a sweep can resume from. Name a CSV file.")
        text = read_text(self._path, LARGEST_FILE, "sweep's results")
        try:
            header, *lines = list(csv.reader(io.StringIO(text, newline=""))) or [self._columns]
        except csv.Error:
            header, lines = [], []
        if header != self._columns:
            raise InputError(
                f"{self._path} does not have this sweep's comma-separated columns, and is left as it is. "
                "Name another file with -o."
            )
        # Only a copy that was cut short has a part of a line. That run is done again.
        lines = lines if text.endswith(("\n", "\r")) else lines[:-1]
        for number, cells in enumerate(lines, 2):
            if any(cells) and len(cells) != len(header):
                raise InputError(f"{self._path}, line {number} has the wrong number of cells. Remove it.")
        return [dict(zip(header, cells, strict=True)) for cells in lines if any(cells)]
