"""A calendar from a table: a row for each entry, and a column for each slot that it limits."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from dialman.corpus.tables import Row, read_rows
from dialman.domains.booking.calendar import MOST_ENTRIES, Calendar
from dialman.domains.booking.names import TIME, is_day, is_name, iso_day, slot_name, spellings, value_name
from dialman.errors import InputError
from dialman.text import listed, nearest, quoted

ROWS_ABOVE_THE_HEADER = 20
LONGEST_VALUE = 100
_SERIAL = re.compile(r"[45]\d{4}")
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
    """One slot's cells. Each distinct one is numbered as it comes, and understood once at the end."""

    def __init__(self, path: Path, slot: str, place: int) -> None:
        self.path, self.slot, self.place = path, slot, place
        self.cells: dict[str, int] = {}
        self.first_lines: list[int] = []

    def read(self, cell: str, line: int) -> int:
        if cell not in self.cells:
            if len(cell) > LONGEST_VALUE or not is_name(value_name(cell)):
                fault = "too long or holds control characters" if value_name(cell) else "missing"
                raise InputError(f"{self.path}, line {line}: the {self.slot} is {fault}. Mend the row.")
            self.cells[cell] = len(self.cells)
            self.first_lines.append(line)
        return self.cells[cell]

    def understood(self, listed_values: Sequence[str], uses: np.ndarray) -> tuple[list[str], np.ndarray]:
        """The slot's values, and each distinct cell's place among them. `uses` counts each cell's rows."""
        names = list(map(value_name, self.cells))
        if not listed_values or any(map(is_day, listed_values)):
            names = self._with_iso_days(names, uses)
        values = list(listed_values) or self._own_values(names, uses)
        numbers = {value: number for number, value in enumerate(values)}
        places = []
        for cell, name in enumerate(names):
            if not (found := [numbers[word] for word in spellings(name) if word in numbers]):
                choices = listed(nearest(name, values[:2000], cutoff=0.8) or values)
                problem = f"there is no {self.slot} {quoted(name)}. Write {choices}, or add it to [slots]."
                raise self._error(cell, problem)
            places.append(found[0])
        return values, np.array(places)

    def _with_iso_days(self, names: list[str], uses: np.ndarray) -> list[str]:
        """Days as 2030-03-25, by the one order of day and month that reads the most rows."""
        if self.slot.endswith(("day", "date")) and all(_SERIAL.fullmatch(name) for name in names):
            raise self._error(
                0, f"{names[0]} is a spreadsheet's number for a day. Format the column as dates."
            )
        readings = [[iso_day(name, month_first=way) or name for name in names] for way in (False, True)]
        day_first, month_first = (uses[list(map(is_day, reading))].sum() for reading in readings)
        if day_first == month_first:
            for cell, (one, other) in enumerate(zip(*readings, strict=True)):
                if one != other:
                    raise self._error(
                        cell, f"{names[cell]} may be {one} or {other}. Write days in that form."
                    )
        return readings[int(month_first > day_first)]

    def _own_values(self, names: list[str], uses: np.ndarray) -> list[str]:
        """A column mostly of times or of days may hold nothing else, and is put in order."""
        for fits, example in (
            (TIME.fullmatch, "a time, such as 09:30"),
            (is_day, "a day, such as 2030-03-25"),
        ):
            fitting = np.array([bool(fits(name)) for name in names])
            if 2 * uses[fitting].sum() >= uses.sum():
                for odd in np.flatnonzero(~fitting).tolist():
                    raise self._error(odd, f"{quoted(names[odd])} is unlike its column. Write {example}.")
                return sorted(set(names))
        return list(dict.fromkeys(names))

    def _error(self, cell: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.first_lines[cell]}: {problem}")


def read_calendar(path: Path, slots: Mapping[str, Sequence[str]]) -> tuple[dict[str, list[str]], Calendar]:
    """Each slot's values, and the entries that are free. One that any row calls taken is not."""
    rows = read_rows(path)
    header, names = _header(path, rows, slots)
    columns = [_Column(path, slot, names.index(slot)) for slot in slots if slot in names]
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
        values[column.slot], places = column.understood(slots[column.slot], np.bincount(own))
        entries.append(places[own])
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
