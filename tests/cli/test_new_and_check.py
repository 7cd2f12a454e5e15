import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import dialman
from dialman.cli import dialman as root
from dialman.core import registry
from dialman.files import shipped_folder

MANUAL = Path(__file__).parents[2] / "docs/scenarios.md"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    return CliRunner().invoke(root, line, catch_exceptions=False)


def assert_sound(name):
    result = run(["check", name])
    assert (result.exit_code, result.stderr) == (0, "")
    assert re.fullmatch(f"{re.escape(name)} is a valid .*\n", result.stdout)


@pytest.mark.parametrize("kind", [kind for kind in registry.kinds() if registry.starter(kind).exists()])
def test_a_starter_is_sound(kind):
    run(f"new mine --kind {kind}")
    assert_sound("mine.toml")
    assert dialman.load_scenario("mine.toml").data["kind"] == kind


def test_the_starters_optional_lines_are_sound():
    run("new mine")
    text = Path("mine.toml").read_text("utf-8")
    Path("full.toml").write_text(re.sub(r"(?m)^# (?=\[|[\w.]+ = )", "", text), "utf-8")
    assert_sound("full.toml")
    assert dialman.load_scenario("full.toml").data.keys() > dialman.load_scenario("mine.toml").data.keys()


@pytest.mark.parametrize("name", ["mine", "mine.toml"])
def test_new_never_overwrites(name):
    Path("mine.toml").write_text("precious")
    with pytest.raises(dialman.InputError, match="exists already"):
        run(["new", name])
    assert Path("mine.toml").read_text() == "precious"


@pytest.mark.parametrize("name", ["", ".", "folder/", "missing/mine"])
def test_new_refuses_what_is_no_file_name(name):
    with pytest.raises(dialman.InputError):
        run(["new", name])
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", [*dialman.scenario_names(), "temperature-grocer", "temperature-reversed"])
def test_what_ships_is_sound(name):
    assert_sound(name)


def test_the_scenarios_in_the_manual_are_sound():
    blocks = re.findall(r"```toml\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    smallest = blocks[0]
    for block in blocks:
        Path("doc.toml").write_text(block if block.startswith("kind") else smallest + block, "utf-8")
        assert_sound("doc.toml")


def test_mistakes_fail_and_warnings_pass():
    text = registry.starter("negotiation").read_text("utf-8")
    Path("greedy.toml").write_text(text.replace("no_deal = 25", "no_deal = 99"))
    Path("typo.toml").write_text(text.replace("rounds", "ronds").replace("[15, 0]", "[15]"))
    Path("lost.toml").write_text(text.replace("rounds = 20", 'corpus = "lost.jsonl"'))
    warned = run("check greedy.toml")
    assert warned.exit_code == 0
    assert "Warning: greedy.toml, roles: no deal can suit both sides" in warned.stdout
    failed = run("check typo.toml lost.toml absent temperature")
    assert failed.exit_code == 2
    assert failed.stdout.startswith("temperature is a valid")
    for place in ("typo.toml, ronds", "typo.toml, roles.tenant.points.term", "lost.toml, corpus", "'absent'"):
        assert place in failed.stderr


def test_policies_and_logs_are_told_by_their_content():
    Path("brain").write_bytes((shipped_folder("policies") / "temperature-florist.msgpack").read_bytes())
    dialman.watch("temperature", "altruist", "altruist", seed=1, log="talk")
    assert "policy for the florist" in run("check brain").stdout
    assert "log of temperature, with 1 dialogue." in run("check talk").stdout
    Path("brain").write_bytes(Path("brain").read_bytes()[:-9])
    Path("talk").write_text(Path("talk").read_text().replace('"acts":["', '"acts":["shout","', 1))
    assert re.fullmatch(
        r"Error: brain is truncated.*\nError: talk.*shout.*\n", run("check brain talk").stderr
    )


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_shell_completion(shell):
    result = CliRunner().invoke(
        root,
        prog_name="dialman",
        env={"_DIALMAN_COMPLETE": f"{shell}_complete", "COMP_WORDS": "dialman sweep --sch"}
        | {"COMP_CWORD": "--sch" if shell == "fish" else "2"},
    )
    assert "--scheduler" in result.stdout
