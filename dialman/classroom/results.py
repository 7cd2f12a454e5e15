"""What came of each dialogue or meeting, and the row that each student has for it."""

from dataclasses import dataclass, field
from typing import Literal, get_args

import msgspec

from dialman.core.dialogue import Package, Stakes
from dialman.core.domain import Scenario
from dialman.core.frontier import worth
from dialman.review.debrief import unclaimed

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
    mistakes: list[str] | None = None  # the titles of the coach's lessons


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

    def settle(self, stakes: Stakes) -> None:
        """Give the rows their points."""
        self.stakes = stakes
        points, left = self.points, unclaimed(stakes, self.deal)
        for row in self.rows:
            side = self.scenario.side(row.role)
            row.points, row.partner_points = points[side], points[1 - side]
            row.unclaimed = left.value if left else 0.0
