import json
import signal
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest
from click.testing import CliRunner

from dialman import InputError
from dialman.cli import COMMANDS, dialman
from dialman.policy.file import load_policy

PAPER = "train temperature --role Florist --preset paper"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    result = CliRunner().invoke(dialman, line, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_train_then_evaluate_then_inspect():
    assert "temperature-florist.msgpack" in run(f"{PAPER} --against collectivist")
    scores = json.loads(
        run("evaluate temperature-florist.msgpack --against individualist,collectivist --json")
    )
    assert [score["against"] for score in scores] == ["individualist", "collectivist"]
    # The paper's F(GC) rows: it collapses against the individualist, and settles with the collectivist.
    assert scores[0]["total_reward"] < -400 < 200 < scores[1]["total_reward"] < scores[1]["ceiling"] + 5
    assert "Lead over" in run("evaluate temperature-florist temperature-florist.msgpack --no-ceiling")
    assert json.loads(run("inspect temperature-florist.msgpack --json"))["states"] == 4374
    assert "SARSA(λ) from 20,000 dialogues" in run("inspect temperature-florist.msgpack")


def test_the_default_name_loses_no_earlier_policy():
    for seed in (1, 1, 2):
        run(f"{PAPER} --seed {seed}")
    seeds = {path.stem: load_policy(path).training.seed for path in Path().glob("*.msgpack")}
    assert seeds == {"temperature-florist": 2, "temperature-florist-earlier": 1}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o notes.txt", "not a policy"),
        ("-o nowhere/p.msgpack", "Cannot write"),
        ("--against egoist", "individualist, collectivist, altruist"),
        ("--dialogues 0", "from 1 to"),
        ("--seed -1", "seed must be"),
        ("--exploration nan", "from 0 to 1"),
        ("--set colour=red", "no setting"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(options, cause):
    Path("notes.txt").write_text("mine")
    with pytest.raises(InputError, match=cause):
        run(f"{PAPER} {options}")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"notes.txt": "mine"}


def test_ctrl_c_keeps_what_was_learned_beside_the_existing_file():
    run(f"{PAPER} -o p.msgpack")
    before = Path("p.msgpack").read_bytes()
    command = ["-m", "dialman", *PAPER.split(), "--dialogues", "1000000000", "-o", "p.msgpack"]
    child = pexpect.spawn(sys.executable, command, timeout=120)
    child.expect("dialogues, reward")
    child.kill(signal.SIGINT)
    child.expect(pexpect.EOF)
    assert child.wait() == 130
    assert Path("p.msgpack").read_bytes() == before
    assert 0 < load_policy("p-2.msgpack").training.dialogues < 1_000_000_000


def test_bad_input_is_one_line_and_status_2():
    done = subprocess.run(
        [sys.executable, "-m", "dialman", "inspect", "gone"], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_commands_help_has_an_example(command):
    assert f"dialman {command}" in run(f"{command} --help").partition("Example")[2]
