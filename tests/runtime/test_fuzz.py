import importlib
from pathlib import Path

import pytest


@pytest.mark.parametrize("target", ["policies", "logs", "scenarios", "corpora", "lines"])
def test_damaged_inputs_work_or_are_refused(target, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    outcome = importlib.import_module("fuzz").fuzz(target, range(200))
    assert not outcome.findings, "\n".join(outcome.findings.values())
    assert outcome.counts["worked"] and outcome.counts["refused"]
