"""Checking the issues that are ranges of numbers, and writing out a haggle's short form."""

import math
from decimal import Decimal
from itertools import pairwise
from typing import Any

from dialman.core.scale import decimal
from dialman.core.shape import Mistakes, within
from dialman.domains.negotiation.game.preferences import MOST_CORNERS
from dialman.domains.negotiation.spec import Points, Span, Spec
from dialman.text import figure

MOST_STEPS = 1_000_000
LARGEST_VALUE = 10**12
LARGEST_LIMIT = 300_000_000  # so that points, which span the range, stay within their own limit
MOST_DECIMALS = 6
LONGEST_UNIT = 20
LIMITS = ("at_least", "at_most")
SMALL_SUM = 50  # a haggle whose range ends below this goes in hundredths


def with_haggle_defaults(data: dict[str, Any]) -> dict[str, Any]:
    """The short form leaves out what is otherwise required."""
    roles = data.get("roles")
    if not isinstance(roles, dict) or not all(isinstance(role, dict) for role in roles.values()):
        return data
    if not any(limit in role for role in roles.values() for limit in LIMITS):
        return data
    roles = {name: {"no_deal": 0, **role} for name, role in roles.items()}
    return {"issues": {"price": {}}, **data, "roles": roles}


def expand_haggle(spec: Spec, mistakes: Mistakes) -> None:
    """Where the roles have limits, give each a point for every unit by which the deal beats its own."""
    floors = [role.at_least for role in spec.roles.values() if role.at_least is not None]
    ceilings = [role.at_most for role in spec.roles.values() if role.at_most is not None]
    if not (floors or ceilings):
        return
    issue, span = next(iter(spec.issues.items()), ("", None))
    if len(spec.issues) != 1 or not isinstance(span, Span):
        remedy = "Leave out [issues], or give points in place of at_least and at_most."
        mistakes.add("issues", f"limits are for a haggle over one range. {remedy}")
    for name, role in spec.roles.items():
        place = within("roles", name)
        if (role.at_least is None) == (role.at_most is None) or not (floors and ceilings):
            mistakes.add(place, "in a haggle, give the seller at_least and the buyer at_most, one each.")
        elif role.points or role.no_deal:
            mistakes.add(place, "the limit decides the points. Remove either it, or points and no_deal.")
        for key in LIMITS:
            mistakes.bounded(f"{place}.{key}", getattr(role, key), -LARGEST_LIMIT, LARGEST_LIMIT)
    mistakes.report()
    assert isinstance(span, Span)
    _fill_in(span, floors + ceilings)
    assert span.low is not None and span.high is not None
    for name, role in spec.roles.items():
        limit, sign = (floors[0], 1) if role.at_most is None else (ceilings[0], -1)
        if not span.low <= limit <= span.high:
            ends = f"{figure(span.low)} to {figure(span.high)}"
            mistakes.add(within("roles", name), f"its limit is outside {ends}. Widen the range of {issue}.")
        role.points = {issue: [(end, sign * (end - limit)) for end in (span.low, span.high)]}


def _fill_in(span: Span, limits: list[float]) -> None:
    """The range is public, so its ends are coarse round numbers, well away from both limits."""
    unit = Decimal(10) ** decimal(max(map(abs, limits)) or 1.0).adjusted()
    least, most = decimal(min(limits)), decimal(max(limits))
    if span.low is None:
        span.low = float(math.floor((least - abs(least) / 2) / unit) * unit)
    if span.high is None:
        span.high = float((math.floor((most + abs(most) * Decimal("0.4")) / unit) + 1) * unit)
    if span.step is None and 0 < (width := span.high - span.low) < math.inf:
        finest = 0.01 if span.high < SMALL_SUM else 1.0
        span.step = max(finest, 10.0 ** math.ceil(math.log10(width / MOST_STEPS)))


def check_span(span: Span, place: str, mistakes: Mistakes) -> None:
    if span.low is None or span.high is None:
        mistakes.add(place, "a range needs both its ends. Write such as: { from = 3000, to = 15000 }")
        return
    step = 1.0 if span.step is None else span.step
    numbers = (span.low, span.high, step)
    if not all(abs(number) <= LARGEST_VALUE and round(number, MOST_DECIMALS) == number for number in numbers):
        mistakes.add(place, f"use numbers of up to {LARGEST_VALUE:,}, with at most {MOST_DECIMALS} decimals.")
    elif span.low >= span.high or step <= 0:
        mistakes.add(place, "a range runs upward. Make `to` greater than `from`, and `step` greater than 0.")
    elif (steps := (decimal(span.high) - decimal(span.low)) / decimal(step)) > MOST_STEPS:
        mistakes.add(place, f"this has {steps:,.0f} steps, and the limit is {MOST_STEPS:,}. Raise the step.")
    elif steps % 1:
        path = f"steps of {figure(step)} from {figure(span.low)} miss {figure(span.high)}"
        mistakes.add(place, f"{path}. Change `step` or `to`.")
    if len(span.unit) > LONGEST_UNIT:
        mistakes.add(
            place, f'the unit is too long. Write such as "$", "%" or "months", in {LONGEST_UNIT} characters.'
        )


def check_corners(span: Span, points: Points, place: str, mistakes: Mistakes) -> None:
    """Puts the pairs in order of value."""
    scale, pairs = span.scale, [pair for pair in points if isinstance(pair, tuple)]
    example = f"[[{scale[0]}, 0], [{scale[-1]}, 100]]"
    pairs.sort()
    if len(pairs) < max(len(points), 2):
        mistakes.add(place, f"a range takes two or more [value, points] pairs. Write such as: {example}")
    elif len(pairs) > MOST_CORNERS:
        mistakes.add(place, f"there are {len(pairs):,} pairs, and the limit is {MOST_CORNERS}. Remove some.")
    elif not all(abs(value) <= LARGEST_VALUE for value, _ in pairs):
        mistakes.add(place, f"a value is out of range. Keep them from {scale[0]} to {scale[-1]}.")
    elif twice := [one for (one, _), (other, _) in pairwise(pairs) if one == other]:
        mistakes.add(place, f"the value {figure(twice[0])} is there twice. Remove one.")
    elif decimal(pairs[0][0]) > scale.low or decimal(pairs[-1][0]) < scale.high:
        found = (
            f"these pairs cover {figure(pairs[0][0])} to {figure(pairs[-1][0])}, which is not the whole range"
        )
        mistakes.add(place, f"{found}. Give the value first and include both ends, such as: {example}")
    else:
        points[:] = pairs
