import openpyxl
import pytest

from dialman.classroom.links import Member
from dialman.classroom.roster import Student, read_roster
from dialman.errors import InputError

ROLES = ("seller", "buyer")


def roster(tmp_path, text, members=()):
    (path := tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    return read_roster(path, ROLES, members)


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
    assert [each[:3] for each in roster(tmp_path, text)] == [("Zoë Adams", None, None), ("Bo Li", None, None)]


def test_other_columns_are_kept_under_headings_of_their_own_but_never_a_link(tmp_path):
    link = "http://localhost/s/" + "0f" * 16
    text = f"ID,Name,Surname,Role,Link,Note,,note\n007,Ana,Adams,buyer,old,Sent {link},stray,late\n"
    [ana] = roster(tmp_path, text)
    assert ana.details == {"ID": "007", "Name 2": "Ana", "Surname": "Adams", "Note": "", "note 2": "late"}


def test_namesakes_are_numbered_and_keep_their_numbers_as_the_roster_changes(tmp_path):
    def read(*ids, members=()):
        text = "Section,ID,name\n" + "".join(f'A,{each},"Wang, Wei"\n' for each in ids)
        return [Member(each.name, "buyer", each.details) for each in roster(tmp_path, text, members)]

    def numbers(members):
        return {each.details["ID"]: each.name.removeprefix("Wang, Wei") for each in members}

    two = read(17, 18)
    assert numbers(two) == {"17": " (1)", "18": " (2)"}
    assert numbers(read(16, 18, 17, members=two)) == {"16": " (3)", "18": " (2)", "17": " (1)"}
    assert numbers(read(18, members=two)) == {"18": " (2)"}
    assert numbers(read(17, 18, members=read(18))) == {"17": " (1)", "18": ""}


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
        ("name,id,pair\nAna,1,a\nAna,,b\n", "line 3: 'Ana' is on line 2 too"),
        ("name,id\nAna,1\nAna,2\nAna,2\n", "line 4: 'Ana' is on line 3 too"),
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
