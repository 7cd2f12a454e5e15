"""A line as the words that the caller's tagger takes, with a stand-in for each thing that it names."""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from itertools import pairwise

from dialman.domains.booking.text.english.days import Days
from dialman.domains.booking.text.english.details import PHONE_WORD, REFERENCE_WORD
from dialman.domains.booking.text.english.line import (
    DAY,
    DETAIL,
    NUMBER,
    ORDINALS,
    TIME,
    VALUE,
    Line,
    Mention,
    plain,
)
from dialman.domains.booking.text.english.near_names import with_services
from dialman.domains.booking.text.english.setting import Setting
from dialman.domains.booking.text.english.times import HALVES, read_times
from dialman.language.tagger import Kind, Word
from dialman.language.tokens import MONTHS, WEEKDAYS
from dialman.language.vocabulary import Span
from dialman.text import nearest

PERSON, THING = "anna", "service"  # stand for the scenario's values
NAME_ASKED = "name"  # leads a line that answers the question for a name
_KINDS = {DAY: Kind.TOPIC, TIME: Kind.TOPIC, VALUE: Kind.OPTION, NUMBER: Kind.NUMBER, DETAIL: Kind.NUMBER}
_TIMELY = re.compile(rf"\d.*|{'|'.join((*WEEKDAYS, *HALVES))}|am|pm|minute|hour|day|week|lunch")
_EVERYDAY = re.compile(
    "follow|following|check|change|move|book|booking|appointment|visit|call|general|first|last|early|late|quick"
)
# A value may be spelt like one of these verbs, as a solicitor's will is, or a stylist called May.
_MODALS = ("will", "may", "can")
_DETERMINERS = ("the", "my", "our", "your", "his", "her", "their")
_SUBJECT = re.compile("i|we|you|he|she|it|they|that|this|there|who|what|which|when|how")
_BEFORE_A_NOUN = re.compile(
    rf"an?|{'|'.join(_DETERMINERS)}|s|new|for|with|about|to|see|book|want|need|prefer|is|can|could|not|except"
)
_AFTER_A_NOUN = re.compile(
    r"\W*|please|appointment|on|at|for|with|is|if|or|and|next|tomorrow|today|instead"
    r"|\w{2,}[^e]ed|said|told|has|had|was|does|did|would|will|can"
)

Mentions = dict[Word, Mention]


def words_of(
    text: str, setting: Setting, held: date | None, is_word: Callable[[str], bool]
) -> tuple[list[Word], Mentions]:
    """`held` is the day that is being spoken of. What `is_word` knows is never taken for a typo."""
    line = Line()
    line.text = " ".join(_with_values(plain(text, is_word), line, setting, is_word))
    line.take(PHONE_WORD, lambda _: Mention(DETAIL, "number"))
    line.take(REFERENCE_WORD, lambda _: Mention(DETAIL, "code"))
    Days(line, setting.today, held, setting.refused_day).read()
    read_times(line, setting.held(setting.time))
    words, mentions = [], {}
    for before, token in pairwise(["", *line.text.split()]):
        if (mention := line.found.get(token)) and _is_of_a_make(before, mention, text):
            continue
        if mention:
            value = _size(mention) if mention.kind == NUMBER else None
            passed = (
                mention.kind == DAY
                and re.search(r"^last|yesterday| ago$", mention.said)
                and "".join(mention.terms) < str(setting.today)
            )
            words.append(Word("yesterday" if passed else mention.shown, _KINDS[mention.kind], value=value))
            mentions[words[-1]] = mention
        else:
            is_ordinal = re.fullmatch(r"[1-9]th", token)
            words.append(Word(ORDINALS[int(token[0]) - 1] if is_ordinal else token))
    return words, mentions


def _is_of_a_make(before: str, mention: Mention, text: str) -> bool:
    """As the number is in "a Pixel 7" or "iPhone 12": after an article and a capital, or a capital within a word."""
    if mention.kind != NUMBER or not before.isalpha():
        return False
    makes = r"(?:\b(?i:an?|my|the|our) [A-Z]|\b[a-z]+[A-Z])[a-z]+"
    return any(make.casefold().endswith(before) for make in re.findall(rf"({makes}) {mention.said}\b", text))


def _size(number: Mention) -> Decimal:
    """1430 looks to the tagger as 930 does, since both may be times."""
    value = Decimal(number.said)
    return Decimal(930) if number.terms and 1000 <= value <= 1950 else value


