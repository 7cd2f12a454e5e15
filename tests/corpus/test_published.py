"""JSON corpora. The layouts are the published ones, and the dialogues are model-written."""

import json

import pytest

import dialman
from dialman.core.registry import act_kinds
from dialman.corpus.format import read_corpus
from dialman.corpus.importing import Import
from dialman.errors import InputError


def acts(found):
    return [[(turn.role, *turn.acts) for turn in dialogue.turns] for dialogue in found.dialogues]


def guided(name, *services):
    frames = [{"service": one, "actions": [{"act": "REQUEST", "slot": "city"}]} for one in services]
    turns = [{"speaker": speaker, "frames": frames} for speaker in ("USER", "SYSTEM")]
    return {"dialogue_id": name, "services": services, "turns": turns}


def unified(name, system=True):
    areas = [{"intent": "inform", "domain": one, "slot": "area", "value": "süd"} for one in ("hotel", "taxi")]
    closing = [{"intent": "bye", "domain": "general", "slot": ""}] if system else []
    said = [("user", areas), ("system", closing)]
    turns = [{"speaker": who, "utterance": "…", "dialogue_acts": {"binary": some}} for who, some in said]
    return {"dialogue_id": name, "turns": turns}


UNIFIED = [("user", "inform hotel.area=süd", "inform taxi.area=süd"), ("system", "bye")]


@pytest.fixture
def services(tmp_path):
    mixed = [guided("2", "Banks_1"), guided("3", "Services_2"), guided("4", "Services_1", "Banks_1")]
    for number, dialogues in enumerate([[guided("1", "Services_1")], mixed]):
        (tmp_path / f"dialogues_{number}.json").write_text(json.dumps(dialogues))
    return tmp_path


def test_schema_guided_dialogues_are_chosen_one_by_one(services):
    (found := Import(act_kinds())).read(services)
    assert [one.start.id for one in found.dialogues] == ["1", "3"]
    assert acts(found) == [[("patient", "request_info"), ("receptionist", "request_info")]] * 2
    assert "--map none keeps all" in found.findings.lines()[0]
    assert list(found.findings.places.values()) == [["dialogue 2", "dialogue 4"]]


def test_without_a_mapping_every_service_is_kept_with_its_own_slots(services):
    (found := Import(act_kinds(), "none")).read(services)
    assert len(found.dialogues) == 4
    assert acts(found)[3][0] == ("user", "request services_1.city", "request banks_1.city")


def test_a_slots_mapping_serves_every_domain_without_its_own(imported, tmp_path):
    assert acts(imported([unified("1")], "d.json")) == [UNIFIED]
    (tmp_path / "map.toml").write_text('[slots]\narea = "place"\n"taxi.area" = "goal"')
    found = imported([unified("1")], "d.json", mapping=str(tmp_path / "map.toml"))
    assert acts(found)[0][0] == ("user", "inform place=süd", "inform goal=süd")


USER_ACTS = {"Hotel-Inform": [["area", "east"]], "Hotel-Request": [["phone", "?"]]}
SYSTEM_ACTS = {"general-bye": [["none", "none"]]}
MULTIWOZ = [[("user", "inform hotel.area=east", "request hotel.phone"), ("system", "bye")]]


@pytest.mark.parametrize("given", [".", "train", "train/dialogues_001.json"])
def test_multiwoz_22_takes_its_acts_from_their_own_file(tmp_path, given):
    frames = [{"service": "hotel", "actions": [], "slots": []}]
    turns = [
        {"turn_id": str(n), "speaker": who, "frames": frames} for n, who in enumerate(["USER", "SYSTEM"])
    ]
    (tmp_path / "train").mkdir()
    (tmp_path / "train/dialogues_001.json").write_text(
        json.dumps([{"dialogue_id": "X1.json", "turns": turns}])
    )
    (bare := Import(act_kinds())).read(tmp_path / given)
    assert "dialog_acts.json" in bare.findings.lines()[0]
    annotations = {"X1.json": {"0": {"dialog_act": USER_ACTS}, "1": {"dialog_act": SYSTEM_ACTS}}}
    (tmp_path / "dialog_acts.json").write_text(json.dumps(annotations))
    (found := Import(act_kinds())).read(tmp_path / given)
    assert (acts(found), found.findings.lines()) == (MULTIWOZ, [])


