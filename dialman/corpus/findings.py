"""What an import could not use as it stood, counted and with its place."""

from collections import Counter

from dialman.errors import InputError
from dialman.text import one_line

PLACES_KEPT = 5


class UnrecognisedError(InputError):
    """A file holds no dialogues in a known format."""


class Findings:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.places: dict[str, list[str]] = {}

    def add(self, finding: str, place: str) -> None:
        self.counts[finding] += 1
        places = self.places.setdefault(finding, [])
        if len(places) < PLACES_KEPT:
            places.append(place)

    def lines(self) -> list[str]:
        lines = []
        for finding, count in self.counts.most_common():
            places = self.places[finding]
            more = f"; and {count - len(places):,} more" if count > len(places) else ""
            lines.append(one_line(f"{finding} ({count:,}): {'; '.join(places)}{more}"))
        return lines
