"""Compiles loops, and the rules that they call, for one kind of world."""

import dataclasses
import hashlib
import inspect
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.extending import overload_method, register_jitable

from dialman.domains.kernel import RULES, World
from dialman.files import PACKAGE, cache_folder

# Without reference counts and division checks, small rules cost no more than the same lines written inline.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_RULE_OPTIONS = {**_OPTIONS, "forceinline": True}
_lock = threading.Lock()


@cache
def _record_dtype(record_class: type) -> np.dtype[np.void]:
    scalars: dict[object, tuple[str]] = {int: ("i8",), float: ("f8",), bool: ("?",)}
    fields = dataclasses.fields(record_class)
    return np.dtype(
        [(field.name, *(field.metadata.get("dtype") or scalars[field.type])) for field in fields], align=True
    )


def as_record(instance: Any) -> Any:
    record = np.zeros(1, _record_dtype(instance.__class__))[0]
    for name, value in vars(instance).items():
        if isinstance(value, list):
            record[name][: len(value)] = value
        else:
            record[name] = value
    return record


def as_compiled(world: World) -> Any:
    """The world with NumPy records in place of its dataclasses."""
    parts: Any = world
    return parts._make(as_record(part) if dataclasses.is_dataclass(part) else part for part in parts)


def fingerprint(compiled_world: Any) -> str:
    digest = hashlib.sha256()
    for part in compiled_world:
        array = np.asarray(part)
        for column in [array[name] for name in array.dtype.names] if array.dtype.names else [array]:
            digest.update(column.astype("<f4").tobytes())
    return digest.hexdigest()[:16]


def compiled(loop: Callable[..., Any], world: World) -> Any:
    with _lock:
        for function in RULES:
            _register_rule(function)
        for name, member in vars(type(world)).items():
            if inspect.isfunction(member) and not name.startswith("_"):
                _register_method(name, len(inspect.signature(member).parameters))
        return _dispatcher(loop, type(world).__module__)


@cache
def _register_rule(function: Callable[..., Any]) -> None:
    register_jitable(**_RULE_OPTIONS)(function)


@cache
def _register_method(name: str, arity: int) -> None:
    """numba knows a method by its name alone, so worlds that share a name must share its arity."""

    def implementation(world: Any, *arguments: Any) -> Any:
        return getattr(world.instance_class, name, None)

    parameters = [inspect.Parameter(f"p{i}", inspect.Parameter.POSITIONAL_OR_KEYWORD) for i in range(arity)]
    implementation.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    overload_method(numba.types.BaseNamedTuple, name, strict=False, jit_options=_RULE_OPTIONS)(implementation)


@cache
def _dispatcher(loop: Callable[..., Any], world_module: str) -> Any:
    # numba notices changes to the loop's own file only, so the folder is named after all that it calls.
    domain = PACKAGE.joinpath(*world_module.split(".")[1:3])
    shared = [
        PACKAGE / "domains/kernel.py",
        PACKAGE / "policy/table.py",
        Path(__file__),
        Path(inspect.getfile(loop)),
    ]
    sources = [*shared, PACKAGE / "training/dialogues.py", *sorted(domain.rglob("*.py"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    folder = cache_folder() / "compiled" / f"{world_module.split('.')[-2]}-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return numba.njit(nogil=True, **_OPTIONS)(loop)
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return numba.njit(nogil=True, cache=True, **_OPTIONS)(loop)
    finally:
        numba.config.CACHE_DIR = usual
