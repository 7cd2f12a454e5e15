"""Agents: whoever takes a seat. Each is shown a view of the game, and keeps a memory of its own."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, cast

import numpy as np
from numpy.typing import NDArray

from dialman.core.chance import Random
from dialman.core.game import M, P, S, View
from dialman.core.rules import Component, Nothing, Record, ints, rule

LONGEST_SPEECH = 128
MOST_MOVES = 62  # a mask is one whole number


@dataclass
class Speech(Record):
    """The acts that one decision comes to, before the game has played them."""

    size: int = 0
    kinds: list[int] = ints(LONGEST_SPEECH)
    abouts: list[int] = ints(LONGEST_SPEECH)
    by_fallback: bool = False  # a policy had a choice, and left it to its script

    def acts(self) -> list[tuple[int, int]]:
        return list(zip(self.kinds[: self.size], self.abouts, strict=False))


@rule
def say(speech: Speech, kind: int, about: int = 0) -> None:
    if speech.size == LONGEST_SPEECH:
        raise IndexError("An agent made too many acts at once.")
    speech.kinds[speech.size], speech.abouts[speech.size] = kind, about
    speech.size += 1


@rule
def in_turn(profiles: NDArray[np.int64], rng: Random) -> int:
    """The profile that a simulated user has in this dialogue of a run."""
    return int(profiles[rng.stream % len(profiles)])


class Listener(Component, Generic[S, P, M]):
    """Keeps a memory of a dialogue. The memory follows from `begin` and the acts heard, so a log replays."""

    def new_memory(self) -> M:
        return cast(M, Nothing())

    def begin(self, view: View[S, P], memory: M, rng: Random) -> None:
        """Set every field of a used or a new memory, once the game has begun."""

    def hear(self, view: View[S, P], memory: M, kind: int, about: int) -> None:
        """Take in an act of either side, just before the game plays it."""


class Agent(Listener[S, P, M], ABC):
    @abstractmethod
    def speak(self, view: View[S, P], memory: M, rng: Random, speech: Speech) -> None:
        """`say` the next act or acts. It is asked again for as long as it is the speaker."""


class Script(Listener[S, P, M], ABC):
    """A domain's part of a policy: the summary state, the moves, and a rule for choosing among them.

    A Q-table or a function can choose in the rule's place. None of these methods draws at random.
    """

    @abstractmethod
    def observe(self, view: View[S, P], memory: M) -> int:
        """The summary state, as the row of a Q-table."""

    @abstractmethod
    def allowed(self, view: View[S, P], memory: M) -> int:
        """The action mask, with bit `m` set where move `m` is allowed. It is never 0."""

    @abstractmethod
    def fallback(self, view: View[S, P], memory: M) -> int:
        """The allowed move that the script itself would make."""

    @abstractmethod
    def make(self, view: View[S, P], memory: M, move: int, speech: Speech) -> None:
        """`say` the act or acts that a move stands for."""


@dataclass
class Scripted(Agent[S, P, M], ABC):
    """An agent that follows the dialogue with a script's memory."""

    script: Script[S, P, M]

    def new_memory(self) -> M:
        return self.script.new_memory()

    def begin(self, view: View[S, P], memory: M, rng: Random) -> None:
        self.script.begin(view, memory, rng)

    def hear(self, view: View[S, P], memory: M, kind: int, about: int) -> None:
        self.script.hear(view, memory, kind, about)


@dataclass
class External(Scripted[S, P, M]):
    """A seat whose acts come from outside the play loop: from a person, a learner or a Gymnasium agent.

    It says nothing, which hands the loop back to its caller. Its script listens, so a policy can advise it.
    """

    def speak(self, view: View[S, P], memory: M, rng: Random, speech: Speech) -> None:
        pass


@dataclass
class FunctionAgent(Scripted[S, P, M]):
    move_for: Callable[[int, int], int]  # from a row and a mask to a move

    def speak(self, view: View[S, P], memory: M, rng: Random, speech: Speech) -> None:
        move = self.move_for(self.script.observe(view, memory), self.script.allowed(view, memory))
        self.script.make(view, memory, move, speech)
