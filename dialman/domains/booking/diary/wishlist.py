"""All that a caller has asked for in one booking, and what of it is new in this turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from dialman.domains.booking.diary.openings import Openings
from dialman.domains.booking.diary.wishes import ANY, ON, OPEN_TERMS, Wish, days_of, fitting, wanted


@dataclass
class WishList:
    """Sets of slots have a bit for each. The dictionaries are replaced and never changed, so copies are cheap."""

    openings: Openings
    wishes: Mapping[int, Wish] = field(default_factory=dict)
    meant: Mapping[int, str] = field(default_factory=dict)  # the exact values, before any was misheard
    touched: int = 0  # asked for in this turn
    excluded: int = 0  # with something ruled out in this turn

    def __getitem__(self, slot: int) -> Wish:
        return self.wishes.get(slot, Wish())

    @property
    def given(self) -> int:
        return sum(1 << slot for slot, wish in self.wishes.items() if wish.is_given)

    def choose(self, slot: int, value: str) -> None:
        self._ask(slot, Wish(value, without=self[slot].without))
        self.meant = {**self.meant, slot: value}
        time = self.openings.layout.time
        if slot == self.openings.layout.day and time is not None and days_of(self[time].terms):
            groups = (self._on_that_day(group) for group in self[time].within)
            self._put(time, self[time]._replace(within=tuple(filter(None, groups))))

    def _on_that_day(self, hours: Sequence[str]) -> tuple[str, ...]:
        """Once Friday is chosen, "Tuesday morning or Friday afternoon" is the afternoon."""
        day = self.openings.layout.day
        chosen, split = wanted(self.openings, day, self[day]), (term.rpartition(ON) for term in hours)
        return tuple(
            term
            for days, _, term in split
            if not days or (chosen & fitting(self.openings, day, [days])).any()
        )

    def mishear(self, slot: int, value: str) -> None:
        self._put(slot, self[slot]._replace(exact=value))

    def narrow(self, slot: int, terms: Sequence[str], *, unmet: bool) -> None:
        """A later range narrows an earlier one, as "Tuesday" does "next week". Where it cannot, it replaces it.

        "Any" keeps an earlier range, unless nothing in that is free.
        """
        wish = self[slot]
        both = Wish("", (*wish.within, tuple(terms)), wish.without)
        left, day = wanted(self.openings, slot, both), self.openings.layout.day
        if left.ndim > 1:  # hours that are tied to days must leave something on a day that is wanted
            left = left[wanted(self.openings, day, self[day])]
        is_tied_anew = days_of(terms) and days_of(wish.terms)
        narrows = not (unmet and ANY in terms) and not is_tied_anew and left.any()
        self._ask(
            slot, both if narrows or self.touched >> slot & 1 else both._replace(within=both.within[-1:])
        )

    def rule_out(self, slot: int, terms: Sequence[str]) -> None:
        wish, openings = self[slot], self.openings
        if slot in openings.layout.texts:
            return self.withdraw(slot)
        always = [term for term in terms if ON not in term]
        hit = wish.exact in terms or (wanted(openings, slot, wish) & fitting(openings, slot, always)).any()
        self._put(slot, wish._replace(exact="" if hit else wish.exact, without=(*wish.without, *terms)))

    def turn_down(self, slot: int, values: Sequence[str], *, unmet: bool) -> None:
        """A range still stands, so that "not that time" after "after 3" is not answered with the morning."""
        ranges = tuple(group for group in self[slot].within if not (unmet or set(group) & set(OPEN_TERMS)))
        self.rule_out(slot, values)
        self._put(slot, Wish("", ranges, self[slot].without))
        self.excluded |= bool(ranges) << slot

    def withdraw(self, slot: int) -> None:
        """What was ruled out stays so."""
        self._put(slot, Wish(without=self[slot].without))

    def restore(self, wishes: Mapping[int, Wish]) -> None:
        """As if they were asked for again, where nothing has been since."""
        for slot, wish in wishes.items():
            if wish.is_given and not self[slot].is_given:
                self._ask(slot, wish)
                self.meant = {**self.meant, slot: wish.exact}
            elif slot not in self.wishes:
                self._put(slot, wish)

    def standing(self, slot: int) -> list[tuple[str, ...]]:
        """Its groups, less the alternatives that have since been ruled out."""

        def stands(term: str) -> bool:
            own, term = (self.openings.layout.day, term.partition(ON)[0]) if ON in term else (slot, term)
            left = wanted(self.openings, own, Wish(within=((term,),), without=self[own].without))
            return not self[own].without or bool(left.any())

        return [tuple(filter(stands, group)) or group for group in self[slot].within]

    def allows(self, slot: int, value: int) -> bool:
        return bool(wanted(self.openings, slot, self[slot])[..., value].any())

    def _ask(self, slot: int, wish: Wish) -> None:
        self._put(slot, wish)
        self.touched |= 1 << slot

    def _put(self, slot: int, wish: Wish) -> None:
        self.wishes = {**self.wishes, slot: wish}
