import time

from dialman.files import logs_folder
from dialman.policy.file import load_policy
from dialman.training import train
from dialman.tui.home.choices import FROM_FILE
from dialman.tui.home.screen import HomeScreen
from dialman.tui.screens.chat import ChatScreen
from dialman.tui.screens.replay import ReplayScreen
from tests.tui.stage import CLOSING, logged, running, say, seen, until


async def test_enter_starts_shop_against_its_policy():
    async with running(HomeScreen) as pilot:
        await pilot.press("enter")
        await until(pilot, lambda: isinstance(pilot.app.screen, ChatScreen))
        assert pilot.app.screen.session.name(0) == "shop-florist"
        await pilot.press("escape")
        assert isinstance(pilot.app.screen, HomeScreen)


async def test_the_choices_reach_the_dialogue():
    async with running(HomeScreen) as pilot:
        choices = {"scenario": "campsite", "role": "first", "partner": "human", "mode": "practice"}
        for name, value in {**choices, "scenario": FROM_FILE}.items():
            pilot.app.screen.query_one(f"PlayTab #{name}").value = value
            await pilot.pause()
            if value == FROM_FILE:
                await say(pilot, "missing.toml")
                assert "There is no scenario" in seen(pilot)
                await say(pilot, choices[name])
                await pilot.pause()
        await pilot.click("#start")
        await until(pilot, lambda: isinstance(pilot.app.screen, ChatScreen))
        chat = pilot.app.screen
        assert (chat.session.scenario.name, chat.session.name(1), chat.session.start.practice) == (
            "campsite",
            "human",
            True,
        )


async def test_past_dialogues_are_searched_and_replayed():
    logs_folder().mkdir(parents=True)
    logged(logs_folder() / "a.jsonl", CLOSING)
    logged(logs_folder() / "b.jsonl", "walk_away")
    (logs_folder() / "c.jsonl").write_text("not a log\n")
    async with running(HomeScreen) as pilot:
        await pilot.press("f3")
        await until(pilot, lambda: "3 logs" in seen(pilot))
        await pilot.press("enter")
        await until(pilot, lambda: "Not done" in seen(pilot))
        await pilot.press("escape", *"well")
        await until(pilot, lambda: "1 of 3 logs" in seen(pilot))
        await pilot.press("enter")
        await until(pilot, lambda: isinstance(pilot.app.screen, ReplayScreen))
        assert pilot.app.screen.tape.log.path.name == "a.jsonl"


async def test_the_screen_answers_during_training_and_the_policy_can_be_played(monkeypatch):
    def endless(scenario, side, *, progress, stop, **options):
        progress(train.Progress(300, 1000, [10.0, 30.0, 40.0]))
        while not stop():
            time.sleep(0.01)
        return load_policy("shop-florist")

    monkeypatch.setattr(train, "train", endless)
    async with running(HomeScreen) as pilot:
        await pilot.press("f4", "enter")
        await until(pilot, lambda: "300 of 1,000" in seen(pilot) and "↑ mean reward" in seen(pilot))
        await pilot.press("f2")
        assert "Your briefing" in seen(pilot)
        await pilot.press("f4", "enter")
        await until(pilot, lambda: pilot.app.screen.query_one("TrainTab").saved)
        saved = pilot.app.screen.query_one("TrainTab").saved
        await pilot.press("enter")
        await until(pilot, lambda: isinstance(pilot.app.screen, ChatScreen))
        assert pilot.app.screen.session.players[0].policy.fingerprint == load_policy(saved).fingerprint
