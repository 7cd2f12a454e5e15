"""A trading dialogue in speech acts, with each side's mind in words."""

from collections.abc import Sequence

from dialman.acts import Act
from dialman.core.domain import Facts
from dialman.domains.negotiation.agents.trading import menu, moves
from dialman.domains.negotiation.agents.trading.estimate import estimate_issue
from dialman.domains.negotiation.agents.trading.guesswork import PolicyGuesser, UserGuesser
from dialman.domains.negotiation.agents.trading.mind import TINY
from dialman.domains.negotiation.agents.trading.script import TraderScript
from dialman.domains.negotiation.agents.trading.tactics import TACTICS, aspiration
from dialman.domains.negotiation.agents.trading.users import SimulatedTrader
from dialman.domains.negotiation.game import table
from dialman.domains.negotiation.game.market import total
from dialman.domains.negotiation.game.preferences import Preferences
from dialman.domains.negotiation.game.table import MOST_OPTIONS, is_whole, merged
from dialman.domains.negotiation.game.trading import TradingGame, TradingTable
from dialman.domains.negotiation.text.dialogue import NegotiationDialogue
from dialman.text import figure, listed, rough

_REASONS = {
    moves.HOLD: "Give no more ground, and see whether they move",
    moves.TRADE: "Try a package that they have not heard, at the least cost",
    moves.CONCEDE: "Give ground where they seem to care more than you",
    moves.COMPROMISE: "Propose an even split of the gains",
    moves.AIM_HIGH: "Ask for far more than they have conceded",
    moves.PRESS: "Ask for clearly more than they have conceded",
    moves.NUDGE: "Ask for a little more than they have conceded",
    moves.MATCH: "Give them as much as they seem to ask, in the way that costs least",
    moves.TAKE_UP: "Go back to the best offer that they have made",
}
_LATER_PRIORITY = ("After that, it is the {} that I care about.", "Further down my list comes the {}.")


