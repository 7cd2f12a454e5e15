"""What each column of a calendar table means. None is passed over, since it may say that a time is taken."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import msgspec

from dialman.domains.booking.names import TIME, is_day, iso_day, slot_name, value_name
from dialman.errors import InputError
from dialman.text import listed, nearest, quoted

ROWS_ABOVE_THE_HEADER = 20
IGNORE, FACT = "ignore", "fact"
END_DATE, END_TIME, ALL_DAY = "end date", "end time", "all day"
ANYTHING_ELSE = "*"

YES, NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0")
_FREE = ("free", "available", "open", "vacant")
_TAKEN = ("taken", "booked", "busy", "unavailable", "reserved", "closed", "full", "blocked", "occupied")
_AWAY = ("tentative", "out-of-office", "oof", "away", "working-elsewhere")
_OF_TAKEN_TIMES = {*_TAKEN, "bookings", "reservations", "holidays"} - {"full"}  # words in a table's name


class Status(NamedTuple):
    """The words of a column that say whether its row is free."""

    meanings: dict[str, bool]
    advice: str

    @classmethod
    def of(cls, free: Sequence[object], taken: Sequence[object], advice: str) -> "Status":
        meanings = dict.fromkeys(map(_word, free), True) | dict.fromkeys(map(_word, taken), False)
        return cls(meanings, advice)

    def is_free(self, cell: str) -> bool | None:
        return self.meanings.get(
            cell if cell in self.meanings else _word(cell), self.meanings.get(ANYTHING_ELSE)
        )


def _word(cell: object) -> str:
    return value_name(str(cell))


_STATUSES = {
    **dict.fromkeys(("status", "state", "showas"), Status.of(_FREE, _TAKEN + _AWAY, "free or taken")),
    # Outlook exports 3 for free, and other digits for tentative, busy and away.
    "showtimeas": Status.of((*_FREE, 3), (*_TAKEN, *_AWAY, 0, 1, 2, 4, 5), "free or busy"),
    **dict.fromkeys((*_FREE, "availability"), Status.of(_FREE + YES, _TAKEN + NO, "yes or no")),
    **dict.fromkeys(_TAKEN, Status.of((*_FREE, *NO, ""), _TAKEN + YES, "yes or no")),
    **dict.fromkeys(("bookedby", "takenby", "reservedby"), Status.of([""], [ANYTHING_ELSE], "")),
}
_ENDS = {"enddate": END_DATE, "endtime": END_TIME, "alldayevent": ALL_DAY, "allday": ALL_DAY}
_USUAL_FACTS = ("price", "cost", "fee", "address", "location", "room", "floor", "branch")
# What Outlook exports beside "Show time as", which alone says whether the time is taken.
_OUTLOOK_DETAILS = (
    *("subject", "description", "location", "categories", "priority", "private", "sensitivity", "mileage"),
    *("reminderonoff", "reminderdate", "remindertime", "billinginformation", "meetingresources"),
    *("meetingorganizer", "requiredattendees", "optionalattendees"),
)

Meaning = str | Status
"""A slot's name, `IGNORE`, `FACT`, a part of an entry's end, or a status."""


class _Words(msgspec.Struct, forbid_unknown_fields=True):
    free: list[str | int | bool]
    taken: list[str | int | bool] = msgspec.field(default_factory=lambda: [ANYTHING_ELSE])


@dataclass
class Header:
    cells: list[str]
    places: dict[str, int] = field(default_factory=dict)  # of the slots, and of the parts of an entry's end
    statuses: dict[int, Status] = field(default_factory=dict)
    facts: dict[str, int] = field(default_factory=dict)
    undeclared: list[int] = field(default_factory=list)  # the facts that are known only by their headings
    unnamed: list[int] = field(default_factory=list)  # these must stay empty
    titles: list[str] = field(default_factory=list)  # the cells above it

    def check_names(self, where: str, *names: str) -> None:
        """Without a status every row is free, so a table must not be called a list of taken times."""
        for name in () if self.statuses else (*names, *self.titles):
            if _OF_TAKEN_TIMES.intersection(slot_name(name).split("_")):
                raise InputError(
                    f"{where}: {quoted(name)} suggests that the rows are taken, but with no status column they "
                    "would be free. Add a column status that says free or taken in each row."
                )


def declared_meanings(where: str, columns: Mapping[str, Any], slots: Sequence[str]) -> dict[str, Meaning]:
    """A scenario's `[columns]`, by heading."""
    choices = {_letters(name): name for name in (IGNORE, FACT, END_DATE, END_TIME, *slots)}
    meanings: dict[str, Meaning] = {}
    for heading, value in columns.items():
        try:
            if isinstance(value, str):
                meanings[_letters(heading)] = choices[_letters(value)]
            else:
                words = msgspec.convert(value, _Words)
                advice = listed(quoted(str(word)) for word in (*words.free, *words.taken))
                meanings[_letters(heading)] = Status.of(words.free, words.taken, advice)
        except (KeyError, msgspec.ValidationError):
            raise InputError(
                f'{where}: under [columns], give {quoted(heading)} a slot\'s name, "{FACT}", "{IGNORE}", '
                'or its words, such as { free = ["yes"], taken = ["no"] }.'
            ) from None
    return meanings


