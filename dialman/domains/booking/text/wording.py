"""Sentences for a booking's speech acts."""

import re
from collections.abc import Mapping, Sequence

from dialman.domains.booking.spec import Spec
from dialman.text import joined

_SOCIAL = {
    "greet": ("Hello.", "Hello there."),
    "thank": ("Thank you.", "Thanks very much."),
    "acknowledge": ("All right.", "I see.", "Right."),
    "apologise": ("Sorry.", "Sorry about that."),
    "small_talk": ("What weather we are having.", "It has been a busy week.", "Let me find my diary."),
    "goodbye": ("Goodbye.", "Bye for now."),
    "release_turn": ("Go on.", "I'm listening."),
}
# By side, then by kind. A kind that ends in `?` serves acts that name no slot, and `!` those with no value.
_SENTENCES: tuple[dict[str, tuple[str, ...]], ...] = (
    {
        **_SOCIAL,
        "request_info": ("Which {slots} would you like?", "Which {slots} would suit you?"),
        "request_info?": ("How can I help?",),
        "change": ("What should I change: {either}?",),
        "offer": ("I can offer {options}. Which would you like?", "Would you prefer {options}?"),
        "offer_one": ("Would {options} suit you?", "How about {options}?"),
        "confirm_explicit": ("That was {booking}. Is that right?", "Just to check: {booking}?"),
        "confirm_explicit?": ("Is that right?",),
        "confirm_implicit": ("{booking}, fine.", "So, {booking}."),
        "confirm_implicit?": ("Fine.",),
        "confirm_booking": ("So that is {booking}. Shall I book it?", "I have {booking}. Shall I book that?"),
        "confirm_booking?": ("Shall I book it?",),
        "inform_unavailable": ("I'm sorry, {options} is not free{given}.",),
        "inform_unavailable?": ("I'm sorry, that is not free.",),
        "walk_away": ("I'm afraid I cannot help you today.",),
    },
    {
        **_SOCIAL,
        "provide_info": ("I'd like {booking}.", "{booking}, please.", "Could we say {booking}?"),
        "repeat_info": ("{booking}, yes.", "That's {booking}."),
        "confirm_pos": ("Yes, {booking}.",),
        "confirm_pos!": ("Yes, that {slots} is right.",),
        "confirm_pos?": ("Yes.", "Yes, that's right.", "Yes, please."),
        "confirm_neg": ("No, not {options}.",),
        "confirm_neg!": ("No, not that {slots}.",),
        "confirm_neg?": ("No.", "No, I'm afraid not."),
        "request_info": ("What is free for the {slots}?", "What are my choices of {slots}?"),
        "request_info?": ("What else is free?",),
        "walk_away": ("I'll leave it for now.",),
    },
)

Named = Sequence[tuple[str, str]]
"""Slots, each with a value or ""."""


class Wording:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec

    def sentence(self, side: int, kind: str, named: Named, turn: int, given: Mapping[str, str]) -> str:
        """`given` are the values that an unavailable one does not go with."""
        valued = [(slot, value) for slot, value in named if value]
        slots = [self.label(slot, slot) for slot, _ in named]
        if kind == "offer" and len(dict(valued)) == len(valued):
            kind = "offer_one"
        pool = _SENTENCES[side].get(kind + ("" if valued else "!" if named else "?"))
        if kind == "request_info" and side == 0 and len(named) == 1:
            pool = tuple(self._spec.questions.get(named[0][0], ()))
        pool = pool or _SENTENCES[side][kind]
        words = {
            "slots": joined(slots, "and"),
            "either": joined([f"the {slot}" for slot in slots], "or"),
            "options": self._options(valued),
            "booking": self.booking(dict(valued)),
            "given": f" {'' if self._spec.phrases else 'with '}{self._context(given)}" if given else "",
        }
        text = re.sub(r"\{(\w+)\}", lambda match: words.get(match[1], match[0]), pool[turn % len(pool)])
        return text[:1].upper() + text[1:]

    def label(self, slot: str, word: str) -> str:
        """How a sentence says a value, or the slot's own name."""
        spaced = re.sub(r"(?<=[^\W\d])[-_]|[-_](?=[^\W\d])", " ", word)
        return self._spec.labels.get(slot, {}).get(word) or spaced

    def booking(self, values: Mapping[str, str]) -> str:
        """Values in a row. The first needs no preposition, so a phrase's words before it are left out."""
        if not self._has_phrases(values):
            return joined([self._plain(slot, value) for slot, value in values.items()], "and")
        parts = [self.phrase(slot, value) for slot, value in values.items()]
        return self.unprefixed(" ".join(parts))

    @staticmethod
    def unprefixed(text: str) -> str:
        return re.sub(r"^(at|on|in|with|for) ", "", text)

    def _context(self, values: Mapping[str, str]) -> str:
        if self._has_phrases(values):
            return " ".join(self.phrase(slot, value) for slot, value in values.items())
        return self.booking(values)

    def _has_phrases(self, values: Mapping[str, str]) -> bool:
        return values.keys() <= self._spec.phrases.keys()

    def phrase(self, slot: str, value: str) -> str:
        return self._spec.phrases[slot].replace("{value}", self.label(slot, value))

    def _plain(self, slot: str, value: str) -> str:
        """A bare number, yes or no means nothing without its slot."""
        vague = value.isdigit() or value in ("yes", "no") or len(value) < 3
        label = self.label(slot, value)
        return f"{self.label(slot, slot)} {label}" if vague and label == value else label

    def _options(self, valued: Named) -> str:
        if len(dict(valued)) == len(valued):
            return self.booking(dict(valued))
        return joined([self.booking({slot: value}) for slot, value in valued], "or")
