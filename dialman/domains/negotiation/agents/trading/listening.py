"""How each turn changes a negotiator's mind. Nothing else changes it, so a log replays exactly."""

from dialman.core.chance import Random
from dialman.core.rules import inlined_rule, rule
from dialman.domains.negotiation.agents.trading.closing import plan_closers
from dialman.domains.negotiation.agents.trading.estimate import belies_priorities, conclude
from dialman.domains.negotiation.agents.trading.kalman import (
    breadth,
    clear_filter,
    learn_from_offer,
    learn_from_refusal,
)
from dialman.domains.negotiation.agents.trading.limits import USUAL_RESERVATION, draw_limits
from dialman.domains.negotiation.agents.trading.menu import even_split, fill_menu
from dialman.domains.negotiation.agents.trading.mind import CLOSING_TURNS, Mind
from dialman.domains.negotiation.agents.trading.prior import Prior
from dialman.domains.negotiation.agents.trading.reciprocity import (
    MOST_ARGUMENTS,
    MOST_STATEMENTS,
    RETREAT,
    discount_steps,
    is_trusted,
    note_position,
    note_turn,
    set_bounds,
)
from dialman.domains.negotiation.game.history import ARGUMENTS, QUESTIONS, THREATS, has_offered, just_made
from dialman.domains.negotiation.game.market import Market, elapsed, turns_left
from dialman.domains.negotiation.game.preferences import TINY, Preferences, change, slot_below, total, utility
from dialman.domains.negotiation.game.table import (
    ACCEPT,
    ASK_CONCESSION,
    OFFER,
    REJECT,
    THREATEN,
    is_whole,
    merged,
    option_of,
    with_option,
)
from dialman.domains.negotiation.game.trading import NO_OFFER, TradingView

HIGHEST_FLOOR = 1 - 1e-6
NOVELTY_MEMORY = 0.7
STALL_WITH_A_NEW_OFFER = 0.6  # of a turn: to try something else is not quite to stonewall
FREE_QUESTIONS = 3  # that are no stalling
DRIFT, CLOSING_DRIFT = 0.06, 0.012  # of the filter, beyond which the menu is made again
# A regression on programs' true concessions.
ESTIMATE_WEIGHT, BREADTH_WEIGHT, TREND_WEIGHT, IDLE_RANGING = 0.26, 0.22, 0.31, 0.065
_BUSINESS = 1 << OFFER | 1 << ACCEPT | 1 << REJECT


@inlined_rule
def begin_mind(market: Market, prior: Prior, view: TradingView, mind: Mind, rng: Random) -> None:
    forget_conduct(mind, view.private)
    conduct = mind.conduct
    conduct.sacrifice, conduct.conceded, conduct.novelty, mind.level = 0.0, 0.0, 0.5, 1.0
    conduct.threatened = conduct.talks = False
    conduct.bluffs = 0
    mind.humblest = mind.request = mind.warned = 0
    clear_filter(market, prior, view.private, mind.belief)
    think(market, prior, view, mind)
    draw_limits(market, prior, view.private, mind, rng)
    prepare(market, prior, view, mind, turns_left(market, view.state))


@rule
def forget_conduct(mind: Mind, own: Preferences) -> None:
    """Start afresh all that it judges by its own points."""
    conduct = mind.conduct
    conduct.first = conduct.latest = conduct.best = conduct.credited = NO_OFFER
    conduct.steps = conduct.retreats = conduct.credited_sacrifice = conduct.stalled = mind.goodwill = 0.0
    conduct.momentum = conduct.pace = conduct.leap = conduct.early = conduct.recent = conduct.unreturned = 0.0
    conduct.offers = conduct.best_package = conduct.best_position = 0
    conduct.withdrawals = conduct.contradictions = 0
    conduct.moved = conduct.unanswered = conduct.went_back = False
    conduct.belied = conduct.corrected = conduct.reneged = False
    mind.floor = min(max(own.reservation, 0.0), HIGHEST_FLOOR)


