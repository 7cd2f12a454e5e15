"""Results on standard output, and progress on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialman.cli.progress import shown_progress
from dialman.progress import watching
from dialman.text import harmless, one_line

if TYPE_CHECKING:
    from dialman.kinds import Kind
    from dialman.runtime.partners import Report
    from dialman.training.train import Progress


def print_json(value: object) -> None:
    import json

    import msgspec

    # Escaping all but ASCII keeps control characters from the terminal.
    click.echo(json.dumps(msgspec.to_builtins(value), indent=2))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    from dialman.tables import table_text

    click.echo(table_text(columns, rows, title))


def write_csv(
    path: Path, kind: "Kind", columns: Sequence[str], rows: Iterable[Sequence[object]], *, force: bool
) -> None:
    from dialman.outputs import output_file
    from dialman.tables import table_csv

    with output_file(path, kind, force=force) as file:
        file.write(table_csv(columns, rows))
    note(f"Wrote {path}")


def note(text: str) -> None:
    click.echo(harmless(text), err=True)


@contextmanager
def training_progress(title: str) -> Iterator[Callable[["Progress"], None]]:
    """A progress bar in a terminal, and a single line elsewhere."""
    if not sys.stderr.isatty():
        note(f"{title}...")
        with shown_progress():
            yield lambda _: None
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.TextColumn("{task.description}", markup=False), progress.BarColumn())
    with progress.Progress(
        *columns, progress.TextColumn("{task.fields[detail]}"), console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task(harmless(title), total=None, detail="compiling")

        def show(now: "Progress") -> None:
            reward = f", reward {now.curve[-1]:,.0f}" if now.curve else ""
            detail = f"{now.done:,} dialogues{reward}" if now.done else "compiling"
            bar.update(task, completed=now.done, total=now.total, detail=detail)

        with watching(lambda work, share: bar.update(task, detail=f"{one_line(work)}: {share:.0%}")):
            yield show


@contextmanager
def progress_if_training() -> Iterator["Report"]:
    """A callback whose progress bar appears at its first call."""
    with ExitStack() as stack:
        bars: list[Report] = []

        def report(now: "Progress") -> None:
            if not bars:
                bars.append(stack.enter_context(training_progress("Training a partner, for next time too")))
            bars[0](now)

        yield report
