"""Writing a log: only ever added to, and written through before a reply is shown."""

import errno
import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

from dialman.core.domain import Scenario
from dialman.corpus.format import VERSION, Header, Line, Start, encode
from dialman.errors import InputError
from dialman.files import StrPath, logs_folder, unused_path
from dialman.places import make_private

PRIVATE = 0o600  # a log holds both sides' points


class LogError(InputError):
    """The log cannot be written, so the turn was not made."""


def file_name(name: str) -> str:
    """A scenario's or a policy's name, as any file system takes it."""
    return re.sub(r"[^\w-]+", "-", name)[:60]


class LogWriter:
    """A new log at `path`, or in the user's data folder. There, it appears only once it is worth keeping."""

    def __init__(self, scenario: Scenario, path: StrPath | None = None, *, continued: bool = False) -> None:
        self.path = None if path is None else Path(path)
        self._named, self._title = path is not None, file_name(scenario.name)
        self._header = encode(Header(VERSION, scenario.stored()))
        self._waiting = b""
        self._file: FileIO | None = None
        self._size = 0
        with self._explained():
            if self.path is None:
                make_private(logs_folder())
                if not os.access(logs_folder(), os.W_OK):
                    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            elif continued:
                self._file = FileIO(self.path, "a+")
                if self.path.resolve().is_relative_to(logs_folder().resolve()):
                    _close_to_others(self.path)
                self._size = self._file.seek(-1, os.SEEK_END) + 1
                self._header = b"" if self._file.read(1) == b"\n" else b"\n"

    def write(self, lines: Sequence[Line], *, worth_keeping: bool = True) -> None:
        """Add all of `lines` or none. Those not yet `worth_keeping`, such as an opening, wait."""
        waiting = b"" if lines and isinstance(lines[0], Start) else self._waiting
        content = waiting + b"".join(map(encode, lines))
        if not (worth_keeping or self._named):
            self._waiting = content
            return
        with self._explained():
            if self._file:
                self._append(self._file, self._header + content)
            else:
                self._start(self._header + content)
        self._header = self._waiting = b""

    def amend(self, line: Line) -> None:
        """Add a line that is worth keeping only if its dialogue is."""
        self.write([line], worth_keeping=not self._waiting)

    def close(self) -> None:
        if self._file and not self._file.closed:
            with suppress(OSError), self._file:  # a pipe or a device cannot be synced
                os.fsync(self._file.fileno())

    def _start(self, content: bytes) -> None:
        file = _opened(self.path) if self.path else _in_logs_folder(self._title)
        try:
            self._append(file, content)
        except OSError:
            file.close()
            if file.mode == "xb":  # made just now, and empty
                Path(file.name).unlink()
            raise
        self._file, self.path = file, Path(file.name)

    def _append(self, file: FileIO, content: bytes) -> None:
        if file.closed:
            raise LogError("This conversation is closed. Start another.")
        if os.fstat(file.fileno()).st_size > self._size:
            raise LogError(
                f"Another program is writing {self.path}. Close it, and resume this dialogue again."
            )
        try:
            rest = memoryview(content)
            while rest:
                rest = rest[file.write(rest) :]
        except OSError:
            with suppress(OSError):  # half a line would spoil the lines that follow it
                file.truncate(self._size)
                file.seek(self._size)
            raise
        self._size += len(content)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except FileExistsError:
            if not self._named:
                raise LogError(f"{logs_folder()} is not a folder. Use --log FILE or --no-log.") from None
            raise LogError(
                f"{self.path} exists already, and a log is never overwritten. "
                "Choose another name, or continue it with --resume."
            ) from None
        except OSError as error:
            remedy = "Free some space" if error.errno == errno.ENOSPC else "Choose another place with --log"
            raise LogError(
                f"Cannot write the log {self.path or f'in {logs_folder()}'}: {error.strerror or error}. "
                f"{remedy}, or use --no-log."
            ) from None


def _created(path: Path) -> FileIO:
    return FileIO(path, "x", opener=lambda name, flags: os.open(name, flags, PRIVATE))


def _close_to_others(path: Path) -> None:
    with suppress(OSError):  # it may be somebody else's
        path.chmod(path.stat().st_mode & PRIVATE)


def _opened(path: Path) -> FileIO:
    try:
        return _created(path)
    except FileExistsError:
        if path.stat().st_size and not path.is_dir():
            raise
        if path.is_file():
            _close_to_others(path)
        return FileIO(path, "a")  # an empty file, as mktemp leaves, or a device, has nothing to lose


def _in_logs_folder(title: str) -> FileIO:
    path = logs_folder() / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{title}.jsonl"
    while True:
        with suppress(FileExistsError):  # another chat took the name meanwhile
            return _created(unused_path(path))
