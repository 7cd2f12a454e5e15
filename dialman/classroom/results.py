"""What came of each dialogue or meeting, and the row that each student has for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

import msgspec

from dialman.core.dialogue import Package, Stakes
from dialman.core.domain import Scenario
from dialman.core.frontier import worth
from dialman.core.zone import claimed, ends, limits
from dialman.review.debrief import Offer, unclaimed

Outcome = Literal["deal", "no deal", "unfinished", "no dialogue"]
Setting = Literal["pair", "face to face", "program", "no person"]
SETTINGS: tuple[Setting, ...] = get_args(Setting)


class Row(msgspec.Struct, kw_only=True):
    """Scores are None until the dialogue has ended, and points also where there are no packages."""

    file: str = ""  # within the folder
    dialogue: int | None = None  # from 1; of a sheet of deals, the line
    started: str = ""
    scenario: str
    role: str
    player: str
    partner: str = ""
    turns: int | None = None
    outcome: Outcome = "no dialogue"
    deal: Package | None = None
    score: float | None = None  # the total reward, with the cost of acts
    points: float | None = None
    partner_points: float | None = None
    unclaimed: float | None = None
    costly_moves: int | None = None
    cost: float | None = None  # of those moves together
    name: str
    setting: Setting | None = None
    undos: int | None = None
    hints: int | None = None
    mistakes: list[str] | None = None  # the titles of the lessons that their review shows
    opening: float | None = (
        None  # their first whole offer: its price in a haggle, or else their points for it
    )
    share: float | None = None  # of the gain in a deal, from 0 to 1, as their review gives it
    roster: dict[str, str] = {}  # their other cells there, which are never for the page


class Summary(msgspec.Struct):
    dialogues: list[Row]
    problems: list[str]  # what was left out, cut short or set apart, each with its cause


@dataclass
class Result:
    """One dialogue, or one meeting face to face. Whatever has two sides is as the first role sees it."""

    scenario: Scenario
    setting: Setting
    outcome: Outcome
    rows: list[Row] = field(default_factory=list)
    scores: dict[int, float] = field(default_factory=dict)  # by side, each student's once it has ended
    stakes: Stakes | None = None  # once it has ended, where there are packages
    deal: Package | None = None
    opener: str | None = None  # the role that made the first whole offer

    @property
    def ended(self) -> bool:
        return self.outcome in ("deal", "no deal")

    @property
    def names(self) -> str:
        return " and ".join(row.name for row in self.rows)

    @property
    def points(self) -> tuple[float, float]:
        assert self.stakes
        return worth(self.stakes, self.deal)

    def measure(self, package: Package, side: int) -> float:
        """A haggle's price, or else the points of `side`."""
        assert self.stakes
        return float(*package.values()) if limits(self.stakes) else worth(self.stakes, package)[side]

    def settle(self, stakes: Stakes, offers: Sequence[Offer] = ()) -> None:
        """Give the rows their points, shares and opening offers."""
        self.stakes, self.opener = stakes, offers[0].role if offers else None
        points, left = self.points, unclaimed(stakes, self.deal)
        for row in self.rows:
            side = self.scenario.side(row.role)
            row.points, row.partner_points = points[side], points[1 - side]
            row.unclaimed = left.value if left else 0.0
            row.opening = next((self.measure(o.package, side) for o in offers if o.role == row.role), None)
            row.share = None if (share := self._share(side)) is None else round(share, 4)

    def _share(self, side: int) -> float | None:
        """Of a haggle's zone, or else of both sides' gains over no deal. A loss counts as no gain."""
        assert self.stakes
        gains = [
            max(round(own - least, 6), 0) for own, least in zip(self.points, self.stakes.no_deal, strict=True)
        ]
        if not (self.deal and any(gains)):
            return None
        if not limits(self.stakes):
            return gains[side] / sum(gains)
        best, worst = ends(self.stakes)[:: -1 if side else 1]
        is_zone = worth(self.stakes, best)[side] > worth(self.stakes, worst)[side]
        return claimed(self.deal, best, worst) if is_zone else None
