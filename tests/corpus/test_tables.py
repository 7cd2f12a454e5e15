import csv
import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialman.corpus.tables import Row, read_rows
from dialman.errors import InputError


def rows_of(tmp_path, content, name="table.csv", **options):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_rows(path, **options))


cell = st.text(st.sampled_from('ab é,;\t|"\n'), max_size=6).map(lambda text: f"x{text}x")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(cell, cell, cell), max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
)
def test_what_a_spreadsheet_writes_is_read_back(tmp_path_factory, body, separator, ending):
    table, path = [["one", "two", "three"], *map(list, body)], tmp_path_factory.mktemp("t") / "t.csv"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=separator, lineterminator=ending).writerows(table)
    assert [row.cells for row in read_rows(path)] == table


def test_lines_count_empty_rows_and_breaks_within_cells(tmp_path):
    found = rows_of(tmp_path, 'sep=;\na;b\n;\n"x\ny"; 1,5 \nc;d')
    assert found == [Row(2, ["a", "b"]), Row(4, ["x\ny", "1,5"]), Row(6, ["c", "d"])]


def test_an_unpaired_quote_does_not_swallow_the_rest(tmp_path):
    with pytest.raises(InputError, match="line 2: a quotation mark"):
        rows_of(tmp_path, 'a,b\nc,"d\ne,f\n')


def test_tab_separated_text_may_have_bare_quotes(tmp_path):
    found = rows_of(tmp_path, 'a\tb\nc\t"No," she said\ne\t"f\n', "table.tsv")
    assert found[1:] == [Row(2, ["c", '"No," she said']), Row(3, ["e", '"f'])]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(tmp_path, encoding):
    content = "a,café\n".encode(encoding)
    with pytest.raises(InputError, match="not UTF-8"):
        rows_of(tmp_path, content)
    assert rows_of(tmp_path, content, encoding=encoding) == [Row(1, ["a", "café"])]


def test_a_workbook_gives_its_cells_as_they_are_shown(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("data")
    sheet.append([])
    sheet.append(["d1", 3.0, 2.5, datetime.time(9, 30), datetime.date(2026, 1, 31)])
    sheet.append([None, " x "])
    sheet.merge_cells("A2:A3")
    book.save(tmp_path / "book.xlsx")
    assert list(read_rows(tmp_path / "book.xlsx")) == [
        Row(2, ["d1", "3", "2.5", "09:30", "2026-01-31"]),
        Row(3, ["d1", "x", "", "", ""]),
    ]


def test_a_stray_cell_in_the_far_corner_is_refused_before_loading(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD9000"] = "x"
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match="too large"):
        list(read_rows(tmp_path / "book.xlsx"))


def test_a_file_that_is_no_workbook(tmp_path):
    with pytest.raises(InputError, match="not a workbook"):
        rows_of(tmp_path, "a,b\n", "table.xlsx")
