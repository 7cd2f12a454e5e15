"""A calendar from a table: a row for each entry, and a column for each slot that it limits."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dialman.corpus.cells import BROKEN, UNSAVED, cell_name
from dialman.corpus.tables import all_sheets
from dialman.domains.booking.calendar.cells import Column
from dialman.domains.booking.calendar.details import Detail
from dialman.domains.booking.calendar.entries import MOST_ENTRIES, Calendar, Entries
from dialman.domains.booking.calendar.header import (
    ALL_DAY,
    END_DATE,
    END_TIME,
    NO,
    YES,
    Header,
    declared_meanings,
    declaring,
    has_header,
    read_header,
)
from dialman.domains.booking.calendar.spans import (
    MINUTES_A_DAY,
    Minutes,
    commonest_gap,
    day_minutes,
    overlapping,
    slot_of,
    time_minutes,
    usual_length,
)
from dialman.domains.booking.names import TIME, is_day, value_name
from dialman.errors import InputError
from dialman.kinds import refuse_mix_up
from dialman.text import listed, quoted

LONGEST_FACT = 300
_APART = 1 << 36  # more minutes than any date has, so that the spans of two people never meet


def read_calendar(
    path: Path, slots: Mapping[str, Sequence[str]], columns: Mapping[str, Any], duration: int | None
) -> tuple[dict[str, list[str]], Calendar, dict[str, Detail]]:
    """Each slot's values, the entries that no row calls taken, and what their other columns say."""
    refuse_mix_up(path, "a calendar")
    declared, table = declared_meanings(str(path), columns, list(slots)), _Table(slots, duration)
    hidden = []
    for sheet, visible, rows in all_sheets(path):
        where = f"{path}, sheet {quoted(sheet)}" if sheet else str(path)
        if not visible:
            if has_header(rows, slots, declared):
                raise InputError(f"{where} is hidden, but may say that a time is taken. Unhide or delete it.")
            hidden.append(sheet)
        elif header := read_header(where, rows, slots, declared):
            header.check_names(where, sheet, path.name)
            table.add(where, sheet, header, rows)
    if table.free:
        values, entries, is_free = table.entries(path)
        entries = entries[:, is_free]
        if not entries.size and slot_of(list(values.values()), is_day) is None:  # with dates, it is only full
            raise InputError(
                f"{path} has no free entry that is clear of the taken rows. Add one or, if bookings are "
                "shorter, give their minutes at the top of the scenario, such as: duration = 15"
            )
        limited = tuple(number for number, slot in enumerate(slots) if slot in table.columns)
        calendar = Calendar(tuple(map(len, values.values())), limited, entries)
        return values, calendar, table.details(calendar, is_free)
    unread = f" Hidden sheets are not read: {listed(map(quoted, hidden), 'and')}." if hidden else ""
    raise InputError(
        f"{path} has no free entry. Add a row for each under the header or, to give only what is taken, "
        f"use an iCalendar file.{unread}"
    )


