import pytest

from dialman.acts import RELEASE_TURN, parse_turn
from dialman.core.dialogue import Setup
from dialman.core.domain import Occupant
from dialman.scenarios import load_scenario


@pytest.fixture(scope="session")
def appointment():
    return load_scenario("appointment")


@pytest.fixture(scope="session")
def play(appointment):
    """The dialogue after typed turns, the receptionist's first."""

    def play(*turns, scenario=appointment, seed=0, **settings):
        match = scenario.match([Occupant(scenario.settled(settings)), Occupant(scenario.settled({}))])
        dialogue = scenario.start(match, Setup(seed))
        for turn in turns:
            for act in parse_turn(turn):
                dialogue.perform(dialogue.resolve(act))
            dialogue.perform(RELEASE_TURN)
        return dialogue

    return play
