"""The lesson of a limit given away, which shows in a person's words and not in their acts."""

import math
import re
from collections.abc import Iterator

import msgspec

from dialman.core.feedback import Lesson, quote
from dialman.corpus.format import Turn
from dialman.domains.negotiation.coaching import sentences
from dialman.domains.negotiation.coaching.study import NOTICEABLE, Study
from dialman.domains.negotiation.coaching.talks import Move
from dialman.language.numbers import in_digits, number
from dialman.language.tokens import tokenize

EXACT = 0.005  # of the limit
EARLY_OFFERS = 2
_REACH = 16  # words on each side of a figure
_FILLERS = {"dollar", "euro", "pound", "about", "around", "really", "honestly", "just"}

# These are matched against a line's tokens, in which N stands for one figure. No gap crosses another figure.
_I = r"\b(?:i|we)"
_GAP = r"(?: [a-z,?]+){0,6}?"
_LIMIT_NOUN = "limit|max|maximum|min|minimum|budget|ceiling|floor|cap|bottom|top|reserv[a-z]+|batna|walk away"
_EXTREME = "most|least|max|maximum|min|minimum|highest|lowest|furthest|best|all|as (?:high|low|far) as"
_BEYOND = "above|over|beyond|past|below|under|exceed|(?:more|less|higher|lower) than"
_MY_LIMIT = (
    rf"(?:(?:my|our)(?: [a-z]+){{0,2}} (?:{_LIMIT_NOUN}|lowest|highest)"
    rf"|(?:{_EXTREME})(?: [a-z]+){{0,2}} {_I})\b"
)
_LIMIT = re.compile(
    "|".join(
        [
            rf"\b{_MY_LIMIT}{_GAP} N",
            rf"N(?: [a-z,]+){{0,2}} (?:is|would be)(?: [a-z]+){{0,2}} {_MY_LIMIT}",
            rf"\b(?:not|never|no)(?: (?!you)[a-z]+){{0,5}} (?:{_BEYOND}) N",
            rf"{_I}(?: (?!you)[a-z]+){{0,6}} (?:up to|down to|stretch to|as [a-z]+ as|at least|at most|{_BEYOND}) N",
            rf"{_I}(?: [a-z]+){{0,3}} (?:afford|spend|only have|only got|budgeted) N",
            rf"\b(?:{_LIMIT_NOUN}|bottom line|at most|at least)(?: (?:is|of|at|price)){{0,2}} N",
            r"N(?: dollars| euros| pounds)? (?:max|maximum|minimum|tops|at most|at the most|to spend)\b",
        ]
    )
)
_ALTERNATIVE = re.compile(
    rf"{_I}{_GAP} (?:another|other|similar|alternative|an offer of){_GAP} N|\b(?:offered|quoted) (?:me|us) N"
    rf"|{_I}{_GAP} N{_GAP} (?:elsewhere|(?:somewhere|someone) else|from (?:a dealer|another))"
    rf"|\b(?:no deal|without a deal|dealer){_GAP} N"
)
_THEIRS = re.compile(rf"\byour{_GAP} N|\bnot N")
_POINTS = re.compile(r"\b(points?|no deal|without a deal|walk away|batna)\b")


def limit_given_away(study: Study) -> Lesson | None:
    for move in study.talks.mine:
        for sentence in (
            dict.fromkeys([*sentences_of(move.said), move.said.said]) if move.said.english else ()
        ):
            if told := _told(study, move, sentence):
                cost = study.zone.shortfall if study.zone and study.talks.deal else None
                happened = f"{told} After that, they had no reason to offer you much better."
                if cost:
                    happened += f" You ended {study.amount(cost)} short of {study.even}."
                elif cost == 0:
                    happened = f"{told} It cost you nothing this time, but a harder partner would have held you to it."
                lesson = study.lesson(
                    "limit_given_away", move, happened, cost, study.counter(move, sentences.DODGE), [move]
                )
                return msgspec.structs.replace(lesson, quote=quote(sentence))
    return None


def _told(study: Study, move: Move, sentence: str) -> str | None:
    talks = study.talks
    for value, words in figures(sentence):
        if not talks.limit:
            gap = 0.0 if value == talks.no_deal and _POINTS.search(words) else math.inf
        else:
            gap = abs(value - study.limit_value)
        size = abs(study.limit_value) if talks.limit else 0
        if gap > NOTICEABLE * size or _THEIRS.search(words):
            continue
        if gap and study.zone and gap * study.slope > study.zone.most[0] / 3:
            continue
        is_limit = _LIMIT.search(words)
        if gap <= EXACT * size and (is_limit or _ALTERNATIVE.search(words)):
            return f"That told them {study.walk_away}."
        if is_limit and not _is_closing(study, move, value):
            return f"That told them, near enough, {study.walk_away}."
    return None


def _is_closing(study: Study, move: Move, value: float) -> bool:
    """After some bargaining, to call one more small step one's last is a way to close."""
    earlier = [float(*each.offer.values()) for each in study.talks.my_offers if each.turn < move.turn]
    return len(earlier) >= EARLY_OFFERS and abs(value - earlier[-1]) <= NOTICEABLE * abs(value)


def sentences_of(turn: Turn) -> list[str]:
    return re.split(r"(?<=[.!?;])\s+", turn.said)


def figures(sentence: str) -> Iterator[tuple[float, str]]:
    """Each figure, with the sentence in which it is N."""
    tokens = [token for token in in_digits(tokenize(sentence), prices=True) if token not in _FILLERS]
    for place, token in enumerate(tokens):
        if (value := number(token)) is not None:
            around = [*tokens[max(place - _REACH, 0) : place], "N", *tokens[place + 1 : place + _REACH]]
            yield float(value), " ".join(around)
