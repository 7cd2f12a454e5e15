"""What a reader of published corpora is given with each dialogue."""

from collections.abc import Iterable
from typing import NamedTuple

from dialman.acts import Act
from dialman.corpus.findings import Findings
from dialman.corpus.format import Turn
from dialman.corpus.mapping import Mapping


class Reading(NamedTuple):
    """One dialogue's reading: how it is mapped, where it is, and what is found on the way."""

    mapping: Mapping
    findings: Findings
    place: str

    def turn(self, number: int, speaker: str, acts: Iterable[Act], text: str) -> Turn:
        mapped = self.mapping.convert(speaker, acts)
        for finding in mapped.findings:
            self.findings.add(finding, f"{self.place}, turn {number}")
        return Turn(self.mapping.role(speaker), list(mapped.acts), text)
