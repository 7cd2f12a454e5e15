"""A caller's name, telephone number and reference, which keep the spelling that they were given in."""

import re
from collections.abc import Collection

from dialman.domains.booking.diary.book import REFERENCE
from dialman.domains.booking.text.english.line import plain
from dialman.language.numbers import NUMBER_WORDS

PHONE_WORD, REFERENCE_WORD = "zzphone", "zzreference"  # stand for them in the rest of the line
_PHONE = re.compile(
    r"(?<![\w:/-])(?!\d{4}-\d\d?-\d|\d\d?[-.]\d\d?[-.]\d{2,4}\b|\d\d?\.\d\d ?-|\d{3,4} ?- ?\d{3,4}(?![ -]?\d))"
    r"\+?\(?\d(?:[ ().-]{0,2}\d){6,14}(?![\w:])"
)
_DIGITS = {word: str(value) for word, value in NUMBER_WORDS.items() if value < 10} | {"oh": "0"}
_DIGIT = rf"(?:(double|triple) )?({'|'.join(_DIGITS)})\b"
_SPOKEN_PHONE = re.compile(rf"(?i)\b(?:{_DIGIT}[ ,-]*){{6,14}}{_DIGIT}")
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")


def reference(text: str, *, asked: bool) -> tuple[str, str]:
    """Gives what it finds, and the rest of the line."""
    found = re.search(rf"(?i)\b{REFERENCE}\b", text)
    if asked and not found:  # a mistyped one is looked up too, so that the caller is asked to check it
        found = re.search(r"(?a)\b(?:\w{4,6}-\w{4,6}|(?=\w*\d)\w{8,12})\b", text)
    return (found[0], text.replace(found[0], f" {REFERENCE_WORD} ")) if found else ("", text)


def phone(text: str) -> tuple[str, str]:
    """Gives what it finds, and the rest of the line."""
    if found := _PHONE.search(text):
        number = found[0]
    elif found := _SPOKEN_PHONE.search(text):
        digits = re.findall(_DIGIT, found[0].lower())
        number = "".join(_DIGITS[digit] * {"double": 2, "triple": 3}.get(times, 1) for times, digit in digits)
    else:
        return "", text
    return number, text.replace(found[0], f" {PHONE_WORD} ")


def as_written(tokens: Collection[str], text: str) -> str:
    """The longest run of words in `text` that is made of these tokens."""
    runs: list[tuple[int, int]] = []
    for word in _WORD.finditer(text) if tokens else ():
        if {*plain(word[0], lambda _: True)} & {*tokens}:
            follows = runs and text[runs[-1][1] : word.start()] in (" ", ". ", ".")
            runs.append((runs.pop()[0] if follows else word.start(), word.end()))
    return max((text[start:end] for start, end in runs), key=len, default="")
