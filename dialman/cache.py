"""Keeping a cache folder small, and telling when the code behind its entries has changed."""

import hashlib
import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

DAY = 24 * 60 * 60


def source_digest(paths: Iterable[Path]) -> str:
    """A checksum of Python files, and of those within folders."""
    digest = hashlib.sha256()
    for path in paths:
        for source in sorted(path.rglob("*.py")) if path.is_dir() else [path]:
            digest.update(source.read_bytes())
    return digest.hexdigest()


def mark_used(entry: Path) -> None:
    """Put an entry last in line for `prune`."""
    with suppress(OSError):
        os.utime(entry)


def prune(folder: Path, *, keep: int, days: float = float("inf")) -> None:
    """Remove all but the `keep` files or folders in `folder` that were used last, and any unused for `days`."""
    used = {}
    with suppress(OSError):
        for entry in folder.iterdir():
            with suppress(OSError):  # another process may be pruning too
                used[entry] = entry.lstat().st_mtime
    for place, entry in enumerate(sorted(used, key=used.__getitem__, reverse=True)):
        if place >= keep or time.time() - used[entry] > days * DAY:
            with suppress(OSError):
                if entry.is_dir() and not entry.is_symlink():
                    shutil.rmtree(entry)
                else:
                    entry.unlink()
