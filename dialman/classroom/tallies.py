"""What a class did most often, and how its results spread."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from dialman.classroom.results import SETTINGS, Result, Setting

MOST_LINES = 5


class Spread(NamedTuple):
    """The results of one role's students in one setting. No deal counts at its own value."""

    role: str
    setting: Setting
    scores: list[float]
    deals: int
    walk_away: float | None

    @property
    def median(self) -> float:
        return median(self.scores)

    @property
    def mean(self) -> float:
        return fmean(self.scores)

    @property
    def middle_half(self) -> list[float]:
        return [float(quartile) for quartile in np.quantile(self.scores, [0.25, 0.75])]


def spreads(results: Sequence[Result]) -> list[Spread]:
    found = []
    for side, role in enumerate(results[0].scenario.roles):
        for setting in SETTINGS:
            if own := [result for result in results if result.setting == setting and side in result.scores]:
                scores, stakes = [result.scores[side] for result in own], own[0].stakes
                deals = sum(result.outcome == "deal" for result in own)
                found.append(Spread(role, setting, scores, deals, stakes.no_deal[side] if stakes else None))
    return found


class Tally(NamedTuple):
    words: str
    settings: list[tuple[Setting, int]]
    names: list[str]
    value: float = 0.0  # the mean, in points
    examples: Sequence[str] = ()  # the commonest first

    @property
    def total(self) -> int:
        return sum(count for _, count in self.settings)


class Instance(NamedTuple):
    words: str
    setting: Setting
    name: str
    value: float = 0.0
    example: str = ""


def commonest(instances: Iterable[Instance]) -> list[Tally]:
    groups: dict[str, list[Instance]] = {}
    for instance in instances:
        groups.setdefault(instance.words, []).append(instance)
    tallies = []
    for words, group in groups.items():
        counts = Counter(instance.setting for instance in group)
        settings = [(setting, counts[setting]) for setting in SETTINGS if counts[setting]]
        names = list(dict.fromkeys(instance.name for instance in group if instance.name))
        examples = [each for each, _ in Counter(instance.example for instance in group).most_common() if each]
        tallies.append(Tally(words, settings, names, fmean(instance.value for instance in group), examples))
    return sorted(tallies, key=lambda tally: (-tally.total, -tally.value, tally.words))


class Terms(NamedTuple):
    """What was agreed on one issue."""

    issue: str
    tallies: list[Tally]  # the commonest, in the issue's own order
    others: int


def terms(results: Sequence[Result]) -> list[Terms]:
    scenario, stakes = results[0].scenario, results[0].stakes
    agreed: dict[str, list[tuple[str, Setting]]] = {}
    for result in results:
        for issue, option in (result.deal or {}).items():
            agreed.setdefault(issue, []).append((option, result.setting))
    found = []
    for issue, options in agreed.items():
        is_range = bool(stakes and issue in stakes.ranges)
        order = list(stakes.points[issue]) if stakes and not is_range else []
        named = sorted(
            {option for option, _ in options}, key=float if is_range else order.index if order else str
        )
        words = {option: scenario.value(issue, option) for option in named}
        words = _bands(words) if is_range else words
        tallies = commonest(Instance(words[option], setting, "") for option, setting in options)
        shown = sorted(tallies[:MOST_LINES], key=lambda tally: list(words.values()).index(tally.words))
        found.append(Terms(issue, shown, sum(tally.total for tally in tallies[MOST_LINES:])))
    return found


def _bands(words: dict[str, str]) -> dict[str, str]:
    """Few deals share a number, so neighbours are named together: "$7,850 to $8,200". `words` is in order."""
    if len(words) <= MOST_LINES:
        return words
    low, *_, high = map(float, words)
    banded: dict[str, str] = {}
    for _, band in groupby(
        words, lambda at: min(int((float(at) - low) / (high - low) * MOST_LINES), MOST_LINES - 1)
    ):
        options = list(band)
        banded |= dict.fromkeys(options, " to ".join(dict.fromkeys([words[options[0]], words[options[-1]]])))
    return banded


def mistakes(results: Sequence[Result]) -> list[Tally]:
    return commonest(
        Instance(title, result.setting, row.name)
        for result in results
        for row in result.rows
        for title in row.mistakes or ()
    )
