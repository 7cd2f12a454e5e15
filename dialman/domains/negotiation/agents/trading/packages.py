"""The package that each of a policy's moves offers."""

from dialman.core.rules import rule
from dialman.domains.negotiation.agents.trading.closing import package_at
from dialman.domains.negotiation.agents.trading.estimate import knows_points
from dialman.domains.negotiation.agents.trading.menu import regain, use_slack
from dialman.domains.negotiation.agents.trading.mind import Mind
from dialman.domains.negotiation.agents.trading.moves import (
    AIM_HIGH,
    OFFER_CHOICE,
    STAND_FIRM,
    level_of,
    standing_offer,
)
from dialman.domains.negotiation.game.history import OFFERS_KEPT, has_offered, just_made
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.preferences import TINY, Preferences, change, term, total, utility
from dialman.domains.negotiation.game.table import (
    OFFER,
    fields_of,
    is_whole,
    merged,
    option_of,
    with_option,
)
from dialman.domains.negotiation.game.trading import TradingView, still_settled

TRIES, FRESH_MARGIN, CHOICE_MARGIN = 4, 0.12, 0.08  # how much worse for the partner a variation may look
_SPREADER = 40503  # 2**16 over the golden ratio: its multiples visit issues and options evenly
DEAR_PRICE = 0.08  # it refuses a request sooner than charge the partner more than this beyond its worth
CLEAR_GAIN = 0.06  # to the partner, which makes up for something taken back


@rule
def offer_of(market: Market, view: TradingView, mind: Mind, move: int) -> tuple[int, int]:
    """The package that a move offers, and a second to choose from or 0. Each must have something for the partner."""
    (package, other), last = _packages(market, view, mind, move), standing_offer(market, view, mind)
    granting = mind.request != 0 and merged(market, package, mind.request) == package
    granting |= package == view.state.said[1 - view.side].position
    if (
        last
        and mind.character.principled
        and not granting
        and not _gives_something(market, view, mind, package, last)
    ):
        package = last
    if other and not (
        _gives_something(market, view, mind, other, package)
        and _gives_something(market, view, mind, package, other)
    ):
        other = 0
    return package, other


@rule
def _gives_something(market: Market, view: TradingView, mind: Mind, package: int, before: int) -> bool:
    """Whether the partner is thought to like `package` better than `before` on some issue.

    A change that suits this side counts only where the partner has asked for it, since the estimate may be wrong.
    """
    own, theirs, better = view.private, mind.estimate.utility, False
    asked = view.state.said[1 - view.side].position
    for issue in range(market.issues):
        if change(market, own, theirs, before, package, issue) > TINY:
            is_asked = (package ^ asked) & market.field[issue] == 0
            better |= is_asked or change(market, own, own.utility, before, package, issue) <= 0
    return better


@rule
def _packages(market: Market, view: TradingView, mind: Mind, move: int) -> tuple[int, int]:
    table, own, theirs = view.state, view.private, mind.estimate.utility
    if move == STAND_FIRM:
        return table.said[view.side].last_offer, 0
    level = level_of(market, view, mind, move)
    package = mind.closers[move - AIM_HIGH] if move >= AIM_HIGH else package_at(market, view, mind, level)
    # A person would take a new offer that is no better for them as a step back. To a program whose orders are
    # unknown, it is one more try.
    probing = not mind.character.principled or (not mind.conduct.talks and mind.belief.seen != 0)
    partner, last = table.said[1 - view.side], standing_offer(market, view, mind)
    if last and not probing:
        package = _as_a_step(market, view, mind, package, last, level)
    # Nobody can accept a partner's amendment to its last offer, so it offers the whole of that back.
    amended = partner.position
    amending = just_made(partner, OFFER) and not is_whole(market, partner.last_offer)
    wanted = level if move < AIM_HIGH else utility(market, own, package)
    if amending and is_whole(market, amended) and utility(market, own, amended) >= wanted:
        return amended, 0
    if move >= AIM_HIGH:
        return package, 0
    if mind.request and merged(market, package, mind.request) != package:
        package = _offered_with(market, view, mind.request, level) or package
    least_liked = total(market, own, theirs, last) - DEAR_PRICE if last else 0.0
    # It keeps to what is settled and grants a request where the other issues can pay, and else it reopens them.
    settled = still_settled(market, table)
    for kept in (merged(market, settled, mind.request), mind.request, settled):
        granting = regain(market, own, theirs, package, kept, level - TINY) if kept else 0
        if granting and (granting == package or total(market, own, theirs, granting) >= least_liked):
            return use_slack(market, own, theirs, granting, kept, level), 0
    choosing = move == OFFER_CHOICE
    if market.issues == 1 or knows_points(market, partner):
        return package, 0
    if not (choosing or (probing and has_offered(table.said[view.side], package))):
        return package, 0
    other = _variation(market, view, mind, package, level, CHOICE_MARGIN if choosing else FRESH_MARGIN)
    return (package, other) if choosing or not other else (other, 0)


