"""Days, times and whole bookings as a receptionist says them."""

import re
from collections.abc import Mapping
from datetime import date

import msgspec

from dialman.acts import Act
from dialman.domains.booking.diary.layout import Layout
from dialman.domains.booking.diary.wishes import FINISHED_BY, OPEN_TERMS
from dialman.domains.booking.game.kinds import GIVING
from dialman.domains.booking.names import TIME, is_day, minutes_of, value_name
from dialman.domains.booking.spec import Spec
from dialman.domains.booking.text.call.acts import as_text
from dialman.domains.booking.text.wording import Wording
from dialman.language.tokens import MONTHS, WEEKDAYS
from dialman.text import joined, one_line

_QUESTIONS = {"name": "What name shall I put down?", "phone": "What is the best number to reach you on?"}
_DAYS_WITH_NO_YEAR = range(-31, 330)


def spoken_day(day: date, today: date) -> str:
    year = "" if (day - today).days in _DAYS_WITH_NO_YEAR else f" {day.year}"
    return f"{WEEKDAYS[day.weekday()].title()} {day.day} {MONTHS[day.month - 1].title()}{year}"


def spoken_time(time: str) -> str:
    hour, minute = divmod(minutes_of(time), 60)
    return f"{hour % 12 or 12}{f':{minute:02}' if minute else ''} {'am' if hour < 12 else 'pm'}"


class CallWording(Wording):
    def __init__(self, spec: Spec, layout: Layout, today: date) -> None:
        names = list(spec.slots)
        self._texts = {names[slot]: kind for slot, kind in layout.texts.items()}
        leads = {layout.day: "on", layout.time: "at", layout.resource: "with"}
        self._last = [names[slot] for slot in leads if slot is not None]
        self._resource = None if layout.resource is None else names[layout.resource]
        phrases = {name: f"{leads.get(slot, '')} {{value}}".strip() for slot, name in enumerate(names)}
        questions = {self._resource: ["Who would you like to see?"]} if self._resource else {}
        for name, kind in self._texts.items():
            label = spec.labels.get(name, {}).get(name, name.replace("_", " "))
            phrases[name] = "for {value}" if kind == "name" else f"({label}: {{value}})"
            questions[name] = [_QUESTIONS.get(kind, f"What shall I put down for the {label}?")]
        for name, values in spec.slots.items():
            if name not in self._texts and all(value.isdigit() or value in ("yes", "no") for value in values):
                phrases[name] = f"({name.replace('_', ' ')}: {{value}})"
        super().__init__(
            msgspec.structs.replace(
                spec, phrases=phrases | spec.phrases, questions=questions | spec.questions
            )
        )
        self._today = today

    def label(self, slot: str, word: str) -> str:
        if word == slot or word in self._spec.labels.get(slot, {}):
            return super().label(slot, word)
        if slot in self._texts:
            return one_line(as_text(word))
        if is_day(word):
            return spoken_day(date.fromisoformat(word), self._today)
        if TIME.fullmatch(word):
            return spoken_time(word)
        return super().label(slot, word).title() if slot == self._resource else super().label(slot, word)

    def booking(self, values: Mapping[str, str]) -> str:
        """What, when, with whom and for whom."""
        last = [*self._last, *self._texts]
        order = sorted(values, key=lambda slot: last.index(slot) if slot in last else -1)
        return super().booking({slot: values[slot] for slot in order})

    def term(self, slot: str, term: str) -> str:
        """A wish as it would follow "I have nothing"."""
        first, is_range, last = term.partition("..")
        if term in OPEN_TERMS:
            return ""
        if term in WEEKDAYS:
            return f"on a {term.title()}"
        if term.startswith(FINISHED_BY) and TIME.fullmatch(end := term.removeprefix(FINISHED_BY)):
            return f"that ends by {spoken_time(end)}"
        if not is_range:
            return re.sub(r"^(?!(at|on|in|with|for) )", "for ", self._phrase(slot, term))
        if TIME.fullmatch(first or last):
            # A range includes its ends, so "after 3" is held as 15:01 and "before 11" as 10:59.
            start = (
                f"after {spoken_time(first[:-1] + chr(ord(first[-1]) - 1))}"
                if first[-1:] in tuple("16")
                else ""
            )
            start = start or (first and f"from {spoken_time(first)}")
            before = minutes_of(last) + 1 if last[-1:] in tuple("49") else 0
            end = f"before {spoken_time(f'{before // 60 % 24:02}:{before % 60:02}')}" if before else ""
            return joined(
                [part for part in (start, end or (last and f"up to {spoken_time(last)}")) if part], "and"
            )
        start, end = (day and self.label(slot, day) for day in (first, last))
        return f"between {start} and {end}" if start and end else f"from {start} on" if start else f"by {end}"

    def paraphrase(self, act: Act) -> str | None:
        """What an act was understood as, where its words are not plain."""
        if act.kind in ("wish_for", "rule_out"):
            terms = [
                self.term(name, word) or f"{word} {self.label(name, name)}" for name, word in act.arguments
            ]
            return f"{'not ' * (act.kind == 'rule_out')}{', '.join(terms)}"
        if act.kind in ("leave_unclear", "ask_meaning"):
            return "something unclear" if act.kind == "leave_unclear" else "ask what was meant"
        if act.kind in ("confirm_booking", "confirm_explicit", "confirm_implicit"):
            return f"{act.kind.replace('_', ' ')}: {self.booking(dict(act.arguments))}"
        if act.kind in GIVING:
            return self.booking(dict(act.arguments))
        return {"confirm_pos": "yes", "confirm_neg": "no"}.get(act.kind) if not act.arguments else None

    def fact(self, topic: str, known: Mapping[str, str]) -> str:
        """The answer to a question, for the values that are known or else for all."""
        spec, name = self._spec, topic.replace("_", " ")
        fact: str | Mapping[str, str] | None = (spec.facts or {}).get(topic)
        if fact is None and topic == "duration" and spec.durations:
            fact = {
                value: f"{minutes} minutes" for value, minutes in next(iter(spec.durations.values())).items()
            }
        if fact is None and topic == "hours" and spec.hours:
            return self._hours(spec.hours)
        if topic == "day" and self._last[0] in known:
            return f"That is {self.label(self._last[0], known[self._last[0]])}."
        if not fact:
            return "I'm sorry, I don't have that information."
        if isinstance(fact, str):
            return one_line(fact if fact.endswith((".", "!")) else f"The {name} is {fact}.")
        slot = next(slot for slot, values in spec.slots.items() if fact.keys() <= set(values))
        values = [known[slot]] if known.get(slot) in fact else list(fact)
        parts = [f"{fact[value]} {self.term(slot, value)}" for value in values]
        return one_line(f"{'It takes' if topic == 'duration' else f'The {name} is'} {joined(parts, 'and')}.")

    @staticmethod
    def _hours(hours: Mapping[str, str | list[str]]) -> str:
        days: dict[str, list[str]] = {}
        last = "and"
        for day, spans in hours.items():
            ends = [re.split("[-–]", span) for span in ([spans] if isinstance(spans, str) else spans)]
            said = [" to ".join(spoken_time(value_name(end)) for end in span) for span in ends]
            days.setdefault(joined(said, "and"), []).append(day.title())
        return f"We are open {', and '.join(f'{when} on {joined(d, last)}' for when, d in days.items() if when)}."
