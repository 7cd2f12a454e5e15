"""Playing a position out many times, with the same partners and the same luck whatever turn is tried."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dialman.acts import RELEASE_TURN
from dialman.domains.interface import Dialogue
from dialman.domains.kernel import NOBODY, SecretWorld, World, seeded
from dialman.policy.table import NO_MOVE, QTable, best_move
from dialman.review.lineup import Pairing
from dialman.review.turns import Plan, make

Scores = NDArray[np.float64]
PLAY_OUTS = 1200  # that a position has, numbered from 0
GUESSES_TRIED = 60_000  # at the partner's secrets; each play-out has one of those that fit best
# Not the dialogue's own seed, so that a hint cannot foresee the partner's real draws.
_LUCK_SEED, _GUESS_SEED = 0x5EED1, 0x5EED2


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


def guess(world: SecretWorld, states: Any, partner: int, guesses: NDArray[np.intp], misfits: Scores) -> None:
    """Put these numbered guesses into the states in turn, and say how badly each fits."""
    for place in range(len(guesses)):
        state = states[place % len(states)]
        state.luck = seeded(_GUESS_SEED, guesses[place])
        world.redraw(state, partner)
        misfits[place] = world.misfit(state, partner)


class Futures:
    """The ways in which one position could go on, in plain Python, for a world without secrets."""

    def __init__(self, pairings: Sequence[Pairing], place: int, side: int) -> None:
        fitting = [pairing for pairing in pairings if pairing.positions[place].in_character(1 - side)]
        self._side, self._pairings = side, fitting or pairings
        self.acts_played = 0  # a measure of work that is the same on every machine
        self._positions = [pairing.positions[place] for pairing in self._pairings]

    def scores(self, plan: Plan, numbers: range) -> Scores:
        """The totals of these play-outs after `plan` or, where it has no acts, from the position as it is."""
        scores, partners = np.zeros(len(numbers)), len(self._pairings)
        for offset in range(min(partners, len(numbers))):
            own = numbers[offset::partners]
            now = self._positions[own[0] % partners]
            start = make(now, [*plan.acts, RELEASE_TURN]) if plan.acts else now
            totals = np.full(len(own), float(start.world.score(start.state, self._side)))
            if not start.over:
                self._run(own[0] % partners, start, own, totals)
            scores[offset::partners] = totals
        return scores

    def _run(self, partner: int, start: Dialogue, numbers: range, totals: Scores) -> None:
        states = [start.state.copy() for _ in numbers]
        for state, luck in zip(states, _lucks(numbers), strict=True):
            state.luck = luck
        play_out(start.world, states, *self._pairings[partner].tables, self._side, totals)
        self.acts_played += sum(state.acts - start.state.acts for state in states)


class CompiledFutures(Futures):
    """The same scores, far faster once numba is loaded, and with the partner's secrets guessed."""

    def __init__(self, pairings: Sequence[Pairing], place: int, side: int) -> None:
        from dialman.training import jit

        super().__init__(pairings, place, side)
        world = self._positions[0].world
        self._as_record = jit.as_record
        self._play_out = jit.compiled(play_out, world)
        self._guess = jit.compiled(guess, world) if self._positions[0].has_secrets() else None
        self._worlds = [jit.as_compiled(now.world) for now in self._positions]
        self._guesses: dict[int, NDArray[np.intp]] = {}

    def _run(self, partner: int, start: Dialogue, numbers: range, totals: Scores) -> None:
        world, states = self._worlds[partner], self._copies(start, len(numbers))
        if self._guess:
            guesses = self._likely(partner)[np.array(numbers) // len(self._worlds)]
            self._guess(world, states, 1 - self._side, guesses, totals)
        states["luck"] = _lucks(numbers)
        self._play_out(world, states, *self._pairings[partner].tables, self._side, totals)
        self.acts_played += int((states["acts"] - start.state.acts).sum())

    def _likely(self, partner: int) -> NDArray[np.intp]:
        """Guesses drawn without replacement by their likelihood (the Gumbel top-k method), in no order."""
        if self._guess and partner not in self._guesses:
            partners, random = len(self._worlds), np.random.default_rng(_GUESS_SEED)
            misfits = np.zeros(GUESSES_TRIED // partners)
            scratch = self._copies(self._positions[partner], 1)
            self._guess(self._worlds[partner], scratch, 1 - self._side, np.arange(len(misfits)), misfits)
            count = PLAY_OUTS // partners + 1
            self._guesses[partner] = np.sort(np.argsort(misfits - random.gumbel(size=len(misfits)))[:count])
        return self._guesses[partner]

    def _copies(self, dialogue: Dialogue, count: int) -> Any:
        record = self._as_record(dialogue.state)
        return np.frombuffer(bytearray(record.tobytes()) * count, record.dtype)


@cache
def _lucks(numbers: range) -> list[int]:
    return [seeded(_LUCK_SEED, number) for number in numbers]
