"""The days that a line names."""

import re
from calendar import monthrange
from collections.abc import Callable
from datetime import date, timedelta
from difflib import get_close_matches

from dialman.domains.booking.text.call.english.words import TOO, Found, Line
from dialman.domains.booking.text.call.wording import spoken_day
from dialman.language.tokens import MONTHS, WEEKDAYS

_WEEKDAY = "|".join([*WEEKDAYS, "mon", "tues?", "weds?", "thu(?:rs?)?", "fri", "sat", "sun"])
_MONTH = "|".join([*MONTHS, "sept", *(month[:3] for month in MONTHS)])
_NAMED = rf"(?:(?:this |next )?(?P<weekday>{_WEEKDAY}),? (?:on )?)?(?:the )?"
_NO_TIME = r"(?![:.]\d| ?[ap]m\b| oclock| (?:hours?|days?|weeks?|months?|years?|minutes?)\b)"
_YEAR = r"(?:,? (?P<year>20\d\d)| (?P<next_year>next year))?"
_AMOUNT = r"(?:(?P<count>\d{1,3}|a|the) )?(?P<unit>day|week|month)s?"
_NOT_A_DAY = (
    r"(?!(?<=\b1th) (?:available|free))"
    r"(?! (?:one|option|slot|time|choice|thing|opening|appointment|visit|floor|birthday|thought"
    r"|week|half|you)s?\b)"
)
_MARK = Line.MARK.pattern


def _days(count: int) -> timedelta:
    return timedelta(days=count)


def _number(word: str, names: tuple[str, ...]) -> int:
    return [name[:3] for name in names].index(word[:3])


def _respelt(match: re.Match[str]) -> str:
    """A weekday with a slip in it, such as "Thrusday"."""
    return next(iter(get_close_matches(match[0], WEEKDAYS, 1, 0.8)), match[0])


