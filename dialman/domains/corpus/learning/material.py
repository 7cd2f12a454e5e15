"""A corpus as one scenario reads it, and studying it."""

import hashlib
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

import msgspec
import numpy as np

from dialman import places
from dialman.cache import mark_used, prune, source_digest
from dialman.core.agent import MOST_MOVES
from dialman.core.offline import CarryOn
from dialman.core.recipe import Recipe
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
from dialman.domains.corpus.learning.tables import DEPTHS, SAMPLE, Distiller
from dialman.domains.corpus.spec import Spec
from dialman.errors import InputError
from dialman.files import PACKAGE, cache_folder, locate, writing
from dialman.progress import report_progress
from dialman.users.own_corpus import corpus_checksum
from dialman.users.source import UserSource

MOST_CACHED, DAYS_CACHED = 40, 90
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
        self._planners: dict[tuple[int, bytes, int], Planner] = {}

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

    def experience(self, simulator: Simulator, side: int) -> Experience:
        endings, choices = simulator.replayed(self.taught)
        return Experience(
            simulator, side, choices[side], simulator.scores_at(endings.measures, self.taught, side)
        )

    def planner(
        self,
        simulator: Simulator,
        side: int,
        recipe: Recipe,
        seed: int,
        carry_on: CarryOn,
        experience: Experience | None = None,
    ) -> Planner:
        """The state comes from the default planner, so the default policy finds its own trained already."""
        key = (side, msgspec.json.encode(recipe.changed(experience=0)), seed)
        if key not in self._planners:
            planner = Planner(simulator, side, experience or self.experience(simulator, side), seed)
            planner.learn(recipe, carry_on)
            if planner.played < recipe.dialogues:
                return planner
            self._planners = {key: planner} | dict(list(self._planners.items())[:1])
        return self._planners[key]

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
        endings, choices = simulator.replayed(self.taught)
        for side, (own, real) in enumerate(zip(study.sides, choices, strict=True)):
            own.made = (
                (np.bincount(real.kinds, minlength=len(own.labels)) / study.dialogues).round(3).tolist()
            )
            experience = None
            if self.spec.role(side).has_goal:
                own.reward = mean_of(simulator.real_scores(everyone, side))
                experience = Experience(
                    simulator, side, real, simulator.scores_at(endings.measures, self.taught, side)
                )
                own.matters = experience.matters()
            recipe = recipe_for(study, side)

            def shown(done: int, curve: list[float], total: int = recipe.dialogues) -> bool:
                report_progress("Finding the state", done, total)
                return True

            if own.matters:
                nodes = Distiller(
                    self.planner(simulator, side, recipe, 0, shown, experience), recipe.experience, 0
                ).tree()
            else:
                nodes = grow(
                    _imitation(simulator, real, side),
                    simulator.game.inputs,
                    side,
                    real,
                    recipe.experience,
                    DEPTHS[0],
                )
            own.nodes = list(map(tuple, nodes.tolist()))
        return study


def _imitation(simulator: Simulator, real: Choices, side: int) -> Plan:
    """A side with nothing to learn gets the state that best tells what its speakers would do."""
    measures, habits = real.measures[:: len(real.kinds) // SAMPLE + 1], simulator.habits[side]
    chances = habits.chances(simulator.game.inputs.of(measures), measures)
    usual = np.zeros(len(measures), np.float32)
    return Plan(measures, chances[:, :MOST_MOVES], habits.supported(chances), usual)
