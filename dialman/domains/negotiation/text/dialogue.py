"""A negotiation in speech acts and sentences. Subclasses add the minds of policies and simulated users."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Self, TypeVar

from dialman.acts import Act, Argument
from dialman.core.chance import random_state
from dialman.core.dialogue import Dialogue, Facts, OfferTable, Package, Setup, Stakes
from dialman.core.game import P
from dialman.core.play import Match
from dialman.core.rules import NOBODY
from dialman.domains.negotiation.game import table
from dialman.domains.negotiation.game.history import MOST_CHOICES
from dialman.domains.negotiation.game.preferences import Corners, points_at
from dialman.domains.negotiation.game.table import (
    ACCEPT,
    ARGUE,
    ELABORATE,
    KINDS,
    OFFER,
    REBUT,
    REJECT,
    Table,
)
from dialman.domains.negotiation.text import panels, typed
from dialman.domains.negotiation.text.acts import ABOUT_AN_ISSUE, ACTS, OR, alternatives
from dialman.domains.negotiation.text.scenario import NegotiationScenario
from dialman.domains.negotiation.text.wording import Variety

T = TypeVar("T", bound=Table)
_STARTING_PLACES = 5040  # in a pool of sentences; every usual size divides it


class NegotiationDialogue(Dialogue[T, P]):
    COMMITTING = frozenset({"offer", "accept"})
    LEAVING = frozenset({"walk_away"})
    ARGUING = frozenset({"provide_argument"})
    ANSWERS = MappingProxyType({"accept": True, "reject": False})
    ASIDES = ("small_talk", "acknowledge")
    scenario: NegotiationScenario

    def __init__(self, scenario: NegotiationScenario, match: Match[T, P], setup: Setup) -> None:
        super().__init__(scenario, match, setup)
        start = random_state(setup.seed, 0) % _STARTING_PLACES
        self.variety = [Variety(start + 1), Variety(start + 3)]
        self.latest_offers: list[tuple[int, ...]] = [
            (),
            (),
        ]  # each side's packages, even once they are answered

        self._accepted_in = -1  # the turn of the last acceptance of an offer
        self._whole_offer = True  # whether the last offer was said whole, in one act

    def corners(self, side: int) -> list[Corners]:
        """The true points of `side`, by issue."""
        return self.scenario.corners(side)

    def points(self, side: int) -> list[list[float]]:
        """By issue and option position or, of a range, at its corners."""
        return [[points for _, points in row] for row in self.corners(side)]

    def choices(self) -> list[int]:
        """The packages of the latest offer."""
        return [self.state.offer]

    def settled(self) -> int:
        """The terms that have been accepted, and that nobody has reopened."""
        return self.state.settled

    def copy(self) -> Self:
        twin = super().copy()
        twin.variety = [variety.copy() for variety in self.variety]
        twin.latest_offers = self.latest_offers.copy()
        return twin

    def encode(self, act: Act) -> list[tuple[int, int]]:
        kind = KINDS.index(act.kind)
        if act.kind in ABOUT_AN_ISSUE:
            return [
                (kind, list(self.scenario.issues).index(act.arguments[0].value) + 1 if act.arguments else 0)
            ]
        first, *others = [
            self.scenario.pack(words, self.speaker) for words in self.scenario.packages(act)
        ] or [0]
        return [(kind, first), *((table.OR, other) for other in others)]

    def decode(self, numbers: Sequence[tuple[int, int]]) -> list[Act]:
        """The acts that the deadline would cut off are left out."""
        trial = self.state.copy()
        acts: list[Act] = []
        for kind, about in numbers:
            if trial.speaker != self.speaker or trial.over:
                break
            if kind == table.OR:
                acts[-1] = typed.joined([acts[-1], self._act(OFFER, about)])
            else:
                acts.append(self._act(kind, about))
                table.perform(self.scenario.terms, trial, kind, about)
        return acts

    def numbers(self, act: Act) -> tuple[int, int]:
        """The kind of the speaker's resolved act, and what it is about: of several packages, the first."""
        return self.encode(act)[0]

    def _act(self, kind: int, about: int) -> Act:
        if kind in (OFFER, ARGUE) or (kind == ACCEPT and about):
            return typed.spelled(self.scenario, KINDS[kind], self.scenario.unpack(about, self.speaker))
        if KINDS[kind] in ABOUT_AN_ISSUE and about:
            return Act(KINDS[kind], (Argument("", list(self.scenario.issues)[about - 1]),))
        return Act(KINDS[kind])

    def resolve(self, typed_act: Act) -> Act:
        return typed.resolve(self.scenario, typed_act, self.speaker)

    def refusal(self, act: Act) -> str | None:
        kind, about = self.numbers(act)
        if self.match.game.is_legal(self.state, kind, about):
            return None
        # These examples need no notation, and tell nothing about the speaker to whoever else is looking.
        issue = next(iter(self.scenario.issues))
        named = f"{issue} " * (len(self.scenario.issues) > 1)
        if kind == ELABORATE:
            return f"You have no argument on the table. Make one, such as: argue {issue}"
        if kind == REBUT:
            return f"They have no argument to rebut. Make your own, such as: argue {issue}"
        return f"There is nothing to {act.kind} yet. Make an offer, such as: offer {named}{self.scenario.middle(issue)}"

    def perform(self, act: Act) -> None:
        side = self.speaker
        if act.kind == KINDS[ACCEPT] and self.state.offer_by == 1 - side:
            self._accepted_in = self.state.turns
        super().perform(act)
        if act.kind == KINDS[OFFER]:
            self._whole_offer = all(
                len(words) == len(self.scenario.issues) for words in self.scenario.packages(act)
            )
            self.latest_offers[side] = tuple(self.choices())

    def sentence(self, act: Act) -> str:
        return self.plain_sentence(act)

    def plain_sentence(self, act: Act) -> str:
        """What the act says, with no regard to what has gone before."""
        kind, about = self.numbers(act)
        side, state, name = self.speaker, self.state, act.kind
        answers_offer = state.offer_by == 1 - side
        if kind in (ACCEPT, REJECT) and not answers_offer:
            name = f"{name}_argument"
        if act.kind in ABOUT_AN_ISSUE:
            return self.say(name, {argument.value: "" for argument in act.arguments})
        if kind in (ACCEPT, REJECT) and answers_offer:
            return self.say(name, self.scenario.unpack(about or state.offer, side))
        others = map(self.scenario.wording.names.package, self.scenario.packages(act)[1:])
        first = self.say(
            name, self.scenario.unpack(state.argument if kind in (ELABORATE, REBUT) else about, side)
        )
        return " ".join([first, *(f"Or else {other}." for other in others)])

    def say(self, name: str, about: Mapping[str, str]) -> str:
        return self.variety[self.speaker].say(self.scenario.wording.pool(self.speaker, name, about))

    def completions(self, typed_act: Act | None) -> list[str]:
        scenario = self.scenario
        if typed_act is None:
            return [
                kind
                for kind in ACTS
                if kind in scenario.kinds and table.is_coherent(self.state, KINDS.index(kind))
            ]
        kind, given = scenario.long_name(typed_act.kind), alternatives(typed_act.arguments)[-1]
        if kind in ABOUT_AN_ISSUE and not given:
            return list(scenario.issues)
        several = len(scenario.issues) > 1
        if kind not in ("offer", "provide_argument") or (given and not (several and kind == "offer")):
            return []
        words = []
        for issue in (
            issue for issue in scenario.issues if issue not in {argument.name for argument in given}
        ):
            if issue in scenario.ranges:
                words.append(f"{issue}=" if kind == "offer" else issue)
            else:
                words += [f"{issue}=" * several + option for option in scenario.issues[issue]]
        return words + ["or"] * (
            bool(given) and not words and typed_act.arguments.count(OR) < MOST_CHOICES - 1
        )

    def examples(self) -> list[str]:
        """They are the same whatever the speaker cares about, as someone else may be looking."""
        scenario, answers = self.scenario, []
        if self.state.offer_by == 1 - self.speaker:
            answers = ["accept first" if len(self.choices()) > 1 else "accept", "reject"]
        if self.state.last_answer:
            return answers
        offer = typed.spelled(scenario, "offer", {issue: scenario.middle(issue) for issue in scenario.issues})
        issue = next(iter(scenario.issues))
        if scenario.spec.stances:
            return [*answers, str(offer), f"provide_argument {scenario.favourite(issue, self.speaker)}"]
        asking = "ask_preference" if len(scenario.issues) > 1 else "ask_concession"
        return [*answers, str(offer), f"provide_argument {issue}", asking]

    def deal(self) -> Package | None:
        return self.scenario.unpack(self.state.settled, 0) if self.state.agreed else None

    def assembled(self) -> bool:
        return not self._whole_offer

    def still_open(self) -> list[str]:
        state, names = self.state, self.scenario.wording.names
        if (
            state.over
            or state.turns != self._accepted_in + 1
            or not state.settled
            or state.offer_by != NOBODY
        ):
            return []
        settled = self.scenario.unpack(state.settled, 0)
        return [names.topic(issue) for issue in self.scenario.issues if issue not in settled]

    def worth(self, package: int, side: int) -> float:
        """The points of `side` for the issues that `package` names."""
        terms, total = self.scenario.terms, 0.0
        for issue, row in enumerate(self.corners(side)):
            if (option := table.option_of(terms, package, issue)) >= 0:
                total += float(points_at(row, [option])[0])
        return total

    def stakes(self, side: int) -> Stakes:
        return self.scenario.stakes(side, self.corners(side), self.corners(1 - side))

    def package(self, side: int) -> Package | None:
        offer = self.state.offer if self.state.offer_by != NOBODY else 0
        return (
            self.scenario.unpack(table.merged(self.scenario.terms, self.state.settled, offer), side) or None
        )

    def proposal(self, *packages: Package) -> Act:
        return typed.joined([typed.spelled(self.scenario, KINDS[OFFER], package) for package in packages])

    def briefing(self, side: int) -> str:
        return panels.briefing(self, side)

    def facts(self, side: int) -> Facts:
        return panels.facts(self, side)

    def offers(self, side: int) -> OfferTable:
        return panels.offers(self, side)

    def ending(self) -> str:
        if deal := self.deal():
            first, second = self.scenario.roles
            share = f" for {first}, and the rest for {second}" * bool(self.scenario.spec.priorities)
            return f"Agreed on {self.scenario.describe(deal)}{share}."
        if self.state.walked_away:
            return f"No deal: {self.scenario.roles[self.speaker]} walked away."
        return "No deal: time ran out."
