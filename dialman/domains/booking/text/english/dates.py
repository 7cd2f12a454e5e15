"""Dates in a line, such as "Friday the 12th", "March twenty-second" and "4/3"."""

import re
from calendar import monthrange
from datetime import date, timedelta

from dialman.domains.booking.text.call.wording import spoken_day
from dialman.domains.booking.text.english.line import DAY, Line, Mention
from dialman.language.tokens import MONTHS, WEEKDAYS

WEEKDAY = "|".join([*WEEKDAYS, "sat", "sun"])
MONTH = "|".join([*MONTHS, "sept", *(month[:3] for month in MONTHS)])
_NAMED = rf"(?:(?:this |next )?(?P<weekday>{WEEKDAY}) (?:, )?(?:on )?)?(?:the )?"
_NO_TIME = r"(?! (?:oclock|ish|hours?|days?|weeks?|months?|years?|minutes?)\b)"
_YEAR = r"(?: (?:, )?(?P<year>20[2-9]\d|201[3-9])| (?P<next_year>next year))?"
_JOIN = r"(?P<join>to|or|and|until|through)"
_JUST_PASSED = timedelta(31)
# A small ordinal is as often a place in a list: "the first one", "the second is better".
_AFTER_A_DATE = (
    r"(?= (?:[,.?!;]|at|or|and|to|until|please|in|if|after|before|around|about|with|for|from|is|would|works"
    r"|then|so|but|instead|morning|afternoon|evening|i|\d\S*)(?: |$)|$)"
)


def place_in(word: str, names: tuple[str, ...]) -> int:
    return [name[:3] for name in names].index(word[:3])


def month_after(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def one_day(day: date | None) -> Mention:
    if day is None:
        return Mention(DAY, "friday", question="There is no such date. Which day did you mean?")
    return Mention(DAY, "friday", (day.isoformat(),))


def some_days(first: date, last: date) -> Mention:
    return Mention(DAY, "week", (f"{first}..{last}",))


def _date(year: int, month: int, day: int) -> date | None:
    exists = 1 <= month <= 12 and 1900 <= year <= 2999 and 1 <= day <= monthrange(year, month)[1]
    return date(year, month, day) if exists else None


def numbered(day: int, today: date, held: date | None) -> date | None:
    """Of the coming days that "the 12th" could be, the nearest to the one that is being spoken of."""
    firsts = (month_after(today, later) for later in range(13))
    dates = [found for first in firsts if (found := _date(first.year, first.month, day)) and found >= today]
    return min(dates, key=lambda found: abs(found - (held or today)), default=None)


class Dates:
    def __init__(self, line: Line, today: date, held: date | None) -> None:
        self.line, self.today, self.held = line, today, held

    def read(self) -> None:
        line, take = self.line, self.line.take
        # "12 to 14 March" and "March 12 or 14" name one month for both.
        line.text = re.sub(
            rf"(?<![:.])(?<!\bat )\b(\d\d?(?:th)?) {_JOIN} (?:the )?(\d\d?(?:th)? (?:of )?({MONTH}))\b",
            r"\1 \4 \2 \3",
            line.text,
        )
        line.text = re.sub(
            rf"\b({MONTH}) (\d\d?(?:th)?) {_JOIN} (?:the )?(\d\d?(?:th)?)(?![^ ])(?! (?:of )?(?:{MONTH})\b){_NO_TIME}",
            r"\1 \2 \3 \1 \4",
            line.text,
        )
        take(rf"{_NAMED}(?P<year>\d{{4}}) slash (?P<month>\d\d?) slash (?P<day>\d\d?)", self._dated)
        take(rf"{_NAMED}(?P<a>\d\d?) slash (?P<b>\d\d?)(?: slash (?P<year>\d{{4}}|\d\d))?", self._numeric)
        day = r"(?P<day>\d\d?)(?:th)?"
        take(
            rf"{_NAMED}(?<!\bat ){day} (?:day )?(?:of |in )?(?P<month>{MONTH})(?! \d\d?th| i\b){_YEAR}",
            self._dated,
        )
        take(rf"{_NAMED}(?P<month>{MONTH}) (?:the )?{day}{_NO_TIME}{_YEAR}", self._dated)
        take(rf"{_NAMED}{day} (?:, )?(?:day )?(?:of )?(?P<which>this|next|the) month", self._dated)
        take(rf"(?P<which>this|next) month (?:, )?(?:on )?{_NAMED}(?P<day>\d\d?)th", self._dated)
        take(rf"{_NAMED}(?P<day>[5-9]|\d\d)th(?! (?:birthday|floor|time|anniversary|one))", self._dated)
        take(rf"(?=this|next|{WEEKDAY}|the){_NAMED}(?P<day>[1-4])th{_AFTER_A_DATE}", self._dated)
        take(
            rf"(?P<weekday>{WEEKDAY}) (?:the|(?=(?:2[4-9]|3[01]|\d\d? at)\b)) ?(?P<day>\d\d?){_NO_TIME}",
            self._dated,
        )
        take(rf"(?<=\bon )(?:the )?(?P<day>\d\d?)(?:th)?{_AFTER_A_DATE}(?! morning| afternoon)", self._dated)

    def _coming(self, month: int, day: int, year: int = 0) -> date | None:
        """A date that has only just passed is meant as that, and not as next year's."""
        years = [year] if year else range(self.today.year - 1, self.today.year + 5)
        dates = filter(None, (_date(each, month, day) for each in years))
        return next((found for found in dates if year or found >= self.today - _JUST_PASSED), None)

    def _dated(self, match: re.Match[str]) -> Mention:
        parts, day = match.groupdict(), int(match["day"])
        if month := parts.get("month"):
            year = int(parts.get("year") or 0) or (self.today.year + 1 if parts.get("next_year") else 0)
            found = self._coming(int(month) if month.isdigit() else place_in(month, MONTHS) + 1, day, year)
        elif which := parts.get("which"):
            first = month_after(self.today, which == "next")
            found = _date(first.year, first.month, day)
        else:
            found = numbered(day, self.today, self.held)
        return self._checked(found, parts.get("weekday"))

    def _checked(self, day: date | None, weekday: str | None) -> Mention:
        if day and weekday and (apart := (place_in(weekday, WEEKDAYS) - day.weekday() + 3) % 7 - 3):
            name, rest = spoken_day(day, self.today).split(" ", 1)
            return self._either([day, day + timedelta(apart)], f"{rest} is a {name}. ")
        return one_day(day)

    def _either(self, days: list[date], reason: str = "") -> Mention:
        question = f"{reason}Did you mean {' or '.join(spoken_day(day, self.today) for day in days)}?"
        return Mention(DAY, "friday", tuple(map(str, days)), question=question)

    def _numeric(self, match: re.Match[str]) -> Mention:
        a, b, year = int(match["a"]), int(match["b"]), int(match["year"] or 0)
        year += 2000 * (0 < year < 100)
        days = sorted({day for day in (self._coming(a, b, year), self._coming(b, a, year)) if day})
        if weekday := match["weekday"]:
            days = [day for day in days if day.weekday() == place_in(weekday, WEEKDAYS)] or days
        return self._either(days) if len(days) > 1 else self._checked(days[0] if days else None, weekday)
