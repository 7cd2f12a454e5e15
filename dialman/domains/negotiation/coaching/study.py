"""What every lesson draws on: the talks, hindsight once they have ended, and words for packages and points."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

from dialman.core.dialogue import Package
from dialman.core.feedback import BELOW_WALK_AWAY, Lesson, quote
from dialman.core.scale import ROUND_STEPS, Scale
from dialman.core.zone import best_for
from dialman.domains.negotiation.coaching import sentences
from dialman.domains.negotiation.coaching.hindsight import Hindsight
from dialman.domains.negotiation.coaching.sentences import Saying
from dialman.domains.negotiation.coaching.talks import Move, Talks
from dialman.text import figure, rough

# By kind: the mistake, and what to do next time.
KINDS = {
    "below_walk_away": (BELOW_WALK_AWAY, "Check every deal against your walk-away value."),
    "stonewalling": ("Stonewalled", "Answer an offer with a new one of your own."),
    "left_good_deal": (
        "Left a good deal on the table",
        "Before talks end, take an offer that beats no deal.",
    ),
    "left_too_soon": ("Walked away too soon", "Find out how far they will move before you leave."),
    "limit_given_away": ("Gave their limit away", "Keep your limit to yourself."),
    "took_offer_back": ("Took an offer back", "Stand by what you have offered."),
    "insult": ("Insulted the partner", "Be hard on the offer, and polite to the person."),
    "false_alternative": ("Invented an alternative", "Keep secrets, but do not invent facts."),
    "early_ultimatum": ("Gave an early ultimatum", "Leave room to talk before you give an ultimatum."),
    "empty_ultimatum": ("Moved after a final offer", "Call an offer final only if it is."),
    "outpaced": ("Conceded faster than the partner", "Match the size of their concessions."),
    "outbid": ("Offered more than was asked", "Compare your offer with theirs before you make it."),
    "no_counteroffer": ("Accepted without a counteroffer", "Make a counteroffer before you say yes."),
    "weak_opening": ("Opened too modestly", "Open well beyond the deal that you expect."),
    "unreturned_concessions": ("Conceded without a return", "Wait for them to move before you move again."),
    "gave_too_much": ("Gave too much at once", "Concede in small steps."),
    "settled_too_soon": ("Settled too soon", "While there is time, test whether they can do better."),
    "offered_below_walk_away": ("Offered less than no deal", "Never offer what you could not accept."),
    "missed_shared_interest": ("Missed a shared interest", "Look for issues on which you want the same."),
    "missed_trade": ("Missed a trade", "Trade what matters less to you for what matters more."),
    "no_questions": ("Asked no questions", "Ask about their interests before you bargain."),
    "no_agreement": ("Missed a possible deal", "As time runs short, make an offer that they can take."),
}
NOTICEABLE = 0.05  # of the stake
SMALL_STEP = 0.2  # of the way from one's own offer to theirs, or to one's limit
BOLD = 0.15  # of one's limit: how far from it to open a haggle, with nothing else to go by


class Study:
    def __init__(self, talks: Talks, hindsight: Hindsight | None) -> None:
        self.talks, self.hindsight, self.scenario = talks, hindsight, talks.scenario
        self.zone = hindsight if hindsight and hindsight.even else None  # where both could have gained

    @cached_property
    def stake(self) -> float:
        """The gain that there was to play for."""
        return self.zone.most[0] if self.zone else self.ambition

    @cached_property
    def ambition(self) -> float:
        """The gain that a good opening offer asks for."""
        talks = self.talks
        best = max(talks.gain(talks.ideal), 0.0)
        if self.zone and talks.limit:
            return min(1.25 * self.zone.most[0], best)
        if self.zone:
            return (self.zone.fair + 2 * self.zone.most[0]) / 3
        if not talks.limit:
            return 0.8 * best
        theirs = [abs(talks.gain(move.offer)) for move in talks.their_offers[:1]]
        return min(max([BOLD * abs(self.limit_value) * self.slope, *theirs]) or best / 2, best)

    @property
    def scale(self) -> Scale:
        return next(iter(self.scenario.ranges.values()))

    @property
    def limit_value(self) -> float:
        assert self.talks.limit
        return float(self.scale[self.talks.limit.place])

    @cached_property
    def slope(self) -> float:
        """In a haggle, the points for a unit, on average between one's limit and one's ideal."""
        [ideal] = self.talks.ideal.values()
        return self.talks.gain(self.talks.ideal) / (abs(float(ideal) - self.limit_value) or 1)

    def asking(self, gain: float, move: Move) -> Package:
        """A package with at least this gain that suits the partner, as far as is known."""
        talks = self.talks
        if talks.limit:
            return self._round_figure(gain)
        if self.hindsight:
            return best_for(self.hindsight.stakes, 1, gain)
        package, theirs = talks.ideal, talks.facing(move)
        for issue in sorted(theirs, key=lambda issue: -talks.points(talks.ideal | {issue: theirs[issue]})):
            if talks.gain(nearer := package | {issue: theirs[issue]}) >= gain:
                package = nearer
        return package

    def counter(self, move: Move, lead: str = "") -> Saying:
        """What to offer in place of this turn: a good opening, or a small step from one's last offer."""
        talks = self.talks
        held, facing = talks.held(move), talks.facing(move)
        floor = max(talks.gain(facing), 0.0) if talks.is_whole(facing) else 0.0
        if not talks.is_whole(held) or talks.gain(held) <= floor:
            package = self.asking(max(self.ambition, floor + NOTICEABLE * self.stake), move)
            return self.offer(package, lead or (sentences.COUNTER if facing else sentences.OPENING))
        refused = [each.stand for each in talks.my_offers if each.turn < move.turn]
        steps = (SMALL_STEP * times * (talks.gain(held) - floor) for times in (1, 2, 3))
        packages = (self.asking(talks.gain(held) - step, move) for step in steps)
        package = next((each for each in packages if each not in refused), held)
        return self.offer(package, lead or (sentences.STEP if package != held else sentences.COUNTER))

    def offer(self, terms: Package, lead: str) -> Saying:
        return sentences.offer(self.scenario, terms, lead)

    def amount(self, points: float) -> str:
        """Where a point is a unit of the price, it is said as money."""
        if self.talks.limit and abs(self.slope - 1) < 1e-6:
            return self.scenario.value(next(iter(self.scenario.issues)), figure(points, 2, grouped=False))
        return self.points(points)

    @staticmethod
    def points(points: float) -> str:
        return f"{rough(points)} point{'s' * (rough(points) != '1')}"

    def terms(self, package: Package) -> str:
        """A haggle's figure, or else what the package is worth."""
        if self.talks.limit:
            return self.scenario.value(*next(iter(package.items())))
        return f"a package worth {self.points(self.talks.points(package))} to you"

    @property
    def even(self) -> str:
        """What a result is measured against."""
        return "an even split" if self.hindsight and self.hindsight.limits else "the fairest deal"

    @property
    def walk_away(self) -> str:
        if limit := self.talks.limit:
            return f"your limit of {self.terms(self._at(limit.place))}"
        return f"your walk-away value of {self.points(self.talks.no_deal)}"

    def lesson(
        self,
        kind: str,
        move: Move,
        happened: str,
        cost: float | None,
        better: Saying,
        faulted: Iterable[Move] = (),
    ) -> Lesson:
        title, advice = KINDS[kind]
        return Lesson(
            kind=kind,
            title=title,
            turn=move.turn,
            quote=quote(move.said),
            happened=happened,
            cost=None if cost is None else round(cost, 6),
            advice=advice,
            better=better.sentence,
            line="; ".join(map(str, better.acts)),
            faulted=tuple(each.turn for each in faulted),
        )

    def _at(self, place: int) -> Package:
        return {next(iter(self.scenario.issues)): self.scale[place]}

    def _round_figure(self, gain: float) -> Package:
        limit, last = self.talks.limit, len(self.scale) - 1
        assert limit
        places = range(limit.place, last + 1) if limit.wants_more else range(limit.place, -1, -1)
        reach = bisect_left(places, gain, hi=len(places) - 1, key=lambda at: self.talks.gain(self._at(at)))
        stride = max(step for step in ROUND_STEPS if step <= max(reach // 10, 1))
        unit = stride * self.scale.step
        ahead = (
            at for at in places[reach : reach + stride] if not (self.scale.low + at * self.scale.step) % unit
        )
        return self._at(next(ahead, places[reach]))
