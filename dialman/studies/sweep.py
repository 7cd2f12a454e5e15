"""Training and evaluating over a grid, on this machine's cores or on a Dask cluster."""

import hashlib
import itertools
import math
import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import msgspec

from dialman.domains.interface import Recipe, Scenario
from dialman.errors import InputError
from dialman.files import StrPath, explained
from dialman.scenarios import scenario_from
from dialman.studies.sweep_file import MEASURES, Row, SweepFile
from dialman.text import no_formula, one_line, quoted
from dialman.training.dialogues import check_run, profile_numbers
from dialman.training.evaluate import evaluate
from dialman.training.train import check_recipe, train
from dialman.training.variation import PARAMETERS, varied
from dialman.users.fitting import corpus_names
from dialman.users.source import UserSource

MOST_RUNS = 20_000
CONNECTING_SECONDS = 10


class Grid(NamedTuple):
    """Each combination of a role, training partners, settings and a seed is one run."""

    scenario: Scenario
    roles: Sequence[str]
    seeds: Sequence[int] = (0,)
    against: Sequence[Sequence[str]] = ((),)  # each entry is trained against together; () is all profiles
    settings: Mapping[str, Sequence[object]] = {}
    preset: str | None = None
    corpus: str | None = None
    test_corpus: str | None = None
    test_dialogues: int = 2000


class Run(NamedTuple):
    """All that a worker needs, as plain data."""

    scenario: dict[str, Any]
    side: int
    recipe: Recipe
    against: list[str]
    seed: int
    corpora: tuple[str, str]
    test_dialogues: int
    row: Row  # the columns that describe it


def sweep(
    grid: Grid,
    output: StrPath,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> list[Row]:
    """Do the runs that `output` lacks, and give the grid's rows. `progress` gets the runs done and in all."""
    runs = {run.row["run"]: run for run in _runs(grid)}
    file = SweepFile(Path(output), [*next(iter(runs.values())).row, *MEASURES], order=list(runs))
    missing = [
        run
        for key, run in runs.items()
        if len(file.rows.get(key, ())) != len(grid.scenario.profiles(1 - run.side))
    ]
    report = progress or (lambda done, total: None)
    report(len(runs) - len(missing), len(runs))
    if missing:
        with _workers(jobs, scheduler), file.saving(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*tasks", module="joblib")  # those that Ctrl-C cancels
            parallel = joblib.Parallel(return_as="generator_unordered", batch_size=1)
            with closing(parallel(map(joblib.delayed(perform), missing))) as finished:
                for done, rows in enumerate(finished, len(runs) - len(missing) + 1):
                    file.add(rows)
                    report(done, len(runs))
    return [row for key in runs for row in file.rows[key]]


def perform(run: Run) -> list[Row]:
    scenario = scenario_from(run.scenario, "The sweep's scenario")
    training, testing = map(UserSource, run.corpora)
    policy = train(scenario, run.side, recipe=run.recipe, against=run.against, users=training, seed=run.seed)
    return [
        run.row | {column: _cell(getattr(score, field)) for column, field in MEASURES.items()}
        for score in evaluate(policy, users=testing, dialogues=run.test_dialogues, seed=run.seed)
    ]


def _runs(grid: Grid) -> Iterator[Run]:
    size = math.prod(map(len, [grid.roles, grid.against, grid.seeds, *grid.settings.values()]))
    if not 1 <= size <= MOST_RUNS:
        raise InputError(f"That grid has {size:,} runs. Give one of 1 to {MOST_RUNS:,}.")
    scenario, usual = grid.scenario, grid.scenario.settled({})
    training, trained_on = _corpus(grid.corpus or scenario.corpus(testing=False))
    testing, tested_on = _corpus(grid.test_corpus or scenario.corpus(testing=True))
    for corpus in (training, testing):
        scenario.world((usual, usual), UserSource(corpus))  # refuses a corpus that does not fit
    combinations = itertools.product(*grid.settings.values())
    for role, against, values in itertools.product(grid.roles, grid.against, combinations):
        side = scenario.side(role)
        recipe = varied(scenario, side, grid.preset, dict(zip(grid.settings, values, strict=True)))
        profiles = [scenario.profiles(1 - side)[n] for n in profile_numbers(scenario, side, against)]
        for seed in grid.seeds:
            check_recipe(recipe, seed)
            check_run(grid.test_dialogues, seed)
            described = {
                "scenario": scenario.name,
                "role": scenario.roles[side],
                "trained_against": " ".join(profiles),
                "seed": seed,
                **{name: getattr(recipe, name) for name in PARAMETERS},
                **scenario.settled(recipe.settings),
                "corpus": Path(training).name,
                "test_corpus": Path(testing).name,
                "test_dialogues": grid.test_dialogues,
            }
            inputs = msgspec.json.encode([described, scenario.fingerprint, trained_on, tested_on])
            # The letter keeps a spreadsheet from reading the key as a number.
            row = {"run": f"r{hashlib.sha256(inputs).hexdigest()[:12]}"}
            row |= {column: _cell(value) for column, value in described.items()}
            yield Run(
                scenario.data, side, recipe, profiles, seed, (training, testing), grid.test_dialogues, row
            )


def _corpus(name: str) -> tuple[str, str]:
    """How a worker finds a corpus, and a checksum, so that runs on one that has changed are done again."""
    if name.casefold() in corpus_names() or not os.path.exists(name):  # noqa: PTH110 (as in `files.locate`)
        return name, ""
    path, digest = Path(name).resolve(), hashlib.sha256()
    for part in sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]:
        with explained(part, "read"), part.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return str(path), digest.hexdigest()


def _cell(value: object) -> str:
    if isinstance(value, tuple):
        return ":".join(dict.fromkeys(map(_cell, value)))
    if isinstance(value, str):
        return no_formula(value)
    return f"{value:.10g}" if isinstance(value, float) else str(value)


@contextmanager
def _workers(jobs: int | None, scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        # Compiled loops release the GIL, so threads use every core, compile once and leave nothing behind.
        with joblib.parallel_config("threading", n_jobs=jobs or -1):
            yield
        return
    try:
        from distributed import Client
    except ModuleNotFoundError:
        raise InputError("--scheduler needs Dask. Install it with: pip install distributed") from None
    try:
        client = Client(scheduler, timeout=CONNECTING_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {quoted(scheduler)} ({one_line(str(error))}). "
            "Check the address, such as tcp://127.0.0.1:8786."
        ) from None
    with client, joblib.parallel_config("dask", n_jobs=jobs or -1):
        try:
            client.wait_for_workers(1, timeout=CONNECTING_SECONDS)
        except TimeoutError:
            raise InputError(f"The scheduler at {quoted(scheduler)} has no workers. Start one.") from None
        yield
