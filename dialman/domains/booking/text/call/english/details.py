"""A caller's name, telephone number and reference, which keep the spelling that they were given in."""

import re

from dialman.domains.booking.diary.book import REFERENCE
from dialman.language.tokens import MONTHS, WEEKDAYS

_PHONE = re.compile(
    r"(?<![\w:/-])(?!\d{4}-\d\d?-\d|\d\d?[-.]\d\d?[-.]\d{2,4}\b)\+?\(?\d(?:[ ().-]{0,2}\d){6,14}(?![\w:])"
)
_PHONE_LEAD = r"(?i)\b(?:and )?(?:(?:my|the) )?(?:phone number|phone|number|mobile|tel)(?: is|'s|:)? *$"
_WORD = r"[^\W\d_][^\W\d_'’-]*(?:['’-][^\W\d_]+)*"
_NAMING = re.compile(
    r"(?i)\b(?:(?P<sure>(?:my |the )?name(?: is|['’]s|:)(?: spelt| spelled| actually)?"
    r"|under(?: the name(?: of)?)?)|this is|it['’]?s"
    r"|it is|i['’]?m|i am)"
    rf" +(?P<name>{_WORD}(?: {_WORD}){{0,3}})"
)
_NO_NAME = re.compile(
    r"(?i)and|but|i|i['’]\w+|here|calling|speaking|from|for|on|at|with|to|please|thanks?|can|could|not|no|yes|ok|okay"
    r"|the|a|my|is|it|what|why|how|do|sorry|actually|cancel|wait|hello|hi|bye|goodbye|sure|fine|hang|hold|never\w*|um+"
    r"|yeah|yep|nope|that|you|make|change|don['’]?t|rather|any\w*|great|perfect|good|forget|let|sounds|one|just"
)


def reference(text: str, *, asked: bool) -> tuple[str, str]:
    """Each of these gives what it finds, and the rest of the line."""
    found = re.search(rf"(?i)\b{REFERENCE}\b", text)
    if asked and not found:  # a mistyped one is looked up too, so that the caller is asked to check it
        found = re.search(r"(?a)\b(?:\w{4,6}-\w{4,6}|(?=\w*\d)\w{8,12})\b", text)
    return (found[0], text.replace(found[0], " ")) if found else ("", text)


def phone(text: str) -> tuple[str, str]:
    found = _PHONE.search(text)
    if not found:
        return "", text
    return found[0], re.sub(_PHONE_LEAD, "", text[: found.start()]) + text[found.end() :]


def name(text: str, *, asked: bool, values: set[str]) -> tuple[str, str]:
    """Unless it is announced or asked for, a name needs capitals. `values` are words that mean something else."""
    for found in _NAMING.finditer(text):
        words = _leading_name(found["name"])
        if not (found["sure"] or asked):
            words = words[: next((n for n, word in enumerate(words) if not word[0].isupper()), len(words))]
        other = {
            *WEEKDAYS,
            *MONTHS,
            *(() if found[0].lower().startswith(("this", "i'm", "i am")) else values),
        }
        if (
            words
            and (found["sure"] or len(words) > 1 or words[0].casefold() not in other)
            and words[0].casefold() not in WEEKDAYS
        ):
            whole = " ".join(words)
            return whole, text[: found.start()] + text[found.start("name") + len(whole) :]
    text = (
        re.sub(
            r"(?i)^(?:yes|sure|ok|okay|oh|um)\W+(?=\w)|(?<=\bmr)\.|(?<=\bmrs)\.|(?<=\b[dm][rs])\.|(?<=\b\w)\.(?= \w)",
            "",
            text,
        )
        if asked
        else text
    )
    bare = re.match(rf"\s*({_WORD}(?: {_WORD}){{0,4}})\s*(?:$|[,.!])", text) if asked else None
    if (
        bare
        and (words := _leading_name(bare[1]))
        and not {*WEEKDAYS, "tomorrow", "today", "later", "earlier", "instead"}
        & set(bare[1].casefold().split())
    ):
        whole = " ".join(words)
        return whole, text[bare.start(1) + len(whole) :]
    return "", text


def _leading_name(text: str) -> list[str]:
    words = text.split()
    return words[: next((n for n, word in enumerate(words) if _NO_NAME.fullmatch(word)), len(words))]
