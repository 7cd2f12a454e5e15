"""A booking as policies, simulated users and screens meet it."""

from collections.abc import Sequence
from itertools import groupby

from dialman.acts import MOST_ACTS_IN_A_TURN, RELEASE_TURN, Act
from dialman.domains.booking import moves, rules
from dialman.domains.booking.kinds import GIVING, KINDS, long_name, pairs
from dialman.domains.booking.moves import AGREE, ANSWER, CORRECT, GIVE_EVERYTHING, RECEPTIONISTS
from dialman.domains.booking.notepad import bits, each, only
from dialman.domains.booking.patients import (
    FIRST_PAIR,
    NO_SLOT,
    PATIENTS,
    PROFILE,
    SYMBOL,
    USES,
    Action,
    decoded,
)
from dialman.domains.booking.rules import PATIENT, RECEPTIONIST, Desk
from dialman.domains.booking.speech import USUAL_OPTIONS, SpokenBooking
from dialman.domains.booking.wishes import wishes
from dialman.domains.booking.world import draw_reply
from dialman.domains.interface import Facts, Package
from dialman.domains.kernel import NOBODY, State, below, seeded
from dialman.text import figure, listed

MOST_COMPLETIONS = 200
_PATIENT_REASONS = {
    ANSWER: "Answer what was asked, and leave the rest for later questions.",
    GIVE_EVERYTHING: "Give all that is missing at once, since each further exchange has its cost.",
    AGREE: "Say yes, as what was said suits you.",
    CORRECT: "Correct what was misheard, or the wrong booking will be made.",
}


