"""Results under one scenario's name, kept apart where the scenarios themselves differ."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from dialman.classroom.results import Result
from dialman.core.domain import Scenario
from dialman.scenarios import load_scenario, scenario_names
from dialman.text import figure, listed, one_line

MOST_DIFFERENCES = 5
_MISSING = object()


class Version(NamedTuple):
    """Results that can be compared."""

    scenario: Scenario
    number: int  # 1 for the usual one under its name
    results: list[Result]

    def marked(self, name: str) -> str:
        return name if self.number == 1 else f"{name} (version {self.number})"


def versions_of(results: Sequence[Result], given: Scenario | None, problems: list[str]) -> list[Version]:
    """The most played scenario comes first. How each version differs is added to `problems`."""
    by_name: dict[str, dict[str, list[Result]]] = {}
    if given:
        by_name[given.name] = {given.fingerprint: []}
    for result in results:
        scenario = result.scenario
        by_name.setdefault(scenario.name, {}).setdefault(scenario.fingerprint, []).append(result)
    found = []
    for name, groups in sorted(by_name.items(), key=lambda each: -sum(map(len, each[1].values()))):
        usual = _usual(name, groups, given)
        found.append(Version(usual, 1, groups.pop(usual.fingerprint)))
        for number, group in enumerate(sorted(groups.values(), key=len, reverse=True), 2):
            found.append(version := Version(group[0].scenario, number, group))
            problems.append(_difference(version, usual))
    return found


def _usual(name: str, groups: dict[str, list[Result]], given: Scenario | None) -> Scenario:
    """The one that was asked for, or else that of the most logs, with a tie going to the shipped one."""
    if given and given.name == name:
        return given
    shipped = None
    if len(groups) > 1 and name in scenario_names():
        shipped = load_scenario(name).fingerprint
    best = max(groups, key=lambda fingerprint: (len(_files(groups[fingerprint])), fingerprint == shipped))
    return groups[best][0].scenario


def _files(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(row.file for result in results for row in result.rows))


def _difference(version: Version, usual: Scenario) -> str:
    # The points of a dialogue that has not ended are still secret.
    revealed = any(result.ended for result in version.results)
    changes = list(_changes(version.scenario.data, usual.data, "", revealed)) or ["its order differs"]
    if len(changes) > MOST_DIFFERENCES + 1:
        changes[MOST_DIFFERENCES:] = [f"{len(changes) - MOST_DIFFERENCES} more entries differ"]
    return (
        f"The scenario in {listed(_files(version.results), 'and')} is not the class's {usual.name}: "
        f"{'; '.join(changes)}. It is counted apart, as {version.marked(usual.name)}."
    )


def _changes(new: Any, old: Any, place: str, revealed: bool) -> Iterator[str]:
    if isinstance(new, dict) and isinstance(old, dict):
        for key in {**old, **new}:
            within = f"{place}.{key}" if place else str(key)
            yield from _changes(new.get(key, _MISSING), old.get(key, _MISSING), within, revealed)
    elif new is _MISSING or old is _MISSING:
        yield f"{place} is {'missing' if new is _MISSING else 'added'}"
    elif new != old:
        now, before = _written(new), _written(old)
        short = max(len(now), len(before)) <= 60
        yield f"{place} is {now}, not {before}" if revealed and short else f"{place} differs"


def _written(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_written, value))}]"
    return figure(value, grouped=False) if isinstance(value, float) else one_line(str(value))
