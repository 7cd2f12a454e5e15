"""Deals that were reached face to face."""

from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dialman
from dialman.classroom.deals import DealSheet
from dialman.errors import InputError
from dialman.scenarios import load_scenario, scenario_from

ODD = {
    "kind": "negotiation",
    "name": "odd",
    "issues": {
        "rate": {"from": 0, "to": 50, "step": 0.1, "unit": "%"},
        "wait": {"from": -5, "to": 2000, "step": 0.01, "unit": "months"},
    },
    "roles": {
        "a": {"no_deal": 1, "points": {"rate": [[0, 0], [50, 9]], "wait": [[-5, 0], [2000, 3]]}},
        "b": {"no_deal": 1, "points": {"rate": [[0, 3], [50, 0]], "wait": [[-5, 9], [2000, 0]]}},
    },
}
VALUES = {
    issue: values
    for scenario in (load_scenario("used-car"), load_scenario("job-offer"), scenario_from(ODD, "odd"))
    for issue, values in DealSheet(scenario).values.items()
}


def summary(text, scenario="used-car", folder=None):
    Path("deals.csv").write_text(text, encoding="utf-8")
    return dialman.summary(folder, deals="deals.csv", scenario=scenario)


@pytest.mark.parametrize(
    ("issue", "option", "cells"),
    [
        ("price", "7850", "$7,850|7850.00|7.85k|7,85 K|7.850|7 850 $|USD 7850|7850 dollars|7'850|$7850."),
        ("price", "7850.5", "$7,850.50|7.8505k"),
        ("rate", "12.55", "12.55%|0.1255"),
        ("price", "8000", "eight thousand|8k|8 grand|8E+03|8.000,00"),
        ("salary", "90000", "90k|$90,000|90 000|A salary of 90,000|€90K|0.09m"),
        ("position", "team-manager", "Team Manager|team_manager|TEAM LEAD|a team manager position"),
        ("hours", "9", "9h|9 hours|nine|9 hrs|9 hours per day"),
        ("pension", "10", "10%|10 percent|0.1|a 10% pension"),
        ("pension", "0", "none|No pension|0%"),
        ("car", "yes", "Y|TRUE|Yes.|a leased car|Included|car included|with car"),
        ("car", "no", "No car|n|none|False|not included|without car"),
        ("wait", "-2.5", "-2.5|−2,5 months"),
        ("rate", "0.5", "0.5%|0.5|.5 percent"),
    ],
)
def test_a_value_is_read_as_people_type_it(issue, option, cells):
    assert {cell: VALUES[issue].option(cell) for cell in cells.split("|")} == dict.fromkeys(
        cells.split("|"), option
    )


@pytest.mark.parametrize(
    ("issue", "cell"),
    [
        *(
            ("price", cell)
            for cell in ("8.5", "€7850", "99999.50", "-7850", "7000-8000", "78,50", "8000 + tyres")
        ),
        *(("price", cell) for cell in ("not 8000", "8000?", "(8000)", "9" * 150, "seven or eight thousand")),
        ("salary", "95k"),
        ("position", "manager"),
        ("wait", "6 weeks"),
        ("wait", "6m"),
    ],
)
def test_what_is_no_value_is_refused_with_the_choices(issue, cell):
    with pytest.raises(InputError, match=f"is no value for {issue}. Give "):
        VALUES[issue].option(cell)


def test_a_label_needs_no_mention_of_its_issue(room):
    labels = {"breakfast": {"yes": "breakfast served", "no": "breakfast extra"}}
    values = DealSheet(scenario_from({**room.hotel.data, "labels": labels}, "hotel")).values["breakfast"]
    assert [values.option(cell) for cell in ("Served", "extra")] == ["yes", "no"]


def test_a_number_with_two_readings_is_never_guessed():
    with pytest.raises(InputError, match=r"1\.25 months or 1,250 months"):
        VALUES["wait"].option("1.250")
    with pytest.raises(InputError, match=r"0\.2% or 20%"):
        VALUES["rate"].option("0.2", from_workbook=True)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(VALUES)), st.text("0123456789.,' $%-km²٣e", max_size=9) | st.text(max_size=9))
def test_any_cell_gives_an_option_or_an_error(issue, cell):
    try:
        option, options = VALUES[issue].option(cell), VALUES[issue].options
        assert option in options or options.low < Decimal(option) < options.high
    except InputError as error:
        assert issue in str(error)


def test_a_class_with_no_logs_is_summarised_from_its_sheet(room):
    found = summary(
        "Week 2: the used car\n\nPair;BUYER;Seller's name;Final price ($);Notes\n"
        "1;Bo;Ana;$7,850;\n2;Di;Cy;No deal;angry\n3;Flo;Ed;;\n4;Hal;Gus;9.5k;\n5;bo;ana;7850;\n6;;;;\nAverage;;;8675;\n"
    )
    assert [(row.name, row.role, row.outcome, row.points) for row in found.dialogues] == [
        ("Ana", "seller", "deal", 250),
        ("Bo", "buyer", "deal", 1550),
        *(
            (name, role, "no deal", 0)
            for name, role in zip(["Cy", "Di", "Ed", "Flo"], ["seller", "buyer"] * 2, strict=True)
        ),
        ("Gus", "seller", "deal", 1900),
        ("Hal", "buyer", "deal", -100),
    ]
    assert [row.name for row in found.dialogues if row.mistakes] == ["Hal"]
    assert found.problems == [
        "deals.csv, line 6 has no terms, and is counted as no deal.",
        "deals.csv, line 8 repeats line 4, and is counted once.",
    ]


