"""A policy's moves: which are allowed, what each asks, and which the script would make."""

from dialman.core.rules import rule
from dialman.domains.negotiation.agents.trading.menu import next_below
from dialman.domains.negotiation.agents.trading.mind import CLOSING_TURNS, Mind
from dialman.domains.negotiation.agents.trading.prior import ENOUGH_STEPS
from dialman.domains.negotiation.agents.trading.reciprocity import (
    NOTICE,
    TRADING_STEP,
    is_tired,
    is_trusted,
    least_step,
)
from dialman.domains.negotiation.game.history import ARGUMENTS_THAT_COUNT, just_made
from dialman.domains.negotiation.game.market import Market, elapsed, turns_left
from dialman.domains.negotiation.game.preferences import TINY, utility
from dialman.domains.negotiation.game.table import (
    ASK_REASON,
    THREATEN,
    is_whole,
    merged,
)
from dialman.domains.negotiation.game.trading import NO_OFFER, TradingView, best_choice

MOVES = (
    "accept",
    "ask",
    "argue",
    "warn",
    "stand_firm",
    "trade",
    "offer_choice",
    "concede",
    "aim_high",
    "press",
    "nudge",
    "match",
    "leave",
)
ACCEPT, ASK, ARGUE, WARN, STAND_FIRM, TRADE, OFFER_CHOICE, CONCEDE, AIM_HIGH, PRESS, NUDGE, MATCH, LEAVE = (
    range(len(MOVES))
)
FALLBACK = (
    "Ask what matters to them, give up to four reasons, warn them if they stall, and concede when they do, or "
    "else offer a choice. In the last turns, make the offer with the highest expected gain, or accept one that is "
    "worth about as much."
)

_CLOSING_MOVES = 1 << TRADE | 1 << AIM_HIGH | 1 << PRESS | 1 << NUDGE | 1 << MATCH

ACTS_NEEDED_TO_REMARK = 9
MOST_OWN_QUESTIONS, MOST_OWN_ARGUMENTS = 2, 6
STALLED = 2  # turns, after which an opportunist may warn
HAGGLING_TRIES = 2  # more, before it takes a generous offer: only time shows how much more there may be
NEGLIGIBLE = 0.02  # of utility
WITHIN_REACH = 0.15  # below what `concede` asks, an offer is not worth considering yet

# An opportunist's curves over time, from its best down to END of its greatest gain.
END, STEADY_PART, TRADE_POWER, CONCEDE_POWER = 0.25, 0.15, 6.0, 2.5

SCRIPTED_ARGUMENTS = 4
LAST_TURNS = 3  # of both sides, in which the script stops pressing
SCRIPTED_SLACK = 0.08  # by which an offer may fall short and be accepted


@rule
def level_of(market: Market, view: TradingView, mind: Mind, move: int) -> float:
    """What `concede` asks, or any other move before the closers."""
    if mind.character.principled:
        level = mind.least if move == CONCEDE else min(mind.most, mind.level)
    else:
        time, end = elapsed(market, view.state), max(mind.conduct.best, mind.floor + (1 - mind.floor) * END)
        slowly = STEADY_PART * time + (1 - STEADY_PART) * time**TRADE_POWER
        level = 1 - (1 - end) * (time**CONCEDE_POWER if move == CONCEDE else slowly)
        if mind.conduct.talks:  # a person leaves unless they see progress, and resents a step back
            step = next_below(mind.menu, mind.level) if move == CONCEDE else mind.level
            level = max(min(level, step if step > end else mind.level), end)
    return max(level, mind.least, min(mind.conduct.best, mind.level))


