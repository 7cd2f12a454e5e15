"""The progress of long imports, fits and scores, on standard error."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from dialman.progress import watching
from dialman.text import one_line

QUIET_SECONDS = 1.0  # work that ends sooner shows nothing
BRIEF_SECONDS = 0.3  # a step of it that ends sooner leaves no line behind
REDRAW_SECONDS, LINE_SECONDS = 0.1, 5.0


@contextmanager
def shown_progress() -> Iterator[None]:
    """One line that is rewritten in a terminal, and a new line every few seconds elsewhere."""
    in_terminal, due, drawn = sys.stderr.isatty(), time.monotonic() + QUIET_SECONDS, False

    began: dict[str, float] = {}

    def show(task: str, share: float) -> None:
        nonlocal due, drawn
        now = time.monotonic()
        if now < max(due, began.setdefault(task, now) + BRIEF_SECONDS * (not in_terminal)):
            return
        due, drawn = now + (REDRAW_SECONDS if in_terminal else LINE_SECONDS), in_terminal
        line = f"{one_line(task)[: shutil.get_terminal_size().columns - 8]}: {share:.0%}"
        # The cursor returns to the margin, so that a message covers the line rather than follows it.
        click.echo(f"\x1b[K{line}\r" if in_terminal else line, nl=not in_terminal, err=True)

    try:
        with watching(show):
            yield
    finally:
        if drawn:
            click.echo("\x1b[K", nl=False, err=True)
