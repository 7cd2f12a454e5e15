"""Files that version 0.1 wrote. Later releases must still open them, so never write them again: add more."""

import json
import shutil
from pathlib import Path

import pytest

import dialman
from dialman.policy.file import load_policy
from dialman.review.case import Case
from dialman.review.first_look import first_look
from dialman.runtime.replay import open_log
from dialman.runtime.resuming import Sequel, resume
from dialman.scenarios import load_scenario

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize(
    ("name", "deal"),
    [
        ("temperature", {"temperature": "low"}),
        ("campsite", {"food": "3", "water": "0", "firewood": "2"}),
        ("lease", {"rent": "low", "term": "long"}),
        ("appointment", {"professional": "physiotherapist", "half_day": "monday-am", "time": "09:30"}),
    ],
)
def test_a_log_still_replays_to_its_deal(name, deal):
    assert open_log(SAMPLES / f"{name}.jsonl").steps(0)[-1].after.deal() == deal


def test_a_corpus_still_opens():
    acts = [str(step.act) for step in open_log(SAMPLES / "corpus.jsonl").steps(0)]
    assert acts == ["offer low", "reject", "offer middle", "accept"]


def test_a_policy_still_plays():
    policy = load_policy(SAMPLES / "policy.msgpack")
    assert (policy.role, policy.training.dialogues, policy.spaces.rows) == ("florist", 100, 4374)
    assert dialman.Conversation(policy, first="florist", seed=0).opening.acts


@pytest.mark.parametrize("name", ["temperature", "lease", "appointment"])
def test_a_policy_of_each_kind_still_opens_with_what_it_learned(name):
    policy = load_policy(SAMPLES / f"{name}.msgpack")
    assert (policy.scenario.name, policy.training.dialogues) == (name, 200)
    assert policy.visits.sum() >= 200
    assert dialman.Conversation(policy, first=policy.role, seed=0).opening.acts


def test_a_scenario_still_loads():
    assert load_scenario(SAMPLES / "lease.toml").roles == ("tenant", "landlord")


def test_a_trading_log_keeps_its_own_states_and_q_values():
    path = SAMPLES / "job-offer.jsonl"
    lines = map(json.loads, path.read_text("utf-8").splitlines())
    stored = [decision for line in lines for decision in line.get("decisions", ())]
    log = open_log(path)
    decisions = {id(step.decision): step.decision for step in log.steps(0) if step.decision}.values()
    assert stored[0]["move"] == "hold"  # a move that no longer exists
    assert [(each.state, each.values) for each in decisions] == [
        (each["state"], each["values"]) for each in stored
    ]
    assert "worth 8 points to you" in first_look(Case.from_log(log, 0)).feedback.went


def test_an_unfinished_trading_log_goes_on_with_todays_partner():
    with resume(open_log(SAMPLES / "job-offer-unfinished.jsonl"), Sequel(to=False)) as session:
        assert "not the one in the log" in session.notes[0]
        assert session.say("reject").acts[-1].startswith("offer")


def test_a_policy_whose_moves_are_gone_is_trained_again_once_and_left_as_it_is(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("dialman.training.migration.cache_folder", lambda: tmp_path)
    path = Path(shutil.copy(SAMPLES / "lease.msgpack", tmp_path))
    first, second = load_policy(path), load_policy(path)
    assert ["being trained" in message for message in caplog.messages] == [True, False]
    assert "trained again" in second.note
    assert first.fingerprint == second.fingerprint
    assert path.read_bytes() == (SAMPLES / "lease.msgpack").read_bytes()
