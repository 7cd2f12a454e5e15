"""Who can take a seat: a person, a policy, a simulated user or a Python function."""

from collections.abc import Callable, Sequence

import msgspec

from dialman.corpus.format import Decision, Seat, Start
from dialman.domains.interface import Dialogue, Scenario, Settings, Setup, Sight
from dialman.domains.kernel import NOBODY, State, World, below, seeded
from dialman.errors import InputError
from dialman.policy.table import Policy
from dialman.runtime.floor import Floor
from dialman.text import listed, pick, quoted
from dialman.training.dialogues import LARGEST_SEED
from dialman.users.source import UserSource

Chooser = Callable[[dict[str, str], list[str]], str]
"""A policy as a function: from the state's named features and the allowed moves, to one of those moves."""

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

    def speak(self, floor: Floor, seed: int) -> None:
        """Make the next act or acts of a turn."""
        raise NotImplementedError


class PolicyPlayer(Player):
    def __init__(self, policy: Policy) -> None:
        super().__init__(Seat("policy", policy.name, policy.fingerprint, policy.settings))
        self.policy = policy

    def speak(self, floor: Floor, seed: int) -> None:
        _make_move(floor, *self.policy.decide(floor.dialogue))


def function_name(choose: Chooser) -> str:
    return getattr(choose, "__name__", "function")


def _allowed(sight: Sight, mask: int) -> list[str]:
    return [name for move, name in enumerate(sight.moves) if mask >> move & 1]


def chosen_move(choose: Chooser, sight: Sight, row: int, mask: int) -> int:
    allowed = _allowed(sight, mask)
    chosen = choose(sight.describe(row), allowed[:])
    if chosen not in allowed:
        raise InputError(f"{function_name(choose)} chose {quoted(str(chosen))}. Return {listed(allowed)}.")
    return sight.moves.index(chosen)


class FunctionPlayer(Player):
    def __init__(self, choose: Chooser, scenario: Scenario, side: int) -> None:
        settings = scenario.settled({})
        super().__init__(Seat("function", function_name(choose), settings=settings))
        self._choose, self._sight = choose, scenario.sight(side, settings)

    def speak(self, floor: Floor, seed: int) -> None:
        world, state, sight = floor.dialogue.world, floor.dialogue.state, self._sight
        row, mask = world.observe(state), world.allowed(state)
        move, values = chosen_move(self._choose, sight, row, mask), dict.fromkeys(_allowed(sight, mask))
        _make_move(floor, move, Decision(sight.moves[move], 1, sight.describe(row), values, 0))


class SimulatedPlayer(Player):
    def __init__(self, profile: str) -> None:
        super().__init__(Seat("simulated", profile))

    def speak(self, floor: Floor, seed: int) -> None:
        # Luck follows from the place in the dialogue, so undoing a line and repeating it gets the same reply.
        luck = seeded(seed, _SIMULATION_STREAM + floor.dialogue.state.acts)
        for act in floor.dialogue.simulated_acts(luck):
            floor.make(act)


class HiddenPlayer(Player):
    """One of several, drawn afresh for each dialogue and not named until it ends."""

    def __init__(self, candidates: Sequence[Player]) -> None:
        super().__init__(Seat("hidden", "hidden"))
        self._candidates = candidates
        for candidate in candidates:
            candidate.seat = msgspec.structs.replace(candidate.seat, hidden=True)

    def drawn(self, seed: int) -> Player:
        luck = State(luck=seeded(seed, _HIDDEN_STREAM))
        return self._candidates[below(luck, len(self._candidates))]


def _make_move(floor: Floor, move: int, decision: Decision) -> None:
    acts = floor.dialogue.acts_of(move)
    for act in acts:
        floor.make(act)
    decision.acts = len(acts)
    floor.decisions.append(decision)


def seats_of(scenario: Scenario, start: Start) -> tuple[Seat, Seat]:
    if set(start.seats) != set(scenario.roles):
        raise InputError(f"The seats are not those of {listed(scenario.roles, 'and')}.")
    return start.seats[scenario.roles[0]], start.seats[scenario.roles[1]]


def world_of(scenario: Scenario, start: Start, *, simulating: bool) -> World:
    """The rules under the seats' settings. Only `simulating` needs the corpus; replaying acts does not."""
    seats = seats_of(scenario, start)
    settings: list[Settings] = [scenario.settled(seat.settings) for seat in seats]
    simulated = simulating and any(seat.kind == "simulated" for seat in seats)
    users = UserSource(scenario.corpus(testing=False)) if simulated else None
    return scenario.world((settings[0], settings[1]), users)


def begin(scenario: Scenario, start: Start, world: World | None = None) -> Dialogue:
    """The dialogue that `start` describes, before its first act."""
    if start.seed is None or not 0 <= start.seed <= LARGEST_SEED:
        raise InputError(f"The seed must be a whole number from 0 to {LARGEST_SEED}.")
    profiles = [
        pick(seat.name, scenario.profiles(side), "profile") if seat.kind == "simulated" else NOBODY
        for side, seat in enumerate(seats_of(scenario, start))
    ]
    orders = [start.priorities.get(role, ()) for role in scenario.roles]
    first = NOBODY if start.first is None else scenario.side(start.first)
    setup = Setup(start.seed, first, (profiles[0], profiles[1]), (orders[0], orders[1]))
    return scenario.start(world or world_of(scenario, start, simulating=False), setup)
