"""Which of a line's mentions can be acted on, and what to ask about the others."""

import re
from collections.abc import Sequence
from datetime import timedelta

from dialman.domains.booking.text.english.errands import has_a_booking
from dialman.domains.booking.text.english.heard import SURE, Heard
from dialman.domains.booking.text.english.line import ASK_WHEN
from dialman.domains.booking.text.english.named import ASIDES, BOUNDS, Named, is_exact
from dialman.domains.booking.text.english.setting import Setting
from dialman.language.tokens import WEEKDAYS

POSSIBLE = 0.3  # a role of this chance cannot be passed over
_CERTAIN = 0.9
_NEAR = timedelta(270)  # a later day is more likely one of the past year
ONE_AT_A_TIME = "I can book one at a time."
_WISHING = ("wish", "another")
_POINTS_BACK = re.compile(
    r"\b(?:(?:with|see|back to) (?:her|him|them)|(?:her|him) again|same(?! time| day))\b"
)
_HABIT = re.compile(r"\b(?:usually|normally|always|generally|mostly|used to|last time)\b[^,.]*$")
_CONTRAST = re.compile(r"\b(?:but|this time|today|now|just|only)(?: \w+){2,}(?: [,.!?]|$| on #)")
_YES_AND = re.compile(r"(?:yes|ok)(?: \w+)? (?:[,.] )?and (?:my|our|his|her|he|she|they|i|we|ill)\b")
_ASKS_A_CHANGE = re.compile(
    r"\?|\b(?:but|actually|instead|rather|prefer|make|move|change|sorry|like|want|need)\b"
)
_DENIES = re.compile(r"\b(?:no|not|never|but|except|without|else|other|different|avoid)\b")
_RENEWING = re.compile(r"(?<!not )\b(?:swap|replace|change) (?:the|my|a)$")


def weighed(found: Sequence[Named], heard: Heard, setting: Setting) -> list[Named]:
    """Those that bear on the booking, each with a question where it is in doubt."""
    adopted = [
        named._replace(role="want")
        for named in found
        if _is_adopted(named, found, heard, setting) or _is_pointed_at(named, found, heard, setting)
    ]
    found = [next((own for own in adopted if own.word is named.word), named) for named in found]
    corrections = [named for named in found if named.role == "want" and heard.roles[named.word] == "not"]
    sure = [named for named in found if heard.is_sure(named.word) or named in adopted + corrections]
    wished = {named.slot for named in sure if named.role in ("want", *BOUNDS)}
    settled = {named.slot for named in sure if named.role == "want" and all(map(is_exact, named.terms))}
    kept = []
    for named in found:
        timing = setting.is_timing(named.slot)
        if named not in sure and named.slot in settled and named.word.chance("want") < POSSIBLE:
            continue
        if named.role == "not" and named.question and named.slot in settled:  # "not that day, try Friday"
            continue
        if named in sure and named.role in ASIDES:
            is_length = named.slot == setting.day and named.shift is not None
            if named.slot not in (settled if is_length else wished) and _may_be_meant(named, heard, setting):
                kept.append(asked_about(named, heard, setting))
        elif _is_suspect(named, found, heard, setting, is_wished=named.slot in wished) or (
            not named.question
            and (named not in sure or named.role not in ("want", "not", "busy", *BOUNDS * timing))
        ):
            kept.append(asked_about(named, heard, setting))
        elif not timing and len(named.terms) > 1 and named.role == "want" and setting.dated:
            kept.append(named._replace(question=setting.which(named.slot, named.terms)))
        else:
            kept.append(named)
    return kept


def _is_adopted(named: Named, found: Sequence[Named], heard: Heard, setting: Setting) -> bool:
    """A second choice is wanted where there is no first. So is a lone service that may be, in a first wish."""
    rivals = [other for other in found if other.slot == named.slot and other is not named]
    if named.role == "else" and not any(other.role in ("want", *BOUNDS) for other in rivals):
        return True
    days = [other for other in rivals if other.role == "want"]
    if named.role == "mention" and named.slot == setting.day and days and all(day.weekday for day in days):
        # In "next week, so Thursday or Friday", the week says which those are.
        is_coming = ".." in "".join(named.terms) and not heard.is_past(named.word)
        return is_coming and named.word.chance("mention") < _CERTAIN
    is_service = named.slot in setting.services
    is_lone = all(other.terms == named.terms for other in rivals) and not setting.is_underway
    wishes = [other.word for other in found if other is not named and other.role in ("want", *BOUNDS)]
    is_beside_one = any(named.word in own.words and {*wishes} & {*own.words} for own in heard.doing("wish"))
    # A caller's present trouble, as in "I have a corn. Is Friday free?", is what they come for.
    is_trouble = (
        bool(wishes) and not heard.is_past(named.word) and not _HABIT.search(heard.before(named.word))
    )
    is_at_hand = (
        bool(wishes) if named.role == "asked" else named.role == "mention" and (is_beside_one or is_trouble)
    )
    is_at_hand = is_at_hand or (named.role == "old" and is_trouble and not has_a_booking(heard))
    if named.role in ("not", "other") and wishes and _RENEWING.search(heard.before(named.word)):
        return is_service and is_lone and setting.dated  # "swap the battery" refuses nothing
    is_likely = named.word.chance("want") >= POSSIBLE or is_at_hand
    is_likely &= named.role != "mention" or "already" not in heard.before(named.word).split()
    return is_service and is_lone and is_likely and named.word.chance("not") < POSSIBLE


