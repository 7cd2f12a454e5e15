"""How a simulated trader concedes. A profile sets its character, and it draws a tactic for each dialogue."""

import math
from dataclasses import dataclass

from dialman.core.chance import Random, below, uniform
from dialman.core.rules import Record, part, rule
from dialman.domains.negotiation.agents.trading.menu import persuasion
from dialman.domains.negotiation.agents.trading.mind import Mind
from dialman.domains.negotiation.game.market import Market, elapsed, total, turns_left
from dialman.domains.negotiation.game.table import NO_LIMIT
from dialman.domains.negotiation.game.trading import TradingView

TACTICS = ("concedes with time", "mirrors recent moves", "returns concessions", "trades offer for offer")
WITH_TIME, MIRRORING, TIT_FOR_TAT, OFFER_FOR_OFFER = range(len(TACTICS))

# Chances, for a user that talks and for one that only exchanges offers.
TRADES, SILENT_TRADES = 0.7, 0.0
UNHURRIED, SILENT_UNHURRIED = 0.3, 0.9
MOST_TIME = 0.96  # nobody gives away everything, even at the end
SOFTEST_LOG_EXPONENT, LOG_EXPONENT_SPREAD = -1.5, 3.4
LOWEST_LIMIT, LIMIT_SPREAD = 0.3, 0.45  # of the way from no deal to its best
SOFTEST_MIRRORING, FIRST_MIRRORING = 1.5, 0.5
SOFTEST_RETURN, RETURN_SPREAD = 2.5, 1.5  # for each unit of utility received
CLOSING_TURNS, CLOSING_CONCESSION = 2, 0.5
CONCESSION_BY_CARE = 0.4  # of the way to no deal, by the deadline
CONCESSION_BY_PERSUASION = 0.35


@dataclass
class Profile(Record):
    care: float = 0.0
    openness: float = 0.0
    patience: int = NO_LIMIT  # turns without news before it walks away
    first_tactic: int = 0
    tactics: int = len(TACTICS)  # how many it draws from
    talks: bool = True


PROFILES = {
    "individualist": Profile(care=0.0, openness=0.2, patience=4),
    "collectivist": Profile(care=0.5, openness=0.6, patience=6),
    "altruist": Profile(care=0.75, openness=1.0, patience=8),
    # These two only exchange offers, as negotiating programs do.
    "timed": Profile(first_tactic=WITH_TIME, tactics=1, talks=False),
    "reciprocal": Profile(first_tactic=MIRRORING, tactics=3, talks=False),
}


@dataclass
class UserMemory(Record):
    mind: Mind = part(Mind)
    profile: int = 0
    context: int = 0  # of the act model
    tactic: int = 0
    temper: float = 0.0  # from 0 for the softest way to play its tactic to 1 for the hardest
    limit: float = 0.0  # where its concessions stop, from 0 for the lowest limit to 1 for the highest
    trades: bool = False  # whether it looks for offers that suit the other side
    unhurried: bool = False  # whether it lets the last moment go by


@rule
def draw_tactic(profile: Profile, memory: UserMemory, rng: Random) -> None:
    memory.tactic = profile.first_tactic + below(rng, profile.tactics)
    memory.temper, memory.limit = uniform(rng), uniform(rng)
    memory.trades = (
        uniform(rng) < (TRADES if profile.talks else SILENT_TRADES) or memory.tactic == TIT_FOR_TAT
    )
    memory.unhurried = uniform(rng) < (UNHURRIED if profile.talks else SILENT_UNHURRIED)


@rule
def aspiration(market: Market, view: TradingView, memory: UserMemory) -> float:
    """The least that a simulated user would settle for now."""
    mind, reservation = memory.mind, max(view.private.reservation, 0.0)
    generosity = CONCESSION_BY_CARE * mind.care * math.sqrt(elapsed(market, view.state))
    swayed = CONCESSION_BY_PERSUASION * mind.openness * persuasion(market, view.state.said[1 - view.side])
    wanted = min(_tactical_demand(market, view, memory), mind.menu.own[0])
    return reservation + (wanted - reservation) * (1 - generosity) * (1 - swayed)


@rule
def _tactical_demand(market: Market, view: TradingView, memory: UserMemory) -> float:
    mind, temper, utility = memory.mind, memory.temper, view.private.utility
    said, partner = view.state.said[view.side], view.state.said[1 - view.side]
    time, reservation = elapsed(market, view.state) * MOST_TIME, max(view.private.reservation, 0.0)
    if memory.tactic == WITH_TIME:  # Faratin, Sierra and Jennings's curves, from conceder to Boulware
        exponent = math.exp(LOG_EXPONENT_SPREAD * temper + SOFTEST_LOG_EXPONENT)
        return 1 - (1 - reservation) * math.pow(time, exponent)
    if memory.tactic == OFFER_FOR_OFFER:  # as in de Jonge's MiCRO
        return mind.menu.own[min(partner.offer_count, said.offer_count, mind.menu.size - 1)]
    limit = reservation + (1 - reservation) * (LOWEST_LIMIT + LIMIT_SPREAD * memory.limit)
    if memory.tactic == MIRRORING:
        timed = 1 - (1 - limit) * time
        last = total(market, utility, said.last_offer) if said.last_offer else 1.0
        mirroring = (FIRST_MIRRORING + (1 - FIRST_MIRRORING) * time) * (SOFTEST_MIRRORING - temper)
        return time * time * timed + (1 - time * time) * min(last - mirroring * mind.swing, 1.0)
    received = total(market, utility, mind.best_received) - mind.first_received if mind.best_received else 0.0
    returned = min(received * (SOFTEST_RETURN - RETURN_SPREAD * temper), 1.0)
    if turns_left(market, view.state) <= CLOSING_TURNS:
        returned += (1 - returned) * CLOSING_CONCESSION
    return 1 - (1 - limit) * returned
