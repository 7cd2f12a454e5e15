"""Days and times as minutes on one line, and which spans of it meet a taken one."""

from collections.abc import Callable, Sequence
from datetime import date
from statistics import multimode

import numpy as np
from numpy.typing import NDArray

from dialman.domains.booking.names import minutes_of

MINUTES_A_DAY = 24 * 60
USUAL_DURATION = 60

Minutes = NDArray[np.int64]

_NEVER = np.array([np.iinfo(np.int64).min])


def slot_of(values: Sequence[Sequence[str]], fits: Callable[[str], object]) -> int | None:
    """The one slot whose values all fit, such as the one that holds days."""
    found = [slot for slot, names in enumerate(values) if names and all(map(fits, names))]
    return found[0] if len(found) == 1 else None


def day_minutes(days: Sequence[str]) -> Minutes:
    return np.array([date.fromisoformat(day).toordinal() * MINUTES_A_DAY for day in days], np.int64)


def time_minutes(times: Sequence[str]) -> Minutes:
    return np.array([minutes_of(time) for time in times], np.int64)


def usual_length(times: Minutes) -> int:
    """How long a booking is taken to last, where bookings may start at these times."""
    return int(np.diff(np.unique(times)).min(initial=USUAL_DURATION))


def commonest_gap(times: Minutes) -> int:
    """Of gaps between times that are equally common, the longest."""
    gaps = np.diff(np.unique(times)).tolist()
    return int(max(multimode(gaps), default=USUAL_DURATION))


def overlapping(
    starts: Minutes, ends: Minutes, taken_starts: Minutes, taken_ends: Minutes
) -> NDArray[np.bool_]:
    """Which spans share a minute with a taken one. A span does not include its end."""
    order = taken_starts.argsort()
    latest_end = np.concatenate([_NEVER, np.maximum.accumulate(taken_ends.take(order))])
    meets: NDArray[np.bool_] = latest_end.take(taken_starts.take(order).searchsorted(ends)) > starts
    return meets
