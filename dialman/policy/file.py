"""The policy file: msgpack that stands alone, with no code and no time stamp.

It is a map of `format`, `version`, `checksum` and `content`. The content is msgpack too, kept as bytes so that
the checksum covers exactly what is read. Only the rows that training visited are stored.
"""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgpack
import msgspec
import numpy as np

from dialman import places
from dialman.cache import prune
from dialman.core.domain import Scenario
from dialman.core.recipe import Settings
from dialman.errors import InputError
from dialman.files import MEGABYTE, StrPath, locate, read_bytes, shipped_folder, shipped_names
from dialman.kinds import POLICY, refuse_mix_up
from dialman.outputs import output_file
from dialman.policy.agent import QTable
from dialman.policy.table import Policy, Training, default_name
from dialman.scenarios import load_scenario, stored_scenario
from dialman.text import composed, one_line

FORMAT = "dialman-policy"
VERSION = 1
LARGEST_POLICY = 256 * MEGABYTE
FINGERPRINT_LENGTH = 16
SEATS = "seats.json"
_OPENING = b"\x84" + msgpack.packb("format") + msgpack.packb(FORMAT)


class _Content(msgspec.Struct):
    scenario: dict[str, Any]
    scenario_fingerprint: str
    role: str
    features: list[tuple[str, tuple[str, ...]]]
    moves: tuple[str, ...]
    training: Training
    rows: bytes  # <u4
    values: bytes  # <f4 [row, move]
    visits: bytes  # <u4 [row, move]


def policy_names() -> list[str]:
    return sorted([*shipped_names("policies", ".msgpack"), *_seats()])


def general_folder() -> Path:
    return shipped_folder("policies") / "general"


def _seats() -> dict[str, tuple[str, str, dict[str, str]]]:
    """The names that stand for a general policy in a shipped scenario, each with its scenario, role and settings."""
    return msgspec.json.decode(
        (general_folder() / SEATS).read_bytes(), type=dict[str, tuple[str, str, dict[str, str]]]
    )


def general_policy(scenario: Scenario, side: int, settings: Settings) -> Policy | None:
    """The shipped policy that plays any scenario of this kind, with its values in this one's points."""
    if not (general := scenario.general(side, scenario.settled(settings))):
        return None
    shipped = load_policy(general_folder() / f"{general.name}.msgpack", migrate=False)
    rows = np.flatnonzero(shipped.visits.any(axis=1))
    shipped.values[rows] = (general.offset + general.scale * shipped.values[rows]).astype(np.float32)
    policy = replace(shipped, name=default_name(scenario, side, settings), scenario=scenario, side=side)
    policy.fingerprint = pack(policy)[1]
    return policy


def pack(policy: Policy) -> tuple[bytes, str]:
    """A policy's file, and its fingerprint."""
    rows = np.flatnonzero(policy.visits.any(axis=1))
    content = _Content(
        scenario=policy.scenario.stored(),
        scenario_fingerprint=policy.scenario.fingerprint,
        role=policy.role,
        features=list(policy.spaces.features),
        moves=policy.spaces.moves,
        training=policy.training,
        rows=rows.astype("<u4").tobytes(),
        values=policy.values[rows].astype("<f4").tobytes(),
        visits=policy.visits[rows].astype("<u4").tobytes(),
    )
    packed = msgpack.packb(msgspec.to_builtins(content, builtin_types=[bytes]))
    checksum = hashlib.sha256(packed).hexdigest()
    envelope = {"format": FORMAT, "version": VERSION, "checksum": checksum, "content": packed}
    return msgpack.packb(envelope), checksum[:FINGERPRINT_LENGTH]


def save_policy(policy: Policy, path: StrPath, *, force: bool = False) -> None:
    """Only `force` replaces a file that is not a policy."""
    with output_file(path, POLICY, force=force) as file:
        file.write(pack(policy)[0])


def cache_policy(policy: Policy, path: Path, *, keep: int, days: float) -> None:
    """Save it in its own folder of a cache, and prune that cache."""
    with suppress(InputError, OSError):  # without a cache, the only loss is training again next time
        places.make_private(path.parent)
        save_policy(policy, path, force=True)
        prune(path.parent.parent, keep=keep, days=days)


def load_policy(name_or_path: StrPath, *, migrate: bool = True) -> Policy:
    """Where a general policy has replaced its moves, `migrate` trains it again, which takes seconds once."""
    if isinstance(name_or_path, str) and (seat := _seats().get(name_or_path.casefold())):
        own = load_scenario(seat[0])
        if policy := general_policy(own, own.side(seat[1]), seat[2]):
            return policy
    path = locate(name_or_path, "policies", ".msgpack", "policy", policy_names())
    refuse_mix_up(path, "a policy", POLICY)
    packed, checksum = _opened(read_bytes(path, LARGEST_POLICY, "policy"), str(path))
    try:
        content = msgspec.convert(msgpack.unpackb(packed), _Content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a sound policy ({one_line(str(error))}). Train it again.") from None
    scenario = stored_scenario(content.scenario, path)
    try:
        side = scenario.side(content.role)
        spaces = scenario.spaces(side, scenario.settled(content.training.recipe.settings))
    except InputError as error:
        raise InputError(f"{path}: {error} Train it again.") from None
    features = [(composed(name), tuple(map(composed, values))) for name, values in content.features]
    if (features, tuple(map(composed, content.moves))) != (list(spaces.features), spaces.moves):
        if migrate and scenario.general(side, scenario.settled(content.training.recipe.settings)):
            from dialman.training.migration import migrated

            return migrated(path, checksum, scenario, side, content.training)
        raise InputError(f"{path} has features or moves that this dialman does not know. Train it again.")
    table = QTable.empty(
        spaces.rows, len(spaces.moves), min(max(content.training.recipe.experience, 0), 1 << 32)
    )
    # Compiled code does not check bounds, so the arrays are checked here.
    try:
        rows = np.frombuffer(content.rows, "<u4")
        values = np.frombuffer(content.values, "<f4").reshape(len(rows), len(spaces.moves))
        if not np.isfinite(values).all():
            raise ValueError
        table.values[rows], table.visits[rows] = (
            values,
            np.frombuffer(content.visits, "<u4").reshape(values.shape),
        )
    except (ValueError, IndexError):
        raise InputError(
            f"{path} has a Q-table of the wrong shape or with bad numbers. Train it again."
        ) from None
    return Policy(path.stem, scenario, side, spaces, table, content.training, checksum[:FINGERPRINT_LENGTH])


def _opened(raw: bytes, path: str) -> tuple[bytes, str]:
    try:
        envelope = msgpack.unpackb(raw, max_array_len=0, max_map_len=64)
    except (ValueError, RecursionError):
        if _OPENING.startswith(raw[: len(_OPENING)]):
            raise InputError(f"{path} is truncated or damaged. Restore it, or train it again.") from None
        envelope = None
    if not isinstance(envelope, dict) or envelope.get("format") != FORMAT:
        raise InputError(f"{path} is not a dialman policy. Make one with: dialman train")
    version, packed = envelope.get("version"), envelope.get("content")
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"{path} has the newer format version {version}. Upgrade dialman to open it.")
    checksum = hashlib.sha256(packed).hexdigest() if isinstance(packed, bytes) else None
    if version != VERSION or checksum is None or checksum != envelope.get("checksum"):
        raise InputError(
            f"{path} was altered or damaged: its checksum is wrong. Restore it, or train it again."
        )
    return envelope["content"], checksum
