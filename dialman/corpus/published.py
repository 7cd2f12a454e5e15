"""JSON and JSON Lines: reading their records, and recognising a published corpus."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from dialman.corpus import negotiations, services
from dialman.corpus.delimited import opened_text
from dialman.corpus.findings import UnrecognisedError
from dialman.corpus.format import Transcript
from dialman.corpus.reading import Reading
from dialman.corpus.records import objects
from dialman.errors import InputError
from dialman.files import MEGABYTE
from dialman.text import one_line

LARGEST_JSON = 512 * MEGABYTE
ACTS_FILE = "dialog_acts.json"
SCHEMA_GUIDED = "schema-guided"
_STRING_OR_NAN = re.compile(r'("(?:[^"\\]++|\\.?)*+"?)|NaN')
_UNREADABLE = (msgspec.DecodeError, RecursionError)


class Format(NamedTuple):
    name: str
    read: Callable[[object, Reading], Transcript]
    mapping: str | None = None  # the shipped one


def _text(path: Path, encoding: str | None) -> str:
    with opened_text(path, encoding) as file:
        if path.stat().st_size > LARGEST_JSON:
            raise InputError(f"{path} is too large: the limit for JSON is {LARGEST_JSON // MEGABYTE} MB.")
        text = file.read()
    # Python's own json writes a gap in a data frame as NaN, which is not JSON.
    return _STRING_OR_NAN.sub(lambda found: found[1] or "null", text) if "NaN" in text else text


def _invalid(place: object, error: Exception) -> InputError:
    return InputError(f"{place} is not valid JSON: {one_line(str(error))}. Mend it or fetch it again.")


def read_records(path: Path, encoding: str | None) -> list[Any]:
    """The items of a JSON list, the values on the lines of JSON Lines, or a file's one value."""
    if not (text := _text(path, encoding)).strip():
        raise UnrecognisedError(f"{path} is empty. Fetch or save it again.")
    try:
        data = msgspec.json.decode(text)
    except _UNREADABLE as whole:
        data = []
        for number, line in enumerate(text.split("\n") if "\n" in text else text.split("\r"), 1):
            try:
                data += [msgspec.json.decode(line)] if line.strip() else []
            except _UNREADABLE as error:
                raise (_invalid(f"{path}, line {number}", error) if data else _invalid(path, whole)) from None
        return [item for value in data for item in (value if isinstance(value, list) else [value])]
    if not isinstance(data, dict):
        return data if isinstance(data, list) else [data]
    if data and all(isinstance(value, dict) and {"log", "turns"} & set(value) for value in data.values()):
        return [{"dialogue_id": name} | dialogue for name, dialogue in data.items()]
    return next((data[name] for name in ("dialogues", "data") if isinstance(data.get(name), list)), [data])


class Formats:
    """Recognises each dialogue's format, and keeps the acts of MultiWOZ 2.2, which its files share."""

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self._acts: dict[Path, services.ActsFile] = {}

    def of(self, dialogue: object, path: Path) -> Format | None:
        if not isinstance(dialogue, dict):
            return None
        if "chat_logs" in dialogue:
            return Format("casino", negotiations.read_casino, "campsite")
        if {"text", "metadata"} <= _fields(dialogue.get("log")):
            return Format("multiwoz", services.read_multiwoz)
        if {"turn", "data"} <= _fields(dialogue.get("dialogue")):
            return Format("kvret", services.read_kvret)
        fields = _fields(dialogue.get("turns"))
        if "frames" in fields:
            framed = (frame for turn in objects(dialogue["turns"]) for frame in objects(turn.get("frames")))
            if not any(frame.get("actions") for frame in framed) and (
                "turn_id" in fields or _acts_file(path)
            ):
                return self._multiwoz_22(path)
            names = dialogue.get("services")
            booking = isinstance(names, list) and names and all(str(n).startswith("Services_") for n in names)
            return Format(SCHEMA_GUIDED, services.read_schema_guided, "appointment" if booking else None)
        if "utt_idx" in fields or {"dialogue_acts", "utterance"} <= fields:
            return Format("convlab", services.read_convlab)
        return Format("negochat", negotiations.read_negochat, "job-offer") if "output" in fields else None

    def _multiwoz_22(self, path: Path) -> Format:
        file = _acts_file(path)
        if file and file not in self._acts:
            try:
                self._acts[file] = msgspec.json.decode(_text(file, self._encoding), type=services.ActsFile)
            except _UNREADABLE as error:
                raise _invalid(file, error) from None

        def read(data: object, reading: Reading) -> Transcript:
            if not file:
                missing = f"Dialogues without their acts (put {ACTS_FILE} beside their file or its folder)"
                reading.findings.add(missing, reading.place)
            return services.read_multiwoz_22(data, reading, self._acts[file] if file else {})

        return Format("multiwoz 2.2", read)


def _acts_file(path: Path) -> Path | None:
    near = (folder / ACTS_FILE for folder in path.resolve().parents[:2])
    return next(filter(Path.is_file, near), None)


def _fields(value: object) -> set[str]:
    return set().union(*objects(value))
