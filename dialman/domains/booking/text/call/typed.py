"""The typed acts of a call about real dates: what they mean, and when they are refused."""

import re
from abc import ABC

from dialman.acts import Act, Argument
from dialman.domains.booking.diary.wishes import is_term
from dialman.domains.booking.game.desk import PATIENT, RECEPTIONIST, lowest
from dialman.domains.booking.game.kinds import GIVING, long_name
from dialman.domains.booking.game.notepad import each
from dialman.domains.booking.names import TIME, is_day, spellings
from dialman.domains.booking.text.call import acts
from dialman.domains.booking.text.call.errands import MOVE
from dialman.domains.booking.text.call.turns import SearchedCall
from dialman.errors import UnknownActError
from dialman.text import one_line, quoted

_WITH_A_TOPIC = ("ask_about", "inform_about", "give_reference", "leave_unclear", "ask_meaning")


class TypedCall(SearchedCall, ABC):
    def about(self, kind: str, slots: int) -> Act:
        return self._as_asked(super().about(kind, slots))

    def _as_asked(self, act: Act) -> Act:
        """With free text in place of its stand-in, and what was asked for in place of what is free.

        A wish is said back by its slot alone, since the caller has yet to hear of its best fit.
        """
        if act.kind == "offer":
            return act
        slots, own = self.words.slots, [*self.layout.texts, *each(self.state.taken)]
        asked = {slots[s]: Argument(slots[s], terms[-1]) for s in own if (terms := self.wishes[s].terms)}
        if act.kind == "confirm_implicit":
            asked |= {
                slots[s]: Argument("", slots[s]) for s in each(self.state.filled) if self.wishes[s].within
            }
        return Act(act.kind, tuple(asked.get(argument.name, argument) for argument in act.arguments))

    def resolve(self, act: Act, /) -> Act:
        if act.kind in (acts.CALLERS if self.speaker == PATIENT else acts.RECEPTIONISTS):
            return self._resolved_own(act)
        kind = long_name(act.kind)
        if self.speaker == RECEPTIONIST:
            if kind == "inform_unavailable":
                return self.about(kind, lowest(self.state.taken))
            return self._as_asked(super().resolve(self.listed(act)))
        if kind not in GIVING:
            return super().resolve(act)
        free = {name: value for name, word in act.arguments if (value := self._unlisted(name, word))}
        rest = tuple(argument for argument in act.arguments if argument.name not in free)
        free |= dict(super().resolve(Act(kind, rest)).arguments if rest or not free else ())
        return Act(kind, tuple(Argument(slot, free[slot]) for slot in self.words.slots if slot in free))

    def _unlisted(self, name: str, word: str) -> str:
        """Any text, date or time may be asked for, whether or not the calendar has it."""
        slot = self.words.slots.index(name) if name in self.words.slots else -1
        if slot in self.layout.texts:
            return acts.as_word(one_line(acts.as_text(word)))
        names = spellings(word)
        if slot in (self.layout.day, self.layout.time) and not self.words.numbers[slot].keys() & names:
            return next(filter(is_day if slot == self.layout.day else TIME.fullmatch, names), "")
        return ""

    def _resolved_own(self, act: Act) -> Act:
        slots, arguments = self.words.slots, act.arguments
        example = acts.KINDS[act.kind][0].format(day=slots[self.layout.day])
        if act.kind in _WITH_A_TOPIC:
            fits, arguments = bool(arguments) and not arguments[0].name, arguments[1:]
        elif act.kind == MOVE:
            timing = [slots[slot] for slot in (self.layout.day, self.layout.time) if slot is not None]
            fits = all(name in timing and re.fullmatch(r"[+-][0-9]{1,4}", word) for name, word in arguments)
            arguments = ()
        else:
            fits = bool(arguments) == bool(example)
        for name, word in arguments:
            known = name in slots and slots.index(name) not in self.layout.texts
            fits = fits and known and is_term(self.openings, slots.index(name), word)
        if not fits:
            raise UnknownActError(
                f"{quoted(str(act))} cannot be read. For example: {act.kind} {example}".strip()
            )
        return act

    def refusal(self, act: Act) -> str | None:
        desk = self.state
        if self.speaker == PATIENT:
            is_vague = act.kind == "confirm_pos" and not act.arguments and desk.options > 1
            return "Which one would you like?" if is_vague else None
        if act.kind == "inform_unavailable":
            return None if desk.taken else "They have asked for nothing that is taken."
        if act.kind == "confirm_cancellation" and not self.finding.held:
            return "They have given no reference yet."
        if act.kind == "inform_settled" and not self.settled:
            return "They have agreed to nothing yet."
        return None if act.kind in acts.KINDS else super().refusal(self.listed(act))
