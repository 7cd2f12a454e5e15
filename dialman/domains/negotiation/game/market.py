"""What both sides know of a scenario with packages, and how much time is left in it."""

from dataclasses import dataclass

from dialman.core.rules import floats, rule
from dialman.domains.negotiation.game.table import MOST_ISSUES, Table, Terms

ACTS_IN_A_LONG_TURN = 5
ACTS_IN_A_ROUND = 8


@dataclass
class Market(Terms):
    rounds: int = 0  # under a limit on acts, about how many will fit
    ranges: int = 0  # a bit for each issue that is a range
    divided: bool = False
    priorities: list[float] = floats(MOST_ISSUES)  # points for a unit, the highest first


@rule
def elapsed(market: Market, table: Table) -> float:
    """The share of the time that will have gone once this turn is over."""
    return min(1.0, max((table.turns + 1) / market.turn_limit, (table.clock + 1) / market.act_limit))


@rule
def turns_left(market: Market, table: Table) -> int:
    """Of both sides, counting this one. Under a limit on acts, it allows for long turns."""
    by_acts = (market.act_limit - table.clock - 1) // ACTS_IN_A_LONG_TURN + 1
    return 0 if table.last_answer else min(market.turn_limit - table.turns, by_acts)
