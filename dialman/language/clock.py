"""Times of day as people write them: 9:30, 930, "half past nine", "2 in the afternoon", "noon"."""

import re
from typing import NamedTuple

_HOUR = r"(?P<hour>2[0-3]|[01]?\d)"
_FORMS = [
    re.compile(
        rf"{form}(?P<clock> oclock| h)?(?: (?:in the |at |this )?(?P<half>morning|afternoon|evening|night))? "
    )
    for form in (
        rf"(?P<part>half|quarter|\d\d?)(?: minutes?)? (?P<side>past|after|to|till|before) {_HOUR}",
        rf"(?P<part>half) {_HOUR}",
        rf"{_HOUR}(?::|\.| h | oh? (?=\d )| (?=\d\d)|(?=\d\d))(?P<minute>[0-5]?\d)",
        _HOUR,
    )
]
_PARTS = {"half": 30, "quarter": 15}
_DAY_PARTS = ("morning", "afternoon", "evening", "night")


class Time(NamedTuple):
    length: int  # in tokens
    readings: tuple[int, ...]  # minutes after midnight: two where it could be before or after noon
    certain: bool  # it cannot be a plain number


def time_at(tokens: list[str], at: int) -> Time | None:
    if tokens[at] in ("noon", "midday"):
        return Time(1, (12 * 60,), True)
    if not tokens[at][0].isdigit() and tokens[at] not in _PARTS:
        return None
    text = " ".join(tokens[at : at + 8]) + " "
    for form in _FORMS:
        if not (match := form.match(text)):
            continue
        found = match.groupdict()
        minutes = int(found["hour"]) * 60 + int(found.get("minute") or 0)
        if part := found.get("part"):
            step = _PARTS.get(part) or int(part)
            if step % 5 or step > 30:
                continue  # "9 to 11" is a range
            minutes += -step if found.get("side") in ("to", "till", "before") else step
        previous = tokens[at - 1] if at else ""
        half = found["half"] or (previous if previous in _DAY_PARTS else None)
        early = minutes % 720
        if minutes >= 13 * 60 or (found["hour"].startswith("0") and not half):
            readings: tuple[int, ...] = (minutes,)
        elif half:
            readings = (early if half == "morning" else early + 720,)
        else:
            readings = (early, early + 720)
        marked = half or found["clock"] or part or found.get("minute") or previous in ("at", "around", "by")
        # The part of the day is left in the text, where it may name another slot.
        length = len(text[: match.start("half") if found["half"] else match.end()].split())
        return Time(length, readings, bool(marked))
    return None
