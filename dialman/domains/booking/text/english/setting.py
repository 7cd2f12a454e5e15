"""What the reader of a booking knows besides the line: the scenario's slots, and what has just been said."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from dialman.acts import Act
from dialman.domains.booking.names import is_day
from dialman.domains.booking.text.call.acts import as_text
from dialman.domains.booking.text.english.line import ASK_WHEN, NOT_CAUGHT
from dialman.language.lexicon import Lexicon, Topic
from dialman.language.reading import NOT_FOLLOWED, Context
from dialman.language.vocabulary import Vocabulary, vocabulary_of
from dialman.text import listed

NEEDED = "I need to know which, to book the right thing."
CHECKS = ("confirm_explicit", "confirm_booking")
_STATING = ("provide_info", "wish_for", "rule_out", "move_booking")

Values = dict[str, list[str]]
"""By slot."""


def as_it_is(_: str, value: str) -> str:
    return value


def _with_closed_forms(topic: Topic) -> dict[str, tuple[str, ...]]:
    """A blow-dry is also a blowdry."""
    closed = {
        word: (*topic.synonyms.get(word, ()), word.replace("-", "")) for word in topic.options if "-" in word
    }
    return topic.synonyms | closed


@dataclass
class Setting:
    """Slots go by name. One that the scenario lacks, as it may a day, a time or a resource, is empty."""

    topics: Sequence[Topic]
    today: date
    context: Context = field(default_factory=Context)
    day: str = ""
    time: str = ""
    resource: str = ""
    texts: Mapping[str, str] = field(default_factory=dict)  # the kind of each slot of free text
    label: Callable[[str, str], str] = as_it_is
    choices: Sequence[str] = ()  # the days or times that the reader has just asked between
    dated: bool = False  # it has real dates, and takes wishes as well as values
    kinds_booked: Sequence[str] = ()  # the slots whose values differ in kind
    title: str = ""  # the business's

    @cached_property
    def values(self) -> dict[str, tuple[str, ...]]:
        return {topic.name: topic.options for topic in self.topics}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """Days and times are worked out, so they are looked up only by the scenario's own words for them."""
        topics = [
            topic._replace(options=tuple(word for word in topic.synonyms if word in topic.options))
            if topic.name in (self.day, self.time, *self.texts)
            else topic._replace(synonyms=_with_closed_forms(topic))
            for topic in self.topics
        ]
        return vocabulary_of(Lexicon((), tuple(topics)))

    @cached_property
    def counted(self) -> list[str]:
        """The slots whose values are numbers."""
        return [
            slot
            for slot, values in self.values.items()
            if slot not in self.texts and all(map(str.isdecimal, values))
        ]

    @cached_property
    def services(self) -> list[str]:
        """The slots that say what is booked."""
        others = (self.day, self.time, self.resource, *self.texts, *self.counted)
        return [slot for slot in self.values if slot not in others]

    @property
    def unlike(self) -> list[str]:
        """The slots that nobody can choose on a caller's behalf."""
        return [slot for slot in self.services if slot in self.kinds_booked and len(self.values[slot]) > 1]

    @cached_property
    def kinds(self) -> set[str]:
        """Of the acts in the partner's last turn."""
        return {act.kind for act in self.context.after}

    @cached_property
    def asked(self) -> list[str]:
        return [] if self.choices else self._doubted or list(self.named_by("request_info"))

    @cached_property
    def _doubted(self) -> list[str]:
        """The slot that the reader's own question was about, which "I don't mind" then answers."""
        question = self.context.doubt.question if self.context.doubt and self.dated else ""
        if question.endswith((ASK_WHEN, NOT_CAUGHT)):
            return [self.time if self.time and self.day in self.given else self.day]
        others = [*self.services, self.resource] if question else []
        return [slot for slot in others if slot and question.endswith(self.which(slot))]

    @cached_property
    def offers(self) -> Values:
        if self.choices:
            return {self.day if is_day(self.choices[0]) else self.time: list(self.choices)}
        offers = self.named_by("offer")
        return {slot: sorted(values) if self.dated else values for slot, values in offers.items() if values}

    @cached_property
    def checked(self) -> Values:
        return self.named_by(*CHECKS)

    @property
    def is_checking(self) -> bool:
        return bool(self.kinds.intersection(CHECKS))

    @property
    def is_underway(self) -> bool:
        """Whether a booking is being made or moved."""
        begun = any(act.kind in _STATING for remark in self.context.remarks for act in remark.acts)
        return begun or bool(self.is_checking or self.offers or self.named_by("confirm_implicit"))

    @property
    def has_reference(self) -> bool:
        """Whether the call is about an earlier booking, whose reference the caller has given."""
        return any(act.kind == "give_reference" for remark in self.context.remarks for act in remark.acts)

    @property
    def last_questions(self) -> list[Act]:
        """Those that the caller asked in their last line."""
        own = next((remark.acts for remark in reversed(self.context.remarks) if remark.own), ())
        return [act for act in own if act.kind == "ask_about"]

    @cached_property
    def given(self) -> set[str]:
        """The slots that the caller has already said something about, or has just had put to them."""
        own = [act for remark in self.context.remarks if remark.own for act in remark.acts]
        stated = {name for act in own if act.kind in _STATING for name, _ in act.arguments}
        return stated | {*self.named_by("confirm_implicit", *CHECKS)}

    def last_said(self, slot: str, *kinds: str) -> list[str]:
        """The caller's last terms for it, in acts of these kinds."""
        own = [act for remark in self.context.remarks if remark.own for act in remark.acts]
        terms = (
            [word for name, word in act.arguments if name == slot] for act in own[::-1] if act.kind in kinds
        )
        return next(filter(None, terms), [])

    @property
    def name_given(self) -> str:
        slots = [slot for slot, kind in self.texts.items() if kind == "name"]
        return as_text("".join(self.last_said(slots[0], "provide_info")[-1:])) if len(slots) == 1 else ""

    @property
    def services_given(self) -> dict[str, str]:
        """What the caller last asked for, unless they are being asked again."""
        own = [act for remark in self.context.remarks if remark.own for act in remark.acts]
        pairs = [pair for act in own if act.kind == "provide_info" for pair in act.arguments]
        return {slot: value for slot, value in pairs if slot in self.services and slot not in self.focus}

    @property
    def has_ranged_days(self) -> bool:
        """Whether the caller's last wish about the day was a range, such as next week."""
        own = [act for remark in self.context.remarks if remark.own for act in remark.acts]
        terms = [[word for name, word in act.arguments if name == self.day] for act in reversed(own)]
        return ".." in "".join(next(filter(None, terms), ()))

    @cached_property
    def focus(self) -> list[str]:
        """The slots that a short answer is about."""
        if self._doubted and not self.choices:
            return self._doubted
        return [*self.offers, *self.asked] if len(self.asked) < 2 else []

    def is_timing(self, slot: str) -> bool:
        return slot in (self.day, self.time)

    def named_by(self, *kinds: str) -> Values:
        found: Values = {}
        for act in self.context.after:
            for name, word in dict.fromkeys(act.arguments if act.kind in kinds else ()):
                if (name or word) in self.values:
                    found.setdefault(name or word, []).extend([word] if name else [])
        return found

    def held(self, slot: str) -> list[str]:
        """The days or times that were last spoken of, by either side, in order."""
        for remark in reversed(self.context.remarks):
            for act in reversed(remark.acts):
                words = [word for name, word in act.arguments if name == slot and slot]
                if words and act.kind in ("wish_for", "rule_out"):
                    return []
                values = [word for word in words if re.fullmatch(r"\d[\d:-]+", word)]
                if values and act.kind != "inform_unavailable":
                    return sorted(values)
        return []

    @cached_property
    def held_day(self) -> date | None:
        return next((date.fromisoformat(day) for day in self.held(self.day) if is_day(day)), None)

    @cached_property
    def refused_day(self) -> date | None:
        """One that has just proved not to be free. "The week after" counts from it, and not from the offer."""
        days = self.named_by("inform_unavailable").get(self.day, ())
        return next((date.fromisoformat(day) for day in days if is_day(day)), None)

    def which(self, slot: str, values: Sequence[str] = (), without: Sequence[str] = ()) -> str:
        """What the caller has ruled out is not put to them again."""
        if slot not in self.values:
            return NOT_FOLLOWED
        own = [act for remark in self.context.remarks if remark.own for act in remark.acts]
        out = {word for act in own if act.kind == "rule_out" for name, word in act.arguments if name == slot}
        left = [value for value in self.values[slot] if value not in out and value not in without]
        labels = listed([self.label(slot, value) for value in values or left or self.values[slot]])
        if not values and len(left) == 1 < len(self.values[slot]):
            return f"That leaves {labels}. {'Who' if slot == self.resource else 'Which'} would you like?"
        return f"Which would you like: {labels}?"

    def about_which(self, word: str, slots: Sequence[str]) -> str:
        return f"Is '{word}' about the {listed([slot.replace('_', ' ') for slot in slots])}?"
