"""What each mention comes to, given its role and the rest of the line: a slot, and values or ranges of it."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from dialman.domains.booking.diary.wishes import FINISHED_BY
from dialman.domains.booking.names import clock, is_day, minutes_of
from dialman.domains.booking.text.english.dates import numbered, one_day
from dialman.domains.booking.text.english.heard import Heard, family_of
from dialman.domains.booking.text.english.line import DAY, DETAIL, NOT_CAUGHT, NUMBER, TIME, Mention
from dialman.domains.booking.text.english.setting import Setting
from dialman.domains.booking.text.english.times import likelier
from dialman.domains.booking.text.english.words import THING
from dialman.language.tagger import Word
from dialman.language.tokens import WEEKDAYS
from dialman.text import nearest

BOUNDS = ("after", "beyond", "from", "before", "by", "done", "since", "till")
# After these, "one" is a pronoun.
_BEFORE_A_PRONOUN = re.compile(
    "me|us|there|find|book|get|have|got|want|need|like|make|for|just|only|good|new|which|whichever|any|either"
)
_WHAT_IS_LEFT = {"before": "from", "after": "by"}  # to rule out "before 2" is not to rule out 2
_FURTHEST = 1440  # days or minutes by which anything is shifted
ASIDES = family_of("mention")


class Named(NamedTuple):
    word: Word
    role: str
    slot: str
    terms: tuple[str, ...]  # alternatives
    question: str = ""
    weekday: str = ""
    shift: int | None = None  # days or minutes, where there is nothing yet to count them from


def is_exact(term: str) -> bool:
    return ".." not in term and not term.startswith(FINISHED_BY) and term not in WEEKDAYS


def stepped(value: str, steps: int) -> str:
    """So many days or minutes on."""
    return (
        str(date.fromisoformat(value) + timedelta(steps))
        if is_day(value)
        else clock(minutes_of(value) + steps)
    )


def named_in(heard: Heard, setting: Setting, *, moving: bool) -> list[Named]:
    """While `moving`, a shift is left to be counted from the old booking."""
    found = list(_each_named(heard, setting))
    _extend_refusal(found, heard)
    _take_corrections(found, heard, setting)
    for place, named in enumerate(found):
        if named.shift is not None and named.role not in ASIDES:
            nearest_first = [
                *reversed(found[:place]),
                *(later for later in found[place:] if later.role != "want"),
            ]
            anchors = [other for other in nearest_first if other.slot == named.slot and other.terms]
            if named.slot == setting.time and setting.held(named.slot):  # "the same time" is no part of a day
                anchors = [other for other in anchors if is_exact(other.terms[0])]
                # In "I have a party at 12, so half an hour earlier", it is the booking that moves.
                anchors = [other for other in anchors if other.role != "busy" or not named.shift]
            # "The 6th" is read as a day to come, which it is not in "she had it on the 6th".
            is_misdated = any(
                other.role == "mention" and heard.is_past(other.word) and other.terms[0] > str(setting.today)
                for other in anchors
                if other.slot == setting.day
            )
            if abs(named.shift) > _FURTHEST or is_misdated:
                found[place] = named._replace(question=NOT_CAUGHT, shift=None)
            elif not moving or named.role in BOUNDS or (anchors and anchors[0].role != "old"):
                found[place] = _counted(named, anchors, setting)
                if (
                    anchors
                    and anchors[0].role == "want"
                    and named.shift
                    and heard.beside(named.word, -1) != "or"
                ):
                    found[found.index(anchors[0])] = anchors[0]._replace(
                        role="old"
                    )  # it only served to count from
    return found


def _extend_refusal(found: list[Named], heard: Heard) -> None:
    """In "I can't do today, tomorrow or Friday", a list that ends its sentence is all ruled out."""
    for start, first in enumerate(found):
        if first.role != "not" or heard.beside(first.word, -1) not in ("do", "make", "manage"):
            continue
        end = start
        while end + 1 < len(found) and found[end + 1].slot == first.slot:
            if not {*heard.between(found[end].word, found[end + 1].word)} <= {",", "or", "nor", "and"}:
                break
            end += 1
        joints = heard.between(found[end - 1].word, found[end].word) if end > start else []
        if {*joints} - {","} and heard.beside(found[end].word, 1) in ("", "."):
            found[start : end + 1] = [named._replace(role="not") for named in found[start : end + 1]]


def _take_corrections(found: list[Named], heard: Heard, setting: Setting) -> None:
    """In "the 14th, no the 15th", the second is wanted in place of the first, and is not refused."""
    for place, (first, second) in enumerate(pairwise(found)):
        joints = {word for word in heard.between(first.word, second.word) if word.isalpha()}
        is_correction = "no" in joints and joints <= {"no", "actually", "sorry", "wait", "oh", "on", "at"}
        are_alike = first.slot == second.slot and all(map(is_exact, (*first.terms, *second.terms)))
        is_correction &= setting.is_timing(first.slot)  # "a cut, no colour" corrects nothing
        is_last = all(later.slot != second.slot for later in found[place + 2 :])
        if (
            is_correction
            and are_alike
            and is_last
            and first.role in ("want", "mention")
            and second.role == "not"
        ):
            found[place : place + 2] = first._replace(role="old"), second._replace(role="want")


def _each_named(heard: Heard, setting: Setting) -> Iterator[Named]:
    for word in heard.words:
        role, mention = heard.roles[word], heard.mentions.get(word)
        if role == "who" and not mention and (named := _person(word, setting)):
            yield named
        if not mention or mention.kind == DETAIL or role == "name":
            continue
        role = "want" if role in ("count", "pick") else role  # unless it proves to be that
        if mention.kind == NUMBER and not (mention := _as_timing(word, heard, setting)):
            continue
        slot = {DAY: setting.day, TIME: setting.time}.get(mention.kind, mention.slot)
        terms, shift = mention.terms, mention.shift
        if mention.kind == TIME and len(terms) == 2:
            terms = (_reading(terms, role, heard, setting),)
        if shift and word.text != "then" and role not in ASIDES:  # a bare length, as in "back half an hour"
            shift, role = -shift if role.startswith("earlier") else shift, "want"
        if role == "before" and "end of" in mention.said:
            role = "by"  # the end is then a moment, and not the last few days
        if role == "not" and mention.kind == TIME and is_exact("".join(terms)):
            role = _WHAT_IS_LEFT.get(heard.beside(word, -1), role)
        weekday = mention.weekday
        if mention.kind == DAY and not setting.dated and not any(map(str.isdigit, mention.said)):
            weekday = weekday or next((day for day in WEEKDAYS if day in mention.said), "")
        if slot:
            yield Named(word, role, slot, terms, mention.question, weekday, shift)


def _person(word: Word, setting: Setting) -> Named | None:
    """A name that the scenario does not have, unless it is a slip for one."""
    if not (setting.resource and word.text.isalpha()) or word.text in ("dr", "doctor", "mr", "mrs"):
        return None
    close = nearest(word.text, setting.values[setting.resource], 1, 0.75)
    question = "" if close else f"I have nobody called {word.text.title()}. {setting.which(setting.resource)}"
    return Named(word, "want", setting.resource, tuple(close), question)


def is_count(word: Word, heard: Heard, setting: Setting) -> bool:
    """A bare number that answers "How many?" is one too."""
    is_bare = word.value is not None and heard.roles[word] in ("want", "mention") and not _is_led(word, heard)
    is_asked = (
        bool({*setting.focus} & {*setting.counted}) and len(heard.words) < 6 and not heard.playing("count")
    )
    return heard.roles[word] == "count" or (is_bare and is_asked)


def _is_led(word: Word, heard: Heard) -> bool:
    return heard.beside(word, -1) in ("at", "around", "about", "by")


def _as_timing(word: Word, heard: Heard, setting: Setting) -> Mention | None:
    """A bare number is a time, unless the day was asked for or it can be no time."""
    mention, role = heard.mentions[word], heard.roles[word]
    is_for = heard.beside(word, -1) == "for" and heard.beside(word, 1) not in (
        "people",
        "persons",
        "of",
        THING,
    )
    if is_count(word, heard, setting) and (setting.counted or not is_for):
        return None
    if role in ASIDES and role not in ("old", "else") and heard.is_sure(word) and not _is_led(word, heard):
        return None
    if mention.said == "1" and heard.beside(word, 1) in ("s", "is", "has") and not _is_led(word, heard):
        return None  # as in "one's stopped working"
    if mention.said == "1" and role not in BOUNDS and _BEFORE_A_PRONOUN.fullmatch(heard.beside(word, -1)):
        return None
    has_day = any(other.kind == DAY for other in heard.mentions.values())
    is_day_asked = (
        setting.day in setting.focus and role == "want" and not has_day and not _is_led(word, heard)
    )
    if setting.dated and (is_day_asked or not mention.terms) and len(mention.said) < 3:
        return one_day(numbered(int(mention.said), setting.today, setting.held_day))
    return mention._replace(kind=TIME, question="" if mention.terms else NOT_CAUGHT)


def _reading(readings: tuple[str, ...], role: str, heard: Heard, setting: Setting) -> str:
    parts = [
        mention.terms[0]
        for word, mention in heard.mentions.items()
        if mention.kind == TIME and heard.roles[word] == "want" and ".." in "".join(mention.terms)
    ]
    opening = setting.values.get(setting.time, ())
    if role in BOUNDS and role != "since" and not parts and readings[0] <= min(("07:59", *opening)):
        return readings[1]  # "after 7" would bound nothing in the morning
    return likelier(readings, parts, opening)


def _counted(named: Named, anchors: list[Named], setting: Setting) -> Named:
    shift, held = named.shift or 0, setting.held(named.slot)
    if named.slot == setting.day and setting.refused_day and shift:
        held = [str(setting.refused_day)]
    start = anchors[0].terms[0] if anchors else held[-(shift > 0)] if held else ""
    if not start and named.slot == setting.day and named.word.text != "then":
        return named._replace(role="from", terms=(str(setting.today + timedelta(shift)),), shift=None)
    if not start[:1].isdigit() or (named.slot == setting.time and ".." in start and shift):
        return named._replace(question=NOT_CAUGHT, shift=None)
    ends = [end and stepped(end, shift) for end in start.split("..")]
    if len(ends) == 2 and is_day(ends[0]) and abs(shift) < 7 and shift:  # the day after a week
        ends = [ends[shift > 0]]
    return named._replace(terms=("..".join(ends),), shift=None)
