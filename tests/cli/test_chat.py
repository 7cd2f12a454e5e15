import json
import os
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from dialman import InputError
from dialman.cli import dialman
from dialman.runtime.replay import open_log

COMMAND = [sys.executable, "-m", "dialman"]
STUBBORN = ["temperature", "--partner", "individualist", "--first", "grocer", "--seed", "1"]


def run(*arguments, typed=""):
    result = CliRunner().invoke(dialman, list(map(str, arguments)), input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def objects(*arguments, typed=""):
    return [json.loads(line) for line in run("chat", *arguments, "--jsonl", typed=typed).splitlines()]


def test_jsonl_answers_each_line_until_quit():
    typed = "accept\noffer high\n/undo\noffer low\noffer low\n\n/NEW\n/quit\noffer low\n"
    opening, refused, answer, undone, closed, late, blank, fresh = objects(*STUBBORN, typed=typed)
    assert opening == undone == fresh == {"acts": [], "text": "", "done": False, "deal": None}
    assert list(refused) == list(late) == list(blank) == ["error"]
    assert answer["acts"] and answer["text"] and not answer["done"]
    assert (closed["done"], closed["deal"]) == (True, {"temperature": "low"})


def test_jsonl_takes_lines_as_other_systems_write_them():
    typed = b"\xef\xbb\xbfacknowledge\r\n" + b"x" * 100_000 + b"\noffer \xff\x1b[2J\racknowledge"
    replies = objects(*STUBBORN, typed=typed)
    assert ["error" in reply for reply in replies] == [False, False, True, True, False]
    assert "\x1b" not in replies[3]["error"]


def test_watching_writes_each_turn():
    turns = objects("--player", "altruist", "--partner", "collectivist", "--first", "florist", "--seed", "1")
    assert [turn["role"] for turn in turns[:2]] == ["florist", "grocer"]
    assert [turn["done"] for turn in turns] == [False] * (len(turns) - 1) + [True]


def test_plain_mode_is_chosen_without_a_terminal():
    typed = "/help\nofer high\noffer high\n/mind\n/hint\n/undo\n/dance\noffer low\n/review\n/new"
    shown = run("chat", *STUBBORN, typed=typed)
    expected = ["You are the grocer", "/review ", "Did you mean offer high", "[offer high]", "Supports: low"]
    expected += [
        "Best moves",
        "taken back",
        "no command",
        "Agreed on a low",
        "review for grocer",
        "You are the",
    ]
    for words in expected:
        assert words in shown
        shown = shown.partition(words)[2]


def test_a_hidden_partners_mind_stays_hidden():
    shown = run("chat", "--partner", "hidden", typed="/mind\n")
    assert "hidden until" in shown
    assert "Profile" not in shown


def test_replay_opens_the_latest_log():
    replies = objects("--first", "florist", "--seed", "1", typed="offer low\n")
    (dialogue,) = json.loads(run("replay", "--json"))["dialogues"]
    assert dialogue["deal"] == replies[-1]["deal"] == {"temperature": "low"}
    assert dialogue["turns"][0] == {"role": "florist", "acts": replies[0]["acts"], "text": replies[0]["text"]}
    shown = run("replay", "--policy", "temperature-grocer")
    for words in (
        "Q-values: ",
        "State: ",
        "Offer: low, from grocer",
        "temperature-grocer would say",
        "Agreed",
    ):
        assert words in shown


def test_replay_shows_a_logs_text_harmlessly(tmp_path):
    path = tmp_path / "log.jsonl"
    objects(*STUBBORN, "--log", path, typed="offer high\n")
    path.write_text(path.read_text().replace('"text":["', '"text":["[/]\\u001b[2J\\u202e'))
    shown = run("replay", path)
    assert "[/]\ufffd[2J\ufffd" in shown


def test_resume_and_from(tmp_path):
    first, second = tmp_path / "first.jsonl", tmp_path / "second.jsonl"
    replies = objects(*STUBBORN, "--log", first, typed="offer high\nacknowledge\n")
    assert objects("--resume", first, typed="offer low\n")[0] == replies[2]
    assert objects("--resume", first, "--from", 3, "--log", second)[0] == replies[1]
    assert open_log(second).dialogues[0].turns == open_log(first).dialogues[0].turns[:2]


@pytest.mark.parametrize(
    "arguments",
    [
        "chat --plain --jsonl",
        "chat --log x --no-log",
        "chat --from 2",
        "chat --resume x --seed 1",
        "replay x.jsonl",
    ],
)
def test_options_that_cannot_work_are_refused(arguments):
    with pytest.raises(InputError):
        run(*arguments.split())


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs kill -9")
def test_an_answered_turn_survives_a_kill_and_numba_is_never_imported(tmp_path):
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    with (tmp_path / "imports").open("w") as imports:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": imports}
        with subprocess.Popen([*COMMAND, "chat", "--jsonl"], **pipes, env=environment, text=True) as chat:
            print("it is too cold for my customers", file=chat.stdin, flush=True)
            _, answer = chat.stdout.readline(), json.loads(chat.stdout.readline())
            chat.kill()
        replay = subprocess.run(
            [*COMMAND, "replay", "--policy", "temperature-grocer"], **pipes, env=environment
        )
    assert answer["text"].split(".")[0].encode() in replay.stdout
    imported = (tmp_path / "imports").read_text()
    assert "dialman.runtime.session" in imported
    assert "numba" not in imported
    assert "textual" not in imported


def test_plain_mode_completes_in_a_terminal():
    pexpect = pytest.importorskip("pexpect")
    environment = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    chat = pexpect.spawn(
        COMMAND[0], [*COMMAND[1:], "chat", *STUBBORN, "--plain"], env=environment, timeout=60
    )
    chat.expect("grocer>")
    chat.send("offer l")
    chat.expect("low")  # the menu
    chat.send("\t\r")
    chat.expect("Agreed on a low")
    chat.expect("grocer>")
    chat.sendeof()
    chat.expect(pexpect.EOF)
    chat.close()
    assert chat.exitstatus == 0
