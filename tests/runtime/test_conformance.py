"""What the runtime needs of a scenario. Every shipped one is held to it.

After changing rules or policies on purpose, write the playthroughs again with:
    python tests/runtime/test_conformance.py
"""

import random
from functools import cache
from pathlib import Path

import pytest

from dialman import InputError
from dialman.acts import RELEASE_TURN
from dialman.runtime.completion import suggest
from dialman.runtime.opening import open_session
from dialman.runtime.partners import seat
from dialman.runtime.replay import replayed
from dialman.scenarios import load_scenario, scenario_names

PLAYTHROUGHS = Path(__file__).parent / "playthroughs"
MOST_TURNS = 300
every_scenario = pytest.mark.parametrize("name", scenario_names())
scenario_named = cache(load_scenario)


@cache
def default_player(name, side):
    return seat(None, scenario_named(name), side)


def watched(name, players, seed):
    scenario = scenario_named(name)
    return open_session(
        scenario, role=scenario.roles[1], partner=players[0], player=players[1], seed=seed, log=False
    )


def played_out(session):
    while not session.done:
        session.step()
        assert len(session.turns) < MOST_TURNS
    return session


def visible(dialogue):
    """All that a person, a policy or a score can tell of a state."""
    sides = [(dialogue.facts(side), dialogue.mind(side), dialogue.score(side)) for side in (0, 1)]
    return dialogue.speaker, dialogue.over, dialogue.deal(), dialogue.state, dialogue.position.secrets, sides


def assert_replays(session):
    steps = replayed(session.scenario, session.transcript)
    assert visible(steps[-1].after) == visible(session.dialogue)
    return steps


@every_scenario
def test_every_pairing_ends_and_replays_to_the_same_state(name):
    scenario = scenario_named(name)
    sides = [[default_player(name, side), *scenario.profiles(side)[:3]] for side in (0, 1)]
    for seed, players in enumerate((first, second) for first in sides[0] for second in sides[1]):
        session = played_out(watched(name, players, seed))
        for step in assert_replays(session):
            player = session.players[step.before.speaker]
            if player.seat.kind == "policy":
                assert step.act == RELEASE_TURN or step.before.refusal(step.act) is None
        for turn in session.turns:
            assert turn.said
        assert session.dialogue.ending()


@every_scenario
@pytest.mark.parametrize("side", [0, 1])
def test_a_person_who_follows_completion_reaches_an_end(name, side):
    scenario, rng = scenario_named(name), random.Random(0)
    session = open_session(
        scenario, role=scenario.roles[side], partner=default_player(name, 1 - side), seed=0, log=False
    )
    for _ in range(4):
        for _ in range(10 * MOST_TURNS):
            line = ""
            while (words := suggest(session, line).words) and (not line or rng.random() < 0.8):
                line += f"{rng.choice(words)} "
            assert session.pending_deal or all(
                session.preview(each).problem is None for each in session.dialogue.examples()
            )
            try:
                if session.say(line).done:
                    break
            except InputError:
                assert not session.done
        assert session.done
        assert_replays(session)
        session.new()


def playthrough(name):
    """Simulated users where a side has them, so that retraining a policy changes little here."""
    scenario = scenario_named(name)
    lines = []
    for seed in range(3):
        players = [(scenario.profiles(side) or [default_player(name, side)]) for side in (0, 1)]
        session = played_out(watched(name, [each[seed % len(each)] for each in players], seed))
        scores = [session.dialogue.score(side) for side in (0, 1)]
        lines += [f"# seed {seed}: {session.name(0)} and {session.name(1)}"]
        lines += [f"{turn.role}: {'; '.join(turn.acts)}" for turn in session.turns]
        lines += [f"# deal {session.dialogue.deal()}, scores {scores[0]:g} and {scores[1]:g}", ""]
    return "\n".join(lines)


@every_scenario
def test_a_change_to_the_rules_shows_in_the_stored_playthroughs(name):
    assert playthrough(name) == (PLAYTHROUGHS / f"{name}.txt").read_text(), __doc__


if __name__ == "__main__":
    PLAYTHROUGHS.mkdir(exist_ok=True)
    for shipped in scenario_names():
        (PLAYTHROUGHS / f"{shipped}.txt").write_text(playthrough(shipped))
