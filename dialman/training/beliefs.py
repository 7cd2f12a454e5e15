"""Lists every belief that a side can come to hold, and what leads from one to the next. Compiled only.

A belief is the set of true positions that fit what the side has heard, each with its chance. Beliefs leave out
the clock, so each is expanded once for each era of the rules and not once for each tick.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from dialman.core.agent import Speech
from dialman.core.play import deliver, view_of
from dialman.core.rules import Record, rule
from dialman.core.solvable import hashed

WAIT = -1  # stands for a move where it is the partner or chance that acts
OUTCOME = np.dtype([("chance", "f8"), ("key", "i8"), ("heard", "i8")])
BELIEF = np.dtype([("signature", "u8"), ("first", "i4"), ("last", "i4"), ("era", "i8")])
VISIT = np.dtype([("belief", "i4"), ("row", "i4"), ("first_branch", "i8")])
BRANCH = np.dtype([("move", "i4"), ("first_edge", "i4"), ("reward", "f8")])
EDGE = np.dtype([("belief", "i8"), ("chance", "f8")])


@dataclass
class Used(Record):
    """How much of each of a graph's arrays is filled."""

    outcomes: int = 0
    states: int = 0
    beliefs: int = 0
    visits: int = 0
    expanded: int = 0
    branches: int = 0
    edges: int = 0
    full: bool = False


class Graph(NamedTuple):
    used: Any
    trials: Any  # the states that one step may lead to
    outcomes: Any  # their chances, keys and what is heard
    states: Any  # the beliefs' members
    chances: Any
    beliefs: Any
    slots: Any  # a hash table from a belief's signature to its number plus one
    visits: Any  # a belief in an era
    branches: Any  # a move, or the wait, from a visit
    edges: Any  # a belief that may follow a branch


