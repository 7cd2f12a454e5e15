"""A booking as policies, simulated users and screens meet it."""

from collections.abc import Sequence

from dialman.acts import Act
from dialman.core.dialogue import Facts, Package
from dialman.domains.booking.agents.fitting import PATIENTS
from dialman.domains.booking.agents.guesswork import MishearingGuesser
from dialman.domains.booking.agents.patient import AGREE, ANSWER, CORRECT, GIVE_EVERYTHING
from dialman.domains.booking.agents.questions import RECEPTIONISTS, question_for
from dialman.domains.booking.agents.receptionist import ReceptionistScript
from dialman.domains.booking.agents.users import Overlooking
from dialman.domains.booking.game.desk import PATIENT, RECEPTIONIST, focus, lowest, position
from dialman.domains.booking.game.kinds import GIVING, KINDS, long_name, pairs
from dialman.domains.booking.game.notepad import bits, each, only
from dialman.domains.booking.text.speech import USUAL_OPTIONS, SpokenBooking
from dialman.text import figure, listed

MOST_COMPLETIONS = 200
_PATIENT_REASONS = {
    ANSWER: "Answer what was asked, and leave the rest for later questions.",
    GIVE_EVERYTHING: "Give all that is missing at once, since each further exchange has its cost.",
    AGREE: "Say yes, as what was said suits you.",
    CORRECT: "Correct what was misheard, or the wrong booking will be made.",
}


