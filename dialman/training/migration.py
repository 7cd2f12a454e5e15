"""A policy whose moves no longer exist is trained again from the recipe in its file, which stays as it is."""

import logging
from contextlib import suppress
from pathlib import Path

from dialman.cache import mark_used
from dialman.core.domain import Scenario
from dialman.errors import InputError
from dialman.files import cache_folder
from dialman.policy.file import cache_policy, load_policy
from dialman.policy.table import UNTRAINED, Policy, Training
from dialman.users.own_corpus import is_shipped
from dialman.users.source import UserSource

MOST_CACHED, DAYS_CACHED = 40, 365
_WAIT = "That takes about half a minute, once. The file stays as it is."
_log = logging.getLogger("dialman")


def migrated(path: Path, checksum: str, scenario: Scenario, side: int, was: Training) -> Policy:
    """The result is cached, so only the first use waits."""
    cached = cache_folder() / "migrated" / checksum[:16] / "policy.msgpack"
    told = f"{path} has moves that this dialman no longer has, so it"
    partners, users, changes = _sources(path, scenario, side, was)
    note = f"{told} was trained again from its recipe. The file is unchanged. {changes}".strip()
    try:
        policy = load_policy(cached, migrate=False)
        mark_used(cached.parent)
        _log.warning(note)
    except InputError:
        _log.warning(f"{told} is being trained again from its recipe. {_WAIT}")
        policy = _trained(path, scenario, side, was, partners, users)
        if changes:
            _log.warning(changes)
        cache_policy(policy, cached, keep=MOST_CACHED, days=DAYS_CACHED)
    policy.name, policy.scenario, policy.note = path.stem, scenario, note
    return policy


def _sources(path: Path, scenario: Scenario, side: int, was: Training) -> tuple[list[str], UserSource, str]:
    """Whom to train against, and how that differs from the recipe. A file never gets to name code to load."""
    partners = [name for name in was.against if name in (*scenario.profiles(1 - side), UNTRAINED)]
    changes = []
    if len(partners) < len(was.against):
        changes.append("Only the simulated users among its training partners were used.")
    corpus = _corpus(path, scenario, was)
    if corpus is None:
        changes.append(f"Its corpus {was.corpus} was not found, so {scenario.USUAL_CORPUS} was used.")
    users = UserSource(corpus, was.model, was.group) if corpus else UserSource(scenario.USUAL_CORPUS)
    return partners, users, " ".join(changes)


def _trained(
    path: Path, scenario: Scenario, side: int, was: Training, partners: list[str], users: UserSource
) -> Policy:
    from dialman.training.train import train

    recipe = was.recipe.changed(dialogues=max(min(was.dialogues, was.recipe.dialogues), 1))
    try:
        return train(scenario, side, recipe=recipe, against=partners, users=users, seed=was.seed)
    except InputError as error:
        raise InputError(f"{path} could not be trained again from its recipe: {error}") from None


def _corpus(path: Path, scenario: Scenario, was: Training) -> str | None:
    if is_shipped(was.corpus):
        return was.corpus
    with suppress(InputError):
        if Path(own := scenario.corpus(testing=False)).name == was.corpus:
            return own
    beside = path.parent / Path(was.corpus).name
    return str(beside) if beside.is_file() else None
