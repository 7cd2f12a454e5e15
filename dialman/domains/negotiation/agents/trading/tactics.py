"""What a simulated user wants. Its profile sets its character, and in each dialogue it draws a hidden tactic."""

import math
from dataclasses import dataclass

from dialman.core.chance import Random, below, uniform
from dialman.core.rules import Record, part, rule
from dialman.domains.negotiation.agents.trading.acceptance import Acceptance, draw_acceptance
from dialman.domains.negotiation.game.market import Market, elapsed, turns_left
from dialman.domains.negotiation.game.table import NO_LIMIT
from dialman.domains.negotiation.game.trading import NO_OFFER, TradingView

TACTICS = (
    "concedes with time",
    "holds a hard line",
    "mirrors recent moves",
    "returns concessions",
    "trades offer for offer",
    "repeats one demand",
)
WITH_TIME, HARD_LINE, MIRRORING, TIT_FOR_TAT, OFFER_FOR_OFFER, ONE_DEMAND = range(len(TACTICS))
_TACTICS = len(TACTICS)


@dataclass
class Profile(Record):
    care: float = 0.0  # speeds up its concessions
    openness: float = 0.0  # how far arguments and interest move it
    patience: int = NO_LIMIT  # turns without progress before it leaves
    tactics: int = 1 << WITH_TIME | 1 << MIRRORING | 1 << TIT_FOR_TAT  # a bit for each that it may draw
    talks: bool = True


PROFILES = {
    "individualist": Profile(care=0.0, openness=0.4, patience=4),
    "collectivist": Profile(care=0.5, openness=0.7, patience=6),
    "altruist": Profile(care=0.75, openness=1.0, patience=8),
    "stonewaller": Profile(tactics=1 << HARD_LINE | 1 << ONE_DEMAND),
    # These only exchange offers, as negotiating programs do.
    "timed": Profile(tactics=1 << WITH_TIME, talks=False),
    "hardliner": Profile(tactics=1 << HARD_LINE, talks=False),
    "reciprocal": Profile(tactics=1 << MIRRORING | 1 << TIT_FOR_TAT | 1 << OFFER_FOR_OFFER, talks=False),
}

# Pairs are for programs and for people. Spreads are a lowest value and a width.
# The logarithm of the power of time, after Faratin, Sierra and Jennings (1998).
CURVE = ((-0.3, 2.7), (-0.9, 2.2))
OPENING_MODESTY = (0.0, 0.25)  # at most, of its greatest gain
SCATTERS, TRADES, WAVERS = (0.45, 0.0), (0.25, 0.75), (0.35, 0.0)  # chances
MOST_WAVERING = 0.18
HARD_LIMIT = ((0.75, 0.25), (0.55, 0.45))  # utilities, as are the next two
TIMED_LIMIT, RECIPROCAL_LIMIT = (0.0, 0.7), (0.25, 0.45)
NEAR_ITS_LIMIT = 0.1
PERSONAL_LIMIT = 0.55  # at most, of a person's greatest gain
MIRROR_RATE, RETURN_RATE = (1.5, -1.0), (2.8, -1.6)  # by temper
LATE_RETURN, LATE_POWER, STEADY_RETURN = 0.6, 12.0, 0.15  # of what tit for tat has not yet been paid for
SWING_MEMORY = 0.5
LIST_DEPTH, LIST_SHAPE = 0.75, 0.6  # how utility falls along a sorted list of all packages, roughly
PROGRESS = 0.003  # in what it is offered

ARGUMENT_SWAY, QUESTION_SWAY, STATEMENT_SWAY, NAGGING = 0.08, 0.06, 0.03, 0.06
ARGUMENTS_HEARD, STATEMENTS_HEARD = 4, 2
CARE_SWAY, THREAT_SWAY, OFFENCE = 0.4, 0.2, 0.1


@dataclass
class UserMemory(Record):
    profile: int = 0
    context: int = 0  # of the act model

    tactic: int = 0
    temper: float = 0.0  # from 0 for the softest way to play its tactic to 1 for the hardest
    power: float = 1.0
    opening: float = 1.0
    limit: float = 0.0
    scatters: bool = False  # it offers at random above what it wants
    trades: bool = False  # it gives way towards what the other side asks, on its own lesser issues first
    wavering: float = 0.0  # how far under its curve it may dip, from turn to turn
    proud: bool = False  # a threat hardens it
    acceptance: Acceptance = part(Acceptance)

    wanted: float = 1.0  # by its tactic alone
    first_received: float = NO_OFFER
    received: float = NO_OFFER
    most_received: float = NO_OFFER
    best_package: int = 0  # of those received
    swing: float = 0.0  # by how much the other side's offers have lately been getting better
    stalled: int = 0


