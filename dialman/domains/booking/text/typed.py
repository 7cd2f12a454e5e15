"""From the words of a typed booking act to slots and values."""

from bisect import bisect
from collections.abc import Sequence

from dialman.acts import Argument
from dialman.domains.booking.names import slot_name, spellings
from dialman.domains.booking.text.vocabulary import Mention, Vocabulary
from dialman.errors import UnclearError, UnknownActError
from dialman.text import listed, nearest, quoted

MOST_TO_COMPARE = 500


def mentions(words: Vocabulary, arguments: Sequence[Argument], in_question: int) -> list[Mention]:
    """A bare value goes to the slot named before it, or its only slot, or the one in question."""
    found: list[Mention] = []
    for name, word in arguments:
        if name:
            slot = _slot(words, name)
            found.append((slot, _value(words, word, [slot])[1]))
            continue
        before = [slot for slot, _ in found[-1:] if _number(words, slot, word) is not None]
        if not before and slot_name(word) in words.slots:
            found.append((_slot(words, word), None))
            continue
        owners = before or [s for s in range(len(words.slots)) if _number(words, s, word) is not None]
        owners = [slot for slot in owners if in_question >> slot & 1] or owners
        if len(owners) > 1:
            choices = listed(f"{words.slots[slot]}={word}" for slot in owners)
            raise UnclearError(f"Which slot do you mean? Type {choices}.")
        bare = [slot for slot, value in found[-1:] if value is None]
        mention = _value(words, word, owners or bare or range(len(words.slots)))
        found[len(found) - (bare == [mention[0]]) :] = [mention]
    return list(dict.fromkeys(found))


def _slot(words: Vocabulary, word: str) -> int:
    if slot_name(word) in words.slots:
        return words.slots.index(slot_name(word))
    choices = nearest(word, words.slots) or words.slots
    raise UnknownActError(f"There is no slot {quoted(word)}. Try {listed(choices)}.")


def _number(words: Vocabulary, slot: int, word: str) -> int | None:
    numbers = words.numbers[slot]
    return next((numbers[name] for name in spellings(word) if name in numbers), None)


def _value(words: Vocabulary, word: str, slots: Sequence[int]) -> tuple[int, int]:
    close: list[str] = []
    for slot in slots:
        if (number := _number(words, slot, word)) is not None:
            return slot, number
        close += [f"{words.slots[slot]}={value}" for value in _close(words.values[slot], word)]
    what = words.slots[slots[0]] if len(slots) == 1 else "slot or value"
    usual = [f"{words.slots[slot]}={value}" for slot in slots for value in words.values[slot][:15]]
    fallback = usual if len(slots) == 1 else [f"{words.slots[s]}={words.values[s][0]}" for s in slots]
    raise UnknownActError(f"There is no {what} {quoted(word)}. Try {listed(close or fallback)}.")


def _close(values: Sequence[str], word: str) -> list[str]:
    """Times and dates are close in order, and words in spelling."""
    name, ordered = spellings(word)[0], sorted(values)
    place = bisect(ordered, name)
    if name[:1].isdigit() and not name.isdigit() and ordered[0][0].isdigit():
        return ordered[max(place - 1, 0) : place + 1]
    return nearest(name, ordered[max(place - MOST_TO_COMPARE // 2, 0) :][:MOST_TO_COMPARE], cutoff=0.6)
