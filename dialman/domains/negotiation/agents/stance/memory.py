"""What a policy remembers in the paper's game: whom it seems to face, and what it has done lately."""

from dataclasses import dataclass

from dialman.core.rules import Record, ints, part, rule
from dialman.domains.negotiation.agents.stance.norms import Norms, Persuasion, accepting, arguments_needed
from dialman.domains.negotiation.game.table import ACCEPT, ARGUE, OFFER, REJECT, RELEASE, Table

LONGEST_STREAK = 2
STREAKS = 2 * LONGEST_STREAK + 1


@dataclass
class StanceMemory(Record):
    supported: list[int] = ints(2)  # the option that each side last argued for or offered
    persuasion: Persuasion = part(Persuasion)  # of the partner
    candidates: int = 0  # the profiles that fit all that the partner has said
    streak: int = 0  # its own turns in a row with an argument, or minus those without
    turn_rejected: int = 0  # the options that it has rejected in this turn


@rule
def still_needed(norms: Norms, memory: StanceMemory, profile: int) -> int:
    """The arguments that would persuade the partner if it had `profile`; 0 where it cannot have it."""
    return arguments_needed(norms, memory.persuasion, profile) if (memory.candidates >> profile) & 1 else 0


@rule
def narrow_candidates(norms: Norms, memory: StanceMemory, state: Table, kind: int, about: int) -> None:
    """Rule out the profiles that would not have made the partner's act."""
    if kind in (ARGUE, OFFER):
        persuaded = memory.persuasion.persuaded
        fitting = (norms.supporting[about - 1] & ~persuaded) | (norms.persuadable[about - 1] & persuaded)
    elif kind in (ACCEPT, REJECT) and state.offer_by == 1 - state.speaker:
        fitting = accepting(norms, memory.persuasion, state.offer - 1)
        fitting = fitting if kind == ACCEPT else ~fitting & ((1 << norms.profiles) - 1)
    else:
        return
    # A person may fit no one profile throughout, and is then judged by the latest act.
    memory.candidates = (memory.candidates & fitting) or fitting


@rule
def note_own_act(memory: StanceMemory, state: Table, kind: int) -> None:
    if kind == RELEASE:
        streak = max(memory.streak, 0) + 1 if state.turn_arguments else min(memory.streak, 0) - 1
        memory.streak = max(-LONGEST_STREAK, min(streak, LONGEST_STREAK))
        memory.turn_rejected = 0
    elif kind == REJECT and state.offer_by == 1 - state.speaker:
        memory.turn_rejected |= 1 << (state.offer - 1)
