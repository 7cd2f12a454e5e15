"""A lexicon made ready for look-up: the phrases that name its topics and their options."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from dialman.language.lexicon import Lexicon, Topic
from dialman.language.numbers import in_digits, number
from dialman.language.spelling import Speller
from dialman.language.thesaurus import PLAIN_WORDS, other_words, verbs_of
from dialman.language.tokens import tokenize
from dialman.language.units import unit_of
from dialman.text import nearest

# These hold a label together, and name nothing.
_GLUE = """all and any are away but can come day for free full get half has her his include included including
its keep new next not now off one our out own paid part pay per put stay the use who work you"""
_LABEL_WORDS = frozenset(_GLUE.split())
_GRAMMAR = frozenset(
    ["a", "i", "may", "will", "can", "on", "in", "it", "us", "me", "you", "we", "some", "any"]
)
# Alone, these are no short way to say an option: "the team" is not the team manager.
_COMMON_NOUNS = frozenset(["team", "project"])
_SHORT_LABEL = 5  # words. A longer one says whose its number is: "40% of the rent from the florist"
_MADE = re.compile(r"([a-z]{3,}?)(?:ish|ed|ing|ly)")
_SWITCHES = ("yes", "no", "true", "false", "with", "without")


class Meaning(NamedTuple):
    topic: str
    option: str | None = None  # None where only the topic is named


class Span(NamedTuple):
    """Tokens from `start` up to `end`, and all that they could mean."""

    start: int
    end: int
    meanings: tuple[Meaning, ...]


def stem(word: str) -> str:
    return (
        word[:-1]
        if len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "is", "as"))
        else word
    )


def roots(word: str) -> set[str]:
    """The word, and what it may be made from: "soundproofed" and "soundproofing" share one."""
    found = {word}
    if made := _MADE.fullmatch(word):
        root = made[1]
        found |= {root, f"{root}e", root[:-1] if root[-1] == root[-2] else root}
    return found | ({"full"} if word == "fully" else set())


def phrase(name: str) -> tuple[str, ...]:
    return tuple(stem(token) for token in in_digits(tokenize(name)) if token[0].isalnum())


def _is_telling(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and word not in PLAIN_WORDS | _LABEL_WORDS and not unit_of(word)


class Vocabulary:
    def __init__(self, lexicon: Lexicon) -> None:
        self.kinds = lexicon.kinds
        self.topics = {topic.name: topic for topic in lexicon.topics}
        self.numbers: dict[Decimal, list[Meaning]] = {}
        self.times: dict[int, list[Meaning]] = {}  # by minutes after midnight
        self._phrases: dict[tuple[str, ...], list[Meaning]] = {}
        for topic in lexicon.topics:
            self._learn(topic)
        for topic in lexicon.topics:
            self._learn_everyday_words(topic)
        for topic in lexicon.topics:
            self._learn_labels(topic)
        for topic in lexicon.topics:
            self._learn_parts(topic)
        self._extents = [extent for topic in lexicon.topics if (extent := topic.extent)]
        self.signed = any(low < 0 for low, _ in self._extents)
        self._longest = max(map(len, self._phrases), default=0)
        self._by_root = {
            root: words[0] for words in sorted(self._phrases) if len(words) == 1 for root in roots(words[0])
        }
        self.speller = Speller(word for words in self._phrases for word in words)

    def _learn(self, topic: Topic) -> None:
        for name in (topic.name, re.sub(r"(?<=o|x|h)es$", "", re.sub(r"ies$", "y", topic.name))):
            self._add(name, Meaning(topic.name))
        for option in () if topic.divided else topic.options:
            if re.fullmatch(r"\d\d?:\d\d", option):
                self.times.setdefault(int(option[:-3]) * 60 + int(option[-2:]), []).append(
                    Meaning(topic.name, option)
                )
            elif (value := number(option.removeprefix("-"))) is not None:
                value = -value if option.startswith("-") else value
                self.numbers.setdefault(value, []).append(Meaning(topic.name, option))
            elif option not in _SWITCHES:
                self._add(option, Meaning(topic.name, option))
        for name, others in topic.synonyms.items():
            for other in others:
                self._add(other, Meaning(topic.name, name if name in topic.options else None))

    def _learn_everyday_words(self, topic: Topic) -> None:
        """These give way to whatever the scenario itself says that a word means."""
        own = {word for name in (topic.name, *topic.options) for word in other_words(topic.name, name)}
        taken = {
            word
            for word in own
            for meaning in self._phrases.get(phrase(word), ())
            if meaning.topic == topic.name or word == meaning.topic
        }
        for name in (topic.name, *topic.options):
            for word in other_words(topic.name, name):
                if word not in taken:
                    self._add(word, Meaning(topic.name, name if name in topic.options else None))
        # "start" for start_date, where it can mean nothing else.
        for word in phrase(topic.name):
            if len(word) > 3 and word != "half" and (word,) not in self._phrases:
                self._phrases[word,] = [Meaning(topic.name)]
        # "manager" for team-manager and project-manager, "monday" for monday-am and monday-pm.
        sharing: dict[str, list[Meaning]] = {}
        for option in topic.options:
            for word in set(phrase(option)):
                sharing.setdefault(word, []).append(Meaning(topic.name, option))
        for word, meanings in sharing.items():
            if len(meanings) > 1 and len(word) > 3 and word.isalpha() and not unit_of(word):
                self._phrases.setdefault((word,), meanings)

    def _learn_labels(self, topic: Topic) -> None:
        """A word that only one option's label has names that option. One that several share names the topic."""
        if topic.name in topic.labels:
            self._add(topic.labels[topic.name], Meaning(topic.name))
        said = {option: phrase(topic.labels.get(option, "")) for option in topic.options if not topic.divided}
        counts = Counter(word for words in said.values() for word in set(words))
        for option, words in said.items():
            if number(option) is not None and len(words) > _SHORT_LABEL:
                self._add(topic.labels[option], Meaning(topic.name, option))
            if number(option) is not None or option in _SWITCHES or any(map(number, words)):
                words = tuple(word for word in words if counts[word] > 1 or option in ("yes", "true"))
                option = ""
            for word in (*words, *phrase(option)):
                if _is_telling(word) and (word,) not in self._phrases:
                    self._phrases[word,] = [
                        Meaning(topic.name, option if option and counts[word] < 2 else None)
                    ]

    def _learn_parts(self, topic: Topic) -> None:
        """Everyday words for a part of a name, such as "holiday" for vacation_days, where they are still free."""
        for verb in verbs_of(topic.name):
            self._phrases.setdefault((verb,), [Meaning(topic.name)])
        for name in (topic.name, *topic.options):
            parts = re.split("[-_]", name)
            if len(parts) == 1 or not "".join(parts).isalpha():
                continue
            meaning = Meaning(topic.name, name if name in topic.options else None)
            telling = [part for part in parts if self.meanings(part) == [meaning]]
            for word in [
                "".join(parts),
                *(word for part in telling for word in other_words(topic.name, part)),
            ]:
                self._phrases.setdefault(phrase(word), [meaning])

    def _add(self, name: str, meaning: Meaning) -> None:
        if (words := phrase(name)) and meaning not in self._phrases.setdefault(words, []):
            self._phrases[words].append(meaning)

    def spans_number(self, value: int) -> bool:
        """Whether `value` lies among the numbers of some topic."""
        return any(low <= value <= high for low, high in self._extents)

    def meanings(self, *words: str) -> list[Meaning]:
        return self._phrases.get(tuple(map(stem, words)), [])

    def kindred(self, word: str) -> str | None:
        """The name of which `word` is another form, as "coolish" is of "cool"."""
        names = (self._by_root[root] for root in sorted(roots(word)) if root in self._by_root)
        return None if self.meanings(word) else next(names, None)

    def completed(self, first: str, second: str) -> str | None:
        """The end of a name of two words that `second` is a slip for, as in "team manger"."""
        ends = [words[1] for words in self._phrases if len(words) == 2 and words[0] == first]
        return next(iter(nearest(second, ends, 1, 0.9)), None) if ends and stem(second) not in ends else None

    def spans(self, tokens: list[str]) -> Iterator[Span]:
        """The phrases in `tokens`, left to right, the longest first."""
        stems, start = [stem(token) for token in tokens], 0
        while start < len(stems):
            for end in range(min(len(stems), start + self._longest), start, -1):
                if meanings := self._phrases.get(tuple(stems[start:end])):
                    if self._is_meant(span := Span(start, end, tuple(meanings)), tokens):
                        yield span
                    start = end - 1
                    break
            start += 1

    def _is_meant(self, span: Span, tokens: list[str]) -> bool:
        """An option named like a word of grammar, as in "plan a" and "in May", needs its surroundings."""
        said, previous = " ".join(tokens[span.start : span.end]), tokens[span.start - 1] if span.start else ""
        if span.meanings[0].option is None:
            return True
        if (
            said in _COMMON_NOUNS
            and previous in ("the", "our", "my", "this")
            and said != span.meanings[0].option
        ):
            return False
        if said not in _GRAMMAR or len(tokens) == 1:
            return previous != "how"
        introduced = previous == "option" or (
            said == "may" and previous in ("in", "from", "of", "for", "until")
        )
        return introduced or Meaning(span.meanings[0].topic) in self.meanings(previous)


_RECENT: list[tuple[Lexicon, Vocabulary]] = []


def vocabulary_of(lexicon: Lexicon) -> Vocabulary:
    # A lexicon holds dictionaries, so it cannot be a key of `functools.cache`.
    for known, vocabulary in _RECENT:
        if known == lexicon:
            return vocabulary
    vocabulary = Vocabulary(lexicon)
    _RECENT[:] = [(lexicon, vocabulary), *_RECENT[:7]]
    return vocabulary
