"""What a caller wants done with a booking from an earlier call."""

import re

from dialman.domains.booking.text.call.errands import CANCEL, CHECK, MOVE
from dialman.domains.booking.text.english.heard import Heard
from dialman.domains.booking.text.english.line import VALUE
from dialman.domains.booking.text.english.named import BOUNDS
from dialman.domains.booking.text.english.setting import Setting

ERRAND_QUESTIONS = frozenset(["request_reference", "request_errand", "confirm_cancellation"])
_LABELS = ("cancel", "move", "check")
_SUSPECTED = 0.35  # a second booking by mistake is worse than a needless question for the reference
_OF_A_BOOKING = re.compile(
    r"\b(?:mov|chang|resched|rearrang|rebook|push|swap|switch|shift|postpon|delay|amend|alter|put|book(?:ed|ing)"
    r"|appointment|appt|slot|reserv|forward|back|earlier|later|instead|another (?:day|time|date)"
    r"|different|make|due|down)"
)
_DETAIL = r"(?<!reference )(?<!booking )(?:number|phone|mobile|(?:sur)?name)"
_AMENDING = re.compile(
    rf"\b(?:change|update|correct|amend|fix|new|wrong|different) (?:(?:the|my|contact) )*{_DETAIL}\b"
    rf"|\b{_DETAIL}(?: on \w+)? (?:is wrong|has changed|is now|should be)\b"
)
_CHANGING = ("want", *BOUNDS, "later", "earlier", "laterday", "earlierday", "soonest")


def errand_in(heard: Heard, setting: Setting, *, referenced: bool) -> str:
    """The kind of the act, or nothing. While a booking is being made, "cancel it" and "move it" are about that."""
    stretches = [stretch for stretch in heard.stretches if stretch.chance(*_LABELS) > _SUSPECTED]
    labels = {max(_LABELS, key=stretch.chance) for stretch in stretches}
    if setting.has_reference and any("cancel" in stretch.text for stretch in heard.doing("leave")):
        labels.add("cancel")  # it is read back first, so one who only meant to give up can say no
    if "cancel" in labels and _is_taken_back(heard):
        labels = labels - {"cancel"} | {"check"}
    olds = [heard.mentions.get(word) for word in heard.playing("old")]
    is_asked = bool(setting.kinds & ERRAND_QUESTIONS)
    is_earlier = "check" in labels or (labels and any(not old or old.kind == VALUE for old in olds))
    is_called_off = setting.has_reference and "cancel" in labels
    if setting.is_underway and not (is_asked or referenced or is_earlier or is_called_off):
        return ""
    if "confirm_cancellation" in setting.kinds and _wants_another_time(heard):
        return MOVE  # with a yes too, since the old time is then kept until there is a new one
    if heard.doing("another") and not labels & {"cancel", "move"}:
        return ""
    is_known = setting.kinds & {"request_errand", "confirm_cancellation"}
    has_one = labels or referenced or (any(olds) and not heard.doing("keep")) or is_known
    # "I only want the time" asks for no other time.
    changes = heard.playing(*_CHANGING) or (heard.playing("other") and is_known)
    if "move" in labels or (has_one and changes and not heard.doing("yes", "keep")):
        # "I've got a puncture, can I bring it in today?" moves only a bicycle.
        is_new = not (is_asked or referenced or setting.is_underway or has_a_booking(heard))
        return "" if is_new and "cancel" not in labels else MOVE
    return CANCEL if "cancel" in labels else CHECK * bool(labels and not is_asked)


def amends_details(heard: Heard, setting: Setting, *, referenced: bool) -> bool:
    """Whether an earlier booking is to have another name or number, and to stay where it is."""
    said = " ".join(map(heard.said, heard.words))
    is_of_old = referenced or "request_errand" in setting.kinds
    is_of_old = is_of_old or (
        not setting.is_underway and bool(re.search(r"\bmy (?:booking|appointment)", said))
    )
    is_more = any(word in heard.mentions for word in heard.playing(*_CHANGING)) or heard.doing("cancel")
    return is_of_old and bool(setting.texts and _AMENDING.search(said)) and not is_more


def has_a_booking(heard: Heard) -> bool:
    said = " ".join(word.text for word in heard.words)
    olds = [word for word in heard.playing("old") if not heard.is_past(word)]
    is_timed = any(word not in heard.mentions or heard.mentions[word].kind != VALUE for word in olds)
    return is_timed or bool(_OF_A_BOOKING.search(said))


def _wants_another_time(heard: Heard) -> bool:
    """ "Yes, the Friday one" only says which booking it is."""
    named = [word for word in heard.playing(*_CHANGING) if word in heard.mentions]
    return any(heard.beside(word, 1) != "one" for word in named) and not heard.doing("keep")


def _is_taken_back(heard: Heard) -> bool:
    """As in "my wife rang to cancel, but please don't"."""
    return [stretch.label for stretch in heard.doing("cancel", "keep")][-1:] == ["keep"]
