"""The bounds on what a principled negotiator asks and takes. They fall only as the partner gives ground.

Shares are of the gain over no deal. `fair` is the gain at an even split, as the negotiator estimates it.
"""

from dialman.core.chance import Random, uniform
from dialman.core.rules import rule
from dialman.domains.negotiation.agents.trading.menu import even_split, next_below
from dialman.domains.negotiation.agents.trading.mind import CLOSING_TURNS, Conduct, Mind
from dialman.domains.negotiation.agents.trading.prior import Prior
from dialman.domains.negotiation.game.history import History
from dialman.domains.negotiation.game.market import Market, elapsed, turns_left
from dialman.domains.negotiation.game.preferences import TINY, Preferences
from dialman.domains.negotiation.game.trading import NO_OFFER, TradingView

# Where one issue outweighs the rest, nothing tells how wide the zone of agreement is, so no split is known to be
# lopsided. A scenario turns into such a haggle between these two weights of its top issue.
TRADING_WEIGHT, HAGGLING_WEIGHT = 0.6, 0.85
USUAL_RESERVATION, HIGHEST_RESERVATION = 0.22, 0.9  # assumed of the partner
USUAL_TRADES = 0.35  # what different priorities usually add to an even split
UNTOLD_SPLIT = 0.68  # the most that is expected of an even split before the partner's orders are known

# These vary from one dialogue to the next: the lowest value, and the width of the spread.
OPENING = (0.78, 0.12)  # of its greatest gain
FIRST_LIMIT = (0.86, 0.08)  # of the even split as it first looks, which is before any trades have been found
LATER_LIMIT = (0.7, 0.15)  # of `fair`
HAGGLING_LIMIT = (0.002, 0.03)  # of its greatest gain; most draws are near the low end
SETTLEMENT = (1.06, 0.08)  # of `fair`, with a partner who moves but has earned no goodwill
PATIENCE = (1.0, 0.4)  # of the usual
LARGEST_FIRST_SPLIT = 0.45  # of its greatest gain; more than that rests on guesses at the partner's weights
RANGE_MODESTY = 0.22  # off the opening, since a range's far end is no serious price

PATIENT_TURNS, PATIENT_SHARE = (
    5.0,
    0.28,
)  # the usual patience: the larger of a count and a share of the rounds
PATIENCE_PER_STEP = 0.1  # of the rounds
NOTICE = 2  # turns between a warning and leaving
NEARLY_THERE = 0.7  # of the way to an even split
TRADING_STEP, HAGGLING_STEP = 0.015, 0.003  # the least that is noticed
STEP_BONUS, LARGEST_STEP = 3.0, 1.7
TRADING_DISTANCE, HAGGLING_DISTANCE = 0.15, 0.04  # that the partner has to come, however near it opens
SACRIFICE_STEP, FULL_SACRIFICE = (
    0.03,
    0.35,
)  # of the partner's own utility, where its concessions miss their mark
RETREAT, RETREAT_MEMORY = 0.03, 0.8
CONTRADICTIONS_FORGIVEN = 1

ARGUMENT_GOODWILL, STATEMENT_GOODWILL, QUESTION_GOODWILL, THREAT_GOODWILL, BLUFF_COST = (
    0.15,
    0.125,
    0.15,
    0.2,
    0.25,
)
MOST_ARGUMENTS, MOST_STATEMENTS, MOST_BLUFFS = 4, 2, 2
GOODWILL_DISCOUNT, SUSPICION_PREMIUM = 0.2, 0.12  # on the settlement
GOODWILL_PACE = 1.5  # how much faster full goodwill makes it return concessions
GESTURE = 0.1  # of the way from its opening to a settlement, once the partner has made an offer
SMALL_STEP = 0.12  # of its greatest gain
OPENING_MARGIN = 0.6  # at least, of the way from an even split to its best
HAGGLING_AIM, HAGGLING_DECAY = (
    0.4,
    0.7,
)  # `fair` as a share of its opening, and how much of that time wears off
CARE_OPENING, CARE_FAIR = 0.5, 0.6  # the shares of each that full care gives up
EARLY_LEEWAY, LATE_LEEWAY = 0.3, 0.5  # of the way from a settlement to its limit, before the closing turns
MOST_RETURN, CLOSING_RETURN = 1.25, 4.0  # on a range, for each unit that the partner has given
GENEROUS = 0.28  # of its opening, in a haggle
LEEWAY_PACE, CLOSING_PACE = 1.5, 3.0


