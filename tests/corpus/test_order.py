"""Which rows make a dialogue, and in what order."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialman.core.registry import act_kinds
from dialman.corpus.columns import Named
from dialman.corpus.importing import Import
from dialman.corpus.order import moment
from dialman.errors import InputError

SAID = [("a", "greet"), ("b", "thank"), ("a", "offer"), ("b", "reject"), ("a", "elaborate"), ("b", "accept")]
BY_SPEAKER = [0, 2, 4, 1, 3, 5]


def said(found):
    return [[(turn.role, act) for turn in one.turns for act in turn.acts] for one in found.dialogues]


def table(header, rows, separator="\t"):
    return "\n".join(separator.join(map(str, row)) for row in [header.split(","), *rows] if any(row))


@pytest.mark.parametrize(
    ("cell", "seconds"),
    [
        ("12", 12),
        ("1,5", 1.5),
        ("2.5 s", 2.5),
        ("T10", 10),
        ("1e-05", 0.00001),
        ("59:30.5", 3570.5),
        ("01:00:10,250", 3610.25),
        ("0:00:02:10", 2.1),
        ("1:05 PM", 13 * 3600 + 300),
        ("1970-01-02T01:00:00+01:00", 86400),
        ("soon", None),
        ("", None),
    ],
)
def test_times_as_tools_write_them(cell, seconds):
    assert moment(cell) == seconds


@pytest.mark.parametrize(
    "heading", ["onset", "Begin Time - hh:mm:ss.ms", "tmin", "Start (s)", "start_ms", "timestamp", "utt_id"]
)
def test_rows_grouped_by_speaker_are_put_in_time_order(imported, heading):
    rows = [(*SAID[place], 4 * place) for place in BY_SPEAKER]
    assert said(imported(table(f"speaker,act,{heading}", rows))) == [SAID]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.permutations(range(12)))
def test_any_shuffle_of_timed_rows_gives_the_same_dialogues(tmp_path_factory, order):
    rows = [(place // 6, *SAID[place % 6], 10 * (place % 6)) for place in order]
    (path := tmp_path_factory.mktemp("t") / "t.tsv").write_text(table("dialogue,speaker,act,onset", rows))
    (found := Import(act_kinds())).read(path)
    assert said(found) == [SAID, SAID]


def test_elans_export_has_no_header_and_is_ordered_by_its_spans(imported):
    rows = [(SAID[n][0], "", f"00:00:{9 * n:02}.000", 9 * n, 9 * n + 8, 8, SAID[n][1]) for n in BY_SPEAKER]
    assert said(imported(table("", rows), "elan.txt", named=Named(speaker="1", acts=("7",)))) == [SAID]


def test_praats_table(imported):
    rows = [(n + 0.5, *SAID[n], n + 1.25) for n in BY_SPEAKER]
    assert said(imported(table("tmin,tier,text,tmax", rows), named=Named(acts=("text",)))) == [SAID]


@pytest.mark.parametrize(
    "times",
    [
        ("23:57", "23:58", "23:59", "00:00", "00:01", "00:02"),
        (0, 0, 14, 0, 0, 3),
        ("", "", "9:00", "", "8:00", ""),
    ],
    ids=["midnight", "offsets in the text", "a slot"],
)
def test_times_that_do_not_order_the_rows_leave_them_as_they_are(imported, times):
    rows = [(*one, time) for one, time in zip(SAID, times, strict=True)]
    assert said(imported(table("speaker,act,time", rows))) == [SAID]


@pytest.mark.parametrize(("speakers", "numbers"), [("abab", "1212"), ("aababb", "121323")])
def test_a_number_or_a_count_for_each_speaker_is_no_order(imported, speakers, numbers):
    rows = [(who, f"act{place}") for place, who in enumerate(speakers)]
    numbered = [(*row, number) for row, number in zip(rows, numbers, strict=True)]
    assert said(imported(table("speaker,act,position", numbered))) == [rows]


def test_rows_sorted_by_speaker_without_times_are_reported(imported):
    found = imported(table("speaker,act,text", sorted(SAID * 2)))
    assert any("sorted by speaker" in line for line in found.findings.lines())


def test_turn_numbers_order_rows_grouped_by_speaker_without_a_dialogue_column(imported):
    assert said(imported(table("turn,speaker,act", [(n, *SAID[n]) for n in BY_SPEAKER]))) == [SAID]


@pytest.mark.parametrize("heading", ["session", "site", "participant"])
def test_dialogues_numbered_afresh_stay_apart(imported, heading):
    rows = [(outer, number, *one) for outer in "AB" for number in (1, 2) for one in SAID]
    found = imported(table(f"{heading},dialogue,speaker,act", rows))
    assert said(found) == [SAID] * 4
    assert len({one.start.id for one in found.dialogues}) == 4


def test_a_session_that_is_written_once_parts_neighbours_with_one_number(imported):
    rows = [("" if place else session, 1, *one) for session in "AB" for place, one in enumerate(SAID)]
    found = imported(table("session,dialogue,speaker,act", rows))
    assert [one.start.id for one in found.dialogues] == ["A/1", "B/1"]


@pytest.mark.parametrize("heading", ["turn", "onset"])
def test_numbers_that_start_again_are_not_shuffled_together(imported, heading):
    rows = [("d", place + 1, *one) for _ in "AB" for place, one in enumerate(SAID)]
    assert said(imported(table(f"dialogue,{heading},speaker,act", rows))) == [SAID, SAID]


def test_a_file_for_each_speaker_parts_no_dialogue(imported):
    rows = [(f"{SAID[n][0]}.eaf", "d", n, *SAID[n]) for n in BY_SPEAKER]
    assert said(imported(table("file,dialogue,onset,speaker,act", rows))) == [SAID]


def test_interleaved_dialogues_are_joined(imported):
    rows = [(name, *one) for start in (0, 3) for name in "xy" for one in SAID[start : start + 3]]
    assert said(imported(table("dialogue,speaker,act", rows))) == [SAID, SAID]


@pytest.mark.parametrize("header", ["", "Wer,Sprechakt", "speaker,act"])
def test_columns_by_number_with_or_without_a_header(imported, header):
    assert said(imported(table(header, SAID, "|"), named=Named(speaker="1", acts=("2",)))) == [SAID]


def test_a_first_row_that_looks_like_a_header_can_be_declared_none(imported):
    rows, named = [("host", "welcome"), *SAID], Named(speaker="1", acts=("2",))
    assert any("--no-header" in line for line in imported(table("", rows), named=named).findings.lines())
    assert said(imported(table("", rows), named=named, has_header=False)) == [rows]


def test_a_table_without_a_header_is_shown_with_its_numbers(imported):
    with pytest.raises(InputError, match=r"'go left' \(2\).*by number"):
        imported("g|go left|instruct\nf|right then|acknowledge\n")


@pytest.mark.parametrize(("other", "acts"), [("SD", ["sd", "na"]), ("offer", ["offer"])])
def test_capital_na_is_a_tag_only_among_such_tags(imported, other, acts):
    assert [act for _, act in said(imported(f"dialogue,speaker,act\n1,a,{other}\n1,a,NA"))[0]] == acts


def test_a_table_of_two_columns_keeps_its_signs_and_not_its_header(imported):
    assert said(imported("speaker,tag\na,qy\nb,na\na,+\nb,sd\n")) == [
        [("a", "qy"), ("b", "na"), ("a", "+"), ("b", "sd")]
    ]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("turn", "1.8 1.9 1.10 1.11 2.1 2.2"),
        ("turn", "1.8 1.9 1.1 1.11 1.12 2.1"),  # as a spreadsheet saves them
        ("utterance_id", "1.1 1.2 1.9 1.10 1.11 2.1"),
        ("time", "12:57 12:58 12:59 1:00 1:01 1:02"),
        ("time", "12:59:01 12:59:30 12:59:50 1:00:02 1:00:10 1:01:00"),
    ],
)
def test_rows_that_are_in_order_stay_so(imported, heading, cells):
    rows = [(1, cell, *row) for cell, row in zip(cells.split(), SAID, strict=True)]
    assert said(imported(table(f"dialogue,{heading},speaker,act", rows))) == [SAID]


@pytest.mark.parametrize("cells", ["1.8 1.9 1.10 1.11 2.1 2.2", "1 1.1 1.25 1.5 1.9 2"])
def test_dotted_and_decimal_turns_are_put_in_order(imported, cells):
    rows = [(1, cells.split()[place], *SAID[place]) for place in BY_SPEAKER]
    assert said(imported(table("dialogue,turn,speaker,act", rows))) == [SAID]


@pytest.mark.parametrize(("conditions", "wanted"), [("xxxyyy", [SAID[:3], SAID[3:]]), ("xyxyxy", [SAID])])
def test_a_condition_parts_dialogues_unless_it_is_a_speakers_own(imported, conditions, wanted):
    rows = [(condition, 1, *row) for condition, row in zip(conditions, SAID, strict=True)]
    assert said(imported(table("condition,dialogue,speaker,act", rows))) == wanted


def test_records_with_one_id_are_two_dialogues_unless_each_is_a_speakers(imported):
    turns = [{"speaker": speaker, "act": act} for speaker, act in SAID]
    found = imported([{"id": "x", "turns": turns}] * 2, "study.json")
    assert said(found) == [SAID, SAID]
    assert "share an id" in found.findings.lines()[0]
    sides = [{"id": "x", "speaker": speaker, "turns": [{"act": act}]} for speaker, act in SAID]
    assert said(imported(sides, "study.json")) == [SAID]
