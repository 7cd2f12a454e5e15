"""The values behind the slots' statuses: what the patient meant, what was heard, and what is free."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from dialman.core.chance import Random, below, uniform
from dialman.domains.booking.calendar.entries import Calendar, Choice
from dialman.domains.booking.game.desk import (
    MOST_SLOTS,
    PATIENT,
    BookingView,
    Desk,
    Terms,
    accepted,
    heeded,
    mark_taken,
)
from dialman.domains.booking.game.kinds import GIVING


def each(slots: int) -> Iterator[int]:
    """The numbers of a set of slots."""
    return (slot for slot in range(MOST_SLOTS) if slots >> slot & 1)


def bits(slots: Mapping[int, object] | Sequence[int]) -> int:
    return sum(1 << slot for slot in set(slots))


def where(slots: int, holds: Callable[[int], object]) -> int:
    return bits([slot for slot in each(slots) if holds(slot)])


def only(choice: Choice, slots: int) -> dict[int, int]:
    return {slot: choice[slot] for slot in sorted(choice) if slots >> slot & 1}


@dataclass
class Notepad:
    """Slots and values are numbers here. The dictionaries are replaced, never changed, so copies are cheap."""

    calendar: Calendar
    meant: Choice = field(default_factory=dict)
    heard: Choice = field(default_factory=dict)  # for the slots that are filled, and those that are taken
    said: Choice = field(default_factory=dict)  # in the patient's turn so far
    offers: Mapping[int, tuple[int, ...]] = field(default_factory=dict)  # in the receptionist's last turn
    passed: Mapping[int, tuple[int, ...]] = field(default_factory=dict)  # offered before, the oldest first

    def copy(self) -> "Notepad":
        return replace(self)

    def free_values(self, slot: int, choice: Choice) -> np.ndarray:
        """What is free with the other values or, failing that, with as many of the earlier ones as can be."""
        others = [other for other in sorted(choice) if other != slot]
        while not len(free := self.calendar.options(slot, only(choice, bits(others)))) and others:
            others.pop()
        return free

    def alternatives(self, desk: Desk, slot: int, most: int) -> list[int]:
        """Free values to offer: those not offered before, and of those the nearest to what was asked for."""
        free = self.free_values(slot, only(self.heard, desk.filled & ~desk.doubted))
        if slot in self.heard and len(free) > 1:
            free = free[free != self.heard[slot]]
        lately = np.zeros(self.calendar.sizes[slot], np.int64)
        lately[list(self.passed.get(slot, ()))] = np.arange(1, len(self.passed.get(slot, ())) + 1)
        order = np.lexsort((abs(free - self.heard.get(slot, 0)), lately[free]))
        fresh = 0 if desk.wanted else int((lately[free] == 0).sum())
        return sorted(free[order[: min(most, fresh or most)]].tolist())

    def pass_over(self, slot: int, values: Sequence[int]) -> None:
        earlier = [value for value in self.passed.get(slot, ()) if value not in values]
        self.passed = {**self.passed, slot: (*earlier, *values)}

    def note(self, kind: str, named: Sequence[tuple[int, int | None]], speaker: int) -> None:
        """Write down the values that an act names."""
        for slot, value in named:
            if value is None:
                continue
            if kind == "offer":
                self.offers = {**self.offers, slot: (*self.offers.get(slot, ()), value)}
            elif speaker == PATIENT and kind in (*GIVING, "confirm_pos"):
                self.said = {**self.said, slot: value}
            elif kind == "confirm_neg":
                self.pass_over(slot, [value])

    def hear(self, terms: Terms, patient: BookingView, rng: Random, end_turn: Callable[[int], None]) -> None:
        """Take in the patient's whole turn, and check all that they have asked for against the calendar.

        `end_turn` is told which slots have new values, and lets the game play the turn's end.
        """
        desk = patient.state
        chosen = {slot: self.offers[slot][0] for slot in each(accepted(terms, desk))}
        news = only(self.said, heeded(desk))
        heard = {**self.heard, **chosen, **news}
        for slot in news:
            if terms.misunderstanding and uniform(rng) < terms.misunderstanding:
                heard[slot] = self._misheard(rng, slot, heard)
        before = only(self.heard, desk.filled)
        end_turn(bits([slot for slot in news if heard[slot] != before.get(slot)]))
        for slot in each(bits(before) & ~desk.filled):
            self.pass_over(slot, [before[slot]])
        for slot, values in self.offers.items():
            self.pass_over(slot, values)
        self.meant = {**self.meant, **self.said, **chosen}
        self.heard, self.said, self.offers = only(heard, desk.filled | desk.taken), {}, {}
        mark_taken(desk, patient.private, bits(self.calendar.conflicts(self.heard)))
        patient.private.misheard = bits([s for s in each(desk.filled) if self.heard[s] != self.meant[s]])

    def _misheard(self, rng: Random, slot: int, heard: Choice) -> int:
        """Another value, and a free one where possible, so that the calendar does not give the error away."""
        for values in (self.free_values(slot, heard), np.arange(self.calendar.sizes[slot])):
            if len(others := values[values != heard[slot]]):
                return int(others[below(rng, len(others))])
        return heard[slot]
