"""`dialman corpus`: import a corpus, describe it, and score the user models fitted to it."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dialman.cli import options
from dialman.cli.output import note, print_json, print_table
from dialman.cli.progress import shown_progress
from dialman.errors import InputError
from dialman.text import counted, harmless, listed, quoted

if TYPE_CHECKING:
    from dialman.corpus.importing import Import
    from dialman.users.scoring import Scores
    from dialman.users.stats import Stats

_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_group = click.option("--group", metavar="CONDITION", help="Keep only these participants, as in 'age>=50'.")
_by = click.option(
    "--by",
    metavar="ATTRIBUTE",
    multiple=True,
    help="Compare the groups of an attribute, such as age, or named groups, such as 'age>=50'. Repeatable.",
)


@click.group()
def corpus() -> None:
    """Import, describe and score corpora of annotated dialogues.

    \b
    Example:
      dialman corpus import study.xlsx -o study.jsonl
      dialman corpus score study.jsonl
      dialman train temperature --role florist --corpus study.jsonl
    """


@corpus.command("import")
@click.argument("path", type=click.Path(path_type=Path, exists=True))
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Default: NAME.jsonl, if it is free.")
@click.option(
    "--map",
    "--mapping",
    "mapping",
    metavar="MAPPING",
    help="A mapping file, or campsite, job-offer, appointment, persuasion or none. CaSiNo, Negochat and "
    "Schema-Guided's Services get theirs unasked.",
)
@click.option("--role", "roles", metavar="OLD=NEW", multiple=True, help="Rename a speaker. Repeatable.")
@click.option(
    "--dialogue-column",
    "dialogue_columns",
    metavar="COLUMN",
    multiple=True,
    help="What names each row's dialogue. Repeatable, as for a session and a number within it.",
)
@click.option("--speaker-column", metavar="COLUMN", help="Roles.")
@click.option("--act-column", "act_columns", metavar="COLUMN", multiple=True, help="Labels. Repeatable.")
@click.option("--text-column", metavar="COLUMN", help="What was said.")
@click.option("--participant-column", metavar="COLUMN", help="What names people.")
@click.option("--time-column", metavar="COLUMN", help="Times or numbers that order a dialogue's rows.")
@click.option(
    "--header/--no-header",
    "has_header",
    default=None,
    help="Whether a table whose columns you give by number has a header. Default: judged from its first row.",
)
@click.option("--encoding", metavar="NAME", help="Of text and JSON, such as cp1252. Default: UTF-8.")
@options.force
@_json
def import_(
    path: Path,
    output: Path | None,
    mapping: str | None,
    roles: tuple[str, ...],
    dialogue_columns: tuple[str, ...],
    speaker_column: str | None,
    act_columns: tuple[str, ...],
    text_column: str | None,
    participant_column: str | None,
    time_column: str | None,
    has_header: bool | None,
    encoding: str | None,
    force: bool,
    as_json: bool,
) -> None:
    """Convert a file or a folder to a corpus.

    PATH may hold CSV, TSV, xlsx or ods tables, JSON records, 'speaker, act' listings, ConvLab's unified
    format, Schema-Guided Dialogue, MultiWOZ, KVRET, CaSiNo or Negochat. A table's columns are guessed unless
    you give them, by heading or by number from 1. To train, the roles and acts must be a scenario's; a
    mapping file turns your labels into those:

    \b
      [roles]
      seller = "florist"
      [acts]
      justify = "provide_argument"
      counter = "reject; offer"

    \b
    Example:
      dialman corpus import study.xlsx --map labels.toml -o study.jsonl
    """
    from dialman.core.registry import act_kinds
    from dialman.corpus.columns import Named
    from dialman.corpus.format import write_corpus
    from dialman.corpus.importing import Import
    from dialman.files import unused_path
    from dialman.kinds import IMPORTED_CORPUS
    from dialman.outputs import check_output

    named = Named(dialogue_columns, speaker_column, act_columns, text_column, participant_column, time_column)
    found = Import(act_kinds(), mapping, dict(map(_renaming, roles)), named, encoding, has_header)
    target = output or unused_path(Path(f"{path.resolve().stem or 'corpus'}.jsonl"))
    check_output(target, IMPORTED_CORPUS, force=force, inputs=[path])
    # Millions of small objects are made and none is dropped, so looking for cycles would only cost time.
    gc.disable()
    try:
        with shown_progress():
            found.read(path, target)
            write_corpus(target, found.header(path), found.dialogues, force=force)
    finally:
        gc.freeze()
        gc.enable()
    _print_import(found, target, as_json)


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = text.rpartition("=")
    if not old.strip() or not new.strip():
        raise InputError(f"--role {quoted(text)} should be OLD=NEW, as in --role seller=florist.")
    return old, new


def _print_import(found: "Import", target: Path, as_json: bool) -> None:
    turns = [turn for dialogue in found.dialogues for turn in dialogue.turns]
    totals = {"dialogues": len(found.dialogues), "turns": len(turns), "acts": sum(len(t.acts) for t in turns)}
    roles = sorted({turn.role for turn in turns})
    for reading in found.readings:
        note(f"Read as {reading}.")
    for line in found.findings.lines():
        note(line)
    if as_json:
        counts, places = found.findings.counts, found.findings.places
        findings = [{"finding": text, "count": counts[text], "places": places[text]} for text in counts]
        print_json({"output": str(target), **totals, "roles": roles, "findings": findings})
    else:
        sizes = listed((counted(count, what.removesuffix("s")) for what, count in totals.items()), "and")
        click.echo(harmless(f"Wrote {target}: {sizes}. Roles: {listed(roles, 'and')}."))


@corpus.command()
@click.argument("file")
@_group
@_by
@_json
def stats(file: str, group: str | None, by: tuple[str, ...], as_json: bool) -> None:
    """Describe a corpus and its groups.

    FILE is a corpus, a log, a folder of logs or a shipped name.

    \b
    Example:
      dialman corpus stats temperature
    """
    from dialman.users.source import UserSource
    from dialman.users.stats import describe

    with shown_progress():
        found = describe(UserSource(file, group=group), by)
    (print_json if as_json else _print_stats)(found)


def _print_stats(found: "Stats") -> None:
    total = sum(found.acts.values())
    if found.about:
        click.echo("; ".join(found.about.values()))
    sizes = {"dialogues": found.dialogues, "turns": found.turns, "acts": total}
    sizes |= {"participants": found.participants} if found.participants else {}
    click.echo(listed((counted(count, what.removesuffix("s")) for what, count in sizes.items()), "and") + ".")
    if found.turns_without_acts:
        click.echo(f"Turns without an act: {found.turns_without_acts:,}.")
    if found.partly_annotated:
        click.echo(f"Dialogues that are only partly annotated: {found.partly_annotated:,}.")
    roles = found.roles if len(found.roles) <= 4 else {}
    rows = [
        [kind, f"{count:,}", f"{count / total:.1%}", *(f"{acts.get(kind, 0):,}" for acts in roles.values())]
        for kind, count in found.acts.items()
    ]
    print_table(["Act", "Count", "Share", *roles], rows)
    if found.groups:
        rows = [
            [
                one.group,
                f"{one.speakers:,}",
                f"{one.turns / max(one.speakers, 1):.1f}",
                f"{sum(one.acts.values()) / max(one.turns, 1):.2f}",
                next(iter(one.acts), "-"),
            ]
            for one in found.groups
        ]
        print_table(["Group", "Speakers", "Turns each", "Acts a turn", "Commonest act"], rows)


@corpus.command()
@click.argument("file")
@click.option("--test", metavar="FILE", help="Fit to all of FILE and score on this corpus instead.")
@click.option(
    "--model",
    "models",
    metavar="MODEL",
    multiple=True,
    help="linear, bigram, trigram, 4-gram or 5-gram. Repeatable. Default: all, linear first.",
)
@_group
@_by
@click.option("--folds", type=click.IntRange(2, 100), default=5, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@_json
def score(
    file: str,
    test: str | None,
    models: tuple[str, ...],
    group: str | None,
    by: tuple[str, ...],
    folds: int,
    seed: int,
    as_json: bool,
) -> None:
    """Score user models on dialogues that they were not fitted to.

    Cross-validation is by participant where they are known, and otherwise by dialogue.

    \b
    Example:
      dialman corpus score temperature --test temperature-reversed
    """
    from dialman.users.scoring import Trial, score_corpus
    from dialman.users.source import UserSource

    with shown_progress():
        scores = score_corpus(Trial(UserSource(file, group=group), test, folds, seed), models, by)
    if as_json:
        print_json(vars(scores.models[0]) | vars(scores))
    else:
        _print_scores(scores, test)


def _print_scores(scores: "Scores", test: str | None) -> None:
    how = f"Tested on {test}" if test else f"{scores.folds}-fold cross-validation by {scores.split}"
    click.echo(harmless(f"{how}: {counted(scores.dialogues, 'dialogue')}, {scores.vocabulary} symbols."))
    rows = [
        [
            one.model,
            f"{one.perplexity:.3f}",
            *(f"{x:.1%}" for x in (one.expected_accuracy, one.precision, one.recall)),
        ]
        for one in scores.models
    ]
    print_table(["Model", "Perplexity", "Expected accuracy", "Precision", "Recall"], rows)
    rows = [
        [one.model, f"{one.simulated_length:.1f}", f"{one.length_distance:.3f}", f"{one.act_distance:.3f}"]
        for one in scores.models
    ]
    title = f"Simulated against real dialogues, which average {scores.models[0].real_length:.1f} acts"
    print_table(["Model", "Acts a dialogue", "Length distance", "Act distance"], rows, title)
    for table in scores.coverage:
        names = headings = table.groups
        if len("".join(names)) > 45:  # too wide to repeat as headings
            headings = [f"({number})" for number in range(1, len(names) + 1)]
            names = [" ".join(pair) for pair in zip(headings, names, strict=True)]
        rows = [
            [name, f"{acts:,}", *("-" if cell is None else f"{cell:.3f}" for cell in cells)]
            for name, acts, cells in zip(names, table.acts, table.perplexity, strict=True)
        ]
        title = f"Perplexity of each group's {table.model} on each group's held-out acts"
        print_table(["Fitted to", "Acts", *headings], rows, title)
