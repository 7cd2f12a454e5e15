"""Compiles a loop, with the rules that it calls, for one kind of game and agents. Only this imports numba."""

import dis
import gc
import hashlib
import inspect
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from filelock import FileLock
from llvmlite import binding
from numba.core import cgutils, event
from numba.core.errors import NumbaError
from numba.extending import intrinsic, overload, overload_method

from dialman.cache import mark_used, prune
from dialman.core.rules import overwrite
from dialman.errors import InputError
from dialman.files import cache_folder
from dialman.training.layout import raise_failure
from dialman.training.reach import Reach, reach

MOST_CACHED, DAYS_CACHED = 100, 90
# Without reference counts and division checks, small rules cost no more than the same lines written inline.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
CAUSE_LINES = 3
# Inlining every rule nearly doubles a small game's speed. A large one would only take longer to compile.
LARGEST_INLINED = 24_000  # bytes of bytecode
_SEAL = "checksum"
_lock = threading.Lock()
_loops: dict[tuple[Any, ...], Callable[..., None]] = {}
_arities: dict[str, int] = {}
_under_way = {"inlining": True}


def compiled(loop: Callable[..., None], *arguments: Any) -> Callable[..., None]:
    """`loop` for arguments of exactly these types, as `layout.as_compiled` makes them. It does not check them."""
    signature = tuple(map(numba.typeof, arguments))
    with _lock:
        if (loop, signature) not in _loops:
            _loops[loop, signature] = partial(_call, _compile(loop, signature, reach(loop, arguments)))
    return _loops[loop, signature]


def _call(entry_point: Callable[..., None], *arguments: Any) -> None:
    try:
        entry_point(*arguments)
    finally:
        raise_failure()


def _compile(loop: Callable[..., None], signature: tuple[Any, ...], reached: Reach) -> Callable[..., None]:
    _under_way["inlining"] = inlining = reached.size() <= LARGEST_INLINED
    for function in reached.rules:
        _register_rule(function, inlining)
    for name, methods in reached.methods.items():
        for method in methods:
            _register_method(name, method)
    inputs = [reached.checksum, [*map(str, signature)], _OPTIONS, numba.__version__, sys.version]
    key = hashlib.sha256(repr(inputs).encode()).hexdigest()[:20]
    with (
        _cached_in(cache_folder() / "compiled" / f"{loop.__name__}-{key}") as caching,
        _hurried(),
        _loops_kept(not inlining),
    ):
        try:
            dispatcher = numba.njit(nogil=True, cache=caching, **_OPTIONS)(_flattened(loop))
            entry_point: Callable[..., None] = dispatcher.compile(signature)
        except NumbaError as error:
            raise InputError(
                "A domain's rules do not compile. Mark each function that they call with @rule, and use only "
                f"numbers, arrays, tuples and records. numba says:\n{_cause(str(error))}"
            ) from error
    return entry_point


@cache
def _flattened(function: Any) -> Any:
    """A twin of `function` into which numba copies the inlined rules that it names, without compiling them."""
    scope = function.__globals__
    names = {step.argval for step in dis.get_instructions(function) if step.opname == "LOAD_GLOBAL"}
    inlined = {
        name: numba.njit(inline="always")(_flattened(scope[name]))
        for name in names
        if getattr(scope.get(name), "is_inlined", False)
    }
    if not inlined:
        return function
    return FunctionType(function.__code__, scope | inlined, None, function.__defaults__, function.__closure__)


class _LightOnRules(event.Listener):  # type: ignore[misc]
    """numba optimises a rule again within each of its callers, though only the outermost copy ever runs."""

    def __init__(self) -> None:
        self._depth, self._full = 0, numba.config.OPT

    def on_start(self, _: object) -> None:
        self._descend(1)

    def on_end(self, _: object) -> None:
        self._descend(-1)

    def _descend(self, levels: int) -> None:
        self._depth += levels
        numba.config.OPT = self._full if self._depth <= 1 else min(self._full, type(self._full)(1))


