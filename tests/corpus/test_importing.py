from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialman.core.registry import act_kinds
from dialman.corpus.columns import Named
from dialman.corpus.importing import Import
from dialman.corpus.labels import parse_labels
from dialman.domains.booking.game import kinds as booking
from dialman.domains.negotiation.game import table as negotiation
from dialman.errors import InputError

DATA = Path(__file__).parents[3] / "shared" / "data"
TABLE = """dialogue,speaker,participant,age,act,text
d1,florist,P1,61,provide_argument low,Roses wilt.
d1,florist,P1,61,offer low,Keep it cool?
d1,grocer,P2,24.5,accept,Fine.
d2,grocer,P3,33,offer high,Warm please.
"""
TURNS = [
    [("florist", ["provide_argument low", "offer low"]), ("grocer", ["accept"])],
    [("grocer", ["offer high"])],
]


def turns(found):
    return [[(turn.role, turn.acts) for turn in dialogue.turns] for dialogue in found.dialogues]


def test_a_table_gives_turns_and_participants(imported):
    found = imported(TABLE)
    assert turns(found) == TURNS
    assert found.dialogues[0].turns[0].said == "Roses wilt. Keep it cool?"
    people = {"florist": {"id": "P1", "age": 61}, "grocer": {"id": "P2", "age": 24.5}}
    assert found.dialogues[0].start.participants == people
    assert found.findings.lines() == []


@pytest.mark.parametrize(
    "saved",
    [
        TABLE.replace(",", ";").replace("24.5", "24,5"),
        "\ufeffStudy of 2026,,,,,\n,,,,,\n" + TABLE.replace("\n", "\r\n\r\n"),
        TABLE.replace("dialogue,speaker", "Dialogue ID, SPEAKER ").replace(",act,", ",Speech act,"),
        TABLE.replace("\nd1,florist,P1,61,offer", "\n,Florist.,,,Offer"),
        TABLE.replace("d2,", TABLE.splitlines()[0] + "\nd2,"),
        TABLE.replace("\n", ",,\n"),
        TABLE + ",Total,,118,,\n",
    ],
    ids=["semicolons", "title and gaps", "headings", "filled down", "header again", "empty columns", "total"],
)
def test_a_table_as_people_save_it_gives_the_same_corpus(imported, saved):
    assert imported(saved).dialogues == imported(TABLE).dialogues


def test_malformed_rows_are_counted_with_their_lines(imported):
    found = imported(
        TABLE + "d2,,P4,70,accept,Yes\nd2,florist,P4,70,,Hm\nd2,florist,P4,70,accept,Yes, fine\n"
    )
    assert found.findings.places == {
        "Rows without a speaker, left out": ["study.csv, line 6"],
        "Rows without a label, kept for their text": ["study.csv, line 7"],
        "Rows with more cells than the header, left out": ["study.csv, line 8"],
        "Dialogues in which only 'grocer' is annotated, kept but never fitted to": ["dialogue d2"],
    }


def test_a_mistyped_role_and_a_mistyped_number_are_reported(imported):
    lines = imported(TABLE + "d2,florsit,P4,old,accept,Yes\n").findings.lines()
    assert len(lines) == 2
    assert all("line 6" in line for line in lines)


def test_a_column_that_varies_is_no_attribute(imported):
    found = imported("dialogue,speaker,act,pitch\n1,a,offer,0\n1,b,reject,1\n1,a,offer,2\n1,b,accept,3\n")
    assert found.dialogues[0].start.participants == {}
    assert "'pitch' varies" in found.findings.lines()[0]


def test_rows_are_ordered_by_their_turn_numbers(imported):
    found = imported("dialogue,turn,speaker,act\n1,10,a,accept\n2,1,a,greet\n1,9,b,offer\n")
    assert turns(found) == [[("b", ["offer"]), ("a", ["accept"])], [("a", ["greet"])]]


