"""Deals that were reached face to face, from a teacher's spreadsheet, and a blank sheet for them."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from dialman.classroom.names import name_key
from dialman.classroom.results import Result, Row
from dialman.classroom.sheets import Entry, checked_name, entries
from dialman.classroom.values import Values, spelling
from dialman.core.dialogue import Package, Setup, Stakes
from dialman.core.domain import Occupant, Scenario
from dialman.core.feedback import BELOW_WALK_AWAY
from dialman.corpus.tables import WORKBOOKS
from dialman.errors import InputError
from dialman.files import StrPath
from dialman.outputs import output_file
from dialman.tables import table_csv
from dialman.text import folded, listed, no_formula, one_line, quoted

MOST_ERRORS = 20
_NO_DEAL = re.compile(
    r"no[ -]?(deal|agreement)|impasse|deadlock|walk(ed)? ?(away|out)|none|no|n|false|n/?a|x|[-–—]+"
)
_DEAL = re.compile(r"deal|agreed|agreement|yes|y|true")
_OUTCOME = "outcome"
# A column's field is one of these words, and then a role or an issue.
_NAME, _PRIORITIES, _ISSUE = "name of ", "priorities of ", "issue "


class DealSheet:
    """The columns that a scenario's deals need."""

    def __init__(self, scenario: Scenario) -> None:
        if scenario.opening().stakes(0) is None:
            raise InputError(
                f"{scenario.name} has no issues with points, so a sheet cannot hold its deals. Use its logs."
            )
        self.scenario, topics = scenario, scenario.lexicon(0).topics
        self.values = {topic.name: Values(scenario, topic) for topic in topics}
        self.headings = {_NAME + role: role for role in scenario.roles}
        if scenario.divides:  # each side's points follow from an order of its own
            order = ", ".join(self.values)
            self.headings |= {
                _PRIORITIES + role: f"{role} priorities (highest first, such as {order})"
                for role in scenario.roles
            }
        share = f"{scenario.roles[0]} keeps " * scenario.divides
        for issue, values in self.values.items():
            self.headings[_ISSUE + issue] = f"{issue} ({share}{values.choices()})"
        # Later entries win.
        self._fields = dict.fromkeys(("outcome", "result", "deal", "agreement", "agreed"), _OUTCOME)
        for topic in topics:
            others = (*topic.synonyms.get(topic.name, ()), topic.labels.get(topic.name, topic.name))
            self._fields |= {_heading(word): _ISSUE + topic.name for word in others}
        self._fields |= {_heading(heading): field for field, heading in self.headings.items()}
        self._stakes = cache(self._stakes_under)

    def read(self, path: Path, problems: list[str]) -> list[Result]:
        """A sheet with a mistake is refused whole, since a debrief without some deals would mislead."""
        rows = entries(path, self._field, self._is_header)
        if rows is None:
            raise InputError(f"{path} has no header for {self.scenario.name}. {self._needs()}")
        results: list[Result] = []
        errors: list[str] = []
        for row in rows:
            if missing := [
                _heading(self.headings[field]) for field in self.headings if field not in row.cells
            ]:
                raise InputError(f"{path} has no column for {listed(missing)}. {self._needs()}")
            mistakes: list[str] = []
            if any(row.cells.values()) and (result := self._result(path, row, mistakes, problems)):
                results.append(result)
            errors += [f"{path}, {row.place}: {mistake}" for mistake in mistakes]
        if len(errors) > MOST_ERRORS:
            errors[MOST_ERRORS:] = [f"Later mistakes: {len(errors) - MOST_ERRORS}."]
        if errors:
            raise InputError("\n".join(errors))
        if not results:
            raise InputError(f"{path} holds no deals. Fill in a row for each pair.")
        return results

    def write_blank(self, path: StrPath, *, force: bool) -> None:
        headings, suffix = list(map(no_formula, self.headings.values())), Path(path).suffix.casefold()
        if suffix not in (".csv", ".xlsx"):
            raise InputError(f"Cannot tell the format of {path}. End its name with .xlsx or .csv.")
        content = table_csv(headings, []) if suffix == ".csv" else _workbook(headings)
        # With no kind, a sheet that has been filled in is never replaced unasked.
        with output_file(path, None, force=force) as file:
            file.write(content)

    def _field(self, heading: str) -> str | None:
        words = _heading(heading)
        shorter = re.sub(r"^(agreed|final|name of( the)?) |(s? name| student)$", "", words)
        return self._fields.get(words) or self._fields.get(shorter)

    def _is_header(self, fields: Sequence[str]) -> bool:
        return len(set(fields) - {_OUTCOME}) > 1

    def _needs(self) -> str:
        columns = listed(map(_heading, self.headings.values()), "and")
        return f"It needs the columns {columns}. For a blank sheet, use --blank FILE."

    def _result(self, path: Path, entry: Entry, mistakes: list[str], problems: list[str]) -> Result | None:
        """None where the row has mistakes, each of which is added to `mistakes`."""
        scenario, cells = self.scenario, entry.cells
        names = self._names(cells, mistakes)
        priorities = [self._priorities(role, cells, mistakes) for role in scenario.roles]
        deal = self._deal(cells, mistakes, from_workbook=path.suffix.casefold() in WORKBOOKS)
        if mistakes:
            return None
        if not any(cell for field, cell in cells.items() if field == _OUTCOME or field.startswith(_ISSUE)):
            problems.append(f"{path}, {entry.place} has no terms, and is counted as no deal.")
        result = Result(scenario, "face to face", "deal" if deal else "no deal", deal=deal)
        result.rows = [
            Row(
                file=one_line(path.name),
                dialogue=entry.line,
                scenario=scenario.name,
                role=role,
                player=names[side],
                partner=names[1 - side],
                outcome=result.outcome,
                deal=self._rest(deal) if deal and side and scenario.divides else deal,
                name=names[side],
                setting=result.setting,
            )
            for side, role in enumerate(scenario.roles)
        ]
        stakes = self._stakes(*priorities)
        result.settle(stakes)
        for side, row in enumerate(result.rows):
            row.score = result.scores[side] = result.points[side]
            row.mistakes = [BELOW_WALK_AWAY] if row.score < stakes.no_deal[side] else []
        return result

    def _names(self, cells: dict[str, str], mistakes: list[str]) -> list[str]:
        names = [cells[_NAME + role] for role in self.scenario.roles]
        for role, name in zip(self.scenario.roles, names, strict=True):
            with _noted(mistakes):
                if not checked_name(name):
                    mistakes.append(
                        f"The name under {quoted(role)} is missing. Fill it in, or remove the row."
                    )
        if names[0] and name_key(names[0]) == name_key(names[1]):
            mistakes.append(f"{quoted(names[0])} has both roles. Name two students.")
        return names

    def _deal(self, cells: dict[str, str], mistakes: list[str], *, from_workbook: bool) -> Package | None:
        terms = {issue: cells[_ISSUE + issue] for issue in self.values}
        outcome = spelling(cells.get(_OUTCOME, ""))
        empty = all(not cell or _NO_DEAL.fullmatch(spelling(cell)) for cell in terms.values())
        if _NO_DEAL.fullmatch(outcome):
            if not empty:
                mistakes.append(
                    "The row says that there was no deal, and has terms. Remove one or the other."
                )
            return None
        # "No" on every issue may be a deal.
        named = all(self.values[issue].names(cell) for issue, cell in terms.items())
        if empty and not named and not _DEAL.fullmatch(outcome):
            return None
        if missing := [issue for issue, cell in terms.items() if not cell]:
            mistakes.append(
                f"There is no value for {listed(missing)}. Fill in every issue, or none for no deal."
            )
        deal = {}
        for issue in filter(terms.get, terms):
            with _noted(mistakes):
                deal[issue] = self.values[issue].option(terms[issue], from_workbook=from_workbook)
        return deal

    def _rest(self, kept: Package) -> Package:
        return {issue: str(len(self.values[issue].options) - 1 - int(kept[issue])) for issue in kept}

    def _priorities(self, role: str, cells: dict[str, str], mistakes: list[str]) -> tuple[str, ...]:
        if not self.scenario.divides:
            return ()
        cell = cells[_PRIORITIES + role]
        words = re.split(r"[,;>/]+" if re.search(r"[,;>/]", cell) else r"\s+", cell)
        order = tuple((self._field(word) or "").removeprefix(_ISSUE) for word in words if word.strip())
        if sorted(order) != sorted(self.values):
            mistakes.append(
                f"The priorities of {quoted(role)} must name {listed(self.values, 'and')} once each, "
                f"the highest first, and not be {quoted(cell)}."
            )
        return order

    def _stakes_under(self, first: tuple[str, ...], second: tuple[str, ...]) -> Stakes:
        match = self.scenario.match([Occupant(self.scenario.settled({}))] * 2)
        stakes = self.scenario.start(match, Setup(0, priorities=(first, second))).stakes(0)
        assert stakes
        return stakes


@contextmanager
def _noted(mistakes: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        mistakes.append(str(error))


def _heading(text: str) -> str:
    """Without case, marks or a note in brackets."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?s)[(\[].*|['’]s\b", "", folded(text))))


def _workbook(headings: Sequence[str]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book, content = Workbook(), io.BytesIO()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Deals", "A2"
    sheet.append(headings)
    sheet.row_dimensions[1].height = 48
    for cell in sheet[1]:
        cell.font, cell.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
        column = sheet.column_dimensions[cell.column_letter]
        column.width, column.number_format = 28, "@"  # as text, so that 10% is not turned into 0.1
    book.save(content)
    return content.getvalue()
