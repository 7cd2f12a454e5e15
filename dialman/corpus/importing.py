"""Importing a file or a folder: recognising each file's format, and gathering its dialogues."""

import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path

import msgspec

from dialman.acts import Act, ActKinds
from dialman.corpus import published
from dialman.corpus.columns import Named, find_columns
from dialman.corpus.delimited import SAMPLE, NotTextError, opened_text
from dialman.corpus.findings import Findings, UnrecognisedError
from dialman.corpus.format import VERSION, Header, Transcript, stream_corpus
from dialman.corpus.listing import is_listing, read_listing
from dialman.corpus.mapping import Mapping
from dialman.corpus.reading import Reading
from dialman.corpus.records import record_rows
from dialman.corpus.rows import Assembler
from dialman.corpus.table_import import TableImport
from dialman.corpus.tables import WORKBOOKS, read_sheets
from dialman.errors import InputError
from dialman.kinds import ICALENDAR, POLICY, SCENARIO, kind_of, refuse_mix_up
from dialman.progress import part_of, report_progress
from dialman.text import quoted

JSON = (".json", ".jsonl", ".ndjson")
TABLES = (".csv", ".tsv", ".tab", *WORKBOOKS)
NO_MAPPING = "none"
KNOWN = (
    "a table, a 'speaker, act' listing, CaSiNo, Negochat, Schema-Guided Dialogue, MultiWOZ, KVRET or "
    "ConvLab's format"
)
_TO_CONVERT = {
    **dict.fromkeys((".zip", ".gz"), "is an archive. Unpack it, and import the folder."),
    ".eaf": "is ELAN's own file. Export it as tab-delimited text, and import that.",
    ".textgrid": "is Praat's own file. Choose Down to Table, save that as tab-separated text and import it.",
}


