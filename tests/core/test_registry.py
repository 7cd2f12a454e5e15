"""The example in docs/domains.md, installed as another package would be and used through the real commands."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/domains.md").read_text()


def block(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


@pytest.fixture
def run(tmp_path):
    site = tmp_path / "site"
    (site / "canvass-1.dist-info").mkdir(parents=True)
    (site / "canvass.py").write_text(block("python"))
    [(group, points)] = tomllib.loads(block("toml"))["project"]["entry-points"].items()
    (site / "canvass-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: canvass\nVersion: 1\n")
    lines = [f"[{group}]", *map(" = ".join, points.items())]
    (site / "canvass-1.dist-info/entry_points.txt").write_text("\n".join(lines))

    def run(line, typed="", status=0, installed=True):
        path = os.pathsep.join([*([str(site)] * installed), *sys.path])
        env = os.environ | {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": "1"}
        command = [sys.executable, "-m", *line.split()]
        done = subprocess.run(command, input=typed, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    return run


def edit(tmp_path, old, new):
    source = tmp_path / "site/canvass.py"
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new))


def test_the_manuals_domain_trains_chats_and_is_reviewed(run):
    shown = [run(line, "tell_story\nask 5\n") for line in block("sh").splitlines()]
    assert "tell_story" in shown[-1]
    strolling, hurried = json.loads(run("dialman evaluate mine.msgpack --dialogues 20000 --json"))
    assert (strolling["untrained_reward"], hurried["untrained_reward"]) == (5, 5)
    # The best plan is four stories and then 50, which anyone gives who has stayed. Three stories are nearly as good.
    best = (0.95**4 + 0.75**4) / 2 * 50
    assert (strolling["total_reward"] + hurried["total_reward"]) / 2 == pytest.approx(best, abs=0.6)
    reply = run("dialman chat street.toml --role canvasser --partner strolling --jsonl", "give\nask 5\n")
    _, refused, last = map(json.loads, reply.splitlines())
    assert "cannot say give" in refused["error"] and last["deal"] == {"gift": "5"}
    assert "Install the package" in run("dialman inspect mine.msgpack", status=2, installed=False)


def test_an_installed_domains_acts_are_known_to_an_import(run, tmp_path):
    (tmp_path / "street.csv").write_text(
        'speaker,act\ncanvasser,Tell Story\ncanvasser,"ask,20"\npasser-by,give\n'
    )

    def first_turn(installed):
        run("dialman corpus import street.csv -o street.jsonl", installed=installed)
        return json.loads(run("dialman replay street.jsonl --json"))["dialogues"][0]["turns"][0]["acts"]

    assert first_turn(installed=True) == ["tell_story", "ask 20"]
    assert first_turn(installed=False) == ["tell_story", "ask", "20"]


def test_an_edit_to_a_rule_or_a_constant_is_never_served_from_the_cache(run, tmp_path):
    def total():
        scores = run("dialman evaluate untrained --scenario street.toml --role canvasser --json")
        return json.loads(scores)[0]["total_reward"]

    run("dialman new street --kind canvass")
    assert total() == 5
    edit(tmp_path, "AMOUNTS = (5,", "AMOUNTS = (4,")
    assert total() == 4
    edit(tmp_path, "return amount <=", "return amount >")
    assert total() == 0
    edit(tmp_path, "@rule\n", "")
    assert "would_give" in run("dialman train street.toml --role canvasser", status=2)
