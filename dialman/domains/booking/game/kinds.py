"""The speech acts of a booking, and turns as lists of the paper's (speech act, task) pairs."""

from collections.abc import Iterable

from dialman.acts import Act

SOCIAL = ("greet", "thank", "acknowledge", "apologise", "small_talk", "goodbye")
_SHARED = (*SOCIAL, "walk_away", "release_turn")
KINDS = (
    (
        "request_info",
        "offer",
        "confirm_explicit",
        "confirm_implicit",
        "confirm_booking",
        "inform_unavailable",
        *_SHARED,
    ),
    ("provide_info", "confirm_pos", "confirm_neg", "request_info", "repeat_info", *_SHARED),
)
"""By side."""

GIVING = ("provide_info", "repeat_info")

SHORT_FORMS = {
    "provide": "provide_info",
    "inform": "provide_info",
    "repeat": "repeat_info",
    "accept": "confirm_pos",
    "reject": "confirm_neg",
    "request": "request_info",
    "ask": "request_info",
    "confirm": "confirm_explicit",
    "echo": "confirm_implicit",
    "read_back": "confirm_booking",
    "unavailable": "inform_unavailable",
    "ack": "acknowledge",
    "apologize": "apologise",
    "walk": "walk_away",
    "release": "release_turn",
    "pass": "release_turn",
}

HELP = {
    "provide_info": ("{whole}", "Patient: ask for one value or several, or change one. Short: provide."),
    "confirm_pos": ("", "Patient: yes. After a read-back, this books. Short: accept."),
    "confirm_neg": ("", "Patient: no. Name a slot to say which is wrong. Short: reject."),
    "request_info": ("{slot}", "Ask for a slot or, as the patient, what is free. Short: ask."),
    "repeat_info": ("{pair}", "Patient: say a value again."),
    "offer": ("{pair}", "Receptionist: offer free values. `offer {slot} 4` takes four from the calendar."),
    "confirm_implicit": ("{slot}", "Receptionist: say a value back, and go on. Short: echo."),
    "confirm_explicit": ("{slot}", "Receptionist: ask whether a value is right. Short: confirm."),
    "confirm_booking": ("", "Receptionist: read the whole booking back. Short: read_back."),
    "inform_unavailable": ("", "Receptionist: say that what they asked for is not free."),
    "greet": ("", "Say hello."),
    "thank": ("", "Say thank you."),
    "acknowledge": ("", "Show that you heard."),
    "apologise": ("", "Say sorry."),
    "small_talk": ("", "Make conversation."),
    "goodbye": ("", "Say goodbye. From a patient who says nothing else, this ends the dialogue."),
    "walk_away": ("", "End the dialogue with no booking."),
    "release_turn": ("", "Pass, saying nothing. Short: pass."),
}

Pair = tuple[str, str]
"""A speech act and its task: the name of a slot, or "" for none."""


def long_name(word: str) -> str | None:
    word = word.casefold().replace("-", "_")
    name = SHORT_FORMS.get(word, word)
    return name if name in HELP else None


def pairs(acts: Iterable[Act]) -> tuple[Pair, ...]:
    """A turn as an action. An offer of two options is two pairs, and a read-back is one."""
    return tuple((act.kind, task) for act in acts if act.kind != "release_turn" for task in _tasks(act))


def _tasks(act: Act) -> list[str]:
    named = [] if act.kind == "confirm_booking" else [name or word for name, word in act.arguments]
    return named or [""]
