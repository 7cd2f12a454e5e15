"""The logs in a folder, newest first. Listing reads no log; each is read when it is first looked at."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from dialman.corpus.format import Seat
from dialman.errors import InputError
from dialman.files import MEGABYTE, logs_folder
from dialman.runtime.viewer import Viewer
from dialman.text import folded, one_line

LARGEST_SUMMARISED = 32 * MEGABYTE
_NOTHING = msgspec.Raw()


class Summary(NamedTuple):
    """A log at a glance. All but `dialogues` and `words` are about its last dialogue."""

    scenario: str
    players: str  # such as "florist: shop-florist, grocer: human"
    dialogues: int
    turns: int
    outcome: str  # the deal's terms, "no deal", "unfinished" or "unreadable"
    words: str  # all that a search looks through, in lower case

    @property
    def unfinished(self) -> bool:
        return self.outcome == "unfinished"


class _Named(msgspec.Struct, gc=False):
    name: str = ""


class _Skimmed(msgspec.Struct, gc=False):
    """Any line of a log, without its bulk: the scenario's text and the Q-values."""

    type: str
    scenario: _Named | None = None
    seats: dict[str, Seat] | None = None
    acts: msgspec.Raw = _NOTHING  # these two are only searched, so they stay as JSON
    text: msgspec.Raw = _NOTHING
    keep: int = 0
    deal: dict[str, str] | None = None


_skim = msgspec.json.Decoder(_Skimmed).decode_lines


@dataclass
class Entry:
    file: str
    modified: float  # seconds since 1970
    size: int

    @property
    def path(self) -> Path:
        return Path(self.file)

    @cached_property
    def summary(self) -> Summary:
        if self.size <= LARGEST_SUMMARISED:
            with suppress(OSError, ValueError, RecursionError), open(self.file, "rb", buffering=0) as file:  # noqa: PTH123 (twice as fast)
                content = file.read(self.size)
                return _summarised(_skim(memoryview(content)[: content.rfind(b"\n") + 1]))
        return Summary("", "", 0, 0, "unreadable", "")


def _summarised(lines: list[_Skimmed]) -> Summary:
    if not lines or lines[0].type != "dialman":
        raise ValueError
    scenario = lines[0].scenario.name if lines[0].scenario else ""
    seats: dict[str, Seat] = {}
    said: list[msgspec.Raw] = []
    dialogues, turns, outcome = 0, 0, "unfinished"
    for line in lines:
        if line.type == "turn":
            turns += 1
            said += line.acts, line.text
        elif line.type == "end":
            outcome = ", ".join(map(" ".join, line.deal.items())) if line.deal else "no deal"
        elif line.type == "undo":
            turns, outcome = line.keep, "unfinished"
        elif line.type == "dialogue":
            dialogues, turns, outcome, seats = dialogues + 1, 0, "unfinished", line.seats or {}
    viewer = Viewer(seats, revealed=outcome != "unfinished")
    players = ", ".join(f"{role}: {viewer.name(role)}" for role in seats)
    words = folded(f"{scenario} {players} {outcome} {b' '.join(said).decode()}")
    return Summary(_shown(scenario), _shown(players), dialogues, turns, _shown(outcome), words)


_shown = lru_cache(1024)(one_line)  # most logs share these with many others


def list_logs(folder: Path | None = None) -> list[Entry]:
    entries = []
    with suppress(OSError), os.scandir(folder or logs_folder()) as files:
        for file in files:
            try:
                if file.name.endswith(".jsonl") and file.is_file() and (status := file.stat()).st_size:
                    entries.append(Entry(file.path, status.st_mtime, status.st_size))
            except OSError:
                continue  # removed meanwhile
    return sorted(entries, key=lambda entry: (entry.modified, entry.file), reverse=True)


def search(entries: Iterable[Entry], query: str) -> list[Entry]:
    """The logs that have every word of `query` in their file name, seats, outcome, acts or text."""
    found = list(entries)
    for word in folded(query).split():
        found = [
            entry
            for entry in found
            if word in folded(entry.file.rpartition(os.sep)[2]) or word in entry.summary.words
        ]
    return found


def latest_log() -> Path:
    for entry in list_logs():
        return entry.path
    raise InputError(f"There is no log yet in {logs_folder()}. Name one, or make one with: dialman chat")
