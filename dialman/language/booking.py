"""A caller's or a receptionist's line as a turn of speech acts."""

import re
from collections.abc import Sequence

from dialman.acts import Act, Argument
from dialman.errors import UnclearError
from dialman.language import cues
from dialman.language.clauses import Clause, Mention, sole_meaning, which
from dialman.language.thesaurus import ORDINALS
from dialman.language.vocabulary import Meaning, Vocabulary, phrase
from dialman.text import listed

_GOODBYE = cues.cue(
    r"goodbye|see you|that (?:is|will be|would be) (?:all|it|everything)|all i need\w*|nothing (?:else|more)|have a (?:good|nice|great)|take care"
)
_GIVING_UP = cues.cue(
    r"never ?mind|forget (?:it|about it)|i give up|(?:call|try|ring) (?:back|again|later|elsewhere)|cancel (?:it all|everything|the whole)"
    r"|not (?:want|need) (?:an|the|to) (?:appointment|book\w*)|walk(?:ing)? away|hang(?:ing)? up"
)
_DECLINING = cues.cue(
    r"^(?:no|not)|not(?: \w+){0,2} (?:work|suit|right|correct|good|ok|possible|make|do|what|want|free|available)|neither|none of"
    r"|change|instead|actually|i (?:said|meant|am busy)|(?:something|anything|someone|anyone) else|another|different|too (?:early|late)"
)
_GO_AHEAD = cues.cue(
    r"^(?:yes|sure)|go ahead|book (?:it|that)|(?:i would|i will) (?:like|take|have) (?:that|it)|please do|you have it right|got it right"
)
_ANY = cues.cue(r"any\w*|either|whatever|whichever|whenever|not (?:mind|care|matter)")
_PLACES = {**ORDINALS, "earlier": 0, "earliest": 0, "soonest": 0, "later": -1, "latest": -1}
_PLACE = re.compile(
    rf"(?:^|\bthe )({'|'.join(_PLACES)})(?: one| option| slot| TOPIC| please| is| sounds| works| would|$)|\b(?:option|number) (\d)\b"
)
_BOOKING = cues.cue(
    r"shall i book|(?:i will|i have|let me|you are|that is|it is) (?:\w+ )?book\w*|booked|book (?:it|that|you)"
)
_CHECKING = cues.cue(
    r"(?:is that|that is) (?:right|correct)|(?:did )?you (?:say|said|mean)|to confirm|^(?:right|correct)$|^so|you (?:want|would like)"
)
_NOON = 12 * 60


def read_turn(clauses: Sequence[Clause], vocabulary: Vocabulary, after: Sequence[Act]) -> list[Act]:
    caller = "provide_info" in vocabulary.kinds
    acts = [Act("greet")] * cues.found(cues.GREETING, clauses)
    acts += (_caller if caller else _receptionist)(clauses, vocabulary, after)
    acts += [Act("thank")] * cues.found(cues.THANKS, clauses)
    if all(act.kind not in ("provide_info", "walk_away") for act in acts) and cues.found(_GOODBYE, clauses):
        acts.append(Act("goodbye"))
    if not acts and (cues.found(cues.HEARD, clauses) or all(map(cues.says_yes, clauses))):
        acts.append(Act("acknowledge"))
    return [act for act in acts if act.kind in vocabulary.kinds]


def _caller(clauses: Sequence[Clause], vocabulary: Vocabulary, after: Sequence[Act]) -> list[Act]:
    put: dict[str, list[str]] = {}  # the values that the partner has just offered or read back
    for act in after:
        for name, value in act.arguments:
            if name in vocabulary.topics and value not in put.setdefault(name, []):
                put[name].append(value)
    asked = {name or value for act in after if act.kind == "request_info" for name, value in act.arguments}
    choices = {name: values for name, values in put.items() if len(values) > 1}
    given, denied = _values(clauses, vocabulary, asked | choices.keys() or set(put), put)
    given = given or _chosen(clauses, choices)
    if not given and cues.found(_GIVING_UP, clauses):
        return [Act("walk_away")]

    checking = any(act.kind in ("confirm_explicit", "confirm_booking", "offer") for act in after) or not after
    changed = any(name in put and value not in put[name] for name, value in given.items())
    statements = [clause for clause in clauses if not clause.asked and not _GOODBYE.search(clause.text)]
    refuses = any(map(cues.is_bare_no, statements)) or (
        bool(put)
        and (
            denied
            or cues.found(cues.REFUSAL, statements)
            or cues.found(_DECLINING, [c for c in clauses if not _GOODBYE.search(c.text)])
        )
    )
    if given and not changed and not denied and all(name in put for name in given) and put:
        refuses = refuses and any(map(cues.is_bare_no, statements))
    acts = []
    if refuses or (changed and any(act.kind in ("confirm_explicit", "confirm_booking") for act in after)):
        acts.append(Act("confirm_neg"))
    elif not changed and not cues.has_reservation(clauses) and any(map(_says_yes, clauses)):
        if choices and not given:
            name, values = next(iter(choices.items()))
            raise which(vocabulary.topics[name], values)
        if (checking or (put and not asked)) and not choices and (put or not given):
            acts.append(Act("confirm_pos"))
            given = {name: value for name, value in given.items() if name not in put}
    if given:
        acts.append(Act("provide_info", _arguments(given, vocabulary)))
    return acts


