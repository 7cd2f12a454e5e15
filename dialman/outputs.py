"""The one rule for every file that a user names as output.

It may replace an empty file or an earlier, unedited output of its own kind, and anything else only when forced.
"""

import os
import re
import stat
import zlib
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO

from dialman.errors import InputError
from dialman.files import StrPath, draft_path, explained, writing
from dialman.kinds import DEBRIEF, REVIEW, Kind, kind_of

_SEAL = re.compile(rb"(?m)^(?:<!-- )?dialman checksum ([0-9a-f]{8})(?: -->)?")


class KeptFileError(InputError):
    """An output's name belongs to a file that only force would replace."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.cause} Choose another name, or replace it with --force (in Python, force=True)."


def check_output(
    path: StrPath, kind: Kind | None, *, force: bool = False, inputs: Iterable[StrPath] = ()
) -> None:
    """Call this before long work. With no `kind`, no file is replaced unforced; `inputs` never are."""
    target = Path(path)
    if "\0" in str(target):
        raise InputError("A file's name cannot hold a NUL character. Choose another name.")
    with explained(target, "write"):
        if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
            raise InputError(f"{target} is a folder. Name a file in it.")
        if target.is_file():
            if any(Path(source).exists() and target.samefile(source) for source in inputs):
                raise InputError(f"{target} is an input, and is left as it is. Choose another name.")
            if not force and (reason := _worth_keeping(target, kind)):
                raise KeptFileError(f"{target} {reason}, and is left as it is.")
        if target.is_file() or not target.exists():
            draft = draft_path(target)
            draft.touch(exist_ok=False)
            draft.unlink()


def output_file(path: StrPath, kind: Kind | None, *, force: bool = False) -> AbstractContextManager[BinaryIO]:
    """Write an output whole or not at all."""
    check_output(path, kind, force=force)
    return writing(path)


def sealed(content: bytes, *, markup: bool) -> bytes:
    """Text with its checksum as a last line, by which an edit can be told."""
    seal = b"dialman checksum " + _checksum(content)
    return content + (b"\n<!-- %s -->\n" if markup else b"\n%s\n") % seal


def _checksum(content: bytes) -> bytes:
    """Of the words alone, since editors and git change line endings and byte order marks unasked."""
    return b"%08x" % zlib.crc32(b" ".join(content.removeprefix(b"\xef\xbb\xbf").split()))


def _is_edited(content: bytes) -> bool:
    seal = _SEAL.search(content)
    return seal is not None and seal[1] != _checksum(_SEAL.sub(b"", content, count=1))


def _worth_keeping(path: Path, kind: Kind | None) -> str | None:
    status = path.stat()
    if not (status.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        return "is read-only"
    if status.st_size == 0:
        return None
    if kind and kind.fits(path):
        return "has been edited" if kind in (REVIEW, DEBRIEF) and _is_edited(path.read_bytes()) else None
    if kind is None:
        return "exists already"
    found = kind_of(path)
    return f"is {found.name}, not {kind.name}" if found else f"is not {kind.name} from dialman"
