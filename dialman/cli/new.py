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
    help="The domain: negotiation, booking, or one that another package adds.  [default: negotiation]",
)
@click.option("--from", "corpus", metavar="CORPUS", help="Take the roles and acts from an imported corpus.")
@options.force
def new(name: str, kind: str | None, corpus: str | None, force: bool) -> None:
    """Write NAME.toml, a commented scenario that works as it stands. Only --force replaces a file.

    \b
    Example:
      dialman new lease
      dialman chat lease.toml
      dialman new calls --from sales-calls
    """
    path = Path(name if name.casefold().endswith(".toml") else f"{name}.toml")
    if not path.name[: -len(".toml")].strip(". "):
        raise InputError(f"{quoted(name)} is not a name for a scenario. Give one, such as: dialman new lease")
    from dialman.core import registry

    kind = kind and registry.kinds()[pick(kind, registry.kinds(), "domain")]
    content = (
        registry.new_scenario(kind) if corpus is None else registry.corpus_scenario(kind, corpus, path.parent)
    )
    with output_file(path, None, force=force) as file:
        file.write(content)
    typed = shlex.quote(str(path))
    click.echo(harmless(f"Wrote {path}. Edit it, then:\n  dialman check {typed}\n  dialman chat {typed}"))
