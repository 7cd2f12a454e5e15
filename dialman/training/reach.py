"""The rules that a loop can reach, and a checksum of their code and constants.

numba's own cache notices a change only in the loop's file. This checksum follows every call, into any package.
"""

import hashlib
import inspect
import re
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np


class Reach(NamedTuple):
    rules: list[FunctionType]
    methods: dict[str, list[FunctionType]]  # by name
    checksum: str

    def size(self) -> int:
        """In bytes of bytecode."""
        functions = [*self.rules, *(method for named in self.methods.values() for method in named)]
        return sum(len(function.__code__.co_code) for function in functions)


def reach(loop: Callable[..., Any], arguments: tuple[Any, ...]) -> Reach:
    """`arguments` are compiled ones. Any of their components' methods counts whose name a rule uses."""
    components = list(dict.fromkeys(_components(arguments)))
    digest, rules, methods = hashlib.sha256(), list[FunctionType](), dict[str, list[FunctionType]]()
    waiting: list[Any] = [loop]
    while waiting:
        function = waiting.pop()
        names = list(_names(function.__code__))
        digest.update(repr((function.__qualname__, _code(function.__code__), function.__defaults__)).encode())
        for value in _used(function, names):
            if getattr(value, "is_rule", False) is True and value not in rules:
                rules.append(value)
                waiting.append(value)
            digest.update(_constant(value).encode())
        for name in names:
            found = (inspect.getattr_static(component, name, None) for component in components)
            if name not in methods and (own := [each for each in found if isinstance(each, FunctionType)]):
                methods[name] = own
                waiting += own
    return Reach(rules, methods, digest.hexdigest())


def _components(value: Any) -> Iterator[type]:
    if hasattr(type(value), "component"):
        yield type(value).component
    for member in value if isinstance(value, tuple) else ():
        yield from _components(member)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _code(code: CodeType) -> tuple[Any, ...]:
    constants = [_code(each) if isinstance(each, CodeType) else _constant(each) for each in code.co_consts]
    return code.co_code, code.co_names, code.co_varnames, constants


def _used(function: FunctionType, names: list[str]) -> Iterator[Any]:
    """What these names may stand for: in its closure, in its module, or in a module that it names."""
    values = [cell.cell_contents for cell in function.__closure__ or ()]
    values += [function.__globals__[name] for name in names if name in function.__globals__]
    modules: list[ModuleType] = []
    for value in values:  # it grows as modules are met
        if not isinstance(value, ModuleType):
            yield value
        elif value not in modules:
            modules.append(value)
            values += [vars(value)[name] for name in names if name in vars(value)]


def _constant(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple):
        return repr([*map(_constant, value), getattr(value, "_fields", ())])
    # An address differs from run to run.
    return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value)) + repr(getattr(value, "_fields", ""))
