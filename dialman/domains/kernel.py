"""Rules that run both as plain Python and compiled, and the interface that training sees.

A rule is a function marked `@rule`, over whole numbers, floats, NumPy arrays and *records*. A record is a
dataclass whose fields are `int`, `float`, `bool`, `ints(...)` or `floats(...)`. Chat calls rules on the
dataclass itself and never imports numba. Training compiles the same functions over a NumPy record with the
same field names. Compiled rules cannot allocate, so scratch space is a field of the state. They do not check
bounds, and no product of whole numbers may pass 63 bits.
"""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol, Self, TypeVar

NOBODY = -1

F = TypeVar("F", bound=Callable[..., Any])
RULES: list[Callable[..., Any]] = []


def rule(function: F) -> F:
    """Mark a function as one that compiled code may call."""
    RULES.append(function)
    return function


def ints(length: int) -> Any:
    """A record's field that holds up to `length` whole numbers, as a list in Python."""
    return field(default_factory=lambda: [0] * length, metadata={"dtype": ("i8", (length,))})


def floats(length: int) -> Any:
    return field(default_factory=lambda: [0.0] * length, metadata={"dtype": ("f8", (length,))})


@dataclass
class State:
    """What every domain's state has. Sides are 0 and 1, in the order of the scenario's roles."""

    luck: int = 1  # the random generator
    speaker: int = 0
    over: bool = False
    agreed: bool = False
    acts: int = 0  # made so far by both sides
    incoherent: list[int] = ints(2)
    profile: list[int] = ints(2)  # each side's simulated user, or NOBODY

    def copy(self) -> Self:
        twin = copy.copy(self)
        vars(twin).update({name: value[:] for name, value in vars(self).items() if type(value) is list})
        return twin


_WORD = 0xFFFFFFFF
_MULTIPLIER = 2083801278  # times 2**32, less one, is a safe prime, so the period is about 2**62


@rule
def _scramble(number: int) -> int:
    number = ((number ^ (number >> 16)) * 0x21F0AAAD) & _WORD
    number = ((number ^ (number >> 15)) * 0x735A2D97) & _WORD
    return number ^ (number >> 15)


@rule
def seeded(seed: int, stream: int) -> int:
    """A value for `State.luck`. Each dialogue has its own stream, so their order does not matter."""
    high = _scramble((_scramble(seed & _WORD) + (seed >> 32) + 0x9E3779B9) & _WORD)
    low = _scramble((high + stream) & _WORD)
    return (((_scramble(high ^ low ^ 0x5BD1E995) >> 2) + 1) << 32) | low


@rule
def uniform(state: State) -> float:
    """A draw from [0, 1), by Marsaglia's multiply-with-carry, which is the same compiled or not."""
    state.luck = _MULTIPLIER * (state.luck & _WORD) + (state.luck >> 32)
    return (state.luck & _WORD) * (1.0 / 4294967296.0)


@rule
def below(state: State, count: int) -> int:
    """A draw from 0 to `count` - 1."""
    return int(uniform(state) * count)


class World(Protocol):
    """A scenario as numbers, ready to play: a `NamedTuple` of records and arrays with these methods.

    They are compiled as rules are, except `blank`. All but the last three act for `state.speaker`.
    """

    def blank(self) -> Any:
        """A new state, for `begin` to fill."""

    def begin(self, state: Any, first: int) -> None:
        """Start a dialogue on a used or blank state whose `luck` and `profile` are set.

        `first` opens; where it is NOBODY, the domain decides.
        """

    def observe(self, state: Any) -> int:
        """What the speaker's policy sees: the row of its Q-table."""

    def allowed(self, state: Any) -> int:
        """The speaker's move mask, with bit `m` set where move `m` is allowed. It is never 0."""

    def fallback(self, state: Any) -> int:
        """A sensible allowed move, for a state that the policy knows too little about."""

    def move(self, state: Any, move: int) -> None:
        """Make a policy's move: one act, or several. It draws nothing."""

    def simulate(self, state: Any) -> None:
        """Let the speaker's simulated user make one act, or several."""

    def outcome(self, state: Any, side: int) -> float:
        """What the ending is worth to `side`, without the cost of acts; 0 before the end."""

    def score(self, state: Any, side: int) -> float:
        """The total reward so far, by which policies are compared."""

    def reward(self, state: Any, side: int) -> float:
        """The total so far that `side` trains on. It differs from `score` only by its settings."""


class SecretWorld(World, Protocol):
    """A world in which a side keeps something to itself, which the other side's coach must not use."""

    def redraw(self, state: Any, partner: int) -> None:
        """Draw afresh, from `state.luck` alone, all that `partner` keeps to itself."""

    def misfit(self, state: Any, partner: int) -> float:
        """How badly that explains its acts so far: minus the log of a likelihood."""


@dataclass
class ExactState(State):
    clock: int = 0  # every `move` and every `react` adds exactly one
    heard: int = 0  # a code for what the last `move` or `react` let the other side observe


class ExactWorld(World, Protocol):
    """A world small enough to solve. `simulate` draws a choice by `chance`, then calls `react`."""

    def choices(self, state: Any) -> int:
        """How many things the simulated speaker, or chance, might do next."""

    def chance(self, state: Any, choice: int) -> float: ...

    def react(self, state: Any, choice: int) -> None:
        """Do one of those things. It draws nothing."""

    def key(self, state: Any, side: int) -> int:
        """A number below 2**63 for all, except the clock, that bears on the future while `side` learns.

        States with one key and one clock must have the same observation, mask, chances and further rewards.
        """

    def eras(self) -> list[int]:
        """From 0, the clock readings at which the rules start to behave differently. Not compiled.

        A step that starts in the last era ends the dialogue.
        """

    def openings(self, side: int, profile: int) -> list[tuple[float, Any]]:
        """Every state in which `side` may start against `profile`, with its chance. Not compiled.

        There are none where the world's settings put it beyond solving.
        """
