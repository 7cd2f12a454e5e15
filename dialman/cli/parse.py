"""`dialman parse`: one JSON object of speech acts for each line read."""

import json

import click
import msgspec

from dialman.cli.lines import input_lines
from dialman.core.dialogue import Dialogue
from dialman.errors import InputError
from dialman.runtime.parsing import parsed
from dialman.runtime.reading import note_on
from dialman.scenarios import load_scenario

_EXAMPLE = '{"text": "only 9 hours", "after": "offer salary=90000"}'


class _Line(msgspec.Struct):
    text: str
    after: str | list[str] | None = None


@click.command()
@click.argument("scenario")
@click.option("--role", help="Who is speaking.  [default: the scenario's last role]")
@click.option(
    "--today", metavar="DATE", help="For a booking, such as 2027-03-10.  [default: the clock's date]"
)
def parse(scenario: str, role: str | None, today: str | None) -> None:
    """Read English, or typed acts, as SCENARIO's speech acts.

    Each input line is a JSON object with "text" and, optionally, "after": the partner's last turn as typed
    acts. A line that does not start with { is taken as the text itself. Each output line has "acts". Where
    that is empty, "error" says what was unclear.

    \b
    Example:
      echo '{"text": "90k if you work 9 hours"}' | dialman parse job-offer --role employer
    """
    loaded = load_scenario(scenario)
    dialogue = loaded.opening(loaded.side(role) if role else 1, today=today)
    for number, line in enumerate(input_lines(), 1):
        click.echo(json.dumps(answer(dialogue, line, number)))


def answer(dialogue: Dialogue, line: str, number: int) -> dict[str, object]:
    try:
        given = msgspec.json.decode(line, type=_Line) if line.lstrip().startswith("{") else _Line(line)
    except (msgspec.DecodeError, RecursionError) as error:
        return {"acts": [], "error": f"Line {number} cannot be read ({error}). Write it as: {_EXAMPLE}"}
    try:
        acts = parsed(dialogue, given.text, given.after or "")
        note = note_on(dialogue, given.text, acts)
        return {"acts": acts, "note": note} if note else {"acts": acts}
    except InputError as error:
        return {"acts": [], "error": str(error)}
