import pytest

from dialman import Conversation
from dialman.core.registry import new_scenario
from dialman.scenarios import load_scenario

TODAY = "2027-01-04"  # a Monday


@pytest.fixture
def salon(tmp_path):
    (tmp_path / "salon.toml").write_bytes(new_scenario("booking"))
    return load_scenario(tmp_path / "salon.toml")


@pytest.fixture
def call(salon):
    """A conversation after these lines, with its last reply as `last`."""

    def call(*lines, scenario=salon, **options):
        talk = Conversation(scenario, **{"partner": "flexible", "today": TODAY, "seed": 1, **options})
        for line in lines:
            talk.last = talk.say(line)
        return talk

    return call
