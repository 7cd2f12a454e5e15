"""Which of a line's mentions can be acted on, and what to ask about the others."""

import re
from collections.abc import Collection, Sequence
from datetime import timedelta

from dialman.domains.booking.text.english.heard import SURE, Heard
from dialman.domains.booking.text.english.line import NOT_CAUGHT
from dialman.domains.booking.text.english.named import ASIDES, BOUNDS, Named, is_exact
from dialman.domains.booking.text.english.setting import Setting
from dialman.language.tagger import Word

_POSSIBLE = 0.3  # a role of this chance cannot be passed over
_NEAR = timedelta(270)  # a later day is more likely one of the past year
ONE_AT_A_TIME = "I can book one at a time."
# "A dental appointment" and "a therapist" name no service.
_GENERAL = re.compile(r"appointment|visit|booking|doctor|ists?\b")
_LEADS = frozenset(["when", "whenever", "once", "after", "before"])


def weighed(found: Sequence[Named], heard: Heard, setting: Setting) -> list[Named]:
    """Those that bear on the booking, each with a question where it is in doubt."""
    adopted = [named._replace(role="want") for named in found if _is_adopted(named, found, setting)]
    found = [next((own for own in adopted if own.word is named.word), named) for named in found]
    sure = [named for named in found if heard.is_sure(named.word) or named in adopted]
    wished = {named.slot for named in sure if named.role in ("want", *BOUNDS)}
    settled = {named.slot for named in sure if named.role == "want" and all(map(is_exact, named.terms))}
    kept = []
    for named in found:
        timing = setting.is_timing(named.slot)
        if named not in sure and named.slot in settled and named.word.chance("want") < _POSSIBLE:
            continue
        if named in sure and named.role in ASIDES:
            if named.slot not in wished and _may_be_when(named, heard, setting):
                kept.append(_asked_about(named, heard, setting))
        elif not named.question and (
            named not in sure or named.role not in ("want", "not", "busy", *BOUNDS * timing)
        ):
            kept.append(_asked_about(named, heard, setting))
        elif not timing and len(named.terms) > 1 and named.role == "want" and setting.dated:
            kept.append(named._replace(question=setting.which(named.slot, named.terms)))
        else:
            kept.append(named)
    return kept


def _is_adopted(named: Named, found: Sequence[Named], setting: Setting) -> bool:
    """A second choice is wanted where there is no first. So is a lone service that may be, in a first wish."""
    rivals = [other for other in found if other.slot == named.slot and other is not named]
    if named.role == "else" and not any(other.role in ("want", *BOUNDS) for other in rivals):
        return True
    is_service = named.slot in setting.services
    is_lone = all(other.terms == named.terms for other in rivals) and not setting.is_underway
    has_wish = any(other.role in ("want", *BOUNDS) for other in found if other is not named)
    is_at_hand = named.role == "asked" or (named.role == "mention" and named.word.labels["wish"] > SURE)
    is_likely = named.word.chance("want") >= _POSSIBLE or (is_at_hand and has_wish)
    return is_service and is_lone and is_likely and named.word.chance("not") < _POSSIBLE


def _may_be_when(named: Named, heard: Heard, setting: Setting) -> bool:
    """A time within a wish is seldom mentioned idly, and nor is a day to come by a caller who names no other."""
    if named.role != "mention" or heard.doing("yes") or heard.playing("soonest"):
        return False
    if named.slot == setting.time:
        return named.word.labels["wish"] > SURE and named.shift is None
    term = "".join(named.terms[:1])
    is_to_come = named.slot == setting.day and str(setting.today) < term < str(setting.today + _NEAR)
    return is_to_come and setting.dated and not setting.held_day and heard.beside(named.word, -1) != "since"


def _asked_about(named: Named, heard: Heard, setting: Setting) -> Named:
    is_value = len(named.terms) == 1 and is_exact(named.terms[0])
    label = setting.label(named.slot, named.terms[0]) if is_value else f"'{heard.said(named.word)}'"
    question = "When would you like to come?" if setting.is_timing(named.slot) else setting.which(named.slot)
    return named._replace(question=f"You mentioned {label}. {question}", terms=())


def unplaced(heard: Heard, setting: Setting, words: Sequence[Word], wanted: Collection[str]) -> str:
    """The question about a time that the code cannot work out, as "after Easter", or a service that is not offered."""
    services = setting.services
    for word in (word for word in words if word not in heard.mentions):
        is_explained = word.text in _LEADS and (setting.time in wanted or heard.playing(*BOUNDS))
        is_garbled = re.fullmatch(r"\d+:\d+|slash", word.text) and word.labels["wish"] > _POSSIBLE
        if is_garbled or (word.chance("when") > _POSSIBLE and not is_explained):
            return NOT_CAUGHT
        is_general = len(word.text) < 3 or _GENERAL.search(f"{word.text} {heard.beside(word, 1)}")
        if heard.roles[word] == "what" and not is_general and services and {*services}.isdisjoint(wanted):
            return f"I'm not sure that we do that. {setting.which(services[0])}"
        if (
            word.text == "both"
            and heard.roles[word] == "any"
            and (asked := [s for s in services if s in setting.focus])
        ):
            return f"{ONE_AT_A_TIME} {setting.which(asked[0])}"
    return ""
