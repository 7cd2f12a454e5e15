"""How like real dialogues a user model's are. docs/corpora.md defines each measure."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dialman.users.predictor import Odds, Predictor, States, chances, draw, perplexity, simulate, walk
from dialman.users.sequences import END, RELEASE, ActSequences, Integers, Symbol

MOST_TURNS = 10_000  # simulated for precision and recall, in one fold
LONGEST_TURN = 30
SIMULATED_DIALOGUES, FEWEST_SIMULATED = 400, 50  # in one fold
MOST_SIMULATED_ODDS = 200_000_000  # of dialogues × their longest length × symbols, in one fold
LONGEST_DIALOGUE = 5000


@dataclass
class ModelScore:
    model: str
    perplexity: float
    expected_accuracy: float
    precision: float
    recall: float
    real_length: float
    simulated_length: float
    length_distance: float
    act_distance: float


class Alphabet:
    def __init__(self, symbols: Sequence[Symbol]) -> None:
        self.size, self.end = len(symbols), symbols.index(END)
        self.roles = list(dict.fromkeys(role for role, _ in symbols))
        self.role = np.array([self.roles.index(role) for role, _ in symbols])
        self.is_act = np.array([symbol != END and symbol[1] != RELEASE for symbol in symbols])


class Tally:
    """One model's results, pooled over folds."""

    def __init__(self, alphabet: Alphabet, seed: int) -> None:
        self.alphabet, self.random = alphabet, np.random.default_rng(seed)
        self.chances: list[Odds] = []
        self.matched = self.simulated = self.real = 0
        self.lengths: tuple[list[Integers], list[Integers]] = ([], [])  # real, then simulated
        self.frequencies = np.zeros((2, alphabet.size))

    def add(self, model: Predictor, test: ActSequences) -> None:
        self.chances.append(chances(model, test))
        self._compare_turns(model, test)
        longest = min(LONGEST_DIALOGUE, 4 * int(test.lengths.max()) + 50)
        affordable = MOST_SIMULATED_ODDS // (longest * self.alphabet.size)
        count = max(FEWEST_SIMULATED, min(SIMULATED_DIALOGUES, affordable))
        made = simulate(model, count, longest, self.alphabet.end, self.random)
        for side, dialogues in enumerate((test, made)):
            acts = self.alphabet.is_act[dialogues.symbols]
            self.lengths[side].append(np.add.reduceat(acts, dialogues.starts(), dtype=np.int64))
            self.frequencies[side] += np.bincount(dialogues.symbols[acts], minlength=self.alphabet.size)

    def _compare_turns(self, model: Predictor, test: ActSequences) -> None:
        """Let the model say each real turn afresh, after the real history."""
        test = test.counting(test.dialogue_of() < len(test.lengths) * MOST_TURNS * 3 / len(test.symbols))
        is_act = self.alphabet.is_act[test.symbols]
        opens = ~np.roll(is_act, 1) & (test.symbols != self.alphabet.end) & test.counted
        turn_of = np.cumsum(opens) - 1
        real = np.zeros((opens.sum(), self.alphabet.size), np.int32)
        np.add.at(real, (turn_of[is_act & test.counted], test.symbols[is_act & test.counted]), 1)
        states = model.start(len(real))
        for positions, before in walk(model, test):
            states[turn_of[positions[opens[positions]]]] = before[opens[positions]]
        said = self._say_turns(model, states, self.alphabet.role[test.symbols[opens]])
        self.matched += int(np.minimum(real, said).sum())
        self.simulated += int(said.sum())
        self.real += int(real.sum())

    def _say_turns(self, model: Predictor, states: States, roles: Integers) -> States:
        said, going = np.zeros((len(states), self.alphabet.size), np.int32), np.arange(len(states))
        for _ in range(LONGEST_TURN):
            symbols = draw(model.odds(states) * (self.alphabet.role == roles[going, None]), self.random)
            more = self.alphabet.is_act[symbols]
            going, states = going[more], model.advance(states[more], symbols[more])
            said[going, symbols[more]] += 1
            if not len(going):
                break
        return said

    def score(self, model: str) -> ModelScore:
        found = np.concatenate(self.chances)
        real, simulated = (np.concatenate(side) for side in self.lengths)
        longest = max(real.max(), simulated.max()) + 1
        below = [np.bincount(side, minlength=longest).cumsum() / len(side) for side in (real, simulated)]
        shares = self.frequencies / np.maximum(self.frequencies.sum(axis=1, keepdims=True), 1)
        return ModelScore(
            model,
            perplexity=perplexity(found),
            expected_accuracy=float(found.mean()),
            precision=self.matched / max(self.simulated, 1),
            recall=self.matched / max(self.real, 1),
            real_length=float(real.mean()),
            simulated_length=float(simulated.mean()),
            length_distance=float(np.abs(below[0] - below[1]).max()),
            act_distance=float(np.abs(shares[0] - shares[1]).sum() / 2),
        )
