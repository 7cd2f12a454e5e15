"""Guesses at what was misheard, so that a review judges by what the player could know."""

from dialman.domains.booking.rules import PATIENT, Desk, Terms
from dialman.domains.kernel import rule, uniform


@rule
def redraw_misheard(terms: Terms, desk: Desk, partner: int) -> None:
    """The patient knows which of the values said back are wrong, and the receptionist knows of none."""
    rate, said_back = terms.misunderstanding, desk.checked | desk.echoed | desk.checking
    for slot in range(terms.slots):
        bit, chance = 1 << slot, rate
        if desk.checked & bit:
            missed = rate * (terms.overlook_explicit if desk.confirmed & bit else terms.overlook_implicit)
            chance = missed / max(missed + 1 - rate, 1e-9)
        misheard = bit if uniform(desk) < chance else 0
        if desk.held & bit and (partner == PATIENT or not said_back & bit):
            desk.wrong = desk.wrong & ~bit | misheard
