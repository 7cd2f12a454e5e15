"""The charts of a review, as layers of points."""

from typing import Literal, NamedTuple

import numpy as np

from dialman.review.debrief import Debrief, Haggle, Point, round_of
from dialman.review.results import COSTLY, Review
from dialman.text import rough

Mark = Literal[
    "curve", "costly", "turning", "package", "frontier", "mine", "theirs", "better", "nash", "deal",
    "my_limit", "their_limit",
]  # fmt: skip
LIMITS: tuple[Mark, Mark] = ("my_limit", "their_limit")  # drawn as lines, with no marks
MOST_NOTED = 12  # rounds, beyond which the offers' figures would run together
_PATHS: dict[Mark, str] = {"mine": "your offers", "theirs": "their offers"}


class Layer(NamedTuple):
    mark: Mark
    label: str
    points: list[Point]
    joined: bool = False
    notes: tuple[str, ...] = ()  # beside the first points, where there is room


class Chart(NamedTuple):
    across: str
    up: str
    layers: list[Layer]  # later ones are drawn on top; none is empty
    band: Point | None = None  # a stretch of the upward axis to shade

    def span(self, axis: int) -> tuple[float, float]:
        values = [point[axis] for layer in self.layers for point in layer.points]
        low, high = min(values), max(values)
        return (low, high) if high - low >= 1e-6 else (low - axis, high + 1)

    def ticks(self, axis: int, most: int) -> list[float]:
        return round_ticks(*self.span(axis), most)


def round_ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers from `low` to `high`, `most` of them at most."""
    unit = 10.0 ** np.floor(np.log10((high - low) / most))
    step = next(unit * times for times in (1, 2, 5, 10, 20) if (high - low) / (unit * times) < most)
    step = max(step, 1.0) if high - low >= 1 else step
    counts = range(int(np.ceil(low / step)), int(np.floor(high / step)) + 1)
    return [float(count * step) for count in counts] or [low, high]


def reward_chart(review: Review) -> Chart:
    costly = [step for step in review.steps if step.judgement and step.judgement.verdict in COSTLY]
    layers = [
        Layer("curve", "", list(enumerate(review.expected)), joined=True),
        Layer("costly", "costly move", [(step.turn + 1, step.expected) for step in costly]),
        Layer("turning", "turning point", [(step.turn + 1, step.expected) for step in review.turning_points]),
    ]
    return Chart("turn", f"{review.role}'s expected reward", [layer for layer in layers if layer.points])


def offers_chart(debrief: Debrief) -> Chart:
    return haggle_chart(debrief, debrief.haggle) if debrief.haggle else frontier_chart(debrief)


def haggle_chart(debrief: Debrief, haggle: Haggle) -> Chart:
    """Each side's offers round by round, between both limits."""
    last = round_of(debrief.turns - 1)
    issue, ends = haggle.issue, (1, max(last, 2))
    layers = [
        Layer(
            mark, f"{whose} limit, {debrief.value(issue, limit)}", [(end, float(limit)) for end in ends], True
        )
        for mark, whose, limit in zip(LIMITS, ("your", "their"), haggle.limits, strict=True)
    ]
    for (mark, label), role in zip(_PATHS.items(), debrief.roles, strict=True):
        offers = {
            round_of(offer.turn): offer.package[issue] for offer in debrief.offers if offer.role == role
        }
        values = list(offers.values())
        notes = (
            debrief.value(issue, now) * (now != was) for was, now in zip(["", *values], values, strict=False)
        )
        points = [(float(at), float(value)) for at, value in offers.items()]
        layers.append(Layer(mark, label, points, True, tuple(notes) if last <= MOST_NOTED else ()))
    if deal := debrief.deal:
        layers.append(
            Layer("deal", f"deal, {debrief.value(issue, deal[issue])}", [(last, float(deal[issue]))])
        )
    low, high = sorted(map(float, haggle.limits))
    band = (low, high) if haggle.overlap else None
    return Chart("round", issue.replace("_", " "), [layer for layer in layers if layer.points], band)


def frontier_chart(debrief: Debrief) -> Chart:
    (least, their_least), left, nash = debrief.no_deal, debrief.unclaimed, debrief.nash
    across, up = ([min(axis), max(axis)] for axis in zip(debrief.no_deal, *debrief.packages, strict=True))
    layers = [
        Layer("package", "package", debrief.packages),
        Layer("my_limit", f"your walk-away value, {rough(least)}", [(least, end) for end in up], True),
        Layer("their_limit", f"theirs, {rough(their_least)}", [(end, their_least) for end in across], True),
        Layer("frontier", "Pareto frontier", debrief.frontier, joined=True),
    ]
    for (mark, label), role in zip(_PATHS.items(), debrief.roles, strict=True):
        path = [offer.points for offer in debrief.offers if offer.role == role]
        layers.append(Layer(mark, label, path, True, ("first",)))
    if left and not (nash and nash.points == left.points):
        layers.append(Layer("better", f"better for {'both' if all(left.gains) else 'one'}", [left.points]))
    if nash:
        layers.append(Layer("nash", "Nash point" + ", at the deal" * debrief.at_nash, [nash.points]))
    layers.append(Layer("deal", "deal" if debrief.deal else "no deal", [debrief.result]))
    me, other = debrief.roles
    return Chart(
        f"your points ({me})", f"their points ({other})", [layer for layer in layers if layer.points]
    )
