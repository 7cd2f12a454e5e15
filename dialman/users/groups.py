"""Groups of participants, chosen by their attributes: `age>=50`, `svo=prosocial,gender=female`."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from dialman.corpus.format import Attribute, Transcript
from dialman.errors import InputError
from dialman.text import quoted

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
    return "_".join(text.casefold().replace("-", " ").split())


def as_number(value: Attribute) -> float | None:
    try:
        number = math.nan if value is None or isinstance(value, bool) else float(value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def people(dialogue: Transcript) -> dict[str, dict[str, Attribute]]:
    """Each role's attributes. In a log, `seat` is human, policy or simulated, and `name` is the seat's."""
    found: dict[str, dict[str, Attribute]] = {
        role: {"seat": seat.kind, "name": seat.name} for role, seat in dialogue.start.seats.items()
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
        return found is not None and not ordered and compare(str(found).casefold(), self.value.casefold())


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

    def includes(self, person: dict[str, Attribute]) -> bool:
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
