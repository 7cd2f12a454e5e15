"""Which student of a served class each row is, and who has no row."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from dialman.classroom.links import LINKS, Member, differ, read_links
from dialman.classroom.names import likeliest, name_key
from dialman.classroom.results import Result, Row
from dialman.errors import InputError
from dialman.files import explained
from dialman.text import folded, listed, one_line, quoted

Classes = dict[PurePosixPath, dict[str, Member]]
"""By each class's folder within the one that is summarised, and then by folded name."""


def links_files(folder: Path) -> list[Path]:
    with explained(folder, "read"):
        return sorted(path for path in folder.rglob(LINKS) if path.is_file())


def classes_in(folder: Path, problems: list[str]) -> Classes:
    classes: Classes = {}
    for path in links_files(folder):
        try:
            members = {folded(member.name): member for member in read_links(path)}
        except InputError as error:
            problems.append(f"{error} Until it is mended, its students who have no log are left out.")
        else:
            classes[PurePosixPath(one_line(path.parent.relative_to(folder).as_posix()))] = members
    return classes


def match_names(met: Sequence[Result], classes: Classes, path: Path, problems: list[str]) -> None:
    """Spell each name from a sheet as the roster does, and report those that may be slips."""
    known = {name: member.name for members in classes.values() for name, member in members.items()}
    alike: dict[str, list[str]] = {}
    for name in known.values():
        alike.setdefault(name_key(name), []).append(name)
    strangers: dict[str, str] = {}

    def spelled(name: str) -> str:
        if folded(name) in known:
            return known[folded(name)]
        same = alike.get(name_key(name), [])
        return same[0] if len(same) == 1 else strangers.setdefault(name_key(name), name)

    for row in (row for result in met for row in result.rows):
        row.name = row.player = spelled(row.name)
        row.partner = spelled(row.partner)
    if known and strangers:
        named = [_with_likeliest(name, list(known.values())) for name in strangers.values()]
        problems.append(f"{path} names students who are not on the roster: {listed(named, 'and')}.")


def _with_likeliest(name: str, known: Sequence[str]) -> str:
    close = likeliest(name, known)
    return quoted(name) + f" (is it {listed(map(quoted, close))}?)" * bool(close)


def report_doubles(met: Sequence[Result], path: Path, problems: list[str]) -> None:
    counts = Counter(row.name for result in met for row in result.rows)
    if twice := [quoted(name) for name, count in counts.items() if count > 1]:
        problems.append(f"{path} has more than one row for {listed(twice, 'and')}. Each is counted.")


def whole_class(rows: Sequence[Row], classes: Classes, scenario: str, problems: list[str]) -> list[Row]:
    """With the roster's details. A row that says "no dialogue" is a student's only one, and nobody has none."""
    homes = [_homes(row, classes, problems) for row in rows]
    played: dict[PurePosixPath, str] = {}
    for row, folders in zip(rows, homes, strict=True):
        if folders:
            played.setdefault(folders[0], row.scenario)
            if member := classes[folders[0]].get(folded(row.name)):
                row.roster = dict(member.details)
    every = list(zip(rows, homes, strict=True))
    for folder, members in classes.items():
        for name, role, details in members.values():
            row = Row(scenario=played.get(folder, scenario), role=role, player=name, name=name)
            row.file, row.roster = str(folder / LINKS), dict(details)
            every.append((row, [folder]))
    kept, seen = [], set[object]()
    for row, folders in sorted(every, key=lambda each: each[0].outcome == "no dialogue"):
        students = {(folder, folded(row.name)) for folder in folders or [PurePosixPath()]}
        if row.outcome != "no dialogue" or not students & seen:
            kept.append(row)
            seen |= students
    return sorted(kept, key=lambda row: folded(row.name)) if classes else kept


def _homes(row: Row, classes: Classes, problems: list[str]) -> list[PurePosixPath]:
    """A log belongs to the class that it lies in, and a deal from a sheet to each that has its student."""
    if row.setting != "face to face":
        return [folder for folder in PurePosixPath(row.file).parents if folder in classes][:1]
    name = folded(row.name)
    folders = [folder for folder, members in classes.items() if name in members]
    if any(differ(classes[folders[0]][name].details, classes[other][name].details) for other in folders):
        problems.append(
            f"{row.file}, line {row.dialogue}: {listed(map(str, folders), 'and')} each have a {quoted(row.name)}, "
            "so the deal is given to none of them. Summarise each class with its own sheet."
        )
        return []
    return folders
