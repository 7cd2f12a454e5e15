"""Negotiation over packages, where each side keeps its points to itself."""

from dataclasses import dataclass, field

from dialman.core.chance import Random
from dialman.core.game import Game, View
from dialman.core.rules import NOBODY, Record, ints, rule
from dialman.domains.negotiation.game.market import Market, option_index, rank_of, total
from dialman.domains.negotiation.game.preferences import (
    Preferences,
    WrittenPoints,
    shuffle_priorities,
    use_written_points,
)
from dialman.domains.negotiation.game.table import (
    ARGUE,
    ASK,
    MOST_ARGUMENTS_IN_A_TURN,
    MOST_ISSUES,
    REBUT,
    RELEASE,
    STATE,
    Table,
    clear_table,
    is_coherent,
    is_whole,
    merged,
    option_of,
    perform,
)

OFFERS_KEPT = 64


@dataclass
class History(Record):
    """What one side has said. The last four fields are about its whole packages."""

    offers: list[int] = ints(OFFERS_KEPT)  # the different ones
    offer_count: int = 0
    argued: list[int] = ints(MOST_ISSUES)
    stated: list[int] = ints(MOST_ISSUES)  # by issue: 1 for the first that it named as a priority, and so on
    statements: int = 0
    questions: int = 0
    question: int = NOBODY  # what its unanswered question is about
    last_offer: int = 0
    newest_offer: int = 0  # the last that it had not made before
    streak: int = 0  # new offers in a row
    repeats: int = 0  # turns in a row that ended with `last_offer`


@dataclass
class TradingTable(Table):
    said: tuple[History, History] = field(default_factory=lambda: (History(), History()))


TradingView = View[TradingTable, Preferences]
Secrets = tuple[Preferences, Preferences]


@dataclass
class TradingGame(Game[TradingTable, Preferences]):
    market: Market
    written: tuple[WrittenPoints, WrittenPoints]
    care: tuple[float, float]  # the weight that each side's character gives the other

    def new_state(self) -> TradingTable:
        return TradingTable()

    def new_secrets(self) -> Preferences:
        return Preferences()

    def start(self, state: TradingTable, secrets: Secrets, rng: Random, first: int) -> None:
        clear_table(state, rng, first)
        for side in range(2):
            _clear_history(self.market, state.said[side])
            shuffle_priorities(self.market, secrets[side], rng)
            use_written_points(self.market, self.written[side], secrets[side], side)

    def is_legal(self, state: TradingTable, kind: int, about: int) -> bool:
        return is_coherent(state, kind)

    def play(self, state: TradingTable, secrets: Secrets, rng: Random, kind: int, about: int) -> None:
        _record(self.market, state, kind, about)
        perform(self.market, state, kind, about)

    def outcome(self, state: TradingTable, secrets: Secrets, side: int) -> float:
        own = secrets[side]
        if state.agreed:
            return own.worst + own.span * total(self.market, own.utility, state.settled)
        return self.written[side].no_deal if state.over else 0.0

    def score(self, state: TradingTable, secrets: Secrets, side: int) -> float:
        return self.outcome(state, secrets, side) - self.market.act_cost * state.acts

    def reward(self, state: TradingTable, secrets: Secrets, side: int) -> float:
        """A caring character learns from a blend of both sides' gains over no deal, each on its own scale."""
        own, other, reward = secrets[side], secrets[1 - side], self.score(state, secrets, side)
        if state.agreed and self.care[side] > 0:
            mine = total(self.market, own.utility, state.settled) - own.reservation
            theirs = total(self.market, other.utility, state.settled) - other.reservation
            reward += self.care[side] * own.span * (theirs - mine)
        return reward


@rule
def has_offered(history: History, package: int) -> bool:
    for place in range(min(history.offer_count, OFFERS_KEPT)):  # noqa: SIM110 (compiled code has no `any`)
        if history.offers[place] == package:
            return True
    return False


@rule
def argued_issues(market: Market, table: Table, kind: int, about: int) -> int:
    """A bit for each issue on which the speaker's act counts as an argument."""
    if kind > REBUT or not is_coherent(table, kind) or table.turn_arguments >= MOST_ARGUMENTS_IN_A_TURN:
        return 0
    argument, issues = about if kind == ARGUE else table.argument, 0
    for issue in range(market.issues):
        if option_of(market, argument, issue) >= 0:
            wanted_anyway = rank_of(market, 1 - table.speaker, option_index(market, argument, issue)) == 0
            issues |= int(not (kind == ARGUE and wanted_anyway)) << issue
    return issues


@rule
def _clear_history(market: Market, history: History) -> None:
    history.offer_count = history.last_offer = history.newest_offer = history.streak = history.repeats = 0
    history.statements = history.questions = 0
    history.question = NOBODY
    for issue in range(market.issues):
        history.argued[issue] = history.stated[issue] = 0


@rule
def _record(market: Market, table: TradingTable, kind: int, about: int) -> None:
    history = table.said[table.speaker]
    if kind == RELEASE:
        # Offers are recorded only now, since those made in one turn add up.
        if table.turn_offered:
            _record_offer(market, history, merged(market, table.settled, table.offer))
        table.said[1 - table.speaker].question = NOBODY
    elif kind == ASK:
        history.question = about
        history.questions += 1
    elif kind == STATE and about and not history.stated[about - 1]:
        history.statements += 1
        history.stated[about - 1] = history.statements
    elif kind <= REBUT:
        issues = argued_issues(market, table, kind, about)
        for issue in range(market.issues):
            history.argued[issue] += issues >> issue & 1


@rule
def _record_offer(market: Market, history: History, package: int) -> None:
    new = not has_offered(history, package)
    if new:
        history.offers[history.offer_count % OFFERS_KEPT] = package
        history.offer_count += 1
    if is_whole(market, package):
        history.repeats = history.repeats + 1 if package == history.last_offer else 1
        history.streak = history.streak + 1 if new else 0
        history.last_offer = package
        history.newest_offer = package if new else history.newest_offer
