"""A call about real dates, as policies and screens meet it."""

import re
from collections.abc import Sequence

from dialman.acts import RELEASE_TURN, Act, Argument
from dialman.core.dialogue import Facts, Package
from dialman.domains.booking.diary.book import Booking
from dialman.domains.booking.diary.wishes import is_term
from dialman.domains.booking.game.desk import PATIENT, RECEPTIONIST, lowest, position
from dialman.domains.booking.game.kinds import GIVING, long_name
from dialman.domains.booking.game.notepad import each
from dialman.domains.booking.names import TIME, is_day, spellings
from dialman.domains.booking.text.call import acts
from dialman.domains.booking.text.call.notes import CANCEL, CHECK, MOVE, NotedCall
from dialman.domains.booking.text.call.wording import CallWording
from dialman.errors import UnknownActError
from dialman.language.reading import Doubt
from dialman.text import joined, listed, one_line, quoted

_CALLERS_SENTENCES = {
    "cancel_booking": "I'd like to cancel my booking.",
    "move_booking": "I'd like to move my booking.",
    "check_booking": "I'd like to check my booking.",
    "give_reference": "The reference is {word}.",
    "leave_unclear": "I'm not sure.",
    "ask_about": "Can you tell me the {word}?",
}


class CallDialogue(NotedCall):
    CONFIRMS_ITSELF = True

    @property
    def wording(self) -> CallWording:
        assert isinstance(self.words.wording, CallWording)
        return self.words.wording

    def about(self, kind: str, slots: int) -> Act:
        """With free text in place of its stand-in, and what was asked for in place of what is free."""
        return self._written(super().about(kind, slots))

    def _written(self, act: Act) -> Act:
        own = [*self.layout.texts, *each(self.state.taken)] if act.kind != "offer" else []
        words = {self.words.slots[slot]: terms[-1] for slot in own if (terms := self.wish(slot).terms)}
        return Act(act.kind, tuple(Argument(name, words.get(name, word)) for name, word in act.arguments))

    def decode(self, numbers: Sequence[tuple[int, int]]) -> list[Act]:
        """The policy leads the booking. Answers, cancelling and a full calendar leave it nothing to choose."""
        if self.speaker == PATIENT:
            return super().decode(numbers)
        if self.unclear:
            turn = [self.unclear, RELEASE_TURN]
        elif self.errand and not self.finding.held:
            turn = [Act("request_reference"), RELEASE_TURN]
        elif self.errand == CANCEL:
            turn = [Act("confirm_cancellation"), RELEASE_TURN]
        elif self.errand == CHECK:
            turn = [Act("request_errand"), RELEASE_TURN]
        elif not self.finding.best:
            turn = [Act("inform_full"), RELEASE_TURN]
        else:
            turn = [self._asking_for_text(act) for act in super().decode(numbers)]
        greeting = [act for act in turn if act.kind == "greet"]
        rest = [
            act for act in turn if act.kind != "greet" and not (self.questions and act.kind == "apologise")
        ]
        return [*greeting, *self.questions[:3], *rest]

    def in_doubt(self, doubt: Doubt) -> Sequence[Act]:
        choices = [Argument(self.words.slots[self.layout.slot_for(term)], term) for term in doubt.topics]
        question = Argument("", acts.as_word(doubt.question, None))
        return [*doubt.sure, Act("leave_unclear", (question, *choices))] if self.speaker == PATIENT else ()

    def _asking_for_text(self, act: Act) -> Act:
        if act.kind == "offer" and self.words.slots.index(name := act.arguments[0].name) in self.layout.texts:
            return Act("request_info", (Argument("", name),))
        return act

    def resolve(self, act: Act, /) -> Act:
        own = acts.CALLERS if self.speaker == PATIENT else acts.RECEPTIONISTS
        if act.kind in own:
            return self._resolved_own(act)
        kind = long_name(act.kind)
        if self.speaker == RECEPTIONIST:
            if kind == "inform_unavailable":
                return self.about(kind, lowest(self.state.taken))
            return self._written(super().resolve(self.listed(act)))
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
            fits = is_day if slot == self.layout.day else TIME.fullmatch
            return next(filter(fits, names), "")
        return ""

    def _resolved_own(self, act: Act) -> Act:
        slots, example = (
            self.words.slots,
            acts.KINDS[act.kind][0].format(day=self.words.slots[self.layout.day]),
        )
        arguments = act.arguments
        if act.kind in ("ask_about", "inform_about", "give_reference", "leave_unclear", "ask_meaning"):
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
        if self.speaker == RECEPTIONIST:
            if act.kind == "inform_unavailable":
                return None if desk.taken else "They have asked for nothing that is taken."
            if act.kind == "confirm_cancellation" and not self.finding.held:
                return "They have given no reference yet."
            return None if act.kind in acts.KINDS else super().refusal(self.listed(act))
        if act.kind == "confirm_pos" and not act.arguments and desk.options > 1:
            return "Which one would you like?"
        return None

    def sentence(self, act: Act) -> str:
        kind, wording, held = act.kind, self.wording, self.finding.held
        if kind in _CALLERS_SENTENCES:
            return _CALLERS_SENTENCES[kind].format(word=act.arguments[0].value if act.arguments else "")
        if kind in ("wish_for", "rule_out"):
            terms = joined([wording.term(*argument) or argument.value for argument in act.arguments], "or")
            return f"{'Something' if kind == 'wish_for' else 'Nothing'} {terms}, please."
        if kind == "inform_about" and held and act.arguments[0].value == "booking":
            return f"I have you down for {wording.booking(dict(act.arguments[1:]))}."
        if kind == "inform_about":
            known = self._package(self.state.filled) | dict(act.arguments[1:])
            return wording.fact(act.arguments[0].value, known)
        if kind == "ask_meaning":
            return one_line(acts.as_text(act.arguments[0].value))
        if kind == "inform_full":
            return "I'm sorry, we are fully booked, and I have nothing to offer you."
        if kind == "request_errand":
            return "Would you like to keep it, move it or cancel it?"
        if kind == "request_reference":
            return self._reference_question()
        if kind == "confirm_cancellation" and held:
            return f"I have {self._described(held)}. Shall I cancel it?"
        if kind == "inform_unavailable":
            return self._unavailable()
        return self._usual_sentence(act)

    def _usual_sentence(self, act: Act) -> str:
        kind, slots, desk = act.kind, self.words.slots, self.state
        named = [(name or word, word if name else "") for name, word in act.arguments]
        lead = "I'm sorry, that has just been taken. " if self.just_lost and not desk.taken else ""
        if self.speaker == PATIENT:
            lead = ""
        elif kind == "confirm_implicit":
            sure = [slots[slot] for slot, wish in self.wishes.items() if wish.exact]
            named = [(name, word) for name, word in named if name in sure]
            if desk.taken:  # the apology that follows says them back
                return ""
            texts = all(slots.index(name) in self.layout.texts for name, _ in named)
            return ("Thank you." if named else "All right.") if texts else self._say(kind, named)
        elif kind == "confirm_booking" and self.finding.held:
            return f"{lead}That would be {self.wording.booking(dict(named))}. Shall I move it?"
        elif kind == "request_info":
            return super().sentence(act)
        elif kind == "offer":
            named.sort(key=lambda pair: pair[1])
            day = self._package(desk.filled & 1 << self.layout.day)
            if day and slots.index(named[0][0]) == self.layout.time:
                times = joined([self.wording.label(*pair) for pair in named], "or")
                question = "Which would you like?" if len(named) > 1 else "Would that suit you?"
                return f"On {self.wording.booking(day)} I have {times}. {question}"
        return (lead if kind == "confirm_booking" else "") + self._say(kind, named)

    def _say(self, kind: str, named: list[tuple[str, str]]) -> str:
        return self.wording.sentence(self.speaker, kind, named, self.seed + self.state.exchanges, {})

    def _reference_question(self) -> str:
        if not self.finding.reference:
            return (
                "I'm sorry, I can't look up earlier bookings here. Say no to leave that and make a new one."
            )
        if self.tried_reference:
            return "I'm sorry, I have no coming booking with that reference. Could you check it?"
        return "What is the reference of your booking? It has ten letters and digits."

    def _unavailable(self) -> str:
        slot, slots = position(self.state.taken), self.words.slots
        wish, today = self.wish(slot), self.finding.today or self.began.date()
        if self.just_lost:
            return "I'm sorry, that has just been taken."
        if slot == self.layout.day and wish.exact and wish.exact < today.isoformat():
            return f"I'm sorry, {self.wording.label(slots[slot], wish.exact)} has passed."
        parts = []
        for other in (*each(self.state.filled & (1 << slot) - 1), slot):
            groups = [(self.wish(other).exact,)] if self.wish(other).exact else self.wish(other).within
            if other not in self.layout.texts:
                parts += [
                    joined([self.wording.term(slots[other], t) for t in group], "or") for group in groups
                ]
        return (
            " ".join(filter(None, ["I'm sorry, I have nothing", *(parts if any(parts) else ["else"])])) + "."
        )

    def _described(self, booking: Booking) -> str:
        slots = [name for slot, name in enumerate(self.words.slots) if slot not in self.layout.texts]
        return self.wording.booking({name: booking.values[name] for name in slots if name in booking.values})

    def _readable(self, package: Package) -> Package:
        texts = [self.words.slots[slot] for slot in self.layout.texts]
        return {
            name: one_line(acts.as_text(word)) if name in texts else word for name, word in package.items()
        }

    def booking(self) -> Booking | None:
        """What the book should hold, once the caller has agreed."""
        if not self.state.agreed:
            return None
        reference = self.finding.held.reference if self.finding.held else self.finding.reference
        values = self._readable(self._package(self.state.filled))
        return Booking(reference, *self.openings.span(self.pad.heard), values)

    def deal(self) -> Package | None:
        if not (booking := self.booking()):
            return None
        return booking.values | ({"reference": booking.reference} if booking.reference else {})

    def read_back(self) -> Package | None:
        package = super().read_back()
        return package and self._readable(package)

    def ending(self) -> str:
        if self.cancelled:
            return f"Cancelled: {self._described(self.cancelled)}."
        if not (booking := self.booking()):
            held = self.finding.held
            return (
                f"Nothing was changed, so you still have {self._described(held)}."
                if held
                else super().ending()
            )
        said = self.wording.booking(self._package(self.state.filled))
        wrong = f" The {self._names(self.misheard)} was misheard." if self.misheard else ""
        reference = f" Your reference is {booking.reference}." if booking.reference else ""
        return f"{'Moved' if self.finding.held else 'Booked'}: {said}.{reference}{wrong}"

    def briefing(self, side: int) -> str:
        story = self.words.spec.briefings.get(self.scenario.roles[side], "").strip() or (
            "Say what you would like, and when. You may change any of it."
            if side == PATIENT
            else "Find out what they want, check it against the calendar, and read the booking back."
        )
        rows = [
            f"  {name}: {listed(self.wording.label(name, value) for value in self.words.values[slot])}"
            for slot, name in enumerate(self.words.slots)
            if slot not in (self.layout.day, self.layout.time, *self.layout.texts)
        ]
        today = self.wording.label(self.words.slots[self.layout.day], self.began.date().isoformat())
        return "\n".join([story, "", f"Today is {today}.", *rows])

    def facts(self, side: int) -> Facts:
        facts = super().facts(side)
        for slot in self.layout.texts:
            facts[slot] = (facts[slot][0], one_line(acts.as_text(facts[slot][1])))
        return facts

    def examples(self) -> list[str]:
        return super().examples() if self.finding.best and not self.errand else ["confirm_neg", "goodbye"]
