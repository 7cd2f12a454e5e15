"""The debrief that a teacher projects: one page of HTML that needs no other file and runs no script."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from statistics import median

import jinja2

from dialman.classroom import anchors, drawings, tallies
from dialman.classroom.drawings import Axis, Plane
from dialman.classroom.results import SETTINGS, Result, Setting
from dialman.classroom.summary import ClassResults
from dialman.classroom.trades import commonest_trades, priorities
from dialman.classroom.versions import Version
from dialman.core.zone import limits
from dialman.review.debrief import Point
from dialman.text import counted, figure, folded, harmless, rough

WIDTH, HEIGHT = 1280, 600
MOST_PLANES = 6
SETTING_WORDS: dict[Setting, str] = {
    "pair": "in pairs",
    "face to face": "face to face",
    "program": "against the computer",
    "no person": "between programs",
}


def page(found: ClassResults, *, names: bool) -> str:
    """Without `names`, it has no student's name, no file's name and no note that could hold either."""
    return _template().render(
        parts=[Part(version) for version in found.versions],
        names=names,
        rows=found.rows,
        silent=[row.name for row in found.rows if row.outcome == "no dialogue"],
        problems=found.problems,
    )


class Part:
    """All that the page shows of one version of a scenario."""

    def __init__(self, version: Version) -> None:
        self.scenario, self.title = version.scenario, version.marked(version.scenario.title)
        self.is_variant = version.number > 1
        self.outcomes = Counter(result.outcome for result in version.results)
        self.rows = [row for result in version.results for row in result.rows if row.outcome != "no dialogue"]
        self.students = len({(folded(row.name), *row.roster.values()) for row in self.rows})
        self.undos = sum(row.undos or 0 for row in self.rows)
        self.hints = sum(row.hints or 0 for row in self.rows)
        # Until a dialogue has ended, its points are secret.
        self.ended = ended = [result for result in version.results if result.ended]
        self.settings = [setting for setting in SETTINGS if any(r.setting == setting for r in ended)]
        self.stakes = stakes = ended[0].stakes if ended else None
        self.is_haggle = bool(stakes and limits(stakes))
        if not ended:
            return
        self.prices = drawings.price_line(ended, WIDTH) if self.is_haggle else None
        self.planes = _planes(ended) if stakes and not self.is_haggle else []
        self.anchors = anchors.anchors(ended)
        self.spreads = tallies.spreads(ended)
        scores = [score for spread in self.spreads for score in (*spread.scores, spread.walk_away)]
        self.spread_axis = Axis.over((score for score in scores if score is not None), 40, 600)
        self.dots = self.spread_axis.dots(spread.scores for spread in self.spreads)
        self.terms = [] if self.is_haggle else tallies.terms(ended)
        self.has_trades = bool(stakes and len(stakes.points) > 1)
        self.is_coached = any(row.mistakes is not None for row in self.rows)
        self.trades, self.mistakes = commonest_trades(ended), tallies.mistakes(ended)

    def count(self, outcome: str, setting: Setting) -> int:
        return sum(result.outcome == outcome and result.setting == setting for result in self.ended)

    @property
    def on_frontier(self) -> int:
        return sum(result.outcome == "deal" and not result.rows[0].unclaimed for result in self.ended)

    @property
    def issue(self) -> str:
        assert self.stakes
        return next(iter(self.stakes.points))

    def price(self, value: float) -> str:
        return self.scenario.value(self.issue, figure(value, grouped=False))

    def measure(self, value: float) -> str:
        """See `Result.measure`."""
        return self.price(value) if self.is_haggle else figure(value)

    @property
    def points(self) -> list[tuple[str, list[tuple[str, float, float]]]]:
        """For each issue, its options with both sides' points. Divided goods are worth what their priority is."""
        assert self.stakes
        points = self.stakes.points
        if not self.scenario.divides:
            return [
                (issue, [(self.scenario.value(issue, option), *pair) for option, pair in options.items()])
                for issue, options in points.items()
            ]
        first, second = (
            sorted((abs(each["1"][side] - each["0"][side]) for each in points.values()), reverse=True)
            for side in (0, 1)
        )
        units = enumerate(zip(first, second, strict=True), 1)
        return [("one unit of", [(f"priority {rank}", *pair) for rank, pair in units])]

    def prices_of(self, results: Sequence[Result]) -> list[float]:
        return sorted(float(result.deal[self.issue]) for result in results if result.deal)

    def words(self, result: Result) -> str:
        """For a tooltip."""
        first, second = self.scenario.roles
        deal = self.scenario.describe(result.deal or {}) + f" for {first}" * self.scenario.divides
        mine, theirs = map(figure, result.points)
        return f"{deal}, {SETTING_WORDS[result.setting]}. Points: {first} {mine}, {second} {theirs}."

    def priorities(self, result: Result) -> list[str]:
        return [
            f"{role}: {', '.join(priorities(result, side))}" for side, role in enumerate(self.scenario.roles)
        ]


def _planes(results: Sequence[Result]) -> list[Plane]:
    """Where each pair has points of its own, a plane for each frontier or, with too many, one for all."""
    groups: dict[tuple[Point, ...], list[Result]] = {}
    known: dict[str, tuple[Point, ...]] = {}
    for result in results:
        assert result.stakes
        if (key := repr(result.stakes)) not in known:
            known[key] = drawings.frontier_of(result.stakes)
        groups.setdefault(known[key], []).append(result)
    if not 1 < len(groups) <= MOST_PLANES:
        return [drawings.plane(results, list(groups), WIDTH, HEIGHT)]
    ordered = sorted(groups, key=lambda line: -max(map(sum, line)))
    return [drawings.plane(groups[line], [line], 640, 370) for line in ordered]


def _plain(value: object) -> object:
    return harmless(value) if type(value) is str else value


@cache
def _template() -> jinja2.Template:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("dialman.classroom"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_plain,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"figure": figure, "rough": rough, "counted": counted, "median": median}
    templates.globals |= {
        "WIDTH": WIDTH,
        "anchors": anchors,
        "STACK_ROOM": drawings.STACK_ROOM,
        "MOST_LINES": tallies.MOST_LINES,
        "SETTING_WORDS": SETTING_WORDS,
    }
    return templates.get_template("debrief.html")
