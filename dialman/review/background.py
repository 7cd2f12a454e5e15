"""The coach's slow work, done by one of joblib's workers: the screen never waits, and chat never imports numba.

Each function returns a `Future` at once. Plain mode calls its `result()`, and the TUI awaits
`asyncio.wrap_future(future)`. Either raises `InputError` where the work cannot be done. A job that is
cancelled while it waits is skipped. The first job of a run takes a second or two more, and the first ever for
a kind of scenario also waits for compiling.
"""

import atexit
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor
from contextlib import redirect_stderr
from typing import Any, TypeVar

from dialman.errors import InputError
from dialman.review import coach
from dialman.review.case import Case
from dialman.review.results import Hint, Review

T = TypeVar("T")
IDLE_SECONDS = 600

# Importing joblib and starting its worker take too long for the screen's thread.
_queue = ThreadPoolExecutor(1, "coach")
_starting, _stopped = threading.Lock(), threading.Event()
_workers: list[Any] = []


def hint(case: Case) -> "Future[Hint]":
    """A thorough hint, to replace a `coach.quick_hint` that is `provisional`."""
    return _queue.submit(_in_worker, coach.thorough_hint, case)


def review(case: Case) -> "Future[Review]":
    return _queue.submit(_in_worker, coach.review, case)


def stop() -> None:
    """Give up the work under way, which Python would otherwise wait for before it exits."""
    _stopped.set()
    _end_worker()


@atexit.register  # an executor that is collected while modules are torn down prints a traceback
def _end_worker() -> None:
    with _starting:
        while _workers:
            _workers.pop().shutdown(kill_workers=True)


def _in_worker(job: Callable[[Case], T], case: Case) -> T:
    # A worker is handed the real standard error, which the TUI has replaced.
    with _starting, redirect_stderr(sys.__stderr__):
        from joblib.externals.loky import ProcessPoolExecutor

        if _stopped.is_set():
            raise CancelledError
        if not _workers:
            _workers.append(
                ProcessPoolExecutor(1, timeout=IDLE_SECONDS, initializer=_leave_the_terminal_alone)
            )
        running: Future[T] = _workers[0].submit(job, case)
    try:
        return running.result()
    except BrokenExecutor:
        _end_worker()
        raise InputError("The coach's process stopped. Ask again, or run: dialman review") from None


def _leave_the_terminal_alone() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
