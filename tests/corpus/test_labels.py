"""Labels, however they were written."""

import openpyxl
import pytest

from dialman.core.registry import act_kinds
from dialman.corpus.importing import Import


@pytest.mark.parametrize(
    ("written", "acts"),
    [
        ("tell(price=1;2)", ["tell price=1-2"]),
        ("tell(food=thai; area=north); greet", ["tell food=thai area=north", "greet"]),
        ("ask(food;area)", ["ask food area"]),
        ({"type": "tell", "slot": "food"}, ["tell food"]),
        (["greet", {"act": "tell", "slots": {"food": "thai"}}], ["greet", "tell food=thai"]),
        ([["tell", "food", "thai"]], ["tell food=thai"]),
        (["greet", {"food": "thai"}], ["greet"]),
    ],
)
def test_acts_keep_their_arguments(imported, written, acts):
    found = imported([{"dialogue": 1, "speaker": "a", "acts": written}], "study.json")
    assert found.dialogues[0].turns[0].acts == acts
    assert ("could not be read" in str(found.findings.lines())) == (acts == ["greet"])


def test_tags_that_differ_only_in_case_are_reported(imported):
    (finding,) = imported("dialogue,speaker,act\n1,a,Q\n1,b,q\n1,a,Greet\n1,b,greet").findings.lines()
    assert finding.endswith("(1): study.csv, line 3 ('Q' and 'q')")


def test_broken_cells_are_reported_by_name(tmp_path):
    book = openpyxl.Workbook()
    for row in ("dialogue speaker act", "1 a greet", "1 b =C2", "#REF! a thank"):
        book.active.append(row.split())
    book.save(tmp_path / "study.xlsx")
    (found := Import(act_kinds())).read(tmp_path / "study.xlsx")
    assert "cell C3; study.xlsx, sheet Sheet, cell A4" in found.findings.lines()[0]
