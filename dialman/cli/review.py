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
@click.option("--figures", is_flag=True, help="Add each move's cost and interval, the tables and the charts.")
@options.force
@options.as_json
def review(
    log_path: str | None,
    role: str | None,
    dialogue: int | None,
    output: str | None,
    corpus: str | None,
    figures: bool,
    force: bool,
    as_json: bool,
) -> None:
    """Say how a logged dialogue went, and what to do next time.

    LOG defaults to the latest one. HTML and JSON always have the figures.

    \b
    Examples:
      dialman review
      dialman review --figures
      dialman review lesson.jsonl -o lesson.html
    """
    from msgspec.structs import replace

    from dialman.review import coach, export
    from dialman.review.case import Case
    from dialman.review.first_look import first_look
    from dialman.runtime.replay import open_log
    from dialman.runtime.viewer import SecretError

    if output and as_json:
        raise InputError("--json prints its result, so it cannot go with -o. Give one of them.")
    log = open_log(log_path, corpus=corpus)
    if output is not None:
        figures |= export.writer_for(output) is export.html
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
    reviews = [first_look(case) for case in cases.values()]
    if figures or as_json or any(look.provisional for look in reviews):
        note("Playing out each move. The first time for a kind of scenario takes longer...")
        reviews = [coach.review(case) for case in cases.values()]
    if count > 1:
        reviews = [
            replace(each, title=f"{each.title}, dialogue {number + 1}")
            for number, each in zip(cases, reviews, strict=True)
        ]
    if as_json:
        print_json(reviews)
    elif output is None:
        click.echo(export.plain(reviews, width, figures=figures), nl=False)
        if not figures:
            note("\nFor each move's cost, the tables and the charts, add --figures.")
    else:
        export.save(reviews, output, figures=figures, force=force)
        note(f"Wrote {output}")
