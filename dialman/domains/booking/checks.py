"""From a booking scenario's tables to a checked `Spec` and its calendar."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import msgspec

from dialman.core.shape import Mistakes, shaped, within
from dialman.domains.booking.calendar.details import Detail
from dialman.domains.booking.calendar.entries import MOST_ENTRIES, Block, Calendar
from dialman.domains.booking.calendar.spans import MINUTES_A_DAY
from dialman.domains.booking.diary.hours import hour_blocks
from dialman.domains.booking.diary.layout import check_diary, day_slot, list_values
from dialman.domains.booking.game.desk import MOST_SLOTS
from dialman.domains.booking.names import afternoon_doubt, is_name, slot_name, value_name
from dialman.domains.booking.spec import Packed, Spec
from dialman.errors import InputError
from dialman.kinds import ICALENDAR, kind_of

MOST_EXCHANGES = 10_000
MOST_MISUNDERSTANDING = 0.9
LARGEST_PACKED = 6_000_000  # characters each of entries and of values, so that a log's header holds them


def checked(data: dict[str, Any], origin: str, folder: Path | None) -> tuple[Spec, Calendar]:
    """The spec comes back with names in one spelling, and with the calendar file's contents in it."""
    mistakes = Mistakes(origin)
    spec = shaped(data, Spec, mistakes)
    for written, values in spec.slots.items():
        if not isinstance(values, str | list):
            mistakes.add(within("slots", written), 'write a list of values, such as ["09:00", "09:30"].')
    mistakes.report()
    list_values(spec, mistakes)
    _check_slots(spec, mistakes)
    _check_numbers(spec, mistakes)
    mistakes.report()
    path = _calendar_path(spec, origin, folder)
    has_events = path is not None and (path.suffix.casefold() == ".ics" or kind_of(path) is ICALENDAR)
    if not has_events and (path or spec.packed.slots) and spec.free:
        mistakes.add("free", "the calendar file gives the free entries already. Keep one of the two.")
        mistakes.report()
    if path and spec.hours:
        if not has_events:
            mistakes.add("hours", "the calendar's table gives the free entries already. Keep one of the two.")
        spec.events, spec.calendar, path = spec.calendar, "", None
    if path and has_events:
        calendar = _less_events(spec, path, mistakes)
    elif path:
        from dialman.domains.booking.calendar.file import read_calendar

        spec.slots, calendar, details = read_calendar(path, spec.slots, spec.columns or {}, spec.duration)
        if details and day_slot(spec) is not None:
            spec.details = {name: detail.packed() for name, detail in details.items()}
    else:
        calendar = _unpacked(spec, origin) if spec.packed.slots else _of_blocks(spec, (), mistakes)
    if path:
        _pack(spec, calendar, path)
    _check_words(spec, mistakes)
    taken = _blocks(spec, "taken", mistakes)
    mistakes.report()
    for number, block in enumerate(taken, 1):
        if set(block) <= set(calendar.limited):
            calendar = calendar.without(block)
        else:
            mistakes.add(f"taken.{number}", "this names a slot that has no column in the calendar. Add one.")
    check_diary(spec, calendar.limited, mistakes)
    if not calendar.is_free({}) and day_slot(spec) is None:
        mistakes.add("taken", "nothing is left free. Take less, or add free entries.")
    mistakes.report()
    return spec, calendar


def stored(spec: Spec) -> dict[str, Any]:
    data: dict[str, Any] = msgspec.to_builtins(spec)
    return {name: value for name, value in data.items() if value is not None}


def _check_slots(spec: Spec, mistakes: Mistakes) -> None:
    if not 1 <= len(spec.slots) <= MOST_SLOTS:
        mistakes.add("slots", f'give 1 to {MOST_SLOTS} slots, such as: day = ["monday", "friday"]')
    slots: dict[str, list[Any]] = {}
    for written, values in spec.slots.items():
        place, name, names = within("slots", written), slot_name(written), list(map(value_name, values))
        if not name or name in slots:
            mistakes.add(place, "this name is empty or is used twice. Choose another.")
        elif any(isinstance(value, list | dict) for value in values):
            mistakes.add(place, 'write a plain list of values, such as ["09:00", "09:30"].')
        elif not all(map(is_name, names)) or len(set(names)) < len(names):
            mistakes.add(place, "a value is empty, holds control characters or comes twice. Mend it.")
        elif not names and not spec.calendar:
            mistakes.add(place, 'this has no values. List them, or name a table: calendar = "free.csv"')
        elif doubt := afternoon_doubt(list(map(str, values)), padded_too=False):
            mistakes.add(place, doubt[1])
        slots[name] = names
    spec.slots = slots
    spec.roles = [value_name(role) for role in spec.roles]
    if len(spec.roles) != 2 or len(set(spec.roles)) != 2 or not all(map(slot_name, spec.roles)):
        mistakes.add("roles", 'name who books, then who asks, such as ["receptionist", "patient"].')


