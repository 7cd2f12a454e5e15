"""A call about real dates, as policies and screens meet it."""

from collections.abc import Sequence

from dialman.acts import RELEASE_TURN, Act, Argument
from dialman.core import play
from dialman.core.agent import Speech
from dialman.core.chance import Random
from dialman.core.dialogue import Facts, Package
from dialman.domains.booking.agents.questions import KEEP_BEST_FIT
from dialman.domains.booking.game.desk import PATIENT, RECEPTIONIST, focus
from dialman.domains.booking.game.notepad import each
from dialman.domains.booking.text.call import acts
from dialman.domains.booking.text.call.errands import CANCEL, CHECK
from dialman.domains.booking.text.call.sentences import WordedCall
from dialman.domains.booking.text.call.simulated import callers_acts
from dialman.language.reading import Doubt
from dialman.text import listed

MOST_ANSWERS = 8  # in one turn
_OPENING = ("greet", "inform_settled", "inform_kept", "acknowledge", "inform_about", "confirm_implicit")
_PLACES = {kind: place for place, kind in enumerate((*_OPENING, "confirm_exclusion"))}  # in a turn
_ERRAND_QUESTIONS = {CANCEL: "confirm_cancellation", CHECK: "request_errand"}


class CallDialogue(WordedCall):
    CONFIRMS_ITSELF = True

    def decode(self, numbers: Sequence[tuple[int, int]]) -> list[Act]:
        """The policy leads the booking. Answers, cancelling and a full calendar leave it nothing to choose."""
        if self.speaker == PATIENT:
            return callers_acts(self, numbers, Random.seeded(self.seed, self.state.clock))
        turn = [own, RELEASE_TURN] if (own := self._only_question()) else super().decode(numbers)
        turn = [act for act in turn if act.kind != "inform_unavailable" or not self.has_apologised]
        return sorted(
            [*self.answers[:MOST_ANSWERS], *turn], key=lambda act: _PLACES.get(act.kind, len(_PLACES))
        )

    def _only_question(self) -> Act | None:
        if self.unclear:
            return self.unclear
        if self.errand.kind and not self.finding.held:
            return Act("request_reference")
        if self.errand.kind in _ERRAND_QUESTIONS:
            return Act(_ERRAND_QUESTIONS[self.errand.kind])
        return None if self.finding.best else Act("inform_full")

    def simulated_acts(self, rng: Random) -> list[Act]:
        trial, speech = self.position.copy(), Speech()
        trial.rng = rng
        play.ask_speaker(self.match, trial, speech)
        return self.decode(speech.acts())

    def reason(self, move: int) -> str:
        slot = focus(self.state) & self.state.loose
        if self.speaker == RECEPTIONIST and move == KEEP_BEST_FIT:
            return (
                f"Keep the first {self._names(slot)} that fits their range, which saves a turn if it suits."
            )
        return super().reason(move)

    def in_doubt(self, doubt: Doubt) -> Sequence[Act]:
        choices = [Argument(self.words.slots[self.layout.slot_for(term)], term) for term in doubt.topics]
        question = Argument("", acts.as_word(doubt.question, None))
        return [*doubt.sure, Act("leave_unclear", (question, *choices))] if self.speaker == PATIENT else ()

    def deal(self) -> Package | None:
        """Where a call made several bookings, the names of the second end in _2, and so on."""
        deal: Package = {}
        for number, booking in enumerate(self.made if self.over else (), 1):
            values = booking.values | ({"reference": booking.reference} if booking.reference else {})
            deal |= {f"{name}_{number}" if number > 1 else name: value for name, value in values.items()}
        return deal or None

    def read_back(self) -> Package | None:
        package = super().read_back()
        return package and self.readable(package)

    def ending(self) -> str:
        if self.settled and not any(act.kind == "inform_settled" for act in self.answers):
            wrong = f" I misheard the {self._names(self.misheard)}." if self.misheard else ""
            return self.announced(self.settled) + wrong
        if held := self.finding.held:
            return f"Nothing was changed, so you still have {self.described(held)}."
        if self.made:
            return (
                f"{self.announced(self.settled) if self.settled else 'I have booked nothing more.'} Goodbye."
            )
        if not self.state.walked_away:
            return "I'm sorry, we have run out of time, and nothing is booked. Please call again."
        if not (self.wishes.wishes or self.holds_another or self.errand.kind):
            return "Thank you for calling. Goodbye."
        verb = "changed" if self.holds_another or self.errand.kind else "booked"
        return f"All right, I have {verb} nothing. Goodbye."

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
        """A wish is shown as it was given, until the caller has heard its best fit."""
        desk, facts = self.state, super().facts(side)
        for slot in each((desk.filled | desk.taken) & ~self.misheard):
            name, (label, shown), wish = self.words.slots[slot], facts[slot], self.wishes[slot]
            value, space, status = shown.partition(" ")
            if wish.within and not (desk.agreed or desk.checking >> slot & 1):
                facts[slot] = (
                    label,
                    self.wording.unprefixed(self.wording.wish(name, wish.within)) + space + status,
                )
            else:
                facts[slot] = label, self.wording.label(name, value) + space + status
        return facts

    def examples(self) -> list[str]:
        if not self.finding.best or self.errand.kind:
            return ["confirm_neg", "goodbye"]
        return super().examples()
