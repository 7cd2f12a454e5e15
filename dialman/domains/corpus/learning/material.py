"""A corpus as one scenario reads it, and studying it."""

import hashlib
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path

import msgspec
import numpy as np

from dialman import places
from dialman.cache import mark_used, prune, source_digest
from dialman.core.agent import MOST_MOVES
from dialman.core.offline import CarryOn
from dialman.core.recipe import Recipe
from dialman.domains.corpus.agents.speakers import Situations
from dialman.domains.corpus.game.regression import Integers
from dialman.domains.corpus.learning.batch import Choices
from dialman.domains.corpus.learning.episodes import (
    Annotated,
    Episode,
    annotated,
    between,
    episodes_of,
    labels_of,
    parted,
)
from dialman.domains.corpus.learning.estimate import mean_of
from dialman.domains.corpus.learning.experience import Experience
from dialman.domains.corpus.learning.planning import Plan, Planner
from dialman.domains.corpus.learning.simulator import Simulator, fit_simulator, within_memory
from dialman.domains.corpus.learning.states import grow
from dialman.domains.corpus.learning.study import Study
from dialman.domains.corpus.learning.tables import DEPTHS, SAMPLE, Distiller, Table
from dialman.domains.corpus.spec import Spec
from dialman.errors import InputError
from dialman.files import PACKAGE, cache_folder, locate, writing
from dialman.progress import report_progress
from dialman.text import rough
from dialman.users.fitting import report
from dialman.users.own_corpus import corpus_checksum
from dialman.users.source import UserSource

MOST_CACHED, DAYS_CACHED = 40, 90
NOTABLE = 0.1  # a gain or a loss, as a share of the real rewards' standard deviation
PLANNED_CHOICES, FEWEST_DIALOGUES, MOST_DIALOGUES = 200_000, 2000, 40_000


def checksum_of(corpus: str) -> str:
    return corpus_checksum(locate(corpus, "corpora", ".jsonl", "corpus"))


def dialogues_of(source: UserSource, spec: Spec) -> list[Annotated]:
    return _read(source, tuple(spec.roles), checksum_of(source.corpus))


@lru_cache(2)
def _read(source: UserSource, roles: tuple[str, ...], unchanged_while: str) -> list[Annotated]:
    return between(roles, annotated(source), source.corpus)


def recipe_for(study: Study, side: int) -> Recipe:
    """Long dialogues hold many choices, so fewer are played."""
    dialogues = round(PLANNED_CHOICES / max(sum(study.sides[side].made), 1), -3)
    return Recipe(
        learner="offline",
        dialogues=int(min(max(dialogues, FEWEST_DIALOGUES), MOST_DIALOGUES)),
        exploration=(0.4, 0.1),
        step=(0.01, 0.0004),
        trace_decay=0.7,
        experience=2,
    )


