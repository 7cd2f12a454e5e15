"""A policy's summary moves: the package that each stands for, which are allowed, and the fallback."""

from dataclasses import dataclass

from dialman.core.rules import Record, ints, part, rule
from dialman.domains.negotiation.agents.trading.estimate import Prior
from dialman.domains.negotiation.agents.trading.menu import (
    FAIR_SHARE,
    best_completion,
    best_leaving,
    best_sharing,
    leaves_share,
    refresh_menu,
)
from dialman.domains.negotiation.agents.trading.mind import TINY, Menu, Mind
from dialman.domains.negotiation.game.market import Market, elapsed, total, turns_left
from dialman.domains.negotiation.game.table import is_whole, merged
from dialman.domains.negotiation.game.trading import TradingView, has_offered

MOVES = (
    "accept",
    "hold",
    "trade",
    "concede",
    "compromise",
    "aim_high",
    "press",
    "nudge",
    "match",
    "take_up",
    "refuse",
)
ACCEPT, HOLD, TRADE, CONCEDE, COMPROMISE, AIM_HIGH, PRESS, NUDGE, MATCH, TAKE_UP, REFUSE = range(len(MOVES))
FALLBACK = (
    "Accept an offer that meets a target which falls as time runs out; otherwise trade down to that target, "
    "and in the last turns match what the partner asks."
)
MOST_REPEATS = 3  # of one offer, in a row
MOST_TAKEN_BACK = 0.15  # by how much an offer may be better for the speaker than its lowest so far
CLOSING_TURNS, MATCHING_TURNS = 5, 3  # of both sides
CONCESSION = 0.1  # of the partner's utility
SHORTFALL = (0.3, 0.16, 0.07, 0.0)  # from `aim_high` to `match`: how much less the partner gets than it asks
FIRST_TARGET, FIRST_PARTIAL_TARGET, LAST_TARGET = 1.0, 0.7, 0.25  # of the way from no deal to the menu's top
NO_OFFER = -1e30


@dataclass
class TraderMemory(Record):
    mind: Mind = part(Mind)
    planned_at: int = -1  # the count of acts when the rest were filled
    top: int = 0  # the first place on the menu that may still be offered
    packages: list[int] = ints(len(MOVES))  # that each move would offer
    mask: int = 0


@rule
def on_table(market: Market, view: TradingView) -> float:
    """The utility of the deal that accepting would close, or NO_OFFER."""
    if view.state.offer_by != 1 - view.side:
        return NO_OFFER
    package = merged(market, view.state.settled, view.state.offer)
    return total(market, view.private.utility, package) if is_whole(market, package) else NO_OFFER


@rule
def part_on_table(market: Market, view: TradingView) -> float:
    """The most that could still be had after accepting an offer on some issues, or NO_OFFER."""
    if view.state.offer_by != 1 - view.side:
        return NO_OFFER
    package = merged(market, view.state.settled, view.state.offer)
    whole = best_completion(market, view.side, package)
    return NO_OFFER if whole == package else total(market, view.private.utility, whole)


@rule
def demand(market: Market, view: TradingView, menu: Menu) -> float:
    """What the partner's newest offer is thought to be worth to it."""
    newest = view.state.said[1 - view.side].newest_offer
    return total(market, menu.partner_utility, newest) if newest else 1.0


@rule
def _target(market: Market, view: TradingView, menu: Menu, first: float) -> float:
    """A utility that falls with time, slowly at first."""
    time, reservation = elapsed(market, view.state), max(view.private.reservation, 0.0)
    return reservation + (menu.own[0] - reservation) * (first - (first - LAST_TARGET) * time * time)


@rule
def plan(market: Market, prior: Prior, view: TradingView, memory: TraderMemory) -> None:
    """Work out each move's package and the action mask, once for each place in the dialogue."""
    if memory.planned_at != view.state.acts:
        memory.planned_at = view.state.acts
        refresh_menu(market, prior, view, memory.mind)
        if memory.mind.menu.size and not view.state.last_answer:
            _choose_packages(market, view, memory)
        memory.mask = _action_mask(market, view, memory)


