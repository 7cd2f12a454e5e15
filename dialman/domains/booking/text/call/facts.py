"""Answers to a caller's questions, from the scenario's facts, hours and durations and the calendar's columns."""

from collections.abc import Mapping
from itertools import groupby

from dialman.domains.booking.calendar.details import Detail
from dialman.domains.booking.diary.hours import open_spans, weeks
from dialman.domains.booking.spec import Week
from dialman.domains.booking.text.call.wording import CallWording, spoken_minutes
from dialman.domains.booking.text.vocabulary import Vocabulary
from dialman.language.tokens import WEEKDAYS
from dialman.text import joined, one_line

MOST_TOLD = 5  # of a fact's different answers
_UNKNOWN = "I'm sorry, I don't have that information."


def answer(words: Vocabulary, wording: CallWording, topic: str, known: Mapping[str, str]) -> str:
    """For the values that are known, or else for all."""
    spec, day = words.spec, words.slots[wording.layout.day]
    lead = "It takes" if topic == "duration" else f"The {topic.replace('_', ' ')} is"
    if topic in wording.details and (told := _from_calendar(words, wording, wording.details[topic], known)):
        return one_line(f"{lead} {told.removesuffix('.')}.")
    if isinstance(fact := (spec.facts or {}).get(topic), str) and fact:
        return one_line(fact if fact.endswith((".", "!")) else f"{lead} {fact}.")
    if not fact and topic == "duration":
        fact = {
            value: _length(minutes)
            for table in (spec.durations or {}).values()
            for value, minutes in table.items()
        }
        if not fact and spec.duration:
            return f"{lead} {_length(spec.duration)}."
    if fact:
        slot = next(slot for slot, values in spec.slots.items() if fact.keys() <= set(values))
        if slot in known and known[slot] not in fact:
            return _UNKNOWN
        values = [known[slot]] if slot in known else list(fact)
        return one_line(
            f"{lead} {joined([f'{fact[value]} {wording.term(slot, value)}' for value in values])}."
        )
    if topic == "hours" and spec.hours:
        return _hours(words, wording, known)
    return f"That is {wording.label(day, known[day])}." if topic == "day" and day in known else _UNKNOWN


def _length(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    parts = ["an hour" if hours == 1 else f"{hours} hours"] * (hours > 0) + [f"{rest} minutes"] * (rest > 0)
    return joined(parts)


def _from_calendar(words: Vocabulary, wording: CallWording, detail: Detail, known: Mapping[str, str]) -> str:
    """Where the answers differ, it names the slot that they go by, if one does."""
    choice = {
        slot: words.numbers[slot][known[name]]
        for slot, name in enumerate(words.slots)
        if known.get(name) in words.numbers[slot]
    }
    while not (texts := detail.given(choice)) and choice:  # what they asked for is not free
        del choice[max(choice)]
    if len(texts) < 2:
        return "".join(texts)
    for slot in detail.entries.limited[:-1]:
        if len(values := detail.entries.options(slot, choice).tolist()) <= MOST_TOLD:
            each = {words.values[slot][value]: detail.given({**choice, slot: value}) for value in values}
            if all(len(own) == 1 for own in each.values()):
                name = words.slots[slot]
                return joined(
                    [f"{text} {wording.term(name, value)}" for value, (text,) in each.items() if text]
                )
    some = [*filter(None, texts)][: MOST_TOLD + 1]
    if len(some) > MOST_TOLD or "" in texts:
        return (
            "something that I can tell you once we have found a time"
            if len(choice) < len(detail.entries.limited) - 1
            else ""
        )
    return f"{joined(some, 'or')}, depending on the booking"


def _hours(words: Vocabulary, wording: CallWording, known: Mapping[str, str]) -> str:
    """Those of the person who is spoken of, where they have their own."""
    everyones = weeks(words.spec)
    for slot, value in known.items():
        if value and value in everyones:
            return f"{wording.label(slot, value)} works {_week([everyones[value]]) or 'no hours at present'}."
    return f"We are open {_week(list(everyones.values()))}."


def _week(several: list[Week]) -> str:
    """When any of these weeks is open."""
    days: dict[str, list[str]] = {}
    for weekday in WEEKDAYS:
        written = [spans for week in several for day, spans in week.items() if day.casefold() == weekday]
        spans: list[list[int]] = []
        for opens, closes in sorted(span for each in written for span in open_spans(each)):
            if spans and opens <= spans[-1][1]:
                spans[-1][1] = max(spans[-1][1], closes)
            else:
                spans.append([opens, closes])
        if spans:
            days.setdefault(joined([" to ".join(map(spoken_minutes, span)) for span in spans]), []).append(
                weekday
            )
    return ", and ".join(f"{hours} {_days(own)}" for hours, own in days.items())


def _days(weekdays: list[str]) -> str:
    runs = len(list(groupby(WEEKDAYS.index(day) - place for place, day in enumerate(weekdays))))
    names = [day.title() for day in weekdays]
    return f"from {names[0]} to {names[-1]}" if runs == 1 and len(names) > 2 else f"on {joined(names)}"
