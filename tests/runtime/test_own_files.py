"""A log or a policy finds the user's own corpus and policy by content, from any folder, and holds no path."""

import json
import os
import shutil
from pathlib import Path

import pytest

from dialman import Conversation, InputError
from dialman.files import shipped_folder
from dialman.policy.file import load_policy, save_policy
from dialman.runtime import partners
from dialman.runtime.replay import open_log
from dialman.scenarios import load_scenario
from dialman.users.own_corpus import shareable

CORPUS, OTHER = (shipped_folder("corpora") / f"temperature{end}.jsonl" for end in ("", "-reversed"))


@pytest.fixture
def study(tmp_path, monkeypatch):
    """A folder with a corpus. The current folder is another, with other content under the same name."""
    for folder, corpus in (("alice", CORPUS), ("elsewhere", OTHER)):
        (tmp_path / folder).mkdir()
        shutil.copy(corpus, tmp_path / folder / "calls.jsonl")
    monkeypatch.chdir(tmp_path / "elsewhere")
    return tmp_path / "alice"


def scenario_in(folder, corpus="calls.jsonl"):
    lines = (shipped_folder("scenarios") / "temperature.toml").read_text().splitlines()
    kept = [line for line in lines if not line.startswith(("corpus", "test_corpus"))]
    (folder / "mine.toml").write_text("\n".join([f"corpus = '{corpus}'", *kept]))
    return load_scenario(folder / "mine.toml")


def logged(scenario, partner="individualist", path="talk.jsonl"):
    with Conversation(scenario, partner=partner, first="grocer", seed=1, log=path) as talk:
        talk.say("offer high")
    return Path(path)


def corpus_of(log, **options):
    return Path(open_log(log, **options).scenario.corpus(testing=True))


@pytest.mark.parametrize("name", ["calls.jsonl", "../alice/calls.jsonl", "{study}/calls.jsonl"])
def test_logs_and_policies_find_the_corpus_and_do_not_say_where(study, name):
    scenario = scenario_in(study, name.format(study=study))
    policy = load_policy("temperature-florist")
    policy.scenario = scenario
    save_policy(policy, "mine.msgpack")
    log = logged(scenario)
    assert corpus_of(log).samefile(study / "calls.jsonl")
    assert Path(load_policy("mine.msgpack").scenario.corpus(testing=True)).samefile(study / "calls.jsonl")
    assert b"alice" not in log.read_bytes() + Path("mine.msgpack").read_bytes()
    assert open_log(log).scenario.fingerprint == scenario.fingerprint


def test_a_changed_or_moved_corpus_is_refused_until_it_is_named(study):
    log = logged(scenario_in(study), path=study.parent / "talk.jsonl")
    (study / "calls.jsonl").rename(study / "moved.jsonl")
    with pytest.raises(InputError, match=r"'calls.jsonl', which was not found.*--corpus"):
        Conversation.resume(log)
    shutil.copy(OTHER, study / "calls.jsonl")
    with pytest.raises(InputError, match="other content"):
        Conversation.resume(log)
    assert open_log(log).steps(0)
    assert "is not the corpus" in open_log(log, corpus="calls.jsonl").notes[0]
    with Conversation.resume(log, corpus=study / "moved.jsonl") as talk:
        assert talk.notes == []
    assert corpus_of(log) == study / "moved.jsonl"


def test_another_user_finds_the_corpus_above_the_log(study, monkeypatch):
    (study / "logs").mkdir()
    log = logged(scenario_in(study), path=study / "logs" / "talk.jsonl")
    monkeypatch.setenv("XDG_DATA_HOME", str(study.parent / "bob"))
    assert corpus_of(log) == study / "calls.jsonl"


def test_a_log_without_a_checksum_uses_only_the_corpus_beside_it_and_says_so(study, caplog):
    log = logged(scenario_in(study), path=study / "talk.jsonl")
    header, *rest = map(json.loads, log.read_text().splitlines())
    del header["scenario"]["corpus_checksums"]
    log.write_text("".join(f"{json.dumps(line)}\n" for line in (header, *rest)))
    assert corpus_of(log) == study / "calls.jsonl"
    assert "unchecked" in caplog.text
    (study / "calls.jsonl").unlink()
    with pytest.raises(InputError, match="not found"):
        corpus_of(log)


def test_a_scenario_never_takes_its_corpus_from_the_current_folder(study):
    (study / "calls.jsonl").unlink()
    with pytest.raises(InputError, match="in the scenario's folder"):
        scenario_in(study).corpus(testing=False)


@pytest.mark.parametrize(
    ("written", "kept"),
    [("data/a.jsonl", "data/a.jsonl"), (r"C:\Users\al\a.jsonl", "a.jsonl"), ("/home/al/casino", "./casino")],
)
def test_only_the_path_within_the_scenarios_folder_is_kept(written, kept):
    assert shareable(written) == kept


def test_resuming_finds_the_policy_where_it_was_or_beside_the_log(study, monkeypatch):
    shutil.copy(shipped_folder("policies") / "temperature-florist.msgpack", study / "mine.msgpack")
    log = logged("temperature", partner=study / "mine.msgpack")
    assert b"alice" not in log.read_bytes()
    assert Conversation.resume(log, new_log=False).session.name(0) == "mine"
    monkeypatch.setenv("XDG_DATA_HOME", str(study.parent / "bob"))
    assert Conversation.resume(shutil.copy(log, study), new_log=False).session.name(0) == "mine"


def test_python_resumes_in_place_and_plays_on_from_a_turn(study):
    log = logged("temperature")
    with Conversation.resume(log) as talk:
        assert talk.opening.acts == open_log(log).dialogues[0].turns[-1].acts
        talk.say("offer middle")
    assert open_log(log).dialogues[0].turns[2].acts == ["offer middle"]
    before = log.read_bytes()
    with Conversation.resume(log, from_turn=3, new_log="again.jsonl") as talk:
        assert len(talk.session.turns) == 2
    assert open_log("again.jsonl").dialogues[0].turns == open_log(log).dialogues[0].turns[:2]
    assert log.read_bytes() == before


def test_a_cached_partner_lasts_only_as_long_as_its_corpus_folder_and_code(study, monkeypatch):
    (study / "calls").mkdir()
    part = (study / "calls.jsonl").rename(study / "calls" / "1.jsonl")
    scenario = scenario_in(study, "calls")
    quick = scenario.recipe(0, "paper").changed(dialogues=10)
    monkeypatch.setattr(scenario, "recipe", lambda side, preset: quick)
    monkeypatch.setattr(partners, "cache_folder", lambda: study / "cache")
    monkeypatch.setattr(partners, "MOST_CACHED", 1)
    partners.default_policy(scenario, 0)
    os.utime(part, (1, 1))
    assert partners.ready_policy(scenario, 0)
    shutil.copy(OTHER, part)
    assert partners.ready_policy(scenario, 0) is None
    partners.default_policy(scenario, 0)
    assert len(list((study / "cache").rglob("*.msgpack"))) == 1
    assert partners.ready_policy(scenario, 0)
    monkeypatch.setattr(partners, "_code_digest", lambda: "another release")
    assert partners.ready_policy(scenario, 0) is None
