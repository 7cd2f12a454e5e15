"""The sentence for each act of a call about real dates."""

from abc import ABC

from dialman.acts import Act
from dialman.domains.booking.diary.book import Booking
from dialman.domains.booking.diary.wishes import ANY, OPEN_TERMS, Wish, days_of, merged
from dialman.domains.booking.game.call import limited
from dialman.domains.booking.game.desk import ANSWERED, PATIENT, position
from dialman.domains.booking.game.notepad import bits, each
from dialman.domains.booking.text.call import acts
from dialman.domains.booking.text.call.errands import Settlement
from dialman.domains.booking.text.call.facts import PRICES, UNKNOWN, answer, hours_left, way_to_staff
from dialman.domains.booking.text.call.typed import TypedCall
from dialman.domains.booking.text.call.wording import CallWording
from dialman.text import joined, one_line

_FIXED = {
    "cancel_booking": "I'd like to cancel my booking.",
    "move_booking": "I'd like to move my booking.",
    "check_booking": "I'd like to check my booking.",
    "book_another": "I'd like another booking as well.",
    "give_reference": "The reference is {word}.",
    "leave_unclear": "I'm not sure.",
    "ask_about": "Can you tell me the {word}?",
    "inform_full": "I'm sorry, we are fully booked, and I have nothing to offer you.",
    "inform_kept": "I'll leave that booking as it is.",
    "request_errand": "Would you like to keep it, move it or cancel it?",
}
_JUST_TAKEN = "I'm sorry, that has just been taken."


