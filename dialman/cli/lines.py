"""Lines in and out, with or without a terminal."""

import io
import os
import sys
from collections.abc import Iterator

import click

from dialman.acts import LONGEST_LINE
from dialman.text import harmless

_MOST_KEPT = 8 * LONGEST_LINE  # room for the longest line as escaped JSON


def has_terminal() -> bool:
    streams = (sys.stdin, sys.stdout)
    return all(stream and stream.isatty() for stream in streams) and os.environ.get("TERM") != "dumb"


def input_lines() -> Iterator[str]:
    """Standard input, a line as soon as it comes. Of an endless line, only enough to refuse it is kept."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
    while sys.stdin and (line := sys.stdin.readline(_MOST_KEPT)):
        rest = line
        while len(rest) == _MOST_KEPT and not rest.endswith("\n"):
            rest = sys.stdin.readline(_MOST_KEPT)
        yield line.removesuffix("\n")


def wipe() -> None:
    """Clear the terminal, and what has scrolled off it."""
    click.echo("\x1b[H\x1b[2J\x1b[3J", nl=False, color=True)


def show(text: str) -> None:
    """Print at once, as text that cannot steer the terminal, in whatever encoding that has."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(harmless(text).encode(encoding, "replace").decode(encoding), flush=True)
