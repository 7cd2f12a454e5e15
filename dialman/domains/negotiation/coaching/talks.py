"""A negotiation as one side's coach follows it: who offered what, and what that was worth to this side."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from dialman.acts import Act
from dialman.core.dialogue import Package, Stakes
from dialman.core.frontier import worth
from dialman.core.zone import limit
from dialman.corpus.format import Transcript, Turn
from dialman.domains.negotiation.text import typed
from dialman.domains.negotiation.text.scenario import NegotiationScenario


class Move(NamedTuple):
    """One turn. Its packages are in the coached side's words."""

    turn: int
    mine: bool
    said: Turn
    acts: list[Act]
    offer: Package  # as it was stated; of a choice, the one that the listener would take
    stand: Package  # all that the speaker has offered or accepted so far
    step: float  # how far the stand moved the listener's way, in the coached side's points
    changed: bool  # the stand is not what it was

    @property
    def may_hide_offer(self) -> bool:
        """Its words have a figure that was read neither as an offer nor as a refusal of one."""
        has_figure = self.said.english and any(map(str.isdigit, self.said.said))
        return has_figure and not self.has("offer", "reject", "accept")

    def has(self, *kinds: str) -> bool:
        return any(act.kind in kinds for act in self.acts)


class Talks:
    """It holds only what the coached side knows. The partner's points are in a `Hindsight`."""

    def __init__(
        self, scenario: NegotiationScenario, stakes: Stakes, transcript: Transcript, side: int
    ) -> None:
        self.scenario, self.side, self.ended = scenario, side, transcript.end is not None
        own = {
            issue: {option: (mine, 0.0) for option, (mine, _) in options.items()}
            for issue, options in stakes.points.items()
        }
        self._stakes = Stakes(own, (stakes.no_deal[0], 0.0), stakes.ranges)
        self._known: dict[tuple[str, str], float] = {}
        self.no_deal, self.limit = stakes.no_deal[0], limit(self._stakes, 0)
        self.deal = self.reworded(transcript.deal, 0) if transcript.deal else None
        self.stopped = transcript.stopped  # neither side chose the end, or could see it coming
        self._withdrawn = dict(transcript.withdrawn)
        self.moves = list(self._followed(transcript))
        self.mine = [move for move in self.moves if move.mine]
        self.my_offers = [move for move in self.mine if move.offer]
        self.their_offers = [move for move in self.moves if move.offer and not move.mine]

    def points(self, terms: Package) -> float:
        for term in terms.items() - self._known.keys():
            self._known[term] = worth(self._stakes, dict([term]))[0]
        return round(sum(self._known[term] for term in terms.items()), 6)

    def gain(self, package: Package | None) -> float:
        """Over no deal."""
        return round(self.points(package) - self.no_deal, 6) if package else 0.0

    def is_whole(self, terms: Package) -> bool:
        return len(terms) == len(self.scenario.issues)

    @cached_property
    def ideal(self) -> Package:
        return {issue: max(row, key=row.__getitem__) for issue, row in self._stakes.points.items()}

    @property
    def closing(self) -> Move:
        """The turn in which this side committed itself to the deal."""
        return next(move for move in reversed(self.mine) if move.has("offer", "accept"))

    def turns_left(self, move: Move) -> int:
        """The speaker's own, after this one."""
        terms, acts = self.scenario.terms, sum(len(each.acts) + 1 for each in self.moves[: move.turn + 1])
        by_acts = (terms.act_limit - acts) * (move.turn + 1) // acts
        return max(min(terms.turn_limit - move.turn - 1, by_acts), 0) // 2

    def facing(self, move: Move) -> Package:
        """The partner's latest stand before this turn."""
        return self.moves[move.turn - 1].stand if move.turn else {}

    def held(self, move: Move) -> Package:
        """The speaker's stand before this turn."""
        return self.moves[move.turn - 2].stand if move.turn > 1 else {}

    def withdrawn(self, move: Move) -> tuple[Turn, Package] | None:
        """The turn that this one replaced after the listener had confirmed a deal on it, and its offer."""
        said = self._withdrawn.get(move.turn)
        if not said or said.role != move.said.role:
            return None
        offer = self._offer_in([Act.parse(act) for act in said.acts], self.scenario.roles.index(said.role))
        return (said, offer) if offer else None

    def _is_misread(self, offer: Package, before: Package, mine: bool) -> bool:
        """A haggler who has offered 2,000 does not mean 10, as in "you gave me ten bucks"."""
        if not (self.limit and offer and before):
            return False
        smaller, larger = sorted(abs(float(*each.values())) for each in (offer, before))
        return (self.points(offer) > self.points(before)) == mine and larger > 3 * smaller

    def _offer_in(self, acts: list[Act], speaker: int) -> Package:
        offer: Package = {}
        for act in (act for act in acts if act.kind == "offer"):
            named = self.scenario.packages(typed.resolve(self.scenario, act, speaker))
            choices = [offer | self.reworded(terms, speaker) for terms in named]
            offer = (min if speaker == self.side else max)(choices, key=self.points)
        return offer

    def reworded(self, terms: Package, speaker: int) -> Package:
        """Of divided units, each side names its own share."""
        if speaker == self.side or not self.scenario.divides:
            return terms
        return self.scenario.unpack(self.scenario.pack(terms, speaker), self.side)

    def _followed(self, transcript: Transcript) -> Iterator[Move]:
        stands: list[Package] = [{}, {}]
        waiting: list[Package] = [{}, {}]  # each side's offer, while it is on the table
        for number, turn in enumerate(transcript.turns):
            speaker, acts = self.scenario.roles.index(turn.role), [Act.parse(act) for act in turn.acts]
            mine, before = speaker == self.side, stands[speaker]
            offer = self._offer_in(acts, speaker)
            if turn.english and self._is_misread(offer, before, mine):
                offer, acts = {}, [act for act in acts if act.kind not in ("offer", "reject")]
            for act in acts:
                if act.kind == "offer":
                    waiting[speaker] = offer
                elif act.kind == "accept":
                    stands[speaker] = stands[speaker] | waiting[1 - speaker]
                if act.kind in ("offer", "accept", "reject"):
                    waiting[1 - speaker] = {}
            stand = stands[speaker] = stands[speaker] | offer
            if self.deal and number == len(transcript.turns) - 1:
                stand = self.deal
            fall = self.points(before) - self.points({issue: stand[issue] for issue in before})
            yield Move(number, mine, turn, acts, offer, stand, fall if mine else -fall, stand != before)