def test_multiwoz_21(imported):
    log = [{"text": "…", "metadata": {}, "dialog_act": some} for some in (USER_ACTS, SYSTEM_ACTS)]
    assert acts(imported({"X1.json": {"goal": {}, "log": log}}, "data.json")) == MULTIWOZ


def test_kvret_has_only_the_drivers_acts(imported):
    reply = {
        "utterance": "…",
        "slots": {"poi_type": "cafe"},
        "requested": {"address": True, "distance": False},
    }
    dialogue = [{"turn": "driver", "data": {"utterance": "…"}}, {"turn": "assistant", "data": reply}]
    found = imported([{"dialogue": dialogue, "scenario": {"uuid": "u"}}], "kvret.json")
    assert acts(found) == [[("driver", "inform poi_type=cafe", "request address"), ("assistant",)]]
    assert "only 'driver' is annotated" in found.findings.lines()[0]


def test_one_sided_dialogues_are_never_scored(tmp_path):
    source, corpus = tmp_path / "d.json", tmp_path / "d.jsonl"
    one_sided = [unified(name, system=False) for name in "abc"]
    source.write_text(json.dumps(one_sided))
    dialman.import_corpus(source, corpus)
    with pytest.raises(InputError, match="monologues"):
        dialman.score_corpus(corpus)
    source.write_text(json.dumps([*one_sided, unified("d"), unified("e")]))
    dialman.import_corpus(source, corpus)
    assert dialman.score_corpus(corpus, models=["bigram"]).dialogues == 2


def test_json_lines_and_the_line_that_is_damaged(imported):
    lines = [json.dumps(unified(name)) for name in "ab"]
    assert acts(imported("\r\n\r\n".join(lines), "d.jsonl")) == [UNIFIED] * 2
    with pytest.raises(InputError, match="line 3 is not valid JSON"):
        imported("\n".join([*lines, "{"]), "d.jsonl")
    with pytest.raises(InputError, match="is valid JSON, but"):
        imported('{"price": 1}\n{"price": 2}', "d.jsonl")


@pytest.mark.parametrize("nested", [False, True])
def test_other_records_are_read_as_a_table(imported, nested):
    turns = [{"speaker": "a", "acts": ["greet", "offer low"]}, {"speaker": "b", "acts": ["accept"]}]
    records = [{"id": 7, "turns": turns}] if nested else [{"dialogue": 7} | turn for turn in turns]
    assert acts(imported(records, "d.json")) == [[("a", "greet", "offer low"), ("b", "accept")]]


def test_nan_is_a_gap_except_within_text(imported):
    record = {"speaker": "a", "act": "offer", "text": 'a "NaN" \\', "age": float("nan")}
    (dialogue,) = imported([record], "d.json").dialogues
    assert (dialogue.turns[0].text, dialogue.start.participants) == (record["text"], {})


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_json_and_corpora_are_read_in_the_encoding_that_is_named(tmp_path, encoding):
    source, corpus = tmp_path / "source.json", tmp_path / "corpus.jsonl"
    text = json.dumps([unified("1")], ensure_ascii=False)
    for _ in ("published", "dialman's own"):
        source.write_text(text, encoding)
        with pytest.raises(InputError, match="--encoding"):
            dialman.import_corpus(source, corpus)
        dialman.import_corpus(source, corpus, encoding=encoding)
        assert acts(read_corpus(corpus)) == [UNIFIED]
        text = corpus.read_text("utf-8")


def test_python_takes_the_commands_options(tmp_path):
    (tmp_path / "t.txt").write_text("g|café|ready|2\nf|oui|check|1", "cp1252")
    columns = {"speaker": 1, "text": "2", "act": [3], "time": 4}
    options = {"columns": columns, "roles": {"g": "giver"}, "encoding": "cp1252", "header": False}
    dialman.import_corpus(tmp_path / "t.txt", tmp_path / "t.jsonl", **options)
    assert acts(read_corpus(tmp_path / "t.jsonl")) == [[("f", "check"), ("giver", "ready")]]