@rule
def _mixed(number: Any) -> Any:
    number = (number ^ (number >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    number = (number ^ (number >> np.uint64(29))) * np.uint64(0x94D049BB133111EB)
    return number ^ (number >> np.uint64(32))


@rule
def _belief_after(graph: Graph, start: int, chance: float) -> int:
    """The belief, found or added, made of the outcomes from `start` on that sound like it. They are used up."""
    used, outcomes = graph.used, graph.outcomes
    heard, signature, members = outcomes[start].heard, np.uint64(0), used.states
    for place in range(start, used.outcomes):
        outcome = outcomes[place]
        if outcome.heard == heard:
            signature += _mixed(
                _mixed(np.uint64(outcome.key)) + np.uint64(outcome.chance / chance * 1e9 + 0.5)
            )
    slot = np.int64(signature >> np.uint64(1)) & (len(graph.slots) - 1)
    while graph.slots[slot] and graph.beliefs[graph.slots[slot] - 1].signature != signature:
        slot = (slot + 1) & (len(graph.slots) - 1)
    for place in range(start, used.outcomes):
        if outcomes[place].heard == heard:
            if not graph.slots[slot]:
                graph.states[used.states] = graph.trials[place]
                graph.chances[used.states] = outcomes[place].chance / chance
                used.states += 1
            outcomes[place].chance = 0.0
    if not graph.slots[slot]:
        belief = graph.beliefs[used.beliefs]
        belief.signature, belief.first, belief.last, belief.era = signature, members, used.states, -1
        used.beliefs += 1
        graph.slots[slot] = used.beliefs
    return int(graph.slots[slot] - 1)


@rule
def _add_edges(graph: Graph, era: int, revisit: bool) -> None:
    """Group the outcomes by what is heard. With `revisit`, new beliefs are expanded in this era too."""
    used, outcomes = graph.used, graph.outcomes
    for start in range(used.outcomes):
        if outcomes[start].chance > 0:
            chance = 0.0
            for place in range(start, used.outcomes):
                chance += outcomes[place].chance * (outcomes[place].heard == outcomes[start].heard)
            belief = _belief_after(graph, start, chance)
            graph.edges[used.edges].belief, graph.edges[used.edges].chance = belief, chance
            used.edges += 1
            if revisit and graph.beliefs[belief].era != era:
                graph.beliefs[belief].era = era
                graph.visits[used.visits].belief = belief
                used.visits += 1
    used.outcomes = 0


@rule
def position_key(match: Any, position: Any) -> int:
    key = hashed(0, match.game.state_key(position.state, match.side))
    key = hashed(key, match.player.script.key(view_of(position, match.side), position.player))
    return hashed(key, match.partner.key(view_of(position, 1 - match.side), position.partner))


@rule
def _heard(speech: Speech) -> int:
    heard = 0
    for place in range(speech.size):
        heard = hashed(hashed(heard, speech.kinds[place]), speech.abouts[place])
    return heard


@rule
def _keep_outcome(graph: Graph, key: int, heard: int, chance: float) -> None:
    """Keep the newest trial, or add its chance to an outcome that is the same."""
    used = graph.used
    for place in range(used.outcomes):
        if graph.outcomes[place].key == key and graph.outcomes[place].heard == heard:
            graph.outcomes[place].chance += chance
            return
    outcome = graph.outcomes[used.outcomes]
    outcome.key, outcome.heard, outcome.chance = key, heard, chance
    used.full |= used.outcomes == len(graph.outcomes) - 1
    used.outcomes += not used.full


@rule
def _add_outcomes(match: Any, graph: Graph, speech: Speech, member: int, move: int) -> float:
    """Try a move, or all that the partner may do, from one of a belief's positions. Returns the mean reward."""
    position, side, reward = graph.states[member], match.side, 0.0
    theirs, before = view_of(position, 1 - side), match.game.reward(position.state, position.secrets, side)
    for choice in range(match.partner.choices(theirs, position.partner) if move == WAIT else 1):
        chance = match.partner.chance(theirs, position.partner, choice) if move == WAIT else 1.0
        chance *= graph.chances[member]
        if chance <= 0:
            continue
        speech.size = 0
        if move == WAIT:
            match.partner.react(theirs, position.partner, choice, speech)
        else:
            match.player.script.make(view_of(position, side), position.player, move, speech)
        graph.trials[graph.used.outcomes] = position
        trial = graph.trials[graph.used.outcomes]
        deliver(match, trial, speech)
        reward += chance * (match.game.reward(trial.state, trial.secrets, side) - before)
        if not trial.state.over:
            _keep_outcome(graph, position_key(match, trial), _heard(speech), chance)
    return float(reward)


def expand(match: Any, graph: Graph, speech: Speech, era: int, clock: int, revisit: bool, most: int) -> None:
    """Link the outcomes that are waiting, then expand up to `most` of the visits that are."""
    used, last = graph.used, graph.used.expanded + most
    _add_edges(graph, era, revisit)
    while used.expanded < min(used.visits, last) and not used.full:
        visit = graph.visits[used.expanded]
        belief = graph.beliefs[visit.belief]
        for member in range(belief.first, belief.last):
            graph.states[member].state.clock = clock
        view, memory = view_of(graph.states[belief.first], match.side), graph.states[belief.first].player
        deciding = view.state.speaker == match.side
        allowed = match.player.script.allowed(view, memory) if deciding else 1
        visit.row = match.player.script.observe(view, memory) if deciding else WAIT
        visit.first_branch = used.branches
        move = -1
        while allowed >> (move + 1) and not used.full:
            move += 1
            if not (allowed >> move) & 1:
                continue
            branch = graph.branches[used.branches]
            branch.move, branch.first_edge, branch.reward = move if deciding else WAIT, used.edges, 0.0
            used.branches += 1
            for member in range(belief.first, belief.last):
                branch.reward += _add_outcomes(match, graph, speech, member, move if deciding else WAIT)
            _add_edges(graph, era, revisit)
            room = len(graph.outcomes)
            used.full |= used.states + room > len(graph.states) or used.edges + room > len(graph.edges)
            used.full |= used.branches == len(graph.branches) or used.visits + room > len(graph.visits)
        used.expanded += 1