def _with_values(
    tokens: list[str], line: Line, setting: Setting, is_word: Callable[[str], bool]
) -> list[str]:
    mended = [_mended(pair, setting, is_word) for pair in pairwise(["", *tokens])]
    marked = [token if is_word(token) else word for token, word in zip(tokens, mended, strict=True)]
    for span in reversed(_spans(mended, setting)):
        meanings = [meaning for meaning in span.meanings if meaning.option]
        is_loose = meanings and _is_loose(span, tokens, setting)
        if is_loose and (
            _EVERYDAY.fullmatch(" ".join(mended[span.start : span.end]))
            or _is_in_a_date(span, tokens, setting)
        ):
            continue
        if meanings and not _is_timely(span, mended, setting):
            slots = list(dict.fromkeys(meaning.topic for meaning in meanings))
            slot = next((slot for slot in slots if slot in setting.focus), slots[0])
            mention = Mention(
                VALUE,
                PERSON if slot == setting.resource else THING,
                tuple(meaning.option or "" for meaning in meanings if meaning.topic == slot),
                slot,
                ""
                if len(slots) == 1 or slot in setting.focus
                else setting.about_which(mended[span.start], slots),
            )
            marked[span.start : span.end] = [line.mark(mention, " ".join(tokens[span.start : span.end]))]
    return marked


def _spans(tokens: list[str], setting: Setting) -> list[Span]:
    """The vocabulary passes over a word such as "will", which is a value wherever it stands as a noun."""
    spans = list(setting.vocabulary.spans(tokens))
    loosely = [
        "a" if token in _DETERMINERS else token for token in tokens
    ]  # "selling my house" is selling a house
    for span in setting.vocabulary.spans(loosely):
        if span.end - span.start > 2 and not any(
            own.start < span.end and span.start < own.end for own in spans
        ):
            spans.append(span)
    for at, (before, token, after) in enumerate(zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)):
        meanings = setting.vocabulary.meanings(token) if token in _MODALS else []
        if meanings and not any(span.start <= at < span.end for span in spans):
            is_noun = _BEFORE_A_NOUN.fullmatch(before) or _AFTER_A_NOUN.fullmatch(after)
            if is_noun and not _SUBJECT.fullmatch(before):
                spans.append(Span(at, at + 1, tuple(meanings)))
    return sorted(with_services(spans, tokens, setting) if setting.dated else spans)


def _mended(pair: tuple[str, str], setting: Setting, is_word: Callable[[str], bool]) -> str:
    """The second word as the scenario has it: "trimmed" is a trim, and "with Anna" is with Ana."""
    (previous, token), vocabulary = pair, setting.vocabulary
    cuts = (2, 1, 3) if token.endswith("ed") else (3, 4) if token.endswith("ing") else ()
    for form in (token, *(token[:-cut] + ending for cut in cuts for ending in ("", "ing"))):
        if any(meaning.option for meaning in vocabulary.meanings(form)):
            return form
    may_be_a_person = (
        setting.resource and len(token) > 3 and (previous == "with" or setting.resource in setting.focus)
    )
    if may_be_a_person and (close := nearest(token, setting.values[setting.resource], 1, 0.85)):
        return close[0]
    return token if is_word(token) else vocabulary.speller.mended(token)


def _is_loose(span: Span, tokens: list[str], setting: Setting) -> bool:
    """Whether it is one word that is only a part or a form of a name, as "check" is of a check-up."""
    said, (slot, value) = tokens[span.start], span.meanings[0]
    synonyms = next(topic.synonyms for topic in setting.topics if topic.name == slot)
    names = (value, *synonyms.get(value or "", ()))
    return span.end == span.start + 1 and said not in names and said.removesuffix("s") not in names


def _is_in_a_date(span: Span, tokens: list[str], setting: Setting) -> bool:
    """As "beginning" is in "the beginning of May", although there is a lesson called begin-to-swim."""
    line = Line()
    line.text = " ".join(tokens)
    Days(line, setting.today, None).read()
    word = tokens[span.start]
    return word not in line.text.split() and any(
        word in (said := found.said.split()) and len(said) > 1 for found in line.found.values()
    )


def _is_timely(span: Span, tokens: list[str], setting: Setting) -> bool:
    """Whether it is better read as a day or a time: "Sunday" although there is a Sunday roast, or "April 3"."""
    said, meaning = tokens[span.start : span.end], span.meanings[0]
    if meaning.topic in (setting.day, setting.time):
        return any(_TIMELY.fullmatch(token) or token in MONTHS for token in said)
    if said[0] in MONTHS:
        around = [*tokens[span.start - 1 : span.start], *tokens[span.end : span.end + 1]]
        is_dated = span.start > 0 and tokens[span.start - 1].isdecimal()
        return is_dated or any(re.fullmatch(r"\d+th|in|of|the|early|mid|late", token) for token in around)
    return len(said) == 1 and said[0] != meaning.option and bool(_TIMELY.fullmatch(said[0]))