def _says_yes(clause: Clause) -> bool:
    return cues.says_yes(clause) or (not clause.asked and bool(_GO_AHEAD.search(clause.text)))


def _arguments(values: dict[str, str], vocabulary: Vocabulary) -> tuple[Argument, ...]:
    return tuple(Argument(name, values[name]) for name in vocabulary.topics if name in values)


def _values(
    clauses: Sequence[Clause], vocabulary: Vocabulary, focus: set[str], put: dict[str, list[str]]
) -> tuple[dict[str, str], bool]:
    """The value given for each slot, and whether any was turned down."""
    possible: dict[str, list[str]] = {}
    denied, odd_time = False, False
    for clause in clauses:
        for mention in clause.options:
            # "No Tuesday" corrects; it does not deny.
            if (cues.is_denied(mention) and mention.before != " no ") or cues.is_left_behind(mention):
                denied = True
            elif not mention.meanings:
                odd_time = (
                    odd_time or ":" in mention.said or " " in mention.said or mention.before.endswith(" at ")
                )
            else:
                mention.narrow(focus)
                _note(mention, possible, vocabulary, alternative=mention.before.endswith(" or "))
    clock = next((meanings[0].topic for meanings in vocabulary.times.values()), None)
    if odd_time and clock and clock not in possible:
        raise which(vocabulary.topics[clock])
    _match_halves(possible, vocabulary)
    for name, values in possible.items():
        possible[name] = _nearest_to(put.get(name, []), values)
    given = {name: values[0] for name, values in possible.items() if len(values) == 1}
    if possible and not given:
        name, values = next(iter(possible.items()))
        raise which(vocabulary.topics[name], values)
    return given, denied


def _note(
    mention: Mention, possible: dict[str, list[str]], vocabulary: Vocabulary, *, alternative: bool
) -> None:
    """Two mentions of a slot narrow each other, as "Monday" and "morning" do. Failing that, the later counts."""
    if len(mention.topics) > 1 or mention.meanings[0].option is None:
        sole_meaning(mention, vocabulary)
    name = mention.topics[0]
    earlier, values = possible.get(name, []), [meaning.option or "" for meaning in mention.meanings]
    if alternative:
        possible[name] = list(dict.fromkeys(earlier + values))
    else:
        possible[name] = [value for value in values if value in earlier] or values


def _nearest_to(put: list[str], values: list[str]) -> list[str]:
    """Of several values, those just offered, or else those that share a word: "the afternoon" of that day."""
    words = {word for value in put for word in phrase(value)}
    return (
        [value for value in values if value in put]
        or [value for value in values if words & set(phrase(value))]
        or values
    )


def _match_halves(possible: dict[str, list[str]], vocabulary: Vocabulary) -> None:
    """A time tells which half of the day is meant, and the half tells which 9:30."""
    halves = {
        meaning: "morning" if minutes < _NOON else "afternoon"
        for minutes, meanings in vocabulary.times.items()
        for meaning in meanings
    }
    for name, values in possible.items():
        for value in values:
            for half in {"morning", "afternoon"} & set(phrase(value)):
                halves[Meaning(name, value)] = half
    known = [{halves.get(Meaning(name, value)) for value in values} for name, values in possible.items()]
    settled = {half for found in known if len(found) == 1 for half in found if half}
    for name, values in possible.items():
        possible[name] = [value for value in values if halves.get(Meaning(name, value)) in settled] or values


def _chosen(clauses: Sequence[Clause], choices: dict[str, list[str]]) -> dict[str, str]:
    """One of the values on offer, picked by its place."""
    for clause in clauses:
        place = _PLACE.search(clause.text)
        if place and not cues.NEGATION.search(clause.text):
            position = _PLACES[place[1]] if place[1] else int(place[2]) - 1
        elif _ANY.search(clause.text) and not (clause.asked or _DECLINING.search(clause.text)):
            position = 0
        else:
            continue
        for name, values in choices.items():
            if position >= len(values):
                raise UnclearError(f"Which do you mean: {listed(values)}?")
            return {name: values[position]}
    return {}


def _receptionist(clauses: Sequence[Clause], vocabulary: Vocabulary, after: Sequence[Act]) -> list[Act]:
    return []
