"""A folder of logs, such as a class's, as one row for each dialogue."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import msgspec

from dialman.core.dialogue import Package
from dialman.core.frontier import worth
from dialman.errors import InputError
from dialman.files import StrPath, explained
from dialman.kinds import SUMMARY
from dialman.outputs import check_output, output_file
from dialman.review import coach
from dialman.review.case import Case
from dialman.review.debrief import deal_of, unclaimed
from dialman.review.report import package_words
from dialman.review.results import COSTLY
from dialman.runtime.replay import open_log
from dialman.runtime.viewer import Viewer
from dialman.tables import table_csv
from dialman.text import one_line


class Row(msgspec.Struct, kw_only=True):
    """Scores are None until the dialogue has ended, and points also where there are no packages."""

    file: str  # within the folder
    dialogue: int  # from 1
    started: str
    scenario: str
    role: str
    player: str
    partner: str
    turns: int
    outcome: Literal["deal", "no deal", "unfinished"] = "unfinished"
    deal: Package | None = None
    score: float | None = None  # the total reward, with the cost of acts
    points: float | None = None
    partner_points: float | None = None
    unclaimed: float | None = None
    costly_moves: int | None = None
    cost: float | None = None  # of those moves together


class Summary(msgspec.Struct):
    dialogues: list[Row]
    problems: list[str]  # logs that were left out or cut short, each with its cause


def log_files(folder: Path) -> list[Path]:
    """The logs in a folder and its subfolders, or the one log that `folder` names."""
    with explained(folder, "read"):
        if folder.is_file():
            return [folder]
        if not folder.is_dir():
            raise InputError(f"There is no folder {folder}. Give one that holds .jsonl logs.")
        # Names that start with a dot are what editors and archivers leave beside a file.
        found = [
            path for path in folder.rglob("[!.]*") if path.suffix.casefold() == ".jsonl" and path.is_file()
        ]
    if not found:
        raise InputError(f"{folder} holds no .jsonl logs. Give the folder that they were saved in.")
    return sorted(found)


def summarise(
    folder: Path, *, judging: bool = False, csv_path: StrPath | None = None, force: bool = False
) -> Summary:
    """`judging` reviews every dialogue, which takes up to a second or two for each."""
    summary, logs = Summary([], []), log_files(folder)
    if csv_path is not None:
        check_output(csv_path, SUMMARY, force=force, inputs=logs)
    for path in logs:
        name = one_line(path.name if path == folder else path.relative_to(folder).as_posix())
        summary.dialogues.extend(_rows(path, name, judging, summary.problems))
    if not summary.dialogues:
        advice = f"{folder} holds no dialogue that can be read. Give logs from dialman chat."
        raise InputError("\n".join([advice, *summary.problems]))
    if csv_path is not None:
        with output_file(csv_path, SUMMARY, force=force) as file:
            file.write(csv_bytes(summary.dialogues))
    return summary


def _rows(path: Path, name: str, judging: bool, problems: list[str]) -> Iterator[Row]:
    try:
        log = open_log(path)
    except InputError as error:
        problems.append(str(error))
        return
    problems += log.notes
    for number in range(len(log.dialogues) if log.scenario and log.dialogues else 1):
        try:
            case = Case.usual(log, number)
            if case.transcript.turns:
                yield _row(case, name, number, judging)
        except InputError as error:
            problems.append(str(error))


def _row(case: Case, name: str, number: int, judging: bool) -> Row:
    start, end = case.transcript.start, case.transcript.end
    viewer, final = Viewer.of(case.transcript), case.positions()[-1]
    row = Row(
        file=name,
        dialogue=number + 1,
        started=start.started or "",
        scenario=case.scenario.name,
        role=case.role,
        player=viewer.name(case.role),
        partner=viewer.name(case.scenario.roles[1 - case.side]),
        turns=len(case.transcript.turns),
    )
    if end:
        row.outcome, row.deal = "deal" if end.deal else "no deal", deal_of(final, case.side) or end.deal
        row.score = round(float(final.score(case.side)), 6)
    if end and (stakes := final.stakes(case.side)):
        left = unclaimed(stakes, row.deal)
        row.points, row.partner_points = worth(stakes, row.deal)
        row.unclaimed = left.value if left else 0.0
    if judging and viewer.sees_points(case.role):
        judged = [step.judgement for step in coach.review(case).steps if step.judgement]
        costs = [move.cost for move in judged if move.verdict in COSTLY]
        row.costly_moves, row.cost = len(costs), round(sum(costs), 2)
    return row


def csv_bytes(rows: Sequence[Row]) -> bytes:
    cells = (
        [package_words(value) if isinstance(value, dict) else value for value in msgspec.structs.astuple(row)]
        for row in rows
    )
    return table_csv(Row.__struct_fields__, cells)
