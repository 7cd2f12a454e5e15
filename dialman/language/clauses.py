"""A line cut into clauses, each with the topics and options that it mentions."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from dialman.errors import UnclearError
from dialman.language.clock import time_at
from dialman.language.lexicon import Topic
from dialman.language.numbers import number
from dialman.language.thesaurus import SCALE_WORDS
from dialman.language.tokens import tokens_of
from dialman.language.vocabulary import Meaning, Span, Vocabulary, stem
from dialman.text import listed

_JOINS = frozenset(["but", "however", "though", "although", "if", "unless", "because", "since", "while"])
_OPENERS = frozenset(["i", "you", "we", "am", "will", "would", "can", "offer", "propose", "how", "what"])
_AFTER_ANSWER = frozenset(["i", "you", "we", "that", "it", "make", "not", "let", "how"])
_UNITS = re.compile("year|month|week|day|min|second|time|people|person|kid|child|dog|other|more|reason|thing")
_QUESTION = re.compile(
    r"(?:(?:and|so|ok|well|then) )*(?:(?:what|which|how|why|when|where|who)\b"
    r"|(?:can|could|would|will|do|does|did|is|are|shall|should|may) (?:not )?(?:i|you|we|that|it|this"
    r"|there)\b)"
)


@dataclass(slots=True)
class Mention:
    place: int  # among its clause's words
    said: str
    meanings: tuple[Meaning, ...]
    figure: bool
    before: str = ""  # the rest of its clause, each word with a space on both sides
    behind: str = ""
    is_option: bool = field(init=False)

    def __post_init__(self) -> None:
        self.is_option = self.figure or all(meaning.option is not None for meaning in self.meanings)

    @property
    def topics(self) -> list[str]:
        return list(dict.fromkeys(meaning.topic for meaning in self.meanings))

    def narrow(self, topics: Collection[str]) -> bool:
        """Keep the meanings within `topics`, where there are any."""
        within = tuple(meaning for meaning in self.meanings if meaning.topic in topics)
        self.meanings = within or self.meanings
        return bool(within)


@dataclass(slots=True, eq=False)
class Clause:
    """In `words` and `text`, each mention stands as the one word OPTION or TOPIC."""

    sentence: int
    lead: str = ""  # the conjunction before it
    words: list[str] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    text: str = ""
    asked: bool = False

    @property
    def options(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.is_option]

    @property
    def named(self) -> list[Mention]:
        return [mention for mention in self.mentions if not mention.is_option]


def clauses_of(text: str, vocabulary: Vocabulary) -> list[Clause]:
    """Raises `UnclearError` for a line that is too long."""
    tokens = vocabulary.mended(tokens_of(text))
    spans = {span.start: span for span in _spans(tokens, vocabulary)}
    clauses, at = [Clause(0)], 0
    while at < len(tokens):
        token, clause = tokens[at], clauses[-1]
        if span := spans.get(at):
            mention = Mention(len(clause.words), " ".join(tokens[at : span.end]), span.meanings, span.figure)
            clause.mentions.append(mention)
            clause.words.append("OPTION" if mention.is_option else "TOPIC")
            at = span.end - 1
        elif token in ".!?;":
            ended = next((other for other in reversed(clauses) if other.words), clause)
            ended.asked |= token == "?"
            clauses.append(Clause(clause.sentence + 1))
        elif token == ",":
            clauses.append(Clause(clause.sentence, "" if clause.words else clause.lead))
        elif token in _JOINS or (token in ("and", "so", "then") and _OPENERS & {*tokens[at + 1 : at + 2]}):
            clauses.append(Clause(clause.sentence, token))
        elif (clause.words in (["no"], ["yes"]) and token in _AFTER_ANSWER) or (
            clause.words
            and tokens[at : at + 2] == ["let", "us"]
            and not {"you", "not"} & {*clause.words[-2:]}
        ):
            clauses.append(Clause(clause.sentence, words=[token]))  # as if "no, that is wrong"
        else:
            clause.words.append(token)
        at += 1
    # A conjunction with nothing after it still counts, as in "ok, but...".
    clauses = [clause for clause in clauses if clause.words or clause.lead]
    for clause in clauses:
        _finish(clause, vocabulary)
    return clauses


def _spans(tokens: list[str], vocabulary: Vocabulary) -> Iterator[Span]:
    phrases = {span.start: span for span in vocabulary.spans(tokens)}
    at = 0
    while at < len(tokens):
        span = phrases.get(at) or _figure(tokens, at, vocabulary)
        at = span.end if span else at + 1
        if span:
            yield span


def _figure(tokens: list[str], at: int, vocabulary: Vocabulary) -> Span | None:
    following = "".join(tokens[at + 1 : at + 2])
    if tokens[at] == "minus" and (size := number(following)) and min(vocabulary.numbers, default=0) < 0:
        return Span(at, at + 2, tuple(vocabulary.numbers.get(-size, [])), figure=True)
    if _UNITS.fullmatch(stem(following)) and len(tokens[at]) < 3 and not vocabulary.meanings(following):
        return None
    meanings: list[Meaning] = []
    if (value := number(tokens[at])) is not None:
        # People leave off the thousands: "90" for 90000.
        meanings += vocabulary.numbers.get(value) or vocabulary.numbers.get(value * 1000, [])
    if vocabulary.times and (time := time_at(tokens, at)):
        times = [meaning for minutes in time.readings for meaning in vocabulary.times.get(minutes, [])]
        if time.certain and (times or time.length > 1 or not meanings):
            return Span(at, at + time.length, tuple(times), figure=True)
        pronoun = tokens[at] == "1" and len(tokens) > 2  # "find me one"
        if not pronoun and (not meanings or tokens[at - 1 : at] != ["for"]):
            meanings += times
    if meanings or (value is not None and vocabulary.numbers):
        return Span(at, at + 1, tuple(meanings), figure=True)
    return None


def _finish(clause: Clause, vocabulary: Vocabulary) -> None:
    clause.text = " ".join(clause.words)
    # A question word may itself name a topic, as "who" does.
    opening = [mention.said for mention in clause.mentions[:1] if mention.place == 0]
    clause.asked = clause.asked or any(map(_QUESTION.match, [clause.text, *opening]))
    for mention in clause.mentions:
        mention.before = " ".join(["", *clause.words[max(0, mention.place - 14) : mention.place], ""])
        mention.behind = " ".join(["", *clause.words[mention.place + 1 : mention.place + 9], ""])
    named = clause.named
    for option in clause.options:
        # The nearest name first, and of two as near the later: "10 hours 20 percent".
        for name in sorted(named, key=lambda name: abs(name.place - option.place - 0.25))[:3]:
            if option.narrow(name.topics):
                name.narrow(option.topics)
                break
            if _qualifies(option, name, vocabulary):
                option.meanings = (Meaning(name.topics[0]),)
                break


def _qualifies(option: Mention, name: Mention, vocabulary: Vocabulary) -> bool:
    """Whether it is said of that topic although it is no option of it: "7 hours", "a low rent"."""
    if number(vocabulary.topics[name.topics[0]].options[-1]) is None:
        return False
    distance = name.place - option.place
    if not option.figure:
        return option.said in SCALE_WORDS and (
            distance == 1 or (-3 <= distance < 0 and " is " in option.before)
        )
    if distance == -1 and name.said.endswith(" for"):
        return True
    return distance == 1 or (-2 <= distance < 0 and (not option.meanings or option.before.endswith(" of ")))


def which(topic: Topic, options: Collection[str] = ()) -> UnclearError:
    return UnclearError(f"For {topic.name}, do you mean {listed(options or topic.options)}?")


def sole_meaning(mention: Mention, vocabulary: Vocabulary) -> tuple[str, str]:
    """The topic and option that were meant. Raises `UnclearError`, which asks, where that is not plain."""
    if len(mention.topics) > 1:
        raise UnclearError(f"Is '{mention.said}' about {listed(mention.topics)}? Say which.")
    (topic, option), *others = mention.meanings
    if option is None or others:
        raise which(
            vocabulary.topics[topic], [meaning.option for meaning in mention.meanings if meaning.option]
        )
    return topic, option
