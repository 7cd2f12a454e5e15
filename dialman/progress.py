"""Long work says how far it is, to whoever is watching. Most of the time nobody is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float], None]  # is given a task, and the share of it that is done
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def report_progress(task: str, done: float, total: float) -> None:
    if watcher := _watcher.get():
        watcher(task, min(1.0, done / total) if total else 0.0)


@contextmanager
def watching(watcher: Watcher | None) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def part_of(task: str, number: int, parts: int) -> Iterator[None]:
    """What is reported within counts towards one of a task's parts, which are numbered from 0."""
    outer, furthest = _watcher.get(), 0.0

    def inner(_: str, share: float) -> None:
        nonlocal furthest
        furthest = max(furthest, share)
        if outer:
            outer(task, (number + furthest) / parts)

    inner(task, 0)
    with watching(inner):
        yield
