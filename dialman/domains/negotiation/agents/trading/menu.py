"""The search for packages. Nothing here lists them all, so its cost grows only with the number of options.

The *menu* is the Pareto frontier of own utility against the partner's estimated utility, to within one level. It is
built an issue at a time, as a knapsack problem is solved.
"""

from dataclasses import dataclass

from dialman.core.rules import Record, floats, ints, rule
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.preferences import TINY, Preferences, look_up, slot_below, utility
from dialman.domains.negotiation.game.table import option_of, with_option

LEVELS = 48
TIE_BREAK = 1e-6  # of two packages with the same joint utility, the one better for this side is kept
NOTICEABLE = 1e-4  # a smaller gain for the partner does not earn a place on the menu
LEAST_COST = 1e-3  # of a change to the partner, so that among free changes the largest wins
GRAINS_IN_A_RANGE, GRAINS_TO_NO_DEAL = 100, 4  # at least; they decide how round an offered number is


@dataclass
class Menu(Record):
    size: int = 0
    packages: list[int] = ints(LEVELS + 1)  # the best for this side first
    own: list[float] = floats(LEVELS + 1)
    theirs: list[float] = floats(LEVELS + 1)

    # Scratch space, by level of own utility.
    draft: list[int] = ints(LEVELS + 1)
    draft_own: list[float] = floats(LEVELS + 1)
    draft_joint: list[float] = floats(LEVELS + 1)


@rule
def fill_menu(market: Market, own: Preferences, theirs: list[float], menu: Menu) -> None:
    menu.size, menu.packages[0], menu.own[0], menu.theirs[0], top = 1, 0, 0.0, 0.0, TINY
    for rank in range(market.issues - 1, -1, -1):  # the lightest first, which keeps the early drafts short
        issue = own.order[rank]
        top += own.weight[issue]
        highest = int(top * LEVELS + 0.5)
        for level in range(highest + 1):
            menu.draft_joint[level] = -1.0
        for slot in range(own.first_slot[issue], own.first_slot[issue + 1]):
            bits, gain = (own.option[slot] + 1) << market.shift[issue], own.utility[slot]
            joint_gain = gain * (1 + TIE_BREAK) + theirs[slot]
            for place in range(menu.size):
                mine, joint = menu.own[place] + gain, menu.own[place] + menu.theirs[place] + joint_gain
                level = int(mine * LEVELS + 0.5)
                if joint > menu.draft_joint[level]:
                    menu.draft[level] = menu.packages[place] | bits
                    menu.draft_own[level], menu.draft_joint[level] = mine, joint
        size, kindest = 0, -1.0
        for level in range(highest, -1, -1):
            given = menu.draft_joint[level] - menu.draft_own[level]
            if menu.draft_joint[level] >= 0 and given > kindest + NOTICEABLE:
                menu.packages[size], menu.own[size], menu.theirs[size] = (
                    menu.draft[level],
                    menu.draft_own[level],
                    given,
                )
                size, kindest = size + 1, given
        menu.size = size


@rule
def kindest_at(own: Preferences, menu: Menu, level: float) -> int:
    """The partner's best package among those worth `level`."""
    place = 0
    while place < menu.size and menu.own[place] >= level:
        place += 1
    return menu.packages[place - 1] if place else own.best


@rule
def next_below(menu: Menu, level: float) -> float:
    """The highest level on the menu that is under `level`, or -1."""
    for place in range(menu.size):
        if menu.own[place] < level - TINY:
            return menu.own[place]
    return -1.0


@rule
def even_split(menu: Menu, own_floor: float, their_floor: float) -> float:
    """Own utility where both get the same share of their greatest gain (Kalai and Smorodinsky, 1975)."""
    lead = 0.0
    for place in range(menu.size):
        before = lead
        lead = (menu.own[place] - own_floor) / (1 - own_floor) - (menu.theirs[place] - their_floor) / (
            1 - their_floor
        )
        if lead <= 0:
            back = lead / (lead - before) * (menu.own[place - 1] - menu.own[place]) if place else 0.0
            return menu.own[place] + back
    return menu.own[menu.size - 1]


@rule
def regain(
    market: Market, own: Preferences, theirs: list[float], package: int, kept: int, level: float
) -> int:
    """`package` with the options of `kept`, made worth `level` again at the least cost to the partner; or 0."""
    for issue in range(market.issues):
        package &= ~market.field[issue] if kept & market.field[issue] else -1
    package |= kept
    lacking = level - utility(market, own, package)
    while lacking > 0 and package:
        better, gained, cheapest = 0, 0.0, 1 / TINY**2
        for issue in range(market.issues):
            if kept & market.field[issue]:
                continue
            option = option_of(market, package, issue)
            mine, given = (
                look_up(market, own, own.utility, issue, option),
                look_up(market, own, theirs, issue, option),
            )
            for slot in range(own.first_slot[issue], own.first_slot[issue + 1]):
                gain, cost = own.utility[slot] - mine, given - theirs[slot] + LEAST_COST
                if gain > TINY and cost < cheapest * min(gain, lacking):
                    better, gained = with_option(market, package, issue, own.option[slot]), gain
                    cheapest = cost / min(gain, lacking)
        package, lacking = better, lacking - gained
    return package


@rule
def use_slack(
    market: Market, own: Preferences, theirs: list[float], package: int, kept: int, level: float
) -> int:
    """Give the partner what a package is worth above `level`, as a round number of the range where it goes furthest."""
    slack, finer, most = utility(market, own, package) - level, package, 0.0
    for issue in range(market.issues):
        if not market.ranges >> issue & 1 or kept & market.field[issue]:
            continue
        start = option_of(market, package, issue)
        slot = slot_below(market, own, issue, start)
        for other in range(max(slot - 1, own.first_slot[issue]), min(slot + 2, own.first_slot[issue + 1])):
            cost, distance = own.utility[slot] - own.utility[other], own.option[other] - start
            if cost <= TINY or slack < 0 or own.option[slot] != start:
                continue
            share, room = min(slack / cost, 1.0), (level - own.reservation) / cost * abs(distance)
            grain = _round_number(min(market.options[issue] / GRAINS_IN_A_RANGE, room / GRAINS_TO_NO_DEAL))
            reach = start + int(share * distance)
            option = reach // grain * grain if distance > 0 else -(-reach // grain) * grain
            given = share * (theirs[other] - theirs[slot])
            if (option - start) * distance > 0 and given > most:
                most, finer = given, with_option(market, package, issue, option)
    return finer


@rule
def _round_number(most: float) -> int:
    """The largest of 1, 5, 10, 50 and so on that is at most `most`, or else 1."""
    number = 1
    while number * 10 <= most:
        number *= 10
    return number * 5 if number * 5 <= most else number
