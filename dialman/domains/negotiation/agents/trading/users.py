"""Simulated traders. An act model decides what they remark on, and a tactic what they offer and accept."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dialman.core.agent import Agent, Speech, in_turn, say
from dialman.core.chance import Random, uniform
from dialman.core.rules import Record, rule
from dialman.domains.negotiation.agents.trading import talk
from dialman.domains.negotiation.agents.trading.estimate import Prior
from dialman.domains.negotiation.agents.trading.menu import refresh_menu
from dialman.domains.negotiation.agents.trading.mind import TINY, Menu, clear_mind, hear
from dialman.domains.negotiation.agents.trading.moves import on_table, part_on_table
from dialman.domains.negotiation.agents.trading.tactics import Profile, UserMemory, aspiration, draw_tactic
from dialman.domains.negotiation.game.market import Market, total, turns_left
from dialman.domains.negotiation.game.preferences import Preferences, use_random_points
from dialman.domains.negotiation.game.table import (
    ACCEPT,
    ARGUE,
    ASK,
    GREET,
    KINDS,
    OFFER,
    REBUT,
    REJECT,
    RELEASE,
    STATE,
    WALK_AWAY,
    coherent_kinds,
)
from dialman.domains.negotiation.game.trading import TradingTable, TradingView
from dialman.users.automaton import ActAutomaton

MOST_REMARKS = 2
PARTIAL_DISCOUNT = 0.05  # of an offer on some issues, whose best completion is not sure to come
_KINDS = len(KINDS)
_BUSINESS = 1 << OFFER | 1 << ACCEPT | 1 << REJECT | 1 << RELEASE | 1 << WALK_AWAY


@dataclass
class Population(Record):
    profiles: tuple[Profile, ...]


@dataclass
class SimulatedTrader(Agent[TradingTable, Preferences, UserMemory]):
    market: Market
    prior: Prior
    population: Population
    profiles: NDArray[np.int64]
    model: ActAutomaton

    def new_memory(self) -> UserMemory:
        return UserMemory()

    def begin(self, view: TradingView, memory: UserMemory, rng: Random) -> None:
        """It takes random points as its own, so that no policy can learn those in the file."""
        memory.profile, memory.context = in_turn(self.profiles, rng), 0
        profile, mind = self.population.profiles[memory.profile], memory.mind
        clear_mind(self.prior, mind)
        draw_tactic(profile, memory, rng)
        mind.care, mind.openness, mind.fair, mind.attentive = (
            profile.care,
            profile.openness,
            False,
            memory.trades,
        )
        if not self.market.divided:
            use_random_points(self.market, view.private, view.side, rng, mind.menu.partner_utility)

    def hear(self, view: TradingView, memory: UserMemory, kind: int, about: int) -> None:
        memory.context = self.model.successor[memory.context, view.state.speaker * _KINDS + kind]
        hear(self.market, self.prior, view, memory.mind, kind, about)

    def speak(self, view: TradingView, memory: UserMemory, rng: Random, speech: Speech) -> None:
        market, menu, profile = self.market, memory.mind.menu, self.population.profiles[memory.profile]
        facing = view.state.offer_by == 1 - view.side
        refresh_menu(market, self.prior, view, memory.mind)
        if _accepts(market, view, memory):
            say(speech, ACCEPT)
            return
        if facing:
            say(speech, REJECT)
        if menu.size == 0 or memory.mind.stalled >= profile.patience:
            say(speech, WALK_AWAY)
            return
        package = _package_for(menu, aspiration(market, view, memory), memory.trades)
        if profile.talks:
            _remark(market, self.model, view, memory, package, rng, speech)
        if turns_left(market, view.state) > 1 or not memory.unhurried or not facing:
            say(speech, OFFER, package)
        say(speech, RELEASE)


@rule
def _accepts(market: Market, view: TradingView, memory: UserMemory) -> bool:
    left, last = turns_left(market, view.state), view.state.said[view.side].last_offer
    least = view.private.reservation + 2 * TINY
    wanted = aspiration(market, view, memory) if memory.mind.menu.size else least
    if left <= 1 and not memory.unhurried:
        wanted = least
    elif left == 0:
        wanted = max(wanted, total(market, view.private.utility, last) if last else 0.0)
    offered = max(on_table(market, view), part_on_table(market, view) - PARTIAL_DISCOUNT)
    return offered >= max(wanted - TINY, least)


@rule
def _package_for(menu: Menu, wanted: float, trades: bool) -> int:
    """The last package on the menu that is worth `wanted` or, for one who trades, the partner's best of those."""
    best = 0
    for at in range(menu.size):
        if menu.own[at] < wanted - TINY:
            break
        if not trades or menu.theirs[at] > menu.theirs[best]:
            best = at
    return menu.packages[best]


@rule
def _remark(
    market: Market,
    model: ActAutomaton,
    view: TradingView,
    memory: UserMemory,
    package: int,
    rng: Random,
    speech: Speech,
) -> None:
    """Follow the act model until it comes to business."""
    table, side, context, menu = view.state, view.side, memory.context, memory.mind.menu
    kinds = coherent_kinds(table)
    if talk.answer_question(market, view, speech) or table.said[side].statements >= market.issues - 1:
        kinds &= ~(1 << STATE)
    if table.turns > 1:
        kinds &= ~(1 << GREET)
    if table.said[1 - side].statements >= market.issues - 1:
        kinds &= ~(1 << ASK)
    for _ in range(MOST_REMARKS):
        kind = _draw_kind(model, context, side, kinds, rng)
        if _BUSINESS >> kind & 1:
            return
        if kind == ARGUE:
            talk.argue(market, view, menu, package, speech)
        elif kind == ASK:
            talk.ask(market, view, menu, speech)
        elif kind == STATE:
            talk.state_priority(market, view, 0, speech)
        else:
            say(speech, kind)
        if kind <= REBUT:
            kinds &= ~(1 << REBUT)  # their argument is no longer on the table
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
