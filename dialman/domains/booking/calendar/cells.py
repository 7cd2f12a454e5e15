"""One column of a calendar table, read as a slot's values."""

import re
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from dialman.domains.booking.names import (
    TIME,
    afternoon_doubt,
    is_day,
    is_name,
    iso_day,
    slot_name,
    spellings,
    value_name,
)
from dialman.errors import InputError
from dialman.text import listed, nearest, quoted

LONGEST_VALUE = 100
_SERIAL = re.compile(r"[45]\d{4}")
_EVERYONE = {"all", "any", "anyone", "both", "each", "every", "everybody", "everyone", "whole", "closed"}
_MORNING = re.compile(r"\d ?a\.?m?\.?$", re.IGNORECASE)


class Column:
    """One slot's cells. Each distinct one is numbered as it comes, and understood once at the end."""

    def __init__(self, slot: str) -> None:
        self.slot = slot
        self.cells: dict[str, int] = {}
        self.first_places: list[str] = []

    def read(self, cell: str, sheet: str, line: int) -> int:
        if cell not in self.cells:
            if len(cell) > LONGEST_VALUE or not is_name(value_name(cell)):
                fault = "too long or holds control characters" if value_name(cell) else "missing"
                raise InputError(f"{sheet}, line {line}: the {self.slot} is {fault}. Mend the row.")
            self.cells[cell] = len(self.cells)
            self.first_places.append(f"{sheet}, line {line}")
        return self.cells[cell]

    def understood(self, listed_values: Sequence[str], uses: np.ndarray) -> tuple[list[str], np.ndarray]:
        """The slot's values, and each distinct cell's place among them. `uses` counts each cell's rows."""
        # One name must not become two people because a spreadsheet curled its apostrophe.
        spelt = {value.replace("’", "'"): value for value in listed_values}
        names = [spelt.get(name := value_name(cell).replace("’", "'"), name) for cell in self.cells]
        if not listed_values or any(map(is_day, listed_values)):
            names = self._with_iso_days(names, uses)
        values = list(listed_values) or self._own_values(names, uses)
        numbers = {value: number for number, value in enumerate(values)}
        places = []
        for cell, (written, name) in enumerate(zip(self.cells, names, strict=True)):
            words = [name] if _MORNING.search(written) else spellings(name)
            if not (found := [numbers[word] for word in words if word in numbers]):
                choices = listed(nearest(name, values[:2000], cutoff=0.8) or values)
                problem = f"there is no {self.slot} {quoted(name)}. Write {choices}, or add it to [slots]."
                raise self._error(cell, problem)
            places.append(found[0])
        return values, np.array(places)

    def check_taken_names(self, free_uses: np.ndarray) -> None:
        """Refuse a name, such as Ann & Bo, that only taken rows have and that may stand for others."""
        names = [slot_name(cell) for cell in self.cells]
        free = {name for name, uses in zip(names, free_uses, strict=True) if uses}
        for cell, (written, name) in enumerate(zip(self.cells, names, strict=True)):
            words = name.split("_")
            runs = ("_".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2))
            if name not in free and (not name or _EVERYONE.intersection(words) or free.intersection(runs)):
                raise self._error(
                    cell,
                    f"{quoted(written)} is never free, and may stand for another {self.slot} or several. "
                    f"Give each a row of its own or, if this is one {self.slot}, list them all in [slots].",
                )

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
                if doubt := afternoon_doubt(list(self.cells), padded_too=True):
                    raise self._error(*doubt)
                return sorted(set(names))
        return list(dict.fromkeys(names))

    def _error(self, cell: int, problem: str) -> InputError:
        return InputError(f"{self.first_places[cell]}: {problem}")
