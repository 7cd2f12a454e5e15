"""Mappings from a corpus's speakers, labels, slots and values to a scenario's."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from dialman.acts import Act, ActKinds, Argument, parse_turn
from dialman.errors import InputError
from dialman.files import MEGABYTE, locate, read_text
from dialman.text import one_line, quoted


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace(",", "").strip().rstrip(".:")


@functools.lru_cache(4096)
def key(label: str) -> str:
    """What two spellings of a label have in common: case, spaces, hyphens and commas do not count."""
    return "_".join(re.split(r"[\s_-]+", _folded(label)))


def word(text: str, gap: str = "_") -> str:
    """Any text as one word of an act."""
    return gap.join(re.sub("[;=]", " ", _folded(text)).split())


def labelled(label: str, arguments: Iterable[tuple[str, str]] = ()) -> Act:
    """An act from a corpus's label and its (slot, value) pairs. A slot without a value is a bare word."""
    words = [(word(slot), word(value, "-")) for slot, value in arguments]
    found = (Argument(slot, value) if value else Argument("", slot) for slot, value in words if slot or value)
    return Act(word(label), tuple(found))


class _File(msgspec.Struct, forbid_unknown_fields=True):
    roles: dict[str, str] = {}
    acts: dict[str, str | dict[str, str]] = {}  # a table within holds one speaker's labels
    slots: dict[str, str] = {}
    values: dict[str, str | int] = {}


class Mapped(NamedTuple):
    acts: tuple[str, ...]
    findings: tuple[str, ...]


class Mapping:
    """The domains' own `kinds` of act need no line. With no file, it only respells those, and finds nothing."""

    def __init__(self, kinds: ActKinds, name: str | None, roles: dict[str, str]) -> None:
        self._known = {key(kind): kind for kind in kinds.names}
        self.name, found = name, _load(name) if name else _File()
        self._roles = {key(old): word(new) for old, new in found.roles.items()}
        self._renamed = {key(old): word(new) for old, new in roles.items()}
        self._slots = {key(old): word(new) for old, new in found.slots.items()}
        self._values = {key(old): word(str(new), "-") for old, new in found.values.items()}
        self._acts: dict[tuple[str, str], list[Act]] = {}
        for label, target in found.acts.items():
            speaker, entries = ("", {label: target}) if isinstance(target, str) else (key(label), target)
            self._acts |= {(speaker, key(old)): parse_turn(new) for old, new in entries.items()}
        labels = frozenset([*self._known, *(label for _, label in self._acts)])
        self.labels = ActKinds(labels, frozenset(map(key, kinds.taking_a_word)))

    def role(self, speaker: str) -> str:
        role = self._roles.get(key(speaker)) or word(speaker)
        return self._renamed.get(key(speaker)) or self._renamed.get(key(role)) or role

    def _slot(self, name: str) -> str | None:
        """A line for `area` serves `hotel.area` too, unless that has its own."""
        return self._slots.get(key(name), self._slots.get(key(name.partition(".")[2] or name)))

    def convert(self, speaker: str, acts: Iterable[Act]) -> Mapped:
        converted: list[Act] = []
        findings = []
        if self._roles and self.role(speaker) not in (*self._roles.values(), *self._renamed.values()):
            findings.append(f"Unmapped speaker {quoted(speaker)}, kept as it is")
        for act in acts:
            label = key(act.kind)
            scopes = (key(speaker), key(self.role(speaker)), "")
            targets = next((self._acts[s, label] for s in scopes if (s, label) in self._acts), None)
            if targets is None:
                targets = [Act(self._known.get(label, act.kind))]
                if self._acts and label not in self._known:
                    findings.append(f"Unmapped label {quoted(act.kind)}, kept as it is")
            elif not targets:
                findings.append(f"Label {quoted(act.kind)} is mapped to nothing, and left out")
            arguments = tuple(filter(None, (self._argument(one, findings) for one in act.arguments)))
            converted += [Act(target.kind, target.arguments or arguments) for target in targets]
        return Mapped(tuple(map(str, converted)), tuple(findings))

    def _argument(self, argument: Argument, findings: list[str]) -> Argument | None:
        name, value = argument
        slot = self._slot(name or value) if self._slots else None
        if slot is None and not name:
            return Argument("", self._values.get(key(value), value))
        if slot == "":
            return None
        if slot is None and self._slots and name not in self._slots.values():
            findings.append(f"Unmapped slot {quoted(name)}, kept as it is")
        slot = slot or name
        value = self._values.get(key(value), value) if name else ""
        return Argument(slot, value) if value else Argument("", slot)


def _load(name: str) -> _File:
    path = locate(name, "corpora/mappings", ".toml", "mapping")
    try:
        found = msgspec.toml.decode(read_text(path, MEGABYTE, "mapping"), type=_File)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(
            f"{path}: {one_line(str(error))}. A mapping has [roles], [acts], [slots] and [values], "
            'with lines such as: self-need = "provide_argument"'
        ) from None
    if found == _File():
        raise InputError(
            f'{path} maps nothing. Under [acts], add lines such as: self-need = "provide_argument"'
        )
    return found
