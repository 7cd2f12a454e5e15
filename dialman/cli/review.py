"""`dialman review`."""

import shutil

import click

from dialman.cli import options
from dialman.cli.output import note, print_json
from dialman.errors import InputError
from dialman.kinds import REVIEW
from dialman.outputs import check_output


@click.command()
@click.argument("log_path", metavar="[LOG]", required=False)
@click.option("--role", metavar="ROLE", help="The seat to judge. By default, the one that a person had.")
@click.option(
    "--dialogue", type=click.IntRange(1), metavar="N", help="Only this dialogue of the log, from 1."
)
@click.option("-o", "--output", metavar="FILE", help="Write a .md, .html or .txt file.")
@click.option("--corpus", metavar="FILE", help="The scenario's corpus, if it has moved.")
@options.force
@options.as_json
def review(
    log_path: str | None,
    role: str | None,
    dialogue: int | None,
    output: str | None,
    corpus: str | None,
    force: bool,
    as_json: bool,
) -> None:
    """Judge each move of a logged dialogue, and show what both sides could have had.

    LOG defaults to the latest one.

    \b
    Examples:
      dialman review
      dialman review lesson.jsonl -o lesson.html
    """
    from msgspec.structs import replace

    from dialman.review import coach, export
    from dialman.review.case import Case
    from dialman.review.first_look import first_look
    from dialman.review.text import blocks_text
    from dialman.runtime.replay import open_log
    from dialman.runtime.viewer import SecretError

    if output and as_json:
        raise InputError("--json prints its result, so it cannot go with -o. Give one of them.")
    log = open_log(log_path, corpus=corpus)
    if output is not None:
        export.writer_for(output)
        check_output(output, REVIEW, force=force, inputs=[log.path])
    for line in log.notes:
        note(line)
    count, width = len(log.dialogues), min(shutil.get_terminal_size().columns, 110)
    if dialogue and dialogue > count > 0:
        raise InputError(f"{log.path} has no dialogue {dialogue}. Choose one from 1 to {count}.")
    spoken = [number for number, transcript in enumerate(log.dialogues) if transcript.turns]
    cases, secret = {}, []
    for number in [dialogue - 1] if dialogue else spoken or [0]:
        try:
            cases[number] = Case.from_log(log, number, role)
        except SecretError as error:
            secret.append(f"Dialogue {number + 1}: {error}")
    if not cases:
        raise InputError(secret[-1])
    for line in secret:
        note(line)
    if len(cases) == 1 and not as_json and output is None:
        note(blocks_text(first_look(*cases.values()), width, 0))
    note("Playing out each move. The first time for a kind of scenario takes longer...")
    reviews = [
        replace(coach.review(case), title=f"{case.scenario.title}{f', dialogue {number + 1}' * (count > 1)}")
        for number, case in cases.items()
    ]
    if as_json:
        print_json(reviews)
    elif output is None:
        click.echo(export.plain(reviews, width), nl=False)
    else:
        export.save(reviews, output, force=force)
        note(f"Wrote {output}")
