"""The rows of a class, and the command that prints and writes them."""

import csv
import io
import json
from pathlib import Path

import pytest

import dialman
from dialman.classroom.debrief import class_csv, class_page
from dialman.errors import InputError
from dialman.review.case import Case
from dialman.review.lessons import lessons, quick_feedback
from dialman.runtime.replay import open_log

SHOP_DEAL = "temperature=middle design=plain rent=40 advertising=flyers"


def table(text, *columns):
    rows = csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))
    return [tuple(row[column] for column in columns) for row in rows]


def edit(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


def test_a_log_that_names_nobody_has_one_row_and_bad_logs_are_reported(room, run):
    (room.folder / "zoë").mkdir()
    room.table("temperature", "offer low", "accept", file="=1+1.jsonl")
    room.table("temperature", "offer low", file="open.jsonl")
    room.table("shop", f"offer {SHOP_DEAL}", "accept", file="zoë/shop.jsonl")
    edit(room.table("temperature", "offer low", "accept", file="edited.jsonl"), b"offer low", b"offer high")
    (room.folder / "broken.jsonl").write_text("hello\n")
    result = run("class --csv class.csv")
    assert "broken.jsonl" in result.stderr and "edited.jsonl" in result.stderr
    assert "1 of 1 deals" in result.stdout  # as on the page, the unfinished one is not counted
    text = Path("class.csv").read_text(encoding="utf-8")
    assert table(text, "file", "name", "outcome", "score", "points") == [
        ("'=1+1.jsonl", "'=1+1", "deal", "-840", "-800"),
        ("open.jsonl", "open", "unfinished", "", ""),
        ("zoë/shop.jsonl", "zoë/shop", "deal", "52", "52"),  # 10 + 21 + 14 + 7
    ]
    assert table(text, "deal")[2] == (SHOP_DEAL,)
    assert [float(left or 0) > 0 for (left,) in table(text, "unclaimed")] == [False, False, True]


def test_costly_moves_are_counted_when_asked(room, run):
    room.table("temperature", "offer low", "accept")
    [row] = json.loads(run("class --judge --json").stdout)["dialogues"]
    assert row["costly_moves"] == 1


def test_every_student_has_a_row_by_name_and_no_link_gets_out(room, run):
    room.roster(seller=["Zoë", "=Cy", "Ed", "Gus"], buyer=["Bo", "Di", "Flo"])
    room.sale(8000, "Zoë", "Bo")
    room.table("used-car", "offer 9000", seller="Ed", buyer="Di")
    room.table("used-car", "walk_away", buyer="Flo")
    text = class_csv("class")
    assert table(text, "name", "role", "partner", "setting", "outcome", "points", "partner_points") == [
        ("'=Cy", "seller", "", "", "no dialogue", "", ""),
        ("Bo", "buyer", "Zoë", "pair", "deal", "1400", "400"),
        ("Di", "buyer", "Ed", "pair", "no dialogue", "", ""),
        ("Ed", "seller", "Di", "pair", "unfinished", "", ""),
        ("Flo", "buyer", table(text, "partner")[4][0], "program", "no deal", "0", "0"),
        ("Gus", "seller", "", "", "no dialogue", "", ""),
        ("Zoë", "seller", "Bo", "pair", "deal", "400", "1400"),
    ]
    printed = run("class").output
    assert "No dialogue: =Cy, Di and Gus" in printed
    assert "SECRET" not in text + class_page("class") + printed + run("class --json").output


def test_the_table_has_what_marking_needs_and_the_page_has_no_detail_of_the_roster(room):
    room.roster(seller=["Ana", "Cy", "Ed"], buyer=["Bo", "Di"])
    room.table("used-car", "offer 9900", "offer 7000", "offer 8050", "accept", seller="Ana", buyer="Bo")
    room.table("used-car", "offer 9000", seller="Cy", buyer="Di")
    text = class_csv("class")
    assert text.splitlines()[0].endswith(
        ",cost,name,setting,undos,hints,mistakes,Email,deal_price,opening,share"
    )
    assert table(text, "Email", "deal_price", "opening", "share") == [
        ("An@..example", "8050", "9900", "0.25"),  # 450 of the 1,800 between the limits
        ("Bo@..example", "8050", "7000", "0.75"),
        *((f"{name}@..example", "", "", "") for name in ("Cy", "Di", "Ed")),
    ]
    assert ".example" not in class_page("class")


def test_a_row_agrees_with_the_student_s_review(room):
    worst = "salary=60000 position=qa hours=10 pension=0 promotion=fast car=yes"
    lines = [f"offer {worst}", "accept"]
    path = room.table("job-offer", *lines, employer="Ana", candidate="Bo")
    room.table(
        room.hotel,
        "offer rate=200 breakfast=yes",
        "offer rate=120 breakfast=no",
        "accept",
        hotel="Cy",
        planner="Di",
    )
    rows = {row.name: row for row in dialman.summary("class").dialogues}
    case = Case.from_log(open_log(path), 0, "candidate")
    assert len(lessons(case)) > 3
    assert rows["Bo"].mistakes == [lesson.title for lesson in lessons(case)[:3]]
    assert (rows["Cy"].opening, rows["Di"].opening, rows["Bo"].opening) == (48, 40, None)
    went = quick_feedback(Case.from_log(open_log(room.folder / "logs/table-2.jsonl"), 0, "planner")).went
    assert f"was {rows['Di'].share:.0%}." in went


def test_a_roster_s_heading_never_takes_a_column_s_name_or_runs_as_a_formula(room):
    (room.folder / "links.csv").write_text("name,role,link,Score,=A1,share\nAna,seller,x,'+44,=1,3\n")
    assert table(class_csv("class"), "score", "Score 2", "'=A1", "share 2") == [("", "'+44", "'=1", "3")]


def test_a_folder_of_classes_has_the_absent_of_each_and_keeps_their_namesakes_apart(room):
    room.roster("mon", seller=["Ana", "Cy"], buyer=["Bo"])
    room.roster("tue", seller=["Ana", "Cy"], buyer=["Di"])
    room.table("used-car", "offer 8000", "accept", file="mon/1.jsonl", seller="Ana", buyer="Bo")
    Path("deals.csv").write_text("seller,buyer,price\nCy,Di,9000\n")
    found = dialman.summary("class", deals="deals.csv")
    assert [(row.file, row.outcome, row.roster.get("Email")) for row in found.dialogues] == [
        ("mon/1.jsonl", "deal", "An@mon.example"),
        ("tue/links.csv", "no dialogue", "An@tue.example"),
        ("mon/1.jsonl", "deal", "Bo@mon.example"),
        ("deals.csv", "deal", None),
        ("mon/links.csv", "no dialogue", "Cy@mon.example"),
        ("tue/links.csv", "no dialogue", "Cy@tue.example"),
        ("deals.csv", "deal", "Di@tue.example"),
    ]
    assert "mon and tue each have a 'Cy'" in found.problems[0]


def test_a_class_that_has_not_begun_has_a_table_and_a_page(room):
    room.roster(seller=["Ana"])
    assert table(class_csv("class"), "name", "outcome") == [("Ana", "no dialogue")]
    assert "1 student had no dialogue" in class_page("class")


def test_undos_and_hints_are_counted_for_the_student_who_had_them(room, run):
    path = room.table("used-car", "offer 9000", "/undo", "offer 8000", "accept", seller="Ana", buyer="Bo")
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join([*lines[:2], '{"type":"hint","role":"buyer"}\n' * 2, *lines[2:]]))
    assert table(class_csv("class"), "name", "undos", "hints") == [("Ana", "1", "0"), ("Bo", "0", "2")]
    assert "1 undo, 2 hints" in class_page("class")
    assert "Undos" in run("class").stdout
    shared = room.table("temperature", "offer high", "/undo", "offer low", "accept")
    assert [row.undos for row in dialman.summary(shared).dialogues] == [1]


