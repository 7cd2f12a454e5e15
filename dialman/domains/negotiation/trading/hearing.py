"""What both sides remember of each act. Nothing else changes their minds, so a log replays exactly."""

from dialman.domains.kernel import NOBODY, rule
from dialman.domains.negotiation.rules import (
    ACCEPT,
    ARGUE,
    ASK,
    MOST_ARGUMENTS_IN_A_TURN,
    MOST_ISSUES,
    REBUT,
    RELEASE,
    STATE,
    coherent_kinds,
    is_whole,
    merged,
    option_of,
    perform,
)
from dialman.domains.negotiation.trading.estimate import forget, learn_from_offer, learn_from_statement
from dialman.domains.negotiation.trading.menu import ARGUMENTS_THAT_COUNT
from dialman.domains.negotiation.trading.records import MEMORY, Bargain, Market, slot_of, total

SWING_MEMORY = 0.5


@rule
def clear_minds(market: Market, state: Bargain) -> None:
    state.context, state.planned_at, state.news = 0, -1, False
    for side in range(2):
        state.offer_count[side] = state.last_offer[side] = state.newest_offer[side] = 0
        state.kindest_offer[side] = state.repeats[side] = state.stalled[side] = 0
        state.statements[side] = state.questions[side] = state.streak[side] = state.humblest_offer[side] = 0
        state.first_given[side] = state.swing[side] = 0.0
        state.question[side] = NOBODY
        state.stale[side] = state.attentive[side] = 1
        for at in range(side * MOST_ISSUES, side * MOST_ISSUES + market.issues):
            state.argued[at] = state.stated[at] = 0
        forget(market, state, side)


@rule
def enact(market: Market, state: Bargain, kind: int, about: int) -> None:
    """Make one act for the speaker, and let both sides take it in."""
    side = state.speaker
    if kind == RELEASE:
        _hear_turn(market, state, side)
    elif kind == ASK:
        state.question[side] = about
        state.questions[side] += 1
    elif kind == STATE and about:
        _hear_statement(market, state, side, about - 1)
    elif kind == ACCEPT and state.offer_by == 1 - side:
        state.stale[0] = state.stale[1] = 1
        state.news = True
    elif kind <= REBUT and coherent_kinds(state) >> kind & 1:
        _hear_argument(market, state, side, about if kind == ARGUE else state.argument, kind == ARGUE)
    perform(market, state, kind, about)


@rule
def has_offered(state: Bargain, side: int, package: int) -> bool:
    for at in range(side * MEMORY, side * MEMORY + min(state.offer_count[side], MEMORY)):
        if state.offers[at] == package:  # compiled code has no `any`
            return True
    return False


@rule
def _hear_turn(market: Market, state: Bargain, side: int) -> None:
    """Offers are taken in only now, since those made in one turn add up."""
    if state.turn_offered:
        package = merged(market, state.settled, state.offer)
        new = not has_offered(state, side, package)
        if new:
            state.offers[side * MEMORY + state.offer_count[side] % MEMORY] = package
            state.offer_count[side] += 1
            state.news = True
        if is_whole(market, package):
            _hear_package(market, state, side, package, new)
    state.stalled[side] = 0 if state.news else state.stalled[side] + 1
    state.news = False
    state.question[1 - side] = NOBODY


@rule
def _hear_package(market: Market, state: Bargain, side: int, package: int, new: bool) -> None:
    listener, last = 1 - side, state.last_offer[side]
    given = total(market, state.value, listener, package)
    if last:
        change = given - total(market, state.value, listener, last)
        state.swing[side] = SWING_MEMORY * state.swing[side] + (1 - SWING_MEMORY) * change
    else:
        state.first_given[side] = given
    if not last or given > total(market, state.value, listener, state.kindest_offer[side]):
        state.kindest_offer[side] = package
    kept = total(market, state.value, side, package)
    if not last or kept < total(market, state.value, side, state.humblest_offer[side]):
        state.humblest_offer[side] = package
    state.repeats[side] = state.repeats[side] + 1 if package == last else 1
    state.streak[side] = state.streak[side] + 1 if new else 0
    state.last_offer[side] = package
    if new:
        state.newest_offer[side] = package
        if state.attentive[listener]:
            learn_from_offer(market, state, side, package)
            state.stale[listener] = 1


@rule
def _hear_statement(market: Market, state: Bargain, side: int, issue: int) -> None:
    """The first issue that a side names is taken to matter most to it, the second next, and so on."""
    if state.stated[side * MOST_ISSUES + issue]:
        return
    if state.attentive[1 - side]:
        learn_from_statement(market, state, side, issue, state.statements[side])
        state.stale[1 - side] = 1
    state.statements[side] += 1
    state.stated[side * MOST_ISSUES + issue] = state.statements[side]
    state.news = True


@rule
def _hear_argument(market: Market, state: Bargain, side: int, argument: int, opening: bool) -> None:
    if state.turn_arguments >= MOST_ARGUMENTS_IN_A_TURN:
        return
    for issue in range(market.issues):
        if option_of(market, argument, issue) < 0:
            continue
        if opening and market.rung[slot_of(market, 1 - side, argument, issue)] == 0:
            continue  # the listener wants that anyway
        at = side * MOST_ISSUES + issue
        state.argued[at] += 1
        if state.argued[at] <= ARGUMENTS_THAT_COUNT and state.openness[1 - side] > 0:
            state.stale[1 - side] = 1
            state.news = True
