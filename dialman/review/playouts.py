"""Playing a position out many times, as plain Python or compiled. Both give the same scores."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dialman.acts import RELEASE_TURN
from dialman.domains.kernel import NOBODY, World, seeded
from dialman.policy.table import NO_MOVE, QTable, best_move
from dialman.review.lineup import Pairing, Tables
from dialman.review.turns import Plan, make

Scores = NDArray[np.float64]
MOST_GUESSES = 48
_SEED = 7  # not the dialogue's own, so that a hint cannot foresee the partner's real draws


def play_out(world: World, states: Any, first: QTable, second: QTable, side: int, scores: Scores) -> None:
    for number in range(len(scores)):
        state = states[number]
        while not state.over:
            if state.profile[state.speaker] != NOBODY:
                world.simulate(state)
            else:
                table = second if state.speaker else first
                move = best_move(table, world.observe(state), world.allowed(state))
                world.move(state, world.fallback(state) if move == NO_MOVE else move)
        scores[number] = world.score(state, side)


class Futures:
    """The ways in which one position could go on, as far as `side` can tell.

    Play-out `n` has the same partner and the same luck whatever the plan, so plans compare closely.
    """

    def __init__(self, pairings: Sequence[Pairing], place: int, side: int) -> None:
        self._side = side
        fitting = [pairing for pairing in pairings if pairing.positions[place].in_character(1 - side)]
        fitting = fitting or list(pairings)
        count = max(MOST_GUESSES // len(fitting), 1)
        self._groups = [
            (pairing.tables, pairing.positions[place].guesses(side, count, _SEED)) for pairing in fitting
        ]
        self._starts: dict[tuple[Plan | None, int, int], Any] = {}

    def scores(self, plan: Plan | None, numbers: range) -> Scores:
        """The totals of these play-outs after `plan` or, with none, from the position as it is."""
        scores, groups = np.zeros(len(numbers)), len(self._groups)
        for offset in range(min(groups, len(numbers))):
            own = numbers[offset::groups]
            group = own[0] % groups
            tables, guesses = self._groups[group]
            world, totals = guesses[0].world, np.zeros(len(own))
            picks = (np.array(own) // groups % len(guesses)).tolist()
            starts = {pick: self._start(plan, group, pick) for pick in set(picks)}
            self._run(world, [starts[pick] for pick in picks], _lucks(own), tables, totals)
            scores[offset::groups] = totals
        return scores

    def _start(self, plan: Plan | None, group: int, pick: int) -> Any:
        if (key := (plan, group, pick)) not in self._starts:
            guess = self._groups[group][1][pick]
            after = make(guess, [*plan.acts, RELEASE_TURN]) if plan else guess
            self._starts[key] = self._stored(after.state)
        return self._starts[key]

    def _stored(self, state: Any) -> Any:
        return state

    def _run(self, world: World, starts: list[Any], lucks: list[int], tables: Tables, totals: Scores) -> None:
        states = [start.copy() for start in starts]
        for state, luck in zip(states, lucks, strict=True):
            state.luck = luck
        play_out(world, states, *tables, self._side, totals)


class CompiledFutures(Futures):
    """The same scores, some hundred times as fast once numba is loaded."""

    def __init__(self, pairings: Sequence[Pairing], place: int, side: int) -> None:
        from dialman.training import jit

        super().__init__(pairings, place, side)
        self._as_record = jit.as_record
        worlds = [guesses[0].world for _, guesses in self._groups]
        self._loop = jit.compiled(play_out, worlds[0])
        self._worlds = {id(world): jit.as_compiled(world) for world in worlds}

    def _stored(self, state: Any) -> Any:
        record = self._as_record(state)
        self._dtype = record.dtype
        return record.tobytes()

    def _run(self, world: World, starts: list[Any], lucks: list[int], tables: Tables, totals: Scores) -> None:
        states = np.frombuffer(bytearray().join(starts), self._dtype)
        states["luck"] = lucks
        self._loop(self._worlds[id(world)], states, *tables, self._side, totals)


@cache
def _lucks(numbers: range) -> list[int]:
    return [seeded(_SEED, number) for number in numbers]
