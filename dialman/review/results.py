"""What the coach finds. Values are expected total rewards, for the seat that is coached."""

from typing import Literal

import msgspec

from dialman.core.feedback import Feedback
from dialman.review.debrief import Debrief

MOST_TURNING_POINTS = MOST_LESSONS = 3

Verdict = Literal["best", "good", "inaccuracy", "mistake", "blunder", "unsure"]
COSTLY: tuple[Verdict, ...] = ("inaccuracy", "mistake", "blunder")


class Option(msgspec.Struct, frozen=True):
    """A turn that the player could make."""

    line: str  # as it would be typed
    value: float | None  # None where there is too little experience to say
    margin: float | None  # half of the value's 95% interval, where one is known
    reason: str
    words: str = ""  # what the reader is shown, where that is not `line`
    sentence: str = ""  # a way to say it, for someone who writes English
    followed: bool = False  # the reader was tried on that sentence, and took it for `line`

    @property
    def shown(self) -> str:
        return f"“{self.sentence}”" if self.sentence else self.words or self.line


class Hint(msgspec.Struct, frozen=True):
    role: str
    against: str  # the kind of partner, as a phrase such as "the simulated altruist"
    options: list[Option]  # the best first
    basis: str  # where the values come from, in a sentence or two
    provisional: bool = False  # a thorough hint would know more

    @property
    def in_english(self) -> bool:
        return any(option.sentence for option in self.options)


class Judgement(msgspec.Struct, frozen=True):
    """One turn of the reviewed seat."""

    value: float  # of the turn as it was played
    cost: float  # against the best turn found; never below 0
    margin: float  # half of the cost's 95% interval
    verdict: Verdict  # `unsure` where the interval is too wide to tell a good turn from a costly one
    better: Option | None  # where the turn was costly
    fault: str = ""  # why it is an inaccuracy, where its own cost would not make it one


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


class FirstLook(msgspec.Struct, frozen=True, kw_only=True):
    """The part of a review that has no figures."""

    feedback: Feedback  # with at most `MOST_LESSONS`
    title: str
    role: str
    debrief: Debrief | None
    provisional: bool = False  # the lessons of this kind of scenario need play-outs


class Review(FirstLook, frozen=True, kw_only=True):
    against: str
    basis: str
    opening: float  # the expected reward before the first turn
    steps: list[Step]
    ending: str
    score: float | None  # the total reward, once the dialogue is over

    @property
    def expected(self) -> list[float]:
        """The expected reward before the first turn, and after each."""
        return [self.opening, *(step.expected for step in self.steps)]

    @property
    def turning_points(self) -> list[Step]:
        return [step for step in self.steps if step.turning_point]
