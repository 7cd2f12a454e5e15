"""The last check of a line: words that look like part of a wish, and that no wish accounts for, get a question."""

import re
from collections.abc import Collection, Sequence

from dialman.domains.booking.text.english.doubts import ONE_AT_A_TIME, POSSIBLE
from dialman.domains.booking.text.english.heard import Heard
from dialman.domains.booking.text.english.line import NOT_CAUGHT, TIME
from dialman.domains.booking.text.english.named import BOUNDS
from dialman.domains.booking.text.english.setting import Setting
from dialman.domains.booking.text.english.weights import tagger
from dialman.language.tagger import Word

_LEADS = frozenset(["when", "whenever", "once", "after", "before"])
# Whatever the tagger makes of them, these are pieces of a time, a day or a person. Each ends a run of words.
_OF_A_TIME = re.compile(r"(?:(?:at|around|about|by) \w+ [ap]m|\b(?:pm|oclock|(?:half|quarter) (?:past|to)))$")
_OF_A_DAY = re.compile(
    r"\b(?:(?:next|following|that|of|the|wrong) (?:week|month|year)"
    r"|easter|christmas|half term|payday|(?<!\bon )holidays?)$"
)
_OF_A_PERSON = re.compile(
    r"\b(?:(?<!come )(?<!be )with (?:her|him)|(?:fe)?male"
    r"|(?:same|usual|other|with the|with a) (?:person|lady|woman|man|guy|girl))$"
)
_EXCEPTION = re.compile(
    r"(?:but|and|just|,) ((?:not|except) (?:this|that|the|on|at|in|during|when|with)\b[\w ]*?)(?: [,.!?]|$)"
)
_SHIFTS = ("later", "earlier", "laterday", "earlierday")


def unplaced(heard: Heard, setting: Setting, words: Sequence[Word], wanted: Collection[str]) -> str:
    """The question about a time that the code cannot work out, as "after Easter", or a service that is not offered."""
    services = setting.services
    is_bounded = heard.playing(*BOUNDS)
    questioned = [word for stretch in heard.doing("question") for word in stretch.words]
    for word in (word for word in words if word not in heard.mentions):
        is_explained = word.text in _LEADS and (setting.time in wanted or is_bounded)
        # As "after college" is by "so 4 onwards".
        is_explained = is_explained or (
            heard.beside(word, -1) in _LEADS and is_bounded and setting.time in wanted
        )
        is_garbled = re.fullmatch(r"\d+:\d+|slash", word.text) and word.labels["wish"] > POSSIBLE
        if is_garbled or (word.chance("when") > POSSIBLE and not is_explained):
            return NOT_CAUGHT
        is_aside = word in questioned and {*services} <= setting.given  # "do I need a patch test?"
        is_sought = heard.roles[word] == "what" and len(word.text) > 2 and not is_aside
        if is_sought and services and {*services}.isdisjoint(wanted):
            return f"I'm not sure that we do that. {setting.which(services[0])}"
        if (
            word.text == "both"
            and heard.roles[word] == "any"
            and (asked := [s for s in services if s in setting.focus])
        ):
            return f"{ONE_AT_A_TIME} {setting.which(asked[0])}"
    return ""


def unspent(heard: Heard, setting: Setting, words: Sequence[Word], wanted: Collection[str]) -> str:
    """The question about a piece of a wish, such as "pm" or "with her", whose slot the line has left open."""
    lacking = {setting.day, setting.time, setting.resource} - {"", *wanted}
    is_half = any(word.text == "between" and heard.beside(word, 1) != "now" for word in words)
    if (is_half and len(heard.playing(*BOUNDS)) == 1) or _is_torn(heard, words):
        return NOT_CAUGHT
    if exception := _unmet_exception(heard, words):
        return f"Sorry, I did not catch what you meant by '{exception}'. What would suit you?"
    run = ""
    for word in words:
        run = "" if word in heard.mentions else f"{run} {word.text}"
        if word.labels["wish"] < POSSIBLE:
            continue
        is_adrift = heard.roles[word] in _SHIFTS and not setting.is_underway
        is_strange = heard.roles[word] == "want" or (word.text.isalpha() and not tagger().knows(word.text))
        lead = run.split()[-3:-1] if is_strange else []  # as in "at elevin"
        is_last = re.fullmatch(r"\W*|please|on|with|for", heard.beside(word, 1))
        is_cut_short = is_last and (lead[-1:] == ["at"] or run.endswith((" at for", " at to", " at too")))
        if (
            (setting.time in lacking and (_OF_A_TIME.search(run) or is_cut_short))
            or (setting.day in lacking and (_OF_A_DAY.search(run) or lead == ["on", "the"]))
            or (is_adrift and {setting.day, setting.time} <= lacking)
        ):
            return NOT_CAUGHT
        has_choice = len(setting.values.get(setting.resource, ())) > 1
        if has_choice and setting.resource in lacking - setting.given and _OF_A_PERSON.search(run):
            return f"I'm not sure who you mean. {setting.which(setting.resource)}"
    return ""


def _is_torn(heard: Heard, words: Sequence[Word]) -> bool:
    """Whether it may be either earlier or later that is wanted."""
    if any(heard.mentions[word].kind == TIME for word in heard.playing("want") if word in heard.mentions):
        return False
    shifts = [word for word in words if heard.roles[word] in _SHIFTS]
    return any(not heard.is_sure(word) for word in shifts) and not any(map(heard.is_sure, shifts))


def _unmet_exception(heard: Heard, words: Sequence[Word]) -> str:
    """A clause such as "but not this one", in which no word plays a part."""
    marked = " ".join(
        "#" if heard.roles[word] != "stray" or word.labels["wish"] < POSSIBLE else word.text for word in words
    )
    exception = match[1] if (match := _EXCEPTION.search(marked)) else ""
    has_one_day = any(heard.mentions[word].day for word in heard.playing("want") if word in heard.mentions)
    return "" if has_one_day and exception.endswith(" one") else exception
