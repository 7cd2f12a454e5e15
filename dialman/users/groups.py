"""Groups of participants, chosen by their attributes: `age>=50`, `svo=prosocial,gender=female`."""

import math
import operator
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from dialman.corpus.format import Attribute, Transcript
from dialman.errors import InputError
from dialman.text import folded, listed, quoted

FEW_VALUES = 12
Person = dict[str, Attribute]

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
_CONDITION = re.compile(rf"([^<>=!]+)({'|'.join(_COMPARISONS)})([^<>=]+)")
# A comma starts a new condition only where a comparison follows it, so a value may hold commas.
_BETWEEN_CONDITIONS = re.compile(r",(?=[^,<>=]*[<>=])")


def attribute_name(text: str) -> str:
    return "_".join(folded(text).replace("-", " ").split())


def as_number(value: Attribute) -> float | None:
    try:
        number = math.nan if value is None or isinstance(value, bool) else float(value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def people(dialogue: Transcript) -> dict[str, Person]:
    """Each role's attributes. In a log, `seat` is human, policy or simulated, and `name` is the seat's."""
    found: dict[str, Person] = {
        role: {"seat": seat.kind, "name": seat.shown_name(revealed=dialogue.end is not None)}
        for role, seat in dialogue.start.seats.items()
    }
    for role, attributes in dialogue.start.participants.items():
        known = {attribute_name(name): value for name, value in attributes.items() if value not in (None, "")}
        found[role] = found.get(role, {}) | known
    return found


class Condition(NamedTuple):
    attribute: str
    comparison: str
    value: str

    def holds(self, found: Attribute) -> bool:
        compare, number, wanted = _COMPARISONS[self.comparison], as_number(found), as_number(self.value)
        if number is not None and wanted is not None:
            return compare(number, wanted)
        ordered = self.comparison[0] in "<>"
        return found is not None and not ordered and compare(folded(str(found)), folded(self.value))


class Group(NamedTuple):
    conditions: tuple[Condition, ...]

    @classmethod
    def parse(cls, text: str) -> "Group":
        conditions = []
        for part in _BETWEEN_CONDITIONS.split(text):
            match = _CONDITION.fullmatch(part.strip())
            if not match or (match[2][0] in "<>" and as_number(match[3]) is None):
                raise InputError(
                    f"{quoted(part)} is not a group. Write one such as 'age>=50' or svo=prosocial."
                )
            conditions.append(Condition(attribute_name(match[1]), match[2], match[3].strip()))
        return cls(tuple(conditions))

    def __str__(self) -> str:
        return ",".join("".join(condition) for condition in self.conditions)

    def includes(self, person: Person) -> bool:
        return all(condition.holds(person.get(condition.attribute)) for condition in self.conditions)

    def members(self, dialogue: Transcript) -> list[str]:
        return [role for role, person in people(dialogue).items() if self.includes(person)]

    def outsiders(self, dialogue: Transcript) -> list[str]:
        """The roles known to be outside the group. A partner with no such attribute is not one of them."""
        return [
            role
            for role, person in people(dialogue).items()
            if not self.includes(person) and any(name in person for name, _, _ in self.conditions)
        ]


def groups_by(attribute: str, everyone: Sequence[Person]) -> list[Group]:
    """A group for each value, the commonest first. A range of numbers is parted at its median."""
    name = attribute_name(attribute)
    values = [person[name] for person in everyone if name in person]
    if not values:
        known = listed(dict.fromkeys(found for person in everyone for found in person), "and")
        raise InputError(f"No participant has the attribute {quoted(attribute)}. They have {known}.")
    numbers = sorted(number for number in map(as_number, values) if number is not None)
    if len(set(numbers)) > 2 and len(numbers) > len(values) / 2:
        middle = max(numbers[len(numbers) // 2], sorted(set(numbers))[1])
        return [Group((Condition(name, comparison, f"{middle:.15g}"),)) for comparison in ("<", ">=")]
    commonest = Counter(folded(str(value)) for value in values).most_common()
    return [Group((Condition(name, "=", value),)) for value, _ in commonest]


def usable_attributes(everyone: Sequence[Person]) -> list[str]:
    """The attributes that part people into a few groups."""
    values: dict[str, set[Attribute]] = {}
    for person in everyone:
        for name, value in person.items():
            values.setdefault(name, set()).add(value)
    return [
        name
        for name, found in values.items()
        if name != "id" and len(found) > 1
        if len(found) <= FEW_VALUES or sum(as_number(value) is not None for value in found) > len(found) / 2
    ]
