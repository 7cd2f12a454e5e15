"""Dialogues between two scripted people, in which one of them makes a known mistake, or none.

The scripts list every package and share no code with the coach. Their English is model-written.
"""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from dialman.review.case import Case
from dialman.runtime.opening import open_session

LIMITS_TOLD = {
    True: (
        "The least I can take is {}.",
        "I can't go below {}.",
        "My bottom line is {}.",
        "I need at least {}.",
    ),
    False: ("The most I can pay is {}.", "I can't go above {}.", "My budget is {}.", "I could go up to {}."),
}


class Deal(NamedTuple):
    options: tuple[str, ...]  # in the student's words
    mine: float  # gains over no deal
    theirs: float


class Bench:
    """The student has `side`. The seed decides who opens, the number of steps and where they meet."""

    def __init__(self, scenario, side, seed):
        self.scenario, self.side, self.draw = scenario, side, np.random.default_rng(seed)
        self.first = int(self.draw.integers(2))
        self.seed, self.steps = seed, int(self.draw.integers(3, 6))
        stakes = self.session().dialogue.stakes(side)
        rows = [_options(stakes, issue) for issue in stakes.points]
        self.rows, self.is_haggle = rows, len(rows) == 1 and bool(stakes.ranges)
        self.deals = [
            Deal(
                options,
                *(np.sum([row[at] for row, at in zip(rows, options, strict=True)], 0) - stakes.no_deal).round(
                    6
                ),
            )
            for options in product(*rows)
        ]
        self.ladder = []  # the Pareto frontier, from the student's best
        for deal in sorted(self.deals, key=lambda deal: (-deal.mine, -deal.theirs)):
            if not self.ladder or deal.theirs > self.ladder[-1].theirs:
                self.ladder.append(deal)
        self.zone = [deal for deal in self.ladder if min(deal.mine, deal.theirs) >= 0]
        self.fair = max(self.zone, key=lambda deal: deal.mine * deal.theirs, default=None)

    def is_usable(self):
        """Both sides can gain, and there are deals of each kind to plant."""
        return (
            len(self.zone) >= 5
            and 0.4 < self.share(self.fair) < 0.6
            and self.zone[-1].mine < self.fair.mine / 2
        )

    def share(self, deal):
        mine, theirs = deal.mine / self.zone[0].mine, deal.theirs / self.zone[-1].theirs
        return mine / (mine + theirs)

    def at(self, share):
        """The efficient deal that gives the student about this share. Beyond 0 and 1, one side loses."""
        if self.is_haggle:
            return min(self.ladder, key=lambda deal: abs(deal.mine - share * self.zone[0].mine))
        if not 0 <= share <= 1:
            return self.ladder[0 if share > 1 else -1]
        return min(self.zone, key=lambda deal: abs(self.share(deal) - share))

    def path(self, start, end, steps=None):
        """Offers from one deal to another, in steps that shrink."""
        first, last = self.ladder.index(start), self.ladder.index(end)
        ways = np.linspace(0, 1, (steps or self.steps) + 1) ** 0.8
        return [self.ladder[round(first + way * (last - first))] for way in ways]

    def offer(self, deal, *, mine=True):
        terms = dict(zip(self.scenario.issues, deal.options, strict=True))
        terms = self.scenario.unpack(
            self.scenario.pack(terms, self.side), self.side if mine else 1 - self.side
        )
        return _typed(terms)

    def bargain(self, mine, theirs, *, asking=True):
        """The student's lines and the partner's."""
        ask = ("ask_reason; " if len(self.rows) == 1 else "ask_preference; ") * asking
        lines = [self.offer(deal) for deal in mine], [self.offer(deal, mine=False) for deal in theirs]
        lines[0][0] = ask + lines[0][0]
        return lines[0] + ["accept"], lines[1] + ["accept"]

    def sound(self, end=None, *, asking=True, opening=None):
        """Both open well, and take turns to concede until they meet."""
        end = end or (self.at(self.draw.uniform(0.45, 0.6)) if self.is_haggle else self.fair)
        goal = end if end in self.ladder else self.fair
        starts = opening or self.at(self.draw.uniform(0.95, 1.6)), self.at(-self.draw.uniform(0, 0.8))
        mine, theirs = (_moving(self.path(start, goal), goal) for start in starts)
        mine = [deal for deal in mine if deal.theirs < end.theirs] or mine[:1]
        rounds = min(len(mine), len(theirs))
        return self.bargain([*mine[:rounds], end], [*theirs[:rounds], end], asking=asking)

    def session(self):
        roles = self.scenario.roles
        first = roles[1 - self.side if self.first else self.side]
        return open_session(
            self.scenario, partner="human", first=first, seed=self.seed, log=False, language_model=False
        )

    def play(self, mine, theirs):
        """A side whose lines have run out walks away, and one that is offered its own next offer accepts."""
        session, lines = self.session(), {self.side: iter(mine), 1 - self.side: iter(theirs)}
        while not session.done:
            now = session.dialogue
            line = "yes" if session.pending_deal else next(lines[now.speaker], "walk_away")
            facing = now.state.offer_by == 1 - now.speaker
            if facing and line == _typed(now.package(now.speaker)):
                line = "accept"
            session.say("small_talk" if line in ("accept", "reject") and not facing else line)
        return Case(self.scenario, session.transcript, self.side)


def _typed(terms):
    return "offer " + " ".join(f"{issue}={option}" for issue, option in terms.items())


def _moving(deals, end):
    return [deal for deal in dict.fromkeys(deals) if deal != end] or deals[:1]


