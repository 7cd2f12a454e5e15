"""Where this user's corpora and policies were last seen.

Logs and policies are passed around, so they name another file by its checksum and never by its path. The paths
stay here, in a folder that only the user can read.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from dialman.cache import prune
from dialman.files import logs_folder

MOST_CHECKSUMS = 2000
MOST_COPIES = 8


def make_private(folder: Path) -> None:
    """Create `folder` if need be, and close it to other users."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with suppress(OSError):  # some file systems have no permissions
        folder.chmod(folder.stat().st_mode & 0o700)


def remember(checksum: str, path: Path) -> None:
    notes, path = _notes(checksum), path.absolute()
    if path not in (known := recall(checksum)):
        with suppress(OSError):  # the file can still be found beside a log, or be named
            make_private(notes.parent)
            notes.write_bytes(b"\0".join(map(os.fsencode, [path, *known][:MOST_COPIES])))
            prune(notes.parent, keep=MOST_CHECKSUMS)


def recall(checksum: str) -> list[Path]:
    """The places of a file with this checksum, the latest first. It may have changed or gone since."""
    try:
        return [Path(os.fsdecode(path)) for path in _notes(checksum).read_bytes().split(b"\0") if path]
    except OSError:
        return []


def _notes(checksum: str) -> Path:
    # A checksum that is read from a log could be any text, so it is not used as a file's name.
    return logs_folder().with_name("places") / hashlib.sha256(checksum.encode()).hexdigest()[:32]
