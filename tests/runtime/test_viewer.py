"""Nothing secret reaches the reader of an unfinished dialogue, through any interface."""

import json
import stat
import sys

import pytest
from click.testing import CliRunner

from dialman import Conversation, InputError
from dialman.cli import dialman
from dialman.files import logs_folder
from dialman.review.case import Case
from dialman.runtime.opening import open_session
from dialman.runtime.replay import open_log

OFFER = "offer temperature=high design=market rent=60 advertising=separate"
SHOP = {"first": "grocer", "seed": 1}


def printed(*arguments, typed=""):
    return CliRunner().invoke(dialman, list(map(str, arguments)), input=typed, catch_exceptions=False).output


@pytest.fixture
def logged(tmp_path):
    def log(*lines, **options):
        with Conversation("shop", log=tmp_path / "talk.jsonl", **SHOP, **options) as talk:
            for line in lines:
                talk.say(line)
        return tmp_path / "talk.jsonl"

    return log


def test_two_people_are_shown_their_points_only_when_they_ask():
    chat = ["chat", "shop", "--partner", "human", "--first", "grocer", "--no-log"]
    unasked = printed(*chat, typed=f"{OFFER}\nreject\n/undo\n/mind\n/new\n")
    for secret in ("Your points", "Worth", "You are the", "provide_argument rent"):
        assert secret not in unasked
    asked = printed(*chat, typed=f"{OFFER}\n/briefing\n")
    assert "You are the florist" in asked
    assert "Worth: 0 to florist" in asked
    assert "You are the grocer" not in asked


def test_the_keyboard_is_handed_over_whenever_the_speaker_changes():
    session = open_session("shop", partner="human", log=False, **SHOP)
    changes = [(lambda: None, "grocer"), (lambda: session.say(OFFER), "florist"), (session.undo, "grocer")]
    for change, speaker in [*changes, (session.new, "grocer")]:
        change()
        assert session.viewer.role is None
        assert [session.viewer.facts(session.dialogue, side) for side in (0, 1)] == [[], []]
        session.take_keyboard()
        assert [role for role in session.scenario.roles if session.viewer.sees_points(role)] == [speaker]


def test_replay_shows_the_partners_points_only_after_the_end(logged):
    log = logged(OFFER)
    assert "to grocer" in printed("replay", log)
    assert "to florist" not in printed("replay", log)
    with Conversation.resume(log) as talk:
        talk.say("walk_away")
    assert "to florist" in printed("replay", log)


def test_an_unfinished_dialogue_of_two_people_is_replayed_and_reviewed_for_neither(logged):
    log = logged(OFFER, "reject", partner="human")
    assert "Worth" not in printed("replay", log)
    with pytest.raises(InputError, match="Name your own seat"):
        printed("review", log)
    assert Case.from_log(open_log(log), 0, "florist").role == "florist"
    assert json.loads(printed("summary", log, "--judge", "--json"))["dialogues"][0]["cost"] is None


@pytest.mark.parametrize("options", [{"practice": True}, {"partner": "hidden"}])
def test_a_closed_mind_stays_closed_in_replay_and_on_resuming(logged, options):
    log = logged(OFFER, **options)
    for more in ([], ["--policy", "shop-florist"], ["--policy", "shop-florist", "--json"]):
        assert "values" not in printed("replay", log, *more)
    for more in ([], ["--from", "3", "--no-log"]):
        assert "Refused" in printed("chat", "--resume", log, *more, typed="/mind\n")
    with pytest.raises(InputError, match="still secret"):
        Conversation.resume(log, from_turn=2, role="florist")
    printed("chat", "--resume", log, typed="walk_away\n")
    assert "Q-values" in printed("replay", log)


def test_a_change_of_practice_mode_is_logged_and_outlasts_the_dialogue(logged):
    log = logged(OFFER)
    printed("chat", "--resume", log, typed="/practice\n/new\n/new\n/practice\n")
    assert [each.start.practice for each in open_log(log).dialogues] == [True, True, False]


def test_practice_mode_alone_makes_no_log_but_is_kept_with_the_first_line():
    with open_session("shop", **SHOP) as session:
        session.meeting.set_practice(True)
        assert session.log_path is None
        session.say(OFFER)
        assert open_log(session.log_path).dialogues[0].start.practice


def test_the_partners_seat_is_not_reviewed_before_the_end(logged):
    log = logged(OFFER)
    with pytest.raises(InputError, match="florist's side of it is still secret"):
        printed("review", log, "--role", "florist", "--json")
    with Conversation.resume(log) as talk, pytest.raises(InputError, match="still secret"):
        Case.of(talk.session, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="has no such permissions")
def test_logs_are_private(logged, tmp_path):
    logs_folder().mkdir(0o755, parents=True)
    with open_session("shop", **SHOP) as session:
        session.say(OFFER)
    (tmp_path / "talk.jsonl").touch(0o644)
    paths = (logs_folder(), session.log_path, logged(OFFER))
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o600, 0o600]


@pytest.mark.skipif(sys.platform == "win32", reason="has no such permissions")
def test_a_resumed_log_becomes_private_only_in_the_logs_folder(logged):
    logs_folder().mkdir(parents=True, exist_ok=True)
    paths = logged(OFFER), logs_folder() / "old.jsonl"
    paths[1].write_bytes(paths[0].read_bytes())
    for path in paths:
        path.chmod(0o644)
        Conversation.resume(path).close()
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o644, 0o600]


@pytest.mark.parametrize("turn", [None, 2])
@pytest.mark.parametrize(
    ("options", "partner"), [({"practice": True}, "human"), ({"partner": "hidden"}, "shop-florist")]
)
def test_a_new_partner_does_not_open_the_old_ones_secrets(logged, options, partner, turn):
    with pytest.raises(InputError, match="still secret"):
        Conversation.resume(logged(OFFER, **options), from_turn=turn, partner=partner)


def test_a_program_in_a_persons_seat_keeps_its_mind_closed(logged):
    log = logged(OFFER, partner="human")
    with Conversation.resume(log, from_turn=2, role="grocer", partner="shop-florist") as talk:
        assert not talk.session.viewer.sees_mind("florist")


def test_statistics_name_a_hidden_partner_only_after_the_end(logged):
    log = logged(OFFER, partner="hidden")
    name = open_log(log).dialogues[0].start.seats["florist"].name
    assert name not in printed("corpus", "stats", log)
    printed("chat", "--resume", log, typed="walk_away\n")
    assert name in printed("corpus", "stats", log)
