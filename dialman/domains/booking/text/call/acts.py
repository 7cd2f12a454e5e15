"""The acts that a call about real dates adds, and how free text is written in an act."""

import re
from urllib.parse import quote, unquote

from dialman.core.dialogue import Facts

CALLERS = {
    "wish_for": ("{day}=friday", "Caller: a weekday, a range such as 14:00..16:00, any, earliest or latest."),
    "rule_out": (
        "{day}=monday",
        "Caller: a value, a weekday, a range, or hours as in friday@..11:59, that will not do.",
    ),
    "ask_about": ("price", "Caller: ask for a fact, of the scenario or of its calendar."),
    "cancel_booking": ("", "Caller: cancel a booking from an earlier call."),
    "move_booking": ("", "Caller: move a booking from an earlier call. With time=+60, by so many minutes."),
    "check_booking": ("", "Caller: ask about a booking from an earlier call."),
    "book_another": (
        "",
        "Caller: make one more booking in this call. Wishes after this act are for that one.",
    ),
    "give_reference": ("k7m2q-x94tb", "Caller: say which booking that is."),
    "leave_unclear": (
        "^which_day%3f",
        "Caller: a line that needs this question, and any days or times it offers.",
    ),
}
RECEPTIONISTS = {
    "inform_about": ("price", "Receptionist: tell one of the scenario's facts."),
    "inform_full": ("", "Receptionist: say that nothing at all is free."),
    "confirm_exclusion": ("{day}=monday", "Receptionist: say back what will not do."),
    "inform_settled": ("", "Receptionist: say what was just booked or cancelled, and go on to the next."),
    "inform_kept": ("", "Receptionist: say that their earlier booking stays."),
    "request_reference": ("", "Receptionist: ask which booking to cancel or move."),
    "request_errand": ("", "Receptionist: ask whether to keep, move or cancel that booking."),
    "confirm_cancellation": ("", "Receptionist: read back the booking to cancel."),
    "ask_meaning": ("^which_day%3f", "Receptionist: ask that question, which withdraws any read-back."),
}
KINDS = CALLERS | RECEPTIONISTS
LONGEST_TEXT = 200


def help_for(day: str) -> Facts:
    return [(f"{kind} {words.format(day=day)}".strip(), meaning) for kind, (words, meaning) in KINDS.items()]


def as_word(text: str, longest: int | None = LONGEST_TEXT) -> str:
    """An act's words have no spaces or capitals, so "Sarah Jones" is `^sarah_^jones`."""

    def escaped(match: re.Match[str]) -> str:
        letter = match[0]
        if "A" <= letter <= "Z":
            return f"^{letter.lower()}"
        return {" ": "_", "_": "%5f"}.get(letter) or quote(letter, safe="", errors="replace").lower()

    return re.sub(r"[^a-z0-9+'.@-]", escaped, text[:longest])


def as_text(word: str) -> str:
    return unquote(re.sub(r"\^([a-z])", lambda match: match[1].upper(), word).replace("_", " "))