@rule
def draw_tactic(profile: Profile, reservation: float, memory: UserMemory, rng: Random) -> None:
    floor, person, tactic = max(reservation, 0.0), int(profile.talks), below(rng, _TACTICS)
    while not profile.tactics >> tactic & 1:
        tactic = below(rng, _TACTICS)
    memory.tactic, memory.temper, firmness = tactic, uniform(rng), uniform(rng)
    memory.power = math.exp(CURVE[person][0] + CURVE[person][1] * memory.temper)
    if tactic in (HARD_LINE, ONE_DEMAND):
        limit = HARD_LIMIT[person][0] + HARD_LIMIT[person][1] * firmness
    elif profile.talks:
        limit = floor + (1 - floor) * PERSONAL_LIMIT * firmness
    else:
        lowest, width = TIMED_LIMIT if tactic == WITH_TIME else RECIPROCAL_LIMIT
        limit = lowest + width * firmness
    memory.limit = max(limit, floor)
    memory.opening = max(1 - (1 - floor) * OPENING_MODESTY[person] * uniform(rng), memory.limit)
    memory.wanted = memory.limit if tactic == ONE_DEMAND else memory.opening
    memory.scatters = uniform(rng) < SCATTERS[person] * (tactic <= HARD_LINE)
    memory.trades, memory.proud = uniform(rng) < TRADES[person], uniform(rng) < 0.5
    memory.wavering = MOST_WAVERING * uniform(rng) * (uniform(rng) < WAVERS[person] * (tactic <= HARD_LINE))
    draw_acceptance(memory.acceptance, profile.talks, tactic in (HARD_LINE, OFFER_FOR_OFFER), rng)
    memory.first_received = memory.received = memory.most_received = NO_OFFER
    memory.swing, memory.stalled, memory.best_package = 0.0, 0, 0


@rule
def weigh_offer(memory: UserMemory, package: int, offered: float) -> None:
    if offered > memory.most_received:
        memory.best_package = package
    if memory.first_received == NO_OFFER:
        memory.first_received = memory.received = offered
    memory.swing = SWING_MEMORY * memory.swing + (1 - SWING_MEMORY) * (offered - memory.received)
    if offered > memory.most_received + PROGRESS:
        memory.stalled = 0
    memory.received, memory.most_received = offered, max(memory.most_received, offered)


@rule
def _clock(market: Market, view: TradingView) -> float:
    """It never quite runs out, so a tactic does not give away everything."""
    return elapsed(market, view.state) * market.rounds / (market.rounds + 1)


@rule
def enough(market: Market, view: TradingView, memory: UserMemory, wanted: float, rng: Random) -> float:
    """The least that it accepts in this turn, if that beats no deal."""
    acceptance, time = memory.acceptance, _clock(market, view)
    if acceptance.aloof:
        return 1.0
    if time >= acceptance.settles_from and (acceptance.settles_from or turns_left(market, view.state) <= 1):
        return NO_OFFER
    least = min(wanted - acceptance.lenience * time * time + acceptance.whim * uniform(rng), 1.0)
    if time >= acceptance.best_from:
        return min(least, max(memory.most_received, memory.limit - NEAR_ITS_LIMIT))
    return least


@rule
def follow_tactic(market: Market, view: TradingView, memory: UserMemory) -> None:
    """Move `wanted` on by a turn."""
    time = _clock(market, view)
    tactic, opening, room = memory.tactic, memory.opening, memory.opening - memory.limit
    if tactic <= HARD_LINE:
        memory.wanted = opening - room * time**memory.power
    elif tactic == MIRRORING:
        rate = (1 + time) / 2 * (MIRROR_RATE[0] + MIRROR_RATE[1] * memory.temper)
        mirrored = min(memory.wanted - rate * memory.swing, opening)
        memory.wanted = max(mirrored + time * time * (opening - room * time - mirrored), memory.limit)
    elif tactic == TIT_FOR_TAT:
        rate = RETURN_RATE[0] + RETURN_RATE[1] * memory.temper
        paid = min((memory.most_received - memory.first_received) * rate, 1.0)
        memory.wanted = opening - room * (
            paid + (1 - paid) * (LATE_RETURN * time**LATE_POWER + STEADY_RETURN * time)
        )
    elif tactic == OFFER_FOR_OFFER:  # as in de Jonge's MiCRO, one place down its list for each new offer
        share = float(view.state.said[1 - view.side].offer_count)
        for issue in range(market.issues):
            share /= market.options[issue]
        fallen = LIST_DEPTH * share ** (1 / max(LIST_SHAPE * market.issues, 1.0))
        memory.wanted = max(opening - fallen, view.private.reservation)


@rule
def aspiration(market: Market, profile: Profile, view: TradingView, memory: UserMemory) -> float:
    """The least that a simulated user would settle for now."""
    if not profile.talks:
        return memory.wanted
    other, floor = view.state.said[1 - view.side], max(view.private.reservation, 0.0)
    warmth = (
        ARGUMENT_SWAY * min(other.arguments, ARGUMENTS_HEARD)
        - NAGGING * max(other.arguments - ARGUMENTS_HEARD, 0)
        + QUESTION_SWAY * min(other.questions, 1)
        + STATEMENT_SWAY * min(other.statements, STATEMENTS_HEARD)
    )
    sway = profile.openness * warmth + CARE_SWAY * profile.care * math.sqrt(elapsed(market, view.state))
    if other.threats:
        sway += -OFFENCE if memory.proud else THREAT_SWAY
    return min(floor + (memory.wanted - floor) * (1 - sway), 1.0)
