"""What the coach finds. Values are expected total rewards, for the seat that is coached."""

from typing import Literal

import msgspec

from dialman.review.debrief import Debrief

MOST_TURNING_POINTS = 3

Verdict = Literal["best", "good", "inaccuracy", "mistake", "blunder", "unsure"]
COSTLY: tuple[Verdict, ...] = ("inaccuracy", "mistake", "blunder")


class Option(msgspec.Struct, frozen=True):
    """A turn that the player could make."""

    line: str  # as it would be typed
    value: float | None  # None where there is too little experience to say
    margin: float | None  # half of the value's 95% interval, where one is known
    reason: str
    words: str = ""  # what the reader is shown, where that is not `line`

    @property
    def shown(self) -> str:
        return self.words or self.line


class Hint(msgspec.Struct, frozen=True):
    role: str
    against: str  # the kind of partner, as a phrase such as "the simulated altruist"
    options: list[Option]  # the best first
    basis: str  # where the values come from, in a sentence or two
    provisional: bool = False  # a thorough hint would know more


class Judgement(msgspec.Struct, frozen=True):
    """One turn of the reviewed seat."""

    value: float  # of the turn as it was played
    cost: float  # against the best turn found; never below 0
    margin: float  # half of the cost's 95% interval
    verdict: Verdict  # `unsure` where the interval is too wide to tell a good turn from a costly one
    better: Option | None  # where the turn was costly


class Step(msgspec.Struct, frozen=True):
    """One turn of either side."""

    turn: int  # from 0, as in the transcript; people are shown `turn + 1`
    role: str
    line: str
    text: str
    expected: float  # for the reviewed seat, after this turn
    swing: float  # the change in that over this turn
    judgement: Judgement | None  # None for the partner's turns
    turning_point: bool = False
    words: str = ""  # what the reader is shown, where that is not `line`

    @property
    def shown(self) -> str:
        return self.words or self.line


class Review(msgspec.Struct, frozen=True):
    title: str
    role: str
    against: str
    basis: str
    opening: float  # the expected reward before the first turn
    steps: list[Step]
    ending: str
    score: float | None  # the total reward, once the dialogue is over
    debrief: Debrief | None

    @property
    def expected(self) -> list[float]:
        """The expected reward before the first turn, and after each."""
        return [self.opening, *(step.expected for step in self.steps)]

    @property
    def turning_points(self) -> list[Step]:
        return [step for step in self.steps if step.turning_point]