def _month_after(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _date(year: int, month: int, day: int) -> date | None:
    return (
        date(year, month, day)
        if 1 <= month <= 12 and 1900 <= year <= 2999 and 1 <= day <= monthrange(year, month)[1]
        else None
    )


class Days:
    """`held` is the day that is being spoken of, from which "the day after" and "that week" are counted."""

    def __init__(self, line: Line, slot: int, today: date, held: date | None) -> None:
        self.line, self.slot, self.today, self.held = line, slot, today, held
        self.monday = today - _days(today.weekday())

    def read(self, *, asked: bool) -> None:
        take, today = self.line.take, self.today
        text = re.sub(
            rf"\b(\d\d?)(?:th)?( ?- ?| (?:to|or|and) (?:the )?)(\d\d?(?:th)? (?:of )?({_MONTH}))\b",
            r"\1 \4 \2 \3",
            self.line.text,
        )
        text = re.sub(
            rf"\b({_MONTH}) (\d\d?(?:th)?)( ?- ?| (?:to|or|and) )(?:the )?(\d\d?(?:th)?)\b"
            rf"(?! (?:of )?(?:{_MONTH})\b){_NO_TIME}",
            r"\1 \2 \3 \1 \4",
            text,
        )
        self.line.text = " ".join(re.sub(r"\b[a-z]{3,7}day\b", _respelt, text).split())
        take(rf"{_NAMED}(?P<year>\d{{4}})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)", self._dated)
        take(
            rf"{_NAMED}(?P<a>\d\d?)(?:/|[.-](?=\d\d?[.-]\d\d))(?P<b>\d\d?)(?:[/.-](?P<year>\d{{4}}|\d\d))?",
            self._numeric,
        )
        take(
            rf"{_NAMED}(?<![:.])(?<!at )(?P<day>\d\d?)(?:th)? ?(?:of |in )?(?P<month>{_MONTH})(?! \d\d?th| i\b){_YEAR}",
            self._dated,
        )
        take(rf"{_NAMED}(?P<month>{_MONTH}),? ?(?:the )?(?P<day>\d\d?)(?:th)?{_NO_TIME}{_YEAR}", self._dated)
        take(rf"{_NAMED}(?P<day>\d\d?)th(?:,? (?:day )?(?:of )?(?P<which>this|next|the) month)", self._dated)
        take(
            rf"the (?P<nth>[1-5]th|last) (?P<weekday>{_WEEKDAY}) (?:of|in) "
            rf"(?P<month>{_MONTH}|next month|th(?:is|e) month)",
            self._nth,
        )
        take(rf"(?:the )?(?P<nth>[1-4]th|last) week (?:of|in) (?P<month>{_MONTH}|next month)", self._nth_week)
        take(
            rf"(?=(?:this |next )?(?:{_WEEKDAY}|the|\d\dth)|(?<=on )\d|(?<=for )\d|^\dth$){_NAMED}"
            rf"(?P<day>\d\d?)th{_NOT_A_DAY}",
            self._dated,
        )
        take(rf"(?P<weekday>{_WEEKDAY}) the (?P<day>\d\d?){_NO_TIME}", self._dated)
        take(rf"(?<=on )the (?P<day>\d\d?){_NO_TIME}", self._dated)
        if asked:
            take(r"^(?:the )?(?P<day>\d\d?)(?=(?: please)?\W*$)", self._dated)
        take(r"today|tonight(?= at)|this(?= morning| afternoon| evening)", lambda _: self._day(today))
        take("tomorrow", lambda _: self._day(today + _days(1)))
        take("yesterday", lambda _: self._day(today - _days(1)))
        self._weeks()
        take(
            r"(?:(?:in|during|this|next) (?:the month of )?|"
            rf"(?P<part>early|mid|late|(?:the )?(?:end|start|beginning|middle) of)[ -])(?P<month>{_MONTH}|"
            rf"(?:next|this|the) month)|(?P<bare>(?:next|this) month|{'|'.join(m for m in MONTHS if m != 'may')})",
            self._month,
        )
        take(rf"{_AMOUNT} (?P<way>after|before|from|on) {_MARK}(?<!the day on <.>)", self._counted)
        take(rf"{_MARK} (?P<unit>week)", self._counted)
        take(
            rf"(?:within|(?:in|over|during) the (?=next))(?: the)? ?(?:next )?(?:few days|{_AMOUNT})",
            self._within,
        )
        take(rf"in {_AMOUNT}(?:'? (?:is )?time)?(?: from now)?", lambda match: self._shifted(today, match, 1))
        take(rf"{_AMOUNT} from now", lambda match: self._shifted(today, match, 1))
        take(rf"{_MARK} {TOO} (?P<way>soon|early|late|far(?: away| off)?)", self._too)
        named = [day for name in Line.MARK.findall(self.line.text) if (day := self._marked(name))]
        if len(named) == 1 and not re.search(r"\d", self.line.text):  # or "then" may be a time
            take(r"(?<!day )(?<!week )before (?:then|that)", lambda _: self._range(None, named[0] - _days(1)))
            take(r"(?<!day )(?<!week )after (?:then|that)", lambda _: self._range(named[0] + _days(1), None))
        if held := (named[0] if len(named) == 1 else self.held):
            take(
                rf"{_AMOUNT} (?P<way>later|earlier|sooner|after(?: that)?|before(?: that)?)(?! \d)",
                lambda m: self._shifted(held, m, 1 if m["way"][0] in "la" else -1),
            )
            take(r"the (?:next|following) (?P<unit>day)", lambda match: self._shifted(held, match, 1))
            take(r"(?:the )?same day|that day", lambda _: self._day(held))
            take(
                r"too soon|(?:a )?later (?:day|date|in the week|in the month)",
                lambda _: self._range(held + _days(1), None),
            )
            take(
                r"(?:an )?earlier (?:day|date|in the week)|sooner",
                lambda _: self._range(None, held - _days(1)),
            )
        self._ranges()
        marks = [name for name in Line.MARK.findall(self.line.text) if ".." in self.line.one(name, self.slot)]
        if len(marks) == 1 and (last := self._marked(marks[0], -1)):
            take("after (?:that|then)", lambda _: self._range(last + _days(1), None))

    def _weeks(self) -> None:
        take = self.line.take
        week = r"(?:the )?(?P<week>week after next|(?:this|next|following|that|coming) week)"
        take(rf"(?:next )?(?P<weekday>{_WEEKDAY}),? (?:of |in )?{week}", self._in_week)
        take(rf"{week},? (?:on )?(?P<weekday>{_WEEKDAY})", self._in_week)
        take(rf"(?:the )?(?P<weekday>{_WEEKDAY}) (?P<week>after next)", self._in_week)
        take(
            r"(?:(?P<part>early|late|later|mid|(?:the )?(?:end|start|beginning|middle) of)[ -])?"
            rf"(?:{week}|(?<!day of )(?<=of )the week|in the week)",
            self._week,
        )
        take(
            r"(?:(?<=before )|(?<=after )|(?<=by )|(?<=until ))the weekend",
            lambda _: self._weekend_of("this"),
        )
        take(r"(?:(?P<week>this|next) |the |a )?weekends?", self._weekend)
        take(r"(?:a )?week ?days?|during the week", lambda _: Found(self.slot, WEEKDAYS[:5]))
        take("mid-?week", lambda _: Found(self.slot, WEEKDAYS[1:4]))
        take(rf"({_WEEKDAY})s? ?(?:to|-|through|thru) ?({_WEEKDAY})s?", self._weekdays)
        take(
            rf"(?:a|any|every) ({_WEEKDAY})|({'|'.join(WEEKDAYS)})s",
            lambda m: Found(self.slot, (WEEKDAYS[_number(m[1] or m[2], WEEKDAYS)],)),
        )
        take(
            rf"(?:(?:the )?(?P<which>this coming|this|next|coming|following|last) |the )?(?P<weekday>{_WEEKDAY})",
            self._weekday,
        )
        take(rf"(?:the )?week (?:of|beginning|starting|commencing) {_MARK}", self._week_of)

    def _day(self, day: date, weekday: str = "") -> Found:
        return Found(self.slot, (day.isoformat(),), weekday=weekday)

    def _range(self, first: date | None, last: date | None) -> Found:
        return Found(self.slot, (f"{first or ''}..{last or ''}",))

    def _ask(self, question: str, *days: date) -> Found:
        return Found(self.slot, tuple(map(str, days)), question)

    def _coming(self, month: int, day: int, year: int = 0) -> date | None:
        """A date that has only just passed is meant as that, and not as next year's."""
        years = [year] if year else range(self.today.year - 1, self.today.year + 5)
        dates = filter(None, (_date(each, month, day) for each in years))
        return next((found for found in dates if year or found >= self.today - _days(31)), None)

    def _dated(self, match: re.Match[str]) -> Found:
        parts, day = match.groupdict(), int(match["day"])
        if month := parts.get("month"):
            year = int(parts.get("year") or 0) or (self.today.year + 1 if parts.get("next_year") else 0)
            found = self._coming(int(month) if month.isdigit() else _number(month, MONTHS) + 1, day, year)
        elif which := parts.get("which"):
            first = _month_after(self.today, which == "next")
            found = _date(first.year, first.month, day)
        else:
            firsts = (_month_after(self.today, later) for later in range(4))
            dates = [d for first in firsts if (d := _date(first.year, first.month, day)) and d >= self.today]
            found = min(dates, key=lambda d: abs(d - (self.held or self.today)), default=None)
        return self._checked(found, parts.get("weekday"))

    def _checked(self, day: date | None, weekday: str | None) -> Found:
        if day is None:
            return self._ask("There is no such date. Which day did you mean?")
        if weekday and (apart := (_number(weekday, WEEKDAYS) - day.weekday() + 3) % 7 - 3):
            one, other = spoken_day(day, self.today), spoken_day(day + _days(apart), self.today)
            name, rest = one.split(" ", 1)
            return self._ask(f"{rest} is a {name}. Did you mean {one} or {other}?", day, day + _days(apart))
        return self._day(day)

    def _numeric(self, match: re.Match[str]) -> Found:
        a, b, year = int(match["a"]), int(match["b"]), int(match["year"] or 0)
        year += 2000 * (0 < year < 100)
        days = sorted({day for day in (self._coming(a, b, year), self._coming(b, a, year)) if day})
        if weekday := match["weekday"]:
            days = [day for day in days if day.weekday() == _number(weekday, WEEKDAYS)] or days
        if len(days) > 1:
            return self._ask(
                f"Did you mean {' or '.join(spoken_day(day, self.today) for day in days)}?", *days
            )
        return self._checked(days[0] if days else None, weekday)

    def _first_of(self, month: str) -> date:
        if month.endswith("month"):
            return _month_after(self.today, month.startswith("next")).replace(day=1)
        return _month_after(self.today, (_number(month, MONTHS) + 1 - self.today.month) % 12).replace(day=1)

    def _nth(self, match: re.Match[str]) -> Found:
        first = self._first_of(match["month"])
        days = [first + _days(later) for later in range(monthrange(first.year, first.month)[1])]
        days = [day for day in days if day.weekday() == _number(match["weekday"], WEEKDAYS)]
        place = len(days) if match["nth"] == "last" else int(match["nth"][0])
        return self._checked(days[place - 1] if place <= len(days) else None, None)

    def _month(self, match: re.Match[str]) -> Found:
        first = self._first_of(match["month"] or match["bare"])
        return self._part(first, monthrange(first.year, first.month)[1], match["part"] or "", 10)

    def _part(self, first: date, length: int, part: str, third: int) -> Found:
        start, end = 0, length
        if "mid" in part:
            start, end = (length - third) // 2, (length + third) // 2
        elif re.search("late|end", part):
            start = length - third - (length == 7)
        elif part:
            end = third
        return self._range(first + _days(start), first + _days(end - 1))

    def _monday_of(self, week: str) -> date:
        if week.startswith(("that", "following")) and self.held:
            return self.held - _days(self.held.weekday()) + _days(7 * week.startswith("following"))
        return self.monday + _days(14 if "after" in week else 0 if week.startswith(("this", "that")) else 7)

    def _in_week(self, match: re.Match[str]) -> Found:
        return self._day(self._monday_of(match["week"]) + _days(_number(match["weekday"], WEEKDAYS)))

    def _week(self, match: re.Match[str]) -> Found | None:
        if match["week"] == "following week" and self.held and not match["part"]:
            return self._day(self.held + _days(7))
        if match["part"] == "later" and not match["week"] and self.held:
            return None
        return self._part(self._monday_of(match["week"] or "this"), 7, match["part"] or "", 3)

    def _week_of(self, match: re.Match[str]) -> Found | None:
        day = self._marked(match[1])
        return self._part(day - _days(day.weekday()), 7, "", 3) if day else None

    def _weekend(self, match: re.Match[str]) -> Found:
        if not match["week"]:
            return Found(self.slot, WEEKDAYS[5:])
        return self._weekend_of(match["week"])

    def _weekend_of(self, week: str) -> Found:
        monday = self._monday_of(week)
        return self._range(monday + _days(5), monday + _days(6))

    def _weekdays(self, match: re.Match[str]) -> Found:
        first, last = _number(match[1], WEEKDAYS), _number(match[2], WEEKDAYS)
        return Found(self.slot, tuple(WEEKDAYS[(first + n) % 7] for n in range((last - first) % 7 + 1)))

    def _weekday(self, match: re.Match[str]) -> Found:
        number, which, today, held = (
            _number(match["weekday"], WEEKDAYS),
            match["which"],
            self.today,
            self.held,
        )
        coming = today + _days((number - today.weekday() - 1) % 7 + 1)
        if which == "next":
            return self._day(self.monday + _days(7 + number))
        if which == "following":
            return self._day(self._monday_of("following") + _days(number))
        if which == "last":
            return self._day(today - _days((today.weekday() - number - 1) % 7 + 1))
        if which:
            return self._day(today if which == "this" and number == today.weekday() else coming)
        same_week = held and held + _days(number - held.weekday())
        return self._day(
            same_week if same_week and (same_week > today or same_week == held) else coming, WEEKDAYS[number]
        )

    def _marked(self, name: str, end: int = 0) -> date | None:
        """A mark's day or, of a range, its first or last."""
        term = self.line.one(name, self.slot).split("..")[end]
        return date.fromisoformat(term) if term[:1].isdigit() else None

    def _shifted(self, day: date, match: re.Match[str], sign: int) -> Found:
        count = match.groupdict().get("count") or ""
        steps = sign * (int(count) if count.isdigit() else 1)
        if match["unit"] == "month":
            return self._day(_month_after(day, steps))
        return self._day(day + _days(steps * (7 if match["unit"] == "week" else 1)))

    def _counted(self, match: re.Match[str]) -> Found | None:
        way, marks = match.groupdict().get("way"), Line.MARK.findall(match[0])
        if re.search(r"(any|what|which|good) $", match.string[: match.start()]) or (
            way == "on" and match["unit"] != "week"
        ):
            return None
        day = self._marked(marks[0])
        return self._shifted(day, match, -1 if way == "before" else 1) if day else None

    def _too(self, match: re.Match[str]) -> Found | None:
        if not (day := self._marked(match[1])):
            return None
        later = match["way"] in ("soon", "early")
        return self._range(day + _days(1), None) if later else self._range(None, day - _days(1))

    def _nth_week(self, match: re.Match[str]) -> Found:
        first = self._first_of(match["month"])
        length = monthrange(first.year, first.month)[1]
        start = length - 7 if match["nth"] == "last" else 7 * (int(match["nth"][0]) - 1)
        return self._part(first + _days(start), 7, "", 3)

    def _within(self, match: re.Match[str]) -> Found:
        last = date.fromisoformat(self._shifted(self.today, match, 1).terms[0]) if match["unit"] else None
        return self._range(self.today, last or self.today + _days(4))

    def _ranges(self) -> None:
        def between(match: re.Match[str]) -> Found | None:
            names = Line.MARK.findall(match[0])
            first, last = self._marked(names[0]), self._marked(names[1], -1)
            return self._range(first, last + _days(7 * (last < first))) if first and last else None

        def beyond(end: int, days: int, *, onward: bool) -> Callable[[re.Match[str]], Found | None]:
            def read(match: re.Match[str]) -> Found | None:
                if not (day := self._marked(Line.MARK.findall(match[0])[0], end)):
                    return None
                return (
                    self._range(day + _days(days), None) if onward else self._range(None, day + _days(days))
                )

            return read

        take = self.line.take
        take(rf"between {_MARK} and {_MARK}|(?:from )?{_MARK} ?(?:to|until|through|-) ?{_MARK}", between)
        take(
            r"(?:no[t]? (?:earlier than|sooner than|before|until)|on or after|from|starting"
            rf"(?: from| on)?) {_MARK}(?: on(?:wards?)?\b)?|{_MARK} (?:onwards?|or (?:later|after))",
            beyond(0, 0, onward=True),
        )
        take(
            rf"(?:no[t]? (?:later than|after)|on or before|by|up to) {_MARK}|{_MARK} "
            r"(?:at the latest|or (?:earlier|before|sooner))",
            beyond(-1, 0, onward=False),
        )
        take(rf"(?:am|are|be|get|gets|is) back (?:on )?{_MARK}", beyond(-1, 1, onward=True))
        take(rf"until after {_MARK}", beyond(-1, 0, onward=False))
        take(rf"(?:after|later than) {_MARK}", beyond(-1, 1, onward=True))
        take(
            rf"(?:before(?: (?:my|the|a|i) [a-z ]{{1,20}} on)?|earlier than|sooner than) {_MARK}",
            beyond(0, -1, onward=False),
        )
        take(rf"(?:until|through) {_MARK}", beyond(-1, 0, onward=False))
