"""What a class's folder keeps besides its logs, so that a restart changes nobody's seat or link."""

import secrets
from collections.abc import Iterable
from pathlib import Path

import msgspec

from dialman.errors import InputError
from dialman.files import MEGABYTE, read_bytes, writing
from dialman.serve.seating import Seats

VERSION = 1
FILE = "class.json"
KEY_BYTES = 16


def new_key() -> str:
    # Not base64, which can end in a - or _ that mail programs leave out of a link.
    return secrets.token_hex(KEY_BYTES)


class Table(msgspec.Struct):
    number: int  # never used again, since it names the log
    seats: Seats
    seed: int


class Register(msgspec.Struct):
    version: int
    scenario: str  # its fingerprint
    pairs: bool
    character: str | None
    seed: int | None  # of every table, where all are to meet the same luck
    teacher: str = msgspec.field(default_factory=new_key)
    keys: dict[str, str] = {}  # by student
    tables: list[Table] = []
    paused: bool = False
    hints: bool = False
    released: bool = False

    def seat(self, seating: Iterable[Seats]) -> list[Table]:
        """Add a table for each, and a key for each new student."""
        last = max((table.number for table in self.tables), default=0)
        added = [
            Table(number, seats, secrets.randbits(48) if self.seed is None else self.seed)
            for number, seats in enumerate(seating, last + 1)
        ]
        self.tables += added
        for name in (name for table in added for name in table.seats.values()):
            self.keys.setdefault(name, new_key())
        return added

    def roles(self) -> dict[str, str]:
        """By student."""
        return {name: role for table in self.tables for role, name in table.seats.items()}

    def save(self, folder: Path) -> None:
        with writing(folder / FILE, private=True) as file:
            file.write(msgspec.json.format(msgspec.json.encode(self)))


def load_register(folder: Path) -> Register | None:
    if not (path := folder / FILE).exists():
        return None
    try:
        register = msgspec.json.decode(read_bytes(path, MEGABYTE, "class's register"), type=Register)
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is damaged ({error}). Restore it, or choose another folder.") from None
    if register.version > VERSION:
        raise InputError(
            f"{path} has the newer format version {register.version}. Upgrade dialman to open it."
        )
    if register.keys.keys() != register.roles().keys():
        raise InputError(f"{path} was altered: its keys are not those of its tables. Restore it.")
    return register
