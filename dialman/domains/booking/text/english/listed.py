"""A caller's line as a turn of a booking with no real dates, in which every wish must come to a listed value."""

import re
from datetime import date

from dialman.acts import Act, Argument
from dialman.domains.booking.diary.wishes import LATEST
from dialman.domains.booking.names import is_day
from dialman.domains.booking.text.english.bounds import are_apart
from dialman.domains.booking.text.english.heard import Heard
from dialman.domains.booking.text.english.line import plain
from dialman.domains.booking.text.english.named import BOUNDS
from dialman.domains.booking.text.english.questions import ASKING, what_is_free
from dialman.domains.booking.text.english.setting import Setting, Values
from dialman.domains.booking.text.english.times import HALVES, PARTS
from dialman.domains.booking.text.english.vague import open_terms, slots_meant
from dialman.domains.booking.text.english.wishes import Group, Wishes
from dialman.errors import UnclearError
from dialman.language.tokens import WEEKDAYS

_HALF_DAYS = {PARTS[part] for part in PARTS if part in HALVES or "lunch" in part}
_FAINT = {
    "ack": "acknowledge",
    "yes": "acknowledge",
    "keep": "acknowledge",
    "sorry": "apologise",
    "chat": "small_talk",
}


def caller_acts(text: str, setting: Setting) -> list[Act]:
    heard = Heard(text, setting)
    wishes = Wishes(heard, setting, heard.words)
    if wishes.question:
        raise UnclearError(wishes.question)
    if setting.day in setting.values and any(
        re.search("today|tomorrow", mention.said)
        for word, mention in heard.mentions.items()
        if heard.roles[word] == "want"
    ):
        raise UnclearError(setting.which(setting.day))
    if heard.doing("leave") and not wishes.wanted:
        return [Act("walk_away")]
    acts = _business(heard, setting, wishes)
    # A goodbye may end the dialogue, so it is not read from a line that carries it on.
    leaves = heard.doing("bye") and all(act.kind.startswith("confirm_") for act in acts)
    if setting.is_checking and not acts:
        leaves = any(word.text == "goodbye" for word in heard.words)  # "that is all" may mean "book it"
    greets, thanks = bool(heard.doing("greet")), bool(heard.doing("thank"))
    acts = [Act("greet")] * greets + acts + [Act("thank")] * thanks + [Act("goodbye")] * bool(leaves)
    return acts or _faint(heard, setting)


def _business(heard: Heard, setting: Setting, wishes: Wishes) -> list[Act]:
    put = setting.named_by(*setting.kinds - {"request_info"})
    choices = {slot: values for slot, values in setting.offers.items() if len(values) > 1}
    fitting = fitting_values(wishes.wanted, wishes.avoided, setting, put)
    given = {slot: values[0] for slot, values in fitting.items() if len(values) == 1}
    terms = open_terms(heard, setting, heard.words, fitting, given)
    given |= {slot: values[-(terms[slot] == LATEST)] for slot, values in choices.items() if slot in terms}
    is_halved = setting.day in given and not heard.playing(*BOUNDS)  # "afternoon" has then been used
    for slot, values in fitting.items():
        is_needed = setting.is_checking or not given or (slot == setting.time and heard.playing(*BOUNDS))
        if not values or (slot not in given and is_needed and not (slot == setting.time and is_halved)):
            # The next line is read without this one, so "morning" alone would not settle "Monday".
            raise UnclearError(setting.which(slot, values) + " Say it in full." * bool(values))
    changed = any(value not in put.get(slot, [value]) for slot, value in given.items())
    changed |= setting.is_checking and any(slot not in setting.values for slot in wishes.wanted)
    refused = any(slot in put for slot in wishes.avoided) and not (given and not setting.is_checking)
    acts = []
    wants_other = (heard.playing("other") or heard.doing("move")) and setting.kinds and not given
    if heard.doing("no", "cancel") or refused or wants_other or (changed and setting.is_checking):
        acts.append(Act("confirm_neg"))
    elif _agrees(heard, setting, wishes, put, given) and not changed:
        for slot, values in choices.items() if not given else ():
            raise UnclearError(setting.which(slot, values))
        if not choices:
            acts.append(Act("confirm_pos"))
            given = {slot: value for slot, value in given.items() if slot not in put}
    if given:
        acts.append(
            Act(
                "provide_info", tuple(Argument(slot, given[slot]) for slot in setting.values if slot in given)
            )
        )
    acts += what_is_free(heard, setting)
    if not acts and terms and setting.asked:
        acts.append(Act("request_info", tuple(Argument("", slot) for slot in setting.asked)))
    return acts


