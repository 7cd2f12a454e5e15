"""Wishes that name no value: "the second one", "a bit later", "anyone", "as soon as possible"."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from dialman.domains.booking.diary.wishes import ANY, EARLIEST, LATEST, ON
from dialman.domains.booking.text.english.bounds import are_apart
from dialman.domains.booking.text.english.heard import Heard
from dialman.domains.booking.text.english.line import ORDINALS
from dialman.domains.booking.text.english.named import stepped
from dialman.domains.booking.text.english.setting import Setting
from dialman.language.tagger import Word

_PLACES = {word: place for place, word in enumerate(ORDINALS)}
_PLACES |= dict.fromkeys(("former", "earlier", "earliest"), 0)
_PLACES |= dict.fromkeys(("latter", "later", "latest", "last"), -1)
_HOURS = {"early": "..10:59", "first": "..10:59", "late": "15:00.."}
_NOT_TOO = {"later": "10:00..", "earlier": "..15:00"}  # where there is no time to be later or earlier than
_PEOPLE = re.compile(r"who\w*|(?:any|some)(?:one|body)|her|him|person")
_TIMES = re.compile(r"when\w*|anytime|times?|slots?|hours?|then")
_NEAR = re.compile(r"close|closest|near")
_DAYS = re.compile(r"days?|dates?")


class Picked(NamedTuple):
    values: dict[str, str]
    words: Sequence[Word] = ()
    question: str = ""


def picked(heard: Heard, setting: Setting, words: Sequence[Word]) -> Picked:
    """One of the values on offer, by its place."""
    for slot, values in setting.offers.items():
        for word in words:
            said = heard.said(word)
            # "The second" is a date only where such a date is on offer, or where few enough values are.
            nth = re.fullmatch(r"the ([1-4])th", said) if heard.roles[word] in ("want", "pick") else None
            if nth and (int(nth[1]) > len(values) or any(value.endswith(f"-0{nth[1]}") for value in values)):
                continue
            if nth or (
                heard.roles[word] == "pick" and (said in _PLACES or said == "middle" or said.isdecimal())
            ):
                number = nth[1] if nth else said
                place = int(number) - 1 if number.isdecimal() else _PLACES.get(said, len(values) // 2)
                if place >= len(values):
                    return Picked({}, [word], setting.which(slot, values))
                return Picked({slot: values[place]}, [word])
    return Picked({})


def vague_ranges(
    heard: Heard,
    setting: Setting,
    words: Sequence[Word],
    wanted: Mapping[str, Sequence[Sequence[str]]],
    *,
    moving: bool,
) -> Iterator[tuple[str, str]]:
    """Slots and terms for "early", "later" and the like, which give way to what the line says exactly."""
    for role in dict.fromkeys(heard.roles[word] for word in words if word not in heard.mentions):
        if role in _HOURS and setting.time and setting.time not in wanted:
            yield setting.time, _HOURS[role]
        elif role.startswith(("later", "earlier")):
            is_of_days = role.endswith("day") or setting.day in setting.offers or not setting.time
            slot, is_later = setting.day if is_of_days else setting.time, role.startswith("later")
            held = [] if moving and "request_errand" not in setting.kinds else setting.held(slot)
            if held:
                term = f"{stepped(held[-1], 1)}.." if is_later else f"..{stepped(held[0], -1)}"
            else:
                term = "" if is_of_days or moving else _NOT_TOO[role]
            said = [own for group in wanted.get(slot, ()) for own in group]
            if term and all(".." in own and ON not in own for own in said) and not are_apart([term, *said]):
                yield slot, term


def slots_meant(heard: Heard, setting: Setting, word: Word) -> list[str]:
    """Those that a word such as "anyone" or "day" stands for, or else those in question."""
    if meanings := setting.vocabulary.meanings(heard.said(word)):
        return [meanings[0].topic]
    if _TIMES.fullmatch(word.text):
        return [setting.time, *[setting.day] * (setting.day in setting.focus)]
    if _DAYS.fullmatch(word.text):
        return [setting.day]
    is_noun = heard.beside(word, -1) in ("any", "which", "another", "different", "other")
    if setting.resource and (_PEOPLE.fullmatch(word.text) or (is_noun and word.text not in ("one", "of"))):
        return [setting.resource]
    phones = [
        slot for slot, kind in setting.texts.items() if word.text in (kind, kind == "phone" and "number")
    ]
    return phones or setting.focus


def _bounded_end(slot: str, setting: Setting, wanted: Mapping[str, Sequence[Sequence[str]]]) -> str:
    """Where a range has only one limit, whether its earliest or its latest is next to that."""
    terms = [term for group in wanted.get(slot, ()) for term in group]
    term = "".join((terms or setting.last_said(slot, "wish_for", "provide_info"))[:1])
    return LATEST if term.startswith("..") else EARLIEST * term.endswith("..")


def open_terms(
    heard: Heard,
    setting: Setting,
    words: Sequence[Word],
    wanted: Mapping[str, Sequence[Sequence[str]]],
    exact: Collection[str],
) -> dict[str, str]:
    """By slot: any, the earliest or the latest."""
    near = [word for word in words if _NEAR.fullmatch(word.text) and heard.beside(word, -1) in ("as", "the")]
    words = [word for word in words if word not in near]
    terms, roles = dict[str, str](), {heard.roles[word] for word in words}
    ends = {slot: _bounded_end(slot, setting, wanted) for slot in (setting.day, setting.time)}
    if near:  # "as close to it as possible" is of the limit that was given
        slots = sorted((slot for slot in ends if ends[slot]), key=lambda slot: slot not in wanted)
        terms |= {slot: ends[slot] for slot in slots[:1]}
    elif (
        "latest" in roles and ends[setting.day] == LATEST and not (setting.day in wanted or setting.held_day)
    ):
        terms[setting.day] = LATEST  # with a deadline and no day yet, the first day is never what is meant
    for word in (word for word in words if heard.roles[word] == "any"):
        slots = slots_meant(heard, setting, word)
        is_aside = slots is setting.focus and setting.resource not in slots and {*wanted} - {*slots}
        terms |= {slot: ANY for slot in slots if slot not in wanted and not is_aside}
    if not setting.offers and (wanted or all(map(setting.is_timing, setting.focus))):
        picks = {_PLACES.get(word.text) for word in words if heard.roles[word] == "pick"}
        roles |= {"earliest"} if 0 in picks else {"latest"} if -1 in picks else set()
    is_of_the_day = setting.time in setting.focus or setting.is_checking
    if ("soonest" in roles and setting.time not in setting.focus) or (
        "earliest" in roles and not is_of_the_day
    ):
        terms |= {setting.time: LATEST if "latest" in roles else EARLIEST, setting.day: EARLIEST}
    elif order := EARLIEST if roles & {"soonest", "earliest", "first"} else LATEST * ("latest" in roles):
        terms[setting.time or setting.day] = order
    return {slot: term for slot, term in terms.items() if slot and slot not in (*exact, *setting.texts)}
