"""`dialman bookings`: what a scenario's ledger holds."""

from datetime import datetime
from pathlib import Path

import click

from dialman.cli import options
from dialman.errors import InputError
from dialman.kinds import BOOKINGS
from dialman.outputs import output_file
from dialman.text import harmless, listed


@click.command()
@click.argument("scenario")
@click.option("-o", "--output", metavar="FILE", help="Export to a .csv or an .ics file.")
@options.force
def bookings(scenario: str, output: str | None, force: bool) -> None:
    """List the bookings in SCENARIO's ledger, in order of time, or export them.

    \b
    Examples:
      dialman bookings salon.toml
      dialman bookings salon.toml -o bookings.ics
    """
    from dialman.domains.booking.dated import DatedScenario
    from dialman.domains.booking.diary import export
    from dialman.scenarios import load_scenario
    from dialman.tables import table_text

    suffix = Path(output or "").suffix.casefold()
    if output is not None and suffix not in (".csv", ".ics"):
        raise InputError(f"{output} is neither CSV nor iCalendar. End its name with .csv or .ics.")
    loaded = load_scenario(scenario)
    if not isinstance(loaded, DatedScenario):
        raise InputError(
            f"{loaded.name} has no ledger. For one that has, run: dialman new salon --kind booking"
        )
    held, layout = loaded.ledger().bookings(), loaded.layout
    if output is None:
        header, *body = export.rows(held, loaded.slots)
        timing = [loaded.slots[slot] for slot in (layout.day, layout.time) if slot is not None]
        shown = [place for place, name in enumerate(header) if place < 3 or name not in timing]
        table = [[row[place] for place in shown] for row in (header, *body)]
        click.echo(table_text(table[0], table[1:]) if held else "There are no bookings yet.")
        known_by = [loaded.slots[slot] for slot, kind in layout.texts.items() if kind != "text"]
        for group in export.by_one_customer(held, known_by, datetime.fromisoformat(loaded.today())):
            references = listed((booking.reference for booking in group), "and")
            click.echo(
                harmless(f"{references} may be for one customer. Check that none was meant as a move.")
            )
        return
    content = (
        export.as_csv(held, loaded.slots)
        if suffix == ".csv"
        else export.as_icalendar(held, loaded.spec.time_zone)
    )
    with output_file(output, BOOKINGS, force=force) as file:
        file.write(content)
    click.echo(harmless(f"Wrote {len(held):,} booking{'' if len(held) == 1 else 's'} to {output}."))
