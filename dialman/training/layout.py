"""How records and components are laid out for compiled code: as NumPy records, and as named tuples."""

import collections
import ctypes
import dataclasses
import hashlib
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, cast, get_type_hints

import numpy as np

from dialman.core.rules import Component, Record
from dialman.errors import InputError

_SCALARS: dict[object, str] = {int: "i8", float: "f8", bool: "?"}
_Callback = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)
_calls = threading.local()
_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def _dtype(record: Record) -> np.dtype[np.void]:
    columns: list[Any] = []
    for field in dataclasses.fields(record):  # type: ignore[arg-type]
        value = getattr(record, field.name)
        if isinstance(value, Record):
            columns.append((field.name, _dtype(value)))
        elif isinstance(value, tuple):
            columns.append((field.name, _dtype(value[0]), (len(value),)))
        elif "dtype" in field.metadata:
            columns.append((field.name, *field.metadata["dtype"]))
        elif scalar := _SCALARS.get(_hints(type(record))[field.name]):
            columns.append((field.name, scalar))
        else:
            raise InputError(
                f"{type(record).__name__}.{field.name} cannot be compiled. A record's field is an int, a float, "
                "a bool, ints(...), floats(...) or another record."
            )
    return np.dtype(columns, align=True)


def _fill(target: Any, record: Record) -> None:
    for name, value in vars(record).items():
        if isinstance(value, Record):
            _fill(target[name], value)
        elif isinstance(value, tuple):
            for place, member in enumerate(value):
                _fill(target[name][place], member)
        elif isinstance(value, list):
            target[name][: len(value)] = value
        else:
            target[name] = value


def as_compiled(value: Any) -> Any:
    """A record, a component or a tuple of them, as compiled code takes it. Arrays are shared, not copied."""
    if isinstance(value, Record):
        record = np.zeros(1, _dtype(value))[0]
        _fill(record, value)
        return record
    if isinstance(value, Component):
        twin = _tuple_class(cast(Any, type(value)))
        return twin(*(as_compiled(getattr(value, name, 0)) for name in twin._fields))
    if isinstance(value, tuple):
        members = map(as_compiled, value)
        return value._make(members) if hasattr(value, "_make") else tuple(members)
    if isinstance(value, list):
        return np.array(value)
    return _callback(value) if callable(value) and not isinstance(value, _Callback) else value


@cache
def _tuple_class(component: type) -> Any:
    name = f"{component.__module__}.{component.__qualname__}".translate(str.maketrans(".<>", "___")).strip(
        "_"
    )
    fields = dataclasses.fields(component) if dataclasses.is_dataclass(component) else ()
    names = [field.name for field in fields] or ["unused"]  # numba cannot call a method of an empty tuple
    twin = cast(Any, collections.namedtuple(name, names, module=__name__))
    twin.component = component
    globals()[name] = twin  # numba's cache finds a type again by its name
    return twin


def _callback(choose: Callable[[int, int], int]) -> Any:
    """An exception cannot pass through compiled code, so it is kept until `raise_failure` is called."""

    def guarded(row: int, mask: int) -> int:
        if getattr(_calls, "failure", None) is None:
            try:
                return choose(row, mask)
            except BaseException as failure:
                _calls.failure = failure
        return mask.bit_length() - 1

    return _Callback(guarded)


def raise_failure() -> None:
    """Raise what a Python function raised while compiled code was calling it."""
    failure, _calls.failure = getattr(_calls, "failure", None), None
    if failure:
        raise failure


def fingerprint(compiled: Any) -> str:
    """Of all the numbers in a compiled value, to single precision."""
    digest = hashlib.sha256()

    def add(value: Any) -> None:
        if isinstance(value, tuple):
            parts = value
        elif (array := np.asarray(0 if callable(value) else value)).dtype.names:
            parts = tuple(array[name] for name in array.dtype.names or ())
        else:
            parts = ()
            digest.update(array.astype("<f4").tobytes())
        for part in parts:
            add(part)

    add(compiled)
    return digest.hexdigest()[:16]
