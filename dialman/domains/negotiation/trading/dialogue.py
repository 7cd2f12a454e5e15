"""A trading dialogue in speech acts, with each side's mind in words."""

from collections.abc import Sequence

from dialman.acts import Act
from dialman.domains.interface import Facts
from dialman.domains.kernel import NOBODY
from dialman.domains.negotiation import rules
from dialman.domains.negotiation.dialogue import NegotiationDialogue
from dialman.domains.negotiation.rules import MOST_ISSUES, is_whole, merged
from dialman.domains.negotiation.trading import menu, moves
from dialman.domains.negotiation.trading.estimate import estimate_issue
from dialman.domains.negotiation.trading.records import SLOTS, TINY, Bargain, total
from dialman.domains.negotiation.trading.users import TACTICS, aspiration
from dialman.domains.negotiation.trading.world import TradingWorld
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


class TradingDialogue(NegotiationDialogue):
    world: TradingWorld
    state: Bargain

    def enact(self, kind: int, about: int) -> None:
        self.world.enact(self.state, kind, about)

    def points(self, side: int) -> list[list[float]]:
        market, issues = self.world.market, len(self.scenario.issues)
        order = self.state.order[side * MOST_ISSUES : side * MOST_ISSUES + issues]
        rows = []
        for issue in range(issues):
            first = side * SLOTS + market.first_slot[issue]
            unit = market.priorities[order.index(issue)] if market.divided else 1.0
            rows.append([unit * points for points in market.written[first : first + market.options[issue]]])
        return rows

    def acts_of(self, move: int) -> list[Act]:
        trial = self.state.copy()
        self.world.move(trial, move)
        return self._outbox(trial)

    def simulated_acts(self, luck: int) -> list[Act]:
        trial = self.state.copy()
        trial.luck = luck
        self.world.simulate(trial)
        return self._outbox(trial)

    def _outbox(self, trial: Bargain) -> list[Act]:
        return [self.decode(trial.outbox_kind[at], trial.outbox_about[at]) for at in range(trial.outbox_size)]

    def nearest_move(self, acts: Sequence[Act]) -> tuple[int, int]:
        market, state, side = self.world.market, self.state, self.speaker
        allowed, offer, facing = self.world.allowed(state), 0, state.offer_by == 1 - side
        for count, (kind, about) in enumerate(map(self.encode, acts), 1):
            if kind == rules.ACCEPT and facing:
                return moves.ACCEPT, count
            if kind == rules.WALK_AWAY or state.last_answer:
                return moves.REFUSE, count
            facing &= kind not in (rules.OFFER, rules.REJECT)
            offer = merged(market, offer, about) if kind == rules.OFFER else offer
        candidates = [move for move in _REASONS if state.menu_size[side] and state.choice[move]]
        if not offer or not candidates:
            return moves.HOLD, len(acts)
        offer = menu.best_completion(market, side, merged(market, state.settled, offer))

        def distance(move: int) -> tuple[float, bool]:
            gaps = (
                total(market, values, side, offer) - total(market, values, side, state.choice[move])
                for values in (state.value, state.liking)
            )
            return sum(map(abs, gaps)), not allowed >> move & 1

        return min(candidates, key=distance), len(acts)

    def reason(self, move: int) -> str:
        market, state, side = self.world.market, self.state, self.speaker
        moves.plan(market, state)
        no_deal = figure(market.no_deal[side])
        if move == moves.REFUSE:
            return f"Settle for no deal, worth {no_deal}."
        if move == moves.ACCEPT:
            package = merged(market, state.settled, state.offer)
            if not is_whole(market, package):
                return "Settle these issues, which leaves enough to gain on the others."
            return f"Close the deal, worth {figure(self.worth(package, side))} against {no_deal} for no deal."
        if state.last_answer or not state.menu_size[side] or not (package := state.choice[move]):
            return f"{_REASONS[move]}."
        theirs = total(market, state.liking, side, package)
        return (
            f"{_REASONS[move]}: {self._shown(package, side)} is worth {figure(self.worth(package, side))}, "
            f"and perhaps {theirs:.0%} of their best to them."
        )

    def sentence(self, act: Act) -> str:
        kind, about = self.encode(act)
        if kind == rules.STATE:
            side = self.speaker
            rank = self.state.stated[side * MOST_ISSUES + about - 1] or self.state.statements[side] + 1
            if rank > 1:
                return _LATER_PRIORITY[rank > 2].format(act.arguments[0].value.replace("_", " "))
        return super().sentence(act)

    def estimate(self, side: int) -> dict[str, float]:
        """The share of the partner's points that `side` thinks each issue has."""
        trial = self.state.copy()
        weights = {
            name: estimate_issue(self.world.market, trial, 1 - side, issue, 1.0)
            for issue, name in enumerate(self.scenario.issues)
        }
        whole = max(sum(weights.values()), TINY)
        return {name: weight / whole for name, weight in weights.items()}

    def has_secrets(self) -> bool:
        return True

    def mind(self, side: int) -> Facts:
        market, state, facts = self.world.market, self.state, []
        if (profile := state.profile[side]) != NOBODY:
            facts += [
                ("Profile", self.scenario.profiles(side)[profile]),
                ("Tactic", TACTICS[state.tactic[side]]),
            ]
            menu.refresh_menu(market, state, side)
            if state.menu_size[side] and not state.over:
                wanted = state.worst[side] + state.span[side] * aspiration(market, state, side)
                facts.append(("Wants at least", rough(wanted)))
            if market.user_talks[profile]:
                patience = market.user_patience[profile]
                facts.append(("Patience", f"{max(patience - state.stalled[1 - side], 0)} of {patience}"))
        if len(self.scenario.issues) > 1 and (profile == NOBODY or state.trades[side]):
            ranked = sorted(self.estimate(side).items(), key=lambda pair: -pair[1])
            facts.append(("Thinks they weigh", ", ".join(f"{name} {share:.0%}" for name, share in ranked)))
        swayed = [
            name for issue, name in enumerate(self.scenario.issues) if menu.sway(state, 1 - side, issue)
        ]
        strength = state.openness[side] * menu.persuasion(market, state, 1 - side)
        return [
            *facts,
            ("Persuaded", f"{strength:.0%}, on {listed(swayed, 'and')}" if strength else "not at all"),
        ]
