"""What a caller wants done with a booking from an earlier call."""

import re

from dialman.acts import Act, Argument
from dialman.domains.booking.text.call.english import intents
from dialman.domains.booking.text.call.english.stance import cue

_BOOKING = r"(?:\w+ )?(?:appointment|booking|reservation)"
_EARLIER = cue(rf"(?:my|existing|another|other) {_BOOKING}")
_HAS_ONE = cue(
    rf"(?:can not \w+(?: it)?(?: to| for)?|miss|about|check|confirm|(?:what \w+|when) is) (?:my|our) {_BOOKING}",
    rf"(?:my|our) {_BOOKING}(?: is| was)",
    r"(?:i am|we are|i was)(?: already)? (?:booked|down for|due in)(?! up| solid| all| until)",
    r"(?:i|we)(?: have)?(?: already)? booked",
    r"have (?:got )?an? \w+ booked",
    rf"(?:i|we)(?: already)? have (?:got )?an? (?:booking|{_BOOKING} with you)",
)
_HAS_SOMETHING = cue(rf"have (?:got )?an? {_BOOKING}")  # which may be with somebody else
_ONE_MORE = cue("another (?:one|appointment|booking)|as well|also|2th")
_CHANGING = cue(
    r"(?<!not )(?<!not want to )(?:move|change|shift|switch|swap|push|bring|instead|make it|later|earlier)",
    "can not (?:make|come|keep|do)",
)
_NEW = re.compile(r"\b(?:to|for|until) (?!move|change|re|make|come)(.*)")
_NEW_CLAUSE = re.compile(
    r".*\b(?:(?:can|could) (?:i|we|you)|(?<!not )make it|(?:how|what) about|but|so)\b(.*)"
)
_AMOUNT = re.compile(r"\b(half an|an?|\d\d?) (minute|hour|day|week)s?\b(?! (?:on|from|after|before)\b)")
_UNITS = {"minute": 1, "hour": 60, "day": 1, "week": 7}


def errand_in(text: str, *, referenced: bool, underway: bool, day: str, time: str) -> tuple[list[Act], str]:
    """The errand and the rest of the line, which leaves out what is said of the old booking, as that is no wish.

    `underway` says that a booking is being made or moved, and `day` and `time` name those slots.
    """
    moving, cancelling = intents.MOVING.search(text), intents.CANCELLING.search(text)
    has_one = _HAS_ONE.search(text) and not _ONE_MORE.search(text)
    if underway and not (referenced or (_EARLIER.search(text) and (moving or cancelling))):
        return [], "no" if cancelling else text.replace("move it", "change it")
    if not moving and cancelling:
        return [Act("cancel_booking")], ""
    if not moving and (referenced or has_one or _HAS_SOMETHING.search(text)):
        moving = _CHANGING.search(text)
    if not moving:
        return ([Act("check_booking")], "") if has_one else ([], text)
    after = text[moving.end() :]
    new = (
        _NEW.search(after) or _NEW_CLAUSE.match(after)
        if moving.re is intents.MOVING
        else _NEW_CLAUSE.match(text) or _NEW.search(after)
    )
    if new and moving.re is _CHANGING and not moving[0].startswith(("can", "make", "instead")):
        new = _NEW.search(after) or new
    rest = new[1] if new else ""
    shifts = {name: 0 for name, word in ((day, "day"), (time, "time")) if f"same {word}" in text}
    sooner, later = cue("earlier|sooner|forward").search(text), cue("later|back|postpone|delay").search(text)
    if (amount := _AMOUNT.search(text)) and bool(sooner) != bool(later):
        count = 0.5 if amount[1] == "half an" else int(amount[1]) if amount[1].isdigit() else 1
        name = day if amount[2] in ("day", "week") else time
        shifts[name] = int(count * _UNITS[amount[2]]) * (1 if later else -1)
        rest = cue("earlier|sooner|later").sub("", _AMOUNT.sub("", rest))
    arguments = tuple(Argument(name, f"{shift:+}") for name, shift in shifts.items() if name)
    return [Act("move_booking", arguments)], re.sub(r"(?:at |on )?(?:the )?same (?:day|time)", "", rest)
