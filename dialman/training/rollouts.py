"""Policy iteration by rollouts (Tesauro and Galperin, 1996), with the same draws for every move that is compared.

A dialogue is played as the table and its script would play it. One of its decisions is picked, and the dialogue is
played on from there with each other move that was allowed. The endings then differ only by the move, so a small edge
shows after far fewer dialogues than temporal differences need where chance decides most of a reward.
"""

import math
from dataclasses import dataclass
from typing import Any

from dialman.core.agent import MOST_MOVES, Speech
from dialman.core.chance import below, reseed, uniform
from dialman.core.play import Position, begin, play, view_of
from dialman.core.rules import NOBODY, Record, floats, ints, overwrite, rule
from dialman.errors import InputError
from dialman.policy.agent import NO_MOVE, QTable, best_move
from dialman.training.learning import MOST_VISITS, STAGES, Learner, check_observation

KEPT = 256  # the latest decisions of a dialogue, among which one is picked
LAST_FEW = 3  # are picked half of the time, since the end of a dialogue weighs most
RECENCY = 1.5  # later returns count a little more than in a plain mean, since they come from a better policy


@dataclass
class Comparison(Record):
    """The dialogue whose moves are being compared."""

    fork: Position  # at the picked decision, once a replay has come that far
    forked: bool = False
    stream: int = 0
    rows: list[int] = ints(KEPT)  # by decision, as are the next two
    masks: list[int] = ints(KEPT)
    moves: list[int] = ints(KEPT)
    decisions: int = 0
    decision: int = NOBODY  # the one picked
    scripted: int = 0  # the script's move there
    untried: int = 0  # a bit for each of its moves that is still to be played
    returns: list[float] = floats(MOST_MOVES)


@rule
def favour(table: QTable, row: int, allowed: int, returns: list[float], scripted: int) -> None:
    """Give the script's move a head start of about one standard error, which shrinks as comparisons add up.

    Without it, chance picks among moves that are nearly alike, and a slight loss in every turn adds up to a large one.
    """
    spread = 0.0
    for move in range(len(table.values[row])):
        spread = max(spread, abs(returns[move] - returns[scripted]) * (allowed >> move & 1))
    returns[scripted] += spread / math.sqrt(table.visits[row][scripted] + 1.0)


@rule
def update(table: QTable, row: int, allowed: int, returns: list[float], least_step: float) -> None:
    """The row's level and each move's edge are learned apart, so moves that are seldom allowed stay comparable."""
    values, visits = table.values[row], table.visits[row]
    error, count, seen = 0.0, 0, 0
    for move in range(len(values)):
        seen = max(seen, int(visits[move]))
        if allowed >> move & 1:
            error, count = error + returns[move] - values[move], count + 1
    error /= count
    for move in range(len(values)):
        if allowed >> move & 1:
            edge = returns[move] - values[move] - error
            values[move] += edge * max(RECENCY / (visits[move] + RECENCY), least_step)
            visits[move] = min(visits[move] + 1, MOST_VISITS)
        values[move] += error * max(RECENCY / (seen + RECENCY), least_step)


def learn_by_rollouts(
    match: Any,
    position: Position,
    speech: Speech,
    table: QTable,
    learner: Learner,
    comparison: Comparison,
    first: int,
    last: int,
) -> None:
    """Learn in place from dialogues `first` up to `last`, replays included. How they are split changes nothing."""
    script, view, memory, rng = (
        match.player.script,
        view_of(position, match.side),
        position.player,
        position.rng,
    )
    for number in range(first, last):
        stage, tried, decisions = number * STAGES // learner.dialogues, 0, 0
        replaying = comparison.untried != 0
        while replaying and not comparison.untried >> tried & 1:
            tried += 1
        if comparison.forked:
            overwrite(position, comparison.fork)
            decisions = comparison.decision
        else:
            reseed(rng, learner.seed, comparison.stream)
            begin(match, position, NOBODY)
        while True:
            play(match, position, speech)
            if position.state.over:
                break
            allowed, place = script.allowed(view, memory), decisions % KEPT
            choosing = allowed & (allowed - 1) != 0
            if replaying and choosing and decisions <= comparison.decision and comparison.decisions <= KEPT:
                move = comparison.moves[place]  # up to the picked decision, nothing has changed
            else:
                row = script.observe(view, memory)
                check_observation(table, row, allowed)
                move = best_move(table, row, allowed)
                move = script.fallback(view, memory) if move == NO_MOVE else move
                if choosing and not replaying:
                    comparison.rows[place], comparison.masks[place] = row, allowed
                    comparison.moves[place] = move
            if replaying and choosing and decisions == comparison.decision:
                if not comparison.forked and comparison.untried != 1 << tried:
                    overwrite(comparison.fork, position)
                    comparison.forked = True
                comparison.scripted, move = script.fallback(view, memory), tried
            decisions += choosing
            script.make(view, memory, move, speech)
            if speech.size == 0:
                raise InputError("An agent said nothing when it was its turn. Let it `say` at least one act.")
        reward = match.game.reward(position.state, position.secrets, match.side)
        if not replaying:
            learner.earned[stage] += reward
            learner.played[stage] += 1
            if decisions == 0:
                comparison.stream += 1
                continue
            comparison.decisions = decisions
            comparison.decision = (
                decisions - 1 - below(rng, min(decisions, LAST_FEW if uniform(rng) < 0.5 else KEPT))
            )
            tried, comparison.untried = (
                comparison.moves[comparison.decision % KEPT],
                comparison.masks[comparison.decision % KEPT],
            )
        comparison.returns[tried] = reward
        comparison.untried &= ~(1 << tried)
        if not comparison.untried:
            row, allowed = (
                comparison.rows[comparison.decision % KEPT],
                comparison.masks[comparison.decision % KEPT],
            )
            comparison.forked = False
            favour(table, row, allowed, comparison.returns, comparison.scripted)
            update(table, row, allowed, comparison.returns, learner.step[stage])
            comparison.stream += 1
