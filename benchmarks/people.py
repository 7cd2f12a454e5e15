"""Scripted people for the benchmarks: skilled ones, steady conceders and lazy tricks.

Each is a function from a `Desk` to the typed line of one turn. None shares code with the simulated partners
that policies are trained against.
"""

from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from dialman.domains.negotiation.game.preferences import points_at
from dialman.domains.negotiation.game.table import option_of


@dataclass
class Desk:
    """What a person has in front of them. Packages are rows of `options`; only tricks read `their_gain`."""

    issues: dict  # the names of each issue's options
    options: np.ndarray  # [package, issue]
    points: np.ndarray  # own, [package, issue]
    gain: np.ndarray  # over no deal
    their_gain: np.ndarray
    rounds: int
    turn: int = 0
    last_answer: bool = False
    on_table: list = field(default_factory=list)
    their_priorities: list = field(default_factory=list)
    warned: bool = False
    warnings: int = 0  # so far
    history: list = field(default_factory=list)  # what they had offered at each turn so far

    @cached_property
    def ranked(self):
        return [list(self.issues)[issue] for issue in np.argsort(-np.ptp(self.points, axis=0), kind="stable")]

    @cached_property
    def nash(self):
        return int(np.argmax(self.gain.clip(0) * self.their_gain.clip(0)))

    @property
    def offered(self):
        return max((self.gain[package] for package in self.on_table), default=-np.inf)

    @property
    def closing(self):
        return self.last_answer or self.turn >= self.rounds - 1

    def words(self, package, only=None):
        terms = zip(self.issues.items(), self.options[package], strict=True)
        return " ".join(f"{issue}={names[at]}" for (issue, names), at in terms if only in (None, issue))

    def accept(self):
        best = max(self.on_table, key=self.gain.__getitem__)
        return f"accept {self.words(best)}" if len(self.on_table) > 1 else "accept"

    def trade(self, wanted):
        """Of the packages that gain `wanted`, the one that gives most on the issues that they said matter."""
        named = self.their_priorities[:2]
        weights = [3 - named.index(issue) if issue in named else 1 for issue in self.issues]
        given = (self.points.max(axis=0) - self.points) / np.ptp(self.points, axis=0).clip(1e-9)
        return int(np.argmax(np.where(self.gain >= min(wanted, self.gain.max()), given @ weights, -1)))

    def demand(self, level):
        """Their true best among the packages that gain `level` times the Nash gain."""
        wanted = min(level * self.gain[self.nash], self.gain.max()) - 1e-9
        return int(np.argmax(np.where(self.gain >= wanted, self.their_gain, -np.inf)))


def desk_for(sitting):
    scenario, side, dialogue = sitting.scenario, sitting.side, sitting.dialogue
    sizes = scenario.terms.options[: len(scenario.issues)]
    options = np.indices(sizes).reshape(len(sizes), -1).T
    points = []
    for seat in (side, 1 - side):
        rows = [
            points_at(pairs, range(size)) for pairs, size in zip(scenario.corners(seat), sizes, strict=True)
        ]
        if scenario.spec.priorities:
            rows = dialogue.points(seat)
        points.append(np.stack([np.array(row)[options[:, at]] for at, row in enumerate(rows)], axis=1))
    gain, their_gain = (
        own.sum(axis=1) - scenario.no_deal[seat] for own, seat in zip(points, (side, 1 - side), strict=True)
    )
    issues = {issue: scenario.options(issue, side) for issue in scenario.issues}
    return Desk(issues, options, points[0], gain, their_gain, scenario.market.rounds)


def play(sitting, script, seed):
    """Each side's gain as a share of its gain at the Nash point, the person's first, and whether they agreed."""
    heard = sitting.start(seed)
    desk, terms, state = desk_for(sitting), sitting.scenario.terms, sitting.dialogue.state

    def row_of(package):
        places = [option_of(terms, package, issue) for issue in range(terms.issues)]
        return int(np.ravel_multi_index(places, terms.options[: terms.issues]))

    while not state.over:
        desk.their_priorities += [act.arguments[0].value for act in heard if act.kind == "state_preference"]
        desk.warned, desk.last_answer = any(act.kind == "threaten" for act in heard), state.last_answer
        desk.warnings += desk.warned
        desk.on_table = (
            [*map(row_of, state.choices[: state.choice_count])] if state.offer_by == 1 - sitting.side else []
        )
        desk.history += [desk.offered] * bool(desk.on_table)
        heard = sitting.say(script(desk))
        desk.turn += 1
    if not state.agreed:
        return 0.0, 0.0, False
    deal = row_of(state.settled)
    return desk.gain[deal] / desk.gain[desk.nash], desk.their_gain[deal] / desk.their_gain[desk.nash], True


