"""A served class's file of links, which is also the record of who is in it."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dialman.classroom.sheets import entries
from dialman.errors import InputError
from dialman.tables import table_csv
from dialman.text import folded, no_formula

LINKS = "links.csv"
_COLUMNS = ("name", "role", "link")
_LINK = re.compile(r"/s/[0-9a-f]{32}")

Details = Mapping[str, str]
"""A student's other cells on the roster, such as an ID or an address, by heading."""


class Member(NamedTuple):
    name: str
    role: str
    details: Details


def read_links(path: Path) -> list[Member]:
    """Without the links themselves, which are secrets."""
    rows = entries(
        path,
        lambda heading: folded(heading) if folded(heading) in ("name", "role") else None,
        lambda fields: "name" in fields,
    )
    if rows is None:
        raise InputError(f"{path} has no column of names.")
    return [
        Member(
            _as_typed(row.cells["name"]),
            row.cells.get("role", ""),
            details_of(
                (_as_typed(title), _as_typed(cell)) for title, field, cell in row.columns if not field
            ),
        )
        for row in rows
        if row.cells["name"]
    ]


def known_members(folder: Path) -> list[Member]:
    """Nobody, where the file is missing or damaged, since serving the class then writes it again."""
    try:
        return read_links(folder / LINKS)
    except InputError:
        return []


def links_csv(members: Sequence[Member], links: Sequence[str]) -> bytes:
    headings = list(dict.fromkeys(heading for member in members for heading in member.details))
    return table_csv(
        [*_COLUMNS, *map(no_formula, headings)],
        (
            [name, role, link, *(details.get(heading) for heading in headings)]
            for (name, role, details), link in zip(members, links, strict=True)
        ),
    )


def details_of(columns: Iterable[tuple[str, str]]) -> Details:
    """From headings and their cells. No link is kept, wherever it has been copied to."""
    details: dict[str, str] = {}
    for heading, cell in columns:
        if heading and folded(heading) != "link":
            details[unused_heading(heading, [*_COLUMNS, *details])] = "" if _LINK.search(cell) else cell
    return details


def differ(one: Details, other: Details) -> bool:
    """Whether a column tells two students apart. An empty cell tells nothing."""
    return any(
        cell and other.get(heading) and folded(cell) != folded(other[heading])
        for heading, cell in one.items()
    )


def unused_heading(heading: str, taken: Collection[str]) -> str:
    """Mail merges and spreadsheets find a column by its heading, in any letter case."""
    used, candidate, number = set(map(folded, taken)), heading, 1
    while folded(candidate) in used:
        number += 1
        candidate = f"{heading} {number}"
    return candidate


def _as_typed(cell: str) -> str:
    """Without the mark that kept a spreadsheet from running it."""
    return cell[1:] if no_formula(cell[1:]) == cell else cell
