"""What a live dialogue may consult and change outside itself, such as a ledger of bookings."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

if TYPE_CHECKING:
    from dialman.core.dialogue import Dialogue


@runtime_checkable
class Store(Protocol):
    """A program's own database. The domain says what else it must have."""

    def put(self, record: Any, /) -> bool: ...


class Outside(NamedTuple):
    """What the caller of a session says of the world. Both default to the scenario's own."""

    today: object = None  # a date, or one written as 2027-03-10
    store: object = None  # a file, or an object of the domain's protocol


class Records(ABC):
    """Only a live session holds these. What a turn finds in them is logged, so that it replays without them."""

    key: str = ""  # by which a resumed log finds them again

    @abstractmethod
    def attached(self, dialogue: "Dialogue[Any, Any]") -> "Dialogue[Any, Any]":
        """A twin whose next turn reads these records. It never writes to them."""

    @abstractmethod
    def keep(self, dialogue: "Dialogue[Any, Any]") -> bool:
        """Write what the dialogue has settled, if anything. False where its last turn must be made again."""

    @abstractmethod
    def lost_line(self, before: "Dialogue[Any, Any]", after: "Dialogue[Any, Any] | None") -> str:
        """One that was kept here but not logged, as the process died, where the next line would hide that.

        `after` is where the next line leads, or None if it is not understood.
        """

    @abstractmethod
    def take_back(self, dialogue: "Dialogue[Any, Any]") -> None:
        """Reverse `keep`. Raises `InputError` where that is no longer possible."""