@rule
def _drawn(spread: tuple[float, float], draw: float) -> float:
    return spread[0] + spread[1] * draw


@rule
def draw_limits(market: Market, prior: Prior, own: Preferences, mind: Mind, rng: Random) -> None:
    """The menu must be the one made from the prior, which nothing that the partner says can bend."""
    care, top, room = mind.character.care, own.order[0], 1 - mind.floor
    mind.first_split = even_split(
        mind.menu, mind.floor, min(max(mind.floor, USUAL_RESERVATION), HIGHEST_RESERVATION)
    )
    if not prior.told:
        mind.first_split = min(mind.first_split, UNTOLD_SPLIT)
    mind.haggling = min(
        max((own.weight[top] - TRADING_WEIGHT) / (HAGGLING_WEIGHT - TRADING_WEIGHT), 0.0), 1.0
    )
    mind.toughness = uniform(rng)
    trading = _drawn(FIRST_LIMIT, mind.toughness) * min(
        mind.first_split - mind.floor, LARGEST_FIRST_SPLIT * room
    )
    haggling = _drawn(HAGGLING_LIMIT, mind.toughness**3) * room
    mind.limit = mind.floor + max((1 - mind.haggling) * (1 - care) * trading, haggling)
    opening = _drawn(OPENING, uniform(rng)) - RANGE_MODESTY * mind.haggling * (market.ranges >> top & 1)
    mind.opening = mind.floor + room * opening * (1 - CARE_OPENING * care)
    usual = max(PATIENT_TURNS, PATIENT_SHARE * market.rounds)
    mind.patience = usual * (_drawn(PATIENCE, uniform(rng)) + care)
    mind.credulous = uniform(rng) < 0.5


@rule
def note_position(market: Market, mind: Mind, worth: float) -> None:
    """Take in what the partner's position is now worth. Its first offer is a move, but no step."""
    conduct, step = mind.conduct, worth - mind.conduct.credited
    conduct.went_back = worth < conduct.latest - RETREAT
    conduct.retreats = RETREAT_MEMORY * conduct.retreats + (1 - RETREAT_MEMORY) * conduct.went_back
    conduct.latest, conduct.best = worth, max(worth, conduct.best)
    gave = step >= TRADING_STEP + (HAGGLING_STEP - TRADING_STEP) * mind.haggling
    conduct.moved = gave or conduct.sacrifice - conduct.credited_sacrifice >= SACRIFICE_STEP
    if conduct.first == NO_OFFER:
        conduct.first = conduct.credited = worth
    elif conduct.moved:
        conduct.steps += min(1 + STEP_BONUS * step, LARGEST_STEP) if gave else 1.0
        conduct.credited, conduct.credited_sacrifice = max(worth, conduct.credited), conduct.sacrifice
        mind.patience += PATIENCE_PER_STEP * market.rounds


@rule
def is_tired(mind: Mind) -> bool:
    """Whether it is time to warn a partner who has stopped moving."""
    return mind.character.principled and mind.conduct.stalled >= mind.patience - NOTICE


@rule
def is_trusted(conduct: Conduct) -> bool:
    return conduct.contradictions <= CONTRADICTIONS_FORGIVEN


@rule
def _goodwill(mind: Mind, partner: History) -> float:
    earned = (
        ARGUMENT_GOODWILL * min(partner.arguments, MOST_ARGUMENTS)
        + STATEMENT_GOODWILL * min(partner.statements, MOST_STATEMENTS)
        + QUESTION_GOODWILL * min(partner.questions, 1)
        + THREAT_GOODWILL * min(partner.threats, 1) * mind.credulous
        - BLUFF_COST * min(mind.conduct.bluffs, MOST_BLUFFS)
    )
    return min(max(earned, 0.0), 1.0) * is_trusted(mind.conduct)


