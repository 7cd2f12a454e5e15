"""A scenario with `stances`, turned into the paper's game and its agents."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dialman.acts import MOST_ACTS_IN_A_TURN
from dialman.core.dialogue import Setup
from dialman.core.domain import Occupant
from dialman.core.play import Match
from dialman.core.recipe import Recipe, Settings, Spaces
from dialman.domains.negotiation.agents.stance import features
from dialman.domains.negotiation.agents.stance.norms import MOST_PROFILES, Norms
from dialman.domains.negotiation.agents.stance.script import FALLBACK, LONGEST_TURN, MOVES, Aims, StanceScript
from dialman.domains.negotiation.agents.stance.users import StanceUser, cumulative_odds
from dialman.domains.negotiation.game.stance import OPTIONS, Payoffs, StanceGame
from dialman.domains.negotiation.game.table import KINDS, PAPER_KINDS
from dialman.domains.negotiation.text import typed
from dialman.domains.negotiation.text.scenario import NegotiationScenario
from dialman.domains.negotiation.text.stance_dialogue import StanceDialogue
from dialman.errors import InputError
from dialman.text import pick
from dialman.users.source import UserSource

INCOHERENCE_PENALTY = 800.0  # as in the authors' earlier work

# In a rare state, ten visits can all go to a poor move. The script is the better guide until there are more.
DEFAULT = Recipe(
    dialogues=1_000_000, exploration=(0.3, 0.05), step=(0.01, 0.0003), trace_decay=0.6, experience=100
)
# The paper gives no step size, λ or discount. docs/results.md compares these with 35 other settings.
PAPER = Recipe(
    learner="sarsa",
    dialogues=20_000,
    exploration=(0.2, 0.2),
    step=(0.03, 0.03),
    averaging=False,
    trace_decay=0.6,
    discount=1.0,
    experience=0,
    settings={"state": "paper", "manners": "off"},
)


class StanceScenario(NegotiationScenario):
    kinds = KINDS[:PAPER_KINDS]

    @cached_property
    def issue(self) -> str:
        return next(iter(self.issues))

    def profiles(self, side: int) -> tuple[str, ...]:
        return tuple(self.spec.stances)

    def setting_choices(self) -> dict[str, tuple[str, ...]]:
        return {
            "state": ("rich", "paper"),
            "manners": ("on", "off"),
            "act_penalty": ("always", "late"),
            "incoherence_penalty": ("off", "on"),
        }

    def yardstick(self, settings: Settings) -> Settings:
        return self.settled({"manners": settings["manners"]})

    def recipe(self, side: int, preset: str | None) -> Recipe:
        return DEFAULT if preset is None else [PAPER][pick(preset, ["paper"], "preset")]

    def spaces(self, side: int, settings: Settings) -> Spaces:
        options = tuple(self.issues[self.issue])
        if settings["state"] == "paper":
            seen = features.paper_features(self.roles, options)
        else:
            seen = features.rich_features(self._norms(1 - side), self.profiles(1 - side), options)
        acts = (typed.spelled(self, KINDS[kind], self.unpack(about, side)) for kind, about in MOVES)
        return Spaces(seen, tuple(map(str, acts)), FALLBACK)

    def game(self, occupants: Sequence[Occupant]) -> StanceGame:
        payoffs = Payoffs(
            points=[*self._points(0), *self._points(1)],
            no_deal=self.no_deal,
            free_start=[settings["act_penalty"] == "late" for settings, _ in occupants],
            incoherence_penalty=[
                INCOHERENCE_PENALTY * (settings["incoherence_penalty"] == "on") for settings, _ in occupants
            ],
        )
        return StanceGame(self.terms, payoffs, self._late)

    def script(self, side: int, settings: Settings) -> StanceScript:
        points = self._points(side)
        aims = Aims(
            best=[self._ranked(0)[0], self._ranked(1)[0]],
            middle=self._ranked(side)[1],
            acceptable=sum((points[option] > self.no_deal[side]) << option for option in range(OPTIONS)),
            late=self._late,
            paper_state=settings["state"] == "paper",
            masked=settings["manners"] == "on",
            move_kind=[kind for kind, _ in MOVES],
            move_about=[about for _, about in MOVES],
        )
        return StanceScript(aims, self._norms(1 - side))

    def simulated_user(self, side: int, profiles: Sequence[int], users: UserSource | None) -> StanceUser:
        model = self.act_model(users)
        odds = cumulative_odds(model, side)
        return StanceUser(np.array(profiles, np.int64), self._norms(side), odds, model.successor)

    def start(self, match: Match, setup: Setup) -> StanceDialogue:
        if any(setup.priorities):
            raise InputError(f"{self.name} has one issue, so there are no priorities to set. Leave them out.")
        return StanceDialogue(self, match, setup)

    @property
    def _late(self) -> int:
        return max(0, self.terms.act_limit - LONGEST_TURN - MOST_ACTS_IN_A_TURN - 1)

    def _points(self, side: int) -> list[float]:
        return [points for _, points in self.corners(side)[0]]

    def _ranked(self, side: int) -> list[int]:
        return sorted(range(OPTIONS), key=self._points(side).__getitem__, reverse=True)

    def _norms(self, side: int) -> Norms:
        norms = Norms(profiles=len(self.spec.stances))
        options = dict(zip(("own", "middle", "other"), self._ranked(side), strict=True))
        for profile, stance in enumerate(self.spec.stances.values()):
            first, later = options[stance.supports], options[stance.persuaded_to or stance.supports]
            norms.supports[profile], norms.supports[MOST_PROFILES + profile] = first, later
            norms.supporting[first] |= 1 << profile
            if stance.persuaded_to:
                norms.threshold[profile] = stance.threshold
                norms.persuadable[later] |= 1 << profile
                # An argument counts when it asks for at least as much as the user can be brought to give.
                pushes = {options["other"]: 1, options["own"]: -stance.setback, later: 1}
                for option, push in pushes.items():
                    norms.push[option * MOST_PROFILES + profile] = push
        return norms
