"""The name and the number that a line gives for the booking, as against those that it only mentions."""

import re
from collections.abc import Sequence
from itertools import pairwise

from dialman.domains.booking.text.english import details
from dialman.domains.booking.text.english.heard import BEFORE_A_NAME, SURE, Heard
from dialman.domains.booking.text.english.setting import Setting
from dialman.language.tagger import Word
from dialman.text import nearest

SPELT_NAME = re.compile(r"\w(?:-\w){2,}")
_NO_OWN_NUMBER = ("chat", "question", "price", "address", "hours")
_SURNAME = re.compile(r"(?i)\b(?:sur|(?:last|family|second) )name\b")
_FIRST_NAME = re.compile(r"(?i)\b(?:fore|(?:first|given|christian) )name\b")
_NO_FIRST_NAME = BEFORE_A_NAME | {"name", "from", "put", "customer", "patient", "thank", "regards", "sorry"}
_ALIKE = 0.6


def own_number(numbers: Sequence[str], heard: Heard, business: object) -> str:
    """The one on which the caller is to be rung. `business` is the scenario's own."""
    words = [word for word in heard.words if heard.said(word) == details.PHONE_WORD]
    is_bare = sum(word.text.isalnum() for word in heard.words) == 1
    for number, word in zip(numbers, words, strict=False):
        is_aside = sum(word.labels[label] for label in _NO_OWN_NUMBER) > 1 - SURE
        is_aside = is_aside or heard.roles[word] == "not" or _digits(number) == _digits(str(business))
        if is_bare or not is_aside:
            return number
    return ""


def _digits(number: str) -> str:
    """The last nine, which are the same with a country's code and without."""
    return re.sub(r"\D", "", number)[-9:]


def own_name(text: str, heard: Heard, setting: Setting, *, asked: bool) -> str:
    if fuller := _fuller(setting.name_given, text):
        return fuller
    names = heard.playing("name")
    # In "my mother, Edith Brown", the first name may pass for that of someone who is only mentioned.
    names += [
        word
        for word, following in pairwise(heard.words)
        if following in names and word not in heard.mentions and word.chance("mention") > SURE
    ]
    names += [
        word for before, word in pairwise(heard.words) if before in names and _goes_on(word, heard, text)
    ]
    names += [
        word for word, following in pairwise(heard.words) if following in names and _leads(word, heard, text)
    ]
    name = details.as_written([token for word in names for token in heard.said(word).split()], text)
    is_announced = asked or len(names) < sum(word.text.isalnum() for word in heard.words)
    return _corrected(setting.name_given, name, text) if name and (is_announced or name.istitle()) else ""


def _goes_on(word: Word, heard: Heard, text: str) -> bool:
    """Whether it has a capital and ends the detail, as a surname does."""
    is_last = heard.beside(word, 1) in ("", ",", ".", "number")
    has_capital = re.search(rf"\w {re.escape(word.text.title())}\b", text)
    is_detail = word.labels["detail"] > SURE and word not in heard.mentions
    return bool(is_detail and is_last and has_capital and word.text.isalpha() and word.text != "please")


def _leads(word: Word, heard: Heard, text: str) -> bool:
    """Whether it has a capital and may well be a first name, for all that the tagger doubts it."""
    has_capital = re.search(rf"\b{re.escape(word.text.title())} [A-Z]", text)
    is_first = heard.beside(word, -1) in ("", ",", ".") and word not in heard.mentions
    # Any word has a capital at the start of a sentence.
    is_telling = heard.beside(word, -1) == "," or word.labels["detail"] > SURE
    return bool(has_capital and is_first and is_telling and word.text not in _NO_FIRST_NAME)


def _fuller(held: str, text: str) -> str:
    """ "It's Bev Long", where only "Long" was taken down."""
    lead = r"(?i:(?:no|sorry)\W+)?(?i:it'?s|it is|i'?m|i am|(?:my|the) name is) "
    said = re.fullmatch(rf"{lead}((?:[A-Z][\w'-]+ ?){{2,4}})\W*", text.replace("’", "'"))
    return said[1].strip() if said and held in said[1].split() else ""


def _corrected(held: str, name: str, text: str) -> str:
    """One word of a name replaces only the word that it corrects, as in "it's Tam, not Tan"."""
    parts = held.split()
    if " " in name or not parts or SPELT_NAME.fullmatch(name):
        return name
    if len(parts) == 1:
        return f"{held} {name}" if _SURNAME.search(text) and not nearest(name, parts, 1, _ALIKE) else name
    folded = [part.casefold() for part in parts]
    denied = [word for word in re.findall(r"\b(?:not|than|of) ([\w'-]+)", text.casefold()) if word in folded]
    placed = folded[-1:] if _SURNAME.search(text) else folded[:1] if _FIRST_NAME.search(text) else []
    for wrong in denied or placed or nearest(name.casefold(), folded, 1, _ALIKE):
        place = folded.index(wrong)
        return " ".join([*parts[:place], name, *parts[place + 1 :]])
    return name
