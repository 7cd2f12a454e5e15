"""The coach's slow work, done in a second process: the screen never waits, and chat never imports numba.

Each function returns a `Future` at once. Plain mode calls its `result()`, and the TUI awaits
`asyncio.wrap_future(future)`. Either raises `InputError` where the work cannot be done. A job that is
cancelled while it waits is skipped. The first job of a run takes a second or two more, and the first ever for
a kind of scenario also waits for compiling.
"""

import atexit
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from dialman.errors import InputError
from dialman.review import coach
from dialman.review.case import Case
from dialman.review.results import Hint, Review

T = TypeVar("T")
# multiprocessing is no use here: it needs a real standard error, which the TUI replaces, and a guarded
# `__main__`, which a user's script may lack. Pickles pass only between this process and its own child.
_START = "import sys; sys.path[:] = sys.argv[1:]; from dialman.review.background import serve; serve()"


def hint(case: Case) -> "Future[Hint]":
    """A thorough hint, to replace a `coach.quick_hint` that is `provisional`."""
    return _worker().submit(coach.thorough_hint, case)


def review(case: Case) -> "Future[Review]":
    return _worker().submit(coach.review, case)


class _Worker:
    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[tuple[Future[Any], Callable[[Case], Any], Case]] = queue.SimpleQueue()
        self._process: subprocess.Popen[bytes] | None = None
        threading.Thread(target=self._work, name="coach", daemon=True).start()
        atexit.register(self._end)

    def submit(self, job: Callable[[Case], T], case: Case) -> "Future[T]":
        future: Future[T] = Future()
        self._jobs.put((future, job, case))
        return future

    def _work(self) -> None:
        while True:
            future, job, case = self._jobs.get()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._run(job, case))
                except Exception as error:  # raised again in whoever waits
                    future.set_exception(error)

    def _run(self, job: Callable[[Case], Any], case: Case) -> Any:
        try:
            if self._process is None or self._process.poll() is not None:
                pipe = subprocess.PIPE
                command = [sys.executable, "-c", _START, *sys.path]
                self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            assert self._process.stdin and self._process.stdout
            self._process.stdin.write(pickle.dumps((job, case)))
            self._process.stdin.flush()
            answer = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._end()
            raise InputError("The coach's process stopped. Ask again, or run: dialman review") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _end(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()


@cache
def _worker() -> _Worker:
    return _Worker()


def serve() -> None:
    """Answer jobs until the parent goes away."""
    with suppress(EOFError):
        while True:
            job, case = pickle.load(sys.stdin.buffer)
            try:
                answer = job(case)
            except InputError as error:
                answer = error
            except Exception:  # a bug, which the parent reports with its place
                answer = RuntimeError(traceback.format_exc())
            sys.stdout.buffer.write(pickle.dumps(answer))
            sys.stdout.buffer.flush()
