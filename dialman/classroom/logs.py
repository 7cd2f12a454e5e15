"""The results in a folder of logs."""

from collections.abc import Iterator
from pathlib import Path

from dialman.classroom.results import Result, Row, Setting
from dialman.core.dialogue import Dialogue
from dialman.errors import InputError
from dialman.files import explained
from dialman.review import coach
from dialman.review.case import Case
from dialman.review.debrief import deal_of, offers_made
from dialman.review.lessons import foremost, quick_feedback
from dialman.review.results import COSTLY
from dialman.runtime.replay import open_log
from dialman.runtime.seats import seats_of
from dialman.runtime.viewer import Viewer
from dialman.text import one_line

UNNAMED = "human"  # a person's seat, outside a class
_SETTINGS: tuple[Setting, ...] = ("no person", "program", "pair")  # by the number of people


def log_files(folder: Path) -> list[Path]:
    """The logs in a folder and its subfolders, or the one log that `folder` names."""
    with explained(folder, "read"):
        if folder.is_file():
            return [folder]
        if not folder.is_dir():
            raise InputError(f"There is no folder {folder}. Give one that holds .jsonl logs.")
        # Names that start with a dot are what editors and archivers leave beside a file.
        return sorted(
            path for path in folder.rglob("[!.]*") if path.suffix.casefold() == ".jsonl" and path.is_file()
        )


def logged_results(path: Path, file: str, problems: list[str], *, judging: bool) -> Iterator[Result]:
    """`file` is how rows name the log. What cannot be read is added to `problems`."""
    try:
        log = open_log(path)
    except InputError as error:
        problems.append(str(error))
        return
    problems += log.notes
    for number in range(len(log.dialogues) if log.scenario and log.dialogues else 1):
        try:
            result = _result(*Case.replayed(log, number), file, number, judging)
        except InputError as error:
            problems.append(str(error))
        else:
            yield from [result] if result.rows else []


def _result(case: Case, after_turns: list[Dialogue], file: str, number: int, judging: bool) -> Result:
    transcript, seats = case.transcript, seats_of(case.scenario, case.transcript.start)
    people = [side for side, seat in enumerate(seats) if seat.kind == "human"]
    result = Result(case.scenario, _SETTINGS[len(people)], "unfinished")
    named = {side: one_line(seats[side].name) for side in people if seats[side].name != UNNAMED}
    # A log that names nobody is one student's, and its file's name is theirs.
    students = named or ({case.side: file.rpartition(".")[0] or file} if transcript.turns else {})
    for side, name in students.items():
        row = _row(case._replace(side=side), name, judging)
        row.file, row.dialogue, row.setting = file, number + 1, result.setting
        if named and not transcript.end and all(turn.role != row.role for turn in transcript.turns):
            row.outcome = "no dialogue"
        if not named:  # one keyboard, whichever seat used it
            row.undos, row.hints = len(transcript.undos), len(transcript.hints)
        result.rows.append(row)
    if all(row.outcome == "no dialogue" for row in result.rows):
        result.outcome = "no dialogue"
    if not (after_turns and transcript.end):
        return result
    final = after_turns[-1]
    result.outcome = "deal" if transcript.end.deal else "no deal"
    result.deal = deal_of(final, 0) or transcript.end.deal
    for side, row in zip(students, result.rows, strict=True):
        row.outcome, row.deal = result.outcome, deal_of(final, side) or transcript.end.deal
        row.score = round(float(final.score(side)), 6)
    if stakes := final.stakes(0):
        result.settle(stakes, offers_made(after_turns, transcript.turns, 0, stakes))
    for side in people or [case.side]:
        result.scores[side] = result.points[side] if stakes else float(final.score(side))
    return result


def _row(case: Case, name: str, judging: bool) -> Row:
    transcript, viewer = case.transcript, Viewer.of(case.transcript)
    row = Row(
        started=transcript.start.started or "",
        scenario=case.scenario.name,
        role=case.role,
        player=viewer.name(case.role),
        partner=viewer.name(case.scenario.roles[1 - case.side]),
        turns=len(transcript.turns),
        outcome="unfinished",
        name=name,
        undos=transcript.undos.count(case.role),
        hints=transcript.hints.count(case.role),
    )
    if transcript.end and (feedback := quick_feedback(case)):
        row.mistakes = [lesson.title for lesson in foremost(feedback).lessons]
    if judging and viewer.sees_points(case.role) and transcript.turns:
        judged = [step.judgement for step in coach.review(case).steps if step.judgement]
        costs = [move.cost for move in judged if move.verdict in COSTLY]
        row.costly_moves, row.cost = len(costs), round(sum(costs), 2)
    return row
