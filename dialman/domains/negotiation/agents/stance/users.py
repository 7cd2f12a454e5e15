"""The paper's simulated user: an act model draws the kind of act, and a cultural norm decides its content."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from dialman.core.agent import Speech, in_turn, say
from dialman.core.chance import Random, uniform
from dialman.core.rules import NOBODY, Nothing, Record, part, rule
from dialman.core.solvable import SolvableUser
from dialman.domains.negotiation.agents.stance.norms import (
    MOST_PROFILES,
    Norms,
    Persuasion,
    accepting,
    arguments_needed,
    clear_persuasion,
    hear_argument,
    supported_option,
)
from dialman.domains.negotiation.game.stance import StanceTable, StanceView
from dialman.domains.negotiation.game.table import (
    ACCEPT,
    ARGUE,
    OFFER,
    PAPER_KINDS,
    PARTIES,
    REJECT,
    RELEASE,
    Table,
    coherent_kinds,
)
from dialman.users.automaton import ActAutomaton


@dataclass
class UserMemory(Record):
    profile: int = 0
    context: int = 0  # of the act model
    persuasion: Persuasion = part(Persuasion)


@rule
def _situation(state: Table) -> int:
    """All that decides which kinds of act the speaker may draw."""
    facing_offer = state.offer_by == 1 - state.speaker
    return ((state.argument_by - NOBODY) * 2 + facing_offer) * 2 + (state.turn_acts == 0)


def cumulative_odds(model: ActAutomaton, side: int) -> NDArray[np.float64]:
    """[context, situation, kind]: the act model's odds over the kinds that `side` may draw."""
    odds = model.odds[:, side * PAPER_KINDS : (side + 1) * PAPER_KINDS]
    totals = np.zeros((len(odds), PARTIES * 2 * 2, PAPER_KINDS))
    for argument_by, offer_by, spoken in product((NOBODY, 0, 1), (NOBODY, 1 - side), (0, 1)):
        state = Table(speaker=side, argument_by=argument_by, offer_by=offer_by, turn_acts=spoken)
        kinds = coherent_kinds(state) & ~((not spoken) << RELEASE)
        totals[:, _situation(state)] = (odds * (kinds >> np.arange(PAPER_KINDS) & 1)).cumsum(axis=1)
    cumulative: NDArray[np.float64] = totals / totals[:, :, -1:]
    return cumulative


@dataclass
class StanceUser(SolvableUser[StanceTable, Nothing, UserMemory]):
    profiles: NDArray[np.int64]
    norms: Norms
    cumulative: NDArray[np.float64]
    successor: NDArray[np.int64]

    def new_memory(self) -> UserMemory:
        return UserMemory()

    def begin(self, view: StanceView, memory: UserMemory, rng: Random) -> None:
        memory.profile, memory.context = in_turn(self.profiles, rng), 0
        clear_persuasion(memory.persuasion)

    def hear(self, view: StanceView, memory: UserMemory, kind: int, about: int) -> None:
        speaker = view.state.speaker
        if kind == ARGUE and speaker != view.side:
            hear_argument(self.norms, memory.persuasion, memory.profile, about - 1)
        memory.context = self.successor[memory.context, speaker * PAPER_KINDS + kind]

    def speak(self, view: StanceView, memory: UserMemory, rng: Random, speech: Speech) -> None:
        context, situation, draw = memory.context, _situation(view.state), uniform(rng)
        choice = 0
        for kind in range(PAPER_KINDS - 1):
            choice += int(self.cumulative[context, situation, kind] <= draw)
        self.react(view, memory, choice, speech)

    def react(self, view: StanceView, memory: UserMemory, choice: int, speech: Speech) -> None:
        state, profile = view.state, memory.profile
        kind = ACCEPT if state.last_answer else choice
        if ACCEPT <= kind <= REJECT and state.offer_by == 1 - view.side:
            kind = REJECT - ((accepting(self.norms, memory.persuasion, state.offer - 1) >> profile) & 1)
        names_option = (kind == ARGUE) | (kind == OFFER)
        say(speech, kind, (supported_option(self.norms, memory.persuasion, profile) + 1) * names_option)

    def choices(self, view: StanceView, memory: UserMemory) -> int:
        return PAPER_KINDS

    def chance(self, view: StanceView, memory: UserMemory, choice: int) -> float:
        context, situation = memory.context, _situation(view.state)
        below = self.cumulative[context, situation, choice - 1] if choice else 0.0
        return float(self.cumulative[context, situation, choice] - below)

    def key(self, view: StanceView, memory: UserMemory) -> int:
        # Arguing against oneself never pays, so counters below zero need not be told apart.
        most = self.norms.threshold[memory.profile] + 1
        needed = min(arguments_needed(self.norms, memory.persuasion, memory.profile), most)
        return (memory.context * (most + 1) + needed) * MOST_PROFILES + memory.profile
