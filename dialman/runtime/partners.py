"""From the WHO of `--partner` and `--player` to somebody in a seat."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from dialman.domains.interface import Recipe, Scenario
from dialman.errors import InputError
from dialman.files import StrPath, cache_folder, explained
from dialman.policy.file import load_policy, policy_names, save_policy
from dialman.policy.table import Policy
from dialman.runtime.log import file_name
from dialman.runtime.seats import Chooser, FunctionPlayer, HiddenPlayer, Player, PolicyPlayer, SimulatedPlayer
from dialman.text import folded, listed, pick, quoted

if TYPE_CHECKING:
    from dialman.training.train import Progress

Who = StrPath | Policy | Player | Chooser
"""`human`, `hidden`, a profile, a policy (itself, its shipped name or its path), or a function."""

Report = Callable[["Progress"], None]


def characters(scenario: Scenario) -> tuple[str, ...]:
    """The characters that a policy can have here, the default first."""
    return scenario.setting_choices().get("character", ())


def is_trainable(scenario: Scenario, side: int) -> bool:
    try:
        scenario.recipe(side, None)
    except InputError:
        return False
    return True


def ready_policy(scenario: Scenario, side: int, character: str | None = None) -> Policy | None:
    """The default policy where it needs no training: shipped for this very scenario, or cached."""
    name, recipe = _default(scenario, side, character)
    if name in policy_names():
        with suppress(InputError):
            shipped = load_policy(name)
            if shipped.scenario.fingerprint == scenario.fingerprint:
                return shipped
    with suppress(InputError):  # a cached policy that is missing, damaged or out of date is trained again
        return load_policy(_cache_path(scenario, side, name, recipe))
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
    if progress:
        progress(Progress(0, recipe.dialogues, []))
    policy = train(scenario, side, recipe=recipe, progress=progress, stop=stop)
    policy.name = name
    if not (stop and stop()):
        path = _cache_path(scenario, side, name, recipe)
        with suppress(InputError, OSError):  # without a cache, the only loss is training again next time
            path.parent.mkdir(parents=True, exist_ok=True)
            save_policy(policy, path)
    return policy


def _default(scenario: Scenario, side: int, character: str | None) -> tuple[str, Recipe]:
    name, recipe = f"{scenario.name}-{scenario.roles[side]}", scenario.recipe(side, None)
    if character is None:
        return name, recipe
    choices = characters(scenario)
    if not choices:
        raise InputError(f"Policies for {scenario.name} have no characters. Leave out --character.")
    character = choices[pick(character, choices, "character")]
    if character == scenario.settled(recipe.settings)["character"]:
        return name, recipe
    settings = {**recipe.settings, "character": character}
    return f"{name}-{character}", msgspec.structs.replace(recipe, settings=settings)


def _cache_path(scenario: Scenario, side: int, name: str, recipe: Recipe) -> Path:
    corpus = Path(scenario.corpus(testing=False))
    with explained(corpus, "read"):
        changed = corpus.stat().st_mtime_ns if corpus.is_file() else 0
    key = hashlib.sha256(msgspec.json.encode([scenario.fingerprint, side, recipe, changed])).hexdigest()
    return cache_folder() / "policies" / key[:16] / f"{file_name(name)}.msgpack"


def named_policy(who: Who | None, scenario: Scenario | None = None) -> PolicyPlayer | None:
    """The policy that `who` names, or None where it names something else."""
    if isinstance(who, PolicyPlayer):
        return who
    if isinstance(who, Policy):
        return PolicyPlayer(who)
    if isinstance(who, str):
        profiles = (*scenario.profiles(0), *scenario.profiles(1)) if scenario else ()
        if folded(who.strip()) in ("human", "hidden", *map(folded, profiles)):
            return None
        if who.casefold() in policy_names():
            return PolicyPlayer(load_policy(who))
        if not (os.path.exists(who) or who.endswith(".msgpack")):  # noqa: PTH110 (as in `files.locate`)
            return None
    if isinstance(who, str | os.PathLike):
        return PolicyPlayer(load_policy(who), str(Path(who).absolute()))
    return None


def check_fit(policy: Policy, scenario: Scenario) -> None:
    """Refuse a policy that would see or do something else here than it was trained to."""
    with suppress(InputError):
        if policy.scenario.roles == scenario.roles and policy.sight == scenario.sight(
            policy.side, scenario.settled(policy.recipe.settings)
        ):
            return
    raise InputError(
        f"The policy {quoted(policy.name)} was trained on {policy.scenario.name}, and does not fit this "
        f"scenario's roles, features or moves. Train one for {scenario.name} with: dialman train"
    )


def seat(
    who: Who | None,
    scenario: Scenario,
    side: int,
    *,
    character: str | None = None,
    progress: Report | None = None,
) -> Player:
    """The player that `who` names. None is the default partner, of `character` if one is given."""
    role, profiles = scenario.roles[side], scenario.profiles(side)
    if who is None:
        if character is None and profiles and not is_trainable(scenario, side):
            return SimulatedPlayer(profiles[0])
        return PolicyPlayer(default_policy(scenario, side, character, progress=progress))
    if character is not None:
        raise InputError("--character chooses the partner, so it cannot go with another. Give one of them.")
    if player := named_policy(who, scenario):
        check_fit(player.policy, scenario)
        if player.policy.side != side:
            raise InputError(
                f"The policy {quoted(player.policy.name)} plays the {player.policy.role}, not the {role}. "
                "Choose another policy, or change --role."
            )
        return player
    if isinstance(who, Player):
        return who
    if callable(who):
        return FunctionPlayer(who, scenario, side)
    word = folded(str(who).strip())
    if word == "human":
        return Player()
    if word == "hidden":
        return _hidden(scenario, side, progress)
    for profile in profiles:
        if folded(profile) == word:
            return SimulatedPlayer(profile)
    shipped = [name for name in policy_names() if name.startswith(f"{scenario.name}-{role}")]
    choices = listed([*shipped, *profiles, "hidden", "human"])
    raise InputError(
        f"Nobody named {quoted(str(who))} can play the {role}. Give a policy's path, or {choices}."
    )


def _hidden(scenario: Scenario, side: int, progress: Report | None) -> Player:
    choices = characters(scenario)
    if len(choices) > 1 and is_trainable(scenario, side):
        # All are made ready, so that the wait does not tell which was drawn.
        return HiddenPlayer([seat(None, scenario, side, character=c, progress=progress) for c in choices])
    if not scenario.profiles(side):
        raise InputError(f"The {scenario.roles[side]} has no characters or profiles to hide. Name a partner.")
    return HiddenPlayer([SimulatedPlayer(profile) for profile in scenario.profiles(side)])
