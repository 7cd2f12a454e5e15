"""Offers that divide units: "I take 2 food and you get all the water"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dialman.errors import UnclearError
from dialman.language import cues
from dialman.language.bargaining.terms import PROPOSAL, Term, Terms
from dialman.language.clauses import Clause
from dialman.language.vocabulary import Vocabulary

_FILLER = r"(?: (?:of|the|my|your|those|extra|additional|more|pack\w*|unit\w*|box\w*|bundle\w*|case\w*|bottle\w*|piece\w*))*"
_AMOUNT = re.compile(
    rf"\b(?:(?P<rest>the rest(?! of (?:the )?TOPIC)|everything else|the remainder|what is left)"
    rf"|(?:all (?:of )?(?:the )?)?(?P<count>\d+|one|all|both|no|none|a|the other|the rest|the remaining|the){_FILLER} (?P<what>TOPIC|each|everything)"
    r"|TOPIC (?P<late>\d+)(?! \w* ?TOPIC)|(?P<whole>everything)|(?P<bare>\d)(?= and| for| of them| to|$))\b"
)
_WORDS = {"one": 1, "a": 1, "both": 2, "no": 0, "none": 0}
_MINE = r"(?:give|gave|giving|let|leave|leaving|spare|allow|get|offer) (?:me|us)|you (?:\w+ ){0,3}(?:give up|part with|give|spare)(?! you)|(?:for|to) (?:me|us|myself)|i|we|me"
_YOURS = r"(?:give|gave|giving|let|leave|leaving|offer|offering|trade) you|(?:i|we) (?:\w+ ){0,4}(?:give up|part with|give|spare|trade)(?! me)|(?:for|to) you|you"
_OWNER = re.compile(
    rf"\b(?:(?P<yours>{_YOURS.removesuffix('|you')})|(?P<mine>{_MINE})|(?P<you>you)|(?P<swap>in (?:exchange|return) for|for))\b"
)
_OWNER_BEHIND = re.compile(r"(?:(?: and)? \w+(?: \w+)? TOPIC)* (?:\w+ )?(?:for|to|with) (me|us|myself|you)\b")
_HANDING = cues.cue(r"take|taking|get|keep|have|give|giving|trade|yours|mine|for (?:me|you)|exchange")


class _Share(NamedTuple):
    topic: str | None  # None for all that is not otherwise named
    units: int | None  # None for all that there are
    mine: bool
    clause: Clause


def shares_in(clauses: Sequence[Clause], vocabulary: Vocabulary, theirs: dict[str, str]) -> Terms:
    """What the speaker keeps. `theirs` is the partner's offer, as the units that it leaves to the speaker."""
    terms, kept = Terms(), dict[str, Term]()
    for share in sorted(_shares(clauses, vocabulary), key=lambda share: share.topic is None):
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


def _shares(clauses: Sequence[Clause], vocabulary: Vocabulary) -> Iterator[_Share]:
    mine, sentence, last_topic = True, -1, None
    for clause in clauses:
        if clause.sentence != sentence:
            mine, sentence = True, clause.sentence
        text, read = clause.text, 0
        places = {mention.place: mention.topics[0] for mention in clause.named}
        for amount in _AMOUNT.finditer(text):
            mine = _owner(text[read : amount.start()], mine, swaps=read > 0)
            read = amount.end()
            behind = _OWNER_BEHIND.match(text, read)
            if behind and (
                text[behind.end() :].strip() == ""
                or not _OWNER.search(text[: amount.start()])
                or behind.start(1) - read < 6
            ):
                mine = behind[1] != "you"
            first, last = text.count(" ", 0, amount.start()), text.count(" ", 0, read)
            topic = places.get(first if amount["late"] else last)
            count = amount["count"] or amount["late"] or amount["bare"] or "all"
            if amount["bare"]:
                earlier = [name for place, name in places.items() if place < first]
                topic = earlier[-1] if earlier else last_topic
            vague = not count.isdigit() and count not in ("one", "all")
            if (amount["bare"] and not topic) or _is_talk(
                clause, text[: amount.start()], vague=vague or not topic
            ):
                continue
            yield _Share(topic, int(count[:9]) if count.isdigit() else _WORDS.get(count), mine, clause)
        mine = _owner(text[read:], mine, swaps=False) if not read else mine
        last_topic = [last_topic, *places.values()][-1]


def _owner(words: str, mine: bool, *, swaps: bool) -> bool:
    """Whose the next amount is, after `words`."""
    for owner in _OWNER.finditer(words):
        if owner["swap"]:
            mine = mine != swaps
        else:
            mine = bool(owner["mine"])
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
        listed or _HANDING.search(clause.text) or (PROPOSAL.search(before) and "each" in clause.words)
    )
