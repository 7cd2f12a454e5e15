"""Offers that divide units: "I take 2 food and you get all the water"."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from dialman.domains.negotiation.text.english.placing import CHANGES, nearness
from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.terms import (
    UNCHANGED,
    Terms,
    count_of,
    is_exceeded,
    is_meant,
    issues_of,
    role_of,
    unknown_terms,
)
from dialman.language.tagger import Kind, Word
from dialman.text import listed

_WHOLE = frozenset(["all", "every", "everything", "whole"])
_REST = frozenset(["rest", "remainder", "remaining", "left", "else", "other", "others"])
_HALF = frozenset(["half", "halfway", "evenly", "equally"])
_PARTING = re.compile(
    r"\b(?:(?:i|ill|id)(?: will| can| would)? give (?:up|you)|trade you|swap you) (?:my|the)$"
    r"|(?:\b(?:trade|swap|exchange|you (?:can )?(?:have|take|get))|^take) my$"
)
_GAINING = re.compile(r"\b(?:i (?:can )?(?:get|have|take)|give me|my \w+ for) your$")
_BELONGING = re.compile(r"(?:is|are|(?:will|can|would) be) (?:all )?(yours|mine|ours)\b")
_OPPOSITES = {"me": "you", "you": "me", "me+": "you+", "you+": "me+"}
_GAINS = ("me+", "up")
_CHATTY = 16  # in an offer of this many words, other things are named only in passing
_OWNERS = {"me": ("me", "plain"), "plain": ("me", "plain"), "me+": ("me+", "up"), "up": ("me+", "up")}


class _Share(NamedTuple):
    issue: str | None  # None for every issue that is not otherwise named
    word: Word
    units: int | None  # None for all that there are, or all that are left


def shares_in(words: Sequence[Word], table: Table) -> Terms:
    """What the speaker keeps."""
    terms = Terms()
    _mark_owners(words)
    _mark_exchanges(words)
    shares = list(_shares(words, table, terms))
    is_demand = any(role_of(share.word) in _GAINS for share in shares)
    for issue, word, units in sorted(shares, key=lambda share: (share.issue is None, share.units is None)):
        role = role_of(word)
        for name in [issue] if issue else list(table.scales):
            scale = table.scales[name]
            total = len(scale.topic.options) - 1
            if name in terms.package and (units is None or issue is None):
                continue  # "I take 1 water and you get the rest"
            if role in CHANGES:
                kept = _changed(units or 1, role in _GAINS, table.start(scale, is_demand))
            elif role == "half" and "halfway" in (other.text for other in words):
                kept = int(middle) if (middle := table.halfway(scale)) else None
            else:
                kept = _kept(total if units is None else units, role, total)
            if kept is None and role in CHANGES:
                terms.wished += [name] * (role in _GAINS)
            elif kept is None or not 0 <= kept <= total:
                terms.ask(scale.question(), name)
            elif terms.package.setdefault(name, str(kept)) != str(kept):
                terms.ask(f"That does not add up to {total} {scale.label}. How many would you keep?", name)
            else:
                is_bound = is_exceeded(words, words.index(word))
                terms.rely_on(0 if is_bound else word.chance(*_OWNERS.get(role, (role,))))
    if terms.package and len(words) < _CHATTY:
        terms.unread = unknown_terms(words)
    return terms


def _mark_owners(words: Sequence[Word]) -> None:
    """In "2 wood for me", "the wood is yours" and "I give up my wood" the owner is plain."""
    for place, word in enumerate(words):
        before = " ".join(other.text for other in words[max(0, place - 6) : place])
        if word.kind is Kind.TOPIC and _PARTING.search(before):
            word.chances = {"you": 1.0}
            link, count, *_ = [*words[place + 1 : place + 3], word, word]
            if link.text == "for" and count.kind is Kind.NUMBER and role_of(count) not in CHANGES:
                count.chances = {"me": 1.0}
        elif word.kind is Kind.TOPIC and _GAINING.search(before):
            word.chances = {"me": 1.0}
        behind = " ".join(other.text for other in words[place + 1 : place + 5])
        if word.kind is Kind.TOPIC and (owned := _BELONGING.match(behind)):
            amounts = takewhile(_is_of_amount, reversed(words[:place]))
            counts = [other for other in amounts if other.text not in ("of", "the")]
            for other in counts or [word]:
                other.chances = {"me" if owned[1] in ("mine", "ours") else "you": 1.0}
    for count, good, link, owner in zip(words, words[1:], words[2:], words[3:], strict=False):
        is_owned = good.kind is Kind.TOPIC and link.text == "for" and owner.text in ("me", "you")
        is_count = count.kind is Kind.NUMBER and role_of(count) in ("me", "you", "plain")
        if is_owned and (is_count or count.text == "no"):
            count.chances = {owner.text: 1.0}


def _is_of_amount(word: Word) -> bool:
    return count_of(word) is not None or word.text in _WHOLE | _REST | {"of", "the"}


def _mark_exchanges(words: Sequence[Word]) -> None:
    """In "2 wood for 2 food" the two go opposite ways, which the tagger often misses."""
    amounts = [place for place, word in enumerate(words) if count_of(word) is not None and is_meant(word)]
    for first, second in pairwise(amounts):
        between, role = [word.text for word in words[first + 1 : second]], role_of(words[first])
        if between[-1:] == ["for"] and not {"me", "you", "us"} & {*between} and role in _OPPOSITES:
            words[second].chances = {_OPPOSITES[role]: 1.0}


def _changed(units: int, is_gain: bool, start: str | None) -> int | None:
    return None if start is None else int(start) + (units if is_gain else -units)


def _kept(units: int, role: str, total: int) -> int | None:
    if role in ("half", "each"):
        return total // 2 if total % 2 == 0 and (role == "half" or 2 * units == total) else None
    return total - units if role in ("you", "without") else units


def _shares(words: Sequence[Word], table: Table, terms: Terms) -> Iterator[_Share]:
    counted: set[int] = set()  # the places of the names that have an amount
    last = None
    for place, word in enumerate(words):
        if word.kind is Kind.TOPIC or not is_meant(word) or _is_total(words, place):
            continue
        count, following = count_of(word), [other.text for other in words[place + 1 : place + 5]]
        vague = word.text in _WHOLE | _REST | _HALF
        if (count is None and not vague) or (word.text in ("all", "a") and _is_lead_in(words, place)):
            continue
        if count is None and UNCHANGED.match(" ".join(other.text for other in words[place:])):
            continue
        names = _names_for(words, place, counted, whole=count is None)
        counted.update(names)
        issues: list[str | None] = [issues_of(words[at])[0] for at in names]
        if not names and (count is None or {"each", "everything"} & {*following[:3]}):
            issues = [None]
        elif not names and not (issues := [last] if last else _in_question(words, place, table)):
            terms.ask(
                f"Is that about the {listed(scale.label for scale in table.scales.values())}?", *table.scales
            )
        for issue in issues:
            last = issue or last
            if word.text in _HALF:
                word.chances = {"half": 1.0}
            if count is None or count == int(count):
                yield _Share(issue, word, None if count is None else int(count))
    for place, word in enumerate(words):
        if word.kind is not Kind.TOPIC or place in counted:
            continue
        before = [other for other in words[max(0, place - 3) : place] if other.text != "the"]
        if [other.text for other in before[-2:]] == ["everything", "except"]:
            yield _Share(issues_of(word)[0], before[-2], 0)
        elif before and before[-1].text == "no" and role_of(word) in ("me", "you"):
            yield _Share(issues_of(word)[0], word, 0)
        elif is_meant(word) and role_of(word) != "plain":
            yield _Share(issues_of(word)[0], word, 1 if role_of(word) in CHANGES else None)


def _is_total(words: Sequence[Word], place: int) -> bool:
    """As the last amount is in "2 of the 3 waters" and "2 of everything"."""
    before = words[max(0, place - 3) : place]
    texts = [word.text for word in (*before, words[place])]
    return texts[-2:] == ["of", "everything"] or (
        texts[1:-1] == ["of", "the"] and before[0].kind is Kind.NUMBER
    )


def _is_lead_in(words: Sequence[Word], place: int) -> bool:
    """As "all" is in "all 3" and "all the rest"."""
    following = [word for word in words[place + 1 : place + 4] if word.text not in ("of", "the")][:1]
    return any(word.kind is Kind.NUMBER or word.text in _REST | {"couple"} for word in following)


def _names_for(words: Sequence[Word], place: int, counted: set[int], *, whole: bool) -> list[int]:
    """Where the goods are named that the amount at `place` counts. "All the food and water" has two."""
    following = [word.text for word in words[place + 1 : place + 3]]
    if following == ["each", "of"]:
        return [at for at in range(place + 1, min(len(words), place + 8)) if words[at].kind is Kind.TOPIC]
    if words[place].text in ("everything", "else") or following in (["of", "each"], ["of", "everything"]):
        return []
    free = [at for at, word in enumerate(words) if word.kind is Kind.TOPIC and at not in counted]
    is_exchanged = place + 1 in free and place > 0 and words[place - 1].text == "for"
    if following[:1] == ["of"] or words[place].text in _REST or is_exchanged:
        free = [at for at in free if at > place]
    scored = [(nearness(words, place, issues_of(words[at])[0]), -abs(at - place - 0.4), at) for at in free]
    if not scored or max(scored)[0] < (0.6 if whole else 0.3):
        return []
    names = [max(scored)[2]]
    while names[-1] > place and names[-1] + 2 in free and words[names[-1] + 1].text == "and":
        if role_of(words[names[-1] + 2]) not in ("plain", role_of(words[place])):
            break
        names.append(names[-1] + 2)
    return names


def _in_question(words: Sequence[Word], place: int, table: Table) -> list[str | None]:
    """The good that a bare number counts: the last one named, or the one that was asked about."""
    named = [issues_of(word)[0] for word in words[:place] if word.kind is Kind.TOPIC][-1:]
    for issues in (named, table.doubted, table.asked, list(table.offered), table.raised):
        if len(issues) == 1:
            return [issues[0]]
    return []
