"""`dialman summary`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

import click

from dialman.cli import options
from dialman.cli.output import note, print_json, print_table
from dialman.errors import InputError
from dialman.text import joined, rough

if TYPE_CHECKING:
    from dialman.classroom.results import Row

_FIGURES = {
    "turns": "Turns",
    "score": "Score",
    "partner_points": "Theirs",
    "unclaimed": "Unclaimed",
    "costly_moves": "Costly",
    "cost": "Cost",
    "undos": "Undos",
    "hints": "Hints",
}


@click.command()
@click.argument("folder", type=Path, required=False)
@click.option(
    "-o", "--output", type=Path, metavar="FILE", help="Write the debrief to project, as one .html page."
)
@click.option("--no-names", is_flag=True, help="Put no names in that page, so that it can be shared.")
@click.option("--csv", "csv_path", type=Path, metavar="FILE", help="Write a row for each student as CSV.")
@click.option(
    "--deals", type=Path, metavar="FILE", help="Add deals reached face to face, from a spreadsheet."
)
@click.option(
    "--blank", type=Path, metavar="FILE", help="Only write a blank .xlsx or .csv sheet for --deals."
)
@click.option("--scenario", metavar="SCENARIO", help="The class's scenario. By default, that of most logs.")
@options.force
@options.as_json
@click.option(
    "--judge", is_flag=True, help="Also count the costly moves. It takes a second or so a dialogue."
)
def summary(
    folder: Path | None,
    output: Path | None,
    no_names: bool,
    csv_path: Path | None,
    deals: Path | None,
    blank: Path | None,
    scenario: str | None,
    force: bool,
    as_json: bool,
    judge: bool,
) -> None:
    """Summarise the logs in FOLDER and its subfolders, and debrief a class. A bad log is reported and left out.

    Without --deals, FOLDER defaults to where your own logs are kept.

    \b
    Examples:
      dialman summary class/ -o debrief.html --csv class.csv
      dialman summary --scenario used-car --blank deals.xlsx
      dialman summary --scenario used-car --deals deals.xlsx -o debrief.html
    """
    from dialman.classroom.debrief import summarise, write_blank
    from dialman.files import logs_folder
    from dialman.scenarios import load_scenario

    if no_names and not output:
        raise InputError("--no-names is for the page, and tables always have names. Add -o debrief.html.")
    given = None if scenario is None else load_scenario(scenario)
    if blank:
        if output or csv_path or deals or as_json or judge:
            raise InputError(
                "--blank only writes a sheet to fill in. Give it with FOLDER or --scenario alone."
            )
        write_blank(blank, folder, given, force=force)
        note(
            f"Wrote {blank}. Fill in a row for each pair, with 'no deal' under an issue where there was none."
        )
        return
    found = summarise(
        folder or (None if deals else logs_folder()),
        deals=deals,
        scenario=given,
        judging=judge,
        csv_path=csv_path,
        page_path=output,
        names=not no_names,
        force=force,
    )
    if as_json:
        print_json(found)
    elif not output:  # the terminal may be on the projector too, and its tables have names
        _print_tables(found.dialogues)
    for line in [*found.problems, *(f"Wrote {path}" for path in (csv_path, output) if path)]:
        note(line)


def _print_tables(rows: Sequence["Row"]) -> None:
    """Scores compare only within one scenario, role and kind of partner, so each of those has its own table."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        if row.outcome != "no dialogue":
            groups.setdefault(_title(row), []).append(row)
    for place, (title, group) in enumerate(sorted(groups.items())):
        shown = [name for name in _FIGURES if any(_is_news(name, getattr(row, name)) for row in group)]
        named = group[0].player == group[0].name
        lines = [
            [
                *([row.name] if named else [row.file, row.dialogue]),
                row.outcome,
                *(_mean([getattr(row, name)]) for name in shown),
            ]
            for row in group
        ]
        if len(group) > 1:
            ended = [row.outcome for row in group if row.outcome != "unfinished"]
            deals = f"{ended.count('deal')} of {len(ended)} deals" if ended else ""
            means = (_mean(getattr(row, name) for row in group) for name in shown)
            lines.append([*(["Mean"] if named else ["Mean", ""]), deals, *means])
        click.echo(nl=place > 0)
        first = ["Student"] if named else ["Log", "#"]
        print_table([*first, "Outcome", *(_FIGURES[name] for name in shown)], lines, title)
    if silent := [row.name for row in rows if row.outcome == "no dialogue"]:
        click.echo(nl=bool(groups))
        click.echo(f"No dialogue: {joined(silent)}")


def _title(row: "Row") -> str:
    if row.player != row.name:
        return f"{row.scenario}: {row.player} as {row.role}, against {row.partner}"
    partner = {"pair": "in pairs", "face to face": "face to face"}.get(row.setting or "")
    return f"{row.scenario}: students as {row.role}, {partner or f'against {row.partner}'}"


def _is_news(name: str, value: float | None) -> bool:
    return bool(value) if name in ("undos", "hints") else value is not None


def _mean(values: Iterable[float | None]) -> str:
    known = [value for value in values if value is not None]
    return rough(fmean(known)) if known else ""
