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


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("return 1  #", "return 9  #", "Canvasser.fallback gave move 9"),
        ("stories, 3) * 2", "stories, 3) * 20", "Canvasser.observe gave row 2"),
        (
            "else LISTEN",
            "else TELL_STORY",
            "PasserBy.speak said tell_story, which is no act of the passer-by",
        ),
        ("else LISTEN", "else GIVE", "PasserBy.speak said give where is_legal forbids it"),
        ("state.stories = state.asked = 0", "state.asked = 0", "Street keeps stories"),
        ("state.over = state.agreed or", "state.over = False  #", "Canvassing.play did not end"),
        ("@dataclass\nclass Mood", "class Mood", "Mood has fields, but is no dataclass"),
        ("(5, 20, 50)", "(5, 5, 50)", "two values that are typed alike"),
    ],
)
def test_a_newcomers_mistake_is_named_when_the_scenario_is_loaded(run, tmp_path, old, new, says):
    (tmp_path / "street.toml").write_text('kind = "canvass"')
    edit(tmp_path, old, new)
    assert says in run("dialman check street.toml", status=2)


def test_a_hint_rests_on_what_the_player_has_seen_and_on_no_secret(run, tmp_path):
    # Generosity is now 4 or 8 at the start. One who has declined 5 has 4, which a story makes 8.
    edit(tmp_path, "5 + 10 * uniform(rng)", "4.0 if uniform(rng) < 0.5 else 8.0")
    edit(tmp_path, "view.state.asked) else LEAVE", "view.state.asked) else DECLINE")
    (tmp_path / "street.toml").write_text('kind = "canvass"\nrounds = 2')
    (tmp_path / "hints.py").write_text(
        "import dialman, json\n"
        "for seed in range(6):\n"
        "    talk = dialman.Conversation('street.toml', role='canvasser', partner='strolling', seed=seed)\n"
        "    hints = [dialman.hint(talk)]\n"
        "    reply = talk.say('ask 5')\n"
        "    hints += [] if reply['done'] else [dialman.hint(talk)]\n"
        "    print(json.dumps([{option.line: option.value for option in hint.options} for hint in hints]))\n"
    )
    seen = list(map(json.loads, run("hints").splitlines()))
    assert {len(hints) for hints in seen} == {1, 2}
    assert all(hints[0] == seen[0][0] for hints in seen)
    assert seen[0][0]["tell_story"] == pytest.approx(0.95 * 5, abs=0.2)
    assert seen[0][0]["ask 5"] == pytest.approx(0.5 * 5, abs=0.7)
    assert all(set(hints[1].values()) == {0} for hints in seen if len(hints) == 2)


def test_a_sweep_is_done_again_after_the_domain_has_changed(run, tmp_path):
    (tmp_path / "street.toml").write_text('kind = "canvass"')
    line = "dialman sweep street.toml --role canvasser --dialogues 100 --test-dialogues 10 --seeds 0"
    assert "1 of 1 runs to do" in run(line) and "0 of 1 runs to do" in run(line)
    edit(tmp_path, "Go on.", "Do go on.")
    assert "1 of 1 runs to do" in run(line)
