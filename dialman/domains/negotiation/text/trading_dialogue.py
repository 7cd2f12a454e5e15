"""A trading dialogue in speech acts, with each side's mind in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from dialman.acts import Act
from dialman.core.dialogue import Facts, Setup
from dialman.core.play import Match
from dialman.domains.negotiation.agents.trading import moves
from dialman.domains.negotiation.agents.trading.guesswork import PolicyGuesser, UserGuesser
from dialman.domains.negotiation.agents.trading.packages import offer_of
from dialman.domains.negotiation.agents.trading.script import TraderScript
from dialman.domains.negotiation.agents.trading.tactics import TACTICS, aspiration
from dialman.domains.negotiation.agents.trading.users import SimulatedTrader
from dialman.domains.negotiation.game import table
from dialman.domains.negotiation.game.history import MOST_CHOICES, TradingTable
from dialman.domains.negotiation.game.preferences import Corners, Preferences, total
from dialman.domains.negotiation.game.table import NO_LIMIT, merged
from dialman.domains.negotiation.game.trading import NO_OFFER, TradingGame, best_choice, still_settled
from dialman.domains.negotiation.text.acts import PLACES
from dialman.domains.negotiation.text.dialogue import NegotiationDialogue
from dialman.domains.negotiation.text.offers import OfferWords
from dialman.domains.negotiation.text.voice import Voice
from dialman.errors import UnclearError
from dialman.text import figure, listed, rough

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
    moves.TRADE: "Concede no more than they have, on what they care about most",
    moves.OFFER_CHOICE: "Let them choose between two packages that suit you about equally",
    moves.CONCEDE: "Give ground where they seem to care more than you",
    moves.AIM_HIGH: "Ask for far more than they have conceded",
    moves.PRESS: "Ask for clearly more than they have conceded",
    moves.NUDGE: "Make the offer with the best mix of gain and chance",
    moves.MATCH: "Make an offer that they can hardly refuse",
}
_WITH_ONE_ISSUE = {
    moves.TRADE: "Return what they have given, and no more",
    moves.CONCEDE: "Take a larger step, to draw one from them",
}


class TradingDialogue(NegotiationDialogue[TradingTable, Preferences]):
    scenario: "TradingScenario"

    def __init__(
        self, scenario: "TradingScenario", match: Match[TradingTable, Preferences], setup: Setup
    ) -> None:
        super().__init__(scenario, match, setup)
        self._people = setup.people
        self.earlier_offers = [0, 0]  # each side's first package in the turn with an offer before its latest
        self.earlier_positions = [0, 0]  # and its last option on each issue, before its latest offer

    @property
    def game(self) -> TradingGame:
        assert isinstance(self.match.game, TradingGame)
        return self.match.game

    def copy(self) -> Self:
        twin = super().copy()
        twin.earlier_offers, twin.earlier_positions = (
            self.earlier_offers.copy(),
            self.earlier_positions.copy(),
        )
        return twin

    def perform(self, act: Act) -> None:
        if act.kind == table.KINDS[table.OFFER]:
            self.earlier_offers[self.speaker] = self.state.said[self.speaker].last_offer
            self.earlier_positions[self.speaker] = self.state.said[self.speaker].position
        super().perform(act)

    def corners(self, side: int) -> list[Corners]:
        market, corners, order = self.game.market, super().corners(side), self.view(side).private.order
        if not market.divided:
            return corners
        units = (market.priorities[order.index(issue)] for issue in range(market.issues))
        return [[(at, unit * kept) for at, kept in row] for unit, row in zip(units, corners, strict=True)]

    @property
    def most_packages(self) -> int:
        return MOST_CHOICES if len(self.scenario.issues) > 1 else 1

    def choices(self) -> list[int]:
        return self.state.choices[: self.state.choice_count]

    def settled(self) -> int:
        return still_settled(self.game.market, self.state)

    def distinction(self, package: int) -> int:
        """The terms of one of the choices that not all of them share."""
        fields = self.game.market.field[: self.game.market.issues]
        return sum(
            package & field for field in fields if any((package ^ other) & field for other in self.choices())
        )

    def _offer_of(self, move: int) -> int:
        return offer_of(self.game.market, self.view(self.speaker), self.memory(self.speaker), move)[0]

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
        why = (_REASONS | _WITH_ONE_ISSUE if market.issues == 1 else _REASONS)[move]
        if package == (last := self.state.said[side].last_offer):
            why = _REASONS[moves.STAND_FIRM]
        elif table.is_whole(market, last) and self.worth(package, side) > self.worth(last, side):
            why = "Ask for more than in your last offer, which gave too much away"
        elif not self.latest_offers[side] and move in (moves.TRADE, moves.CONCEDE):
            why = "Open with room to concede"
        return f"{why}. The offer is worth {figure(self.worth(package, side))} to you."

    def resolve(self, typed_act: Act) -> Act:
        """An acceptance names its package where there is a choice, and only there."""
        choices = self.choices() if self.state.offer_by == 1 - self.speaker else []
        if self.scenario.long_name(typed_act.kind) != table.KINDS[table.ACCEPT]:
            return super().resolve(typed_act)
        fitting = [choice for place, choice in enumerate(choices) if self._names_place(typed_act, place)]
        if not fitting and any(self._names_place(typed_act, place) for place in range(MOST_CHOICES)):
            raise UnclearError(
                self._which(choices) if len(choices) > 1 else "There is no choice to make. Say accept."
            )
        if not fitting:
            named = self.numbers(super().resolve(typed_act))[1]
            fitting = [choice for choice in choices if merged(self.game.market, choice, named) == choice]
            fitting = [named] if named in fitting else fitting
            if named and (not fitting or (len(choices) == 1 and named != choices[0])):
                terms = self.scenario.describe(self.scenario.unpack(named, self.speaker))
                if not fitting:
                    raise UnclearError(
                        f"They have not offered {terms}. To propose it, make it your own offer."
                    )
                raise UnclearError(
                    f"Their offer has more than {terms}. Say accept to take all of it. "
                    "To agree on that part alone, make it your own offer."
                )
        if len(fitting) > 1:
            raise UnclearError(self._which(choices))
        return self._act(table.ACCEPT, fitting[0] if len(choices) > 1 else 0)

    def _names_place(self, act: Act, place: int) -> bool:
        """`accept second`, or `accept 2` unless that is the one issue's value."""
        word, issues = " ".join(map(str, act.arguments)), self.scenario.issues
        is_option = len(issues) == 1 and any(word in options for options in issues.values())
        return word in (PLACES[place], str(place + 1)) and not is_option

    def _which(self, choices: list[int]) -> str:
        names, places = self.scenario.wording.names, PLACES[: len(choices)]
        terms = (
            names.package(self.scenario.unpack(self.distinction(each), self.speaker)) for each in choices
        )
        options = (f"the {place}{f' ({own})' * bool(own)}" for place, own in zip(places, terms, strict=True))
        return f"Which do you accept: {listed(options)}? Say {listed(f'accept {place}' for place in places)}."

    def sentence(self, act: Act) -> str:
        if self._people[self.speaker]:
            return self.plain_sentence(act)
        voice, [(kind, about), *others] = Voice(self), self.encode(act)
        reaction = "" if kind in (table.GREET, table.ACCEPT, table.WALK_AWAY) else voice.reaction()
        if kind == table.OFFER:
            said = OfferWords(voice, [about, *(package for _, package in others)]).sentence()
        else:
            said = voice.sentence(act) or self.plain_sentence(act)
        return f"{reaction} {said}".strip()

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
        if mind.character.principled and not self.over:
            facts.append(("Patience", f"{max(mind.patience - mind.conduct.stalled, 0):.0f} more idle turns"))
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
