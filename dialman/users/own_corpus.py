"""A corpus of the user's own that a scenario names, and finding it again from a log or a policy."""

import hashlib
import logging
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path, PureWindowsPath

from dialman import places
from dialman.errors import InputError
from dialman.files import explained, shipped_folder
from dialman.text import listed, one_line, quoted

FOLDERS_ABOVE = 2  # a log or a policy is often kept in a subfolder of its scenario's


def corpus_checksum(path: Path) -> str:
    """Of the content of a corpus, or of a folder of logs."""
    digest = hashlib.sha256()
    with explained(path, "read"):
        for part in sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]:
            if part.is_file() and os.access(
                part, os.R_OK
            ):  # fitting, too, leaves out a log that it cannot read
                status = part.stat()
                digest.update(
                    _file_digest(part.absolute(), status.st_size, status.st_ctime_ns, status.st_mtime_ns)
                )
    return digest.hexdigest()


@lru_cache(4096)
def _file_digest(path: Path, *unchanged_while: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _shipped() -> list[str]:
    return sorted({path.name.partition(".")[0] for path in shipped_folder("corpora").glob("*.json*")})


def is_shipped(name: str) -> bool:
    return name.casefold() in _shipped()


def shareable(name: str) -> str:
    """A corpus's path without the folders outside its scenario's, which could tell who the user is."""
    path = PureWindowsPath(name)  # which takes both kinds of slash
    if not (path.anchor or ".." in path.parts or name.startswith("~")):
        return name
    return f"./{path.name}" if is_shipped(path.name) else path.name.replace("..", ".") or "."


@dataclass(frozen=True)
class OwnCorpus:
    """As a scenario's file names it: by a path from that file's folder."""

    name: str
    folder: Path | None

    def path(self) -> Path:
        if self.folder is None and not Path(self.name).is_absolute():
            raise InputError(
                f"This scenario has no folder to find {quoted(self.name)} in. Give its whole path."
            )
        if not os.path.exists(path := Path(self.folder or "", self.name)):  # noqa: PTH110 (as in `files.locate`)
            raise InputError(
                f"There is no corpus {quoted(self.name)} in the scenario's folder, {self.folder}. "
                f"Give a path from there, or {listed(_shipped())}."
            )
        return path

    def checksum(self) -> str:
        """Empty where the corpus is missing. Its place is remembered, for whatever keeps the checksum."""
        with suppress(InputError):
            places.remember(checksum := corpus_checksum(path := self.path()), path)
            return checksum
        return ""


@dataclass(frozen=True)
class RecordedCorpus(OwnCorpus):
    """As a log or a policy in `folder` names it: by its content."""

    holder: str  # that log or policy
    recorded: str  # the checksum, which files from dialman 0.1 lack

    def path(self) -> Path:
        assert self.folder
        name = shareable(self.name)
        if not self.recorded:
            return self._unchecked(self.folder / self.name)
        above = self.folder.parents[:FOLDERS_ABOVE] if Path(name).name else ()
        near = [self.folder / name, self.folder / Path(name).name, *(folder / name for folder in above)]
        found = list(filter(os.path.exists, [*places.recall(self.recorded), *near]))
        for path in found:
            with suppress(InputError):
                if corpus_checksum(path) == self.recorded:
                    return path
        raise self._missing(f"but {found[0]} has other content now" if found else "which was not found")

    def checksum(self) -> str:
        return super().checksum() or self.recorded

    def _unchecked(self, path: Path) -> Path:
        if not os.path.exists(path):  # noqa: PTH110 (as in `files.locate`)
            raise self._missing("which was not found")
        _warn(f"{self.holder} has no checksum of its corpus, so {path} is used unchecked.")
        return path

    def _missing(self, problem: str) -> InputError:
        return InputError(
            f"{self.holder} needs the corpus {quoted(self.name)}, {problem}. "
            f"Put the original beside {Path(self.holder).name}, or name a corpus with --corpus."
        )


@cache
def _warn(note: str) -> None:
    logging.getLogger("dialman").warning(one_line(note))
