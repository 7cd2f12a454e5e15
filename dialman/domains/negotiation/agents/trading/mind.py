"""What a trader makes of the dialogue so far, whether it is a policy or a simulated user."""

from dataclasses import dataclass

from dialman.core.rules import Record, floats, ints, part, rule
from dialman.domains.negotiation.agents.trading.estimate import (
    Estimate,
    Prior,
    forget,
    learn_from_offer,
    learn_from_statement,
)
from dialman.domains.negotiation.game.market import Market, total
from dialman.domains.negotiation.game.table import (
    ACCEPT,
    MOST_OPTIONS,
    REBUT,
    RELEASE,
    STATE,
    is_whole,
    merged,
)
from dialman.domains.negotiation.game.trading import TradingView, argued_issues, has_offered

TINY = 1e-9  # utilities closer than this are equal
LEVELS = 64  # of a side's own utility; its menu has one package for each
ARGUMENTS_THAT_COUNT = 3  # on one issue
SWING_MEMORY = 0.5


@dataclass
class Menu(Record):
    """Packages worth offering, with what each is worth to the two sides: see `menu.py`."""

    stale: bool = True
    size: int = 0
    packages: list[int] = ints(LEVELS)
    own: list[float] = floats(LEVELS)
    theirs: list[float] = floats(LEVELS)
    partner_utility: list[float] = floats(MOST_OPTIONS)  # as estimated, and as swayed by their arguments
    least_share: float = 0.0  # that it will leave the partner
    # Scratch space.
    draft: list[int] = ints(2 * LEVELS)
    draft_own: list[float] = floats(2 * LEVELS)
    draft_theirs: list[float] = floats(2 * LEVELS)


@dataclass
class Mind(Record):
    care: float = 0.0  # the weight that it gives the other side
    openness: float = 1.0  # to arguments
    fair: bool = True  # whether it leaves the partner a share, and wastes nothing that it knows of
    attentive: bool = True  # whether it keeps up its estimate, which training skips where it is not used
    estimate: Estimate = part(Estimate)
    menu: Menu = part(Menu)
    lowest_offered: int = 0  # its own offer that is worst for itself
    best_received: int = 0
    first_received: float = 0.0  # the utility of the partner's first offer
    swing: float = 0.0  # by how much the partner's offers have lately been getting better
    stalled: int = 0  # the partner's turns in a row with nothing new
    news: bool = False  # in the partner's turn so far


@rule
def clear_mind(prior: Prior, mind: Mind) -> None:
    mind.lowest_offered = mind.best_received = mind.stalled = 0
    mind.first_received = mind.swing = 0.0
    mind.news, mind.menu.stale = False, True
    forget(prior, mind.estimate)


@rule
def hear(market: Market, prior: Prior, view: TradingView, mind: Mind, kind: int, about: int) -> None:
    table, theirs = view.state, view.state.said[prior.partner]
    accepts = kind == ACCEPT and table.offer_by == 1 - table.speaker
    mind.menu.stale |= accepts
    if table.speaker == view.side:
        if kind == RELEASE and table.turn_offered:
            _note_own_offer(market, view, mind, merged(market, table.settled, table.offer))
    elif kind == RELEASE:
        if table.turn_offered:
            _hear_offer(market, prior, view, mind, merged(market, table.settled, table.offer))
        mind.stalled = 0 if mind.news else mind.stalled + 1
        mind.news = False
    elif kind == STATE and about and not theirs.stated[about - 1]:
        # The first issue that a side names is taken to matter most to it, the second next, and so on.
        if mind.attentive:
            learn_from_statement(market, prior, mind.estimate, about - 1, theirs.statements)
            mind.menu.stale = True
        mind.news = True
    elif kind <= REBUT and mind.openness > 0:
        issues = argued_issues(market, table, kind, about)
        for issue in range(market.issues):
            if issues >> issue & 1 and theirs.argued[issue] < ARGUMENTS_THAT_COUNT:
                mind.menu.stale = mind.news = True
    else:
        mind.news |= accepts


@rule
def _note_own_offer(market: Market, view: TradingView, mind: Mind, package: int) -> None:
    utility, lowest = view.private.utility, mind.lowest_offered
    if is_whole(market, package) and (
        not lowest or total(market, utility, package) < total(market, utility, lowest)
    ):
        mind.lowest_offered = package


@rule
def _hear_offer(market: Market, prior: Prior, view: TradingView, mind: Mind, package: int) -> None:
    theirs = view.state.said[prior.partner]
    new = not has_offered(theirs, package)
    mind.news |= new
    if is_whole(market, package):
        weigh_offer(market, view.private.utility, mind, package, theirs.last_offer)
        if new and mind.attentive:
            learn_from_offer(market, prior, mind.estimate, package)
            mind.menu.stale = True


@rule
def weigh_offer(market: Market, utility: list[float], mind: Mind, package: int, last: int) -> None:
    """Note what the partner's whole offer is worth. `last` is the one before it, or 0."""
    received = total(market, utility, package)
    if last:
        change = received - total(market, utility, last)
        mind.swing = SWING_MEMORY * mind.swing + (1 - SWING_MEMORY) * change
    else:
        mind.first_received = received
    if not last or received > total(market, utility, mind.best_received):
        mind.best_received = package
