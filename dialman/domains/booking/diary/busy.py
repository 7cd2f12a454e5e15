"""A day's taken minutes in few numbers, so that a search can pass over a full day quickly."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dialman.domains.booking.calendar.spans import MINUTES_A_DAY

Span = tuple[str, datetime, datetime]
"""Who is busy, or "" for everyone, from when and until when."""

DAYS_REMEMBERED = 1024  # few of a book's days change between one call and the next
_A_MINUTE = timedelta(minutes=1)


class Busy(NamedTuple):
    names: str  # one a line
    spans: bytes  # three rows: a place in `names`, the first minute, and the first that is free

    @classmethod
    def of(cls, day: date, taken: Iterable[Span]) -> Self:
        """One resource's spans that touch are joined."""
        midnight, places, spans = datetime.combine(day, time()), dict[str, int](), list[list[int]]()
        for name, start, end in sorted(taken):
            first = max((start - midnight) // _A_MINUTE, 0)
            last = min(-((midnight - end) // _A_MINUTE), MINUTES_A_DAY)
            if first >= last:
                continue
            place = places.setdefault(name, len(places))
            if spans and spans[-1][0] == place and spans[-1][2] >= first:
                spans[-1][2] = max(spans[-1][2], last)
            else:
                spans.append([place, first, last])
        return cls("\n".join(places), np.array(spans, "<u2").reshape(-1, 3).T.tobytes())

    @property
    def rows(self) -> NDArray[np.int64]:
        return np.frombuffer(self.spans, "<u2").reshape(3, -1).astype(np.int64)


@lru_cache(maxsize=DAYS_REMEMBERED)
def summarised(names: object, spans: object) -> Busy | None:
    """None where what a ledger holds is missing or damaged."""
    if not (isinstance(names, str) and isinstance(spans, bytes)) or len(spans) % 6:
        return None
    busy = Busy(names, spans)
    return busy if busy.rows[0].max(initial=0) <= names.count("\n") else None
