"""Terms that name an issue and no value: "you get the rent", "no car", "halfway on the hours"."""

import re
from collections.abc import Sequence
from decimal import Decimal

from dialman.domains.negotiation.text.english.scale import Amount, Scale
from dialman.domains.negotiation.text.english.table import Table
from dialman.domains.negotiation.text.english.terms import Terms, is_halfway, is_meant, issues_of, role_of
from dialman.language.tagger import Kind, Word
from dialman.language.thesaurus import verbs_of
from dialman.language.units import PERCENT
from dialman.text import listed

_BURDENS = frozenset(
    ["pay", "paying", "pays", "cover", "covering", "chip", "contribute", "handle", "bear", "responsibility"]
)
_GAINS = frozenset(["get", "keep", "give", "have", "take", "win", "pick", "choose", "concede", "way"])
EXTREMES = dict.fromkeys(("max", "maximum", "top", "highest"), "most")
EXTREMES |= dict.fromkeys(("min", "minimum", "lowest"), "least")
_DENIALS = frozenset(["no", "not", "without"])
_UNDERTAKING = re.compile(r"\b(?:i|we|ill)(?: will| can)? do the$")
_DELEGATING = re.compile(r"\byou(?: will| can)? do the$")
_EXCEPTING = re.compile(r"(?:^from|apart from|except|except for) the$")


def add_trades(words: Sequence[Word], valued: set[str], table: Table, terms: Terms) -> None:
    """Add to `terms` the issues that the words name, other than those that are `valued`."""
    for place, word in enumerate(words):
        if word.kind is Kind.TOPIC and (name := issues_of(word)[0]) not in valued:
            # The tagger is less sure of an extra's name than of others, as no value goes with it.
            is_extra = table.scales[name].present and word.chance("stray") < 0.9 and word.chance("no") < 0.5
            if is_meant(word) or (is_extra and name not in terms.package):
                _add(words, place, table.scales[name], table, terms)
    if not (terms.package or terms.question) and any(map(is_halfway, words)):
        _split_all(words, table, terms)
    for word in words if terms.package else ():
        if word.text in ("rest", "else") and word.chance("you") > 0.5 and not _is_a_share(words):
            terms.package = table.offered | terms.package


def is_burden(words: Sequence[Word], place: int) -> bool:
    """Whether the thing at `place` is paid for rather than got, by the nearest verb."""
    before, behind = words[max(0, place - 5) : place], words[place + 1 : place + 4]
    verb = words[place - 1] if place else words[place]
    is_work = verb.text == "do" and [word.text for word in behind[:2]] == [PERCENT, "of"]
    if is_work or (verb.kind is Kind.TOPIC and verb.text in verbs_of(issues_of(verb)[0])):
        return True  # as in "I'll do 30% of it" and "you write 70%"
    verbs = [word.text for word in (*before[::-1], *behind) if word.text in _GAINS | _BURDENS]
    if verbs:
        return verbs[0] in _BURDENS
    return bool(re.search(r"\bon (?:me|you|us)\b", " ".join(word.text for word in behind)))


def _is_a_share(words: Sequence[Word]) -> bool:
    """As "the rest" is in "I pay 40% and you pay the rest"."""
    return any(word.text in _BURDENS | {PERCENT} for word in words)


def _add(words: Sequence[Word], place: int, scale: Scale, table: Table, terms: Terms) -> None:
    word, role = words[place], _role_at(words, place, scale, table)
    if role == "plain":
        return
    option = _option(role, words, place, scale, table)
    if option is None and word.chance(role) < 0.9 and terms.package:
        terms.rely_on(0)
    elif option is None:
        terms.ask(scale.question(), scale.name)
    else:
        terms.package[scale.name] = option
        agreeing = [other for other in word.chances if _option(other, words, place, scale, table) == option]
        is_plain = role != role_of(word) or _is_granted(words, place)
        is_plain |= role == "without" and _is_denied(words, place)
        if role == "with" and [other.text for other in words[:place]] == ["keep", "the"]:
            terms.rely_on(0)  # "keep the car" may leave it in, or tell the partner to keep it
        terms.rely_on(1 if is_plain else word.chance(*agreeing, "plain"))


