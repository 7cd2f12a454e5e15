"""`dialman serve`."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from dialman.cli.output import progress_if_training
from dialman.errors import InputError
from dialman.files import explained
from dialman.text import harmless

DEFAULT_PORT = 8737


@click.command()
@click.argument("name", metavar="SCENARIO")
@click.option("--roster", metavar="FILE", required=True, help="A table with a name column.")
@click.option(
    "-o", "--output", "folder", metavar="FOLDER", type=Path, required=True, help="For links and logs."
)
@click.option("--pairs", is_flag=True, help="Students face each other. An odd one out gets the policy.")
@click.option("--role", metavar="ROLE", help="Of students who face the policy. By default, the second.")
@click.option("--character", metavar="NAME", help="The policy's character.")
@click.option("--hints", is_flag=True, help="Allow hints from the start. Each is recorded.")
@click.option("--wait", is_flag=True, help="Let nobody speak until you start the talks from your page.")
@click.option(
    "--rounds", type=int, metavar="N", help="The turns that each side has, in place of the scenario's."
)
@click.option("--seed", type=click.IntRange(0, 1 << 48), metavar="N", help="Give every table the same luck.")
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Where to listen. 0.0.0.0 is everywhere."
)
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True, metavar="N")
@click.option("--url", metavar="URL", help="The address for the links, such as that of a proxy with TLS.")
def serve(
    name: str, roster: str, folder: Path, host: str, port: int, url: str | None, **options: Any
) -> None:
    """Run a class, with a private link for each student.

    The links are in FOLDER/links.csv. Give the same command again to go on after a stop, or to add students.

    \b
    Examples:
      dialman serve used-car --roster class.csv -o monday
      dialman serve job-offer --roster class.csv --pairs --host 0.0.0.0 -o tuesday
    """
    if not all(map(find_spec, ("aiohttp", "ifaddr", "textual_serve"))):
        raise InputError("A class needs the serve extra. In dialman's folder, run: pip install '.[serve]'")
    # Textual reads these on import. They describe the browsers, and not the teacher's terminal.
    os.environ.pop("NO_COLOR", None)
    os.environ.update(TEXTUAL_COLOR_SYSTEM="truecolor", TEXTUAL_FPS="60")
    import asyncio

    from dialman.classroom.links import known_members
    from dialman.classroom.roster import read_roster
    from dialman.scenarios import load_scenario
    from dialman.serve import server
    from dialman.serve.enrolment import Options, enrol, write_links
    from dialman.serve.room import Room
    from dialman.serve.site import Site

    terminal = sys.stdout  # the students' apps replace it

    def tell(text: str) -> None:
        click.echo(harmless(text), terminal)

    rounds = options.pop("rounds")
    scenario, url = (
        load_scenario(name, {} if rounds is None else {"rounds": rounds}),
        url and server.public_address(url),
    )
    students = read_roster(roster, scenario.roles, known_members(folder))
    with server.listener(host, port) as listening, _locked(folder):
        register = enrol(folder, scenario, students, Options(**options), tell)
        with progress_if_training() as progress:
            room = Room(folder, scenario, register, tell, progress)
        with closing(room):
            address = url or server.own_address(listening)
            register.save(folder)
            tell(
                f"The links for {len(register.keys)} students are in {write_links(folder, register, address, students)}"
            )
            tell(f"Your own page, which no student should get: {address}/t/{register.teacher}")
            if not server.is_loopback(listening) and not address.startswith("https"):
                tell(
                    "Nothing is encrypted. On a network that you do not trust, put it behind TLS: see --url."
                )
            elif not url:
                tell("Only this computer can open the links. For students' own, add --host 0.0.0.0.")
            tell("Ctrl-C stops the class, and the same command goes on with it.")
            asyncio.run(server.serve_until_stopped(Site(room, url), listening))
    tell(f"Stopped. For the debrief: dialman summary {folder} -o debrief.html")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    with explained(folder, "write"):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        try:
            lock = FileLock(folder / ".lock").acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"Another dialman serve is using {folder}. Stop it, or choose another."
            ) from None
    with lock:
        yield
