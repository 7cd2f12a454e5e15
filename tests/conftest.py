import functools
import os
from pathlib import Path

import pytest
from hypothesis import settings

from dialman.acts import parse_turn
from dialman.errors import UnclearError
from dialman.language.reading import Context, Remark

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Compiled code is kept from run to run, beside the tests and away from the user's own cache.
os.environ["XDG_CACHE_HOME"] = str(Path(__file__).parent.parent / ".tests_cache")

# No test may reach the language model of whoever runs it.
for variable in [name for name in os.environ if name.startswith("DIALMAN_LLM_")]:
    del os.environ[variable]


@pytest.fixture
def server():
    """A mock of a language model's server."""
    from tests.runtime.model.mock_server import serving

    with serving() as server:
        yield server


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture(scope="session")
def read():
    """English as typed acts, or the question after a ?. The speaker is "SCENARIO ROLE", or a lexicon."""
    from dialman.domains.booking.text.english import turn as booking
    from dialman.domains.negotiation.text.english import turn as negotiation
    from dialman.scenarios import load_scenario

    @functools.cache
    def lexicon_of(name, role):
        scenario = load_scenario(name)
        return scenario.lexicon(scenario.side(role))

    def read(speaker, text, after="", own=""):
        lexicon = lexicon_of(*speaker.split()) if isinstance(speaker, str) else speaker
        reader = negotiation if "accept" in lexicon.kinds else booking
        context = Context([Remark(True, parse_turn(own)), Remark(False, parse_turn(after))])
        try:
            return "; ".join(map(str, reader.read_turn(text, lexicon, context)))
        except UnclearError as question:
            return f"? {question}"

    return read
