"""The times of day that a line names."""

import re
from collections.abc import Callable, Sequence

from dialman.domains.booking.diary.wishes import FINISHED_BY
from dialman.domains.booking.names import TIME, clock, minutes_of
from dialman.domains.booking.text.call.english.words import TOO, Found, Line

PARTS = {
    "early morning": "..09:59",
    "mid morning": "10:00..11:00",
    "late morning": "10:30..11:59",
    "morning": "..11:59",
    "early afternoon": "12:00..14:29",
    "mid afternoon": "14:00..15:30",
    "late afternoon": "15:30..17:59",
    "afternoon": "12:00..17:59",
    "evening": "17:00..",
    "tonight": "17:00..",
    "before lunch": "..11:59",
    "after lunch": "13:00..",
    "lunchtime": "12:00..13:59",
    "lunch time": "12:00..13:59",
    "lunch break": "12:00..13:59",
    "lunch": "12:00..13:59",
    "after work": "17:00..",
    "before work": "..08:59",
    "after school": "15:30..",
    "early": "..10:59",
    "late": "15:00..",
}
_HALF = r"(?: ?(?P<half>[ap]m)| (?:in the|at) (?P<part>morning|afternoon|evening|night)| (?P<late>tonight))"
_HOUR = r"(?<![£$€:./])(?P<hour>\d\d?)"
_COUNTED = (
    r"(?![.:/]\d|%| (?:of|days?|weeks?|months?|years?|yrs?|hours?|min\w*|people|persons?|guests?|adults?|kids?"
    r"|child\w*|pounds?|quid|dollars?|euros?|times|more|mornings|afternoons|appointments?|\w+ (?:street|road|lane))\b)"
)
_LEADS = (
    *(
        "at",
        "after",
        "before",
        "by",
        "until",
        "from",
        "around",
        "about",
        "between",
        "than",
        "it",
        "say",
        "do",
    ),
    *("to", "not", "take", "try", "past", "for", "that", "actually", "but", "except", "with"),
)
_MARK = Line.MARK.pattern
_NOON = 12 * 60


