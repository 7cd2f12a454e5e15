"""Playing simulated dialogues: the steps that learning and evaluation share."""

from collections.abc import Sequence
from typing import Any

from dialman.domains.interface import Scenario, Settings
from dialman.domains.kernel import NOBODY, World, rule, seeded
from dialman.errors import InputError
from dialman.policy.table import NO_MOVE, Policy, QTable, best_move
from dialman.text import pick
from dialman.users.source import UserSource

MOST_DIALOGUES = 2_000_000_000
LARGEST_SEED = 2**63 - 1


def check_run(dialogues: int, seed: int) -> None:
    if not 1 <= dialogues <= MOST_DIALOGUES:
        raise InputError(f"The number of dialogues must be from 1 to {MOST_DIALOGUES:,}, not {dialogues}.")
    if not 0 <= seed <= LARGEST_SEED:
        raise InputError(f"The seed must be from 0 to {LARGEST_SEED}, not {seed}.")


def profile_numbers(scenario: Scenario, side: int, against: Sequence[str]) -> list[int]:
    """The partner's profiles that `against` names, or all of them."""
    profiles = scenario.profiles(1 - side)
    return [pick(name, profiles, f"{scenario.roles[1 - side]} profile") for name in against or profiles]


def world_for(
    scenario: Scenario, side: int, settings: Settings, users: UserSource | None, rival: Policy | None = None
) -> World:
    """The world in which `side` has `settings`. A simulated partner has the default ones."""
    pair = scenario.settled(settings), rival.settings if rival else scenario.settled({})
    return scenario.world((pair[side], pair[1 - side]), users)


@rule
def open_dialogue(world: World, state: Any, side: int, profile: int, seed: int, number: int) -> None:
    state.luck = seeded(seed, number)
    state.profile[side] = NOBODY
    state.profile[1 - side] = profile
    world.begin(state, NOBODY)


@rule
def await_turn(world: World, state: Any, side: int, rival: QTable | None) -> None:
    """Let the partner act until `side` must: a simulated user, or the policy `rival`."""
    while state.speaker != side and not state.over:
        if rival is None:
            world.simulate(state)
        else:
            move = best_move(rival, world.observe(state), world.allowed(state))
            world.move(state, world.fallback(state) if move == NO_MOVE else move)
