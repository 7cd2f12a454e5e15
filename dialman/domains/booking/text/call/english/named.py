"""The values, days and times in a line, sorted into those that are wanted and those that are not."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from difflib import get_close_matches

from dialman.acts import Act, Argument
from dialman.domains.booking.diary.layout import Layout
from dialman.domains.booking.diary.wishes import FINISHED_BY
from dialman.domains.booking.names import TIME, clock, is_day, minutes_of
from dialman.domains.booking.text.call.english import stance
from dialman.domains.booking.text.call.english.days import Days
from dialman.domains.booking.text.call.english.times import Times
from dialman.domains.booking.text.call.english.words import Found, Line, plain
from dialman.domains.booking.text.vocabulary import Vocabulary
from dialman.language.reading import Context
from dialman.language.tokens import WEEKDAYS
from dialman.text import listed

ENGAGEMENT = 60  # the minutes that "a meeting at 10" is taken to last
# Words of time that are left over hold a wish that was not understood, and must not be dropped.
_UNREAD = stance.cue(
    r"weeks?|months?|easter|christmas|xmas|new year|half term|spring|summer|autumn|winter|payday|pm|later"
    r"(?! <)|earlier|in between|bank holiday|\d{3,4}(?! \w)|oclock|\d\dth"
    r"|(?:before|after|until) (?:my|the|that|then|i|\d+)|days? (?:before|after)|(?:an|\d+) (?:hours?|minutes)"
)
_AFTERWARDS = stance.cue(r"after (?:that|then)")  # which an exclusion has said already
_CORRECTING = stance.cue(
    r"no|sorry|actually|meant?|make (?:it|that)|rather|instead|wait|change|better|but|so"
)
_VERBS = r"(?! (?:i|we|you|be|have|not|need|want|do|that|it)\b)"  # after names such as May and Will


class Named:
    def __init__(
        self,
        line: Line,
        words: Vocabulary,
        layout: Layout,
        focus: Sequence[int],
        offers: Mapping[int, list[str]],
    ) -> None:
        self.line, self.words, self.layout, self.focus, self.offers = line, words, layout, focus, offers
        self.wanted: dict[int, list[tuple[str, ...]]] = {}  # a value must fit one term of each group
        self.avoided: dict[int, list[str]] = {}
        self.passed_over, self.question = False, ""
        self.choices: Sequence[str] = ()  # the days or times that the question offers

    @staticmethod
    def which(words: Vocabulary, slot: int, values: Sequence[str]) -> str:
        labels = [words.wording.label(words.slots[slot], value) for value in values]
        return f"Which would you like: {listed(labels)}?"

    def find(self, today: date, days: Sequence[date], times: Sequence[str]) -> None:
        day, time, _, _, texts = self.layout
        self.today = today.isoformat()
        others = [slot for slot in range(len(self.words.slots)) if slot not in (day, time, *texts)]
        counting = [slot for slot in others if all(map(str.isdigit, self.words.values[slot]))]
        Days(self.line, day, today, days[0] if days else None).read(asked=day in self.focus)
        if time is not None:
            reader = Times(self.line, time, self.words.values[time], times)
            reader.read(asked=time in self.focus, counts=bool(counting))
        for slot in sorted(others, key=lambda slot: slot not in self.focus):
            if slot in counting:
                self._find_count(slot)
            elif slot in self.focus or not {"yes", "no"} & set(self.words.values[slot]):
                self._find_values(slot)

    def _find_count(self, slot: int) -> None:
        def total(match: re.Match[str]) -> Found:
            count = str(
                sum(map(int, re.findall(r"\d+", match[0]))) + bool(re.search(r"\b(?:me|i)\b", match[0]))
            )
            known = count in self.words.numbers[slot]
            return Found(
                slot, (count,), "" if known else self.which(self.words, slot, self.words.values[slot])
            )

        people = r"\d{1,3} (?:people|persons|guests|adults?|child(?:ren)?|kids?|friends?|others?|of us)"
        self.line.take(
            rf"(?:me and )?{people}(?:,? (?:and|plus) {people})*(?: and me)?|(?:for|of) \d{{1,3}}", total
        )
        if slot in self.focus:
            self.line.take(r"\d{1,3}", total)

    def _find_values(self, slot: int) -> None:
        values, owners = self.words.values[slot], dict[str, list[str]]()
        for value in values:  # "Patel" is enough for dr-patel
            for part in value.split("-") if slot == self.layout.resource else ():
                owners.setdefault(part if len(part) > 2 and part != "doctor" else value, []).append(value)
        owners |= {word: [values[number]] for word, number in self.words.numbers[slot].items()}
        spelt = {re.sub(r"\W", "", plain(word)): found for word, found in owners.items()}
        patterns = [
            "[ .-]*".join(re.findall(r"\w+", plain(word))) for word in sorted(owners, key=len, reverse=True)
        ]

        def read(match: re.Match[str]) -> Found | None:
            word = re.sub(r"\W", "", match[0])
            close = [word] if word in spelt else get_close_matches(word, spelt, 1, 0.85)
            if not close or (
                word in ("may", "will")
                and re.match(r"[^<]*\b(?:i|that|it|we) $", match.string[: match.start()])
            ):
                return None
            found = spelt[close[0]]
            return Found(slot, tuple(found), self.which(self.words, slot, found) if len(found) > 1 else "")

        self.line.take(
            rf"(?!(?:may|will)\b(?!{_VERBS}))(?:{'|'.join(filter(None, patterns)) or '(?!)'})s?", read
        )
        self.line.take(r"[^\W\d]{4,}" if slot in self.focus else r"(?<=with )[^\W\d]{4,}", read)

    def weigh(self, context: Context, checked: Mapping[int, list[str]]) -> None:
        parts = list(stance.clauses(self.line.text))
        unsure: list[Found] = []
        for before, clause, following in zip(["", *parts], parts, [*parts[1:], ""], strict=False):
            named = [self.line.found[name] for name in Line.MARK.findall(clause)]
            view = stance.stance(clause, before)
            if view != stance.AVOIDED and not Line.MARK.search(following) and stance.speaks_ill(following):
                view = stance.AVOIDED if view != stance.WANTED or len(named) == 1 else view
            what = [found for found in named if found.slot not in (self.layout.day, self.layout.time)]
            if what and view == stance.MENTIONED and stance.asks_again(parts):
                named, view = what, stance.WANTED
            elif what and view == stance.UNSURE:
                view = stance.WANTED
            if view == stance.AVOIDED and what and named[0] is what[0] and stance.excepts(clause):
                # In "anyone but Ben on Tuesday", only Ben is avoided.
                excepted = [found for found in named if found.slot == named[0].slot]
                self.avoided.setdefault(named[0].slot, []).extend(
                    t for found in excepted for t in found.terms
                )
                named, view = [found for found in named if found not in excepted], stance.WANTED
            if view != stance.MENTIONED and self._is_free_afterwards(named):
                view = stance.WANTED
            for found in named:
                timely = found.slot in (self.layout.day, self.layout.time)
                bound = found.firm or any(term.startswith(FINISHED_BY) for term in found.terms)
                if view == stance.MENTIONED and not bound and (timely or found.slot == self.layout.resource):
                    self.passed_over = True
                    if found.slot == self.layout.day and found.terms and found.terms[0] > self.today:
                        unsure.append(found)  # the past tense does not go with a day that is to come
                elif found.question:
                    if not self.question and found.slot == self.layout.day:
                        self.choices = found.terms
                    self.question = self.question or found.question
                elif view == stance.AVOIDED and not bound and (timely or not stance.is_busy(clause)):
                    self._avoid(found, named, clause, checked)
                elif view == stance.UNSURE and timely and not (bound or found.terms[0].endswith("..")):
                    unsure.append(found)
                elif view != stance.MENTIONED or bound:
                    self._want(found, clause)
        for found in unsure:
            self.passed_over = True
            if found.slot not in self.wanted and not self.question:
                term = found.terms[0].split("..")[-1]
                label = (
                    "a time"
                    if ".." in found.terms[0]
                    else self.words.wording.label(self.words.slots[found.slot], term)
                )
                self.question = f"You mentioned {label}. When would you like to come?"
        for clause in stance.clauses(self.line.text):
            told = _AFTERWARDS.sub("", clause) if self.avoided else clause
            if _UNREAD.search(told) and stance.stance(clause) != stance.MENTIONED and not self.question:
                self.question = (
                    "Sorry, I did not catch when you would like to come. Which day or time suits you?"
                )
        self._settle(context)

    def _is_free_afterwards(self, named: list[Found]) -> bool:
        """In "I work until 2 tomorrow, so after that", the day is wanted, and the hours are turned round."""
        times = [found for found in named if found.slot == self.layout.time and ".." in "".join(found.terms)]
        if len(times) != 1 or not _AFTERWARDS.search(self.line.text):
            return False
        named.remove(times[0])
        first, last = times[0].terms[0].split("..")
        self.wanted.setdefault(times[0].slot, []).append(
            (f"{clock(minutes_of(last) + 1) if last else first}..",)
        )
        self.line.text = _AFTERWARDS.sub("", self.line.text)
        return True

    def _want(self, found: Found, clause: str) -> None:
        groups, terms = self.wanted.setdefault(found.slot, []), found.terms
        before = clause.partition(f"<{next(name for name, own in self.line.found.items() if own is found)}>")[
            0
        ]
        exact = self._is_value(found.slot, terms[0])
        listing = re.search(
            r"(?:\bor|\band|>,|>/|otherwise|if not)(?: (?:on|at|with|in|a|maybe|else))* ?$", before
        )
        if groups and listing and (exact or " or " in f" {before}" or terms[0] in WEEKDAYS):
            groups[-1] += terms
            if (
                found.slot not in (self.layout.day, self.layout.time, self.layout.resource)
                and " or " not in clause
            ):
                self.question = (
                    f"I can book one at a time. {self.which(self.words, found.slot, groups.pop())}"
                )
        elif exact and groups and self._is_value(found.slot, groups[-1][0]):
            has_passed = found.slot == self.layout.day and groups[-1][0] < self.today
            if groups[-1] == terms or has_passed or _CORRECTING.search(self.line.text):
                groups[-1] = terms
            else:
                both = [*groups.pop(), *terms]
                self.choices = both if found.slot in (self.layout.day, self.layout.time) else ()
                self.question = f"I can book one at a time. {self.which(self.words, found.slot, both)}"
        else:
            groups.append(terms)

    def _avoid(
        self, found: Found, named: Sequence[Found], clause: str, checked: Mapping[int, list[str]]
    ) -> None:
        """Of "not Tuesday at 10", the day is ruled out, unless it is the very day that is on offer."""
        day, time, terms = self.layout.day, self.layout.time, found.terms
        days = [other for other in named if other.slot == day]
        on_offer = bool(days) and list(days[0].terms) == checked.get(day)
        timed = any(other.slot == time for other in named)
        if (found.slot == time and days and not on_offer) or (found.slot == day and on_offer and timed):
            return
        if found.slot not in (day, time) and (days or timed):
            return
        if found.slot == time and TIME.fullmatch(terms[0]) and stance.is_busy(clause):
            terms = (f"{terms[0]}..{clock(minutes_of(terms[0]) + ENGAGEMENT - 1)}",)
        self.avoided.setdefault(found.slot, []).extend([found.weekday] if found.weekday else terms)

    def _settle(self, context: Context) -> None:
        day, time = self.layout.day, self.layout.time
        weekdays = {found.terms[0]: found.weekday for found in self.line.found.values() if found.weekday}
        days, times = self.wanted.get(day, []), self.wanted.get(-1 if time is None else time, [])
        # "Tuesday morning or Friday afternoon" is met by the first, and not by Tuesday afternoon.
        if (
            any(len(group) > 1 for group in days)
            and sum(map(len, times)) > 1
            and re.search(r"> (?:\w+ ){0,2}<\w+>,? or (?:\w+ )?<\w+> (?:\w+ ){0,2}<", self.line.text)
        ):
            days[:], times[:] = [days[0][:1]], [times[0][:1]]
        earlier = [act for remark in context.remarks if remark.own for act in remark.acts]
        last = next(
            (act for act in reversed(earlier) if self.words.slots[day] in dict(act.arguments)), Act("")
        )
        ranged = any(".." in term for group in days for term in group) or any(
            ".." in term for term in self.avoided.get(day, ())
        )
        ranged = ranged or any(term in WEEKDAYS for group in days for term in group)  # "only Saturdays"
        offered = {
            WEEKDAYS[date.fromisoformat(value).weekday()]: value
            for value in reversed(self.offers.get(day, ()))
        }
        for place, group in enumerate(days):
            if ranged or (
                not offered
                and any(".." in word and name == self.words.slots[day] for name, word in last.arguments)
            ):
                days[place] = tuple(weekdays.get(term, term) for term in group)
            else:
                days[place] = tuple(offered.get(weekdays.get(term, ""), term) for term in group)
        for slot, groups in self.wanted.items():
            if exact := [group for group in groups if len(group) == 1 and self._is_value(slot, group[0])]:
                groups[:] = exact[-1:]
        self.wanted = {slot: groups for slot, groups in self.wanted.items() if groups}

    def choose_among(self, days: Sequence[str]) -> None:
        """To "4 March or 3 April?", the answer "March" is one of those days, and not the month."""
        for group in self.wanted.get(self.layout.day, [])[:1]:
            first, is_range, last = group[0].partition("..")
            if is_range and len(within := [day for day in days if first <= day <= (last or "~")]) == 1:
                self.wanted[self.layout.day] = [(within[0],)]

    def _is_value(self, slot: int, term: str) -> bool:
        return (
            is_day(term)
            if slot == self.layout.day
            else slot != self.layout.time or bool(TIME.fullmatch(term))
        )

    def is_exact(self, slot: int) -> bool:
        groups = self.wanted.get(slot, [])
        return len(groups) == 1 and len(groups[0]) == 1 and self._is_value(slot, groups[0][0])

    def acts(self) -> list[Act]:
        slots, wanted = self.words.slots, sorted(self.wanted.items())
        ranges = [(slot, groups) for slot, groups in wanted if not self.is_exact(slot)]
        kinds = [
            ("rule_out", [(slot, term) for slot, terms in self.avoided.items() for term in terms]),
            ("provide_info", [(slot, groups[0][0]) for slot, groups in wanted if self.is_exact(slot)]),
            *(
                (
                    "wish_for",
                    [
                        (slot, term)
                        for slot, groups in ranges
                        for group in groups[n : n + 1]
                        for term in group
                    ],
                )
                for n in range(3)
            ),
        ]
        return [
            Act(kind, tuple(Argument(slots[s], term) for s, term in pairs)) for kind, pairs in kinds if pairs
        ]
