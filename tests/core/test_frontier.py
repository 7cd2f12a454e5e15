import itertools

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from dialman.core.dialogue import Stakes
from dialman.core.frontier import MOST_PLOTTED, cloud, frontier, worth
from dialman.review.debrief import unclaimed

LEASE = Stakes(
    {
        "rent": {"low": (70, 0), "middle": (30, 25), "high": (0, 40)},
        "term": {"short": (30, 0), "long": (0, 60)},
    },
    (25, 20),
)


def stakes_of(rows):
    return Stakes(
        {f"i{n}": {f"o{m}": pair for m, pair in enumerate(row)} for n, row in enumerate(rows)}, (0, 0)
    )


def every_package(stakes):
    return [
        dict(zip(stakes.points, words, strict=True)) for words in itertools.product(*stakes.points.values())
    ]


pairs = st.tuples(st.integers(-9, 9), st.integers(-9, 9))
small_stakes = st.lists(st.lists(pairs, min_size=1, max_size=4), min_size=1, max_size=4).map(stakes_of)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(small_stakes, st.integers(0, 1000))
def test_frontier_cloud_and_trade_agree_with_listing_every_package(stakes, choice):
    packages = every_package(stakes)
    points = {worth(stakes, package) for package in packages}
    unbeaten = [p for p in points if not any(q != p and q[0] >= p[0] and q[1] >= p[1] for q in points)]
    best = frontier(stakes)
    assert [worth(stakes, best.package(n)) for n in range(len(best.points))] == sorted(unbeaten)
    assert set(map(tuple, cloud(stakes))) == points
    deal = packages[choice % len(packages)]
    mine, theirs = worth(stakes, deal)
    most = max(x + y - mine - theirs for x, y in points if x >= mine and y >= theirs)
    left = unclaimed(stakes, deal)
    assert (left.value if left else 0) == most


def test_the_trade_gives_each_side_the_issue_that_it_cares_about():
    left = unclaimed(LEASE, {"rent": "middle", "term": "short"})
    assert left.changes == {"rent": ("middle", "low"), "term": ("short", "long")}
    assert left.gains == (70 - 60, 60 - 25)


def test_with_no_deal_the_gain_is_over_both_sides_no_deal_points():
    left = unclaimed(LEASE, None)
    assert (left.package, left.gains) == ({"rent": "low", "term": "long"}, (70 - 25, 60 - 20))


def test_rounding_error_is_not_unclaimed_value():
    stakes = stakes_of([[(0.1, 0), (0.3, 0)], [(0.2, 1), (0, 1)]])
    assert unclaimed(stakes, {"i0": "o1", "i1": "o0"}) is None
    stakes = stakes_of([[(0.1, 1), (0.3, 0)], [(0.2, 0), (0, 1)]])
    assert unclaimed(stakes, {"i0": "o1", "i1": "o1"}) is None


def test_a_million_packages_are_thinned_for_the_plot_and_exact_on_the_frontier():
    rows = np.random.default_rng(0).random((6, 10, 2))
    stakes = stakes_of([[tuple(pair) for pair in row] for row in rows])
    assert 500 < len(cloud(stakes)) <= MOST_PLOTTED
    for weight in (0.0, 0.3, 0.5, 1.0):
        mix = np.array([weight, 1 - weight])
        assert np.isclose((frontier(stakes).points @ mix).max(), (rows @ mix).max(axis=1).sum())
