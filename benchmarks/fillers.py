"""Openings that make each English line new, since the reader remembers its last 64."""

from itertools import cycle, permutations

_OPENINGS = cycle(permutations(["well", "um", "uh", "er", "hmm", "oh", "ah", "anyway", "look"], 2))


def afresh(line: str) -> str:
    return f"{' '.join(next(_OPENINGS))}, {line}"
