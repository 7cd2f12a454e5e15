import json
import socket
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

import dialman
from dialman import Conversation, InputError, LanguageModel
from dialman.cli import dialman as command
from dialman.runtime.model import interpreter, settings
from tests.runtime.model.mock_server import serving

KEY = "sk-distinctive-7741"
LINES = ("My stock wilts in the cold, you see", "offer high", "How about high?")
SEATS = {"role": "grocer", "first": "grocer", "seed": 1}
CHAT = ["chat", "temperature", "--role", "grocer", "--first", "grocer", "--seed", "1"]
FAULTS = {
    "401": (lambda handler: handler.send(401, f"bad key {KEY}".encode()), "DIALMAN_LLM_KEY"),
    "404": (lambda handler: handler.send(404), "404"),
    "500": (lambda handler: handler.send(500), "500"),
    "page": (lambda handler: handler.send(200, b"<html>\xff"), "not the JSON"),
    "no choices": (lambda handler: handler.send(200, b'{"choices": []}'), "not the JSON"),
    "prose": (lambda handler: handler.complete("Sure! \x1b[2J"), "not the JSON"),
    "no content": (lambda handler: handler.complete(None), "not the JSON"),
    "surrogate": (lambda handler: handler.complete('{"acts": [{"act": "\ud800"}]}'), "not the JSON"),
    "deep": (lambda handler: handler.complete('{"x": ' + "[" * 100_000 + "}"), "not the JSON"),
    "cut off": (lambda handler: handler.complete("{", "length"), "did not finish"),
    "echo": (lambda handler: handler.complete(json.dumps({"acts": [{"act": KEY}]})), "repeated the key"),
    "huge": (lambda handler: handler.send(200, b" " * 5_000_000), "bytes"),
    "hang up": (lambda handler: None, "could not be reached"),
    "silence": (lambda handler: handler.server.ended.wait(), "took over"),
    "dripping body": (lambda handler: handler.drip(b"HTTP/1.0 200 OK\r\n\r\n"), "took over"),
    "dripping header": (lambda handler: handler.drip(b"HTTP/1.0 200 OK\r\nX: "), "took over"),
}


def replies(model=None, **options):
    with Conversation("temperature", language_model=model, **SEATS, **options) as talk:
        return [dict(talk.say(line)) for line in LINES], talk.notes


@pytest.mark.parametrize(("fault", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_broken_server_costs_one_notice_one_wait_and_no_turn(
    server, fault, cause, monkeypatch, tmp_path, caplog
):
    monkeypatch.setenv(settings.KEY, KEY)
    caplog.set_level("DEBUG")
    server.fault, log = fault, tmp_path / "talk.jsonl"
    model = server.model(0.3 if cause == "took over" else 10)
    said, [note] = replies(model, log=log)
    assert said == replies()[0]
    assert cause in note
    assert server.keys == [f"Bearer {KEY}"]
    assert KEY not in note + log.read_text() + repr(model) + caplog.text


def test_a_refused_connection_costs_one_notice():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        said, [note] = replies(LanguageModel(f"http://127.0.0.1:{unheard.getsockname()[1]}", "mock"))
    assert said == replies()[0]
    assert "could not be reached" in note


def test_a_redirect_is_not_followed(server, monkeypatch):
    monkeypatch.setenv(settings.KEY, KEY)
    with serving() as other:
        server.fault = lambda handler: handler.send(307, Location=f"{other.url}/chat/completions")
        _, [note] = replies(server.model())
        assert "redirect" in note
        assert other.requests == []


def test_a_key_that_no_header_can_hold_is_neither_sent_nor_shown(server, monkeypatch):
    monkeypatch.setenv(settings.KEY, f"{KEY}\nX: y")
    _, [note] = replies(server.model())
    assert KEY not in note
    assert server.requests == []


def test_a_server_that_comes_back_is_used_again_without_a_wait(server, monkeypatch):
    monkeypatch.setattr(interpreter, "FIRST_REST", 0)
    server.fault = FAULTS["500"][0]
    talk = Conversation("temperature", language_model=server.model(), **SEATS)
    talk.say("offer high")
    server.fault = None
    server.open.clear()
    assert "Hmm." not in talk.say("offer high").text  # the server has not answered yet
    server.open.set()
    for _ in range(200):
        talk.undo()
        if "Hmm." in (text := talk.say("offer high").text):
            break
        time.sleep(0.02)
    assert "Hmm." in text
    assert len(talk.notes) == 1


@pytest.mark.parametrize("url", ["http://h:1", "http://h:1/v1/", "http://h:1/v1/chat/completions"])
def test_an_address_may_be_written_in_the_usual_ways(url):
    assert LanguageModel(url, "m").endpoint == "http://h:1/v1/chat/completions"


@pytest.mark.parametrize(
    "arguments",
    [
        *((url, "m") for url in (f"http://me:{KEY}@h", f"http://h/?key={KEY}", KEY, "http://h:x", "ftp://h")),
        ("http://h", ""),
        ("http://h", None),
        *(("http://h", "m", timeout) for timeout in (0, float("nan"), 1e9, "3")),
    ],
)
def test_bad_settings_are_refused_without_repeating_the_address(arguments):
    with pytest.raises(InputError) as refusal:
        LanguageModel(*arguments)
    assert KEY not in str(refusal.value)


def chat(*options, typed="offer high\n"):
    return CliRunner().invoke(command, [*CHAT, "--no-log", *options], input=typed)


@pytest.mark.parametrize("interface", ["--plain", "--jsonl"])
def test_the_line_interfaces_use_the_model_and_give_notice_apart(server, interface):
    options = [interface, "--llm", server.url, "--llm-model", "mock"]
    assert "Hmm." in chat(*options).stdout
    server.fault = FAULTS["500"][0]
    result = chat(*options, typed="offer high\n" * 3)
    assert result.stdout == chat(interface, typed="offer high\n" * 3).stdout
    assert result.stderr.count("status 500") == 1


def test_the_environment_switches_on_the_command_and_never_a_program(server, monkeypatch):
    monkeypatch.setenv(settings.URL, server.url)
    assert "--llm-model" in str(chat().exception)
    monkeypatch.setenv(settings.MODEL, "mock")
    assert chat("--no-llm").exit_code == 0
    replies()
    dialman.watch("temperature", player="altruist", seed=1)
    assert server.requests == []
    assert "Hmm." in chat().stdout


def test_a_log_holds_what_was_said_and_needs_no_server(server, tmp_path):
    log = tmp_path / "talk.jsonl"
    said, _ = replies(server.model(), log=log)
    server.requests.clear()
    assert str(server.server_port) + "/" not in log.read_text()
    assert said[0]["text"] in CliRunner().invoke(command, ["replay", str(log), "--json"]).stdout
    with Conversation.resume(log) as talk:
        assert talk.opening.text == said[-1]["text"]
        assert "Hmm." not in talk.say("offer high").text
    assert server.requests == []
    with Conversation.resume(log, language_model=server.model()) as talk:
        assert "Hmm." in talk.say("offer high").text


def test_the_http_library_is_not_loaded_without_a_model():
    code = "import sys, dialman; dialman.Conversation('temperature').say('pass'); print('urllib3' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
