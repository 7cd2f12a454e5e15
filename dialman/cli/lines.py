"""Lines in and out, with or without a terminal."""

import os
import sys
from collections.abc import Iterator

from dialman.acts import LONGEST_LINE
from dialman.text import harmless

_LONGEST_IN_BYTES = 4 * LONGEST_LINE + 8


def has_terminal() -> bool:
    streams = (sys.stdin, sys.stdout)
    return all(stream and stream.isatty() for stream in streams) and os.environ.get("TERM") != "dumb"


def input_lines() -> Iterator[str]:
    """Standard input, a line as soon as it comes. Of an endless line, only enough to refuse it is kept."""
    while sys.stdin and (raw := sys.stdin.buffer.readline(_LONGEST_IN_BYTES)):
        rest = raw
        while len(rest) == _LONGEST_IN_BYTES and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(_LONGEST_IN_BYTES)
        yield raw.decode("utf-8-sig", "replace").rstrip("\r\n")


def show(text: str) -> None:
    """Print at once, as text that cannot steer the terminal, in whatever encoding that has."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(harmless(text).encode(encoding, "replace").decode(encoding), flush=True)
