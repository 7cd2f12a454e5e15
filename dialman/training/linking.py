"""A numba pipeline for functions that only other compiled functions call.

numba optimises every function and makes machine code of it, then does both again in each caller. Leaving that to
the outermost loop cuts a first compile by a third, and gives a faster loop. This overrides private methods of
numba's code library, which is why pyproject.toml holds numba to one minor version.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        # With no machine code there is no environment to set, and rules hold no Python objects that need one.
        return SimpleNamespace(set_env=lambda name, environment: None, _engine=self._codegen._engine)


class LinkOnly(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        super().__init__(typing, target, _LinkOnlyLibrary(target.codegen(), "rule"), *rest)