def _options(stakes, issue):
    """A range's are up to 1,200 round values, or a dozen where there are other issues."""
    points = stakes.points[issue]
    if issue not in stakes.ranges:
        return points
    scale = stakes.ranges[issue]
    values = scale[:: scale.stride(1200 if len(stakes.points) == 1 else 12)]
    columns = (
        np.interp(np.array(values, float), np.array([*points], float), each)
        for each in zip(*points.values(), strict=True)
    )
    return dict(zip(values, zip(*columns, strict=True), strict=True))


def _stubborn(bench, share, turns=6):
    return [bench.offer(bench.at(share), mine=False)] * turns


def below_walk_away(bench):
    losing = [deal for deal in bench.ladder if deal.mine < 0]
    if losing:
        deal = losing[int(bench.draw.integers(min(len(losing), 10)))]
        return [bench.offer(bench.at(1.2)), "accept", "accept"], [bench.offer(deal, mine=False)] * 3


def offered_below_walk_away(bench):
    if losing := [deal for deal in bench.ladder if deal.mine < 0]:
        mine, theirs = bench.sound()
        return [mine[0], bench.offer(losing[0]), *mine[1:]], ["reject"] * (2 + bench.first) + theirs[1:]


def stonewalling(bench):
    theirs = bench.path(bench.at(-0.5), bench.at(0.3), 5)
    opening = [bench.offer(bench.at(1.3))] * int(bench.draw.integers(2))
    return opening + ["no"] * 7, [bench.offer(deal, mine=False) for deal in theirs]


def left_good_deal(bench):
    mine, theirs = bench.path(bench.at(1.3), bench.at(0.8), 2), bench.path(bench.at(-0.3), bench.at(0.4), 1)
    return [*map(bench.offer, mine)], [bench.offer(deal, mine=False) for deal in [*theirs, *theirs[-1:] * 3]]


def left_too_soon(bench):
    if bench.at(-0.5).mine < 0:
        return [bench.offer(bench.at(1.2))], _stubborn(bench, -0.5)


def limit_given_away(bench):
    if bench.is_haggle:
        mine, theirs = bench.sound(bench.at(0.15))
        wants_more = float(*bench.ladder[0].options) > float(*bench.ladder[-1].options)
        limit = bench.scenario.value(*bench.scenario.issues, *bench.zone[-1].options)
        return [bench.draw.choice(LIMITS_TOLD[wants_more]).format(limit), *mine], [theirs[0], *theirs]


def no_counteroffer(bench):
    if bench.share(bench.at(0.2)) < 0.3 and bench.at(0.2).mine > 0:
        return ["accept"] * 2, _stubborn(bench, 0.2)


def weak_opening(bench):
    opening, end = bench.at(0.45), bench.at(0.25)
    if opening.mine <= bench.fair.mine and opening != end and end.mine > 0:
        return bench.sound(end, opening=opening)


def unreturned_concessions(bench):
    mine = _moving(bench.path(bench.at(1.1), bench.at(0.4), 4), None)
    if len(mine) > 3:
        stand = _stubborn(bench, -0.2, 1) + [bench.draw.choice(["reject", *_stubborn(bench, -0.2, 1)])] * 9
        return bench.bargain(mine, [])[0], [*stand[: len(mine) - 1 + bench.first], "accept"]


def gave_too_much(bench):
    if bench.share(end := bench.at(0.2)) < 0.3 and end.mine > 0:
        return bench.bargain([bench.at(1.1), end], [])[0], [
            *_stubborn(bench, -0.1, 1 + bench.first),
            "accept",
        ]


def _wasteful(bench, *, shared):
    """A fair deal that another beats by much, with or without an issue on which both would change."""

    def is_shared(deal):
        return any(
            pair[0] > row[option][0] and pair[1] > row[option][1]
            for row, option in zip(bench.rows, deal.options, strict=True)
            for pair in row.values()
        )

    def waste(deal):
        better = (each for each in bench.zone if each.mine > deal.mine and each.theirs > deal.theirs)
        return max((min(each.mine / deal.mine, each.theirs / deal.theirs) for each in better), default=1)

    fairish = [
        deal for deal in bench.deals if min(deal.mine, deal.theirs) > 0 and 0.4 < bench.share(deal) < 0.6
    ]
    for place in bench.draw.permutation(len(fairish))[:200]:
        deal = fairish[place]
        if deal.mine > bench.fair.mine / 2 and waste(deal) > 1.15 and is_shared(deal) == shared:
            return deal
    return None


def missed_trade(bench):
    return (deal := _wasteful(bench, shared=False)) and bench.sound(deal)


def missed_shared_interest(bench):
    """The fair deal, but for one issue on which both lose."""
    fair = bench.fair
    for deal in bench.deals:
        differences = sum(one != other for one, other in zip(deal.options, fair.options, strict=True))
        both_lose = 0 < deal.mine < 0.95 * fair.mine and 0 < deal.theirs < 0.95 * fair.theirs
        if differences == 1 < len(deal.options) and both_lose:
            return bench.sound(deal)
    return None


def no_questions(bench):
    return (deal := _wasteful(bench, shared=False)) and bench.sound(deal, asking=False)


MISTAKES: list[Callable] = [
    below_walk_away,
    offered_below_walk_away,
    stonewalling,
    left_good_deal,
    left_too_soon,
    limit_given_away,
    no_counteroffer,
    weak_opening,
    unreturned_concessions,
    gave_too_much,
    missed_trade,
    missed_shared_interest,
    no_questions,
]
"""Each is named for the lesson that it should draw, and gives both sides' lines where it can be planted."""