class _Table:
    """The rows of every sheet, with each cell as its number in its column."""

    def __init__(self, slots: Mapping[str, Sequence[str]], duration: int | None) -> None:
        self.slots, self.duration = slots, duration
        self.sheets: dict[bool, str] = {}  # one that has a status column, and one that has none
        self.columns: dict[str, Column] = {}  # the slots in order, then the parts of an entry's end
        self.numbers: list[int] = []
        self.free: list[bool] = []
        self.facts: dict[str, dict[int, str]] = {}  # by column, then by row

    def add(self, where: str, sheet: str, header: Header, rows: Iterator[tuple[int, list[str]]]) -> None:
        places, width = self._places(where, sheet, header), len(header.cells)
        self.sheets[bool(header.statuses)] = sheet
        if len(self.sheets) > 1:
            raise InputError(
                f"{where}: the sheet {quoted(self.sheets[True])} says which rows are taken, but "
                f"{quoted(self.sheets[False])} does not. Give every sheet a status column."
            )
        for line, cells in rows:
            if not BROKEN.isdisjoint(cells):
                _refuse_broken(header, cells, where, line)
            if any(cells[width:]):
                raise InputError(f"{where}, line {line}: this row has more cells than the header. Mend it.")
            if cells == header.cells:
                continue
            cells = [*cells[:width], *[""] * (width - len(cells)), sheet]
            self.numbers += [column.read(cells[place], where, line) for column, place in places]
            for name, place in header.facts.items():
                self.facts.setdefault(name, {})[len(self.free)] = cells[place]
            self.free.append(_is_free(header, cells, where, line))
            if len(self.free) > MOST_ENTRIES:
                raise InputError(f"{where} has over {MOST_ENTRIES:,} entries. Keep the nearest dates only.")

    def _places(self, where: str, sheet: str, header: Header) -> list[tuple[Column, int]]:
        """A sheet that is named for a slot's value, such as one for each doctor, needs no such column."""
        places = dict(header.places)
        for slot, values in self.slots.items():
            if slot not in places and value_name(sheet) in values:
                places[slot] = len(header.cells)
            elif slot not in places and not values:
                raise InputError(
                    f"{where}: there is no column {slot}. Add one, or list its values in [slots]."
                )
        names = [name for name in (*self.slots, END_DATE, END_TIME, ALL_DAY) if name in places]
        self.columns = self.columns or {name: Column(name) for name in names}
        if differing := sorted(self.columns.keys() ^ set(names)):
            raise InputError(f"{where}: only some sheets have the column {differing[0]}. Give it to all.")
        return [(self.columns[name], places[name]) for name in names]

    def details(self, calendar: Calendar, is_free: NDArray[np.bool_]) -> dict[str, Detail]:
        rows, details = np.flatnonzero(is_free).tolist(), {}
        for name, cells in self.facts.items():
            texts: dict[str, int] = {}
            column = [texts.setdefault(cells.get(row, ""), len(texts)) for row in rows]
            said = ["" if text in BROKEN else text[:LONGEST_FACT] for text in texts]
            if any(said):
                details[name] = Detail.of(calendar, said, np.array(column, np.uint32))
        return details

    def entries(self, path: Path) -> tuple[dict[str, list[str]], Entries, NDArray[np.bool_]]:
        """Each slot's values, each row's entry, and whether it is free."""
        cells = dict(zip(self.columns, np.reshape(self.numbers, (-1, len(self.columns))).T, strict=True))
        values, entries = {slot: list(known) for slot, known in self.slots.items()}, {}
        free = np.array(self.free)
        for slot in filter(cells.__contains__, self.slots):
            values[slot], places = self.columns[slot].understood(values[slot], np.bincount(cells[slot]))
            entries[slot] = places[cells[slot]]
            if not (self.slots[slot] or is_day(values[slot][0]) or TIME.fullmatch(values[slot][0])):
                self.columns[slot].check_taken_names(np.bincount(cells[slot], free))
        coded = np.array(list(entries.values()), np.uint32)
        if free.all():
            return values, coded, free
        starts, ends = self._spans(path, cells, {slot: values[slot] for slot in entries}, coded)
        return values, coded, ~overlapping(starts, ends, starts[~free], ends[~free])

    def _spans(
        self, path: Path, cells: Mapping[str, NDArray[Any]], values: Mapping[str, list[str]], coded: Entries
    ) -> tuple[Minutes, Minutes]:
        """Where each row starts and ends, so that a long appointment takes every entry that it covers."""
        names, lists = list(values), list(values.values())
        day, clock = slot_of(lists, is_day), slot_of(lists, TIME.fullmatch)
        for part, slot, what in ((END_DATE, day, "dates"), (END_TIME, clock, "times")):
            if part in cells and slot is None:
                raise InputError(f"{path}: an {part} needs one slot of {what}. {declaring(part)}")
        none = np.zeros(coded.shape[1], np.int64)
        first_day = last_day = none if day is None else day_minutes(lists[day])[coded[day]]
        first_time = none if clock is None else time_minutes(lists[clock])[coded[clock]]
        last_time = none + MINUTES_A_DAY if clock is None or END_DATE in cells else first_time
        if END_DATE in cells and day is not None:
            last_day = day_minutes(self._ends(path, END_DATE, names[day]))[cells[END_DATE]]
        if END_TIME in cells and clock is not None:
            last_time = time_minutes(self._ends(path, END_TIME, names[clock]))[cells[END_TIME]]
        starts, ends = first_day + first_time, last_day + last_time
        # An end before its start is on the next day or a 12-hour clock, and the longer reading is safe.
        ends = np.where(ends < starts, np.maximum(ends + MINUTES_A_DAY, starts), ends)
        if clock is not None:
            free = np.array(self.free)
            # A taken row off the grid must not shorten the usual length, nor a full calendar stretch it.
            usual = min(usual_length(first_time[free]), commonest_gap(time_minutes(lists[clock])))
            ends = np.where(ends == starts, starts + (self.duration or usual), ends)
            ends = np.where(free, np.maximum(ends, starts + (self.duration or 0)), ends)
        if ALL_DAY in cells:
            whole = self._all_day()[cells[ALL_DAY]]
            starts = np.where(whole, first_day, starts)
            ends = np.where(whole, np.maximum(ends, first_day + MINUTES_A_DAY), ends)
        apart = _groups(np.delete(coded, [slot for slot in (day, clock) if slot is not None], 0)) * _APART
        return apart + starts, apart + np.maximum(ends, starts + 1)

    def _ends(self, path: Path, part: str, slot: str) -> list[str]:
        """Each distinct cell of an end's column, read together with the starts, which settle its form."""
        both, ends, starts = Column(part), self.columns[part], self.columns[slot]
        cells = dict(
            zip([*starts.cells, *ends.cells], [*starts.first_places, *ends.first_places], strict=True)
        )
        both.cells, both.first_places = {cell: n for n, cell in enumerate(cells)}, list(cells.values())
        values, places = both.understood((), np.ones(len(cells), int))
        if not all(map(is_day if part == END_DATE else TIME.fullmatch, values)):
            raise InputError(f"{path}: the column {part} holds something else. {declaring(part)}")
        return [values[places[both.cells[cell]]] for cell in ends.cells]

    def _all_day(self) -> NDArray[np.bool_]:
        column = self.columns[ALL_DAY]
        for cell, place in zip(column.cells, column.first_places, strict=True):
            if value_name(cell) not in YES + NO:
                raise InputError(f"{place}: the column {ALL_DAY} holds {quoted(cell)}. Write yes or no.")
        return np.array([value_name(cell) in YES for cell in column.cells])


