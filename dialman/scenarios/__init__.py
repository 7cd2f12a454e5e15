"""The shipped scenarios, and loading anyone's."""

import importlib
import tomllib
from pathlib import Path
from typing import Any

from dialman.domains.interface import Scenario
from dialman.errors import InputError
from dialman.files import MEGABYTE, StrPath, locate, read_text, shipped_names
from dialman.text import listed, one_line

DOMAINS = ("negotiation", "booking")
LARGEST_SCENARIO = 1 * MEGABYTE


def scenario_names() -> list[str]:
    return shipped_names("scenarios", ".toml")


def load_scenario(name_or_path: StrPath) -> Scenario:
    path = locate(name_or_path, "scenarios", ".toml", "scenario")
    try:
        data = tomllib.loads(read_text(path, LARGEST_SCENARIO, "scenario"))
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {one_line(str(error))}. Mend that place.") from None
    except RecursionError:
        raise InputError(f"{path} nests too deeply. A scenario needs six levels at most.") from None
    return scenario_from({"name": path.stem, **data}, str(path), path.parent)


def scenario_from(data: dict[str, Any], origin: str, folder: Path | None = None) -> Scenario:
    """Check a scenario's data. Files that it names are read only where `folder` says where they are."""
    kind = str(data.get("kind", "")).strip().casefold()
    if kind not in DOMAINS:
        choices = listed(f'kind = "{domain}"' for domain in DOMAINS)
        raise InputError(f"{origin}: the scenario's kind is missing or unknown. Start it with {choices}.")
    scenario: Scenario = importlib.import_module(f"dialman.domains.{kind}.scenario").build(
        data, origin, folder
    )
    return scenario


def stored_scenario(data: dict[str, Any], path: StrPath) -> Scenario:
    """The scenario within a policy or a log. Nobody mends one there, so its first mistake is enough."""
    try:
        return scenario_from(data, "its scenario")
    except InputError as error:
        first = str(error).splitlines()[:2][-1]  # several mistakes follow a line that counts them
        raise InputError(f"{path} was altered or damaged ({first.rstrip('.')}). Restore it.") from None
