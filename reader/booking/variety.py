"""New messages from the written lines for each pass: joined, unpunctuated, clipped and mistyped."""

import random
from dataclasses import replace

from dialman.domains.booking.text.english.words import NAME_ASKED, PERSON, THING
from dialman.language.encoder import MASK
from dialman.language.tagger import Kind, Word
from reader.booking.examples import drawn, plain_words
from reader.example import Example

_JOINABLE = frozenset(["wish", "chat", "detail", "greet"])
_BUSINESS = _JOINABLE | {"cancel", "move", "check", "price", "question", "hours"}
_SMALL_WORDS = frozenset(["on", "at", "in", "a", "an", "the", "for", "is", "am"])
_DECISIVE = frozenset(
    ["not", "no", "never", "but", "if", "?", "until", "after", "before", "by", "from", "except"]
)
_FILLERS = (
    *("um", "uh", "er", "like", "just", "really", "actually", "please", "erm", "so", "then"),
    *("i guess", "i think", "you know", "sort of", "dear", "hmm", "let me see"),
)
_OPENINGS = ("#greet $hello ,", "#greet $hello", "#greet $hello . #chat $um", "#chat $um ,", "#chat $um")
_ENDINGS = ("#thank , thanks", "#thank thanks", "#thank . thank you", "#thank , cheers")


def _weight(line: str) -> float:
    """A line comes up more often the more messages it stands for, and if it has a role that is not the usual one."""
    choices = 1 + line.count("|") + 5 * line.count("$")
    return (1.5 + choices**0.7) * (1.6 if "/" in line else 1)


def _labels(example: Example) -> set[str]:
    return set().union(*example.labels)


def _are_rivals(first: Example, second: Example) -> bool:
    """Whether both want a thing of one kind, such as a day."""
    wanted = ({word.text for word in each.words if word.role == "want"} for each in (first, second))
    return bool(set.intersection(*wanted))


def _joined(first: Example, joint: str, second: Example) -> Example:
    between = plain_words(joint) if first.words[-1].text.isalnum() else []
    labels = first.labels + first.labels[-1:] * len(between) + second.labels
    return Example(first.words + between + second.words, labels, {})


class Variety:
    def __init__(self, lines: list[str], rng: random.Random) -> None:
        self._lines, self._random = lines, rng
        self._weights = [_weight(line) for line in lines]

    def __call__(self, count: int) -> list[Example]:
        lines = self._random.choices(self._lines, self._weights, k=count)
        examples = [example for line in lines if (example := drawn(line, self._random)).words]
        clauses = [
            e
            for e in examples
            if _labels(e) <= _JOINABLE and len(e.words) > 2 and e.words[0].text != NAME_ASKED
        ]
        return [self._roughened(self._lengthened(example, clauses)) for example in examples]

    def _lengthened(self, example: Example, clauses: list[Example]) -> Example:
        chance, choice = self._random.random, self._random.choice
        if example.words[0].text == NAME_ASKED:
            return example
        if _labels(example) <= _BUSINESS and len(example.words) > 2:
            while chance() < 0.3 and len(example.words) < 30:
                pair = self._random.sample([example, choice(clauses)], 2)
                # Callers seldom want two services or two days, and that helps to tell a wish from an aside.
                if _are_rivals(*pair) and chance() < 0.8:
                    continue
                example = _joined(
                    pair[0], choice([",", ",", ".", ".", ".", "and", ", and", ", but"]), pair[1]
                )
            if chance() < 0.15:
                example = _joined(drawn(choice(_OPENINGS), self._random), "", example)
            if chance() < 0.06:
                example = _joined(example, "", drawn(choice(_ENDINGS), self._random))
        if chance() < 0.05 and len(example.words) > 2 - (_labels(example) != {"wish"}) * 2:
            example = _joined(
                Example([Word(NAME_ASKED, Kind.OPTION, role="stray")], [{"detail"}], {}), "", example
            )
        return example

    def _roughened(self, example: Example) -> Example:
        chance = self._random.random
        unpunctuated, clipped = chance() < 0.25, chance() < 0.2
        kept = [
            (self._changed(word), labels)
            for word, labels in zip(example.words, example.labels, strict=True)
            if not (unpunctuated and (word.text in ".,!" or (word.text == "?" and labels != {"wait"})))
            and not (clipped and word.text in _SMALL_WORDS and word.role == "stray" and chance() < 0.6)
        ] or list(zip(example.words, example.labels, strict=True))
        if len(kept) > 3 and chance() < 0.12:
            at = self._random.randrange(1, len(kept))
            if kept[at][0].role != "name":
                kept[at:at] = [(word, kept[at][1]) for word in plain_words(self._random.choice(_FILLERS))]
        if kept[-1][0].text.isalnum() and chance() < 0.25:
            kept.append((Word(self._random.choice("...!"), role="stray"), kept[-1][1]))
        return Example([word for word, _ in kept], [labels for _, labels in kept], {})

    def _changed(self, word: Word) -> Word:
        chance, text = self._random.random(), word.text
        if word.kind is Kind.OPTION and text != NAME_ASKED:  # not every scenario says which slot is of people
            return replace(word, text=THING if text == PERSON else PERSON) if chance < 0.12 else word
        if word.kind is not Kind.PLAIN or text in _DECISIVE or len(text) < 4:
            return word
        if chance < 0.02:
            at = self._random.randrange(1, len(text) - 1)
            slips = (text[:at] + text[at + 1 :], text[:at] + text[at + 1] + text[at] + text[at + 2 :])
            return replace(word, text=self._random.choice(slips))
        return replace(word, text=MASK) if chance > 0.975 and word.role == "stray" else word