@pytest.mark.parametrize(("ids", "dialogues"), [("1122", 2), ("1234", 1)])
def test_an_id_column_names_dialogues_only_if_it_repeats(imported, ids, dialogues):
    rows = [f"{one},{speaker},offer" for one, speaker in zip(ids, "abab", strict=True)]
    assert len(imported("\n".join(["id,speaker,act", *rows])).dialogues) == dialogues


def test_table_1_as_pasted_gives_its_first_column(imported):
    heading = "Original Corpus Sequence of Speech Acts\tReversed Corpus Sequence of Speech Acts\n"
    found = imported(heading + "grocer, offer\tflorist, offer\n" * 2, "table1.txt")
    assert turns(found) == [[("grocer", ["offer", "offer"])]]
    assert found.findings.counts == {"A second listing beside the first, left out": 2}


def test_columns_that_cannot_be_guessed_can_be_named(imported):
    table = TABLE.replace("dialogue,speaker", "Runde,Wer").replace(",act,", ",Sprechakt,")
    with pytest.raises(InputError, match=r"Line 1 has 'Runde' \(1\), 'Wer'.*--speaker-column"):
        imported(table)
    assert turns(imported(table, named=Named(("runde",), "Wer", ("Sprechakt",)))) == TURNS


def test_the_papers_listing(imported):
    listing = "grocer, provide_argument\ngrocer, offer\ngrocer, release_turn\nflorist, release_turn\n"
    found = imported(f"# the first\n{listing}what?\n\n\n[florist,offer,low]\n", "table1.txt")
    assert turns(found) == [
        [("grocer", ["provide_argument", "offer"]), ("florist", ["release_turn"])],
        [("florist", ["offer low"])],
    ]
    assert found.findings.places == {"Lines that are not 'speaker, act', left out": ["table1.txt, line 6"]}


@pytest.mark.parametrize(
    ("cell", "acts"),
    [
        ("Self need, no-need", ["self_need", "no-need"]),
        ("reject; offer middle", ["reject", "offer middle"]),
        ("offer,middle", ["offer middle"]),
        ("offer, accept", ["offer", "accept"]),
        ("offer salary=90000, hours=9", ["offer salary=90000 hours=9"]),
        ("inform(food=modern thai, area), bye()", ["inform food=modern-thai area", "bye"]),
        ("n/a", []),
        ("NA", []),
        ("na", ["na"]),
        ("null", ["null"]),
        ("greet, inform(food=thai), thanks", ["greet", "inform food=thai", "thanks"]),
        ("['greet', 'offer low']", ["greet", "offer low"]),
        ("[]", []),
    ],
)
def test_labels_in_a_cell(cell, acts):
    assert [str(act) for act in parse_labels(cell, act_kinds())] == acts


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["offer", "x", " ", ",", ";", "=", "(", ")", "1", "."])).map("".join))
def test_any_cell_gives_acts_whose_kind_is_one_word(cell):
    assert all(len(act.kind.split()) == 1 for act in parse_labels(cell, act_kinds()))


def test_every_act_of_the_domains_needs_no_mapping():
    assert {*negotiation.KINDS, *booking.KINDS[0], *booking.KINDS[1]} <= act_kinds().names


def test_a_mapping_converts_and_reports_the_rest(imported, tmp_path):
    (tmp_path / "map.toml").write_text(
        '[roles]\nA = "florist"\nB = "grocer"\n[acts]\n"Counter offer" = "reject; offer"\num = ""\n'
        'ok = "acknowledge"\n[acts.B]\nok = "accept"\n'
    )
    table = "dialogue,speaker,label\n1,A,counter-offer\n1,A,OK\n1,A,um\n1,B,joke\n1,B,ok\n1,B,joke\n"
    found = imported(table, mapping=str(tmp_path / "map.toml"))
    assert turns(found) == [
        [("florist", ["reject", "offer", "acknowledge"]), ("grocer", ["joke", "accept", "joke"])]
    ]
    assert found.findings.lines() == [
        "Unmapped label 'joke', kept as it is (2): study.csv, line 5; study.csv, line 7",
        "Label 'um' is mapped to nothing, and left out (1): study.csv, line 4",
    ]


