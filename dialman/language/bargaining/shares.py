"""Offers that divide units: "I take 2 food and you get all the water"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dialman.errors import UnclearError
from dialman.language import cues
from dialman.language.bargaining.terms import Term, Terms
from dialman.language.clauses import Clause
from dialman.language.vocabulary import Vocabulary

_FILLER = (
    r"(?: (?:of|the|my|your|those|extra|additional|more|(?:pack|unit|box|bundle|case|bottle|piece)\w*))*"
)
_AMOUNT = re.compile(
    r"\b(?:the rest(?! of (?:the )?TOPIC)|everything(?: else)?|the remainder|what is left"
    r"|(?:all (?:of )?(?:the )?)?(?P<count>\d+|one|all|both|no|none|a|the (?:other|rest|remaining)|the)"
    rf"{_FILLER} (?:TOPIC(?: TOPIC)?|each|everything)"
    r"|(?P<late>TOPIC \d+)|(?<=take |keep )TOPIC"
    r"|(?P<bare>\d)(?= and| for| of them| to|$))\b"
)
_WORDS = {"one": 1, "a": 1, "both": 2, "no": 0, "none": 0}
_GIVE = r"(?:give|gave|giving|let|leave|leaving|spare|allow|offer|offering|trade)"
_PART_WITH = r"(?:\w+ ){0,4}(?:give|part with|spare|trade|offer)(?! me| us| you| is)"
_OWNER = re.compile(
    rf"\b(?:(?P<yours>{_GIVE} you|(?:i|we) {_PART_WITH})"
    rf"|(?P<mine>{_GIVE} (?:me|us)|you {_PART_WITH}|i|we|me|mine)"
    r"|(?P<you>you|yours)|(?P<swap>for(?! you| me| us)))\b"
)
_OWNER_BEHIND = re.compile(r"(?: (?:is|are|goes|go))?(?: (?:for|to|with) (me|us|myself|you)| (mine|yours))\b")
_HANDING = cues.cue(r"take|taking|get|keep|have|give|giving|trade|yours|mine|(?:for|to) (?:me|you)|exchange")


class _Share(NamedTuple):
    topic: str | None  # None for all that is not otherwise named
    units: int | None  # None for all that there are
    mine: bool
    clause: Clause


def shares_in(clauses: Sequence[Clause], vocabulary: Vocabulary) -> Terms:
    """What the speaker keeps."""
    terms, kept = Terms(), dict[str, Term]()
    for share in sorted(_shares(clauses), key=lambda share: share.topic is None):
        for name in (
            [share.topic] if share.topic else [name for name in vocabulary.topics if name not in kept]
        ):
            total = len(vocabulary.topics[name].options) - 1
            units = total if share.units is None else share.units
            if units > total:
                raise UnclearError(f"There are only {total} units of {name}. How many do you keep?")
            term = Term(name, str(units if share.mine else total - units), share.clause)
            if name in kept and share.units is None:
                continue  # "I take 1 water and you get the rest of the water"
            if (
                name in kept
                and kept[name].option != term.option
                and kept[name].clause.sentence == share.clause.sentence
            ):
                raise UnclearError(f"That does not add up to {total} {name}. How many do you keep?")
            kept[name] = term
    terms.proposed = list(kept.values())
    for clause in clauses:
        if re.search(r"\bhalfway\b|\bsplit (?:\w+ )?(?:TOPIC|evenly|everything)", clause.text) and not kept:
            raise UnclearError("How many of each do you keep? For example: I take 2 and you take 1 of each.")
    return terms


def _shares(clauses: Sequence[Clause]) -> list[_Share]:
    shares: list[_Share] = []
    mine, sentence, last_topic = True, -1, None
    waiting: int | None = 0  # where the shares start that a later "for you" could still claim
    for clause in clauses:
        if clause.sentence != sentence:
            mine, sentence, waiting = True, clause.sentence, len(shares)
        text, read = clause.text, 0
        for amount in _AMOUNT.finditer(text):
            if (owner := _owner(text[read : amount.start()], mine if read else None)) is not None:
                mine, waiting = owner, None
            read = amount.end()
            topic = _topic(amount, clause) or (last_topic if amount["bare"] else None)
            count = (amount["count"] or amount["late"] or amount["bare"] or "all").split()[-1]
            vague = not topic or not (count.isdigit() or count in ("one", "all"))
            if (amount["bare"] and not topic) or _is_talk(clause, text[: amount.start()], vague=vague):
                continue
            shares.append(
                _Share(topic, int(count[:9]) if count.isdigit() else _WORDS.get(count), mine, clause)
            )
            if behind := _OWNER_BEHIND.match(text, read):
                mine, read = behind[behind.lastindex or 0] not in ("you", "yours"), behind.end()
                start = -1 if waiting is None else waiting
                shares[start:] = [share._replace(mine=mine) for share in shares[start:]]
                waiting = len(shares)
        if not read and len(clause.words) < 4 and (owner := _owner(text, None)) is not None:
            mine = owner  # "For you, 2 food"
        last_topic = clause.named[-1].topics[0] if clause.named else last_topic
    return shares


def _topic(amount: re.Match[str], clause: Clause) -> str | None:
    """The last issue named within the amount or, for a bare number, before it."""
    first, last = (clause.text.count(" ", 0, edge) for edge in amount.span())
    named = [name for name in clause.named if (0 if amount["bare"] else first) <= name.place <= last]
    return named[-1].topics[0] if named else None


def _owner(words: str, earlier: bool | None) -> bool | None:
    """Whether `words` make the next amount the speaker's. In "this for that", it changes from `earlier`."""
    mine = None
    for owner in _OWNER.finditer(words):
        if not owner["swap"]:
            mine = bool(owner["mine"])
        elif earlier is not None and mine is None:
            mine = not earlier
    return mine


def _is_talk(clause: Clause, before: str, *, vague: bool) -> bool:
    """Whether an amount is only spoken of, as in "I can not give up all the food" and "I need the water"."""
    if re.search(r"\b(?:not|never|there (?:is|are)|instead)\b", before) and not before.endswith("than "):
        return True
    if not vague:
        return False
    owned = re.search(r"^(?:i|we) (?:\w+ )?have (?:\w+ )?$", before) and not re.search(
        "will|can|could", before
    )
    listed = len(re.findall(r"\d", clause.text)) > 0 or clause.text.startswith("no TOPIC")
    return bool(owned) or not (
        listed
        or _HANDING.search(clause.text)
        or (cues.PROPOSAL.search(before) and {"each", "everything"} & {*clause.words})
    )
