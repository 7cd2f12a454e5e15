"""SARSA(λ) and Watkins's Q(λ), after Sutton and Barto (1998), sections 7.5 and 7.6."""

from dataclasses import dataclass
from typing import Any

from dialman.domains.kernel import World, below, floats, ints, rule, uniform
from dialman.policy.table import NO_MOVE, QTable, best_move
from dialman.training.dialogues import await_turn, open_dialogue

STAGES = 100
TRACED = 64  # older pairs are forgotten, which only dialogues of more than 64 moves can notice
MOST_VISITS = 2**32 - 1


@dataclass
class Learner:
    side: int = 0
    seed: int = 0
    dialogues: int = 0
    off_policy: bool = False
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
def random_move(state: Any, allowed: int, moves: int) -> int:
    move = below(state, moves)
    while not (allowed >> move) & 1:
        move = below(state, moves)
    return move


def learn(
    world: World,
    state: Any,
    table: QTable,
    rival: QTable | None,
    learner: Learner,
    profiles: Any,
    first: int,
    last: int,
) -> None:
    """Learn in place from dialogues `first` up to `last`. How they are split into calls changes nothing."""
    side, values = learner.side, table.values
    for number in range(first, last):
        stage = number * STAGES // learner.dialogues
        open_dialogue(world, state, side, profiles[number % len(profiles)], learner.seed, number)
        learner.traces = row = move = 0
        earned = 0.0
        while True:
            await_turn(world, state, side, rival)
            reward = world.reward(state, side) - earned
            earned += reward
            next_row = next_move = 0
            ahead = decay = 0.0
            if not state.over:
                next_row, allowed = world.observe(state), world.allowed(state)
                next_move = greedy = best_move(table, next_row, allowed)
                if greedy == NO_MOVE or uniform(state) < learner.exploration[stage]:
                    next_move = random_move(state, allowed, values.shape[1])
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
            world.move(state, move)
        learner.earned[stage] += earned
        learner.played[stage] += 1
