"""Checking the arguments of the public functions against their own annotations."""

import inspect
import numbers
import os
import reprlib
from collections import abc
from collections.abc import Callable
from functools import wraps
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

from dialman.errors import ArgumentError
from dialman.text import listed, one_line

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Class = TypeVar("Class", bound=type)

_NAMES: dict[Any, str] = {
    str: "a string",
    int: "a whole number",
    bool: "True or False",
    object: "anything",
    NoneType: "None",
    os.PathLike: "a path",
    abc.Callable: "a function",
}
_WRONG = object()


def checked(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Refuse an argument of the wrong kind. NumPy's integers become `int`, and any iterable a list."""
    signature, title = inspect.signature(function), function.__qualname__.removesuffix(".__init__")

    @wraps(function)
    def checking(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        try:
            bound = signature.bind(*args, **kwargs)
        except TypeError as error:
            names = listed((name for name in signature.parameters if name != "self"), "and")
            raise ArgumentError(f"{title}(): {error}. It takes {names}.") from None
        for name, value in bound.arguments.items():
            parameter = signature.parameters[name]
            if parameter.kind is parameter.VAR_POSITIONAL:
                bound.arguments[name] = tuple(_accepted(each, parameter, title) for each in value)
            elif parameter.annotation is not parameter.empty:
                bound.arguments[name] = _accepted(value, parameter, title)
        return function(*bound.args, **bound.kwargs)

    return checking


def checked_methods(cls: Class) -> Class:
    """`checked` for a class's constructor and each of its public methods."""
    for name, member in list(vars(cls).items()):
        if name == "__init__" or not name.startswith("_"):
            if isinstance(member, classmethod):
                setattr(cls, name, classmethod(checked(member.__func__)))
            elif inspect.isfunction(member):
                setattr(cls, name, checked(member))
    return cls


def _accepted(value: object, parameter: inspect.Parameter, title: str) -> object:
    if (result := _conformed(value, parameter.annotation)) is _WRONG:
        plain = isinstance(value, str | bytes | numbers.Number | list | tuple | dict | None)
        given = one_line(reprlib.repr(value)) if plain else f"an object of type {type(value).__name__}"
        raise ArgumentError(
            f"{title}(): {parameter.name} takes {_wanted(parameter.annotation)}, not {given}."
        )
    return result


def _conformed(value: Any, hint: Any) -> Any:
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return next((found for part in parts if (found := _conformed(value, part)) is not _WRONG), _WRONG)
    if origin is int:
        return int(value) if isinstance(value, numbers.Integral) and not isinstance(value, bool) else _WRONG
    if origin is abc.Sequence:
        if isinstance(value, range) and parts[0] is int:
            return value
        # A record such as a named tuple is one thing, and so is a string.
        whole = isinstance(value, str | bytes | abc.Mapping) or hasattr(value, "_fields")
        if whole or not isinstance(value, abc.Iterable):
            return _WRONG
        items = [_conformed(item, parts[0]) for item in value]
        return _WRONG if any(item is _WRONG for item in items) else items
    if origin is abc.Mapping and isinstance(value, abc.Mapping):
        pairs = {_conformed(key, parts[0]): _conformed(item, parts[1]) for key, item in value.items()}
        return _WRONG if any(part is _WRONG for pair in pairs.items() for part in pair) else pairs
    if origin is object and isinstance(value, numbers.Number) and hasattr(value, "item"):
        return value.item()
    return value if origin is Any or not isinstance(origin, type) or isinstance(value, origin) else _WRONG


def _wanted(hint: Any) -> str:
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return listed(map(_wanted, parts))
    if origin is abc.Sequence:
        return "a list" if parts[0] is object else f"a list (each item {_wanted(parts[0])})"
    if origin is abc.Mapping:
        return f"a dict (each key {_wanted(parts[0])}, and each value {_wanted(parts[1])})"
    return _NAMES.get(origin) or f"a {origin.__name__}"
