"""The players of a live dialogue, each with the seat that its log records."""

from collections.abc import Sequence

import msgspec

from dialman.core.chance import LARGEST_SEED, Random, below
from dialman.core.dialogue import Dialogue, Setup
from dialman.core.domain import Occupant, Scenario
from dialman.core.play import Match
from dialman.core.rules import NOBODY
from dialman.corpus.format import Decision, Seat, Start
from dialman.errors import InputError
from dialman.policy.contestants import Function
from dialman.policy.table import Policy
from dialman.runtime.draft import TurnDraft
from dialman.text import listed, pick
from dialman.users.source import UserSource

_HIDDEN_STREAM = 900
_SIMULATION_STREAM = 1000


class Player:
    """A person. Subclasses speak by themselves."""

    def __init__(self, seat: Seat | None = None) -> None:
        self.seat = seat or Seat("human", "human")

    @property
    def is_person(self) -> bool:
        return self.seat.kind == "human"

    def drawn(self, seed: int) -> "Player":
        """Who sits down for the dialogue with this seed."""
        return self

    def speak(self, draft: TurnDraft, seed: int) -> None:
        """Make the next act or acts of a turn."""
        raise NotImplementedError


class PolicyPlayer(Player):
    def __init__(self, policy: Policy) -> None:
        super().__init__(Seat("policy", policy.name, policy.fingerprint, policy.settings))
        self.policy = policy

    def speak(self, draft: TurnDraft, seed: int) -> None:
        _make_move(draft, *self.policy.decide(draft.dialogue))


class FunctionPlayer(Player):
    def __init__(self, function: Function) -> None:
        super().__init__(Seat("function", function.name, settings=dict(function.occupant.settings)))
        self._function = function

    def speak(self, draft: TurnDraft, seed: int) -> None:
        (script, view, memory), spaces = draft.dialogue.speakers_script(), self._function.spaces
        row, mask = script.observe(view, memory), script.allowed(view, memory)
        move, values = self._function.choose(row, mask), dict.fromkeys(spaces.named(mask))
        _make_move(draft, move, Decision(spaces.moves[move], 1, spaces.describe(row), values, 0))


class SimulatedPlayer(Player):
    def __init__(self, profile: str) -> None:
        super().__init__(Seat("simulated", profile))

    def speak(self, draft: TurnDraft, seed: int) -> None:
        # Its draws follow from the place in the dialogue, so undoing a line and repeating it gets the same reply.
        rng = Random.seeded(seed, _SIMULATION_STREAM + draft.dialogue.state.acts)
        for act in draft.dialogue.simulated_acts(rng):
            draft.make(act)


class HiddenPlayer(Player):
    """One of several, drawn afresh for each dialogue and not named until it ends."""

    def __init__(self, candidates: Sequence[Player]) -> None:
        super().__init__(Seat("hidden", "hidden"))
        self._candidates = candidates
        for candidate in candidates:
            candidate.seat = msgspec.structs.replace(candidate.seat, hidden=True)

    def drawn(self, seed: int) -> Player:
        return self._candidates[below(Random.seeded(seed, _HIDDEN_STREAM), len(self._candidates))]


def _make_move(draft: TurnDraft, move: int, decision: Decision) -> None:
    acts = draft.dialogue.acts_of(move)
    for act in acts:
        draft.make(act)
    decision.acts = len(acts)
    draft.decisions.append(decision)


def seats_of(scenario: Scenario, start: Start) -> tuple[Seat, Seat]:
    if set(start.seats) != set(scenario.roles):
        raise InputError(f"The seats are not those of {listed(scenario.roles, 'and')}.")
    return start.seats[scenario.roles[0]], start.seats[scenario.roles[1]]


def match_of(scenario: Scenario, start: Start, *, simulating: bool, side: int = 0) -> Match:
    """The game and the agents of these seats. Only `simulating` needs the corpus; replaying acts does not."""
    seats = seats_of(scenario, start)
    occupants = [
        Occupant(
            scenario.settled(seat.settings),
            pick(seat.name, scenario.profiles(own), "profile") if seat.kind == "simulated" else NOBODY,
        )
        for own, seat in enumerate(seats)
    ]
    simulated = simulating and any(seat.kind == "simulated" for seat in seats)
    return scenario.match(occupants, UserSource(scenario.corpus(testing=False)) if simulated else None, side)


def begin(scenario: Scenario, start: Start, match: Match | None = None) -> Dialogue:
    """The dialogue that `start` describes, before its first act."""
    if start.seed is None or not 0 <= start.seed <= LARGEST_SEED:
        raise InputError(f"The seed must be a whole number from 0 to {LARGEST_SEED}.")
    orders = [start.priorities.get(role, ()) for role in scenario.roles]
    first = NOBODY if start.first is None else scenario.side(start.first)
    people = [seat.kind == "human" for seat in seats_of(scenario, start)]
    setup = Setup(start.seed, first, (orders[0], orders[1]), (people[0], people[1]), start.today)
    return scenario.start(match or match_of(scenario, start, simulating=False), setup)
