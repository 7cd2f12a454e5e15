import json

import openpyxl
import pytest
from click.testing import CliRunner

from dialman.cli import dialman
from dialman.errors import InputError


def run(*arguments):
    return CliRunner().invoke(dialman, arguments, catch_exceptions=False)


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    """Ten dialogues of five grocers. The older two argue, and the others accept."""
    monkeypatch.chdir(tmp_path)
    rows = ["dialogue,speaker,participant,age,act,text"]
    for number in range(10):
        age = 30 + 10 * (number % 5)
        rows += [f"{number},seller,,,offer low,Cold?"]
        rows += [f"{number},grocer,g{age},{age},{'provide_argument high' if age >= 60 else 'accept'},Well."]
    (tmp_path / "study.csv").write_text("\n".join(rows))
    run("corpus", "import", "study.csv", "--role", "seller=florist")


def test_stats_count_what_was_imported():
    stats = json.loads(run("corpus", "stats", "study.jsonl", "--json").stdout)
    assert (stats["dialogues"], stats["turns"], stats["participants"]) == (10, 20, 5)
    assert stats["acts"] == {"offer": 10, "accept": 6, "provide_argument": 4}
    assert {one["group"]: one["speakers"] for one in stats["groups"]} == {"age<50": 4, "age>=50": 6}
    assert "age>=50" in run("corpus", "stats", "study.jsonl").stdout


def test_a_groups_model_covers_its_own_group_best():
    groups = ["--by", "age<60", "--by", "age>=60"]
    scores = json.loads(run("corpus", "score", "study.jsonl", *groups, "--json").stdout)
    assert (scores["model"], scores["split"]) == ("linear", "participant")
    (young_on_young, young_on_old), (old_on_young, old_on_old) = scores["coverage"][0]["perplexity"]
    assert max(young_on_young, old_on_old) < min(young_on_old, old_on_young)
    assert (
        "cross-validation by participant" in run("corpus", "score", "study.jsonl", "--model", "bigram").stdout
    )


def test_an_imported_dialogue_opens_in_replay():
    first = json.loads(run("replay", "study.jsonl", "--json").stdout)["dialogues"][0]["turns"][0]
    assert (first["role"], first["acts"], first["text"]) == ("florist", ["offer low"], "Cold?")


def test_a_corpus_can_be_mapped_again():
    run("corpus", "import", "study.jsonl", "--role", "grocer=tenant", "-o", "again.jsonl")
    assert list(json.loads(run("corpus", "stats", "again.jsonl", "--json").stdout)["roles"]) == [
        "florist",
        "tenant",
    ]


def test_nothing_is_overwritten_unasked_and_inputs_never_are(tmp_path):
    assert "study-2.jsonl" in run("corpus", "import", "study.csv").stdout
    before = (tmp_path / "study.csv").read_bytes()
    for path in ("study.csv", "."):
        with pytest.raises(InputError, match="left as it is"):
            run("corpus", "import", path, "-o", "study.csv")
    assert (tmp_path / "study.csv").read_bytes() == before


def test_a_folders_earlier_imports_do_not_double_it():
    for _ in range(2):
        found = json.loads(run("corpus", "import", ".", "--json").stdout)
        assert found["dialogues"] == 10


def test_a_hidden_sheet_is_reported_and_a_visible_copy_too(tmp_path):
    book = openpyxl.Workbook()
    for row in [("dialogue", "speaker", "act"), (1, "a", "offer"), (1, "b", "accept")]:
        book.active.append(row)
    for state, dialogues, finding in [("hidden", 1, "Hidden sheets"), ("visible", 2, "stand twice")]:
        book.copy_worksheet(book.active).sheet_state = state
        book.save(tmp_path / "book.xlsx")
        result = run("corpus", "import", "book.xlsx", "--json")
        assert json.loads(result.stdout)["dialogues"] == dialogues
        assert finding in result.stderr
