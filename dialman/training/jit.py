"""Compiles loops, and the rules that they call, for one kind of world."""

import dataclasses
import hashlib
import inspect
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numba
import numpy as np
from filelock import FileLock
from numba.extending import overload_method, register_jitable

from dialman.domains.kernel import RULES, World
from dialman.files import PACKAGE, cache_folder
from dialman.training.linking import LinkOnly

# Without reference counts and division checks, small rules cost no more than the same lines written inline.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SHARED_SOURCES = ("domains/kernel.py", "policy/table.py", "training/dialogues.py", "training/jit.py")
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


def compiled(loop: Callable[..., Any], world: World) -> Callable[..., Any]:
    """`loop` for this kind of world. Its first call compiles it, or loads it from the cache."""
    return _compiled(loop, world.__class__)


@cache
def _compiled(loop: Callable[..., Any], world_class: type) -> Callable[..., Any]:
    ready: dict[tuple[type, ...], Any] = {}

    def call(*arguments: Any) -> Any:
        kinds = tuple(map(type, arguments))
        if kinds not in ready:
            with _lock, _cache_for(world_class) as caching:
                if kinds not in ready:
                    _register(world_class)
                    dispatcher = numba.njit(nogil=True, cache=caching, **_OPTIONS)(loop)
                    dispatcher.compile(tuple(map(numba.typeof, arguments)))
                    ready[kinds] = dispatcher
        return ready[kinds](*arguments)

    return call


def _register(world_class: type) -> None:
    for function in RULES:
        _register_rule(function)
    for name, member in vars(world_class).items():
        if inspect.isfunction(member) and not name.startswith("_"):
            _register_method(name, len(inspect.signature(member).parameters))


@cache
def _register_rule(function: Callable[..., Any]) -> None:
    inline = getattr(sys.modules[function.__module__.rpartition(".")[0]], "INLINE_RULES", True)
    register_jitable(forceinline=inline, pipeline_class=LinkOnly, **_OPTIONS)(function)


@cache
def _register_method(name: str, arity: int) -> None:
    """numba knows a method by its name alone, so worlds that share a name must share its arity."""

    def implementation(world: Any, *arguments: Any) -> Any:
        return getattr(world.instance_class, name, None)

    parameters = [inspect.Parameter(f"p{i}", inspect.Parameter.POSITIONAL_OR_KEYWORD) for i in range(arity)]
    implementation.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    options = {"forceinline": True, "pipeline_class": LinkOnly, **_OPTIONS}
    overload_method(numba.types.BaseNamedTuple, name, strict=False, jit_options=options)(implementation)


@contextmanager
def _cache_for(world_class: type) -> Iterator[bool]:
    """Point numba at this world's folder, if it can be written, and keep other processes out meanwhile."""
    # numba notices changes to a function's own file only, so the folder is named after all that is called.
    parts = world_class.__module__.split(".")
    sources = [
        *(PACKAGE / name for name in _SHARED_SOURCES),
        *sorted(PACKAGE.joinpath(*parts[1:3]).rglob("*.py")),
    ]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    folder = cache_folder() / "compiled" / f"{parts[-2]}-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        yield False
        return
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        with FileLock(folder / "lock"):
            yield True
    finally:
        numba.config.CACHE_DIR = usual
