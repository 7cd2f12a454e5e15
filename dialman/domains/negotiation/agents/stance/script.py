"""A policy's part in the paper's game: its moves, its action mask, and what it does untrained."""

from dataclasses import dataclass

from dialman.core.agent import Speech, say
from dialman.core.chance import Random
from dialman.core.rules import Nothing, Record, ints, rule
from dialman.core.solvable import SolvableScript
from dialman.domains.negotiation.agents.stance.features import PAPER_ROWS, paper_row, rich_row
from dialman.domains.negotiation.agents.stance.memory import (
    LONGEST_STREAK,
    STREAKS,
    StanceMemory,
    narrow_candidates,
    note_own_act,
    still_needed,
)
from dialman.domains.negotiation.agents.stance.norms import (
    MOST_PROFILES,
    Norms,
    clear_persuasion,
    hear_argument,
)
from dialman.domains.negotiation.game.stance import OPTIONS, StanceTable, StanceView
from dialman.domains.negotiation.game.table import (
    ARGUE,
    ELABORATE,
    MOST_ARGUMENTS_IN_A_TURN,
    OFFER,
    PAPER_KINDS,
    REBUT,
    Table,
    coherent_kinds,
)

# The paper's 12 acts are a policy's moves: each a kind and, for arguments and offers, an option.
MOVES = tuple(
    (kind, about)
    for kind in range(PAPER_KINDS)
    for about in (range(1, OPTIONS + 1) if kind in (ARGUE, OFFER) else [0])
)
ARGUE_MOVE, ELABORATE_MOVE, REBUT_MOVE, ACKNOWLEDGE_MOVE = 0, 3, 4, 5
OFFER_MOVE, ACCEPT_MOVE, REJECT_MOVE, RELEASE_MOVE = 6, 9, 10, 11
EVERY_MOVE = (1 << len(MOVES)) - 1
LONGEST_TURN = 5  # a rejection, two arguments, an offer and the release
_OWN_TURNS = (MOST_ARGUMENTS_IN_A_TURN + 1) * 2 << OPTIONS

FALLBACK = (
    "It takes the offer on the table unless the partner may yet be persuaded to a better one. Otherwise it "
    "argues while that could help, then offers the best option that the partner might take, or the middle one."
)


@dataclass
class Aims(Record):
    """One side's constants. A set of options has a bit for each."""

    best: list[int] = ints(2)  # each side's best option
    middle: int = 0
    acceptable: int = 0  # the options that are better than no deal
    late: int = 0  # see `StanceGame`
    paper_state: bool = False
    masked: bool = True
    move_kind: list[int] = ints(len(MOVES))
    move_about: list[int] = ints(len(MOVES))


@dataclass
class StanceScript(SolvableScript[StanceTable, Nothing, StanceMemory]):
    aims: Aims
    norms: Norms  # the partner's

    def new_memory(self) -> StanceMemory:
        return StanceMemory()

    def begin(self, view: StanceView, memory: StanceMemory, rng: Random) -> None:
        memory.supported[0], memory.supported[1] = self.aims.best[0], self.aims.best[1]
        memory.candidates = (1 << self.norms.profiles) - 1
        memory.streak = memory.turn_rejected = 0
        clear_persuasion(memory.persuasion)

    def hear(self, view: StanceView, memory: StanceMemory, kind: int, about: int) -> None:
        state = view.state
        memory.supported[state.speaker] = about - 1 if about else memory.supported[state.speaker]
        if state.speaker != view.side:
            if not self.aims.paper_state:
                narrow_candidates(self.norms, memory, state, kind, about)
        elif kind == ARGUE:
            for profile in range(self.norms.profiles):
                hear_argument(self.norms, memory.persuasion, profile, about - 1)
        elif self.aims.masked:
            note_own_act(memory, state, kind)

    def observe(self, view: StanceView, memory: StanceMemory) -> int:
        if self.aims.paper_state:
            return paper_row(view.state, memory)
        return rich_row(self.norms, view.state, memory, self.aims.masked, view.state.clock >= self.aims.late)

    def allowed(self, view: StanceView, memory: StanceMemory) -> int:
        return _action_mask(self.aims, view.state, memory) if self.aims.masked else EVERY_MOVE

    def fallback(self, view: StanceView, memory: StanceMemory) -> int:
        allowed = _action_mask(self.aims, view.state, memory)
        return _scripted_move(self.aims, self.norms, view.state, memory, allowed)

    def make(self, view: StanceView, memory: StanceMemory, move: int, speech: Speech) -> None:
        say(speech, self.aims.move_kind[move], self.aims.move_about[move])

    def key(self, view: StanceView, memory: StanceMemory) -> int:
        state, key = view.state, memory.candidates
        for profile in range(self.norms.profiles):
            most = self.norms.threshold[profile] + 1  # as in `StanceUser.key`
            key = key * (most + 1) + min(still_needed(self.norms, memory, profile), most)
        if self.aims.masked:
            own_turn = min(state.turn_arguments, MOST_ARGUMENTS_IN_A_TURN) * 2 + state.turn_offered
            own_turn = (own_turn << OPTIONS | memory.turn_rejected) * (state.speaker == view.side)
            key = (key * _OWN_TURNS + own_turn) * STREAKS + memory.streak + LONGEST_STREAK
        return key * PAPER_ROWS + paper_row(state, memory) if self.aims.paper_state else key


