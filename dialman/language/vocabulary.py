"""A lexicon made ready for look-up: the phrases that name its topics and their options."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from dialman.language.lexicon import Lexicon, Topic
from dialman.language.spelling import Speller
from dialman.language.thesaurus import PLAIN_WORDS, other_words
from dialman.language.tokens import in_digits, number, tokenize


class Meaning(NamedTuple):
    topic: str
    option: str | None = None  # None where only the topic is named


class Span(NamedTuple):
    """Tokens from `start` up to `end`, and all that they could mean."""

    start: int
    end: int
    meanings: tuple[Meaning, ...]
    figure: bool = False  # a number or a time, which has no meanings where it is no option


def stem(word: str) -> str:
    return (
        word[:-1]
        if len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "is", "as"))
        else word
    )


def phrase(name: str) -> tuple[str, ...]:
    return tuple(stem(token) for token in in_digits(tokenize(name)) if token[0].isalnum())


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
        self.reasons = {
            topic.name: {stem(word) for word in tokenize(" ".join(topic.reasons)) if len(word) > 3}
            - PLAIN_WORDS
            for topic in lexicon.topics
        }
        self._longest = max(map(len, self._phrases), default=0)
        self._speller = Speller(word for words in self._phrases for word in words)

    def _learn(self, topic: Topic) -> None:
        self._add(topic.name, Meaning(topic.name))
        for option in () if topic.divided else topic.options:
            if re.fullmatch(r"\d\d?:\d\d", option):
                self.times.setdefault(int(option[:-3]) * 60 + int(option[-2:]), []).append(
                    Meaning(topic.name, option)
                )
            elif (value := number(option.removeprefix("-"))) is not None:
                value = -value if option.startswith("-") else value
                self.numbers.setdefault(value, []).append(Meaning(topic.name, option))
            elif option not in ("yes", "no", "true", "false", "with", "without"):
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
            if len(meanings) > 1 and len(word) > 3 and word.isalpha():
                self._phrases.setdefault((word,), meanings)

    def _add(self, name: str, meaning: Meaning) -> None:
        if (words := phrase(name)) and meaning not in self._phrases.setdefault(words, []):
            self._phrases[words].append(meaning)

    def mended(self, tokens: list[str]) -> list[str]:
        """The tokens without typos, and with numbers in digits."""
        mended = [self._speller.mended(token) for token in tokens]
        return in_digits(tokens if mended == tokens else tokenize(" ".join(mended)))

    def meanings(self, word: str) -> list[Meaning]:
        return self._phrases.get((stem(word),), [])

    def spans(self, tokens: list[str]) -> Iterator[Span]:
        """The phrases in `tokens`, left to right, the longest first."""
        stems, start = [stem(token) for token in tokens], 0
        while start < len(stems):
            for end in range(min(len(stems), start + self._longest), start, -1):
                if meanings := self._phrases.get(tuple(stems[start:end])):
                    yield Span(start, end, tuple(meanings))
                    start = end - 1
                    break
            start += 1


_RECENT: list[tuple[Lexicon, Vocabulary]] = []


def vocabulary_of(lexicon: Lexicon) -> Vocabulary:
    # A lexicon holds dictionaries, so it cannot be a key of `functools.cache`.
    for known, vocabulary in _RECENT:
        if known == lexicon:
            return vocabulary
    vocabulary = Vocabulary(lexicon)
    _RECENT[:] = [(lexicon, vocabulary), *_RECENT[:7]]
    return vocabulary
