import os
from pathlib import Path

import pytest

from dialman import InputError
from dialman.files import logs_folder
from dialman.policy.file import load_policy
from dialman.runtime.history import latest_log, list_logs, search
from dialman.runtime.opening import open_session
from dialman.runtime.replay import open_log
from dialman.runtime.resuming import Sequel, resume, take_over

LINES = ["argue high", "offer high", "argue high; offer high"]


def chatted(lines=LINES, partner="individualist", **options):
    with open_session("temperature", partner=partner, first="florist", seed=3, **options) as session:
        for line in lines:
            session.say(line)
    return session


def test_each_answered_turn_is_in_the_log_at_once():
    with open_session("temperature", first="florist", seed=3) as session:
        for line in LINES:
            session.say(line)
            assert open_log().dialogues[0].turns == session.turns
        session.undo()
        assert open_log().dialogues[0].turns == session.turns
    assert all(turn.decisions for turn in open_log().dialogues[0].turns if turn.role == "florist")


def test_a_dialogue_in_which_nobody_spoke_leaves_nothing():
    with open_session("temperature", partner="altruist", first="florist") as session:
        session.new()
        assert list(logs_folder().iterdir()) == []
        session.say("acknowledge")
        session.new()
    assert len(open_log().dialogues) == 1


def test_logs_started_in_one_second_are_apart():
    assert len({chatted().log_path for _ in range(3)}) == 3


def test_an_existing_log_is_never_overwritten(tmp_path):
    path = chatted(log=tmp_path / "log.jsonl").log_path
    content = path.read_bytes()
    with pytest.raises(InputError, match="never overwritten"):
        chatted(log=path)
    assert path.read_bytes() == content


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named():
    with pytest.raises(InputError, match=r"No space left.*--no-log"):
        chatted(log="/dev/full")


def test_a_turn_that_cannot_be_logged_is_not_made(tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with open_session("temperature", partner="individualist", log=tmp_path / "log.jsonl") as session:
        turns, content = session.turns[:], session.log_path.read_bytes()
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(content) + 20, limits[1]))
        try:
            with pytest.raises(InputError, match="Cannot write the log"):
                session.say("offer high")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (session.turns, session.log_path.read_bytes()) == (turns, content)
        session.say("offer high")
    assert open_log(session.log_path).dialogues[0].turns == session.turns


def test_a_home_that_cannot_be_written_is_named_at_the_start(tmp_path):
    (tmp_path / "data").write_text("a file, where the folder should be")
    with pytest.raises(InputError, match="--no-log"):
        chatted([])


def test_resuming_goes_on_as_if_nothing_had_happened():
    whole, path = chatted(log=False), chatted(LINES[:1]).log_path
    with resume(open_log(path)) as session:
        for line in LINES[1:]:
            session.say(line)
    assert session.log_path == path
    assert [dialogue.turns for dialogue in open_log(path).dialogues] == [whole.turns]


def test_a_torn_log_is_reported_and_resumed_in_a_new_one():
    path = chatted().log_path
    torn = path.read_bytes()[:-10]
    path.write_bytes(torn)
    with resume(open_log(path)) as session:
        assert "torn" in session.notes[0]
        assert session.turns == chatted(log=False).turns  # the lost answer is made again
        session.say("acknowledge")
    assert (path.read_bytes(), open_log(session.log_path).notes) == (torn, [])


def test_two_chats_cannot_mix_their_turns_in_one_log():
    path = chatted().log_path
    with resume(open_log(path)) as one, resume(open_log(path)) as other:
        one.say("acknowledge")
        with pytest.raises(InputError, match="Another program"):
            other.say("acknowledge")


def test_a_deal_that_was_never_confirmed_is_asked_about_again(facing):
    session = facing("offer middle", first="florist", log=True)
    session.say("sounds good to me")
    with resume(open_log()) as resumed:
        assert resumed.reply.confirm == {"temperature": "middle"}
        assert "not the one in the log" in resumed.notes[0]


def test_taking_over_writes_a_new_log():
    played = chatted([*LINES, "offer low"])
    content = played.log_path.read_bytes()
    with pytest.raises(InputError, match="--from"):
        resume(open_log())
    with pytest.raises(InputError, match="no turn 99"):
        take_over(open_log(), 0, 98)
    with take_over(open_log(), 0, 3) as session:
        assert session.turns == played.turns[:3]
        session.say("offer middle")
    assert played.log_path.read_bytes() == content
    assert open_log(session.log_path).dialogues[0].turns == session.turns


def test_taking_over_the_other_seat_brings_in_the_default_partner():
    chatted()
    session = take_over(open_log(), 0, 2, Sequel(role="florist", to=False))
    assert [session.name(0), session.name(1), session.dialogue.speaker] == ["human", "temperature-grocer", 0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"offer high"]', '"offer warm"]', "Turn 4: There is no option 'warm'"),
        ('"role":"grocer"', '"role":"florist"', "Turn 2"),
        ('"deal":{"temperature":"low"}', '"deal":{"temperature":"high"}', "ending does not follow"),
        ('"name":"individualist"', '"name":"rude"', "no profile 'rude'"),
        ('"points":', '"pts":', r"^[^\n]*its scenario[^\n]*$"),
        ('"type":"turn"', '"type":"\\u001b[2J"', r"line 3 is damaged \(Invalid value '\ufffd"),
        ('"seed":3', '"seed":-3', "seed"),
        ('"version":1', '"version":99', "newer"),
    ],
)
def test_an_altered_log_is_refused(old, new, cause):
    path = chatted([*LINES, "offer low"]).log_path
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause) as caught:
        open_log(path).steps(0)
    assert str(path) in str(caught.value)


def test_a_corpus_opens_as_a_transcript():
    log = open_log("temperature")
    assert [str(step.act) for step in log.steps(0)] == [
        act for turn in log.dialogues[0].turns for act in turn.acts
    ]
    with pytest.raises(InputError, match="--policy"):
        log.differences(0, load_policy("temperature-florist"))


def test_a_policy_differs_from_a_person_and_not_from_itself():
    chatted(["acknowledge; acknowledge", "offer high"], partner=None)
    log = open_log()
    assert log.differences(0, load_policy("temperature-florist")) == []
    first = log.differences(0, load_policy("temperature-grocer"))[0]
    assert (first.turn, first.made) == (1, ["acknowledge"])


def test_logs_are_listed_newest_first_and_searched():
    with pytest.raises(InputError, match="no log yet"):
        latest_log()
    old, new = chatted([*LINES, "offer low"]).log_path, chatted(["acknowledge"], partner="hidden").log_path
    junk = logs_folder() / "junk.jsonl"
    junk.write_bytes(b"\xff{\n")
    for time, path in enumerate([junk, old, new]):
        os.utime(path, (time, time))
    entries = list_logs()
    assert [entry.summary.outcome for entry in entries] == ["unfinished", "temperature low", "unreadable"]
    assert (latest_log(), entries[0].summary.players) == (new, "florist: hidden, grocer: human")
    assert [entry.path for entry in search(entries, "Individualist LOW")] == [old]
    assert search(entries, "thermostat-less") == []


def test_a_log_counts_undos_and_hints_by_role(tmp_path):
    with open_session("shop", role="grocer", seed=1, log=tmp_path / "talk.jsonl") as session:
        session.record_hint()
        for _ in range(2):
            session.say("ask_preference")
            session.undo()
    transcript = open_log(tmp_path / "talk.jsonl").dialogues[0]
    assert (transcript.undos, transcript.hints) == (("grocer", "grocer"), ("grocer",))