@rule
def allowed_moves(market: Market, view: TradingView, mind: Mind) -> int:
    table, conduct, left = view.state, mind.conduct, turns_left(market, view.state)
    own, principled, offered = table.said[view.side], mind.character.principled, best_choice(market, view)[1]
    tired, gaining = is_tired(mind), offered > view.private.reservation + TINY
    tried = conduct.steps >= ENOUGH_STEPS or conduct.stalled >= 1 + HAGGLING_TRIES * (mind.haggling == 1)
    if gaining and offered > mind.generous and (left <= 1 or tired or tried or not principled):
        return 1 << ACCEPT
    trifle = TRADING_STEP if left <= 1 else least_step(mind)  # too little to wait for, or to lose a deal over
    if gaining and principled and conduct.steps and offered > max(mind.level - trifle, mind.limit):
        return 1 << ACCEPT
    acceptable = gaining and offered >= mind.least - TINY
    hopeless = utility(market, view.private, view.private.best) <= view.private.reservation + TINY
    if acceptable and (left <= 1 or tired or offered >= min(mind.level, mind.most) - TINY):
        return 1 << ACCEPT
    if left == 0 or hopeless or (tired and conduct.stalled >= mind.patience and mind.warned >= NOTICE):
        return 1 << LEAVE
    if mind.request and table.offer_by == 1 - view.side and _costs_nothing(market, view):
        return 1 << ACCEPT
    remarking = table.turn_acts == 0 and left > 1 and market.act_limit - table.clock >= ACTS_NEEDED_TO_REMARK
    if remarking and tired and not mind.warned:
        return 1 << WARN

    remarks = _remarks(market, view, mind) if remarking else 0
    if remarks >> ASK & 1 and market.divided:  # two answers give away the partner's points
        return 1 << ASK

    if left <= CLOSING_TURNS:
        return remarks | _CLOSING_MOVES | acceptable << ACCEPT
    near = max(conduct.best - NEGLIGIBLE, level_of(market, view, mind, CONCEDE) - WITHIN_REACH)
    mask = remarks | 1 << TRADE | (acceptable and offered >= near) << ACCEPT
    # It gives nothing for nothing, except to make a last offer with its warning.
    last_offer = table.turn_acts > 0 and just_made(own, THREATEN)
    mask |= (conduct.unanswered or last_offer or not principled or mind.character.care > 0) << CONCEDE
    # Programs that only exchange offers may not understand a choice.
    bargaining = conduct.talks and conduct.first != NO_OFFER and conduct.stalled <= STALLED
    mask |= (bargaining and market.issues > 1) << OFFER_CHOICE
    firm = standing_offer(market, view, mind) != 0 and not mind.request and mind.level <= mind.most + TINY
    firm &= conduct.latest < mind.level or not principled  # an amended position may already be enough
    return mask | firm << STAND_FIRM


@rule
def standing_offer(market: Market, view: TradingView, mind: Mind) -> int:
    """Its last offer, unless it is withdrawn. One from a person in its seat may also be partial, or gain nothing."""
    last = view.state.said[view.side].last_offer
    if not is_whole(market, last) or mind.level <= view.private.reservation + 3 * TINY:
        return 0
    return last if utility(market, view.private, last) >= mind.level - TINY else 0


@rule
def _remarks(market: Market, view: TradingView, mind: Mind) -> int:
    """It stops asking a partner who does not answer, and argues only with one who talks."""
    own, partner, conduct = view.state.said[view.side], view.state.said[1 - view.side], mind.conduct
    arguing = conduct.talks and not just_made(partner, ASK_REASON)
    arguing &= own.arguments < min(MOST_OWN_ARGUMENTS, ARGUMENTS_THAT_COUNT * market.issues)
    if conduct.stalled >= STALLED:
        # A principled negotiator warns only when it means to leave.
        bluffing = conduct.talks and not (mind.character.principled or own.threats or mind.request)
        return arguing << ARGUE | bluffing << WARN
    enough = min(market.issues - 1 - (partner.indifferent != 0), MOST_OWN_QUESTIONS)
    asking = own.questions <= partner.statements < enough and is_trusted(conduct)
    return arguing << ARGUE | asking << ASK


@rule
def _costs_nothing(market: Market, view: TradingView) -> bool:
    """Whether an offer on some issues leaves others open, and asks only what it has itself just offered."""
    table, last = view.state, view.state.said[view.side].last_offer
    granted = last != 0 and merged(market, last, table.offer) == last
    return granted and table.choice_count == 1 and not is_whole(market, table.offer | table.settled)


@rule
def worth_taking(market: Market, view: TradingView, mind: Mind) -> float:
    """The least that the script accepts: a little under what it would ask next, or can expect at the end."""
    left = turns_left(market, view.state)
    if left > CLOSING_TURNS:
        return level_of(market, view, mind, TRADE) - SCRIPTED_SLACK
    pressing = utility(market, view.private, mind.closers[PRESS - AIM_HIGH])
    return (pressing if left > LAST_TURNS else mind.prospect) - SCRIPTED_SLACK


@rule
def scripted_move(market: Market, view: TradingView, mind: Mind, mask: int) -> int:
    if not mask >> TRADE & 1:
        return (
            ACCEPT if mask >> ACCEPT & 1 else ASK if mask >> ASK & 1 else WARN if mask >> WARN & 1 else LEAVE
        )
    left = turns_left(market, view.state)
    if mask >> ACCEPT & 1 and best_choice(market, view)[1] >= worth_taking(market, view, mind):
        return ACCEPT
    if mask >> ASK & 1:
        return ASK
    if mask >> ARGUE & 1 and view.state.said[view.side].arguments < SCRIPTED_ARGUMENTS:
        return ARGUE
    if (mind.character.principled or mind.conduct.talks) and mask >> CONCEDE & 1:
        return CONCEDE
    if mask >> OFFER_CHOICE & 1:
        return OFFER_CHOICE
    return TRADE if left > CLOSING_TURNS else PRESS if left > LAST_TURNS else NUDGE
