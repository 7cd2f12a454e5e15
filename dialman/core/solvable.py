"""What a small domain adds so that the exact solver can find its ceiling.

Each `key` is a number below 2**63. Positions with the same three keys and the same clock must have the same
observation, mask, chances and further rewards. The game may not draw at random once it has begun.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from dialman.core.agent import Agent, Script, Speech
from dialman.core.game import Game, M, P, S, State, View
from dialman.core.rules import rule

# Two linear congruential hashes of 31 bits each.
_HALF, _MULTIPLIERS, _PRIMES = 31, (1103515245, 1597334677), (2147483647, 2147483629)


@rule
def hashed(key: int, part: int) -> int:
    """A key below 2**62 with one more part in it, for what is too large to number exactly."""
    high = ((key >> _HALF) * _MULTIPLIERS[0] + part + 1) % _PRIMES[0]
    low = ((key & (1 << _HALF) - 1) * _MULTIPLIERS[1] + part + 1) % _PRIMES[1]
    return high << _HALF | low


@dataclass
class ClockedState(State):
    clock: int = 0  # every speech adds exactly one


class SolvableGame(Game[S, P], ABC):
    @abstractmethod
    def openers(self) -> list[int]:
        """The sides that may open, each as likely; none where the game's settings put it beyond solving."""

    @abstractmethod
    def eras(self) -> list[int]:
        """From 0, the clock readings at which the game or a script starts to behave differently.

        A speech that starts in the last era ends the dialogue.
        """

    @abstractmethod
    def state_key(self, state: S, side: int) -> int:
        """For all of the state, except the clock, that bears on the future while `side` learns."""


class SolvableScript(Script[S, P, M], ABC):
    def key(self, view: View[S, P], memory: M) -> int:
        """A script that has a memory must tell its contents apart here."""
        return 0


class SolvableUser(Agent[S, P, M], ABC):
    """A simulated user whose `speak` draws one of its choices by `chance`, and then calls `react`."""

    @abstractmethod
    def key(self, view: View[S, P], memory: M) -> int: ...

    @abstractmethod
    def choices(self, view: View[S, P], memory: M) -> int: ...

    @abstractmethod
    def chance(self, view: View[S, P], memory: M, choice: int) -> float: ...

    @abstractmethod
    def react(self, view: View[S, P], memory: M, choice: int, speech: Speech) -> None: ...
