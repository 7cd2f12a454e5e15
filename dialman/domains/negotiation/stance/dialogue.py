"""The one-issue game in speech acts."""

from collections.abc import Sequence
from typing import Self

from dialman.acts import Act
from dialman.domains.interface import Facts
from dialman.domains.kernel import NOBODY
from dialman.domains.negotiation import rules
from dialman.domains.negotiation.dialogue import NegotiationDialogue
from dialman.domains.negotiation.stance import features, norms
from dialman.domains.negotiation.stance.records import MOST_PROFILES, MOVES, OPTIONS, Play
from dialman.domains.negotiation.stance.world import StanceWorld
from dialman.text import figure, listed

_PLAIN_REASONS = {
    rules.ELABORATE: "Say more about your argument. It persuades nobody, but changes how they answer.",
    rules.REBUT: "Answer their argument. It persuades nobody, but changes how they answer.",
    rules.ACKNOWLEDGE: "Show that you heard, and give nothing away.",
    rules.RELEASE: "End the turn, and hear what they say.",
}


class StanceDialogue(NegotiationDialogue):
    world: StanceWorld
    state: Play

    def enact(self, kind: int, about: int) -> None:
        self.world.enact(self.state, kind, about)

    def points(self, side: int) -> list[list[float]]:
        return [self.world.game.points[side * OPTIONS : (side + 1) * OPTIONS]]

    def _move(self, move: int) -> tuple[int, int]:
        return self.world.game.move_kind[move], self.world.game.move_about[move]

    def _option(self, option: int) -> str:
        return next(iter(self.scenario.issues.values()))[option]

    def _names(self, profiles: int) -> str:
        return listed(name for bit, name in enumerate(self.scenario.spec.stances) if profiles >> bit & 1)

    def acts_of(self, move: int) -> list[Act]:
        return [self.decode(*self._move(move))]

    def simulated_acts(self, luck: int) -> list[Act]:
        trial = self.state.copy()
        trial.luck = luck
        self.world.simulate(trial)
        return [self.decode(*divmod(trial.heard, OPTIONS + 1))]

    def nearest_move(self, acts: Sequence[Act]) -> tuple[int, int]:
        return [self._move(move) for move in range(MOVES)].index(self.encode(acts[0])), 1

    def reason(self, move: int) -> str:
        game, play, partner = self.world.game, self.state, 1 - self.speaker
        kind, about = self._move(move)
        if kind == rules.ARGUE:
            needs = [
                f"{needed} more would move the {name}"
                for profile, name in enumerate(self.scenario.spec.stances)
                if (needed := features.arguments_needed(game, play, partner, profile))
                and game.push[(partner * OPTIONS + about - 1) * MOST_PROFILES + profile] > 0
            ]
            return f"Argue for {self._option(about - 1)}: {listed(needs, 'and') if needs else 'it moves nobody now'}."
        if kind == rules.OFFER:
            takers = norms.accepting(game, play, partner, about - 1) & play.candidates[partner]
            prospect = (
                f"The {self._names(takers)} would take it." if takers else "No sign that they would take it."
            )
            return f"Offer {self._option(about - 1)}, worth {figure(self.worth(about, self.speaker))}. {prospect}"
        if kind in _PLAIN_REASONS:
            return _PLAIN_REASONS[kind]
        if play.offer_by != partner:
            return "Answer their argument, which closes nothing."
        offer = f"{self._option(play.offer - 1)}, worth {figure(self.worth(play.offer, self.speaker))}"
        return (
            f"Close the deal on {offer}." if kind == rules.ACCEPT else f"Turn down {offer}, and try for more."
        )

    def in_character(self, side: int) -> bool:
        profile = self.state.profile[side]
        return profile == NOBODY or bool(self.state.candidates[side] >> profile & 1)

    def recognised(self, side: int) -> Self:
        twin = self.copy()
        if self.state.profile[side] != NOBODY:
            twin.state.candidates[side] = 1 << self.state.profile[side]
        return twin

    def mind(self, side: int) -> Facts:
        game, play = self.world.game, self.state
        profile = play.profile[side]
        if profile == NOBODY:
            if game.paper_state[side]:
                return []
            seems = play.candidates[1 - side]
            return [("Takes the other for", self._names(seems) if seems else "none of the profiles")]
        facts = [
            ("Profile", self._names(1 << profile)),
            ("Supports", self._option(norms.supported_option(game, play, side, profile))),
        ]
        if game.threshold[profile]:
            counter = play.counter[side * MOST_PROFILES + profile]
            facts.append(("Persuasion", f"{counter} of {game.threshold[profile]}"))
        return facts
