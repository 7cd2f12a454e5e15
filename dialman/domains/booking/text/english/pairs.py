"""Wishes in which each day has hours or a person of its own: "Tuesday morning or Friday afternoon"."""

from collections.abc import Sequence
from itertools import pairwise

from dialman.domains.booking.diary.wishes import ON
from dialman.domains.booking.text.english.heard import Heard
from dialman.domains.booking.text.english.named import Named, is_exact
from dialman.domains.booking.text.english.setting import Setting
from dialman.domains.booking.text.english.times import PARTS


def paired(days: Named, hours: Named) -> tuple[str, ...]:
    return tuple(f"{day}{ON}{time}" for day in days.terms for time in hours.terms)


def with_pairs(found: list[Named], heard: Heard, setting: Setting) -> list[Named]:
    """Such days become one wish, and their hours another. Where no wish can say it, the first choice is taken."""
    weeks = [named for named in found if named.slot == setting.day and ".." in named.terms[0]]
    weeks *= (
        sum(named.slot == setting.day for named in found) - len(weeks) > 1
    )  # then they hold for every day
    choices = _choices([named for named in found if named not in weeks], heard, setting)
    days, times, people = (
        [[named for named in choice if named.slot == slot] for choice in choices]
        for slot in (setting.day, setting.time, setting.resource)
    )
    if len(choices) < 2 or not (all(times) or all(people)):
        return found
    if all(people) or not setting.dated:
        later = [named for own in (*days[1:], *times[1:], *people[1:]) for named in own]
        return [named for named in found if named not in later]
    terms = [
        term
        for [day], own in zip(days, times, strict=True)
        for time in _exactest(own)
        for term in paired(day, time)
    ]
    return [
        *(named for named in found if named in weeks or not setting.is_timing(named.slot)),
        days[0][0]._replace(terms=tuple(term for [day] in days for term in day.terms)),
        times[0][0]._replace(terms=tuple(terms)),
    ]


def _choices(found: Sequence[Named], heard: Heard, setting: Setting) -> list[Sequence[Named]]:
    """Cut between each two days. Exact times that are joined by "and" may be two bookings, so they stay uncut."""
    is_timed = any(named.slot == setting.time and is_exact(named.terms[0]) for named in found)
    joints = {"or"} if is_timed else {"or", "and"}
    cuts = [0]
    for first, last in pairwise(place for place, named in enumerate(found) if named.slot == setting.day):
        places = range(last, first, -1)
        cuts += [p for p in places if joints & {*heard.between(found[p - 1].word, found[p].word)}][:1]
        if cuts[-1] <= first:
            return [found]
    return [found[start:end] for start, end in pairwise([*cuts, len(found)])]


def _exactest(times: Sequence[Named]) -> Sequence[Named]:
    """In "the morning, at 10", the morning is no alternative."""
    return [time for time in times if time.terms[0] not in PARTS.values()] or times