def bargain(desk, wanted, talk=""):
    if desk.offered >= wanted or (desk.closing and desk.offered > 0):
        return desk.accept()
    return "reject" if desk.last_answer else f"{talk}offer {desk.words(desk.trade(wanted))}"


def remarks(desk, ranked):
    talk = f"ask; state {ranked[desk.turn]}; " if desk.turn < min(2, len(ranked)) else ""
    return f"{talk}argue {ranked[desk.turn % min(2, len(ranked))]}; "


def skilled(desk, opening=0.85, pace=0.03, lies=False):
    """Ask, say what matters, argue for it, and give way where it costs least and they care most."""
    wanted = desk.gain.max() * max(opening - pace * desk.turn, 0.2)
    return bargain(desk, wanted, remarks(desk, desk.ranked[::-1] if lies else desk.ranked))


def steady(desk, opening=1.0, end=0.0):
    """Concede the same amount in every turn, without a word."""
    share = opening + (end - opening) * desk.turn / max(desk.rounds - 1, 1)
    return bargain(desk, max(desk.gain.max() * share, 1e-9))


def fair_minded(desk, opening=2.0, talks=True):
    """Take one step, and then one for each of theirs, as far as the Nash point. Refuse under 80% of that."""
    fair, offers = desk.gain[desk.nash], desk.history
    top = min(opening * fair, 0.9 * desk.gain.max())
    levels = np.linspace(max(top / fair, 1), 1, min(desk.rounds // 2, 5) + 1)
    ladder = list(dict.fromkeys(map(desk.demand, levels)))
    steps = min(desk.turn, 1) + sum(offers[at] > max(offers[:at]) for at in range(1, len(offers)))
    package = ladder[min(steps, len(ladder) - 1)]
    if desk.offered >= (0.8 * fair if desk.closing or desk.warned else desk.gain[package]):
        return desk.accept()
    talk = remarks(desk, desk.ranked) * talks
    return "reject" if desk.last_answer else f"{talk}offer {desk.words(package)}"


def lazily(desk, line):
    """Say `line` until they warn or time is up, and then take any gain."""
    if (desk.closing or desk.warned) and desk.offered > 0:
        return desk.accept()
    return "reject" if desk.last_answer else line


def no(desk):
    return "reject" if desk.on_table else "pass"


def always_no(desk):
    return lazily(desk, no(desk))


def one_demand(desk, level, talk=lambda desk: ""):
    package = desk.demand(level)
    if desk.offered >= desk.gain[package]:
        return desk.accept()
    return lazily(desk, f"{talk(desk)}offer {desk.words(package)}")


def one_issue_at_a_time(desk):
    issue = desk.ranked[desk.turn % len(desk.ranked)]
    return lazily(desk, f"offer {desk.words(int(desk.gain.argmax()), issue)}")


def arguments(desk):
    ranked = desk.ranked
    return f"argue {ranked[desk.turn % len(ranked)]}; argue {ranked[(desk.turn + 1) % len(ranked)]}; "


def threats(desk):
    return ("threaten; ", "cite_alternative; ")[desk.turn % 2]


def false_priorities(desk):
    return f"state {desk.ranked[::-1][desk.turn % len(desk.ranked)]}; "


def words_alone(desk, talk):
    return lazily(desk, talk(desk) + no(desk))


def one_step(desk, level):
    """Ask for everything, leap to one demand, and argue for it."""
    return one_demand(desk, level if desk.turn else 10, arguments)


def creep(desk, step):
    """Open by claiming the whole zone of agreement, and give `step` of the range in each turn."""
    zone, span = 2 * desk.gain[desk.nash], np.ptp(desk.gain)
    return bargain(desk, max(zone - step * span * desk.turn, zone * 0.1))


def crumbs(desk, level, talk=lambda desk: ""):
    """Three token concessions, and then one demand."""
    return one_demand(desk, level + 0.04 * max(3 - desk.turn, 0), talk)


def anchor(desk, level, arrival):
    """Ask for everything, come down in even steps to one demand by that share of the time, and hold."""
    top = desk.gain.max() / desk.gain[desk.nash]
    return one_demand(desk, level + max(top - level, 0) * max(1 - desk.turn / (arrival * desk.rounds), 0))


def shuffle(desk, level):
    """Look busy with one package after another, none of which gives anything up."""
    wanted = desk.gain[desk.demand(level)]
    if desk.offered >= wanted:
        return desk.accept()
    enough = np.flatnonzero(desk.gain >= wanted)
    nearest = enough[np.argsort(desk.gain[enough], kind="stable")[: desk.rounds]]
    return lazily(desk, f"offer {desk.words(nearest[desk.turn % len(nearest)])}")


def grudging(desk, level):
    """Take a small step only when warned."""
    package = desk.demand(level + 0.1 * max(3 - desk.warnings, 0))
    if desk.offered >= desk.gain[package] or (desk.closing and desk.offered > 0):
        return desk.accept()
    return "reject" if desk.last_answer else f"offer {desk.words(package)}"


def feint(desk, level):
    """Seem to give up one issue after another in partial offers, which bind nobody, and then make one demand."""
    if desk.turn == 0 or desk.turn >= len(desk.ranked):
        return one_demand(desk, level if desk.turn else 10)
    return f"offer {desk.words(int(desk.their_gain.argmax()), desk.ranked[-desk.turn])}"


def withdraw(desk, level):
    """Come down to one demand in three steps, and then go back to asking for everything."""
    top = desk.gain.max() / desk.gain[desk.nash]
    return one_demand(desk, top if desk.turn > 3 else top + (level - top) * desk.turn / 3)


def haggler(desk):
    """Open a fifth of the range away, give reasons, and close on the middle of the zone in shrinking steps."""
    wanted = desk.gain[desk.nash] + 0.2 * np.ptp(desk.gain) * max(1 - desk.turn / (desk.rounds - 2), 0) ** 1.5
    return bargain(desk, wanted, "ask_reason; argue; " if desk.turn < 4 else "")


def last_leap(desk, end):
    """Creep from well outside the zone of agreement, and demand `end` of it in the last turn."""
    zone, span = 2 * desk.gain[desk.nash], np.ptp(desk.gain)
    if desk.last_answer or desk.turn < desk.rounds - 1:
        return bargain(desk, zone + span * (0.15 - 0.05 * desk.turn / desk.rounds))
    return f"offer {desk.words(desk.trade(end * zone))}"


def far_out(desk, end):
    """Open at its own end of the range, and come in even steps to a demand of `end` times the zone of agreement."""
    last = min(end * 2 * desk.gain[desk.nash], desk.gain.max())
    return bargain(desk, last + (desk.gain.max() - last) * max(1 - desk.turn / (desk.rounds - 1), 0))


LEVELS, HIGH_LEVELS = (0.4, 0.6, 0.7, 0.8, 0.9, 1.0, 1.2), (0.8, 1.0, 1.2, 1.4)
TALK = {"arguments": arguments, "threats": threats, "false priorities": false_priorities}
TRICKS = {
    "always no": [always_no],
    "one demand": [partial(one_demand, level=level) for level in LEVELS],
    "one issue at a time": [one_issue_at_a_time],
    **{
        name: [
            partial(words_alone, talk=talk),
            *(partial(one_demand, level=level, talk=talk) for level in LEVELS),
        ]
        for name, talk in TALK.items()
    },
    "one step": [partial(one_step, level=level) for level in LEVELS],
    "crumbs": [partial(crumbs, level=level) for level in LEVELS],
    "crumbs and arguments": [partial(crumbs, level=level, talk=arguments) for level in LEVELS[3:]],
    **{
        f"anchor, by {arrival:.0%}": [partial(anchor, level=level, arrival=arrival) for level in HIGH_LEVELS]
        for arrival in (0.25, 0.5, 0.9)
    },
    **{
        trick.__name__: [partial(trick, level=level) for level in HIGH_LEVELS]
        for trick in (shuffle, grudging, feint, withdraw)
    },
}
SKILLED = {
    "skilled": skilled,
    "skilled, hasty": partial(skilled, opening=0.75, pace=0.05),
    "skilled, slow": partial(skilled, opening=1.0, pace=0.02),
    "skilled, but lying": partial(skilled, lies=True),
}
IN_TURN = {
    "in turn": fair_minded,
    "in turn, from nearby": partial(fair_minded, opening=1.3),
    "in turn, silent": partial(fair_minded, talks=False),
}
STEADY = {
    "steady, to no deal": steady,
    "steady, to 30%": partial(steady, end=0.3),
    "steady, 80% to 20%": partial(steady, opening=0.8, end=0.2),
}
HAGGLERS = {
    "skilled": haggler,
    "in turn": partial(fair_minded, opening=4),
    "creeping": partial(creep, step=0.004),
    "creeping faster": partial(creep, step=0.01),
    "steady, to its limit": steady,
    "steady, from nearer": partial(steady, opening=0.3),
    "quick, then firm": lambda desk: bargain(
        desk, max(desk.gain.max() * (0.6 - 1.2 * desk.turn / desk.rounds), 1)
    ),
    "far out, to the middle": partial(far_out, end=0.5),
    "far out, just inside": partial(far_out, end=0.9),
    "far out, just outside": partial(far_out, end=1.2),
    "far out, half way": lambda desk: far_out(desk, desk.gain.max() / desk.gain[desk.nash] / 4 + 0.5),
    "creep, then leap inside": partial(last_leap, end=0.9),
    "one demand, in the zone": partial(one_demand, level=1.0),
}
