"""The days that a line names: dates, weekdays, weeks, months, and days that are counted from others."""

import re
from calendar import monthrange
from datetime import date, timedelta

from dialman.domains.booking.text.english.dates import (
    MONTH,
    WEEKDAY,
    Dates,
    month_after,
    one_day,
    place_in,
    some_days,
)
from dialman.domains.booking.text.english.line import DAY, WHICH_DATE, Line, Mention
from dialman.language.tokens import MONTHS, WEEKDAYS

_COUNT = r"(?P<count>\d{1,3}|a few|few|a|another|the) (?:(?:or|to) \d )?"
_AMOUNT = rf"(?:{_COUNT})?(?P<unit>day|week|month)s?(?: or (?:2|so))?"
_PART = r"(?:(?P<part>early|late|later|mid|(?:the )?(?:very )?(?:end|start|beginning|middle|[12]th half) of) (?:in )?)"
_WEEK = r"(?:the )?(?P<week>week after next|(?:this coming|this|next|following|that|same|coming|last) week)"
_MARK = f"(?P<mark>{Line.MARK.pattern})"
_NOT_PRAISE = "".join(
    rf"(?<!\b{word} )"
    for word in ("a", "am", "is", "are", "be", "all", "any", "no", "very", "sounds", "looks", "ok", "yes")
)
_HOLIDAY = rf"(?:{_NOT_PRAISE}good|black|easter|ash|shrove|palm|mothering|bank holiday) (?:{WEEKDAY})"
_DAYS_IN = {"day": 1, "week": 7, "month": 28}


def _count(match: re.Match[str]) -> int:
    count = match["count"] or ""
    return int(count) if count.isdigit() else 3 if "few" in count else 1


def _shifted(day: date, match: re.Match[str], sign: int = 1) -> date:
    if match["unit"] == "month":
        return month_after(day, sign * _count(match))
    return day + timedelta(sign * _count(match) * _DAYS_IN[match["unit"]])


