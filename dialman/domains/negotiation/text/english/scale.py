"""An issue's options as amounts, as steps and as words."""

import re
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from functools import cached_property
from typing import NamedTuple

from dialman.language.lexicon import Topic
from dialman.language.numbers import digits, in_digits, number
from dialman.language.tokens import tokenize
from dialman.language.units import MONEY, PERCENT, converted, first_unit, unit_of
from dialman.language.vocabulary import stem
from dialman.text import listed, unhyphenated

_PRESENT = frozenset(["yes", "true", "with", "included", "allowed"])
_ABSENT = frozenset(["no", "false", "without", "none", "never", "excluded", "banned", "forbidden", "0"])
_LEAST = frozenset(["low", "small", "short", "slow", "none", "never", "early"])
_COSTS = re.compile("rent|cost|bill|expense|utilit")
_USUAL_UNITS = {
    MONEY: re.compile("price|salary|rent|fee|cost|pay|wage|budget|bonus|deposit|rate"),
    PERCENT: re.compile("pension|discount|commission|interest|share|equity|royalt|split|cut|stake"),
}
_ALWAYS_MONEY = re.compile("price|salary|wage")  # a small rent or fee may be a percentage


class Amount(NamedTuple):
    value: Decimal
    unit: str | None = None


class Scale:
    def __init__(self, topic: Topic) -> None:
        self.topic, self.name = topic, topic.name
        self.label = topic.labels.get(topic.name) or unhyphenated(topic.name)
        self.is_cost = bool(_COSTS.search(self.name))  # so a share of it is paid, and not got
        self.present, self.absent = (
            next((option for option in topic.options if option in words), None)
            for words in (_PRESENT, _ABSENT)
        )
        self.absent = self.absent or next((name for name in topic.options if name.startswith("no-")), None)
        if len(topic.options) == 2 and bool(self.present) != bool(self.absent) and "0" not in topic.options:
            other = next(option for option in topic.options if option not in (self.present, self.absent))
            self.present, self.absent = self.present or other, self.absent or other

    @cached_property
    def amounts(self) -> dict[str, Amount]:
        """Those of the options that have one, in their name or else their label: "a six-month lease"."""
        found = {}
        for option in self.topic.options:
            own, labelled = (_amount_in(text) for text in (option, self.topic.labels.get(option, "")))
            if own and labelled and own.value == labelled.value:
                own = Amount(own.value, own.unit or labelled.unit)
            if amount := own or labelled:
                found[option] = amount
        return found

    @cached_property
    def unit(self) -> str | None:
        units = [amount.unit for amount in self.amounts.values() if amount.unit]
        if stated := next(iter(units), None) or first_unit(
            tokenize(f"{self.topic.unit} {self.name} {self.label}")
        ):
            return stated
        large = bool(self.extent and self.extent[1] > 100)
        if not large and _USUAL_UNITS[PERCENT].search(self.name):
            return PERCENT
        is_money = (_USUAL_UNITS[MONEY] if large else _ALWAYS_MONEY).search(self.name)
        return MONEY if self.extent and is_money else None

    @cached_property
    def extent(self) -> tuple[Decimal, Decimal] | None:
        values = [amount.value for amount in self.amounts.values()]
        return self.topic.extent or ((min(values), max(values)) if values else None)

    def in_own_unit(self, amount: Amount) -> Decimal | None:
        return converted(amount.value, amount.unit, self.unit) if amount.unit and self.unit else amount.value

    def counts(self, amount: Amount) -> bool:
        """Whether both have a unit, and the one can be said in the other."""
        return bool(amount.unit and self.unit) and self.in_own_unit(amount) is not None

    def value(self, option: str) -> Decimal | None:
        if self.topic.range:
            return number(option)
        return self.in_own_unit(self.amounts[option]) if option in self.amounts else None

    def has(self, option: str) -> bool:
        value = number(option)
        return option in self.topic.options or (value is not None and self.option(Amount(value)) == option)

    def option(self, amount: Amount) -> str | None:
        """The option that is exactly this much."""
        if steps := self.topic.range:
            value = self.in_own_unit(amount)
            within = value is not None and steps.low <= value <= steps.high
            return (
                digits(value)
                if value is not None and within and not (value - steps.low) % steps.step
                else None
            )
        for option, own in self.amounts.items():
            unit = own.unit or self.unit
            if own.value == (
                converted(amount.value, amount.unit, unit) if amount.unit and unit else amount.value
            ):
                return option
        return self.absent if amount.value == 0 and self.amounts else None

    def rounded(self, value: Decimal) -> Decimal:
        """To the nearest step, in a range."""
        if not (steps := self.topic.range):
            return value
        return steps.low + ((value - steps.low) / steps.step).to_integral_value() * steps.step

    @cached_property
    def rising(self) -> list[str]:
        """The options from least to most, or none where they have no such order."""
        options = list(self.topic.options)
        if len(self.amounts) == len(options):
            return sorted(options, key=lambda option: self.value(option) or 0)
        if options[0] in _LEAST or options[0] == self.absent:
            return options
        return options[::-1] if options[-1] in _LEAST or options[-1] == self.absent else []

    def likes_more(self) -> bool:
        """Whether the speaker's best option is in the upper half."""
        best = self.topic.favourite or ""
        if steps := self.topic.range:
            return 2 * (number(best) or 0) > steps.low + steps.high
        return best in self.rising and 2 * self.rising.index(best) >= len(self.rising)

    def opposite(self) -> str | None:
        """The end of the scale that is farthest from the speaker's best, where that is the other end."""
        ends = [digits(end) for end in self.topic.range[:2]] if self.topic.range else self.topic.options
        return {ends[0]: ends[-1], ends[-1]: ends[0]}.get(self.topic.favourite or "")

    def stepped(self, start: str, steps: int) -> str | None:
        """The option so many steps higher."""
        place = self.rising.index(start) + steps if start in self.rising else -1
        return self.rising[place] if 0 <= place < len(self.rising) else None

    def towards(self, start: str | None, end: str | None) -> str | None:
        """The next option on the way."""
        options = self.topic.options
        if start not in options or end not in options:
            return None
        place, goal = options.index(start), options.index(end)
        return options[place + (goal > place) - (goal < place)]

    def is_between(self, option: str, first: str, last: str) -> bool:
        """By amount where all three have one, or else in the order that they are listed. The ends count."""
        values = [value for each in (option, first, last) if (value := self.value(each)) is not None]
        place, *ends = (
            values if len(values) == 3 else map(Decimal, map(self.topic.options.index, (option, first, last)))
        )
        return min(ends) <= place <= max(ends)

    def halfway(self, theirs: str, own: str) -> str | None:
        """None where no option lies between the two. A tie goes to the partner."""
        if theirs == own:
            return own
        first, second = self.value(theirs), self.value(own)
        if first is not None and second is not None:
            if steps := self.topic.range:
                middle = ((first + second) / 2 - steps.low) / steps.step
                rounded = middle.to_integral_value(ROUND_HALF_UP if first > second else ROUND_HALF_DOWN)
                return digits(steps.low + rounded * steps.step)
            between = [
                (value, option) for option in self.amounts if (value := self.value(option)) is not None
            ]
            between = [pair for pair in between if min(first, second) < pair[0] < max(first, second)]
            between.sort(key=lambda pair: (abs(2 * pair[0] - first - second), abs(pair[0] - first)))
            return between[0][1] if between else None
        start, end = self.topic.options.index(theirs), self.topic.options.index(own)
        return self.topic.options[start + int((end - start) / 2)] if abs(end - start) > 1 else None

    def short(self, option: str) -> str:
        """An option where its issue is plain."""
        if (value := number(option)) is None:
            return unhyphenated(option)
        shown = digits(value, "," if abs(value) >= 10_000 or self.unit == MONEY else "")
        if self.topic.unit in ("$", "€", "£"):
            return self.topic.unit + shown
        return f"{shown}%" if self.unit == PERCENT else f"{shown} {self.topic.unit}".strip()

    def said(self, option: str) -> str:
        """An option with its issue."""
        if self.topic.divided:
            label = stem(self.label) if option == "1" and not self.label.endswith("es") else self.label
            return f"{'no' if option == '0' else option} {label}"
        if option in ("yes", "no", "true", "false"):
            return self.topic.labels.get(option) or f"{'no ' * (option == self.absent)}{self.label}"
        return self.topic.labels.get(option) or self._unlabelled(option)

    def _unlabelled(self, option: str) -> str:
        if self.label in option:  # "sunday" needs no "day" after it
            return self.short(option)
        if number(option) is None or (self.label.endswith("s") and self.unit != MONEY):
            return f"{self.short(option)} {self.label}"
        return f"{'an' if re.match('[aeio]|hour', self.label) else 'a'} {self.label} of {self.short(option)}"

    def question(self, options: list[str] | None = None) -> str:
        if self.topic.divided:
            return f"How many of the {self.topic.options[-1]} {self.label} would you keep?"
        if (steps := self.topic.range) and not options:
            low, high = (self.short(digits(end)) for end in steps[:2])
            grain = "" if steps.step == 1 else f", in steps of {digits(steps.step, ',')}"
            return f"The {self.label} can be from {low} to {high}{grain}. What are you offering?"
        return f"For the {self.label}, do you mean {listed(map(self.short, options or self.topic.options))}?"


def _amount_in(text: str) -> Amount | None:
    if (whole := number(text)) is not None:
        return Amount(whole)
    tokens = in_digits(tokenize(text))
    numbers = [(place, value) for place, token in enumerate(tokens) if (value := number(token)) is not None]
    if len(numbers) != 1:
        return None
    place, value = numbers[0]
    currency = place and unit_of(tokens[place - 1]) == MONEY
    return Amount(value, MONEY if currency else first_unit(tokens[place + 1 : place + 3]))
