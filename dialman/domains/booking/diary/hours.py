"""Opening hours: those of the business, and the weeks of staff who have their own."""

import re
from collections.abc import Collection
from typing import Any

from dialman.core.shape import Mistakes, within
from dialman.domains.booking.calendar.spans import MINUTES_A_DAY
from dialman.domains.booking.names import TIME, clock, minutes_of, slot_name, value_name
from dialman.domains.booking.spec import Spec, Week
from dialman.language.tokens import WEEKDAYS

USUAL_STEP = 30


def weeks(spec: Spec) -> dict[str, Week]:
    """By whose they are. The week of everyone else is under ""."""
    hours = spec.hours or {}
    own = {value_name(name): week for name, week in hours.items() if isinstance(week, dict)}
    return {"": {day: spans for day, spans in hours.items() if not isinstance(spans, dict)}, **own}


def open_spans(written: str | list[str]) -> list[tuple[int, int]]:
    """A day's hours in minutes. Raises `ValueError` where they are not hours within one day."""
    spans = []
    for span in [written] if isinstance(written, str) else written:
        if span.strip().casefold() in ("", "closed"):
            continue
        opens, closes = map(value_name, re.split("[-–—]| to ", span))
        if not (TIME.fullmatch(opens) and (TIME.fullmatch(closes) or closes == "24:00")):
            raise ValueError
        spans.append((minutes_of(opens), minutes_of(closes) or MINUTES_A_DAY))
        if spans[-1][0] >= spans[-1][1]:
            raise ValueError
    return spans


def staff_slot(spec: Spec, names: Collection[str], place: str, mistakes: Mistakes) -> str:
    """The slot that these are values of, which is the `resource` if one is named."""
    lists = {slot_name(slot): [*map(value_name, values)] for slot, values in spec.slots.items()}
    if (named := slot_name(spec.resource or "")) in lists:
        lists = {named: lists[named]}
    slot = max(lists, key=lambda slot: len(set(names) & set(lists[slot])))
    for name in sorted(set(names) - set(lists[slot])):
        mistakes.unknown(place, name, lists[slot][:2000], slot)
    mistakes.report()
    return slot


def hour_blocks(spec: Spec, mistakes: Mistakes) -> list[dict[str, Any]]:
    """Opening hours as blocks of free weekdays and times."""
    blocks, step, everyones = [], max(spec.duration or USUAL_STEP, 1), weeks(spec)
    whose: dict[str, dict[str, list[str]]] = {"": {}}
    if staff := everyones.keys() - {""}:
        slot = staff_slot(spec, staff, "hours", mistakes)
        values = next(values for name, values in spec.slots.items() if slot_name(name) == slot)
        whose = {name: {slot: [name]} for name in staff}
        whose[""] = {slot: [value for value in map(value_name, values) if value not in staff]}
    for name, week in everyones.items():
        place = within("hours", name) if name else "hours"
        for day, written in week.items():
            if day.casefold() not in WEEKDAYS:
                mistakes.unknown(place, day, WEEKDAYS, "weekday")
            try:
                starts = [at for a, b in open_spans(written) for at in range(a, b - step + 1, step)]
                blocks.append({**whose[name], "day": [day.casefold()], "time": list(map(clock, starts))})
            except ValueError:
                mistakes.add(
                    within(place, day), 'write "09:00-17:00", or a list of such hours, within one day.'
                )
    return blocks
