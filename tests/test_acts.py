import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialman.acts import Act, Argument, parse_turn
from dialman.core.chance import Random, below
from dialman.errors import InputError
from dialman.files import read_bytes, unused_path, writing
from dialman.text import harmless

words = st.text("abz09:-", min_size=1, max_size=9)
acts = st.builds(Act, words, st.lists(st.builds(Argument, st.just("") | words, words), max_size=4).map(tuple))


@given(st.lists(acts, max_size=8))
def test_a_turn_reads_back_whatever_its_case_and_spacing(turn):
    line = " ;  ".join(map(str, turn))
    assert parse_turn(line) == parse_turn(line.upper().replace("=", " = ")) == turn


def test_a_comma_separates_words_but_not_thousands():
    assert str(Act.parse("offer,middle")) == "offer middle"
    assert str(Act.parse("offer salary=90,000, hours=9")) == "offer salary=90,000 hours=9"


@given(st.text())
def test_harmless_text_cannot_steer_a_terminal(text):
    assert not set(harmless(f"\x1b{text}\x9b\x00\u202e")) & set("\x1b\x9b\x00\u202e\r")


def test_the_first_draws_of_neighbouring_streams_are_uniform():
    counts = [0] * 10
    for stream in range(20_000):
        counts[below(Random.seeded(7, stream), 10)] += 1
    chi_square = sum((count - 2000) ** 2 / 2000 for count in counts)
    assert chi_square < 27.9  # the 99.9th percentile for 9 degrees of freedom


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "kept"
    path.write_text("old")
    with pytest.raises(InputError, match="No space"), writing(path) as file:
        file.write(b"half")
        raise OSError(28, "No space left on device")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("kept", "old")]
    assert unused_path(path).name == "kept-2"


def test_a_file_over_its_limit_is_refused(tmp_path):
    (tmp_path / "big").write_bytes(b"x" * 11)
    with pytest.raises(InputError, match="too large"):
        read_bytes(tmp_path / "big", 10, "scenario")
