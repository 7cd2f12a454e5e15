"""An issue's option, from a cell as people type it: "$7,850", "90k", "Team manager", "a leased car"."""

import re
import unicodedata
from decimal import Decimal

from dialman.core.domain import Scenario
from dialman.core.scale import Scale, number_in
from dialman.errors import InputError
from dialman.language.lexicon import Topic
from dialman.language.numbers import digits, in_digits, number
from dialman.language.tokens import tokenize
from dialman.language.units import PERCENT, unit_of
from dialman.text import folded, listed, quoted

LONGEST_CELL = 200
_MARKS = {
    "yes": ("y", "true", "✓", "✔", "included", "incl", "with"),
    "no": ("n", "false", "none", "✗", "not included", "excluded", "without"),
    "0": ("no", "none", "nothing"),
}
_FIGURE = re.compile(r"(\D*?)(\.?\d(?:[\d.,' ]{0,24}\d)?) ?(k|m|grand|thousand|million)?(?![^\W\d])(\D*)")
_BARE_FIGURE = re.compile(r"(\D*?)(\d(?:[\d.,' ]{0,24}\d)?)()(\D*)")  # with a unit joined to it, as in 9h
_EXPONENT = re.compile(r"-?[0-9](\.[0-9]{1,15})?e[+-][0-9]{2}")  # as a narrow column is saved
_TIMES = {"k": 1000, "grand": 1000, "thousand": 1000, "m": 1_000_000, "million": 1_000_000}


def spelling(text: str) -> str:
    """Without case, articles, and the hyphens and stops that people put in or leave out."""
    words = re.sub(r"(?<=[^\W\d])-(?=\w)|[_“”\"]|[.!]$", " ", folded(text)).split()
    return " ".join(words[1:] if words[1:] and words[0] in ("a", "an", "the") else words)


class Values:
    """The ways to write one issue's options."""

    def __init__(self, scenario: Scenario, topic: Topic) -> None:
        self.scenario, self.issue = scenario, topic.name
        self.options = Scale(*topic.range) if topic.range else topic.options
        named = [self.options[0], self.options[-1]] if topic.range else topic.options
        said = {
            option: (scenario.value(self.issue, option), scenario.describe({self.issue: option}))
            for option in named
        }
        # Later spellings win, so that an option's own name is never taken for another's synonym.
        self._spellings = {
            spelling(word): option
            for words in (topic.synonyms, said, {option: (option,) for option in named})
            for option in named
            for word in words.get(option, ())
        }
        # Under its heading, "a plated menu" needs no "menu". These never show that a row holds a deal.
        names = (self.issue, topic.labels.get(self.issue, ""), *topic.synonyms.get(self.issue, ()))
        self._names = set(spelling(" ".join(names)).split())
        self._short: dict[str, set[str]] = {}
        for word, option in self._spellings.items():
            self._short.setdefault(self._shortened(word), set()).add(option)
        about = [self.issue, topic.unit, *topic.synonyms.get(self.issue, ())]
        self._words = _words(" ".join([*about, *(word for words in said.values() for word in words)]))
        self._has_unit = any(map(unit_of, self._words)) or bool(topic.unit)

    def names(self, cell: str) -> bool:
        """Whether the cell is an option's very name or label."""
        return spelling(cell) in self._spellings

    def choices(self) -> str:
        if isinstance(self.options, Scale):
            return " to ".join(self.scenario.value(self.issue, self.options[end]) for end in (0, -1))
        return listed(self.scenario.value(self.issue, option) for option in self.options)

    def option(self, cell: str, *, from_workbook: bool = False) -> str:
        word = spelling(cell)
        if word in self._spellings:
            return self._spellings[word]
        short = self._shortened(word)
        for option, marks in _MARKS.items():
            if option in self.options and (word in marks or short in marks):
                return option
        if short and len(options := self._short.get(short, set())) == 1:
            return min(options)
        numbers = self._numbers(cell) if len(cell) <= LONGEST_CELL else set()
        # A spreadsheet keeps a typed 10% as 0.1.
        if PERCENT in self._words and (fraction := number_in(cell)) is not None and 0 < fraction <= 1:
            numbers |= {fraction * 100} if from_workbook and fraction < 1 else set()
            numbers = numbers if self._on_steps(numbers) else {fraction * 100}
        found = self._on_steps(numbers) or self._between_steps(numbers)
        if len(found) > 1:
            either = listed(self.scenario.value(self.issue, option) for option in found)
            raise InputError(
                f"{quoted(cell)} for {self.issue} could be {either}. Write it in another way, such as "
                + ("with the word 'percent'." if PERCENT in self._words else "with no mark for thousands.")
            )
        if not found:
            raise InputError(f"{quoted(cell)} is no value for {self.issue}. Give {self.choices()}.")
        return found[0]

    def _shortened(self, words: str) -> str:
        return " ".join(word for word in words.split() if word not in self._names)

    def _on_steps(self, numbers: set[Decimal]) -> list[str]:
        return [word for value in sorted(numbers) if (word := digits(value + 0)) in self.options]

    def _between_steps(self, numbers: set[Decimal]) -> list[str]:
        """People who meet face to face split the difference, whatever a range's step."""
        if not isinstance(scale := self.options, Scale):
            return []
        words = (digits(value + 0) for value in sorted(numbers) if scale.low <= value <= scale.high)
        return [word for word in words if number_in(word) is not None]

    def _numbers(self, cell: str) -> set[Decimal]:
        """What a number may mean, where any words beside it suit the issue."""
        text = unicodedata.normalize("NFKC", cell).casefold().replace("’", "'").replace("−", "-")
        if _EXPONENT.fullmatch(text):
            return {Decimal(text)}
        if match := _FIGURE.fullmatch(text) or _BARE_FIGURE.fullmatch(text):
            before, figure, times, after = match.groups()
            factor = _TIMES.get(times, 1) * (-1 if "-" in before else 1)
            if times == "m" and "m" in self._words:  # metres
                factor //= _TIMES["m"]
            numbers, rest = (
                {each * factor for each in _readings(figure)},
                f"{before.replace('-', '', 1)} {after}",
            )
        else:
            tokens = in_digits(tokenize(text), prices=True)
            spelled = [each for each in map(number, tokens) if each is not None]
            numbers = set(spelled) if len(spelled) == 1 and not re.search(r"\d", text) else set()
            rest = " ".join(token for token in tokens if number(token) is None)
        others = _words(rest) - self._words - {"a", "an", "of", "per"}
        # Where the scenario names no unit, any will do.
        others = others if self._has_unit else {word for word in others if unit_of(word) != "money"}
        return set() if others or re.search(r"[-()<>~?+]", rest) else numbers


def _words(text: str) -> set[str]:
    words = (word for word in tokenize(text) if word.isalpha())
    return {"hour" if word == "h" else word.removesuffix("s") for word in words}


def _readings(figure: str) -> set[Decimal]:
    """With a decimal point, and with a decimal comma. 1.234 has both."""
    found = set()
    for point, group in ((".", ","), (",", ".")):
        whole = rf"\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+"
        if match := re.fullmatch(rf"({whole})(?:[{point}](\d+))?", figure):
            found.add(Decimal(re.sub(r"\D", "", match[1]) + "." + (match[2] or "0")))
    return found
