"""The remarks that go with an offer. Policies and simulated users share them, and all are truthful."""

from dialman.core.agent import Speech, say
from dialman.core.rules import rule
from dialman.domains.negotiation.game.history import just_made
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.preferences import TINY, change, term
from dialman.domains.negotiation.game.table import (
    ARGUE,
    ASK,
    ASK_REASON,
    GREET,
    INDIFFERENT,
    SMALL_TALK,
    STATE,
)
from dialman.domains.negotiation.game.trading import TradingView

GIVING_WAY = 0.05  # the merit left to an argument on an issue that it is about to concede
FEWEST_ISSUES_FOR_A_LAST = 3  # with fewer, the last is not a small matter


@rule
def answer(market: Market, view: TradingView, chatting: bool, speech: Speech) -> None:
    """Respond to the partner's latest turn. To ask for an offer or a concession is answered by the offer itself."""
    own, partner = view.state.said[view.side], view.state.said[1 - view.side]
    if just_made(partner, GREET) and not just_made(own, GREET):
        say(speech, GREET, 0)
    if chatting and just_made(partner, SMALL_TALK):
        say(speech, SMALL_TALK, 0)
    if just_made(partner, ASK):
        state_priority(market, view, partner.about[ASK], speech)
    if just_made(partner, ASK_REASON):
        asked = partner.about[ASK_REASON]
        if asked and view.private.weight[asked - 1] < TINY:
            say(speech, INDIFFERENT, asked)
        else:
            argue(market, view, asked, view.private.best, speech)


@rule
def state_priority(market: Market, view: TradingView, asked: int, speech: Speech) -> None:
    """Name its top issue not yet named, unless the one asked about is named already or matters least."""
    own, order, rank = view.state.said[view.side], view.private.order, 0
    while rank < market.issues and own.stated[order[rank]]:
        rank += 1
    least = order[market.issues - 1] + 1
    if asked == least and market.issues >= FEWEST_ISSUES_FOR_A_LAST:
        say(speech, INDIFFERENT, least)
    else:
        say(speech, STATE, asked if asked and own.stated[asked - 1] else order[rank % market.issues] + 1)


@rule
def first_difference(market: Market, terms: int, package: int) -> int:
    """The first issue, counted from 1, on which `package` does not have these terms; or 0."""
    for issue in range(market.issues):
        if terms & market.field[issue] and (terms ^ package) & market.field[issue]:
            return issue + 1
    return 0


@rule
def argue(market: Market, view: TradingView, asked: int, plan: int, speech: Speech) -> None:
    """Give a reason on the issue asked about, or else on a weighty one still in dispute.

    `plan` is roughly what it is about to offer. It avoids the issues on which that gives way, and argues for no more
    than that asks, except towards the end of a range.
    """
    own, said, best, most = view.private, view.state.said[view.side], asked - 1, -1.0
    for issue in range(0 if asked else market.issues):
        field = market.field[issue]
        merit = (term(market, own, own.utility, plan, issue) + TINY) / (1 + said.argued[issue + 1])
        ideal = said.last_offer if market.ranges >> issue & 1 else own.best
        if change(market, own, own.utility, ideal, plan, issue) < 0:
            merit *= GIVING_WAY
        granted = view.state.said[1 - view.side].position & field
        if granted and granted in (own.best & field, said.last_offer & field):
            merit *= TINY
        if merit > most:
            best, most = issue, merit
    is_modest = not market.ranges >> best & 1 and term(market, own, own.utility, plan, best) > TINY
    say(speech, ARGUE, (plan if is_modest else own.best) & market.field[best])
