"""Finding hidden types of partner, who answer the same acts differently throughout a dialogue."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from numpy.typing import NDArray

from dialman.domains.corpus.game.regression import Integers
from dialman.domains.corpus.game.talk import FIRST_LABEL, MOST_TYPES, NAT
from dialman.domains.corpus.learning.episodes import Episode

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SMOOTHING = 3.0  # each type's replies to an act lean on so many of everyone's
STARTS, STEPS, MOST_REPLIES = 4, 40, 12_000
PLAINER = 1.3  # how much a reply is preferred to a pair of a cue and a reply, as the sign of a type
WORTH_A_TYPE = 0.3  # in nats, for each pair of a cue and a reply

Table = NDArray[np.float64]


class Types(msgspec.Struct):
    """Evidence is a log-likelihood ratio, with `NAT` to one nat."""

    priors: list[int] = []
    evidence: list[
        tuple[int, int, list[int]]
    ] = []  # a cue (0 for any), a reply, and what that says for each type
    signs: list[tuple[int, int]] = []  # the cue (0 for any) and the reply that mark each type most


def _replies(
    episodes: Sequence[Episode], starts: Integers, sides: Sequence[int]
) -> Iterator[tuple[int, ...]]:
    """The dialogue, the cue (the last act of the turn before), the symbol and the turn's place."""
    for number, episode in enumerate(episodes):
        cue = 0
        for place, turn in enumerate(episode.turns):
            side = (episode.opener + place) % 2
            symbols = [int(starts[side]) + kind for kind in turn if kind >= FIRST_LABEL]
            if side in sides:
                yield from ((number, cue, symbol, place) for symbol in dict.fromkeys(symbols))
            cue = symbols[-1] if symbols else cue


def find_types(episodes: Sequence[Episode], starts: Integers, sides: Sequence[int]) -> Types:
    """A mixture of as many types as predict each dialogue best from the others, or none."""
    replies = np.array(list(_replies(episodes, starts, sides)), np.int64).reshape(-1, 4)[:MOST_REPLIES]
    if not len(replies):
        return Types()
    # What is said only in a first turn answers no act in particular, and is best counted in one place.
    symbols, later = replies[:, 2], replies[:, 3] > 1
    replies[(np.bincount(symbols, later) <= np.bincount(symbols) / 20)[symbols], 1] = 0
    mixture, random = _Mixture(replies[:, :3]), np.random.default_rng(0)
    best, shares = mixture.fit(1, random)
    for count in range(2, MOST_TYPES + 1):
        score, found = max((mixture.fit(count, random) for _ in range(STARTS)), key=lambda fit: fit[0])
        if score - best > (2 + WORTH_A_TYPE * len(mixture.pairs)) * (count - len(shares)):
            best, shares = score, found
        elif count > len(shares) + 1:
            break
    return mixture.types(shares) if len(shares) > 1 else Types()


class _Mixture:
    """Fitted by collapsed variational Bayes (Asuncion et al., 2009), in which no dialogue explains itself."""

    def __init__(self, replies: Integers) -> None:
        from scipy.sparse import csr_array

        dialogues = np.unique(replies[:, 0], return_inverse=True)[1]
        self.pairs, cells = np.unique(replies[:, 1:], axis=0, return_inverse=True)
        self._cues = np.unique(self.pairs[:, 0], return_inverse=True)[1]
        ones = np.ones(len(cells))
        # [dialogue, pair] and [dialogue, cue]
        self._said, self._asked = (
            csr_array((ones, (dialogues, each))) for each in (cells, self._cues[cells])
        )
        self._usual = self._said.sum(axis=0) / self._asked.sum(axis=0)[self._cues]

    def fit(self, count: int, random: np.random.Generator) -> tuple[float, Table]:
        """The left-out log-likelihood, and each type's share in each dialogue."""
        shares = random.dirichlet(np.ones(count), self._said.shape[0]).T
        for step in range(STEPS if count > 1 else 1):
            # Leaving a dialogue out would stifle the faint differences that types grow from.
            own = shares * (step >= STEPS * 3 // 4 or count == 1)
            logs = (
                _logs(self._said, shares, own, SMOOTHING * self._usual)
                + np.log(shares.mean(axis=1) + 1e-9)[:, None]
            )
            logs -= _logs(self._asked, shares, own, SMOOTHING)
            total = np.logaddexp.reduce(logs, axis=0)
            shares = np.exp(logs - total)
        return float(total.sum()), shares

    def types(self, shares: Table) -> Types:
        counts = shares @ self._said
        chances = (counts + SMOOTHING * self._usual) / ((shares @ self._asked)[:, self._cues] + SMOOTHING)
        ratios, pairs = np.log(chances / self._usual), self.pairs.tolist()
        evidence = zip(pairs, np.rint(NAT * ratios.T).astype(int).tolist(), strict=True)
        return Types(
            np.rint(NAT * np.log(shares.mean(axis=1) + 1e-3)).astype(int).tolist(),
            [(cue, reply, said) for (cue, reply), said in evidence],
            self._signs(counts, (shares @ self._asked)[:, self._cues] * self._usual),
        )

    def _signs(self, counts: Table, expected: Table) -> list[tuple[int, int]]:
        """For each type, a reply of its own that it gives most beyond what is expected, to any act if that will do."""
        replies = np.unique(self.pairs[:, 1])
        same = self.pairs[:, 1:] == replies
        counts, expected = (np.hstack([each @ same, each]) for each in (counts, expected))
        surprises = (counts - expected) / np.sqrt(expected + 1)
        surprises[:, : len(replies)] *= PLAINER
        signs: list[tuple[int, int]] = []
        choices = [*((0, reply) for reply in replies.tolist()), *map(tuple, self.pairs.tolist())]
        for own in surprises:
            ranked = [choices[place] for place in np.argsort(-own, kind="stable")]
            signs.append(next((sign for sign in ranked if sign not in signs), ranked[0]))
        return signs


def _logs(counts: "csr_array", shares: Table, own: Table, prior: Table | float) -> Table:
    """[type, dialogue]: the sum over a dialogue's cells of the log of the type's count there, less its `own`."""
    totals = shares @ counts + prior
    if not own.any():
        logs: Table = np.log(totals) @ counts.T
        return logs
    others = totals[:, counts.indices] - np.repeat(own, np.diff(counts.indptr), axis=1) * counts.data
    return np.add.reduceat(np.log(others) * counts.data, counts.indptr[:-1], axis=1)
