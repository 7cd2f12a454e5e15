"""Random draws that are the same compiled or not, by Marsaglia's multiply-with-carry."""

from dataclasses import dataclass
from typing import Self

from dialman.core.rules import Record, rule

LARGEST_SEED = 2**63 - 1
_WORD = 0xFFFFFFFF
_MULTIPLIER = 2083801278  # times 2**32, less one, is a safe prime, so the period is about 2**62


@dataclass
class Random(Record):
    state: int = 1
    stream: int = 0  # in a run of many dialogues, this one's number

    @classmethod
    def seeded(cls, seed: int, stream: int = 0) -> Self:
        return cls(random_state(seed, stream), stream)


@rule
def _scramble(number: int) -> int:
    number = ((number ^ (number >> 16)) * 0x21F0AAAD) & _WORD
    number = ((number ^ (number >> 15)) * 0x735A2D97) & _WORD
    return number ^ (number >> 15)


@rule
def random_state(seed: int, stream: int) -> int:
    """Each dialogue has its own stream, so the order in which they are played does not matter."""
    high = _scramble((_scramble(seed & _WORD) + (seed >> 32) + 0x9E3779B9) & _WORD)
    low = _scramble((high + stream) & _WORD)
    return (((_scramble(high ^ low ^ 0x5BD1E995) >> 2) + 1) << 32) | low


@rule
def reseed(rng: Random, seed: int, stream: int) -> None:
    rng.state, rng.stream = random_state(seed, stream), stream


@rule
def uniform(rng: Random) -> float:
    """A draw from [0, 1)."""
    rng.state = _MULTIPLIER * (rng.state & _WORD) + (rng.state >> 32)
    return (rng.state & _WORD) * (1.0 / (_WORD + 1))


@rule
def below(rng: Random, count: int) -> int:
    """A draw from 0 to `count` - 1."""
    return int(uniform(rng) * count)