class BookingDialogue(SpokenBooking):
    def nearest_move(self, acts: Sequence[Act]) -> tuple[int, int]:
        said, allowed = pairs(acts), self.allowed()

        def unlikeness(move: int) -> int:
            own = pairs(self.acts_of(move))
            kinds = len({kind for kind, _ in own} ^ {kind for kind, _ in said})
            return 4 * kinds + 2 * len(set(own) ^ set(said)) + abs(len(own) - len(said))

        candidates = [move for move in range(allowed.bit_length()) if allowed >> move & 1]
        return min(candidates, key=unlikeness), len(acts)

    def reason(self, move: int) -> str:
        if self.speaker == PATIENT:
            return _PATIENT_REASONS[move] + (" Any free value will do." if move < AGREE else "")
        script, desk = self.script(RECEPTIONIST), self.state
        plan = question_for(desk, move, isinstance(script, ReceptionistScript) and script.paper)
        echo = f" Saying the {self._names(plan.echoed)} back costs no turn." if plan.echoed else ""
        if plan.reading_back:
            return f"Read the whole booking back, so that one yes makes it.{echo}"
        if not plan.asked:
            return f"Spend a turn checking the {self._names(plan.checking)}, in case it was misheard."
        if plan.asked & desk.doubted:
            why = "they said no without saying to what"
        else:
            why = "what they asked for is taken" if plan.asked & desk.taken else "it is still open"
        how = f"Offer {plan.options} of the free values for" if plan.options else "Ask for"
        return f"{how} the {self._names(plan.asked)}, as {'they asked' if desk.wanted else why}.{echo}"

    def _names(self, slots: int) -> str:
        return listed([self.words.slots[slot].replace("_", " ") for slot in each(slots)], "and")

    def sentence(self, act: Act) -> str:
        desk, kind = self.state, act.kind
        named = [(name or word, word if name else "") for name, word in act.arguments]
        slots = bits([slot for slot, _ in self.words.mentions(act)])
        if (
            self.speaker == RECEPTIONIST
            and kind == "request_info"
            and len(named) > 1
            and slots == desk.doubted
        ):
            kind = "change"
        limiting = desk.filled & (lowest(slots) - 1) & bits(self.words.calendar.limited)
        given = self._package(limiting) if kind == "inform_unavailable" else {}
        return self.words.wording.sentence(self.speaker, kind, named, self.seed + desk.exchanges, given)

    def completions(self, typed: Act | None, /) -> list[str]:
        if typed is None:
            return [
                kind
                for kind in KINDS[self.speaker]
                if kind in GIVING or not self.refusal(self.resolve(Act(kind)))
            ]
        kind, slots = long_name(typed.kind), self.words.slots
        used = {name or word for name, word in typed.arguments}
        if kind in (*GIVING, "offer"):
            first = self._slot_in_question()
            filled = only(self.pad.heard, self.state.filled)
            return [
                f"{slots[slot]}={self.words.values[slot][value]}"
                for slot in sorted(range(len(slots)), key=lambda slot: slot != first)
                if kind == "offer" or slots[slot] not in used
                for value in self.pad.free_values(slot, only(filled, (1 << slot) - 1))[:MOST_COMPLETIONS]
            ]
        if kind in ("request_info", "confirm_neg", "confirm_explicit", "confirm_implicit"):
            possible = self.state.every_slot if kind == "request_info" else self.state.filled
            return [slots[slot] for slot in each(possible) if slots[slot] not in used]
        return []

    def examples(self) -> list[str]:
        desk, slot = self.state, self._slot_in_question()
        name = self.words.slots[slot]
        if self.speaker == RECEPTIONIST:
            asking = [f"request_info {name}", f"offer {name}"] if focus(desk) else []
            return [*(asking or ["confirm_booking"]), *(["confirm_explicit"] if desk.filled else [])]
        if desk.checking:
            return [
                "confirm_pos",
                "confirm_neg",
                f"confirm_neg {self.words.slots[max(each(desk.checking))]}",
            ]
        if desk.options == 1:
            return ["confirm_pos", "confirm_neg", f"request_info {name}"]
        values = self.pad.offers.get(slot) or self.pad.alternatives(desk, slot, 1)
        giving = [str(self.words.act("provide_info", [(slot, value)])) for value in values[:2]]
        return [*giving, "confirm_neg" if desk.options else f"request_info {name}"]

    def _package(self, slots: int) -> Package:
        return dict(self.about("", slots).arguments)

    def deal(self) -> Package | None:
        return self._package(self.state.filled) if self.state.agreed else None

    def read_back(self) -> Package | None:
        desk = self.state
        whole = desk.reading_back and desk.checking == self.state.every_slot
        return self._package(desk.filled) if whole and self.speaker == PATIENT and not desk.over else None

    def briefing(self, side: int) -> str:
        words, terms = self.words, self.terms
        story = words.spec.briefings.get(self.scenario.roles[side], "").strip() or (
            "Ask for a booking. You may give several things at once, and change any of them."
            if side == PATIENT
            else "Find out what they want, check it against the calendar, and read the booking back."
        )
        rows = [f"  {s}: {listed(values)}" for s, values in zip(words.slots, words.values, strict=True)]
        worth, cost = figure(terms.booked_reward), figure(terms.exchange_cost)
        score = f"A booking is worth {worth}, and each exchange costs {cost}."
        return "\n\n".join([story, "\n".join(["A booking needs:", *rows]), score])

    def facts(self, side: int) -> Facts:
        desk, heard = self.state, self._package(self.state.every_slot)
        # A patient knows what they said, and learns what was heard only when it is said back.
        secret = self.misheard & ~desk.echoed & ~desk.checking if side == PATIENT and not desk.over else 0
        heard |= dict(self.words.act("", only(self.pad.meant, secret).items()).arguments)
        statuses = {"not free": desk.taken, "in doubt": desk.doubted, "confirmed": desk.confirmed}
        facts = []
        for slot, name in enumerate(self.words.slots):
            status = next((f" ({word})" for word, slots in statuses.items() if slots >> slot & 1), "")
            shown = heard.get(name, "open") + ("" if desk.agreed else status)
            facts.append((name.replace("_", " ").capitalize(), shown))
        if desk.over:
            return facts
        if side == RECEPTIONIST and (wanted := focus(desk)):
            slot = position(wanted)
            free = self.pad.alternatives(desk, slot, USUAL_OPTIONS)
            facts.append(("Free", ", ".join(self.words.values[slot][value] for value in free)))
        return [*facts, ("Exchange", f"{desk.exchanges + 1} of {self.terms.exchanges}")]

    def guesser(self) -> MishearingGuesser | None:
        rate, missed = self.terms.misunderstanding, self.words.spec.overlooked
        return MishearingGuesser(rate, Overlooking(missed.implicit, missed.explicit)) if rate else None

    def mind(self, side: int) -> Facts:
        profiles = (RECEPTIONISTS, PATIENTS)[side]
        facts = [] if self.script(side) else [("Profile", profiles[self.memory(side).profile])]
        known = self.pad.meant if side == PATIENT else only(self.pad.heard, self.state.filled)
        words = " ".join(map(str, self.words.act("", sorted(known.items())).arguments))
        return [*facts, ("Wants" if side == PATIENT else "Has heard", words or "nothing yet")]

    def ending(self) -> str:
        if deal := self.deal():
            wrong = f" The {self._names(self.misheard)} was misheard." if self.misheard else ""
            return f"Booked: {self.words.wording.booking(deal)}.{wrong}"
        return f"Nothing was booked: {'the call was ended' if self.state.walked_away else 'time ran out'}."
