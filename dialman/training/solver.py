"""The best possible expected reward, by backward induction over beliefs about the partner."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dialman.core import play
from dialman.core.agent import Speech
from dialman.core.domain import Scenario
from dialman.core.recipe import Settings
from dialman.core.solvable import SolvableGame, SolvableUser
from dialman.errors import InputError
from dialman.policy.agent import QTable
from dialman.policy.contestants import Contestant, Partners, contestants
from dialman.training import beliefs
from dialman.training.layout import as_compiled
from dialman.training.matches import learners_matches
from dialman.users.source import UserSource

MOST_STATES = 600_000
MOST_EDGES = 12_000_000
MOST_OUTCOMES = 2048
CHUNK = 30_000  # visits between chances to be interrupted
STRAYING = 0.02  # how often the walk that weighs a Q-table's rows leaves the best path
NOMINAL_DIALOGUES = 1_000_000

Floats = NDArray[np.float64]


class Era(NamedTuple):
    ticks: range
    visits: Any
    branches: Any
    first_branch: NDArray[np.int64]  # of each visit
    successors: Any  # a sparse matrix of chances: [branch, belief]


class Solution(NamedTuple):
    start: Floats  # each belief's chance at the start
    start_reward: float
    eras: list[Era]

    def backups(self) -> Iterator[tuple[Era, Floats, Floats]]:
        """From the last tick to the first: its era, each branch's value and each belief's."""
        worth = np.zeros(len(self.start))
        for era in reversed(self.eras):
            rewards, places = (
                np.ascontiguousarray(era.branches["reward"]),
                era.visits["belief"].astype(np.intp),
            )
            for _ in era.ticks:
                branch_worth = rewards + era.successors @ worth
                worth = np.zeros(len(self.start))
                worth[places] = np.maximum.reduceat(branch_worth, era.first_branch)
                yield era, branch_worth, worth

    def value(self) -> float:
        for _, _, worth in self.backups():  # noqa: B007
            pass
        return self.start_reward + float(self.start @ worth)


def ceiling(
    scenario: Scenario,
    side: int,
    settings: Settings,
    profiles: Partners | Sequence[Contestant],
    users: UserSource,
) -> float | None:
    """The best mean total of any policy with this mask, told only that it faces one of `profiles`.

    None where the scenario is too large to solve.
    """
    yardstick, partners = (
        scenario.yardstick(scenario.settled(settings)),
        contestants(profiles, scenario, 1 - side),
    )
    solution = solve(learners_matches(scenario, side, yardstick, partners, users))
    return solution.value() if solution else None


def solve(matches: Sequence[play.Match]) -> Solution | None:
    """The first match plays on from the openings of all, so profiles may differ only in how a position begins."""
    match, game = matches[0], matches[0].game
    solvable = all(isinstance(each.partner, SolvableUser) for each in matches)
    if not (solvable and isinstance(game, SolvableGame) and game.openers()):
        return None
    from scipy.sparse import csr_array

    from dialman.training import jit

    graph = _empty_graph(as_compiled(match.new_position()).dtype, as_compiled(beliefs.Used()))
    arguments = (as_compiled(match), graph, as_compiled(Speech()))
    expand = partial(jit.compiled(beliefs.expand, *arguments, 0, 0, False, 0), *arguments)
    used, start_reward, openings = graph.used, 0.0, list(product(matches, game.openers()))
    for place, (own, opener) in enumerate(openings):
        play.begin(own, position := own.new_position(), opener)
        graph.trials[place] = as_compiled(position)
        graph.outcomes[place] = (1 / len(openings), beliefs.position_key(own, position), opener)
        start_reward += own.game.reward(position.state, position.secrets, own.side) / len(openings)
    used["outcomes"] = len(openings)
    expand(0, 0, False, 0)
    start = graph.edges[: used["edges"]]

    clocks, spans, reached = game.eras(), [], np.unique(start["belief"])
    for era, (clock, end) in enumerate(zip(clocks, [*clocks[1:], clocks[-1] + 1], strict=True)):
        first = used.copy()
        if not len(reached):
            break
        if first["visits"] + len(reached) + MOST_OUTCOMES > len(graph.visits):
            return None
        used["visits"] += len(reached)
        graph.visits["belief"][first["visits"] : used["visits"]] = reached
        graph.beliefs["era"][reached] = era
        while used["expanded"] < used["visits"]:
            expand(era, clock, end - clock > 1, CHUNK)
            if used["full"]:
                return None
        spans.append((range(clock, end), first, used.copy()))
        reached = np.flatnonzero(np.bincount(graph.edges["belief"][first["edges"] : used["edges"]]))

    eras = []
    for ticks, first, last in spans:
        visits, branches, edges = (
            getattr(graph, name)[first[name] : last[name]] for name in ("visits", "branches", "edges")
        )
        bounds = np.append(branches["first_edge"], last["edges"]) - first["edges"]
        columns = (edges["chance"].copy(), edges["belief"].astype(np.int32), bounds.astype(np.int32))
        successors = csr_array(columns, shape=(len(branches), used["beliefs"]))
        eras.append(Era(ticks, visits, branches, visits["first_branch"] - first["branches"], successors))
    chances = np.bincount(start["belief"], start["chance"], used["beliefs"]).astype(np.float64)
    return Solution(chances, start_reward, eras)


def _empty_graph(state: np.dtype[np.void], used: Any) -> beliefs.Graph:
    # Untouched pages cost nothing, so each array has its largest size from the start.
    return beliefs.Graph(
        used,
        trials=np.empty(MOST_OUTCOMES, state),
        outcomes=np.empty(MOST_OUTCOMES, beliefs.OUTCOME),
        states=np.empty(MOST_STATES, state),
        chances=np.empty(MOST_STATES),
        beliefs=np.empty(MOST_STATES, beliefs.BELIEF),
        slots=np.zeros(1 << MOST_STATES.bit_length(), np.int32),
        visits=np.empty(4 * MOST_STATES, beliefs.VISIT),
        branches=np.empty(MOST_EDGES // 2, beliefs.BRANCH),
        edges=np.empty(MOST_EDGES, beliefs.EDGE),
    )


def fill_table(
    table: QTable,
    scenario: Scenario,
    side: int,
    settings: Settings,
    partners: Sequence[Contestant],
    users: UserSource,
) -> None:
    """Write the solution as a Q-table.

    A row stands for many beliefs and ticks. Its values are their means, weighted by how often a nearly perfect
    player meets each, and its visits are what a million such dialogues would make, or enough to be trusted.
    """
    solution = solve(learners_matches(scenario, side, settings, partners, users))
    if solution is None:
        raise InputError(
            "Only a small game against simulated users can be solved exactly, in a domain that provides for it. "
            "Train it from dialogues, with --learner q."
        )
    worths = [np.zeros(len(solution.start), np.float32)]
    worths += [worth.astype(np.float32) for _, _, worth in solution.backups()]
    worths.pop()
    cells, weights, worth_sums, loss_sums, meeting = [], [], [], [], solution.start
    for era in solution.eras:
        owner = np.repeat(np.arange(len(era.visits)), np.diff(era.first_branch, append=len(era.branches)))
        place, rewards = era.visits["belief"][owner].astype(np.intp), era.branches["reward"].copy()
        weight, worth_sum, loss_sum = np.zeros((3, len(era.branches)))
        for _ in era.ticks:
            branch_worth = rewards + era.successors @ worths.pop()
            best, here = np.maximum.reduceat(branch_worth, era.first_branch)[owner], meeting[place]
            weight += here
            worth_sum += here * best
            loss_sum += here * (best - branch_worth)
            share = np.where(branch_worth >= best - 1e-3, 1.0, STRAYING)
            meeting = era.successors.T @ (here * share / np.add.reduceat(share, era.first_branch)[owner])
        kept = (era.branches["move"] != beliefs.WAIT) & (weight > 0)
        cells.append(
            (era.visits["row"][owner].astype(np.intp) * table.values.shape[1] + era.branches["move"])[kept]
        )
        weights.append(weight[kept])
        worth_sums.append(worth_sum[kept])
        loss_sums.append(loss_sum[kept])
    cell, inverse = np.unique(np.concatenate(cells), return_inverse=True)
    met, worth, loss = (
        np.bincount(inverse, np.concatenate(sums)) for sums in (weights, worth_sums, loss_sums)
    )
    # A row's moves are not all allowed in the same beliefs, so each is its row's worth less its own mean loss.
    _, row = np.unique(cell // table.values.shape[1], return_inverse=True)
    table.values.flat[cell] = (np.bincount(row, worth) / np.bincount(row, met))[row] - loss / met
    table.visits.flat[cell] = np.maximum(met * NOMINAL_DIALOGUES, max(table.experience, 1))
