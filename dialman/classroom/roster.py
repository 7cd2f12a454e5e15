"""The list of a class's students, with the roles and pairs that their teacher has chosen."""

import re
from collections.abc import Container, Sequence
from itertools import count, product
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from dialman.classroom.links import Details, Member, details_of, differ
from dialman.classroom.names import numbered, unnumbered
from dialman.classroom.sheets import Entry, checked_name, entries
from dialman.corpus.columns import plain
from dialman.errors import InputError
from dialman.files import StrPath
from dialman.text import folded, listed, pick, quoted

_HEADINGS = {
    "name": ("name", "names", "full_name", "fullname", "student_name"),
    "student": ("student", "students"),  # may hold a number, where another column has the name
    "first": ("first_name", "firstname", "given_name", "forename"),
    "last": ("last_name", "lastname", "family_name", "surname"),
    "role": ("role", "roles"),
    "pair": ("pair", "pairs"),
}
_FIELDS = {heading: field for field, headings in _HEADINGS.items() for heading in headings}


class Student(NamedTuple):
    name: str
    role: str | None = None  # as the scenario spells it
    pair: str | None = None  # a label that one other student at most has too, in lower case
    details: Details = MappingProxyType({})


def read_roster(path: StrPath, roles: Sequence[str], members: Sequence[Member] = ()) -> list[Student]:
    """The students in the file's order. No two have one name, and no pair has one role twice.

    Namesakes are numbered, and those who are `members` of the class already keep their numbers.
    """
    rows = entries(Path(path), lambda heading: _FIELDS.get(plain(heading)), _has_names)
    if rows is None:
        raise InputError(f"{path} has no column of names. Put the heading 'name' above the students' names.")
    if not rows:
        raise InputError(f"{path} names no student. Put one name in each row under the header.")
    namesakes: dict[str, dict[str, Student]] = {}  # by name and place
    pairs: dict[str, list[Student]] = {}
    for row in rows:
        try:
            student = _student(row, roles)
            same = namesakes.setdefault(folded(student.name), {})
            for place, other in same.items():
                if not differ(student.details, other.details):
                    raise InputError(
                        f"{quoted(student.name)} is on {place} too. Remove one or, for two students, "
                        "tell them apart with an initial or a column of IDs."
                    )
            if student.pair:
                _join(student, pairs.setdefault(student.pair, []))
        except InputError as error:
            raise InputError(f"{path}, {row.place}: {error}") from None
        same[row.place] = student
    earlier: dict[str, list[Member]] = {}
    for member in members:
        earlier.setdefault(folded(unnumbered(member.name)), []).append(member)
    students: dict[str, Student] = {}
    for name, same in namesakes.items():
        # A number that the teacher typed is part of that student's name.
        own = [
            each
            for each in earlier.get(name, [])
            if folded(each.name) == name or folded(each.name) not in namesakes
        ]
        students |= _numbered(same, own, namesakes) if max(len(same), len(own)) > 1 else same
    return [students[row.place] for row in rows]


def _numbered(
    same: dict[str, Student], earlier: Sequence[Member], taken: Container[str]
) -> dict[str, Student]:
    """A name carries a link and marks, so it follows the student's details and not their place in the file."""

    def shared(match: tuple[str, Member]) -> int:
        return len(same[match[0]].details.items() & match[1].details.items())

    names: dict[str, str] = {}
    for place, member in sorted(product(same, earlier), key=shared, reverse=True):
        if place not in names and member.name not in names.values():
            names[place] = member.name
    used = {folded(member.name) for member in earlier}
    labels = (numbered(next(iter(same.values())).name, number) for number in count(1))
    free = (label for label in labels if folded(label) not in used and folded(label) not in taken)
    return {place: student._replace(name=names.get(place) or next(free)) for place, student in same.items()}


def _has_names(fields: Sequence[str]) -> bool:
    return bool({"name", "student", "first"} & set(fields))


def _student(row: Entry, roles: Sequence[str]) -> Student:
    cells = row.cells
    if ("name" in cells) == ("first" in cells) == ("last" in cells):
        parts = ["name" if "name" in cells else "student"]
    else:  # beside a surname, `name` is the first name, and the other way round
        parts = [field for field in ("first", "name", "last") if field in cells]
    name = " ".join(filter(None, map(cells.get, parts)))
    if not name:
        raise InputError("The name is missing. Fill it in, or remove the row.")
    role = roles[pick(cells["role"].rstrip("."), roles, "role")] if _label(cells.get("role", "")) else None
    # The parts of a name are kept too: a letter greets by one, and a gradebook sorts by the other.
    used = ["role", "pair", *(parts if len(parts) == 1 else ())]
    others = ((heading, cell) for heading, field, cell in row.columns if field not in used)
    return Student(checked_name(name), role, _label(cells.get("pair", "")), details_of(others))


def _label(cell: str) -> str | None:
    """None where the teacher has left the choice open."""
    label = folded(cell)
    if re.fullmatch(r"[-–—?]*|n/a|nan|none|any", label):
        return None
    return re.sub(r"^(\d+)[.,]0+$", r"\1", label)  # as some programs write a whole number


def _join(student: Student, pair: list[Student]) -> None:
    names = listed((quoted(member.name) for member in [*pair, student]), "and")
    if len(pair) == 2:
        raise InputError(f"{names} are in one pair. Give each pair's label to two students only.")
    if pair and student.role and pair[0].role == student.role:
        raise InputError(f"{names} are a pair, and both are the {student.role}. Change one's role.")
    pair.append(student)
