"""A booking in speech acts: reading them, refusing them and performing them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

from dialman.acts import Act, Argument
from dialman.domains.booking import rules, typed
from dialman.domains.booking.kinds import GIVING, KINDS, Pair, long_name, pairs
from dialman.domains.booking.notepad import Notepad, bits, each, only
from dialman.domains.booking.patients import FIRST_PAIR, NO_SLOT, SYMBOL, action_of, coded
from dialman.domains.booking.rules import EVERYTHING, PATIENT, RECEPTIONIST, Desk
from dialman.domains.booking.typed import Mention
from dialman.domains.booking.world import BookingWorld, prompt_patient
from dialman.domains.interface import Dialogue
from dialman.domains.kernel import NOBODY
from dialman.errors import UnclearError, UnknownActError
from dialman.text import listed, nearest, quoted

if TYPE_CHECKING:
    from dialman.domains.booking.scenario import BookingScenario

USUAL_OPTIONS = 4
_CONFIRMING = ("confirm_explicit", "confirm_implicit", "confirm_booking")
_WITH_ARGUMENTS = (*GIVING, *_CONFIRMING, "confirm_pos", "confirm_neg", "request_info", "offer")


class SpokenBooking(Dialogue):
    """A patient's acts take effect together when the turn is released, so "yes, but at ten" books nothing."""

    COMMITTING = frozenset({"confirm_pos", "confirm_booking"})
    scenario: "BookingScenario"
    world: BookingWorld
    state: Desk

    def __init__(self, scenario: "BookingScenario", world: BookingWorld, state: Desk, seed: int) -> None:
        super().__init__(scenario, world, state)
        self.seed, self.terms, self.pad = seed, world.terms, Notepad(scenario.calendar)
        self._turn: tuple[Pair, ...] = ()

    def copy(self) -> Self:
        twin = super().copy()
        twin.pad = self.pad.copy()
        return twin

    def act(self, kind: str, mentions: Iterable[Mention] = ()) -> Act:
        slots, values = self.scenario.slots, self.scenario.values
        return Act(
            kind,
            tuple(
                Argument("", slots[slot]) if value is None else Argument(slots[slot], values[slot][value])
                for slot, value in mentions
            ),
        )

    def about(self, kind: str, slots: int) -> Act:
        """An act about the values that the receptionist has for these slots."""
        return self.act(kind, only(self.pad.heard, slots).items())

    def mentions(self, act: Act) -> list[Mention]:
        """What a resolved act names."""
        slots, numbers = self.scenario.slots, self.scenario.numbers
        places = [slots.index(name or word) for name, word in act.arguments]
        return [
            (slot, numbers[slot][word] if name else None)
            for slot, (name, word) in zip(places, act.arguments, strict=True)
        ]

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
        named = typed.mentions(self.scenario, act.arguments, desk.asked | desk.checking)
        if kind == "request_info":
            return self.act(kind, dict.fromkeys(slot for slot, _ in named).items())
        if kind in GIVING and (not named or any(value is None for _, value in named)):
            slot = next((slot for slot, value in named if value is None), self._slot_in_question())
            example = self.act(kind, [(slot, self.pad.alternatives(desk, slot, 1)[0])])
            raise UnclearError(f"Which {self.scenario.slots[slot]}? For example: {example}")
        if kind != "confirm_neg" and len(dict(named)) < len(named):
            raise UnclearError("That names one slot twice. Choose one value for it.")
        if kind in _CONFIRMING or kind == "inform_unavailable":
            usual = desk.taken if kind == "inform_unavailable" else desk.held & ~desk.checked or desk.held
            whole = dict.fromkeys(each(desk.held if kind == "confirm_booking" else 0 if named else usual))
            both = sorted((whole | dict(named)).items())
            named = [(slot, self.pad.heard.get(slot) if value is None else value) for slot, value in both]
        return self.act(kind, named)

    def _resolved_offer(self, words: list[Argument]) -> Act:
        """A slot without values stands for some from the calendar: as many as a number after it says."""
        most, last = USUAL_OPTIONS, words[-1] if words else Argument("", "")
        is_value = any(last.value in numbers for numbers in self.scenario.numbers)
        if not last.name and last.value in tuple("123456789") and not is_value:
            most = int(words.pop().value)
        named = typed.mentions(self.scenario, words, 0) or [(self._slot_in_question(), None)]
        offered = [
            (slot, option)
            for slot, value in named
            for option in (self.pad.alternatives(self.state, slot, most) if value is None else [value])
        ]
        return self.act("offer", dict.fromkeys(offered))

    def _slot_in_question(self) -> int:
        return rules.position(self.state.asked or rules.focus(self.terms, self.state))

    def refusal(self, act: Act) -> str | None:
        desk, named = self.state, self.mentions(act)
        problem = ""
        if act.kind == "confirm_pos" and not any(value is not None for _, value in named):
            if not (desk.checking or desk.echoed or desk.options == 1 or desk.doubted or desk.given):
                problem = "Which one?" if desk.options else "There is nothing to confirm yet."
        elif act.kind == "confirm_neg" and not (desk.held or desk.taken or desk.options):
            problem = "There is nothing to say no to yet."
        elif act.kind in _CONFIRMING:
            problem = self._unconfirmable(act.kind, named)
        elif act.kind == "inform_unavailable" and (
            not named or any(only(self.pad.heard, desk.taken).get(slot, -1) != value for slot, value in named)
        ):
            problem = "They have asked for no such thing that is taken."
        elif act.kind == "offer":
            earlier = only(self.pad.heard, desk.held & ((1 << min(named)[0]) - 1))
            for slot, value in named:
                if value not in self.pad.calendar.options(slot, earlier):
                    problem = f"{self.act('', [(slot, value)]).arguments[0]} is not free."
        return f"{problem} You could type {listed(self.examples()[:3])}." if problem else None

    def _unconfirmable(self, kind: str, named: list[Mention]) -> str:
        held, slots = only(self.pad.heard, self.state.held), self.scenario.slots
        needed = range(len(slots)) if kind == "confirm_booking" else [slot for slot, _ in named]
        if missing := [slots[slot] for slot in needed if slot not in held]:
            return f"You have no {listed(missing)} yet."
        if any(held[slot] != value for slot, value in named):
            return f"What you have is{self.act('', held.items())}."
        return "" if named else "There is nothing to confirm yet."

    def perform(self, act: Act) -> None:
        desk, said = self.state, pairs([act])
        desk.acts += len(said)
        self._turn += said
        if act.kind == "release_turn":
            self._release()
        elif act.kind == "walk_away":
            desk.over = desk.walked_away = True
            desk.exchanges += self.speaker == PATIENT
        elif self.speaker == PATIENT:
            self._note_answer(act.kind, self.mentions(act))
        else:
            self._note_question(act.kind, self.mentions(act))

    def _note_answer(self, kind: str, named: list[Mention]) -> None:
        desk, pad, slots = self.state, self.pad, bits([slot for slot, _ in named])
        if kind in (*GIVING, "confirm_pos"):
            pad.said = {**pad.said, **{slot: value for slot, value in named if value is not None}}
            desk.given = bits(pad.said)
        if kind == "confirm_pos":
            desk.affirmed |= slots or EVERYTHING
        elif kind == "confirm_neg":
            desk.said_no = True
            for slot, value in named:
                if value is not None:
                    pad.pass_over(slot, [value])
                # To turn down a value that the receptionist does not hold is not to deny the one held.
                desk.denied |= (value in (None, pad.heard.get(slot))) << slot
        elif kind == "request_info":
            desk.queried |= slots or EVERYTHING
        elif kind == "goodbye":
            desk.said_goodbye = True

    def _note_question(self, kind: str, named: list[Mention]) -> None:
        desk, pad, slots = self.state, self.pad, bits([slot for slot, _ in named])
        if kind == "request_info" and not desk.options:
            desk.asked |= slots or rules.focus(self.terms, desk)
        elif kind == "offer":
            for slot, value in named:
                pad.offers = {**pad.offers, slot: (*pad.offers.get(slot, ()), value or 0)}
            desk.asked, desk.options = bits(pad.offers), max(map(len, pad.offers.values()), default=0)
        elif kind in _CONFIRMING:
            if self._unconfirmable(kind, named):
                desk.incoherent[RECEPTIONIST] += 1
                desk.puzzling = True
            true = desk.held & bits([slot for slot, value in named if value == pad.heard.get(slot)])
            if kind == "confirm_implicit":
                desk.echoed |= true
            else:
                desk.checking |= true
                desk.reading_back |= kind == "confirm_booking"

    def _release(self) -> None:
        if self.speaker == PATIENT:
            self._follow_simulated_patient()
            self.pad.hear(self.terms, self.state)
        rules.end_turn(self.terms, self.state)
        if self.speaker == PATIENT:
            prompt_patient(self.world, self.state)
        self._turn = ()

    def _follow_simulated_patient(self) -> None:
        """Move the user model's context past the turn, found among the corpus's actions."""
        desk, forms = self.state, self.world.forms
        if desk.profile[PATIENT] == NOBODY:
            return
        action = action_of(self._turn, self.scenario.slots)
        codes = coded(tuple((kind, slot if slot == NO_SLOT else slot - desk.shift) for kind, slot in action))
        codes += [0] * (forms.shape[1] - FIRST_PAIR - len(codes))
        fits = len(codes) == forms.shape[1] - FIRST_PAIR
        found = forms[(forms[:, FIRST_PAIR:] == codes).all(axis=1), SYMBOL] if fits else []
        desk.context = int(self.world.successor[desk.context, int(found[0]) if len(found) else 0])
