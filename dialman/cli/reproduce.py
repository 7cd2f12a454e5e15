"""`dialman reproduce`."""

import importlib

import click

from dialman.cli import options
from dialman.cli.output import note, print_json


@click.command()
@click.argument("paper", type=click.Choice(["negotiation", "appointments"], case_sensitive=False))
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@options.as_json
def reproduce(paper: str, seed: int, as_json: bool) -> None:
    """Run one of the two papers' studies, and say which of its findings hold.

    \b
    Example:
      dialman reproduce negotiation
    """
    note(f"Running the {paper} study. The first run also compiles, and takes longer.")
    study = importlib.import_module(f"dialman.studies.{paper}")
    result = study.run(seed)
    if as_json:
        print_json(result)
    else:
        study.show(result)
