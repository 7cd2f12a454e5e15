"""Which of a scenario's slots say when, who and for how long, and the checks of the keys that rest on them."""

from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from dialman.core.shape import Mistakes, within
from dialman.domains.booking.calendar.spans import MINUTES_A_DAY, slot_of
from dialman.domains.booking.diary.hours import hour_blocks, staff_slot
from dialman.domains.booking.names import TIME, is_day, slot_name, value_name
from dialman.domains.booking.spec import Spec
from dialman.language.tokens import WEEKDAYS

USUAL_DAYS_AHEAD, MOST_DAYS_AHEAD = 90, 731
TEXT_KINDS = {"name": "your-name", "phone": "your-number", "text": "your-answer"}  # each with its one value
SERVICES = ("service", "treatment", "reason", "party")  # what is booked, which nobody's time belongs to
PLACES = ("room", "table", "court", "chair", "desk", "studio", "bay", "lane", "pitch")
_STAFF = (
    *(
        "staff",
        "stylist",
        "barber",
        "hairdresser",
        "therapist",
        "beautician",
        "technician",
        "trainer",
        "tutor",
    ),
    *(
        "doctor",
        "nurse",
        "dentist",
        "hygienist",
        "physio",
        "vet",
        "clinician",
        "practitioner",
        "professional",
    ),
)


class Layout(NamedTuple):
    """Slots by number."""

    day: int
    time: int | None
    resource: int | None
    service: int | None  # whose values have durations
    texts: dict[int, str]  # the kind of each that takes free text

    def slot_for(self, term: str) -> int:
        """The slot of a day or a time."""
        return self.time if self.time is not None and TIME.fullmatch(term) else self.day


def day_slot(spec: Spec) -> int | None:
    return list(spec.slots).index("day") if spec.hours else slot_of(list(spec.slots.values()), is_day)


def layout_of(spec: Spec, limited: tuple[int, ...]) -> Layout | None:
    """None where the scenario has no real dates."""
    if (day := day_slot(spec)) is None:
        return None
    names, time = list(spec.slots), slot_of(list(spec.slots.values()), TIME.fullmatch)
    service = next(map(names.index, spec.durations or ()), None)
    resources = [names.index(spec.resource)] if spec.resource else _resources(spec, limited)
    texts = {names.index(name): kind for name, kind in (spec.texts or {}).items()}
    return Layout(day, time, resources[0] if len(resources) == 1 else None, service, texts)


def _resources(spec: Spec, limited: tuple[int, ...]) -> list[int]:
    names, values = list(spec.slots), list(spec.slots.values())
    timing = (day_slot(spec), slot_of(values, TIME.fullmatch))
    others = (*SERVICES, *(spec.durations or ()))
    found = [slot for slot in limited if slot not in timing and names[slot] not in others]
    return found or [slot for slot, name in enumerate(names) if name in (*_STAFF, *PLACES)]


def list_values(spec: Spec, mistakes: Mistakes) -> None:
    """Give values to the slots that list none: those of free text, and the days and times of opening hours."""
    for written, kind in spec.slots.items():
        if isinstance(kind, str):
            if kind not in TEXT_KINDS:
                mistakes.add(
                    within("slots", written), 'write a list of values, or "name", "phone" or "text".'
                )
            spec.texts = {**(spec.texts or {}), slot_name(written): kind}
            spec.slots[written] = [TEXT_KINDS.get(kind, kind)]
    if spec.hours is None:
        return
    blocks = hour_blocks(spec, mistakes)
    lists = {"day": list(WEEKDAYS), "time": sorted({time for block in blocks for time in block["time"]})}
    if spec.free or any(spec.slots.get(name) not in ([], values) for name, values in lists.items()):
        mistakes.add("hours", "these give the days and times. Write day = [] and time = [], and no [[free]].")
    elif not lists["time"]:
        mistakes.add("hours", 'no booking fits in these. Give some, such as: monday = "09:00-17:00"')
    mistakes.report()
    spec.slots |= lists


def check_diary(spec: Spec, limited: tuple[int, ...], mistakes: Mistakes) -> None:
    if day_slot(spec) is None:
        for key in ("bookings", "texts", "durations", "facts", "resource", "days_ahead", "diaries", "notice"):
            if getattr(spec, key):
                place = "slots" if key == "texts" else key
                mistakes.add(place, "this needs real dates. Give [hours], or days such as 2030-03-25.")
        return
    mistakes.bounded("days_ahead", spec.days_ahead, 1, MOST_DAYS_AHEAD)
    mistakes.bounded("notice", spec.notice, 0, MOST_DAYS_AHEAD * MINUTES_A_DAY)
    try:
        if spec.time_zone:
            ZoneInfo(spec.time_zone)
    except (ValueError, LookupError, OSError):
        mistakes.add("time_zone", 'there is no such time zone. Name one, such as "Europe/London".')
    spec.resource = spec.resource and slot_name(spec.resource)
    if spec.diaries:
        spec.diaries = _by_value(spec.diaries)
        slot = staff_slot(spec, spec.diaries, "diaries", mistakes)
        spec.resource = spec.resource or slot
    if spec.resource and spec.resource not in spec.slots:
        mistakes.unknown("resource", spec.resource, spec.slots, "slot")
    elif spec.bookings and not spec.resource and len(_resources(spec, limited)) > 1:
        mistakes.add("resource", 'say which slot a booking makes busy, such as: resource = "stylist"')
    for name, kind in (spec.texts or {}).items():
        if name not in spec.slots or kind not in TEXT_KINDS:
            mistakes.add("texts", 'leave this out, and write such a slot as: name = "name"')
    if spec.durations:
        spec.durations = {slot_name(slot): _by_value(table) for slot, table in spec.durations.items()}
        _check_durations(spec, mistakes)
    if spec.facts:
        spec.facts = {
            slot_name(name): f if isinstance(f, str) else _by_value(f) for name, f in spec.facts.items()
        }
    for name, fact in (spec.facts or {}).items():
        if not isinstance(fact, str) and not any(
            fact.keys() <= set(values) for values in spec.slots.values()
        ):
            mistakes.add(
                within("facts", name), 'write a text, or one for each value of a slot: { cut = "£30" }'
            )


def _by_value(table: dict[str, Any]) -> dict[str, Any]:
    return {value_name(value): entry for value, entry in table.items()}


def _check_durations(spec: Spec, mistakes: Mistakes) -> None:
    (slot, table), *others = (spec.durations or {}).items()
    if others or slot not in spec.slots:
        mistakes.add("durations", "give the minutes for one slot's values, such as: service = { cut = 30 }")
        return
    for value, minutes in table.items():
        if value not in spec.slots[slot]:
            mistakes.unknown(within("durations", slot), value, spec.slots[slot], "value")
        mistakes.bounded(within(within("durations", slot), value), minutes, 1, MINUTES_A_DAY)
