"""What a negotiator keeps in mind. A *level* is a utility of its own."""

from dataclasses import dataclass

from dialman.core.rules import Record, floats, ints, part
from dialman.domains.negotiation.agents.trading.estimate import Estimate
from dialman.domains.negotiation.agents.trading.kalman import Filter
from dialman.domains.negotiation.agents.trading.menu import Menu
from dialman.domains.negotiation.game.preferences import MOST_SLOTS
from dialman.domains.negotiation.game.trading import NO_OFFER

CLOSERS = 4  # ways to make one of the last offers
CLOSING_TURNS = 5  # of both sides


@dataclass
class Character(Record):
    care: float = 0.0  # the weight that it gives the partner's gain
    principled: bool = True  # it keeps to reciprocity, even where that costs it a deal


CHARACTERS = {
    "individualist": Character(),
    "collectivist": Character(care=0.5),
    "altruist": Character(care=0.75),
    "opportunist": Character(principled=False),
}


@dataclass
class Conduct(Record):
    """How the partner has behaved. Its offers are measured by what they are worth to this side."""

    first: float = NO_OFFER
    latest: float = NO_OFFER
    best: float = NO_OFFER
    best_package: int = 0  # where a whole one was worth `best`
    best_position: int = 0  # the same, with its favourite option for any issue that it had not named
    offers: int = 0  # turns with one
    early: float = 0.0  # the mean of those in the first quarter of the time
    recent: float = 0.0  # and a mean in which old ones fade
    credited: float = NO_OFFER  # `latest` at its last noticeable step
    sacrifice: float = 0.0  # what it is thought to have given up, in its own utility
    credited_sacrifice: float = 0.0
    conceded: float = 0.0  # the same, by all the signs together
    steps: float = 0.0  # a large one counts for more than one
    momentum: float = 0.0  # a count of its steps, in which old ones fade
    pace: float = 0.0  # how much better its offers have lately become in each turn
    leap: float = 0.0  # by how much a recent step broke with its pace
    corrected: bool = False  # it has made a worse offer, which a person may do once for free
    withdrawals: int = 0  # offers in a row that took back some of its best, and gave nothing instead
    unanswered: bool = False  # this side has not yet returned its last step
    unreturned: float = 0.0  # by how much its offers have improved since this side last conceded
    moved: bool = False  # in its latest turn, as with the next four
    reneged: bool = False  # so the steps that it withdrew no longer count
    went_back: bool = False
    threatened: bool = False
    belied: bool = False  # its stated priorities
    stalled: float = 0.0  # turns since it last moved or told anything
    novelty: float = 0.0  # the share of its recent turns with a new offer
    retreats: float = 0.0  # and with a worse one
    talks: bool = False  # it does more than offer and reject
    bluffs: int = 0  # threats and offers that it did not keep to
    contradictions: int = 0  # offers that belied its stated priorities


@dataclass
class Mind(Record):
    character: Character = part(Character)
    belief: Filter = part(Filter)
    estimate: Estimate = part(Estimate)
    menu: Menu = part(Menu)
    conduct: Conduct = part(Conduct)

    # Fixed for a dialogue.
    floor: float = 0.0  # no deal, or the worst package where that is better
    haggling: float = 0.0  # 1 where one issue is all that matters, 0 where there is much to trade
    first_split: float = 0.0  # an even split, as it looked before the partner spoke
    toughness: float = 0.0  # from 0 to 1
    opening: float = 1.0
    limit: float = 0.0
    patience: float = 0.0  # for stalled turns; it grows with the partner's steps
    credulous: bool = False  # it is impressed by a first threat

    humblest: int = 0  # the partner's offer that asked least
    demand: float = 1.0  # what that is thought to be worth to the partner
    request: int = 0  # what the partner has just asked for on some issues
    split: float = 0.0  # an even split, as it looks now
    goodwill: float = 0.0  # from 0 to 1, earned by asking, telling and arguing
    most: float = 1.0  # that it may ask
    least: float = 0.0  # that it may offer or accept
    generous: float = 1.0  # it takes more than this from one who has moved, or in the end from anyone
    level: float = 1.0  # that it has come down to
    warned: int = 0  # own turns since it warned the partner, that one included

    # In the closing turns.
    closers: list[int] = ints(CLOSERS)
    closer_gains: list[float] = floats(CLOSERS)  # expected
    rarity: list[float] = floats(MOST_SLOTS)  # of each option among the partner's offers
    prospect: float = 0.0  # the level that it expects if it goes on