def test_casino_deals_are_in_the_first_campers_units(imported):
    share = {"issue2youget": {"Food": "3", "Water": "1"}, "issue2theyget": {"Food": "0", "Water": "2"}}
    chat = [
        {"id": "mturk_agent_2", "text": "Hi", "task_data": {}},
        {"id": "mturk_agent_1", "text": "I am thirsty", "task_data": {}},
        {"id": "mturk_agent_2", "text": "Submit-Deal", "task_data": share},
        {"id": "mturk_agent_1", "text": "Accept-Deal", "task_data": {}},
    ]
    whole = {"dialogue_id": 7, "chat_logs": chat, "annotations": [["I am thirsty", "self-need"]]}
    found = imported([whole, {"dialogue_id": 8, "chat_logs": 3}], "c.json")
    assert [acts for _, acts in turns(found)[0]] == [
        [],
        ["provide_argument"],
        ["offer food=3 water=1"],
        ["accept"],
    ]
    assert found.dialogues[0].deal == {"food": "0", "water": "2"}
    assert "c.json, dialogue 8" in found.findings.places["Malformed dialogues, left out"][0]


def test_negochat_payloads(imported):
    output = [{"Offer": {"Salary": "90,000 USD"}}, {"Reject": "Leased Car"}, {"Query": {"Offer": "Salary"}}]
    found = imported({"turns": [{"role": "Employer", "input": "…", "output": output}]}, "1.json")
    assert turns(found) == [[("employer", ["offer salary=90000", "reject car", "ask_preference salary"])]]


@pytest.mark.parametrize(
    ("service", "turn"),
    [
        ("Services_1", ("patient", ["provide_info time=09:30"])),
        ("Banks_1", ("user", ["inform appointment_time=09:30"])),
    ],
)
def test_only_schema_guided_services_are_mapped_unasked(imported, service, turn):
    frames = [{"actions": [{"act": "INFORM", "slot": "appointment_time", "canonical_values": ["09:30"]}]}]
    dialogue = {"dialogue_id": "1", "services": [service], "turns": [{"speaker": "USER", "frames": frames}]}
    assert turns(imported([dialogue], "d.json")) == [[turn]]


def test_a_folder_reports_what_it_cannot_read_and_keeps_ids_apart(tmp_path):
    for name, content in {
        "10.csv": TABLE,
        "9.csv": TABLE,
        "cut.json": '[{"a',
        "notes.txt": "Read me.",
    }.items():
        (tmp_path / name).write_text(content)
    found = Import(act_kinds())
    found.read(tmp_path)
    assert [dialogue.start.id for dialogue in found.dialogues] == ["d1", "d2", "10.csv:d1", "10.csv:d2"]
    assert found.findings.counts == {
        "Files that could not be read, left out": 1,
        "Files without dialogues, passed over": 1,
    }


@pytest.mark.skipif(not DATA.is_dir(), reason="the public corpora are not beside the repository")
@pytest.mark.parametrize(
    ("name", "dialogues"),
    [
        ("casino", 930),
        ("negochat", 70),
        ("sgd_services", 595),
        ("camrest", 541),
        ("persuasion_for_good", 240),
    ],
)
def test_each_public_corpus_imports_whole(name, dialogues):
    found = Import(act_kinds(), "persuasion" if name == "persuasion_for_good" else None)
    found.read(DATA / name)
    assert len(found.dialogues) == dialogues
    assert not [line for line in found.findings.lines() if line.startswith(("Unmapped", "Malformed", "Rows"))]
    kinds = Counter(act.split()[0] for one in found.dialogues for turn in one.turns for act in turn.acts)
    assert name == "camrest" or set(kinds) <= act_kinds().names
