"""Every screen's characters at both sizes. After a change that is meant: pytest tests/tui --snapshot-update"""

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from dialman.review import background, coach
from dialman.tui.home import choices
from dialman.tui.home.screen import HomeScreen
from tests.tui.stage import (
    CLOSING,
    HINT,
    LARGE,
    SMALL,
    chatting,
    fixed_review,
    lease,
    running,
    say,
    seen,
    until,
)

pytestmark = pytest.mark.parametrize("size", [SMALL, LARGE], ids=["80x24", "160x50"])


class Text(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    _file_extension = file_extension = "txt"


@pytest.fixture
def check(snapshot):
    async def compare(pilot, name):
        await pilot.pause()
        await pilot.pause()  # the footer follows a frame later
        assert seen(pilot) == snapshot(name=name, extension_class=Text)

    return compare


@pytest.fixture(autouse=True)
def fixed_words(monkeypatch):
    """What a domain says of a mind, and which sentence it picks, are tested with that domain."""
    dialogue = type(lease().dialogue)
    monkeypatch.setattr(dialogue, "mind", lambda self, side: [("Character", "stubborn")])
    monkeypatch.setattr(dialogue, "sentence", lambda self, act: f"Words for {act.kind}.")
    monkeypatch.setattr(coach, "quick_hint", lambda case: HINT)
    monkeypatch.setattr(background, "review", fixed_review)


async def test_dialogue(size, check):
    async with chatting(lease(), size) as pilot:
        await say(pilot, "reject")
        await check(pilot, "chat")
        for key, name in [("f1", "help"), ("f2", "mind"), ("ctrl+o", "offer"), ("ctrl+t", "hint")]:
            await pilot.press(key)
            await until(pilot, lambda: getattr(pilot.app.screen, "hint", True))
            await check(pilot, name)
            await pilot.press("escape")
        await say(pilot, CLOSING)
        await check(pilot, "result")
        await pilot.press("enter")
        await check(pilot, "coach")
        await pilot.press("3")
        await until(pilot, lambda: pilot.app.screen.review)
        await check(pilot, "review")
        await pilot.press("2")
        await check(pilot, "debrief")
        await pilot.press("3", "enter", "left")
        await check(pilot, "replay")


async def test_home(size, check, monkeypatch):
    monkeypatch.setattr(choices, "scenario_names", lambda: ["lease"])
    monkeypatch.setattr(choices, "load_scenario", lambda name: lease().scenario)
    async with running(HomeScreen, size) as pilot:
        await check(pilot, "play")
        await pilot.press("f3")
        await until(pilot, lambda: "0 logs" in seen(pilot))
        await check(pilot, "past")
