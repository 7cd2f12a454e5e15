"""What a caller's line wants and rules out, slot by slot, and what must be asked about it."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise

from dialman.domains.booking.names import is_day
from dialman.domains.booking.text.english.bounds import are_apart, as_ranges, next_such, with_journey
from dialman.domains.booking.text.english.doubts import ONE_AT_A_TIME, weighed
from dialman.domains.booking.text.english.heard import Heard
from dialman.domains.booking.text.english.leftovers import unplaced, unspent
from dialman.domains.booking.text.english.line import NOT_CAUGHT, TIME
from dialman.domains.booking.text.english.named import (
    ASIDES,
    BOUNDS,
    Named,
    is_count,
    is_exact,
    named_in,
)
from dialman.domains.booking.text.english.pairs import paired, with_pairs
from dialman.domains.booking.text.english.questions import taken_up
from dialman.domains.booking.text.english.setting import Setting, Values
from dialman.domains.booking.text.english.times import PARTS
from dialman.domains.booking.text.english.vague import picked, vague_ranges
from dialman.language.tagger import Word
from dialman.language.tokens import WEEKDAYS

_LISTING = re.compile(r"(?:(?:,|and|on|at|in|with|the|a|maybe) ?)*")
_ON_RETURN = re.compile(r"\b(?:when|once|after) (?:i|we|he|she) (?:\w+ )?(?:back|home|returns?)\b")
_ALTERNATIVE = frozenset(["or", "also", "too", "either", "both"])
_CORRECTING = frozenset(["sorry", "mean", "meant", "actually", "wait", "hang"])

Group = tuple[str, ...]


def _is_other_weekday(day: str, groups: Sequence[Group]) -> bool:
    """As in "in a fortnight, on a Tuesday", said on a Monday."""
    weekday = WEEKDAYS[date.fromisoformat(day).weekday()] if is_day(day) else ""
    return bool(weekday) and any({*group} <= {*WEEKDAYS} - {weekday} for group in groups)


class Wishes:
    """Those of `words`, which are all of the line's unless it is about two bookings."""

    def __init__(
        self, heard: Heard, setting: Setting, words: Sequence[Word], *, moving: bool = False
    ) -> None:
        self.heard, self.setting, self.words, self.moving = heard, setting, words, moving
        self.wanted: dict[str, list[Group]] = {}  # a value must fit one term of each group
        self.avoided: Values = {}
        self.shifts: dict[str, int] = {}  # the days and minutes by which an old booking is to move
        self.question, self.choices = "", Group()
        self.has_limits = False  # which the booking that was read back meets
        chosen = picked(heard, setting, words)
        found = [
            named
            for named in named_in(heard, setting, moving=moving)
            if named.word in words and named.word not in chosen.words
        ]
        found = weighed(found, heard, setting)
        for named in (named for named in found if named.question):
            self._ask(named.question, named.terms * setting.is_timing(named.slot))
        found = [named for named in found if not named.question]
        self.shifts |= {named.slot: named.shift for named in found if named.shift is not None}
        lengths = [heard.mentions[word] for word in heard.playing("mention") if word in heard.mentions]
        found = with_journey(found, [length.shift or 0 for length in lengths if length.kind == TIME])
        ranged = as_ranges(self._redated(self._scoped([n for n in found if n.terms])), setting.today)
        self._want([named for named in ranged if named.role == "want"])
        self._avoid([named for named in ranged if named.role == "not"])
        self._count()
        self._wait_for_return()
        if setting.dated and heard.doing("yes"):
            self._keep_what_fits()
        self.wanted |= {slot: [(value,)] for slot, value in chosen.values.items()}
        for slot, term in vague_ranges(heard, setting, words, self.wanted, moving=moving):
            self.wanted.setdefault(slot, []).append((term,))
        self._ask(chosen.question)
        self._ask(unplaced(heard, setting, words, self.wanted))
        if setting.dated and not moving:
            if words and not self.question:
                self.wanted |= {
                    slot: [(value,)] for slot, value in taken_up(heard, setting, self.wanted).items()
                }
            self._ask(unspent(heard, setting, words, self.wanted))

    def exact(self, slot: str) -> str:
        groups = self.wanted.get(slot, [])
        is_one = len(groups) == 1 and len(groups[0]) == 1
        timing = self.setting.is_timing(slot)
        return groups[0][0] if is_one and (not timing or is_exact(groups[0][0])) else ""

    @property
    def has_vague_words(self) -> bool:
        """Such as "later" or "anyone", which a yes must not pass over."""
        words = [word for word in self.words if word not in self.heard.mentions]
        return any(self.heard.roles[word] not in ("want", "count", *ASIDES) for word in words)

    def only_repeat(self, put: Values) -> bool:
        same = all(groups == [tuple(put.get(slot, ()))] for slot, groups in self.wanted.items())
        return same and not (self.avoided or self.question or self.has_limits or self.has_vague_words)

    def others_than(self, put: Values) -> list[Named]:
        """The values that differ from what was put, even those that seem only to be mentioned."""
        return [
            named
            for named in named_in(self.heard, self.setting, moving=self.moving)
            if named.word in self.words
            and named.slot in put
            and named.terms
            and all(map(is_exact, named.terms))
            and {*named.terms}.isdisjoint(put[named.slot])
        ]

    def _ask(self, question: str, choices: Group = ()) -> None:
        if not self.question:
            self.question, self.choices = question, choices

    def _scoped(self, found: list[Named]) -> list[Named]:
        """Of "not Monday or Tuesday next week", the rest of that week is meant, and is not ruled out."""
        weeks = [
            week
            for day, week in pairwise(found)
            if day.weekday
            and day.role == week.role == "not"
            and week.slot == day.slot
            and ".." in week.terms[0]
            if not self._between(day, week)
        ]
        if any(named.slot == self.setting.day and named.role != "not" for named in found):
            return [named for named in found if named not in weeks]
        return [named._replace(role="want") if named in weeks else named for named in found]

    def _redated(self, found: list[Named]) -> list[Named]:
        """A plain weekday is of the days on offer, or of the week that is spoken of, or any such day in a range."""
        setting = self.setting
        days = [named for named in found if named.slot == setting.day]
        weeks = [named.terms[0] for named in days if named.role == "want" and ".." in named.terms[0]]
        if any(
            self._are_alternatives(one, other)
            for one, other in pairwise(days)
            if bool(one.weekday) != bool(other.weekday)
        ):
            return found
        is_ranged = not setting.dated or any(
            not named.weekday and (named.role in BOUNDS or not is_exact(named.terms[0])) for named in days
        )
        offered = [day for day in setting.offers.get(setting.day, ()) if is_day(day)]

        def redated(named: Named) -> Named:
            on_offer = [
                day for day in offered if WEEKDAYS[date.fromisoformat(day).weekday()] == named.weekday
            ]
            is_of_the_old_week = self.moving and named.role == "want" and not (weeks or setting.held_day)
            if named.role == "not" or is_of_the_old_week:
                return named._replace(terms=(named.weekday,))
            if weeks and setting.dated:
                first, last = map(date.fromisoformat, weeks[0].split(".."))
                if named.role in BOUNDS or last - first < timedelta(7):
                    return named._replace(terms=(str(next_such(named.weekday, first)),), weekday="")
            if named.role == "want" and (is_ranged or (setting.has_ranged_days and not on_offer)):
                return named._replace(terms=(named.weekday,))
            return named._replace(terms=tuple(on_offer[:1])) if on_offer else named

        return [redated(named) if named.weekday else named for named in found]

    def _between(self, first: Named, second: Named) -> list[str]:
        return self.heard.between(first.word, second.word)

    def _are_alternatives(self, first: Named, second: Named) -> bool:
        return "or" in self._between(first, second)

    def _want(self, found: list[Named]) -> None:
        found = with_pairs(found, self.heard, self.setting)
        for slot in dict.fromkeys(named.slot for named in found):
            own = [named for named in found if named.slot == slot]
            groups = [own[0].terms]
            for previous, named in pairwise(own):
                if _CORRECTING & {*self._between(previous, named)} and is_exact(named.terms[0]):
                    groups[-1] = named.terms
                elif self._are_alternatives(previous, named) or self._are_listed(previous, named):
                    groups[-1] = tuple(dict.fromkeys(groups[-1] + named.terms))
                else:
                    groups.append(named.terms)
            self._settle(slot, list(dict.fromkeys(groups)))
        self._choose_among(self.setting.choices)

    def _are_listed(self, first: Named, second: Named) -> bool:
        """As in "Monday, Tuesday" and "Monday is fine, and Tuesday too", or hours on both sides of a busy time."""
        setting, terms = self.setting, [*first.terms, *second.terms]
        are_bounds = all(self.heard.roles[named.word] in BOUNDS for named in (first, second))
        if first.slot == setting.time and are_bounds:
            return are_apart(terms) and self._between(first, second) != ["to"]
        are_alike = all(map(is_exact, terms)) or {*terms} <= {*WEEKDAYS} or {*terms} <= {*PARTS.values()}
        has_joint = _LISTING.fullmatch(" ".join(self._between(first, second))) and len(terms) == 2
        # Beside people, an "or" in another sentence is about something else.
        near = self.words if setting.is_timing(first.slot) else self.heard.sentence_of(second.word)
        is_either = any(word.text in _ALTERNATIVE for word in near)
        if not setting.is_timing(first.slot) and self._between(first, second) == [","]:
            has_joint = None  # in "Ben, Ana does my mum's", the comma ends a clause
        is_service = first.slot in setting.services
        return are_alike and bool(is_either or has_joint) and not is_service

    def _settle(self, slot: str, groups: list[Group]) -> None:
        """Wishes that cannot all be met were misread, or are of two bookings."""
        setting, timing = self.setting, self.setting.is_timing(slot)
        singles = [group[0] for group in groups if len(group) == 1]
        exact = [term for term in singles if is_exact(term) or not timing]
        ranges = [term for term in singles if not (exact and term in PARTS.values())]
        if len(exact) > 1:
            self._ask(f"{ONE_AT_A_TIME} {setting.which(slot, exact)}", tuple(exact) * timing)
        elif timing and (are_apart(ranges) or (exact and _is_other_weekday(exact[0], groups))):
            self._ask(NOT_CAUGHT)
        else:
            self.wanted[slot] = [(exact[0],)] if exact else groups

    def _choose_among(self, days: Sequence[str]) -> None:
        """To "4 March or 3 April?", the answer "March" is one of those days, and not the month."""
        for group in self.wanted.get(self.setting.day, [])[:1]:
            first, is_range, last = group[0].partition("..")
            if is_range and len(within := [day for day in days if first <= day <= (last or "~")]) == 1:
                self.wanted[self.setting.day] = [(within[0],)]

    def _avoid(self, found: list[Named]) -> None:
        """ "Not Tuesday at 10" rules out that time on that day, or else the day where no wish can say so."""
        setting, narrowed = self.setting, dict[Word, tuple[str, ...]]()
        for one, other in pairwise(found):
            is_span = any(self.heard.roles[named.word] == "since" for named in (one, other))
            is_joined = self._are_joined(one, other, is_span=is_span) and one.word not in narrowed
            if is_joined and {one.slot, other.slot} == {setting.day, setting.time}:
                day, time = (one, other) if one.slot == setting.day else (other, one)
                dates = () if self.heard.roles[day.word] == "since" else self.heard.mentions[day.word].terms
                is_open = self.heard.playing("any") or not setting.dated or len(dates) != 1
                if setting.time in self.wanted and not is_open:  # "but the afternoon is fine"
                    self.wanted.setdefault(setting.day, [dates])
                if (self.exact(setting.day) or str(setting.held_day)) in dates:
                    narrowed |= {day.word: (), time.word: time.terms}
                elif setting.dated:
                    narrowed |= {day.word: (), time.word: paired(day, time)}
                else:
                    narrowed |= {day.word: day.terms, time.word: ()}
        for named in found:
            if terms := narrowed.get(named.word, named.terms):
                self.avoided.setdefault(named.slot, []).extend(terms)
        for slot, avoided in self.avoided.items():
            if setting.dated and self.exact(slot) in avoided:  # so one of the two was misread
                del self.wanted[slot]
                self._ask(NOT_CAUGHT if setting.is_timing(slot) else setting.which(slot))

    def _are_joined(self, first: Named, second: Named, *, is_span: bool) -> bool:
        """As in "Tuesday at 10", and in "Monday to Friday, from 9 to 5", where the first one's end lies between."""
        ends = [word.text for word in self.heard.playing("till")]
        between = " ".join(self._between(first, second))
        if is_span:
            between = re.sub(
                rf"^(?:to|until|through|and) (?:{'|'.join(map(re.escape, ends))})\b", "", between
            )
        return {*between.split()} <= {"at", "on", "in", *(",", "from", "between") * is_span}

    def _wait_for_return(self) -> None:
        """ "When I'm back" leaves out the days before an absence too."""
        day, text = self.setting.day, " ".join(word.text for word in self.words)
        ends = [end for term in self.avoided.get(day, ()) if is_day(end := term.rpartition("..")[2])]
        if ends and day not in self.wanted and _ON_RETURN.search(text):
            self.wanted[day] = [(f"{max(ends)}..",)]

    def _keep_what_fits(self) -> None:
        """To a read-back of 2 pm, "Perfect, I finish at 1" asks for no other time."""
        for slot, (value, *_) in ((s, v) for s, v in self.setting.checked.items() if v):
            groups = self.wanted.get(slot, [])
            is_range = self.setting.is_timing(slot) and groups and not self.exact(slot)
            if is_range and all(
                len(group) == 1 and ".." in group[0] and not are_apart([value, *group]) for group in groups
            ):
                self.wanted[slot], self.has_limits = [(value,)], True

    def _count(self) -> None:
        """Numbers are of the slot that they stand by or that was asked for, and are added up within it."""
        setting, heard, totals = self.setting, self.heard, dict[str, int]()
        for word in (word for word in self.words if setting.counted and is_count(word, heard, setting)):
            near = (heard.beside(word, step) for step in (1, -1))
            slots = [meaning.topic for text in near for meaning in setting.vocabulary.meanings(text)]
            slots = [slot for slot in (*slots, *setting.focus) if slot in setting.counted][
                :1
            ] or setting.counted
            if len(slots) > 1:
                self._ask(setting.about_which(word.text, slots))
            else:
                totals[slots[0]] = totals.get(slots[0], 0) + (
                    1 if word.value is None else int(heard.said(word))
                )
        for slot, total in totals.items():
            if str(total) in setting.values[slot]:
                self.wanted[slot] = [(str(total),)]
            else:
                self._ask(setting.which(slot))
