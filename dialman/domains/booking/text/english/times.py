"""The times of day, parts of the day and lengths of time that a line names."""

import re
from collections.abc import Sequence

from dialman.domains.booking.names import clock, minutes_of
from dialman.domains.booking.text.english.line import NUMBER, TIME, Line, Mention
from dialman.language.clock import time_at

NOON = 12 * 60
HALVES = ("morning", "afternoon", "evening", "night")
PARTS = {
    "early morning": "..09:59",
    "mid morning": "10:00..11:00",
    "late morning": "10:30..11:59",
    "morning": "..11:59",
    "early afternoon": "12:00..14:29",
    "mid afternoon": "14:00..15:30",
    "late afternoon": "15:30..17:59",
    "afternoon": "12:00..17:59",
    "early evening": "17:00..19:00",
    "evening": "17:00..",
    "night": "18:00..",
    "before lunch": "..11:59",
    "after lunch": "13:00..",
    "lunch": "12:00..13:59",
    "middle of the day": "11:00..13:59",
    "after work": "17:00..",
    "before work": "..08:59",
    "after school": "15:30..",
    "school hours": "09:30..14:30",
}
_ANY_PART = "|".join(PARTS).replace(" ", " ?(?:in the |the |my |your )?")
_PART = rf"(?:the )?(?P<part>{_ANY_PART})(?:s| ?times?| break| hour)?"
_LENGTH = (
    r"(?P<length>(?:a )?half (?:an )?hour|(?:a )?quarter of an hour|(?:an|1) hour and a half"
    r"|(?P<count>an|a|another|\d{1,3}(?:\.5)?) (?P<unit>hours?|min(?:ute)?s?))"
)
_BEFORE_A_TIME = ("", "at", "about", "around", "by", "before", "after", "until", "say", "it")
_AFTER_A_TIME = re.compile(r"\W?|<.*|on|please|is|but|and|if|for|with")
_USUAL_OPENING = (8 * 60, 19 * 60)


def read_times(line: Line, held: Sequence[str]) -> None:
    """The terms of a time are its readings: two where it could be before or after noon."""
    line.take(
        r"\d\d? \d (?:morning|afternoon)",
        lambda _: Mention(TIME, "noon", question="Which time did you mean?"),
    )
    line.take(rf"{_LENGTH}(?! (?:past|to) \d)", lambda match: Mention(TIME, "hour", shift=_minutes(match)))
    if len(hours := {time[:2] for time in held}) == 1:  # "half past" is of the hour that was put
        line.text = re.sub(r"\b(half|quarter|20|10) past(?! \d| noon)", rf"\1 past {min(hours)}", line.text)
    _read_clock(line)
    mark = Line.MARK.pattern
    line.take(
        rf"(?P<length>{mark}) (?P<way>later|earlier|sooner|after|before)(?: that| then| (?P<start>{mark}))?",
        lambda match: _counted(line, match),
    )
    line.take(r"(?:the )?same time", lambda _: Mention(TIME, "then", shift=0))
    line.take(_PART, _part)


def _minutes(match: re.Match[str]) -> int:
    if not match["count"]:
        return 15 if "quarter" in match[0] else 90 if "and" in match[0] else 30
    count = 1 if match["count"].isalpha() else float(match["count"])
    return int(count * (60 if match["unit"].startswith("h") else 1))


def _read_clock(line: Line) -> None:
    tokens, marked, at = line.text.split(), list[str](), 0
    while at < len(tokens):
        token, time = tokens[at], time_at(tokens, at)
        if (
            token in ("5", "10")
            and "".join(marked[-1:]) not in _BEFORE_A_TIME
            and "to" in tokens[at + 1 : at + 2]
        ):
            is_clock = token == "5" and "".join(tokens[at + 2 : at + 3]) in ("1", "2", "3", "4")
            time = time if is_clock else time_at([token], 0)  # "I work 10 to 6"
        end = at + (time.length if time else 1)
        if time and "".join(tokens[end : end + 1]) in HALVES:
            end += 1
        terms = tuple(clock(reading % (2 * NOON)) for reading in time.readings) if time else ()
        if (
            time
            and "".join(marked[-1:]) in HALVES
            and _AFTER_A_TIME.fullmatch("".join(tokens[end : end + 1]))
        ):
            token = line.mark(
                Mention(TIME, "noon", terms), " ".join([marked.pop(), *tokens[at:end]])
            )  # "evening 6"
        elif token.isdecimal() and end == at + 1:
            token = line.mark(Mention(NUMBER, token, terms), token)
        elif time:
            token = line.mark(Mention(TIME, "noon", terms), " ".join(tokens[at:end]))
        marked.append(token)
        at = end
    line.text = " ".join(marked)


def _counted(line: Line, match: re.Match[str]) -> Mention | None:
    """As in "an hour later" and "half an hour before 3"."""
    length, start = line.found[match["length"]], line.found.get(match["start"])
    if length.kind != TIME or not length.shift or (start and start.kind not in (TIME, NUMBER)):
        return None
    shift = length.shift if match["way"] in ("later", "after") else -length.shift
    if start:
        return Mention(TIME, "noon", tuple(clock(minutes_of(term) + shift) for term in start.terms))
    return Mention(TIME, "then", shift=shift)


def _part(match: re.Match[str]) -> Mention:
    said = re.sub(r"\b(?:in|the|my|your)\b| ", "", match["part"])
    term = next(term for part, term in PARTS.items() if re.sub(" the | ", "", part) == said)
    return Mention(
        TIME, "morning" if match[0] in HALVES else "mornings", (term,)
    )  # the first may be a greeting


def likelier(readings: Sequence[str], parts: Sequence[str], opening: Sequence[str]) -> str:
    """Of 7 am and 7 pm, the one in a part of the day that was named, or else nearer to an opening time."""
    early, late = readings[0], readings[-1]
    spans = [part.split("..") for part in parts]
    within = [
        time
        for time in readings
        if any((first or "05:00") <= time <= (last or "22:00") for first, last in spans)
    ]
    if len(within) == 1:
        return within[0]
    starts = [minutes_of(time) for time in opening] or _USUAL_OPENING
    before, after = (min(abs(minutes_of(time) - start) for start in starts) for time in (early, late))
    is_late = after < before if max(before, after) > 30 and before != after else early < "08:00"
    return late if is_late else early
