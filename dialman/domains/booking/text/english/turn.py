"""A line in a booking with no real dates as a turn of speech acts."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from dialman.acts import Act
from dialman.domains.booking.names import TIME, is_day
from dialman.domains.booking.text.english import line
from dialman.domains.booking.text.english.listed import caller_acts
from dialman.domains.booking.text.english.receptionist import receptionist_acts
from dialman.domains.booking.text.english.setting import Setting, as_it_is
from dialman.errors import UnclearError
from dialman.language.lexicon import Lexicon
from dialman.language.reading import NOT_FOLLOWED, Context
from dialman.language.tokens import WEEKDAYS, tokenize


def read_turn(
    text: str, lexicon: Lexicon, context: Context, label: Callable[[str, str], str] = as_it_is
) -> list[Act]:
    """Raises `UnclearError`, whose message asks what was meant, with each value by its `label`."""
    read = caller_acts if "provide_info" in lexicon.kinds else receptionist_acts
    if acts := [
        act
        for act in read(text, replace(_setting(lexicon, context), label=label))
        if act.kind in lexicon.kinds
    ]:
        return acts
    raise UnclearError(NOT_FOLLOWED)


def _setting(lexicon: Lexicon, context: Context) -> Setting:
    """The slots of days and times are known by their values."""
    topics = lexicon.topics
    days = [
        topic
        for topic in topics
        if all(is_day(value) or {*tokenize(value)} & {*WEEKDAYS} for value in topic.options)
    ]
    times = [topic.name for topic in topics if all(map(TIME.fullmatch, topic.options))]
    today = min(
        (date.fromisoformat(value) for topic in days for value in topic.options if is_day(value)),
        default=date.today(),
    )
    return Setting(
        topics, today, context, days[0].name if days else line.DAY, times[0] if times else line.TIME
    )
