"""A caller's name, telephone number and reference, which keep the spelling that they were given in."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from dialman.domains.booking.diary.book import REFERENCE
from dialman.domains.booking.text.english.line import plain
from dialman.language.numbers import NUMBER_WORDS

PHONE_WORD, REFERENCE_WORD = "zzphone", "zzreference"  # stand for them in the rest of the line
_PHONE = re.compile(
    r"(?<![\w:/-])(?!\d{4}-\d\d?-\d|\d\d?[-.]\d\d?[-.]\d{2,4}\b|\d\d?\.\d\d ?-|\d{3,4} ?- ?\d{3,4}(?![ -]?\d))"
    r"\+?\(?\d(?:[ ().-]{0,2}\d){6,14}(?![\w:])"
)
_FIGURES = {word: str(value) for word, value in NUMBER_WORDS.items()}
_FIGURES |= {"oh": "0", "o": "0", "nought": "0", "hundred": "00", "thousand": "000"}
_REPEATS = {"double": 2, "triple": 3, "treble": 3}
_FIGURE = rf"(?:hundred and|{'|'.join([*_FIGURES, *_REPEATS])}|[0-9]+)\b"
_SPOKEN = re.compile(rf"(?ai)\b{_FIGURE}(?:[ ,-]+{_FIGURE}){{2,}}")
_PHONE_DIGITS = range(7, 16)
_SPELT = re.compile(r"(?ai)(?<![\w'’])(?:[a-z0-9](?: dash | hyphen |[ ,.-]+)){7,}[a-z0-9]\b")
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")


def reference(text: str, *, asked: bool) -> tuple[str, str]:
    """Gives what it finds, and the rest of the line."""
    if spelt := _SPELT.search(text):
        letters = "".join(re.findall(r"\b\w\b", spelt[0]))
        if re.fullmatch(f"(?i){REFERENCE}", letters) or (asked and not letters.isdigit()):
            return letters, text.replace(spelt[0], f" {REFERENCE_WORD} ")
    found = re.search(rf"(?i)\b{REFERENCE}\b", text)
    if asked and re.fullmatch(
        f"(?i){REFERENCE}", letters := re.sub(r"\W", "", text)
    ):  # in groups of any size
        return letters, REFERENCE_WORD
    if asked and not found:  # a mistyped one is looked up too, so that the caller is asked to check it
        found = re.search(r"(?a)\b(?:\w{4,6}-\w{4,6}|(?=\w*\d)\w{8,12})\b", text)
    return (found[0], text.replace(found[0], f" {REFERENCE_WORD} ")) if found else ("", text)


def phones(text: str, *, asked: bool) -> tuple[list[str], str]:
    """Gives all that it finds, and the rest of the line."""
    if numbers := _PHONE.findall(text):
        return numbers, _PHONE.sub(f" {PHONE_WORD} ", text)
    for found in _SPOKEN.finditer(text):
        words = re.findall(r"\w+", found[0].lower())
        number, rest = _in_figures(words), text.replace(found[0], f" {PHONE_WORD} ")
        is_plain = all(len(_FIGURES.get(word, "0")) == 1 and not word.isdigit() for word in words)
        # Unasked, "ten thirty, eleven thirty" is two times.
        if len(number) in _PHONE_DIGITS and (asked or is_plain or number.startswith("0")):
            return [number], rest
        if asked and len(words) > 3:  # part of a number, which must not pass for a time
            return [], rest
    return [], text


def _in_figures(words: Sequence[str]) -> str:
    """ "Nine hundred one two" is 90012, but "nine hundred and twelve" is 912 and "forty two" is 42."""
    number = ""
    for previous, word in pairwise(["", *words]):
        figures = _FIGURES.get(word, word if word.isdigit() else "")
        is_unit = NUMBER_WORDS.get(previous, 0) >= 20 and 0 < NUMBER_WORDS.get(word, 0) < 10
        if previous == "and" or is_unit:
            number = number[: len(number) - len(figures)]
        number += figures * _REPEATS.get(previous, 1)
    return number


def as_written(tokens: Collection[str], text: str) -> str:
    """The longest run of words in `text` that is made of these tokens."""
    runs: list[tuple[int, int]] = []
    for word in _WORD.finditer(text) if tokens else ():
        if {*plain(word[0], lambda _: True)} & {*tokens}:
            follows = runs and text[runs[-1][1] : word.start()] in (" ", ". ", ".")
            runs.append((runs.pop()[0] if follows else word.start(), word.end()))
    return max(
        (text[start:end] for start, end in runs), key=lambda run: (run.count(" "), len(run)), default=""
    )