def _role_at(words: Sequence[Word], place: int, scale: Scale, table: Table) -> str:
    """The tagger's, unless the kind of issue, which it does not know, says more."""
    role, previous = role_of(words[place]), words[place - 1].text if place else ""
    if previous in EXTREMES and scale.rising:
        return EXTREMES[previous]
    if (
        scale.present
        and scale.name in table.theirs
        and _EXCEPTING.search(" ".join(word.text for word in words[:place]))
    ):
        return "without" if table.theirs[scale.name] == scale.present else "with"
    if previous == "same" or (role in ("me", "you") and _is_granted(words, place)):
        return "me" if previous == "my" else "you"
    is_own_work = {"myself", "ourselves"} & {word.text for word in words[place + 1 : place + 2]}
    if (scale.present or len(scale.topic.options) == 2) and (
        is_own_work or _UNDERTAKING.search(" ".join(word.text for word in words[:place][-4:]))
    ):
        # Doing it oneself gives way, whether the issue counts that as in or as out.
        return "me" if is_burden(words, place) else "you"
    if _DELEGATING.search(" ".join(word.text for word in words[:place][-4:])) and role in ("me", "you"):
        return "you" if is_burden(words, place) else "me"
    is_on_top = previous == "plus" or [word.text for word in words[place + 1 : place + 3]] == ["on", "top"]
    if is_on_top and scale.present == "included" and scale.topic.favourite != "included":
        return "without"  # "900 plus bills", from one who would rather not include them
    if role in ("with", "plain") and scale.absent and _is_denied(words, place):
        return "without"
    if role not in ("with", "plain"):
        return role
    is_split = [word.text for word in words[place + 1 : place + 4]] == ["down", "the", "middle"]
    if is_split or any(map(is_halfway, words[max(0, place - 4) : place + 4])):
        return "half"
    return "with" if scale.present else "plain"


def _option(role: str, words: Sequence[Word], place: int, scale: Scale, table: Table) -> str | None:
    if role in ("me", "you"):
        if (role == "me") != is_burden(words, place):
            return scale.topic.favourite
        theirs = table.theirs.get(scale.name)
        is_cited = bool(place) and words[place - 1].text in ("same", "your")
        return theirs if theirs and (is_cited or theirs != scale.topic.favourite) else scale.opposite()
    if role in ("most", "least"):
        return scale.rising[-1 if role == "most" else 0]
    if role in ("with", "without"):
        return scale.present if role == "with" else scale.absent
    if role in ("up", "down") and scale.rising:
        start = table.start(scale, (role == "up") == scale.likes_more())
        return scale.stepped(start or "", 1 if role == "up" else -1)
    if role in ("up", "down", "better"):
        return scale.towards(table.start(scale, True), scale.topic.favourite)
    if role == "half":
        between = {"halfway", "meet", "compromise", "middle"} & {word.text for word in words}
        if _is_uneven(words):
            return None
        even = scale.option(Amount(Decimal(50))) if scale.unit == PERCENT and not between else None
        return even or table.halfway(scale)
    return None


def _is_uneven(words: Sequence[Word]) -> bool:
    """As "60/40" is, which does not say whose is which."""
    return any(word.value not in (None, 50) and is_halfway(word) for word in words)


def _is_granted(words: Sequence[Word], place: int) -> bool:
    """As in "I'll take your salary if you take my hours", where each is the owner's wish."""
    before = " ".join(word.text for word in words[max(0, place - 2) : place])
    return bool(re.fullmatch(r"(?:take|accept|with|get|need|want) (?:my|your)", before))


def _is_denied(words: Sequence[Word], place: int) -> bool:
    """As in "no car" and "I can not give you a car"."""
    for word in words[max(0, place - 5) : place][::-1]:
        if word.text in _DENIALS:
            return True
        if word.kind is not Kind.PLAIN or word.text in (",", ".", "but", "and", "if"):
            break
    return False


def _split_all(words: Sequence[Word], table: Table, terms: Terms) -> None:
    """Halfway, with no issue named, is about all on which the two sides differ."""
    if _is_uneven(words) and len(table.mentioned) == 1:
        terms.ask(table.scales[table.mentioned[0]].question(), table.mentioned[0])
        return
    issues = table.doubted or list(table.offered) or list(table.scales)
    apart = [name for name in issues if name not in table.own or table.own[name] != table.theirs.get(name)]
    found = {name: option for name in apart if (option := table.halfway(table.scales[name]))}
    if len(apart) > 1 and not (found and table.offered):
        terms.ask(f"Halfway on which issue: {listed(table.scales[name].label for name in apart)}?", *apart)
    elif apart and not found:
        terms.ask(table.scales[apart[0]].question(), apart[0])
    else:
        terms.package = {name: table.offered[name] for name in issues if name in table.offered} | found
        terms.rely_on(len(found) == len(apart))
