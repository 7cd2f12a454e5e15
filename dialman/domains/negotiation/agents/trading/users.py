"""Simulated partners that trade. Their tactic decides what they offer and accept, and the act model their remarks."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dialman.core.agent import Agent, Speech, in_turn, say
from dialman.core.chance import Random, below, uniform
from dialman.core.rules import Record, rule
from dialman.domains.negotiation.agents.trading import talk
from dialman.domains.negotiation.agents.trading.random_points import Outline, use_random_points
from dialman.domains.negotiation.agents.trading.tactics import (
    Profile,
    UserMemory,
    aspiration,
    draw_tactic,
    enough,
    follow_tactic,
    weigh_offer,
)
from dialman.domains.negotiation.game.history import TradingTable, just_made
from dialman.domains.negotiation.game.market import Market, turns_left
from dialman.domains.negotiation.game.preferences import TINY, Preferences, look_up, utility
from dialman.domains.negotiation.game.table import (
    ACCEPT,
    ARGUE,
    ASK,
    GREET,
    INDIFFERENT,
    KINDS,
    OFFER,
    REBUT,
    REJECT,
    RELEASE,
    SMALL_TALK,
    STATE,
    THREATEN,
    WALK_AWAY,
    coherent_kinds,
    merged,
    option_of,
    with_option,
)
from dialman.domains.negotiation.game.trading import NO_OFFER, TradingView, best_choice
from dialman.users.automaton import ActAutomaton

MOST_REMARKS = 2
_STATEMENTS = 1 << STATE | 1 << INDIFFERENT  # either makes it tell of its priorities
PARTIAL_DISCOUNT = 0.05  # of an offer on some issues, whose best completion is not sure to come
_KINDS = len(KINDS)
_BUSINESS = 1 << OFFER | 1 << ACCEPT | 1 << REJECT | 1 << RELEASE | 1 << WALK_AWAY


@dataclass
class Population(Record):
    profiles: tuple[Profile, ...]


@dataclass
class SimulatedTrader(Agent[TradingTable, Preferences, UserMemory]):
    market: Market
    outline: Outline
    population: Population
    profiles: NDArray[np.int64]
    model: ActAutomaton

    def new_memory(self) -> UserMemory:
        return UserMemory()

    def begin(self, view: TradingView, memory: UserMemory, rng: Random) -> None:
        memory.profile, memory.context = in_turn(self.profiles, rng), 0
        if not self.market.divided:
            use_random_points(self.market, self.outline, view.private, rng)
        draw_tactic(self.population.profiles[memory.profile], view.private.reservation, memory, rng)

    def hear(self, view: TradingView, memory: UserMemory, kind: int, about: int) -> None:
        table = view.state
        if kind < _KINDS:
            memory.context = self.model.successor[memory.context, table.speaker * _KINDS + kind]
        if kind == RELEASE and table.speaker != view.side:
            informed = table.turn_acts > 0 and table.said[table.speaker].informed
            memory.stalled = 0 if informed else memory.stalled + 1
            choice, offered = best_choice(self.market, view)
            if offered != NO_OFFER:
                weigh_offer(memory, merged(self.market, table.settled, choice), offered)
            follow_tactic(self.market, view, memory)

    def speak(self, view: TradingView, memory: UserMemory, rng: Random, speech: Speech) -> None:
        market, table, own = self.market, view.state, view.private
        profile, left, least = (
            self.population.profiles[memory.profile],
            turns_left(market, table),
            own.reservation + 2 * TINY,
        )
        wanted = max(aspiration(market, profile, view, memory) - memory.wavering * uniform(rng), least)
        facing = table.offer_by == 1 - view.side
        choice, offered = best_choice(market, view)
        if facing and offered == NO_OFFER:
            offered = utility(
                market, own, merged(market, own.best, merged(market, table.settled, table.offer))
            )
            offered -= PARTIAL_DISCOUNT
        if offered >= max(enough(market, view, memory, wanted, rng) - TINY, least):
            say(speech, ACCEPT, choice if table.choice_count > 1 else 0)
            return
        if facing:
            say(speech, REJECT, 0)
        if left == 0 or memory.stalled >= profile.patience or utility(market, own, own.best) < least:
            say(speech, WALK_AWAY, 0)
            return
        package = _give_way(market, view, memory, wanted, rng)
        if memory.acceptance.takes_up and memory.most_received >= wanted:
            package = memory.best_package
        if profile.talks:
            # It does not chat in reply to the reply to its own small talk, which would never end.
            talk.answer(market, view, not just_made(table.said[view.side], SMALL_TALK), speech)
            if memory.stalled == profile.patience - 1 and memory.stalled > 0:
                say(speech, THREATEN, 0)
            else:
                _remark(market, self.model, view, memory.context, rng, speech)
        if left > 1 or profile.talks or not facing:  # a program's last offer is never answered
            say(speech, OFFER, package)
        say(speech, RELEASE, 0)


@rule
def _give_way(market: Market, view: TradingView, memory: UserMemory, wanted: float, rng: Random) -> int:
    """From its best package, give way on one issue after another for as long as it is left with `wanted`."""
    own, position = view.private, view.state.said[1 - view.side].position
    package, scatter, start = own.best, math.sqrt(uniform(rng)), below(rng, market.issues)
    slack = (1 - wanted) * (scatter if memory.scatters else 1.0)
    for step in range(market.issues):
        rank = step if memory.trades and not memory.scatters else (start + step) % market.issues
        issue = own.order[market.issues - 1 - rank]
        first, end, asked = (
            own.first_slot[issue],
            own.first_slot[issue + 1],
            option_of(market, position, issue),
        )
        aim = own.utility[first + below(rng, end - first)] * (step < market.issues - 1)
        if memory.trades and asked >= 0:
            aim = look_up(market, own, own.utility, issue, asked)
        aim, worth, chosen = max(aim, own.weight[issue] - slack), own.weight[issue] + TINY, first
        for slot in range(first, end):
            if aim - TINY <= own.utility[slot] < worth:
                worth, chosen = own.utility[slot], slot
        option = own.option[chosen]
        for other in (max(chosen - 1, first), min(chosen + 1, end - 1)):
            if market.ranges >> issue & 1 and own.utility[other] < aim < worth:
                share = (worth - aim) / (worth - own.utility[other])
                option, worth = option + int(share * (own.option[other] - option)), aim
        package, slack = with_option(market, package, issue, option), slack - (own.weight[issue] - worth)
    return package


@rule
def _remark(
    market: Market, model: ActAutomaton, view: TradingView, context: int, rng: Random, speech: Speech
) -> None:
    """Follow the act model until it comes to business."""
    table, side = view.state, view.side
    kinds = coherent_kinds(table)
    if just_made(table.said[1 - side], ASK) or table.said[side].statements >= market.issues - 1:
        kinds &= ~_STATEMENTS
    if table.turns > 0:
        kinds &= ~(1 << GREET | 1 << SMALL_TALK)
    if table.said[1 - side].statements >= market.issues - 1:
        kinds &= ~(1 << ASK)
    for made in range(speech.size):
        kinds &= ~(1 << speech.kinds[made]) | _BUSINESS
    for _ in range(MOST_REMARKS):
        if not kinds >> ARGUE & 1:
            kinds &= ~(1 << REBUT)  # their argument is no longer on the table
        kind = _draw_kind(model, context, side, kinds, rng)
        if _BUSINESS >> kind & 1:
            return
        if kind == ARGUE:
            talk.argue(market, view, 0, view.private.best, speech)
        elif _STATEMENTS >> kind & 1:
            talk.state_priority(market, view, 0, speech)
            kinds &= ~_STATEMENTS
        else:
            say(speech, kind, 0)
        kinds &= ~(1 << kind)
        context = model.successor[context, side * _KINDS + kind]


@rule
def _draw_kind(model: ActAutomaton, context: int, side: int, kinds: int, rng: Random) -> int:
    first, mass = side * _KINDS, 0.0
    for kind in range(_KINDS):
        mass += model.odds[context, first + kind] * (kinds >> kind & 1)
    mass *= uniform(rng)
    for kind in range(_KINDS):
        mass -= model.odds[context, first + kind] * (kinds >> kind & 1)
        if mass < 0:
            return kind
    return RELEASE
