"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


WHO = "a profile, a policy, untrained or module:function"


def _names(context: click.Context, parameter: click.Parameter, value: str | None) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in (value or "").split(",") if name.strip()))


def simulated_users(command: F) -> F:
    """`against`, `corpus`, `model`, `group` and `seed`."""
    for option in (
        click.option(
            "--seed", type=int, default=0, show_default=True, help="The same seed, the same result."
        ),
        click.option("--group", metavar="TEST", help="Fit users to some participants only, such as age>=50."),
        click.option("--model", metavar="NAME", help="The kind of user model, such as trigram or linear."),
        click.option(
            "--corpus", metavar="FILE", help="Fit the simulated users to this corpus or log folder."
        ),
        click.option(
            "--against", metavar="WHO,...", callback=_names, help=f"Each {WHO}.  [default: every profile]"
        ),
    ):
        command = option(command)
    return command


force = click.option("--force", is_flag=True, help="Replace the output file, whatever it holds.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
