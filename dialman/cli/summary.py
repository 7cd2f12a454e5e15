"""`dialman summary`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

import click

from dialman.cli import options
from dialman.cli.output import note, print_json, print_table
from dialman.text import rough

if TYPE_CHECKING:
    from dialman.review.summary import Row

_FIGURES = {
    "score": "Score",
    "partner_points": "Theirs",
    "unclaimed": "Unclaimed",
    "costly_moves": "Costly",
    "cost": "Cost",
}


@click.command()
@click.argument("folder", type=Path, required=False)
@click.option(
    "--csv", "csv_path", type=Path, metavar="FILE", help="Also write a row for each dialogue as CSV."
)
@options.force
@options.as_json
@click.option(
    "--judge", is_flag=True, help="Also count the costly moves. It takes a second or so a dialogue."
)
def summary(folder: Path | None, csv_path: Path | None, force: bool, as_json: bool, judge: bool) -> None:
    """Summarise the logs in FOLDER and its subfolders. A bad log is reported and left out.

    FOLDER defaults to where your own logs are kept.

    \b
    Example:
      dialman summary class/ --csv class.csv
    """
    from dialman.files import logs_folder
    from dialman.review.summary import summarise

    found = summarise(folder or logs_folder(), judging=judge, csv_path=csv_path, force=force)
    for problem in found.problems:
        note(problem)
    if csv_path:
        note(f"Wrote {csv_path}")
    if as_json:
        print_json(found)
    else:
        _print_tables(found.dialogues)


def _print_tables(rows: Sequence["Row"]) -> None:
    """Scores compare only within one scenario, role and partner, so each of those has its own table."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(f"{row.scenario}: {row.player} as {row.role}, against {row.partner}", []).append(
            row
        )
    for place, (title, group) in enumerate(sorted(groups.items())):
        shown = [name for name in _FIGURES if any(getattr(row, name) is not None for row in group)]
        lines = [
            [row.file, row.dialogue, row.outcome, row.turns, *(_mean([getattr(row, name)]) for name in shown)]
            for row in group
        ]
        if len(group) > 1:
            deals = f"{sum(row.outcome == 'deal' for row in group)} of {len(group)} deals"
            means = (_mean(getattr(row, name) for row in group) for name in ["turns", *shown])
            lines.append(["Mean", "", deals, *means])
        click.echo(nl=place > 0)
        print_table(["Log", "#", "Outcome", "Turns", *(_FIGURES[name] for name in shown)], lines, title)


def _mean(values: Iterable[float | None]) -> str:
    known = [value for value in values if value is not None]
    return rough(fmean(known)) if known else ""
