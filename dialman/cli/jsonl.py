"""`chat --jsonl`: one JSON object at the start, and one for each line read."""

import json
from collections.abc import Mapping

from dialman.cli.lines import input_lines
from dialman.errors import InputError
from dialman.runtime.log import LogError
from dialman.runtime.session import Session


def run_jsonl(session: Session) -> None:
    if session.watching:
        while not session.done:
            _write({**session.step(), "role": session.turns[-1].role})
        return
    commands = {"/new": session.new, "/undo": session.undo}
    _write(session.reply)
    for line in input_lines():
        word = line.strip().casefold()
        if word == "/quit":
            return
        try:
            _write(commands[word]() if word in commands else session.say(line))
        except InputError as error:
            _write({"error": str(error)})
            if isinstance(error, LogError):
                raise


def _write(fields: Mapping[str, object]) -> None:
    # Escaping all but ASCII keeps control characters from a terminal.
    print(json.dumps(dict(fields)), flush=True)
