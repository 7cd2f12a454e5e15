"""The JSON Lines format of logs and corpora: a header, then each dialogue's start, turns and end."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from operator import length_hint
from pathlib import Path
from typing import Any

import msgspec

from dialman.errors import InputError
from dialman.files import MEGABYTE, StrPath, explained
from dialman.kinds import CORPUS, IMPORTED_CORPUS, LOG, refuse_mix_up
from dialman.outputs import output_file
from dialman.progress import report_progress
from dialman.text import one_line

VERSION = 1
LARGEST_FILE = 2048 * MEGABYTE
LONGEST_LINE = 16 * MEGABYTE
BLOCK = 1 << 16
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

Attribute = str | int | float | bool | None


class Seat(msgspec.Struct, omit_defaults=True):
    kind: str  # human, policy, simulated or function
    name: str
    fingerprint: str = ""  # a policy's checksum
    settings: dict[str, str] = {}
    path: str = ""  # a policy's file, in logs from dialman 0.1 only
    hidden: bool = False  # the other side was not told who this is

    def shown_name(self, *, revealed: bool) -> str:
        return "hidden" if self.hidden and not revealed else self.name


class Decision(msgspec.Struct, omit_defaults=True):
    """Why a policy made a move."""

    move: str
    acts: int  # how many of the turn's acts it stands for, counting `release_turn`
    state: dict[str, str]
    values: dict[str, float | None]  # for each allowed move; None where it was tried too seldom
    visits: int
    fallback: bool = False


class _Line(msgspec.Struct, tag_field="type", omit_defaults=True):
    pass


class Header(_Line, tag="dialman"):
    version: int
    scenario: dict[str, Any] | None = None  # a log's whole scenario
    about: dict[str, str] = {}  # such as title, credit, licence, origin


class Start(_Line, tag="dialogue"):
    id: str
    participants: dict[str, dict[str, Attribute]] = {}  # by role; `id` names a person across dialogues
    seats: dict[str, Seat] = {}
    seed: int | None = None
    first: str | None = None
    priorities: dict[str, list[str]] = {}
    started: str | None = None  # ISO 8601
    partial: bool = False  # most turns were never annotated, so its acts are no guide to people's
    practice: bool = False  # the partner's mind is hidden until the end
    today: str = ""  # in the scenario's time zone, with the time unless the date was given
    records: str = ""  # the key of what it consulted, such as a ledger

    @property
    def given_date(self) -> str | None:
        """`today`, unless it was read from the clock."""
        return None if "T" in self.today else self.today or None


class Turn(_Line, tag="turn", gc=False):
    role: str
    acts: list[str]  # without the closing release_turn, unless that is the whole turn
    text: str | list[str] = ""  # a list has one sentence for each act
    english: bool = False  # the acts are a reading of the text
    decisions: tuple[Decision, ...] = ()
    found: dict[str, Any] | None = None  # in the records, which a replay does not have

    @property
    def said(self) -> str:
        return self.text if isinstance(self.text, str) else " ".join(filter(None, self.text))


class Undo(_Line, tag="undo"):
    keep: int  # the turns that still stand


class Practice(_Line, tag="practice"):
    on: bool


class Hint(_Line, tag="hint"):
    role: str  # that asked for one


class Confirm(_Line, tag="confirm"):
    role: str  # that said yes to a deal which the other has yet to confirm


class End(_Line, tag="end"):
    deal: dict[str, str] | None
    stopped: bool = False  # time was called before the deadline


Line = Header | Start | Turn | Undo | Practice | Hint | Confirm | End


@dataclass(slots=True)
class Transcript:
    start: Start
    turns: list[Turn] = field(default_factory=list)
    end: End | None = None
    # Each of these has a role for every such line in the log. An undo counts for the first turn that it took back.
    undos: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    confirmed: tuple[str, ...] = ()  # since the last undo
    # Where a deal that one side had confirmed was called off: the place of the first turn taken back, and that turn.
    withdrawn: tuple[tuple[int, Turn], ...] = ()

    @property
    def deal(self) -> dict[str, str] | None:
        return self.end.deal if self.end else None

    @property
    def stopped(self) -> bool:
        return bool(self.end and self.end.stopped)

    def only_annotated_role(self) -> str | None:
        """The one role that has acts, where another speaks too."""
        if all(turn.acts for turn in self.turns):
            return None
        annotated = {turn.role for turn in self.turns if turn.acts}
        alone = len(annotated) == 1 and any(turn.role not in annotated for turn in self.turns)
        return annotated.pop() if alone else None


@dataclass
class Corpus:
    header: Header
    dialogues: list[Transcript]
    notes: list[str] = field(default_factory=list)  # what the reader must be told, such as a torn last line


_decode = msgspec.json.Decoder(Line).decode
_encoder = msgspec.json.Encoder()


def encode(line: Line) -> bytes:
    return _encoder.encode(line) + b"\n"


def write_corpus(
    path: StrPath, header: Header, dialogues: Iterable[Transcript], *, force: bool = False
) -> None:
    with output_file(path, IMPORTED_CORPUS, force=force) as file:
        file.write(encode(header))
        for number, dialogue in enumerate(dialogues):
            report_progress("Writing the corpus", number, length_hint(dialogues))
            ending = [dialogue.end] if dialogue.end else []
            file.write(_encoder.encode_lines([dialogue.start, *dialogue.turns, *ending]))


def read_corpus(path: StrPath) -> Corpus:
    notes: list[str] = []
    header, dialogues = stream_corpus(path, notes)
    return Corpus(header, list(dialogues), notes)


def stream_corpus(path: StrPath, notes: list[str]) -> tuple[Header, Iterator[Transcript]]:
    """The header, and the dialogues one at a time, so that memory does not grow with the file."""
    lines = chain.from_iterable(_lines(Path(path), notes))
    _, header = next(lines, (0, None))
    if not isinstance(header, Header):
        raise InputError(f"{path} is empty or has no header, so it is not a dialman log or corpus.")
    return header, _dialogues(path, lines)


def _dialogues(path: StrPath, lines: Iterator[tuple[int, Line]]) -> Iterator[Transcript]:
    current: Transcript | None = None
    for number, line in lines:
        if type(line) is Turn and current and not current.end:
            current.turns.append(line)
        elif isinstance(line, Start):
            if current:
                yield current
            current = Transcript(line)
        elif isinstance(line, Header):
            continue  # files that were joined end to end
        elif current and isinstance(line, Undo) and 0 <= line.keep <= len(current.turns):
            current.undos += tuple(turn.role for turn in current.turns[line.keep : line.keep + 1])
            if current.confirmed and not current.end:
                current.withdrawn += tuple(enumerate(current.turns[line.keep : line.keep + 1], line.keep))
            current.end, current.confirmed = None, ()
            del current.turns[line.keep :]
        elif current and isinstance(line, Practice):
            current.start.practice = line.on
        elif current and isinstance(line, Hint):
            current.hints += (line.role,)
        elif current and isinstance(line, Confirm):
            current.confirmed += (line.role,)
        elif current and isinstance(line, End):
            current.end = line
        else:
            raise InputError(f"{path}, line {number}: this line is out of place. Restore or remove it.")
    if current:
        yield current


class _Versioned(msgspec.Struct):
    type: str
    version: int


def _lines(path: Path, notes: list[str]) -> Iterator[Iterable[tuple[int, Line]]]:
    """Numbered lines, a block at a time."""
    with explained(path, "read"), path.open("rb") as file:
        if (size := path.stat().st_size) > LARGEST_FILE:
            raise InputError(f"{path} is too large: the limit is {LARGEST_FILE // MEGABYTE} MB. Split it.")
        number, opened, done = 1, False, 0
        while block := file.read(BLOCK if opened else 0) + file.readline(LONGEST_LINE + 1):
            raws, done = io.BytesIO(block).readlines(), done + len(block)
            report_progress(f"Reading {path.name}", done, size)
            if len(raws[-1]) > LONGEST_LINE:
                place = f"{path}, line {number + len(raws) - 1}"
                raise InputError(f"{place}: a line may have {LONGEST_LINE // MEGABYTE} MB at most.")
            if not opened and not block.isspace():
                raws = [block.removeprefix(b"\xef\xbb\xbf")]
                _check_header(path, raws[0])
            try:
                yield enumerate(list(map(_decode, raws)), number)
            except _UNREADABLE:
                yield _one_by_one(path, enumerate(raws, number), notes if opened else None)
            number, opened = number + len(raws), opened or not block.isspace()


def _one_by_one(
    path: Path, raws: Iterable[tuple[int, bytes]], notes: list[str] | None
) -> Iterator[tuple[int, Line]]:
    """A block with empty or bad lines. A last line may be torn, where there are `notes` to say so."""
    for number, raw in raws:
        try:
            if not raw.isspace():
                yield number, _decode(raw)
        except _UNREADABLE as error:
            if raw.endswith(b"\n") or notes is None:
                raise InputError(
                    f"{path}, line {number} is damaged ({one_line(str(error))}). Mend or remove it."
                ) from None
            notes.append(f"{path}, line {number} is torn, and was left out. The rest is whole.")


def _check_header(path: Path, raw: bytes) -> None:
    try:
        found = msgspec.json.decode(raw, type=_Versioned)
    except _UNREADABLE:
        found = _Versioned("", 0)
    if found.type != "dialman" or found.version < 1:
        refuse_mix_up(path, "a dialman log or corpus", LOG, CORPUS)
        raise InputError(
            f"{path} is not a dialman log or corpus, or its first line is cut short. "
            "To convert another format, use: dialman corpus import"
        )
    if found.version > VERSION:
        raise InputError(f"{path} has the newer format version {found.version}. Upgrade dialman to open it.")