@contextmanager
def _hurried() -> Iterator[None]:
    """Compiling makes millions of objects that last, so looking for garbage among them is time lost."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        with event.install_listener("numba:compile", _LightOnRules()):
            yield
    finally:
        if collecting:
            # This makes them all old at once. Sorting through them as young ones would hold every thread for a second.
            gc.freeze()
            gc.unfreeze()
            gc.enable()


@contextmanager
def _loops_kept(keeping: bool) -> Iterator[None]:
    """A large game's loops run over a few issues, so to unroll or vectorise them costs seconds and gains nothing."""
    usual = binding.create_pipeline_tuning_options, numba.config.LOOP_VECTORIZE

    def without_unrolling(*arguments: Any, **named: Any) -> Any:
        options = usual[0](*arguments, **named)
        options.loop_unrolling = options.loop_interleaving = False
        return options

    if keeping:
        binding.create_pipeline_tuning_options, numba.config.LOOP_VECTORIZE = without_unrolling, 0
    try:
        yield
    finally:
        binding.create_pipeline_tuning_options, numba.config.LOOP_VECTORIZE = usual


def _cause(report: str) -> str:
    """numba reports a mistake within a report for each caller. The innermost names the first place."""
    plain = re.sub(r"\x1b\[[\d;]*m|\[type=.*", "", report)
    lines = [line.strip() for line in plain.splitlines() if line.strip()]
    place = next((at for at, line in enumerate(lines) if line.startswith('File "')), len(lines))
    start = max((at for at in range(place) if "Failed in nopython mode" in lines[at]), default=-1) + 1
    problem = [line for line in lines[start:place] if not line.startswith("During:")]
    return "\n".join([*problem[:CAUSE_LINES], *lines[place : place + 1]])


@cache
def _register_rule(function: Callable[..., Any], inlining: bool) -> None:
    """Small and large games share some rules, which then have an implementation for each."""

    def implementation(*arguments: Any, **named: Any) -> Any:
        return _flattened(function) if _under_way["inlining"] == inlining else None

    inline = "always" if getattr(function, "is_inlined", False) else "never"
    overload(function, {"forceinline": inlining, **_OPTIONS}, strict=False, inline=inline)(implementation)


def _copy_record(_: Any, target: Any, source: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, addresses: Any) -> None:
        cgutils.raw_memcpy(builder, *addresses, context.get_constant(numba.intp, target.size), 1)

    return (numba.void(target, source), code) if target == source else None


_copy = intrinsic(_copy_record)
overload(overwrite, _OPTIONS, strict=False)(lambda *_: lambda target, source: _copy(target, source))


def _register_method(name: str, method: Callable[..., Any]) -> None:
    """numba knows a method by its name alone, so components that share a name must share its arity."""
    parameters = inspect.signature(method).parameters.values()
    if name in _arities:
        if _arities[name] != len(parameters):
            raise InputError(
                f"{method.__qualname__} takes other arguments than another compiled method named {name}. Rename it."
            )
        return
    _arities[name] = len(parameters)

    def implementation(component: Any, *arguments: Any) -> Any:
        found = getattr(getattr(component.instance_class, "component", None), name, None)
        return found and _flattened(found)

    plain = [inspect.Parameter(each.name, each.POSITIONAL_OR_KEYWORD) for each in parameters]
    implementation.__signature__ = inspect.Signature(plain)  # type: ignore[attr-defined]
    options = {"forceinline": True, **_OPTIONS}
    overload_method(numba.types.BaseNamedTuple, name, strict=False, jit_options=options)(implementation)


@contextmanager
def _cached_in(folder: Path) -> Iterator[bool]:
    """Point numba at this folder, if it can be written, and keep other processes out meanwhile."""
    code, seal = folder / "code", folder / _SEAL
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        yield False
        return
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(code)
    try:
        with FileLock(folder / "lock"):
            # numba writes without a sync, and would crash on what a power cut leaves.
            if not (seal.is_file() and seal.read_bytes() == _checksum(code)):
                shutil.rmtree(code, ignore_errors=True)
                prune(folder.parent, keep=MOST_CACHED, days=DAYS_CACHED)
            yield True
            seal.write_bytes(_checksum(code))
            mark_used(folder)
    finally:
        numba.config.CACHE_DIR = usual


def _checksum(folder: Path) -> bytes:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()
