"""Whose each amount of divided goods is, where grammar or arithmetic says more than the tagger does."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile
from math import prod

from dialman.domains.negotiation.text.english.terms import count_of, is_meant, role_of
from dialman.language.tagger import Kind, Word

WHOLE = frozenset(["all", "every", "everything", "whole"])
REST = frozenset(["rest", "remainder", "remaining", "left", "else", "other", "others"])
_BELONGING = re.compile(r"(?:is|are|(?:will|can|would) be) (?:all )?(yours|mine|ours)\b")
_OPPOSITES = {"me": "you", "you": "me", "me+": "you+", "you+": "me+"}
_HANDING_OVER = re.compile(r"\b(?:you|yours?|take|have|keep|gets|give|spare|offer|for(?! me| us))\b")
_CONCEIVABLE = 0.03


def mark_owners(words: Sequence[Word]) -> None:
    _mark_possessions(words)
    _mark_exchanges(words)
    if not _HANDING_OVER.search(" ".join(word.text for word in words)):
        for word in words:  # a bare list is of what the speaker keeps, and is in doubt if it seems otherwise
            if word.kind is Kind.NUMBER and (owned := word.chance("me", "you", "plain")) > 0.5:
                word.chances = {"me": owned if word.chance("you") < 0.7 else 0.5}
    _mark_exceptions(words)


def reconcile(counts: Mapping[Word, int], total: int) -> None:
    """Several counts of one good tell of the same division, so each is evidence of whose the others are."""

    def chance(word: Word, kept: int) -> float:
        own, other = counts[word] == kept, counts[word] == total - kept
        return own * word.chance("me", "plain") + other * word.chance("you", "plain")

    odds = [prod(chance(word, kept) for word in counts) for kept in range(total + 1)]
    if len(counts) > 1 and max(odds) > _CONCEIVABLE:
        for word, count in counts.items():
            word.chances = {"me" if count == odds.index(max(odds)) else "you": max(odds) / sum(odds)}


def _mark_possessions(words: Sequence[Word]) -> None:
    """In "2 wood for me" and "the wood is yours" the owner is plain."""
    for place, word in enumerate(words):
        behind = " ".join(other.text for other in words[place + 1 : place + 5])
        if word.text == "a" and behind.startswith(("second ", "third ")) and role_of(word) in ("me", "you"):
            word.chances = {f"{role_of(word)}+": 1.0}  # "a second log" is one more
        if word.text == "a" and behind.startswith("pair "):
            words[place + 1].chances = word.chances
        if word.kind is Kind.TOPIC and (owned := _BELONGING.match(behind)):
            amounts = takewhile(_is_of_amount, reversed(words[:place]))
            counts = [other for other in amounts if other.text not in ("of", "the")]
            for other in counts or [word]:
                other.chances = {"me" if owned[1] in ("mine", "ours") else "you": 1.0}
    for count, good, link, owner in zip(words, words[1:], words[2:], words[3:], strict=False):
        is_owned = good.kind is Kind.TOPIC and link.text == "for" and owner.text in ("me", "us", "you")
        is_count = count.kind is Kind.NUMBER and role_of(count) in ("me", "you", "plain")
        if is_owned and (is_count or count.text == "no"):
            count.chances = {"you" if owner.text == "you" else "me": 1.0}


def _mark_exceptions(words: Sequence[Word]) -> None:
    """In "all but 1 of the chairs" and "all the chairs except 1", that one goes to the other side."""
    for place, whole in enumerate(words):
        if whole.text not in WHOLE:
            continue
        ahead = [word for word in words[place + 1 : place + 9] if word.text not in ("of", "the")]
        good = ahead.pop(0) if ahead and ahead[0].kind is Kind.TOPIC else None
        ahead += [Word(".")] * 3
        link, count, behind = ahead[0], ahead[1], ahead[2:]
        if link.text not in ("but", "except", "bar") or count.kind is not Kind.NUMBER:
            continue
        if whole.text == "everything" or (
            good and behind[0].kind is Kind.TOPIC and behind[0].meanings != good.meanings
        ):
            continue
        owner = whole if is_meant(whole) and role_of(whole) in ("me", "you") else count
        # "All but 2 for me" does not say which part is the speaker's.
        is_plain = not {"for", "to"} & {word.text for word in behind[:2]}
        chance = owner.chance(role_of(owner)) if is_plain else 0.51
        count.chances, whole.chances = {"me" if role_of(owner) == "you" else "you": chance}, {"stray": 1.0}


def _is_of_amount(word: Word) -> bool:
    return count_of(word) is not None or word.text in WHOLE | REST | {"of", "the"}


def _mark_exchanges(words: Sequence[Word]) -> None:
    """In "2 wood for 2 food" the two go opposite ways, which the tagger often misses."""
    amounts = [place for place, word in enumerate(words) if count_of(word) is not None and is_meant(word)]
    for first, second in pairwise(amounts):
        between, role = [word.text for word in words[first + 1 : second]], role_of(words[first])
        if between[-1:] == ["for"] and not {"me", "you", "us"} & {*between} and role in _OPPOSITES:
            words[second].chances = {_OPPOSITES[role]: 1.0}
