import os
import sys

import pytest

from dialman.runtime.seats import Player
from dialman.tui.home.screen import HomeScreen
from dialman.tui.widgets import hand_over
from tests.tui.stage import LARGE, SMALL, chatting, lease, replaying, running, say, seen

LANDLORDS, TENANTS = "high = 43", "low = 70"


def secrets(pilot):
    return [
        each
        for each in (LANDLORDS, TENANTS, "No deal: 20", "No deal: 25")
        if each in seen(pilot).replace("No deal    ", "No deal: ")
    ]


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_each_of_two_people_sees_only_their_own_points(size, monkeypatch):
    monkeypatch.setattr(hand_over, "PAUSE_SECONDS", 0)
    async with chatting(lease(landlord=Player()), size) as pilot:
        assert secrets(pilot) == []
        await pilot.press("enter")
        assert secrets(pilot) == [LANDLORDS, "No deal: 20"]
        await say(pilot, "offer rent=high term=long")
        for key in ("x", "f3", "ctrl+o", "ctrl+t", "ctrl+r"):
            await pilot.press(key)
            assert "Pass the keyboard to the tenant" in seen(pilot)
            assert secrets(pilot) == []
        await pilot.press("enter", "up")
        assert secrets(pilot) == [TENANTS, "No deal: 25"]
        assert pilot.app.screen.prompt.input.value == ""
        await pilot.press("ctrl+z")
        assert "Pass the keyboard to the landlord" in seen(pilot)
        assert secrets(pilot) == []


async def test_a_doubled_enter_does_not_end_the_hand_over(monkeypatch):
    monkeypatch.setattr(hand_over, "PAUSE_SECONDS", 3600)
    async with chatting(lease(landlord=Player())) as pilot:
        await pilot.press("enter")
        assert "Pass the keyboard" in seen(pilot)


async def test_replay_keeps_what_an_unfinished_dialogue_hid(tmp_path):
    with lease(log=tmp_path / "two.jsonl", landlord=Player()) as session:
        session.say("offer rent=high term=long")
    async with replaying(tmp_path / "two.jsonl", LARGE) as pilot:
        assert secrets(pilot) == []
    with lease(log=tmp_path / "practice.jsonl") as session:
        session.meeting.set_practice(True)
        session.say("reject")
        session.say("reject")
    async with replaying(tmp_path / "practice.jsonl", LARGE) as pilot:
        await pilot.press("end")
        assert "This is practice" in seen(pilot)
        assert not [each for each in ("61.5", "firm", "fallback", LANDLORDS) if each in seen(pilot)]


async def test_the_home_screen_shows_nobodys_points():
    async with running(HomeScreen, LARGE) as pilot:
        assert "They pull opposite ways" in seen(pilot).replace("\n", " ")
        assert "Your points" not in seen(pilot)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_plain_mode_waits_for_the_owner_and_wipes_what_they_asked_for():
    options = ["chat", "shop", "--partner", "human", "--first", "grocer", "--plain", "--no-log"]
    environment = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    terminal = pytest.importorskip("pexpect").spawn(
        sys.executable, ["-m", "dialman", *options], env=environment, encoding="utf-8", timeout=60
    )
    for awaited, typed in [
        ("presses Enter>", "/briefing"),
        ("(?s)for the grocer alone.*presses Enter>", ""),
        ("grocer>", "/briefing"),
        ("(?s)Your points.*grocer>", "offer rent=60"),
        ("(?s)\x1b\\[2J\x1b\\[3J.*offer rent=60.*to the florist, who", "/quit"),
    ]:
        terminal.expect(awaited)
        terminal.send(f"{typed}\r")
    assert terminal.wait() == 0
