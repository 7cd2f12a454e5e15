"""A person's typed booking acts: what they mean, and when they are refused."""

from abc import ABC
from types import MappingProxyType

from dialman.acts import Act, Argument
from dialman.domains.booking.game.desk import focus, position
from dialman.domains.booking.game.kinds import GIVING, KINDS, long_name
from dialman.domains.booking.game.notepad import each, only
from dialman.domains.booking.text import typed
from dialman.domains.booking.text.numbers import NumberedBooking
from dialman.domains.booking.text.vocabulary import Mention
from dialman.errors import UnclearError, UnknownActError
from dialman.text import listed, nearest, quoted

USUAL_OPTIONS = 4
_CONFIRMING = ("confirm_explicit", "confirm_implicit", "confirm_booking")
_WITH_ARGUMENTS = (*GIVING, *_CONFIRMING, "confirm_pos", "confirm_neg", "request_info", "offer")


class SpokenBooking(NumberedBooking, ABC):
    COMMITTING = frozenset({"confirm_pos", "confirm_booking"})
    LEAVING = frozenset({"walk_away"})
    ANSWERS = MappingProxyType({"accept": True, "confirm_pos": True, "reject": False, "confirm_neg": False})

    def resolve(self, act: Act, /) -> Act:
        kind, kinds, desk = long_name(act.kind), KINDS[self.speaker], self.state
        if kind is None or kind not in kinds:
            whose = f"is the {self.scenario.roles[1 - self.speaker]}'s act" if kind else "is not an act here"
            choices = (not kind and nearest(act.kind, kinds)) or self.examples()
            raise UnknownActError(f"{quoted(act.kind)} {whose}. Try {listed(choices)}.")
        if act.arguments and kind not in (*_WITH_ARGUMENTS, "inform_unavailable"):
            raise UnknownActError(
                f"{kind} takes nothing after it. Type it alone, with ; before the next act."
            )
        if kind == "offer":
            return self._resolved_offer(list(act.arguments))
        named = typed.mentions(self.words, act.arguments, desk.asked | desk.checking)
        if kind == "request_info":
            return self.words.act(kind, dict.fromkeys(slot for slot, _ in named).items())
        if kind in GIVING and (not named or any(value is None for _, value in named)):
            slot = next((slot for slot, value in named if value is None), self._slot_in_question())
            example = self.words.act(kind, [(slot, self.pad.alternatives(desk, slot, 1)[0])])
            raise UnclearError(f"Which {self.words.slots[slot]}? For example: {example}")
        if kind != "confirm_neg" and len(dict(named)) < len(named):
            raise UnclearError("That names one slot twice. Choose one value for it.")
        if kind in _CONFIRMING or kind == "inform_unavailable":
            usual = desk.taken if kind == "inform_unavailable" else desk.filled & ~desk.checked or desk.filled
            whole = dict.fromkeys(each(desk.filled if kind == "confirm_booking" else 0 if named else usual))
            both = sorted((whole | dict(named)).items())
            named = [(slot, self.pad.heard.get(slot) if value is None else value) for slot, value in both]
        return self.words.act(kind, named)

    def _resolved_offer(self, words: list[Argument]) -> Act:
        """A slot without values stands for some from the calendar: as many as a number after it says."""
        most, last = USUAL_OPTIONS, words[-1] if words else Argument("", "")
        is_value = any(last.value in numbers for numbers in self.words.numbers)
        if not last.name and last.value in tuple("123456789") and not is_value:
            most = int(words.pop().value)
        named = typed.mentions(self.words, words, 0) or [(self._slot_in_question(), None)]
        offered = [
            (slot, option)
            for slot, value in named
            for option in (self.pad.alternatives(self.state, slot, most) if value is None else [value])
        ]
        return self.words.act("offer", dict.fromkeys(offered))

    def _slot_in_question(self) -> int:
        return position(self.state.asked or focus(self.state))

    def refusal(self, act: Act) -> str | None:
        desk, named = self.state, self.words.mentions(act)
        problem = ""
        if act.kind == "confirm_pos" and not any(value is not None for _, value in named):
            if not (desk.checking or desk.echoed or desk.options == 1 or desk.doubted or desk.given):
                problem = "Which one?" if desk.options else "There is nothing to confirm yet."
        elif act.kind == "confirm_neg" and not (desk.filled or desk.taken or desk.options):
            problem = "There is nothing to say no to yet."
        elif act.kind in _CONFIRMING:
            problem = self._unconfirmable(act.kind, named)
        elif act.kind == "inform_unavailable" and (
            not named or any(only(self.pad.heard, desk.taken).get(slot, -1) != value for slot, value in named)
        ):
            problem = "They have asked for no such thing that is taken."
        elif act.kind == "offer":
            earlier = only(self.pad.heard, desk.filled & ((1 << min(named)[0]) - 1))
            for slot, value in named:
                if value not in self.pad.calendar.options(slot, earlier):
                    problem = f"{self.words.act('', [(slot, value)]).arguments[0]} is not free."
        return f"{problem} You could type {listed(self.examples()[:3])}." if problem else None

    def _unconfirmable(self, kind: str, named: list[Mention]) -> str:
        filled, slots = only(self.pad.heard, self.state.filled), self.words.slots
        needed = range(len(slots)) if kind == "confirm_booking" else [slot for slot, _ in named]
        if missing := [slots[slot] for slot in needed if slot not in filled]:
            return f"You have no {listed(missing)} yet."
        if any(filled[slot] != value for slot, value in named):
            return f"What you have is{self.words.act('', filled.items())}."
        return "" if named else "There is nothing to confirm yet."
