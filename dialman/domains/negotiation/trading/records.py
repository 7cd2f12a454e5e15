"""The two records of a trading dialogue: what never changes, and what does.

Values run from 0, for a side's worst package, to 1 for its best. Every option of every issue has a *slot*. A
field that both sides have holds side 0's part and then side 1's.
"""

from dataclasses import dataclass

from dialman.acts import MOST_ACTS_IN_A_TURN
from dialman.domains.kernel import floats, ints, rule
from dialman.domains.negotiation.checks import MOST_OPTIONS, MOST_PROFILES
from dialman.domains.negotiation.rules import MOST_ISSUES, Table, Terms, option_of

SLOTS = MOST_OPTIONS
PROFILES = MOST_PROFILES + 5
UNKNOWNS = 32  # a million packages have at most 29 slopes; the partner's demand and its pace are two more
LEVELS = 64  # of a side's own value; its menu has one package for each
MEMORY = 64  # different offers that a side is remembered to have made
MOST_MOVES = 16
TINY = 1e-9  # values closer than this are equal


@dataclass
class Market(Terms):
    """A scenario as numbers. A side reads only its own part of `written` and of `no_deal`."""

    first_slot: list[int] = ints(MOST_ISSUES + 1)
    widest: int = 0  # the issue with the most options
    written: list[float] = floats(2 * SLOTS)  # the file's points; of divided issues, the units kept
    divided: bool = False
    priorities: list[float] = floats(MOST_ISSUES)  # points for a unit, the highest first
    care: list[float] = floats(2)  # the weight that a policy's character gives the other side

    # The order of each side's options, which is no secret, and what can be guessed from it.
    rung: list[int] = ints(2 * SLOTS)  # 0 for the side's favourite option; ties share a rung
    last_rung: list[int] = ints(2 * MOST_ISSUES)
    first_slope: list[int] = ints(2 * MOST_ISSUES)
    slopes: list[int] = ints(2 * MOST_ISSUES)
    unknowns: list[int] = ints(2)
    prior_mean: list[float] = floats(2 * UNKNOWNS)
    prior_covariance: list[float] = floats(2 * UNKNOWNS * UNKNOWNS)
    usual_weight: list[float] = floats(2 * MOST_ISSUES)
    standing: list[float] = floats(2 * MOST_ISSUES)  # by rank: an issue's weight over its usual one

    # Simulated users, by profile.
    user_care: list[float] = floats(PROFILES)
    user_openness: list[float] = floats(PROFILES)
    user_patience: list[int] = ints(PROFILES)
    user_tactics: list[int] = ints(PROFILES)  # the first of the tactics that it draws from
    user_tactic_count: list[int] = ints(PROFILES)
    user_talks: list[int] = ints(PROFILES)


