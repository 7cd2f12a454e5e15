"""Any agent in any seat."""

import csv
import json
import os
import sys
from statistics import fmean

import gymnasium
import pytest
from click.testing import CliRunner

import dialman
import dialman.gym
from dialman import InputError
from dialman.cli import dialman as command

BOT = """
def agreeable(state, moves):
    return next(move for move in ["accept", "offer middle", "release_turn", *moves] if move in moves)

def broken(state, moves):
    raise ZeroDivisionError("mine")

def rude(state, moves):
    return "shout"

number = 3
"""


@pytest.fixture(autouse=True)
def bot(tmp_path, monkeypatch):
    (tmp_path / "my_bot.py").write_text(BOT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def run(line):
    result = CliRunner().invoke(command, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_two_policies_score_what_they_score_in_chat():
    def watched(seed):
        transcript = dialman.watch("temperature", "temperature-florist", "temperature-grocer", seed=seed)
        points = {"low": 800, "middle": 400, "high": -800}[transcript.deal["temperature"]]
        return transcript.turns[0].role, points - 10 * sum(len(turn.acts) + 1 for turn in transcript.turns)

    # Both are deterministic, so only who opens can vary.
    by_opener = dict(map(watched, range(8)))
    [score] = dialman.evaluate("temperature-florist", against="temperature-grocer", dialogues=20_000)
    assert score.total_reward == pytest.approx(fmean(by_opener.values()), abs=max(2 * score.ci95, 1e-9))
    assert (score.against, score.ceiling) == ("temperature-grocer", None)


def test_untrained_is_the_script_and_the_baseline_of_every_score():
    trained, untrained = json.loads(
        run("evaluate temperature-florist untrained --against collectivist --json")
    )
    assert trained["untrained_reward"] == untrained["total_reward"] == untrained["untrained_reward"]
    assert trained["fallback_rate"] < 0.01 < 0.5 < untrained["fallback_rate"]
    assert "untrained" in run("evaluate temperature-florist --no-ceiling")


def test_a_function_and_a_profile_can_be_the_player():
    line = "evaluate --player my_bot:agreeable --player altruist --scenario temperature --role grocer --json"
    scores = json.loads(run(f"{line} --against collectivist --dialogues 200"))
    assert [(score["policy"], score["outcome_reward"]) for score in scores] == [
        ("my_bot:agreeable", 400),
        ("altruist", pytest.approx(400, abs=60)),
    ]


def test_a_policy_learns_to_exploit_a_function():
    run("train temperature --role florist --against my_bot:agreeable --dialogues 20000 -o mine.msgpack")
    [score] = dialman.evaluate("mine.msgpack", against="my_bot:agreeable", dialogues=100)
    assert dialman.load_policy("mine.msgpack").training.against == ["my_bot:agreeable"]
    assert score.total_reward > score.untrained_reward


def test_partners_of_different_kinds_are_met_equally_often():
    calls = []

    def counting(state, moves):
        calls.append(state["this turn"] == "nothing yet" and state["offer"] == "none")
        return next(move for move in ["accept", "offer middle", "release_turn", *moves] if move in moves)

    alone = dialman.train("temperature", "florist", against=counting, dialogues=3000)
    in_all, calls[:] = len(calls), []
    mixed = dialman.train(
        "temperature", "florist", against=["altruist", counting, "untrained"], dialogues=3000
    )
    assert (alone.training.against, mixed.training.against) == (
        ["counting"],
        ["altruist", "counting", "untrained"],
    )
    assert len(calls) / in_all == pytest.approx(1 / 3, abs=0.1)


@pytest.mark.parametrize(
    ("who", "error", "says"),
    [
        (
            "my_bot:broken",
            InputError,
            r"ZeroDivisionError\('mine'\) in my_bot.py, line \d+\. .* given the state",
        ),
        (lambda state, moves: 1 / 0, ZeroDivisionError, "given the state"),
        (lambda state, moves: sys.exit(0), InputError, "raised SystemExit"),
        ("my_bot:rude", InputError, "chose 'shout'"),
        ("my_bot:number", InputError, "not a function"),
        ("my_bot:missing", InputError, "Cannot load"),
        ("no_such_module:f", InputError, "Cannot load"),
        ("temperature-florist", InputError, "plays the florist, not the grocer"),
        ("shop-grocer", InputError, "does not fit"),
        ("altruits", InputError, "altruist"),
    ],
)
def test_a_partner_that_cannot_play_is_named(who, error, says):
    with pytest.raises(error, match=says):
        dialman.train("temperature", "florist", against=who, dialogues=100)
    assert dialman.evaluate("temperature-florist", against="untrained", dialogues=10)


@pytest.mark.parametrize("who", ["untrained", "my_bot:agreeable", "temperature-grocer"])
def test_chat_gymnasium_and_sweeps_take_anyone(who):
    assert dialman.watch("temperature", "untrained", who, role="florist", seed=1, log="talk.jsonl").deal
    assert dialman.review_dialogue("talk.jsonl", role="florist").steps
    env, over = gymnasium.make("dialman/temperature-v0", against=who), False
    _, info = env.reset(seed=0)
    while not over:
        _, _, over, _, info = env.step(int(info["action_mask"].argmax()))
    run(f"sweep temperature --role florist --against {who} --dialogues 50 --test-dialogues 20 -o grid.csv")
    with open("grid.csv") as file:  # noqa: PTH123
        rows = list(csv.DictReader(file))
    assert [row["tested_against"] for row in rows] == ["individualist", "collectivist", "altruist", who]
    assert all(float(row["untrained_reward"]) for row in rows)


def test_a_dialogue_with_the_untrained_partner_resumes_with_it():
    with dialman.Conversation("temperature", partner="untrained", first="grocer", log="talk.jsonl") as talk:
        talk.say("offer high")
    assert dialman.Conversation.resume("talk.jsonl").session.name(0) == "untrained"


def test_a_sweep_tells_functions_apart_and_never_trusts_an_earlier_run_of_one(monkeypatch):
    monkeypatch.setenv("eager", "0")
    monkeypatch.setenv("other", "-1")

    def picking(name):
        return lambda state, moves: moves[int(os.environ[name])]

    def totals(*partners):
        rows = dialman.sweep(
            "temperature", "florist", "s.csv", against=partners, settings={"dialogues": [200]}
        )
        return [row["total_reward"] for row in rows if row["tested_against"] == "<lambda>"]

    first, last = totals(picking("eager"), picking("other"))
    assert first != last
    monkeypatch.setenv("eager", "-1")
    assert totals(picking("eager")) == [last]


def test_namesakes_are_numbered():
    partners = [lambda state, moves: moves[0], lambda state, moves: moves[-1]]
    scores = dialman.evaluate("temperature-florist", against=partners, dialogues=10)
    assert [score.against for score in scores] == ["<lambda>", "<lambda>-2"]