@rule
def _action_mask(aims: Aims, state: Table, memory: StanceMemory) -> int:
    side, acceptable = state.speaker, aims.acceptable
    offered = (state.offer_by == 1 - side) << (state.offer - 1) if state.offer else 0
    if offered & acceptable and (state.clock >= aims.late or offered >> aims.best[side] & 1):
        return 1 << ACCEPT_MOVE
    if state.last_answer:
        return 1 << REJECT_MOVE
    if state.turn_offered:
        return 1 << RELEASE_MOVE
    moves = 0
    if state.turn_acts == 0:
        moves |= 1 << (REJECT_MOVE if offered else ACKNOWLEDGE_MOVE)
        moves |= (offered & acceptable != 0) << ACCEPT_MOVE
    # It never argues in three turns running, nor goes three without, so no turn comes three times in a row.
    if state.turn_arguments < MOST_ARGUMENTS_IN_A_TURN and memory.streak < LONGEST_STREAK:
        coherent = coherent_kinds(state)
        moves |= (acceptable | 1 << aims.best[side]) << ARGUE_MOVE
        moves |= (coherent >> ELABORATE & 1) << ELABORATE_MOVE
        moves |= (coherent >> REBUT & 1) << REBUT_MOVE
    if state.turn_arguments or memory.streak > -LONGEST_STREAK:
        counter_offers = acceptable & ~offered & ~memory.turn_rejected
        moves |= counter_offers << OFFER_MOVE
        if state.turn_acts and not offered:
            moves |= 1 << RELEASE_MOVE
        elif offered and not counter_offers:
            moves |= 1 << REJECT_MOVE
    return moves


@rule
def _scripted_move(aims: Aims, norms: Norms, state: Table, memory: StanceMemory, allowed: int) -> int:
    candidates, best = memory.candidates * (state.clock < aims.late), aims.best[state.speaker]
    within_reach = norms.supporting[best] | norms.persuadable[best]
    aim = best if candidates & within_reach or not aims.acceptable >> aims.middle & 1 else aims.middle
    unpersuaded = False
    for profile in range(norms.profiles):
        pushed = norms.push[best * MOST_PROFILES + profile] > 0
        unpersuaded |= pushed and (candidates & ~memory.persuasion.persuaded) >> profile & 1 == 1
    if allowed >> ACCEPT_MOVE & 1 and state.offer_by == 1 - state.speaker and state.offer - 1 in (aim, best):
        return ACCEPT_MOVE
    argue = ARGUE_MOVE + best
    if unpersuaded and allowed >> argue & 1 and state.turn_arguments < MOST_ARGUMENTS_IN_A_TURN:
        return argue
    if allowed >> RELEASE_MOVE & 1 and (state.turn_offered or (unpersuaded and state.turn_arguments)):
        return RELEASE_MOVE
    if allowed >> (OFFER_MOVE + aim) & 1:
        return OFFER_MOVE + aim
    if allowed >> argue & 1 and not state.turn_arguments:
        return argue
    move = RELEASE_MOVE
    while not allowed >> move & 1:
        move -= 1
    return move
