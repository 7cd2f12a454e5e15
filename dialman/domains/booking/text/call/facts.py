"""Answers to a caller's questions, from the scenario's facts, hours and durations and the calendar's columns."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import groupby

from dialman.domains.booking.calendar.details import Detail
from dialman.domains.booking.diary.hours import USUAL_STEP, open_spans, weeks
from dialman.domains.booking.names import is_day
from dialman.domains.booking.spec import Spec, Week
from dialman.domains.booking.text.call.wording import CallWording, spoken_minutes
from dialman.domains.booking.text.vocabulary import Vocabulary
from dialman.language.tokens import WEEKDAYS
from dialman.text import joined, one_line

MOST_TOLD = 5  # of a fact's different answers
PRICES = ("price", "cost", "fee")  # a column that is read back with the booking
_LEADS = {"duration": "It takes", "phone": "Our number is"}
_CLAUSE = re.compile(r"(?:There|We|You|It|Yes|Please)\b|[A-Z]\w*(?: \w+){0,2} (?:is|are|can|has|have) ")
UNKNOWN = "I'm sorry, I don't have that information."

Spans = list[tuple[int, int]]  # of minutes
Told = list[tuple[str, str]]
"""Answers, each with the case in which it holds, such as "for a cut"."""


def answer(words: Vocabulary, wording: CallWording, topic: str, known: Mapping[str, str]) -> str:
    """For the values that are known, or else for all."""
    spec, day = words.spec, words.slots[wording.layout.day]
    told = _from_calendar(words, wording, wording.details[topic], known) if topic in wording.details else []
    if told := told or _from_scenario(spec, wording, topic, known):
        return one_line(_sentence(topic, told))
    if topic in wording.details and any(words.slots[slot] not in known for slot in words.calendar.limited):
        return f"The {topic.replace('_', ' ')} depends on the booking, so please ask me again once we have a time."
    if topic == "hours" and spec.hours:
        return _hours(words, wording, known)
    if topic == "day" and day in known:
        return f"That is {wording.label(day, known[day])}."
    if topic == "staff":
        return one_line(f"I'm sorry, I can't put you through. Please {way_to_staff(spec)}.")
    return UNKNOWN


def hours_left(
    words: Vocabulary, wording: CallWording, known: Mapping[str, str], closed: Mapping[date, Spans]
) -> str:
    """The hours of the day that is asked about, where events make them other than usual."""
    name, everyones = words.slots[wording.layout.day], weeks(words.spec) if words.spec.hours else {}
    day = known.get(name, "")
    people = [(slot, value) for slot, value in known.items() if value and value in everyones]
    left = usual = _open([everyones[value] for _, value in people] or list(everyones.values()), _weekday(day))
    for first, last in closed.get(date.fromisoformat(day), ()) if is_day(day) else ():
        parts = [
            part
            for opens, closes in left
            for part in ((opens, min(closes, first)), (max(opens, last), closes))
        ]
        left = [(opens, closes) for opens, closes in parts if opens < closes]
    if left == usual:
        return ""
    when = f"on {wording.label(name, day)}"
    if not left:
        return f"{f'{wording.label(*people[0])} is not in' if people else 'We are closed'} {when}."
    return f"{f'{wording.label(*people[0])} works' if people else 'We are open'} {_spoken(left)} {when}."


def way_to_staff(spec: Spec) -> str:
    phone = (spec.facts or {}).get("phone")
    return f"ring us on {phone}" if isinstance(phone, str) and phone[-1:].isdigit() else "speak to our staff"


def choice_of(words: Vocabulary, known: Mapping[str, str]) -> dict[int, int]:
    """Those of the known values that the slots list, as numbers."""
    return {
        slot: words.numbers[slot][known[name]]
        for slot, name in enumerate(words.slots)
        if known.get(name) in words.numbers[slot]
    }


def _sentence(topic: str, told: Told) -> str:
    are_sentences = any(text.endswith((".", "!")) or _CLAUSE.match(text) for text, _ in told)
    if are_sentences:
        told = [(text if text.endswith((".", "!", "?")) else f"{text}.", case) for text, case in told]
        return " ".join(f"{case[:1].upper()}{case[1:]}: {text}" if case else text for text, case in told)
    name = topic.replace("_", " ")
    lead = "That would be" if told[0][0].casefold().startswith(name) else _LEADS.get(topic, f"The {name} is")
    return f"{lead} {joined([f'{text} {case}'.strip() for text, case in told])}."


def _from_scenario(spec: Spec, wording: CallWording, topic: str, known: Mapping[str, str]) -> Told:
    fact = (spec.facts or {}).get(topic)
    if not fact and topic == "duration":
        usual = spec.duration or (USUAL_STEP if spec.hours else 0)
        fact = _length(usual)
        for slot, minutes in (spec.durations or {}).items():
            fact = {value: _length(minutes.get(value, usual)) for value in spec.slots[slot]}
    if not isinstance(fact, dict):
        return [(fact, "")] if fact else []
    slot = next(slot for slot, values in spec.slots.items() if fact.keys() <= set(values))
    values = [known[slot]] if slot in known else list(fact)
    return [(fact[value], wording.term(slot, value)) for value in values if fact.get(value)]


def _length(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    parts = ["an hour" if hours == 1 else f"{hours} hours"] * (hours > 0) + [f"{rest} minutes"] * (rest > 0)
    return joined(parts)


def _from_calendar(words: Vocabulary, wording: CallWording, detail: Detail, known: Mapping[str, str]) -> Told:
    """Where the answers differ, they go by the one slot that tells them apart best."""
    if (weekday := known.get(words.slots[day := wording.layout.day])) in WEEKDAYS:
        others = [n for n, value in enumerate(words.values[day]) if _weekday(value) != weekday]
        detail = detail._replace(entries=detail.entries.without({day: others}))
    choice = choice_of(words, known)
    while not (texts := detail.given(choice)) and choice:  # what they asked for is not free
        del choice[max(choice)]
    if len(texts) < 2:
        return [(text, "") for text in texts if text]
    ways = [{"": texts}]
    for slot in detail.entries.limited[:-1]:
        if 1 < len(values := detail.entries.options(slot, choice).tolist()) <= MOST_TOLD:
            name, own = words.slots[slot], words.values[slot]
            ways.append({wording.term(name, own[v]): detail.given({**choice, slot: v}) for v in values})
    best = min(ways, key=lambda way: max(map(len, way.values())))
    if max(map(len, best.values())) > MOST_TOLD:
        return []
    return [(joined([text or "not listed" for text in own], "or"), case) for case, own in best.items()]


def _weekday(day: str) -> str:
    return WEEKDAYS[date.fromisoformat(day).weekday()] if is_day(day) else day


def _hours(words: Vocabulary, wording: CallWording, known: Mapping[str, str]) -> str:
    """Those of the person and the day that are spoken of, or else of all."""
    everyones, day = weeks(words.spec), _weekday(known.get(words.slots[wording.layout.day], ""))
    weekdays = [day] if day in WEEKDAYS else WEEKDAYS
    closed = f"on {day.title()}s" if day in WEEKDAYS else "at present"
    for slot, value in known.items():
        if value and (value in everyones or slot == wording.person):
            hours = _week([everyones.get(value, everyones[""])], weekdays)
            return f"{wording.label(slot, value)} {f'works {hours}' if hours else f'does not work {closed}'}."
    hours = _week(list(everyones.values()), weekdays)
    return (
        f"We are {'usually ' * bool(words.spec.events)}open {hours}." if hours else f"We are closed {closed}."
    )


def _week(several: list[Week], weekdays: Sequence[str]) -> str:
    """When any of these weeks is open."""
    days: dict[str, list[str]] = {}
    for weekday in weekdays:
        if spans := _open(several, weekday):
            days.setdefault(_spoken(spans), []).append(weekday)
    return "; ".join(f"{hours} {_days(own)}" for hours, own in days.items())


def _open(several: list[Week], weekday: str) -> Spans:
    written = [spans for week in several for day, spans in week.items() if day.casefold() == weekday]
    spans: Spans = []
    for opens, closes in sorted(span for each in written for span in open_spans(each)):
        if spans and opens <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], closes)
        else:
            spans.append((opens, closes))
    return spans


def _spoken(spans: Spans) -> str:
    return joined([" to ".join(map(spoken_minutes, span)) for span in spans])


def _days(weekdays: list[str]) -> str:
    runs = len(list(groupby(WEEKDAYS.index(day) - place for place, day in enumerate(weekdays))))
    names = [day.title() for day in weekdays]
    return f"from {names[0]} to {names[-1]}" if runs == 1 and len(names) > 2 else f"on {joined(names)}"
