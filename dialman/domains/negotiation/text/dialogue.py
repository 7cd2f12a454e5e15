"""A negotiation in speech acts and sentences. Subclasses add the minds of policies and simulated users."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Hashable, Sequence
from types import MappingProxyType
from typing import Self, TypeVar

from dialman.acts import Act, Argument
from dialman.core.chance import random_state
from dialman.core.domain import Dialogue, Facts, Package, Setup, Stakes
from dialman.core.game import P
from dialman.core.play import Match
from dialman.core.rules import NOBODY
from dialman.domains.negotiation.game import table
from dialman.domains.negotiation.game.table import (
    ACCEPT,
    ARGUE,
    ELABORATE,
    KINDS,
    NO_LIMIT,
    OFFER,
    REBUT,
    REJECT,
    Table,
)
from dialman.domains.negotiation.text import typed
from dialman.domains.negotiation.text.scenario import NegotiationScenario
from dialman.text import figure

T = TypeVar("T", bound=Table)
_STARTING_PLACES = 5040  # in a pool of sentences; every usual size divides it


class NegotiationDialogue(Dialogue[T, P]):
    COMMITTING = frozenset({"offer", "accept"})
    LEAVING = frozenset({"walk_away"})
    ANSWERS = MappingProxyType({"accept": True, "reject": False})
    ASIDES = ("small_talk", "acknowledge")
    scenario: NegotiationScenario

    def __init__(self, scenario: NegotiationScenario, match: Match[T, P], setup: Setup) -> None:
        super().__init__(scenario, match, setup)
        self._first_sentence = random_state(setup.seed, 0) % _STARTING_PLACES
        self._sentences_used: Counter[Hashable] = Counter()
        self._whole_offer = True  # whether the last offer was said whole, in one act

    @abstractmethod
    def points(self, side: int) -> list[list[float]]:
        """The true points of `side`, by issue and option position."""

    def copy(self) -> Self:
        twin = super().copy()
        twin._sentences_used = self._sentences_used.copy()
        return twin

    def encode(self, act: Act) -> list[tuple[int, int]]:
        first, *others = map(self._numbers, typed.packages_of(act))
        return [first, *((table.OR, about) for _, about in others)]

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

    def _numbers(self, act: Act) -> tuple[int, int]:
        kind, issues = KINDS.index(act.kind), list(self.scenario.issues)
        if act.kind in typed.ABOUT_AN_ISSUE:
            return kind, issues.index(act.arguments[0].value) + 1 if act.arguments else 0
        return kind, self.scenario.pack(
            {name or issues[0]: word for name, word in act.arguments}, self.speaker
        )

    def _act(self, kind: int, about: int) -> Act:
        if kind in (OFFER, ARGUE) or (kind == ACCEPT and about):
            return typed.spelled(self.scenario, KINDS[kind], self.scenario.unpack(about, self.speaker))
        if KINDS[kind] in typed.ABOUT_AN_ISSUE and about:
            return Act(KINDS[kind], (Argument("", list(self.scenario.issues)[about - 1]),))
        return Act(KINDS[kind])

    def resolve(self, typed_act: Act) -> Act:
        return typed.resolve(self.scenario, typed_act, self.speaker)

    def refusal(self, act: Act) -> str | None:
        kind, about = self.numbers(act)
        if self.match.game.is_legal(self.state, kind, about):
            return None
        if kind == ELABORATE:
            return (
                f"You have no argument on the table. Make one, such as: {self._example('provide_argument')}"
            )
        if kind == REBUT:
            return (
                f"They have no argument to rebut. Make your own, such as: {self._example('provide_argument')}"
            )
        return f"There is nothing to {act.kind} yet. Make an offer, such as: {self._example('offer')}"

    def perform(self, act: Act) -> None:
        if act.kind == KINDS[OFFER]:
            self._whole_offer = len(typed.packages_of(act)[0].arguments) == len(self.scenario.issues)
        super().perform(act)

    def sentence(self, act: Act) -> str:
        kind, about = self.numbers(act)
        side, state, name = self.speaker, self.state, act.kind
        answers_offer = state.offer_by == 1 - side
        if kind in (ACCEPT, REJECT) and not answers_offer:
            name = f"{name}_argument"
        if act.kind in typed.ABOUT_AN_ISSUE:
            words = {argument.value: "" for argument in act.arguments}
        elif kind in (ACCEPT, REJECT) and answers_offer:
            words = self.scenario.unpack(about or state.offer, side)
        else:
            words = self.scenario.unpack(state.argument if kind in (ELABORATE, REBUT) else about, side)
        pool = (side, self.scenario.wording.pool(side, name, words))
        self._sentences_used[pool] += 1
        turn = self._first_sentence + 2 * side + self._sentences_used[pool]
        return self.scenario.wording.sentence(side, name, words, turn)

    def completions(self, typed_act: Act | None) -> list[str]:
        scenario = self.scenario
        if typed_act is None:
            kinds = [example.split()[0] for example, _ in scenario.act_help()]
            return [kind for kind in kinds if table.is_coherent(self.state, KINDS.index(kind))]
        kind, given = scenario.long_name(typed_act.kind), typed_act.arguments
        if kind in ("ask_preference", "state_preference") and not given:
            return list(scenario.issues)
        several = len(scenario.issues) > 1
        if kind in ("offer", "provide_argument") and (not given or (several and kind == "offer")):
            named = {argument.name for argument in given}
            return [
                f"{issue}={option}" if several else option
                for issue, options in scenario.issues.items()
                for option in options
                if issue not in named
            ]
        return []

    def _example(self, kind: str) -> str:
        scenario, side = self.scenario, self.speaker
        if kind == "offer":
            words = {issue: options[len(options) // 2] for issue, options in scenario.issues.items()}
        else:
            spreads = dict(
                zip(scenario.issues, (max(row) - min(row) for row in self.points(side)), strict=True)
            )
            issue = max(spreads, key=spreads.__getitem__)
            words = {issue: scenario.favourite(issue, side)}
        return str(typed.spelled(scenario, kind, words))

    def examples(self) -> list[str]:
        answers = ["accept", "reject"] if self.state.offer_by == 1 - self.speaker else []
        if answers and getattr(self.state, "choice_count", 1) > 1:
            answers[0] = str(self._act(ACCEPT, self.state.offer))
        if self.state.last_answer:
            return answers
        asking = ["ask_preference"] if "ask_preference" in self.scenario.kinds else []
        return [*answers, self._example("offer"), self._example("provide_argument"), *asking]

    def deal(self) -> Package | None:
        return self.scenario.unpack(self.state.settled, 0) if self.state.agreed else None

    def assembled(self) -> bool:
        return not self._whole_offer

    def worth(self, package: int, side: int) -> float:
        """The points of `side` for the issues that `package` names."""
        terms = self.scenario.terms
        chosen = (
            (row, table.option_of(terms, package, issue)) for issue, row in enumerate(self.points(side))
        )
        return sum(row[option] for row, option in chosen if option >= 0)

    def stakes(self, side: int) -> Stakes:
        scenario, no_deal = self.scenario, self.scenario.no_deal
        points = {}
        for issue, mine, theirs in zip(
            scenario.issues, self.points(side), self.points(1 - side), strict=True
        ):
            by_word = dict(zip(scenario.options(issue, side), zip(mine, theirs, strict=True), strict=True))
            points[issue] = {option: by_word[option] for option in scenario.issues[issue]}
        return Stakes(points, (no_deal[side], no_deal[1 - side]))

    def package(self, side: int) -> Package | None:
        offer = self.state.offer if self.state.offer_by != NOBODY else 0
        return (
            self.scenario.unpack(table.merged(self.scenario.terms, self.state.settled, offer), side) or None
        )

    def proposal(self, package: Package) -> Act:
        return Act(KINDS[OFFER], tuple(Argument(*term) for term in package.items()))

    def briefing(self, side: int) -> str:
        spec, stakes = self.scenario.spec, self.stakes(side)
        heading = "Your points, by the units that you keep:" if spec.priorities else "Your points:"
        rows = [
            f"  {issue}: " + ", ".join(f"{option} = {figure(mine)}" for option, (mine, _) in options.items())
            for issue, options in stakes.points.items()
        ]
        cost = f" Every act of either side costs you {figure(spec.act_cost)}." if spec.act_cost else ""
        terms = self.scenario.terms
        time = f"{spec.acts} acts in all" if spec.acts else f"{terms.turn_limit // 2} turns each"
        closing = f"No deal is worth {figure(stakes.no_deal[0])}.{cost} You have {time}."
        story = [spec.briefing.strip(), spec.roles[self.scenario.roles[side]].briefing.strip()]
        return "\n\n".join([*filter(None, story), "\n".join([heading, *rows]), closing])

    def _shown(self, package: int, side: int) -> str:
        return " ".join(
            map(str, typed.spelled(self.scenario, "", self.scenario.unpack(package, side)).arguments)
        )

    def facts(self, side: int) -> Facts:
        state, terms, roles = self.state, self.scenario.terms, self.scenario.roles
        share = f" ({roles[side]}'s share)" if self.scenario.spec.priorities else ""
        facts = []
        if state.settled:
            facts.append(("Deal" if state.agreed else "Settled", self._shown(state.settled, side) + share))
        if state.offer_by != NOBODY:
            facts.append(("Offer", f"{self._shown(state.offer, side)}{share}, from {roles[state.offer_by]}"))
        elif not state.agreed:
            facts.append(("Offer", "none"))
        on_table = table.merged(terms, state.settled, state.offer if state.offer_by != NOBODY else 0)
        if on_table:
            partly = "" if table.is_whole(terms, on_table) else " so far"
            facts.append(("Worth", f"{figure(self.worth(on_table, side))} to {roles[side]}{partly}"))
        if state.over:
            return facts
        if state.argument_by != NOBODY:
            facts.append(("Argument", f"{roles[state.argument_by]}'s"))
        if state.last_answer:
            return [*facts, ("Time", "up: one last accept or reject")]
        if terms.act_limit != NO_LIMIT:
            return [*facts, ("Time", f"{terms.act_limit - state.clock} acts left")]
        return [*facts, ("Time", f"round {state.turns // 2 + 1} of {terms.turn_limit // 2}")]

    def ending(self) -> str:
        if self.state.agreed:
            share = (
                f" for {self.scenario.roles[0]}, and the rest for the other"
                if self.scenario.spec.priorities
                else ""
            )
            return f"Agreed on {self._shown(self.state.settled, 0)}{share}."
        if self.state.walked_away:
            return f"No deal: {self.scenario.roles[self.speaker]} walked away."
        return "No deal: time ran out."
