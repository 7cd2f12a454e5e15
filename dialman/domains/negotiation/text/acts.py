"""The kinds of act as people meet them: their short forms, their help, and their meaning in plain words."""

from collections.abc import Sequence
from typing import NamedTuple

from dialman.acts import ActKinds, Argument
from dialman.domains.negotiation.game.table import KINDS

OR = Argument("", "or")
PLACES = ("first", "second", "third")  # of packages to choose from
SHORT_FORMS = {
    "argue": "provide_argument",
    "argument": "provide_argument",
    "rebut": "rebut_argument",
    "ack": "acknowledge",
    "propose": "offer",
    "release": "release_turn",
    "pass": "release_turn",
    "ask": "ask_preference",
    "state": "state_preference",
    "prefer": "state_preference",
    "walk": "walk_away",
}


class Kind(NamedTuple):
    takes: str  # what follows it in an example: an offer, an option, an issue or nothing
    help: str
    bare: str  # in plain words, with nothing after it
    about: str = ""  # and with what follows it in place of the braces


ACTS = {
    "offer": Kind("offer", "Put an offer on the table, in place of the last one.", "", "offer {}"),
    "accept": Kind("", "Take their offer. With no offer, agree with their argument.", "accept", "accept {}"),
    "reject": Kind("", "Turn their offer down. With no offer, disagree with their argument.", "reject"),
    "provide_argument": Kind(
        "option",
        "Argue for an option. Arguments can persuade. Short: argue.",
        "give a reason",
        "argue for {}",
    ),
    "elaborate": Kind("", "Say more about your own argument.", "add to the argument"),
    "rebut_argument": Kind("", "Answer their argument. Short: rebut.", "answer their argument"),
    "ask_preference": Kind(
        "issue",
        "Ask how much an issue matters to them. Short: ask.",
        "ask what matters most",
        "ask how much they care about {}",
    ),
    "ask_reason": Kind(
        "issue", "Ask why they want that. The issue is optional.", "ask why", "ask why, on {}"
    ),
    "ask_offer": Kind(
        "issue", "Ask what they propose. The issue is optional.", "ask for an offer", "ask for an offer on {}"
    ),
    "ask_concession": Kind(
        "issue", "Ask them to move. The issue is optional.", "ask them to move", "ask them to move on {}"
    ),
    "state_preference": Kind(
        "issue",
        "Say that an issue matters most to you. Short: state.",
        "state a priority",
        "name {} as a priority",
    ),
    "state_indifference": Kind(
        "issue", "Say that an issue matters little to you.", "", "show flexibility on {}"
    ),
    "cite_alternative": Kind("", "Say that you have somewhere else to go.", "mention an alternative"),
    "threaten": Kind("", "Say that you will leave unless they move.", "threaten to leave"),
    "acknowledge": Kind("", "Show that you heard.", "acknowledge"),
    "greet": Kind("", "Say hello.", "say hello"),
    "small_talk": Kind("", "Say something friendly, or beside the point.", "make small talk"),
    "walk_away": Kind("", "End the dialogue with no deal.", "walk away with no deal"),
    "release_turn": Kind("", "Pass, saying nothing. Short: pass.", "pass"),
}
ABOUT_AN_ISSUE = tuple(kind for kind, act in ACTS.items() if act.takes == "issue")
ACT_KINDS = ActKinds(frozenset(KINDS), frozenset(kind for kind, act in ACTS.items() if act.takes))


def alternatives(arguments: Sequence[Argument]) -> list[tuple[Argument, ...]]:
    """An offer's arguments, divided at each `or`. An option may have that name too, where it comes first."""
    parts: list[tuple[Argument, ...]] = [()]
    for argument in arguments:
        if argument == OR and parts[-1]:
            parts.append(())
        else:
            parts[-1] += (argument,)
    return parts