def test_deals_join_the_logs_under_the_roster_s_names(room):
    room.roster(seller=["Ana", "Cyril"], buyer=["Bo", "Diana"])
    room.sale(8000, "Ana", "Bo")
    found = summary("seller,buyer,price\nCYRIL,Dianna,9000\n", None, "class")
    assert [(row.name, row.setting) for row in found.dialogues] == [
        ("Ana", "pair"),
        ("Bo", "pair"),
        ("Cyril", "face to face"),
        ("Diana", None),
        ("Dianna", "face to face"),
    ]
    assert "'Dianna' (is it 'Diana'?)" in found.problems[0]


def test_a_value_between_two_steps_is_scored_on_the_line_between_them(room):
    ana, bo = summary("hotel,planner,rate,breakfast\nAna,Bo,$162.50,included\n", room.hotel).dialogues
    assert ana.deal == {"rate": "162.5", "breakfast": "yes"}
    assert (ana.points, bo.points) == (48 * 42.5 / 80, 40 * 37.5 / 80 + 7)
    # Without breakfast, $145 is the highest rate that leaves the planner no worse off.
    assert ana.unclaimed == (15 + 22 + 27.5) - (ana.points + bo.points)


def test_every_mistake_in_a_row_is_named_at_once(room):
    with pytest.raises(InputError) as error:
        summary("hotel,planner,rate,breakfast\n,Bo,$900,maybe\nCy,Di,,soon\n", room.hotel)
    causes = ["2: The name under", "2: '$900'", "2: 'maybe'", "3: There is no value for rate", "3: 'soon'"]
    for cause, line in zip(causes, str(error.value).splitlines(), strict=True):
        assert cause in line


def test_a_name_is_matched_however_it_is_written_and_only_a_close_one_is_suggested(room):
    room.roster(seller=["Cy Fox", "Núñez, José", "Wang, Wei (1)"], buyer=["Ed Orr", "Li Na", "Wang, Wei (2)"])
    rows = '"Fox, Cy",Ned Oz,8000\nJose Nunez,Wei Wang (2),8100\nWei Wang,Na Li,8200\nCy Fox,"Oz, Ned",8000\n'
    found = summary("seller,buyer,price\n" + rows, "used-car", "class")
    matched = [row.name for row in found.dialogues if row.deal and row.roster]
    assert matched == ["Cy Fox", "Núñez, José", "Wang, Wei (2)"]
    assert found.problems == [
        "deals.csv names students who are not on the roster: 'Ned Oz', "
        "'Wei Wang' (is it 'Wang, Wei (1)' or 'Wang, Wei (2)'?) and 'Na Li' (is it 'Li Na'?).",
        "deals.csv, line 5 repeats line 2, and is counted once.",
    ]


def test_a_blank_workbook_is_filled_in_and_each_pair_has_its_own_priorities(room, run):
    run("--scenario campsite --blank deals.xlsx")
    book = openpyxl.load_workbook("deals.xlsx")
    book.active.append(["Ana", "Bo", "Food, water, wood", "firewood > water > food", 3, "two", "none"])
    book.save("deals.xlsx")
    ana, bo = dialman.summary(deals="deals.xlsx", scenario="campsite").dialogues
    assert (ana.points, bo.points) == (3 * 5 + 2 * 4, 1 * 4 + 3 * 5)
    assert bo.deal == {"food": "0", "water": "1", "firewood": "3"}
    with pytest.raises(InputError, match="exists already"):
        run("--scenario campsite --blank deals.xlsx")


def test_a_blank_table_takes_its_scenario_from_the_logs(room, run):
    room.sale(8000, "Ana", "Bo")
    run("class --blank blank.csv")
    rows = summary(Path("blank.csv").read_text(encoding="utf-8") + "Cy,Di,9000\n").dialogues
    assert [row.points for row in rows] == [1400, 400]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,score\nAna,3\n", "needs the columns seller, buyer and price"),
        ("seller,buyer\nAna,Bo\n", "no column for price"),
        ("seller,buyer,price\n", "holds no deals"),
        ("seller,buyer,price\nAna,Bo,$7,850\n", "line 2 has more cells"),
        (
            "seller,buyer,price\nAna,,8000\nCy,cy,8000\n",
            "(?s)line 2: The name under 'buyer'.*line 3: 'Cy' has both",
        ),
        ("seller,buyer,price,deal?\nAna,Bo,8000,no\n", "no deal, and has terms"),
        ("seller,buyer,price,deal?\nAna,Bo,,yes\n", "no value for price"),
    ],
)
def test_a_bad_sheet_is_refused_whole(room, text, message):
    with pytest.raises(InputError, match=message):
        summary(text)
