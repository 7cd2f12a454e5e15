"""A line in one plain spelling, and the things that are found in it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from dialman.text import folded

_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_SMALL_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_NUMBERS = {word: n for n, word in enumerate(_SMALL.split(), 1)} | {
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "fifty": 50,
}
_ORDINALS = {word: n for n, word in enumerate(_SMALL_ORDINALS.split(), 1)} | {"thirtieth": 30}
_UNIT = "|".join([*_SMALL.split()[:9], *_SMALL_ORDINALS.split()[:9]])
_SPOKEN = re.compile(rf"\b(?:(twenty|thirty|forty|fifty)[ -]({_UNIT})|({'|'.join(_NUMBERS | _ORDINALS)}))\b")
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in {
        "[’`´]": "'",
        r"\b(?:can'?t|cannot)\b": "can not",
        r"\bwon'?t\b": "will not",
        r"\b(do|does|did|is|are|was|would|could|should|have|has)n'?t\b": r"\1 not",
        r"\bi'?m\b": "i am",
        r"'d\b|(?<=\bi)d\b": " would",
        r"'ll\b": " will",
        r"'ve\b|(?<=\bi)ve\b": " have",
        r"'re\b": " are",
        r"\b(it|that|he|she|what|there|who|how|when|where|here)'?s\b": r"\1 is",
        r"\blet'?s\b": "let us",
        r"'s\b": " is",
        r"(?<![a-z])([ap])\. ?m\b\.?|(?<![a-z])([ap]) m\b": r"\1\2m",
        r" ?o['\" ]? ?clock": " oclock",
        r"\b(?:tmrw?|tom+or+ow|2moro|tomoz|tomoro)\b": "tomorrow",
        r"\b(?:till?|untill)\b": "until",
        r"\b(?:pls|plz)\b": "please",
        r"\b(jan|feb|mar|apr|aug|sept?|oct|nov|dec|mon|tues?|wed|thur?s?|fri|dr)\.(?= ?\w)": r"\1 ",
        r"\b(any|some) time\b": r"\1time",
        r"\bas (?:soon|early|quickly) as (?:possible|you can|poss)\b": "asap",
        r"\bas late as (?:possible|you can)\b": "latest",
        r"\ba fortnight\b": "2 weeks",
        r"\ba couple of\b": "2",
        r"(?<=\d)-?ish\b": " oclock",
        r"–|—": "-",
        "@": " at ",
        r"\bnot (?:first thing|the (?:first|earliest)(?= slot| appointment))": "not too early",
        r"\bnot (?:last thing|the (?:last|latest)(?= slot| appointment))": "not too late",
        r"\blast (\w+) of the day\b": r"latest \1",
        r"\b((?:mon|tues?|wed|thur?s?|fri|sat|sun)(?:[a-z]*day)?|tomorrow) pm\b": r"\1 afternoon",
        r"\b((?:mon|tues?|wed|thur?s?|fri|sat|sun)(?:[a-z]*day)?|tomorrow) am\b(?! i)": r"\1 morning",
        r"\bthe later the better\b": "latest",
        r"\bthe (?:earlier|sooner) the better\b": "earliest",
        r"\bafterwards\b|(?<!day )(?<!week )(?<!one )\bafter(?=[?.!]*$)": "after that",
        r"\b(?:if|whether) (?:you had|there was|there were)\b|\bdid you have\b": "do you have",
        r"\bas late in the day as (?:possible|you can)\b": "latest",
        r"\bin (?:about|around|roughly) (?=\w+ (?:day|week|month))": "in ",
        r"\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)-?ish\b": r"\1 oclock",
        r"^(?:morning|afternoon|evening)(?=!|[,.] (?:i|can|could|do|is)\b)": "hello",
        r"\b(weeks?) (today|tomorrow)\b": r"\1 from \2",
        r"\bapart from\b|\baside from\b|\bexcept for\b": "except",
        r"\b(?:push|put|move) (?:it|that) back(?: by)? ([\w ]{1,12}? (?:hour|minute|day|week)s?)": r"make it \1 later",
        r"\bbring (?:it|that) forward(?: by)? ([\w ]{1,12}? (?:hour|minute|day|week)s?)": r"make it \1 earlier",
        r"\b(?:a (?:little )?bit|a little|rather|quite)(?: too)? (early|late|soon)\b": r"too \1",
    }.items()
]
TOO = r"(?:(?:is|would be|will be|seems|sounds|might be) )?(?:(?:far|much|way|just|still) )?too"
_NOT_A_NUMBER = re.compile(
    r"\b(the|that|this|which|next|last|earlier|later|other|another|any|no|\dth|\w+est) 1\b"
    r"(?! ?[:.]\d| ?[ap]m| oclock| \d)"
)


class Found(NamedTuple):
    """A value or range that a line names. Whether it is wanted is decided later."""

    slot: int
    terms: tuple[str, ...]  # alternatives
    question: str = ""  # what must be asked before it can be used
    weekday: str = ""  # where a day was named by nothing else
    firm: bool = False  # it holds its own "not", as "not before 2" does, so its clause cannot turn it round


def plain(line: str) -> str:
    text = folded(line)
    for pattern, spelling in _SPELLINGS:
        text = pattern.sub(spelling, text)
    text = _NOT_A_NUMBER.sub(r"\1 one", _SPOKEN.sub(_digits, text))
    return " ".join(re.sub(r"(?<=\d)(?:st|nd|rd)\b", "th", text).split())


def _digits(match: re.Match[str]) -> str:
    tens, word = _NUMBERS.get(match[1], 0), match[2] or match[3]
    return f"{tens + _ORDINALS[word]}th" if word in _ORDINALS else str(tens + _NUMBERS[word])


class Line:
    """The text, in which each thing that has been found stands as a mark such as `<b>`, so it is read once."""

    MARK = re.compile(r"<([a-z]+)>")

    def __init__(self, text: str) -> None:
        self.text = re.sub("[<>]", " ", text)
        self.found: dict[str, Found] = {}

    def take(self, pattern: str, read: Callable[[re.Match[str]], Found | None]) -> None:
        def marked(match: re.Match[str]) -> str:
            if (found := read(match)) is None:
                return match[0]
            name = "".join(chr(ord("q") + int(digit)) for digit in str(len(self.found)))
            self.found[name] = found._replace(firm=match[0].startswith(("no ", "not ", "nothing ")))
            return f"<{name}>"

        self.text = re.sub(rf"(?<![\w<])(?:{pattern})(?![\w>])", marked, self.text)

    def one(self, name: str, slot: int | None) -> str:
        """The only term of a mark, if it is of this slot and not in doubt."""
        found = self.found[name]
        return found.terms[0] if found.slot == slot and len(found.terms) == 1 and not found.question else ""
