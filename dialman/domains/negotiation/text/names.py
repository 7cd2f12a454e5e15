"""How sentences say issues, options and packages: by the scenario's labels, or else in ways that suit any name."""

import re
from collections.abc import Mapping
from decimal import Decimal

from dialman.core.scale import number_in
from dialman.domains.negotiation.spec import Span, Spec
from dialman.language.tokens import MONTHS, WEEKDAYS
from dialman.text import joined, unhyphenated

_NO_ARTICLE = re.compile(r"(the|an?|my|your|our)\b|.$|.*\d$|.* \w$|.*[^e]ed$")
_QUESTION = re.compile(r"(who|whose|what|when|where|which|how|whether)\b")
_COUNTED = re.compile(
    r"\b(second|minute|hour|day|night|week|month|year|unit|item|piece|seat|room|space|share|page|visit|session"
    r"|shift|mile|tonne|ton|copie|episode|ticket|guest|payment|instal+ment|revision|point|slice|lesson)s\b|\bpeople\b"
)
_SUMS = re.compile(  # plurals that are amounts, as other plurals are things to count
    r"\b(fee|cost|wage|earning|royaltie|saving|damage|expense|taxe|rate|sale|fund|proceed|due|charge|benefit|tip"
    r"|bill|price|utilitie|term|logistic|odd|rent|profit|revenue|loss?e|repair|bonuse|commission)s$"
)
_LENGTH_OF_TIME = re.compile(r"(minute|hour|day|night|week|month|year)s?")
_PERCENT = re.compile(r" ?\b(in )?(percent(age)?|pct)\b| ?%")
_PLURALS = (
    ("people", "person"),
    ("series", "series"),
    ("(?<=kni)ves", "fe"),
    ("(?:(?<=loa|hal|lea)|(?<=shel|scar))ves", "f"),
    ("(?<=..[^aeiou])(?<!cook|rown|alor|hood)(?<!mov)ies", "y"),
    ("(?:(?<=ss|sh|ch)|(?<=x)|(?<=ato))es", ""),
    ("(?<=..[^s])s", ""),
)
_YEARS = range(1900, 2101)
_ADJECTIVE = re.compile(
    r"(very |extra )?(low|middle|medium|high|short|long|small|large|big|fast|slow|early|late|full|partial|half|basic"
    r"|standard|premium|extended|limited|unlimited|flexible|fixed|shared|joint|separate|free|cheap|moderate|strict"
    r"|immediate|daily|weekly|monthly|quarterly|yearly|annual|express|exclusive|light|heavy|minimal|generous|equal"
    r"|upfront|remote|hybrid|permanent|temporary|public|private)"
)
_PERSON = re.compile(r"[a-z]{2,}(er|or|ant|ent|ee|ist|ate|lord)")
_CURRENCY = re.compile(r"[A-Z]{0,2}[$€£¥₹₩₽₺₪₦]")


