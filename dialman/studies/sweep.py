"""Training and evaluating over a grid, on this machine's cores or on a Dask cluster."""

import hashlib
import itertools
import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from pickle import PickleError
from typing import NamedTuple

import msgspec
from joblib.externals.loky.backend.reduction import dumps

from dialman.cache import source_digest
from dialman.core.domain import Scenario
from dialman.core.offline import Evidence, Offline
from dialman.core.recipe import Recipe
from dialman.core.registry import own_code
from dialman.errors import InputError
from dialman.files import StrPath
from dialman.policy.contestants import Contestant, Function, Profile, Who, contestants
from dialman.policy.table import Policy
from dialman.studies.sweep_file import MEASURES, Row, SweepFile
from dialman.studies.workers import on_cluster, on_cores
from dialman.text import no_formula
from dialman.training.evaluate import compare
from dialman.training.runs import check_run
from dialman.training.train import check_recipe, train
from dialman.training.variation import PARAMETERS, varied
from dialman.users.fitting import corpus_names
from dialman.users.own_corpus import corpus_checksum
from dialman.users.source import UserSource

MOST_RUNS = 20_000


class Grid(NamedTuple):
    """Each combination of a role, training partners, settings and a seed is one run."""

    scenario: Scenario
    roles: Sequence[str]
    seeds: Sequence[int] = (0,)
    against: Sequence[Sequence[Who | Contestant]] = ((),)  # each entry is met together; () is all profiles
    settings: Mapping[str, Sequence[object]] = {}
    preset: str | None = None
    corpus: str | None = None
    test_corpus: str | None = None
    test_dialogues: int = 2000


class Run(NamedTuple):
    """All that a worker needs."""

    scenario: Scenario
    side: int
    recipe: Recipe
    against: list[Contestant]
    tested_against: list[Contestant]
    seed: int
    corpora: tuple[str, str]
    checksums: tuple[str, str]  # of those corpora
    test_dialogues: int
    row: Row  # the columns that describe it


def sweep(
    grid: Grid,
    output: StrPath,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> list[Row]:
    """Do the runs that `output` lacks, and give the grid's rows. `progress` gets the runs done and in all."""
    runs = {run.row["run"]: run for run in _runs(grid)}
    if jobs is not None and jobs < 1:
        raise InputError(f"{jobs} jobs would do nothing. Give at least 1, or leave it out.")
    measures = _measures(grid.scenario)
    file = SweepFile(Path(output), [*next(iter(runs.values())).row, *measures], list(runs), force=force)
    missing = [
        run
        for key, run in runs.items()
        if not file.has(key, [_cell(partner.name) for partner in run.tested_against])
        or any(isinstance(partner, Function) for partner in run.against)  # anything may have changed it
    ]
    report = progress or (lambda done, total: None)
    report(len(runs) - len(missing), len(runs))
    if missing:
        results = (
            on_cores(perform, missing, jobs)
            if scheduler is None
            else on_cluster(perform_elsewhere, missing, jobs, scheduler)
        )
        with file.saving(), closing(results):
            for done, rows in enumerate(results, len(runs) - len(missing) + 1):
                file.add(rows)
                report(done, len(runs))
    return [
        run.row | {column: row.get(column, "") for column in measures}
        for key, run in runs.items()
        for row in file.rows[key]
    ]


def _measures(scenario: Scenario) -> dict[str, str]:
    return MEASURES | {name: name for name in Evidence._fields if isinstance(scenario, Offline)}


def perform_elsewhere(run: Run) -> list[Row]:
    """On another machine, the same path may hold another corpus."""
    for corpus, checksum in dict(zip(run.corpora, run.checksums, strict=True)).items():
        if _corpus(corpus)[1] != checksum:
            raise InputError(f"A worker lacks {corpus}, or has another version. Copy it to every worker.")
    return perform(run)


def perform(run: Run) -> list[Row]:
    training, testing = map(UserSource, run.corpora)
    policy = train(
        run.scenario, run.side, recipe=run.recipe, against=run.against, users=training, seed=run.seed
    )
    return [
        run.row | {column: _cell(getattr(score, field)) for column, field in _measures(run.scenario).items()}
        for score in compare(
            [policy], run.tested_against, users=testing, dialogues=run.test_dialogues, seed=run.seed
        )
    ]


def _runs(grid: Grid) -> Iterator[Run]:
    size = math.prod(map(len, [grid.roles, grid.against, grid.seeds, *grid.settings.values()]))
    if not 1 <= size <= MOST_RUNS:
        raise InputError(f"That grid has {size:,} runs. Give one of 1 to {MOST_RUNS:,}.")
    scenario = grid.scenario
    training, trained_on = _corpus(grid.corpus or scenario.corpus(testing=False))
    testing, tested_on = _corpus(grid.test_corpus or scenario.corpus(testing=True))
    for corpus in (training, testing):
        scenario.check_users(UserSource(corpus))
    domain = [source_digest(code)] if (code := own_code(scenario)) else []
    combinations = itertools.product(*grid.settings.values())
    for role, against, values in itertools.product(grid.roles, grid.against, combinations):
        side = scenario.side(role)
        recipe = varied(scenario, side, grid.preset, dict(zip(grid.settings, values, strict=True)))
        partners = contestants(against, scenario, 1 - side)
        others = [partner for partner in partners if not isinstance(partner, Profile)]
        profiles = [Profile(scenario, 1 - side, number) for number in range(len(scenario.profiles(1 - side)))]
        versions = [*map(_version, others), *domain]
        for seed in grid.seeds:
            check_recipe(recipe, seed)
            check_run(grid.test_dialogues, seed)
            described = {
                "scenario": scenario.name,
                "role": scenario.roles[side],
                "trained_against": " ".join(partner.name for partner in partners),
                "seed": seed,
                **{name: getattr(recipe, name) for name in PARAMETERS},
                **scenario.settled(recipe.settings),
                "corpus": Path(training).name,
                "test_corpus": Path(testing).name,
                "test_dialogues": grid.test_dialogues,
            }
            inputs = msgspec.json.encode([described, scenario.fingerprint, trained_on, tested_on, *versions])
            # The letter keeps a spreadsheet from reading the key as a number.
            row = {"run": f"r{hashlib.sha256(inputs).hexdigest()[:12]}"}
            row |= {column: _cell(value) for column, value in described.items()}
            yield Run(
                scenario,
                side,
                recipe,
                partners,
                [*profiles, *others],
                seed,
                (training, testing),
                (trained_on, tested_on),
                grid.test_dialogues,
                row,
            )


def _version(partner: Policy | Function) -> str:
    """So that runs against different policies or functions of one name have different rows."""
    if isinstance(partner, Policy):
        return partner.fingerprint
    with suppress(PickleError, TypeError):
        return hashlib.sha256(dumps(partner.chooser)).hexdigest()
    return os.urandom(8).hex()


def _corpus(name: str) -> tuple[str, str]:
    """How a worker finds a corpus, and a checksum, so that runs on one that has changed are done again."""
    if name.casefold() in corpus_names() or not os.path.exists(name):  # noqa: PTH110 (as in `files.locate`)
        return name, ""
    return str(Path(name).resolve()), corpus_checksum(Path(name))


def _cell(value: object) -> str:
    if isinstance(value, tuple):
        return ":".join(dict.fromkeys(map(_cell, value)))
    if isinstance(value, str):
        return no_formula(value)
    return f"{value:.10g}" if isinstance(value, float) else "" if value is None else str(value)
