"""The bounds on what a principled negotiator asks and takes. They fall only as the partner gives ground.

Amounts are gains over no deal. `fair` is the gain at an even split, as the negotiator estimates it.
"""

import math

from dialman.core.rules import rule
from dialman.domains.negotiation.agents.trading.limits import (
    LATER_LIMIT,
    drawn,
    fair_gain,
    generous_level,
    haggling_limit,
    share,
    windfall,
)
from dialman.domains.negotiation.agents.trading.menu import next_below
from dialman.domains.negotiation.agents.trading.mind import CLOSING_TURNS, Conduct, Mind
from dialman.domains.negotiation.agents.trading.prior import Prior
from dialman.domains.negotiation.game.history import History
from dialman.domains.negotiation.game.market import Market, elapsed
from dialman.domains.negotiation.game.preferences import TINY
from dialman.domains.negotiation.game.trading import NO_OFFER, TradingView

# Judging the partner's moves.
TRADING_STEP, HAGGLING_STEP = 0.01, 0.003  # the least that is noticed
STEP_BONUS, LARGEST_STEP = 3.0, 1.7
TRADING_DISTANCE, HAGGLING_DISTANCE = 0.15, 0.04  # that the partner has to come, however near it opens
NEARLY_THERE = 0.7  # of the way to an even split
LEAPING_FAITH = 0.85  # in someone who has come that far in one step
# In a haggle, steps from further under no deal than this share of its greatest gain count for this little.
SERIOUS, FAR_CREDIT = 0.45, 0.3
# Of the partner's own utility, where its concessions miss their mark.
SACRIFICE_STEP, FULL_SACRIFICE = 0.03, 0.45
RETREAT, RETREAT_MEMORY, PACE_MEMORY = 0.03, 0.8, 0.5
RECENT = 0.18  # of the rounds
LEAP = 2.5 / PACE_MEMORY  # times its pace, after that has faded for this turn
MOMENTUM_MEMORY, LEAST_MEMORY = 0.2, 3.0  # a share of the rounds, and turns
IDLE_MOMENTUM = 0.5  # a partner counts as moving from this many recent steps, and fully from one more
PATIENCE_PER_STEP = 0.1  # of the rounds
NOTICE = 2  # turns between a warning and leaving

# Goodwill.
ARGUMENT_GOODWILL, STATEMENT_GOODWILL, QUESTION_GOODWILL = 0.15, 0.125, 0.15
THREAT_GOODWILL, BLUFF_COST = 0.2, 0.25
BLUFF_PREMIUM = 0.1  # on `fair`, for someone who keeps bluffing and may have no goodwill to lose
MOST_ARGUMENTS, MOST_STATEMENTS, MOST_BLUFFS = 4, 2, 2
CONTRADICTIONS_FORGIVEN = 1
GOODWILL_DISCOUNT, SUSPICION_PREMIUM, IDLE_PREMIUM = 0.22, 0.12, 0.1  # on the settlement
HAGGLING_DISCOUNT = 0.5  # on its target, where there is nothing to trade and reasons are all that count
GOODWILL_PACE = 1.0  # how much faster full goodwill makes it return concessions

# What it returns.
SETTLEMENT = (1.08, 0.08)  # of `fair`, with a partner who has no goodwill: the lowest, and the spread
GESTURE = 0.1  # of the way from its opening to a settlement, for a first offer; more in under ten rounds
SMALL_STEP = 0.16  # of its greatest gain
SMALL_RETURN = 0.35  # of what the partner has given; for such a step it goes below a settlement
OPENING_MARGIN = 0.6  # at least, of the way from an even split to its best
EARLY_LEEWAY, LATE_LEEWAY = 0.3, 0.5  # of the way from a settlement to its limit, before the closing turns
SILENT_LEEWAY = 0.55  # of that way, in the closing turns, for someone who has moved but has no goodwill
LEEWAY_PACE, CLOSING_PACE = 1.5, 3.0
HAGGLING_PACE = 1.0  # more, since the partner may think that an even split lies far nearer to it
# On a range, for each unit that the partner has given.
LEAST_RETURN = 1.25  # more than one, or two sides that both keep to it would never meet
MOST_RETURN, CLOSING_RETURN, GOODWILL_RETURN = 1.6, 4.0, 3.5
PARTING_RETURN, PARTING_FAVOUR = 1.5, 15.0  # more, with its last offer
TOKEN = 0.01  # to have come no further than this earns nothing for a modest opening
PARTING_TURNS = 2  # of both sides, in which it makes its last offer


