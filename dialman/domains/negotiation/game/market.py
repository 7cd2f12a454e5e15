"""What both sides know of a scenario with packages. A list of all the issues' options is indexed flat."""

from dataclasses import dataclass

from dialman.core.rules import floats, ints, rule
from dialman.domains.negotiation.game.table import MOST_ISSUES, MOST_OPTIONS, Table, Terms, option_of

ACTS_IN_A_LONG_TURN = 5


@dataclass
class Market(Terms):
    first_option: list[int] = ints(MOST_ISSUES + 1)
    widest: int = 0  # the issue with the most options
    divided: bool = False
    priorities: list[float] = floats(MOST_ISSUES)  # points for a unit, the highest first
    # The order of each side's options, which is no secret: side 0's, and then side 1's.
    option_rank: list[int] = ints(2 * MOST_OPTIONS)  # 0 for the side's favourite; ties share a rank
    last_rank: list[int] = ints(2 * MOST_ISSUES)


@rule
def option_index(market: Market, package: int, issue: int) -> int:
    return market.first_option[issue] + option_of(market, package, issue)


@rule
def rank_of(market: Market, side: int, index: int) -> int:
    return market.option_rank[side * MOST_OPTIONS + index]


@rule
def total(market: Market, utilities: list[float], package: int) -> float:
    """The sum of `utilities` over a whole package."""
    worth = 0.0
    for issue in range(market.issues):
        worth += utilities[option_index(market, package, issue)]
    return worth


@rule
def favourite(market: Market, side: int, issue: int) -> int:
    option = 0
    while rank_of(market, side, market.first_option[issue] + option):
        option += 1
    return option


@rule
def weight(market: Market, utilities: list[float], side: int, issue: int) -> float:
    """What an issue weighs for `side`, if these are its utilities."""
    return utilities[market.first_option[issue] + favourite(market, side, issue)]


@rule
def elapsed(market: Market, table: Table) -> float:
    """The share of the time that will have gone once this turn is over."""
    return min(1.0, max((table.turns + 1) / market.turn_limit, (table.clock + 1) / market.act_limit))


@rule
def turns_left(market: Market, table: Table) -> int:
    """Of both sides, counting this one. Under a limit on acts, it allows for long turns."""
    by_acts = (market.act_limit - table.clock - 1) // ACTS_IN_A_LONG_TURN + 1
    return 0 if table.last_answer else min(market.turn_limit - table.turns, by_acts)
