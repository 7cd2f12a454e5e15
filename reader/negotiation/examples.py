"""What the negotiator's tagger learns from. README.md describes the marks in `lines/`."""

import random
import re
import tomllib
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from pathlib import Path

from dialman.language.lexicon import Lexicon
from dialman.language.tagger import Kind, Word
from dialman.language.vocabulary import vocabulary_of
from dialman.language.words import words_of
from dialman.scenarios import load_scenario
from reader.example import Example, plain_words
from reader.negotiation import corpora

LINES = Path(__file__).parent / "lines"
PATTERNS = Path(__file__).with_name("patterns.toml")
LABELS = (
    *("offer", "or", "keep", "accept", "yes", "reject", "askmove", "askoffer", "askpref", "askwhy"),
    *("question", "prefer", "indifferent", "reason", "nonsense", "agree", "rebut", "alternative", "threat"),
    *("leave", "wait", "ack", "greet", "chat", "repeat"),
)
ROLES = (
    *("stray", "plain", "no", "me", "you", "each", "up", "down", "me+", "you+", "half", "with", "without"),
    *("better", "new"),
)
TRAITS = ("reason", "askpref")

_MARK = re.compile(r"([<\[])([^|>\]]+)(?:\|([a-z+]+))?[>\]]")
# Values that no scenario lists, so they are never marked when a line is read.
_AMOUNTS = re.compile(
    r"(?:(?:all|the|rest|of|it|them|a|an|none|no|yes|nothing|everything|else|both|half|other|others|remaining"
    r"|remainder|what|whatever|is|left|couple|one|another|last|lot|any|extra|each|whole|double"
    r"|triple|twice|once|third|quarter|single|halve) ?)+"
)
_PRONOUNS = frozenset(["i", "me", "we", "us", "my", "mine", "you", "your", "yours"])
_NOT_IN_CASINO = {"leave", "nonsense", "alternative", "repeat"}
_UNLIKELY = 0.3
_NEGOCHAT_LABELS = {
    "accept": {"accept", "yes", "offer"},
    "reject": {"reject"},
    "ask_preference": {"askpref", "askoffer", "askmove", "askwhy", "question"},
    "greet": {"greet"},
    "walk_away": {"leave"},
    "offer": {"offer"},
}


def written() -> Iterator[Example]:
    for path in sorted(LINES.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("#") and (example := from_marks(line)).words:
                yield example


def patterned(count: int, rng: random.Random) -> list[Example]:
    rules = tomllib.loads(PATTERNS.read_text(encoding="utf-8"))

    def expanded(name: str, role: str) -> str:
        choice = rng.choice(rules.get(name) or rules[f"{name}-{role}"]).replace("ROLE", role)
        return re.sub(r"\{(\w+):?(\w*)\}", lambda slot: expanded(slot[1], slot[2] or role), choice)

    return [from_marks(expanded("line", "")) for _ in range(count)]


def from_marks(line: str) -> Example:
    words, labels = [], []
    parts = re.split(r"(?:^| )#([a-z]+) ", line)
    for label, text in zip(parts[1::2], parts[2::2], strict=True):
        if label not in LABELS:
            raise ValueError(f"There is no label #{label}: {line}")
        stretch = list(_marked_words(text))
        words += stretch
        labels += [{label}] * len(stretch)
    return labelled(words, labels)


def labelled(words: list[Word], labels: list[set[str]]) -> Example:
    traits = {trait: {trait} in labels for trait in TRAITS}
    # CaSiNo counts some statements of need as arguments, and no reasons for needing little.
    if {"indifferent"} in labels if traits["reason"] else {"prefer"} in labels:
        del traits["reason"]
    return Example(words, labels, traits)


def _marked_words(text: str) -> Iterator[Word]:
    read = 0
    for mark in _MARK.finditer(text):
        yield from plain_words(text[read : mark.start()], "stray")
        read, role = mark.end(), mark[3] or "plain"
        if role not in ROLES:
            raise ValueError(f"There is no role |{role}: {text}")
        inside = plain_words(mark[2], role)
        said = " ".join(word.text for word in inside)
        if role == "new" or (mark[1] == "[" and (role == "half" or _AMOUNTS.fullmatch(said))):
            yield from inside
        elif mark[1] == "[" and any(word.kind is Kind.NUMBER for word in inside):
            for word in inside:
                word.role = role if word.kind is Kind.NUMBER else "stray"
                yield word
        elif said:
            yield Word(said, Kind.TOPIC if mark[1] == "<" else Kind.OPTION, role=role)
    yield from plain_words(text[read:], "stray")


def casino() -> Iterator[Example]:
    """Its strategies are of whole lines, so they only narrow what each word may be."""
    lexicon = load_scenario("campsite").lexicon(0)
    for text, _, strategies in corpora.casino_strategies(held_out=False):
        traits = {
            "reason": bool(strategies & {"self-need", "other-need"}),
            "askpref": "elicit-pref" in strategies,
        }
        barred = _NOT_IN_CASINO | (set() if traits["askpref"] else {"askpref"})
        barred |= set() if strategies - {"non-strategic", "small-talk", "elicit-pref"} else {"reason"}
        somewhere = [
            labels
            for labels, present in (
                ({"reason", "prefer"}, traits["reason"]),
                ({"askpref", "askoffer"}, traits["askpref"]),
                ({"chat", "greet"}, "small-talk" in strategies),
            )
            if present
        ]
        if words := _read(text, lexicon):
            yield Example(words, [labels - barred for labels in _possible(words)], traits, tuple(somewhere))


def casino_unlabelled() -> Iterator[Example]:
    lexicon = load_scenario("campsite").lexicon(0)
    for text in corpora.casino_unlabelled():
        if words := _read(text, lexicon):
            yield Example(words, [labels - _NOT_IN_CASINO for labels in _possible(words)], {})


def with_traits(example: Example, traits: dict[str, float]) -> Example:
    """A line that is plainly no question about preferences has no such word."""
    barred = {"askpref"} if traits["askpref"] < _UNLIKELY else set()
    return example._replace(labels=[labels - barred for labels in example.labels], traits=traits)


def _possible(words: list[Word]) -> Iterator[set[str]]:
    """A camper's sentence is no offer unless it has an amount, or hands something over."""
    ends = accumulate((word.text in ".!?" for word in words[:-1]), initial=0)
    for _, run in groupby(zip(ends, words, strict=True), key=itemgetter(0)):
        sentence = [word for _, word in run]
        kinds, texts = {word.kind for word in sentence}, {word.text for word in sentence}
        offers = Kind.NUMBER in kinds or (
            Kind.TOPIC in kinds and texts & {"all", "give", "take", "keep", "rest"}
        )
        yield from [set(LABELS) - (set() if offers else {"offer", "or"})] * len(sentence)


def casino_shares() -> Iterator[Example]:
    """Offers just before a deal, which tells whose each count is if the offer was that deal.

    Where a count changes hands with no pronoun in between, it was not.
    """
    lexicon = load_scenario("campsite").lexicon(0)
    for text, kept in corpora.casino_closings(held_out=False, last=5):
        words, counts = _read(text, lexicon), {}
        for place, word in enumerate(words):
            goods = [other for other in words[place + 1 : place + 5] if other.kind is not Kind.PLAIN][:1]
            if word.kind is Kind.NUMBER:
                own = kept[goods[0].meanings[0].topic] if goods and goods[0].meanings else None
                counts[place] = None if own is None else {own: "me", 3 - own: "you"}.get(word.value)
        texts = [word.text for word in words]
        handovers = [
            texts[first:second] for first, second in pairwise(counts) if counts[first] != counts[second]
        ]
        coherent = all(_PRONOUNS & {*between} for between in handovers)
        if len(counts) >= 3 and all(counts.values()) and coherent and not {"more", "extra"} & {*texts}:
            for place, role in counts.items():
                words[place].role = role
            labels = list(_possible(words))
            labels[min(counts) : max(counts) + 2] = [{"offer", "accept"}] * len(
                words[min(counts) : max(counts) + 2]
            )
            yield Example(words, labels, {})


def negochat() -> Iterator[Example]:
    lexicon = load_scenario("job-offer").lexicon(0)
    for text, _, acts in corpora.negochat(held_out=False):
        somewhere = [
            _NEGOCHAT_LABELS[kind] for kind in sorted({"offer" if "=" in act else act for act in acts})
        ]
        allowed = {"chat", "ack", "keep", "reason", "threat"}.union(*somewhere)
        if acts and (words := _read(text, lexicon)):
            labels = [{"offer"} if _is_offered(word, acts) else allowed for word in words]
            yield Example(words, labels, {}, tuple(somewhere))


def _is_offered(word: Word, acts: set[str]) -> bool:
    values = {act.partition("=")[2] for act in acts}
    return word.text in values - {"yes", "no"} or any(
        f"{issue}={option}" in acts for issue, option in word.meanings
    )


def _read(text: str, lexicon: Lexicon) -> list[Word]:
    return words_of(text, vocabulary_of(lexicon), lambda _: True)
