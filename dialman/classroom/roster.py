"""The list of a class's students, with the roles and pairs that their teacher has chosen."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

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


def read_roster(path: StrPath, roles: Sequence[str]) -> list[Student]:
    """The students in the file's order. No two have one name, and no pair has one role twice."""
    rows = entries(Path(path), lambda heading: _FIELDS.get(plain(heading)), _has_names)
    if rows is None:
        raise InputError(f"{path} has no column of names. Put the heading 'name' above the students' names.")
    if not rows:
        raise InputError(f"{path} names no student. Put one name in each row under the header.")
    students: list[Student] = []
    places: dict[str, str] = {}
    pairs: dict[str, list[Student]] = {}
    for row in rows:
        try:
            student = _student(row, roles)
            if earlier := places.get(folded(student.name)):
                raise InputError(
                    f"{quoted(student.name)} is on {earlier} too. "
                    "Remove one, or add an initial to tell two students apart."
                )
            if student.pair:
                _join(student, pairs.setdefault(student.pair, []))
        except InputError as error:
            raise InputError(f"{path}, {row.place}: {error}") from None
        places[folded(student.name)] = row.place
        students.append(student)
    return students


def _has_names(fields: Sequence[str]) -> bool:
    return bool({"name", "student", "first"} & set(fields))


def _student(row: Entry, roles: Sequence[str]) -> Student:
    cells = row.cells
    if ("name" in cells) == ("first" in cells) == ("last" in cells):
        name = cells.get("name", cells.get("student", ""))
    else:  # beside a surname, `name` is the first name, and the other way round
        parts = [cells[field] for field in ("first", "name", "last") if field in cells]
        name = " ".join(filter(None, parts))
    if not name:
        raise InputError("The name is missing. Fill it in, or remove the row.")
    role = roles[pick(cells["role"].rstrip("."), roles, "role")] if _label(cells.get("role", "")) else None
    return Student(checked_name(name), role, _label(cells.get("pair", "")))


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