def _is_pointed_at(named: Named, found: Sequence[Named], heard: Heard, setting: Setting) -> bool:
    """As Nora is by "with her", and Friday by "Are you open on Friday? I need a cut"."""
    is_lone = all(other is named or other.slot != named.slot for other in found)
    if not (setting.dated and is_lone) or named.slot in setting.given:
        return False
    if named.role == "asked":
        is_sought = named.slot == setting.resource and named.word.labels["free"] > SURE
        return is_sought or (named.slot != setting.time and any(other.role == "want" for other in found))
    if named.role == "old":  # with no word of an old booking, it is of the new one
        return bool(heard.doing("another")) and not (_speaks_of_old(heard) or heard.is_past(named.word))
    return named.role == "mention" and _is_referred_to(named, heard, setting)


def _is_suspect(
    named: Named, found: Sequence[Named], heard: Heard, setting: Setting, *, is_wished: bool
) -> bool:
    """However sure the tagger is."""
    if named.role == "want":
        return _is_added_to_a_yes(named, heard, setting) or _is_contrasted(named, found, heard, setting)
    return named.role == "not" and not is_wished and _is_oddly_refused(named, heard, setting)


def _is_oddly_refused(named: Named, heard: Heard, setting: Setting) -> bool:
    """A person is ruled out and yet it is "with him", or a call opens with a service that is not wanted."""
    is_opening = setting.dated and named.slot in setting.services and not setting.is_underway
    return is_opening or _is_referred_to(named, heard, setting)


def _is_added_to_a_yes(named: Named, heard: Heard, setting: Setting) -> bool:
    """ "Yes, and my wife may ring on Wednesday" has another day, but no word that asks for a change."""
    put = setting.checked.get(named.slot) if setting.dated and setting.is_timing(named.slot) else None
    if not put or {*named.terms} <= {*put} or not all(map(is_exact, named.terms)):
        return False
    text = " ".join(word.text for word in heard.words)
    return bool(_YES_AND.match(text)) and not _ASKS_A_CHANGE.search(text) and not heard.doing("another")


def _is_contrasted(named: Named, found: Sequence[Named], heard: Heard, setting: Setting) -> bool:
    """As a colour is in "I usually have a colour but this time only the ends off", which names nothing else."""
    rivals = [other for other in found if other.slot == named.slot and other.terms != named.terms]
    if not setting.dated or named.slot not in setting.services or rivals:
        return False
    place = heard.words.index(named.word)
    after = " ".join(
        word.text if heard.roles[word] == "stray" or heard.said(word) == "today" else "#"
        for word in heard.words[place + 1 :]
    )
    is_habit = bool(_HABIT.search(heard.before(named.word))) or named.word.chance("want") < _CERTAIN
    return is_habit and bool(_CONTRAST.search(after))


def _speaks_of_old(heard: Heard) -> bool:
    return bool(heard.doing("cancel", "move", "check", "keep")) or any(
        word.text in ("already", "booked", "have", "got") for word in heard.words
    )


def _is_referred_to(named: Named, heard: Heard, setting: Setting) -> bool:
    wishes = " ".join(stretch.text for stretch in heard.doing(*_WISHING))
    return named.slot == setting.resource and bool(_POINTS_BACK.search(wishes)) and not _DENIES.search(wishes)


def _may_be_meant(named: Named, heard: Heard, setting: Setting) -> bool:
    """Whether something that seems only to be mentioned could bear on a slot that the line leaves open."""
    if named.role not in ("mention", "stray") or heard.doing("yes"):
        return False
    is_open = setting.dated and named.slot not in setting.given
    if not setting.is_timing(named.slot):
        return is_open and bool(heard.doing(*_WISHING)) and not heard.playing("any", "other")
    is_any_time = named.slot == setting.time and any(word.text == "anytime" for word in heard.playing("any"))
    if heard.playing("soonest") or is_any_time:
        return False
    is_ahead = is_open and not heard.is_past(named.word)
    if named.shift is not None:  # a length of days, as in "every six weeks", and not an age
        return is_ahead and named.slot == setting.day and heard.beside(named.word, 1) != "old"
    if named.slot == setting.time:
        is_idle = named.word.text == "morning" or "night" in heard.said(named.word)  # a greeting, or a shift
        if heard.said(named.word) == "night" and heard.beside(named.word, -1) == "friday":
            return False  # of whichever day that stands for, which is weighed itself
        return (is_ahead and not is_idle) or named.word.labels["wish"] > SURE
    term = "".join(named.terms[:1])
    is_to_come = term in WEEKDAYS or str(setting.today) < term < str(setting.today + _NEAR)
    return is_to_come and setting.dated and not setting.held_day and heard.beside(named.word, -1) != "since"


def asked_about(named: Named, heard: Heard, setting: Setting) -> Named:
    is_value = len(named.terms) == 1 and is_exact(named.terms[0])
    label = setting.label(named.slot, named.terms[0]) if is_value else f"'{heard.said(named.word)}'"
    question = ASK_WHEN if setting.is_timing(named.slot) else setting.which(named.slot)
    return named._replace(question=f"You mentioned {label}. {question}", terms=())
