import copy

import pytest

from dialman.acts import RELEASE_TURN, parse_turn
from dialman.core.dialogue import Setup
from dialman.core.domain import Occupant
from dialman.core.rules import NOBODY
from dialman.scenarios import scenario_from
from dialman.users.source import UserSource

FLAT = {
    "kind": "negotiation",
    "name": "flat",
    "rounds": 12,
    "issues": {"rent": ["low", "middle", "high"], "term": ["short", "long"], "pets": ["yes", "cats", "no"]},
    "roles": {
        "tenant": {"no_deal": 25, "points": {"rent": [50, 25, 0], "term": [20, 0], "pets": [30, 20, 0]}},
        "landlord": {"no_deal": 20, "points": {"rent": [0, 20, 30], "term": [0, 60], "pets": [0, 5, 10]}},
    },
}


@pytest.fixture(scope="session")
def flat():
    """Makes a small scenario, with top-level fields or the landlord's role replaced."""

    def make(landlord=None, **fields):
        data = copy.deepcopy(FLAT) | fields
        data["roles"]["landlord"] |= landlord or {}
        return scenario_from(data, "flat")

    return make


@pytest.fixture(scope="session")
def begin():
    """Starts a dialogue. `side` has `character`, and side 1 is simulated if it has a `profile`."""

    def start(
        scenario, first=1, profile=None, seed=0, character="individualist", priorities=((), ()), side=0
    ):
        settings = (scenario.settled({"character": character}), scenario.settled({}))[:: 1 - 2 * side]
        number = scenario.profiles(1).index(profile) if profile else NOBODY
        occupants = [Occupant(settings[0]), Occupant(settings[1], number)]
        match = scenario.match(occupants, UserSource("casino") if profile else None)
        return scenario.start(match, Setup(seed, first, priorities))

    return start


@pytest.fixture(scope="session")
def say():
    """Makes a whole typed turn for the speaker."""

    def turn(dialogue, line):
        side = dialogue.speaker
        for act in [*map(dialogue.resolve, parse_turn(line)), RELEASE_TURN]:
            if not dialogue.over and dialogue.speaker == side:
                dialogue.perform(act)

    return turn
