"""The remarks that go with an offer: answers, questions and arguments."""

from dialman.core.agent import Speech, say
from dialman.core.rules import NOBODY, rule
from dialman.domains.negotiation.agents.trading.menu import persuasion
from dialman.domains.negotiation.agents.trading.mind import TINY, Menu
from dialman.domains.negotiation.game.market import Market, favourite, option_index, rank_of, weight
from dialman.domains.negotiation.game.table import ARGUE, ASK, ELABORATE, STATE, with_option
from dialman.domains.negotiation.game.trading import TradingView

MOST_QUESTIONS = 2
MOST_UNPROMPTED_ARGUMENTS = 6
LEAST_STAKE = 0.01  # so that an issue which an offer gives up can still be argued


@rule
def state_priority(market: Market, view: TradingView, asked: int, speech: Speech) -> None:
    """Name the speaker's top issue not yet named, or repeat what it said of the one asked about."""
    stated, order = view.state.said[view.side].stated, view.private.order
    if asked > 0 and stated[asked - 1]:
        say(speech, STATE, asked)
        return
    rank = 0
    while rank < market.issues and stated[order[rank]]:
        rank += 1
    say(speech, STATE, order[rank % market.issues] + 1)


@rule
def answer_question(market: Market, view: TradingView, speech: Speech) -> bool:
    asked = view.state.said[1 - view.side].question
    if asked != NOBODY:
        state_priority(market, view, asked, speech)
    return asked != NOBODY


@rule
def ask(market: Market, view: TradingView, menu: Menu, speech: Speech) -> None:
    """Ask about all issues at first, and then about the likeliest to come next."""
    partner, about, most = view.state.said[1 - view.side], 0, -1.0
    for issue in range(market.issues if partner.statements else 0):
        likely = weight(market, menu.partner_utility, 1 - view.side, issue)
        if not partner.stated[issue] and likely > most:
            about, most = issue + 1, likely
    say(speech, ASK, about)


@rule
def argue(market: Market, view: TradingView, menu: Menu, package: int, speech: Speech) -> None:
    """Argue on the issue where `package` gains the speaker most for what it costs the partner, if any is
    disputed. Issues that it has argued often give way to others.
    """
    side, best, most = view.side, NOBODY, -1.0
    for issue in range(market.issues):
        wanted = favourite(market, side, issue)
        if rank_of(market, 1 - side, market.first_option[issue] + wanted) == 0:
            continue
        stake = view.private.utility[option_index(market, package, issue)] + LEAST_STAKE
        cost = weight(market, menu.partner_utility, 1 - side, issue) + TINY
        merit = stake / cost / (2 + view.state.said[side].argued[issue])
        if merit > most:
            best, most = with_option(market, 0, issue, wanted), merit
    if best != NOBODY:
        say(speech, ARGUE, best)


@rule
def remark(market: Market, view: TradingView, menu: Menu, package: int, speech: Speech) -> None:
    """What a policy says beside an offer. It never repeats its last offer in the same words."""
    said, partner = view.state.said[view.side], view.state.said[1 - view.side]
    repeated = package == said.last_offer
    if repeated and said.repeats % 2 == 0:
        if view.state.argument_by == view.side:
            say(speech, ELABORATE)
        else:
            state_priority(market, view, view.private.order[0] + 1, speech)
        return
    if not repeated and market.act_cost > 0:
        return
    arguments = 0
    for issue in range(market.issues):
        arguments += said.argued[issue]
    if said.questions <= partner.statements < min(market.issues - 1, MOST_QUESTIONS):
        ask(market, view, menu, speech)
    elif repeated or (arguments < MOST_UNPROMPTED_ARGUMENTS and persuasion(market, said) < 1):
        argue(market, view, menu, package, speech)
