"""When a simulated user says yes. Programs draw from the acceptance conditions that are usual in competitions."""

from dataclasses import dataclass

from dialman.core.chance import Random, uniform
from dialman.core.rules import Record, rule

NEVER = 2.0  # as a time
PERSON_SETTLES, PERSONAL_WHIM = 0.6, 0.05  # a chance, and the most
# Of programs. Each is a chance, and then the most where there is an amount.
LENIENT, MOST_LENIENCE = 0.4, 0.2
WHIMSICAL, MOST_WHIM = 0.3, 0.25
ALOOF, SETTLES, TAKES_THE_BEST, TAKES_UP = 0.1, 0.3, 0.2, 0.25
HARD_YIELDING = 0.5  # a program that is hard in its offers is so much less likely to be lenient or to settle
SETTLING_TIME, BEST_TIME = 0.08, 0.15  # the most that may be left when it starts to


@dataclass
class Acceptance(Record):
    lenience: float = 0.0  # how much less than it asks it will take, as the end comes near
    whim: float = 0.0  # how much more than it wants it may demand of an offer, from turn to turn
    aloof: bool = False  # it only ever proposes
    settles_from: float = NEVER  # the time from which it takes any gain (AC_time); 0 means in its last turn
    best_from: float = NEVER  # and the best offer so far, if that is near its limit (AC_combi)
    takes_up: bool = False  # it offers the best that it has had, once that is enough


@rule
def draw_acceptance(acceptance: Acceptance, person: bool, hard: bool, rng: Random) -> None:
    """A program's deadline rule may come too late for a short dialogue, whose clock stops well before 1."""
    yielding = HARD_YIELDING if hard else 1.0
    acceptance.lenience = _sometimes(rng, 0.0 if person else LENIENT * yielding) * MOST_LENIENCE
    acceptance.whim = (
        _sometimes(rng, 0.5) * PERSONAL_WHIM if person else _sometimes(rng, WHIMSICAL) * MOST_WHIM
    )
    settling = _sometimes(rng, PERSON_SETTLES if person else SETTLES * yielding)
    acceptance.settles_from = NEVER if not settling else 0.0 if person else 1 - SETTLING_TIME * settling**2
    taking = _sometimes(rng, 0.0 if person else TAKES_THE_BEST)
    acceptance.best_from = 1 - BEST_TIME * taking if taking else NEVER
    acceptance.aloof = not person and uniform(rng) < ALOOF
    acceptance.takes_up = not person and uniform(rng) < TAKES_UP


@rule
def _sometimes(rng: Random, chance: float) -> float:
    """A draw from 0 to 1 with that chance, or else 0."""
    draw = uniform(rng)
    return 1 - draw / chance if draw < chance else 0.0