def read_header(
    where: str,
    rows: Iterator[tuple[int, list[str]]],
    slots: Mapping[str, Sequence[str]],
    declared: Mapping[str, Meaning],
) -> Header | None:
    """The first row that names a slot, or None for an empty sheet."""
    above: list[tuple[int, list[str]]] = []
    for line, cells in islice(rows, ROWS_ABOVE_THE_HEADER + 1):
        meanings = _meanings(cells, slots, declared)
        if any(isinstance(meaning, str) and meaning in slots for meaning in meanings):
            header = _header(f"{where}, line {line}", cells, meanings, slots)
            for number, title in above:
                if _is_entry(title, header, slots):
                    raise InputError(
                        f"{where}, line {number}: this entry stands above the header. Move it below line {line}."
                    )
                header.titles += title
            return header
        above.append((line, cells))
    for line, cells in above:
        if likely := _likely_slots(cells, slots):
            raise InputError(f"{where}, line {line}: no heading names a slot. {likely}")
    if above:
        remedy = f"Start with a row that names {listed(slots, 'and')}"
        raise InputError(f"{where}: there is no header. {remedy}, or hide a sheet that is no calendar.")
    return None


def has_header(
    rows: Iterator[tuple[int, list[str]]], slots: Mapping[str, Sequence[str]], declared: Mapping[str, Meaning]
) -> bool:
    """One heading is not enough, since a list of one slot's values often feeds a drop-down menu."""
    for _, cells in islice(rows, ROWS_ABOVE_THE_HEADER + 1):
        meanings = [
            meaning for meaning in _meanings(cells, slots, declared) if meaning not in (None, IGNORE, FACT)
        ]
        if len(meanings) >= min(2, len(slots)) and any(slot in meanings for slot in slots):
            return True
    return False


def _meanings(
    cells: list[str], slots: Mapping[str, Sequence[str]], declared: Mapping[str, Meaning]
) -> list[Meaning | None]:
    known: dict[str, Meaning] = {**_STATUSES, **_ENDS, **{_letters(slot): slot for slot in slots}, **declared}
    names = [_letters(cell) for cell in cells]
    for slot, heading in (("day", "date"), ("date", "day")):
        if slot in slots and not slots[slot] and slot not in names and slot not in declared.values():
            known.setdefault(heading, slot)
    if "showtimeas" in names:
        known = dict.fromkeys(_OUTLOOK_DETAILS, IGNORE) | known
    return [
        declared.get(str(number)) or known.get(name) or _STATUSES.get(name.removeprefix("is"))
        for number, name in enumerate(names, 1)
    ]


def _is_entry(cells: list[str], header: Header, slots: Mapping[str, Sequence[str]]) -> bool:
    """Whether a row fits two kinds of column. A title may well hold one date or name."""
    names, fitting = dict(enumerate(map(value_name, cells))), set()
    for slot, place in header.places.items():
        name = names.get(place, "")
        if is_day(name) or any(iso_day(name, month_first=way) for way in (False, True)):
            fitting.add("a day")
        elif TIME.fullmatch(name):
            fitting.add("a time")
        elif name in slots.get(slot, ()):
            fitting.add(slot)
    if any(names.get(place) and names[place] in status.meanings for place, status in header.statuses.items()):
        fitting.add("a status")
    return len(fitting) >= min(2, len(header.places) + len(header.statuses))


def _likely_slots(headings: Sequence[str], slots: Mapping[str, Sequence[str]]) -> str:
    """The lines of `[columns]` that would give these slots their likely columns, as advice."""
    lines, left = [], {_letters(heading): heading for heading in headings}
    for slot, values in slots.items():
        found = nearest(_letters(slot), list(left), cutoff=0.75)
        for words, fits in (("day|date", is_day), ("time|hour|start|begin|from", TIME.fullmatch)):
            if re.search(f"({words})$", slot) or (values and fits(values[0])):
                found = [
                    name for name in left if re.fullmatch(f"(start|begin|appointment)?({words})", name)
                ] or found
        if found:
            lines.append(f'{_key(left.pop(found[0]))} = "{slot}"')
    return f"You probably need, under [columns] in the scenario: {' and '.join(lines)}" if lines else ""


def _header(
    where: str, cells: list[str], meanings: Sequence[Meaning | None], slots: Mapping[str, Sequence[str]]
) -> Header:
    header, unknown = Header(cells), []
    for place, (cell, meaning) in enumerate(zip(cells, meanings, strict=True)):
        if isinstance(meaning, Status):
            header.statuses[place] = meaning
        elif meaning == FACT and FACT not in slots:
            header.facts[slot_name(cell) or f"column_{place + 1}"] = place
        elif meaning is None and (name := slot_name(cell)) in _USUAL_FACTS:
            header.facts[name] = place
            header.undeclared.append(place)
        elif meaning is None:
            unknown += [cell] if cell else []
            header.unnamed.append(place)
        elif meaning != IGNORE and header.places.setdefault(meaning, place) != place:
            raise InputError(f"{where}: two columns are named {meaning}. Keep one.")
    if unknown:
        missing = [slot for slot in slots if slot not in header.places]
        lack = f"there is no column {listed(missing)}, and " if missing else ""
        columns = f"column{'s' * (len(unknown) > 1)} {listed(map(quoted, unknown), 'and')}"
        remedy = _likely_slots(unknown, {slot: slots[slot] for slot in missing}) or declaring(unknown[0])
        raise InputError(f"{where}: {lack}the {columns} may say that a time is taken. {remedy}")
    return header


def declaring(heading: str) -> str:
    return (
        f'Say what it means under [columns] in the scenario: {_key(heading)} = "{IGNORE}", "{FACT}" for what a caller '
        'may ask about, a slot\'s name, or its words, such as { free = ["yes"], taken = ["no"] }.'
    )


def _key(heading: str) -> str:
    return msgspec.json.encode(heading[:60]).decode()


def _letters(heading: str) -> str:
    """A heading without its case, spaces and punctuation, unless it has nothing else."""
    return slot_name(heading).replace("_", "") or heading
