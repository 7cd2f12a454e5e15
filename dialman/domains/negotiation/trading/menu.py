"""A side's menu: at each level of its own value, the package that the partner is thought to like best.

It is built an issue at a time, as a knapsack problem is solved, so its cost grows with the number of options
and not with the number of packages.
"""

from dialman.domains.kernel import NOBODY, rule
from dialman.domains.negotiation.rules import MOST_ISSUES, option_of, with_option
from dialman.domains.negotiation.trading.estimate import estimate_issue
from dialman.domains.negotiation.trading.records import (
    LEVELS,
    SLOTS,
    TINY,
    Bargain,
    Market,
    favourite,
    total,
)

ARGUMENTS_THAT_COUNT = 3  # on one issue
SWAY = (0.0, 0.25, 0.45, 0.6)  # by the number of arguments heard on an issue; 1 in all is full persuasion
EXTRA_WEIGHT = 1.5  # that the partner's side of an issue gets, for each unit of sway
FAIR_SHARE = 0.52
SHARE_BY_CARE = 0.8
LEAST_SHARE_BY_PERSUASION = 0.08
NOTICEABLE = 0.01  # a smaller gain for the partner may be only the estimate's error
_EMPTY = -1


@rule
def sway(state: Bargain, arguer: int, issue: int) -> float:
    return SWAY[min(state.argued[arguer * MOST_ISSUES + issue], ARGUMENTS_THAT_COUNT)]


@rule
def persuasion(market: Market, state: Bargain, arguer: int) -> float:
    """How strong a case a side has made, from 0 to 1."""
    strength = 0.0
    for issue in range(market.issues):
        strength += sway(state, arguer, issue)
    return min(strength, 1.0)


@rule
def leaves_share(state: Bargain, side: int, own: float, theirs: float, share: float) -> bool:
    """Whether the partner's value is at least `share` of that value and this side's gain together."""
    floor = max(state.floor[side], 0.0)
    return theirs * (1 - share) * (1 - floor) >= share * (own - floor) - TINY


@rule
def best_completion(market: Market, side: int, package: int) -> int:
    for issue in range(market.issues):
        if option_of(market, package, issue) < 0:
            package = with_option(market, package, issue, favourite(market, side, issue))
    return package


@rule
def refresh_menu(market: Market, state: Bargain, side: int) -> None:
    """List packages that beat no deal and keep to what is settled, the best for `side` first."""
    if not state.stale[side]:
        return
    state.stale[side] = 0
    _weigh_partner(market, state, side)
    drafts = _draft(market, state, side)
    # Once the partner has named its priorities, the estimate is good enough to rule out waste.
    efficient = state.statements[1 - side] > 0 and state.profile[side] == NOBODY
    size, most, kindest = 0, -1.0, best_completion(market, side, state.settled)
    for at in range(drafts + LEVELS - 1, drafts - 1, -1):
        own, theirs = state.draft_own[at], state.draft_theirs[at]
        if state.draft[at] == _EMPTY or own <= state.floor[side] + TINY:
            continue
        if theirs > most + (NOTICEABLE if efficient else TINY):
            most, kindest = theirs, state.draft[at]
        elif efficient:
            continue
        if leaves_share(state, side, own, theirs, state.share[side]):
            _list(state, side * LEVELS + size, state.draft[at], own, theirs)
            size += 1
    own = total(market, state.value, side, kindest)
    if size == 0 and own > state.floor[side] + TINY:
        _list(state, side * LEVELS, kindest, own, total(market, state.liking, side, kindest))
        size = 1
    state.menu_size[side] = size


@rule
def _list(state: Bargain, at: int, package: int, own: float, theirs: float) -> None:
    state.menu[at], state.menu_own[at], state.menu_theirs[at] = package, own, theirs


@rule
def _weigh_partner(market: Market, state: Bargain, side: int) -> None:
    """Fill `liking` and `share` from the estimate, its character and the arguments heard."""
    partner, openness, whole = 1 - side, state.openness[side], 0.0
    # Where the partner's points are known exactly, bending them could only lead to deals that waste some.
    known = market.divided and state.statements[partner] >= market.issues - 1
    for issue in range(market.issues):
        scale = 1.0 if known else 1 + EXTRA_WEIGHT * openness * sway(state, partner, issue)
        whole += estimate_issue(market, state, partner, issue, scale)
    for slot in range(side * SLOTS, side * SLOTS + market.first_slot[market.issues]):
        state.liking[slot] /= max(whole, TINY)
    state.share[side] = 0.0
    if state.profile[side] == NOBODY and whole > 0:
        share = SHARE_BY_CARE * market.care[side]
        room = max(FAIR_SHARE - share, LEAST_SHARE_BY_PERSUASION)
        state.share[side] = share + room * persuasion(market, state, partner)


@rule
def _draft(market: Market, state: Bargain, side: int) -> int:
    """Fill one half of `draft` with a package for each level, and return where that half starts."""
    draft, draft_own, draft_theirs = state.draft, state.draft_own, state.draft_theirs
    old, new, highest = 0, LEVELS, 0
    draft[0], draft_own[0], draft_theirs[0] = 0, 0.0, 0.0
    for step in range(market.issues):
        issue = (market.widest + step) % market.issues  # the first is the cheapest to add
        first, shift = side * SLOTS + market.first_slot[issue], market.shift[issue]
        settled = option_of(market, state.settled, issue)
        for at in range(new, new + LEVELS):
            draft[at] = _EMPTY
        for source in range(old, old + highest + 1):
            package, own_before, theirs_before = draft[source], draft_own[source], draft_theirs[source]
            if package == _EMPTY:
                continue
            for option in range(max(settled, 0), market.options[issue] if settled < 0 else settled + 1):
                own = own_before + state.value[first + option]
                theirs = theirs_before + state.liking[first + option]
                level = int(own * (LEVELS - 1) + 0.5)
                at = new + level
                if draft[at] == _EMPTY or own + theirs > draft_own[at] + draft_theirs[at] + TINY:
                    draft[at], draft_own[at], draft_theirs[at] = package | (option + 1) << shift, own, theirs
                    highest = max(highest, level)
        old, new = new, old
    return old


@rule
def best_leaving(state: Bargain, side: int, theirs: float) -> int:
    """The best package from `top` on that is worth `theirs` to the partner, or else the nearest to that."""
    kindest = state.top
    for at in range(state.top, side * LEVELS + state.menu_size[side]):
        if state.menu_theirs[at] >= theirs - TINY:
            return state.menu[at]
        if state.menu_theirs[at] > state.menu_theirs[kindest]:
            kindest = at
    return state.menu[kindest]


@rule
def best_sharing(state: Bargain, side: int, share: float) -> int:
    for at in range(state.top, side * LEVELS + state.menu_size[side]):
        if leaves_share(state, side, state.menu_own[at], state.menu_theirs[at], share):
            return state.menu[at]
    return best_leaving(state, side, 1.0)