class Names:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec

    def issue(self, issue: str) -> str:
        """Without an article."""
        return self._spec.labels.get(issue, {}).get(issue) or self.heading(issue)

    def heading(self, issue: str) -> str:
        """The name that people can type, for a table."""
        words = unhyphenated(self._spec.spelling(issue)).split()
        return " ".join(word.lower() if word.istitle() and len(word) > 1 else word for word in words)

    def topic(self, issue: str) -> str:
        """Such as "the rent" or "who pays"."""
        name = self.issue(issue)
        bare = self._spec.priorities or _QUESTION.match(name) or _NO_ARTICLE.match(name.lower())
        return name if bare else f"the {name}"

    def value(self, issue: str, option: str) -> str:
        """The option alone, for where its issue is clear."""
        span, number = self._spec.issues[issue], number_in(option)
        if number is None or re.match(r"0\d", option):  # 007 is a name
            return unhyphenated(self._spec.spelling(issue, option))
        options = self._spec.options(issue)
        ends = [number_in(options[0]), number_in(options[-1])]
        unit = span.unit.strip() if isinstance(span, Span) else ""
        unit = unit or "%" * bool(_PERCENT.search(self.issue(issue)))
        is_year = re.search(r"\b(year|date|start|end|model|vintage)\b", unhyphenated(issue)) and not unit
        return option if is_year and all(end in _YEARS for end in ends) else _amount(number, unit)

    def term(self, issue: str, option: str) -> str:
        """The option with its issue, such as "a salary of 90,000", "low rent" or "Paris for the venue"."""
        if label := self._spec.labels.get(issue, {}).get(option):
            return label
        name, value = self.issue(issue), self.value(issue, option)
        if self._spec.priorities:
            things = _one_of(name, _counted(name)) if option == "1" else name
            return f"{'no' if option == '0' else value} {things}"
        if number_in(option) is not None:
            return self._numeric_term(issue, value)
        if option in ("yes", "no"):
            return self._yes_or_no(issue, option)
        if set(name.lower().split()) <= set(value.lower().split()):
            return value
        if option in self._spec.roles and _PERSON.fullmatch(value):  # such as who does the repairs
            value = f"the {value}"
        elif option in self._spec.roles:  # a person's name
            value = value[:1].upper() + value[1:]
        if self.topic(issue) != name:
            if option == "none" or _ADJECTIVE.fullmatch(value.lower()):
                return f"{'no' if option == 'none' else value.lower()} {name}"
            if re.fullmatch(rf"\d+ {_LENGTH_OF_TIME.pattern}", value):
                return f"{_article(name)}{name} of {value}"
            if re.fullmatch(r"[a-z]\d*", option):
                return f"{name} {value}"
            if value.lower() in WEEKDAYS + MONTHS:
                return (
                    value.title()
                    if re.fullmatch("day|date|month", name)
                    else f"{value.title()} for the {name}"
                )
            if re.fullmatch(r"[a-z]{2,}[^e]ed", value):  # as in "a plated menu"
                return (
                    f"{'an' if value[0] in 'aeio' else 'a'} {value} {name}"
                    if name[-1] != "s"
                    else f"{value} {name}"
                )
        return f"“{value}” on {name}" if _QUESTION.match(name) else f"{value} for {self.topic(issue)}"

    def _yes_or_no(self, issue: str, option: str) -> str:
        name = self.issue(issue)
        if name.endswith("ed") and self.topic(issue) == name:
            return name if option == "yes" else f"not {name}" if " " not in name else f"no {name}"
        if self.topic(issue) == name:
            return f"a {option} on {name}"
        return f"{name} included" if option == "yes" else f"no {name}"

    def _numeric_term(self, issue: str, value: str) -> str:
        name = _PERCENT.sub("", self.issue(issue)).strip()
        if not name or (self._is_alone() and (name == "price" or not value[-1].isdigit())):
            return value
        if value[0].isdigit() and value[-1].isdigit() and (things := _counted(name)):
            counted = name.removeprefix("number of ")
            return f"{value} {_one_of(counted, things) if value == '1' else counted}"
        if self.topic(issue) == self.issue(issue) or value.endswith(name):
            return value if value.endswith(name) else f"{value} for {name}"
        return f"{_article(name)}{name} of {value}"

    def package(self, terms: Mapping[str, str]) -> str:
        """Of divided units, it says whose they are."""
        if not (self._spec.priorities and terms):
            return joined([self.term(issue, option) for issue, option in terms.items()])
        rest = {issue: self.rest(issue, kept) for issue, kept in terms.items()}
        mine, yours = (
            joined([self.term(issue, units) for issue, units in share.items() if units != "0"])
            for share in (terms, rest)
        )
        return ", and ".join(filter(None, [mine and f"{mine} for me", yours and f"{yours} for you"]))

    def rest(self, issue: str, kept: str) -> str:
        """The other side's units of a divided issue."""
        return str(len(self._spec.options(issue)) - 1 - int(kept))

    def direction(self, issue: str, *, upward: bool) -> str:
        """Such as "a lower price" or "more vacation days"."""
        name = _PERCENT.sub("", self.issue(issue)).strip() or self.issue(issue)
        if _counted(name):
            return f"{'more' if upward else 'fewer'} {name.removeprefix('number of ')}"
        span = self._spec.issues[issue]
        is_length = isinstance(span, Span) and _LENGTH_OF_TIME.fullmatch(span.unit.strip())
        way = (("shorter", "longer") if is_length else ("lower", "higher"))[upward]
        if self.topic(issue) == self.issue(issue):
            return f"a {way} figure for {name}"
        return f"{way} {name}" if re.search(r"[^su]s$", name) else f"a {way} {name}"

    def _is_alone(self) -> bool:
        return len(self._spec.issues) == 1


def _article(name: str) -> str:
    """With its space. A plural or a mass noun has none."""
    if re.search(r"[^su]s$|\b(equity|interest|storage|funding|pay)$", name):
        return ""
    return "an " if re.match(r"[aeio]|hour|u[pn][^i]", name) else "a "


def _counted(name: str) -> str:
    """The word for what an issue counts, such as "days" in "days off" or "waiters"; or none."""
    found = _COUNTED.search(name) or (not _SUMS.search(name) and re.search(r"\b[a-z]{2,}[^sui\W]s$", name))
    return found[0] if found else ""


def _one_of(name: str, things: str) -> str:
    """Such as "day off" for "days off", which counts "days"."""
    return name.replace(things, _singular(things))


def _amount(number: Decimal, unit: str) -> str:
    if _CURRENCY.fullmatch(unit):
        cents = number % 1 and number == round(number, 2)
        return f"{'-' * (number < 0)}{unit}{abs(number):{',.2f' if cents else ',f'}}"
    written = f"{number:,f}"
    if unit in ("", "%") or unit.startswith("°"):
        return written + unit
    return f"{written} {_singular(unit) if number == 1 else unit}"


def _singular(words: str) -> str:
    for plural, singular in _PLURALS:
        words, count = re.subn(rf"^([a-z]*){plural}\b", rf"\1{singular}", words)
        if count:
            break
    return words
