"""`dialman sweep`: train and evaluate over a grid."""

import re
import statistics
import sys
from collections.abc import Sequence

import click

from dialman.cli import options
from dialman.cli.output import note, print_table
from dialman.errors import InputError
from dialman.text import quoted

ESTIMATES = ("corpus_reward", "held_out_reward", "held_out_ci95")  # of a scenario that is made from a corpus
MOST_SUMMARY_ROWS = 200


@click.command()
@click.argument("scenario")
@click.option("--role", "roles", metavar="ROLE,...", multiple=True, help="Who learns.  [default: each role]")
@click.option(
    "--seeds", default="0", show_default=True, metavar="N,N-M,...", help="Seeds, or ranges of them."
)
@click.option(
    "--against",
    metavar="WHO,...",
    multiple=True,
    help=f"Partners to train against together: {options.WHO}. Repeat it to compare.  [default: every profile]",
)
@click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE,...",
    multiple=True,
    help="Values to try for learner, exploration, step, trace_decay, discount or a policy's setting.",
)
@click.option("--dialogues", metavar="N,...", help="Numbers of training dialogues to try.")
@click.option("--preset", metavar="NAME", help="Start from a named recipe, such as paper.")
@click.option("--corpus", metavar="FILE", help="Fit the training users from this corpus.")
@click.option("--test-corpus", metavar="FILE", help="Fit the test users from this corpus.")
@click.option("--test-dialogues", default=2000, show_default=True, help="For each run and profile.")
@click.option("-j", "--jobs", type=click.IntRange(1, 1024), help="Runs at once.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
@click.option("-o", "--output", metavar="FILE", help="The CSV file.  [default: SCENARIO-sweep.csv]")
@options.force
def sweep(
    scenario: str,
    roles: tuple[str, ...],
    seeds: str,
    against: tuple[str, ...],
    settings: tuple[str, ...],
    dialogues: str | None,
    preset: str | None,
    corpus: str | None,
    test_corpus: str | None,
    test_dialogues: int,
    jobs: int | None,
    scheduler: str | None,
    output: str | None,
    force: bool,
) -> None:
    """Train a policy for each combination of role, partners, settings and seed, and score it.

    The CSV file has a row for each policy and test partner. Runs that it holds already are not done again,
    so the same command resumes an interrupted sweep.

    \b
    Example:
      dialman sweep temperature --role florist --preset paper --seeds 0-4 \\
        --against altruist --against individualist --set exploration=0.05,0.2
    """
    from dialman.runtime.partners import is_trainable
    from dialman.scenarios import load_scenario
    from dialman.studies import sweep as study

    loaded = load_scenario(scenario)
    trainable = [role for side, role in enumerate(loaded.roles) if is_trainable(loaded, side)]
    values = _settings([*settings, f"dialogues={dialogues}"] if dialogues else settings)
    grid = study.Grid(
        loaded,
        _words(",".join(roles)) or trainable,
        _seeds(seeds, study.MOST_RUNS),
        [_words(group) for group in against] or [()],
        values,
        preset,
        corpus,
        test_corpus,
        test_dialogues,
    )
    output = output or f"{loaded.name}-sweep.csv"
    progress = _Progress(output)
    try:
        rows = study.sweep(grid, output, jobs=jobs, scheduler=scheduler, force=force, progress=progress)
    except KeyboardInterrupt:
        note(f"\nStopped. Any finished runs are in {output}, and the same command does the rest.")
        raise click.exceptions.Exit(130) from None
    _summarise(rows, ["role", "trained_against", *values, "tested_against"])
    note(f"Every run's scores are in {output}.")


class _Progress:
    def __init__(self, output: str) -> None:
        self._output, self._started = output, False

    def __call__(self, done: int, total: int) -> None:
        if not self._started:
            note(f"{total - done:,} of {total:,} runs to do; {done:,} are in {self._output} already.")
            self._started = True
        elif sys.stderr.isatty():
            click.echo(f"\r{done:,} of {total:,} runs done", err=True, nl=done == total)


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def _seeds(text: str, most: int) -> list[int]:
    seeds: list[int] = []
    for word in _words(text) or [text]:
        match = re.fullmatch(r"(\d{1,19})(?:\s*(?:-|\.\.)\s*(\d{1,19}))?", word)
        if not match or not 0 <= int(match[2] or match[1]) - int(match[1]) < most - len(seeds):
            raise InputError(
                f"--seeds cannot take {quoted(word)}. Give up to {most:,}, such as 0-9 or 1,2,5."
            )
        seeds += range(int(match[1]), int(match[2] or match[1]) + 1)
    return seeds


def _settings(texts: Sequence[str]) -> dict[str, list[str]]:
    settings: dict[str, list[str]] = {}
    for text in texts:
        name, _, values = text.partition("=")
        if not _words(values):
            raise InputError(f"--set {quoted(text)} has no values. Write such as: --set exploration=0.05,0.2")
        settings.setdefault(name.strip().casefold().replace("-", "_"), []).extend(_words(values))
    return settings


def _summarise(rows: list[dict[str, str]], columns: list[str]) -> None:
    groups: dict[tuple[str, ...], list[dict[str, str]]] = {}
    for row in rows:
        groups.setdefault(tuple(row[column] for column in columns), []).append(row)
    if len(groups) > MOST_SUMMARY_ROWS:
        return
    table, estimated = [], all(row.get(name) for row in rows for name in ESTIMATES)
    for group, own in groups.items():
        totals = [float(row["total_reward"]) for row in own]
        untrained = statistics.fmean(float(row["untrained_reward"]) for row in own)
        figures = (statistics.fmean(totals), min(totals), max(totals), untrained)
        table.append([*group, len(totals), *(f"{figure:,.1f}" for figure in figures)])
        if estimated:
            speakers, reward, margin = (
                statistics.fmean(float(row[name]) for row in own) for name in ESTIMATES
            )
            table[-1] += [f"{speakers:,.1f}", f"{reward:,.1f} ±{margin:,.1f}"]
    headings = [
        *columns,
        "seeds",
        "mean",
        "least",
        "most",
        "untrained",
        *["speakers", "held out"] * estimated,
    ]
    title = "Simulated total reward" if ESTIMATES[0] in rows[0] else "Total reward"
    print_table(headings, table, f"{title}, over the seeds")
