"""One spelling for each slot and value, however it was typed or saved."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime

from dialman.text import folded, harmless

_CLOCK = re.compile(r"(\d{1,2})(?:[:.h](\d\d)(?::00)?)? ?(?:([ap])\.?m\.?)?")
_DAY = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ t]00:00(?::00)?)?")
_OTHER_DAY = re.compile(r"(\d\d?|[a-z]{3,9})[-/.](\d\d?|[a-z]{3,9})[-/.](\d\d){1,2}")
_BARE_TIME = re.compile(r"(\d\d?):[0-5]\d(?::00)?")
FIRST_USUAL_HOUR = 6  # an earlier one is more likely to be of the afternoon
TIME = re.compile(r"([01]\d|2[0-3]):[0-5]\d")


def minutes_of(time: str) -> int:
    return int(time[:2]) * 60 + int(time[3:])


def clock(minutes: int) -> str:
    """A time of day, held within the day."""
    hour, minute = divmod(min(max(minutes, 0), 24 * 60 - 1), 60)
    return f"{hour:02}:{minute:02}"


def slot_name(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", folded(text)))


def value_name(value: object) -> str:
    """Lower case, with hyphens for what an act cannot hold, and times as 09:30."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = " ".join(folded(str(value)).split())
    if (match := _CLOCK.fullmatch(text)) and (":" in text or match[3]):
        hour = int(match[1])
        if match[3] and 1 <= hour <= 12:
            hour = hour % 12 + 12 * (match[3] == "p")
        return f"{hour:02}:{match[2] or '00'}"
    if match := _DAY.fullmatch(text):
        return f"{match[1]}-{match[2]:0>2}-{match[3]:0>2}"
    return re.sub(r"[\s,;=_]+", "-", text).strip("-") if re.search(r"[\s,;=_]", text) else text


def spellings(word: str) -> list[str]:
    """The names that `word` may stand for, the likeliest first: 9.30 and 930 may be times, and 4.0 is 4."""
    name = value_name(word)
    found = [name, name.removesuffix(".0")]
    if match := re.fullmatch(r"(\d\d?)[.:h]?(\d\d)?", name):
        hour, minute = int(match[1]), match[2] or "00"
        found += [f"{hour:02}:{minute}", *([f"{hour + 12}:{minute}"] if 1 <= hour <= 7 else [])]
    return found


def afternoon_doubt(written: Sequence[str], *, padded_too: bool) -> tuple[int, str] | None:
    """The place of a time, such as 1:00 after 12:00, that may be on a 12-hour clock, and what to ask.

    A spreadsheet turns a typed 1:00 into 01:00, so in a table the `padded_too` are in doubt.
    """
    bare = {place: found[1] for place, text in enumerate(written) if (found := _BARE_TIME.fullmatch(text))}
    hours = set(map(int, bare.values()))
    if hours & {0, 23}:  # open round the clock
        return None
    for place, hour in bare.items():
        name, padded = value_name(written[place]), len(hour) == 2
        if padded and (max(hours) > 12 or not padded_too):
            continue
        follows_later = not padded and any(value_name(text) > name for text in written[:place])
        if 1 <= int(hour) < FIRST_USUAL_HOUR or (1 <= int(hour) <= 7 and follows_later and max(hours) <= 12):
            choice = f"{name} or {int(hour) + 12}{name[2:]}"
            return (
                place,
                f"{written[place]} may be {choice}. Write times with am or pm, or on the 24-hour clock.",
            )
    return None


def is_name(name: str) -> bool:
    return bool(name) and harmless(name) == name


def iso_day(name: str, *, month_first: bool) -> str | None:
    """A day such as 25/3/2030, 25-mar-30 or march-25-2030 as 2030-03-25. With dots, the day comes first."""
    if not _OTHER_DAY.fullmatch(name):
        return None
    numeric = "%m %d" if month_first and "." not in name else "%d %m"
    for order in (numeric, "%d %b", "%d %B", "%b %d", "%B %d"):
        for year in ("%Y", "%y"):
            with suppress(ValueError):
                return datetime.strptime(re.sub("[-/.]", " ", name), f"{order} {year}").date().isoformat()
    return None


def is_day(name: str) -> bool:
    try:
        return bool(_DAY.fullmatch(name) and date.fromisoformat(name))
    except ValueError:
        return False
