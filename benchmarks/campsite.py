"""How the shipped trading policies treat each other, and people's strategies: python benchmarks/campsite.py

First `campsite`, policy against policy, for all 36 pairs of priorities and both openers. Then three scripts
in a person's seat, against each shipped scenario's default policy.
"""

from itertools import chain, permutations, product
from statistics import mean

from dialman.acts import Act
from dialman.runtime.opening import open_session
from dialman.runtime.session import Session
from dialman.scenarios import load_scenario

SEEDS = 24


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
        session = Session(scenario, lineup, 0, seed=0, first=opener, priorities=priorities)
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


def offer(package):
    return "offer " + " ".join(f"{issue}={option}" for issue, option in package.items())


def accept_first(session, stakes):
    while not session.done:
        session.say("accept" if any(act.startswith("offer") for act in session.reply.acts) else "greet")


def repeat_demand(session, stakes):
    best, _ = max(all_packages(stakes), key=lambda pair: pair[1][0])
    while not session.done:
        session.say(offer(best))


def negotiate(session, stakes):
    """Ask, say what matters, argue for it, and give way on the issues that cost least and that they name."""
    own = {issue: {option: pair[0] for option, pair in row.items()} for issue, row in stakes.points.items()}
    ranked = sorted(own, key=lambda issue: -max(own[issue].values()))
    packages, theirs = list(all_packages(stakes)), []
    best = max(points[0] for _, points in packages)

    def guess(package):
        return sum(
            (3 - theirs.index(issue) if issue in theirs[:2] else 1)
            * (1 - own[issue][option] / max(own[issue].values()))
            for issue, option in package.items()
        )

    for turn in range(21):
        heard = [Act.parse(act) for act in session.reply.acts]
        theirs += [act.arguments[0].value for act in heard if act.kind == "state_preference"]
        wanted = best * (0.8 - 0.02 * turn)
        if session.done:
            return
        if points_of(stakes, session.dialogue.package(session.side))[0] >= wanted:
            session.say("accept")
            continue
        talk = f"ask; state {ranked[turn]}; " if turn < 2 else ""
        package = max((package for package, points in packages if points[0] >= wanted), key=guess)
        session.say(f"{talk}argue {ranked[turn % 2]}; {offer(package)}")


def strategies():
    scripts = (accept_first, repeat_demand, negotiate)
    print(f"\n{'points of':22}", *(f"{script.__name__:>14}" for script in scripts))
    for scenario in map(load_scenario, ("shop", "campsite", "job-offer")):
        for role in scenario.roles:
            session, means = open_session(scenario, role=role, seed=0, log=False), []
            for script in scripts:
                earned = []
                for _ in range(SEEDS):
                    session.new()
                    stakes = session.dialogue.stakes(session.side)
                    script(session, stakes)
                    deal = session.dialogue.deal() and session.dialogue.package(session.side)
                    earned.append(points_of(stakes, deal)[0])
                means.append(mean(earned))
            print(f"{scenario.name + ' ' + role:22}", *(f"{points:14.1f}" for points in means))


if __name__ == "__main__":
    self_play()
    strategies()