class Times:
    """`held` are the times that were just put to the caller, and `opening` those at which bookings start."""

    def __init__(self, line: Line, slot: int, opening: Sequence[str], held: Sequence[str]) -> None:
        self.line, self.slot = line, slot
        self.opening, self.held = sorted(map(minutes_of, opening)), sorted(map(minutes_of, held))

    def read(self, *, asked: bool, counts: bool) -> None:
        """`counts` says that some slot's values are numbers, so that "for 4" is no time."""
        line, take = self.line, self.line.take
        line.text = re.sub(r"\b(?:12 )?(?:noon|midday)\b", "12 pm", line.text.replace("midnight", "12 am"))
        line.text = re.sub(r"\b(\d\d?) (?:oh|o) (\d)\b", r"\1:0\2", line.text)
        line.text = re.sub(
            r"\b(morning|afternoon|evening),? (?:at |around )?(\d\d?(?:[:.]\d\d)?)\b(?! ?[ap]m| ?-| to| or)",
            r"at \2 in the \1",
            line.text,
        )
        take(rf"\d\d? \d{_HALF}", lambda _: Found(self.slot, (), "Which time did you mean?"))
        take(
            r"(?:a )?(?P<minutes>half|quarter|5|10|20|25)(?: minutes)? (?P<way>past|after)(?: )"
            rf"(?P<hour>\d\d?){_HALF}?",
            self._time,
        )
        take(
            r"(?:a )?(?P<minutes>quarter|(?<!from )(?:20|25)|(?<!from )10(?= to [1-9]\b)|"
            rf"(?:5|10) minutes) (?P<way>to) {_HOUR}{_HALF}?",
            self._time,
        )
        take(rf"(?P<minutes>half) {_HOUR}{_HALF}?", self._time)
        take(
            rf"{_HOUR}(?:[:.h]| (?=[0-5][05]\b))(?P<minute>[0-5]\d)(?: oclock)?{_HALF}?{_COUNTED}", self._time
        )
        take(rf"{_HOUR}(?P<minute>[0-5]\d)?(?: oclock)?{_HALF}", self._time)
        take(rf"{_HOUR} oclock", self._time)
        take(
            r"(?P<count>an|1|half an|\d\d?) (?P<unit>hours?|min(?:ute)?s?) (?P<way>before|after) "
            rf"(?:(?P<hour>\d\d?)|{_MARK})",
            self._counted,
        )
        take(
            r"(?P<count>an|half an|\d\d?) (?P<unit>hours?|min(?:ute)?s?) "
            r"(?P<way>later|earlier|sooner|after|before)(?: that)?",
            self._counted,
        )
        leads = "|".join(
            f"(?<=\\b{lead} )" for lead in _LEADS if not (counts and lead in ("for", "it", "to"))
        )
        take(rf"(?:{leads}){_HOUR}(?P<minute>[0-5]\d)?{_COUNTED}", self._time)
        if not counts:
            take(
                rf"(?<=> ){_HOUR}(?P<minute>[0-5]\d)?{_COUNTED}|(?<=>, )(?P<other>\d\d?){_COUNTED}",
                self._time,
            )
        take(rf"(?:(?<=> and )|(?<=> or )|(?<=>-)|(?<=> - )){_HOUR}{_COUNTED}", self._time)
        take(
            rf"{_HOUR}(?= ?(?:-|to|or|until) ?[<\d]"
            rf"| (?:onwards?|or later|or earlier|at the (?:latest|earliest)|{TOO}))",
            self._time,
        )
        take(rf"(?:(?<=> or )|(?<=>-)){_HOUR}{_COUNTED}", self._time)
        if asked or (self.held and not counts):
            take(
                r"(?:^|(?<=, )|(?<=\bno )|(?<=\byes )|(?<=\bok )|(?<=\bmaybe )|(?<=\bis )"
                rf"(?=\d\d? (?:free|ok|avail))){_HOUR}(?P<minute>[0-5]\d)?{_COUNTED}",
                self._time,
            )
        self._ranges()
        take(
            rf"(?:the )?(?P<part>{'|'.join(PARTS).replace(' ', '[ -]')})s?(?<!good morning)"
            r"(?<!good afternoon)(?<!good evening)(?<!too early)(?<!too late)",
            lambda m: Found(self.slot, (PARTS[m["part"].replace("-", " ")],)),
        )
        take(
            r"later (?:on )?in the day",
            lambda _: self._range(self.held[-1] + 1 if self.held else 14 * 60, None),
        )
        take(r"(?:not|nothing) too early", lambda _: self._range(10 * 60, None))
        take(r"(?:not|nothing) too late", lambda _: self._range(None, 15 * 60))
        if len(named := [time for name in Line.MARK.findall(line.text) if (time := self._marked(name))]) == 1:
            take(r"before (?:then|that)", lambda _: self._range(None, named[0] - 1))
            take(r"after (?:then|that)", lambda _: self._range(named[0] + 1, None))
        if self.held:
            take(r"later|too early", lambda _: self._range(self.held[-1] + 1, None))
            take(r"earlier|too late", lambda _: self._range(None, self.held[0] - 1))
            take(r"(?:the )?same time", lambda _: Found(self.slot, (clock(self.held[0]),)))

    def _time(self, match: re.Match[str]) -> Found | None:
        parts = match.groupdict()
        written = parts["hour"] or parts["other"]
        hour, minutes = int(written), int(parts.get("minute") or 0)
        if words := parts.get("minutes"):
            minutes = {"half": 30, "quarter": 15}.get(words) or int(words.split()[0])
            minutes *= -1 if parts.get("way") == "to" else 1
        if hour > 23:
            return None
        half = parts.get("half") or parts.get("part") or parts.get("late")
        if half and hour <= 12:
            hour = hour % 12 + 12 * (half not in ("am", "morning"))
        elif 1 <= hour < 12 and not written.startswith("0"):
            hour += 12 * self._is_afternoon(hour * 60 + minutes)
        return Found(self.slot, (clock((hour * 60 + minutes) % (2 * _NOON)),))

    def _is_afternoon(self, minutes: int) -> bool:
        """By what else was said, or else by which of the two is nearer to an opening time."""
        said = set(re.findall(r"(?<!good )\b(morning|afternoon|evening|tonight)", self.line.text))
        if len(said) == 1 and (minutes >= 7 * 60 if "morning" in said else minutes < 11 * 60):
            return "morning" not in said
        early, late = (
            min(abs(time - start) for start in self.opening) for time in (minutes, minutes + _NOON)
        )
        return late < early if max(early, late) > 30 and early != late else minutes < 8 * 60

    def _marked(self, name: str) -> int | None:
        term = self.line.one(name, self.slot)
        return minutes_of(term) if TIME.fullmatch(term) else None

    def _counted(self, match: re.Match[str]) -> Found | None:
        count, later = match["count"], match["way"] in ("later", "after")
        minutes = (
            30
            if count == "half an"
            else (1 if count == "an" else int(count)) * (60 if match["unit"][0] == "h" else 1)
        )
        if marks := Line.MARK.findall(match[0]):
            start = self._marked(marks[0])
        elif match.groupdict().get("hour"):
            start = minutes_of(found.terms[0]) if (found := self._time(match)) else None
        else:
            start = self.held[-later] if self.held else None
        if start is None:
            return Found(self.slot, (), "Which time would you like?")
        return Found(self.slot, (clock(start + (minutes if later else -minutes)),))

    def _range(self, first: int | None, last: int | None) -> Found:
        return Found(self.slot, ("..".join("" if end is None else clock(end) for end in (first, last)),))

    def _ranges(self) -> None:
        def reading(make: Callable[..., Found]) -> Callable[[re.Match[str]], Found | None]:
            def read(match: re.Match[str]) -> Found | None:
                times = [self._marked(name) for name in Line.MARK.findall(match[0])]
                return None if None in times else make(*times)

            return read

        def between(first: int, last: int) -> Found:
            return self._range(first, last + _NOON * (last < first) - 1)

        def take(pattern: str, make: Callable[..., Found]) -> None:
            self.line.take(pattern.replace("@", f"(?:about |around )?{_MARK}"), reading(make))

        take(rf"@ {TOO} (?:early|soon)", lambda time: self._range(time + 1, None))
        take(rf"@ {TOO} late", lambda time: self._range(None, time - 1))
        take(r"between @ and @|(?:from )?@ ?(?:to|until|-) ?@", between)
        take(
            r"(?:leave|be (?:done|out|finished|gone|home|back at work)|finish(?:ed)?|done|out) "
            r"(?:by|before) @|to (?:leave|go) at @",
            lambda end: Found(self.slot, (FINISHED_BY + clock(end),)),
        )
        take(
            r"(?:(?:finish(?:es)?|ends)(?: work| school)?|get (?:off|out)(?: of)?(?: work)?) at @",
            lambda end: self._range(end + 1, None),
        )
        take(
            r"(?:(?:no|not|nothing) (?:earlier than|before|until)|from|starting(?: at| from)?) @"
            r"(?: on(?:wards?)?\b(?! <))?|@ (?:onwards?|or (?:later|after)|at the earliest)",
            lambda start: self._range(start, None),
        )
        take(
            r"(?:(?:no|not|nothing) (?:later than|after|past)|by|up to) @|@ (?:at the latest|or (?:earlier|before))",
            lambda end: self._range(None, end),
        )
        take(
            r"(?:before(?: (?:my|the|a|i) [a-z ]{1,20} at)?|until(?: after)?|earlier than) @",
            lambda end: self._range(None, end - 1),
        )
        take(r"(?:once|after) (?:my|the|i) [a-z ]{1,30} at @", lambda end: self._range(end + 1, None))
        take(r"(?:after|later than|past) @", lambda start: self._range(start + 1, None))
