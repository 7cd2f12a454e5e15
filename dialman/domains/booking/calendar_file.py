"""A calendar from a table: a row for each entry, and a column for each slot that it limits."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from dialman.corpus.tables import Row, read_rows
from dialman.domains.booking.calendar import MOST_ENTRIES, Calendar
from dialman.domains.booking.names import TIME, is_day, slot_name, spellings, value_name
from dialman.errors import InputError
from dialman.text import listed, nearest, quoted

ROWS_ABOVE_THE_HEADER = 20
LONGEST_VALUE = 100
_YES, _NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0")
_FREE = ("free", "available", "open", "vacant")
_TAKEN = ("taken", "booked", "busy", "unavailable", "reserved", "closed", "full", "blocked")
_STATUS = dict.fromkeys(_FREE, True) | dict.fromkeys(_TAKEN, False)
# By a column's name: whether each word in it means free.
_STATUS_COLUMNS = {
    **dict.fromkeys(("status", "state"), _STATUS),
    **dict.fromkeys(
        (*_FREE, "availability"), _STATUS | dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
    ),
    **dict.fromkeys(_TAKEN, _STATUS | dict.fromkeys(_YES, False) | dict.fromkeys((*_NO, ""), True)),
}


class _Column:
    """One slot's cells. Where the scenario lists no values, the column gives them."""

    def __init__(self, path: Path, slot: str, place: int, values: Sequence[str]) -> None:
        self.path, self.slot, self.place, self.open = path, slot, place, not values
        self.values = {value: number for number, value in enumerate(values)}
        self.cells: dict[str, int] = {}
        self.first_lines: list[int] = []

    def read(self, cell: str, line: int) -> int:
        if (known := self.cells.get(cell)) is not None:
            return known
        name = value_name(cell)
        if not name or len(name) > LONGEST_VALUE or not name.isprintable():
            fault = "too long or holds control characters" if name else "missing"
            raise self._error(line, f"the {self.slot} is {fault}. Mend the row, or remove it.")
        if self.open and name not in self.values:
            self.values[name] = len(self.values)
            self.first_lines.append(line)
        for spelling in spellings(cell):
            if spelling in self.values:
                return self.cells.setdefault(cell, self.values[spelling])
        choices = nearest(name, islice(self.values, 2000), cutoff=0.8) or self.values
        raise self._error(
            line, f"there is no {self.slot} {quoted(cell)}. Write {listed(choices)}, or add it to [slots]."
        )

    def finish(self, numbers: np.ndarray, *, uses: np.ndarray) -> tuple[list[str], np.ndarray]:
        """The values and their numbers, with times and days checked and put in order."""
        names = list(self.values)
        for fits, example in (
            (TIME.fullmatch, "a time, such as 09:30"),
            (is_day, "a day, such as 2030-03-25"),
        ):
            fitting = np.array([bool(fits(name)) for name in names])
            if self.open and 2 * uses[fitting].sum() >= uses.sum():
                for odd in np.flatnonzero(~fitting):
                    problem = f"{quoted(names[odd])} is unlike the rest of its column. Write {example}."
                    raise self._error(self.first_lines[odd], problem)
                return sorted(names), np.argsort(np.argsort(names))[numbers]
        return names, numbers

    def _error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {problem}")


def read_calendar(path: Path, slots: Mapping[str, Sequence[str]]) -> tuple[dict[str, list[str]], Calendar]:
    """Each slot's values, and the entries that are free. One that any row calls taken is not."""
    rows = read_rows(path)
    header, names = _header(path, rows, slots)
    columns = [_Column(path, slot, names.index(slot), slots[slot]) for slot in slots if slot in names]
    status = next((name for name in names if name in _STATUS_COLUMNS and name not in slots), None)
    numbers: list[int] = []
    free: list[bool] = []
    for line, cells in rows:
        if any(cells[len(names) :]):
            raise InputError(f"{path}, line {line}: this row has more cells than the header. Mend it.")
        if cells == header:
            continue
        cells += [""] * (len(names) - len(cells))
        numbers += [column.read(cells[column.place], line) for column in columns]
        free.append(status is None or _is_free(path, line, status, cells[names.index(status)]))
        if len(free) > MOST_ENTRIES:
            raise InputError(f"{path} has more than {MOST_ENTRIES:,} entries. Keep the nearest dates only.")
    if not any(free):
        raise InputError(f"{path} has no free entry. Add a row for each, under the header.")
    values, entries = {slot: list(known) for slot, known in slots.items()}, []
    for column, own in zip(columns, np.reshape(numbers, (-1, len(columns))).T, strict=True):
        values[column.slot], own = column.finish(own, uses=np.bincount(own, minlength=len(column.values)))
        entries.append(own)
    table = np.array(entries, np.uint32)
    if not all(free):
        same = np.unique(table, axis=1, return_inverse=True)[1].ravel()
        table = table[:, ~np.isin(same, same[~np.array(free)])]
    limited = tuple(number for number, slot in enumerate(slots) if slot in names)
    return values, Calendar(tuple(map(len, values.values())), limited, table)


def _header(
    path: Path, rows: Iterator[Row], slots: Mapping[str, Sequence[str]]
) -> tuple[list[str], list[str]]:
    """The first row that names a slot: its cells, and their names."""
    by_letters = {slot.replace("_", ""): slot for slot in slots}
    for line, cells in islice(rows, ROWS_ABOVE_THE_HEADER + 1):
        names = [by_letters.get(name.replace("_", ""), name) for name in map(slot_name, cells)]
        if not (named := [name for name in names if name in slots]):
            continue
        for slot, values in slots.items():
            if named.count(slot) > 1:
                raise InputError(f"{path}, line {line}: two columns are named {slot}. Keep one.")
            # A misspelt heading would otherwise leave every value of its slot free.
            others = [name for name in names if name and name not in slots and name not in _STATUS_COLUMNS]
            if slot not in named and (others or not values):
                advice = f"Rename or remove {listed(map(quoted, others))}." if others else "Add one."
                raise InputError(f"{path}, line {line}: there is no column {slot}. {advice}")
        return cells, names
    raise InputError(
        f"{path}, line 1: there is no header. Start with a row that names {listed(slots, 'and')}."
    )


def _is_free(path: Path, line: int, column: str, cell: str) -> bool:
    if (free := _STATUS_COLUMNS[column].get(cell.casefold())) is None:
        words = "free or taken" if column in ("status", "state") else "yes or no"
        raise InputError(f"{path}, line {line}: the column {column} holds {quoted(cell)}. Write {words}.")
    return free
