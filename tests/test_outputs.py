"""Every command that writes replaces only an earlier output of its own kind."""

import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import dialman
from dialman.cli import dialman as command
from dialman.files import shipped_folder
from dialman.review import coach
from dialman.training import train

WRITERS = {
    "policy": "train temperature --role florist --dialogues 10 -o {}",
    "corpus": "corpus import table.csv -o {}",
    "summary": "summary talk.jsonl --csv {}",
    "review": "review talk.jsonl -o {}",
    "sweep": "sweep temperature --role florist --dialogues 10 --test-dialogues 5 -o {}",
}
OUT = "out.txt"


def run(line):
    return CliRunner().invoke(command, line, catch_exceptions=False)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    """A folder with a file of each kind, named by its kind."""
    folder = tmp_path_factory.mktemp("kinds")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        Path("table.csv").write_text("dialogue,speaker,act\n1,florist,offer\n1,grocer,accept\n")
        with dialman.Conversation("temperature", first="grocer", seed=1, log="talk.jsonl") as talk:
            talk.say("offer low")
        for kind, line in WRITERS.items():
            run(line.format(OUT))
            Path(OUT).rename(kind)
        shutil.copy("talk.jsonl", "log")
        shutil.copy(shipped_folder("scenarios") / "shop.toml", "scenario")
        Path("notes").write_text("# My review for Monday\n\nExpected reward: high\n")
    return folder


@pytest.fixture(autouse=True)
def folder(samples, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(samples, tmp_path / "work"))


@pytest.mark.parametrize("writer", WRITERS)
def test_another_kind_of_file_is_refused_before_any_work(writer, monkeypatch):
    for module, name in ((train, "train"), (coach, "review"), (dialman.studies.sweep, "perform")):
        monkeypatch.delattr(module, name)
    for kind in {*WRITERS, "log", "scenario", "notes"} - {writer}:
        shutil.copy(kind, OUT)
        with pytest.raises(dialman.InputError, match=r"left as it is.*--force"):
            run(WRITERS[writer].format(OUT))
        assert Path(OUT).read_bytes() == Path(kind).read_bytes()


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("forced", [False, True])
def test_a_replaced_file_keeps_its_permissions(writer, forced):
    Path(OUT).write_bytes(Path("notes" if forced else writer).read_bytes())
    Path(OUT).chmod(0o640)
    run(WRITERS[writer].format(OUT) + " --force" * forced)
    assert Path(OUT).read_bytes() == Path(writer).read_bytes()
    assert stat.S_IMODE(Path(OUT).stat().st_mode) == 0o640


@pytest.mark.parametrize("name", ["again.md", "again.html"])
def test_a_review_replaces_a_review(name):
    assert [run(f"review talk.jsonl -o {name}").exit_code for _ in range(2)] == [0, 0]
    Path(name).write_bytes(edited := Path(name).read_bytes() + b"Well argued, Sam.\n")
    with pytest.raises(dialman.InputError, match="has been edited"):
        run(f"review talk.jsonl -o {name}")
    assert Path(name).read_bytes() == edited
    assert run(f"review talk.jsonl -o {name} --force").exit_code == 0


def test_a_read_only_file_and_a_summary_with_marks_added_are_kept():
    Path("policy").chmod(0o444)
    with pytest.raises(dialman.InputError, match="read-only"):
        dialman.save_policy(dialman.load_policy("shop-grocer"), "policy")
    Path("summary").write_bytes(Path("summary").read_bytes().replace(b"\r\n", b",mark\r\n"))
    with pytest.raises(dialman.InputError, match="left as it is"):
        dialman.summary("talk.jsonl", csv="summary")


@pytest.mark.parametrize(
    "line", ["summary talk.jsonl --csv talk.jsonl", "corpus import table.csv -o table.csv"]
)
def test_an_input_is_kept_even_when_forced(line):
    with pytest.raises(dialman.InputError, match="is an input"):
        run(f"{line} --force")


def test_python_follows_the_same_rule():
    policy = dialman.load_policy("shop-grocer")
    for write in (
        lambda **force: dialman.save_policy(policy, "notes", **force),
        lambda **force: dialman.import_corpus("table.csv", "notes", **force),
        lambda **force: dialman.summary("talk.jsonl", csv="notes", **force),
    ):
        before = Path("notes").read_bytes()
        with pytest.raises(dialman.InputError, match="force=True"):
            write()
        write(force=True)
        assert Path("notes").read_bytes() != before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train corpus --role florist", "is a corpus, not a scenario"),
        ("chat log", "is a log, not a scenario"),
        ("sweep policy", "is a policy, not a scenario"),
        ("parse table.csv", "is a table, not a scenario"),
        ("evaluate scenario", "is a scenario, not a policy"),
        ("corpus import scenario", "is a scenario, not a file of dialogues"),
        ("replay policy", "is a policy, not a dialman log"),
        ("train temperature --role florist --corpus table.csv", "dialman corpus import"),
    ],
)
def test_a_file_in_the_wrong_place_is_named_for_what_it_is(line, message):
    with pytest.raises(dialman.InputError, match=message):
        run(line)


def test_redirected_output_is_utf8_whatever_the_code_page():
    line = [sys.executable, "-m", "dialman", "inspect", "temperature-florist"]
    done = subprocess.run(line, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "λ" in done.stdout.decode()