class BookingDialogue(SpokenBooking):
    def acts_of(self, move: int) -> list[Act]:
        if self.speaker == RECEPTIONIST:
            return self._question(self._planned(move, self.terms.paper))
        given = [("provide_info", slot) for slot in each(moves.patient_gives(self.terms, self.state, move))]
        answer = {AGREE: [("confirm_pos", NO_SLOT)], CORRECT: [("confirm_neg", NO_SLOT)]}.get(move, [])
        luck = State(luck=seeded(self.seed, self.state.clock))
        return self.patient_acts((*answer, *given), luck, wary=True)

    def _planned(self, move: int, paper: bool) -> Desk:
        plan = self.state.copy()
        moves.ask(self.terms, plan, move, paper)
        return plan

    def _question(self, plan: Desk) -> list[Act]:
        acts = [Act("greet")] if plan.clock < 2 else []
        if plan.stalled == rules.CHECK_UNANSWERED and plan.checking:
            acts.append(Act("apologise"))
        if plan.echoed:
            acts.append(self.about("confirm_implicit", plan.echoed))
        if plan.taken and plan.stalled == rules.ANSWERED:
            acts.append(self.about("inform_unavailable", rules.lowest(plan.taken)))
        if plan.options:
            slot = rules.position(plan.asked)
            acts.append(
                self.act("offer", [(slot, n) for n in self.pad.alternatives(plan, slot, plan.options)])
            )
        elif plan.asked:
            acts.append(self.act("request_info", dict.fromkeys(each(plan.asked)).items()))
        else:
            acts.append(
                self.about("confirm_booking" if plan.reading_back else "confirm_explicit", plan.checking)
            )
        return [*acts, RELEASE_TURN]

    def simulated_acts(self, luck: int) -> list[Act]:
        desk, world = self.state.copy(), self.world
        profile, desk.luck = desk.profile[self.speaker], luck
        if self.speaker == RECEPTIONIST:
            return self._question(self._planned(moves.scripted_move(self.terms, desk, profile), False))
        if not (reply := draw_reply(world, desk)):
            corrections = (("provide_info", slot) for slot in each(moves.mistakes(desk)))
            return self.patient_acts((("confirm_neg", NO_SLOT), *corrections), desk)
        forms = world.forms[world.forms[:, SYMBOL] == world.replies[desk.prompt, reply]]
        forms = forms[forms[:, PROFILE] == profile]
        uses = forms[:, USES].cumsum()
        form = forms[uses.searchsorted(below(desk, int(uses[-1])), side="right")]
        action = tuple(
            (kind, slot if slot == NO_SLOT else slot + int(desk.shift))
            for kind, slot in decoded(form[FIRST_PAIR:].tolist())
            if slot == NO_SLOT or 0 <= slot + desk.shift < self.terms.slots
        )
        return self.patient_acts(action, desk)

    def patient_acts(self, action: Action, luck: State, *, wary: bool = False) -> list[Act]:
        """An action as a whole turn, with values. A `wary` patient asks for nothing that is taken."""
        desk = self.state
        action = tuple(pair for pair in action if pair[0] != "repeat_info" or desk.held >> pair[1] & 1)
        given = bits([slot for kind, slot in action if kind in GIVING])
        said_no = "confirm_neg" in dict(action)
        values = wishes(self.terms, desk, self.pad, given, luck, said_no=said_no, wary=wary)
        acts = [
            self.act(kind, [(s, values[s] if kind in GIVING else None) for _, s in run if s != NO_SLOT])
            for kind, run in groupby(action, lambda pair: pair[0])
        ]
        return [*acts[:MOST_ACTS_IN_A_TURN], RELEASE_TURN]

    def nearest_move(self, acts: Sequence[Act]) -> tuple[int, int]:
        said, allowed = pairs(acts), self.world.allowed(self.state)

        def unlikeness(move: int) -> int:
            own = pairs(self.acts_of(move))
            kinds = len({kind for kind, _ in own} ^ {kind for kind, _ in said})
            return 4 * kinds + 2 * len(set(own) ^ set(said)) + abs(len(own) - len(said))

        candidates = [move for move in range(allowed.bit_length()) if allowed >> move & 1]
        return min(candidates, key=unlikeness), len(acts)

    def reason(self, move: int) -> str:
        if self.speaker == PATIENT:
            return _PATIENT_REASONS[move] + (" Any free value will do." if move < AGREE else "")
        plan = self._planned(move, self.terms.paper)
        echo = f" Saying the {self._names(plan.echoed)} back costs no turn." if plan.echoed else ""
        if plan.reading_back:
            return f"Read the whole booking back, so that one yes makes it.{echo}"
        if not plan.asked:
            return f"Spend a turn checking the {self._names(plan.checking)}, in case it was misheard."
        if plan.asked & plan.doubted:
            why = "they said no without saying to what"
        else:
            why = "what they asked for is taken" if plan.asked & plan.taken else "it is still open"
        how = f"Offer {plan.options} of the free values for" if plan.options else "Ask for"
        return f"{how} the {self._names(plan.asked)}, as {'they asked' if plan.wanted else why}.{echo}"

    def _names(self, slots: int) -> str:
        return listed([self.scenario.slots[slot].replace("_", " ") for slot in each(slots)], "and")

    def sentence(self, act: Act) -> str:
        desk, kind = self.state, act.kind
        named = [(name or word, word if name else "") for name, word in act.arguments]
        slots = bits([slot for slot, _ in self.mentions(act)])
        if (
            self.speaker == RECEPTIONIST
            and kind == "request_info"
            and len(named) > 1
            and slots == desk.doubted
        ):
            kind = "change"
        limiting = desk.held & (rules.lowest(slots) - 1) & bits(self.scenario.calendar.limited)
        given = self._package(limiting) if kind == "inform_unavailable" else {}
        return self.scenario.wording.sentence(self.speaker, kind, named, self.seed + desk.exchanges, given)

    def completions(self, typed: Act | None, /) -> list[str]:
        if typed is None:
            return [
                kind
                for kind in KINDS[self.speaker]
                if kind in GIVING or not self.refusal(self.resolve(Act(kind)))
            ]
        kind, slots = long_name(typed.kind), self.scenario.slots
        used = {name or word for name, word in typed.arguments}
        if kind in (*GIVING, "offer"):
            first = self._slot_in_question()
            held = only(self.pad.heard, self.state.held)
            return [
                f"{slots[slot]}={self.scenario.values[slot][value]}"
                for slot in sorted(range(len(slots)), key=lambda slot: slot != first)
                if kind == "offer" or slots[slot] not in used
                for value in self.pad.free_values(slot, only(held, (1 << slot) - 1))[:MOST_COMPLETIONS]
            ]
        if kind in ("request_info", "confirm_neg", "confirm_explicit", "confirm_implicit"):
            possible = self.terms.every_slot if kind == "request_info" else self.state.held
            return [slots[slot] for slot in each(possible) if slots[slot] not in used]
        return []

    def examples(self) -> list[str]:
        desk, slot = self.state, self._slot_in_question()
        name = self.scenario.slots[slot]
        if self.speaker == RECEPTIONIST:
            asking = [f"request_info {name}", f"offer {name}"] if rules.focus(self.terms, desk) else []
            return [*(asking or ["confirm_booking"]), *(["confirm_explicit"] if desk.held else [])]
        if desk.checking:
            return [
                "confirm_pos",
                "confirm_neg",
                f"confirm_neg {self.scenario.slots[max(each(desk.checking))]}",
            ]
        if desk.options == 1:
            return ["confirm_pos", "confirm_neg", f"request_info {name}"]
        values = self.pad.offers.get(slot) or self.pad.alternatives(desk, slot, 1)
        giving = [str(self.act("provide_info", [(slot, value)])) for value in values[:2]]
        return [*giving, "confirm_neg" if desk.options else f"request_info {name}"]

    def _package(self, slots: int) -> Package:
        return dict(self.about("", slots).arguments)

    def deal(self) -> Package | None:
        return self._package(self.state.held) if self.state.agreed else None

    def read_back(self) -> Package | None:
        desk = self.state
        whole = desk.reading_back and desk.checking == self.terms.every_slot
        return self._package(desk.held) if whole and self.speaker == PATIENT and not desk.over else None

    def briefing(self, side: int) -> str:
        scenario, terms = self.scenario, self.terms
        story = scenario.spec.briefings.get(scenario.roles[side], "").strip() or (
            "Ask for a booking. You may give several things at once, and change any of them."
            if side == PATIENT
            else "Find out what they want, check it against the calendar, and read the booking back."
        )
        rows = [f"  {s}: {listed(values)}" for s, values in zip(scenario.slots, scenario.values, strict=True)]
        score = (
            f"A booking is worth {figure(terms.booked)}, and each exchange costs {figure(terms.exchange)}."
        )
        return "\n\n".join([story, "\n".join(["A booking needs:", *rows]), score])

    def facts(self, side: int) -> Facts:
        desk, heard = self.state, self._package(self.terms.every_slot)
        # A patient knows what they said, and learns what was heard only when it is said back.
        secret = desk.wrong & ~desk.echoed & ~desk.checking if side == PATIENT and not desk.over else 0
        heard |= dict(self.act("", only(self.pad.meant, secret).items()).arguments)
        statuses = {"not free": desk.taken, "in doubt": desk.doubted, "confirmed": desk.confirmed}
        facts = []
        for slot, name in enumerate(self.scenario.slots):
            status = next((f" ({word})" for word, slots in statuses.items() if slots >> slot & 1), "")
            shown = heard.get(name, "open") + ("" if desk.agreed else status)
            facts.append((name.replace("_", " ").capitalize(), shown))
        if desk.over:
            return facts
        if side == RECEPTIONIST and (wanted := rules.focus(self.terms, desk)):
            slot = rules.position(wanted)
            free = self.pad.alternatives(desk, slot, USUAL_OPTIONS)
            facts.append(("Free", ", ".join(self.scenario.values[slot][value] for value in free)))
        return [*facts, ("Exchange", f"{desk.exchanges + 1} of {self.terms.exchanges}")]

    def has_secrets(self) -> bool:
        return self.terms.misunderstanding > 0

    def mind(self, side: int) -> Facts:
        profile = self.state.profile[side]
        facts = [] if profile == NOBODY else [("Profile", (RECEPTIONISTS, PATIENTS)[side][profile])]
        known = self.pad.meant if side == PATIENT else only(self.pad.heard, self.state.held)
        words = " ".join(map(str, self.act("", sorted(known.items())).arguments))
        return [*facts, ("Wants" if side == PATIENT else "Has heard", words or "nothing yet")]

    def ending(self) -> str:
        if deal := self.deal():
            wrong = f" The {self._names(self.state.wrong)} was misheard." if self.state.wrong else ""
            return f"Booked: {self.scenario.wording.booking(deal)}.{wrong}"
        return f"Nothing was booked: {'the call was ended' if self.state.walked_away else 'time ran out'}."
