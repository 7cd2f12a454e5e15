import pytest

from dialman.acts import parse_turn
from dialman.corpus.format import Seat
from dialman.runtime.opening import open_session
from dialman.runtime.seats import Player


class Scripted(Player):
    """Says its lines in order, whatever it hears, and then passes."""

    def __init__(self, lines):
        super().__init__(Seat("function", "scripted"))
        self.lines = list(lines)

    def speak(self, draft, seed):
        line = self.lines.pop(0) if self.lines else ""
        for act in parse_turn(f"{line}; release_turn"):
            draft.make(draft.dialogue.resolve(act))


@pytest.fixture
def facing():
    """Opens a session in which the person speaks first, to a partner with a script."""
    sessions = []

    def opened(*lines, scenario="temperature", role="grocer", **options):
        options = {"first": role, "seed": 1, "log": False, **options}
        sessions.append(open_session(scenario, role=role, partner=Scripted(lines), **options))
        return sessions[-1]

    yield opened
    for session in sessions:
        session.close()
