"""A line that asks for more than one booking."""

import re
from collections.abc import Collection, Sequence
from datetime import date, timedelta
from itertools import chain

from dialman.domains.booking.calendar.spans import MINUTES_A_DAY
from dialman.domains.booking.diary.hours import USUAL_STEP
from dialman.domains.booking.diary.layout import Layout
from dialman.domains.booking.names import minutes_of
from dialman.domains.booking.text.call.wording import spoken_minutes
from dialman.domains.booking.text.english.errands import ERRAND_QUESTIONS
from dialman.domains.booking.text.english.heard import SURE, Heard
from dialman.domains.booking.text.english.named import ASIDES
from dialman.domains.booking.text.english.setting import Setting
from dialman.domains.booking.text.vocabulary import Vocabulary
from dialman.language.reading import Context
from dialman.language.tagger import Word
from dialman.language.vocabulary import phrase

_KIN = "daughter|son|wife|husband|partner|mum|mother|dad|father|sister|brother|friend|child|kid|boy|girl"
_OTHER = rf"(?:my|our) (?:\w+ )?(?:{_KIN})s?"
_PAIR = rf"(?:(?:me|myself) and {_OTHER}|{_OTHER} and (?:me|myself|i)|(?:both|the 2) of us)"
# Both bookings then share the line's wishes. "Friday works for me and my wife will drive" is of one.
_FOR_TWO = re.compile(
    rf"(?<!works )(?<!fine )(?<!good )\bfor {_PAIR}\b(?! (?:needs|wants|would|will|is|has|can)\b)"
    rf"|\b{_PAIR} (?:would )?(?:both|each) (?:need|want|like)\b"
)
_YES_AND = re.compile(
    r"(?i)(\W*(?:yes|yeah|yep|ok|great|perfect|lovely)\b.*\b(?:and|plus)) (?:then |also )?(?=an? )"
)
_STRAIGHT_AFTER = re.compile(
    r"(?i)\b(?:straight|right|directly|immediately) after(?:wards?)?"
    r"(?: (?:that|it|this)| (?:the|my) (?P<what>[a-z-]+(?: [a-z-]+)??))?(?=\s*(?:$|[,.!?]|please|with|too))"
)
_SAME_DAY = re.compile(r"(?i)\b(?:on )?(?:the )?same day(?! next| the)")


def two_bookings(heard: Heard, setting: Setting) -> tuple[list[Word], list[Word]]:
    """The words about this booking, and those about the next. Where none has begun, "another one" is this one."""
    words = heard.words
    if not setting.counted and _FOR_TWO.search(" ".join(map(heard.said, words))):
        return words, words
    start = next((words.index(stretch.words[0]) for stretch in heard.doing("another")), len(words))
    has_wish = any(word in words[:start] for word in heard.playing("want"))
    if start == len(words) or has_wish or setting.is_underway or setting.kinds & ERRAND_QUESTIONS:
        return words[:start], words[start:]
    is_plural = any(word.text in ("2", "3", "both", "each") and heard.roles[word] in ASIDES for word in words)
    return words, words * is_plural


def tied_to_the_first(text: str, context: Context, words: Vocabulary, layout: Layout) -> str:
    """The line with "straight after" or "the same day" spelt out, where it is about a call's further booking."""
    if not (_STRAIGHT_AFTER.search(text) or _SAME_DAY.search(text)):
        return text
    acts = [act for remark in context.remarks for act in remark.acts]
    adding = _YES_AND.match(text)
    settled = [place for place, act in enumerate(acts) if act.kind == "inform_settled"]
    begun = len(acts) if adding else max(settled, default=0)
    first = next((dict(act.arguments) for act in acts[:begun][::-1] if act.kind == "confirm_booking"), {})
    has_a_day = any(words.slots[layout.day] in dict(act.arguments) for act in acts[begun:])
    if not first or has_a_day or layout.time is None:
        return text
    day = date.fromisoformat(first[words.slots[layout.day]])
    lengths = [own.get(first.get(slot, "")) for slot, own in (words.spec.durations or {}).items()]
    minutes = next(filter(None, lengths), words.spec.duration or USUAL_STEP)
    days, end = divmod(minutes_of(first[words.slots[layout.time]]) + minutes, MINUTES_A_DAY)
    ending = f"on {day + timedelta(days):%d %B %Y} at {spoken_minutes(end)}"
    names = [
        (value, *topic.synonyms.get(value, ())) for topic in words.topics if (value := first.get(topic.name))
    ]
    own = {word for name in chain(*names, ["appointment", "booking"]) for word in phrase(name)}

    def spelt_out(after: re.Match[str]) -> str:
        return ending if not after["what"] or own & {*phrase(after["what"])} else after[0]

    line = _SAME_DAY.sub(f"on {day:%d %B %Y}", _STRAIGHT_AFTER.sub(spelt_out, text))
    # With a day and a time of its own, it would otherwise pass for a change to the first.
    return _YES_AND.sub(r"\1 also ", line) if adding and line != text else line


def same_again(words: Sequence[Word], setting: Setting, stated: Collection[str]) -> dict[str, str]:
    """What "the same again next Friday" takes over from the booking that was read back."""
    said = " ".join(word.text for word in words)
    if not re.search(r"\b(?:same|again|repeat)\b", said):
        return {}
    left_out = {*stated, *(slot for slot, kind in setting.texts.items() if kind != "name")}
    if re.search(rf"\bfor (?:{_OTHER}|her|him|them)\b", said) or any(w.chance("name") > SURE for w in words):
        left_out |= {*setting.texts}
    if {setting.day, setting.time}.isdisjoint(stated):  # it cannot be at the very same moment
        left_out |= {setting.day, setting.time}
    return {slot: values[0] for slot, values in setting.checked.items() if values and slot not in left_out}
