"""A policy's summary moves: the package that each stands for, which are allowed, and the fallback."""

from dialman.domains.kernel import rule
from dialman.domains.negotiation import rules
from dialman.domains.negotiation.rules import OFFER, REJECT, RELEASE, is_whole, merged
from dialman.domains.negotiation.trading.hearing import has_offered
from dialman.domains.negotiation.trading.menu import (
    FAIR_SHARE,
    best_completion,
    best_leaving,
    best_sharing,
    leaves_share,
    refresh_menu,
)
from dialman.domains.negotiation.trading.records import (
    LEVELS,
    TINY,
    Bargain,
    Market,
    elapsed,
    say,
    total,
    turns_left,
)
from dialman.domains.negotiation.trading.talk import answer_question, remark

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
MOST_TAKEN_BACK = 0.15  # by how much an offer may be better for the speaker than its humblest so far
CLOSING_TURNS = 5  # of both sides
CONCESSION = 0.1  # of the partner's value
SHORTFALL = (0.3, 0.16, 0.07, 0.0)  # from `aim_high` to `match`: how much less the partner gets than it asks
NO_OFFER = -1e30


@rule
def on_table(market: Market, state: Bargain) -> float:
    """The speaker's value for the deal that accepting would close, or NO_OFFER."""
    if state.offer_by != 1 - state.speaker:
        return NO_OFFER
    package = merged(market, state.settled, state.offer)
    return total(market, state.value, state.speaker, package) if is_whole(market, package) else NO_OFFER


@rule
def part_on_table(market: Market, state: Bargain) -> float:
    """The most that the speaker could still get after accepting an offer on some issues, or NO_OFFER."""
    if state.offer_by != 1 - state.speaker:
        return NO_OFFER
    package = merged(market, state.settled, state.offer)
    whole = best_completion(market, state.speaker, package)
    return NO_OFFER if whole == package else total(market, state.value, state.speaker, whole)


@rule
def demand(market: Market, state: Bargain) -> float:
    """What the partner's newest offer is thought to be worth to it."""
    newest = state.newest_offer[1 - state.speaker]
    return total(market, state.liking, state.speaker, newest) if newest else 1.0


@rule
def _target(market: Market, state: Bargain, start: float) -> float:
    """A value that falls, slowly at first, from `start` of the way up the menu to a quarter of the way."""
    side, time = state.speaker, elapsed(market, state)
    floor = max(state.floor[side], 0.0)
    return floor + (state.menu_own[side * LEVELS] - floor) * (start - (start - 0.25) * time * time)


@rule
def plan(market: Market, state: Bargain) -> None:
    """Fill `choice` and `mask` for the speaker."""
    if state.planned_at == state.acts:
        return
    state.planned_at = state.acts
    side = state.speaker
    refresh_menu(market, state, side)
    offered, size = on_table(market, state), state.menu_size[side]
    acceptable = offered > state.floor[side] + TINY
    if size == 0 or state.last_answer:
        state.mask = 1 << (ACCEPT if acceptable else REFUSE)
        return
    _choose_packages(market, state, side)
    left, asking = turns_left(market, state), total(market, state.value, side, state.choice[HOLD])
    if acceptable and (left <= 1 or offered >= min(asking, state.menu_own[state.top]) - TINY):
        state.mask = 1 << ACCEPT
        return
    # An offer on some issues is no decision for the Q-table, since nothing binds until the last is settled.
    if part_on_table(market, state) >= _target(market, state, 0.7) and left > 1:
        state.mask = 1 << ACCEPT
        return
    # Little of a concession can be taken back, so large ones wait until time is short.
    least = _target(market, state, 1.0) if left > CLOSING_TURNS else NO_OFFER
    mask = repeating = 0
    for move in range(HOLD, REFUSE):
        package = state.choice[move]
        own = total(market, state.value, side, package) if package else NO_OFFER
        if own > offered + TINY and (own >= least or not CONCEDE <= move <= MATCH):
            if package == state.last_offer[side] and state.repeats[side] >= MOST_REPEATS:
                repeating |= 1 << move
            else:
                mask |= 1 << move
    state.mask = (mask or repeating) | int(acceptable) << ACCEPT


@rule
def _choose_packages(market: Market, state: Bargain, side: int) -> None:
    choice, last, first = state.choice, state.last_offer[side], side * LEVELS
    end = first + state.menu_size[side]
    if last:
        ceiling = total(market, state.value, side, state.humblest_offer[side]) + MOST_TAKEN_BACK
        while first < end - 1 and state.menu_own[first] > ceiling:
            first += 1
    state.top = first
    choice[HOLD], given = state.menu[first], state.menu_theirs[first]
    if last and merged(market, last, state.settled) == last:
        own, given = total(market, state.value, side, last), total(market, state.liking, side, last)
        if own > state.floor[side] + TINY and leaves_share(state, side, own, given, state.share[side]):
            choice[HOLD] = last
    choice[TRADE] = 0
    for at in range(first, end):
        if not has_offered(state, side, state.menu[at]):
            choice[TRADE] = state.menu[at]
            break
    if not choice[TRADE] and end - first > 1:
        choice[TRADE] = state.menu[first + int(state.menu[first] == last)]
    choice[CONCEDE] = best_leaving(state, side, given + CONCESSION)
    choice[COMPROMISE] = best_sharing(state, side, FAIR_SHARE)
    asked = demand(market, state)
    for move in range(AIM_HIGH, MATCH + 1):
        choice[move] = best_leaving(state, side, asked - SHORTFALL[move - AIM_HIGH])
    kindest = state.kindest_offer[1 - side]
    choice[TAKE_UP] = 0
    if kindest and total(market, state.value, side, kindest) > state.floor[side] + TINY:
        choice[TAKE_UP] = kindest


@rule
def fallback_move(market: Market, state: Bargain) -> int:
    plan(market, state)
    side, mask = state.speaker, state.mask
    if mask == 1 << ACCEPT or mask == 1 << REFUSE:
        return ACCEPT if mask == 1 << ACCEPT else REFUSE
    target = _target(market, state, 1.0)
    if mask >> ACCEPT & 1 and on_table(market, state) >= target:
        return ACCEPT
    if mask >> MATCH & 1 and turns_left(market, state) <= 3:
        return MATCH
    if mask >> TRADE & 1 and total(market, state.value, side, state.choice[TRADE]) >= target:
        return TRADE
    for move in range(HOLD, REFUSE):
        if mask >> move & 1:
            return move
    return ACCEPT


@rule
def compose(market: Market, state: Bargain, move: int) -> None:
    """Put a move's acts in the outbox. All but the acceptance of part of a package are a whole turn."""
    plan(market, state)
    if move == ACCEPT:
        say(state, rules.ACCEPT, 0)
    elif move == REFUSE:
        if state.offer_by == 1 - state.speaker:
            say(state, REJECT, 0)
        say(state, rules.WALK_AWAY, 0)
    else:
        if state.offer_by == 1 - state.speaker:
            say(state, REJECT, 0)
        if market.act_limit - state.clock > 3:
            answer_question(market, state)
            remark(market, state, state.choice[move])
        say(state, OFFER, state.choice[move])
        say(state, RELEASE, 0)
