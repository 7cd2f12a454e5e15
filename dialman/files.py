"""Where files are, and reading and writing them without loss."""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

import platformdirs

from dialman.errors import InputError
from dialman.text import listed, quoted

PACKAGE = Path(__file__).parent
MEGABYTE = 1 << 20

StrPath = str | os.PathLike[str]


def shipped_folder(name: str) -> Path:
    """`scenarios`, `policies` or `corpora`. The last two stand beside the package in a checkout."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parent / name


def shipped_names(folder: str, suffix: str) -> list[str]:
    return sorted(path.name.removesuffix(suffix) for path in shipped_folder(folder).glob(f"*{suffix}"))


def locate(name_or_path: StrPath, folder: str, suffix: str, what: str, offered: Sequence[str] = ()) -> Path:
    """The file behind a shipped name or a path. A shipped name wins; `./name` is always a path."""
    name, names = os.fspath(name_or_path), shipped_names(folder, suffix)
    if isinstance(name_or_path, str) and name.casefold() in names:
        return shipped_folder(folder) / f"{name.casefold()}{suffix}"
    if name and os.path.exists(name):  # noqa: PTH110 (Path.exists raises on an over-long name)
        return Path(name)
    raise InputError(f"There is no {what} {quoted(name)}. Give a file's path, or {listed(offered or names)}.")


def logs_folder() -> Path:
    return platformdirs.user_data_path("dialman", appauthor=False) / "logs"


def cache_folder() -> Path:
    return platformdirs.user_cache_path("dialman", appauthor=False)


@contextmanager
def explained(path: StrPath, verb: str) -> Iterator[None]:
    """Turn the system's refusal to read or write `path` into an `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot {verb} {path}: {error.strerror or error}. Choose another path.") from None


def read_bytes(path: Path, limit: int, what: str) -> bytes:
    """A whole file, refused before reading where it is over `limit` bytes."""
    with explained(path, "read"), path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        # A pipe or a device has no size, so the read itself is bounded too.
        content = b"" if size > limit else file.read((size or limit) + 1)
    if max(size, len(content)) > limit:
        raise InputError(f"{path} is too large: the limit for a {what} is {limit // MEGABYTE} MB.")
    return content


def read_text(path: Path, limit: int, what: str) -> str:
    try:
        return read_bytes(path, limit, what).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path} is not UTF-8 text (byte {error.start}). Save the {what} as UTF-8."
        ) from None


@contextmanager
def writing(path: StrPath, *, private: bool = False) -> Iterator[BinaryIO]:
    """Write a file that appears whole or not at all, with the permissions of any that it replaces.

    This replaces whatever is there, so a file that a user names goes through `outputs` instead.
    """
    target = Path(path)
    with explained(target, "write"):
        if target.exists() and not target.is_file():
            # A device or a pipe, such as /dev/stdout, must not be replaced by a file.
            with target.open("wb") as stream:
                yield stream
            return
        draft, earlier = draft_path(target), target.stat() if target.exists() else None
        try:
            with open(
                draft, "xb", opener=partial(os.open, mode=0o600 if earlier or private else 0o666)
            ) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if earlier:
                _inherit(draft, earlier)
            draft.replace(os.path.realpath(target))
        finally:
            draft.unlink(missing_ok=True)


def draft_path(target: Path) -> Path:
    """A new hidden name beside `target`, or beside the file that it links to."""
    real = Path(os.path.realpath(target))
    return real.with_name(f".{real.name[:50]}.{os.urandom(4).hex()}.part")


def _inherit(draft: Path, earlier: os.stat_result) -> None:
    if hasattr(os, "chown"):
        for owner in (-1, earlier.st_uid):
            with suppress(OSError):  # only root may give a file away, and others only to their own groups
                os.chown(draft, owner, earlier.st_gid)
    with suppress(OSError):  # some file systems have no permissions
        draft.chmod(stat.S_IMODE(earlier.st_mode))


def unused_path(path: Path) -> Path:
    """`path`, or the first of `name-2.suffix`, `name-3.suffix`, ... that does not exist."""
    candidate, number = path, 1
    while candidate.exists():
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate
