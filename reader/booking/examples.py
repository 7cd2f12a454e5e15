"""What the caller's tagger learns from. README.md describes the marks in `lines/`."""

import random
import re
import tomllib
from datetime import date
from functools import cache
from pathlib import Path

from dialman.domains.booking.text.english.setting import Setting
from dialman.domains.booking.text.english.words import NAME_ASKED, PERSON, THING, words_of
from dialman.language.lexicon import Topic
from dialman.language.tagger import Kind, Word
from reader.example import Example

LINES = Path(__file__).parent / "lines"
PATTERNS = tomllib.loads(Path(__file__).with_name("patterns.toml").read_text(encoding="utf-8"))
LABELS = (
    *("wish", "yes", "no", "wait", "cancel", "move", "check", "keep", "another", "detail", "number"),
    *("price", "address", "duration", "hours", "weekday", "question", "free"),
    *("greet", "thank", "bye", "leave", "ack", "sorry", "again", "chat"),
)
ROLES = (
    *("stray", "want", "else", "not", "busy", "mention", "old", "asked"),
    *("after", "beyond", "from", "before", "by", "done", "since", "till"),
    *("count", "pick", "name", "who", "what", "when", "any", "other"),
    *(
        "soonest",
        "earliest",
        "latest",
        "first",
        "early",
        "late",
        "later",
        "earlier",
        "laterday",
        "earlierday",
    ),
)
# The role of a capital that is given none: by the capital, or else by the label of its stretch.
_BY_CAPITAL = dict.fromkeys("NYHKFC", "mention") | {"X": "name", "U": "who", "V": "what", "E": "when"}
_BY_LABEL = (
    dict.fromkeys(("wish", "yes", "move", "another", "free"), "want")
    | dict.fromkeys(("cancel", "check", "keep"), "old")
    | dict.fromkeys(("price", "address", "duration", "hours", "weekday", "question"), "asked")
)
_SETTING = Setting(
    [Topic("who", (PERSON,), {}), Topic("what", (THING,), {})], date(2027, 1, 4), resource="who"
)
_CHOICE = re.compile(r"\{([^{}]*)\}")
_MARK = re.compile(r"(\$[a-z]+|\b[A-Z]\b|[\w']+(?=/))(?:/([a-z]+))?")


def written() -> list[str]:
    return [
        line for path in sorted(LINES.glob("*.txt")) for line in path.read_text("utf-8").splitlines() if line
    ]


def drawn(line: str, rng: random.Random) -> Example:
    """One of the messages that a written line stands for."""
    words, labels = [], []
    if line.startswith("? "):
        words, labels, line = [Word(NAME_ASKED, Kind.OPTION, role="stray")], [{"detail"}], line[2:]
    parts = re.split(r"#([a-z]+) ", f"#wish {_expanded(line, rng)} ")
    for label, text in zip(parts[1::2], parts[2::2], strict=True):
        if label not in LABELS:
            raise ValueError(f"There is no label #{label}: {line}")
        stretch = _marked_words(text, label, rng)
        words += stretch
        labels += [{label}] * len(stretch)
    return Example(words, labels, {})


def _expanded(text: str, rng: random.Random) -> str:
    """With every choice made, and every $name that has no role replaced."""
    while True:
        text, choices = _CHOICE.subn(lambda choice: rng.choice(choice[1].split("|")).strip("\n"), text)
        if not choices:
            text, names = re.subn(r"\$([a-z]+)\b(?!/)", lambda name: rng.choice(PATTERNS[name[1]]), text)
            if not names:
                return text


def _marked_words(text: str, label: str, rng: random.Random) -> list[Word]:
    words, read = [], 0
    for mark in _MARK.finditer(text):
        words += plain_words(text[read : mark.start()])
        name, read = mark[1].removeprefix("$"), mark.end()
        role = mark[2] or _BY_CAPITAL.get(name) or _BY_LABEL.get(label, "mention")
        if role not in ROLES:
            raise ValueError(f"There is no role /{role}: {text}")
        is_pattern = name.isupper() or mark[1] != name
        words += plain_words(_expanded(rng.choice(PATTERNS[name]), rng) if is_pattern else name, role)
        if text[read:].startswith(" one") and words[-1].kind is Kind.PLAIN:  # a pronoun, and no number
            words, read = [*words, Word("one", role="stray")], read + len(" one")
    return words + plain_words(text[read:])


def plain_words(text: str, role: str = "") -> list[Word]:
    """Without a role, whatever they name is only mentioned."""
    return [
        Word(
            word.text,
            word.kind,
            value=word.value,
            role=role or ("stray" if word.kind is Kind.PLAIN else "mention"),
        )
        for word in _found(text)
    ]


@cache
def _found(text: str) -> list[Word]:
    return words_of(text, _SETTING, None, lambda _: True)[0]
