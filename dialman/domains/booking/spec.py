"""The shape of a booking scenario's TOML file."""

from typing import Any

from msgspec import Struct, field

Week = dict[str, str | list[str]]
"""Opening hours by weekday."""


class Rewards(Struct, forbid_unknown_fields=True):
    """Table 1 of the paper. The last two are costs."""

    filled: float = 50.0
    confirmed: float = 100.0
    booked: float | None = None  # as much as all the filled slots and one more: 200 for three
    exchange: float = 5.0
    wrong_order: float = 500.0


class Overlooked(Struct, forbid_unknown_fields=True):
    """How often a simulated patient misses a wrong value that is said back."""

    implicit: float = 0.3
    explicit: float = 0.05  # and in a read-back


class Packed(Struct, forbid_unknown_fields=True):
    """A calendar file's entries, as policies and logs store them."""

    slots: list[str] = []
    entries: str = ""


class PackedDetail(Struct, forbid_unknown_fields=True):
    """Another column of a calendar file, likewise."""

    texts: list[str]
    entries: str


class Spec(Struct, forbid_unknown_fields=True):
    kind: str
    slots: dict[str, Any]  # in the order of asking: values, [] for those of the calendar, or a kind of text
    name: str = ""
    title: str = ""
    roles: list[str] = field(default_factory=lambda: ["receptionist", "patient"])
    briefings: dict[str, str] = {}  # by role
    exchanges: int | None = None  # then there is no booking; ten for each slot, and at least thirty
    calendar: str = ""  # a table with a column for each slot that it limits, or an iCalendar file of events
    # By a table's heading: a slot's name, "fact", "ignore", or the words that mean free and taken.
    columns: dict[str, Any] | None = None
    time_zone: str | None = None  # of the slots' days and times, such as "Europe/London"
    duration: int | None = None  # the minutes that a booking lasts, and must have clear of what is taken
    bookings: str | None = None  # the ledger's file
    hours: dict[str, str | list[str] | Week] | None = None  # by weekday, or a resource's own week
    diaries: dict[str, str] | None = None  # by resource, an iCalendar file of its own
    days_ahead: int | None = None  # how far the hours reach
    notice: int | None = None  # the minutes that must be left before a booking starts
    resource: str | None = None  # the slot whose value a booking makes busy
    durations: dict[str, dict[str, int]] | None = None  # minutes, for the values of one slot
    facts: dict[str, str | dict[str, str]] | None = None  # answers to questions, perhaps by a slot's value
    texts: dict[str, str] | None = None  # as stored: the kind of each slot of free text
    events: str | None = None  # as stored: the iCalendar file that goes with the hours
    details: dict[str, PackedDetail] | None = None  # as stored: the calendar's columns of facts
    free: list[dict[str, Any]] = []  # each block is every combination of the values that it names
    taken: list[dict[str, Any]] = []
    packed: Packed = field(default_factory=Packed)
    rewards: Rewards = field(default_factory=Rewards)
    misunderstanding: float = 0.0
    overlooked: Overlooked = field(default_factory=Overlooked)
    asks_for_taken: float = 0.1  # how often a simulated patient's own choice of the last slot is not free
    corpus: str | None = None
    test_corpus: str | None = None
    questions: dict[str, list[str]] = {}  # by slot
    phrases: dict[str, str] = {}  # by slot: a value within a sentence, such as "at {value}"
    labels: dict[str, dict[str, str]] = {}  # by slot, then by value or the slot's own name
    synonyms: dict[str, dict[str, list[str]]] = {}  # likewise