def _groups(coded: Entries) -> Minutes:
    """The same number for the same entry."""
    if not len(coded):
        return np.zeros(coded.shape[1], np.int64)
    return np.unique(coded, axis=1, return_inverse=True)[1].ravel().astype(np.int64)


def _refuse_broken(header: Header, cells: list[str], where: str, line: int) -> None:
    for place, cell in enumerate(cells):
        if cell in BROKEN and (place in header.statuses or place in header.places.values()):
            fault = (
                "a formula with no saved value. Open the file in a spreadsheet program and save it"
                if cell == UNSAVED
                else f"the error {cell}. Mend its formula"
            )
            raise InputError(f"{where}: the cell {cell_name(line, place)} holds {fault}.")


def _is_free(header: Header, cells: list[str], where: str, line: int) -> bool:
    for place in header.unnamed:
        if cells[place]:
            raise InputError(
                f"{where}, line {line}: column {place + 1} has no heading. {declaring(str(place + 1))}"
            )
    for place in () if header.statuses else header.undeclared:
        if not cells[place]:  # as where an address is filled in for each visit that is booked
            raise InputError(
                f"{where}, line {line}: the column {header.cells[place]} is empty in some rows, so it may say "
                f"which are taken. {declaring(header.cells[place])}"
            )
    free = True
    for place, status in header.statuses.items():
        if (says := status.is_free(cells[place])) is None:
            raise InputError(
                f"{where}, line {line}: the column {header.cells[place]} holds {quoted(cells[place])}. "
                f"Write {status.advice}, or give its words under [columns] in the scenario."
            )
        free &= says
    return free
