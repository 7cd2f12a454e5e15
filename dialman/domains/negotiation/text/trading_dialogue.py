"""A trading dialogue in speech acts, with each side's mind in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dialman.acts import Act
from dialman.core.domain import Facts
from dialman.domains.negotiation.agents.trading import moves
from dialman.domains.negotiation.agents.trading.guesswork import PolicyGuesser, UserGuesser
from dialman.domains.negotiation.agents.trading.script import TraderScript
from dialman.domains.negotiation.agents.trading.tactics import TACTICS, aspiration
from dialman.domains.negotiation.agents.trading.users import SimulatedTrader
from dialman.domains.negotiation.game import table
from dialman.domains.negotiation.game.history import TradingTable
from dialman.domains.negotiation.game.preferences import Preferences, total
from dialman.domains.negotiation.game.table import NO_LIMIT, merged
from dialman.domains.negotiation.game.trading import NO_OFFER, TradingGame, best_choice
from dialman.domains.negotiation.text import typed
from dialman.domains.negotiation.text.dialogue import NegotiationDialogue
from dialman.errors import UnclearError
from dialman.text import figure, rough

if TYPE_CHECKING:
    from dialman.domains.negotiation.trading_scenario import TradingScenario

_REMARKS = {
    moves.ASK: "Ask what matters most to them, so as to trade where it costs least.",
    moves.ARGUE: "Give a reason for what you want, which may soften them.",
    moves.WARN: "Warn them that you will leave unless they move.",
}
_REMARK_KINDS = {table.ASK: moves.ASK, table.ARGUE: moves.ARGUE, table.THREATEN: moves.WARN}
_REASONS = {
    moves.STAND_FIRM: "Give no more ground, and see whether they move",
    moves.TRADE: "Give what is due and no more, in the shape that suits them best",
    moves.OFFER_CHOICE: "Let them choose between two packages that suit you about equally",
    moves.CONCEDE: "Give ground where they seem to care more than you",
    moves.AIM_HIGH: "Ask for far more than they have conceded",
    moves.PRESS: "Ask for clearly more than they have conceded",
    moves.NUDGE: "Make the offer with the best mix of gain and chance",
    moves.MATCH: "Make an offer that they can hardly refuse",
}
_LATER_PRIORITY = ("After that, it is the {} that I care about.", "Further down my list comes the {}.")


class TradingDialogue(NegotiationDialogue[TradingTable, Preferences]):
    scenario: "TradingScenario"

    @property
    def game(self) -> TradingGame:
        assert isinstance(self.match.game, TradingGame)
        return self.match.game

    def points(self, side: int) -> list[list[float]]:
        market, corners, order = self.game.market, self.scenario.corners(side), self.view(side).private.order
        rows = []
        for issue in range(market.issues):
            unit = market.priorities[order.index(issue)] if market.divided else 1.0
            row = [points for _, points in corners[issue]]
            rows.append([unit * points for points in row])
        return rows

    def _offer_of(self, move: int) -> int:
        return moves.offer_of(self.game.market, self.view(self.speaker), self.memory(self.speaker), move)[0]

    def nearest_move(self, acts: Sequence[Act]) -> tuple[int, int]:
        market, state, side = self.game.market, self.state, self.speaker
        allowed, offer, facing = self.allowed(), 0, state.offer_by == 1 - side
        for count, (kind, about) in enumerate(map(self.numbers, acts), 1):
            if kind == table.ACCEPT and facing:
                return moves.ACCEPT, count
            if kind == table.WALK_AWAY or state.last_answer:
                return moves.LEAVE, count
            if kind in _REMARK_KINDS and allowed >> _REMARK_KINDS[kind] & 1 and not offer:
                return _REMARK_KINDS[kind], count
            facing &= kind not in (table.OFFER, table.REJECT)
            offer = merged(market, offer, about) if kind == table.OFFER else offer
        if not offer:
            return moves.STAND_FIRM if allowed >> moves.STAND_FIRM & 1 else moves.TRADE, len(acts)
        own, theirs = self.view(side).private, self.memory(side).estimate.utility
        offer = merged(market, own.best, merged(market, state.settled, offer))

        def distance(move: int) -> float:
            package = self._offer_of(move)
            return sum(
                abs(total(market, own, column, offer) - total(market, own, column, package))
                for column in (own.utility, theirs)
            )

        candidates = [move for move in _REASONS if allowed >> move & 1] or [moves.TRADE]
        return min(candidates, key=distance), len(acts)

    def reason(self, move: int) -> str:
        market, side = self.game.market, self.speaker
        no_deal = figure(self.scenario.no_deal[side])
        if move in _REMARKS:
            return _REMARKS[move]
        if move == moves.LEAVE:
            return f"Settle for no deal, worth {no_deal}."
        if move == moves.ACCEPT:
            choice, offered = best_choice(market, self.view(side))
            if offered == NO_OFFER:
                return "Settle these issues, since you have offered as much yourself."
            worth = self.worth(merged(market, self.state.settled, choice), side)
            return f"Close the deal, worth {figure(worth)} against {no_deal} for no deal."
        if self.state.last_answer or not (package := self._offer_of(move)):
            return f"{_REASONS[move]}."
        theirs = total(market, self.view(side).private, self.memory(side).estimate.utility, package)
        return (
            f"{_REASONS[move]}: {self._shown(package, side)} is worth {figure(self.worth(package, side))}, "
            f"and perhaps {theirs:.0%} of their best to them."
        )

    def resolve(self, typed_act: Act) -> Act:
        """An acceptance names its package where there is a choice, and only there."""
        act, state = super().resolve(typed_act), self.state
        if act.kind != table.KINDS[table.ACCEPT] or state.offer_by != 1 - self.speaker:
            return act
        named, choices = self.numbers(act)[1], state.choices[: state.choice_count]
        fitting = [choice for choice in choices if merged(self.game.market, choice, named) == choice]
        if len(fitting) != 1:
            spelled = " or: ".join(str(self._act(table.ACCEPT, choice)) for choice in choices)
            raise UnclearError(f"Which package do you accept? Type: {spelled}")
        return self._act(table.ACCEPT, fitting[0] if len(choices) > 1 else 0)

    def sentence(self, act: Act) -> str:
        kind, about = self.numbers(act)
        if kind == table.STATE:
            said = self.state.said[self.speaker]
            rank = said.stated[about - 1] or said.statements + 1
            if rank > 1:
                return _LATER_PRIORITY[rank > 2].format(act.arguments[0].value.replace("_", " "))
        others = [self.scenario.unpack(package, self.speaker) for _, package in self.encode(act)[1:]]
        first = super().sentence(typed.packages_of(act)[0])
        return " ".join([first, *(f"Or else {self.scenario.wording.package(other)}." for other in others)])

    def estimate(self, side: int) -> dict[str, float]:
        """The share of the partner's points that `side` thinks each issue has."""
        return dict(zip(self.scenario.issues, self.memory(side).estimate.weight, strict=False))

    def guesser(self) -> PolicyGuesser | UserGuesser:
        partner, script = self.match.partner, self.script(1 - self.match.side)
        if isinstance(partner, SimulatedTrader):
            return UserGuesser(self.game, partner)
        assert isinstance(script, TraderScript)
        return PolicyGuesser(self.game, self.scenario.outline(1 - self.match.side), script.prior)

    def mind(self, side: int) -> Facts:
        agent, mind, facts = self.match.agent(side), self.memory(side), []
        if isinstance(agent, SimulatedTrader):
            return self._user_facts(agent, side)
        if len(self.scenario.issues) > 1:
            ranked = sorted(self.estimate(side).items(), key=lambda pair: -pair[1])
            facts.append(("Thinks they weigh", ", ".join(f"{name} {share:.0%}" for name, share in ranked)))
        return [*facts, ("Persuaded", f"{mind.goodwill:.0%}" if mind.goodwill else "not at all")]

    def _user_facts(self, user: SimulatedTrader, side: int) -> Facts:
        view, memory = self.view(side), self.memory(side)
        profile = user.population.profiles[memory.profile]
        facts = [
            ("Profile", self.scenario.profiles(side)[memory.profile]),
            ("Tactic", TACTICS[memory.tactic]),
        ]
        if not self.over:
            wanted = view.private.worst + view.private.span * aspiration(user.market, profile, view, memory)
            facts.append(("Wants at least", rough(wanted)))
        if profile.patience != NO_LIMIT:
            facts.append(("Patience", f"{max(profile.patience - memory.stalled, 0)} of {profile.patience}"))
        return facts
