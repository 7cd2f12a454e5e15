"""Code and data that run both as plain Python, for chat, and compiled, for training.

A *rule* is a function marked `@rule`, or a method of a `Component`. It works on whole numbers, floats, NumPy
arrays, tuples and `Record`s. Compiled rules cannot allocate, so scratch space is a field of a record. They do
not check bounds, and no product of whole numbers may pass 63 bits. Nothing here imports numba.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

NOBODY = -1


def rule(function: F) -> F:
    """Mark a function as one that compiled code may call."""
    vars(function)["is_rule"] = True
    return function


def inlined_rule(function: F) -> F:
    """Mark a rule that is copied into its callers. Only such a rule can return a record.

    A short rule that calls long ones also compiles sooner this way.
    """
    vars(function)["is_inlined"] = True
    return rule(function)


class Component:
    """A dataclass of constants whose methods are rules: a game, a script or an agent."""


class Record:
    """A dataclass that rules change in place.

    Its fields are `int`, `float`, `bool`, `ints(...)`, `floats(...)`, `part(...)` or tuples of records. Compiled
    code gets a NumPy record with the same field names.
    """

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        fields = vars(twin)
        fields.update(vars(self))
        for name, value in vars(self).items():
            if isinstance(value, (list, Record)):
                fields[name] = value.copy()
            elif isinstance(value, tuple):
                fields[name] = tuple(member.copy() for member in value)
        return twin


def overwrite(target: Record, source: Record) -> None:
    """Make one record the same as another of its type. Its parts stay where they are, and rules may call this."""
    for name, value in vars(source).items():
        if isinstance(value, Record):
            overwrite(getattr(target, name), value)
        elif isinstance(value, tuple):
            for own, other in zip(getattr(target, name), value, strict=True):
                overwrite(own, other)
        else:
            setattr(target, name, value.copy() if isinstance(value, list) else value)


@dataclass
class Nothing(Record):
    """The memory of an agent that needs none, or the secrets of a side that has none."""

    unused: bool = False  # NumPy has no empty record


def ints(length: int) -> Any:
    """A record's field of `length` whole numbers, which is a list in plain Python."""
    return field(default_factory=lambda: [0] * length, metadata={"dtype": ("i8", (length,))})


def floats(length: int) -> Any:
    return field(default_factory=lambda: [0.0] * length, metadata={"dtype": ("f8", (length,))})


def part(record: type[Record]) -> Any:
    """A record's field that is a record itself."""
    return field(default_factory=record)