def _share(first: date, length: int, part: str | None) -> Mention:
    """The start, the middle or the end of a week or a month, or all of it."""
    start, end, third = 0, length, length // 2 if "half" in (part or "") else 3 if length == 7 else 10
    if re.search("end|start|beginning|mid", part or ""):
        third = min(third, 7)  # the end of a month is nearer to it than "late" is
    if part and "mid" in part:
        start, end = (1, 4) if length == 7 else ((length - third) // 2, (length + third) // 2)
    elif part and re.search("late|end|2th", part):
        start = length - third - (length == 7)
    elif part:
        end = third
    return some_days(first + timedelta(start), first + timedelta(end - 1))


def _weekdays(names: tuple[str, ...]) -> Mention:
    return Mention(DAY, "weekends", names)


class Days:
    """`held` is the day that is being spoken of, from which "that week" and a plain "Friday" are counted."""

    def __init__(self, line: Line, today: date, held: date | None, refused: date | None = None) -> None:
        self.line, self.today, self.held, self.refused = line, today, held, refused

    def read(self) -> None:
        take, today = self.line.take, self.today
        month = rf"(?P<month>{MONTH}|(?:next|this|the) month)"
        take(rf"(?:the )?(?P<nth>[1-5]th|last) (?P<weekday>{WEEKDAY}) (?:of|in) {month}", self._nth_weekday)
        take(rf"(?:the )?(?P<nth>[1-4]th|last) (?P<unit>week|weekend|day) (?:of|in) {month}", self._nth_week)
        take(r"the (?P<nth>[1-4]th|last) (?P<unit>week|weekend)(?! of| in| after| before)", self._nth_week)
        Dates(self.line, today, self.held).read()
        take(_HOLIDAY, lambda _: Mention(DAY, "friday", question=WHICH_DATE))
        take(r"same day next week|(?<=same time )next week", lambda _: Mention(DAY, "then", shift=7))
        take(r"today|this(?= morning| afternoon| evening| lunchtime)", lambda _: one_day(today))
        take("tomorrow", lambda _: one_day(today + timedelta(1)))
        take("yesterday", lambda _: one_day(today - timedelta(1)))
        take(rf"(?:within(?: the next)?|the (?:next|coming)(?= \d| few)) {_AMOUNT}", self._within)
        self._read_weeks()
        months = "|".join(month for month in MONTHS if month != "may")
        take(
            rf"{_PART}{month}|(?<=\bin )(?P<short>{MONTH})|(?P<whole>(?:next|this) month|{months})",
            self._month,
        )
        self._read_counted()
        take(r"the (?:1|one) after(?: that)?(?= [,.?!]| instead| please| for|$)", self._one_after)

    def _read_weeks(self) -> None:
        take = self.line.take
        take(
            rf"(?:from )?(?P<first>{WEEKDAY}) (?:to|until|through) (?P<last>{WEEKDAY}) (?:of )?{_WEEK}",
            self._run,
        )
        take(rf"(?:next )?(?P<weekday>{WEEKDAY}) (?:of |in )?{_WEEK}", self._in_week)
        take(rf"{_WEEK} (?:on )?(?P<weekday>{WEEKDAY})(?! or| and| to)", self._in_week)
        take(rf"(?:the )?(?P<weekday>{WEEKDAY}) (?P<week>after next)", self._in_week)
        take(
            rf"{_PART}?(?:{_WEEK}|(?<!day of )(?<=\bof )the week|(?<=\bin )the week(?! of| after| before))",
            self._week,
        )
        take(
            r"(?:the )?(?P<week>weekend after next|(?:this coming|this|next|following) weekend)",
            self._weekend,
        )
        take(r"(?:the |a )?weekends?", lambda _: _weekdays(WEEKDAYS[5:]))
        take(r"(?:a )?week ?days?|(?<=during )the week", lambda _: _weekdays(WEEKDAYS[:5]))
        take("mid ?week", lambda _: _weekdays(WEEKDAYS[1:4]))
        take(
            rf"(?:a|any|every) ({WEEKDAY})|({'|'.join(WEEKDAYS)})s",
            lambda match: _weekdays((WEEKDAYS[place_in(match[1] or match[2], WEEKDAYS)],)),
        )
        which = r"(?:(?:the )?(?P<which>this coming|this|next|coming|following|last) |the )?"
        take(
            rf"{which}(?P<weekday>{WEEKDAY})"
            r"(?P<after> after(?: that| his| hers| mine)?(?= [,.?!]| instead| please| then| at| too| as well|$))?",
            self._weekday,
        )
        take(rf"(?:the )?week (?:of|beginning|starting|commencing) (?:on )?{_MARK}", self._week_of)

    def _read_counted(self) -> None:
        take, today = self.line.take, self.today
        take(
            rf"(?<!\bany )(?<!what )(?<!which ){_AMOUNT}(?: (?P<way>after|before|from|on))? {_MARK}",
            self._counted,
        )
        take(rf"(?P<weekday>{Line.MARK.pattern}) (?P<way>before|after) {_MARK}", self._weekday_beside)
        take(rf"{_MARK} week", lambda m: one_day(day + timedelta(7)) if (day := self._marked(m)) else None)
        take(
            rf"in (?:about |around |roughly )?(?!the){_AMOUNT}(?: time| from now)?",
            lambda m: one_day(_shifted(today, m)),
        )
        take(rf"{_AMOUNT} (?:from now|time)", lambda match: one_day(_shifted(today, match)))
        take(rf"{_AMOUNT} ago", lambda match: one_day(_shifted(today, match, -1)))
        way = r"(?P<way>later|earlier|sooner|after(?: that)?|before(?: that|hand)?)"
        counted = rf"(?=\d|a |the |week|day |few)(?<!\bany )(?<!\bin )(?<!\ball )(?<!every ){_AMOUNT}"
        take(rf"{counted} {way}(?! \d| noon| lunch| work| <)", self._relative)
        take(r"(?:the )?(?:next|following) day", lambda _: Mention(DAY, "then", shift=1))
        take(
            r"(?:(?<=day after )|(?<=day before )|(?<=anytime after )|(?<=anything after ))"
            r"(?:that|then)(?= \W| in| at| please| is|$)",
            lambda _: Mention(DAY, "then", shift=0) if self.held or self.line.found else None,
        )
        take(r"(?:the )?previous day", lambda _: Mention(DAY, "then", shift=-1))
        take(r"(?:the )?same (?:day|date)|that (?:same )?day", lambda _: Mention(DAY, "then", shift=0))
        take(
            rf"(?=\d|a )(?!1 day\b){_AMOUNT}",
            lambda m: Mention(DAY, "weeks", shift=_count(m) * _DAYS_IN[m["unit"]]),
        )

    def _marked(self, match: re.Match[str]) -> date | None:
        return self.line.found[match["mark"]].day

    def _spoken_of(self) -> date | None:
        """The last day that the line itself has named, or else the one that was just refused or is held."""
        named = (found.day for found in reversed(self.line.found.values()) if found.day)
        return next(named, self.refused or self.held)

    def _first_of(self, month: str) -> date:
        if month.endswith("month"):
            return month_after(self.today, month.startswith("next")).replace(day=1)
        return month_after(self.today, (place_in(month, MONTHS) + 1 - self.today.month) % 12).replace(day=1)

    def _days_of(self, month: str) -> list[date]:
        first = self._first_of(month)
        return [first + timedelta(later) for later in range(monthrange(first.year, first.month)[1])]

    def _nth_weekday(self, match: re.Match[str]) -> Mention:
        weekday = place_in(match["weekday"], WEEKDAYS)
        days = [day for day in self._days_of(match["month"]) if day.weekday() == weekday]
        place = len(days) if match["nth"] == "last" else int(match["nth"][0])
        return one_day(days[place - 1] if place <= len(days) else None)

    def _nth_week(self, match: re.Match[str]) -> Mention | None:
        """In "February, but not the first week", the month is named apart."""
        apart = [month for month in MONTHS if month != "may" and month in match.string.split()]
        if not (month := match.groupdict().get("month") or next(iter(apart), "")):
            return None
        days, place = self._days_of(month), -1 if match["nth"] == "last" else int(match["nth"][0]) - 1
        if match["unit"] == "day":
            return one_day(days[place])
        if match["unit"] == "weekend":
            saturday = [day for day in days if day.weekday() == 5][place]
            return some_days(saturday, saturday + timedelta(1))
        return _share(days[7 * place], 7, None)

    def _month(self, match: re.Match[str]) -> Mention:
        days = self._days_of(match["month"] or match["short"] or match["whole"])
        return _share(days[0], len(days), match["part"])

    def _monday_of(self, week: str) -> date:
        words = set(week.split())
        day = (self._spoken_of() if words & {"that", "same", "following"} else None) or self.today
        weeks = 2 if "after" in words else -1 if "last" in words else not words & {"this", "that", "same"}
        return day + timedelta(7 * (weeks or ("coming" in words and day.weekday() > 4)) - day.weekday())

    def _in_week(self, match: re.Match[str]) -> Mention | None:
        if re.search(rf"\b(?:{WEEKDAY}) (?:or|and|to|,) $", match.string[: match.start()]):
            return None  # in "Tuesday or Wednesday next week", the week is of both
        return one_day(self._monday_of(match["week"]) + timedelta(place_in(match["weekday"], WEEKDAYS)))

    def _run(self, match: re.Match[str]) -> Mention | None:
        monday = self._monday_of(match["week"])
        first, last = (monday + timedelta(place_in(match[end], WEEKDAYS)) for end in ("first", "last"))
        return some_days(first, last) if first < last else None

    def _week(self, match: re.Match[str]) -> Mention | None:
        if match["week"] == "following week" and not match["part"] and self._spoken_of():
            return Mention(DAY, "then", shift=7)
        if not match["week"] and (not match["part"] or (match["part"] == "later" and self.held)):
            return None
        return _share(self._monday_of(match["week"] or "that"), 7, match["part"])

    def _week_of(self, match: re.Match[str]) -> Mention | None:
        day = self._marked(match)
        return _share(day - timedelta(day.weekday()), 7, None) if day else None

    def _weekend(self, match: re.Match[str]) -> Mention:
        monday = self._monday_of(match["week"].replace(" coming", ""))
        return some_days(monday + timedelta(5), monday + timedelta(6))

    def _weekday(self, match: re.Match[str]) -> Mention:
        number, which, today = place_in(match["weekday"], WEEKDAYS), match["which"], self.today
        if re.search(rf"\bnext (?:(?:{WEEKDAY}) (?:or|and|to|,) )+$", match.string[: match.start()]):
            which = which or "next"
        coming = today + timedelta((number - today.weekday() - 1) % 7 + 1)
        if which == "following" or match["after"]:
            day = self._spoken_of() or coming
            return one_day(
                day
                + timedelta(
                    (number - day.weekday() - 1) % 7 + 1 if match["after"] else 7 + number - day.weekday()
                )
            )
        if which == "next":
            return one_day(self._monday_of(which) + timedelta(number))
        if which == "last":
            return one_day(today - timedelta((today.weekday() - number - 1) % 7 + 1))
        if which:
            return one_day(today if which == "this" and number == today.weekday() else coming)
        same_week = self.held and self.held + timedelta(number - self.held.weekday())
        day = same_week if same_week and (same_week > today or same_week == self.held) else coming
        return one_day(day)._replace(weekday=WEEKDAYS[number])

    def _counted(self, match: re.Match[str]) -> Mention | None:
        """As in "the day after Tuesday", "a week on Friday" and "two weeks today"."""
        start = self.line.found[match["mark"]]
        if not start.day or (match["way"] in (None, "on") and match["unit"] != "week"):
            return None
        day = _shifted(start.day, match, -1 if match["way"] == "before" else 1)
        return one_day(day)._replace(
            weekday=WEEKDAYS[day.weekday()] * (bool(start.weekday) and match["unit"] == "day")
        )

    def _relative(self, match: re.Match[str]) -> Mention:
        sign = 1 if match["way"].startswith(("later", "after")) else -1
        return Mention(DAY, "then", shift=sign * _count(match) * _DAYS_IN[match["unit"]])

    def _weekday_beside(self, match: re.Match[str]) -> Mention | None:
        """As in "the Friday before the 20th"."""
        named, day = self.line.found[match["weekday"]], self._marked(match)
        if not (day and named.weekday and named.said.startswith("the ")):
            return None
        sign = 1 if match["way"] == "after" else -1
        gap = (sign * (WEEKDAYS.index(named.weekday) - day.weekday()) - 1) % 7 + 1
        return one_day(day + timedelta(sign * gap))

    def _one_after(self, _: re.Match[str]) -> Mention | None:
        """As in "not this Saturday, the one after"."""
        days = [found.day for found in self.line.found.values() if re.search(WEEKDAY, found.said)]
        return one_day(days[-1] + timedelta(7)) if days and days[-1] else None

    def _within(self, match: re.Match[str]) -> Mention:
        return some_days(self.today, _shifted(self.today, match))
