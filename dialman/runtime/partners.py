"""From the WHO of `--partner` and `--player` to somebody in a seat."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from dialman import places
from dialman.cache import mark_used, source_digest
from dialman.core.domain import CHARACTER, Scenario
from dialman.core.recipe import Recipe
from dialman.core.registry import own_code
from dialman.corpus.format import Seat
from dialman.errors import InputError
from dialman.files import PACKAGE, StrPath, cache_folder
from dialman.policy import contestants
from dialman.policy.contestants import Function, Profile, check_fit, contestant
from dialman.policy.file import cache_policy, general_policy, load_policy, policy_names
from dialman.policy.table import UNTRAINED, Policy, default_name
from dialman.runtime.log import file_name
from dialman.runtime.seats import FunctionPlayer, HiddenPlayer, Player, PolicyPlayer, SimulatedPlayer
from dialman.text import folded, pick

if TYPE_CHECKING:
    from dialman.training.train import Progress

Who = contestants.Who | Player
"""Anyone who can take a seat by themselves, or `human` or `hidden`."""

Report = Callable[["Progress"], None]

MOST_CACHED, DAYS_CACHED = 40, 90
# Training never runs this code, so a change to it leaves cached policies as good as they were.
_INTERFACES = ("cli", "tui", "review", "runtime", "studies", "language", "api.py", "gym.py")


def is_trainable(scenario: Scenario, side: int) -> bool:
    try:
        scenario.recipe(side, None)
    except InputError:
        return False
    return True


def ready_policy(scenario: Scenario, side: int, character: str | None = None) -> Policy | None:
    """The default policy where it needs no training: general, shipped for this very scenario, or cached."""
    name, recipe = _default(scenario, side, character)
    if general := general_policy(scenario, side, recipe.settings):
        return general
    if name in policy_names():
        with suppress(InputError):
            shipped = load_policy(name)
            if shipped.scenario.fingerprint == scenario.fingerprint:
                return shipped
    with suppress(InputError):  # a cached policy that is missing, damaged or out of date is trained again
        cached = load_policy(path := _cache_path(scenario, side, name, recipe), migrate=False)
        mark_used(path.parent)
        return cached
    return None


def default_policy(
    scenario: Scenario,
    side: int,
    character: str | None = None,
    *,
    progress: Report | None = None,
    stop: Callable[[], bool] | None = None,
) -> Policy:
    """`ready_policy`, or else one trained now and cached. `progress` is called only where it trains."""
    if policy := ready_policy(scenario, side, character):
        return policy
    from dialman.training.train import Progress, train

    name, recipe = _default(scenario, side, character)
    path = _cache_path(scenario, side, name, recipe)  # before training, during which the corpus could change
    if progress:
        progress(Progress(0, recipe.dialogues, []))
    policy = train(scenario, side, recipe=recipe, progress=progress, stop=stop)
    policy.name = name
    if not (stop and stop()):
        cache_policy(policy, path, keep=MOST_CACHED, days=DAYS_CACHED)
    return policy


def _default(scenario: Scenario, side: int, character: str | None) -> tuple[str, Recipe]:
    recipe, choices = scenario.recipe(side, None), scenario.characters()
    if character is not None:
        if not choices:
            raise InputError(f"Policies for {scenario.name} have no characters. Leave out --character.")
        character = choices[pick(character, choices, "character")]
        if character != scenario.settled(recipe.settings)[CHARACTER]:
            recipe = recipe.changed({CHARACTER: character})
    return default_name(scenario, side, recipe.settings), recipe


def _cache_path(scenario: Scenario, side: int, name: str, recipe: Recipe) -> Path:
    own = scenario.own_corpora.get("corpus")
    code = _code_digest(*own_code(scenario))
    inputs = [scenario.data, side, recipe, own and own.checksum(), code]
    key = hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()
    return cache_folder() / "policies" / key[:16] / f"{file_name(name)}.msgpack"


@cache
def _code_digest(*domain: Path) -> str:
    """Of dialman's version, the code that trains, and that of another package's domain."""
    from importlib.metadata import version

    parts = [part for part in sorted(PACKAGE.iterdir()) if part.is_dir() or part.suffix == ".py"]
    sources = [part for part in parts if part.name not in _INTERFACES]
    return f"{version('dialman')} {source_digest([*sources, *domain])}"


def logged_policy(was: Seat, scenario: Scenario, side: int, *, retrained: bool = False) -> Policy | None:
    """The policy that a log names. If it is gone, `retrained` allows the one that has taken over its file."""
    if was.name == UNTRAINED and not was.fingerprint:
        return Policy.untrained(scenario, side, was.settings)
    with suppress(InputError):
        general = general_policy(scenario, side, was.settings)
        if general and general.fingerprint == was.fingerprint:
            return general
    files = [*places.recall(was.fingerprint), *([Path(was.path)] if was.path else [])]
    beside = [scenario.folder / f"{Path(was.name).name}.msgpack"] if scenario.folder else []
    shipped = [was.name] if was.name in policy_names() else []
    successor = None
    sources: list[StrPath] = [*shipped, *filter(os.path.isfile, [*files, *beside])]
    for source in sources:
        with suppress(InputError):
            check_fit(policy := load_policy(source, migrate=retrained and source in files), scenario)
            if policy.side == side and policy.fingerprint == was.fingerprint:
                return policy
            if policy.side == side and retrained and source in files:
                successor = successor or policy
    return successor


def named_policy(who: Who | None, scenario: Scenario | None = None) -> PolicyPlayer | None:
    """The policy that `who` names, or None where it names something else."""
    if isinstance(who, PolicyPlayer):
        return who
    policy = contestants.named_policy(who, scenario)
    if policy and isinstance(who, str | os.PathLike) and who not in policy_names():
        places.remember(policy.fingerprint, Path(who))
    return PolicyPlayer(policy) if policy else None


def seat(
    who: Who | None,
    scenario: Scenario,
    side: int,
    *,
    character: str | None = None,
    progress: Report | None = None,
) -> Player:
    """The player that `who` names. None is the default partner, of `character` if one is given."""
    profiles = scenario.profiles(side)
    if who is None:
        if character is None and profiles and not (is_trainable(scenario, side) and scenario.has_goal(side)):
            return SimulatedPlayer(profiles[0])
        return PolicyPlayer(default_policy(scenario, side, character, progress=progress))
    if character is not None:
        raise InputError("--character chooses the partner, so it cannot go with another. Give one of them.")
    if player := named_policy(who, scenario):
        who = player.policy
    if isinstance(who, Player):
        return who
    word = folded(who.strip()) if isinstance(who, str) else None
    if word == "human":
        return Player()
    if word == "hidden":
        return _hidden(scenario, side, progress)
    found = contestant(who, scenario, side, others=("hidden", "human"))
    if isinstance(found, Profile):
        return SimulatedPlayer(found.name)
    return FunctionPlayer(found) if isinstance(found, Function) else PolicyPlayer(found)


def _hidden(scenario: Scenario, side: int, progress: Report | None) -> Player:
    choices = scenario.characters()
    if len(choices) > 1 and is_trainable(scenario, side):
        # All are made ready, so that the wait does not tell which was drawn.
        return HiddenPlayer([seat(None, scenario, side, character=c, progress=progress) for c in choices])
    if not scenario.profiles(side):
        raise InputError(f"The {scenario.roles[side]} has no characters or profiles to hide. Name a partner.")
    return HiddenPlayer([SimulatedPlayer(profile) for profile in scenario.profiles(side)])
