"""A whole class's results: those in its logs, those reached face to face, and who has none."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dialman.classroom import attendance
from dialman.classroom.deals import DealSheet
from dialman.classroom.links import unused_heading
from dialman.classroom.logs import log_files, logged_results
from dialman.classroom.results import Result, Row, Summary
from dialman.classroom.versions import Version, versions_of
from dialman.core.domain import Scenario
from dialman.core.scale import number_in
from dialman.errors import InputError
from dialman.progress import report_progress
from dialman.review.report import package_words
from dialman.tables import table_csv
from dialman.text import listed, no_formula, one_line

# The table ends with columns that never vary, by which one that a teacher has added to can be told.
_LAST = ("opening", "share")
_FIRST = tuple(field for field in Row.__struct_fields__ if field not in (*_LAST, "roster"))


class ClassResults(NamedTuple):
    versions: list[Version]
    rows: list[Row]
    problems: list[str]

    @property
    def summary(self) -> Summary:
        return Summary(self.rows, self.problems)

    def csv(self) -> bytes:
        details = list(dict.fromkeys(heading for row in self.rows for heading in row.roster))
        issues = list(dict.fromkeys(issue for row in self.rows for issue in row.deal or ()))
        last, headings = [*(f"deal_{issue}" for issue in issues), *_LAST], list(_FIRST)
        for heading in details:
            headings.append(unused_heading(no_formula(heading), [*headings, *last]))
        lines = (
            [
                *(_cell(getattr(row, field)) for field in _FIRST),
                *map(row.roster.get, details),
                *(_term((row.deal or {}).get(issue, "")) for issue in issues),
                *(getattr(row, field) for field in _LAST),
            ]
            for row in self.rows
        )
        return table_csv([*headings, *last], lines)


def _term(option: str) -> object:
    """A negative number is no formula."""
    return float(option) if option.startswith("-") and number_in(option) is not None else option


def _cell(value: object) -> object:
    if isinstance(value, list):
        return "; ".join(value)
    return package_words(value) if isinstance(value, dict) else value


def gather(
    folder: Path | None, *, deals: Path | None = None, scenario: Scenario | None = None, judging: bool = False
) -> ClassResults:
    """`scenario` is the class's, by default that of most logs. `judging` takes a second or two a dialogue."""
    problems: list[str] = []
    classes = attendance.classes_in(folder, problems) if folder else {}
    results = _logged(folder, problems, judging, optional=bool(classes or deals)) if folder else []
    versions = versions_of(results, scenario, problems)
    if deals:
        version = version_for_deals(versions, scenario)
        met = DealSheet(version.scenario).read(deals, problems)
        attendance.match_names(met, classes, deals, problems)
        met = _without_repeats(met, deals, problems)
        attendance.report_doubles(met, deals, problems)
        version.results.extend(met)
        results += met
    for version in versions:
        for row in (row for result in version.results for row in result.rows):
            row.scenario = version.marked(version.scenario.name)
    rows = [row for result in results for row in result.rows]
    name = versions[0].scenario.name if versions else ""
    rows = attendance.whole_class(rows, classes, name, problems)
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
        key = (result.names, str(result.deal), result.points)
        if (first := kept.setdefault(key, result)) is not result:
            line, earlier = result.rows[0].dialogue, first.rows[0].dialogue
            problems.append(f"{path}, line {line} repeats line {earlier}, and is counted once.")
    return list(kept.values())
