"""Why a negotiator offers what it does, and what it made of the partner's turn, for putting into words."""

from enum import Enum, auto

from dialman.domains.negotiation.agents.trading.menu import next_below
from dialman.domains.negotiation.agents.trading.mind import CLOSING_TURNS, Mind
from dialman.domains.negotiation.agents.trading.prior import ENOUGH_STEPS
from dialman.domains.negotiation.agents.trading.reciprocity import is_trusted, just_doubted, serious_level
from dialman.domains.negotiation.game.history import just_made
from dialman.domains.negotiation.game.market import Market, turns_left
from dialman.domains.negotiation.game.preferences import TINY, utility
from dialman.domains.negotiation.game.table import ARGUE, OFFER, is_whole, merged
from dialman.domains.negotiation.game.trading import NO_OFFER, TradingView


class Motive(Enum):
    OPENING = auto()
    RETURNING = auto()  # the partner moved, so it does
    PERSUADED = auto()  # the partner moved, and argued
    GRANTING = auto()  # what the partner asked on some issues, paid for on others
    PRIORITIES = auto()  # reshaped for what the partner said matters
    TRADING = auto()  # another shape, worth about as much to it
    DEADLINE = auto()
    TAKING_UP = auto()  # the partner's own earlier offer
    WITHDRAWING = auto()  # what false priorities had bought
    RETRACTING = auto()  # what the partner had bought with steps that it has withdrawn
    # The same offer again:
    FAR_OFF = auto()  # since the partner's offers are not yet serious
    LISTENING = auto()  # since the partner has only asked or told something
    UNMOVED = auto()  # since the partner has not moved
    AT_LIMIT = auto()  # since it has come as far as it will
    FIRM = auto()


class Reaction(Enum):
    DOUBTS_PRIORITIES = auto()  # the partner's offers belie the issue that it named first
    HEEDS_THREAT = auto()
    DOUBTS_THREAT = auto()
    WORDS_ALONE = auto()  # the partner argued again without moving
    REOPENED = auto()  # it went back on some issues, which gets no rejection


def motive(market: Market, view: TradingView, mind: Mind, package: int) -> Motive:
    """For an offer that it is about to make."""
    own, partner, conduct = view.state.said[view.side], view.state.said[1 - view.side], mind.conduct
    worth = utility(market, view.private, package)
    if own.last_offer and worth > utility(market, view.private, own.last_offer) + TINY:
        if just_doubted(conduct):
            return Motive.WITHDRAWING
        if conduct.reneged:
            return Motive.RETRACTING
    asks_more = merged(market, own.last_offer, mind.request) != own.last_offer
    if asks_more and merged(market, package, mind.request) == package:
        return Motive.GRANTING
    if not own.last_offer:
        return Motive.OPENING
    if package == own.last_offer:
        lower = worth - TINY if market.ranges else next_below(mind.menu, worth)
        if not just_made(partner, OFFER) and not conduct.stalled:
            return Motive.LISTENING
        if mind.character.principled and NO_OFFER < conduct.latest < serious_level(mind):
            return Motive.FAR_OFF
        spent = lower < mind.limit or (conduct.unanswered and conduct.steps >= ENOUGH_STEPS)
        if mind.character.principled and conduct.steps and spent:
            return Motive.AT_LIMIT
        return Motive.FIRM if conduct.moved or _owes_a_step(mind) else Motive.UNMOVED
    if package == conduct.best_package:
        return Motive.TAKING_UP
    if worth < utility(market, view.private, own.last_offer) - TINY:
        if conduct.moved:
            return Motive.PERSUADED if just_made(partner, ARGUE) and mind.goodwill else Motive.RETURNING
        if turns_left(market, view.state) <= CLOSING_TURNS:
            return Motive.DEADLINE
    return Motive.PRIORITIES if partner.informed and is_trusted(conduct) else Motive.TRADING


def _owes_a_step(mind: Mind) -> bool:
    return mind.conduct.unanswered and mind.conduct.steps > 0


def reaction(market: Market, view: TradingView, mind: Mind) -> Reaction | None:
    """To the partner's latest turn."""
    partner, conduct = view.state.said[1 - view.side], mind.conduct
    if just_doubted(conduct):
        return Reaction.DOUBTS_PRIORITIES
    if conduct.threatened:
        heeded = mind.credulous and conduct.steps and not conduct.bluffs and is_trusted(conduct)
        return Reaction.HEEDS_THREAT if heeded else Reaction.DOUBTS_THREAT
    if conduct.went_back:
        return None if is_whole(market, partner.last_offer) else Reaction.REOPENED
    if (
        just_made(partner, ARGUE)
        and partner.arguments > 1
        and conduct.stalled >= 1
        and not _owes_a_step(mind)
    ):
        return Reaction.WORDS_ALONE
    return None