@rule
def _offered_with(market: Market, view: TradingView, terms: int, level: float) -> int:
    """The latest of its own offers that has these terms and is worth `level`; or 0."""
    said, found = view.state.said[view.side], 0
    for place in range(min(said.offer_count, OFFERS_KEPT)):
        package = said.offers[place]
        if merged(market, package, terms) == package and is_whole(market, package):
            found = package if utility(market, view.private, package) >= level - TINY else found
    return found


@rule
def _as_a_step(market: Market, view: TradingView, mind: Mind, package: int, last: int, level: float) -> int:
    """`package`, if a person would feel it as a step from `last`. Otherwise a plainer step where there is one."""
    own, theirs, taken_back, figures, unasked = view.private, mind.estimate.utility, 0, 0, False
    asked, opening = view.state.said[1 - view.side].position, view.state.said[1 - view.side].offers[0]
    for issue in range(market.issues):
        field, given = market.field[issue], change(market, own, theirs, last, package, issue)
        if given < -TINY:
            taken_back |= last & field
            figures |= last & field if market.ranges >> issue & 1 else 0
        elif given > TINY and asked & field and not (package ^ opening) & field:  # they have given that up
            unasked |= change(market, own, theirs, asked, package, issue) > TINY
    before = total(market, own, theirs, last)
    # To go back on a range is a sure loss to them, which a guess at their orders cannot outweigh.
    # Nor does it answer a request by taking back some of the very thing that was asked for.
    barred = (figures != 0 and mind.belief.seen != 0) or taken_back & fields_of(market, mind.request) != 0
    unclear = (unasked or total(market, own, theirs, package) < before + CLEAR_GAIN) and not market.divided
    if taken_back and (barred or unclear):
        plain = _plain_step(market, own, theirs, last, level)
        package = plain if barred or plain != last else package
    return package if total(market, own, theirs, package) > before + TINY else last


@rule
def _plain_step(market: Market, own: Preferences, theirs: list[float], last: int, level: float) -> int:
    """The partner's best among the packages worth `level` that differ from `last` on one issue."""
    best = use_slack(market, own, theirs, last, 0, level)
    most = total(market, own, theirs, best) - total(market, own, theirs, last)
    slack = utility(market, own, last) - level + TINY
    for issue in range(market.issues):
        had, kept = term(market, own, theirs, last, issue), term(market, own, own.utility, last, issue)
        for slot in range(own.first_slot[issue], own.first_slot[issue + 1]):
            if theirs[slot] - had > most and kept - own.utility[slot] <= slack:
                best, most = with_option(market, last, issue, own.option[slot]), theirs[slot] - had
    return best


@rule
def _variation(
    market: Market, view: TradingView, mind: Mind, package: int, level: float, margin: float
) -> int:
    """A package worth `level` that it has not offered yet, and that the partner may like about as well; or 0."""
    own, theirs, said = view.private, mind.estimate.utility, view.state.said[view.side]
    best, most = 0, total(market, own, theirs, package) - margin
    for attempt in range(TRIES):
        number = (view.state.turns * TRIES + attempt) * _SPREADER >> 3
        issue = number % market.issues
        slot = own.first_slot[issue] + (number >> 5) % (own.first_slot[issue + 1] - own.first_slot[issue])
        if own.option[slot] == option_of(market, package, issue) and attempt & 1 == 0:
            continue
        start = merged(market, package, said.last_offer) if attempt & 1 else package
        other = regain(
            market, own, theirs, start, with_option(market, 0, issue, own.option[slot]), level - TINY
        )
        if other and other != package and not has_offered(said, other):
            given = total(market, own, theirs, other)
            if given > most:
                best, most = other, given
    return best