class Material:
    def __init__(self, spec: Spec, corpus: str) -> None:
        self.spec, self.source = spec, UserSource(corpus, None, spec.group or None)
        self._distillers: dict[int, Distiller] = {}  # by side, the one that found the state

    @property
    def dialogues(self) -> list[Annotated]:
        return dialogues_of(self.source, self.spec)

    @cached_property
    def labels(self) -> list[list[str]]:
        return labels_of(self.dialogues, list(self.spec.roles), self.source.corpus)

    def parts(self) -> tuple[list[Annotated], list[Annotated]]:
        """What is learned from, and what is held out. A test corpus spares this one that."""
        return (self.dialogues, []) if self.spec.test_corpus else parted(self.dialogues)

    @cached_property
    def taught(self) -> list[Episode]:
        return within_memory(list(episodes_of(self.parts()[0], self.spec, self.labels)), self.labels)

    def table(
        self,
        simulator: Simulator,
        situations: Situations,
        side: int,
        recipe: Recipe,
        seed: int,
        carry_on: CarryOn,
        *,
        default: bool,
    ) -> Table:
        """The state comes from the default recipe and seed, so the default policy may find its work done."""
        distiller = self._distillers.get(side) if default else None
        if not distiller:
            (planner := Planner(simulator, side, self._experience(simulator, side), seed)).learn(
                recipe, carry_on
            )
            distiller = Distiller(planner, recipe.experience, seed)
        planner = distiller.planner
        table, reward = distiller.table(situations, found_here=default and planner.played == recipe.dialogues)
        if planner.curve and planner.curve[-1] - reward > NOTABLE * planner.experience.spread:
            report(
                f"The planner earned {rough(planner.curve[-1])} in the simulator. The policy keeps only a short "
                f"table of its rules, which earns {rough(reward)}. That is the learning curve's last point."
            )
        carry_on(planner.played, [*planner.curve[:-1], reward])
        return table

    def study(self) -> Study:
        """From the cache, where this corpus has been studied under these rules before."""
        rules = msgspec.structs.replace(self.spec, name="", title="", briefing="", corpus="")
        inputs = [
            rules,
            checksum_of(self.source.corpus),
            source_digest([Path(__file__).parents[1], PACKAGE / "users"]),
        ]
        path = (
            cache_folder()
            / "studies"
            / f"{hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()[:16]}.json"
        )
        with suppress(OSError, ValueError):
            (study := msgspec.json.decode(path.read_bytes(), type=Study)).simulator(self.spec)
            mark_used(path)
            return study
        study = self._studied()
        with suppress(OSError, InputError):  # without a cache, the only loss is time
            places.make_private(path.parent)
            with writing(path) as file:
                file.write(msgspec.json.encode(study))
            prune(path.parent, keep=MOST_CACHED, days=DAYS_CACHED)
        return study

    def _studied(self) -> Study:
        study = Study.of(*fit_simulator(self.spec, self.labels, self.taught), self.labels, len(self.taught))
        simulator = study.simulator(self.spec)  # with the rounding that it is stored with
        everyone = list(episodes_of(self.dialogues, self.spec, self.labels))
        for side, own in enumerate(study.sides):
            real = (experience := self._experience(simulator, side)).real
            made = np.bincount(real.kinds, minlength=len(own.labels)) / study.dialogues
            own.made, nodes = made.round(3).tolist(), None
            recipe = recipe_for(study, side)
            if self.spec.role(side).has_goal:
                own.reward = mean_of(simulator.real_scores(everyone, side))
                nodes = self._state(Planner(simulator, side, experience, 0), recipe)
            own.matters = nodes is not None
            if nodes is None:
                plan = _imitation(simulator, real, side)
                nodes = grow(plan, simulator.game.inputs, side, real, recipe.experience, DEPTHS[0])
            own.nodes = list(map(tuple, nodes.tolist()))
        return study

    def _state(self, planner: Planner, recipe: Recipe) -> Integers | None:
        """None where the real dialogues, or else the simulator, show nothing to gain."""
        if not planner.experience.matters():
            return None
        planner.learn(recipe, partial(_shown, recipe.dialogues))
        distiller = self._distillers[planner.side] = Distiller(planner, recipe.experience, 0)
        return distiller.found[1].nodes if distiller.gain() > NOTABLE else None

    def _experience(self, simulator: Simulator, side: int) -> Experience:
        endings, choices = simulator.replayed(self.taught)
        return Experience(
            simulator, side, choices[side], simulator.scores_at(endings.measures, self.taught, side)
        )


def _shown(total: int, done: int, curve: list[float]) -> bool:
    report_progress("Finding the state", done, total)
    return True


def _imitation(simulator: Simulator, real: Choices, side: int) -> Plan:
    """A side with nothing to learn gets the state that best tells what its speakers would do."""
    measures, habits = real.measures[:: len(real.kinds) // SAMPLE + 1], simulator.habits[side]
    chances = habits.chances(simulator.game.inputs.of(measures), measures)
    usual = np.zeros(len(measures), np.float32)
    return Plan(measures, chances[:, :MOST_MOVES], habits.supported(chances), usual)