@rule
def set_bounds(market: Market, prior: Prior, view: TradingView, mind: Mind) -> None:
    """Work out `most`, which obliges it to return concessions, and `least`, which keeps it from giving more."""
    if not mind.character.principled:
        mind.most, mind.least, mind.generous = 1.0, view.private.reservation + 2 * TINY, -NO_OFFER
        return
    partner, conduct, care = view.state.said[1 - view.side], mind.conduct, mind.character.care
    time, room, opening = elapsed(market, view.state), 1 - mind.floor, mind.opening - mind.floor
    mind.goodwill = _goodwill(mind, partner)

    # False priorities make the pie look smaller than it is expected to be, so only half of that is believed.
    first = max(mind.first_split - mind.floor, 0.0)
    expected = mind.first_split + USUAL_TRADES * min(first, room - first) * (1 - mind.haggling) * (
        not market.divided
    )
    fair = max(max(mind.split, (mind.split + expected) / 2) - mind.floor, 0.0)
    fair += (
        mind.haggling * (opening * HAGGLING_AIM * (1 - HAGGLING_DECAY * time) - fair) * (market.ranges != 0)
    )
    fair *= 1 - CARE_FAIR * care
    opening = max(opening, fair + OPENING_MARGIN * (room - fair) * (1 - mind.haggling) * (1 - care) ** 2)
    limit = (_drawn(LATER_LIMIT, mind.toughness) if is_trusted(conduct) else 1.0) * fair * (1 - mind.haggling)
    limit = max(limit, mind.limit - mind.floor)
    rate = _drawn(SETTLEMENT, mind.toughness) - GOODWILL_DISCOUNT * mind.goodwill
    settlement = max(min(fair * (rate + SUSPICION_PREMIUM * (not is_trusted(conduct))), opening), limit)

    # Progress is how far the partner has come towards an even split. One leap is worth less than several steps.
    progress, come, faith = 0.0, 0.0, conduct.steps / prior.enough_steps
    if conduct.first != NO_OFFER:
        distance = TRADING_DISTANCE + (HAGGLING_DISTANCE - TRADING_DISTANCE) * mind.haggling
        come = max((conduct.latest + conduct.best) / 2 - conduct.first, 0.0)
        progress = come / max(mind.floor + fair - conduct.first, distance)
        if progress >= NEARLY_THERE and conduct.steps > LARGEST_STEP:
            faith = max(faith, 1.0)  # there was no room for more steps
        progress = min(max(progress, conduct.sacrifice / FULL_SACRIFICE * (1 - mind.haggling)), faith)
    free = GESTURE * (partner.offer_count > 0) + care * time
    due = min(free + progress * (1 + GOODWILL_PACE * mind.goodwill), 1.0)
    closing = mind.warned > 0 or turns_left(market, view.state) <= CLOSING_TURNS + 1
    lowest = settlement - (1.0 if closing else EARLY_LEEWAY + LATE_LEEWAY * time * time) * (
        settlement - limit
    )
    earned = min(free + min((CLOSING_PACE if closing else LEEWAY_PACE) * progress, faith), 1.0)
    given, allowed = due * (opening - settlement), earned * (opening - lowest)
    if market.ranges:  # where a step can be of any size, token steps earn token steps
        gift = free * (opening - settlement)
        given = min(given, gift + (1 + mind.goodwill) * come)
        allowed = min(allowed, gift + ((CLOSING_RETURN if closing else MOST_RETURN) + mind.goodwill) * come)
    mind.most = mind.floor + max(opening - given, limit)
    mind.least = min(mind.floor + max(opening - allowed, limit), mind.most, mind.level)
    mind.generous = (
        mind.floor + max(GENEROUS * opening, limit) if mind.haggling == 1 and market.ranges else -NO_OFFER
    )
    if faith >= 1 and is_tired(mind) and mind.warned:
        mind.most = mind.least  # a partner who has come a long way hears its best offer before it leaves
    elif not conduct.moved and view.state.said[view.side].last_offer and care == 0:
        mind.most = mind.level  # nothing falls due in a turn in which it was given nothing
    elif conduct.moved and not market.ranges:
        # Where packages are few, a move is still returned with the next one, or both sides would wait for ever.
        lower = next_below(mind.menu, mind.level)
        if lower >= max(mind.most - SMALL_STEP * room, mind.floor + settlement):
            mind.most, mind.least = min(mind.most, lower), min(mind.least, lower)
