"""`chat --jsonl`: one JSON object at the start, and one for each line read."""

import json
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from functools import partial
from typing import TextIO

from dialman.cli.lines import input_lines
from dialman.errors import InputError
from dialman.runtime.log import LogError
from dialman.runtime.session import Session


def run_jsonl(session: Session) -> None:
    write = partial(_write, sys.stdout)
    with redirect_stdout(sys.stderr):  # a partner's function may print
        _converse(session, write)


def _converse(session: Session, write: Callable[[Mapping[str, object]], None]) -> None:
    if session.watching:
        while not session.done:
            write({**session.step(), "role": session.turns[-1].role})
        return
    commands = {"/new": session.new, "/undo": session.undo}
    write(session.reply)
    for line in input_lines():
        word = line.strip().casefold()
        if word == "/quit":
            return
        try:
            write(commands[word]() if word in commands else session.say(line))
        except InputError as error:
            write({"error": str(error)})
            if isinstance(error, LogError):
                raise


def _write(stream: TextIO, fields: Mapping[str, object]) -> None:
    # Escaping all but ASCII keeps control characters from a terminal.
    print(json.dumps(dict(fields)), file=stream, flush=True)
