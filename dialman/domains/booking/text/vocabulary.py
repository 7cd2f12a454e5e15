"""A booking scenario's slots and values, by number and by name."""

from collections.abc import Iterable
from functools import cached_property

from dialman.acts import Act, Argument
from dialman.domains.booking.calendar.entries import Calendar
from dialman.domains.booking.names import value_name
from dialman.domains.booking.spec import Spec
from dialman.domains.booking.text.wording import Wording
from dialman.language.lexicon import Topic

Mention = tuple[int, int | None]
"""A slot, with a value if one is named."""


class Vocabulary:
    def __init__(self, spec: Spec, calendar: Calendar) -> None:
        self.spec, self.calendar, self.wording = spec, calendar, Wording(spec)
        self.slots = tuple(spec.slots)
        self.values: tuple[tuple[str, ...], ...] = tuple(map(tuple, spec.slots.values()))

    @cached_property
    def numbers(self) -> list[dict[str, int]]:
        """For each slot, its values' positions, by name and by each synonym that only one value has."""
        tables = []
        for slot, values in zip(self.slots, self.values, strict=True):
            numbers = {value: number for number, value in enumerate(values)}
            owners: dict[str, set[int]] = {}
            for value, others in self._synonyms(slot).items():
                for other in others if value in numbers else ():
                    owners.setdefault(value_name(other), set()).add(numbers[value])
            tables.append({word: min(own) for word, own in owners.items() if len(own) == 1} | numbers)
        return tables

    @cached_property
    def topics(self) -> tuple[Topic, ...]:
        return tuple(
            Topic(slot, values, self._synonyms(slot))
            for slot, values in zip(self.slots, self.values, strict=True)
        )

    def _synonyms(self, slot: str) -> dict[str, tuple[str, ...]]:
        labels, synonyms = self.spec.labels.get(slot, {}), self.spec.synonyms.get(slot, {})
        return {
            word: (*synonyms.get(word, ()), *([labels[word].removeprefix("the ")] if word in labels else []))
            for word in {**synonyms, **labels}
        }

    def act(self, kind: str, mentions: Iterable[Mention] = ()) -> Act:
        slots, values = self.slots, self.values
        return Act(
            kind,
            tuple(
                Argument("", slots[slot]) if value is None else Argument(slots[slot], values[slot][value])
                for slot, value in mentions
            ),
        )

    def mentions(self, act: Act) -> list[Mention]:
        """What a resolved act names."""
        places = [self.slots.index(name or word) for name, word in act.arguments]
        return [
            (slot, self.numbers[slot][word] if name else None)
            for slot, (name, word) in zip(places, act.arguments, strict=True)
        ]
