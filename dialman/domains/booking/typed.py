"""From the words of a typed booking act to slots and values."""

from bisect import bisect
from collections.abc import Sequence
from typing import TYPE_CHECKING

from dialman.acts import Argument
from dialman.domains.booking.names import slot_name, spellings
from dialman.errors import UnclearError, UnknownActError
from dialman.text import listed, nearest, quoted

if TYPE_CHECKING:
    from dialman.domains.booking.scenario import BookingScenario

Mention = tuple[int, int | None]
"""A slot, with a value if one is named."""

MOST_TO_COMPARE = 500


def mentions(scenario: "BookingScenario", arguments: Sequence[Argument], in_question: int) -> list[Mention]:
    """A bare value goes to the slot named before it, or its only slot, or the one in question."""
    found: list[Mention] = []
    for name, word in arguments:
        if name:
            slot = _slot(scenario, name)
            found.append((slot, _value(scenario, word, [slot])[1]))
            continue
        before = [slot for slot, _ in found[-1:] if _number(scenario, slot, word) is not None]
        if not before and slot_name(word) in scenario.slots:
            found.append((_slot(scenario, word), None))
            continue
        owners = before or [s for s in range(len(scenario.slots)) if _number(scenario, s, word) is not None]
        owners = [slot for slot in owners if in_question >> slot & 1] or owners
        if len(owners) > 1:
            choices = listed(f"{scenario.slots[slot]}={word}" for slot in owners)
            raise UnclearError(f"Which slot do you mean? Type {choices}.")
        bare = [slot for slot, value in found[-1:] if value is None]
        mention = _value(scenario, word, owners or bare or range(len(scenario.slots)))
        found[len(found) - (bare == [mention[0]]) :] = [mention]
    return list(dict.fromkeys(found))


def _slot(scenario: "BookingScenario", word: str) -> int:
    if slot_name(word) in scenario.slots:
        return scenario.slots.index(slot_name(word))
    choices = nearest(word, scenario.slots) or scenario.slots
    raise UnknownActError(f"There is no slot {quoted(word)}. Try {listed(choices)}.")


def _number(scenario: "BookingScenario", slot: int, word: str) -> int | None:
    numbers = scenario.numbers[slot]
    return next((numbers[name] for name in spellings(word) if name in numbers), None)


def _value(scenario: "BookingScenario", word: str, slots: Sequence[int]) -> tuple[int, int]:
    close: list[str] = []
    for slot in slots:
        if (number := _number(scenario, slot, word)) is not None:
            return slot, number
        close += [f"{scenario.slots[slot]}={value}" for value in _close(scenario.values[slot], word)]
    what = scenario.slots[slots[0]] if len(slots) == 1 else "slot or value"
    usual = [f"{scenario.slots[slot]}={value}" for slot in slots for value in scenario.values[slot][:15]]
    fallback = usual if len(slots) == 1 else [f"{scenario.slots[s]}={scenario.values[s][0]}" for s in slots]
    raise UnknownActError(f"There is no {what} {quoted(word)}. Try {listed(close or fallback)}.")


def _close(values: Sequence[str], word: str) -> list[str]:
    """Times and dates are close in order, and words in spelling."""
    name, ordered = spellings(word)[0], sorted(values)
    place = bisect(ordered, name)
    if name[:1].isdigit() and not name.isdigit() and ordered[0][0].isdigit():
        return ordered[max(place - 1, 0) : place + 1]
    return nearest(name, ordered[max(place - MOST_TO_COMPARE // 2, 0) :][:MOST_TO_COMPARE], cutoff=0.6)
