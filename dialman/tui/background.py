"""Slow work, kept off the thread that draws the screen."""

import threading
from collections.abc import Callable
from typing import TypeVar

from textual.dom import DOMNode

from dialman.errors import InputError

Result = TypeVar("Result")


def in_background(
    node: DOMNode,
    work: Callable[[], Result],
    done: Callable[[Result], object],
    failed: Callable[[InputError], object],
) -> None:
    """`done` or `failed` runs on the screen's thread, unless `node` has gone by then."""

    def run() -> None:
        try:
            node.call_later(done, work())
        except InputError as error:
            node.call_later(failed, error)
        except Exception as error:
            node.call_later(_raise, error)

    # Not one of Textual's workers: quitting waits for those, and compiling cannot be interrupted.
    threading.Thread(target=run, daemon=True).start()


def _raise(error: Exception) -> None:
    raise error
