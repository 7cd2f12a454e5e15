"""The shape of a negotiation scenario's TOML file."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct, field

from dialman.core.scale import Scale, decimal

Option = str | int | float | bool
Sentences = list[str]
Points = list[float | tuple[float, float]]  # one for each option or, of a range, (value, points) pairs


class Span(Struct, forbid_unknown_fields=True, dict=True):
    """A range of numbers. Only a haggle's short form may leave out its ends."""

    low: float | None = field(name="from", default=None)
    high: float | None = field(name="to", default=None)
    step: float | None = None
    unit: str = ""  # such as $, % or months

    @cached_property
    def scale(self) -> Scale:
        return Scale(*map(decimal, (self.low or 0, self.high or 0, self.step or 1)))


class Role(Struct, forbid_unknown_fields=True):
    no_deal: float
    points: dict[str, Points] = {}  # by issue; left out where `priorities` is set
    at_least: float | None = None  # in a haggle's short form, the seller's limit
    at_most: float | None = None  # and the buyer's
    briefing: str = ""
    arguments: dict[str, dict[str, Sentences]] = {}  # by issue and option; `any` serves all of an issue's
    wording: dict[str, Sentences] = {}  # this role's own, in place of the scenario's


class Stance(Struct, forbid_unknown_fields=True):
    """The paper's cultural norm. Options are named from the user's side: `own`, `middle` or `other`."""

    supports: Literal["own", "middle", "other"]
    persuaded_to: Literal["own", "middle", "other"] | None = None
    threshold: int = 4  # the counter's value that persuades
    setback: int = 4  # what an argument for the user's own option takes off the counter


class Profile(Struct, forbid_unknown_fields=True):
    """A simulated partner that trades. What is left out has the individualist's value."""

    care: float | None = None  # the weight that it gives the other side's points, from 0 to 1
    openness: float | None = None  # how far arguments move it, from 0 to 1
    patience: int | None = None  # turns without progress before it walks away


class Spec(Struct, forbid_unknown_fields=True, dict=True):
    kind: str
    issues: dict[str, list[Option] | Span]
    roles: dict[str, Role]
    name: str = ""
    title: str = ""
    briefing: str = ""  # read by both sides
    rounds: int | None = None  # turns for each side; 20 unless `acts` is set
    acts: int | None = None  # a deadline in acts of both sides, as in the paper
    act_cost: float = 0
    known: Literal["orders", "nothing"] = "orders"  # what a policy is told of its partner's points
    # Each issue's options are 0 to n units, of which the speaker keeps some and the other side gets the rest.
    # Each side draws an order of the issues, whose units are then worth these points.
    priorities: list[float] = []
    stances: dict[str, Stance] = {}  # for one issue whose points both sides know
    profiles: dict[str, Profile] = {}
    corpus: str | None = None
    test_corpus: str | None = None
    labels: dict[str, dict[str, str]] = {}  # by issue and option: how sentences say it
    synonyms: dict[str, dict[str, list[str]]] = {}  # by issue, then by option or the issue's own name
    wording: dict[str, Sentences] = {}  # by kind of act

    @cached_property
    def spellings(self) -> dict[tuple[str, str], str]:
        """By issue and option as they are typed, how the file wrote them. An issue itself has the option ""."""
        return {}

    def spelling(self, issue: str, option: str = "") -> str:
        return self.spellings.get((issue, option), option or issue)

    def options(self, issue: str) -> Sequence[str]:
        options = self.issues[issue]
        return options.scale if isinstance(options, Span) else tuple(map(str, options))

    def corners(self, side: int, issue: str) -> list[tuple[float, float]]:
        """A side's (position, points) pairs, from the first option to the last. Divided units count themselves."""
        options, role = self.options(issue), list(self.roles.values())[side]
        points: Sequence[float | tuple[float, float]] = role.points.get(issue) or range(len(options))
        if not isinstance(options, Scale):
            return [(place, float(each)) for place, each in enumerate(points) if not isinstance(each, tuple)]
        pairs = [(options.position(decimal(each[0])), each[1]) for each in points if isinstance(each, tuple)]
        last, (places, worths) = len(options) - 1, zip(*pairs, strict=True)
        first_points, last_points = np.interp([0, last], places, worths).tolist()
        return [(0, first_points), *(pair for pair in pairs if 0 < pair[0] < last), (last, last_points)]
