"""SARSA(λ) and Watkins's Q(λ), after Sutton and Barto (1998), sections 7.5 and 7.6."""

from dataclasses import dataclass
from typing import Any

from dialman.core.agent import Speech
from dialman.core.chance import Random, below, reseed, uniform
from dialman.core.play import Position, begin, play, view_of
from dialman.core.rules import NOBODY, Record, floats, ints, rule
from dialman.errors import InputError
from dialman.policy.agent import NO_MOVE, QTable, best_move

STAGES = 100
TRACED = 64  # older pairs are forgotten, which only dialogues of more than 64 moves can notice
MOST_VISITS = 2**32 - 1


@dataclass
class Learner(Record):
    seed: int = 0
    dialogues: int = 0
    off_policy: bool = False
    rollouts: bool = False
    averaging: bool = False
    trace_decay: float = 0.0
    discount: float = 1.0
    exploration: list[float] = floats(STAGES)
    step: list[float] = floats(STAGES)
    earned: list[float] = floats(STAGES)
    played: list[int] = ints(STAGES)

    # Accumulating eligibility traces, kept only for the pairs that the dialogue has visited.
    traces: int = 0
    trace_row: list[int] = ints(TRACED)
    trace_move: list[int] = ints(TRACED)
    eligibility: list[float] = floats(TRACED)  # times the pair's step size


@rule
def mark_eligible(learner: Learner, table: QTable, row: int, move: int, step: float) -> None:
    visits = min(table.visits[row, move] + 1, MOST_VISITS)
    table.visits[row, move] = visits
    place = learner.traces & (TRACED - 1)
    learner.trace_row[place], learner.trace_move[place] = row, move
    # A first visit replaces the start value, and later ones count a little more than in a plain mean.
    learner.eligibility[place] = max(step, 3 / (visits + 2)) if learner.averaging else step
    learner.traces += 1


@rule
def spread_error(learner: Learner, table: QTable, error: float, decay: float) -> None:
    for place in range(min(learner.traces, TRACED)):
        table.values[learner.trace_row[place], learner.trace_move[place]] += (
            error * learner.eligibility[place]
        )
        learner.eligibility[place] *= decay


@rule
def random_move(rng: Random, allowed: int, moves: int) -> int:
    move = below(rng, moves)
    while not (allowed >> move) & 1:
        move = below(rng, moves)
    return move


@rule
def check_observation(table: QTable, row: int, allowed: int) -> None:
    """A script's mistake would otherwise write outside the table, or look for a move for ever."""
    if not 0 <= row < len(table.values):
        raise InputError("A script observed a row outside its features. Check `observe` against `spaces`.")
    if allowed <= 0 or allowed >> table.values.shape[1]:
        raise InputError("A script allowed no move, or one that it does not have. Check `allowed`.")


def learn(
    match: Any, position: Position, speech: Speech, table: QTable, learner: Learner, first: int, last: int
) -> None:
    """Learn in place from dialogues `first` up to `last`. How they are split into calls changes nothing.

    The match's player is `External`, so the play loop comes back here for each of its moves.
    """
    script, view, memory = match.player.script, view_of(position, match.side), position.player
    state, rng, values = position.state, position.rng, table.values
    for number in range(first, last):
        stage = number * STAGES // learner.dialogues
        reseed(rng, learner.seed, number)
        begin(match, position, NOBODY)
        learner.traces = row = move = 0
        earned = 0.0
        while True:
            play(match, position, speech)
            reward = match.game.reward(state, position.secrets, match.side) - earned
            earned += reward
            next_row = next_move = 0
            ahead = decay = 0.0
            if not state.over:
                next_row, allowed = script.observe(view, memory), script.allowed(view, memory)
                check_observation(table, next_row, allowed)
                next_move = greedy = best_move(table, next_row, allowed)
                if greedy == NO_MOVE or uniform(rng) < learner.exploration[stage]:
                    next_move = random_move(rng, allowed, values.shape[1])
                target = greedy if learner.off_policy and greedy != NO_MOVE else next_move
                ahead = values[next_row, target]
                # An untried pair's value means nothing yet, so the whole of what follows is passed back.
                known = table.visits[next_row, target] >= table.experience
                decay = learner.discount * (learner.trace_decay if known else 1.0) * (target == next_move)
            spread_error(learner, table, reward + learner.discount * ahead - values[row, move], decay)
            if state.over:
                break
            if decay == 0.0:
                learner.traces = 0
            row, move = next_row, next_move
            mark_eligible(learner, table, row, move, learner.step[stage])
            script.make(view, memory, move, speech)
            if speech.size == 0 or state.speaker != match.side:
                raise InputError("An agent said nothing when it was its turn. Let it `say` at least one act.")
        learner.earned[stage] += earned
        learner.played[stage] += 1