@pytest.mark.parametrize("honest", [1, 2])
def test_an_edited_scenario_is_set_apart_and_its_difference_is_named(room, run, honest):
    edit(room.sale(8000, "Ana", "Cheat"), b'"at_most":9400', b'"at_most":14000')
    for pair in range(honest):
        room.sale(8000, f"S{pair}", f"B{pair}")
    found = dialman.summary("class")
    buyers = {(row.scenario, row.points) for row in found.dialogues if row.role == "buyer"}
    assert buyers == {("used-car", 1400), ("used-car (version 2)", 6000)}
    [problem] = found.problems
    assert "logs/table-1.jsonl" in problem and "roles.buyer.at_most is 14000, not 9400" in problem
    assert run("class").stdout.count("students as buyer") == 2
    assert class_page("class").count("<h1>") == 2


def test_the_given_scenario_is_the_class_s_however_many_logs_differ(room):
    for pair in "12":
        edit(room.sale(8000, f"S{pair}", f"B{pair}"), b'"at_most":9400', b'"at_most":14000')
    room.sale(8000, "Ana", "Bo")
    rows = dialman.summary("class", scenario="used-car").dialogues
    assert [row.name for row in rows if row.scenario == "used-car"] == ["Ana", "Bo"]


def test_no_output_replaces_the_links_or_an_edited_page(room, run):
    room.roster(seller=["Ana"])
    run("class -o page.html --csv class.csv")
    run("class -o page.html --csv class.csv")
    edit(Path("page.html"), b"Notes", b"My notes")
    with pytest.raises(InputError, match="has been edited"):
        run("class -o page.html")
    with pytest.raises(InputError, match="is an input"):
        run("class --csv class/links.csv --force")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("class", "holds no .jsonl logs"),
        ("class -o page.csv", "with .html"),
        ("class --no-names", "Add -o"),
        ("--deals deals.csv", "with --scenario"),
        ("--blank deals.csv --scenario appointment", "no issues with points"),
        ("--blank deals.doc --scenario shop", ".xlsx or .csv"),
        ("--blank deals.csv --scenario shop -o page.html", "only writes a sheet"),
    ],
)
def test_bad_options_are_refused(room, run, line, message):
    with pytest.raises(InputError, match=message):
        run(line)
