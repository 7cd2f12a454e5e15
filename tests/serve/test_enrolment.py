import stat
import subprocess
import sys

import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st

from dialman.classroom.roster import Student
from dialman.errors import InputError
from dialman.scenarios import load_scenario
from dialman.serve.enrolment import MOST_STUDENTS, Options, enrol, write_links
from dialman.serve.seating import paired

ROLES = ("seller", "buyer")
CAR = load_scenario("used-car")


@given(st.lists(st.sampled_from([None, *ROLES]), max_size=12))
def test_as_many_are_paired_as_their_roles_allow(wishes):
    students = [Student(str(number), role) for number, role in enumerate(wishes)]
    tables = paired(students, ROLES, "buyer")
    seated = sorted((int(name), role) for table in tables for role, name in table.items())
    assert [number for number, _ in seated] == list(range(len(wishes)))
    assert all(wishes[number] in (None, role) for number, role in seated)
    most = min(len(wishes) // 2, *(len(wishes) - wishes.count(role) for role in ROLES))
    assert sum(len(table) == 2 for table in tables) == most


def test_the_rosters_own_pairs_come_before_its_order():
    students = [Student("A", pair="x"), Student("B"), Student("C", "seller", "x"), Student("D"), Student("E")]
    assert paired(students, ROLES, "buyer") == [
        {"seller": "C", "buyer": "A"},
        {"seller": "B", "buyer": "D"},
        {"buyer": "E"},
    ]


@pytest.mark.parametrize(
    ("scenario", "students", "options", "cause"),
    [
        (load_scenario("shop"), [Student("Ana")], Options(), "another scenario"),
        (CAR, [Student("Ana")], Options(pairs=True), "no --pairs"),
        (CAR, [Student("ANA", CAR.roles[0])], Options(), "may have read its points"),
        (CAR, [Student(str(number)) for number in range(MOST_STUDENTS)], Options(), "Split the roster"),
    ],
)
def test_a_folder_goes_on_only_with_its_own_class(tmp_path, scenario, students, options, cause):
    enrol(tmp_path, CAR, [Student("Ana")], Options(), print).save(tmp_path)
    with pytest.raises(InputError, match=cause):
        enrol(tmp_path, scenario, students, options, print)


def test_links_carry_the_rosters_other_columns_and_follow_a_correction(tmp_path):
    def links(*roster):
        register = enrol(tmp_path, CAR, roster, Options(), print)
        register.save(tmp_path)
        lines = write_links(tmp_path, register, "http://a", roster).read_text("utf-8-sig").splitlines()
        return [line.split(",", 3)[3] for line in lines]

    ana, bo = Student("Ana", details={"ID": "007", "Phone": "+44"}), Student("Bo", details={"ID": "8"})
    assert links(ana, bo) == links(ana, bo) == ["ID,Phone", "007,'+44", "8,"]
    assert not (tmp_path / "links-old.csv").exists()
    assert links(Student("Bo", details={"ID": "9"})) == ["ID,Phone", "007,'+44", "9,"]


def test_links_are_private_and_a_teachers_additions_are_never_lost(tmp_path):
    register = enrol(tmp_path, CAR, [Student("=Ana")], Options(), print)
    register.save(tmp_path)
    path = write_links(tmp_path, register, "http://a")
    assert {stat.S_IMODE(each.stat().st_mode) for each in (path, tmp_path / "class.json")} == {0o600}
    assert "\n'=Ana," in path.read_text()
    path.write_text(edited := path.read_text() + "sent on Monday\n")
    assert write_links(tmp_path, register, "http://a").read_text() == edited
    assert "http://b/s/" in write_links(tmp_path, register, "http://b").read_text()
    assert (tmp_path / "links-old.csv").read_text() == edited


def test_two_servers_cannot_share_a_folder(tmp_path):
    (tmp_path / "roster.csv").write_text("name\nAna\n")
    command = [sys.executable, *"-m dialman serve used-car --roster roster.csv --port 0 -o .".split()]  # noqa: SIM905
    with FileLock(tmp_path / ".lock"):
        second = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (second.returncode, "Another dialman serve" in second.stderr) == (2, True)
