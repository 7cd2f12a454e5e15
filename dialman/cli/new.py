"""`dialman new`: a commented scenario to start from."""

import shlex
from pathlib import Path

import click

from dialman.cli import options
from dialman.errors import InputError
from dialman.outputs import output_file
from dialman.text import harmless, pick, quoted


@click.command()
@click.argument("name")
@click.option(
    "--kind",
    default="negotiation",
    show_default=True,
    help="The domain: negotiation, booking, or one that another package adds.",
)
@options.force
def new(name: str, kind: str, force: bool) -> None:
    """Write NAME.toml, a commented scenario that works as it stands. Only --force replaces a file.

    \b
    Example:
      dialman new lease
      dialman chat lease.toml
    """
    path = Path(name if name.casefold().endswith(".toml") else f"{name}.toml")
    if not path.name[: -len(".toml")].strip(". "):
        raise InputError(f"{quoted(name)} is not a name for a scenario. Give one, such as: dialman new lease")
    from dialman.core import registry

    kind = registry.kinds()[pick(kind, registry.kinds(), "domain")]
    with output_file(path, None, force=force) as file:
        file.write(registry.new_scenario(kind))
    typed = shlex.quote(str(path))
    click.echo(harmless(f"Wrote {path}. Edit it, then:\n  dialman check {typed}\n  dialman chat {typed}"))
