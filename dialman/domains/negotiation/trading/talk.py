"""The remarks that go with an offer: answers, questions and arguments."""

from dialman.domains.kernel import NOBODY, rule
from dialman.domains.negotiation.rules import ARGUE, ASK, ELABORATE, MOST_ISSUES, STATE, with_option
from dialman.domains.negotiation.trading.menu import persuasion
from dialman.domains.negotiation.trading.records import (
    SLOTS,
    TINY,
    Bargain,
    Market,
    favourite,
    say,
    slot_of,
    weight,
)

MOST_QUESTIONS = 2
MOST_UNPROMPTED_ARGUMENTS = 6


@rule
def state_priority(market: Market, state: Bargain, asked: int) -> None:
    """Name the speaker's top issue not yet named, or repeat what it said of the one asked about."""
    base = state.speaker * MOST_ISSUES
    if asked > 0 and state.stated[base + asked - 1]:
        say(state, STATE, asked)
        return
    rank = 0
    while rank < market.issues and state.stated[base + state.order[base + rank]]:
        rank += 1
    say(state, STATE, state.order[base + rank % market.issues] + 1)


@rule
def answer_question(market: Market, state: Bargain) -> bool:
    asked = state.question[1 - state.speaker]
    if asked != NOBODY:
        state_priority(market, state, asked)
    return asked != NOBODY


@rule
def ask(market: Market, state: Bargain) -> None:
    """Ask about all issues at first, and then about the likeliest to come next."""
    side, about, most = state.speaker, 0, -1.0
    partner = 1 - side
    for issue in range(market.issues if state.statements[partner] else 0):
        likely = weight(market, state.liking, side, partner, issue)
        if not state.stated[partner * MOST_ISSUES + issue] and likely > most:
            about, most = issue + 1, likely
    say(state, ASK, about)


@rule
def argue(market: Market, state: Bargain, package: int) -> bool:
    """Argue on the issue where `package` gains the speaker most for what it costs the partner, if any is
    disputed. Issues that it has argued often give way to others.
    """
    side, best, most = state.speaker, NOBODY, -1.0
    partner = 1 - side
    for issue in range(market.issues):
        wanted = favourite(market, side, issue)
        if market.rung[partner * SLOTS + market.first_slot[issue] + wanted] == 0:
            continue
        stake = state.value[slot_of(market, side, package, issue)] + 0.01
        cost = weight(market, state.liking, side, partner, issue) + TINY
        merit = stake / cost / (2 + state.argued[side * MOST_ISSUES + issue])
        if merit > most:
            best, most = with_option(market, 0, issue, wanted), merit
    if best != NOBODY:
        say(state, ARGUE, best)
    return best != NOBODY


@rule
def remark(market: Market, state: Bargain, package: int) -> None:
    """What a policy says beside an offer. It never repeats its last offer in the same words."""
    side = state.speaker
    partner = 1 - side
    if package == state.last_offer[side]:
        if state.repeats[side] % 2 == 0 and state.argument_by == side:
            say(state, ELABORATE, 0)
            return
        if state.repeats[side] % 2 == 0:
            state_priority(market, state, state.order[side * MOST_ISSUES] + 1)
            return
    elif market.act_cost > 0:
        return
    arguments = 0
    for issue in range(market.issues):
        arguments += state.argued[side * MOST_ISSUES + issue]
    if state.questions[side] <= state.statements[partner] < min(market.issues - 1, MOST_QUESTIONS):
        ask(market, state)
    elif package == state.last_offer[side] or (
        arguments < MOST_UNPROMPTED_ARGUMENTS and persuasion(market, state, side) < 1
    ):
        argue(market, state, package)
