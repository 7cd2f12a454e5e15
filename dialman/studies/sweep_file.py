"""A sweep's results: a tidy CSV file, which is also the record of what has been done."""

import csv
import io
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from dialman.errors import InputError
from dialman.files import MEGABYTE, explained, read_text
from dialman.kinds import SWEEP
from dialman.outputs import check_output, output_file

LARGEST_FILE = 256 * MEGABYTE
SCORES = (
    "total_reward",
    "ci95",
    "outcome_reward",
    "actions",
    "incoherent",
    "agreement_rate",
    "fallback_rate",
    "untrained_reward",
)
MEASURES = {"tested_against": "against", **{name: name for name in SCORES}}
"""The columns that evaluation fills, each with its field of `Score`."""

Row = dict[str, str]


class SweepFile:
    """Rows by run. They are saved in the grid's `order`, after those of other grids.

    Each save reads the file again under a lock, so it keeps the rows and columns that others have added.
    """

    def __init__(self, path: Path, columns: list[str], order: Sequence[str], *, force: bool = False) -> None:
        check_output(path, SWEEP, force=force)
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file that a sweep can resume from. Name a CSV file.")
        self._path, self._columns, self._force = path, columns, force
        self._places = {key: place for place, key in enumerate(order)}
        self._unsaved: dict[str, list[Row]] = {}
        self._next_save = 0.0
        self.rows = self._read()[1]

    def has(self, run: str, profiles: Sequence[str]) -> bool:
        """Whether a run has every score against each of these profiles."""
        rows = self.rows.get(run, [])
        return sorted(row.get("tested_against", "") for row in rows) == sorted(profiles) and all(
            _is_number(row.get(column, "")) for row in rows for column in SCORES
        )

    def add(self, rows: list[Row]) -> None:
        self.rows[rows[0]["run"]] = self._unsaved[rows[0]["run"]] = rows
        if time.monotonic() >= self._next_save:
            self._save()

    @contextmanager
    def saving(self) -> Iterator[None]:
        try:
            yield
        finally:
            if self._unsaved:
                self._save()

    def _save(self) -> None:
        started, text, real = time.monotonic(), io.StringIO(), self._path.resolve()
        with explained(self._path, "write"), FileLock(real.with_name(f".{real.name[:100]}.lock")):
            header, saved = self._read()
            for run, rows in self._unsaved.items():
                earlier = {row.get("tested_against"): row for row in saved.get(run, [])}
                saved[run] = [earlier.get(row["tested_against"], {}) | row for row in rows]
            writer = csv.DictWriter(text, list(dict.fromkeys([*header, *self._columns])), lineterminator="\n")
            writer.writeheader()
            for run in sorted(saved, key=lambda run: self._places.get(run, -1)):
                writer.writerows(saved[run])
            with output_file(self._path, SWEEP, force=self._force) as file:
                file.write(text.getvalue().encode())
        self._unsaved.clear()
        # The whole file is replaced each time, so saving is held to a tenth of the time.
        self._next_save = started + 10 * (time.monotonic() - started)

    def _read(self) -> tuple[list[str], dict[str, list[Row]]]:
        if not (self._path.exists() and SWEEP.fits(self._path)):
            return [], {}
        text = read_text(self._path, LARGEST_FILE, "sweep's results")
        try:
            header, *lines = (
                [cell.strip() for cell in cells]
                for cells in csv.reader(io.StringIO(text, newline=""), skipinitialspace=True)
            )
        except csv.Error:
            header, lines = [], []
        while header and not header[-1]:
            header.pop()
        if "run" not in header or len(set(header)) < len(header):
            raise InputError(
                f"{self._path} needs commas between its cells and a different heading for each column, and is "
                "left as it is. Save it that way, or name another file."
            )
        # Only a copy that was cut short ends in a part of a line. That run is done again.
        if lines and len(lines[-1]) < len(header) and not text.endswith(("\n", "\r")):
            lines.pop()
        rows: dict[str, list[Row]] = {}
        for number, cells in enumerate(lines, 2):
            if any(cells[len(header) :]):
                raise InputError(f"{self._path}, line {number} has more cells than the header. Mend it.")
            if any(cells):
                row = dict(zip(header, cells, strict=False))
                rows.setdefault(row.get("run", ""), []).append(row)
        return header, rows


def _is_number(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True