@dataclass
class Import:
    kinds: ActKinds  # of every domain: see `registry.act_kinds`
    mapping: str | None = None  # a name, a path or NO_MAPPING; None takes the one shipped for the format
    roles: dict[str, str] = field(default_factory=dict)
    named: Named = field(default_factory=Named)
    encoding: str | None = None
    has_header: bool | None = None  # for a table whose columns are given by number; None guesses

    def __post_init__(self) -> None:
        if self.has_header is False and not self.named.all_by_number():
            raise InputError("Without a header, give columns by number: --speaker-column 1 --act-column 2")
        self.dialogues: list[Transcript] = []
        self.findings = Findings()
        self.readings: dict[str, None] = {}  # how files were read, such as "casino, mapped by campsite"
        self._mappings: dict[str | None, Mapping] = {}
        self._ids: set[str] = set()
        self._formats = published.Formats(self.encoding)
        self._tables = TableImport(self.named, self.has_header, self.findings, partial(self._mapping, None))
        # Schema-Guided's dialogues, by whether a shipped mapping fits them.
        self._guided: dict[bool, list[Transcript]] = {True: [], False: []}

    def header(self, origin: Path) -> Header:
        return Header(VERSION, about={"origin": origin.resolve().name, "read as": "; ".join(self.readings)})

    def read(self, path: Path, output: Path | None = None) -> None:
        """Add the dialogues of a file, or of every file under a folder. `output` must not be an input."""
        self._mapping(None)
        if kind_of(path) in (SCENARIO, POLICY, ICALENDAR):
            refuse_mix_up(path, "a file of dialogues")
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
        self._leave_out_other_services()
        self._check_annotation()

    def _leave_out_other_services(self) -> None:
        """Mapped and unmapped dialogues share no role or label, so together they would be no one corpus."""
        if self.mapping is None and all(self._guided.values()):
            finding = (
                "Dialogues of other services than appointments, left out (--map none keeps all, with their "
                "own labels)"
            )
            others = {dialogue.start.id: None for dialogue in self._guided[False]}
            for name in others:
                self.findings.add(finding, f"dialogue {name}")
            self.dialogues = [dialogue for dialogue in self.dialogues if dialogue.start.id not in others]
            self.readings.pop(published.SCHEMA_GUIDED, None)

    def _check_annotation(self) -> None:
        for dialogue in self.dialogues:
            place = f"dialogue {dialogue.start.id}"
            if len(dialogue.turns) == 1 and len(dialogue.turns[0].acts) > 3:
                self.findings.add("Dialogues with one speaker (put both speakers' rows in one table)", place)
            if dialogue.start.partial or all(turn.acts for turn in dialogue.turns):
                continue
            if not any(turn.acts for turn in dialogue.turns):
                self.findings.add("Dialogues without any act, kept for their text", place)
            elif (role := dialogue.only_annotated_role()) is not None:
                finding = f"Dialogues in which only {quoted(role)} is annotated, kept but never fitted to"
                self.findings.add(finding, place)
            else:
                for number, turn in enumerate(dialogue.turns, 1):
                    if not turn.acts:
                        self.findings.add(
                            "Turns without an act, kept for their text", f"{place}, turn {number}"
                        )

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
        paths = sorted(folder.rglob("*"), key=_natural_order)
        for number, path in enumerate(paths):
            name = path.relative_to(folder)
            hidden = any(part.startswith((".", "~$")) for part in name.parts)
            if hidden or not path.is_file() or (skip and path.resolve() == skip.resolve()):
                continue
            if path.name == published.ACTS_FILE:
                continue  # read with the dialogues that it annotates
            if _is_earlier_import(path, folder):
                self.findings.add("Earlier imports of these same files, passed over", name.as_posix())
                continue
            try:
                if path.suffix.casefold() not in (*JSON, *TABLES, ".txt"):
                    raise UnrecognisedError
                with part_of(f"Importing {folder.resolve().name}", number, len(paths)):
                    self._read_file(path, name.as_posix())
            except InputError as error:
                tabular = path.suffix.casefold() in TABLES
                if isinstance(error, UnrecognisedError) and not tabular:
                    self.findings.add("Files without dialogues, passed over", name.as_posix())
                else:
                    self.findings.add("Files that could not be read, left out", str(error))

    def _read_file(self, path: Path, name: str) -> None:
        try:
            dialogues = list(self._recognised(path, name))
        except NotTextError as error:
            raise InputError(f"{error} Or name its encoding, as in --encoding cp1252 or utf-16.") from None
        first: dict[str, Transcript] = {}
        for dialogue in dialogues:
            own = dialogue.start.id or path.stem
            if first.setdefault(own, dialogue) is not dialogue and first[own].turns == dialogue.turns:
                self.findings.add(
                    "Dialogues that stand twice in one file, both kept", f"{name}, dialogue {own}"
                )
            unique = own if own not in self._ids else f"{name}:{own}"
            dialogue.start.id = unique if unique not in self._ids else f"{unique}:{len(self.dialogues) + 1}"
            self._ids.add(dialogue.start.id)
            self.dialogues.append(dialogue)

    def _mapping(self, shipped: str | None, reading: str = "") -> Mapping:
        name = None if self.mapping == NO_MAPPING else self.mapping or shipped
        if name not in self._mappings:
            self._mappings[name] = Mapping(self.kinds, name, self.roles)
        if reading:
            self.readings[f"{reading}, mapped by {Path(name).name}" if name else reading] = None
        return self._mappings[name]

    def _recognised(self, path: Path, name: str) -> Iterator[Transcript]:
        if not path.is_file():
            raise InputError(f"{path} is not a file, and a pipe cannot be imported. Save it to a file first.")
        suffix = path.suffix.casefold()
        if suffix in WORKBOOKS:
            return self._sheets(path, name)
        if suffix in _TO_CONVERT:
            raise InputError(f"{path} {_TO_CONVERT[suffix]}")
        with opened_text(path, self.encoding) as file:
            opening = file.read(SAMPLE)
        if re.match(r'\s*\{(.*,)?\s*"type"\s*:\s*"dialman"', opening):
            return self._own(path, name) if self.encoding is None else self._own_recoded(path, name)
        if re.match(r'\s*(\{\s*["}]|\[\s*[\[\]{"])', opening) or suffix in JSON:
            return self._published(path, name)
        sample = opening.splitlines()[:200]
        headed = any(self.named) or any(_wide_header(line, self.named) for line in sample)
        if sample and not headed and is_listing(sample, self._mapping(None).labels.names):
            return self._listing(path, name)
        return self._sheets(path, name)

    def _own_recoded(self, path: Path, name: str) -> Iterator[Transcript]:
        with tempfile.TemporaryDirectory() as folder, opened_text(path, self.encoding) as file:
            with (copy := Path(folder, path.name)).open("w", encoding="utf-8", newline="") as recoded:
                recoded.writelines(file)
            yield from self._own(copy, name)

    def _own(self, path: Path, name: str) -> Iterator[Transcript]:
        mapping, notes = self._mapping(None, "dialman"), list[str]()
        for dialogue in stream_corpus(path, notes)[1]:
            reading = Reading(mapping, self.findings, f"{name}, dialogue {dialogue.start.id}")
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
        records = published.read_records(path, self.encoding)
        formats = [self._formats.of(record, path) for record in records]
        if not (usual := next(filter(None, formats), None)):
            rows = record_rows(
                records,
                self.named,
                lambda finding, number: self.findings.add(finding, f"{name}, record {number}"),
            )
            header = list(islice(rows, 1))
            try:
                yield from self._tables.read(name, [("", chain(header, rows))])
            except UnrecognisedError as error:
                how = f"As a table, {error}" if header else ""
                raise UnrecognisedError(f"{path} is valid JSON, but does not hold {KNOWN}. {how}") from None
            return
        for number, (record, own_format) in enumerate(zip(records, formats, strict=True), 1):
            report_progress(f"Reading {name}", number, len(records))
            found, own = own_format or usual, record.get("dialogue_id") if isinstance(record, dict) else None
            place = f"{name}, dialogue {f'no. {number}' if own is None else own}" if records[1:] else name
            try:
                reading = Reading(self._mapping(found.mapping, found.name), self.findings, place)
                dialogue = found.read(record, reading)
            except msgspec.ValidationError as error:
                self.findings.add("Malformed dialogues, left out", f"{place}: {error}")
                continue
            if found.name == published.SCHEMA_GUIDED:
                self._guided[found.mapping is not None].append(dialogue)
            yield dialogue

    def _listing(self, path: Path, name: str) -> Iterator[Transcript]:
        with opened_text(path, self.encoding) as file:
            yield from read_listing(file, Assembler(self._mapping(None, "listing"), self.findings, name))

    def _sheets(self, path: Path, name: str) -> Iterator[Transcript]:
        hidden: list[str] = []
        yield from self._tables.read(name, read_sheets(path, hidden, self.encoding))
        for sheet in hidden:
            self.findings.add("Hidden sheets, left out", f"{name}, sheet {sheet}")


def _is_earlier_import(path: Path, folder: Path) -> bool:
    """Whether a file was imported from this folder, or from a file beside it."""
    try:
        origin = stream_corpus(path, [])[0].about.get("origin") if path.suffix == ".jsonl" else None
    except InputError:
        return False
    if not origin or origin == path.name:
        return False
    return origin == folder.resolve().name or os.path.isfile(path.parent / origin)  # noqa: PTH113 (long names)


def _wide_header(line: str, named: Named) -> bool:
    cells = [cell for cell in re.split(r"[,;\t|]", line[:1000]) if cell.strip()]
    return len(cells) > 2 and find_columns(cells, named) is not None


def _natural_order(path: Path) -> list[str]:
    """2.json comes before 10.json."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part) for part in path.parts]
