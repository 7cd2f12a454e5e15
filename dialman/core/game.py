"""A game: the public state, the protocol and the payoffs. It knows no agent."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar, cast

from dialman.core.chance import Random
from dialman.core.rules import Component, Nothing, Record, ints, rule


@dataclass
class State(Record):
    """What both sides can see. Sides are 0 and 1, in the order of the scenario's roles."""

    speaker: int = 0
    over: bool = False
    agreed: bool = False
    acts: int = 0  # made so far by both sides
    incoherent: list[int] = ints(2)  # each side's acts that made no sense where they stood


@rule
def clear_state(state: State, speaker: int) -> None:
    state.speaker = speaker
    state.over = state.agreed = False
    state.acts = state.incoherent[0] = state.incoherent[1] = 0


if TYPE_CHECKING:  # Python 3.11 has no defaults for type variables, which only a type checker needs
    from typing_extensions import TypeVar as DefaultedVar

    S = DefaultedVar("S", bound=State, default=Any)
    P = DefaultedVar("P", bound=Record, default=Any)  # a side's private record
    M = DefaultedVar("M", bound=Record, default=Any)  # an agent's memory
else:
    S, P, M = TypeVar("S", bound=State), TypeVar("P", bound=Record), TypeVar("M", bound=Record)


class View(NamedTuple, Generic[S, P]):
    """All that an agent is shown. The other side's secrets cannot be reached from it."""

    side: int
    state: S
    private: P  # this side's own secrets, such as its points


class Game(Component, ABC, Generic[S, P]):
    """An act is two whole numbers here: its kind, and what it is about. `secrets` has a record for each side."""

    @abstractmethod
    def new_state(self) -> S:
        """A state for `start` to fill. Like every `new_` method, this is not compiled."""

    def new_secrets(self) -> P:
        return cast(P, Nothing())

    @abstractmethod
    def start(self, state: S, secrets: tuple[P, P], rng: Random, first: int) -> None:
        """Set every field, since records are used again. `first` opens; where it is NOBODY, the game decides."""

    def is_legal(self, state: S, kind: int, about: int) -> bool:
        """Whether a person may make this act now."""
        return True

    @abstractmethod
    def play(self, state: S, secrets: tuple[P, P], rng: Random, kind: int, about: int) -> None:
        """Make one act for the speaker, legal or not, and say who speaks next. Every dialogue must end."""

    @abstractmethod
    def outcome(self, state: S, secrets: tuple[P, P], side: int) -> float:
        """What the ending is worth to `side`, without the cost of acts; 0 before the end."""

    def score(self, state: S, secrets: tuple[P, P], side: int) -> float:
        """The total reward so far, by which agents are compared."""
        return self.outcome(state, secrets, side)

    def reward(self, state: S, secrets: tuple[P, P], side: int) -> float:
        """The total so far that `side` learns from, which its settings may shape."""
        return self.score(state, secrets, side)
