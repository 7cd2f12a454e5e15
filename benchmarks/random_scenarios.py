"""Random negotiation scenarios for the benchmarks. They share no code with those that the policies trained on."""

import math

import numpy as np

from dialman.scenarios import scenario_from

ROLES = ("us", "them")
MOST_PACKAGES = 3000  # several peers list and sort every package in each dialogue


def build(name, points, no_deal, **fields):
    """`points` is by role, issue and option. A best package is worth 100."""
    data = {
        "kind": "negotiation",
        "name": name,
        "issues": {
            f"i{at}": [f"o{option}" for option in range(len(row))] for at, row in enumerate(points[0])
        },
        "roles": {
            role: {
                "no_deal": 100 * float(least),
                "points": {f"i{at}": (100 * row).tolist() for at, row in enumerate(rows)},
            }
            for role, rows, least in zip(ROLES, points, no_deal, strict=True)
        },
    }
    return scenario_from(data | fields, name)


def opposed(seed, **fields):
    """Opposed orders, different top priorities, and no deal worth 20 to 30."""
    draw = np.random.default_rng(seed)
    issues, options = ((3, 4), (4, 3), (5, 4), (4, 5))[seed % 4]
    weights = draw.dirichlet([2] * issues, 2)
    while weights[0].argmax() == weights[1].argmax():
        weights = draw.dirichlet([2] * issues, 2)
    points = [
        [
            weight * np.array([0, *np.sort(draw.uniform(0.1, 0.9, options - 2)), 1])[::direction]
            for weight in own
        ]
        for own, direction in zip(weights, (1, -1), strict=True)
    ]
    return build(f"opposed-{seed}", points, draw.uniform(0.2, 0.3, 2), **fields)


def anac_shaped(seed, **fields):
    """As in ANAC's scenarios, 29% of issues have opposed orders and 8% the same, and over half value no deal."""
    draw, sizes = np.random.default_rng(seed), [MOST_PACKAGES + 1]
    while math.prod(sizes) > MOST_PACKAGES:
        issues = draw.choice([1, 2, 3, 4, 5, 6], p=[0.06, 0.04, 0.15, 0.25, 0.3, 0.2])
        sizes = draw.integers(3, 7 if issues > 1 else 12, issues).tolist()
    weights, points = draw.dirichlet([1.5] * len(sizes), 2), ([], [])
    for issue, size in enumerate(sizes):
        ours, theirs = (np.sort([*draw.uniform(0.05, 1, size - 1), 1]) for _ in ROLES)
        order, listing = draw.random(), draw.permutation(size)
        theirs = theirs[::-1] if order < 0.29 else theirs if order < 0.37 else draw.permutation(theirs)
        for rows, weight, row in zip(points, weights[:, issue], (ours, theirs), strict=True):
            rows.append(weight * row[listing])
    no_deal = 0 if draw.random() < 0.45 else draw.choice([0.25, 0.3, 0.4, 0.5, 0.5, 0.6, 0.7, 0.8])
    return build(f"anac-{seed}", points, (no_deal, no_deal), **fields)


def haggle(seed, **fields):
    """One price. The zone of agreement is 1% to 30% of the range, anywhere in its middle half."""
    draw = np.random.default_rng(seed)
    steps = int(draw.choice([200, 1000, 12_000]))
    zone = round(steps * 0.01 * 30 ** draw.random())
    lowest = round(draw.uniform(0.25 * steps, 0.75 * steps - zone))
    seller, buyer = (
        [[0, -lowest], [steps, steps - lowest]],
        [[0, lowest + zone], [steps, lowest + zone - steps]],
    )
    data = {
        "kind": "negotiation",
        "name": f"haggle-{seed}",
        "issues": {"price": {"from": 0, "to": steps, "step": 1}},
        "roles": {
            role: {"no_deal": 0, "points": {"price": pairs}}
            for role, pairs in zip(ROLES, (seller, buyer)[:: 1 - seed % 2 * 2], strict=True)
        },
    }
    return scenario_from(data | fields, data["name"])
