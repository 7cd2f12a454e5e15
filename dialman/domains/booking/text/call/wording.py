"""Days, times and whole bookings as a receptionist says them."""

import re
from collections.abc import Iterable, Mapping
from datetime import date

import msgspec

from dialman.acts import Act, Argument
from dialman.domains.booking.calendar.details import Detail
from dialman.domains.booking.calendar.spans import MINUTES_A_DAY
from dialman.domains.booking.diary.layout import PLACES, SERVICES, Layout
from dialman.domains.booking.diary.wishes import (
    EARLIEST,
    FINISHED_BY,
    LATEST,
    ON,
    OPEN_TERMS,
    days_of,
    merged,
)
from dialman.domains.booking.game.kinds import GIVING
from dialman.domains.booking.names import TIME, is_day, minutes_of
from dialman.domains.booking.spec import Spec
from dialman.domains.booking.text.call.acts import as_text
from dialman.domains.booking.text.wording import Wording
from dialman.language.tokens import MONTHS, WEEKDAYS
from dialman.text import joined, one_line

_QUESTIONS = {"name": "What name shall I put down?", "phone": "What is the best number to reach you on?"}
_TEXT_PHRASES = {"name": "for {value}", "phone": ", phone number {value}"}
_PARTIES = ("party", "party_size", "people", "guests", "covers")
_PARTS_OF_THE_DAY = {(0, "11:59"): "in the morning", (12 * 60, "17:59"): "in the afternoon"}
_ORDERS = {EARLIEST: "as early as possible", LATEST: "as late as possible"}
_DAYS_WITH_NO_YEAR = range(-31, 330)


def spoken_day(day: date, today: date) -> str:
    year = "" if (day - today).days in _DAYS_WITH_NO_YEAR else f" {day.year}"
    return f"{WEEKDAYS[day.weekday()].title()} {day.day} {MONTHS[day.month - 1].title()}{year}"


def spoken_time(time: str) -> str:
    return spoken_minutes(minutes_of(time))


def spoken_minutes(minutes: int) -> str:
    if minutes == MINUTES_A_DAY:
        return "midnight"
    hour, minute = divmod(minutes, 60)
    return f"{hour % 12 or 12}{f':{minute:02}' if minute else ''} {'am' if hour < 12 else 'pm'}"


_UNCOUNTED = (
    "advice|coaching|training|tuition|counsell?ing|therapy|keeping|payroll|acupuncture|whitening|conveyancing"
)


