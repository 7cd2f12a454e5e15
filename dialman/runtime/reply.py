"""What a program is told after each line."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from dialman.core.dialogue import Package
from dialman.errors import InputError


@dataclass(frozen=True, eq=False)
class Reply(Mapping[str, Any]):
    """The partner's turn and where it leaves the dialogue. `reply.acts` and `reply["acts"]` are the same.

    As a mapping it is the object that `chat --jsonl` writes, which has `confirm` only where there is one.
    """

    acts: list[str]
    text: str
    done: bool
    deal: Package | None
    confirm: Package | None = None

    def __getitem__(self, field: str) -> Any:
        if field not in list(self):
            raise KeyError(field)
        return getattr(self, field)

    def __iter__(self) -> Iterator[str]:
        return iter(("acts", "text", "done", "deal", "confirm")[: len(self)])

    def __len__(self) -> int:
        return 4 if self.confirm is None else 5


class FinishedError(InputError):
    """A finished dialogue cannot be resumed. `reply` has its deal and, for a call, its last words."""

    def __init__(self, message: str, reply: Reply) -> None:
        super().__init__(message)
        self.reply = reply

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it can pass from a pool's worker to its parent."""
        return type(self), (str(self), self.reply)
