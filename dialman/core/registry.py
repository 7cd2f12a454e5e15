"""The domains: those that ship, and those that other packages add through an entry point."""

import pkgutil
import sys
from collections.abc import Callable
from functools import cache, reduce
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

from dialman.acts import Act, ActKinds
from dialman.core.domain import Scenario
from dialman.errors import InputError
from dialman.files import MEGABYTE, read_bytes
from dialman.text import one_line

ENTRY_POINTS = "dialman.domains"
# Looking through the installed packages takes time, which these do not have to wait for.
_SHIPPED = {kind: f"dialman.domains.{kind}.build:build" for kind in ("negotiation", "booking", "corpus")}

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
    """Where the domain's example scenario would be: beside its code."""
    return Path(str(_module(kind).__file__)).with_name("starter.toml")


def new_scenario(kind: str | None) -> bytes:
    """What `dialman new` writes: the starter, or else a file that leaves everything to the defaults."""
    path = starter(kind := kind or next(iter(_SHIPPED)))
    if not path.exists() and hasattr(_module(kind), "starter_from"):
        raise InputError(f"A {kind} scenario is made from annotated dialogues. Name them with --from.")
    return read_bytes(path, MEGABYTE, "scenario") if path.exists() else f'kind = "{kind}"\n'.encode()


def own_code(scenario: Scenario) -> list[Path]:
    """The module or the package of a scenario's domain, unless it ships with dialman."""
    package = sys.modules[type(scenario).__module__.partition(".")[0]]
    if package.__name__ == "dialman":
        return []
    return [*map(Path, getattr(package, "__path__", None) or [str(package.__file__)])]


def corpus_scenario(kind: str | None, corpus: str, folder: Path) -> bytes:
    """What `dialman new --from` writes in `folder`, by default for the first domain that has a `starter_from`."""
    for each in [kind] if kind else kinds():
        if starter_from := getattr(_module(each), "starter_from", None):
            return str(starter_from(corpus, folder)).encode()
    raise InputError(f"A {kind} scenario is not made from a corpus. Leave out --kind, or --from.")


def act_kinds() -> ActKinds:
    """The kinds of act of every domain, for importing a corpus."""
    return reduce(ActKinds.joined, map(_act_kinds, kinds()))


def _act_kinds(kind: str) -> ActKinds:
    """`ACT_KINDS` in the builder's module, or else those that the starter scenario has examples of."""
    declared: ActKinds | None = getattr(_module(kind), "ACT_KINDS", None)
    if declared is not None:
        return declared
    build = builder(kind)
    assert build
    try:
        scenario = build({**msgspec.toml.decode(new_scenario(kind)), "name": kind}, kind, None)
    except InputError:  # its scenarios need files or settings, so it has no acts apart from one
        return ActKinds()
    examples = [Act.parse(example) for example, _ in scenario.act_help()]
    return ActKinds(
        frozenset(act.kind for act in examples), frozenset(act.kind for act in examples if act.arguments)
    )


def _module(kind: str) -> ModuleType:
    return sys.modules[builder(kind).__module__]
