"""Playing a position out many times, with the same partners and the same draws whatever turn is tried."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dialman.acts import RELEASE_TURN
from dialman.core.agent import Speech
from dialman.core.chance import reseed
from dialman.core.dialogue import Dialogue
from dialman.core.guesser import Guesser
from dialman.core.play import Match, play
from dialman.review.lineup import PLAY_OUTS, Pairing
from dialman.review.turns import Plan, make
from dialman.training.layout import as_compiled

Scores = NDArray[np.float64]
AT_ONCE = 30  # play-outs, since a position can take a fifth of a megabyte
GUESSES_TRIED = 60_000  # at the partner's secrets; each play-out has one of those that fit best
# Not the dialogue's own seed, so that a hint cannot foresee the partner's real draws.
_PLAY_SEED, _GUESS_SEED = 0x5EED1, 0x5EED2
Numbers = NDArray[np.int64]


def play_out(match: Match, positions: Any, speech: Speech, numbers: Numbers, scores: Scores) -> None:
    for place in range(len(scores)):
        position = positions[place]
        reseed(position.rng, _PLAY_SEED, int(numbers[place]))
        play(match, position, speech)
        scores[place] = match.game.score(position.state, position.secrets, match.side)


def guess(match: Match, guesser: Guesser, positions: Any, guesses: Numbers, badness: Scores) -> None:
    """Put these numbered guesses into the positions in turn, and give each one's negative log-likelihood."""
    for place in range(len(guesses)):
        position = positions[place % len(positions)]
        reseed(position.rng, _GUESS_SEED, guesses[place])
        guesser.redraw(match, position)
        badness[place] = guesser.negative_log_likelihood(match, position)


class Futures:
    """The ways in which one position could go on, in plain Python, for a game without secrets."""

    def __init__(self, pairings: Sequence[Pairing], place: int, side: int) -> None:
        fitting = [pairing for pairing in pairings if pairing[place].in_character(1 - side)]
        self._side = side
        self.acts_played = 0  # a measure of work that is the same on every machine
        # Pairings that share a position are played out together.
        partners: dict[Dialogue, int] = {}
        self._partners = np.array(
            [partners.setdefault(one[place], len(partners)) for one in fitting or pairings]
        )
        self._positions = list(partners)

    def scores(self, plan: Plan, numbers: range) -> Scores:
        """The totals of these play-outs after `plan` or, where it has no acts, from the position as it is."""
        scores, streams = np.zeros(len(numbers)), np.array(numbers, np.int64)
        partners = self._partners[streams % len(self._partners)]
        for partner in np.unique(partners).tolist():
            own, now = partners == partner, self._positions[partner]
            start = make(now, [*plan.acts, RELEASE_TURN]) if plan.acts else now
            totals = np.full(own.sum(), start.score(self._side))
            if not start.over:
                self._run(partner, start, streams[own], totals)
            scores[own] = totals
        return scores

    def _run(self, partner: int, start: Dialogue, streams: Numbers, totals: Scores) -> None:
        positions = [start.position.copy() for _ in streams]
        play_out(start.match, positions, Speech(), streams, totals)
        self.acts_played += sum(position.state.acts - start.state.acts for position in positions)


class CompiledFutures(Futures):
    """The same scores, far faster once numba is loaded, and with the partner's secrets guessed."""

    def __init__(self, pairings: Sequence[Pairing], place: int, side: int) -> None:
        from dialman.training import jit

        super().__init__(pairings, place, side)
        matches = {id(now.match): now.match for now in self._positions}
        compiled = {key: as_compiled(match) for key, match in matches.items()}
        self._matches = [compiled[id(now.match)] for now in self._positions]
        self._guessers = [as_compiled(now.guesser()) for now in self._positions]
        self._guesses: dict[int, Numbers] = {}
        self._speech = as_compiled(Speech())
        # A review's possible partners are all of one type, so they share their compiled loops.
        match, guesser, positions = (
            self._matches[0],
            self._guessers[0],
            _copies(as_compiled(self._positions[0].position), 1),
        )
        numbers, scores = np.zeros(0, np.int64), np.zeros(0)
        self._play_out = jit.compiled(play_out, match, positions, self._speech, numbers, scores)
        self._guess = jit.compiled(guess, match, guesser, positions, numbers, scores) if guesser else None

    def _run(self, partner: int, start: Dialogue, streams: Numbers, totals: Scores) -> None:
        match, record = self._matches[partner], as_compiled(start.position)
        for first in range(0, len(streams), AT_ONCE):
            some, scores = streams[first : first + AT_ONCE], totals[first : first + AT_ONCE]
            positions = _copies(record, len(some))
            if self._guess:
                guesses = self._likely(partner)[some // len(self._matches)]
                self._guess(match, self._guessers[partner], positions, guesses, scores)
            self._play_out(match, positions, self._speech, some, scores)
            self.acts_played += int((positions["state"]["acts"] - start.state.acts).sum())

    def _likely(self, partner: int) -> Numbers:
        """Guesses drawn without replacement by their likelihood (the Gumbel top-k method), in no order."""
        if self._guess and partner not in self._guesses:
            partners, random = len(self._matches), np.random.default_rng(_GUESS_SEED)
            badness, scratch = (
                np.zeros(GUESSES_TRIED // partners),
                _copies(as_compiled(self._positions[partner].position), 1),
            )
            tried = np.arange(len(badness), dtype=np.int64)
            self._guess(self._matches[partner], self._guessers[partner], scratch, tried, badness)
            count = PLAY_OUTS // partners + 1
            self._guesses[partner] = np.sort(
                tried[np.argsort(badness - random.gumbel(size=len(tried)))[:count]]
            )
        return self._guesses[partner]


def _copies(record: Any, count: int) -> Any:
    return np.frombuffer(bytearray(record.tobytes()) * count, record.dtype)
