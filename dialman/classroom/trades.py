"""The trades that a class's deals left on the table, in words that many deals can share."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from dialman.classroom.results import Result
from dialman.classroom.tallies import Instance, Tally, commonest
from dialman.core.dialogue import Stakes
from dialman.review.lessons import Change, missed_trades
from dialman.text import joined


def commonest_trades(results: Sequence[Result]) -> list[Tally]:
    known: dict[str, list[Change]] = {}
    return commonest(
        Instance(
            _words(result, trade),
            result.setting,
            result.names,
            sum(sum(each.gains) for each in trade),
            _changes(result, trade),
        )
        for result in results
        if result.deal and result.rows[0].unclaimed
        for trade in _smallest_trades(result, known)
    )


def _smallest_trades(result: Result, known: dict[str, list[Change]]) -> Iterator[list[Change]]:
    """Those on one issue, or on two others. The best trade of all is seldom the same for two deals."""
    stakes, deal = result.stakes, result.deal
    assert stakes and deal

    def within(*issues: str) -> list[Change]:
        terms = {issue: deal[issue] for issue in issues}
        ranges = {issue: scale for issue, scale in stakes.ranges.items() if issue in issues}
        part = Stakes({issue: stakes.points[issue] for issue in issues}, stakes.no_deal, ranges)
        if (key := repr((part, terms))) not in known:
            known[key] = missed_trades(part, terms)
        return known[key]

    opposed = [issue for issue in deal if not within(issue)]
    shared = [within(issue) for issue in deal if issue not in opposed]
    swaps = [trade for pair in combinations(opposed, 2) if (trade := within(*pair))]
    yield from filter(None, shared + swaps or [within(*deal)])


def _words(result: Result, trade: list[Change]) -> str:
    scenario = result.scenario
    if len(trade) == 1:
        [(issue, _, better, gains)] = trade
        term = scenario.describe({issue: better})
        if min(gains) > 0:
            return f"Both wanted {term}"
        return f"{term} would have helped {scenario.roles[gains[1] > 0]} at no cost"
    wins = [[change.issue for change in trade if change.gains[side] > 0] for side in (0, 1)]
    if scenario.divides:  # pairs need different things, so an issue's name says nothing
        first, second = sorted(
            joined(sorted(str(priorities(result, side).index(issue) + 1) for issue in wins[side]))
            for side in (0, 1)
        )
        return f"One side gains on its priority no. {first}, the other on its no. {second}"
    first, second = (joined(issues).replace("_", " ") for issues in wins)
    return f"{scenario.roles[0]} gains on {first}, {scenario.roles[1]} on {second}"


def _changes(result: Result, trade: list[Change]) -> str:
    scenario = result.scenario
    whose = f"{scenario.roles[0]}'s " * scenario.divides
    return joined(
        [
            f"{whose}{issue.replace('_', ' ')} from {scenario.value(issue, agreed)} to {scenario.value(issue, better)}"
            for issue, agreed, better, _ in trade
        ]
    )


def priorities(result: Result, side: int) -> list[str]:
    """Divided issues, from the one that is worth most to a side."""
    assert result.stakes
    points = result.stakes.points
    return sorted(points, key=lambda issue: -max(pair[side] for pair in points[issue].values()))
