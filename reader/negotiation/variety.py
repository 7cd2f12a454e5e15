"""New lines from the written ones for each pass, so that no name and no neighbouring clause is relied on."""

import random
from collections import Counter, defaultdict
from itertools import groupby
from operator import itemgetter

from dialman.language.encoder import MASK
from dialman.language.tagger import Kind, Word
from reader.example import Example, plain_words
from reader.negotiation.examples import labelled

_DECISIVE = frozenset(["not", "no", "never", "but", "if", "?", "i", "me", "you"])
_OTHER_ROLE = {"me": "you", "you": "me", "me+": "you+", "you+": "me+"}
_OTHER_SIDE = dict.fromkeys(("i", "me", "we", "us"), "you")
_OTHER_SIDE |= {"you": "i", "my": "your", "our": "your", "your": "my", "mine": "yours", "yours": "mine"}
_BEFORE_OBJECT = frozenset(
    ["give", "giving", "for", "to", "let", "leave", "trade", "swap", "on", "offer", "with"]
)


def _is_plain_offer(example: Example) -> bool:
    roles = {word.role for word in example.words}
    return all(labels == {"offer"} for labels in example.labels) and bool(roles - {"stray", "plain", "no"})


def _joined(first: Example, joint: str, second: Example) -> Example:
    between = plain_words(joint, "stray") if first.words[-1].text.isalnum() else []
    labels = first.labels + first.labels[-1:] * len(between) + second.labels
    return labelled(first.words + between + second.words, labels)


def _mirrored(example: Example) -> Example:
    """An offer of shares with its sides exchanged: "I give you 2" becomes "you give me 2"."""
    words = list(example.words)
    offered = [place for place, labels in enumerate(example.labels) if labels <= {"offer", "or"}]
    roles = {words[place].role for place in offered} & _OTHER_ROLE.keys()
    sides = {
        words[place].text in ("you", "your", "yours") for place in offered if words[place].text in _OTHER_SIDE
    }
    if not roles or len(sides) < 2:
        return example
    for place in offered:
        word, previous = example.words[place], example.words[place - 1].text if place else ""
        text = (
            "me"
            if word.text == "you" and previous in _BEFORE_OBJECT
            else _OTHER_SIDE.get(word.text, word.text)
        )
        words[place] = Word(text, word.kind, value=word.value, role=_OTHER_ROLE.get(word.role, word.role))
    return example._replace(words=words)


class Recombination:
    """A line of several stretches, with each replaced by one that has the same label and place elsewhere."""

    def __init__(self, examples: list[Example], rng: random.Random) -> None:
        self._random = rng
        self._stretches: dict[tuple[str, bool], list[list[Word]]] = defaultdict(list)
        self._shapes = []
        for example in examples:
            runs = groupby(zip(map(min, example.labels), example.words, strict=True), key=itemgetter(0))
            stretches = [(label, [word for _, word in run]) for label, run in runs]
            for place, (label, words) in enumerate(stretches):
                self._stretches[label, place == 0].append(words)
                # One that stands alone can also follow another, unless it is a bare value or a bare answer.
                if len(stretches) == 1 and len(words) > 3:
                    self._stretches[label, False].append(words)
            if len(stretches) > 1 and all(label not in ("or", "keep", "yes") for label, _ in stretches):
                self._shapes.append([label for label, _ in stretches])
        # Lines with rare labels would otherwise hardly come up.
        counts = Counter(label for shape in self._shapes for label in shape)
        self._weights = [min(counts[label] for label in shape) ** -0.5 for shape in self._shapes]

    def __call__(self, count: int) -> list[Example]:
        return [self._filled(shape) for shape in self._random.choices(self._shapes, self._weights, k=count)]

    def _filled(self, shape: list[str]) -> Example:
        words, labels = [], []
        for place, label in enumerate(shape):
            stretch = self._random.choice(self._stretches[label, place == 0])
            if place < len(shape) - 1 and stretch[-1].text.isalnum():
                stretch = stretch + plain_words(self._random.choice([",", ",", ".", ".", "!", ""]), "stray")
            words += stretch
            labels += [{label}] * len(stretch)
        return labelled(words, labels)


class Disguise:
    """Changes a written line anew for each pass, so that no name, and no luck in finding one, is relied on."""

    def __init__(self, examples: list[Example], rng: random.Random) -> None:
        self._random = rng
        named = [
            word for example in examples for word in example.words if word.kind in (Kind.TOPIC, Kind.OPTION)
        ]
        self._names = {kind: sorted({word.text for word in named if word.kind is kind}) for kind in Kind}
        counts = Counter(word.text for word in named)
        self._kinds = {word.text: word.kind for word in named if counts[word.text] > 1}
        self._kinds |= dict.fromkeys(("pay", "paid", "money", "cost", "job", "role"), Kind.TOPIC)
        harmless = {"greet", "reason", "chat", "prefer", "agree", "indifferent"}
        self._openings = [example for example in examples if set().union(*example.labels) <= harmless]
        self._offers = [example for example in examples if _is_plain_offer(example)]

    def __call__(self, example: Example) -> Example:
        chance = self._random.random
        is_written = all(word.role for word in example.words)
        if _is_plain_offer(example) and is_written and chance() < 0.25:
            joint = self._random.choice(["and", ", and", "if", ", but", ".", ",", "but"])
            example = _joined(example, joint, self._random.choice(self._offers))
        if is_written and chance() < 0.05:
            example = _joined(self._random.choice(self._openings), ".", example)
        if chance() < 0.35:
            example = _mirrored(example)
        unpunctuated, masked = chance() < 0.25, chance() < 0.15
        words, labels = [], []
        for word, allowed in zip(example.words, example.labels, strict=True):
            if not (unpunctuated and word.text in ".,!" and words):
                changed = self._changed(word, masked, offered=allowed <= {"offer", "or"})
                words += changed
                labels += [allowed] * len(changed)
        if words[-1].text.isalnum() and chance() < 0.2:
            is_proposal = all(allowed == {"offer"} for allowed in labels)
            words.append(Word(self._random.choice(".!??" if is_proposal else "..!"), role="stray"))
            labels.append(labels[-1])
        return example._replace(words=words, labels=labels)

    def _changed(self, word: Word, masked: bool, *, offered: bool) -> list[Word]:
        chance = self._random.random()
        if word.kind is Kind.PLAIN:
            if word.role == "stray" and word.text in self._kinds and chance < 0.1:
                return [Word(word.text, self._kinds[word.text], role="stray")]  # a name only by accident
            if word.role == "stray" and chance > 0.96 and word.text not in _DECISIVE:
                return [Word(MASK, role="stray")]  # as good as a word never seen
            return [word]
        if word.kind is Kind.NUMBER or word.role == "stray":  # only the word itself shows that it is astray
            return [word]
        if word.role and word.kind is Kind.TOPIC and chance < 0.05:  # a name that the scenario lacks
            return plain_words(
                word.text, "new" if offered and word.role in ("with", "me", "you") else "stray"
            )
        if offered and word.role == "plain" and word.kind is Kind.OPTION and chance < 0.03:
            return plain_words(word.text, "new")  # an option that it lacks
        if masked:
            return [Word(MASK, word.kind, role=word.role)]
        if chance > 0.85:
            return [Word(self._random.choice(self._names[word.kind]), word.kind, role=word.role)]
        return [word]
