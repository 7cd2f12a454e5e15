"""The domains: those that ship, and those that other packages add through an entry point."""

import pkgutil
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from dialman.core.domain import Scenario
from dialman.errors import InputError
from dialman.text import one_line

ENTRY_POINTS = "dialman.domains"
# Looking through the installed packages takes time, which these do not have to wait for.
_SHIPPED = {kind: f"dialman.domains.{kind}.build:build" for kind in ("negotiation", "booking")}

Builder = Callable[[dict[str, Any], str, Path | None], Scenario]
"""Takes a scenario's data, how errors should name it, and the folder of any files that it may read."""


@cache
def _installed() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {point.name.casefold(): point.value for point in entry_points(group=ENTRY_POINTS)}


def kinds() -> list[str]:
    return list(_SHIPPED | _installed())


def builder(kind: str) -> Builder | None:
    if not (name := _SHIPPED.get(kind) or _installed().get(kind)):
        return None
    try:
        build: Builder = pkgutil.resolve_name(name)
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"The domain {kind} does not load from {name} ({one_line(str(error))}). Install its package again."
        ) from error
    return build


def starter(kind: str) -> Path:
    """Where the scenario that `dialman new` copies would be: beside the domain's code."""
    return Path(str(sys.modules[builder(kind).__module__].__file__)).with_name("starter.toml")