class TradingDialogue(NegotiationDialogue[TradingTable, Preferences]):
    @property
    def game(self) -> TradingGame:
        assert isinstance(self.match.game, TradingGame)
        return self.match.game

    def _trader(self, side: int) -> TraderScript | SimulatedTrader:
        trader = self.script(side) or self.match.agent(side)
        assert isinstance(trader, TraderScript | SimulatedTrader)
        return trader

    def points(self, side: int) -> list[list[float]]:
        market, written, order = self.game.market, self.game.written[side], self.view(side).private.order
        rows = []
        for issue in range(market.issues):
            unit = market.priorities[order.index(issue)] if market.divided else 1.0
            row = written.points[market.first_option[issue] : market.first_option[issue + 1]]
            rows.append([unit * points for points in row])
        return rows

    def nearest_move(self, acts: Sequence[Act]) -> tuple[int, int]:
        market, state, side = self.game.market, self.state, self.speaker
        allowed, offer, facing = self.allowed(), 0, state.offer_by == 1 - side
        for count, (kind, about) in enumerate(map(self.numbers, acts), 1):
            if kind == table.ACCEPT and facing:
                return moves.ACCEPT, count
            if kind == table.WALK_AWAY or state.last_answer:
                return moves.REFUSE, count
            facing &= kind not in (table.OFFER, table.REJECT)
            offer = merged(market, offer, about) if kind == table.OFFER else offer
        memory = self.memory(side)
        candidates = [move for move in _REASONS if memory.mind.menu.size and memory.packages[move]]
        if not offer or not candidates:
            return moves.HOLD, len(acts)
        offer = menu.best_completion(market, side, merged(market, state.settled, offer))

        def distance(move: int) -> tuple[float, bool]:
            gaps = (
                total(market, utilities, offer) - total(market, utilities, memory.packages[move])
                for utilities in (self.view(side).private.utility, memory.mind.menu.partner_utility)
            )
            return sum(map(abs, gaps)), not allowed >> move & 1

        return min(candidates, key=distance), len(acts)

    def reason(self, move: int) -> str:
        market, state, side, memory = self.game.market, self.state, self.speaker, self.memory(self.speaker)
        moves.plan(market, self._trader(side).prior, self.view(side), memory)
        no_deal = figure(self.scenario.no_deal[side])
        if move == moves.REFUSE:
            return f"Settle for no deal, worth {no_deal}."
        if move == moves.ACCEPT:
            package = merged(market, state.settled, state.offer)
            if not is_whole(market, package):
                return "Settle these issues, which leaves enough to gain on the others."
            return f"Close the deal, worth {figure(self.worth(package, side))} against {no_deal} for no deal."
        if state.last_answer or not memory.mind.menu.size or not (package := memory.packages[move]):
            return f"{_REASONS[move]}."
        theirs = total(market, memory.mind.menu.partner_utility, package)
        return (
            f"{_REASONS[move]}: {self._shown(package, side)} is worth {figure(self.worth(package, side))}, "
            f"and perhaps {theirs:.0%} of their best to them."
        )

    def sentence(self, act: Act) -> str:
        kind, about = self.numbers(act)
        if kind == table.STATE:
            said = self.state.said[self.speaker]
            rank = said.stated[about - 1] or said.statements + 1
            if rank > 1:
                return _LATER_PRIORITY[rank > 2].format(act.arguments[0].value.replace("_", " "))
        return super().sentence(act)

    def estimate(self, side: int) -> dict[str, float]:
        """The share of the partner's points that `side` thinks each issue has."""
        prior, estimate = self._trader(side).prior, self.memory(side).mind.estimate
        weights = {
            name: estimate_issue(self.game.market, prior, estimate, issue, 1.0, [0.0] * MOST_OPTIONS)
            for issue, name in enumerate(self.scenario.issues)
        }
        whole = max(sum(weights.values()), TINY)
        return {name: weight / whole for name, weight in weights.items()}

    def guesser(self) -> PolicyGuesser | UserGuesser:
        partner = self.match.partner
        return (
            UserGuesser(self.game, partner)
            if isinstance(partner, SimulatedTrader)
            else PolicyGuesser(self.game)
        )

    def mind(self, side: int) -> Facts:
        trader, memory, partner = self._trader(side), self.memory(side), self.state.said[1 - side]
        simulated = isinstance(trader, SimulatedTrader)
        facts = self._user_facts(trader, side) if isinstance(trader, SimulatedTrader) else []
        if len(self.scenario.issues) > 1 and (not simulated or memory.trades):
            ranked = sorted(self.estimate(side).items(), key=lambda pair: -pair[1])
            facts.append(("Thinks they weigh", ", ".join(f"{name} {share:.0%}" for name, share in ranked)))
        swayed = [name for issue, name in enumerate(self.scenario.issues) if menu.sway(partner, issue)]
        strength = memory.mind.openness * menu.persuasion(self.game.market, partner)
        return [
            *facts,
            ("Persuaded", f"{strength:.0%}, on {listed(swayed, 'and')}" if strength else "not at all"),
        ]

    def _user_facts(self, user: SimulatedTrader, side: int) -> Facts:
        view, memory = self.view(side), self.memory(side).copy()
        profile = user.population.profiles[memory.profile]
        facts = [
            ("Profile", self.scenario.profiles(side)[memory.profile]),
            ("Tactic", TACTICS[memory.tactic]),
        ]
        menu.refresh_menu(user.market, user.prior, view, memory.mind)
        if memory.mind.menu.size and not self.over:
            wanted = view.private.worst + view.private.span * aspiration(user.market, view, memory)
            facts.append(("Wants at least", rough(wanted)))
        if profile.talks:
            facts.append(
                ("Patience", f"{max(profile.patience - memory.mind.stalled, 0)} of {profile.patience}")
            )
        return facts
