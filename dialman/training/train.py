"""Training a policy."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dialman.core.agent import Speech
from dialman.core.domain import Scenario
from dialman.core.offline import Offline
from dialman.core.play import Match
from dialman.core.recipe import Recipe
from dialman.errors import InputError
from dialman.policy.agent import QTable
from dialman.policy.contestants import Contestant, Partners, Profile, Who, contestants, each_named
from dialman.policy.file import general_policy, pack
from dialman.policy.table import Policy, Training
from dialman.scenarios import scenario_from
from dialman.training.layout import as_compiled, fingerprint
from dialman.training.learning import STAGES, Learner, learn
from dialman.training.matches import training_matches
from dialman.training.rollouts import Comparison, learn_by_rollouts
from dialman.training.runs import check_run, chunks
from dialman.users.source import UserSource

INHERITED_VISITS = (
    300  # the most that a general policy's value counts for, so that this scenario can outweigh it
)
MOST_CHANGES_OF_MATCH = 20_000  # each takes some microseconds


class Progress(NamedTuple):
    done: int
    total: int
    curve: list[float]


def train(
    scenario: Scenario,
    side: int,
    *,
    recipe: Recipe | None = None,
    against: Partners | Sequence[Who | Contestant] = (),
    users: UserSource | None = None,
    seed: int = 0,
    progress: Callable[[Progress], None] | None = None,
    stop: Callable[[], bool] | None = None,
) -> Policy:
    """Train `side` against partners in turn, by default every profile. Once `stop` is true, return what is learned."""
    recipe = recipe or scenario.recipe(side, None)
    check_recipe(recipe, seed)
    users = users or UserSource(scenario.corpus(testing=False))
    if isinstance(scenario, Offline) and (data := scenario.remade(users)):
        scenario = scenario_from(data, scenario.name, Path())
        against = [each.name if isinstance(each, Profile) else each for each in each_named(against)]
    partners, settings = contestants(against, scenario, 1 - side), scenario.settled(recipe.settings)
    if recipe.learner == "offline" and not all(isinstance(partner, Profile) for partner in partners):
        recipe = recipe.changed(learner="q")  # a corpus says nothing of these partners
    spaces, matches = (
        scenario.spaces(side, settings),
        training_matches(scenario, side, settings, partners, users),
    )
    table = QTable.empty(spaces.rows, len(spaces.moves), recipe.experience)
    if general := general_policy(scenario, side, settings):
        rows = np.flatnonzero(general.visits.any(axis=1))
        table.values[rows] = general.values[rows]
        table.visits[rows] = np.minimum(general.visits[rows], max(INHERITED_VISITS, recipe.experience))
    if recipe.learner == "exact":
        from dialman.training.solver import fill_table

        fill_table(table, scenario, side, settings, partners, users)
        done = Progress(0, 0, [])
    elif recipe.learner == "offline":
        done = _learn_offline(table, scenario, side, recipe, seed, progress, stop)
    else:
        done = Learning(matches, table, learner_for(recipe, seed)).run(progress, stop)
    # Files keep single precision, and a policy must choose alike before and after it is saved.
    visited = np.flatnonzero(table.visits.any(axis=1))
    table.values[visited] = table.values[visited].astype(np.float32)
    training = Training(
        recipe=recipe,
        seed=seed,
        dialogues=done.done,
        against=[_without_folders(partner.name) for partner in partners],
        corpus=_without_folders(users.corpus),
        model=users.model,
        group=users.group,
        users_fingerprint=fingerprint(as_compiled(tuple(matches))),
        curve=[round(reward, 2) for reward in done.curve],
    )
    policy = Policy(f"{scenario.name}-{scenario.roles[side]}", scenario, side, spaces, table, training)
    policy.fingerprint = pack(policy)[1]
    return policy


def _learn_offline(
    table: QTable,
    scenario: Scenario,
    side: int,
    recipe: Recipe,
    seed: int,
    progress: Callable[[Progress], None] | None,
    stop: Callable[[], bool] | None,
) -> Progress:
    if not isinstance(scenario, Offline):
        raise InputError(
            f"{scenario.name} is not made from a corpus, so it has no offline learner. Choose q."
        )
    now = Progress(0, recipe.dialogues, [])

    def carry_on(done: int, curve: list[float]) -> bool:
        nonlocal now
        now = Progress(done, recipe.dialogues, curve[:])
        if progress:
            progress(now)
        return not (stop and stop())

    table.values[:], table.visits[:] = scenario.learn(side, recipe, seed, carry_on)
    return now


def _without_folders(name: str) -> str:
    """A policy's file gets shared, and should not tell where its author keeps things."""
    return name.replace("\\", "/").rstrip("/").rpartition("/")[2]


class Learning:
    """The compiled loop for each match, with all that they work on."""

    def __init__(self, matches: Sequence[Match], table: QTable, learner: Learner) -> None:
        from dialman.training import jit

        self._learner, self._total = as_compiled(learner), learner.dialogues
        self._stint = max(self._total // MOST_CHANGES_OF_MATCH, 1) if len(matches) > 1 else self._total
        self._arguments, self._loops = [], []
        for match in matches:
            arguments = as_compiled((match, match.new_position(), Speech()))
            if learner.rollouts:
                arguments += (table, self._learner, as_compiled(Comparison(match.new_position())))
            else:
                arguments += (table._replace(experience=int(learner.averaging)), self._learner)
            loop = learn_by_rollouts if learner.rollouts else learn
            self._arguments.append(arguments)
            self._loops.append(jit.compiled(loop, *arguments, 0, 0))

    def run(self, progress: Callable[[Progress], None] | None, stop: Callable[[], bool] | None) -> Progress:
        now = Progress(0, self._total, [])
        for first, last in chunks(self._total):
            if progress:
                progress(now)
            if stop and stop():
                return now
            self._learn(first, last)
            earned, played = self._learner["earned"], self._learner["played"]
            now = Progress(last, self._total, (earned[played > 0] / played[played > 0]).tolist())
        if progress:
            progress(now)
        return now

    def _learn(self, first: int, last: int) -> None:
        while first < last:
            stint = first // self._stint
            place, end = stint % len(self._loops), min(last, (stint + 1) * self._stint)
            self._loops[place](*self._arguments[place], first, end)
            first = end


def learner_for(recipe: Recipe, seed: int) -> Learner:
    def schedule(first: float, last: float) -> list[float]:
        return [first * (last / first) ** (stage / (STAGES - 1)) if first else 0.0 for stage in range(STAGES)]

    return Learner(
        seed=seed,
        dialogues=recipe.dialogues,
        off_policy=recipe.learner == "q",
        rollouts=recipe.learner == "rollouts",
        averaging=recipe.averaging,
        trace_decay=recipe.trace_decay,
        discount=recipe.discount,
        exploration=schedule(*recipe.exploration),
        step=schedule(*recipe.step),
    )


def check_recipe(recipe: Recipe, seed: int) -> None:
    check_run(recipe.dialogues, seed)
    shares = {"exploration": recipe.exploration, "step": recipe.step}
    for name, values in {
        **shares,
        "trace decay": [recipe.trace_decay],
        "discount": [recipe.discount],
    }.items():
        if not all(0 <= value <= 1 for value in values):
            raise InputError(f"The {name} must be from 0 to 1.")
