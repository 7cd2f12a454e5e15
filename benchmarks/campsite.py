"""`campsite`, policy against policy, for all 36 pairs of priorities and both openers: python benchmarks/campsite.py"""

from itertools import chain, permutations, product
from statistics import mean

from dialman.runtime.meeting import Meeting, Plan
from dialman.runtime.opening import open_session
from dialman.runtime.session import Session
from dialman.scenarios import load_scenario


def all_packages(stakes):
    """Each package, with its points for both sides."""
    for options in product(*stakes.points.values()):
        package = dict(zip(stakes.points, options, strict=True))
        yield package, points_of(stakes, package)


def points_of(stakes, package):
    if package is None:
        return stakes.no_deal
    return tuple(
        map(sum, zip(*(stakes.points[issue][option] for issue, option in package.items()), strict=True))
    )


def self_play():
    scenario = load_scenario("campsite")
    lineup = open_session(scenario, player="campsite-second", log=False).players
    ends = {opener: [] for opener in scenario.roles}
    for opener, *orders in product(scenario.roles, *[list(permutations(scenario.issues))] * 2):
        priorities = dict(zip(scenario.roles, orders, strict=True))
        session = Session(Meeting(scenario, lineup, Plan(len(ends[opener]), opener, priorities)), 0)
        while not session.done:
            session.step()
        stakes, deal = session.dialogue.stakes(0), session.dialogue.deal()
        got = points_of(stakes, deal)
        beaten = any(a >= got[0] and b >= got[1] and (a, b) != got for _, (a, b) in all_packages(stakes))
        ends[opener].append((deal is not None, not beaten, *got, len(session.turns)))
    for label, rows in [
        *((f"{role} opens", rows) for role, rows in ends.items()),
        ("both", [*chain(*ends.values())]),
    ]:
        agreed, _, first, second, turns = map(mean, zip(*rows, strict=True))
        optimal = mean(row[1] for row in rows if row[0])
        print(
            f"{label:13} agreed {agreed:.1%}, Pareto-optimal {optimal:.1%}, "
            f"points {first:.2f} and {second:.2f}, {turns:.1f} turns"
        )


if __name__ == "__main__":
    self_play()
