"""The paper's game in speech acts, with each side's mind in words."""

from collections.abc import Sequence
from typing import Self

from dialman.acts import Act
from dialman.core.dialogue import Facts
from dialman.core.rules import Nothing
from dialman.domains.negotiation.agents.stance import norms
from dialman.domains.negotiation.agents.stance.memory import StanceMemory, still_needed
from dialman.domains.negotiation.agents.stance.script import MOVES, StanceScript
from dialman.domains.negotiation.agents.stance.users import StanceUser, UserMemory
from dialman.domains.negotiation.game import table
from dialman.domains.negotiation.game.stance import StanceTable
from dialman.domains.negotiation.text.dialogue import NegotiationDialogue
from dialman.text import figure, listed

_PLAIN_REASONS = {
    table.ELABORATE: "Say more about your argument. It persuades nobody, but changes how they answer.",
    table.REBUT: "Answer their argument. It persuades nobody, but changes how they answer.",
    table.ACKNOWLEDGE: "Show that you heard, and give nothing away.",
    table.RELEASE: "End the turn, and hear what they say.",
}


class StanceDialogue(NegotiationDialogue[StanceTable, Nothing]):
    def _option(self, option: int) -> str:
        return next(iter(self.scenario.issues.values()))[option]

    def _names(self, profiles: int) -> str:
        return listed(name for bit, name in enumerate(self.scenario.spec.stances) if profiles >> bit & 1)

    def nearest_move(self, acts: Sequence[Act]) -> tuple[int, int]:
        return MOVES.index(self.numbers(acts[0])), 1

    def reason(self, move: int) -> str:
        script, _, memory = self.speakers_script()
        assert isinstance(script, StanceScript)
        (kind, about), offer = MOVES[move], self.state.offer
        if kind == table.ARGUE:
            needs = [
                f"{needed} more would move the {name}"
                for profile, name in enumerate(self.scenario.spec.stances)
                if (needed := still_needed(script.norms, memory, profile))
                and script.norms.push[(about - 1) * norms.MOST_PROFILES + profile] > 0
            ]
            effect = listed(needs, "and") if needs else "it moves nobody now"
            return f"Argue for {self._option(about - 1)}: {effect}."
        if kind == table.OFFER:
            takers = norms.accepting(script.norms, memory.persuasion, about - 1) & memory.candidates
            prospect = (
                f"The {self._names(takers)} would take it." if takers else "No sign that they would take it."
            )
            return f"Offer {self._valued(about)}. {prospect}"
        if kind in _PLAIN_REASONS:
            return _PLAIN_REASONS[kind]
        if self.state.offer_by != 1 - self.speaker:
            return "Answer their argument, which closes nothing."
        if kind == table.ACCEPT:
            return f"Close the deal on {self._valued(offer)}."
        return f"Turn down {self._valued(offer)}, and try for more."

    def _valued(self, package: int) -> str:
        return f"{self._option(package - 1)}, worth {figure(self.worth(package, self.speaker))}"

    def in_character(self, side: int) -> bool:
        user, observer = self.memory(side), self.memory(1 - side)
        if isinstance(user, UserMemory) and isinstance(observer, StanceMemory):
            return bool(observer.candidates >> user.profile & 1)
        return True

    def recognised(self, side: int) -> Self:
        twin = self.copy()
        user, observer = twin.memory(side), twin.memory(1 - side)
        if isinstance(user, UserMemory) and isinstance(observer, StanceMemory):
            observer.candidates = 1 << user.profile
        return twin

    def mind(self, side: int) -> Facts:
        agent, script, memory = self.match.agent(side), self.script(side), self.memory(side)
        if isinstance(agent, StanceUser):
            profile = memory.profile
            facts = [
                ("Profile", self._names(1 << profile)),
                ("Supports", self._option(norms.supported_option(agent.norms, memory.persuasion, profile))),
            ]
            if threshold := agent.norms.threshold[profile]:
                facts.append(("Persuasion", f"{memory.persuasion.counter[profile]} of {threshold}"))
            return facts
        if not isinstance(script, StanceScript) or script.aims.paper_state:
            return []
        seems = self._names(memory.candidates) if memory.candidates else "none of the profiles"
        return [("Takes the other for", seems)]
