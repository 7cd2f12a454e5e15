from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from dialman.corpus.format import Decision
from dialman.tui.lines import labelled, wrapped
from dialman.tui.panels import q_values

TEXT = st.text("ab =-[]/花\n", max_size=200)


@given(TEXT, st.integers(8, 60))
def test_wrapping_fits_and_loses_nothing(text, width):
    lines = wrapped(text, width)
    assert all(cell_len(line) <= width for line in lines)
    assert "".join("".join(lines).split()) == "".join(text.split())


@given(st.lists(st.tuples(TEXT, TEXT), max_size=3), st.integers(12, 60))
def test_labelled_values_lose_nothing(pairs, width):
    shown = "".join(line.plain for line in labelled(pairs, width)).replace(":", "")
    assert "".join(shown.split()) == "".join("".join(map("".join, pairs)).split())


def test_the_move_that_was_made_is_shown_however_it_ranks():
    values = {"d": None, "c": -200.0, "a": 400.0, "b": 100.0}
    _, *rows, rest = (line.plain for line in q_values("x", Decision("c", 1, {}, values, 1), 30, most=2))
    assert [row.split()[:2] for row in rows] == [["a", "400"], ["b", "100"], ["▸c", "-200"]]
    assert rows[0].count("━") > rows[1].count("━") > rows[2].count("━") > 0
    assert "1 more" in rest
