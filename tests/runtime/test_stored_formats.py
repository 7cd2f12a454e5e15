"""Files that version 0.1 wrote. Later releases must still open them, so never write them again: add more."""

from pathlib import Path

import pytest

import dialman
from dialman.policy.file import load_policy
from dialman.runtime.replay import open_log
from dialman.scenarios import load_scenario

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize(
    ("name", "deal"),
    [
        ("temperature", {"temperature": "low"}),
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
