"""The play loop, which training, evaluation, review, Gymnasium and chat all use."""

from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Self

from dialman.core.agent import Agent, Speech
from dialman.core.chance import Random
from dialman.core.game import Game, P, S, View
from dialman.core.rules import Record, inlined_rule
from dialman.errors import InputError

MOST_DECISIONS = (
    1_000_000  # in one dialogue; compiled code cannot be interrupted, so it must not run for ever
)


@dataclass
class Position(Record, Generic[S, P]):
    """All that changes in a dialogue. Each memory is of its agent's own type."""

    state: S
    secrets: tuple[P, P]
    player: Any
    partner: Any
    rng: Random = field(default_factory=Random)
    decisions: int = 0  # of both sides
    player_decisions: int = 0
    player_fallbacks: int = 0


class Match(NamedTuple, Generic[S, P]):
    """A game with an agent in each seat. The player has `side`, so one compiled loop serves both roles."""

    game: Game[S, P]
    side: int
    player: Agent[S, P, Any]
    partner: Agent[S, P, Any]

    def new_position(self) -> Position[S, P]:
        game, memories = self.game, (self.player.new_memory(), self.partner.new_memory())
        return Position(game.new_state(), (game.new_secrets(), game.new_secrets()), *memories)

    def agent(self, side: int) -> Agent[S, P, Any]:
        return self.player if side == self.side else self.partner

    def seating(self, side: int, agent: Agent[S, P, Any]) -> Self:
        return self._replace(player=agent) if side == self.side else self._replace(partner=agent)


@inlined_rule
def view_of(position: Position[S, P], side: int) -> View[S, P]:
    return View(side, position.state, position.secrets[side])


@inlined_rule
def begin(match: Match[S, P], position: Position[S, P], first: int) -> None:
    """Start a dialogue in a used or a new position, whose `rng` is seeded."""
    position.decisions = position.player_decisions = position.player_fallbacks = 0
    match.game.start(position.state, position.secrets, position.rng, first)
    for side in range(2):  # in this order, so that the draws do not depend on who the player is
        if side == match.side:
            match.player.begin(view_of(position, side), position.player, position.rng)
        else:
            match.partner.begin(view_of(position, side), position.partner, position.rng)


@inlined_rule
def perform(match: Match[S, P], position: Position[S, P], kind: int, about: int) -> None:
    """One act of the speaker: both agents hear it, and the game plays it."""
    match.player.hear(view_of(position, match.side), position.player, kind, about)
    match.partner.hear(view_of(position, 1 - match.side), position.partner, kind, about)
    match.game.play(position.state, position.secrets, position.rng, kind, about)


@inlined_rule
def deliver(match: Match[S, P], position: Position[S, P], speech: Speech) -> None:
    """Perform a speech, as far as the end of the speaker's turn. A deadline can cut it short."""
    state, speaker = position.state, position.state.speaker
    position.decisions += 1
    if position.decisions > MOST_DECISIONS:
        raise InputError("A dialogue did not end. Its game needs a deadline that every act counts towards.")
    for place in range(speech.size):
        perform(match, position, speech.kinds[place], speech.abouts[place])
        if state.over or state.speaker != speaker:
            break


@inlined_rule
def ask_speaker(match: Match[S, P], position: Position[S, P], speech: Speech) -> None:
    """Fill `speech` with what the speaker would say next."""
    view = view_of(position, position.state.speaker)
    speech.size, speech.by_fallback = 0, False
    if view.side == match.side:
        match.player.speak(view, position.player, position.rng, speech)
        position.player_decisions += 1
        position.player_fallbacks += speech.by_fallback
    else:
        match.partner.speak(view, position.partner, position.rng, speech)


@inlined_rule
def play(match: Match[S, P], position: Position[S, P], speech: Speech) -> None:
    """Deliver `speech`, then let the agents speak until the dialogue is over or an `External` one must."""
    while not position.state.over:
        if speech.size == 0:
            ask_speaker(match, position, speech)
        if speech.size == 0:
            return
        deliver(match, position, speech)
        speech.size = 0
