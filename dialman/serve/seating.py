"""Who plays which role, and with whom."""

from collections import defaultdict
from collections.abc import Sequence

from dialman.classroom.roster import Student

Seats = dict[str, str]
"""A student's name for each role at one table. The policy takes a role that has none."""


def alone(students: Sequence[Student], role: str) -> list[Seats]:
    return [{student.role or role: student.name} for student in students]


def paired(students: Sequence[Student], roles: Sequence[str], odd_role: str) -> list[Seats]:
    """The roster's own pairs, and the others in its order, as far as their roles allow."""
    groups: dict[str | None, list[Student]] = defaultdict(list)
    for student in students:
        groups[student.pair].append(student)
    return [table for group in groups.values() for table in _in_order(group, roles, odd_role)]


def _in_order(students: Sequence[Student], roles: Sequence[str], odd_role: str) -> list[Seats]:
    first, second, free = ([each for each in students if each.role == role] for role in (*roles, None))
    tables = []
    while (first or free) and (second or free) and len(first) + len(second) + len(free) > 1:
        tables.append({roles[0]: (first or free).pop(0).name, roles[1]: (second or free).pop(0).name})
    return tables + alone([*first, *second, *free], odd_role)
