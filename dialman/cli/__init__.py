"""The `dialman` command. A command's module is imported only when that command runs."""

import gc
import importlib
import io
import os
import sys

import click

from dialman.errors import InputError
from dialman.text import harmless

COMMANDS = {
    "chat": ("chat:chat", "Talk with a policy or a simulated user, or watch two of them."),
    "replay": ("replay:replay", "Step through a logged dialogue."),
    "review": ("review:review", "Judge each move of a logged dialogue."),
    "summary": ("summary:summary", "Summarise a folder of logs, and debrief a class."),
    "serve": ("serve:serve", "Run a class, with a private link for each student."),
    "train": ("train:train", "Train a policy against simulated users."),
    "evaluate": ("evaluate:evaluate", "Score policies against simulated users."),
    "inspect": ("inspect:inspect", "Say what a policy is and does."),
    "sweep": ("sweep:sweep", "Train and evaluate over a grid of settings."),
    "reproduce": ("reproduce:reproduce", "Run one of the two papers' studies."),
    "bookings": ("bookings:bookings", "List or export a ledger of bookings."),
    "new": ("new:new", "Write a starter scenario."),
    "check": ("check:check", "Explain the mistakes in a file."),
    "parse": ("parse:parse", "Read English as speech acts."),
    "corpus": ("corpus:corpus", "Import, describe and score corpora."),
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, _, function = COMMANDS[cmd_name][0].partition(":")
        command: click.Command = getattr(importlib.import_module(f"dialman.cli.{module}"), function)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


@click.group(
    "dialman",
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="dialman", message="dialman %(version)s")
@click.pass_context
def dialman(context: click.Context) -> None:
    """Chat with a negotiator, train dialogue policies, and replay what was said.

    With no command, this opens the home screen.

    \b
    Example:
      dialman chat temperature
    """
    if context.invoked_subcommand:
        return
    if sys.stdin.isatty() and sys.stdout.isatty():
        from dialman.tui.app import run_home

        run_home()
    else:
        click.echo(context.get_help())


def main() -> None:
    # Nothing here multiplies large matrices, and starting a pool of threads for it delays every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing and compiling make many objects and little garbage, so frequent collections only cost time.
    gc.set_threshold(100_000, 50, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a redirected stream in a code page, which lacks λ and many names.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        dialman(prog_name="dialman")
    except InputError as error:
        click.echo(f"Error: {harmless(str(error))}", err=True)
        sys.exit(2)
    except OSError as error:
        click.echo(f"Error: {harmless(str(error))}. Check the path and the free space.", err=True)
        sys.exit(2)
    finally:
        if coach := sys.modules.get("dialman.review.background"):
            coach.stop()
