import csv
import datetime
import tracemalloc
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialman.corpus.tables import read_sheets
from dialman.errors import InputError


def read_rows(path, encoding=None):
    return [row for _, rows in read_sheets(path, [], encoding) for row in rows]


def rows_of(tmp_path, content, name="table.csv", **options):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_rows(path, **options)


# A cell with both line breaks and separators can be the very bytes of two rows with bare quotes.
cell = (st.text('ab é,;\t|"', max_size=6) | st.text('ab é"\n', max_size=6)).map(lambda text: f"x{text}x")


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
    assert [cells for _, cells in read_rows(path)] == table


def test_lines_count_empty_rows_and_breaks_within_cells(tmp_path):
    found = rows_of(tmp_path, 'sep=;\na;b\n;\n"x\ny"; 1,5 \nc;d')
    assert found == [(2, ["a", "b"]), (4, ["x\ny", "1,5"]), (6, ["c", "d"])]


def test_an_unpaired_quote_does_not_swallow_the_rest(tmp_path):
    with pytest.raises(InputError, match="line 2: a quotation mark"):
        rows_of(tmp_path, 'a,b\nc,"d\ne,f\n')


def test_tab_separated_text_may_have_bare_quotes(tmp_path):
    found = rows_of(tmp_path, 'a\tb\nc\t"No," she said\ne\t"f\n', "table.tsv")
    assert found[1:] == [(2, ["c", '"No," she said']), (3, ["e", '"f'])]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    st.lists(
        st.sampled_from(['"so', 'it"', '"u" turn', "a, b", '5" nail', '"', "mm"]), min_size=1, max_size=6
    ),
    st.sampled_from("\t|"),
    st.integers(0, 2),
)
def test_bare_quotes_never_join_rows(tmp_path_factory, texts, separator, column):
    table = [["d1", "AB"[number % 2]] for number in range(len(texts) + 1)]
    for row, text in zip(table, ["text", *texts], strict=True):
        row.insert(column, text)
    found = rows_of(tmp_path_factory.mktemp("t"), "\n".join(map(separator.join, table)))
    assert [cells for _, cells in found] == table


def test_a_comma_table_whose_quotes_take_in_rows_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"line 2: .* up to line 4"):
        rows_of(tmp_path, 'who,act,text\nA,inform,"Take it, he said\nB,ack,mm\nA,inform,that was it"\n')


def test_prose_over_several_lines_may_stand_before_the_label(tmp_path):
    found = rows_of(tmp_path, 'who,text,act,note\nA,"Well\nyes, sure",inform,x\nB,mm,inform,x\n')
    assert found[1] == (2, ["A", "Well\nyes, sure", "inform", "x"])


def test_prose_over_several_lines_stays_one_cell(tmp_path):
    found = rows_of(tmp_path, 'who,act,text\nA,inform,"Well\nred, green, blue"\nB,ack,"u" turn\n')
    assert [cells[2] for _, cells in found[1:]] == ["Well\nred, green, blue", '"u" turn']


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(tmp_path, encoding):
    content = "a,café\n".encode(encoding)
    with pytest.raises(InputError, match="not UTF-8"):
        rows_of(tmp_path, content)
    assert rows_of(tmp_path, content, encoding=encoding) == [(1, ["a", "café"])]


def test_a_workbook_gives_its_cells_as_they_are_shown(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("data")
    sheet.append([])
    sheet.append(["d1", 3.0, 2.5, datetime.time(9, 30), datetime.date(2026, 1, 31)])
    sheet.append([None, " x "])
    sheet.merge_cells("A2:A3")
    book.save(tmp_path / "book.xlsx")
    assert read_rows(tmp_path / "book.xlsx") == [
        (2, ["d1", "3", "2.5", "09:30", "2026-01-31"]),
        (3, ["d1", "x", "", "", ""]),
    ]


@pytest.mark.parametrize("far", [None, "XFD9000", "AU1048576"])
def test_far_cells_and_hidden_sheets_change_nothing_else(tmp_path, far):
    book = openpyxl.Workbook()
    book.active.title, book.active.sheet_state, book.active["A1"] = "old", "hidden", "stale"
    sheet = book.create_sheet("March")
    sheet.append(["d1", datetime.date(2026, 1, 31), datetime.time(0, 1, 2, 500_000), True])
    sheet.append([None, 2.0, "x", 0])
    sheet.merge_cells("A1:A2")
    if far:
        sheet[far] = " "
    book.create_sheet("April").append(["y"])
    book.save(tmp_path / "book.xlsx")
    tracemalloc.start()
    found = sheets_of(tmp_path / "book.xlsx")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    march = [(1, ["d1", "2026-01-31", "00:01:02.500", "True"]), (2, ["d1", "2", "x", "0"])]
    assert found == ({"March": march, "April": [(1, ["y"])]}, ["old"])
    assert peak < 20e6


def sheets_of(path):
    hidden = []
    return {name: list(rows) for name, rows in read_sheets(path, hidden)}, hidden


def write_ods(path, tables):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "table", "text")
    )
    style = '<style:style style:name="off"><style:table-properties table:display="false"/></style:style>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("content.xml", f"<office:document {spaces}>{style}{tables}</office:document>")
    return path


def test_a_libreoffice_workbook(tmp_path):
    tables = """
    <table:table table:name="old" table:style-name="off">
      <table:table-row><table:table-cell><text:p>stale</text:p></table:table-cell></table:table-row>
    </table:table>
    <table:table table:name="new">
      <table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>
      <table:table-row>
        <table:table-cell table:number-rows-spanned="2">
          <office:annotation><text:p>a comment</text:p></office:annotation>
          <text:p>a<text:s text:c="2"/><text:span>b</text:span></text:p>
        </table:table-cell>
        <table:table-cell office:value-type="float" office:value="3" table:number-columns-repeated="2"/>
        <table:table-cell table:number-columns-repeated="16381"/>
      </table:table-row>
      <table:table-row>
        <table:covered-table-cell/>
        <table:table-cell office:value-type="date" office:date-value="2026-01-31"/>
        <table:table-cell office:value-type="time" office:time-value="PT09H30M00S"/>
      </table:table-row>
      <table:table-row table:number-rows-repeated="1048572"><table:table-cell/></table:table-row>
    </table:table>"""
    rows = [(3, ["a  b", "3", "3"]), (4, ["a  b", "2026-01-31", "09:30"])]
    assert sheets_of(write_ods(tmp_path / "book.ods", tables)) == ({"new": rows}, ["old"])


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        (
            '<table:table-cell table:number-columns-repeated="99"><text:p>x</text:p></table:table-cell>',
            "large",
        ),
        ('<table:table-cell office:value-type="float"/>', "damaged"),
        ("<table:table-cell>", "damaged"),
    ],
)
def test_a_huge_or_broken_libreoffice_workbook_is_refused(tmp_path, row, problem):
    table = f'<table:table><table:table-row table:number-rows-repeated="999999">{row}</table:table-row></table:table>'
    with pytest.raises(InputError, match=problem):
        sheets_of(write_ods(tmp_path / "book.ods", table))


def test_a_file_that_is_no_workbook(tmp_path):
    with pytest.raises(InputError, match="not a workbook"):
        rows_of(tmp_path, "a,b\n", "table.xlsx")