@rule
def note_position(market: Market, mind: Mind, worth: float) -> None:
    """Take in what the partner's position is now worth. Its first offer is a move, but no step."""
    conduct, step = mind.conduct, worth - mind.conduct.credited
    if conduct.first != NO_OFFER:
        if conduct.steps > LARGEST_STEP:
            conduct.leap = max(conduct.leap, worth - conduct.best - LEAP * max(conduct.pace, 0.0))
        conduct.pace += (1 - PACE_MEMORY) * (worth - conduct.latest)
    conduct.offers += 1
    conduct.early += (worth - conduct.early) / conduct.offers * (conduct.offers <= max(market.rounds // 4, 1))
    conduct.recent += (worth - conduct.recent) / min(conduct.offers, max(RECENT * market.rounds, 1.0))
    conduct.went_back = worth < conduct.latest - RETREAT
    conduct.retreats = RETREAT_MEMORY * conduct.retreats + (1 - RETREAT_MEMORY) * conduct.went_back
    conduct.latest, conduct.best = worth, max(worth, conduct.best)
    gave = step >= least_step(mind)
    tried = conduct.sacrifice - conduct.credited_sacrifice >= SACRIFICE_STEP
    conduct.moved = gave or (tried and not conduct.went_back)
    conduct.unanswered = (conduct.unanswered or conduct.moved) and not conduct.went_back
    if conduct.first == NO_OFFER:
        conduct.first = conduct.credited = worth
    elif conduct.moved:
        conduct.steps += min(1 + STEP_BONUS * step, LARGEST_STEP) if gave else 1.0
        conduct.momentum += 1
        conduct.unreturned += max(step, 0.0)
        conduct.credited, conduct.credited_sacrifice = max(worth, conduct.credited), conduct.sacrifice
        mind.patience += PATIENCE_PER_STEP * market.rounds


@rule
def discount_steps(market: Market, mind: Mind) -> None:
    """Keep only the share of the partner's steps that its latest position still holds."""
    conduct = mind.conduct
    kept = share((conduct.latest - conduct.first) / max(conduct.best - conduct.first, TINY))
    mind.patience -= PATIENCE_PER_STEP * market.rounds * (1 - kept) * conduct.steps / LARGEST_STEP
    conduct.steps, conduct.momentum = conduct.steps * kept, conduct.momentum * kept
    conduct.sacrifice = conduct.credited_sacrifice = conduct.sacrifice * kept
    conduct.moved, conduct.unanswered, conduct.unreturned = False, False, 0.0


@rule
def least_step(mind: Mind) -> float:
    """That it notices."""
    return TRADING_STEP + (HAGGLING_STEP - TRADING_STEP) * mind.haggling


@rule
def note_turn(market: Market, conduct: Conduct) -> None:
    """Before each turn of the partner is judged, its earlier steps fade a little, unless it awaits an answer."""
    conduct.moved = conduct.went_back = conduct.belied = conduct.reneged = False
    if not conduct.unanswered:
        conduct.momentum *= math.exp(-1 / max(MOMENTUM_MEMORY * market.rounds, LEAST_MEMORY))
    conduct.pace, conduct.leap = conduct.pace * PACE_MEMORY, conduct.leap * RETREAT_MEMORY


@rule
def is_tired(mind: Mind) -> bool:
    """Whether it is time to warn a partner who has stopped moving."""
    return mind.character.principled and mind.conduct.stalled >= mind.patience - NOTICE


@rule
def is_trusted(conduct: Conduct) -> bool:
    return conduct.contradictions <= CONTRADICTIONS_FORGIVEN


@rule
def just_doubted(conduct: Conduct) -> bool:
    return conduct.belied and conduct.contradictions == CONTRADICTIONS_FORGIVEN + 1


@rule
def serious_level(mind: Mind) -> float:
    """The least that it takes for a serious offer."""
    return mind.floor - SERIOUS * (1 - mind.floor) if mind.haggling == 1 else NO_OFFER


@rule
def _goodwill(mind: Mind, partner: History) -> float:
    earned = (
        ARGUMENT_GOODWILL * min(partner.arguments, MOST_ARGUMENTS)
        + STATEMENT_GOODWILL * min(partner.statements, MOST_STATEMENTS)
        + QUESTION_GOODWILL * min(partner.questions, 1)
        + THREAT_GOODWILL * min(partner.threats, 1) * mind.credulous
        - BLUFF_COST * min(mind.conduct.bluffs, MOST_BLUFFS)
    )
    return share(earned) * is_trusted(mind.conduct)


@rule
def _progress(prior: Prior, mind: Mind, fair: float) -> tuple[float, float, float]:
    """How far the partner has come, that as a share of the way to an even split, and the faith that its steps show.

    One leap is worth less than several steps.
    """
    conduct, faith = mind.conduct, mind.conduct.steps / prior.enough_steps
    if conduct.first == NO_OFFER:
        return 0.0, 0.0, faith
    start, reached = max(conduct.first, serious_level(mind)), (conduct.latest + conduct.best) / 2
    come = max(reached - start, 0.0) + FAR_CREDIT * max(min(reached, start) - conduct.first, 0.0)
    distance = TRADING_DISTANCE + (HAGGLING_DISTANCE - TRADING_DISTANCE) * mind.haggling
    # A modest opening is part of the way too.
    modesty = max(start - mind.floor, 0.0) * (1 - mind.haggling)
    progress = (come + modesty) / max(mind.floor + fair - start + modesty, distance)
    if progress >= NEARLY_THERE and conduct.steps:  # there may have been no room for more steps
        faith = max(faith, 1.0 if conduct.steps > LARGEST_STEP else LEAPING_FAITH)
    return come, min(max(progress, conduct.sacrifice / FULL_SACRIFICE * (1 - mind.haggling)), faith), faith


@rule
def set_bounds(market: Market, prior: Prior, view: TradingView, mind: Mind, left: int) -> None:
    """Work out `most`, which obliges it to return concessions, and `least`, which keeps it from giving more."""
    if not mind.character.principled:
        mind.most, mind.least = 1.0, view.private.reservation + 2 * TINY
        mind.generous = windfall(market, mind)
        return
    partner, conduct, care = view.state.said[1 - view.side], mind.conduct, mind.character.care
    time, room = elapsed(market, view.state), 1 - mind.floor
    leaving, closing = is_tired(mind) and mind.warned > 0, mind.warned > 0 or left <= CLOSING_TURNS
    parting = leaving or left <= PARTING_TURNS
    mind.goodwill, trusted = _goodwill(mind, partner), is_trusted(conduct)
    even = fair_gain(market, prior, mind, time, left)
    come, progress, faith = _progress(prior, mind, even)
    # Words count for as long as moves go with them, and for good once those have come a long way.
    earnest = max(share(conduct.momentum - IDLE_MOMENTUM), share(progress / NEARLY_THERE))
    favour = mind.goodwill * earnest

    sway = 1 - HAGGLING_DISCOUNT * favour * mind.haggling + BLUFF_PREMIUM * (conduct.bluffs > MOST_BLUFFS)
    fair = even * sway
    opening = max(
        mind.opening - mind.floor,
        fair + OPENING_MARGIN * (room - fair) * (1 - mind.haggling) * (1 - care) ** 2,
    )
    limit = (drawn(LATER_LIMIT, mind.toughness) if trusted else 1.0) * fair
    limit += mind.haggling * (haggling_limit(mind, left, parting) * sway - limit)
    limit = max(limit, mind.limit - mind.floor)
    rate = drawn(SETTLEMENT, mind.toughness) - GOODWILL_DISCOUNT * favour + SUSPICION_PREMIUM * (not trusted)
    rate += IDLE_PREMIUM * (1 - max(earnest, care))
    settlement = max(min(fair * rate, opening), limit)
    if just_doubted(conduct):  # it takes back what false priorities have bought
        mind.level = max(mind.level, mind.floor + settlement)

    # It goes below a settlement for goodwill, or at the end for someone who has moved, but never for waiting.
    last_leeway = max(favour + SILENT_LEEWAY * (earnest - favour), care, mind.haggling)
    leeway = max(favour, care, mind.haggling) * (EARLY_LEEWAY + LATE_LEEWAY * time * time)
    last = settlement - (settlement - limit) * last_leeway
    lowest = last if closing else settlement - (settlement - limit) * leeway
    free = max(GESTURE, 1 / market.rounds) * (conduct.first != NO_OFFER) + care * time
    pace = HAGGLING_PACE * mind.haggling
    due = min(free + progress * (1 + GOODWILL_PACE * favour) + min(pace * progress, faith - progress), 1.0)
    earned = min(free + min((pace + (CLOSING_PACE if closing else LEEWAY_PACE)) * progress, faith), 1.0)
    given, allowed = due * (opening - settlement), earned * (opening - lowest)
    if market.ranges:  # where a step can be of any size, token steps earn token steps
        gift = free * (opening - settlement) + GOODWILL_RETURN * favour * come
        most_return = CLOSING_RETURN if closing else MOST_RETURN
        most_return += parting * (PARTING_RETURN + PARTING_FAVOUR * favour)
        # One who opened a haggle modestly has had less far to come, so their steps count twice towards its target.
        modesty = max(min(conduct.first - serious_level(mind), come - TOKEN), 0.0)
        modesty *= closing and mind.haggling == 1
        cap = gift + most_return * come
        cap = max(cap, min(cap + most_return * modesty, opening - fair))
        given, allowed = min(given, gift + LEAST_RETURN * come), min(allowed, cap)
    if conduct.reneged:  # it takes back what the withdrawn steps have bought
        mind.level = max(mind.level, mind.floor + opening - allowed)
    mind.most = mind.floor + max(opening - given, limit)
    mind.least = min(mind.floor + max(opening - allowed, limit), mind.most, mind.level)
    mind.generous = generous_level(market, mind, even, parting)
    if faith >= 1 and leaving:
        mind.most = mind.least  # a partner who has come a long way hears its best offer before it leaves
    elif not conduct.unanswered and view.state.said[view.side].last_offer and care == 0:
        mind.most = mind.level  # nothing falls due until it is given something
    elif conduct.unanswered and not (market.ranges and mind.haggling == 1):
        # Where less than a package is due, it still gives the next one, or both sides would wait for ever.
        lower = next_below(mind.menu, mind.level)
        bottom = min(settlement, fair) if favour or partner.questions else settlement
        if conduct.moved and mind.level - lower <= max(conduct.pace, SMALL_RETURN * conduct.unreturned):
            bottom = min(bottom, last)
        if lower >= max(mind.most - SMALL_STEP * room, mind.floor + max(bottom, limit)):
            mind.most, mind.least = min(mind.most, lower), min(mind.least, lower)
