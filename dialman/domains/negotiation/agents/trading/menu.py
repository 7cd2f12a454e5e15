"""A side's menu: at each level of its own utility, the package that the partner is thought to like best.

It is built an issue at a time, as a knapsack problem is solved, so its cost grows with the number of options
and not with the number of packages.
"""

from dialman.core.rules import rule
from dialman.domains.negotiation.agents.trading.estimate import Prior, estimate_issue
from dialman.domains.negotiation.agents.trading.mind import ARGUMENTS_THAT_COUNT, LEVELS, TINY, Menu, Mind
from dialman.domains.negotiation.game.market import Market, favourite, total
from dialman.domains.negotiation.game.preferences import Preferences
from dialman.domains.negotiation.game.table import option_of, with_option
from dialman.domains.negotiation.game.trading import History, TradingView

SWAY = (0.0, 0.25, 0.45, 0.6)  # by the number of arguments heard on an issue; 1 in all is full persuasion
EXTRA_WEIGHT = 1.5  # that the partner's side of an issue gets, for each unit of sway
FAIR_SHARE = 0.52
SHARE_BY_CARE = 0.8
LEAST_SHARE_BY_PERSUASION = 0.08
NOTICEABLE = 0.01  # a smaller gain for the partner may be only the estimate's error
_EMPTY = -1


@rule
def sway(arguer: History, issue: int) -> float:
    return SWAY[min(arguer.argued[issue], ARGUMENTS_THAT_COUNT)]


@rule
def persuasion(market: Market, arguer: History) -> float:
    """How strong a case a side has made, from 0 to 1."""
    strength = 0.0
    for issue in range(market.issues):
        strength += sway(arguer, issue)
    return min(strength, 1.0)


@rule
def leaves_share(own: Preferences, mine: float, theirs: float, share: float) -> bool:
    """Whether the partner's utility is at least `share` of that utility and this side's gain together."""
    reservation = max(own.reservation, 0.0)
    return theirs * (1 - share) * (1 - reservation) >= share * (mine - reservation) - TINY


@rule
def best_completion(market: Market, side: int, package: int) -> int:
    for issue in range(market.issues):
        if option_of(market, package, issue) < 0:
            package = with_option(market, package, issue, favourite(market, side, issue))
    return package


@rule
def refresh_menu(market: Market, prior: Prior, view: TradingView, mind: Mind) -> None:
    """List packages that beat no deal and keep to what is settled, the best for this side first."""
    menu, own, partner = mind.menu, view.private, view.state.said[prior.partner]
    if not menu.stale:
        return
    menu.stale, menu.size = False, 0
    _weigh_partner(market, prior, partner, mind)
    drafts = _draft(market, own, menu, view.state.settled)
    # Once the partner has named its priorities, the estimate is good enough to rule out waste.
    efficient = partner.statements > 0 and mind.fair
    most, kindest = -1.0, best_completion(market, view.side, view.state.settled)
    for at in range(drafts + LEVELS - 1, drafts - 1, -1):
        mine, theirs = menu.draft_own[at], menu.draft_theirs[at]
        if menu.draft[at] == _EMPTY or mine <= own.reservation + TINY:
            continue
        if theirs > most + (NOTICEABLE if efficient else TINY):
            most, kindest = theirs, menu.draft[at]
        elif efficient:
            continue
        if leaves_share(own, mine, theirs, menu.least_share):
            _list(menu, menu.draft[at], mine, theirs)
    mine = total(market, own.utility, kindest)
    if menu.size == 0 and mine > own.reservation + TINY:
        _list(menu, kindest, mine, total(market, menu.partner_utility, kindest))


@rule
def _list(menu: Menu, package: int, mine: float, theirs: float) -> None:
    menu.packages[menu.size], menu.own[menu.size], menu.theirs[menu.size] = package, mine, theirs
    menu.size += 1


@rule
def _weigh_partner(market: Market, prior: Prior, partner: History, mind: Mind) -> None:
    """Fill `partner_utility` and `least_share` from the estimate, the character and the arguments heard."""
    menu, whole = mind.menu, 0.0
    # Where the partner's points are known exactly, bending them could only lead to deals that waste some.
    known = market.divided and partner.statements >= market.issues - 1
    for issue in range(market.issues):
        scale = 1.0 if known else 1 + EXTRA_WEIGHT * mind.openness * sway(partner, issue)
        whole += estimate_issue(market, prior, mind.estimate, issue, scale, menu.partner_utility)
    for index in range(market.first_option[market.issues]):
        menu.partner_utility[index] /= max(whole, TINY)
    menu.least_share = 0.0
    if mind.fair and whole > 0:
        share = SHARE_BY_CARE * mind.care
        room = max(FAIR_SHARE - share, LEAST_SHARE_BY_PERSUASION)
        menu.least_share = share + room * persuasion(market, partner)


@rule
def _draft(market: Market, own: Preferences, menu: Menu, settled: int) -> int:
    """Fill one half of `draft` with a package for each level, and return where that half starts."""
    draft, draft_own, draft_theirs = menu.draft, menu.draft_own, menu.draft_theirs
    old, new, highest = 0, LEVELS, 0
    draft[0], draft_own[0], draft_theirs[0] = 0, 0.0, 0.0
    for step in range(market.issues):
        issue = (market.widest + step) % market.issues  # the first is the cheapest to add
        first, shift, fixed = (
            market.first_option[issue],
            market.shift[issue],
            option_of(market, settled, issue),
        )
        for at in range(new, new + LEVELS):
            draft[at] = _EMPTY
        for source in range(old, old + highest + 1):
            package, own_before, theirs_before = draft[source], draft_own[source], draft_theirs[source]
            if package == _EMPTY:
                continue
            for option in range(max(fixed, 0), market.options[issue] if fixed < 0 else fixed + 1):
                mine = own_before + own.utility[first + option]
                theirs = theirs_before + menu.partner_utility[first + option]
                level = int(mine * (LEVELS - 1) + 0.5)
                at = new + level
                if draft[at] == _EMPTY or mine + theirs > draft_own[at] + draft_theirs[at] + TINY:
                    draft[at], draft_own[at], draft_theirs[at] = package | (option + 1) << shift, mine, theirs
                    highest = max(highest, level)
        old, new = new, old
    return old


@rule
def best_leaving(menu: Menu, top: int, theirs: float) -> int:
    """The best package from `top` on that is worth `theirs` to the partner, or else the nearest to that."""
    kindest = top
    for at in range(top, menu.size):
        if menu.theirs[at] >= theirs - TINY:
            return menu.packages[at]
        if menu.theirs[at] > menu.theirs[kindest]:
            kindest = at
    return menu.packages[kindest]


@rule
def best_sharing(own: Preferences, menu: Menu, top: int, share: float) -> int:
    for at in range(top, menu.size):
        if leaves_share(own, menu.own[at], menu.theirs[at], share):
            return menu.packages[at]
    return best_leaving(menu, top, 1.0)
