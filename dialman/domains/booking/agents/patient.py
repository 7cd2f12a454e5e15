"""A policy's part in the patient's seat, and what every kind of patient goes by."""

from dataclasses import dataclass

from dialman.core.agent import Speech, say
from dialman.core.recipe import Feature, Spaces
from dialman.core.rules import Nothing, rule
from dialman.core.solvable import SolvableScript
from dialman.domains.booking.game.booking import CHANGE, GIVE, NO, RELEASE, YES
from dialman.domains.booking.game.desk import EVERYTHING, BookingView, Desk, Secret, position

ANSWER, GIVE_EVERYTHING, AGREE, CORRECT = range(4)
_NO_QUESTION, _REQUEST, _OFFER, _CONFIRMATION, _READ_BACK = range(5)

PATIENT_SPACES = Spaces(
    (
        Feature("question", ("none", "request", "offer", "confirmation", "read-back")),
        Feature("other slots missing", ("no", "yes")),
    ),
    ("answer", "give everything", "agree", "correct"),
    "Corrects a mistake, agrees to a confirmation, and otherwise gives all that is missing.",
)


@rule
def mistakes(view: BookingView) -> int:
    """The wrong values that the patient has just heard."""
    return view.private.misheard & (view.state.echoed | view.state.checking)


@rule
def rethought(desk: Desk, said_no: bool) -> int:
    """The slots for which a patient who is no person, if they name one, names a new value."""
    refused = desk.checking | desk.echoed if said_no else 0
    return ~desk.filled | desk.doubted | refused | (desk.asked if desk.options else desk.asked & desk.loose)


@rule
def give(view: BookingView, slots: int, said_no: bool, speech: Speech) -> None:
    if slots:
        say(speech, GIVE, slots)
        say(speech, CHANGE, slots & (rethought(view.state, said_no) | view.private.misheard))


@dataclass
class PatientScript(SolvableScript[Desk, Secret, Nothing]):
    def observe(self, view: BookingView, memory: Nothing) -> int:
        desk = view.state
        question = _OFFER if desk.options else _REQUEST if desk.asked else _NO_QUESTION
        if desk.checking or (desk.reading_back and desk.asked):
            question = _READ_BACK if desk.reading_back else _CONFIRMATION
        return 2 * question + (1 if desk.every_slot & ~desk.filled & ~desk.asked else 0)

    def allowed(self, view: BookingView, memory: Nothing) -> int:
        desk = view.state
        if mistakes(view):
            return 1 << CORRECT
        mask = 1 << ANSWER if desk.asked else 0
        if desk.every_slot & ~desk.filled & ~desk.asked and not desk.checking:
            mask |= 1 << GIVE_EVERYTHING
        return mask | 1 << AGREE if desk.options == 1 or not mask else mask

    def fallback(self, view: BookingView, memory: Nothing) -> int:
        mask = self.allowed(view, memory)
        return GIVE_EVERYTHING if (mask >> GIVE_EVERYTHING) & 1 else position(mask)

    def make(self, view: BookingView, memory: Nothing, move: int, speech: Speech) -> None:
        desk = view.state
        if move == AGREE:
            say(speech, YES, EVERYTHING)
        elif move == CORRECT:
            say(speech, NO)
            give(view, mistakes(view), True, speech)
        else:
            give(
                view, desk.asked | (desk.every_slot & ~desk.filled) * (move == GIVE_EVERYTHING), False, speech
            )
        say(speech, RELEASE)
