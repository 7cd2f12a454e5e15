"""A day's taken minutes in few numbers, so that a search can pass over a full day quickly."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dialman.domains.booking.calendar.spans import MINUTES_A_DAY

Span = tuple[str, datetime, datetime]
"""Who is busy, or "" for everyone, from when and until when."""

_A_MINUTE = timedelta(minutes=1)


class Busy(NamedTuple):
    names: tuple[str, ...]
    spans: NDArray[np.int64]  # three rows: a place in `names`, the first minute, and the first that is free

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
        return cls(tuple(places), np.array(spans, np.int64).reshape(-1, 3).T)

    def packed(self) -> tuple[str, bytes]:
        return "\n".join(self.names), self.spans.astype("<u2").tobytes()

    @classmethod
    def unpacked(cls, names: object, spans: object) -> Self | None:
        """None where it is missing or damaged."""
        if not (isinstance(names, str) and isinstance(spans, bytes)) or len(spans) % 6:
            return None
        busy = cls(tuple(names.split("\n")), np.frombuffer(spans, "<u2").reshape(3, -1).astype(np.int64))
        return busy if busy.spans[0].max(initial=0) < len(busy.names) else None
