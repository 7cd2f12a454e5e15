"""The lesson of a limit given away, which shows in a person's words and not in their acts."""

import re
from collections.abc import Iterator

import msgspec

from dialman.core.feedback import Lesson, quote
from dialman.domains.negotiation.coaching.study import NOTICEABLE, Study
from dialman.domains.negotiation.coaching.talks import Move
from dialman.language.numbers import in_digits, number
from dialman.language.tokens import tokenize

EXACT = 0.005  # of the limit
EARLY_OFFERS = 2  # after more, to name a last figure short of one's limit is a way to close

_I = r"\b(?:i|we)(?:['’](?:d|ll|m|re|ve))?"
_CANNOT = r"(?:can ?not|can['’]?t|couldn['’]?t|won['’]?t|wouldn['’]?t|will not|not (?:able|allowed|going) to)"
_LIMIT = re.compile(
    rf"""
    \b(?:most|least|max(?:imum)?|min(?:imum)?|highest|lowest|furthest|best|all)\b (?:\ \w+){{0,2}}\ {_I}\b
    | \b(?:my|our)\ (?:[\w-]+\ ){{0,2}}
      (?:limit|max(?:imum)?|min(?:imum)?|budget|ceiling|floor|cap|bottom|top
      |walk[- ]?away|reserv\w+|batna|lowest|highest)\b
    | {_CANNOT}\ (?:\w+\ ){{1,3}}(?:above|over|beyond|past|below|under|(?:more|less|higher|lower)\ than)
    | {_I}\ (?:\w+\ ){{0,5}}
      (?:up\ to|down\ to|as\ (?:high|low|much|little)\ as|at\ (?:least|most)|no\ (?:more|less)\ than)
    | {_I}\ (?:\w+\ ){{0,2}}(?:only\ (?:have|got|afford|spend)|afford|budget\w*)\b
    | \bas\ (?:high|low|far)\ as\ {_I}\b
    | \banything\ (?:above|over|below|under|(?:more|less)\ than)
    | \d\w*\ (?:\w+\ )?(?:max|maximum|minimum|tops|at\ (?:the\ )?most)\b
    | \b(?:max|maximum|minimum|limit|budget|bottom\ line)\ (?:is|of)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ALTERNATIVE = re.compile(
    r"\b(another|other|similar|elsewhere|else|dealer|alternative|fall-?back|offered me|no deal|walk away)\b",
    re.I,
)
_THEIRS = re.compile(r"\byour (\w+ )?(limit|max|min|budget|bottom|best|lowest|highest)", re.I)
_POINTS = re.compile(r"\b(points?|no deal|walk[- ]?away|batna)\b", re.I)


def limit_given_away(study: Study) -> Lesson | None:
    for move in study.talks.mine:
        for sentence in re.split(r"(?<=[.!?;])\s+", move.said.said) if move.said.english else ():
            if told := _told(study, move, sentence):
                cost = study.zone.shortfall if study.zone and study.talks.deal else None
                happened = f"{told} After that, they had no reason to offer you much better."
                if cost:
                    happened += f" You ended {study.amount(cost)} short of an even split."
                elif cost == 0:
                    happened = f"{told} It cost you nothing this time, but a harder partner would have held you to it."
                lesson = study.lesson("limit_given_away", move, happened, cost, study.counter(move), [move])
                return msgspec.structs.replace(lesson, quote=quote(sentence))
    return None


def _told(study: Study, move: Move, sentence: str) -> str | None:
    talks, is_limit = study.talks, _LIMIT.search(sentence)
    if not (is_limit or _ALTERNATIVE.search(sentence)) or _THEIRS.search(sentence):
        return None
    exact = f"That told them {study.walk_away}."
    if not talks.limit:
        return exact if _POINTS.search(sentence) and talks.no_deal in _figures(sentence) else None
    limit, size = study.limit_value, abs(study.limit_value)
    early = sum(each.turn < move.turn for each in talks.my_offers) < EARLY_OFFERS
    for value in _figures(sentence):
        gap = abs(value - limit)
        if study.zone and gap * study.slope > study.zone.most[0] / 3:
            continue
        if gap <= EXACT * size:
            return exact
        if is_limit and early and gap <= NOTICEABLE * size:
            return f"That told them, near enough, {study.walk_away}."
    return None


def _figures(sentence: str) -> Iterator[float]:
    for token in in_digits(tokenize(sentence), prices=True):
        if (value := number(token)) is not None:
            yield float(value)
