"""Importing a file or a folder: recognising each file's format, and gathering its dialogues."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import msgspec

from dialman.acts import Act
from dialman.corpus import published
from dialman.corpus.cells import PlainRow
from dialman.corpus.columns import Named, find_columns
from dialman.corpus.delimited import SAMPLE, NotTextError, opened_text
from dialman.corpus.findings import Findings
from dialman.corpus.format import VERSION, Header, Transcript, stream_corpus
from dialman.corpus.listing import is_listing, read_listing
from dialman.corpus.mapping import Mapping
from dialman.corpus.rows import Assembler
from dialman.corpus.spreadsheet import find_header, guess_dialogue, read_table
from dialman.corpus.tables import WORKBOOKS, read_sheets
from dialman.errors import InputError
from dialman.files import MEGABYTE, read_text
from dialman.text import listed, one_line, quoted

LARGEST_JSON = 512 * MEGABYTE
SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".txt", *WORKBOOKS)
NO_MAPPING = "none"
KNOWN = "a table, a 'speaker, act' listing, CaSiNo, Negochat, Schema-Guided Dialogue or ConvLab's format"


class UnrecognisedError(InputError):
    """A file holds no dialogues in a known format."""


@dataclass
class Import:
    mapping: str | None = None  # a name, a path or NO_MAPPING; None takes the one shipped for the format
    roles: dict[str, str] = field(default_factory=dict)
    named: Named = field(default_factory=Named)
    encoding: str | None = None

    def __post_init__(self) -> None:
        self.dialogues: list[Transcript] = []
        self.findings = Findings()
        self.readings: dict[str, None] = {}  # how files were read, such as "casino, mapped by campsite"
        self._mappings: dict[str | None, Mapping] = {}
        self._ids: set[str] = set()

    def header(self, origin: Path) -> Header:
        return Header(VERSION, about={"origin": origin.resolve().name, "read as": "; ".join(self.readings)})

    def read(self, path: Path, output: Path | None = None) -> None:
        """Add the dialogues of a file, or of every file under a folder. `output` must not be an input."""
        self._mapping(None)
        if output and output.is_file():
            self._protect_inputs(path, output)
        if path.is_dir():
            self._read_folder(path, output)
        else:
            self._read_file(path, path.name)
        if not any(dialogue.turns for dialogue in self.dialogues):
            otherwise = (
                "It has only a header or empty dialogues." if self.readings else f"It should hold {KNOWN}."
            )
            why = next(iter(self.findings.lines()), otherwise)
            raise InputError(f"{path} has no dialogues to import. {why}")

    def _protect_inputs(self, path: Path, output: Path) -> None:
        """Within the folder, only the result of an earlier import of it may be replaced."""
        named = [path, Path(self.mapping or path)]
        is_input = any(one.exists() and output.samefile(one) for one in named)
        if not is_input and output.resolve().is_relative_to(path.resolve()):
            try:
                is_input = stream_corpus(output, [])[0].about.get("origin") != path.resolve().name
            except InputError:
                is_input = True
        if is_input:
            raise InputError(f"{output} is an input, and is left as it is. Choose another name for -o.")

    def _read_folder(self, folder: Path, skip: Path | None) -> None:
        for path in sorted(folder.rglob("*"), key=_natural_order):
            name = path.relative_to(folder)
            hidden = any(part.startswith((".", "~$")) for part in name.parts)
            if hidden or not path.is_file() or (skip and path.resolve() == skip.resolve()):
                continue
            try:
                if path.suffix.casefold() not in SUFFIXES:
                    raise UnrecognisedError
                self._read_file(path, name.as_posix())
            except InputError as error:
                tabular = path.suffix.casefold() in (".csv", ".tsv", *WORKBOOKS)
                if isinstance(error, UnrecognisedError) and not tabular:
                    self.findings.add("Files without dialogues, passed over", name.as_posix())
                else:
                    self.findings.add("Files that could not be read, left out", str(error))

    def _read_file(self, path: Path, name: str) -> None:
        try:
            dialogues = list(self._recognised(path, name))
        except NotTextError as error:
            raise InputError(f"{error} Or name its encoding, as in --encoding cp1252 or utf-16.") from None
        for dialogue in dialogues:
            own = dialogue.start.id or path.stem
            unique = own if own not in self._ids else f"{name}:{own}"
            dialogue.start.id = unique if unique not in self._ids else f"{unique}:{len(self.dialogues) + 1}"
            self._ids.add(dialogue.start.id)
            self.dialogues.append(dialogue)

    def _mapping(self, shipped: str | None, reading: str = "") -> Mapping:
        name = None if self.mapping == NO_MAPPING else self.mapping or shipped
        if name not in self._mappings:
            self._mappings[name] = Mapping(name, self.roles)
        if reading:
            self.readings[f"{reading}, mapped by {Path(name).name}" if name else reading] = None
        return self._mappings[name]

    def _recognised(self, path: Path, name: str) -> Iterator[Transcript]:
        if not path.is_file():
            raise InputError(f"{path} is not a file, and a pipe cannot be imported. Save it to a file first.")
        if path.suffix.casefold() in WORKBOOKS:
            return self._tables(path, name)
        if path.suffix.casefold() in (".zip", ".gz"):
            raise InputError(f"{path} is an archive. Unpack it, and import the folder.")
        with opened_text(path, self.encoding) as file:
            opening = file.read(SAMPLE)
        if re.match(r'\s*\{\s*"type"\s*:\s*"dialman"', opening):
            return self._own(path, name)
        if re.match(r'\s*(\{|\[\s*[\[\]{"\d])', opening) or path.suffix.casefold() in (".json", ".jsonl"):
            return self._published(path, name)
        return self._tables(path, name, opening.splitlines()[:200])

    def _own(self, path: Path, name: str) -> Iterator[Transcript]:
        mapping, notes = self._mapping(None, "dialman"), list[str]()
        for dialogue in stream_corpus(path, notes)[1]:
            reading = published.Reading(mapping, self.findings, f"{name}, dialogue {dialogue.start.id}")
            dialogue.turns = [
                reading.turn(number, turn.role, map(Act.parse, turn.acts), turn.said)
                for number, turn in enumerate(dialogue.turns, 1)
            ]
            start = dialogue.start
            start.participants = {mapping.role(role): found for role, found in start.participants.items()}
            start.priorities = {mapping.role(role): found for role, found in start.priorities.items()}
            start.seats = {mapping.role(role): seat for role, seat in start.seats.items()}
            start.first = start.first and mapping.role(start.first)
            yield dialogue
        for note in notes:
            self.findings.add("Torn lines", note)

    def _published(self, path: Path, name: str) -> Iterator[Transcript]:
        try:
            data = msgspec.json.decode(read_text(path, LARGEST_JSON, "JSON file"))
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(
                f"{path} is not valid JSON: {one_line(str(error))}. Mend it or fetch it again."
            ) from None
        dialogues = data if isinstance(data, list) else [data]
        if not (found := published.recognise(dialogues)):
            raise UnrecognisedError(f"{path} holds no dialogues in a known format. It should be {KNOWN}.")
        mapping = self._mapping(published.shipped_mapping(found, dialogues), found.name)
        for number, dialogue in enumerate(dialogues, 1):
            own = dialogue.get("dialogue_id") if isinstance(dialogue, dict) else None
            place = (
                name if dialogue is data else f"{name}, dialogue {f'no. {number}' if own is None else own}"
            )
            try:
                yield found.read(dialogue, published.Reading(mapping, self.findings, place))
            except msgspec.ValidationError as error:
                self.findings.add("Malformed dialogues, left out", f"{place}: {error}")

    def _tables(self, path: Path, name: str, sample: list[str] | None = None) -> Iterator[Transcript]:
        headed = any(_wide_header(line, self.named) for line in sample or ())
        if sample and not any(self.named) and not headed and is_listing(sample, self._mapping(None).labels):
            with opened_text(path, self.encoding) as file:
                yield from read_listing(file, Assembler(self._mapping(None, "listing"), self.findings, name))
            return
        unread: dict[str, list[PlainRow]] = {}
        found, hidden = False, list[str]()
        for sheet, rows in read_sheets(path, hidden, self.encoding):
            place, above = f"{name}, sheet {sheet}" if sheet else name, list[PlainRow]()
            if not (columns := find_header(rows, self.named, above)):
                unread[place] = above
                continue
            found, opening = True, list(islice(rows, 20))
            columns = guess_dialogue(columns, opening)
            assembler = Assembler(self._mapping(None, f"table ({columns})"), self.findings, place)
            for line, _ in above:
                assembler.note("Rows above the header, passed over", line)
            if columns.dialogue is None:
                self.findings.add("No dialogue column (name one with --dialogue-column)", place)
            yield from read_table(chain(opening, rows), columns, assembler)
        for sheet in hidden:
            self.findings.add("Hidden sheets, left out", f"{name}, sheet {sheet}")
        if not found:
            raise UnrecognisedError(self._no_header(path, [row for rows in unread.values() for row in rows]))
        for place, rows_seen in unread.items():
            if rows_seen:
                self.findings.add("Sheets without speaker and act columns, passed over", place)

    def _no_header(self, path: Path, rows: list[PlainRow]) -> str:
        if not rows:
            return f"{path} is empty. It should hold {KNOWN}."
        line, cells = max(rows, key=lambda row: sum(map(bool, row[1])))
        given = [name for name in (*self.named.acts, *self.named) if isinstance(name, str)]
        wanted = f"the columns {listed(map(quoted, given), 'and')}, with " if given else ""
        return (
            f"{path} has no header with {wanted}a speaker and an act. Line {line} has "
            f"{listed(map(quoted, filter(None, cells)), 'and')}. "
            "Name the columns with --speaker-column, --act-column and --dialogue-column."
        )


def _wide_header(line: str, named: Named) -> bool:
    cells = [cell for cell in re.split(r"[,;\t|]", line[:1000]) if cell.strip()]
    return len(cells) > 2 and find_columns(cells, named) is not None


def _natural_order(path: Path) -> list[str]:
    """2.json comes before 10.json."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part) for part in path.parts]