def _agrees(heard: Heard, setting: Setting, wishes: Wishes, put: Values, given: dict[str, str]) -> bool:
    is_answer = setting.is_checking or "offer" in setting.kinds or (bool(put) and not setting.asked)
    is_plain = not wishes.avoided and not (setting.is_checking and wishes.has_vague_words)
    harmless = ASKING if setting.is_checking else (*ASKING, "wish", "chat")  # only a read-back's yes books
    return (is_answer or not (setting.kinds or given)) and is_plain and heard.agrees(*harmless)


def fitting_values(wanted: dict[str, list[Group]], avoided: Values, setting: Setting, put: Values) -> Values:
    """For each slot that is wished for, its values that fit. A part of the day also tells the half-day."""
    times = wanted.get(setting.time, [])
    is_part = any(term in _HALF_DAYS for group in times for term in group)
    has_halves = any(_part_of(value) for value in setting.values.get(setting.day, ()))
    fitting: Values = {}
    for slot, values in setting.values.items():
        is_halved = slot == setting.day and has_halves
        if slot in wanted or (is_halved and is_part):
            groups = wanted.get(slot, [])
            found = [
                value
                for value in values
                if all(any(_fits(value, term) for term in group) for group in groups)
                and not any(_fits(value, term) for term in avoided.get(slot, ()))
                and not (
                    is_halved
                    and not all(any(_overlap(_part_of(value), term) for term in group) for group in times)
                )
            ]
            fitting[slot] = _nearest_to(put.get(slot, []), found)
    return fitting


def _tokens(value: str) -> set[str]:
    return (
        {WEEKDAYS[date.fromisoformat(value).weekday()]} if is_day(value) else {*plain(value, lambda _: True)}
    )


def _part_of(value: str) -> str:
    return next((PARTS[token] for token in sorted(_tokens(value)) if token in PARTS), "")


def _overlap(part: str, term: str) -> bool:
    return not part or not are_apart([part, term])


def _fits(value: str, term: str) -> bool:
    return (
        term in _tokens(value)
        if term in WEEKDAYS
        else value == term or (value[0].isdigit() and _overlap(value, term))
    )


def _nearest_to(put: list[str], values: list[str]) -> list[str]:
    """Of several values, those just named, or else those that share a word: that day's "afternoon"."""
    words = {word for value in put for word in _tokens(value) if word.isalpha()}
    return (
        [value for value in values if value in put]
        or [value for value in values if words & _tokens(value)]
        or values
    )


def _faint(heard: Heard, setting: Setting) -> list[Act]:
    """Acts that are read only where the line holds nothing firmer."""
    if setting.is_checking:
        raise UnclearError("Is that right as it stands? Say yes, or say what you would change.")
    for word in heard.playing("other", "not"):
        slots = (
            [heard.mentions[word].slot or setting.day]
            if word in heard.mentions
            else slots_meant(heard, setting, word)
        )
        for slot in (*setting.focus, *slots):
            if slot in setting.values:
                raise UnclearError(setting.which(slot))
    if heard.doing("wish"):
        return [Act("greet")] * (not setting.is_underway)
    is_plain = heard.is_english() and not heard.mentions
    return [Act(kind) for label, kind in _FAINT.items() if heard.doing(label) and is_plain][:1]