def _check_numbers(spec: Spec, mistakes: Mistakes) -> None:
    mistakes.bounded("exchanges", spec.exchanges, 2, MOST_EXCHANGES)
    mistakes.bounded("duration", spec.duration, 1, MINUTES_A_DAY)
    mistakes.bounded("misunderstanding", spec.misunderstanding, 0, MOST_MISUNDERSTANDING)
    mistakes.bounded("asks_for_taken", spec.asks_for_taken, 0, 1)
    for table, most in (("rewards", 1_000_000), ("overlooked", 1)):
        for name, value in msgspec.structs.asdict(getattr(spec, table)).items():
            mistakes.bounded(within(table, name), value, 0, most)


def _calendar_path(spec: Spec, origin: str, folder: Path | None) -> Path | None:
    if not spec.calendar:
        return None
    if folder is None:
        raise InputError(f"{origin}, calendar: stored data cannot name a file. Load the scenario's file.")
    return folder / spec.calendar


def _of_blocks(spec: Spec, also_limited: Collection[int], mistakes: Mistakes) -> Calendar:
    free, taken = (_blocks(spec, name, mistakes) for name in ("free", "taken"))
    if spec.hours:
        free = _blocks(msgspec.structs.replace(spec, free=hour_blocks(spec, mistakes)), "free", mistakes)
    limited = sorted({*also_limited, *(slot for block in (*free, *taken) for slot in block)})
    try:
        return Calendar.of_blocks([*map(len, spec.slots.values())], limited, free or [{}])
    except ValueError:
        mistakes.add("free", f"the calendar has over {MOST_ENTRIES:,} entries. Name fewer values.")
        mistakes.report()
        raise


def _less_events(spec: Spec, path: Path, mistakes: Mistakes) -> Calendar:
    from dialman.domains.booking.calendar.events import dated_slots, without_events

    values = list(spec.slots.values())
    calendar = _of_blocks(spec, dated_slots(path, values), mistakes)
    mistakes.report()
    return without_events(calendar, values, path, spec.time_zone, spec.duration)


def _pack(spec: Spec, calendar: Calendar, path: Path) -> None:
    """Put the file's contents in the spec, in place of all that says how to read it."""
    names = list(spec.slots)
    spec.packed = Packed([names[slot] for slot in calendar.limited], calendar.packed())
    spec.calendar, spec.columns, spec.free = "", None, []
    if max(len(spec.packed.entries), len(msgspec.json.encode([spec.slots, spec.details]))) > LARGEST_PACKED:
        raise InputError(f"{path} is too large to store in a log. Keep the nearest dates only.")


def _unpacked(spec: Spec, origin: str) -> Calendar:
    try:
        limited = [list(spec.slots).index(slot) for slot in spec.packed.slots]
        calendar = Calendar.unpacked([*map(len, spec.slots.values())], limited, spec.packed.entries)
        for detail in (spec.details or {}).values():
            Detail.unpacked(calendar, detail)
        return calendar
    except ValueError:
        raise InputError(f"{origin}, packed: the stored calendar is damaged. Restore the file.") from None


def _by_slot(table: Mapping[str, Any], place: str, spec: Spec, mistakes: Mistakes) -> dict[str, Any]:
    for written in table:
        if slot_name(written) not in spec.slots:
            mistakes.unknown(place, written, spec.slots, "slot")
    return {slot_name(written): value for written, value in table.items() if slot_name(written) in spec.slots}


def _check_words(spec: Spec, mistakes: Mistakes) -> None:
    spec.briefings = {value_name(role): text for role, text in spec.briefings.items()}
    for role in spec.briefings.keys() - set(spec.roles):
        mistakes.unknown("briefings", role, spec.roles, "role")
    for name in ("questions", "phrases", "labels", "synonyms"):
        setattr(spec, name, _by_slot(getattr(spec, name), name, spec, mistakes))
    for slot, phrase in spec.phrases.items():
        if "{value}" not in phrase:
            mistakes.add(
                within("phrases", slot), 'this leaves the value out. Write one such as "at {value}".'
            )
    for name in ("labels", "synonyms"):
        tables = getattr(spec, name)
        for slot, table in tables.items():
            tables[slot] = {slot if slot_name(key) == slot else value_name(key): table[key] for key in table}
            for word in sorted(tables[slot].keys() - {slot, *spec.slots[slot]}):
                mistakes.unknown(within(name, slot), word, spec.slots[slot][:2000], "value")


def _blocks(spec: Spec, name: str, mistakes: Mistakes) -> list[Block]:
    numbers = {slot: {value: n for n, value in enumerate(values)} for slot, values in spec.slots.items()}
    blocks: list[Block] = []
    for count, written in enumerate(tables := getattr(spec, name), 1):
        place = f"{name}.{count}"
        block = tables[count - 1] = {
            slot: [value_name(value) for value in (values if isinstance(values, list) else [values])]
            for slot, values in _by_slot(written, place, spec, mistakes).items()
        }
        for slot, values in block.items():
            for value in values:
                if value not in numbers[slot]:
                    mistakes.unknown(within(place, slot), value, spec.slots[slot][:2000], "value")
        blocks.append(
            {
                list(numbers).index(slot): [numbers[slot].get(value, 0) for value in values]
                for slot, values in block.items()
            }
        )
    return blocks
