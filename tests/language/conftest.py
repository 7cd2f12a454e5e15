import functools

import pytest

from dialman.acts import parse_turn
from dialman.language.understand import understand
from dialman.scenarios import load_scenario


@functools.cache
def _lexicon(scenario, role):
    loaded = load_scenario(scenario)
    return loaded.lexicon(loaded.side(role))


@pytest.fixture(scope="session")
def read():
    """The acts as they are typed, or the question after a ?."""

    def read(speaker, text, after=""):
        lexicon = _lexicon(*speaker.split()) if isinstance(speaker, str) else speaker
        reading = understand(text, lexicon, parse_turn(after))
        assert bool(reading.acts) != bool(reading.question)
        return "; ".join(map(str, reading.acts)) or f"? {reading.question}"

    return read