@rule
def _action_mask(market: Market, view: TradingView, memory: TraderMemory) -> int:
    menu, utility, said = memory.mind.menu, view.private.utility, view.state.said[view.side]
    offered = on_table(market, view)
    acceptable = offered > view.private.reservation + TINY
    if menu.size == 0 or view.state.last_answer:
        return 1 << (ACCEPT if acceptable else REFUSE)
    left, asking = turns_left(market, view.state), total(market, utility, memory.packages[HOLD])
    if acceptable and (left <= 1 or offered >= min(asking, menu.own[memory.top]) - TINY):
        return 1 << ACCEPT
    # An offer on some issues is no decision for the Q-table, since nothing binds until the last is settled.
    if part_on_table(market, view) >= _target(market, view, menu, FIRST_PARTIAL_TARGET) and left > 1:
        return 1 << ACCEPT
    # Little of a concession can be taken back, so large ones wait until time is short.
    least = _target(market, view, menu, FIRST_TARGET) if left > CLOSING_TURNS else NO_OFFER
    mask = repeating = 0
    for move in range(HOLD, REFUSE):
        package = memory.packages[move]
        mine = total(market, utility, package) if package else NO_OFFER
        if mine > offered + TINY and (mine >= least or not CONCEDE <= move <= MATCH):
            if package == said.last_offer and said.repeats >= MOST_REPEATS:
                repeating |= 1 << move
            else:
                mask |= 1 << move
    # Utilities within TINY of each other can leave an offer that is neither acceptable nor beaten.
    return (mask or repeating) | int(acceptable) << ACCEPT or 1 << HOLD


@rule
def _choose_packages(market: Market, view: TradingView, memory: TraderMemory) -> None:
    mind, menu, own, packages = memory.mind, memory.mind.menu, view.private, memory.packages
    said, top = view.state.said[view.side], 0
    last = said.last_offer
    if last:
        ceiling = total(market, own.utility, mind.lowest_offered) + MOST_TAKEN_BACK
        while top < menu.size - 1 and menu.own[top] > ceiling:
            top += 1
    memory.top = top
    packages[HOLD], given = menu.packages[top], menu.theirs[top]
    if last and merged(market, last, view.state.settled) == last:
        mine, given = total(market, own.utility, last), total(market, menu.partner_utility, last)
        if mine > own.reservation + TINY and leaves_share(own, mine, given, menu.least_share):
            packages[HOLD] = last
    packages[TRADE] = 0
    for at in range(top, menu.size):
        if not has_offered(said, menu.packages[at]):
            packages[TRADE] = menu.packages[at]
            break
    if not packages[TRADE] and menu.size - top > 1:
        packages[TRADE] = menu.packages[top + int(menu.packages[top] == last)]
    packages[CONCEDE] = best_leaving(menu, top, given + CONCESSION)
    packages[COMPROMISE] = best_sharing(own, menu, top, FAIR_SHARE)
    asked = demand(market, view, menu)
    for move in range(AIM_HIGH, MATCH + 1):
        packages[move] = best_leaving(menu, top, asked - SHORTFALL[move - AIM_HIGH])
    received = mind.best_received
    worthwhile = received != 0 and total(market, own.utility, received) > own.reservation + TINY
    packages[TAKE_UP] = received if worthwhile else 0


@rule
def scripted_move(market: Market, view: TradingView, memory: TraderMemory) -> int:
    mask = memory.mask
    if mask == 1 << ACCEPT or mask == 1 << REFUSE:
        return ACCEPT if mask == 1 << ACCEPT else REFUSE
    target = _target(market, view, memory.mind.menu, FIRST_TARGET)
    if mask >> ACCEPT & 1 and on_table(market, view) >= target:
        return ACCEPT
    if mask >> MATCH & 1 and turns_left(market, view.state) <= MATCHING_TURNS:
        return MATCH
    if mask >> TRADE & 1 and total(market, view.private.utility, memory.packages[TRADE]) >= target:
        return TRADE
    for move in range(HOLD, REFUSE):
        if mask >> move & 1:
            return move
    return ACCEPT
