"""A whole class's results: those in its logs, those reached face to face, and who has none."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from dialman.classroom.deals import DealSheet
from dialman.classroom.logs import log_files, logged_results
from dialman.classroom.results import Result, Row, Summary
from dialman.classroom.sheets import entries
from dialman.classroom.versions import Version, versions_of
from dialman.core.domain import Scenario
from dialman.errors import InputError
from dialman.progress import report_progress
from dialman.review.report import package_words
from dialman.tables import table_csv
from dialman.text import folded, listed, nearest, no_formula, one_line, quoted

LINKS = "links.csv"  # in the folder of a class that was served


class ClassResults(NamedTuple):
    versions: list[Version]
    rows: list[Row]
    problems: list[str]

    @property
    def summary(self) -> Summary:
        return Summary(self.rows, self.problems)

    def csv(self) -> bytes:
        return table_csv(
            Row.__struct_fields__, ([*map(_cell, msgspec.structs.astuple(row))] for row in self.rows)
        )


def _cell(value: object) -> object:
    if isinstance(value, list):
        return "; ".join(value)
    return package_words(value) if isinstance(value, dict) else value


def gather(
    folder: Path | None, *, deals: Path | None = None, scenario: Scenario | None = None, judging: bool = False
) -> ClassResults:
    """`scenario` is the class's, by default that of most logs. `judging` takes a second or two a dialogue."""
    problems: list[str] = []
    roster = _roster(folder, problems) if folder else {}
    results = _logged(folder, problems, judging, optional=bool(roster or deals)) if folder else []
    versions = versions_of(results, scenario, problems)
    if deals:
        version = version_for_deals(versions, scenario)
        met = _without_repeats(DealSheet(version.scenario).read(deals, problems), deals, problems)
        _check_names(met, roster, deals, problems)
        version.results.extend(met)
        results += met
    for version in versions:
        for row in (row for result in version.results for row in result.rows):
            row.scenario = version.marked(version.scenario.name)
    rows = [row for result in results for row in result.rows]
    name = versions[0].scenario.name if versions else ""
    rows += [Row(scenario=name, role=role, player=student, name=student) for student, role in roster.items()]
    rows = _without_needless(rows)
    if roster:
        rows.sort(key=lambda row: folded(row.name))
    return ClassResults([version for version in versions if version.results], rows, problems)


def _logged(folder: Path, problems: list[str], judging: bool, *, optional: bool) -> list[Result]:
    logs, results = log_files(folder), list[Result]()
    if not (logs or optional):
        raise InputError(f"{folder} holds no .jsonl logs. Give the folder that they were saved in.")
    for done, path in enumerate(logs):
        report_progress("Reading the logs", done, len(logs))
        file = one_line(path.name if path == folder else path.relative_to(folder).as_posix())
        results.extend(logged_results(path, file, problems, judging=judging))
    if not (results or optional):
        advice = f"{folder} holds no dialogue that can be read. Give logs from dialman chat."
        raise InputError("\n".join([advice, *problems]))
    return results


def _roster(folder: Path, problems: list[str]) -> dict[str, str]:
    """Each student's role. Their links are secrets, so that column is never read."""
    if not (folder / LINKS).is_file():
        return {}
    try:
        rows = entries(
            folder / LINKS,
            lambda heading: folded(heading) if folded(heading) in ("name", "role") else None,
            lambda fields: "name" in fields,
        )
        if rows is None:
            raise InputError(f"{folder / LINKS} has no column of names.")
    except InputError as error:
        problems.append(f"{error} Until it is mended, students who have no log are left out.")
        return {}
    return {_as_typed(row.cells["name"]): row.cells.get("role", "") for row in rows if row.cells["name"]}


def _as_typed(cell: str) -> str:
    """Without the mark that kept a spreadsheet from running it."""
    return cell[1:] if no_formula(cell[1:]) == cell else cell


def _without_needless(rows: Sequence[Row]) -> list[Row]:
    """A row that says "no dialogue" is kept only as a student's one row."""
    seen, kept = {folded(row.name) for row in rows if row.outcome != "no dialogue"}, []
    for row in rows:
        if row.outcome != "no dialogue" or folded(row.name) not in seen:
            kept.append(row)
            seen.add(folded(row.name))
    return kept


def version_for_deals(versions: Sequence[Version], given: Scenario | None) -> Version:
    usual = {version.scenario.name: version for version in versions if version.number == 1}
    if not given and len(usual) != 1:
        cause = f"The logs are of {listed(usual, 'and')}" if usual else "No log names a scenario"
        raise InputError(f"{cause}. Say which scenario the deals are of, with --scenario.")
    return usual[given.name] if given else versions[0]


def _without_repeats(met: Sequence[Result], path: Path, problems: list[str]) -> list[Result]:
    """Both students of a pair may have entered their deal."""
    kept: dict[object, Result] = {}
    for result in met:
        key = (folded(result.names), str(result.deal), result.points)
        if (first := kept.setdefault(key, result)) is not result:
            line, earlier = result.rows[0].dialogue, first.rows[0].dialogue
            problems.append(f"{path}, line {line} repeats line {earlier}, and is counted once.")
    return list(kept.values())


def _check_names(met: Sequence[Result], roster: dict[str, str], path: Path, problems: list[str]) -> None:
    """Spell each name as the roster does, and report those that may be slips."""
    known, rows = {folded(name): name for name in roster}, [row for result in met for row in result.rows]
    if strangers := [
        _with_likeliest(row.name, known) for row in rows if known and folded(row.name) not in known
    ]:
        problems.append(f"{path} names students who are not on the roster: {listed(strangers, 'and')}.")
    for row in rows:
        row.name = row.player = known.get(folded(row.name), row.name)
        row.partner = known.get(folded(row.partner), row.partner)
    counts = Counter(folded(row.name) for row in rows)
    if twice := {folded(row.name): quoted(row.name) for row in rows if counts[folded(row.name)] > 1}:
        problems.append(f"{path} has more than one row for {listed(twice.values(), 'and')}. Each is counted.")


def _with_likeliest(name: str, known: dict[str, str]) -> str:
    return quoted(name) + "".join(
        f" (is it {quoted(known[close])}?)" for close in nearest(name, known, 1, 0.6)
    )
