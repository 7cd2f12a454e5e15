"""A caller who chooses by price: "whoever is cheaper"."""

import re
from collections.abc import Mapping

from dialman.domains.booking.text.call.facts import PRICES, choice_of
from dialman.domains.booking.text.call.wording import CallWording
from dialman.domains.booking.text.english.heard import Heard
from dialman.domains.booking.text.english.setting import Setting, Values
from dialman.domains.booking.text.vocabulary import Vocabulary

_CHEAPEST = re.compile(
    r"\b(?:whoever|whichever|whatever|the|your) (?:\w+ ){0,2}"
    r"(?:cheape(?:r|st)|le(?:ss|ast) expensive|costs le(?:ss|ast))\b"
)
_NO_CHOICE = re.compile(r"\b(?:not|never|who|which|what|how)\b|^(?:is|are)\b")
_AMOUNT = re.compile(r"\D*(\d{1,3}(?:[,. ]\d{3})+|\d+)(?:[.,](\d\d?))?\D*")


def cheapest(heard: Heard, setting: Setting, words: Vocabulary, known: Mapping[str, str]) -> Values:
    """The values of one slot that cost least, where the line asks for that and the prices leave no doubt."""
    said = [stretch.text for stretch in heard.doing("price", "wish", "wait")]
    choices = [text for text in said if _CHEAPEST.search(text) and not _NO_CHOICE.search(text)]
    if not choices:
        return {}
    known = {**({} if "instead" in choices[0] else setting.services_given), **known}
    slots = [setting.resource, *setting.services * ("whoever" not in choices[0])]
    for slot in (slot for slot in slots if slot and slot not in known):
        prices = {value: _prices(words, {**known, slot: value}, slot) for value in setting.values[slot]}
        amounts = {value: [*map(_amount, texts)] for value, texts in prices.items() if texts}
        if any(amount < 0 for own in amounts.values() for amount in own):
            return {}
        least = [
            value
            for value, own in amounts.items()
            if all(max(own) <= min(amounts[other]) for other in amounts if other != value)
        ]
        if 0 < len(least) < len(amounts):
            return {slot: least}
    return {}


def _prices(words: Vocabulary, known: Mapping[str, str], slot: str) -> list[str]:
    """All that a booking with these values may cost, by a column of the calendar or a fact about the slot."""
    assert isinstance(words.wording, CallWording)
    for name in PRICES:
        if name in words.wording.details:
            return words.wording.details[name].given(choice_of(words, known))
        if isinstance(fact := (words.spec.facts or {}).get(name), dict):
            return [fact.get(known[slot], "")] * (fact.keys() <= {*words.values[words.slots.index(slot)]})
    return []


def _amount(text: str) -> float:
    """Less than nothing, where the text has no number or several."""
    match = _AMOUNT.fullmatch(text)
    return float(f"{re.sub('[,. ]', '', match[1])}.{match[2] or 0}") if match else -1
