"""Offers that divide units: "I take 2 food and you get all the water"."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import NamedTuple

from dialman.domains.negotiation.text.english.owners import REST, WHOLE, mark_owners, reconcile
from dialman.domains.negotiation.text.english.placing import CHANGES, nearness
from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.terms import (
    CHATTY,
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

_HALF = frozenset(["half", "halves", "halfway", "evenly", "equally"])
_OF_ANY_GOOD = frozenset(["items", "things", "percent", "total", "priority"])
_IN_STOCK = re.compile(r"\b(?:since|as) (?:i|we) have$")
_SHORT_ANSWER = 3  # words, as in "all 4"
_GAINS = ("me+", "up")
_OWNERS = {"me": ("me", "plain"), "plain": ("me", "plain"), "me+": ("me+", "up"), "up": ("me+", "up")}


class _Share(NamedTuple):
    issue: str | None  # None for every issue that is not otherwise named
    word: Word
    units: int | None  # None for all that there are, or all that are left


def shares_in(words: Sequence[Word], table: Table) -> Terms:
    """What the speaker keeps."""
    terms = Terms()
    numbers = [word for word in words if word.kind is Kind.NUMBER]
    if (
        len(table.asked) == len(numbers) == 1
        and len(words) <= _SHORT_ANSWER
        and numbers[0].chance("stray") > 0.5
    ):
        numbers[0].chances = {"plain": 1.0}
    mark_owners(words)
    shares = list(_shares(words, table, terms))
    for issue, word, _ in shares:
        if issue and issue not in table.theirs | table.own and _is_extra(words, word):
            own, other = word.chance("me", "me+"), word.chance("you", "you+")
            word.chances = {"me": own, "you": other}
    for name, scale in table.scales.items():
        counts = {word: units for issue, word, units in shares if issue == name and units is not None}
        if all(role_of(word) in ("me", "you", "plain") for word in counts):
            reconcile(counts, len(scale.topic.options) - 1)
    gains = [share.issue for share in shares if role_of(share.word) in _GAINS]
    from_own = deepcopy(terms)
    _add_shares(words, shares, table, terms, from_theirs=bool(gains))
    # Counted from the partner's offer, "one more for me" may be less than the speaker has already asked for.
    if any(int(terms.package.get(name, -1)) < int(table.own[name]) for name in table.own if name in gains):
        _add_shares(words, shares, table, from_own, from_theirs=False)
        if not from_own.question and from_own.package != terms.package:
            terms.from_own = from_own.package
            terms = from_own if terms.question else terms
    if terms.package and len(words) < CHATTY:
        terms.unread = unknown_terms(words)
    return terms


def _add_shares(
    words: Sequence[Word], shares: Sequence[_Share], table: Table, terms: Terms, *, from_theirs: bool
) -> None:
    for issue, word, units in sorted(shares, key=lambda share: (share.issue is None, share.units is None)):
        role = role_of(word)
        for name in [issue] if issue else list(table.scales):
            scale = table.scales[name]
            total = len(scale.topic.options) - 1
            if name in terms.package and (units is None or issue is None):
                continue  # "I take 1 water and you get the rest"
            if role in CHANGES:
                kept = _changed(units or 1, role in _GAINS, table.start(scale, from_theirs))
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


def _is_extra(words: Sequence[Word], count: Word) -> bool:
    """With no offer to add to, "2 extra water" is 2 of the water that is being divided."""
    following = words[words.index(count) + 1 :][:1]
    return any(word.text in ("extra", "additional") for word in following)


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
        vague = word.text in WHOLE | REST | _HALF
        if (count is None and not vague) or (word.text in ("all", "a") and _is_lead_in(words, place)):
            continue
        if {*following[:2]} & _OF_ANY_GOOD and not any(other.meanings for other in words[place : place + 3]):
            continue
        if word.text in ("none", "nothing") and _IN_STOCK.search(
            " ".join(other.text for other in words[:place])
        ):
            continue
        if count is None and UNCHANGED.match(" ".join(other.text for other in words[place:])):
            continue
        names = _names_for(words, place, counted, whole=count is None)
        counted.update(names)
        issues: list[str | None] = [issues_of(words[at])[0] for at in names]
        if not names and word.text == "all" and (good := _all_of_which(words, place, table)):
            issues = [good]
        elif not names and (count is None or {"each", "everything"} & {*following[:3]}):
            issues = [None]
        elif not names and not (issues := _in_question(words, place, last, table)):
            terms.ask(
                f"Is that about the {listed(scale.label for scale in table.scales.values())}?", *table.scales
            )
        for issue in issues:
            last, owner = issue or last, word
            if word.text in _HALF:
                word.chances = {"half": 1.0}
            if count is None or count == int(count):
                yield _Share(issue, word, None if count is None else int(count))
            elif issue:
                terms.ask(table.scales[issue].question(), issue)
    for place, word in enumerate(words):
        if word.kind is not Kind.TOPIC or place in counted:
            continue
        before = [other for other in words[max(0, place - 3) : place] if other.text != "the"]
        if [other.text for other in before[-2:]] == ["everything", "except"]:
            yield _Share(issues_of(word)[0], before[-2], 0)
        elif before and before[-1].text == "no" and (last or role_of(word) in ("me", "you")):
            word.chances = word.chances if role_of(word) in ("me", "you") else owner.chances
            yield _Share(issues_of(word)[0], word, 0)
        elif place + 1 < len(words) and words[place + 1].text in ("each", "apiece"):
            word.chances = {"each": 1.0}
            yield _Share(issues_of(word)[0], word, 1)
        elif is_meant(word) and role_of(word) != "plain":
            is_one = role_of(word) in CHANGES or (before and before[-1].text in ("a", "an"))
            yield _Share(issues_of(word)[0], word, 1 if is_one else None)


def _all_of_which(words: Sequence[Word], place: int, table: Table) -> str | None:
    """The good that "it all" or "all of it" points back to."""
    before, behind = (
        [word.text for word in part] for part in (words[:place][-1:], words[place + 1 : place + 3])
    )
    if before not in (["it"], ["them"]) and behind not in (["of", "it"], ["of", "them"]):
        return None
    asked = table.asked[0] if len(table.asked) == 1 else None
    return _last_good(words, place) or table.named_before or asked


def _last_good(words: Sequence[Word], place: int) -> str | None:
    return next((issues_of(word)[0] for word in words[:place][::-1] if word.kind is Kind.TOPIC), None)


def _is_total(words: Sequence[Word], place: int) -> bool:
    """As the last amount is in "2 of the 3 waters", "2 of everything" and "1 each of the other 2"."""
    before = words[max(0, place - 3) : place]
    texts = [word.text for word in (*before, words[place])]
    if (
        before
        and before[-1].kind is words[place].kind is Kind.NUMBER
        and role_of(before[-1]) == role_of(words[place])
    ):
        return role_of(before[-1]) in ("me", "you")  # the other's share, in "2-1 to me"
    if texts[:-1] == ["of", "the", "other"] or texts[-3:] == ["of", "the", "others"]:
        return True
    return texts[-2:] == ["of", "everything"] or (
        texts[1:-1] == ["of", "the"] and before[0].kind is Kind.NUMBER
    )


def _is_lead_in(words: Sequence[Word], place: int) -> bool:
    """As "all" is in "all 3" and "all the rest"."""
    following = [word for word in words[place + 1 : place + 4] if word.text not in ("of", "the")][:1]
    return any(word.kind is Kind.NUMBER or word.text in REST | {"couple", "pair"} for word in following)


def _names_for(words: Sequence[Word], place: int, counted: set[int], *, whole: bool) -> list[int]:
    """Where the goods are named that the amount at `place` counts. "All the food and water" has two."""
    following = [word.text for word in words[place + 1 : place + 3]]
    if following == ["each", "of"]:
        return [at for at in range(place + 1, min(len(words), place + 8)) if words[at].kind is Kind.TOPIC]
    if words[place].text in ("everything", "else") or following in (["of", "each"], ["of", "everything"]):
        return []
    free = [at for at, word in enumerate(words) if word.kind is Kind.TOPIC and at not in counted]
    is_exchanged = place + 1 in free and place > 0 and words[place - 1].text == "for"
    if following[:1] == ["of"] or words[place].text in REST or is_exchanged:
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


def _in_question(words: Sequence[Word], place: int, last: str | None, table: Table) -> list[str | None]:
    """The good that a bare number counts: the last one named or counted, or the one that was asked about."""
    named = [*filter(None, [_last_good(words, place) or last])]
    for issues in (named, table.doubted, table.mentioned, table.asked, list(table.offered), table.raised):
        if len(issues) == 1:
            return [issues[0]]
    return []
