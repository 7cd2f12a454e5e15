from pathlib import Path

import pytest

from dialman.corpus.format import read_corpus
from dialman.errors import InputError
from dialman.policy.file import load_policy
from dialman.review import background
from dialman.runtime.history import list_logs
from dialman.runtime.opening import open_session
from dialman.runtime.replay import open_log
from dialman.tui.screens.chat import ChatScreen
from dialman.tui.tape import Tape
from tests.tui.stage import CLOSING, fixed_review, logged, replaying, say, seen, until


def temperature_log(path, *lines):
    with open_session("temperature", first="grocer", seed=1, log=path) as session:
        for line in lines:
            session.say(line)
    return path


async def test_stepping_shows_each_act_with_its_own_state(tmp_path):
    path = logged(tmp_path / "talk.jsonl", "walk_away", "/new", "reject; ask_preference", CLOSING)
    async with replaying(path) as pilot:
        assert "firm" in seen(pilot)
        await pilot.press("right")
        assert "‹reject›" in seen(pilot)
        assert "‹ask_preference›" not in seen(pilot)
        await pilot.press("end")
        assert "Act 6 of 6" in seen(pilot)
        assert "pleased" in seen(pilot)
        assert "Fallback" in seen(pilot)
        await pilot.press("up", "left")
        assert "Act 4 of 6" in seen(pilot)
        assert "Very well." not in seen(pilot)
        await pilot.press("left_square_bracket")
        await pilot.click("Scrubber", offset=(77, 0))
        assert "‹walk_away›" in seen(pilot)


async def test_taking_over_makes_a_new_log_and_resuming_adds_to_the_old(tmp_path):
    path = temperature_log(tmp_path / "talk.jsonl", "argue high", "argue high")
    before = path.read_bytes()
    async with replaying(path) as pilot:
        await pilot.press("down", "down", "t")
        await until(pilot, lambda: isinstance(pilot.app.screen, ChatScreen))
        await say(pilot, "acknowledge")
        assert path.read_bytes() == before
        await pilot.press("escape", "c")
        await until(pilot, lambda: isinstance(pilot.app.screen, ChatScreen))
        await say(pilot, "acknowledge")
    for log, count in [(list_logs()[0].path, 1), (path, 2)]:
        own = [turn.acts for turn in read_corpus(log).dialogues[0].turns if turn.role == "grocer"]
        assert own == [["provide_argument high"]] * count + [["acknowledge"]]


async def test_another_policy_is_compared_where_it_differs(tmp_path):
    path = temperature_log(tmp_path / "talk.jsonl", "offer low")  # which no grocer's policy may offer
    assert not Tape.latest(open_log(path), load_policy("temperature-florist")).differences
    async with replaying(path) as pilot:
        await pilot.press("end", "p")
        await say(pilot, "nobody")
        assert "There is no policy 'nobody'" in seen(pilot)
        await say(pilot, "temperature-grocer")
        await pilot.press("d")
        assert "≠ temperature-grocer would have said" in seen(pilot)


async def test_a_corpus_replays_without_a_state():
    async with replaying("temperature") as pilot:
        await pilot.press("down", "t", "r", "end")
        assert "dialogue 15 of 15" in seen(pilot)
        assert len(pilot.app.screen_stack) == 1


def test_a_log_with_nothing_said_is_refused(tmp_path):
    with pytest.raises(InputError, match="Nothing was said"):
        Tape.latest(open_log(temperature_log(tmp_path / "talk.jsonl")))


async def test_a_review_is_exported_beside_what_exists_and_leads_back_to_a_turn(tmp_path, monkeypatch):
    monkeypatch.setattr(background, "review", fixed_review)
    Path("mine.md").write_text("keep")
    async with replaying(logged(tmp_path / "talk.jsonl", "reject", CLOSING)) as pilot:
        await pilot.press("r", "3")
        await until(pilot, lambda: pilot.app.screen.review)
        await pilot.press("e")
        await say(pilot, "mine.md")
        assert "is not a review" in seen(pilot) and "--force" not in seen(pilot)
        await say(pilot, "new.html")
        pilot.app.clear_notifications()
        await pilot.press("home", "n", "enter")
        assert "turn 4 of 5" in seen(pilot)
    assert Path("mine.md").read_text() == "keep"
    assert "Give them the term" in Path("new.html").read_text()


async def test_f5_turns_acts_into_plain_words(tmp_path):
    async with replaying(logged(tmp_path / "talk.jsonl", "reject")) as pilot:
        assert "rent=high" in seen(pilot)
        await pilot.press("f5")
        assert "rent=high" not in seen(pilot)
        assert "theirs" in seen(pilot)
