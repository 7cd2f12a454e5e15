"""Calling a function on many inputs, on this machine's cores or on a Dask cluster."""

import logging
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from functools import cache
from itertools import islice
from typing import Any, TypeVar

import joblib

from dialman.cache import source_digest
from dialman.errors import InputError
from dialman.files import PACKAGE, shipped_folder
from dialman.text import one_line, quoted

PATIENCE_SECONDS = 10  # for a scheduler to answer, and for it to have a worker

Task = TypeVar("Task")
Result = TypeVar("Result")


def on_cores(
    work: Callable[[Task], Result], tasks: Sequence[Task], jobs: int | None
) -> Generator[Result, None, None]:
    """Results as they finish. Compiled loops release the GIL, so threads use every core and compile once."""
    parallel = joblib.Parallel(jobs or -1, "threading", return_as="generator_unordered", batch_size=1)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*tasks", module="joblib")  # those that Ctrl-C cancels
        with closing(parallel(map(joblib.delayed(work), tasks))) as results:
            yield from results


def on_cluster(
    work: Callable[[Task], Result], tasks: Sequence[Task], jobs: int | None, scheduler: str
) -> Generator[Result, None, None]:
    """Results as they finish. This uses Dask's own client, since joblib's backend ignores `jobs`."""
    try:
        from distributed import Client
    except ModuleNotFoundError:
        raise InputError("--scheduler needs Dask. Install it with: pip install distributed") from None
    try:
        client = Client(scheduler, timeout=PATIENCE_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {quoted(scheduler)} ({one_line(str(error))}). "
            "Check the address, such as tcp://127.0.0.1:8786."
        ) from None
    with _without_dask_logs(), client:
        try:
            yield from _gathered(client, work, tasks, jobs)
        except InputError:
            raise
        except (Exception, CancelledError) as error:  # a cluster passes on any failure of any of its parts
            gone = client.status != "running" or isinstance(error, OSError | CancelledError)
            cause = "" if gone else f" ({one_line(str(error))[:200] or type(error).__name__})"
            raise InputError(
                f"Lost the cluster at {quoted(scheduler)}{cause}. Finished runs are saved. "
                "Check that it is running, with this version of dialman, and start the sweep again."
            ) from error


@contextmanager
def _without_dask_logs() -> Iterator[None]:
    """Dask's client logs a traceback for each failure that it also raises."""
    logger = logging.getLogger("distributed")
    loggers = [logger, logger.getChild("client")]  # Dask gives this one a level of its own
    levels = [each.level for each in loggers]
    for each in loggers:
        each.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for each, level in zip(loggers, levels, strict=True):
            each.setLevel(level)


def _gathered(
    client: Any, work: Callable[[Task], Result], tasks: Sequence[Task], jobs: int | None
) -> Generator[Result, None, None]:
    from distributed import wait

    waiting, running = iter(tasks), set[Any]()
    while True:
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError:
            raise InputError("The scheduler has no workers. Start one, and then the sweep again.") from None
        room = (jobs or 2 * sum(client.nthreads().values())) - len(running)
        for task in islice(waiting, max(room, 0)):
            running.add(client.submit(_with_same_code, code_checksum(), work, task, pure=False))
        if not running and room > 0:
            return
        try:
            finished, running = wait(running, PATIENCE_SECONDS, "FIRST_COMPLETED")
        except TimeoutError:
            continue
        for future in sorted(finished, key=lambda future: future.status != "finished"):
            yield future.result()


def _with_same_code(checksum: str, work: Callable[[Task], Result], task: Task) -> Result:
    if checksum != code_checksum():
        raise InputError("A worker has another version of dialman. Install this one on every worker.")
    return work(task)


@cache
def code_checksum() -> str:
    """Of the sources and the shipped corpora, since two checkouts can differ under one version number."""
    # A wheel holds the policies' and corpora's scripts within the package, and a checkout does not.
    parts = {*PACKAGE.iterdir()} - {shipped_folder("policies"), shipped_folder("corpora")}
    code = sorted(part for part in parts if part.is_dir() or part.suffix == ".py")
    return source_digest([*code, *sorted(shipped_folder("corpora").glob("*.json*"))])
