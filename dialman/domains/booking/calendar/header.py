"""What each column of a calendar table means. None is passed over, since it may say that a time is taken."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import msgspec

from dialman.domains.booking.names import slot_name, value_name
from dialman.errors import InputError
from dialman.text import listed, quoted

ROWS_ABOVE_THE_HEADER = 20
IGNORE = "ignore"
END_DATE, END_TIME, ALL_DAY = "end date", "end time", "all day"
ANYTHING_ELSE = "*"

YES, NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0")
_FREE = ("free", "available", "open", "vacant")
_TAKEN = ("taken", "booked", "busy", "unavailable", "reserved", "closed", "full", "blocked", "occupied")
_AWAY = ("tentative", "out-of-office", "oof", "away", "working-elsewhere")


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
# What Outlook exports beside "Show time as", which alone says whether the time is taken.
_OUTLOOK_DETAILS = (
    *("subject", "description", "location", "categories", "priority", "private", "sensitivity", "mileage"),
    *("reminderonoff", "reminderdate", "remindertime", "billinginformation", "meetingresources"),
    *("meetingorganizer", "requiredattendees", "optionalattendees"),
)

Meaning = str | Status
"""A slot's name, `IGNORE`, a part of an entry's end, or a status."""


class _Words(msgspec.Struct, forbid_unknown_fields=True):
    free: list[str | int | bool]
    taken: list[str | int | bool] = msgspec.field(default_factory=lambda: [ANYTHING_ELSE])


@dataclass
class Header:
    cells: list[str]
    places: dict[str, int] = field(default_factory=dict)  # of the slots, and of the parts of an entry's end
    statuses: dict[int, Status] = field(default_factory=dict)
    unnamed: list[int] = field(default_factory=list)  # these must stay empty


def declared_meanings(where: str, columns: Mapping[str, Any], slots: Sequence[str]) -> dict[str, Meaning]:
    """A scenario's `[columns]`, by heading."""
    choices = {_letters(name): name for name in (IGNORE, END_DATE, END_TIME, *slots)}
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
                f'{where}: under [columns], give {quoted(heading)} a slot\'s name, "{IGNORE}", '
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
    known: dict[str, Meaning] = {**_STATUSES, **_ENDS, **{_letters(slot): slot for slot in slots}, **declared}
    line = 0
    for line, cells in islice(rows, ROWS_ABOVE_THE_HEADER + 1):
        names = [_letters(cell) for cell in cells]
        if "showtimeas" in names:
            known = dict.fromkeys(_OUTLOOK_DETAILS, IGNORE) | known
        meanings = [
            declared.get(str(number)) or known.get(name) or _STATUSES.get(name.removeprefix("is"))
            for number, name in enumerate(names, 1)
        ]
        if any(isinstance(meaning, str) and meaning in slots for meaning in meanings):
            return _header(f"{where}, line {line}", cells, meanings, slots)
    if line:
        remedy = f"Start with a row that names {listed(slots, 'and')}"
        raise InputError(f"{where}: there is no header. {remedy}, or hide a sheet that is no calendar.")
    return None


def _header(
    where: str, cells: list[str], meanings: Sequence[Meaning | None], slots: Mapping[str, Sequence[str]]
) -> Header:
    header, unknown = Header(cells), []
    for place, (cell, meaning) in enumerate(zip(cells, meanings, strict=True)):
        if isinstance(meaning, Status):
            header.statuses[place] = meaning
        elif meaning is None:
            unknown += [cell] if cell else []
            header.unnamed.append(place)
        elif meaning != IGNORE and header.places.setdefault(meaning, place) != place:
            raise InputError(f"{where}: two columns are named {meaning}. Keep one.")
    if unknown:
        missing = [slot for slot in slots if slot not in header.places]
        lack = f"there is no column {listed(missing)}, and " if missing else ""
        columns = f"column{'s' * (len(unknown) > 1)} {listed(map(quoted, unknown), 'and')}"
        raise InputError(
            f"{where}: {lack}the {columns} may say that a time is taken. {declaring(unknown[0])}"
        )
    return header


def declaring(heading: str) -> str:
    key = msgspec.json.encode(heading[:60]).decode()
    return (
        f'Say what it means under [columns] in the scenario: {key} = "{IGNORE}", or a slot\'s name, '
        'or its words, such as { free = ["yes"], taken = ["no"] }.'
    )


def _letters(heading: str) -> str:
    """A heading without its case, spaces and punctuation, unless it has nothing else."""
    return slot_name(heading).replace("_", "") or heading