@rule
def think(market: Market, prior: Prior, view: TradingView, mind: Mind) -> None:
    own, estimate = view.private, mind.estimate
    conclude(
        market, prior, own, mind.belief, view.state.said[1 - view.side], is_trusted(mind.conduct), estimate
    )
    fill_menu(market, own, estimate.utility, mind.menu)
    mind.split = even_split(mind.menu, mind.floor, (USUAL_RESERVATION + mind.floor) / 2)
    mind.demand = total(market, own, estimate.utility, mind.humblest) if mind.humblest else 1.0


@rule
def prepare(market: Market, prior: Prior, view: TradingView, mind: Mind, left: int) -> None:
    """Get ready for a turn with `left` turns to go."""
    set_bounds(market, prior, view, mind, left)
    if left <= CLOSING_TURNS + 1:
        plan_closers(market, prior, view, mind, left)


@rule
def hear_own_turn(market: Market, view: TradingView, mind: Mind) -> None:
    table, own, before = view.state, view.private, mind.level
    if table.turn_offered and not mind.character.principled:
        mind.level = 1.0  # it feels free to take a concession back
    for choice in range(table.choice_count if table.turn_offered else 0):
        mind.level = min(mind.level, utility(market, own, merged(market, own.best, table.choices[choice])))
    mind.level = max(mind.level, own.reservation + 2 * TINY)  # a person in its seat may have offered less
    mind.conduct.unanswered &= mind.level >= before - TINY or not table.said[view.side].last_offer
    mind.conduct.unreturned *= mind.level >= before - TINY
    mind.warned += mind.warned > 0 or (table.turn_acts > 0 and just_made(table.said[view.side], THREATEN))


@inlined_rule
def hear_partners_turn(market: Market, prior: Prior, view: TradingView, mind: Mind) -> None:
    """Just before the partner releases it."""
    table, conduct = view.state, mind.conduct
    own, partner = table.said[view.side], table.said[1 - view.side]
    kinds, left = partner.kinds if table.turn_acts else 0, turns_left(market, table) - 1
    note_turn(market, conduct)
    new = table.turn_offered and _hear_offer(market, prior, view, mind)
    if own.last_offer == conduct.best_package != 0 and not mind.character.principled:
        conduct.best, conduct.best_package = conduct.latest, 0  # it will no longer take its own best offer
    if own.last_offer and (own.repeats == 0 or left <= CLOSING_TURNS + 2) and mind.humblest:
        learn_from_refusal(market, prior, view.private, mind.belief, own.last_offer)
    conduct.novelty = NOVELTY_MEMORY * conduct.novelty + (1 - NOVELTY_MEMORY) * new
    conduct.talks |= kinds & ~_BUSINESS != 0
    gave_in, conduct.threatened = conduct.threatened and conduct.moved, kinds & THREATS != 0
    conduct.bluffs += (gave_in and conduct.offers > 1) or (conduct.threatened and partner.threats > 1)

    informed = kinds != 0 and partner.informed
    if conduct.moved:
        conduct.stalled, mind.warned = 0.0, 0
    elif not (informed and partner.statements <= MOST_STATEMENTS) and not (
        kinds & QUESTIONS and partner.questions <= FREE_QUESTIONS
    ):
        conduct.stalled += STALL_WITH_A_NEW_OFFER if new else 1.0

    argued = kinds & ARGUMENTS != 0 and partner.arguments <= MOST_ARGUMENTS
    if informed or argued or mind.belief.drift > (CLOSING_DRIFT if left <= CLOSING_TURNS else DRIFT):
        think(market, prior, view, mind)
    conduct.conceded = _conceded(market, prior, mind)
    mind.request = table.offer if table.turn_offered and _is_request(market, view) else 0
    if kinds >> ASK_CONCESSION & 1 and partner.about[ASK_CONCESSION] and own.last_offer:
        mind.request = _one_step(market, view, mind, partner.about[ASK_CONCESSION] - 1)
    prepare(market, prior, view, mind, left)


@rule
def _is_request(market: Market, view: TradingView) -> bool:
    """An offer on some issues asks for them, unless it only gives ground on what the partner asked before."""
    table, own = view.state, view.private
    before, last = table.said[1 - view.side].position, table.said[view.side].last_offer
    if is_whole(market, table.offer):
        return False
    if not is_whole(market, before) or merged(market, last, table.offer) == last:
        return True
    return utility(market, own, merged(market, before, table.offer)) <= utility(market, own, before) + TINY


