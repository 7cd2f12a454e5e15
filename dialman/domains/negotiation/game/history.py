"""The common ground: what each side has offered, stated, argued and asked so far. Both can see all of it."""

from dataclasses import dataclass, field

from dialman.core.rules import Record, ints, rule
from dialman.domains.negotiation.game.market import Market
from dialman.domains.negotiation.game.table import (
    ACCEPT,
    ARGUE,
    ASK,
    ASK_CONCESSION,
    ASK_OFFER,
    ASK_REASON,
    CITE_ALTERNATIVE,
    ELABORATE,
    INDIFFERENT,
    MOST_ARGUMENTS_IN_A_TURN,
    MOST_ISSUES,
    OR,
    REBUT,
    RELEASE,
    STATE,
    THREATEN,
    Table,
    is_coherent,
    merged,
)

OFFERS_KEPT = 128
MOST_CHOICES = 3  # packages in one offer
ARGUMENTS_THAT_COUNT = 3  # on one issue
QUESTIONS = 1 << ASK | 1 << ASK_REASON | 1 << ASK_OFFER | 1 << ASK_CONCESSION
THREATS = 1 << THREATEN | 1 << CITE_ALTERNATIVE
ARGUMENTS = 1 << ARGUE | 1 << ELABORATE | 1 << REBUT


@dataclass
class History(Record):
    """What one side has said. An offer is recorded at the end of its turn, since those of one turn add up."""

    offers: list[int] = ints(OFFERS_KEPT)  # the different ones
    offer_count: int = 0
    last_offer: int = 0
    position: int = 0  # the last option that it has offered or accepted on each issue
    repeats: int = 0  # offers in a row that it had made before

    stated: list[int] = ints(MOST_ISSUES)  # by issue: 1 for the first that it named as a priority, and so on
    statements: int = 0
    indifferent: int = 0  # a bit for each issue that it said matters little
    argued: list[int] = ints(MOST_ISSUES + 1)  # by issue, counted from 1; at 0, reasons that name none
    arguments: int = 0  # those that counted
    questions: int = 0
    threats: int = 0  # turns with one, or with an alternative cited

    # Of its latest turn.
    kinds: int = 0  # a bit for each kind of act
    about: list[int] = ints(OR)  # by kind: what its last act of that kind was about
    informed: bool = False  # it said something new about its priorities


@dataclass
class TradingTable(Table):
    said: tuple[History, History] = field(default_factory=lambda: (History(), History()))
    choices: list[int] = ints(MOST_CHOICES)  # the packages of the offer on the table; `offer` is the first
    choice_count: int = 0


@rule
def has_offered(history: History, package: int) -> bool:
    found = False
    for place in range(min(history.offer_count, OFFERS_KEPT)):
        found |= history.offers[place] == package
    return found


@rule
def just_made(history: History, kind: int) -> bool:
    """Whether a side made that kind of act in its latest turn."""
    return history.kinds >> kind & 1 == 1


@rule
def clear_history(market: Market, history: History) -> None:
    history.offer_count = history.last_offer = history.position = history.repeats = 0
    history.statements = history.indifferent = history.arguments = history.questions = history.threats = 0
    history.kinds = history.argued[0] = 0
    history.informed = False
    for issue in range(market.issues):
        history.stated[issue] = history.argued[issue + 1] = 0


@rule
def record(market: Market, table: TradingTable, kind: int, about: int) -> None:
    """Add the speaker's act to its history, just before it is performed."""
    history = table.said[table.speaker]
    if table.turn_acts == 0:
        history.kinds, history.informed = 0, False
    history.threats += THREATS >> kind & (history.kinds & THREATS == 0)
    history.kinds |= 1 << kind
    history.about[kind] = about
    history.questions += QUESTIONS >> kind & 1
    if kind == RELEASE and table.turn_offered:
        _record_offer(market, table, history)
    elif kind == ACCEPT and table.offer_by == 1 - table.speaker:
        history.position = merged(market, history.position, table.offer)
    elif kind == STATE and about and not history.stated[about - 1]:
        history.statements += 1
        history.stated[about - 1], history.informed = history.statements, True
    elif kind == INDIFFERENT and about and not history.indifferent >> (about - 1) & 1:
        history.indifferent |= 1 << (about - 1)
        history.informed = True
    elif kind <= REBUT and is_coherent(table, kind) and table.turn_arguments < MOST_ARGUMENTS_IN_A_TURN:
        argument, topic = about if kind == ARGUE else table.argument, 0
        for issue in range(market.issues):
            topic = issue + 1 if argument & market.field[issue] else topic
        history.argued[topic] += 1
        history.arguments += history.argued[topic] <= ARGUMENTS_THAT_COUNT


@rule
def _record_offer(market: Market, table: TradingTable, history: History) -> None:
    history.repeats += 1
    for choice in range(table.choice_count):
        if not has_offered(history, table.choices[choice]):
            history.offers[history.offer_count % OFFERS_KEPT] = table.choices[choice]
            history.offer_count += 1
            history.repeats = 0
    history.last_offer, history.position = table.offer, merged(market, history.position, table.offer)
