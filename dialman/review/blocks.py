"""The parts of a page, which text, Markdown and HTML each lay out in their own way."""

from typing import NamedTuple

from dialman.core.feedback import Lesson
from dialman.review.charts import Chart
from dialman.review.debrief import round_of


class Heading(NamedTuple):
    text: str
    level: int = 2


class Table(NamedTuple):
    columns: list[str]
    rows: list[list[str]]
    numeric: tuple[int, ...]  # the columns that hold numbers


class Items(NamedTuple):
    lines: list[str]


class Tip(NamedTuple):
    """A lesson as it is read."""

    advice: str
    said: str
    happened: str
    better: str

    @classmethod
    def of(cls, lesson: Lesson) -> "Tip":
        said = f"In round {round_of(lesson.turn)} you said: “{lesson.quote}”"
        return cls(lesson.advice, said, lesson.happened, f"Try: “{lesson.better}”")


class Advice(NamedTuple):
    tips: list[Tip]


class Folded(NamedTuple):
    """What a page keeps out of sight until it is asked for."""

    title: str
    blocks: "list[Block]"


Block = Heading | Table | Items | Advice | Folded | Chart | str
