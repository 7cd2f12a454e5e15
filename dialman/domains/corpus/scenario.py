"""A scenario whose acts, simulated users and state all come from a corpus."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from dialman.acts import Act
from dialman.core.agent import MOST_MOVES
from dialman.core.dialogue import Facts, Setup
from dialman.core.domain import Occupant, Scenario
from dialman.core.offline import CarryOn, Choose, Evidence, Offline
from dialman.core.play import Match
from dialman.core.recipe import Feature, Recipe, Settings, Spaces
from dialman.core.shape import Mistakes
from dialman.domains.corpus import checks
from dialman.domains.corpus.agents.speakers import CorpusScript, Situations, Speaker
from dialman.domains.corpus.game.talk import FIRST_LABEL, LEAVE, Talking
from dialman.domains.corpus.learning.episodes import FEWEST_TO_PART, Episode, episodes_of, unseen
from dialman.domains.corpus.learning.estimate import Estimate, Player, estimate, mean_of, reconciled
from dialman.domains.corpus.learning.material import Material, dialogues_of, recipe_for
from dialman.domains.corpus.learning.simulator import Simulator, extras_of, within_memory
from dialman.domains.corpus.learning.study import Study
from dialman.domains.corpus.spec import SITUATION, checked
from dialman.domains.corpus.text import strategy
from dialman.domains.corpus.text.dialogue import CorpusDialogue
from dialman.domains.corpus.text.phrasebook import Phrasebook
from dialman.domains.corpus.text.situations import amounts, situations_in_words
from dialman.errors import InputError
from dialman.language.lexicon import Lexicon
from dialman.language.reading import Context
from dialman.users.fitting import report
from dialman.users.own_corpus import OwnCorpus, is_shipped
from dialman.users.source import UserSource

STUDY = "study"  # its key in a policy's or a log's copy of the scenario
FALLBACK = (
    "It does as the corpus's speakers did: it draws a move, by how often they made it in such a position."
)


def _one_thread() -> Any:
    """The matrices are small, so more threads only wait for one another, and far longer on a busy machine."""
    return threadpool_limits(1)


class CorpusScenario(Scenario, Offline):
    SHOWS_ACTS = True

    def __init__(self, data: dict[str, Any], origin: str, folder: Path | None) -> None:
        self._origin, mistakes = origin, Mistakes(origin)
        self.spec = spec = checked({key: data[key] for key in data if key != STUDY or folder}, mistakes)
        self.data, self.story = msgspec.to_builtins(spec), spec.briefing.strip()
        self.name, self.title = spec.name, spec.title or spec.name
        first, second = spec.roles
        self.roles = (first, second)
        self.own_corpora = {} if is_shipped(spec.corpus) else {"corpus": OwnCorpus(spec.corpus, folder)}
        self._is_stored = STUDY in data
        if self._is_stored:
            try:
                self.study = msgspec.convert(data[STUDY], Study)
                self.simulator = self.study.simulator(spec)
            except (ValueError, OverflowError):
                raise InputError(f"{origin}: what it learned from its corpus is unsound.") from None
        elif folder:
            checks.check_names(spec, self.material, mistakes)

    @cached_property
    def material(self) -> Material:
        """Raises `InputError` where the corpus is gone."""
        return Material(self.spec, super().corpus(testing=False))

    @cached_property
    def study(self) -> Study:
        checks.check_names(self.spec, self.material, Mistakes(self._origin))
        with _one_thread():
            return self.material.study()

    @cached_property
    def simulator(self) -> Simulator:
        return self.study.simulator(self.spec)

    @cached_property
    def labels(self) -> list[list[str]]:
        return [side.labels for side in self.study.sides] if self._is_stored else self.material.labels

    @cached_property
    def phrasebooks(self) -> tuple[Phrasebook, Phrasebook]:
        """The corpus's text is read where it lies, and is never stored."""
        dialogues = self.material.dialogues if self.corpus(testing=False) else []
        return Phrasebook(dialogues, 0, self.labels), Phrasebook(dialogues, 1, self.labels)

    def stored(self) -> dict[str, Any]:
        return {**super().stored(), STUDY: msgspec.to_builtins(self.study)}

    def corpus(self, *, testing: bool) -> str:
        """Empty where a policy or a log has been parted from it."""
        try:
            return super().corpus(testing=testing)
        except InputError:
            if self._is_stored:
                return ""
            raise

    def has_goal(self, side: int) -> bool:
        return self.spec.role(side).has_goal

    def warnings(self) -> list[str]:
        return checks.warnings(self.spec, self.material, self.corpus(testing=True))

    def check_users(self, users: UserSource) -> None:
        if not self._are_own(users):
            dialogues_of(users, self.spec)

    def game(self, occupants: Sequence[Occupant]) -> Talking:
        return self.simulator.game

    def situations(self, side: int) -> Situations:
        return Situations(self.study.sides[side].tree(), extras_of(self.spec, self.simulator.game))

    def script(self, side: int, settings: Settings) -> CorpusScript:
        return CorpusScript(self.simulator.habits[side], self.simulator.game.inputs, self.situations(side))

    def spaces(self, side: int, settings: Settings) -> Spaces:
        found = situations_in_words(self.spec, self.study, self.simulator.game, side)
        extras = [Feature(name, amounts(count.most)) for name, count in self.spec.features.items()]
        return Spaces((Feature(SITUATION, found), *extras), tuple(self.labels[side][:MOST_MOVES]), FALLBACK)

    def recipe(self, side: int, preset: str | None) -> Recipe:
        if preset is not None:
            raise InputError(f"{self.name} has no presets. Leave it out.")
        return recipe_for(self.study, side)

    def profiles(self, side: int) -> tuple[str, ...]:
        return ("speaker",)

    def simulated_user(self, side: int, profiles: Sequence[int], users: UserSource | None) -> Speaker:
        simulator = self.simulator
        if users and not self._are_own(users):
            episodes = list(episodes_of(dialogues_of(users, self.spec), self.spec, self.labels))
            simulator = simulator.refitted(within_memory(episodes, self.labels), side)
        return Speaker(simulator.habits[side], simulator.game.inputs)

    def start(self, match: Match, setup: Setup) -> CorpusDialogue:
        if any(setup.priorities):
            raise InputError(f"{self.name} has no priorities to set. Leave them out.")
        return CorpusDialogue(self, match, setup)

    def act_help(self) -> Facts:
        return [
            (label, f"{role}: {self.phrasebooks[side].example(kind)}")
            for side, role in enumerate(self.roles)
            for kind, label in enumerate(self.labels[side])
            if kind >= FIRST_LABEL
        ]

    def is_act(self, word: str) -> bool:
        return word in self.lexicon(0).kinds or word in self.lexicon(1).kinds

    def lexicon(self, side: int) -> Lexicon:
        return Lexicon(tuple(dict.fromkeys(label.partition(" ")[0] for label in self.labels[side])), ())

    def understand(self, text: str, side: int, context: Context) -> list[Act]:
        game = self.simulator.game
        own = slice(*game.alphabet.starts[side : side + 2])
        rewarded, final = (
            np.flatnonzero(each[own]).tolist()
            for each in (abs(game.payoffs.rewards).sum(axis=0), game.ends & ~game.successes)
        )
        return self.phrasebooks[side].read(
            text, [str(act) for act in context.after], rewarded, [*final, LEAVE]
        )

    def remade(self, users: UserSource) -> dict[str, Any] | None:
        if self._are_own(users):
            return None
        tested = {"test_corpus": self.corpus(testing=True)} if self.spec.test_corpus else {}
        return self.data | tested | {"corpus": users.corpus, "group": users.group or self.spec.group}

    def learn(
        self, side: int, recipe: Recipe, seed: int, carry_on: CarryOn
    ) -> tuple[NDArray[np.float64], NDArray[np.uint32]]:
        spaces, situations = self.spaces(side, {}), self.situations(side)
        for note in checks.column_notes(self.spec, self.material.dialogues):
            report(note)
        taught, held_out = map(len, self.material.parts())
        if held_out:
            report(
                f"Learning from {taught:,} dialogues. The other {held_out:,} are held out for dialman evaluate."
            )
        if not self.study.sides[side].matters:
            report(strategy.nothing_to_learn(self.spec, side))
            carry_on(recipe.dialogues, [])
            return np.zeros(shape := (spaces.rows, len(spaces.moves))), np.zeros(shape, np.uint32)
        with _one_thread():
            default = (recipe, seed) == (self.recipe(side, None), 0)
            return self.material.table(
                self.simulator, situations, side, recipe, seed, carry_on, default=default
            )

    def evidence(self, side: int, choose: Choose | None, users: UserSource, seed: int) -> Evidence:
        with _one_thread():
            return self._evidence(side, choose, users, seed)

    def _evidence(self, side: int, choose: Choose | None, users: UserSource, seed: int) -> Evidence:
        speakers = self.study.sides[side].reward
        if self._is_stored and self.has_goal(side):
            report(f"The rewards are those that it was trained with: {self.spec.role(side).in_words()}.")
        if not self._are_own(users):
            everyone = list(episodes_of(dialogues_of(users, self.spec), self.spec, self.labels))
            speakers = mean_of(self.simulator.real_scores(everyone, side))
        if len(held_out := self._held_out(users)) < 2:
            return Evidence(*speakers)
        if choose is None:
            scores = self.simulator.real_scores(held_out, side)
            return Evidence(
                *speakers,
                len(held_out),
                *reconciled([Estimate(*mean_of(scores), scores.min(), scores.max())]),
            )
        # The simulator that a policy learned in flatters it, and one fitted to a few dialogues misses its gains.
        simulators = [(self.simulator.refitted(held_out, 1 - side), len(held_out))]
        simulators += [(self.simulator, self.study.dialogues)] * self._are_own(users)
        estimates = [
            estimate(Player(simulator, side, self.situations(side), choose, seed), held_out, taught)
            for simulator, taught in simulators
        ]
        return Evidence(*speakers, len(held_out), *reconciled(estimates))

    def account(self, side: int, choose: Choose, visits: NDArray[np.uint32]) -> dict[str, list[str]]:
        player = Player(self.simulator, side, self.situations(side), choose, 0)
        return strategy.account(player, self.spaces(side, {}), visits, self.spec, self.study)

    def _are_own(self, users: UserSource) -> bool:
        if users.model:
            raise InputError(f"{self.name} fits its own kind of user model. Leave out --model.")
        if users.group and users.group != self.spec.group:
            return False
        if users.corpus in ("", self.corpus(testing=False)):
            return True
        # Taking a corpus's checksum notes its place, so a policy that had lost its own now finds it.
        own, given = self.own_corpora.get("corpus"), OwnCorpus(users.corpus, Path()).checksum()
        return bool(own and given and own.checksum() == given)

    def _held_out(self, users: UserSource) -> list[Episode]:
        """Another corpus may overlap the scenario's own, so what was learned from is looked for in it."""
        try:
            taught, held_out = self.material.parts()
        except InputError as error:
            report(str(error))
            return []
        dialogues = self.material.dialogues
        if not self._are_own(users):
            held_out = unseen(dialogues := dialogues_of(users, self.spec), taught)
            if held_out and (known := len(dialogues) - len(held_out)):
                report(f"{users.corpus}: {known:,} dialogues were learned from, so they are no test.")
        for note in checks.column_notes(self.spec, dialogues):
            report(note)
        if not held_out:
            tested = self.spec.test_corpus or not self._are_own(users)
            report(
                f"The policy learned from every dialogue in {users.corpus}, so none is left to test it on."
                if tested
                else f"None of so few dialogues is held out. That takes {FEWEST_TO_PART} or more."
            )
        return within_memory(list(episodes_of(held_out, self.spec, self.labels)), self.labels)
