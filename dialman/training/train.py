"""Training a policy."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from dialman.domains.interface import Recipe, Scenario
from dialman.domains.kernel import NOBODY
from dialman.errors import InputError
from dialman.policy.file import pack
from dialman.policy.table import Policy, QTable, Training
from dialman.training.dialogues import check_run, profile_numbers, world_for
from dialman.training.learning import STAGES, Learner, learn
from dialman.users.source import UserSource

CHUNK_SECONDS = 0.1  # compiled code cannot be interrupted, so it returns this often
FIRST_CHUNK = 20


class Progress(NamedTuple):
    done: int
    total: int
    curve: list[float]


def train(
    scenario: Scenario,
    side: int,
    *,
    recipe: Recipe | None = None,
    against: Sequence[str] | Policy = (),
    users: UserSource | None = None,
    seed: int = 0,
    progress: Callable[[Progress], None] | None = None,
    stop: Callable[[], bool] | None = None,
) -> Policy:
    """Train `side` against profiles in turn, or a policy. Once `stop` is true, return what is learned."""
    from dialman.training import jit

    recipe = recipe or scenario.recipe(side, None)
    check_recipe(recipe, seed)
    users = users or UserSource(scenario.corpus(testing=False))
    rival = against if isinstance(against, Policy) else None
    profiles = [NOBODY] if isinstance(against, Policy) else profile_numbers(scenario, side, against)
    sight = scenario.sight(side, scenario.settled(recipe.settings))
    world = world_for(scenario, side, recipe.settings, users, rival)
    table = QTable.empty(sight.rows, len(sight.moves), recipe.experience)
    if recipe.learner == "exact":
        from dialman.training.solver import fill_table

        fill_table(table, world, side, profiles)
        done = Progress(0, 0, [])
    else:
        learning = Learning(
            world, table, rival.table if rival else None, learner_for(recipe, side, seed), profiles
        )
        done = learning.run(progress, stop)
    # Files keep single precision, and a policy must choose alike before and after it is saved.
    visited = np.flatnonzero(table.visits.any(axis=1))
    table.values[visited] = table.values[visited].astype(np.float32)
    training = Training(
        recipe=recipe,
        seed=seed,
        dialogues=done.done,
        against=[rival.name] if rival else [scenario.profiles(1 - side)[profile] for profile in profiles],
        corpus=users.corpus.replace("\\", "/")
        .rstrip("/")
        .rpartition("/")[2],  # no folder names in a shared file
        model=users.model,
        group=users.group,
        users_fingerprint=jit.fingerprint(jit.as_compiled(world)),
        curve=[round(reward, 2) for reward in done.curve],
    )
    policy = Policy(f"{scenario.name}-{scenario.roles[side]}", scenario, side, sight, table, training)
    policy.fingerprint = pack(policy)[1]
    return policy


class Learning:
    """The compiled loop with all that it works on."""

    def __init__(
        self, world: Any, table: QTable, rival: QTable | None, learner: Learner, profiles: list[int]
    ) -> None:
        from dialman.training import jit

        self.learner = jit.as_record(learner)
        self._loop = jit.compiled(learn, world)
        eager = table._replace(experience=int(learner.averaging))
        state = jit.as_record(world.blank())
        self._arguments = (jit.as_compiled(world), state, eager, rival, self.learner, np.array(profiles))

    def run(self, progress: Callable[[Progress], None] | None, stop: Callable[[], bool] | None) -> Progress:
        total = int(self.learner["dialogues"])
        self._loop(*self._arguments, 0, 0)  # compiles
        now, chunk = Progress(0, total, []), FIRST_CHUNK
        while now.done < total:
            if progress:
                progress(now)
            if stop and stop():
                return now
            last, started = min(now.done + chunk, total), time.perf_counter()
            self._loop(*self._arguments, now.done, last)
            chunk = int(chunk * min(50, CHUNK_SECONDS / (time.perf_counter() - started + 1e-6))) + 1
            earned, played = self.learner["earned"], self.learner["played"]
            now = Progress(last, total, (earned[played > 0] / played[played > 0]).tolist())
        if progress:
            progress(now)
        return now


def learner_for(recipe: Recipe, side: int, seed: int) -> Learner:
    def schedule(first: float, last: float) -> list[float]:
        return [first * (last / first) ** (stage / (STAGES - 1)) if first else 0.0 for stage in range(STAGES)]

    return Learner(
        side=side,
        seed=seed,
        dialogues=recipe.dialogues,
        off_policy=recipe.learner == "q",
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