@dataclass
class Bargain(Table):
    # Private to each side.
    value: list[float] = floats(2 * SLOTS)
    worst: list[float] = floats(2)  # the points for a value of 0
    span: list[float] = floats(2)  # the points between values of 0 and 1
    floor: list[float] = floats(2)  # the value of no deal
    order: list[int] = ints(2 * MOST_ISSUES)  # the issues, the most important first
    openness: list[float] = floats(2)

    # A simulated user's hidden ways.
    tactic: list[int] = ints(2)
    temper: list[float] = floats(2)  # from 0 for the softest way to play its tactic to 1 for the hardest
    limit: list[float] = floats(2)  # where its concessions stop, from 0 for no deal to 1 for its best
    trades: list[int] = ints(2)  # whether it looks for offers that suit the other side
    unhurried: list[int] = ints(2)  # whether it lets the last moment go by
    context: int = 0  # of the act model

    # What each side has said.
    offers: list[int] = ints(2 * MEMORY)
    offer_count: list[int] = ints(2)
    last_offer: list[int] = ints(2)
    newest_offer: list[int] = ints(2)  # the last that it had not made before
    kindest_offer: list[int] = ints(2)  # the best for the other side
    humblest_offer: list[int] = ints(2)  # the worst for itself
    streak: list[int] = ints(2)  # new offers in a row
    repeats: list[int] = ints(2)  # turns in a row that ended with `last_offer`
    first_given: list[float] = floats(2)  # the value of its first offer to the other side
    swing: list[float] = floats(
        2
    )  # by how much its offers have lately been getting better for the other side
    argued: list[int] = ints(2 * MOST_ISSUES)
    stated: list[int] = ints(2 * MOST_ISSUES)  # by issue: 1 for the first that it stated, and so on
    statements: list[int] = ints(2)
    questions: list[int] = ints(2)
    question: list[int] = ints(2)  # what its unanswered question is about, or NOBODY
    stalled: list[int] = ints(2)  # turns in a row in which it said nothing new
    news: bool = False  # in this turn

    # What each side makes of the other.
    attentive: list[int] = ints(2)  # training skips the estimate of a user that would not use it
    mean: list[float] = floats(2 * UNKNOWNS)
    covariance: list[float] = floats(2 * UNKNOWNS * UNKNOWNS)

    # Worked out from the above when needed.
    stale: list[int] = ints(2)
    liking: list[float] = floats(2 * SLOTS)  # the other side's values, as this side weighs them
    share: list[float] = floats(2)  # the least that it will leave the other side
    menu: list[int] = ints(2 * LEVELS)
    menu_own: list[float] = floats(2 * LEVELS)
    menu_theirs: list[float] = floats(2 * LEVELS)
    menu_size: list[int] = ints(2)
    planned_at: int = -1  # the count of acts when the next three were filled
    top: int = 0  # the first place on its menu that the speaker may still offer
    choice: list[int] = ints(MOST_MOVES)  # the package that each move would offer
    mask: int = 0

    # Scratch space.
    reading: list[float] = floats(UNKNOWNS)
    gain: list[float] = floats(UNKNOWNS)
    draft: list[int] = ints(2 * LEVELS)
    draft_own: list[float] = floats(2 * LEVELS)
    draft_theirs: list[float] = floats(2 * LEVELS)
    outbox_kind: list[int] = ints(MOST_ACTS_IN_A_TURN)
    outbox_about: list[int] = ints(MOST_ACTS_IN_A_TURN)
    outbox_size: int = 0


@rule
def slot_of(market: Market, side: int, package: int, issue: int) -> int:
    return side * SLOTS + market.first_slot[issue] + option_of(market, package, issue)


@rule
def total(market: Market, values: list[float], side: int, package: int) -> float:
    """The sum of a side's part of `values` over a whole package."""
    worth = 0.0
    for issue in range(market.issues):
        worth += values[slot_of(market, side, package, issue)]
    return worth


@rule
def favourite(market: Market, side: int, issue: int) -> int:
    option = 0
    while market.rung[side * SLOTS + market.first_slot[issue] + option]:
        option += 1
    return option


@rule
def weight(market: Market, values: list[float], holder: int, side: int, issue: int) -> float:
    """What an issue weighs for `side`, by `holder`'s part of `values`."""
    return values[holder * SLOTS + market.first_slot[issue] + favourite(market, side, issue)]


@rule
def say(state: Bargain, kind: int, about: int) -> None:
    """Add an act to those that the speaker is about to make."""
    state.outbox_kind[state.outbox_size] = kind
    state.outbox_about[state.outbox_size] = about
    state.outbox_size += 1


@rule
def elapsed(market: Market, state: Bargain) -> float:
    """The share of the time that will have gone once this turn is over."""
    return min(1.0, max((state.turns + 1) / market.turn_limit, (state.clock + 1) / market.act_limit))


ACTS_IN_A_LONG_TURN = 5


@rule
def turns_left(market: Market, state: Bargain) -> int:
    """Of both sides, counting this one. Under a limit on acts, it allows for long turns."""
    by_acts = (market.act_limit - state.clock - 1) // ACTS_IN_A_LONG_TURN + 1
    return 0 if state.last_answer else min(market.turn_limit - state.turns, by_acts)