class WordedCall(TypedCall, ABC):
    @property
    def wording(self) -> CallWording:
        assert isinstance(self.words.wording, CallWording)
        return self.words.wording

    def sentence(self, act: Act) -> str:
        kind, held, word = act.kind, self.finding.held, act.arguments[0].value if act.arguments else ""
        if kind in _FIXED:
            return _FIXED[kind].format(word=word.replace("_", " "))
        if kind == "wish_for":
            return _opened(f"{self.wording.wishes(act.arguments)}, please.")
        if kind in ("rule_out", "confirm_exclusion"):
            return _opened(
                f"{self.wording.exclusion(act.arguments)}, {'please' if kind == 'rule_out' else 'then'}."
            )
        if kind == "inform_about":
            return self._information(word, dict(act.arguments[1:]))
        if kind == "ask_meaning":
            return one_line(acts.as_text(word))
        if kind == "request_reference":
            return self._reference_question()
        if kind == "confirm_cancellation" and held:
            return f"I have {self.described(held)}. Shall I cancel it?"
        if kind == "inform_settled" and self.settled:
            return f"{self.announced(self.settled)} Now for the next one."
        if kind in acts.KINDS:
            return ""
        if self.speaker != PATIENT:
            if kind == "inform_unavailable":
                return _JUST_TAKEN if self.just_lost else self._unavailable()
            own = {"confirm_implicit": self._echo, "confirm_booking": self._read_back, "offer": self._offer}
            if kind in own and act.arguments:
                return own[kind](act)
        if kind == "request_info":
            return super().sentence(act)
        return self._usual(act)

    def _usual(self, act: Act) -> str:
        named = [(name or word, word if name else "") for name, word in act.arguments]
        return self.wording.sentence(self.speaker, act.kind, named, self.seed + self.state.exchanges, {})

    def described(self, booking: Booking) -> str:
        slots = [name for slot, name in enumerate(self.words.slots) if slot not in self.layout.texts]
        return self.wording.booking({name: booking.values[name] for name in slots if name in booking.values})

    @property
    def _is_amending(self) -> bool:
        """Whether the earlier booking is to keep all but its name or number."""
        held, kept = self.finding.held, self._package(self.state.filled & ~self.state.texts)
        return (
            held is not None
            and not any(self.errand.shifts.values() or [1])
            and kept.items() <= held.values.items()
        )

    def announced(self, settled: Settlement) -> str:
        made, was = settled
        if not made:
            return f"Cancelled: {self.described(was)}." if was else ""
        texts = [self.words.slots[slot] for slot in self.layout.texts]
        values = {name: acts.as_word(text) if name in texts else text for name, text in made.values.items()}
        reference = f" Your reference is {made.reference}." if made.reference else ""
        done = "Booked" if not was else "Changed" if self._is_amending else "Moved"
        return f"{done}: {self.wording.booking(values)}.{reference}"

    def _information(self, topic: str, named: dict[str, str]) -> str:
        desk, held = self.state, self.finding.held
        if topic == "booking" and held:
            own = f" Your reference is {held.reference}." * (held.reference == self.finding.reference)
            return f"I have you down for {self.described(held)}.{own}"
        # A best fit counts once the caller is about to hear it, or has.
        is_whole = desk.filled == desk.every_slot and not desk.loose
        sure = [slot for slot in each(desk.filled) if is_whole or topic == "day" or self.wishes[slot].exact]
        known = self._package(bits(sure)) | (held.values if held and not sure else {})
        if topic == "hours" and (told := hours_left(self.words, self.wording, named, self.finding.closed)):
            return told
        return answer(self.words, self.wording, topic, named if topic == "hours" else known | named)

    def _echo(self, act: Act) -> str:
        excluding = {
            name for own in self.answers if own.kind == "confirm_exclusion" for name, _ in own.arguments
        }
        slots = [self.words.slots.index(name or word) for name, word in act.arguments]
        wished = [
            slot
            for slot in slots
            if slot not in self.layout.texts
            and not (self.words.slots[slot] in excluding and self.wishes[slot].terms == [ANY])
        ]
        if not wished or self.state.taken:  # then the apology says them back
            is_given_now = self.layout.texts.keys() >= set(slots) and not (self.just_lost or self.settled)
            return "Thank you." * is_given_now
        if all(self.wishes[slot].terms == [ANY] for slot in wished):
            return "That's fine."
        names = [slot for slot in slots if self.layout.texts.get(slot) == "name"]
        said = " ".join(map(self._wished, self._to_say([*wished, *names])))
        said = self.wording.unprefixed(self.wording.once(said))
        return _opened(f"So, {said}." if (self.seed + self.state.exchanges) % 2 else f"{said}, fine.")

    def _to_say(self, slots: list[int]) -> list[int]:
        """In order, and without the day where the hours name their own days."""
        day, time = self.layout.day, self.layout.time
        days = days_of(self.wishes[time].terms) if time is not None and time in slots else []
        is_named = days and {*days} == {*self.wishes[day].terms} - {*OPEN_TERMS}
        return self.wording.in_order(slot for slot in slots if not (slot == day and is_named))

    def _wished(self, slot: int) -> str:
        name, wish = self.words.slots[slot], self.wishes[slot]
        if wish.exact:
            return self.wording.phrase(name, wish.exact)
        return self.wording.wish(name, self.wishes.standing(slot))

    def _read_back(self, act: Act) -> str:
        """Every caller hears that a booking is new, since to tell only those who have one would give them away."""
        lead = f"{_JUST_TAKEN} " if self.just_lost and not self.state.taken else ""
        booking = self.wording.booking(dict(act.arguments))
        values = dict(act.arguments)
        prices = [self._information(name, values) for name in PRICES if name in self.wording.details]
        notes = "".join(f" {price}" for price in prices if price != UNKNOWN)
        if values.get(self.words.slots[self.layout.day]) == str(self.finding.today):
            notes = f" That is today.{notes}"
        if self.finding.held:
            return f"{lead}That would be {booking}.{notes} Shall I {'change' if self._is_amending else 'move'} it?"
        if self.made:
            question = "Shall I book that as well?"
        elif self.holds_another:
            question = "Your other booking would still stand. Shall I book this one as well?"
        else:
            question = (
                "Shall I put that down as a new booking?" if self.finding.reference else "Shall I book it?"
            )
        return f"{lead}{'I have' if lead else 'So that is'} {booking}.{notes} {question}"

    def _offer(self, act: Act) -> str:
        desk, options = self.state, sorted(act.arguments)
        slot = self.words.slots.index(options[0].name)
        if len(dict(options)) > 1 or not limited(desk) >> slot & 1:
            return self._usual(act._replace(arguments=tuple(options)))
        labels = joined([self.wording.label(*option) for option in options], "or")
        is_all = len(options) == desk.openings and not self.wishes[slot].is_given
        which = "Who" if options[0].name == self.wording.person else "Which"
        question = f"{which} would you like?" if options[1:] else "Would that suit you?"
        if slot == self.layout.resource:
            return f"I can offer you {labels}. {question}"
        have = f"I {'only ' * is_all}have {labels}. {question}"
        if slot != self.layout.time or not desk.filled & desk.day:
            return have
        is_apologising = desk.stalled == ANSWERED and not (self.has_apologised or self.just_lost)
        has_said_day = is_apologising and desk.day < desk.time if desk.taken else desk.echoed & desk.day
        if has_said_day and self.wishes[self.layout.day].exact:
            return f"That day {have}"
        return f"On {self.wording.booking(self._package(desk.day))} {have}"

    def _reference_question(self) -> str:
        if not self.finding.reference:
            return "I'm sorry, I can't look up earlier bookings here. Say no, and we can make a new one."
        if self.errand.is_new and self.errand.reference:
            return "I'm sorry, I have no coming booking with that reference. Could you check it?"
        if self.errand.was_asked_for and not self.errand.is_new:
            return one_line(
                f"I'm sorry, I can find a booking only by its reference. If you don't have it, please "
                f"{way_to_staff(self.words.spec)}, "
                "or say no to leave that booking as it is."
            )
        return "What is the reference of your booking? It has ten letters and digits."

    def _unavailable(self) -> str:
        desk, slots = self.state, self.words.slots
        slot = position(desk.taken)
        if slot == self.layout.day and (reason := self._unbookable(self.wishes[slot])):
            return f"I'm sorry, {reason}."
        parts = []
        for other in self._to_say([*each(desk.filled & (1 << slot) - 1 & ~desk.texts), slot]):
            wish = self.wishes[other]
            for group in [(wish.exact,)] if wish.exact else merged(wish.within):
                parts.append(joined([self.wording.term(slots[other], term) for term in group], "or"))
        has_refused = any(self.wishes[other].without for other in self.pad.passed if other >= slot)
        is_rest = not any(parts) or (
            has_refused and (self.wishes[slot].within or not self.pad.passed.get(slot))
        )
        if not (is_rest or self.wishes[slot].is_given):  # all that is free has been ruled out
            parts.append("that avoids what you ruled out")
        return " ".join(filter(None, ["I'm sorry, I have nothing", "else" * bool(is_rest), *parts])) + "."

    def _unbookable(self, wish: Wish) -> str:
        """Why nothing could be free on a day, if that is so."""
        name, days = self.words.slots[self.layout.day], self.words.numbers[self.layout.day]
        day, last = wish.exact, str(max(self.openings.days))
        starts = [term.partition("..")[0] for term in wish.terms[-1:] if term[:1].isdigit()]
        if starts and starts[0] > last:
            return f"I can book only as far as {self.wording.label(name, last)}"
        if day and day < str(self.finding.today or self.began.date()):
            return f"{self.wording.label(name, day)} has passed"
        is_closed = self.words.spec.hours and day in days and not self.openings.open_days[days[day]]
        return f"we are closed on {self.wording.label(name, day)}" if is_closed else ""


def _opened(text: str) -> str:
    return text[:1].upper() + text[1:]
