import openpyxl
import pytest

from dialman.classroom.roster import Student, read_roster
from dialman.errors import InputError

ROLES = ("seller", "buyer")


def roster(tmp_path, text):
    (path := tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    return read_roster(path, ROLES)


@pytest.mark.parametrize(
    "text",
    [
        "name\nZoë Adams\nBo Li\n",
        "\ufeffNegotiation 101\r\n\r\n Name \r\nZoe\u0308  Adams\r\n\r\nBo Li",
        "ID;Student Name;Email\n1;Zoë Adams;z@example.org\n2;Bo Li;b@example.org\n",
        "Last name,First name\nAdams,Zoë\nLi,Bo\n",
        "Students\nName\nZoë Adams\nBo Li\n",
        "Student,Role,Pair\nPoints Possible,,\nZoë Adams,-,n/a\nBo Li,,N/A\nTotal,,2\n",
        "Name,Surname\nZoë,Adams\nBo,Li\n",
        "Student,Name\n17,Zoë Adams\nStudent,Name\n18,Bo Li\n",
        "First name,Last name,Full name\nZoë,A.,Zoë Adams\nBo,L.,Bo Li\n",
    ],
)
def test_names_are_found_however_the_table_is_saved(tmp_path, text):
    assert roster(tmp_path, text) == [Student("Zoë Adams"), Student("Bo Li")]


def test_a_teacher_chooses_roles_and_pairs(tmp_path):
    found = roster(tmp_path, 'name,role,pair\n"Li, Bo",BUYER,A\nAna,,a\nCy,seller\n')
    assert found == [Student("Li, Bo", "buyer", "a"), Student("Ana", None, "a"), Student("Cy", "seller")]


def test_every_visible_sheet_with_names_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Bring a laptop"])
    for title, name in [("Monday", "Ana"), ("Last year", "Old"), ("Friday", "Bo")]:
        book.create_sheet(title).append(["Name", "Pair"])
        book[title].append([name, 1.0])
    book["Last year"].sheet_state = "hidden"
    book.save(tmp_path / "roster.xlsx")
    found = read_roster(tmp_path / "roster.xlsx", ROLES)
    assert found == [Student("Ana", None, "1"), Student("Bo", None, "1")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no column of names"),
        ("Ana\nBo\n", "heading 'name'"),
        ("name\n", "names no student"),
        ("name\nAna\nBo\nANA\n", "line 4: 'ANA' is on line 2 too"),
        ("name,email\nAna,a\n,b\n", "line 3: The name is missing"),
        ("name\nAna\n---\n", "'---' is not a name"),
        ("name\nLi, Bo\n", "line 2 has more cells"),
        ("name,Name\nAna,Bo\n", "stand for the same thing"),
        ("name\n#REF!\n", "cell A2 holds a broken formula"),
        ("name,role\nAna,judge\n", "no role 'judge'. Choose seller or buyer"),
        ("name,pair\nAna,1\nBo,1.0\nCy,1\n", "'Ana', 'Bo' and 'Cy' are in one pair"),
        ("name,pair,role\nAna,1,buyer\nBo,1,buyer\n", "both are the buyer"),
        ("name\n" + "x" * 101, "too long"),
        pytest.param("name\n" + "\n".join(map(str, range(5001))), "limit is 5,000", id="long"),
    ],
)
def test_a_bad_roster_is_refused_with_its_place(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        roster(tmp_path, text)