@rule
def _conceded(market: Market, prior: Prior, mind: Mind) -> float:
    """Told nothing, the estimate is helped by how widely the partner's offers have ranged, and by their trend."""
    ranged = -1.0 if prior.told else breadth(market, prior, mind.belief)
    if ranged < 0:
        return 1 - mind.demand
    signs = BREADTH_WEIGHT * ranged + TREND_WEIGHT * (mind.conduct.recent - mind.conduct.early)
    return ESTIMATE_WEIGHT * (1 - mind.demand) + signs - IDLE_RANGING


@rule
def _hear_offer(market: Market, prior: Prior, view: TradingView, mind: Mind) -> bool:
    """Returns whether it has a new package. On issues never named, the partner is taken to want its favourite."""
    table, own, estimate, conduct = view.state, view.private, mind.estimate, mind.conduct
    partner, new, most, kindest = table.said[1 - view.side], False, NO_OFFER, 0
    for choice in range(table.choice_count):
        position = merged(market, partner.position, table.choices[choice])
        whole = is_whole(market, position)
        if not has_offered(partner, table.choices[choice]):
            new = True
            learn_from_offer(market, prior, own, mind.belief, position, elapsed(market, table))
            asked = total(market, own, estimate.utility, position)
            if whole and (asked < mind.demand or not mind.humblest):
                conduct.sacrifice += mind.demand - asked if mind.humblest else 0.0
                mind.humblest, mind.demand = position, asked
        position = position if whole else merged(market, estimate.best, position)
        worth = utility(market, own, position)
        if whole and worth >= max(conduct.best, most):
            conduct.best_package = position
        if worth > most:
            most, kindest = worth, position
    note_position(market, mind, most)
    if mind.character.principled:
        _judge_retreat(market, own, mind, kindest)
    turned_down = table.said[view.side].last_offer
    if partner.statements and belies_priorities(
        market, prior, own, estimate, partner, table.offer, turned_down
    ):
        conduct.contradictions += 1
        conduct.belied = True
        mind.belief.drift = 1.0
    return new


@rule
def _judge_retreat(market: Market, own: Preferences, mind: Mind, position: int) -> None:
    """Steps that are withdrawn no longer count. A program's offers may just scatter, so it must do that twice."""
    conduct, withdrew = mind.conduct, mind.conduct.latest < mind.conduct.best - RETREAT
    for issue in range(market.issues if withdrew else 0):
        # A trade that misses its mark is no withdrawal.
        withdrew &= change(market, own, own.utility, conduct.best_position, position, issue) <= 0
        withdrew &= change(market, own, mind.estimate.utility, conduct.best_position, position, issue) >= 0
    conduct.withdrawals = (conduct.withdrawals + 1) * withdrew
    conduct.reneged = conduct.withdrawals > (not conduct.talks)
    # A person's better offer may also have been a slip, or misread.
    forgiving = conduct.went_back and conduct.talks and not conduct.corrected
    if conduct.reneged:
        discount_steps(market, mind)
        conduct.bluffs += conduct.corrected  # the first time may be a slip
        mind.demand = total(market, own, mind.estimate.utility, position)
        mind.humblest = position if mind.humblest else 0
    if conduct.reneged or forgiving:
        conduct.corrected, conduct.best_package, conduct.withdrawals = True, 0, 0
        conduct.first = min(conduct.first, conduct.latest)
        conduct.best = conduct.credited = conduct.latest
    if conduct.latest >= conduct.best:
        conduct.best_position = position


@rule
def _one_step(market: Market, view: TradingView, mind: Mind, issue: int) -> int:
    """The option that is next better for the partner than the one last offered, as a package; or 0."""
    own, theirs, step = view.private, mind.estimate.utility, 0
    offered = max(option_of(market, view.state.said[view.side].last_offer, issue), 0)
    now, nearest = theirs[slot_below(market, own, issue, offered)], 2.0
    for slot in range(own.first_slot[issue], own.first_slot[issue + 1]):
        if now < theirs[slot] < nearest:
            step, nearest = with_option(market, 0, issue, own.option[slot]), theirs[slot]
    return step