class CallWording(Wording):
    def __init__(self, spec: Spec, layout: Layout, today: date, details: Mapping[str, Detail]) -> None:
        self.layout, self.details = layout, details
        self._names = names = list(spec.slots)
        self._texts = {names[slot]: kind for slot, kind in layout.texts.items()}
        resource = "" if layout.resource is None else names[layout.resource]
        self.person = "" if resource in PLACES else resource  # the slot, if any
        leads = {layout.day: "on", layout.time: "at"} | ({layout.resource: "with"} if self.person else {})
        phrases = {name: f"{leads.get(slot, '')} {{value}}".strip() for slot, name in enumerate(names)}
        questions = {self.person: ["Who would you like to see?"]} if self.person else {}
        phrases |= {name: "a {value}" for name in names if name in SERVICES}
        for name, kind in self._texts.items():
            label = spec.labels.get(name, {}).get(name, name.replace("_", " "))
            phrases[name] = _TEXT_PHRASES.get(kind, f", and the {label} is “{{value}}”")
            questions[name] = [_QUESTIONS.get(kind, f"What shall I put down for the {label}?")]
        for name, values in spec.slots.items():
            if all(map(str.isdigit, values)):
                numbered = f"{'in ' * (name in PLACES)}{name.replace('_', ' ')} {{value}}"
                phrases[name] = "a party of {value}" if name in _PARTIES else numbered
            elif set(values) <= {"yes", "no"}:
                phrases[name] = f"({name.replace('_', ' ')}: {{value}})"
            elif name in PLACES:
                phrases[name] = "in {value}" if name in ("room", "studio") else "at {value}"
        super().__init__(
            msgspec.structs.replace(
                spec, phrases=phrases | spec.phrases, questions=questions | spec.questions
            )
        )
        self._today = today

    def label(self, slot: str, word: str) -> str:
        if word == slot == "phone" and word not in self._spec.labels.get(slot, {}):
            return "phone number"
        if word == slot or word in self._spec.labels.get(slot, {}):
            return super().label(slot, word)
        if slot in self._texts:
            return word.replace("-", " ") if word in self._spec.slots[slot] else one_line(as_text(word))
        if is_day(word):
            return spoken_day(date.fromisoformat(word), self._today)
        if TIME.fullmatch(word):
            return spoken_time(word)
        said = super().label(slot, word)
        return said.title() if slot == self.person else re.sub(" up$", "-up", said)

    def phrase(self, slot: str, value: str) -> str:
        """An article suits its value: a cut, an eye test, highlights."""
        said = super().phrase(slot, value)
        if self._spec.phrases[slot] != "a {value}":
            return said
        label = self.label(slot, value)
        if re.search(rf"^(an?|the) |[^su]s$|(?:{_UNCOUNTED})$", label):
            return label
        return f"an {label}" if label.casefold().startswith(tuple("aeio")) else said

    def in_order(self, slots: Iterable[int]) -> list[int]:
        """What, when, with whom and for whom."""
        last = [self.layout.day, self.layout.time, self.layout.resource, *self.layout.texts]
        return sorted(slots, key=lambda slot: last.index(slot) if slot in last else -1)

    def booking(self, values: Mapping[str, str]) -> str:
        names = [self._names[slot] for slot in self.in_order(range(len(self._names)))]
        said = super().booking({name: values[name] for name in names if name in values})
        return re.sub("^, (and )?", "", said).replace(" , ", ", ")

    def term(self, slot: str, term: str) -> str:
        """A wish as it would follow "I have nothing"."""
        first, is_range, last = term.partition("..")
        if term in OPEN_TERMS and term not in self._spec.slots[slot]:
            return ""
        if ON in term and self._names.index(slot) == self.layout.time:
            days, _, hours = term.partition(ON)
            return f"{self.term(self._names[self.layout.day], days)} {self.term(slot, hours)}"
        if term in WEEKDAYS:
            return f"on a {term.title()}"
        if term.startswith(FINISHED_BY) and TIME.fullmatch(end := term.removeprefix(FINISHED_BY)):
            return f"ending by {spoken_time(end)}"
        if not is_range:
            return re.sub(r"^(?!(at|on|in|with|for) |\()", "for ", self.phrase(slot, term))
        if first == last:
            return self.term(slot, first)
        if TIME.fullmatch(first or last):
            return _hours(first, last)
        start, end = (day and self.label(slot, day) for day in (first, last))
        return f"between {start} and {end}" if start and end else f"from {start} on" if start else f"by {end}"

    def wish(self, slot: str, groups: Iterable[Iterable[str]]) -> str:
        """All of these groups of alternatives, as they would follow "a cut"."""
        groups = merged(tuple(group) for group in groups)
        lists = [group for group in groups if all(is_day(term) or TIME.fullmatch(term) for term in group)]
        if lists and (lists[-1] == groups[-1] or all(".." in "".join(group) for group in groups[1:])):
            groups = lists[-1:]  # a list of values says it all
        said = [joined([*filter(None, (self.term(slot, term) for term in group))], "or") for group in groups]
        said = [re.sub(r"(?<=day,) on a|(?<=day or) on a|(?<=m,) at|(?<=m or) at", "", part) for part in said]
        said += [_ORDERS[term] for group in groups for term in group if term in _ORDERS][-1:]
        place, layout = self._names.index(slot), self.layout
        anything = {
            layout.day: "on any day",
            layout.time: "at any time",
            layout.resource: "with anyone" * bool(self.person),
        }
        return (
            " ".join(dict.fromkeys(filter(None, said)))
            or anything.get(place)
            or f"any {self.label(slot, slot)}"
        )

    def wishes(self, terms: Iterable[Argument]) -> str:
        groups: dict[str, list[str]] = {}
        for slot, term in terms:
            groups.setdefault(slot, []).append(term)
        if days := {day for group in groups.values() for day in days_of(group)}:
            groups = {slot: group for slot, group in groups.items() if {*group} != days}
        return self.unprefixed(
            self.once(" ".join(self.wish(slot, [group]) for slot, group in groups.items()))
        )

    def exclusion(self, terms: Iterable[Argument]) -> str:
        days: dict[tuple[str, str], list[str]] = {}  # hours that hold on several days are said once
        for slot, term in terms:
            day, _, hours = term.rpartition(ON)
            days.setdefault((slot, hours), []).extend(filter(None, [day]))
        name = self._names[self.layout.day]
        parts = [
            f"{self.wish(name, [own]) if own else ''} {self.term(slot, term) or term}".lstrip()
            for (slot, term), own in days.items()
        ]
        said = joined(parts, "or")
        if all(part.startswith("on a ") for part in parts):
            said = re.sub(r"(?<=day,) on a|(?<=day or) on a", "", said)
        return (
            f"not {said.removeprefix('for ')}" if re.match("(with|for|on|at) ", said) else f"nothing {said}"
        )

    @staticmethod
    def once(text: str) -> str:
        """The earliest day and the earliest time are one wish."""
        for order in _ORDERS.values():
            text = text.replace(f"{order} ", "", text.count(order) - 1) if order in text else text
        return text

    def paraphrase(self, act: Act) -> str | None:
        """What an act was understood as, where its words are not plain."""
        if act.kind == "wish_for":
            return self.wishes(act.arguments)
        if act.kind in ("rule_out", "confirm_exclusion"):
            return self.exclusion(act.arguments)
        if act.kind in ("leave_unclear", "ask_meaning"):
            return "something unclear" if act.kind == "leave_unclear" else "ask what was meant"
        if act.kind in ("confirm_booking", "confirm_explicit", "confirm_implicit"):
            wishes = [
                f"their wish for the {self.label(word, word)}" for name, word in act.arguments if not name
            ]
            said = joined([*filter(None, [self.booking(dict(act.arguments)), *wishes])])
            return f"{act.kind.replace('_', ' ')}: {said}"
        if act.kind in ("confirm_neg", "request_info") and act.arguments and not act.arguments[0].name:
            slots = joined([self.label(word, word) for _, word in act.arguments], "or")
            return f"not that {slots}" if act.kind == "confirm_neg" else f"ask which {slots}"
        if act.kind in GIVING:
            return self.booking(dict(act.arguments))
        return {"confirm_pos": "yes", "confirm_neg": "no"}.get(act.kind) if not act.arguments else None


def _hours(first: str, last: str) -> str:
    """A range includes its ends, so "after 3" is held as 15:01 and "before 11" as 10:59."""
    start, end = minutes_of(first or "00:00"), minutes_of(last or "23:59")
    if part := _PARTS_OF_THE_DAY.get((start, last)):
        return part
    is_after, is_before = start % 5 == 1, end % 5 == 4
    opens, closes = spoken_minutes(start - is_after), spoken_minutes(end + is_before)
    if not start:
        return f"{'before' if is_before else 'up to'} {closes}"
    if end == MINUTES_A_DAY - 1:
        return f"after {opens}" if is_after else f"from {opens} on"
    return f"between {opens} and {closes}"
