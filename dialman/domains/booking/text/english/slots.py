"""The slot values that a line names, and those that it turns down."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from dialman.errors import UnclearError
from dialman.language import cues
from dialman.language.clauses import Clause, Mention, sole_meaning, which
from dialman.language.vocabulary import Meaning, Vocabulary, phrase

Values = dict[str, list[str]]
"""By slot. Several values are alternatives, or else all that a vague word could mean."""

_BUSY = cues.cue(r"i (?:am (?:busy|away|working|on holiday)|work|have a meeting)")
_PAST = cues.cue(r"i have (?:been|had)(?! (?:told|asked|hoping|meaning|wanting|trying))")
_UNIT = re.compile(r" ?(?:days|weeks|months|years|mornings|afternoons)\b")
_COMPANY = re.compile(r" ?(?:child|kid|friend|other|adult)")
_BOUNDS = (" before ", " after ", " until ")
_NOON = 12 * 60


class Named(NamedTuple):
    wanted: Values
    unwanted: Values


def values_in(
    clauses: Sequence[Clause], vocabulary: Vocabulary, focus: Collection[str], put: Values
) -> Named:
    """`focus` are the slots in question, and `put` the values that the partner has just named."""
    named, odd = Named({}, {}), set[str]()
    clock = [meanings[0].topic for meanings in vocabulary.times.values()][:1]
    for clause in clauses:
        for mention in clause.options:
            if _PAST.search(clause.text) or (mention.said.isdigit() and _UNIT.match(mention.behind)):
                continue
            if mention.said.isdigit() and mention.before.endswith(" and ") and _COMPANY.match(mention.behind):
                raise UnclearError("How many is that in all?")
            # "No Tuesday" corrects. It does not deny.
            denied = (cues.is_denied(mention) and mention.before != " no ") or cues.is_left_behind(mention)
            denied = denied or bool(_BUSY.search(clause.text))
            mention.narrow(focus)
            if mention.before.endswith(
                _BOUNDS
            ):  # the value next to such a word is not the one that is wanted
                odd.update(mention.topics or clock)
                continue
            if mention.meanings and mention.meanings[0].option is not None:
                _note(mention, named.unwanted if denied else named.wanted, vocabulary)
            elif not denied:
                timely = not mention.said.isdigit() or mention.before.endswith(" at ")
                odd.update(mention.topics or (clock if timely or len(clause.words) < 3 else []))
    for name in sorted(odd - named.wanted.keys()):
        raise which(vocabulary.topics[name])
    _match_halves(named.wanted, vocabulary)
    for values in named:
        values.update({name: _nearest_to(put.get(name, []), found) for name, found in values.items()})
    return named


def _note(mention: Mention, values: Values, vocabulary: Vocabulary) -> None:
    """Two mentions of a slot narrow each other, as "Monday" and "morning" do. Else the later counts."""
    if len(mention.topics) > 1:
        sole_meaning(mention, vocabulary)
    name = mention.topics[0]
    earlier, new = values.get(name, []), [meaning.option or "" for meaning in mention.meanings]
    if mention.before.endswith((" or ", " or at ", " or on ", " nor ")):
        values[name] = list(dict.fromkeys(earlier + new))
    else:
        values[name] = [value for value in new if value in earlier] or new


def _nearest_to(put: list[str], values: list[str]) -> list[str]:
    """Of several values, those just named, or else those that share a word: that day's "afternoon"."""
    if len(values) == 1:
        return values
    words = {word for value in put for word in phrase(value) if word.isalpha()}
    return (
        [value for value in values if value in put]
        or [value for value in values if words & set(phrase(value))]
        or values
    )


def _match_halves(wanted: Values, vocabulary: Vocabulary) -> None:
    """A time tells which half of the day is meant, and the half tells which 9:30."""
    halves = {
        meaning: "morning" if minutes < _NOON else "afternoon"
        for minutes, meanings in vocabulary.times.items()
        for meaning in meanings
    }
    for name, values in wanted.items():
        for value in values:
            for half in {"morning", "afternoon"} & set(phrase(value)):
                halves[Meaning(name, value)] = half
    known = [{halves.get(Meaning(name, value)) for value in values} for name, values in wanted.items()]
    settled = {half for found in known if len(found) == 1 for half in found if half}
    for name, values in wanted.items():
        wanted[name] = [value for value in values if halves.get(Meaning(name, value)) in settled] or values
