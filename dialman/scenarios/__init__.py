"""The shipped scenarios, and loading anyone's."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dialman.core import registry
from dialman.core.domain import CHECKSUMS, CORPUS_FIELDS, Scenario
from dialman.errors import InputError
from dialman.files import MEGABYTE, StrPath, locate, read_text, shipped_names
from dialman.kinds import SCENARIO, refuse_mix_up
from dialman.text import listed, one_line, quoted
from dialman.users.own_corpus import OwnCorpus, RecordedCorpus, is_shipped, shareable

LARGEST_SCENARIO = 1 * MEGABYTE


class UnknownDomainError(InputError):
    """A scenario's `kind` names no domain that is installed."""


def scenario_names() -> list[str]:
    return shipped_names("scenarios", ".toml")


def load_scenario(name_or_path: StrPath, changes: Mapping[str, Any] = {}) -> Scenario:
    """`changes` take the place of the file's top-level keys."""
    path = locate(name_or_path, "scenarios", ".toml", "scenario")
    refuse_mix_up(path, "a scenario", SCENARIO)
    try:
        data = tomllib.loads(read_text(path, LARGEST_SCENARIO, "scenario"))
    except InputError:
        raise
    except ValueError as error:
        remedy = "Mend that place."
        if "key" in str(error) or "table declaration" in str(error):
            remedy += ' A name with signs, spaces or accents needs quotes, as in "empathy+" = 100.'
        raise InputError(f"{path} is not valid TOML: {one_line(str(error))}. {remedy}") from None
    except RecursionError:
        raise InputError(f"{path} nests too deeply. A scenario needs six levels at most.") from None
    scenario = scenario_from({"name": path.stem, **data, **changes}, str(path), path.parent)
    scenario.rehearse()
    return scenario


def scenario_from(data: dict[str, Any], origin: str, folder: Path | None = None) -> Scenario:
    """Check a scenario's data. Files that it names are read only where `folder` says where they are."""
    kind = str(data.get("kind", "")).strip().casefold()
    if not (build := registry.builder(kind)):
        choices = listed(f'kind = "{known}"' for known in registry.kinds())
        problem = f"no domain {quoted(kind)} is installed" if kind else "the scenario's kind is missing"
        raise UnknownDomainError(f"{origin}: {problem}. A scenario starts with {choices}.")
    scenario = build(data, origin, folder)
    scenario.folder = folder and folder.absolute()
    names = {field: name for field in CORPUS_FIELDS if (name := scenario.data.get(field))}
    own = {field: name for field, name in names.items() if not is_shipped(name)}
    scenario.own_corpora = {field: OwnCorpus(name, scenario.folder) for field, name in own.items()}
    scenario.data = scenario.data | {field: shareable(name) for field, name in own.items()}
    return scenario


def use_corpus(scenario: Scenario, corpus: StrPath) -> bool:
    """Fit simulated users to `corpus`, a shipped name or a path. Returns whether it differs from their own."""
    name, others = os.fspath(corpus), dict(scenario.own_corpora)
    was = others.pop("corpus", None)
    if is_shipped(name):
        differs: bool = name != scenario.data.get("corpus", scenario.USUAL_CORPUS)
    else:
        others["corpus"] = now = OwnCorpus(str(locate(name, "corpora", ".jsonl", "corpus").absolute()), None)
        differs, name = now.checksum() != (was and was.checksum()), shareable(now.name)
    scenario.own_corpora = others
    if differs:
        scenario.data = scenario.data | {"corpus": name}
    return differs


def stored_scenario(data: dict[str, Any], path: StrPath) -> Scenario:
    """The scenario within a policy or a log. Nobody mends one there, so its first mistake is enough."""
    checksums = data.get(CHECKSUMS)
    recorded = checksums if isinstance(checksums, dict) else {}
    try:
        scenario = scenario_from({key: data[key] for key in data if key != CHECKSUMS}, "its scenario")
    except UnknownDomainError:
        kind = quoted(str(data.get("kind")))
        raise InputError(f"{path} needs the domain {kind}. Install the package that adds it.") from None
    except InputError as error:
        first = str(error).splitlines()[:2][-1]  # several mistakes follow a line that counts them
        raise InputError(f"{path} was altered or damaged ({first.rstrip('.')}). Restore it.") from None
    scenario.folder = Path(path).resolve().parent
    scenario.own_corpora = {
        field: RecordedCorpus(own.name, scenario.folder, os.fspath(path), str(recorded.get(field, "")))
        for field, own in scenario.own_corpora.items()
    }
    return scenario
